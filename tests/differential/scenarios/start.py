"""Brings a scenario's cluster up, with its pods where the scheduler puts them or where they were before."""

from collections.abc import Callable

from api_server import url_of
from manifests import Json, name_of
from scenarios.families import Scenario
from scenarios.kubelets import Kubelets, owner_kind
from scenarios.objects import app_of, of_kind, wanted
from scenarios.plane import Plane, Unusable, wait_until
from scenarios.quiet import has_work_left, settle

Seat = tuple[str, str, str]  # A pod's workload, its name if that is stable, and its node.


def start(plane: Plane, scenario: Scenario, placement: list[Seat] | None = None) -> list[Seat]:
    objects, kubelets = scenario.objects, Kubelets(plane)
    nodes = [name_of(node) for node in of_kind(objects, "Node")]
    owners = of_kind(objects, "Deployment", "StatefulSet", "Job")
    plane.empty()
    for obj in of_kind(objects, "PriorityClass", "StorageClass", "Node", "PersistentVolume", "PersistentVolumeClaim"):
        plane.create(obj)
    plane.apply(of_kind(objects, "DaemonSet", "PodDisruptionBudget"))
    _run(kubelets, len(nodes))
    if placement:
        plane.cordon(nodes)  # So that the scheduler leaves the binding to us.
    _apply_owners(plane, owners, scenario.autoscaled)
    if placement:
        _seat(kubelets, placement)
        plane.uncordon(nodes)
    pods = _run(kubelets, len(nodes) + sum(map(wanted, owners)))
    plane.apply(of_kind(objects, "ResourceQuota"))
    wait_until("every status is up to date", lambda: _is_reported(plane, pods))
    seats = sorted((*_identity(p), p["spec"]["nodeName"]) for p in pods if owner_kind(p) != "DaemonSet")
    if placement and seats != placement:
        raise Unusable("the pods did not return to their nodes")
    return seats


def _apply_owners(plane: Plane, owners: list[Json], autoscaled: str | None) -> None:
    def without_count(owner: Json) -> Json:
        return owner | {"spec": {key: value for key, value in owner["spec"].items() if key != "replicas"}}

    plane.apply([without_count(owner) if name_of(owner) == autoscaled else owner for owner in owners])
    for owner in (o for o in owners if name_of(o) == autoscaled):
        plane.call("PATCH", url_of(owner) + "/scale", {"spec": {"replicas": wanted(owner)}})


def _identity(pod: Json) -> tuple[str, str]:
    return app_of(pod), name_of(pod) if owner_kind(pod) == "StatefulSet" else ""


def _reach(kubelets: Kubelets, goal: Callable[[list[Json]], bool]) -> list[Json]:
    if not goal(pods := settle(kubelets, goal)):
        raise Unusable("the cluster was not healthy to begin with")
    return pods


def _run(kubelets: Kubelets, count: int) -> list[Json]:
    return _reach(kubelets, lambda pods: sum(map(kubelets.is_up, pods)) == len(pods) == count)


def _seat(kubelets: Kubelets, placement: list[Seat]) -> None:
    def unbound(pods: list[Json]) -> list[Json]:
        return [pod for pod in pods if not pod["spec"].get("nodeName")]

    free = list(placement)
    while free:
        for pod in unbound(_reach(kubelets, lambda pods: bool(unbound(pods)))):
            seat = next((seat for seat in free if seat[:2] == _identity(pod)), None)
            if seat is None:
                raise Unusable(f"{name_of(pod)} has no node to return to")
            free.remove(seat)
            binding = {"metadata": {"name": name_of(pod)}, "target": {"name": seat[2]}}
            kubelets.plane.call("POST", url_of(pod) + "/binding", binding)


def _is_reported(plane: Plane, pods: list[Json]) -> bool:
    """Whether each workload and budget has counted all of its pods as healthy."""
    fields = {
        "Deployment": "availableReplicas",
        "StatefulSet": "availableReplicas",
        "DaemonSet": "numberAvailable",
        "Job": "ready",
        "PodDisruptionBudget": "currentHealthy",
    }
    apps = [app_of(pod) for pod in pods]
    counted = all(o["status"].get(fields[o["kind"]], 0) == apps.count(name_of(o)) for o in plane.items(*fields))
    return counted and not has_work_left(plane, pods)
