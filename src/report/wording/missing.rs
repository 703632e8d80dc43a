//! What was assumed, what is not known, and the command that would settle it.

use super::autoscaler::is_kubelet_error;
use super::demand::unseen;
use super::{finding, listed, node_names};
use crate::cluster::*;
use crate::diagnose::testimony::node_count;
use crate::diagnose::{Case, Cause, Outcome};
use crate::quote::{argument, code};
use crate::report::{Finding, Missing};
use crate::schedule::{Answer, Demand, Unseen};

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
        () if case.subject.source == crate::diagnose::Source::Hearsay => {
            "The input shows no pod that is waiting for a node.".into()
        }
        () if case.census().is_some() => "The scheduler found no node for it, but its reasons are cut off.".into(),
        () if let Some(event) = case
            .events
            .iter()
            .rfind(|event| event.is(Signal::Waiting) && event.message.starts_with("FailedScheduling")) =>
        {
            format!("The scheduler gives a reason that podfit does not know: {}.", code(&event.message))
        }
        () if case.causes.len() > 1 && pod.meta.form <= Form::Table => "Its events would settle it.".into(),
        () if pod.meta.damaged => "Part of the pod could not be read.".into(),
        () if pod.meta.form <= Form::Table => {
            "The input shows that the pod is waiting, but not why. Its events will say.".into()
        }
        () if open.is_empty() => "The input shows no nodes, so there is nothing to try the pod on.".into(),
        () => format!(
            "Nothing shown rules out {}. The answer depends on {}.",
            node_names(case, &open),
            listed(doubts(case).map(hidden))
        ),
    };
    finding("unknown", [text], [])
}

pub fn assumptions(case: &Case, guesses: &[String]) -> Vec<String> {
    let (world, pod) = (&case.world, case.pod());
    let mut all = guesses.to_vec();
    let simulates = world.node_count() > 0 && !matches!(case.outcome, Outcome::AlreadyScheduled | Outcome::NotCreated);
    if simulates && !world.cluster.complete {
        let pasted_pods =
            world.cluster.pods.iter().filter(|other| other.is_placed() && other.meta.at != pod.meta.at).count();
        let is_described = world.cluster.nodes.iter().all(|node| !node.allocated.is_empty());
        let use_matters = !matches!(case.causes.first(), Some(Cause::Reported(_) | Cause::NodesNotJoined));
        match pasted_pods {
            _ if is_described || !use_matters => {}
            0 => all.insert(0, "The nodes are empty, since the input shows no running pods.".into()),
            _ => all.insert(0, "Only the pods in the input are running.".into()),
        }
        if use_matters && case.census().is_none() && case.outcome == Outcome::Unschedulable {
            all.push("The input shows every node.".into());
        }
    }
    let has_rivals = world
        .cluster
        .pods
        .iter()
        .any(|other| !other.is_placed() && other.id() != pod.id() && other.status.nominated_node.is_none());
    all.extend(
        (has_rivals && case.outcome == Outcome::Schedulable)
            .then(|| "No other waiting pod takes the room first.".into()),
    );
    let is_planned =
        |volume: &Volume| matches!(&volume.source, VolumeSource::Ephemeral(claim) if !claim.meta.id.name.is_empty());
    all.extend(
        (simulates && pod.volumes.iter().any(is_planned))
            .then(|| "Each replica's claims are created from their templates, and provisioning succeeds.".into()),
    );
    all.extend(
        (simulates && !case.served)
            .then(|| format!("The scheduler {} applies the default rules.", code(pod.scheduler_name()))),
    );
    let scorers = world
        .cluster
        .config
        .iter()
        .flat_map(|config| &config.profiles)
        .flat_map(|profile| &profile.plugins)
        .flat_map(|point| &point.1.enabled);
    all.extend(
        scorers
            .filter(|entry| crate::schedule::is_foreign_plugin(entry.term))
            .map(|entry| format!("The plugin {} is not simulated, and adds nothing to the scores.", code(entry.term))),
    );
    all.dedup();
    all
}

