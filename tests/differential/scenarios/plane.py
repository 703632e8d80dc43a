"""A control plane with the controllers of workloads, budgets and quotas, and what an operator does to it."""

import contextlib
import time
from collections.abc import Callable

from api_server import SETTLE_S, Refused, url
from control_plane import ControlPlane
from manifests import Json, name_of, write_objects
from scenarios.objects import NAMESPACE, of_kind, workload

CONTROLLERS = "deployment,replicaset,statefulset,daemonset,job,disruption,resourcequota,taint-eviction-controller"
WORKLOADS = ("Deployment", "StatefulSet", "DaemonSet", "Job")
DUMPED = "nodes,pods,ns,pvc,pv,sc,priorityclasses,pdb,deploy,rs,sts,ds,jobs,quota"
# In the order of deletion.
CONTENTS = (
    *(url(kind, NAMESPACE) for kind in (*WORKLOADS, "ReplicaSet", "ResourceQuota", "PodDisruptionBudget", "Pod")),
    f"/apis/apps/v1/namespaces/{NAMESPACE}/controllerrevisions",
    *(url(kind, NAMESPACE) for kind in ("PersistentVolumeClaim", "PersistentVolume", "Node", "StorageClass")),
)
CORDONED: list[Json] = [{"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}]
UNREACHABLE: list[Json] = [{"key": "node.kubernetes.io/unreachable", "effect": e} for e in ("NoSchedule", "NoExecute")]
POLL_S = 0.2
PATIENCE_S = 200


class Unusable(Exception):
    """A scenario cannot be recorded."""


def wait_until(what: str, holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not holds():
        if time.monotonic() > deadline:
            raise Unusable(f"waited {PATIENCE_S} s in vain until {what}")
        time.sleep(POLL_S)


class Plane(ControlPlane):
    """No node lifecycle controller runs, so the taints of a cordoned or lost node are set here."""

    policy_flags = (*ControlPlane.policy_flags, "--default-unreachable-toleration-seconds=1")

    def _start(self) -> None:
        super()._start()
        self.put_namespace(NAMESPACE)
        flags = [f"--kubeconfig={self.kubeconfig}", f"--controllers={CONTROLLERS}", "--leader-elect=false"]
        flags += ["--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=500"]
        self._daemons.append(self.spawn("kube-controller-manager", *flags))

    def wait_for_daemons(self) -> None:
        """Returns once the controllers have made a pod and the scheduler has judged it."""
        self.apply([workload("Deployment", "witness", 100, replicas=1)])
        wait_until("the scheduler runs", lambda: any(pod["status"].get("conditions") for pod in self.items("Pod")))

    def items(self, *kinds: str) -> list[Json]:
        return [{"kind": kind, **obj} for kind in kinds for obj in self.call("GET", url(kind, NAMESPACE))["items"]]

    def patch(self, kind: str, name: str, patch: Json) -> None:
        self.call("PATCH", url(kind, NAMESPACE, name), patch)

    def dump(self) -> str:
        return self.kubectl("get", DUMPED, "-A", "-o", "yaml", "--show-managed-fields=false")

    def empty(self) -> None:
        def swept() -> bool:
            left = [path for path in CONTENTS if self.call("GET", path)["items"]]
            for path in left:
                self.call("DELETE", path + "?gracePeriodSeconds=0&propagationPolicy=Background")
            return not left

        wait_until("the cluster is empty", swept)
        with contextlib.suppress(Refused):
            self.call("DELETE", url("PriorityClass", name="important"))

    def apply(self, objects: list[Json]) -> None:
        """Runs `kubectl apply`. Quotas go first, since one binds only after its controller has counted."""
        if quotas := of_kind(objects, "ResourceQuota"):
            self._apply(quotas)
            wait_until("the quotas are counted", lambda: all(map(_is_counted, self.items("ResourceQuota"))))
            time.sleep(2 * SETTLE_S)
        if rest := [obj for obj in objects if obj not in quotas]:
            self._apply(rest)

    def _apply(self, objects: list[Json]) -> None:
        path = self.dir / "apply.yaml"
        path.write_text(write_objects(objects))
        self.kubectl("apply", "-f", str(path))

    def cordon(self, nodes: list[str]) -> None:
        self._mark(nodes, CORDONED, unschedulable=True)

    def uncordon(self, nodes: list[str]) -> None:
        self._mark(nodes, [], unschedulable=False)

    def lose(self, nodes: list[str]) -> None:
        self._mark(nodes, UNREACHABLE, unschedulable=False)

    def _mark(self, nodes: list[str], taints: list[Json], *, unschedulable: bool) -> None:
        for node in (n for n in self.items("Node") if name_of(n) in nodes):
            own = [taint for taint in node["spec"].get("taints", []) if taint["key"] == "pool"]
            self.patch("Node", name_of(node), {"spec": {"unschedulable": unschedulable, "taints": own + taints}})


def _is_counted(quota: Json) -> bool:
    hard, status = quota["spec"]["hard"], quota["status"]
    return bool(status.get("hard") == hard and status.get("used", {}).keys() == hard.keys())
