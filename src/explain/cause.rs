//! Weighs the simulation against what the cluster said, and settles on an outcome.

use super::certainty::Doubt;
use super::conflict::{Conflict, conflicts};
use super::events::{by_suspicion, node_count, same_rule};
use super::likely_cause::{
    is_one_on_each_node, no_network_plugin, no_new_node, pending_claim, quoted_status, suspect, unlisted_claim,
};
use super::queues::queued;
use super::{Case, Outcome};
use crate::model::*;
use crate::scheduler::admission::Refusal;
use crate::scheduler::{Answer, Column, Demand, DeviceTrouble};

#[derive(Clone)]
pub enum Cause {
    Placed,
    /// A StatefulSet does not replace a pod whose node is down.
    OnDeadNode,
    Refused(Refusal),
    RefusedInCluster(Event),
    Gated,
    /// Kueue or Volcano manages it, and `queues` has what is known.
    InQueue,
    NoScheduler,
    NoNodes,
    NodesNotJoined,
    Conflict(Conflict),
    /// The scheduler's own likeliest reason.
    Reported(Tally),
    /// A claim is Pending, and nothing else says why the pod is.
    PendingClaim(Id),
    /// Every node is ruled out unless the pod has a toleration that is not shown. Holds the likeliest column.
    Suspect(usize),
    /// The replicas are laid out as if something kept them apart.
    OneOnEachNode,
    /// Only an autoscaler has given a reason.
    NoNewNode(Event),
    /// The pod's claim is not among the claims that were pasted.
    UnlistedClaim(Name),
    PendingDevices(Event),
    /// Nothing but prose, which quotes a node's status.
    QuotedNodeStatus(Event),
    /// Nothing but a kubelet, which has no network plugin.
    NoNetworkPlugin(Event),
    NoEligibleNode,
    /// The simulation and the scheduler's event cannot both be right about the cluster as it is.
    Disagreement,
    Fits,
    /// A pool launches a node for it. Holds the column that keeps it off the present ones.
    ScaleUp(Option<usize>),
    Unsure(Doubt),
    Undecided,
}

impl Case {
    /// A node that would do has the devices that the pod asks for, and advertises none of them.
    pub fn has_a_broken_device_plugin(&self) -> bool {
        self.node_with_a_broken_device_plugin().is_some()
    }

    pub fn node_with_a_broken_device_plugin(&self) -> Option<usize> {
        let Some(Cause::Conflict(conflict)) = self.causes.first() else { return None };
        let (world, columns) = (&self.world, &self.attempt.columns);
        let Demand::Resource(device, asked) = columns[conflict.blocker].demand else { return None };
        let withholds = |node: usize| {
            world.loads[node].allocatable.get(device) == 0
                && world.node(node).capacity.get(device).is_some_and(|has| device.amount(has) >= asked)
                && columns.iter().all(|own| !own.unmet(node) || std::ptr::eq(own, &columns[conflict.blocker]))
        };
        (0..world.node_count()).find(|&node| device.is_extended() && withholds(node))
    }

    /// The pod selects nodes that cannot reach its volume, whatever nodes there are.
    pub fn has_its_volume_elsewhere(&self) -> bool {
        let Some(Cause::Conflict(conflict)) = self.causes.first() else { return false };
        let demands =
            || conflict.narrowing.iter().chain([&conflict.blocker]).map(|&own| &self.attempt.columns[own].demand);
        let is_of_zones = |demand: &Demand| match demand {
            Demand::Label(label) => label.key.ends_with("zone"),
            Demand::Expression(rule) => rule.key.ends_with("zone"),
            _ => false,
        };
        demands().any(Demand::is_volume_location) && demands().any(is_of_zones)
    }

    /// A claim is missing or unbound, which no node changes, old or new.
    pub fn waits_for_a_claim(&self) -> bool {
        match self.causes.first() {
            Some(Cause::Reported(tally)) => (Reason::ClaimMissing..=Reason::ClaimUnbound).contains(&tally.reason),
            Some(Cause::Conflict(own)) => matches!(self.attempt.columns[own.blocker].demand, Demand::Claim(..)),
            _ => false,
        }
    }
}

