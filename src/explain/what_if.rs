//! Changes that the user tries out without touching the input.

use serde::{Deserialize, Serialize};

use super::fix::{Draft, scale_request};
use crate::limits;
use crate::model::*;
use crate::scheduler::Demand;
use crate::scheduler::admission::{Added, Adder};
use crate::scheduler::filters::inter_pod_affinity::objectors;
use crate::scheduler::filters::pod_topology_spread::constraints;
use crate::scheduler::filters::volume_binding::claim_name;

/// Share links store these, so variants and fields can be added but not renamed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "change", rename_all = "kebab-case")]
pub enum WhatIf {
    /// Leaves out one demand or taint, named as the report names it.
    Waive {
        demand: String,
    },
    Request {
        resource: String,
        amount: i64,
    },
    Cordon {
        node: String,
        on: bool,
    },
    RemovePod {
        pod: String,
    },
    AddNodes {
        like: String,
        count: usize,
    },
}

impl WhatIf {
    /// Turns them into changes to named objects, in order.
    pub(crate) fn apply_all(changes: &[Self], draft: &mut Draft) {
        // A key such as `spread 1` counts in the pod's list as it was before any of them.
        let positions = |kind: &str| -> Vec<usize> {
            let position = |change: &Self| match change {
                Self::Waive { demand } => demand.strip_prefix(kind)?.parse().ok(),
                _ => None,
            };
            changes.iter().filter_map(position).collect()
        };
        drop_by_position(draft, &positions("spread "), &positions("anti-affinity "));
        changes.iter().for_each(|change| change.apply(draft));
    }

    fn apply(&self, draft: &mut Draft) {
        match self {
            Self::Waive { demand } => waive(draft, demand),
            Self::Request { resource, amount } => {
                draft.pod(|pod| scale_request(pod, Resource::named(resource), (*amount).max(0)))
            }
            Self::Cordon { node, on } => draft.cordon(name(node), *on),
            Self::RemovePod { pod } => {
                let (namespace, own) = pod.split_once('/').unwrap_or(("default", pod));
                let id = Id::new(name(namespace), name(own));
                let position = draft.cluster().pods.iter().position(|pod| pod.id() == id && pod.is_placed());
                position.into_iter().for_each(|position| draft.delete_pod(position));
            }
            Self::AddNodes { like, count } => draft.add_nodes(name(like), (*count).min(limits::ADDED_NODES), |_| {}),
        }
    }
}

fn drop_by_position(draft: &mut Draft, spreads: &[usize], terms: &[usize]) {
    fn without<T: Clone>(items: &[T], out: &[usize]) -> Vec<T> {
        items.iter().enumerate().filter(|(position, _)| !out.contains(position)).map(|(_, item)| item.clone()).collect()
    }
    if !terms.is_empty() {
        draft.pod(|pod| pod.anti_affinity.required = without(&pod.anti_affinity.required, terms));
    }
    if spreads.is_empty() {
        return;
    }
    let all = constraints(draft.examine().ask());
    draft.pod(|pod| {
        // The scheduler's default constraints give way only to some of the pod's own.
        let soften = |(position, own): (usize, &Spread)| Spread {
            hard: own.hard && !spreads.contains(&position),
            ..own.clone()
        };
        pod.spread = if pod.spread.is_empty() {
            all.iter().enumerate().map(soften).collect()
        } else {
            without(&pod.spread, spreads)
        };
    });
}