pub fn missing(case: &Case) -> Vec<Missing> {
    let (cluster, id) = (&case.world.cluster, case.subject.id);
    let kubectl = if id.namespace.is_empty() || id.name.is_empty() && id.namespace == "default" {
        "kubectl".into()
    } else {
        format!("kubectl -n {}", argument(id.namespace))
    };
    let own = if id.name.is_empty() { "POD".into() } else { argument(id.name) };
    let ask = |what: &str, command: String| Missing { what: what.into(), command };
    let manifest = || {
        ask(
            "Everything that the pod asks for:",
            format!("{kubectl} get {} {own} -o yaml", case.subject.kind.to_lowercase()),
        )
    };
    let events = || ask("What the cluster says about the pod:", format!("{kubectl} describe pod {own}"));
    let nodes = || ask("The nodes' labels, taints and sizes:", "kubectl get nodes -o yaml".into());
    let usage = || ask("What is already requested on each node:", "kubectl describe nodes".into());
    let running = || ask("The running pods:", "kubectl get pods -A -o yaml".into());
    let storage = || {
        ask("Its claims, their volumes and the storage classes:", format!("{kubectl} get pvc,pv,storageclass -o yaml"))
    };
    let claim_events = || ask("Why a claim is not bound:", format!("{kubectl} describe pvc"));
    let devices = || {
        ask(
            "The device claims and what the drivers offer:",
            format!("{kubectl} get resourceclaims,resourceclaimtemplates,deviceclasses,resourceslices -o yaml"),
        )
    };
    let namespace = || {
        ask("What the namespace adds to its pods:", format!("kubectl get namespace {} -o yaml", argument(id.namespace)))
    };
    let pod_is_partial = case.pod().shown != Aspects::EVERY;
    let nodes_are_partial = case.world.loads.iter().any(|load| !load.fully_shown)
        || (case.world.node_count() as u32) < case.census().map_or(1, |found| node_count(found.1).max(1));
    let mut all = match case.causes.first() {
        _ if case.pod().meta.damaged && !case.pod().meta.live => return Vec::new(),
        Some(Cause::Placed) => vec![events()],
        Some(Cause::RefusedInCluster(event)) if event.is(Signal::RemovedApi) => Vec::new(),
        Some(Cause::RefusedInCluster(event)) if event.is(Signal::WebhookRefused) => vec![ask(
            "The webhooks, and the services that they call:",
            "kubectl get mutatingwebhookconfigurations,validatingwebhookconfigurations -o yaml".into(),
        )],
        Some(Cause::RefusedInCluster(_)) => vec![ask(
            "The namespace's quotas, limits and labels:",
            format!("kubectl describe namespace {}", argument(id.namespace)),
        )],
        Some(Cause::Gated) if case.pod().gates.is_empty() => vec![manifest()],
        Some(Cause::NoScheduler) if !cluster.complete => {
            let chosen = (!case.pod().shown.has(Aspect::Scheduler)).then(|| {
                ask(
                    "Which scheduler the pod asks for:",
                    format!("{kubectl} get pod {own} -o jsonpath='{{.spec.schedulerName}}'"),
                )
            });
            let lease = if case.served {
                "kubectl -n kube-system get lease kube-scheduler -o yaml"
            } else {
                "kubectl get leases -A"
            };
            let alive = ask("Whether the scheduler is alive (it renews its lease every few seconds):", lease.into());
            let any_nodes = (case.world.node_count() == 0)
                .then(|| ask("Whether the cluster has nodes:", "kubectl get nodes".into()));
            chosen.into_iter().chain([alive]).chain(any_nodes).collect()
        }
        Some(Cause::NodesNotJoined) if case.events.iter().any(is_kubelet_error) => Vec::new(),
        Some(Cause::NodesNotJoined) if case.events.iter().any(|event| event.is(Signal::LaunchFailed)) => vec![events()],
        Some(Cause::NodesNotJoined | Cause::NoNodes) if !cluster.complete => vec![
            ask("Which nodes have joined:", "kubectl get nodes -o wide".into()),
            ask("On the missing machine, why its kubelet fails:", "journalctl -u kubelet --no-pager | tail -50".into()),
        ],
        Some(Cause::QuotedNodeStatus(_)) => vec![usage(), events()],
        Some(Cause::NoNewNode(..)) => vec![events()],
        Some(Cause::PendingDevices(_)) => vec![events(), devices()],
        Some(Cause::PendingClaim(_) | Cause::UnlistedClaim(_)) => vec![claim_events(), events()],
        Some(Cause::Reported(tally)) => {
            let first = match tally.reason {
                Reason::TooManyPods | Reason::Insufficient | Reason::Cordoned | Reason::NotReady => Some(usage()),
                Reason::NodeName
                | Reason::Taint
                | Reason::EnforcedAffinity
                | Reason::NodeAffinity
                | Reason::SpreadLabel => nodes_are_partial.then(nodes),
                Reason::VolumeCount => Some(ask(
                    "Each node's volume limit, and what is attached:",
                    "kubectl get csinodes,volumeattachments -o yaml".into(),
                )),
                Reason::ClaimUnbound => Some(claim_events()),
                reason if (Reason::ClaimMissing..=Reason::VolumeZone).contains(&reason) => Some(storage()),
                reason if reason >= Reason::DeviceClaim => Some(devices()),
                _ => Some(running()),
            };
            first.into_iter().chain(pod_is_partial.then(manifest)).chain(nodes_are_partial.then(nodes)).collect()
        }
        Some(Cause::Conflict(conflict)) => {
            let blames_labels = !conflict.narrowing.is_empty()
                && matches!(case.attempt.columns[conflict.blocker].demand, Demand::Label(_));
            (blames_labels
                && case.pod().meta.live
                && !cluster.complete
                && !cluster.namespaces.contains_key(&id.namespace))
            .then(namespace)
            .into_iter()
            .collect()
        }
        Some(Cause::Undecided) if case.subject.source == crate::diagnose::Source::Hearsay => {
            vec![ask(
                "The pods that are waiting:",
                "kubectl get pods -A --field-selector status.phase=Pending -o yaml".into(),
            )]
        }
        _ => Vec::new(),
    };
    if case.outcome == Outcome::Unknown && case.subject.source != crate::diagnose::Source::Hearsay {
        all.extend(
            (case.pod().meta.live && case.events.is_empty() && case.pod().meta.form < Form::Describe).then(events),
        );
        all.extend((case.world.node_count() == 0).then(nodes));
        all.extend(doubts(case).filter_map(|demand| match demand {
            Demand::Unseen(Unseen::Pod(_)) | Demand::Tolerate(_) => Some(manifest()),
            Demand::Unseen(Unseen::RuntimeClass(class)) => Some(ask(
                "What its runtime class adds:",
                format!("kubectl get runtimeclass {} -o yaml", argument(class)),
            )),
            Demand::Unseen(Unseen::Unsimulated(_)) => Some(events()),
            Demand::Unseen(Unseen::DeviceClaim(_) | Unseen::DeviceClass(_))
            | Demand::Devices(_)
            | Demand::AllocatedDevices(_) => Some(devices()),
            Demand::Unseen(Unseen::NodeTaints)
            | Demand::Uncordoned
            | Demand::Label(_)
            | Demand::Expression(_)
            | Demand::AnyTerm(_)
            | Demand::ProfileAffinity(_) => Some(nodes()),
            Demand::Resource(..) => Some(if nodes_are_partial { usage() } else { running() }),
            Demand::HostPort(_)
            | Demand::Spread(_)
            | Demand::PodAffinity
            | Demand::PodAntiAffinity(_)
            | Demand::ExistingAntiAffinity => Some(running()),
            Demand::VolumeSlots(_) => Some(ask("Each node's volume limit:", "kubectl get csinodes -o yaml".into())),
            _ => (!cluster.complete).then(storage),
        }));
    }
    let mut distinct: Vec<Missing> = Vec::new();
    all.into_iter().for_each(|missing| distinct.extend((!distinct.contains(&missing)).then_some(missing)));
    distinct.truncate(MOST_QUESTIONS);
    distinct
}
