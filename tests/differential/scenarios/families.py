"""The scenarios. Each is a function of its family and its seed; successive seeds take the variants in turn."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Literal

from manifests import Json, name_of
from scenarios.objects import cluster, constrain, database, of_kind, pod_spec, requests, thing, wanted, workload


@dataclass
class Outage:
    verb: Literal["drain", "lose"]
    whole_zone: bool
    hits: str | None = None  # The node is one that runs a pod of this workload.


@dataclass
class Scenario:
    objects: list[Json]
    release: list[Json] = field(default_factory=list)
    outage: Outage | None = None
    autoscaled: str | None = None  # This workload is first applied without `replicas`, and then scaled.


def _next_version(owner: Json) -> Json:
    """Every new template has a new image, by which its pods are told from the old ones."""
    release = copy.deepcopy(owner)
    pod_spec(release)["containers"][0]["image"] = f"example.org/{name_of(owner)}:2"
    return release


def _newcomer(rng: Random, sizes: list[int]) -> Json:
    rule = rng.choice([None, "important", "important"])
    return workload("Deployment", "newcomer", rng.choice(sizes), rule, replicas=rng.choice([1, 2, 3]))


def drain(rng: Random, _: int) -> Scenario:
    return Scenario(cluster(rng), outage=Outage("drain", rng.random() < 0.3))


def lose(rng: Random, _: int) -> Scenario:
    return Scenario(cluster(rng), outage=Outage("lose", rng.random() < 0.7))


def launch(rng: Random, _: int) -> Scenario:
    return Scenario(cluster(rng), [_newcomer(rng, [1500, 2500, 3500])])


def release(rng: Random, _: int) -> Scenario:
    objects = cluster(rng)
    new = _next_version(rng.choice(of_kind(objects, "Deployment", "StatefulSet")))
    scenario = Scenario(objects, [new])
    if rng.random() < 0.6:
        requests(new)["cpu"] = rng.choice(["1500m", "2200m", "3000m", "3900m"])
    elif rng.random() < 0.4:
        constrain(new, "apart")
    if rng.random() < 0.35:
        del new["spec"]["replicas"]
        scenario.autoscaled = rng.choice([name_of(new), name_of(new), None])
    if rng.random() < 0.15:
        new["spec"].pop("strategy", None)
    return scenario


def both(rng: Random, seed: int) -> Scenario:
    scenario = release(rng, seed)
    scenario.outage = Outage("drain", rng.random() < 0.3, name_of(scenario.release[0]))
    return scenario


def job(rng: Random, seed: int) -> Scenario:
    variants = ("drain", "new", "lose", "resume", "drain", "new-suspended", "lose", "suspend", "new", "widen")
    variant, objects = variants[seed % len(variants)], cluster(rng)
    sizes = [1500, 2500, 3500] if variant in ("new", "resume") else [400, 900, 1500]
    rule = rng.choice([None, None, "apart", "important"])
    live = workload("Job", "report", rng.choice(sizes), rule, parallelism=rng.choice([1, 2, 3, 3]))
    if completions := rng.choice([None, 2, 5, 10]):
        live["spec"]["completions"] = completions
    if variant in ("drain", "lose"):
        live["spec"] |= rng.choice([{}, {}, {}, {"backoffLimit": 0}, {"podReplacementPolicy": "Failed"}])
        outage = Outage("drain" if variant == "drain" else "lose", rng.random() < 0.4, "report")
        return Scenario([*objects, live], outage=outage)
    new = copy.deepcopy(live)
    if variant == "resume":
        live["spec"]["suspend"] = True
        new["spec"] |= rng.choice([{}, {"suspend": False}])
    elif variant == "widen":
        new["spec"]["parallelism"] += rng.choice([2, 5])
    elif variant != "new":
        new["spec"]["suspend"] = True
    return Scenario(objects if variant.startswith("new") else [*objects, live], [new])


def daemon(rng: Random, seed: int) -> Scenario:
    limits: list[Json | None] = [
        {"maxUnavailable": 1},
        {"maxUnavailable": 0, "maxSurge": 1},
        {"maxUnavailable": rng.choice([2, "50%", "100%"])},
        None,
        {"maxUnavailable": 0, "maxSurge": rng.choice([2, "30%", "100%"])},
    ]
    limit, objects = limits[seed % len(limits)], cluster(rng)
    (agent,) = of_kind(objects, "DaemonSet")
    agent["spec"]["updateStrategy"] = {"rollingUpdate": limit} if limit else {"type": "OnDelete"}
    constrain(agent, rng.choice([None, None, None, "port", "important"]))
    new = _next_version(agent)
    if rng.random() < 0.65:
        requests(new)["cpu"] = rng.choice(["1200m", "2000m", "2800m", "3500m"])
    if rng.random() < 0.2:
        del pod_spec(new)["tolerations"]
    return Scenario(objects, [new])


def partition(rng: Random, seed: int) -> Scenario:
    variants = ("partition", "parallel", "on-delete", "parallel-partition", "lowered")
    variant, objects = variants[seed % len(variants)], cluster(rng, may_have_database=False)
    replicas, has_volumes = rng.choice([2, 3, 4, 5]), rng.random() < 0.5
    if has_volumes:
        objects += database(rng, replicas)
    else:
        objects.append(workload("StatefulSet", "db", rng.choice([300, 700]), replicas=replicas, serviceName="db"))
    live = objects[-1]["spec"]
    if variant.startswith("parallel"):
        live["podManagementPolicy"] = "Parallel"
    elif variant == "on-delete":
        live["updateStrategy"] = {"type": "OnDelete"}
    elif variant == "lowered":
        live["updateStrategy"] = {"rollingUpdate": {"partition": replicas}}
    new = _next_version(objects[-1])
    if variant not in ("parallel", "on-delete"):
        new["spec"]["updateStrategy"] = {"rollingUpdate": {"partition": rng.randrange(1, replicas)}}
    if rng.random() < 0.55:
        requests(new)["cpu"] = rng.choice(["1500m", "2200m", "3000m", "3900m"])
    if not has_volumes:  # Nothing would provision the claims of more replicas.
        new["spec"]["replicas"] += rng.choice([0, 0, 1, 2, -1])
    return Scenario(objects, [new])


def _tight_quota(rng: Random, objects: list[Json], newcomer: Json) -> Json:
    """Leaves room for a few pods like those of `newcomer` at most, and may be overdrawn already."""

    def millicores(owner: Json) -> int:
        return int(requests(owner)["cpu"].removesuffix("m"))

    pods = [millicores(o) for o in of_kind(objects, "Deployment", "StatefulSet") for _ in range(wanted(o))]
    pods += [millicores(o) for o in of_kind(objects, "DaemonSet") for _ in of_kind(objects, "Node")]
    spare = rng.choice([-1, 0, 0, 1, 1, 2])
    cpu = {"requests.cpu": f"{max(0, sum(pods) + spare * millicores(newcomer)) + rng.choice([0, 100])}m"}
    hard = rng.choice([cpu, cpu, {"pods": str(len(pods) + spare)}])
    return thing("ResourceQuota", "compute", spec={"hard": hard})


def quota(rng: Random, seed: int) -> Scenario:
    objects = cluster(rng)
    if seed % 3 == 2:
        new = _newcomer(rng, [300, 800, 1500])
    else:
        new = _next_version(rng.choice(of_kind(objects, "Deployment", "StatefulSet")))
        if rng.random() < 0.5:
            requests(new)["cpu"] = rng.choice(["300m", "1000m", "1500m"])
        if new["kind"] == "Deployment":
            new["spec"]["replicas"] += rng.choice([0, 0, 0, 2])
    tight = _tight_quota(rng, objects, new)
    if seed % 2 == 0:
        return Scenario([*objects, tight], [new])
    loose = thing("ResourceQuota", "compute", spec={"hard": {"requests.cpu": "100"}})
    return Scenario(objects + rng.choice([[], [loose]]), [tight, new])


FAMILIES: dict[str, Callable[[Random, int], Scenario]] = {
    family.__name__: family for family in (drain, lose, release, launch, job, daemon, partition, quota, both)
}
