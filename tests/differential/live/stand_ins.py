"""What kubelets and a CSI provisioner would do, for a control plane that has neither."""

import contextlib
import threading
import time
from collections.abc import Callable

from api_server import ApiServer, Refused, url
from manifests import Json, manifest, name_of, namespace_of

DRIVER = "disk.example.org"
FINISHES = "example.org/finishes"  # A pod with this annotation succeeds as soon as it has a node.
POLL_S = 0.15


def run_until(stop: threading.Event, server: ApiServer) -> None:
    duties: dict[str, Callable[[ApiServer, Json], None]] = {"Pod": _tend, "PersistentVolumeClaim": _provision}
    while not stop.wait(POLL_S):
        for kind, duty in duties.items():
            for obj in server.call("GET", url(kind))["items"]:
                with contextlib.suppress(Refused):  # It lost a race with a controller, and comes round again.
                    duty(server, obj)


def _tend(server: ApiServer, pod: Json) -> None:
    if not pod["spec"].get("nodeName"):
        return
    meta, own = pod["metadata"], url("Pod", namespace_of(pod), name_of(pod))
    if "deletionTimestamp" in meta:
        server.call("DELETE", own, {"gracePeriodSeconds": 0, "preconditions": {"uid": meta["uid"]}})
    elif pod["status"]["phase"] == "Pending":
        status = _started(finishes=FINISHES in meta.get("annotations", {}))
        server.call("PATCH", own + "/status", {"metadata": {"uid": meta["uid"]}, "status": status})


def _started(*, finishes: bool) -> Json:
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    states = {"PodScheduled": True, "Initialized": True, "ContainersReady": not finishes, "Ready": not finishes}
    conditions = [{"type": kind, "status": str(holds), "lastTransitionTime": now} for kind, holds in states.items()]
    return {"phase": "Succeeded" if finishes else "Running", "startTime": now, "conditions": conditions}


def _provision(server: ApiServer, claim: Json) -> None:
    meta, spec = claim["metadata"], claim["spec"]
    if spec.get("volumeName") or "volume.kubernetes.io/selected-node" not in meta.get("annotations", {}):
        return
    volume = {
        "accessModes": spec["accessModes"],
        "capacity": spec["resources"]["requests"],
        "storageClassName": spec["storageClassName"],
        "csi": {"driver": DRIVER, "volumeHandle": meta["uid"]},
        "claimRef": {key: meta[key] for key in ("namespace", "name", "uid")},
    }
    server.call("POST", url("PersistentVolume"), manifest("v1", "PersistentVolume", f"pvc-{meta['uid']}", spec=volume))
