//! A change as commands that the API server accepts.

use serde_json::{Map, Value, json};

use super::parts::{joined, tolerations};
use super::{Revision, Target, pod, yaml};
use crate::model::*;
use crate::quote::{argument, shell};

/// Lists that a strategic merge patch merges by a key, and whose items we write only in part.
const KEYED: [(&str, &str); 4] =
    [("containers", "name"), ("initContainers", "name"), ("volumes", "name"), ("ports", "containerPort")];
/// Lists that it would merge too, and that we replace whole.
const REPLACED: [&str; 3] = ["topologySpreadConstraints", "schedulingGates", "resourceClaims"];

fn patch(before: &Value, after: &Value) -> Value {
    let empty = Map::new();
    let (old, new) = (before.as_object().unwrap_or(&empty), after.as_object().unwrap_or(&empty));
    let mut changes = Map::new();
    for key in
        new.keys().chain(old.keys()).filter(|key| before[key] != after[key] && *key != OWN_KEY && *key != "status")
    {
        let change = match (&before[key], &after[key], KEYED.iter().find(|keyed| keyed.0 == key)) {
            (Value::Array(old), Value::Array(new), Some(&(_, id))) => {
                let changed = old.iter().zip(new).filter(|(old, new)| old != new);
                changed.map(|(old, new)| joined([json!({ id: new[id] }), patch(old, new)])).collect()
            }
            (_, Value::Array(new), _) if REPLACED.contains(&key.as_str()) => {
                new.iter().cloned().chain([json!({"$patch": "replace"})]).collect()
            }
            (old @ Value::Object(_), Value::Null, _)
                if ["annotations", "nodeSelector", "resources", "spec"].contains(&key.as_str()) =>
            {
                patch(old, &Value::Null)
            }
            (old @ Value::Object(_), new @ Value::Object(_), _) => patch(old, new),
            (_, new, _) => new.clone(),
        };
        changes.insert(key.clone(), change);
    }
    Value::Object(changes)
}

fn on(verb: &str, kind: &str, id: Id) -> String {
    let namespace = if id.namespace.is_empty() { String::new() } else { format!(" -n {}", argument(id.namespace)) };
    format!("kubectl{namespace} {verb} {} {}", kind.to_lowercase(), argument(id.name))
}

pub fn deletion(pod: Id) -> String {
    on("delete", "Pod", pod)
}

fn patched(kind: &str, id: Id, patch: &Value) -> String {
    format!("{} -p {}", on("patch", kind, id), shell(patch))
}

/// For fields that cannot change in place.
fn recreated(kind: &str, id: Id, patch: &Value) -> String {
    format!("{} --dry-run=client -o yaml | kubectl replace --force -f -", patched(kind, id, patch))
}

/// Each of the pod's selectors, edited with the label keys that go with it.
fn edit_selectors(pod: &Pod, edit: impl Fn(&mut Selector, &[Name])) -> Pod {
    let mut pod = pod.clone();
    for PodTerms { required, preferred } in [&mut pod.affinity, &mut pod.anti_affinity] {
        for term in required.iter_mut().chain(preferred.iter_mut().map(|preferred| &mut preferred.term)) {
            let keys = [&term.match_label_keys[..], &term.mismatch_label_keys].concat();
            term.selector.iter_mut().for_each(|selector| edit(selector, &keys));
        }
    }
    for Spread { selector, match_label_keys, .. } in &mut pod.spread {
        selector.iter_mut().for_each(|selector| edit(selector, match_label_keys));
    }
    pod
}

/// The API server derives expressions from label keys, and refuses to be sent both.
fn without_derived_selectors(pod: &Pod) -> Pod {
    edit_selectors(pod, |selector, keys| selector.expressions.retain(|own| !keys.contains(&own.key)))
}

/// The pod as the API server stores it, so that a patch against it undoes what the server derived.
fn with_derived_selectors(pod: &Pod) -> Pod {
    let labels = pod.labels();
    edit_selectors(&without_derived_selectors(pod), |selector, keys| {
        *selector = selector.clone().with_label_keys(keys, Operator::In, labels)
    })
}

/// What of a pod belongs in its owner's template.
fn template_spec(pod: &Pod, owner: WorkloadKind) -> Value {
    let mut template = without_derived_selectors(pod);
    if pod.meta.live && pod.owner.is_some() {
        let is_default = |own: &Toleration| own.seconds == Some(300) && Purpose::of(&own.key) == Purpose::Unhealthy;
        template.tolerations.retain(|own| !is_default(own));
        // The controller replaces a DaemonSet's node affinity with a pin to one node.
        template.node_affinity.take_if(|_| owner == WorkloadKind::DaemonSet);
    }
    pod::spec(&template)
}

/// Gates can be removed and tolerations added. For anything else the pod must be made again.
fn bare_pod_command(before: &Pod, after: &Pod, id: Id) -> String {
    let spec = patch(&pod::spec(before), &pod::spec(after));
    let only_changes = |field: &str| spec.as_object().is_some_and(|fields| fields.keys().eq([field]));
    let (old, new) = (tolerations(&before.tolerations), tolerations(&after.tolerations));
    let (old, new) = (old.as_array().map_or(&[][..], Vec::as_slice), new.as_array().map_or(&[][..], Vec::as_slice));
    match new.strip_prefix(old) {
        // Appended, since the list may hold more than the paste shows, and must be kept to the letter.
        Some(added) if only_changes("tolerations") => {
            let add = |toleration| json!({"op": "add", "path": "/spec/tolerations/-", "value": toleration});
            format!("{} --type=json", patched("Pod", id, &added.iter().map(add).collect()))
        }
        _ if only_changes("schedulingGates") => patched("Pod", id, &json!({ "spec": spec })),
        _ => {
            let stored = pod::spec(&with_derived_selectors(before));
            recreated("Pod", id, &json!({"spec": patch(&stored, &pod::spec(&without_derived_selectors(after)))}))
        }
    }
}

