//! InterPodAffinity: preferences between the pod and the running pods, in both directions.

use rustc_hash::FxHashMap;

use crate::model::*;
use crate::scheduler::Ask;
use crate::scheduler::filters::inter_pod_affinity::{matches, matching_pods};

pub fn score(ask: Ask, nodes: &[usize]) -> Option<Vec<i64>> {
    let (world, config) = (ask.world, &ask.profile.config);
    if config.ignores_existing_preferences && preferences(ask.pod).next().is_none() {
        return None;
    }
    let mut by_key = FxHashMap::<Name, Vec<i64>>::default();
    let mut credit = |term: &PodTerm, other: usize, weight: i64| {
        let domains = world.domains(term.topology_key);
        if let Some(domain) = world.host(other).and_then(|node| domains.position(node)) {
            by_key.entry(term.topology_key).or_insert_with(|| vec![0; domains.values.len()])[domain] += weight;
        }
    };
    for (term, weight) in preferences(ask.pod) {
        matching_pods(ask, term).into_iter().for_each(|other| credit(term, other, weight));
    }
    let hard_weight = config.hard_affinity_weight.unwrap_or(1);
    for other in world.term_holders(ask.pod.labels()) {
        let owner = world.pod(other);
        let required = owner.affinity.required.iter().filter(|_| hard_weight > 0).map(|term| (term, hard_weight));
        let about_us =
            preferences(owner).chain(required).filter(|(term, _)| matches(world, term, owner, ask.pod).is_yes());
        about_us.for_each(|(term, weight)| credit(term, other, weight));
    }
    by_key.keys().next()?;
    let mut sums = vec![0; nodes.len()];
    for (&key, credits) in &by_key {
        let domains = world.domains(key);
        sums.iter_mut()
            .zip(nodes)
            .for_each(|(sum, &node)| *sum += domains.position(node).map_or(0, |domain| credits[domain]));
    }
    let (lowest, highest) = (*sums.iter().min()?, *sums.iter().max()?);
    let scale = |sum: i64| {
        if highest == lowest { 0 } else { (100.0 * ((sum - lowest) as f64 / (highest - lowest) as f64)) as i64 }
    };
    Some(sums.into_iter().map(scale).collect())
}

fn preferences(pod: &Pod) -> impl Iterator<Item = (&PodTerm, i64)> {
    let toward = pod.affinity.preferred.iter().map(|preferred| (&preferred.term, preferred.weight));
    toward.chain(pod.anti_affinity.preferred.iter().map(|preferred| (&preferred.term, -preferred.weight)))
}
