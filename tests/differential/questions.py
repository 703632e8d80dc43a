#!/usr/bin/env python3
"""Run each command with which podfit asks for missing evidence against a real API server. Exits 1 on any miss.

    questions.py PODFIT --bin K8S/bin

A command must be accepted, or fail only because the object that it names is not there.
"""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from live.cluster import LiveCluster

ROOT = Path(__file__).parents[2]
ADD_ONS = r"openshift|karpenter|nodepool|localqueues|podgroups|\.kueue\.|\.volcano\."
NAMELESS = re.compile(r'"(kubectl (?:get|describe|api-)[^"{>\\]*)"')


def questions(podfit: str) -> Iterator[str]:
    for paste in sorted(ROOT.glob("tests/data/reports/*/input.txt")):
        output = subprocess.run([podfit, "explain", paste, "--json"], capture_output=True, check=False).stdout
        for diagnosis in json.loads(output)["diagnoses"]:
            yield from (missing["command"] for missing in diagnosis["missing"])
    # Those without a name in them are also taken from the source, since no paste may call for some.
    for path in sorted(ROOT.glob("src/render/**/*.rs")):
        yield from NAMELESS.findall(path.read_text())


def is_for_this_server(command: str) -> bool:
    """Plain kubectl, with no cluster chosen by a paste, and no kind that only an add-on has."""
    is_plain = re.match(r"kubectl (-n \S+ )?(get|describe|api-)", command)
    return bool(is_plain) and not re.search(f"{ADD_ONS}|--(context|kubeconfig|server)", command)


def kind_of(command: str) -> tuple[str, ...]:
    """Its verbs and kinds, without names."""
    verbs = re.findall(r"kubectl (?:-n \S+ )?(api-\w+|\w+ [a-z,.]+)", command)
    return (*verbs, *re.findall(r"-o (jsonpath|custom-columns)", command))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("podfit")
    parser.add_argument("--bin", required=True, type=Path, help="folder with the control plane's binaries and kubectl")
    options = parser.parse_args()
    distinct = {kind_of(own): own for own in questions(options.podfit) if is_for_this_server(own)}
    misses = 0
    with LiveCluster(options.bin) as cluster:
        for command in distinct.values():
            done = cluster.shell(f"set -e -o pipefail\n{command.replace(' POD', ' web')}")
            if done.returncode and "(NotFound)" not in done.stderr:
                misses += 1
                print(f"MISS {command}\n{done.stderr}", flush=True)
    print(f"questions: {len(distinct)} run, {misses} misses")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
