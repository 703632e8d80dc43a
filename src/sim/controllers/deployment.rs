//! Deployment: moves the replicas from the old ReplicaSet to the new one, as its strategy allows.

use super::replica_set::scale;
use super::{Act, Set, View};
use crate::sim::Order;

pub fn sync(set: &mut Set, view: &View, order: &mut Order) -> Vec<Act> {
    let mut sizes = set.sizes.unwrap_or_else(|| first_sizes(set, view));
    loop {
        let next = next_sizes(set, view, sizes);
        if std::mem::replace(&mut sizes, next) == next {
            break;
        }
    }
    set.sizes = Some(sizes);
    let mut acts = scale(set, view, order, false, sizes[0]);
    acts.extend(scale(set, view, order, true, sizes[1]));
    acts
}

/// A new count of replicas is first given to the old ReplicaSet, if that is the only one with pods.
fn first_sizes(set: &Set, view: &View) -> [usize; 2] {
    match [false, true].map(|is_current| set.active(view, is_current).count()) {
        [old, 0] if old > 0 => [set.wanted, 0],
        sizes => sizes,
    }
}

fn next_sizes(set: &Set, view: &View, [old, new]: [usize; 2]) -> [usize; 2] {
    let (wanted, strategy) = (set.wanted, &set.workload.strategy);
    if set.workload.paused && old > 0 {
        return [old, new];
    }
    if strategy.recreate {
        let old_pods_are_gone = set.members.iter().all(|member| member.is_current);
        return [0, if old_pods_are_gone { wanted } else { new }];
    }
    let (surge, unavailable) = strategy.leeway(wanted as u32);
    let grown = (wanted + surge).saturating_sub(old).max(new).min(wanted);
    if grown != new {
        return [old, grown];
    }
    let ready =
        |is_current, size: usize| set.active(view, is_current).filter(|own| view.is_ready(own.pod)).count().min(size);
    let (old_ready, new_ready, floor) = (ready(false, old), ready(true, new), wanted.saturating_sub(unavailable));
    // Old pods that serve nothing go first, but only as far as the new ones that are ready allow.
    let most = (old + new_ready).saturating_sub(floor);
    let unhealthy = (old - old_ready).min(most);
    let healthy = (old_ready + new_ready).saturating_sub(floor).min(old - unhealthy);
    [old - unhealthy - if most > 0 { healthy } else { 0 }, new]
}
