//! The sentences of a diagnosis. The user's words go through `code`, so that no renderer takes them for markup.
//! What may open a finding starts in lower case, so that it can follow the verdict; `finding` capitalises it.

pub mod action;
mod advice;
mod agents;
mod amount;
mod assumed;
mod autoscaler;
mod blocker;
mod demand;
mod devices;
mod failed_scheduling;
mod headline;
mod hints;
mod leads;
mod likely_cause;
mod missing;
mod mistake;
mod neighbours;
mod not_scheduled;
mod objection;
mod obstacles;
pub mod pools;
mod query;
mod queues;
mod reason;
mod refusal;
mod resources;
mod rules;
mod selectors;
mod sentences;
mod storage;
mod summary;
mod topics;
mod workload;

pub use amount::{amount, amount_beside, amount_of};
pub use assumed::assumptions;
pub use autoscaler::is_kubelet_error;
pub use demand::{UNSEEN_RULES, code_of, has, label, place_of, rule_of, wants};
pub use failed_scheduling::event_parts;
pub use missing::missing;
pub use mistake::{is_draft, mistake_left_aside, mistakes, refused_line};
use rustc_hash::FxHashSet;
pub(super) use sentences::{finding, sentence};
pub use summary::summary;
pub use topics::{score_name, score_reason, terms};
pub use workload::capacity;

use super::Finding;
use crate::explain::facts::Preemption;
use crate::explain::siblings::Room;
use crate::explain::{Case, Cause, Doubt, Excuse, Outcome};
use crate::limits;
use crate::model::*;
use crate::quote::code;

const MOST_LISTED: usize = 4;

pub fn count(number: usize, noun: &str) -> String {
    format!(
        "{number} {noun}{}",
        if number == 1 {
            ""
        } else if noun.ends_with('s') {
            "es"
        } else {
            "s"
        }
    )
}

/// "a, b and c", cut short when long.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let (mut distinct, mut more) = (Vec::new(), FxHashSet::default());
    for item in items {
        if distinct.contains(&item) {
            continue;
        }
        if distinct.len() < MOST_LISTED {
            distinct.push(item);
        } else {
            more.insert(item);
        }
    }
    distinct.extend(if more.len() == 1 {
        more.into_iter().next()
    } else {
        (!more.is_empty()).then(|| format!("{} more", more.len()))
    });
    match distinct.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => distinct.concat(),
    }
}

fn node_names(case: &Case, nodes: &[usize]) -> String {
    listed(nodes.iter().map(|&node| code(case.world.node(node).name())))
}

fn pod_names(case: &Case, pods: impl IntoIterator<Item = usize>) -> String {
    listed(pods.into_iter().map(|pod| code(case.world.pod(pod).id())))
}

pub const NOT_EXAMINED: &str = "not-examined";

pub fn not_examined() -> Finding {
    let text = format!(
        "the input has more than {} different waiting pods and workloads, so ask about this one by name.",
        limits::SUBJECTS
    );
    finding(NOT_EXAMINED, [text], [])
}

fn all_replicas(wanted: usize) -> String {
    if wanted == 2 { "both replicas".into() } else { format!("all {wanted} replicas") }
}

fn has_only_a_slip(case: &Case) -> bool {
    case.outcome == Outcome::Unknown
        && matches!(case.causes[..], [Cause::Undecided])
        && resources::odd_requests(case).next().is_some()
}

pub fn lacks_only_nodes(case: &Case) -> bool {
    let is_sound = is_draft(case) && !case.pod().meta.damaged && !has_only_a_slip(case);
    is_sound && case.world.node_count() == 0 && matches!(case.causes[..], [Cause::Undecided])
}

