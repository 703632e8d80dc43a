#!/usr/bin/env python3
"""One large, ordinary cluster (30 pods a node), as a kubectl dump or inside a real control plane.

    scale.py dump --nodes 500 [--json] [--pending 1000] > cluster.yaml
    scale.py baseline --nodes 5000 --bin K8S/bin

Both hold the same four pending pods, in the namespace `bench`. --pending adds more to
the dump, in ReplicaSets of ten that are stuck in turn on CPU, a node selector and a taint.
`baseline` prints the milliseconds that kube-scheduler's own metrics give for deciding
each of the four, all nodes scored.
"""

import argparse
import http.client
import json
import re
import statistics
import sys
import textwrap
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import yaml

from api_server import free_port, loopback_tls, url_of
from control_plane import ControlPlane
from manifests import HOST, REQUIRED, ZONE, Json, controlled_by, manifest, name_of

WHEN = "2025-03-01T08:00:00Z"
PODS_PER_NODE, REPLICAS, STUCK_REPLICAS, TEAMS, REPEATS = 30, 25, 10, 40, 9
# (CPU request, node selector): more than any node has; a pool that does not exist; a pool that is tainted.
CAUSES = [("24", {}), ("500m", {"pool": "highmem"}), ("500m", {"pool": "gpu"})]


def node(i: int) -> Json:
    name, pool = f"node-{i:05}", {0: "gpu", 1: "batch"}.get(i % 20, "general")
    labels = {
        HOST: name,
        ZONE: f"eu-1{'abc'[i % 3]}",
        "pool": pool,
        "kubernetes.io/os": "linux",
        "kubernetes.io/arch": "amd64",
        "node.kubernetes.io/instance-type": "m6.4xlarge",
    }
    spec = {} if pool == "general" else {"taints": [{"key": "dedicated", "value": pool, "effect": "NoSchedule"}]}
    room = {"cpu": "15890m", "memory": "62914560Ki", "ephemeral-storage": "95491281146", "pods": "110"}
    status = {
        "capacity": dict(room),
        "allocatable": room,
        "nodeInfo": {"kubeletVersion": "v1.34.3"},
        "conditions": [
            {"type": t, "status": str(t == "Ready"), "lastHeartbeatTime": WHEN}
            for t in ("MemoryPressure", "DiskPressure", "PIDPressure", "Ready")
        ],
        "images": [{"names": [f"example.org/app-{(i + k) % 400}:1"], "sizeBytes": 90_000_000} for k in range(20)],
    }
    return manifest("v1", "Node", name, labels=labels, spec=spec, status=status)


def probe() -> Json:
    request = {"path": "/healthz", "port": 8080, "scheme": "HTTP"}
    return {"httpGet": request, "failureThreshold": 3, "periodSeconds": 10, "timeoutSeconds": 1}


def pod(name: str, namespace: str, app: str, cpu: str, **rules: Any) -> Json:
    container = {
        "name": "main",
        "image": f"example.org/{app}:1",
        "ports": [{"containerPort": 8080, "protocol": "TCP"}],
        "env": [{"name": f"SETTING_{k}", "value": f"https://service-{k}.example.org/v1"} for k in range(12)],
        "resources": {"requests": {"cpu": cpu, "memory": "512Mi"}, "limits": {"memory": "1Gi"}},
        "livenessProbe": probe(),
        "readinessProbe": probe(),
        "volumeMounts": [{"name": "api", "mountPath": "/var/run/api", "readOnly": True}],
    }
    volume = {"name": "api", "projected": {"sources": [{"configMap": {"name": "root-ca"}}]}}
    spec = {"containers": [container], "volumes": [volume], **rules}
    return manifest("v1", "Pod", name, namespace, {"app": app, "tier": "service"}, spec=spec)


def apart(app: str) -> Json:
    return {"podAntiAffinity": {REQUIRED: [{"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": HOST}]}}


def running(number: int, name: str, node_name: str) -> Json:
    app, namespace = f"app-{number}", f"team-{number % TEAMS}" if number else "bench"
    tolerations = [{"key": "dedicated", "operator": "Exists"}]
    made = pod(name, namespace, app, f"{100 + number % 7 * 100}m", nodeName=node_name, tolerations=tolerations)
    if number % 10 == 0:
        made["spec"]["affinity"] = apart(app)
    container = {
        "name": "main",
        "ready": True,
        "restartCount": 0,
        "image": f"example.org/{app}:1",
        "imageID": "sha256:" + "ab" * 32,
        "containerID": "containerd://" + "cd" * 32,
        "state": {"running": {"startedAt": WHEN}},
    }
    made["status"] = {
        "phase": "Running",
        "startTime": WHEN,
        "qosClass": "Burstable",
        "conditions": [
            {"type": t, "status": "True", "lastTransitionTime": WHEN}
            for t in ("Initialized", "Ready", "ContainersReady", "PodScheduled")
        ],
        "containerStatuses": [container],
    }
    return made


def placements(nodes: int) -> Iterator[tuple[int, str, str]]:
    """(app number, pod name, node name) of every running pod."""
    for i in range(nodes * PODS_PER_NODE):
        number, replica = divmod(i, REPLICAS)
        yield number, f"app-{number}-{replica}", f"node-{i % nodes:05}"


