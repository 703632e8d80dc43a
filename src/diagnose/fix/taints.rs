//! Remedies for cordons and taints.

use super::{Remedy, disturbs::*};
use crate::cluster::*;
use crate::diagnose::Case;
use crate::quote::code;

pub fn uncordon(node: Name) -> Vec<Remedy> {
    let cost = "Other pods can land there too. Find out first why it was cordoned.";
    vec![Remedy::new(A_NODE, format!("Uncordon {}", code(node)), cost, move |draft| draft.cordon(node, false))]
}

pub fn remedies(case: &Case, taint: Taint, node: usize) -> Vec<Remedy> {
    // A taint named after a device keeps the node for pods that use one.
    let device = Resource::named(&taint.key);
    let wastes_device =
        case.world.loads[node].allocatable.get(device) > 0 && case.pod().request_entry(device).is_none();
    let node = case.world.node(node).name();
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
        Purpose::Cordon => uncordon(node),
        Purpose::Reserved if wastes_device => {
            vec![tolerate(DRASTIC, "The pod then takes room on costly nodes whose devices it does not use.")]
        }
        Purpose::Reserved => vec![
            tolerate(THE_POD, "The pod can then use nodes that were set aside for something else."),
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
        Purpose::Leaving => Vec::new(),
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
