"""A cluster in which nothing is stuck, with an object of every kind that podfit can use."""

import json
from pathlib import Path

from live.cluster import LiveCluster, wait_until
from live.objects import SELECTOR, finishing, node, pod_spec, stateful_set, surroundings, thing, workload
from live.stand_ins import DRIVER
from live.trial import have_started, subjects
from manifests import Json, manifest, write_objects

# What the role `view` may list, with nodes.
VIEWED = {"Namespace", "Node", "Pod", "PersistentVolumeClaim", "Service", "Event", "LimitRange", "ResourceQuota"}
VIEWED |= {"Deployment", "ReplicaSet", "ReplicationController", "StatefulSet", "DaemonSet", "Job", "CronJob"}
VIEWED |= {"PodDisruptionBudget"}


def _apply(cluster: LiveCluster, objects: list[Json]) -> set[str]:
    path = cluster.dir / "objects.yaml"
    path.write_text(write_objects(objects))
    cluster.kubectl("-n", cluster.namespace, "create", "-f", str(path))
    return {obj["kind"] for obj in objects}


def _workloads() -> list[Json]:
    spec = pod_spec("100m")
    job = finishing(workload("Job", spec))
    nightly = thing("CronJob", "web", spec={"schedule": "0 0 29 2 *", "jobTemplate": {"spec": job["spec"]}})
    owners = [workload(kind, spec) for kind in ("Deployment", "DaemonSet", "ReplicationController")]
    return [*owners, stateful_set(spec), job, nightly]


def _policies() -> list[Json]:
    return [
        thing("PriorityClass", "important", value=1000),
        thing("RuntimeClass", "sandbox", handler="runsc"),
        thing("LimitRange", "bounds", spec={"limits": [{"type": "Container", "min": {"cpu": "10m"}}]}),
        thing("ResourceQuota", "budget", spec={"hard": {"pods": "50"}}),
        thing("PodDisruptionBudget", "web", spec={"selector": SELECTOR, "minAvailable": 1}),
        thing("Service", "web", spec={"clusterIP": "None", "selector": SELECTOR["matchLabels"]}),
    ]


def _storage() -> list[Json]:
    attachment = {"attacher": DRIVER, "nodeName": "node-1", "source": {"persistentVolumeName": "ledger"}}
    return [
        thing("CSIDriver", DRIVER, spec={}),
        thing("CSINode", "node-1", spec={"drivers": [{"name": DRIVER, "nodeID": "node-1"}]}),
        thing("CSIStorageCapacity", "disks", storageClassName="standard", capacity="1Ti", nodeTopology={}),
        manifest("storage.k8s.io/v1", "VolumeAttachment", "ledger", spec=attachment),
    ]


def _devices() -> list[Json]:
    claim = {"devices": {"requests": [{"name": "gpu", "exactly": {"deviceClassName": "gpu"}}]}}
    pool = {"name": "node-1", "generation": 1, "resourceSliceCount": 1}
    offered = {"driver": "gpu.example.org", "nodeName": "node-1", "pool": pool, "devices": [{"name": "gpu-0"}]}
    return [
        thing("DeviceClass", "gpu", spec={}),
        thing("ResourceSlice", "node-1", spec=offered),
        thing("ResourceClaim", "gpu", spec=claim),
        manifest("resource.k8s.io/v1", "ResourceClaimTemplate", "gpu", spec={"spec": claim}),
    ]


def populate(cluster: LiveCluster) -> set[str]:
    """Returns the kinds that the cluster then has."""

    def is_healthy() -> bool:
        placed, waiting = subjects(cluster)
        return len(placed) == 5 and not waiting and have_started(placed)

    cluster.reset()
    has_devices = "resource.k8s.io/v1" in cluster.kubectl("api-versions").split()
    objects = [node(1), *surroundings(), *_storage(), *(_devices() if has_devices else []), *_workloads()]
    kinds = _apply(cluster, objects)
    wait_until("every workload has its pod", is_healthy)
    return kinds | _apply(cluster, _policies()) | {"Namespace", "ReplicaSet", "Event"}


def add_node_pool(cluster: LiveCluster) -> set[str]:
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    definition = {
        "group": "karpenter.sh",
        "scope": "Cluster",
        "names": {"kind": "NodePool", "plural": "nodepools"},
        "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
    }
    name = "nodepools.karpenter.sh"
    _apply(cluster, [manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", name, spec=definition)])
    wait_until("node pools are served", lambda: cluster.shell(f"kubectl get {name}").returncode == 0)
    pool = manifest("karpenter.sh/v1", "NodePool", "general", spec={"template": {"spec": {"requirements": []}}})
    return _apply(cluster, [pool])


def add_user(cluster: LiveCluster, name: str, resources: str, *roles: str) -> Path:
    """The kubeconfig of a user who may list `resources`, and has these built-in roles."""
    cluster.kubectl("create", "clusterrole", name, "--verb=list", f"--resource={resources}")
    for role in (name, *roles):
        cluster.kubectl("create", "clusterrolebinding", f"{name}-{role}", f"--clusterrole={role}", f"--user={name}")
    config, path = json.loads(cluster.kubeconfig.read_text()), cluster.dir / f"{name}.kubeconfig"
    config["users"][0]["user"]["as"] = name
    path.write_text(json.dumps(config))
    return path
