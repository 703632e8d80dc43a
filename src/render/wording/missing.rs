//! What is not known, and which queries would settle it.

use super::autoscaler::is_kubelet_error;
use super::demand::unseen;
use super::query::{Query, ask};
use super::{finding, listed, node_names};
use crate::explain::events::node_count;
use crate::explain::facts::{Answer, Demand, Unseen};
use crate::explain::queues::queued;
use crate::explain::{Case, Cause, Outcome, Source};
use crate::model::*;
use crate::quote::code;
use crate::render::{Finding, Missing};

const MOST_QUESTIONS: usize = 5;

/// The demands that leave some node undecided. Without nodes, every doubt counts.
fn doubts(case: &Case) -> impl Iterator<Item = &Demand> {
    let fits = &case.attempt.fits;
    let matters = move |answers: &[Answer]| {
        answers.iter().zip(fits).any(|(answer, fit)| *answer == Answer::Unknown && *fit == Truth::Unknown)
    };
    let columns = case.attempt.columns.iter();
    columns
        .filter(move |c| matters(&c.answers) || fits.is_empty() && matches!(c.demand, Demand::Unseen(_)))
        .map(|column| &column.demand)
}

/// What the prose of a report blames, or nothing.
fn topic(case: &Case) -> Option<Topic> {
    Topic::named(&case.newest(|signal| signal == Signal::CalledPending)?.2)
}

fn only_a_claim_waits(case: &Case) -> bool {
    case.subject.source == Source::Hearsay && case.events.iter().any(|event| event.is(Signal::AwaitsConsumer))
}

fn no_message(case: &Case) -> String {
    let has_others = case.world.cluster.events.iter().any(|event| event.rejections().is_some());
    let whose = if has_others { " about this pod" } else { "" };
    format!("the input holds no message from the scheduler{whose}, and the pod's events would have one.")
}

pub fn undecided(case: &Case) -> Finding {
    let hidden = |demand: &Demand| match demand {
        Demand::Unseen(what) => unseen(*what),
        Demand::Uncordoned => "whether the nodes are cordoned".into(),
        Demand::Tolerate(_) => unseen(Unseen::Pod(Aspect::Tolerations)),
        Demand::Label(_) | Demand::Expression(_) | Demand::AnyTerm(_) | Demand::ProfileAffinity(_) => {
            "the nodes' labels".into()
        }
        Demand::Resource(..) => "how much room the nodes have".into(),
        Demand::HostPort(_)
        | Demand::Spread(_)
        | Demand::PodAffinity
        | Demand::PodAntiAffinity(_)
        | Demand::ExistingAntiAffinity => "the details of the running pods".into(),
        Demand::Devices(_) | Demand::AllocatedDevices(_) => "which devices match".into(),
        _ => "the details of its volumes".into(),
    };
    let (open, pod) = (case.attempt.nodes_where(Truth::Unknown), case.pod());
    let text = match () {
        () if only_a_claim_waits(case) => {
            "the PVC waits for its first pod, as its StorageClass tells it to, which is no fault. It is bound once a pod that uses it is scheduled, and the input shows no such pod.".into()
        }
        () if case.subject.source == Source::Hearsay && case.world.cluster.is_report() => {
            match topic(case) {
                Some(Topic::Autoscaler | Topic::EmptyGroup | Topic::Karpenter) => "the text speaks of an autoscaler, but podfit finds in it neither a waiting pod nor a refusal that it knows.",
                Some(Topic::Volume) => "the text speaks of a PVC and of waiting, but podfit finds in it neither the PVC's events nor the scheduler's message.",
                _ => "the text speaks of a pod that waits, but podfit finds in it neither the pod nor the scheduler's message.",
            }
            .into()
        }
        () if case.subject.source == Source::Hearsay => "the input shows no pod that is waiting for a node.".into(),
        () if let Some((event, _)) = case.rejections() => {
            format!("the scheduler's reason is cut off, or is a plugin's own that podfit does not know: {}.", code(event.message.trim_end_matches('.')))
        }
        () if let Some(event) = case
            .events
            .iter()
            .rfind(|event| event.is(Signal::Waiting) && event.message.starts_with("FailedScheduling")) =>
        {
            format!("the scheduler gives a reason that podfit does not know: {}.", code(&event.message))
        }
        () if case.causes.len() > 1 && pod.meta.form <= Form::Table => "the pod's events would settle that.".into(),
        () if case.world.cluster.is_report() && (open.is_empty() || pod.meta.form > Form::Table && !pod.exists()) => {
            no_message(case)
        }
        () if pod.meta.damaged => "part of the pod could not be read.".into(),
        () if pod.meta.form <= Form::Table => {
            no_message(case)
        }
        () if super::lacks_only_nodes(case) => {
            "no mistake was found in the fields that scheduling uses; images and commands are not checked. Whether it fits depends on the nodes, and the input shows none."
                .into()
        }
        () if open.is_empty() => "the input shows no nodes, so there is nothing to try the pod on.".into(),
        () => format!(
            "nothing shown rules out {}. The answer depends on {}.",
            node_names(case, &open),
            listed(doubts(case).map(hidden))
        ),
    };
    let background = match topic(case) {
        _ if !case.events.iter().all(Event::is_prose) => "",
        Some(Topic::Autoscaler | Topic::Karpenter) => {
            "an autoscaler adds a node only for a Pending pod whose requests would fit it, and never for load."
        }
        Some(Topic::EmptyGroup) => {
            "the autoscaler knows a group without nodes only by its tags or template, so the labels, taints and extended resources that the pod needs must be declared there."
        }
        Some(Topic::Silence) => {
            "if there are no events, no scheduler has tried the pod: it is down or stalled, or the pod names another."
        }
        _ => "",
    };
    finding("unknown", [text, background.into()], [])
}

