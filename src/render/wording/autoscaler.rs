//! New nodes that do not come, and why.

use super::blocker::capitalised;
use super::finding;
use crate::explain::node_pool::{Exclusion, exclusions};
use crate::explain::{Case, Cause, Outcome};
use crate::model::*;
use crate::quote::code;
use crate::render::Finding;

pub fn is_kubelet_error(event: &Event) -> bool {
    event.message.starts_with("failed to run Kubelet: ") && !event.message.ends_with('…')
}

pub fn not_joined(case: &Case) -> Finding {
    if let Some((event, ..)) = case.newest(|signal| signal == Signal::LaunchFailed) {
        let text = format!(
            "A node was asked for, but the cloud did not provide one: {}.",
            code(event.message.trim_end_matches('.'))
        );
        let next = match event.phrase.starts_with("Pod provisioning") {
            true => {
                "On Fargate, check the profile's pod execution role, and that its subnets reach the API server and the image registry."
            }
            false => "Check the cloud account's quotas, and whether the zone has machines of that type.",
        };
        return finding("nodes-not-joined", [text, next.into()], [event.at]);
    }
    let signs = case.events.iter().filter_map(|event| event.signal().map(|(signal, host)| (event, signal, host)));
    let failed = signs
        .filter(|sign| sign.1 == Signal::NodeNotJoined)
        .max_by_key(|sign| (is_kubelet_error(sign.0), !sign.2.is_empty()));
    let asked = case.newest(|signal| signal == Signal::ScaleUp);
    let text = asked.map_or_else(
        || "New machines were started, but they have not joined the cluster.".into(),
        |found| {
            format!("The autoscaler asked for new nodes ({}), but they have not joined the cluster.", code(found.2))
        },
    );
    let host =
        failed.filter(|found| !found.2.is_empty()).map_or_else(String::new, |found| format!(" on {}", code(found.2)));
    let said = code(failed.map_or("", |found| &found.0.message));
    let next = if failed.is_some_and(|found| is_kubelet_error(found.0)) {
        format!(
            "The kubelet{host} exits as it starts: {said}. Correct what this error names, in the node pool's template or the autoscaler's configuration. The pod needs no change."
        )
    } else {
        format!(
            "The log or event says {said}{host}. Look at the new machine's boot and kubelet logs, its credentials, and its route to the API server."
        )
    };
    finding("nodes-not-joined", [text, next], failed.into_iter().chain(asked).map(|found| found.0.at))
}

pub fn verdict(case: &Case) -> Option<Finding> {
    let is_told = case.causes.iter().any(|cause| matches!(cause, Cause::NodesNotJoined | Cause::NoNewNode(..)));
    let (event, signal, detail) =
        case.newest(|signal| matches!(signal, Signal::ScaleUp | Signal::NoScaleUp | Signal::PoolRefused) && !is_told)?;
    let text = match signal {
        Signal::ScaleUp => format!(
            "the autoscaler has asked for new capacity ({}). If no node appears within minutes, it failed to start or to join.",
            code(detail)
        ),
        Signal::PoolRefused => format!("Karpenter will not launch a node for it: {}.", code(&event.message)),
        _ if event.phrase.contains("max ") && event.quoted_reason.is_some() => format!(
            "the autoscaler will not add a node: some node groups are at their maximum size, and the others would not take it: {}.",
            code(&event.message)
        ),
        _ if event.phrase.contains("max ") => format!(
            "the autoscaler cannot help, because a node group is at its maximum size: {}.",
            code(&event.message)
        ),
        _ => format!("the autoscaler will not add a node for it: {}.", code(event.message.trim_end_matches(':'))),
    };
    let backoff = case.events.iter().any(|event| event.phrase.contains("in backoff")).then(|| {
        "A node group was in backoff, which means that an earlier scale-up failed: the autoscaler's log says why."
            .to_owned()
    });
    Some(finding("autoscaler", [capitalised(text)].into_iter().chain(backoff), [event.at]))
}

pub fn node_pools(case: &Case) -> Vec<Finding> {
    let pools = case
        .world
        .cluster
        .node_pools
        .iter()
        .filter(|_| case.outcome != Outcome::Schedulable && case.admitted.refusal.is_none());
    let explain = |pool: &NodePool| {
        let reason = |exclusion: Exclusion| match exclusion {
            Exclusion::Taint(taint) => (format!("the pod does not tolerate its taint {}", code(taint)), taint.at),
            Exclusion::Contradiction(wanted, own) => {
                (format!("it requires {}, and the pod needs {}", code(&own), code(wanted)), own.at)
            }
            Exclusion::UndefinedLabel(wanted) => {
                (format!("it does not define the label in {}", code(&wanted)), wanted.at)
            }
            Exclusion::Limit { limit, used } => {
                (format!("{used} of its limit of {} {} is used", limit.quantity, code(limit.resource)), limit.at)
            }
        };
        let (reasons, places): (Vec<_>, Vec<_>) =
            exclusions(&case.world.rules, pool, case.pod()).into_iter().map(reason).unzip();
        let own = if pool.meta.id.name.is_empty() {
            "The NodePool".into()
        } else {
            format!("The NodePool {}", code(pool.meta.id.name))
        };
        let text = if reasons.is_empty() {
            format!(
                "{own} does not shut the pod out by its requirements, taints or limits. Instance types are not checked."
            )
        } else {
            format!("{own} cannot launch a node for it: {}.", reasons.join("; "))
        };
        finding("node-pool", [text], places)
    };
    pools.take(10).map(explain).collect()
}