pub(super) fn decide(case: &Case) -> (Outcome, Vec<Cause>) {
    let (pod, cluster) = (case.pod(), &case.world.cluster);
    let said = |signal: Signal| case.events.iter().any(|event| event.is(signal));
    if pod.status.node_is_down && pod.is_placed() {
        return (Outcome::Unknown, vec![Cause::OnDeadNode]);
    }
    if is_placed(case) {
        return (Outcome::AlreadyScheduled, vec![Cause::Placed]);
    }
    // A queue's job in a report was accepted, so an invalid name or value in it is the reporter's redaction.
    if matches!(case.admitted.refusal, Some(Refusal::Invalid(_))) && cluster.is_report() && queued(case).is_some() {
        return (Outcome::Unknown, vec![Cause::InQueue]);
    }
    if let Some(refusal) = &case.admitted.refusal {
        return (Outcome::NotCreated, vec![Cause::Refused(refusal.clone())]);
    }
    let refusals = case.events.iter().filter(|event| event.is_refusal());
    if let Some(event) =
        refusals.max_by_key(|event| !event.is(Signal::OtherRefusal)).filter(|_| case.rejections().is_none())
    {
        return (Outcome::NotCreated, vec![Cause::RefusedInCluster(event.clone())]);
    }
    let (outcome, mut causes) = filters(case);
    if let Some(decided) = super::queues::decide(case, outcome, &causes) {
        return decided;
    }
    let tried = case.rejections().is_some() || said(Signal::Waiting) || said(Signal::NoNodes);
    // The status lags behind when the last gate is removed.
    let is_dumped = pod.meta.live && pod.meta.form == Form::Manifest && pod.shown.has(Aspect::Gates);
    let shows_gate =
        !is_dumped && (said(Signal::Gated) || pod.status.waiting.is_some_and(|word| word == "SchedulingGated"));
    let waits_for_claim = causes.iter().any(|cause| matches!(cause, Cause::Conflict(c) if matches!(case.attempt.columns[c.blocker].demand, Demand::DeviceClaim(_, DeviceTrouble::Missing))));
    let unseen = pod.status.never_attempted && !cluster.complete && outcome == Outcome::Unknown;
    let first = if !pod.gates.is_empty() || !tried && shows_gate {
        Cause::Gated
    } else if !tried
        && (unseen
            || !case.served && (cluster.complete || outcome == Outcome::Unknown && pod.meta.live)
            || outcome == Outcome::Unknown && scheduler_is_down(case))
    {
        Cause::NoScheduler
    } else if (said(Signal::NodeNotJoined) || said(Signal::LaunchFailed))
        && outcome != Outcome::Schedulable
        && !cluster.complete
    {
        causes.retain(|cause| !matches!(cause, Cause::Undecided));
        causes.insert(0, Cause::NodesNotJoined);
        return (Outcome::Unschedulable, causes);
    } else if !case.served && !tried {
        causes.retain(|cause| !matches!(cause, Cause::Undecided));
        causes.insert(0, Cause::NoScheduler);
        return (Outcome::Unknown, causes);
    } else {
        return (if waits_for_claim { Outcome::NotAttempted } else { outcome }, causes);
    };
    causes.retain(|cause| matches!(cause, Cause::Conflict(_) | Cause::PendingClaim(_)));
    causes.insert(0, first);
    (Outcome::NotAttempted, causes)
}

fn is_placed(case: &Case) -> bool {
    let placing = |event: &Event| {
        event.signal().is_some_and(|(signal, _)| signal == Signal::Scheduled || signal.is_from_kubelet())
    };
    let failing = |event: &Event| event.rejections().is_some();
    let newest = case.events.iter().rev().find(|event| placing(event) || failing(event));
    let shown_without_node = case.pod().status.phase == Phase::Pending
        && case.pod().meta.form >= Form::Describe
        && case.rejections().is_some();
    // Aggregated events share an age, and a pod never leaves its node.
    let ever_placed =
        case.events.iter().any(|event| placing(event) && event.about == case.subject.id) && case.subject.is_pod();
    case.pod().is_placed()
        && (case.pod().meta.form > Form::Table
            || case.rejections().is_none()
            || ever_placed
            || case.pod().status.phase == Phase::Starting)
        || !shown_without_node
            && (newest.is_some_and(placing) || ever_placed && case.pod().status.phase != Phase::Pending)
}

/// A pod of the default scheduler is pasted as failing, or the control plane calls it unhealthy.
fn scheduler_is_down(case: &Case) -> bool {
    let mut schedulers =
        case.world.cluster.pods.iter().filter(|pod| pod.id().name.starts_with("kube-scheduler")).peekable();
    let crashed = |pod: &std::rc::Rc<Pod>| pod.status.waiting.is_some_and(|word| word != "Running");
    case.events.iter().any(|event| event.is(Signal::SchedulerDown))
        || schedulers.peek().is_some() && schedulers.all(crashed)
}