pub fn missing(case: &Case) -> Vec<Missing> {
    let meta = &case.pod().meta;
    if meta.damaged && !meta.live {
        return Vec::new();
    }
    let is_applied = meta.live && meta.form <= Form::Describe || !case.events.is_empty();
    let mut all = for_cause(case);
    let is_queued = matches!(case.causes.first(), Some(Cause::InQueue));
    // With Volcano, its log says more than a second view of the nodes.
    all.splice(all.len().min(2)..all.len().min(2), for_queue(case, is_queued));
    all.extend(for_pools(case));
    if case.outcome == Outcome::Unknown && case.subject.source != Source::Hearsay && !is_queued {
        // A description may have been cut above its events.
        let lacks_events = case.events.iter().all(Event::is_prose) && !case.pod().status.never_attempted;
        let has_pod = |own: &Workload| case.world.cluster.pods.iter().any(|pod| pod.exists() && own.owns(pod));
        let lacks_pods = !case.subject.is_pod() && case.workload().is_some_and(|own| own.meta.live && !has_pod(own));
        all.extend((lacks_pods && lacks_events).then_some(Query::OwnerEvents));
        all.extend((is_applied && lacks_events).then_some(Query::Events));
        all.extend((case.world.node_count() == 0).then_some(Query::Nodes));
        all.extend(doubts(case).filter_map(|demand| for_doubt(case, demand)));
    }
    let first_mentions = all.iter().enumerate().filter(|(nth, query)| !all[..*nth].contains(query));
    first_mentions.take(MOST_QUESTIONS).map(|(_, &query)| ask(case, query)).collect()
}

/// What would tell whether a node comes.
fn for_pools(case: &Case) -> Vec<Query> {
    use crate::explain::scale_up::{Refusal, Unsure};
    let (cluster, said) = (&case.world.cluster, |signal| case.events.iter().any(|event| event.is(signal)));
    let question = |(_, refusal): (Pool, &Refusal)| match refusal {
        Refusal::Unsure(Unsure::Zones | Unsure::Resource(_) | Unsure::NoClass(_)) => Some(Query::NodeClasses),
        Refusal::Unsure(Unsure::PoolNotWhole) => Some(Query::NodePools),
        Refusal::Unsure(Unsure::Filter(demand)) => for_doubt(case, demand),
        Refusal::Unsure(_) => case.pod().exists().then_some(Query::Events),
        Refusal::No(_) => None,
    };
    let has_karpenter =
        said(Signal::PoolRefused) || cluster.nodes.iter().any(|node| node.labels().value_of(NODE_POOL_LABEL).is_some());
    // The status has the groups' sizes and states, and says nothing of where a volume is.
    let is_up_to_a_group = said(Signal::NoScaleUp) && !case.has_its_volume_elsewhere();
    let unshown = [
        (has_karpenter && cluster.node_pools.is_empty()).then_some(Query::NodePools),
        (is_up_to_a_group && cluster.node_groups.is_empty()).then_some(Query::NodeGroups),
    ];
    let unshown =
        unshown.into_iter().flatten().filter(|_| case.outcome == Outcome::Unschedulable && !case.waits_for_a_claim());
    case.scaling.refusals().filter(|_| !case.outcome.fits()).filter_map(question).chain(unshown).collect()
}