pub fn verdict(case: &Case) -> String {
    let partly = case.placement.as_ref().filter(|placement| placement.wanted > 1 && placement.placed() > 0);
    match (case.outcome, partly) {
        (Outcome::Unknown, _) if let Some(Cause::Unsure(Doubt::Untried { placed, wanted })) = case.causes.first() => {
            format!("has room for at least {placed} of {wanted} replicas")
        }
        (Outcome::Unknown, _)
            if let Some(Cause::Unsure(Doubt::Order { fewest, most, wanted })) = case.causes.last() =>
        {
            format!("has room for {fewest} to {most} of {}", count(*wanted, "replica"))
        }
        (Outcome::Unschedulable, _) if case.excuse == Some(Excuse::Preempts) => {
            "fits only by evicting other pods".into()
        }
        (Outcome::Unschedulable | Outcome::NotCreated, _) if workload::stopped_rollout(case).is_some() => {
            "does not finish its rollout".into()
        }
        (Outcome::ScaleUp, _) => pools::verdict(case),
        (Outcome::Schedulable, Some(placement)) => format!("has room for {}", all_replicas(placement.wanted)),
        (Outcome::Unschedulable | Outcome::NotCreated, Some(placement)) => {
            format!("has room for {} of {} replicas", placement.placed(), placement.wanted)
        }
        (Outcome::Schedulable, None) if case.shortfall().is_some_and(|room| room.differ) => {
            "fits, but other replicas differ from it and stay Pending".into()
        }
        (Outcome::Schedulable, None) if let Some(Room { fit, waiting, .. }) = case.shortfall() => {
            format!("has room for only {fit} of {waiting} Pending replicas")
        }
        (Outcome::Schedulable, None) if let Some(Room { waiting, .. }) = case.siblings => match waiting {
            2 => "fits, and so does the other Pending replica".into(),
            _ => format!("fits, and so do the other {} Pending replicas", waiting - 1),
        },
        (Outcome::Schedulable, None) => "fits".into(),
        (Outcome::Unschedulable, None) if let Some(plan) = case.attempt.plan() => {
            format!("fits only by evicting {}", count(plan.victims.len(), "other pod"))
        }
        (Outcome::Unschedulable, None) => match case.causes.first() {
            Some(Cause::NodesNotJoined) if case.events.iter().any(|event| event.is(Signal::LaunchFailed)) => {
                "gets no new node".into()
            }
            Some(Cause::NodesNotJoined) => "is waiting for nodes that have not joined".into(),
            Some(Cause::NoNodes) => "has no nodes to run on".into(),
            _ if case.scaling.is_hopeless() => "does not fit, and gets no new node".into(),
            _ => "does not fit".into(),
        },
        (Outcome::NotCreated, None) if let Some(Cause::RefusedInCluster(event)) = case.causes.first() => {
            // A pod without a name may have been given that of the workload which the event is about.
            let is_of_a_workload = event.about == case.subject.id && WorkloadKind::named(&event.kind).is_some();
            if case.subject.is_pod() && !is_of_a_workload || event.is(Signal::RemovedApi) {
                "was never created"
            } else {
                "cannot create its pods"
            }
            .into()
        }
        (Outcome::NotCreated, None) => "is refused before scheduling".into(),
        (Outcome::NotAttempted, _) => "is not being scheduled".into(),
        (Outcome::Unknown, _) if matches!(case.causes[..], [Cause::OnDeadNode]) => "is on a node that is down".into(),
        (Outcome::AlreadyScheduled, _) => "already has a node".into(),
        (Outcome::Unknown, _)
            if matches!(case.causes.first(), Some(Cause::InQueue)) && queues::has_likely_cause(case) =>
        {
            "is probably held by its queue".into()
        }
        (Outcome::Unknown, _) if matches!(case.causes[..], [Cause::PendingClaim(_)]) => {
            "probably waits for a volume".into()
        }
        (Outcome::Unknown, _) if has_only_a_slip(case) => "probably has the wrong unit in a request".into(),
        (Outcome::Unknown, _) if lacks_only_nodes(case) => "looks right so far".into(),
        (Outcome::Unknown, _)
            if case.pod().status.phase == Phase::Pending
                && (case.attempt.fits.is_empty() || case.world.cluster.is_report()) =>
        {
            "is Pending".into()
        }
        (Outcome::Unknown, _) if case.world.cluster.is_report() => "needs more evidence".into(),
        (Outcome::Unknown, _) => "may or may not fit".into(),
    }
}

