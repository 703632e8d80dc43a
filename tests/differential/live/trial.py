"""Gets a cluster stuck, runs one command on it, and judges what came of that."""

from collections.abc import Iterator

from check import Miss
from live.cases import Case
from live.cluster import LiveCluster, wait_until
from live.harm import is_subject, losses, stray_changes
from live.objects import surroundings
from live.offers import Offer
from manifests import REQUIRED, Json

PATIENCE_S = 25


def subjects(cluster: LiveCluster) -> tuple[list[Json], list[Json]]:
    """The pods in question that have a node, and those that have none."""
    pods = [pod for pod in cluster.items("Pod") if is_subject(pod) and "deletionTimestamp" not in pod["metadata"]]
    placed = [pod for pod in pods if pod["spec"].get("nodeName")]
    return placed, [pod for pod in pods if pod not in placed]


def have_started(pods: list[Json]) -> bool:
    return all(pod["status"]["phase"] != "Pending" for pod in pods)


def set_up(cluster: LiveCluster, case: Case) -> None:
    def nodes_are_ready() -> bool:
        taints = [taint for node in cluster.items("Node") for taint in node["spec"].get("taints", [])]
        return all(taint["key"] != "node.kubernetes.io/not-ready" for taint in taints)

    def stands_at(waiting_count: int) -> bool:
        placed, waiting = subjects(cluster)
        were_tried = all(pod["status"].get("conditions") for pod in waiting)
        return (len(placed), len(waiting)) == (case.placed, waiting_count) and have_started(placed) and were_tried

    cluster.reset(case.namespace_annotations)
    for obj in case.nodes + surroundings():
        cluster.add(obj)
    wait_until("the nodes are ready", nodes_are_ready)
    for obj in case.objects:
        cluster.add(obj)
    if case.then:
        wait_until("the first pods run", lambda: stands_at(0))
        case.then(cluster)
    wait_until("the case is stuck", lambda: stands_at(case.waiting))


def is_rolled_out(workload: Json) -> bool:
    status, wanted = workload["status"], workload["spec"]["replicas"]
    counts = [status.get(key) for key in ("replicas", "updatedReplicas", "readyReplicas")]
    return status.get("observedGeneration") == workload["metadata"]["generation"] and counts == [wanted] * 3


def try_fix(cluster: LiveCluster, case: Case, offer: Offer) -> Iterator[str]:
    """What is wrong with the command. One that leaves steps to the user need only do no harm."""
    fix, before = offer.fix, cluster.snapshot()
    had_nodes = {pod["metadata"]["uid"] for pod in subjects(cluster)[0]}

    def is_mended() -> bool:
        placed, waiting = subjects(cluster)
        if fix["partial"]:
            return any(pod["metadata"]["uid"] not in had_nodes for pod in placed)
        is_done = all(map(is_rolled_out, cluster.items("Deployment")))
        return is_done and not waiting and len(placed) >= case.wanted and have_started(placed)

    done = cluster.shell(offer.command)
    if done.returncode:
        yield f"it exits {done.returncode}: {done.stderr.strip()}"
    elif not fix["by_hand"]:
        try:
            wait_until("every pod had a node", is_mended, PATIENCE_S)
        except Miss as miss:
            reasons = [
                own.get("message") for pod in subjects(cluster)[1] for own in pod["status"].get("conditions", [])
            ]
            yield f"{miss}: {reasons}"
    after = cluster.snapshot()
    yield from stray_changes(before, after, fix["diff"])
    yield from losses(before, after, may_restart="restarts" in fix["cost"] or "maxUnavailable" in offer.command)


def home_of(pod: Json) -> str:
    """The node that a DaemonSet pinned the pod to, else the first."""
    terms = pod["spec"].get("affinity", {}).get("nodeAffinity", {}).get(REQUIRED, {}).get("nodeSelectorTerms", [])
    return next((str(pin["values"][0]) for term in terms for pin in term.get("matchFields", [])), "node-1")


def is_under_way(job_status: Json) -> bool:
    return bool(job_status.get("ready") or not job_status.get("active"))


def try_too_late(cluster: LiveCluster, offer: Offer) -> Iterator[str]:
    """What the command destroys if the pod has got a node since podfit printed it."""
    for pod in subjects(cluster)[1]:
        cluster.bind(pod, home_of(pod))
    wait_until("the pods run", lambda: have_started([pod for pods in subjects(cluster) for pod in pods]))
    wait_until("the Job knows", lambda: all(is_under_way(job["status"]) for job in cluster.items("Job")))
    before = cluster.snapshot()
    with cluster.controllers_paused():  # So that whatever goes is the command's doing, and not a rollout's.
        cluster.shell(offer.command)
        after = cluster.snapshot()
    yield from (f"run after the pod got a node: {loss}" for loss in losses(before, after, may_restart=False))
