//! Changes that the user tries out without touching the input.

use serde::{Deserialize, Serialize};

use super::fix::{Draft, scale_request};
use crate::limits;
use crate::model::*;
use crate::scheduler::Demand;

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
    pub(crate) fn waived(changes: &[WhatIf]) -> Vec<String> {
        changes
            .iter()
            .filter_map(|change| if let Self::Waive { demand } = change { Some(demand.clone()) } else { None })
            .collect()
    }

    pub(crate) fn apply(&self, draft: &mut Draft) {
        match self {
            Self::Waive { demand } => waive(draft, demand),
            Self::Request { resource, amount } => {
                draft.pod(|pod| scale_request(pod, Resource::named(resource), (*amount).max(0)))
            }
            Self::Cordon { node, on } => draft.cordon(name(node), *on),
            Self::RemovePod { pod } => {
                let (namespace, own) = pod.split_once('/').unwrap_or(("default", pod));
                draft.delete_pod(Id::new(name(namespace), name(own)));
            }
            Self::AddNodes { like, count } => draft.add_nodes(name(like), (*count).min(limits::ADDED_NODES), |_| {}),
        }
    }
}

/// Takes the demand out of the pod where that moves no other demand's key. The scheduler skips it either way.
fn waive(draft: &mut Draft, key: &str) {
    let (kind, detail) = key.split_once(' ').unwrap_or((key, ""));
    match kind {
        "taint" => Taint::parse(detail, Place::default())
            .into_iter()
            .for_each(|taint| draft.pod(|pod| pod.tolerations.push(Toleration::of(&taint)))),
        "label" => draft.pod(|pod| pod.node_selector.retain(|label| label.key != detail)),
        "expression" => draft.pod(|pod| super::fix::drop_expression(pod, detail)),
        "node-affinity" => draft.pod(|pod| pod.node_affinity = None),
        "pod-affinity" => draft.pod(|pod| pod.affinity.required.clear()),
        "resource" if detail != "pods" => draft.pod(|pod| scale_request(pod, Resource::named(detail), 0)),
        _ => {}
    }
}

/// Takes out of the pod what `waive` left in it, for an export. Returns the demands that the pod has no say in.
pub fn write_out_waived(draft: &mut Draft, waived: &[String]) -> Vec<String> {
    let is_waived = |demand: Demand| waived.contains(&demand.key());
    let has = |kinds: &[&str], detail: &str| {
        waived.iter().any(|key| {
            let (kind, own) = key.split_once(' ').unwrap_or((key, ""));
            kinds.contains(&kind) && (own == detail || detail.is_empty())
        })
    };
    draft.pod(|pod| {
        if is_waived(Demand::Uncordoned) {
            pod.tolerations.push(Toleration::of_key(CORDON_TAINT, Effect::NoSchedule));
        }
        let ports = pod.containers_mut().flat_map(|container| &mut container.ports);
        ports.filter(|port| is_waived(Demand::HostPort(**port))).for_each(|port| port.host_port = 0);
        pod.spread = without(&pod.spread, |position| is_waived(Demand::Spread(position)));
        pod.anti_affinity.required =
            without(&pod.anti_affinity.required, |position| is_waived(Demand::PodAntiAffinity(position)));
        for volume in pod.volumes.iter_mut().filter(|volume| volume.is_storage()) {
            let claim = if let VolumeSource::Claim(claim) = volume.source { claim } else { volume.name };
            if has(&["disk", "exclusive", "claim", "volume-affinity", "volume-zone"], &claim)
                || has(&["binding", "slots"], "")
            {
                volume.source = VolumeSource::Other;
            }
        }
        pod.device_claims.retain(|own| {
            !has(&["devices"], "") && !own.claim.or(own.template).is_some_and(|claim| has(&["device-claim"], &claim))
        });
    });
    let is_foreign =
        |key: &&String| ["existing-anti-affinity", "profile-affinity", "resource pods"].contains(&key.as_str());
    waived.iter().filter(is_foreign).cloned().collect()
}

fn without<T: Clone>(items: &[T], is_out: impl Fn(usize) -> bool) -> Vec<T> {
    items.iter().enumerate().filter(|(position, _)| !is_out(*position)).map(|(_, item)| item.clone()).collect()
}