/// Makes the change after which nothing demands this of a node.
fn waive(draft: &mut Draft, key: &str) {
    let (kind, detail) = key.split_once(' ').unwrap_or((key, ""));
    match kind {
        "cordon" => draft.pod(|pod| pod.tolerations.push(Toleration::of_key(CORDON_TAINT, Effect::NoSchedule))),
        "taint" => {
            draft.pod(|pod| pod.tolerations.extend(Taint::parse(detail, Place::default()).iter().map(Toleration::of)))
        }
        "label" => drop_label(draft, name(detail)),
        "expression" => draft.pod(|pod| super::fix::drop_expression(pod, detail)),
        "node-affinity" => draft.pod(|pod| pod.node_affinity = None),
        "profile-affinity" => draft.lift_profile_affinity(draft.examine().pod().scheduler_name()),
        "pod-affinity" => draft.pod(|pod| pod.affinity.required.clear()),
        "existing-anti-affinity" => drop_objections(draft),
        "resource" if detail == "pods" => raise_pod_limits(draft),
        "resource" => draft.pod(|pod| scale_request(pod, Resource::named(detail), 0)),
        "port" => draft.pod(|pod| drop_port(pod, key)),
        "disk" | "exclusive" | "claim" | "volume-affinity" | "volume-zone" => drop_volumes(draft, Some(detail)),
        "binding" | "slots" => drop_volumes(draft, None),
        "devices" => draft.pod(|pod| pod.device_claims.clear()),
        "device-claim" => draft
            .pod(|pod| pod.device_claims.retain(|own| own.claim.or(own.template).is_none_or(|claim| claim != detail))),
        _ => {}
    }
}

fn drop_label(draft: &mut Draft, key: Name) {
    let additions = draft.examine().evaluation.admitted.additions;
    match additions.iter().find(|addition| addition.what == Added::Selector(key)).map(|addition| addition.by) {
        Some(Adder::Namespace(_) | Adder::ClusterDefault) => draft.lift_imposed_label(key),
        Some(Adder::RuntimeClass(_)) => draft.pod(|pod| pod.runtime_class = None),
        _ => {}
    }
    draft.pod(|pod| pod.node_selector.retain(|label| label.key != key));
}

/// On the host's network, every port of a container is a host port.
fn drop_port(pod: &mut Pod, key: &str) {
    let on_host = std::mem::take(&mut pod.host_network);
    for port in pod.containers_mut().flat_map(|container| &mut container.ports) {
        if on_host {
            port.host_port = port.container_port;
        }
        if Demand::HostPort(*port).key() == key {
            port.host_port = 0;
        }
    }
}

/// The volume or claim of this name, or else all storage.
fn drop_volumes(draft: &mut Draft, which: Option<&str>) {
    let case = draft.examine();
    let is_meant = |volume: &&Volume| {
        which.is_none_or(|own| volume.name == own || claim_name(case.pod(), volume).is_some_and(|claim| claim == own))
    };
    let names: Vec<_> = case
        .pod()
        .volumes
        .iter()
        .filter(|volume| volume.is_storage())
        .filter(is_meant)
        .map(|volume| volume.name)
        .collect();
    draft.workload(|workload| workload.claim_templates.retain(|template| !names.contains(&template.meta.id.name)));
    draft.pod(|pod| {
        pod.volumes.iter_mut().filter(|own| names.contains(&own.name)).for_each(|own| own.source = VolumeSource::Other)
    });
}

/// The rule belongs to other pods, so it is they that change, or the templates that they would be made from.
fn drop_objections(draft: &mut Draft) {
    let case = draft.examine();
    for (position, ..) in objectors(case.ask()) {
        if !case.world.pod(position).status.is_simulated {
            draft.state.edit_pod(position, |pod| pod.anti_affinity.required.clear());
        } else if let Some(mut owner) = draft.cluster().owner_of(case.world.pod(position)).cloned() {
            owner.template.anti_affinity.required.clear();
            draft.state.put_workload(owner);
        }
    }
}

fn raise_pod_limits(draft: &mut Draft) {
    let case = draft.examine();
    for node in (0..case.world.node_count()).filter(|&node| case.world.free(node, Resource::Pods) < 1) {
        let limit = case.world.loads[node].requested.get(Resource::Pods).saturating_add(case.still_to_place() as i64);
        draft.node(case.world.node(node).name(), |own| {
            own.allocatable.set(Resource::Pods, Quantity::from_units(limit), Place::default())
        });
    }
}
