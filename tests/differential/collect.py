#!/usr/bin/env python3
"""Run the command that docs/input.md gives for collecting a cluster, on a healthy one. Exits 1 on any miss.

    collect.py PODFIT --bin K8S/bin [--line COMMAND] [--keep FOLDER]

It runs in bash, and in zsh if that is installed: as an administrator, as users who may not list some kinds, and with
Karpenter's kind unknown to the server and known. The file must hold every kind that the user may list, and podfit must
find nothing stuck in it. If the user may not list pods, podfit must say that it cannot tell.
"""

import argparse
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from live import healthy
from live.cluster import LiveCluster
from manifests import read_objects

DOCS = Path(__file__).parents[2] / "docs/input.md"
FILE = "cluster.yaml"


class Run(NamedTuple):
    name: str
    kubeconfig: Path
    kinds: set[str]
    shell: str = "bash"
    statuses: tuple[int, ...] = (0,)


def documented_line() -> str:
    return next(line for line in DOCS.read_text().splitlines() if line.endswith(f"> {FILE}"))


def faults(podfit: str, dump: Path, run: Run) -> Iterator[str]:
    kinds = {obj["kind"] for obj in read_objects(dump.read_text())}
    if run.kinds - kinds:
        yield f"it does not collect {sorted(run.kinds - kinds)}"
    if private := kinds & {"Secret", "ConfigMap"}:
        yield f"it collects {sorted(private)}"
    for flags in ([], ["--complete"]):
        done = subprocess.run([podfit, "explain", dump, *flags], capture_output=True, text=True, check=False)
        if done.returncode not in run.statuses:
            yield f"podfit explain {flags} exits {done.returncode}: {(done.stdout + done.stderr)[:300]}"


def runs(cluster: LiveCluster) -> Iterator[Run]:
    kinds = healthy.populate(cluster)
    yield Run("administrator", cluster.kubeconfig, kinds)
    kinds |= healthy.add_node_pool(cluster)
    yield Run("karpenter", cluster.kubeconfig, kinds, shell="zsh" if shutil.which("zsh") else "bash")
    yield Run("viewer", healthy.add_user(cluster, "viewer", "nodes", "view"), healthy.VIEWED)
    no_nodes = healthy.add_user(cluster, "no-nodes", "pods", "view")
    yield Run("no-nodes", no_nodes, healthy.VIEWED - {"Node"}, statuses=(0, 3))
    no_pods = healthy.add_user(cluster, "no-pods", "nodes,deployments")
    yield Run("no-pods", no_pods, {"Node", "Deployment"}, statuses=(3,))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("podfit")
    parser.add_argument("--bin", required=True, type=Path, help="folder with the control plane's binaries and kubectl")
    parser.add_argument("--line", metavar="COMMAND", help="a command to try in place of the documented one")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to save what was collected")
    options = parser.parse_args()
    line, count, misses = options.line or documented_line(), 0, 0
    with LiveCluster(options.bin) as cluster:
        for run in runs(cluster):
            errors = cluster.shell(line, program=run.shell, kubeconfig=run.kubeconfig).stderr
            print(
                f"{run.name} in {run.shell}: {len(run.kinds)} kinds, {errors.count('(Forbidden)')} forbidden",
                flush=True,
            )
            count += 1
            for fault in faults(options.podfit, cluster.dir / FILE, run):
                misses += 1
                print(f"MISS {run.name}: {fault}", flush=True)
            if options.keep:
                options.keep.mkdir(parents=True, exist_ok=True)
                shutil.copy(cluster.dir / FILE, options.keep / f"{run.name}.yaml")
    print(f"collect: {count} runs, {misses} misses")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
