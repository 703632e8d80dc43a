"""Record what a real control plane does with drains, outages and releases, one JSON line a case.

    python -m scenarios --bin K8S/bin --seeds 0:8 [--family job] [--runs 3] > scenarios.jsonl

Each seed gives one case of each family. A case that cannot be recorded is named on standard error.
"""

import argparse
import itertools
import json
import subprocess
import sys
from pathlib import Path

from scenarios.families import FAMILIES
from scenarios.plane import Plane, Unusable
from scenarios.recording import record


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m scenarios", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--bin", required=True, type=Path, help="folder with etcd, kubectl and the control plane")
    parser.add_argument("--seeds", required=True, metavar="FROM:TO")
    parser.add_argument("--family", action="append", choices=FAMILIES, help="may be repeated; all by default")
    parser.add_argument("--runs", type=int, default=3, help="how often each case is run")
    options = parser.parse_args()
    seeds = range(*map(int, options.seeds.split(":")))
    back_off = {"podInitialBackoffSeconds": 1, "podMaxBackoffSeconds": 1}
    with Plane(options.bin) as plane, plane.scheduler(back_off, observe=False):
        plane.wait_for_daemons()
        for seed, family in itertools.product(seeds, options.family or FAMILIES):
            try:
                print(json.dumps(record(plane, family, seed, options.runs)), flush=True)
            except Unusable as reason:
                print(f"{family}-{seed}: {reason}", file=sys.stderr)
            except subprocess.CalledProcessError as failure:
                print(f"{family}-{seed}: kubectl failed: {failure.stderr.strip()}", file=sys.stderr)


if __name__ == "__main__":
    main()
