"""The objects that cases are made of. Each has fields that no fix has a reason to touch."""

from typing import Any

from api_server import KINDS
from live.stand_ins import DRIVER, FINISHES
from manifests import HOST, ZONE, Json, manifest

APP = {"app": "web"}
SELECTOR = {"matchLabels": APP}
CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
# `describe` sorts these by key, so a patch cannot go by the position that it shows.
OTHER_TOLERATIONS: list[Json] = [
    {"key": "spot", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 45},
    {"key": "arch", "operator": "Equal", "value": "arm", "effect": "NoSchedule"},
]


def thing(kind: str, name: str, labels: Json | None = None, **rest: Any) -> Json:
    return manifest(KINDS[kind].api, kind, name, labels=labels, **rest)


def annotated(obj: Json, annotations: Json) -> Json:
    return obj | {"metadata": obj["metadata"] | {"annotations": annotations}}


def node(number: int, labels: Json | None = None, cpu: str = "4", **spec: Any) -> Json:
    name, size = f"node-{number}", {"cpu": cpu, "memory": "16Gi", "pods": "110"}
    labels = {HOST: name, ZONE: f"zone-{number}", "team": "shop"} | (labels or {})
    status = {"capacity": size, "allocatable": size, "conditions": [{"type": "Ready", "status": "True"}]}
    return thing("Node", name, labels, spec=spec, status=status)


def pod_spec(cpu: str = "500m", host_port: int | None = None, **rest: Any) -> Json:
    """The container that a fix has to change comes second."""
    helper = {
        "name": "logs",
        "image": "example.org/logs:1",
        "args": ["--follow"],
        "resources": {"requests": {"cpu": "50m", "memory": "32Mi"}, "limits": {"memory": "64Mi"}},
    }
    main = {
        "name": "main",
        "image": "example.org/web:1",
        "env": [{"name": "GREETING", "value": 'it\'s "$HOME" \\n 100%'}],
        "ports": [
            {"name": "http", "containerPort": 8080} | ({"hostPort": host_port} if host_port else {}),
            {"name": "metrics", "containerPort": 9090},
        ],
        "readinessProbe": {"httpGet": {"path": "/ready", "port": 8080}},
        "resources": {"requests": {"cpu": cpu, "memory": "256Mi"}, "limits": {"cpu": "8", "memory": "1Gi"}},
    }
    return {"containers": [helper, main], "tolerations": OTHER_TOLERATIONS, "hostname": "web", **rest}


def pod(spec: Json) -> Json:
    return annotated(thing("Pod", "web", APP, spec=spec), {"example.org/contact": "shop"})


def workload(kind: str, template: Json, **spec: Any) -> Json:
    meta = {"labels": APP, "annotations": {"example.org/contact": "shop"}}
    if kind == "Job":
        template = template | {"restartPolicy": "Never"}
    else:
        spec["selector"] = APP if kind == "ReplicationController" else SELECTOR
    return thing(kind, "web", {"tier": "front"}, spec={"template": {"metadata": meta, "spec": template}, **spec})


def stateful_set(template: Json, **spec: Any) -> Json:
    claims = [{"metadata": {"name": "data"}, "spec": CLAIM}]
    return workload("StatefulSet", template, serviceName="web", volumeClaimTemplates=claims, **spec)


def finishing(job: Json) -> Json:
    """The Job, with pods that succeed as soon as they have a node."""
    return job | {"spec": job["spec"] | {"template": annotated(job["spec"]["template"], {FINISHES: "yes"})}}


def bystander(name: str, cpu: str = "100m", host_port: int | None = None, **rest: Any) -> Json:
    return thing("Pod", name, {"app": name}, spec=pod_spec(cpu, host_port, nodeName="node-1", **rest))


def surroundings() -> list[Json]:
    """What every case has to lose: a running pod, its Bound claim and a finished pod."""
    storage = thing("StorageClass", "standard", provisioner=DRIVER, volumeBindingMode="WaitForFirstConsumer")
    disk = {"accessModes": CLAIM["accessModes"], "capacity": {"storage": "1Gi"}, "storageClassName": "standard"}
    return [
        annotated(storage, {"storageclass.kubernetes.io/is-default-class": "true"}),
        thing("PersistentVolume", "ledger", spec=disk | {"csi": {"driver": DRIVER, "volumeHandle": "ledger"}}),
        thing("PersistentVolumeClaim", "ledger", spec=CLAIM | {"storageClassName": "standard", "volumeName": "ledger"}),
        bystander("ledger", volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "ledger"}}]),
        annotated(bystander("report", restartPolicy="Never"), {FINISHES: "yes"}),
    ]
