"""Decides when nothing moves any more."""

import contextlib
import time
from collections.abc import Callable

from api_server import Refused
from manifests import Json, name_of
from scenarios.kubelets import Kubelets
from scenarios.objects import app_of, wanted
from scenarios.plane import PATIENCE_S, POLL_S, WORKLOADS, Plane, Unusable

# Polls and not seconds, so that the wait grows on a busy machine. Half of them outlast the scheduler's back-off and
# the toleration of a lost node, both one second here.
QUIET_POLLS = 26


def settle(kubelets: Kubelets, done: Callable[[list[Json]], bool] = lambda _: False) -> list[Json]:
    """Tends the pods until they are `done` or have stopped changing, and returns them."""
    deadline = time.monotonic() + PATIENCE_S
    seen: list[str] = []
    calm = 0
    while not done(pods := kubelets.tend()):
        versions = [pod["metadata"]["resourceVersion"] for pod in pods]
        calm, seen = calm + 1 if versions == seen else 0, versions
        if calm == QUIET_POLLS // 2:
            if has_work_left(kubelets.plane, pods):
                calm = 0
            else:
                _wake_controllers(kubelets.plane)
        if calm == QUIET_POLLS:
            break
        if time.monotonic() > deadline:
            raise Unusable(f"the cluster was still moving after {PATIENCE_S} s")
        time.sleep(POLL_S)
    return pods


def has_work_left(plane: Plane, pods: list[Json]) -> bool:
    """Whether a controller is behind, or waits for a timer."""
    return any(_is_unfinished(obj, pods) for obj in plane.items(*WORKLOADS, "ReplicaSet", "PodDisruptionBudget"))


def _is_unfinished(obj: Json, pods: list[Json]) -> bool:
    if obj["kind"] == "Job":
        return _is_backing_off(obj, [pod for pod in pods if app_of(pod) == name_of(obj)])
    if obj["status"].get("disruptedPods"):  # A budget may count an eviction for two more minutes.
        return True
    return bool(obj["status"].get("observedGeneration") != obj["metadata"]["generation"])


def _is_backing_off(job: Json, pods: list[Json]) -> bool:
    """A Job replaces a deleted pod after 10 s, and twice as late for each further one."""
    if any(c["type"] in ("Failed", "FailureTarget") for c in job["status"].get("conditions", [])):
        return False
    waits_for_terminating = job["spec"].get("podReplacementPolicy") == "Failed"
    alive = [pod for pod in pods if pod["status"]["phase"] != "Failed"]  # A failed pod may linger during the back-off.
    return sum(waits_for_terminating or "deletionTimestamp" not in pod["metadata"] for pod in alive) < wanted(job)


def _wake_controllers(plane: Plane) -> None:
    """A controller whose pod was refused retries ever more rarely, but at once if its object changes."""
    for obj in plane.items("ReplicaSet", "StatefulSet", "DaemonSet"):
        with contextlib.suppress(Refused):
            woken = {"example.org/woken": str(time.time())}
            plane.patch(obj["kind"], name_of(obj), {"metadata": {"annotations": woken}})
