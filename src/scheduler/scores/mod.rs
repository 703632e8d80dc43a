//! One file for each score plugin. Each gives every feasible node 0 to 100, or is skipped.

mod balanced_allocation;
mod dynamic_resources;
mod image_locality;
mod inter_pod_affinity;
mod node_affinity;
mod node_resources_fit;
mod pod_topology_spread;
mod taint_toleration;

use super::{Ask, Plugin};

#[derive(Clone, Default)]
pub struct Ranking {
    /// The feasible nodes. `totals` and each column follow their order.
    pub nodes: Vec<usize>,
    pub totals: Vec<i64>,
    pub columns: Vec<ScoreColumn>,
    /// The node that preemption promised the pod, which wins unscored if it fits.
    pub nominated: Option<usize>,
}

#[derive(Clone)]
pub struct ScoreColumn {
    pub plugin: Plugin,
    pub weight: i64,
    pub scores: Vec<i64>,
}

impl Ranking {
    /// The scheduler picks among these at random.
    pub fn winners(&self) -> Vec<usize> {
        let best = self.totals.iter().max();
        let top = self.nodes.iter().zip(&self.totals).filter(|entry| Some(entry.1) == best).map(|entry| *entry.0);
        self.nominated.map_or_else(|| top.collect(), |node| vec![node])
    }
}

pub(super) fn rank(ask: Ask, nodes: Vec<usize>) -> Ranking {
    let mut totals = vec![0i64; nodes.len()];
    let mut columns = Vec::new();
    for entry in &ask.profile.scores {
        let scores = match entry.term {
            Plugin::TaintToleration => taint_toleration::score(ask, &nodes),
            Plugin::NodeAffinity => node_affinity::score(ask, &nodes),
            Plugin::NodeResourcesFit => node_resources_fit::score(ask, &nodes),
            Plugin::PodTopologySpread => pod_topology_spread::score(ask, &nodes),
            Plugin::InterPodAffinity => inter_pod_affinity::score(ask, &nodes),
            Plugin::DynamicResources => dynamic_resources::score(ask, &nodes),
            Plugin::NodeResourcesBalancedAllocation => balanced_allocation::score(ask, &nodes),
            Plugin::ImageLocality => image_locality::score(ask, &nodes),
            _ => None,
        };
        let Some(scores) = scores else { continue };
        totals.iter_mut().zip(&scores).for_each(|(total, score)| *total += score * entry.weight);
        columns.push(ScoreColumn { plugin: entry.term, weight: entry.weight, scores });
    }
    let nominated = ask.pod.status.nominated_node.and_then(|name| ask.world.node_position(name));
    Ranking { nominated: nominated.filter(|node| nodes.contains(node)), nodes, totals, columns }
}

/// Scales so that the highest is 100.
fn normalize(raw: Vec<i64>) -> Vec<i64> {
    let highest = raw.iter().copied().max().unwrap_or(0);
    if highest <= 0 { vec![0; raw.len()] } else { raw.into_iter().map(|value| 100 * value / highest).collect() }
}