fn nodes_are_partial(case: &Case) -> bool {
    case.world.loads.iter().any(|load| !load.fully_shown)
        || (case.world.node_count() as u32) < case.rejections().map_or(1, |found| node_count(found.1).max(1))
}

fn for_cause(case: &Case) -> Vec<Query> {
    use Query::*;
    let (cluster, pod) = (&case.world.cluster, case.pod());
    match case.causes.first() {
        Some(Cause::Placed) => {
            let next = match case.newest(Signal::is_from_kubelet).map(|found| found.1) {
                Some(Signal::MountTrouble) => Some(Attachments),
                Some(Signal::NetworkTrouble) => Some(SystemPods),
                Some(Signal::ConfigTrouble) => Some(Configuration),
                Some(Signal::KubeletRefused) => Some(NodeUsage),
                Some(_) => None,
                None => (pod.status.phase == Phase::Running
                    || pod.status.waiting.is_some_and(|word| word.starts_with("Init:")))
                .then_some(Logs),
            };
            let is_told = case.newest(Signal::is_from_kubelet).is_some() && pod.meta.form >= Form::Describe;
            next.into_iter().chain((!is_told).then_some(Events)).collect()
        }
        _ if case.has_a_broken_device_plugin() => vec![DevicePlugins],
        Some(Cause::NoNetworkPlugin(_)) => vec![SystemPods, Events],
        Some(Cause::NoNewNode(..)) => vec![Events],
        Some(Cause::RefusedInCluster(event)) if event.is(Signal::RemovedApi) || event.is(Signal::QuotaMissing) => {
            Vec::new()
        }
        Some(Cause::RefusedInCluster(event))
            if event.is(Signal::WebhookRefused) || event.phrase.ends_with("Timeout") =>
        {
            vec![Webhooks]
        }
        Some(Cause::RefusedInCluster(event)) if event.phrase.starts_with("error looking up service account") => {
            vec![ServiceAccounts]
        }
        Some(Cause::RefusedInCluster(_)) => vec![NamespacePolicies],
        Some(Cause::Gated) if pod.gates.is_empty() => vec![Manifest],
        Some(Cause::NoScheduler) if !cluster.complete => {
            let chosen = (!pod.shown.has(Aspect::Scheduler)).then_some(SchedulerName);
            chosen.into_iter().chain([SchedulerLease]).chain(cluster.nodes.is_empty().then_some(NodeList)).collect()
        }
        Some(Cause::NodesNotJoined) if case.events.iter().any(is_kubelet_error) => Vec::new(),
        Some(Cause::NodesNotJoined) if case.events.iter().any(|event| event.is(Signal::LaunchFailed)) => vec![Events],
        Some(Cause::NoNodes) if !cluster.nodes.is_empty() => vec![Events, NodeUsage],
        Some(Cause::NodesNotJoined | Cause::NoNodes) if !cluster.complete => vec![NodeList, KubeletLog],
        Some(Cause::QuotedNodeStatus(_)) => vec![NodeUsage, Events],
        Some(Cause::PendingDevices(_)) => vec![Events, Devices],
        Some(Cause::PendingClaim(_)) if case.newest(|signal| signal == Signal::ProvisioningFailed).is_some() => {
            vec![Storage]
        }
        Some(Cause::PendingClaim(_) | Cause::UnlistedClaim(_)) => vec![ClaimEvents, Events],
        // These fail before any node is looked at.
        Some(Cause::Reported(tally)) if (Reason::ClaimMissing..=Reason::ClaimUnbound).contains(&tally.reason) => {
            for_reason(case, tally.reason).into_iter().chain([Storage]).collect()
        }
        Some(Cause::Reported(tally)) => {
            let is_located = matches!(tally.reason, Reason::VolumeAffinity | Reason::VolumeZone)
                && case.attempt.columns.iter().any(|column| column.demand.is_volume_location());
            let about_pod =
                for_reason(case, tally.reason).into_iter().chain((pod.shown != Aspects::EVERY).then_some(Manifest));
            about_pod.filter(|_| !is_located).chain(nodes_are_partial(case).then_some(Nodes)).collect()
        }
        Some(Cause::Conflict(conflict))
            if let demand = &case.attempt.columns[conflict.blocker].demand
                && super::storage::omitted(case, demand).is_some() =>
        {
            vec![if matches!(demand, Demand::DeviceClaim(..)) { Devices } else { Storage }]
        }
        Some(Cause::Conflict(conflict)) => {
            let blames_labels = !conflict.narrowing.is_empty()
                && matches!(case.attempt.columns[conflict.blocker].demand, Demand::Label(_));
            let namespace = cluster.namespaces.get(&pod.id().namespace);
            let may_inherit = cluster.is_openshift()
                && cluster.policies.cluster_selector.is_none()
                && namespace.is_none_or(|namespace| namespace.selector.is_none());
            let unseen =
                namespace.is_none().then_some(Namespace).into_iter().chain(may_inherit.then_some(ClusterSelector));
            unseen.filter(|_| blames_labels && pod.meta.live && !cluster.complete).collect()
        }
        Some(Cause::Undecided) if case.rejections().is_some() => (pod.meta.form != Form::Describe)
            .then_some(Events)
            .into_iter()
            .chain([NodeUsage])
            .chain(queued(case).is_none().then_some(SchedulerLog))
            .collect(),
        Some(Cause::Undecided) if topic(case) == Some(Topic::Silence) => {
            vec![SchedulerName, SchedulerLease, SchedulerLog]
        }
        Some(Cause::Undecided) if only_a_claim_waits(case) => vec![WaitingPods, Storage],
        Some(Cause::Undecided) if case.subject.source == Source::Hearsay && topic(case) == Some(Topic::Volume) => {
            vec![ClaimEvents, Storage, Events]
        }
        Some(Cause::Undecided)
            if pod.meta.form <= Form::Table
                && cluster.nodes.is_empty()
                && matches!(topic(case), Some(Topic::Autoscaler | Topic::EmptyGroup)) =>
        {
            vec![Events, NodeGroups, AutoscalerLog]
        }
        Some(Cause::Undecided)
            if pod.meta.form <= Form::Table && cluster.nodes.is_empty() && topic(case) == Some(Topic::Karpenter) =>
        {
            vec![Events, NodePools, KarpenterLog]
        }
        Some(Cause::Undecided) if case.subject.source == Source::Hearsay => {
            [WaitingPods].into_iter().chain(cluster.is_report().then_some(Events)).collect()
        }
        _ => Vec::new(),
    }
}