fn filters(case: &Case) -> (Outcome, Vec<Cause>) {
    let (cluster, nodes) = (&case.world.cluster, case.world.node_count());
    // Volcano's plugins count devices in their own way, so its word beats what kube-scheduler's rules would find.
    let is_volcanos = || queued(case).is_some_and(|queued| queued.queuer == Queuer::Volcano);
    let is_overruled = case.rejections().is_some_and(|found| found.1.is_partial) && is_volcanos();
    let found = if is_overruled { Vec::new() } else { conflicts(case) };
    let simulated = || found.iter().cloned().map(Cause::Conflict);
    let newest = case.events.iter().rev().find(|event| event.rejections().is_some() || event.is(Signal::NoNodes));
    if nodes == 0 && (cluster.complete || newest.is_some_and(|event| event.is(Signal::NoNodes))) {
        return (Outcome::Unschedulable, vec![Cause::NoNodes]);
    }
    if case.placement.as_ref().is_some_and(|placement| placement.wanted == 0) && nodes > 0 {
        return (Outcome::Unschedulable, simulated().chain([Cause::NoEligibleNode]).collect());
    }
    let rejections = case.rejections().map(|found| found.1);
    let blamed = rejections.and_then(|rejections| by_suspicion(rejections, case.pod()).first().copied());
    // Rules that only sort nodes are seldom the cause, so then the part of the message that is lacking holds it.
    let is_weak = |tally: &Tally| tally.reason <= Reason::NodeAffinity && rejections.is_some_and(|own| own.is_partial);
    let blamed = blamed.filter(|tally| !is_weak(tally));
    let (Some(rejections), Some(blamed), false) = (rejections, blamed, cluster.complete) else {
        let stale = rejections
            .is_some_and(|rejections| !found.first().is_some_and(|conflict| agrees(case, conflict, rejections)));
        let disagreement = (stale && blamed.is_some()).then_some(Cause::Disagreement);
        return match (case.attempt.fit(), pending_claim(case)) {
            _ if !found.is_empty() => (Outcome::Unschedulable, simulated().chain(disagreement).collect()),
            (Truth::Yes, _) if rejections.is_none() || cluster.complete => {
                (Outcome::Schedulable, [Cause::Fits].into_iter().chain(disagreement).collect())
            }
            // The input shows nodes, so the message may be older than they are.
            _ if newest.is_some_and(|event| event.is(Signal::NoNodes)) && suspect(case).is_none() => {
                (Outcome::Unknown, vec![Cause::NoNodes])
            }
            (_, Some(claim)) => (Outcome::Unknown, vec![Cause::PendingClaim(claim)]),
            _ if let Some(cause) = no_new_node(case) => (Outcome::Unschedulable, vec![cause]),
            _ if let Some(event) = case.events.iter().find(|event| event.is(Signal::DeviceClaimPending)) => {
                (Outcome::Unknown, vec![Cause::PendingDevices(event.clone())])
            }
            _ if let Some(claim) = unlisted_claim(case) => (Outcome::Unknown, vec![Cause::UnlistedClaim(claim)]),
            _ if let (Some(event), None) = (no_network_plugin(case), rejections) => {
                (Outcome::Unknown, vec![Cause::NoNetworkPlugin(event.clone())])
            }
            _ if let Some(event) = quoted_status(case) => (Outcome::Unknown, vec![Cause::QuotedNodeStatus(event)]),
            (Truth::Unknown, _) if rejections.is_none() && is_one_on_each_node(case) => {
                (Outcome::Unknown, vec![Cause::OneOnEachNode, Cause::Undecided])
            }
            (Truth::Unknown, _) if rejections.is_none() => {
                (Outcome::Unknown, suspect(case).map(Cause::Suspect).into_iter().chain([Cause::Undecided]).collect())
            }
            _ => (if rejections.is_some() { Outcome::Unschedulable } else { Outcome::Unknown }, vec![Cause::Undecided]),
        };
    };
    let sees_all = |conflict: &Conflict| {
        nodes as u32 >= node_count(rejections) || case.attempt.columns[conflict.blocker].veto.is_some()
    };
    if found.first().is_some_and(|conflict| sees_all(conflict) && agrees(case, conflict, rejections)) {
        return (Outcome::Unschedulable, simulated().collect());
    }
    let also = found.iter().filter(|conflict| sees_all(conflict)).take(1).cloned().map(Cause::Conflict);
    let disagreement = (case.attempt.fit() == Truth::Yes).then_some(Cause::Disagreement);
    (Outcome::Unschedulable, [Cause::Reported(blamed.clone())].into_iter().chain(also).chain(disagreement).collect())
}

/// Whether the scheduler names the rule that the simulation blames. It counts each node under the first filter that
/// fails, so it cannot name a volume's location if earlier ones fail everywhere.
fn agrees(case: &Case, conflict: &Conflict, rejections: &Rejections) -> bool {
    let (columns, blocker) = (&case.attempt.columns, &case.attempt.columns[conflict.blocker]);
    let fails_earlier = |node: usize| columns.iter().any(|other| other.plugin < blocker.plugin && other.unmet(node));
    let is_hidden = blocker.demand.is_volume_location() && (0..case.world.node_count()).all(fails_earlier);
    names(rejections, blocker)
        || is_hidden && conflict.narrowing.iter().any(|&other| names(rejections, &columns[other]))
}

fn names(rejections: &Rejections, column: &Column) -> bool {
    let reason =
        column.answers.iter().find_map(|answer| if let Answer::Unmet(reason) = answer { Some(*reason) } else { None });
    let is_claim = |reason: Reason| (Reason::ClaimMissing..=Reason::VolumeMissing).contains(&reason);
    rejections.tallies.iter().any(|tally| match (&column.demand, reason) {
        (Demand::Claim(..), _) => is_claim(tally.reason),
        (Demand::Resource(resource, _), Some(Reason::Insufficient)) => {
            tally.reason == Reason::Insufficient && (tally.detail.is_empty() || tally.detail == resource.as_str())
        }
        (Demand::Tolerate(taint), _) if taint.purpose() == Purpose::Cordon => {
            matches!(tally.reason, Reason::Cordoned | Reason::Taint)
        }
        (_, reason) => reason.is_some_and(|reason| same_rule(reason, tally.reason)),
    })
}
