//! The model back to manifests. Only what the model holds can be written, which makes this an allow-list.
//! Lists keep the order and the length that they had in the input, so two writings can be compared path by path.

mod kubectl;
mod objects;
mod parts;
mod pod;

pub use kubectl::{command, deletion, pod_command};
pub use objects::all;
pub use pod::pod;
use serde_json::Value;

use crate::model::*;

/// An object that a change can touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Pod(Id),
    Workload(WorkloadKind, Id),
    Node(Name),
    CsiNode(Name),
    Namespace(Name),
    Claim(Id),
    Volume(Name),
    Quota(Id),
    LimitRange(Id),
    DeviceClaim(Id),
    Config,
}

/// One object before and after a change; `None` where it does not exist.
pub struct Revision {
    pub target: Target,
    pub before: Option<Value>,
    pub after: Option<Value>,
    pub at: Place,
}

impl Revision {
    pub fn new(target: Target, before: &Cluster, after: &Cluster) -> Self {
        let (before, after) = (object(before, target), object(after, target));
        let at = before.as_ref().map_or(Place::default(), |found| found.1);
        Self { target, before: before.map(|found| found.0), after: after.map(|found| found.0), at }
    }
}

fn object(cluster: &Cluster, target: Target) -> Option<(Value, Place)> {
    let (storage, policies) = (&cluster.storage, &cluster.policies);
    match target {
        Target::Pod(id) => cluster.pods.iter().find(|p| p.id() == id).map(|p| (pod(p), p.meta.at)),
        Target::Workload(kind, id) => {
            cluster.workloads.iter().find(|w| (w.kind, w.meta.id) == (kind, id)).map(|w| (pod::workload(w), w.meta.at))
        }
        Target::Node(name) => cluster.node(name).map(|node| (objects::node(node), node.meta.at)),
        Target::CsiNode(name) => storage.csi_nodes.get(&name).map(|node| (objects::csi_node(node), node.meta.at)),
        Target::Namespace(name) => {
            cluster.namespaces.get(&name).map(|space| (objects::namespace(space), space.meta.at))
        }
        Target::Claim(id) => storage.claims.get(&id).map(|claim| (objects::claim(claim), claim.meta.at)),
        Target::Volume(name) => storage.volumes.get(&name).map(|volume| (objects::volume(volume), volume.meta.at)),
        Target::Quota(id) => policies.quotas.iter().find(|q| q.meta.id == id).map(|q| (objects::quota(q), q.meta.at)),
        Target::LimitRange(id) => {
            policies.limit_ranges.iter().find(|r| r.meta.id == id).map(|r| (objects::limit_range(r), r.meta.at))
        }
        Target::DeviceClaim(id) => {
            cluster.devices.claims.get(&id).map(|claim| (objects::device_claim(claim), claim.meta.at))
        }
        Target::Config => cluster.config.as_ref().map(|config| (objects::config(config), config.at)),
    }
}

pub fn yaml(value: &Value) -> String {
    // serde_yaml follows YAML 1.2, but kubectl takes these words for booleans.
    let quote = |line: &str| match ["yes", "no", "on", "off", "y", "n"]
        .iter()
        .find_map(|word| Some((line.strip_suffix(word)?, word)))
    {
        Some((head, word)) if head.ends_with(": ") || head.ends_with("- ") => format!("{head}\"{word}\"\n"),
        _ => format!("{line}\n"),
    };
    serde_yaml::to_string(value).unwrap_or_default().lines().map(quote).collect()
}

pub fn documents(objects: &[Value]) -> String {
    objects.iter().map(yaml).collect::<Vec<_>>().join("---\n")
}

/// Without what podfit notes about an object, which is no part of a change.
pub fn plain_yaml(object: &Value) -> String {
    let mut object = object.clone();
    for pointer in ["", "/spec/template", "/spec/jobTemplate/spec/template"] {
        object.pointer_mut(pointer).and_then(Value::as_object_mut).map(|fields| fields.shift_remove(OWN_KEY));
    }
    yaml(&object)
}
