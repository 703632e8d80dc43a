//! Likely causes, worded as guesses.

use super::blocker::taint_advice;
use super::demand::{code_of, has, label};
use super::{finding, node_names};
use crate::explain::Case;
use crate::explain::facts::{Column, Demand};
use crate::model::*;
use crate::quote::code;
use crate::render::Finding;

pub fn suspect(case: &Case, column: &Column) -> Finding {
    let is_closed = |&node: &usize| match &column.demand {
        Demand::Tolerate(taint) => case.world.node(node).taints.iter().any(|own| own.same_as(taint)),
        _ => case.world.node(node).cordoned == Some(true),
    };
    let nodes: Vec<_> = (0..case.world.node_count()).filter(is_closed).collect();
    let advice = if let Demand::Tolerate(taint) = &column.demand { taint_advice(&taint.key) } else { "" };
    let text = format!(
        "The likely cause is {} on {}, unless the pod tolerates it, which the input does not show.",
        label(case, &column.demand),
        node_names(case, &nodes)
    );
    finding(code_of(&column.demand), [text, advice.into()], nodes.iter().map(|&node| has(case, column, node).1))
}

pub fn quoted_node_status(event: &Event) -> Finding {
    let (cause, meaning) = match event.phrase.as_str() {
        "NotReady" => ("node-not-ready", "Such a node is tainted, and takes no ordinary pods until it recovers."),
        _ => ("node-cordoned", "That is a cordon, which keeps new pods off a node."),
    };
    let text = format!(
        "The text mentions nodes that are {}. {meaning} Whether that stops the pod is not shown.",
        code(&event.phrase)
    );
    finding(cause, [text], [event.at])
}

pub fn pending_devices(event: &Event) -> Finding {
    let claim = code(event.signal().map(|signal| signal.1).unwrap_or_default());
    let text = format!(
        "The likely cause is that the device claim {claim} is pending: no matching device is free, or its resource driver has not allocated one."
    );
    finding("resource-claim", [text], [event.at])
}

pub fn one_on_each_node() -> Finding {
    let text = "Each usable node already runs exactly one of its replicas. The likely cause is a required pod anti-affinity, or else a host port.";
    finding("pod-anti-affinity", [text.into()], [])
}
