//! NodeResourcesFit: how full the node would be, judged by the profile's strategy.

use crate::model::*;
use crate::scheduler::{Ask, Counting, request};

pub fn score(ask: Ask, nodes: &[usize]) -> Option<Vec<i64>> {
    let config = &ask.profile.config;
    let standard = [Resource::Cpu, Resource::Memory].map(|term| Weighted { weight: 1, term });
    let resources = if config.scored_resources.is_empty() { &standard[..] } else { &config.scored_resources };
    let asked = resources.iter().map(|r| (r, request(&ask.world.rules, ask.pod, r.term, Counting::AssumedByContainer)));
    let asked: Vec<_> = asked.filter(|(r, amount)| *amount > 0 || !matches!(r.term, Resource::Other(_))).collect();
    let shaped = matches!(config.strategy, ScoringStrategy::RequestedToCapacityRatio(_));
    let score_node = |&node: &usize| {
        let load = &ask.world.loads[node];
        let (mut sum, mut weights) = (0, 0);
        for &(&Weighted { weight, term: resource }, amount) in &asked {
            let used = match resource {
                Resource::Cpu => load.scored[0],
                Resource::Memory => load.scored[1],
                _ => load.requested.get(resource),
            };
            let allocatable = load.allocatable.get(resource);
            let Some(score) =
                (allocatable > 0).then(|| judge(&config.strategy, used.saturating_add(amount), allocatable))
            else {
                continue;
            };
            if score > 0 || !shaped {
                (sum, weights) = (sum + score * weight, weights + weight);
            }
        }
        match weights {
            0 => 0,
            _ if shaped => (sum as f64 / weights as f64).round() as i64,
            _ => sum / weights,
        }
    };
    Some(nodes.iter().map(score_node).collect())
}

fn judge(strategy: &ScoringStrategy, requested: i64, allocatable: i64) -> i64 {
    let percent =
        |part: i64| part.checked_mul(100).map_or_else(|| part / (allocatable / 100), |scaled| scaled / allocatable);
    let requested = requested.min(allocatable);
    match strategy {
        ScoringStrategy::LeastAllocated => percent(allocatable - requested),
        ScoringStrategy::MostAllocated => percent(requested),
        ScoringStrategy::RequestedToCapacityRatio(shape) => along(shape, percent(requested)),
    }
}

/// The broken line through the shape's points, whose scores run from 0 to 10.
fn along(shape: &[(i64, i64)], used: i64) -> i64 {
    match shape.iter().position(|point| used <= point.0) {
        None => shape.last().map_or(0, |point| point.1 * 10),
        Some(0) => shape[0].1 * 10,
        Some(next) => {
            let ((x0, y0), (x1, y1)) = (shape[next - 1], shape[next]);
            y0 * 10 + (y1 - y0) * 10 * (used - x0) / (x1 - x0)
        }
    }
}