/// `is_cause` says that nothing but the queue is known to hold the pod.
fn for_queue(case: &Case, is_cause: bool) -> Vec<Query> {
    use Query::*;
    let Some(queued) =
        queued(case).filter(|_| !matches!(case.outcome, Outcome::Schedulable | Outcome::AlreadyScheduled))
    else {
        return Vec::new();
    };
    let (all, signal) = (&case.world.cluster.queueing, queued.message.map(|message| message.1));
    let has_pod = case.pod().exists() && case.subject.source != Source::Hearsay;
    let wanted = match queued.queuer {
        Queuer::Kueue => vec![
            (Events, is_cause && has_pod && !queued.is_held && signal.is_none()),
            (Workloads, is_cause && signal.is_none()),
            (
                ClusterQueues,
                (is_cause || all.expects_preemption)
                    && all.queues.iter().all(|own| own.kind != QueueKind::ClusterQueue),
            ),
            (KueueLog, true),
        ],
        Queuer::Volcano => {
            let lacks_pods = matches!(signal, Some(Signal::GangHasNoPods | Signal::GangLacksPods))
                || !has_pod && queued.stage().is_some();
            vec![
                (
                    PodGroups,
                    is_cause && (signal.is_none() || queued.stage().is_none_or(|stage| stage == Stage::Pending)),
                ),
                (Events, is_cause && has_pod && case.pod().meta.form < Form::Describe && !lacks_pods),
                (VolcanoConfig, all.volcano.is_none() && all.expects_preemption),
                (VolcanoLog, true),
                (VolcanoControllerLog, is_cause && lacks_pods),
                (VolcanoConfig, all.volcano.is_none()),
                (VolcanoQueues, (is_cause || all.expects_preemption) && all.queues.is_empty()),
                (PriorityClasses, all.expects_preemption && case.world.cluster.policies.priority_classes.is_empty()),
                (NodeUsage, is_cause && case.world.cluster.nodes.iter().all(|node| node.allocated.is_empty())),
            ]
        }
    };
    wanted.into_iter().filter(|entry| entry.1).map(|entry| entry.0).collect()
}

