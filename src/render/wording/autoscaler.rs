//! New nodes that do not come, and why.

use super::finding;
use super::objection::objections;
use crate::explain::{Case, Cause};
use crate::model::*;
use crate::quote::code;
use crate::render::Finding;

pub fn is_kubelet_error(event: &Event) -> bool {
    event.message.starts_with("failed to run Kubelet: ") && !event.message.ends_with('…')
}

pub fn not_joined(case: &Case) -> Finding {
    if let Some((event, ..)) = case.newest(|signal| signal == Signal::LaunchFailed) {
        let said = code(event.message.trim_end_matches('.'));
        let text = format!("a node was asked for, but the cloud did not provide one: {said}");
        return finding("nodes-not-joined", [text], [event.at]);
    }
    let (failed, asked) = (failure_to_join(case), case.newest(|signal| signal == Signal::ScaleUp));
    let started = asked.map_or_else(
        || "new machines were started, but they have not joined the cluster".into(),
        |found| format!("the autoscaler asked for new nodes ({}), but they have not joined the cluster", code(found.2)),
    );
    let host =
        failed.filter(|found| !found.1.is_empty()).map_or_else(String::new, |found| format!(" on {}", code(found.1)));
    let clauses = match failed {
        Some((event, _)) if is_kubelet_error(event) => {
            [format!("the kubelet{host} exits as it starts: {}", code(&event.message)), started]
        }
        Some((event, _)) => [started, format!("the log or event says {}{host}", code(&event.message))],
        None => [started, String::new()],
    };
    finding(
        "nodes-not-joined",
        clauses,
        failed.map(|found| found.0.at).into_iter().chain(asked.map(|found| found.0.at)),
    )
}

/// The most telling sign, with its machine.
fn failure_to_join(case: &Case) -> Option<(&Event, Name)> {
    let signs = case.events.iter().filter(|event| event.is(Signal::NodeNotJoined));
    signs
        .filter_map(|event| Some((event, event.signal()?.1)))
        .max_by_key(|sign| (is_kubelet_error(sign.0), !sign.1.is_empty()))
}

pub fn next_step(case: &Case) -> &'static str {
    match case.newest(|signal| signal == Signal::LaunchFailed) {
        Some((event, ..)) if event.phrase.starts_with("Pod provisioning") || event.phrase.contains("Fargate") => {
            "On Fargate, check the profile's pod execution role, and that its subnets reach the API server and the image registry."
        }
        Some((event, ..)) if ["IP space", "IP_SPACE", "ip.space"].iter().any(|word| event.message.contains(word)) => {
            "The subnet has no addresses left for a node and its pods. Add a range, or use node pools with fewer pods a node."
        }
        Some(_) => "Check the cloud account's quotas, and whether the zone has machines of that type.",
        None if failure_to_join(case).is_some_and(|found| is_kubelet_error(found.0)) => {
            "Correct what the kubelet's error names, in the node pool's template or the autoscaler's configuration. The pod needs no change."
        }
        None => "Look at the new machine's boot and kubelet logs, its credentials, and its route to the API server.",
    }
}

pub fn verdict(case: &Case) -> Option<Finding> {
    let is_told = case.causes.iter().any(|cause| matches!(cause, Cause::NodesNotJoined | Cause::NoNewNode(..)));
    let newest = case.newest(|signal| matches!(signal, Signal::ScaleUp | Signal::NoScaleUp | Signal::PoolRefused));
    let event = case.scaling.denial.as_ref().or(newest.map(|own| own.0)).filter(|_| !is_told)?;
    let said = code(event.message.trim_end_matches([':', '.']));
    let sentences = match event.signal()? {
        (Signal::ScaleUp, asked) => vec![format!(
            "the autoscaler has asked for new capacity ({}). If no node appears within minutes, it failed to start or to join.",
            code(asked)
        )],
        (Signal::LaunchFailed, _) => vec![format!("a node was asked for, but the cloud did not provide one: {said}.")],
        // It is the word of an autoscaler that has no part in the launch.
        _ if case.outcome.fits() || case.waits_for_a_claim() => return None,
        _ => refusal(event),
    };
    Some(finding("autoscaler", sentences, [event.at]))
}

/// What it means and what to change, and then the message itself.
pub fn refusal(event: &Event) -> Vec<String> {
    let (who, said) = (
        if event.is(Signal::PoolRefused) { "Karpenter" } else { "the autoscaler" },
        code(event.message.trim_end_matches([':', '.'])),
    );
    match objections(event) {
        none if none.is_empty() => vec![format!("{who} will not add a node for the pod: {said}.")],
        mut sentences => {
            sentences.push(format!("{who} says {said}."));
            sentences
        }
    }
}