def stuck(count: int) -> Iterator[Json]:
    """`count` pods that fit nowhere, each ReplicaSet ahead of its pods."""
    for number, first in enumerate(range(0, count, STUCK_REPLICAS)):
        app, replicas = f"stuck-{number}", min(STUCK_REPLICAS, count - first)
        cpu, selector = CAUSES[number % len(CAUSES)]
        model = pod(app, "bench", app, cpu, **({"nodeSelector": selector} if selector else {}))
        template = {"metadata": {"labels": model["metadata"]["labels"]}, "spec": model["spec"]}
        spec = {"replicas": replicas, "selector": {"matchLabels": {"app": app}}, "template": template}
        owner = manifest("apps/v1", "ReplicaSet", app, "bench", spec=spec, status={"replicas": replicas})
        owner["metadata"]["uid"] = f"00000000-0000-4000-8000-{number:012x}"
        yield owner
        for replica in range(replicas):
            meta = {**model["metadata"], "name": f"{app}-{replica}", "ownerReferences": controlled_by(owner)}
            yield {**model, "metadata": meta, "status": {"phase": "Pending"}}


def subjects() -> list[Json]:
    spread = [
        {
            "maxSkew": 1,
            "topologyKey": key,
            "whenUnsatisfiable": "DoNotSchedule",
            "labelSelector": {"matchLabels": {"app": "app-0"}},
        }
        for key in (ZONE, HOST)
    ]
    return [
        pod("plain", "bench", "new", "500m"),
        pod("apart", "bench", "app-0", "500m", affinity=apart("app-0")),
        pod("spread", "bench", "app-0", "500m", topologySpreadConstraints=spread),
        pod("too-big", "bench", "new", "12"),
    ]


def adopt(made: Json, number: int) -> Json:
    """Gives a running pod an owner, and returns that ReplicaSet."""
    meta = made["metadata"]
    app, pod_spec = meta["labels"]["app"], {key: value for key, value in made["spec"].items() if key != "nodeName"}
    template = {"metadata": {"labels": meta["labels"]}, "spec": pod_spec}
    spec = {"replicas": REPLICAS, "selector": {"matchLabels": {"app": app}}, "template": template}
    owner = manifest("apps/v1", "ReplicaSet", app, meta["namespace"], spec=spec, status={"replicas": REPLICAS})
    owner["metadata"]["uid"] = f"00000000-0000-4000-9000-{number:012x}"
    meta["ownerReferences"] = controlled_by(owner)
    return owner


def dump(nodes: int, pending: int, as_json: bool, owned: bool) -> None:
    def item(obj: Json) -> str:
        if as_json:
            return textwrap.indent(json.dumps(obj, indent=4, sort_keys=True), " " * 8)
        return yaml.dump([obj], Dumper=yaml.CSafeDumper)

    def items() -> Iterator[str]:
        yield from (item(node(i)) for i in range(nodes))
        last, template = None, ""
        for number, name, node_name in placements(nodes):
            if number != last:  # Serialising is the slow part, so replicas share it.
                made = running(number, "THENAME", "THENODE")
                if owned:
                    yield item(adopt(made, number))
                last, template = number, item(made)
            yield template.replace("THENAME", name).replace("THENODE", node_name)
        yield from map(item, stuck(pending))
        yield from map(item, subjects())

    sys.stdout.write('{\n    "apiVersion": "v1",\n    "items": [\n' if as_json else "apiVersion: v1\nitems:\n")
    for n, text in enumerate(items()):
        sys.stdout.write(",\n" + text if as_json and n else text)
    sys.stdout.write('\n    ],\n    "kind": "List"\n}\n' if as_json else "kind: List\n")


def decisions(port: int) -> tuple[float, float]:
    """How many decisions the scheduler has made, and the seconds that they took."""
    with closing(http.client.HTTPSConnection("127.0.0.1", port, context=loopback_tls())) as connection:
        connection.request("GET", "/metrics")
        text = connection.getresponse().read().decode()
    found = dict(re.findall(r"^scheduler_scheduling_algorithm_duration_seconds_(count|sum) (\S+)", text, re.M))
    return float(found["count"]), float(found["sum"])


def wait_for_metrics(plane: ControlPlane, port: int) -> None:
    for _ in range(600):
        try:
            decisions(port)
            return
        except (OSError, KeyError):
            time.sleep(1)
    raise RuntimeError("kube-scheduler serves no metrics:\n" + plane.log("kube-scheduler")[-2000:])


def decision_ms(plane: ControlPlane, port: int, subject: Json) -> float:
    count, seconds = decisions(port)
    plane.create(subject)
    while (after := decisions(port))[0] == count:
        time.sleep(0.5)
    plane.call("DELETE", url_of(subject) + "?gracePeriodSeconds=0")
    time.sleep(0.5)
    return 1000 * (after[1] - seconds) / (after[0] - count)


def baseline(nodes: int, bin_dir: Path) -> dict[str, float]:
    with ControlPlane(bin_dir) as plane:
        for name in ["bench", *(f"team-{k}" for k in range(TEAMS))]:
            plane.put_namespace(name)
        for i in range(nodes):
            plane.create(node(i))
        for placement in placements(nodes):
            plane.create({**running(*placement), "status": None})
        port = free_port()
        with plane.scheduler(observe=False, metrics_port=port):
            wait_for_metrics(plane, port)
            decision_ms(plane, port, subjects()[0])  # Waits for the caches and takes the first snapshot.
            return {
                name_of(subject): round(statistics.median(decision_ms(plane, port, subject) for _ in range(REPEATS)), 2)
                for subject in subjects()
            }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=["dump", "baseline"])
    parser.add_argument("--nodes", type=int, default=500)
    parser.add_argument("--pending", type=int, default=0, metavar="N", help="more Pending pods, for `dump`")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--owned", action="store_true", help="the running pods belong to ReplicaSets")
    parser.add_argument("--bin", type=Path, help="control plane binaries, for `baseline`")
    options = parser.parse_args()
    if options.job == "dump":
        dump(options.nodes, options.pending, options.json, options.owned)
    elif options.bin:
        print(json.dumps(baseline(options.nodes, options.bin)))
    else:
        parser.error("`baseline` needs --bin")


if __name__ == "__main__":
    main()
