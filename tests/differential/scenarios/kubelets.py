"""Stands in for the kubelets and for `kubectl drain`."""

import contextlib
import time
from dataclasses import dataclass, field

from api_server import Refused, url_of
from manifests import Json, name_of
from scenarios.plane import Plane


def owner_kind(pod: Json) -> str:
    return str(pod["metadata"]["ownerReferences"][0]["kind"])


@dataclass
class Kubelets:
    """A bound pod is Ready at once and a deleted one gone at once, unless its node is lost. No pod finishes."""

    plane: Plane
    draining: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)

    def is_up(self, pod: Json) -> bool:
        is_running = pod["status"]["phase"] == "Running" and "deletionTimestamp" not in pod["metadata"]
        return is_running and pod["spec"]["nodeName"] not in self.lost

    def must_leave(self, pod: Json) -> bool:
        return pod["spec"].get("nodeName") in self.draining and owner_kind(pod) != "DaemonSet"

    def tend(self) -> list[Json]:
        """Takes each pod one step further, and returns the pods as they were before."""
        pods = self.plane.items("Pod")
        for pod in (p for p in pods if p["spec"].get("nodeName") not in (None, *self.lost)):
            with contextlib.suppress(Refused):  # By a budget, or in a race with a controller. It comes round again.
                self._advance(pod)
        return pods

    def _advance(self, pod: Json) -> None:
        if "deletionTimestamp" in pod["metadata"]:
            if owner_kind(pod) == "Job":  # Its controller may hold on to the pod until it has a final phase.
                self._report(pod, {"phase": "Failed"})
            same_pod = {"uid": pod["metadata"]["uid"]}
            self.plane.call("DELETE", url_of(pod), {"gracePeriodSeconds": 0, "preconditions": same_pod})
        elif pod["status"]["phase"] == "Pending":
            now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
            conditions = [{"type": t, "status": "True", "lastTransitionTime": now} for t in ("PodScheduled", "Ready")]
            self._report(pod, {"phase": "Running", "startTime": now, "conditions": conditions})
        elif self.must_leave(pod):
            eviction = {
                "apiVersion": "policy/v1",
                "kind": "Eviction",
                "metadata": {"name": name_of(pod)},
                "deleteOptions": {"preconditions": {"uid": pod["metadata"]["uid"]}},
            }
            self.plane.call("POST", url_of(pod) + "/eviction", eviction)

    def _report(self, pod: Json, status: Json) -> None:
        self.plane.call(
            "PATCH", url_of(pod) + "/status", {"metadata": {"uid": pod["metadata"]["uid"]}, "status": status}
        )
