//! NodeResourcesBalancedAllocation: the node's resources should fill up evenly.

use crate::model::*;
use crate::scheduler::{Ask, Counting, request};

pub fn score(ask: Ask, nodes: &[usize]) -> Option<Vec<i64>> {
    let (rules, configured) = (&ask.world.rules, &ask.profile.config.balanced_resources);
    let resources = if configured.is_empty() { &[Resource::Cpu, Resource::Memory][..] } else { configured };
    let asked = resources.iter().map(|&resource| (resource, request(rules, ask.pod, resource, Counting::Real)));
    let asked: Vec<_> =
        asked.filter(|&(resource, amount)| amount > 0 || !matches!(resource, Resource::Other(_))).collect();
    if rules.balance_skips_empty_pods && asked.iter().all(|entry| entry.1 == 0) {
        return None;
    }
    let mut shares = Vec::new();
    let mut balance = |node: usize, with_pod: bool| {
        let load = &ask.world.loads[node];
        shares.clear();
        for &(resource, amount) in asked.iter().filter(|entry| load.allocatable.get(entry.0) > 0) {
            let requested = load.requested.get(resource).saturating_add(if with_pod { amount } else { 0 });
            shares.push((requested as f64 / load.allocatable.get(resource) as f64).min(1.0));
        }
        ((1.0 - deviation(&shares)) * 100.0) as i64
    };
    let score_node = |&node: &usize| match balance(node, true) {
        after if rules.balance_scores_the_change => 50 + (50 + after - balance(node, false)) / 2,
        after => after,
    };
    Some(nodes.iter().map(score_node).collect())
}

fn deviation(shares: &[f64]) -> f64 {
    match *shares {
        [] | [_] => 0.0,
        [one, other] => ((one - other) / 2.0).abs(),
        _ => {
            let mean = shares.iter().sum::<f64>() / shares.len() as f64;
            (shares.iter().map(|share| (share - mean) * (share - mean)).sum::<f64>() / shares.len() as f64).sqrt()
        }
    }
}
