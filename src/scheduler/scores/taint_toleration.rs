//! TaintToleration: fewer untolerated PreferNoSchedule taints is better.

use super::normalize;
use crate::scheduler::Ask;

pub fn score(ask: Ask, nodes: &[usize]) -> Option<Vec<i64>> {
    let disliked: Vec<_> =
        ask.world.taints.iter().map(|taint| !taint.repels() && ask.pod.tolerates(taint).is_no()).collect();
    let count = |&node: &usize| ask.world.loads[node].taints.iter().filter(|&&taint| disliked[taint]).count() as i64;
    Some(normalize(nodes.iter().map(count).collect()).into_iter().map(|score| 100 - score).collect())
}
