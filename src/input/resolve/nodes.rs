//! Facts about nodes that come without a name or a whole label key.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::merge::add_node;
use crate::input::notes::Notes;
use crate::model::*;

/// kubectl lists nodes in the same order every time, so as many nameless pieces as there are nodes line up.
pub fn node_pieces(cluster: &mut Cluster, notes: &Notes, guesses: &mut Vec<String>) {
    let pieces: Vec<_> = cluster.nodes.extract_if(.., |node| node.name().is_empty()).collect();
    if cluster.nodes.is_empty() {
        let mut nodes: Vec<Node> = Vec::new();
        for piece in &pieces {
            let overlaps = |node: &Node| {
                node.taints_shown && piece.taints_shown
                    || node.labels().whole && piece.labels().whole
                    || [
                        (&node.allocatable, &piece.allocatable),
                        (&node.capacity, &piece.capacity),
                        (&node.allocated, &piece.allocated),
                    ]
                    .iter()
                    .any(|(one, other)| !one.is_empty() && !other.is_empty())
            };
            match nodes.last_mut().filter(|node| !overlaps(node)) {
                Some(node) => add_node(node, piece, notes),
                None => nodes.push(Node::clone(piece)),
            }
        }
        for (position, mut node) in nodes.into_iter().enumerate() {
            node.meta.id.name =
                node.labels().value_of(HOSTNAME).unwrap_or_else(|| name(&format!("(node {})", position + 1)));
            cluster.nodes.push(Rc::new(node));
        }
    } else if pieces.len() == cluster.nodes.len() {
        cluster.nodes.iter_mut().zip(&pieces).for_each(|(node, piece)| add_node(Rc::make_mut(node), piece, notes));
        guesses.push("The node details without names are in the order of the node list.".into());
    } else {
        cluster.stray_nodes = pieces.iter().map(|piece| Node::clone(piece)).collect();
    }
}

/// Tables show a label under the last part of its key, and hide the host name label.
pub fn complete_node_labels(cluster: &mut Cluster, guesses: &mut Vec<String>) {
    if cluster.nodes.iter().all(|node| node.labels().whole) {
        return;
    }
    let pods = cluster
        .pods
        .iter()
        .filter(|pod| !pod.is_placed())
        .map(Rc::as_ref)
        .chain(cluster.workloads.iter().map(|w| &w.template));
    let mut wanted: Vec<Requirement> =
        cluster.storage.volumes.values().flat_map(|v| &v.affinity).flat_map(|a| a.requirements().cloned()).collect();
    for pod in pods {
        wanted.extend(pod.node_selector.iter().map(Requirement::equal_to));
        wanted.extend(pod.node_affinity.iter().flat_map(|affinity| affinity.requirements().cloned()));
        let terms = pod.affinity.required.iter().chain(&pod.anti_affinity.required).map(|term| term.topology_key);
        let exists = |key| Requirement { key, operator: Operator::Exists, values: Vec::new(), at: Place::default() };
        wanted.extend(terms.chain(pod.spread.iter().map(|spread| spread.topology_key)).map(exists));
    }
    let names: FxHashSet<_> = cluster.nodes.iter().map(|node| node.name()).collect();
    let hosts: Vec<_> = wanted.iter().filter(|requirement| requirement.key == HOSTNAME).collect();
    let by_name = !hosts.is_empty() && hosts.iter().flat_map(|host| &host.values).all(|value| names.contains(value));
    let full_key = |key: Name| match key.strip_prefix("*/") {
        Some(tail) => wanted
            .iter()
            .map(|r| r.key)
            .find(|key| key.rsplit('/').next().is_some_and(|last| last.eq_ignore_ascii_case(tail)))
            .unwrap_or_else(|| name(tail)),
        None => key,
    };
    let mut guessed = false;
    for node in cluster.nodes.iter_mut().filter(|node| !node.labels().whole).map(Rc::make_mut) {
        node.meta.labels.pairs.iter_mut().for_each(|label| label.key = full_key(label.key));
        node.meta.labels.absent.iter_mut().for_each(|key| *key = full_key(*key));
        if let Some(value) = node.seen_name().value().filter(|_| by_name && node.labels().value_of(HOSTNAME).is_none())
        {
            node.meta.labels.set(Label { key: name(HOSTNAME), value, at: node.meta.at.first_line() });
            guessed = true;
        }
    }
    guesses.extend(guessed.then(|| format!("Each node's `{HOSTNAME}` label is its name.")));
}
