//! The scheduler's part of the loop: one pod at a time, the most important first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::timeline::What;
use super::{Order, Run};
use crate::limits;
use crate::model::*;
use crate::scheduler::{self, Ask, Choice, Preemption, Profile};

/// With at most this many nodes, the scheduler looks at all.
const ALWAYS_SEARCHED: usize = 100;

#[derive(Default)]
pub(super) struct Queue {
    pub waiting: BinaryHeap<(i32, Reverse<usize>, usize)>,
    arrivals: usize,
    /// Pods that found no node, each with whether that is certain.
    pub parked: Vec<(usize, bool)>,
    ever_parked: FxHashSet<usize>,
    /// Where the search for the last pod stopped.
    next_node: usize,
    profiles: FxHashMap<Option<Name>, Option<Rc<Profile>>>,
}

impl Run {
    pub(super) fn enqueue(&mut self, pod: usize) {
        self.queue.arrivals += 1;
        self.queue.waiting.push((self.state.world.pod(pod).priority.unwrap_or(0), Reverse(self.queue.arrivals), pod));
    }

    pub(super) fn schedule(&mut self, position: usize) {
        let world = &*self.state.world;
        let pod = world.pod(position);
        if pod.is_placed() {
            return;
        }
        let luck = if matches!(self.order, Order::First) { 0 } else { 1 + self.order.pick(1 << 30) as u64 };
        let serving = || Profile::serving(world, pod).map(|profile| Rc::new(Profile { luck, ..profile }));
        let Some(profile) =
            self.queue.profiles.entry(pod.scheduler).or_insert_with(serving).clone().filter(|_| pod.gates.is_empty())
        else {
            return self.park(position, true);
        };
        let samples = self.roster.is_some() && world.node_count() > ALWAYS_SEARCHED;
        let (first, enough) = if samples { (self.queue.next_node, limits::SCORED_NODES) } else { (0, usize::MAX) };
        let Choice { fit, winners, visited } =
            scheduler::choose(Ask { world, pod, profile: &profile }, self.hidden_limits, first, enough);
        self.queue.next_node = first + visited;
        let Some(left) = self.effort.checked_sub(visited.max(limits::EFFORT_A_POD)) else {
            self.is_cut_short = true;
            return;
        };
        self.effort = left;
        if let Some(&node) = winners.get(self.order.pick(winners.len())) {
            self.state.bind(position, &profile, node);
            return self.start(position);
        }
        let priority = pod.priority.unwrap_or(0);
        if fit.is_no()
            && self.roster.is_some()
            && world.loads.iter().any(|load| load.lowest_priority.is_some_and(|lowest| lowest < priority))
        {
            self.preempt(position, &profile);
        }
        self.park(position, fit.is_no());
    }

    fn park(&mut self, pod: usize, is_certain: bool) {
        if self.queue.ever_parked.insert(pod) {
            self.record(What::Pending, pod);
        }
        self.queue.parked.push((pod, is_certain));
    }

    fn preempt(&mut self, position: usize, profile: &Profile) {
        self.refresh_budgets();
        let world = &*self.state.world;
        let (nominated, victims) =
            match scheduler::attempt(Ask { world, pod: world.pod(position), profile }, &[]).preemption {
                Some(Preemption::Planned(plan)) => (Some(world.node(plan.node).name()), plan.victims),
                Some(Preemption::Futile { .. }) => (None, Vec::new()),
                _ => return,
            };
        if world.pod(position).status.nominated_node != nominated {
            self.state.edit_pod(position, |pod| pod.status.nominated_node = nominated);
        }
        for victim in victims {
            self.state.edit_pod(victim, |pod| pod.status.being_preempted = true);
            self.delete(victim, What::Preempted);
        }
    }
}
