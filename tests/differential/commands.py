#!/usr/bin/env python3
"""Run each kind of kubectl command that podfit prints against a real API server. Exits 1 on any miss.

    commands.py PODFIT --bin K8S/bin

A fix's command must be accepted, and podfit must find room for the pod in a dump taken afterwards. A command that asks
for missing evidence must be accepted, or fail only because the object it names is not there.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from api_server import KINDS, ApiServer, Refused
from check import Miss, is_stuck, load
from manifests import SUBJECT, Json, manifest, read_objects, scheduler_config, write_objects

DATA = Path(__file__).parent.parent / "data"
SOURCE = DATA.parent.parent / "src"
FIXED_COMMAND = re.compile(r'"(kubectl (?:get|describe|api-)[^"{>]*)(?:> cluster.yaml)?"')
OWNERS = {"Deployment": "apps/v1", "StatefulSet": "apps/v1", "ReplicaSet": "apps/v1", "DaemonSet": "apps/v1"}
OWNERS |= {"Job": "batch/v1", "CronJob": "batch/v1"}
# Mending or adding a node, binding a claim, counting a quota and rolling out are the work of others.
NEEDS_MORE_THAN_KUBECTL = re.compile(
    r"describe node|[Aa]dd (a|\d+) |PersistentVolume|persistentvolumeclaim|quota|rollout"
)


def kinds_in(script: str) -> set[str]:
    """Each command without its names and values, but with the field that it patches or the kind that it creates."""
    kinds = {f"create {kind}" for kind in re.findall(r"^kind: (\w+)", script, re.MULTILINE)}
    for line in script.splitlines():
        verbs = " + ".join(re.findall(r"kubectl (?:-n \S+ )?(uncordon|api-versions|replace|create|\w+ [a-z,]+)", line))
        fields = re.findall(
            r'"spec":\{"(?!template|jobTemplate|selector)(\w+)"|-o (jsonpath)|/spec/(tolerations)/', line
        )
        is_template = '"template"' in line
        kinds |= {verbs} | {f"{'template' if is_template else verbs}: {''.join(field)}" for field in fields}
    return kinds - {"", "create"}


def owned(objects: list[Json], kind: str) -> list[Json]:
    """The same cluster, with the subject as the template of a workload."""
    *others, pod = objects
    labels = pod["metadata"].get("labels", {}) | {"owner": "subject"}
    template = {"metadata": {"labels": labels}, "spec": pod["spec"]}
    spec: Json = {"selector": {"matchLabels": {"owner": "subject"}}, "template": template}
    if kind.endswith("Job"):
        spec = {"template": template | {"spec": pod["spec"] | {"restartPolicy": "Never"}}}
    if kind == "CronJob":
        spec = {"schedule": "0 * * * *", "jobTemplate": {"spec": spec}}
    return [*others, manifest(OWNERS[kind], kind, "subject", "shop", spec=spec)]


def clusters() -> Iterator[list[Json]]:
    yield from (read_objects(path.read_text()) for path in sorted(DATA.glob("commands/*.yaml")))
    recorded = [case for name in ("1.34", "wide") for case in load(DATA / f"conformance/{name}.jsonl.gz")]
    stuck = [case for case in recorded if is_stuck(case["verdict"]) and case["version"].startswith("1.34")]
    for nth, case in enumerate(stuck):
        objects = read_objects(case["input"])
        if scheduler_config(objects):
            continue
        if case["verdict"]["outcome"] != "not-created":
            yield objects
        yield owned(objects, list(OWNERS)[nth % len(OWNERS)])


class Operator:
    """Types commands at a shell, as a user would."""

    def __init__(self, podfit: str, server: ApiServer) -> None:
        self.podfit, self.server = podfit, server
        path = f"{server.bin}:{os.environ['PATH']}"
        self.environment = {"PATH": path, "KUBECONFIG": str(server.kubeconfig), "HOME": str(server.dir)}

    def shell(self, command: str) -> subprocess.CompletedProcess[str]:
        argv = ["bash", "-e", "-o", "pipefail", "-c", command]
        return subprocess.run(argv, env=self.environment, capture_output=True, text=True, timeout=60, check=False)

    def diagnose(self, text: str, *flags: str) -> Json:
        argv = [self.podfit, "explain", "-", "--json", *flags]
        output = subprocess.run(argv, input=text, capture_output=True, text=True, check=False).stdout
        diagnosis: Json = json.loads(output)["diagnoses"][0]
        return diagnosis

    def about_subject(self, text: str) -> Json:
        return self.diagnose(text, "--complete", "--pod", SUBJECT)

    def fixes(self, text: str) -> list[Json]:
        return [fix for fix in self.about_subject(text)["fixes"] if fix["verified"] and fix.get("command")]

    def dump(self) -> str:
        return self.server.kubectl("get", ",".join(["ns", *(kind.plural for kind in KINDS.values())]), "-A", "-oyaml")

    def finish_deletions(self, stop: threading.Event) -> None:
        """Stands in for the kubelets, which `kubectl delete` waits for."""
        leaving = (
            "{range .items[?(@.metadata.deletionGracePeriodSeconds==30)]}-n {.metadata.namespace} {.metadata.name}"
        )
        while not stop.wait(1):
            for pod in self.server.kubectl(
                "get", "pods", "-A", "-o", f'jsonpath={leaving}{{"\\n"}}{{end}}'
            ).splitlines():
                self.shell(f"kubectl delete pod --force {pod}")

    def try_fix(self, objects: list[Json], known: set[str]) -> None:
        """Runs a fix that holds a kind of command that is not yet `known`, if the live cluster calls for one."""
        *others, subject = objects
        self.server.load(others)
        self.server.ensure_namespace("shop")
        self.server.create(subject)
        if not (fix := next((fix for fix in self.fixes(self.dump()) if kinds_in(fix["command"]) - known), None)):
            return
        known |= kinds_in(fix["command"])
        stop = threading.Event()
        threading.Thread(target=self.finish_deletions, args=[stop]).start()
        done = self.shell(fix["command"])
        stop.set()
        if done.returncode:
            raise Miss(f"{fix['command']}\n{done.stderr}")
        after = self.about_subject(self.dump())
        if after["outcome"] != "schedulable" and not NEEDS_MORE_THAN_KUBECTL.search(fix["title"] + fix["command"]):
            raise Miss(f"{fix['title']}: {fix['command']}\nafterwards: {after['findings'][0]['text']}")

    def try_question(self, command: str, known: set[str]) -> None:
        known |= kinds_in(command)
        done = self.shell(command.replace(" POD", " subject"))
        if done.returncode and "(NotFound)" not in done.stderr:
            raise Miss(f"{command}\n{done.stderr}")

    def trials(self, known: set[str]) -> Iterator[Callable[[], None]]:
        for objects in clusters():
            for fix in self.fixes(write_objects(objects)):
                if kinds_in(fix["command"]) - known:
                    yield partial(self.try_fix, objects, known)
        pastes = [paste.read_text() for paste in sorted(DATA.glob("reports/*/input.txt"))]
        questions = [missing["command"] for paste in pastes for missing in self.diagnose(paste)["missing"]]
        # Those without a name in them are also taken from the source, since no paste may call for some.
        questions += [found for path in SOURCE.rglob("*.rs") for found in FIXED_COMMAND.findall(path.read_text())]
        for command in questions:
            # A plain API server has none of OpenShift's kinds.
            if kinds_in(command) - known and ".openshift.io" not in command:
                yield partial(self.try_question, command, known)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("podfit")
    parser.add_argument("--bin", required=True, type=Path, help="folder with etcd, kube-apiserver and kubectl")
    options = parser.parse_args()
    known: set[str] = set()
    misses = 0
    with ApiServer(options.bin.resolve()) as server:
        for trial in Operator(options.podfit, server).trials(known):
            try:
                trial()
            except (Miss, Refused, subprocess.TimeoutExpired) as miss:
                misses += 1
                print(miss, end="\n\n", flush=True)
    print(*sorted(known), f"commands: {len(known)} kinds run, {misses} misses", sep="\n")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