/// Most of a pod's spec is immutable, so the change goes to its owner where there is one.
pub fn pod_command(before: &Pod, after: &Pod, owner: Option<(WorkloadKind, Id)>, stuck: Option<Id>) -> Option<String> {
    let changes = patch(&pod::spec(before), &pod::spec(after));
    let fields = changes.as_object().filter(|fields| !fields.is_empty())?;
    let Some((kind, id)) = owner.filter(|_| stuck.is_none() || !fields.keys().eq(["schedulingGates"])) else {
        return Some(bare_pod_command(before, after, stuck.filter(|id| !id.name.is_empty())?));
    };
    let spec = patch(&template_spec(before, kind), &template_spec(after, kind));
    spec.as_object().filter(|fields| !fields.is_empty())?;
    (!id.name.is_empty()).then_some(())?;
    if kind == WorkloadKind::Job {
        let generated = json!({"controller-uid": null, "batch.kubernetes.io/controller-uid": null});
        let template = json!({"metadata": {"labels": generated}, "spec": spec});
        return Some(recreated(
            "Job",
            id,
            &json!({"metadata": {"labels": generated}, "spec": {"selector": null, "template": template}}),
        ));
    }
    let nested = kind.template_path().iter().rev().fold(json!({ "spec": spec }), |inner, &key| json!({ key: inner }));
    // Only Deployments and DaemonSets replace a stuck pod by themselves.
    let lingering =
        stuck.filter(|_| !matches!(kind, WorkloadKind::Deployment | WorkloadKind::DaemonSet | WorkloadKind::CronJob));
    Some(
        patched(kind.as_str(), id, &nested) + &lingering.map_or_else(String::new, |pod| format!("\n{}", deletion(pod))),
    )
}

/// `None` for what kubectl cannot do, such as adding a node, and for pod templates, which `pod_command` covers.
pub fn command(revision: &Revision) -> Option<String> {
    let (before, after) = match (&revision.before, &revision.after, revision.target) {
        (Some(_), None, Target::Pod(id)) => return Some(deletion(id)),
        (None, Some(new), Target::Claim(_) | Target::Volume(_)) => return Some(created(new)),
        (None, Some(new), Target::Namespace(name)) => {
            let annotations = json!({"metadata": {"annotations": new["metadata"]["annotations"]}});
            return Some(patched("Namespace", Id::global(name), &annotations));
        }
        (Some(before), Some(after), _) if before != after => (before, after),
        _ => return None,
    };
    let changes = patch(before, after);
    match revision.target {
        Target::Node(name) if !name.starts_with('(') => Some(node_commands(name, before, after)),
        Target::Namespace(name) => Some(patched("Namespace", Id::global(name), &changes)),
        Target::Quota(id) => Some(patched("ResourceQuota", id, &changes)),
        Target::LimitRange(id) => Some(patched("LimitRange", id, &changes)),
        Target::DeviceClaim(id) => Some(recreated("ResourceClaim", id, &changes)),
        // Binding a claim is the volume controller's work.
        Target::Claim(id) if changes["spec"]["volumeName"].is_null() => {
            Some(recreated("PersistentVolumeClaim", id, &changes))
        }
        Target::Workload(kind, id) if changes["spec"]["strategy"].is_object() && !id.name.is_empty() => {
            Some(patched(kind.as_str(), id, &json!({"spec": {"strategy": changes["spec"]["strategy"]}})))
        }
        _ => None,
    }
}

fn created(object: &Value) -> String {
    let mut object = object.clone();
    let mut forget = |pointer: &str, key: &str| {
        object.pointer_mut(pointer).and_then(Value::as_object_mut).map(|map| map.shift_remove(key))
    };
    [("", "status"), ("", OWN_KEY), ("/metadata", "annotations")]
        .into_iter()
        .for_each(|(pointer, key)| drop(forget(pointer, key)));
    format!("kubectl create -f - <<'EOF'\n{}EOF", yaml(&object))
}

fn node_commands(node: Name, before: &Value, after: &Value) -> String {
    let (id, mut commands) = (Id::global(node), Vec::new());
    if before["spec"]["unschedulable"] != after["spec"]["unschedulable"] {
        commands.push(format!("kubectl uncordon {}", argument(node)));
    }
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let remains = |taint: &Value| after["spec"]["taints"].as_array().is_some_and(|taints| taints.contains(taint));
    for taint in before["spec"]["taints"].as_array().into_iter().flatten().filter(|taint| !remains(taint)) {
        commands.extend(match Purpose::of(&text(&taint["key"])) {
            Purpose::Cordon => None,
            // Its controller would put such a taint back; the node itself needs looking at.
            Purpose::Unhealthy | Purpose::Startup => Some(on("describe", "Node", id)),
            _ => Some(format!(
                "{} {}",
                on("taint", "Node", id),
                argument(format!("{}:{}-", text(&taint["key"]), text(&taint["effect"])))
            )),
        });
    }
    for (key, value) in
        patch(&before["metadata"]["labels"], &after["metadata"]["labels"]).as_object().into_iter().flatten()
    {
        let change = if value.is_null() { format!("{key}-") } else { format!("{key}={}", text(value)) };
        commands.push(format!("{} {} --overwrite", on("label", "Node", id), argument(change)));
    }
    commands.dedup();
    commands.join("\n")
}
