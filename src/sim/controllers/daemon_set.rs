//! DaemonSet: one pod on each node that it selects, replaced a few nodes at a time.

use std::rc::Rc;

use super::template::{daemon_pod, pin_to_node, runs_on};
use super::{Act, Member, Set, View};
use crate::model::*;
use crate::sim::Order;

pub fn sync(set: &mut Set, view: &View, order: &mut Order) -> Vec<Act> {
    let (world, strategy, daemon) = (view.world, set.workload.strategy, daemon_pod(&set.workload));
    let mut on_node: Vec<[Option<&Member>; 2]> = vec![[None; 2]; world.node_count()];
    for member in set.members.iter().filter(|member| member.slot < world.node_count()) {
        on_node[member.slot][usize::from(member.is_current)] = Some(member);
    }
    // A taint keeps new pods off a node, and leaves the one that is there.
    let is_wanted = |&node: &usize| {
        runs_on(&daemon, world.node(node)) || on_node[node][1].is_some_and(|own| view.is_ready(own.pod))
    };
    let (mut nodes, others): (Vec<_>, Vec<_>) = (0..world.node_count()).partition(is_wanted);
    order.shuffle(&mut nodes);
    set.wanted = nodes.len();
    let share = |portion: Option<Portion>, default| portion.map_or(default, |own| own.of(nodes.len() as u32, true));
    let surge = share(strategy.max_surge, 0);
    let leeway = if surge > 0 { surge } else { share(strategy.max_unavailable, 1).max(1) };
    let is_changing = |&&node: &&usize| match on_node[node] {
        [Some(old), new] => !view.is_ready(old.pod) || new.is_some(),
        [None, new] => surge == 0 && new.is_none_or(|new| !view.is_ready(new.pod)),
    };
    let (mut left, mut acts) = (leeway.saturating_sub(nodes.iter().filter(is_changing).count()), Vec::new());
    // The new template does not run everywhere that the old one did.
    let is_up = |node: &usize| world.node(*node).outage().is_none() && !strategy.on_delete;
    let unwanted =
        others.into_iter().filter(is_up).filter_map(|node| on_node[node][0]).filter(|old| view.is_active(old.pod));
    acts.extend(unwanted.map(|old| Act::Delete(old.pod)));
    for &node in &nodes {
        let create = || {
            pin_to_node(&daemon, world.node(node)).map(|pod| Act::Create {
                pod: Rc::new(pod),
                is_current: true,
                slot: node,
            })
        };
        acts.extend(match on_node[node] {
            [None, None] => create(),
            [Some(old), _] if strategy.on_delete || !view.is_active(old.pod) => None,
            [Some(old), Some(new)] => view.is_ready(new.pod).then_some(Act::Delete(old.pod)),
            [Some(old), None] if !view.is_ready(old.pod) => Some(Act::Delete(old.pod)),
            [Some(old), None] if left > 0 => {
                left -= 1;
                if surge > 0 { create() } else { Some(Act::Delete(old.pod)) }
            }
            _ => None,
        });
    }
    acts
}
