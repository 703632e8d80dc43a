"""What a command did beyond its fix, from snapshots of the cluster before and after."""

import json
import re
from collections import Counter
from collections.abc import Iterator

from live.objects import APP
from manifests import Json

Snapshot = dict[str, Json]
Leaf = tuple[tuple[str, ...], str]

# The API server and the controllers write these.
BOOKKEEPING = re.compile(
    r"status\b|metadata\.(uid|resourceVersion|generation|creationTimestamp|managedFields|finalizers)\b"
    r"|metadata\.annotations\.(deployment\.kubernetes\.io/|deprecated\.daemonset|(pv|volume|volume\.beta)\.kubernetes)"
)
CORDON = "node.kubernetes.io/unschedulable"


def is_subject(pod: Json) -> bool:
    return bool(APP.items() <= pod["metadata"].get("labels", {}).items())


def survives(obj: Json, later: Json | None) -> bool:
    meta = later["metadata"] if later else {}
    return meta.get("uid") == obj["metadata"]["uid"] and "deletionTimestamp" not in meta


def losses(before: Snapshot, after: Snapshot, *, may_restart: bool) -> Iterator[str]:
    """`may_restart`: the fix says that a controller will replace running replicas."""
    for key, obj in before.items():
        kind, status, later = obj["kind"], obj.get("status", {}), after.get(key)
        if kind == "Job" and later and later["status"].get("failed", 0) > status.get("failed", 0):
            yield f"{key} counts a failure"
        if survives(obj, later):
            continue
        if kind == "Pod":
            is_replica = is_subject(obj) and "ownerReferences" in obj["metadata"] and status["phase"] == "Running"
            if obj["spec"].get("nodeName") and not (is_replica and may_restart):
                yield f"{key} was {status['phase']} on a node, and is gone"
        elif kind != "Job" or status.get("succeeded") or status.get("ready"):
            yield f"{key} is gone, with the status {status}"


def stray_changes(before: Snapshot, after: Snapshot, diff: str) -> Iterator[str]:
    """Each field that was removed or added, though no `-` or `+` line of the fix's diff has it."""
    for key in sorted(before.keys() & after.keys()):
        old, new = before[key], after[key]
        if "ownerReferences" in old["metadata"] and not (old["kind"] == "Pod" and survives(old, new)):
            continue  # A controller made it from a template, which is compared.
        was, now = _leaves_of(old), _leaves_of(new)
        for sign, leaves in (("-", was - now), ("+", now - was)):
            for path, value in leaves:
                if not _shows(diff, sign, path[-1], value):
                    yield f"{key}: the diff does not show {sign} {'.'.join(path)}: {value}"


def _shows(diff: str, sign: str, key: str, value: str) -> bool:
    lines = [re.sub("[\"']", "", line[1:]).strip() for line in diff.splitlines() if line.startswith(sign)]
    field = re.compile(rf"(^|[ {{]){re.escape(key)}: (\[(.*, )?)?{re.escape(value)}($|[,}}\]])")
    return any(field.search(line) or line == f"- {value}" for line in lines)


def _leaves_of(obj: Json) -> Counter[Leaf]:
    """Without what differs each time the object is created, and without what binding and scheduling add."""
    text = json.dumps(obj).replace(obj["metadata"]["uid"], "UID")
    own = json.loads(re.sub(r"kube-api-access-\w+", "kube-api-access", text))
    spec = own.get("spec", {})
    spec.pop({"Pod": "nodeName", "PersistentVolumeClaim": "volumeName"}.get(own["kind"], ""), None)
    spec["taints"] = [taint for taint in spec.get("taints", []) if taint["key"] != CORDON]
    return Counter(leaf for leaf in _leaves(own, ()) if not BOOKKEEPING.match(".".join(leaf[0])))


def _leaves(value: object, path: tuple[str, ...]) -> Iterator[Leaf]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, (*path, key))
    elif isinstance(value, list):
        for nth, inner in enumerate(value):
            # The order of containers matters: kubectl takes the first as the default.
            yield from _leaves(inner, (*path, str(nth)) if path[-1] == "containers" else path)
    else:
        yield path, value if isinstance(value, str) else json.dumps(value)
