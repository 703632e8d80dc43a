//! Pending for reasons other than the filters.

use super::{count, finding, listed};
use crate::explain::events::by_suspicion;
use crate::explain::{Case, siblings};
use crate::model::*;
use crate::quote::code;
use crate::render::Finding;

const IMAGE: &str = "Check the image's name and tag, the `imagePullSecrets`, and that the node reaches the registry.";

pub fn placed(case: &Case) -> Finding {
    let pod = case.pod();
    let names_node =
        |signal: Signal| signal == Signal::Scheduled || signal.is_from_kubelet() && signal != Signal::KubeletRefused;
    let mut named = case
        .events
        .iter()
        .rev()
        .filter_map(Event::signal)
        .filter(|(signal, node)| names_node(*signal) && !node.is_empty());
    let node = pod.node_name.or_else(|| Some(named.next()?.1));
    let place = node.map_or_else(|| "its node".into(), code);
    let trouble = case.newest(Signal::is_from_kubelet);
    let waiting = pod.status.waiting.filter(|word| *word != "Running" && *word != "Pending");
    let (cause, next) = match (trouble, waiting) {
        _ if !pod.meta.live && pod.status.phase == Phase::NotShown && pod.node_name.is_some() => {
            (format!("`nodeName` names {place}, which bypasses the scheduler."), "")
        }
        (Some((event, signal, _)), _) => {
            let (what, next) = match signal {
                Signal::ImageTrouble => ("cannot pull the image", IMAGE),
                Signal::MountTrouble => (
                    "cannot attach or mount a volume",
                    "Check that the volume exists, that no other node holds it, and that its CSI driver runs on this one.",
                ),
                Signal::NetworkTrouble => (
                    "cannot set up the pod's sandbox or network",
                    "Check the CNI plugin's pod on that node, and that it has addresses left.",
                ),
                Signal::ConfigTrouble => {
                    ("lacks a Secret or ConfigMap", "Create it in the pod's namespace, or correct the reference.")
                }
                Signal::StartTrouble => ("cannot start a container", ""),
                _ => (
                    "refused the pod",
                    "the kubelet checks again what the scheduler did, and sees pods and devices that the scheduler may not have.",
                ),
            };
            (format!("the kubelet on {place} {what}: {}.", code(&event.message)), next)
        }
        (None, Some(word)) => {
            let next = match word.as_str() {
                "InvalidImageName" => {
                    "the `image` field is no valid reference: look at its value in the pod, as it was rendered."
                }
                _ if word.contains("Image") => IMAGE,
                _ => "",
            };
            (format!("the pod is in {} on {place}, so scheduling is not what holds it.", code(word)), next)
        }
        (None, None) if node.is_none() => ("scheduling is not what holds the pod.".into(), ""),
        (None, None) => (format!("the pod is on {place}, so scheduling is not what holds it."), ""),
    };
    let history = case.rejections().map(|(event, rejections)| {
        let reason = by_suspicion(rejections, pod).first().map(|tally| super::reason::clause(rejections, tally));
        let said = reason.map_or_else(|| "found no node".into(), |reason| format!("reported that {reason}"));
        let whose =
            if event.about.name.is_empty() { "earlier, or about another pod," } else { "before it was placed," };
        format!("{whose} the scheduler {said}. That can hold the next pod too.")
    });
    finding(
        "already-scheduled",
        [cause, next.into()].into_iter().chain(history),
        [trouble.map_or(pod.meta.at.first_line(), |found| found.0.at)],
    )
}

pub fn gated(case: &Case) -> Finding {
    let gates = &case.pod().gates;
    let named = listed(gates.iter().map(|gate| code(gate.0)));
    let which = if gates.is_empty() { "a scheduling gate".into() } else { format!("the scheduling gate {named}") };
    let sentences = [
        format!("the pod has {which}, and the scheduler ignores a gated pod."),
        "the controller that set the gate has to remove it.".into(),
    ];
    finding("scheduling-gate", sentences, gates.iter().map(|gate| gate.1))
}

