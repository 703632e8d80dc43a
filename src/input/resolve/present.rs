//! Tells what holds now from what the cluster said earlier. What it shows beats what it said.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::*;

/// In seconds. An event older than this was not written between two commands.
const A_WHILE: u64 = 300;

/// Drops the events that the objects have overtaken. `listings` are the namespaces whose pods were all listed.
pub fn drop_history(cluster: &mut Cluster, listings: &[Name]) {
    let mut events = std::mem::take(&mut cluster.events);
    let pods: FxHashMap<_, _> = cluster.pods.iter().map(|pod| (pod.id(), pod.as_ref())).collect();
    let workloads: FxHashMap<_, _> =
        cluster.workloads.iter().map(|own| ((own.kind.as_str(), own.meta.id), own.as_ref())).collect();
    let listed_kinds: FxHashSet<_> =
        cluster.workloads.iter().filter(|own| own.meta.live).map(|own| own.kind.as_str()).collect();
    let owners: FxHashSet<_> = cluster.pods.iter().filter_map(|pod| Some(pod.id().sibling(pod.owner?.name))).collect();
    let (is_dump, claims) = (cluster.is_dump(), &cluster.storage.claims);
    let is_settled = |kind: &str, id: Id| workloads.get(&(kind, id)).map(|own| own.settled && own.meta.definitive);
    let is_refused_no_more = |event: &Event| {
        let parent = event
            .about
            .name
            .rsplit_once('-')
            .filter(|_| event.kind == "ReplicaSet")
            .map(|(stem, _)| event.about.sibling(name(stem)));
        match is_settled(&event.kind, event.about) {
            Some(settled) => settled,
            // It is gone, or its owner is content, or at least it has made a pod since.
            None if is_dump && event.age.is_some() => {
                listed_kinds.contains(event.kind.as_str())
                    || WorkloadKind::named(&event.kind).is_none()
                    || parent
                        .and_then(|parent| is_settled("Deployment", parent))
                        .unwrap_or_else(|| owners.contains(&event.about))
            }
            None => false,
        }
    };
    let provisioned: FxHashSet<_> =
        events.iter().filter(|event| event.is(Signal::Provisioned)).map(|event| event.about).collect();
    // A link writes even a table's rows as manifests.
    let has_whole_nodes = cluster.nodes.iter().any(|node| node.meta.form == Form::Manifest);
    let is_history = |event: &Event| match (event.signal().map(|signal| signal.0), pods.get(&event.about)) {
        _ if event.is_status => false,
        (Some(Signal::Provisioned), _) => true,
        (Some(signal), _)
            if signal.is_about_claim() && !event.about.name.is_empty() && provisioned.contains(&event.about) =>
        {
            true
        }
        (Some(Signal::NoNetworkPlugin), _) => {
            is_dump && has_whole_nodes
                || !cluster.nodes.is_empty() && cluster.nodes.iter().all(|node| node.ready == Some(true))
        }
        (Some(signal), _) if signal.is_refusal() => is_refused_no_more(event),
        (Some(signal), _) if signal.is_about_claim() => {
            is_dump
                && claims
                    .get(&event.about)
                    .map_or(!claims.is_empty() && event.age.is_some(), |claim| claim.phase_is("Bound"))
        }
        (Some(signal), _) if signal.is_prose() => is_dump && has_whole_nodes,
        // A pod never leaves its node.
        (None, Some(pod)) => {
            pod.meta.form == Form::Table
                && pod.node_name.is_some()
                && pod.meta.at < event.at
                && event.age >= Some(A_WHILE)
        }
        (None, None) => {
            let is_listed = listings.iter().any(|own| own.is_empty() || *own == event.about.namespace);
            is_listed
                && !event.about.name.is_empty()
                && event.age >= Some(A_WHILE)
                && cluster.pods.iter().all(|pod| pod.is_placed())
        }
        _ => false,
    };
    events.retain(|event| !is_history(event));
    cluster.events = events;
}

/// A pod that waits has been created, so refusals are over once the text says that now one waits.
pub fn drop_overcome_refusals(events: &mut Vec<Event>, now_waits: Option<Place>) {
    events.retain(|event| {
        !(event.is_refusal() && now_waits.is_some_and(|at| at.file == event.at.file && at.line > event.at.line))
    });
}

/// A paste may end in the middle of a message that it has in full further up.
pub fn drop_cut_repeat(events: &mut Vec<Event>) {
    let Some((last, earlier)) = events.split_last() else { return };
    let is_fuller = |own: &Event| {
        own.phrase.starts_with(&last.phrase)
            && own.objections.len() > last.objections.len()
            && (last.about.name.is_empty() || last.about == own.about)
    };
    if last.is(Signal::PoolRefused) && earlier.iter().any(is_fuller) {
        events.pop();
    }
}

/// Marks the pods that serve nothing because their node is down, and that will be evicted for it.
pub fn mark_pods_on_dead_nodes(cluster: &mut Cluster) {
    let dead: FxHashMap<_, _> = cluster.nodes.iter().filter_map(|node| Some((node.name(), *node.outage()?))).collect();
    for pod in cluster.pods.iter_mut().filter(|pod| pod.exists() && pod.status.phase != Phase::Finished) {
        let Some(taint) = pod.node_name.and_then(|node| dead.get(&node)) else { continue };

        if pod.shown.has(Aspect::Tolerations) && !pod.tolerates_for_good(taint) && !pod.belongs_to_node() {
            Rc::make_mut(pod).status.node_is_down = true;
        }
    }
}
