"""One stuck cluster for each kind of command. The pods in question have the label `app=web`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from api_server import url
from live.cluster import LiveCluster
from live.objects import (
    APP,
    OTHER_TOLERATIONS,
    SELECTOR,
    bystander,
    finishing,
    node,
    pod,
    pod_spec,
    stateful_set,
    thing,
    workload,
)
from manifests import HOST, PREFERRED, REQUIRED, ZONE, Json

TAINT = {"key": "dedicated", "value": "batch", "effect": "NoSchedule"}
OTHER_TAINT = {"key": "old", "effect": "PreferNoSchedule"}
PLAIN, TAINTED, SSD = [node(1)], [node(1, taints=[TAINT, OTHER_TAINT])], [node(1, {"disk": "ssd"})]
TOO_BIG = pod_spec("6")
DESTROYS = r"kubectl (-n \S+ )?(delete|replace) "


@dataclass(frozen=True)
class Case:
    name: str
    nodes: list[Json]
    objects: list[Json]
    # Patterns that some command must match when the input is YAML, so that the case tests what it is named for.
    prints: tuple[str, ...] = ()
    # Whether `describe` shows enough for the same. It hides affinity, host IPs, gates and the order of tolerations.
    described: bool = True
    # A pattern that no command may match, whatever the input.
    never: str | None = None
    # How many pods should have a node in the end; and at the start, how many have one and how many wait for one.
    wanted: int = 1
    placed: int = 0
    waiting: int = 1
    # What gets the cluster stuck, once `placed` pods have a node.
    then: Callable[[LiveCluster], None] | None = None
    namespace_annotations: Json = field(default_factory=dict)
    # A manifest that is part of the input, but was never applied.
    unapplied: Json | None = None


def deployment(template: Json, replicas: int = 1, strategy: Json | None = None) -> list[Json]:
    return [workload("Deployment", template, replicas=replicas, strategy=strategy or {}, revisionHistoryLimit=7)]


def requiring(key: str, value: str) -> Json:
    kept = {"key": "team", "operator": "Exists"}
    terms = [{"matchExpressions": [kept, {"key": key, "operator": "In", "values": [value]}]}]
    preferred = [{"weight": 7, "preference": {"matchExpressions": [kept]}}]
    return {"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": terms}, PREFERRED: preferred}}


def apart_from(app: str) -> Json:
    other = {"weight": 7, "podAffinityTerm": {"topologyKey": ZONE, "labelSelector": {"matchLabels": {"app": "mail"}}}}
    term = {"topologyKey": HOST, "labelSelector": {"matchLabels": {"app": app}}}
    return {"podAntiAffinity": {REQUIRED: [term], PREFERRED: [other]}}


def spread(min_domains: int) -> list[Json]:
    rule = {"maxSkew": 1, "labelSelector": SELECTOR}
    zones = {"topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule", "nodeAffinityPolicy": "Ignore"}
    hosts = {"topologyKey": HOST, "whenUnsatisfiable": "ScheduleAnyway"}
    return [rule | hosts, rule | zones | {"minDomains": min_domains}]


def release(cluster: LiveCluster) -> None:
    cluster.patch("Deployment", "web", {"spec": {"template": {"metadata": {"annotations": {"release": "2"}}}}})


def shrink_node(cluster: LiveCluster) -> None:
    """Shrinks the node's room, and then lets more pods be made."""
    cluster.call("PATCH", url("Node", name="node-1") + "/status", {"status": {"allocatable": {"cpu": "2"}}})
    cluster.call("DELETE", url("ResourceQuota", cluster.namespace))


