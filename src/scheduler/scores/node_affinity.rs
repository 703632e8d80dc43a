//! NodeAffinity: the weights of the preferred terms that a node matches.

use super::normalize;
use crate::scheduler::Ask;

pub fn score(ask: Ask, nodes: &[usize]) -> Option<Vec<i64>> {
    let preferences = || ask.pod.preferred_nodes.iter().chain(&ask.profile.config.added_preferences);
    preferences().next()?;
    let weight = |&node: &usize| {
        let node = ask.world.node(node);
        let matching =
            preferences().filter(|preference| preference.term.matches(node.seen_name(), node.labels()).is_yes());
        matching.map(|preference| preference.weight).sum()
    };
    Some(normalize(nodes.iter().map(weight).collect()))
}