fn for_reason(case: &Case, reason: Reason) -> Option<Query> {
    use Reason::*;
    let nodes = &case.world.cluster.nodes;
    let is_described = nodes.len() as u32 >= case.rejections().map_or(1, |found| node_count(found.1).max(1))
        && nodes.iter().all(|node| !node.allocated.is_empty() && node.allocatable_shown);
    let is_unhealthy =
        matches!(case.causes.first(), Some(Cause::Reported(tally)) if Purpose::of(&tally.detail) == Purpose::Unhealthy);
    match reason {
        TooManyPods | Insufficient | Cordoned | NotReady => (!is_described).then_some(Query::NodeUsage),
        Taint if is_unhealthy => (!is_described).then_some(Query::NodeUsage),
        NodeName | Taint | EnforcedAffinity | NodeAffinity | SpreadLabel => {
            nodes_are_partial(case).then_some(Query::Nodes)
        }
        VolumeCount => Some(Query::VolumeLimits),
        ClaimUnbound
            if case.newest(|signal| matches!(signal, Signal::NoStorageClass | Signal::ClassMissing)).is_some() =>
        {
            Some(Query::Storage)
        }
        ClaimUnbound => Some(Query::ClaimEvents),
        _ if (ClaimMissing..=VolumeZone).contains(&reason) => Some(Query::Storage),
        UnparsablePreference => None,
        _ if reason >= DeviceClaim => Some(Query::Devices),
        _ => Some(Query::RunningPods),
    }
}

fn for_doubt(case: &Case, demand: &Demand) -> Option<Query> {
    use Demand::*;

    use crate::explain::facts::Unseen as Hidden;
    match demand {
        Unseen(Hidden::Pod(_)) | Tolerate(_) => Some(Query::Manifest),
        &Unseen(Hidden::RuntimeClass(class)) => Some(Query::RuntimeClass(class)),
        Unseen(Hidden::Unsimulated(_)) => Some(Query::Events),
        Unseen(Hidden::DeviceClaim(_) | Hidden::DeviceClass(_))
        | DeviceClaim(..)
        | Devices(_)
        | AllocatedDevices(_) => Some(Query::Devices),
        Unseen(Hidden::NodeTaints) | Uncordoned | Label(_) | Expression(_) | AnyTerm(_) | ProfileAffinity(_) => {
            Some(Query::Nodes)
        }
        Resource(..) if nodes_are_partial(case) => Some(Query::NodeUsage),
        Resource(..) | Rule(_) | HostPort(_) | Spread(_) | PodAffinity | PodAntiAffinity(_) | ExistingAntiAffinity => {
            Some(Query::RunningPods)
        }
        VolumeSlots(_) => Some(Query::VolumeLimits),
        Unseen(Hidden::Claim(_) | Hidden::Volume(_) | Hidden::StorageClass(_))
        | ExclusiveClaim(..)
        | Claim(..)
        | VolumeAffinity { .. }
        | VolumeZone { .. }
        | VolumesToBind(_) => (!case.world.cluster.complete).then_some(Query::Storage),
    }
}
