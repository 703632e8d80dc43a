"""The commands that podfit prints for a live cluster, from each form in which a user may paste it."""

import json
import re
import subprocess
from dataclasses import dataclass

from check import Miss
from live.cases import Case
from live.cluster import LiveCluster
from manifests import Json, write_objects

KINDS = "nodes,pods,pvc,pv,sc,limitranges,quota,deploy,rs,rc,sts,ds,jobs"
# What the user runs, and podfit's flags. The short forms hide the workload, with its strategy and its progress.
FORMS = {
    "yaml": ("kubectl get ns {ns} -o yaml; echo ---; kubectl -n {ns} get {kinds},events -o yaml", ["--complete"]),
    "describe": ("kubectl describe ns {ns}; echo; echo; kubectl -n {ns} describe {kinds}", []),
    "yaml-pods": ("kubectl -n {ns} get nodes,pods -o yaml", []),
    "describe-pods": ("kubectl -n {ns} describe nodes,pods", []),
}


@dataclass(frozen=True)
class Offer:
    form: str
    paste: str
    fix: Json

    @property
    def command(self) -> str:
        return str(self.fix["command"])

    @property
    def key(self) -> str:
        """The command, without the names that differ each time the case is set up."""
        return re.sub(r"\b(shop|node)-\d+|(?<=web)-[a-z0-9-]{5,}", "*", self.command)


def offers(podfit: str, cluster: LiveCluster, case: Case, form: str) -> list[Offer]:
    command, flags = FORMS[form]
    paste = cluster.shell(command.format(ns=cluster.namespace, kinds=KINDS)).stdout
    if manifest := case.unapplied:
        meta = manifest["metadata"] | {"namespace": cluster.namespace}
        paste += "\n---\n" + write_objects([manifest | {"metadata": meta}])
    argv = [podfit, "explain", "-", "--json", *flags]
    done = subprocess.run(argv, input=paste, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1, 3):
        raise Miss(f"podfit exits {done.returncode} on the form {form}: {done.stderr}")
    fixes = [fix for diagnosis in json.loads(done.stdout)["diagnoses"] for fix in diagnosis["fixes"]]
    if form == "yaml" and not fixes:
        raise Miss("podfit offers no fix")
    return [Offer(form, paste, fix) for fix in fixes if fix.get("command")]
