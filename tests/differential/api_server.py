"""A throwaway etcd and kube-apiserver on loopback, and the means to fill them with manifests."""

import copy
import http.client
import json
import secrets
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple, Self

from manifests import Json, name_of, namespace_of


class Resource(NamedTuple):
    api: str
    plural: str
    namespaced: bool


# In creation order.
KINDS = {
    "PriorityClass": Resource("scheduling.k8s.io/v1", "priorityclasses", False),
    "RuntimeClass": Resource("node.k8s.io/v1", "runtimeclasses", False),
    "StorageClass": Resource("storage.k8s.io/v1", "storageclasses", False),
    "CSIDriver": Resource("storage.k8s.io/v1", "csidrivers", False),
    "DeviceClass": Resource("resource.k8s.io/v1", "deviceclasses", False),
    "Node": Resource("v1", "nodes", False),
    "CSINode": Resource("storage.k8s.io/v1", "csinodes", False),
    "CSIStorageCapacity": Resource("storage.k8s.io/v1", "csistoragecapacities", True),
    "ResourceSlice": Resource("resource.k8s.io/v1", "resourceslices", False),
    "ResourceClaim": Resource("resource.k8s.io/v1", "resourceclaims", True),
    "PersistentVolume": Resource("v1", "persistentvolumes", False),
    "PersistentVolumeClaim": Resource("v1", "persistentvolumeclaims", True),
    "Service": Resource("v1", "services", True),
    "ReplicationController": Resource("v1", "replicationcontrollers", True),
    "ReplicaSet": Resource("apps/v1", "replicasets", True),
    "StatefulSet": Resource("apps/v1", "statefulsets", True),
    "Deployment": Resource("apps/v1", "deployments", True),
    "DaemonSet": Resource("apps/v1", "daemonsets", True),
    "Job": Resource("batch/v1", "jobs", True),
    "CronJob": Resource("batch/v1", "cronjobs", True),
    "PodDisruptionBudget": Resource("policy/v1", "poddisruptionbudgets", True),
    "Pod": Resource("v1", "pods", True),
    # Policies come after the other pods, so they apply to the subject alone.
    "LimitRange": Resource("v1", "limitranges", True),
    "ResourceQuota": Resource("v1", "resourcequotas", True),
}
SETTLE_S = 0.25  # Admission plugins read from caches that trail a write.


class Refused(Exception):
    """The API server refused a request."""


def free_port() -> int:
    with socket.socket() as s:
        s.bind(("127.0.0.1", 0))
        return int(s.getsockname()[1])