pub fn no_scheduler(case: &Case) -> Finding {
    let (pod, scheduler) = (case.pod(), case.pod().scheduler_name());
    // What is said of one replica is said of all.
    let who =
        if pod.id().name.is_empty() || siblings::waiting(case) > 1 { "the pod".into() } else { code(pod.id().name) };
    let unseen = pod.status.never_attempted.then(|| {
        // A piece without the pod's name may have lost the conditions too.
        let condition = if pod.id().name.is_empty() { "" } else { " and no `PodScheduled` condition" };
        format!("no scheduler seems to have looked at {who}, which has no events{condition}.")
    });
    let advice = match () {
        () if case.served && pod.shown.has(Aspect::Scheduler) => "the pod asks for the default scheduler, so kube-scheduler is probably not running in this cluster.".into(),
        () if case.served => {
            "either kube-scheduler is not running in this cluster, or the pod's `schedulerName` names another scheduler that is not.".into()
        }
        () if case.world.cluster.complete => {
            format!("the pod's `schedulerName` is {}, and no scheduler in the input answers to that.", code(scheduler))
        }
        () => format!(
            "the pod's `schedulerName` is {}, so kube-scheduler ignores it.",
            code(scheduler)
        ),
    };
    let prefix = if case.served { "kube-scheduler" } else { scheduler };
    let failing = case
        .world
        .cluster
        .pods
        .iter()
        .find(|own| own.id().name.starts_with(prefix) && own.status.waiting.is_some_and(|word| word != "Running"));
    let failing = failing.and_then(|own| {
        Some((
            format!("that scheduler's pod {} is in {}.", code(own.id().name), code(own.status.waiting?)),
            own.meta.at,
        ))
    });
    let down = case.newest(|signal| signal == Signal::SchedulerDown).map(|(event, ..)| {
        (
            format!(
                "the scheduler is in trouble: {}.",
                code(event.phrase.split_whitespace().collect::<Vec<_>>().join(" "))
            ),
            event.at,
        )
    });
    let (signs, places): (Vec<_>, Vec<_>) = failing.into_iter().chain(down).unzip();
    finding(
        "no-scheduler",
        unseen.into_iter().chain([advice]).chain(signs),
        [pod.meta.at.first_line()].into_iter().chain(places),
    )
}

pub fn no_nodes(case: &Case) -> Finding {
    let said = case.newest(|signal| signal == Signal::NoNodes).map(|found| found.0.at);
    if case.world.node_count() > 0 {
        let shown = count(case.world.node_count(), "node");
        let cause = format!("the scheduler had no node at all when it wrote its message, but the input shows {shown}.");
        return finding(
            "no-nodes",
            [cause, "the message may be old, and the pod's events have the newest.".into()],
            said,
        );
    }
    let (cause, doubt) = match said {
        Some(_) => ("the cluster has no nodes at all.", ""),
        None => (
            "the input is marked as the whole cluster, and has no nodes at all.",
            "If it is only a part, take that mark off.",
        ),
    };
    let next =
        "If machines are running, their kubelets have not registered: check the node group and the kubelet's log.";
    finding("no-nodes", [cause, doubt, next].map(String::from), said)
}

pub fn no_eligible_node() -> Finding {
    let text = "the DaemonSet's selector and tolerations leave no node, so it creates no pod.";
    finding("node-selector", [text.into()], [])
}

pub fn on_dead_node(case: &Case) -> Finding {
    let cause = format!("the node {} is down.", code(case.pod().node_name.unwrap_or_default()));
    let why = "a StatefulSet makes no replacement until that node is back, is deleted, or has the taint `node.kubernetes.io/out-of-service`.";
    finding("node-not-ready", [cause, why.into()], [case.pod().meta.at.first_line()])
}

/// For a pod on a node that is down, the rest of the answer is about its replacement.
pub fn replaced(case: &Case) -> Option<Finding> {
    let own = case.subject.written(&case.world.cluster).filter(|pod| pod.status.node_is_down && pod.awaits_node())?;
    let text = format!(
        "this pod is on {}, which is down, so it serves nothing and will be evicted. The answer is about its replacement.",
        code(own.node_name?)
    );
    Some(finding("node-not-ready", [text], [own.meta.at.first_line()]))
}
