#!/usr/bin/env python3
"""Run each kind of fix command on a control plane with its controllers. Exits 1 on any miss.

    commands.py PODFIT --bin K8S/bin [--case REGEX] [--keep FOLDER]

Each case is pasted in four forms, and each distinct command is run on a fresh copy of the case. The stuck pod must get
a node, no field may change but those in the fix's diff, and nothing that ran may be lost. A command that deletes is run
once more, after the pod has got a node, and must then delete nothing.
"""

import argparse
import re
import subprocess
import sys
import textwrap
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from api_server import Refused
from check import Miss
from live.cases import CASES, DESTROYS, Case
from live.cluster import LiveCluster
from live.offers import FORMS, Offer, offers
from live.trial import set_up, try_fix, try_too_late


class Suite:
    def __init__(self, podfit: str, cluster: LiveCluster, keep: Path | None) -> None:
        self.podfit, self.cluster, self.keep = podfit, cluster, keep
        self.counts: Counter[str] = Counter()

    def run(self, case: Case) -> None:
        self.counts["cases"] += 1
        try:
            set_up(self.cluster, case)
            found = [offer for form in FORMS for offer in offers(self.podfit, self.cluster, case, form)]
            self._check_printed(case, found)
            self._run_distinct(case, found)
        except (Miss, Refused, subprocess.TimeoutExpired) as miss:
            self._report(case, [str(miss)])

    def _check_printed(self, case: Case, found: list[Offer]) -> None:
        self.counts["commands printed"] += len(found)
        for form in ["yaml", "describe"] if case.described else ["yaml"]:
            commands = [offer.command for offer in found if offer.form == form]
            absent = [own for own in case.prints if not any(re.search(own, text, re.DOTALL) for text in commands)]
            self._report(case, (f"no command from the form {form} matches {own}" for own in absent))
        for offer in found:
            if case.never and re.search(case.never, offer.command):
                self._report(case, [f"no command may match {case.never}"], offer)

    def _run_distinct(self, case: Case, found: list[Offer]) -> None:
        distinct: dict[str, Offer] = {}
        for offer in found:
            distinct.setdefault(offer.key, offer)
        for nth, first in enumerate(distinct.values()):
            offer = self._afresh(case, first) if nth else first
            self.counts["run"] += 1
            forms = ", ".join(dict.fromkeys(own.form for own in found if own.key == first.key))
            print(f"{case.name}: {offer.fix['title']} ({forms})", flush=True)
            self._report(case, try_fix(self.cluster, case, offer), offer)
            if re.search(DESTROYS, offer.command):
                offer = self._afresh(case, first)
                self.counts["run too late"] += 1
                self._report(case, try_too_late(self.cluster, offer), offer)

    def _afresh(self, case: Case, earlier: Offer) -> Offer:
        """The same command, for a new copy of the case."""
        set_up(self.cluster, case)
        for offer in offers(self.podfit, self.cluster, case, earlier.form):
            if offer.key == earlier.key:
                return offer
        raise Miss(f"a second copy of the case does not get the command {earlier.command}")

    def _report(self, case: Case, faults: Iterable[str], offer: Offer | None = None) -> None:
        if not (lines := list(faults)):
            return
        self.counts["misses"] += 1
        if offer:
            lines += [f"from the form {offer.form}: {offer.fix['title']}. {offer.fix['result']}", offer.command]
        if offer and self.keep:
            self.keep.mkdir(parents=True, exist_ok=True)
            path = self.keep / f"{case.name}.{offer.form}.txt"
            path.write_text(offer.paste)
            lines.append(f"input: {path}")
        print(f"MISS {case.name}", textwrap.indent("\n".join(lines), "    "), sep="\n", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("podfit")
    parser.add_argument("--bin", required=True, type=Path, help="folder with the control plane's binaries and kubectl")
    parser.add_argument("--case", default="", metavar="REGEX", help="only the cases whose name matches")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to save the input of each miss")
    options = parser.parse_args()
    if not (cases := [case for case in CASES if re.search(options.case, case.name)]):
        parser.error(f"no case matches {options.case}")
    with LiveCluster(options.bin) as cluster:
        suite = Suite(options.podfit, cluster, options.keep)
        for case in cases:
            suite.run(case)
    figures = ("cases", "commands printed", "run", "run too late", "misses")
    print("commands:", ", ".join(f"{suite.counts[figure]} {figure}" for figure in figures))
    return 1 if suite.counts["misses"] else 0


if __name__ == "__main__":
    sys.exit(main())
