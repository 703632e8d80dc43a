"""Runs one scenario several times from the same placement, and counts the pods that are left."""

from random import Random

from manifests import ZONE, Json, full_name, name_of, write_objects
from scenarios.families import FAMILIES, Scenario
from scenarios.kubelets import Kubelets
from scenarios.objects import app_of, of_kind, pod_spec, wanted
from scenarios.plane import WORKLOADS, Plane
from scenarios.quiet import settle
from scenarios.start import Seat, start


def record(plane: Plane, family: str, seed: int, runs: int) -> Json:
    name = f"{family}-{seed}"
    rng = Random(name)
    scenario = FAMILIES[family](rng, seed)
    placement = start(plane, scenario)
    flags, nodes = _aim(rng, scenario, placement)
    dump, results = plane.dump(), []
    for number in range(runs):
        if number:
            start(plane, scenario, placement)
        results.append(_run(plane, scenario, nodes, evict_first=number % 2 == 1))
    release = write_objects(scenario.release)
    return {"name": name, "version": plane.version, "dump": dump, "flags": flags, "apply": release, "runs": results}


def _aim(rng: Random, scenario: Scenario, placement: list[Seat]) -> tuple[list[str], list[str]]:
    """The flags of `podfit simulate` for the outage, and the nodes that they name."""
    if not (outage := scenario.outage):
        return [], []
    zones = {name_of(node): node["metadata"]["labels"][ZONE] for node in of_kind(scenario.objects, "Node")}
    node = rng.choice([node for app, _, node in placement if app == outage.hits] or list(zones))
    if outage.whole_zone:
        return [f"--{outage.verb}", f"{ZONE}={zones[node]}"], [n for n, zone in zones.items() if zone == zones[node]]
    return [f"--{outage.verb}", node], [node]


def _run(plane: Plane, scenario: Scenario, nodes: list[str], *, evict_first: bool) -> Json:
    if scenario.outage and scenario.outage.verb == "lose":
        kubelets = Kubelets(plane, lost=nodes)
        plane.lose(nodes)
    else:
        kubelets = Kubelets(plane, draining=nodes)
        plane.cordon(nodes)
    if evict_first:
        kubelets.tend()
    plane.apply(scenario.release)
    up = [pod for pod in settle(kubelets) if kubelets.is_up(pod)]
    return {full_name(owner): _counts(owner, up, kubelets) for owner in plane.items(*WORKLOADS)}


def _counts(owner: Json, up: list[Json], kubelets: Kubelets) -> dict[str, int]:
    own = [pod for pod in up if app_of(pod) == name_of(owner)]
    image = pod_spec(owner)["containers"][0]["image"]
    return {
        "wanted": wanted(owner),
        "ready": len(own),
        "updated": sum(pod["spec"]["containers"][0]["image"] == image for pod in own),
        "left": sum(map(kubelets.must_leave, own)),
    }