pub fn findings(case: &Case) -> Vec<Finding> {
    let mut findings = Vec::new();
    for cause in &case.causes {
        let mut next = match cause {
            Cause::Conflict(conflict) => blocker::conflict(case, conflict),
            Cause::Suspect(column) => likely_cause::suspect(case, &case.attempt.columns[*column]),
            Cause::Reported(tally) => failed_scheduling::reported(case, tally),
            Cause::NoNewNode(event) => failed_scheduling::no_new_node(case, event),
            Cause::ScaleUp(blocker) => pools::scale_up(case, *blocker),
            Cause::UnlistedClaim(claim) => storage::unlisted_claim(case, *claim),
            Cause::Disagreement => failed_scheduling::disagreement(case),
            Cause::PendingClaim(claim) => storage::pending_claim(case, *claim),
            Cause::Fits => workload::fits(case),
            Cause::Unsure(doubt) => unsure(*doubt),
            Cause::Undecided => missing::undecided(case),
            Cause::Placed => not_scheduled::placed(case),
            Cause::OnDeadNode => not_scheduled::on_dead_node(case),
            Cause::Gated => not_scheduled::gated(case),
            Cause::InQueue => queues::in_queue(case),
            Cause::NoScheduler => not_scheduled::no_scheduler(case),
            Cause::NoNodes => not_scheduled::no_nodes(case),
            Cause::NoEligibleNode => not_scheduled::no_eligible_node(),
            Cause::Refused(refusal) => refusal::refused(case, refusal),
            Cause::RefusedInCluster(event) => refusal::refused_in_cluster(case, event),
            Cause::NodesNotJoined => autoscaler::not_joined(case),
            Cause::QuotedNodeStatus(event) => likely_cause::quoted_node_status(event),
            Cause::PendingDevices(event) => likely_cause::pending_devices(event),
            Cause::NoNetworkPlugin(event) => likely_cause::no_network_plugin(event),
            Cause::OneOnEachNode => likely_cause::one_on_each_node(),
        };
        if findings.is_empty() {
            workload::stopped_rollout(case).into_iter().for_each(|stop| next.add(&stop));
            agents::add_to(&mut next, case);
        } else if matches!(cause, Cause::Conflict(_)) {
            next.reword(format!("even with that fixed, {}", next.clause), next.detail().into());
        }
        findings.push(next);
    }
    if case.outcome != Outcome::AlreadyScheduled {
        let position = if pools::come_first(case) { 0 } else { findings.len() };
        findings.splice(position..position, pools::findings(case));
        findings.extend(not_scheduled::replaced(case));
        findings.extend(preemption(case));
        findings.extend(workload::stuck_rollout(case));
        // Where nothing else is known, a slip in a unit is the news.
        let position = if has_only_a_slip(case) { 0 } else { findings.len() };
        findings.splice(position..position, resources::odd_requests(case));
        findings.extend(failed_scheduling::summary(case));
        findings.extend(queues::remarks(case));
        findings.extend(autoscaler::verdict(case));
    }
    findings
}

fn preemption(case: &Case) -> Option<Finding> {
    let (world, priority) = (&case.world, case.pod().priority.unwrap_or(0));
    let text = match case.attempt.preemption.as_ref().filter(|_| case.outcome == Outcome::Unschedulable)? {
        Preemption::Planned(plan) => {
            let victims = listed(
                plan.victims
                    .iter()
                    .map(|&pod| format!("{} (priority {})", code(world.pod(pod).id()), world.priority(pod))),
            );
            let budget = if plan.violations > 0 {
                " That violates a PodDisruptionBudget, which preemption does when there is no other way."
            } else {
                ""
            };
            format!(
                "with priority {priority} the pod preempts {victims} on {}, and is placed there once that room is free.{budget}",
                code(world.node(plan.node).name())
            )
        }
        Preemption::Never => "the pod preempts nothing, because its `preemptionPolicy` is `Never`.".into(),
        Preemption::Waiting(node) => format!(
            "the pod has preempted others on {}, and waits for them to terminate.",
            code(world.node(*node).name())
        ),
        Preemption::Futile { example: Some((node, column)), .. } => format!(
            "preemption does not help: with every pod of lower priority gone, {} would still fail on {}.",
            code(world.node(*node).name()),
            label(case, &case.attempt.columns[*column].demand)
        ),
        Preemption::Futile { .. } => return None,
    };
    Some(finding("preemption", [text], []))
}

