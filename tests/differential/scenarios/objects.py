"""The objects that scenarios are made of, and the healthy cluster that each starts from."""

from random import Random
from typing import Any

from api_server import KINDS
from manifests import HOST, REQUIRED, ZONE, Json, manifest, name_of

NAMESPACE = "shop"
ZONES = ("zone-a", "zone-b", "zone-c")
DRIVER = "disk.example.org"
CLAIM = {"accessModes": ["ReadWriteOnce"], "storageClassName": "zonal", "resources": {"requests": {"storage": "1Gi"}}}
BUDGETS: list[Json] = [
    *[{"maxUnavailable": 1}] * 3,
    {"minAvailable": 1},
    {"minAvailable": 2},
    {"minAvailable": "60%"},
    {"maxUnavailable": "10%"},
]


def thing(kind: str, name: str, labels: Json | None = None, **rest: Any) -> Json:
    return manifest(KINDS[kind].api, kind, name, NAMESPACE if KINDS[kind].namespaced else None, labels, **rest)


def of_kind(objects: list[Json], *kinds: str) -> list[Json]:
    return [obj for obj in objects if obj["kind"] in kinds]


def pod_spec(owner: Json) -> Json:
    spec: Json = owner["spec"]["template"]["spec"]
    return spec


def requests(owner: Json) -> Json:
    amounts: Json = pod_spec(owner)["containers"][0]["resources"]["requests"]
    return amounts


def app_of(pod: Json) -> str:
    """The name of the pod's workload."""
    return str(pod["metadata"]["labels"]["app"])


def wanted(owner: Json) -> int:
    """How many pods a workload asks for. A DaemonSet must come with its status."""
    spec = owner["spec"]
    if owner["kind"] == "DaemonSet":
        return int(owner["status"]["desiredNumberScheduled"])
    if owner["kind"] == "Job":
        return 0 if spec.get("suspend") else int(min(spec["parallelism"], spec.get("completions", spec["parallelism"])))
    return int(spec["replicas"])


def node(name: str, zone: str, pool: str) -> Json:
    size = {"cpu": "4", "memory": "16Gi", "pods": "110"}
    taints = [{"key": "pool", "value": pool, "effect": "NoSchedule"}] if pool == "batch" else []
    status = {"capacity": size, "allocatable": size, "conditions": [{"type": "Ready", "status": "True"}]}
    return thing("Node", name, {HOST: name, ZONE: zone, "pool": pool}, spec={"taints": taints}, status=status)


def constrain(owner: Json, rule: str | None) -> None:
    """Adds one of the named placement rules to a workload's template."""
    name, pod = name_of(owner), pod_spec(owner)
    selector = {"matchLabels": {"app": name}}
    spread = {"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": selector}
    rules: dict[str, Json] = {
        "apart": {"affinity": {"podAntiAffinity": {REQUIRED: [{"labelSelector": selector, "topologyKey": HOST}]}}},
        "spread": {"topologySpreadConstraints": [spread]},
        "spread-live": {"topologySpreadConstraints": [spread | {"nodeTaintsPolicy": "Honor"}]},
        "batch": {"nodeSelector": {"pool": "batch"}, "tolerations": [{"key": "pool", "operator": "Exists"}]},
        "anywhere": {"tolerations": [{"key": "pool", "operator": "Exists"}]},
        "important": {"priorityClassName": "important"},
    }
    if rule == "port":
        pod["containers"][0]["ports"] = [{"containerPort": 80, "hostPort": 8000 + sum(name.encode())}]
    elif rule:
        pod.update(rules[rule])


def workload(kind: str, name: str, millicores: int, rule: str | None = None, **spec: Any) -> Json:
    resources = {"requests": {"cpu": f"{millicores}m", "memory": "256Mi"}}
    pod: Json = {"containers": [{"name": "main", "image": f"example.org/{name}:1", "resources": resources}]}
    if kind == "Job":
        pod["restartPolicy"] = "Never"
    else:
        spec["selector"] = {"matchLabels": {"app": name}}
    owner = thing(kind, name, spec={**spec, "template": {"metadata": {"labels": {"app": name}}, "spec": pod}})
    constrain(owner, rule)
    return owner


def budget(rng: Random, owner: Json) -> Json:
    return thing(
        "PodDisruptionBudget", name_of(owner), spec={"selector": owner["spec"]["selector"]} | rng.choice(BUDGETS)
    )


def _bound_claim(ordinal: int) -> list[Json]:
    disk, claim = f"disk-{ordinal}", f"data-db-{ordinal}"
    zone = {"key": ZONE, "operator": "In", "values": [ZONES[ordinal % len(ZONES)]]}
    volume = {
        "accessModes": CLAIM["accessModes"],
        "storageClassName": "zonal",
        "capacity": {"storage": "1Gi"},
        "csi": {"driver": DRIVER, "volumeHandle": disk},
        "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [zone]}]}},
        "claimRef": {"namespace": NAMESPACE, "name": claim},
    }
    bound = thing("PersistentVolumeClaim", claim, spec=CLAIM | {"volumeName": disk}, status={"phase": "Bound"})
    bound["metadata"]["annotations"] = {"pv.kubernetes.io/bind-completed": "yes"}
    return [thing("PersistentVolume", disk, spec=volume, status={"phase": "Bound"}), bound]


def database(rng: Random, replicas: int, **spec: Any) -> list[Json]:
    """A zonal volume and its claim for each replica, and last the StatefulSet `db`."""
    spec |= {"serviceName": "db", "volumeClaimTemplates": [{"metadata": {"name": "data"}, "spec": CLAIM}]}
    storage = [obj for ordinal in range(replicas) for obj in _bound_claim(ordinal)]
    return [*storage, workload("StatefulSet", "db", rng.choice([500, 1000]), replicas=replicas, **spec)]


def _deployment(rng: Random, name: str, general: int, batch: int) -> Json:
    rule = rng.choice([None, None, None, "apart", "spread", "spread-live", "port", "important", *["batch"][:batch]])
    most = {"apart": general, "port": general, "batch": 2 * batch}.get(rule or "", 4)
    surge, unavailable = rng.choice([*[("25%", "25%")] * 3, (1, 0), (0, 1), ("100%", 0)])
    return workload(
        "Deployment",
        name,
        rng.choice([200, 400, 600, 900, 1300]),
        rule,
        replicas=min(most, rng.choice([1, 2, 3, 3, 4])),
        strategy={"rollingUpdate": {"maxSurge": surge, "maxUnavailable": unavailable}},
    )


def cluster(rng: Random, *, may_have_database: bool = True) -> list[Json]:
    """Three to eight nodes, the DaemonSet `agent`, a few Deployments and some budgets."""
    general, batch = rng.choice([3, 3, 4, 5, 6]), rng.choice([0, 1, 2])
    names = rng.sample(["web", "api", "cart", "mail", "search"], rng.choice([2, 3, 4]))
    objects = [
        thing("PriorityClass", "important", value=1000),
        thing("StorageClass", "zonal", provisioner=DRIVER, volumeBindingMode="WaitForFirstConsumer"),
        *(node(f"general-{n}", ZONES[n % len(ZONES)], "general") for n in range(general)),
        *(node(f"batch-{n}", ZONES[n], "batch") for n in range(batch)),
        workload("DaemonSet", "agent", 200, "anywhere"),
        *(_deployment(rng, name, general, batch) for name in names),
    ]
    if may_have_database and rng.random() < 0.5:
        objects += database(rng, rng.choice([1, 2, 3]))
    return objects + [budget(rng, o) for o in of_kind(objects, "Deployment", "StatefulSet") if rng.random() < 0.4]
