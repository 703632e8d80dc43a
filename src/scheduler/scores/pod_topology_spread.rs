//! PodTopologySpread: a domain with fewer of the pod's kind is better.

use crate::model::*;
use crate::scheduler::Ask;
use crate::scheduler::filters::pod_topology_spread::{Tally, constraints, matching_hosts};

pub fn score(ask: Ask, nodes: &[usize]) -> Option<Vec<i64>> {
    let soft: Vec<_> = constraints(ask).into_iter().filter(|spread| !spread.hard).collect();
    soft.first()?;
    // The built-in defaults must not punish clusters without zones, so they do not insist on their keys.
    let insists = !ask.pod.spread.is_empty() || ask.profile.config.default_spread.is_some();
    let needed: Vec<_> = soft.iter().filter(|_| insists).map(|spread| ask.world.domains(spread.topology_key)).collect();
    let scored: Vec<_> =
        nodes.iter().map(|&node| needed.iter().all(|domains| domains.position(node).is_some())).collect();
    let scored_nodes = || nodes.iter().zip(&scored).filter(|entry| *entry.1).map(|entry| *entry.0);
    let mut sums = vec![0.0; nodes.len()];
    for spread in &soft {
        let domains = ask.world.domains(spread.topology_key);
        let (counts, size) = if spread.topology_key == HOSTNAME {
            let mut counts = vec![0; ask.world.node_count()];
            matching_hosts(ask, spread).for_each(|node| counts[node] += 1);
            (counts, scored_nodes().count())
        } else {
            let tally = Tally::new(ask, spread, &needed);
            let mut seen = vec![false; domains.values.len() + 1];
            scored_nodes().for_each(|node| seen[domains.position(node).map_or(0, |domain| domain + 1)] = true);
            (
                (0..ask.world.node_count()).map(|node| tally.count_at(node)).collect(),
                seen.iter().filter(|&&seen| seen).count(),
            )
        };
        let weight = (size as f64 + 2.0).ln();
        for (sum, &node) in sums.iter_mut().zip(nodes).filter(|entry| domains.position(*entry.1).is_some()) {
            *sum += counts[node] as f64 * weight + (spread.max_skew - 1) as f64;
        }
    }
    let crowding: Vec<_> = sums.iter().zip(&scored).map(|(sum, scored)| scored.then_some(sum.round() as i64)).collect();
    let (lowest, highest) = (*crowding.iter().flatten().min()?, *crowding.iter().flatten().max()?);
    let scale = |own: i64| if highest <= 0 { 100 } else { 100 * (highest + lowest - own) / highest };
    Some(crowding.into_iter().map(|own| own.map_or(0, scale)).collect())
}