pub fn fix_result(before: &Case, case: &Case, opening: &str) -> String {
    const UNCONFIRMED: &str = "This could not be confirmed on the changed input.";
    let world = &case.world;
    match (case.landing().filter(|_| case.outcome == Outcome::Schedulable), &case.placement) {
        _ if before.cannot_roll_out() && case.cannot_roll_out() => UNCONFIRMED.into(),
        _ if case.outcome == Outcome::ScaleUp => pools::fix_result(case, opening),
        (Some(_), _) if before.cannot_roll_out() => format!("{opening} an update then needs no room for an extra pod."),
        (Some(node), placement) => {
            let rests_on = if world.cluster.complete || world.cluster.is_dump() {
                ""
            } else {
                ", counting only the pods in the input"
            };
            match (placement.as_ref().filter(|placement| placement.wanted > 1), case.siblings) {
                (Some(placement), _) => format!("{opening} {} then fit{rests_on}.", all_replicas(placement.wanted)),
                (_, Some(Room { fit, waiting, .. })) if fit < waiting => {
                    format!("{opening} that makes room for only {fit} of the {waiting} Pending replicas{rests_on}.")
                }
                (_, Some(Room { waiting, .. })) => {
                    let all = if waiting == 2 { "both".into() } else { format!("all {waiting}") };
                    format!("{opening} {all} Pending replicas then fit{rests_on}.")
                }
                _ if before.world.cluster.node(world.node(node).name()).is_none() => {
                    format!("{opening} the pod then lands on a new node{rests_on}.")
                }
                _ => format!("{opening} the pod then lands on {}{rests_on}.", code(world.node(node).name())),
            }
        }
        (None, _) if case.outcome.is_blocked() => UNCONFIRMED.into(),
        (None, _) => match case.attempt.nodes_where(Truth::Unknown) {
            open if open.is_empty() => {
                "That removes this obstacle. The input shows too little to rule out another.".into()
            }
            mut open => {
                // Nodes that were in doubt all along owe nothing to the fix.
                let was_closed = |&node: &usize| before.attempt.fits.get(node).is_none_or(|fit| fit.is_no());
                if open.iter().any(was_closed) {
                    open.retain(was_closed);
                }
                format!("The pod could then run on {}, though too little is shown to be sure.", node_names(case, &open))
            }
        },
    }
}

fn unsure(doubt: Doubt) -> Finding {
    match doubt {
        Doubt::Contradicted => likely_cause::contradicted(),
        Doubt::Unread(Unread { at, may_hold }) => {
            let effect = if may_hold == MayHold::Anything { "other nodes and pods" } else { "pods, claims or quotas" };
            let place = if at.is_known() { format!(", at line {}", at.line) } else { String::new() };
            let sentences = [
                format!("part of the input was not read{place}."),
                format!("it may hold {effect} that change the answer."),
            ];
            finding("not-read", sentences, [at])
        }
        Doubt::Order { fewest, most, .. } => {
            let cause =
                format!("from {fewest} to {most} replicas get a node, depending on how the scheduler's ties fall.");
            finding("depends-on-order", [cause, "`podfit simulate` shows the unlucky order.".into()], [])
        }
        Doubt::Untried { placed, wanted } => {
            let cause = format!("the first {placed} replicas fit, and the other {} were not tried.", wanted - placed);
            let why = "Placing stopped at its limit, or at a replica that may or may not fit.";
            finding(NOT_EXAMINED, [cause, why.into()], [])
        }
    }
}
