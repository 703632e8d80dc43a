//! Likely causes, for a paste that holds no reason from the scheduler and too little to simulate.

use super::conflict::blame;
use super::{Case, Cause, Source};
use crate::model::*;
use crate::scheduler::{Answer, Demand, Unseen};

pub fn pending_claim(case: &Case) -> Option<Id> {
    let (pod, storage) = (case.pod(), &case.world.cluster.storage);
    let uses = |claim: &Claim| {
        pod.volumes.iter().any(|volume| matches!(volume.source, VolumeSource::Claim(own) if own == claim.meta.id.name))
    };
    let may_use = |claim: &Claim| {
        uses(claim)
            || !pod.shown.has(Aspect::Volumes)
                && (claim.meta.id.namespace == pod.id().namespace || case.subject.source == Source::Hearsay)
    };
    let only_waits = |claim: &Claim| {
        let says_so = |event: &Event| event.is(Signal::AwaitsConsumer) && event.about == claim.meta.id;
        match storage.class_of(claim) {
            Some(class) => class.waits_for_pod == Some(true) && class.provisioner != NO_PROVISIONER,
            None => storage.volumes.is_empty() && case.events.iter().any(says_so),
        }
    };
    let troubled = case
        .events
        .iter()
        .rev()
        .find(|event| event.signal().is_some_and(|(s, _)| s.is_about_claim() && s != Signal::AwaitsConsumer));
    let pending = storage
        .claims
        .values()
        .find(|claim| claim.phase_is("Pending") && may_use(claim) && (troubled.is_some() || !only_waits(claim)));
    pending.map(|claim| claim.meta.id).or(troubled.filter(|_| !pod.shown.has(Aspect::Volumes)).map(|event| event.about))
}

pub fn suspect(case: &Case) -> Option<usize> {
    let columns = &case.attempt.columns;
    let closes = |column: usize, node: usize| match columns[column].demand {
        Demand::Tolerate(_) => columns[column].answers[node] == Answer::Unknown,
        Demand::Uncordoned => case.world.node(node).cordoned == Some(true),
        _ => false,
    };
    let open = case.attempt.nodes_where(Truth::Unknown);
    let is_closed = |node: usize| {
        (0..columns.len()).any(|column| closes(column, node))
            || case.world.node(node).is_control_plane() && !case.world.node(node).taints_shown
    };
    open.iter().all(|&node| is_closed(node)).then_some(())?;
    let closed = |column: usize| open.iter().filter(|&&node| closes(column, node)).count();
    (0..columns.len())
        .filter(|&column| closed(column) > 0)
        .max_by_key(|&column| (blame(case, &columns[column]), closed(column)))
}

/// Where a node is shown not to be ready, `suspect` says more.
pub fn no_network_plugin(case: &Case) -> Option<&Event> {
    Some(case.newest(|signal| signal == Signal::NoNetworkPlugin).filter(|_| suspect(case).is_none())?.0)
}

pub fn quoted_status(case: &Case) -> Option<Event> {
    let is_all_there_is = case.world.node_count() == 0 && case.rejections().is_none();
    case.events.iter().find(|event| is_all_there_is && event.is(Signal::QuotedNodeStatus)).cloned()
}

pub fn no_new_node(case: &Case) -> Option<Cause> {
    let has_reason = |event: &&Event| event.quoted_reason.is_some() || !event.objections.is_empty();
    // A line of the log is about one node group, and an event about all.
    let is_of_all = |event: &&Event| !event.message.starts_with("predicate ");
    case.events.iter().filter(has_reason).max_by_key(is_of_all).cloned().map(Cause::NoNewNode)
}

pub fn unlisted_claim(case: &Case) -> Option<Name> {
    let unseen = case
        .attempt
        .columns
        .iter()
        .filter_map(|c| if let Demand::Unseen(Unseen::Claim(claim)) = c.demand { Some(claim) } else { None });
    let (claims, namespace) = (&case.world.cluster.storage.claims, case.pod().id().namespace);
    let is_listed = claims
        .values()
        .any(|claim| claim.phase.is_some() && claim.meta.form > Form::Mention && claim.meta.id.namespace == namespace);
    let mut absent = unseen.filter(|&claim| !claims.contains_key(&Id::new(namespace, claim)));
    absent.find(|&claim| is_listed || claims.keys().any(|id| id.name == claim))
}

/// Every usable node runs exactly one other replica, and the rules that keep replicas apart are not shown.
pub fn is_one_on_each_node(case: &Case) -> bool {
    let (world, pod) = (&case.world, case.pod());
    let is_sibling =
        |other: &Pod| other.id().namespace == pod.id().namespace && implied_workload(other) == implied_workload(pod);
    let is_usable =
        |&node: &usize| world.node(node).cordoned != Some(true) && !world.node(node).taints.iter().any(Taint::repels);
    let siblings = |node: usize| world.loads[node].pods.iter().filter(|&&other| is_sibling(world.pod(other))).count();
    let is_spare_master = |&node: &usize| world.node(node).is_control_plane() && siblings(node) == 0;
    let usable: Vec<_> = (0..world.node_count()).filter(|node| is_usable(node) && !is_spare_master(node)).collect();
    !pod.shown.has(Aspect::PodAffinity) && usable.len() > 1 && usable.iter().all(|&node| siblings(node) == 1)
}