def loopback_tls() -> ssl.SSLContext:
    """Accepts the certificates that the daemons sign for themselves."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def url(kind: str, namespace: str | None = None, name: str | None = None) -> str:
    api, plural, namespaced = KINDS[kind]
    parts = ["/api" if api == "v1" else "/apis", api]
    if namespaced and namespace:
        parts += ["namespaces", namespace]
    return "/".join(parts + [plural] + ([name] if name else []))


def url_of(obj: Json) -> str:
    return url(obj["kind"], namespace_of(obj), name_of(obj))


class ApiServer:
    """Runs for the length of a `with` block."""

    policy_flags: tuple[str, ...] = (
        "--enable-admission-plugins=PodNodeSelector,PodTolerationRestriction",
        "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition,StorageObjectInUseProtection",
    )

    def __init__(self, bin_dir: Path) -> None:
        self.bin = bin_dir
        self._tmp = tempfile.TemporaryDirectory()
        self.dir = Path(self._tmp.name)
        self.kubeconfig = self.dir / "kubeconfig"
        self._port, self._token = free_port(), secrets.token_hex(16)
        self._connection = http.client.HTTPSConnection("127.0.0.1", self._port, timeout=120, context=loopback_tls())
        self._connection_lock = threading.Lock()
        self._daemons: list[subprocess.Popen[bytes]] = []
        self._created: set[tuple[str, str]] = set()
        self._namespaces: set[str] = set()

    def __enter__(self) -> Self:
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # Unwind, so no daemon is left.
        try:
            self._start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for process in reversed(self._daemons):
            process.kill()
            process.wait()
        self._tmp.cleanup()

    def spawn(self, name: str, *args: str) -> subprocess.Popen[bytes]:
        with (self.dir / f"{name}.log").open("w") as log:
            return subprocess.Popen([self.bin / name, *args], stdout=log, stderr=log)

    def log(self, name: str) -> str:
        return (self.dir / f"{name}.log").read_text()

    def _start(self) -> None:
        self._daemons.append(self._spawn_api_server(self._start_etcd()))
        cluster = {"server": f"https://127.0.0.1:{self._port}", "insecure-skip-tls-verify": True}
        kubeconfig = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "c",
            "clusters": [{"name": "c", "cluster": cluster}],
            "users": [{"name": "c", "user": {"token": self._token}}],
            "contexts": [{"name": "c", "context": {"cluster": "c", "user": "c"}}],
        }
        self.kubeconfig.write_text(json.dumps(kubeconfig))
        for _ in range(600):
            try:
                self.call("GET", "/api/v1/namespaces/default")
                self.call("GET", url("PriorityClass", name="system-node-critical"))
                return
            except (OSError, Refused):
                self._connection.close()
                time.sleep(0.2)
        raise RuntimeError("kube-apiserver did not start:\n" + self.log("kube-apiserver")[-2000:])

    def _start_etcd(self) -> str:
        client, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        flags = [
            f"--data-dir={self.dir}/etcd",
            "--unsafe-no-fsync",
            f"--listen-client-urls={client}",
            f"--advertise-client-urls={client}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
        ]
        self._daemons.append(self.spawn("etcd", *flags))
        return client

    def _spawn_api_server(self, etcd: str) -> subprocess.Popen[bytes]:
        key, tokens = self.dir / "sa.key", self.dir / "tokens"
        subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)
        tokens.write_text(f"{self._token},admin,admin,system:masters\n")
        return self.spawn(
            "kube-apiserver",
            f"--etcd-servers={etcd}",
            f"--cert-dir={self.dir}/certs",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={self._port}",
            "--endpoint-reconciler-type=none",
            f"--token-auth-file={tokens}",
            "--service-cluster-ip-range=10.96.0.0/16",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            "--service-account-issuer=reference",
            "--enable-priority-and-fairness=false",
            "--allow-privileged",
            *self.policy_flags,
        )

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        media = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": media}
        with self._connection_lock:
            self._connection.request(method, path, None if body is None else json.dumps(body), headers)
            reply = self._connection.getresponse()
            answer: Json = json.loads(reply.read())
        if reply.status >= 300:
            raise Refused(answer.get("message"))
        return answer

    def kubectl(self, *args: str) -> str:
        command = [str(self.bin / "kubectl"), f"--kubeconfig={self.kubeconfig}", f"--cache-dir={self.dir}/cache", *args]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def put_namespace(self, name: str, labels: Json | None = None, annotations: Json | None = None) -> None:
        self._namespaces.add(name)
        body = {"metadata": {"name": name, "labels": labels or {}, "annotations": annotations or {}}}
        try:
            self.call("PUT", f"/api/v1/namespaces/{name}", body)
        except Refused:
            self.call("POST", "/api/v1/namespaces", body)

    def ensure_namespace(self, name: str) -> None:
        if name not in self._namespaces:
            self.put_namespace(name)

    def create(self, obj: Json) -> Json:
        """Stores `obj` with its status, and starts its deletion if it has a `deletionTimestamp`."""
        kind, namespace = obj["kind"], namespace_of(obj)
        body = copy.deepcopy(obj)
        terminating = body["metadata"].pop("deletionTimestamp", None)
        self._created.add((kind, namespace))
        stored = self.call("POST", url(kind, namespace), body)
        if obj.get("status") and kind != "Node":
            self.call("PATCH", url_of(stored) + "/status", {"status": obj["status"]})
        if terminating:
            self.call("DELETE", url_of(stored) + "?gracePeriodSeconds=3600")
        return stored

    def load(self, objects: list[Json]) -> None:
        """Replaces the cluster's contents with `objects`."""
        self._clear()
        for name in self._namespaces | {namespace_of(o) for o in objects}:
            self.put_namespace(name)
        time.sleep(SETTLE_S)
        for kind in KINDS:
            batch = [o for o in objects if o["kind"] == kind]
            for obj in batch:
                self.create(obj)
            if batch and kind in ("PriorityClass", "StorageClass"):
                time.sleep(SETTLE_S)
        for meta in (o["metadata"] for o in objects if o["kind"] == "Namespace"):
            self.put_namespace(meta["name"], meta.get("labels"), meta.get("annotations"))
        time.sleep(SETTLE_S)

    def _clear(self) -> None:
        for kind, namespace in self._created:
            query = "?gracePeriodSeconds=0"
            if kind == "PriorityClass":
                query += "&fieldSelector=metadata.name!=system-node-critical,metadata.name!=system-cluster-critical"
            if kind in ("ReplicationController", "Job"):  # Their default, to orphan, waits for a garbage collector.
                query += "&propagationPolicy=Background"
            if kind == "ResourceClaim":  # The scheduler protects a claim that it has allocated.
                for claim in self.call("GET", url(kind, namespace))["items"]:
                    self.call("PATCH", url(kind, namespace, name_of(claim)), {"metadata": {"finalizers": None}})
            self.call("DELETE", url(kind, namespace) + query)
        self._created.clear()