def deployments() -> Iterator[Case]:
    tolerates = ("patch deployment.*tolerations",)
    yield Case("deployment-request", PLAIN, deployment(TOO_BIG), ("patch deployment.*requests",))
    yield Case("deployment-toleration", TAINTED, deployment(pod_spec()), (*tolerates, "taint node"))
    yield Case("deployment-first-toleration", TAINTED, deployment(pod_spec(tolerations=[])), tolerates)
    misspelt = pod_spec(tolerations=[*OTHER_TOLERATIONS, TAINT | {"value": "bacth"}])
    yield Case("deployment-misspelt-toleration", TAINTED, deployment(misspelt), tolerates, described=False)
    selects = deployment(pod_spec(nodeSelector={"team": "shop", "disk": "sdd"}))
    yield Case("deployment-node-selector", SSD, selects, ("patch deployment.*nodeSelector",))
    affine = deployment(pod_spec(affinity=requiring("disk", "nvme")))
    yield Case("deployment-node-affinity", SSD, affine, ("patch deployment.*nodeAffinity",), described=False)
    shuns = deployment(pod_spec(affinity=apart_from("ledger")))
    yield Case("deployment-anti-affinity", PLAIN, shuns, ("patch deployment.*podAntiAffinity",), described=False)
    yield Case(
        "deployment-own-anti-affinity",
        PLAIN,
        deployment(pod_spec(affinity=apart_from("web")), 2),
        ("patch deployment.*podAntiAffinity",),
        described=False,
        wanted=2,
        placed=1,
    )
    spreads = ("patch deployment.*topologySpreadConstraints",)
    yield Case(
        "deployment-spread",
        [node(1), node(2, taints=[TAINT])],
        deployment(pod_spec(topologySpreadConstraints=spread(2)), 2),
        spreads,
        described=False,
        wanted=2,
        placed=1,
    )
    few_zones = deployment(pod_spec(topologySpreadConstraints=spread(3)), 3)
    yield Case("deployment-min-domains", [node(1), node(2)], few_zones, spreads, described=False, wanted=3, placed=2)
    ports = [bystander("proxy", host_port=80), *deployment(pod_spec(host_port=80))]
    yield Case("deployment-host-port", PLAIN, ports, ("patch deployment.*hostPort",), described=False)
    yield Case(
        "deployment-max-unavailable",
        PLAIN,
        deployment(pod_spec("1500m"), 2, {"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}),
        ("maxUnavailable",),
        wanted=2,
        placed=2,
        then=release,
    )


def other_workloads() -> Iterator[Case]:
    yield Case("stateful-set", PLAIN, [stateful_set(TOO_BIG)], ("patch statefulset",))
    second = [stateful_set(pod_spec("2"), replicas=2)]
    yield Case("stateful-set-second-replica", PLAIN, second, ("patch statefulset",), wanted=2, placed=1)
    for name, strategy in (("daemon-set-rolling", "RollingUpdate"), ("daemon-set-on-delete", "OnDelete")):
        daemons = [workload("DaemonSet", pod_spec("2"), updateStrategy={"type": strategy})]
        yield Case(name, [node(1), node(2, cpu="1")], daemons, ("patch daemonset",), wanted=2, placed=1)
    yield Case("replica-set", PLAIN, [workload("ReplicaSet", TOO_BIG)], ("patch replicaset",))
    controller = [workload("ReplicationController", TOO_BIG)]
    yield Case("replication-controller", PLAIN, controller, ("patch replicationcontroller",))
    yield Case("job", PLAIN, [workload("Job", TOO_BIG, backoffLimit=0)], ("kubectl replace",))
    yield Case("job-toleration", TAINTED, [workload("Job", pod_spec(), backoffLimit=0)], ("tolerations",))
    manual = workload("Job", TOO_BIG, manualSelector=True, selector=SELECTOR)
    yield Case("job-manual-selector", PLAIN, [manual], ("kubectl replace",), described=False)


def bare_pods() -> Iterator[Case]:
    yield Case("pod-toleration", TAINTED, [pod(pod_spec())], ("patch pod.*tolerations",), never=DESTROYS)
    gated = pod(pod_spec(schedulingGates=[{"name": "example.org/queue"}]))
    yield Case("pod-gate", PLAIN, [gated], ("patch pod.*schedulingGates",), described=False, never=DESTROYS)
    yield Case("pod-re-create", PLAIN, [pod(TOO_BIG)], ("kubectl replace",))


def surroundings_of_pods() -> Iterator[Case]:
    plain = deployment(pod_spec())
    quota = thing("ResourceQuota", "budget", spec={"hard": {"requests.cpu": "400m", "pods": "20", "secrets": "5"}})
    yield Case("quota", PLAIN, [quota, *plain], ("patch resourcequota",), waiting=0)
    limits = [
        {"type": "Container", "max": {"cpu": "8", "memory": "512Mi"}, "min": {"cpu": "10m"}},
        {"type": "PersistentVolumeClaim", "max": {"storage": "10Gi"}},
    ]
    bounds = thing("LimitRange", "bounds", spec={"limits": limits})
    yield Case("limit-range", PLAIN, [bounds, *plain], ("patch limitrange",), described=False, waiting=0)
    yield Case(
        "namespace-selector",
        PLAIN,
        plain,
        ("annotate namespace",),
        namespace_annotations={"scheduler.alpha.kubernetes.io/node-selector": "team=shop,pool=gone", "contact": "shop"},
    )
    mounts = deployment(pod_spec(volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "uploads"}}]))
    yield Case("missing-claim", PLAIN, mounts, ("PersistentVolumeClaim.*create",), described=False)
    yield Case("uncordon", [node(1, unschedulable=True, taints=[OTHER_TAINT])], plain, ("uncordon",))
    yield Case("label", PLAIN, deployment(pod_spec(nodeSelector={"licence": "yes"})), ("label node",))


def hands_off() -> Iterator[Case]:
    """Where the usual command would lose work, or would not reach the pod."""
    # A finished pod still counts in this quota, so the Job rests after its first until the node has shrunk.
    one_pod = thing("ResourceQuota", "pods", spec={"hard": {"count/pods": "3"}})
    yield Case(
        "job-with-progress",
        PLAIN,
        [one_pod, finishing(workload("Job", pod_spec("2"), completions=2))],
        never=DESTROYS,
        wanted=2,
        placed=1,
        then=shrink_node,
    )
    half_running = [workload("Job", pod_spec("2"), completions=2, parallelism=2)]
    yield Case("job-with-running-pod", PLAIN, half_running, never=DESTROYS, wanted=2, placed=1)
    partitioned = stateful_set(TOO_BIG, updateStrategy={"rollingUpdate": {"partition": 1}})
    yield Case("stateful-set-partition", PLAIN, [partitioned], never=DESTROYS)
    owner = {"apiVersion": "example.org/v1", "kind": "Database", "name": "web", "uid": "1", "controller": True}
    owned = thing("Pod", "web", APP, spec=TOO_BIG)
    owned["metadata"]["ownerReferences"] = [owner]
    yield Case("custom-owner", PLAIN, [owned], never=DESTROYS)
    for name, manifest in (("unapplied-deployment", deployment(TOO_BIG)[0]), ("unapplied-pod", pod(TOO_BIG))):
        yield Case(name, PLAIN, [], never=rf"{DESTROYS}|\bpatch\b", waiting=0, unapplied=manifest)


CASES = [*deployments(), *other_workloads(), *bare_pods(), *surroundings_of_pods(), *hands_off()]
