//! Remedies for cordons and taints.

use super::disturbs::*;
use super::selectors::is_close;
use super::{Kind, NO_COST, Remedy};
use crate::explain::{Case, twins};
use crate::model::*;
use crate::quote::code;

const SET_ASIDE: &str = "The pod can then use nodes that were set aside for something else.";

/// That node alone, and also one like it for each replica that waits.
pub fn uncordon(case: &Case, node: usize) -> Vec<Remedy> {
    let is_alike = |other: &usize| *other != node && case.fail_alike(*other, node);
    let waiting = case.still_to_place();
    let all = [node].into_iter().chain((0..case.world.node_count()).filter(is_alike)).take(waiting);
    let all: Vec<_> = all.map(|node| case.world.node(node).name()).collect();
    let remedy = |nodes: &[Name]| {
        let (title, cost) = match nodes {
            [only] => (
                format!("Uncordon {}", code(only)),
                "Other pods can land there too. Find out first why it was cordoned.",
            ),
            _ => (
                format!("Uncordon {} and {} more like it", code(nodes[0]), nodes.len() - 1),
                "Other pods can land there too. Find out first why they were cordoned.",
            ),
        };
        let (disturbance, nodes) = (A_NODE + u32::from(nodes.len() > 1), nodes.to_vec());
        Remedy::new(disturbance, title, cost, move |draft| nodes.iter().for_each(|&node| draft.cordon(node, false)))
            .of_kind(Kind::Uncordons)
    };
    [remedy(&all[..1])].into_iter().chain((all.len() > 1).then(|| remedy(&all))).collect()
}

/// The position of a toleration that matches no node's taint, and is a typing error away from this one.
pub fn misspelt_toleration(case: &Case, taint: &Taint) -> Option<usize> {
    let taints = || case.world.cluster.nodes.iter().flat_map(|node| &node.taints);
    case.pod().tolerations.iter().position(|own| {
        own.at.is_known()
            && is_close(own.key, taint.key)
            && (own.operator == Tolerance::Exists || is_close(own.value, taint.value))
            && own.effect.is_none_or(|effect| effect == taint.effect)
            && taints().all(|other| own.tolerates(other).is_no())
    })
}

fn respell(case: &Case, taint: Taint) -> Option<Remedy> {
    let position = misspelt_toleration(case, &taint)?;
    let wrong = case.pod().tolerations[position];
    let value = if wrong.operator == Tolerance::Exists { wrong.value } else { taint.value };
    let title =
        format!("Correct the toleration {} to {}", code(wrong), code(Toleration { key: taint.key, value, ..wrong }));
    Some(Remedy::on_pod(A_SLIP, title, NO_COST, move |pod| {
        let own = pod.tolerations.iter_mut().filter(|own| (own.key, own.value) == (wrong.key, wrong.value));
        own.for_each(|own| (own.key, own.value) = (taint.key, value));
    }))
}

pub fn remedies(case: &Case, taint: Taint, position: usize) -> Vec<Remedy> {
    // A taint named after a device keeps the node for pods that use one.
    let device = Resource::named(&taint.key);
    let wastes_device =
        case.world.loads[position].allocatable.get(device) > 0 && case.pod().request_entry(device).is_none();
    let has_taint = |node: usize| case.world.node(node).taints.iter().any(|own| own.same_as(&taint));
    let is_meant = case.attempt.columns.iter().any(|column| column.demand.is_selector())
        && !case.is_unselected(position)
        && (0..case.world.node_count()).all(|node| case.is_unselected(node) || has_taint(node));
    let node = case.world.node(position).name();
    let tolerate = |disturbance, cost: &str| {
        let toleration = if taint.value == UNSEEN_VALUE {
            Toleration::of_key(&taint.key, taint.effect)
        } else {
            Toleration::of(&taint)
        };
        Remedy::on_pod(disturbance, format!("Tolerate the taint {}", code(taint)), cost, move |pod| {
            pod.tolerations.push(toleration)
        })
    };
    let remove = |disturbance, title: String, cost: &str| {
        Remedy::new(disturbance, title, cost, move |draft| {
            draft.node(node, |node| node.taints.retain(|own| !own.same_as(&taint)))
        })
    };
    let untaint = format!("Remove the taint {} from {}", code(taint), code(node));
    match taint.purpose() {
        Purpose::Cordon => uncordon(case, position),
        Purpose::Reserved if let Some(correction) = respell(case, taint) => vec![correction],
        Purpose::Reserved if wastes_device => {
            let cost = "The pod then takes room on costly nodes whose devices it does not use.";
            vec![tolerate(if is_meant { DRASTIC } else { A_SAFEGUARD }, cost)]
        }
        // Replicas that run without the toleration show that the pod belongs elsewhere.
        Purpose::Reserved if !is_meant && twins::running(case).next().is_some() => vec![tolerate(DRASTIC, SET_ASIDE)],
        Purpose::Reserved => vec![
            tolerate(
                THE_POD,
                if is_meant { "None, if the pod is meant for the nodes that it selects." } else { SET_ASIDE },
            ),
            remove(A_NODE, untaint, "Any pod can then land on that node."),
        ],
        Purpose::ControlPlane => vec![
            remove(
                2 * DRASTIC,
                untaint,
                "Workloads then compete with the control plane. Usual only on a single-node or test cluster.",
            ),
            tolerate(A_SAFEGUARD, "The pod then competes with the control plane."),
        ],
        Purpose::Leaving | Purpose::SinglePod => Vec::new(),
        Purpose::Startup => {
            let title = format!("Get the agent running that lifts {} from {}", code(taint.key), code(node));
            vec![remove(A_NODE, title, "None. Removing the taint by hand would leave the node half set up.")]
        }
        _ => {
            let title = format!("Get {} healthy, so that {} is lifted", code(node), code(taint.key));
            vec![remove(
                A_NODE,
                title,
                "Removing this taint by hand does not help: the node's conditions and events say what is wrong.",
            )]
        }
    }
}
