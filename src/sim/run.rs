//! The one loop. Replicas, rollouts, spare room, new nodes and the check of a fix are questions put to it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::controllers::{
    Act, Member, Set, View, {self},
};
use super::{Evaluation, Order, State};
use crate::limits;
use crate::model::*;
use crate::scheduler::admission::{Admitted, admit};
use crate::scheduler::{HiddenLimits, World};

pub struct Run {
    pub state: State,
    /// The workloads whose controllers are at work.
    pub sets: Vec<Set>,
    /// The limit on effort was reached, so that some pods were never tried.
    pub is_cut_short: bool,
    pub hidden_limits: HiddenLimits,
    order: Order,
    /// How many more times a pod may be tried on a node.
    effort: usize,
    set_of: FxHashMap<usize, usize>,
    /// The sets whose pods have changed since their controller last looked.
    due: VecDeque<usize>,
    queue: BinaryHeap<(i32, Reverse<usize>, usize)>,
    queued: usize,
    /// Pods that found no node, each with whether that is certain.
    parked: Vec<(usize, bool)>,
    /// Something has moved since they were tried.
    has_moved: bool,
    starting: FxHashSet<usize>,
    waits: Vec<Wait>,
}

/// What takes seconds, while controllers and the scheduler take milliseconds.
#[derive(Clone, Copy)]
enum Wait {
    Start(usize),
    Stop(usize),
    /// Parked pods are tried again.
    Backoff,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Placed,
    Stuck,
    /// The input shows too little, or the limit on effort was reached.
    Undecided,
}

impl Run {
    pub fn new(world: &Rc<World>, order: Order, effort: usize) -> Self {
        Self {
            state: State::new(world),
            sets: Vec::new(),
            is_cut_short: false,
            hidden_limits: HiddenLimits::Doubt,
            order,
            effort,
            set_of: FxHashMap::default(),
            due: VecDeque::new(),
            queue: BinaryHeap::new(),
            queued: 0,
            parked: Vec::new(),
            has_moved: false,
            starting: FxHashSet::default(),
            waits: Vec::new(),
        }
    }

    /// Sets a workload's controller to work, and returns the position of its set.
    pub fn manage(&mut self, workload: &Rc<Workload>) -> usize {
        let (position, mut set) = (self.sets.len(), Set::new(&self.state.world, workload));
        // Those that wait are made again, since they may be from an earlier template.
        let world = &self.state.world;
        let waiting: Vec<_> = set.members.extract_if(.., |own| !world.pod(own.pod).is_placed()).collect();
        let doomed: Vec<_> =
            set.members.iter().map(|own| own.pod).filter(|&pod| world.pod(pod).status.node_is_down).collect();
        self.set_of.extend(set.members.iter().map(|member| (member.pod, position)));
        self.sets.push(set);
        waiting.into_iter().map(|member| member.pod).chain(doomed).for_each(|pod| self.delete(pod));
        self.wake(position);
        position
    }

    /// Creates one more pod and lets all settle. A pod that gets no node is taken back.
    pub fn try_pod(&mut self, pod: &Pod) -> Fate {
        let mark = self.state.mark();
        let position = match self.create(pod) {
            Ok(position) => position,
            Err(fate) => return fate,
        };
        self.settle();
        if self.state.world.is_seated(position) {
            return Fate::Placed;
        }
        let is_certain = self.parked.pop_if(|own| own.0 == position).is_some_and(|own| own.1);
        self.queue.clear();
        self.state.undo_to(mark);
        if is_certain { Fate::Stuck } else { Fate::Undecided }
    }

    /// Runs until nothing moves.
    pub fn settle(&mut self) {
        while !self.is_cut_short {
            let schedules = !self.queue.is_empty() && (self.due.is_empty() || self.order.pick(2) == 0);
            if let Some((.., pod)) = schedules.then(|| self.queue.pop()).flatten() {
                self.schedule(pod);
            } else if matches!(self.order, Order::First)
                && !self.waits.is_empty()
                && self.due.front().is_none_or(|&set| !self.sets[set].has_acted)
            {
                self.wait();
            } else if let Some(set) = self.due.swap_remove_front(self.order.pick(self.due.len())) {
                self.sync(set);
            } else if !self.waits.is_empty() {
                self.wait();
            } else {
                break;
            }
        }
    }

    fn wait(&mut self) {
        for wait in self.order.take_some(&mut self.waits) {
            match wait {
                Wait::Start(pod) => {
                    self.starting.remove(&pod);
                    self.wake_owner(pod);
                }
                Wait::Stop(pod) => self.remove(pod),
                Wait::Backoff => self.retry(),
            }
        }
    }

    fn retry(&mut self) {
        self.has_moved = false;
        let mut parked = std::mem::take(&mut self.parked);
        self.order.shuffle(&mut parked);
        parked.into_iter().for_each(|(pod, _)| self.enqueue(pod));
        (0..self.sets.len())
            .filter(|&set| self.sets[set].refused.is_some())
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|set| self.wake(set));
    }

    /// Notes that what was stuck may not be any more.
    fn moved(&mut self) {
        if !std::mem::replace(&mut self.has_moved, true) {
            self.waits.push(Wait::Backoff);
        }
    }

    fn wake(&mut self, set: usize) {
        if !std::mem::replace(&mut self.sets[set].is_due, true) {
            if self.sets[set].has_acted { self.due.push_front(set) } else { self.due.push_back(set) }
        }
    }

    fn wake_owner(&mut self, pod: usize) {
        self.set_of.get(&pod).copied().into_iter().for_each(|set| self.wake(set));
    }

    pub fn is_ready(&self, pod: usize) -> bool {
        View { world: &self.state.world, starting: &self.starting }.is_ready(pod)
    }

    fn sync(&mut self, position: usize) {
        let (set, view) = (&mut self.sets[position], View { world: &self.state.world, starting: &self.starting });
        (set.is_due, set.has_acted, set.refused) = (false, true, None);
        for act in controllers::sync(set, &view, &mut self.order) {
            match act {
                Act::Delete(pod) => self.delete(pod),
                Act::Create { .. } if self.sets[position].refused.is_some() => {}
                Act::Create { pod, is_current, slot } => {
                    let set = &mut self.sets[position];
                    if is_current && set.first.is_none() {
                        set.first = Some((self.state.world.clone(), pod.clone()));
                    }
                    match self.create(&pod) {
                        Ok(made) => {
                            self.set_of.insert(made, position);
                            self.sets[position].members.push(Member {
                                pod: made,
                                is_current,
                                slot,
                                written: Some(pod),
                            });
                        }
                        Err(_) => self.sets[position].refused = Some(pod),
                    }
                }
            }
        }
    }

    fn create(&mut self, pod: &Pod) -> Result<usize, Fate> {
        let admitted = admit(&self.state.world.cluster, pod);
        match (admitted.refusal, admitted.unseen_runtime) {
            (Some(_), _) => return Err(Fate::Stuck),
            (_, Some(_)) => return Err(Fate::Undecided),
            _ if pod.meta.live => {}
            _ => self.state.count_against_quotas(&admitted.pod, true),
        }
        let is_pinned = admitted.pod.node_name.is_some() && !pod.status.node_is_down;
        let status = PodStatus {
            nominated_node: pod.status.nominated_node.filter(|_| pod.meta.live),
            is_simulated: true,
            ..PodStatus::default()
        };
        let position =
            self.state.add_pod(Pod { node_name: admitted.pod.node_name.filter(|_| is_pinned), status, ..admitted.pod });
        if is_pinned {
            self.start(position)
        } else {
            self.enqueue(position)
        }
        Ok(position)
    }

    fn enqueue(&mut self, pod: usize) {
        self.queued += 1;
        self.queue.push((self.state.world.pod(pod).priority.unwrap_or(0), Reverse(self.queued), pod));
    }

    fn schedule(&mut self, position: usize) {
        let world = &self.state.world;
        if world.pod(position).is_placed() {
            return;
        }
        let Some(left) = self.effort.checked_sub(world.node_count().max(limits::EFFORT_A_POD)) else {
            self.is_cut_short = true;
            return;
        };
        self.effort = left;
        let evaluation = Evaluation::of_admitted(world, Admitted::as_it_is(world.pod(position)), self.hidden_limits);
        let landings = evaluation.landings();
        match landings.get(self.order.pick(landings.len())) {
            Some(&node) => {
                self.state.bind(position, evaluation, node);
                self.start(position);
            }
            None => self.parked.push((position, evaluation.attempt.fit().is_no())),
        }
    }

    fn start(&mut self, pod: usize) {
        self.starting.insert(pod);
        self.waits.push(Wait::Start(pod));
        self.moved();
    }

    /// A running pod takes a while to stop. On a node that is down, it never does.
    fn delete(&mut self, pod: usize) {
        let world = &self.state.world;
        let Some(host) = world.host(pod).filter(|_| world.is_seated(pod)) else { return self.remove(pod) };
        if world.node(host).outage().is_none() {
            self.waits.push(Wait::Stop(pod));
        }
        self.state.edit_pod(pod, |own| own.meta.deleting = true);
        self.wake_owner(pod);
        self.moved();
    }

    fn remove(&mut self, position: usize) {
        self.state.withdraw(position);
        self.parked.retain(|own| own.0 != position);
        self.wake_owner(position);
        if let Some(set) = self.set_of.remove(&position) {
            self.sets[set].members.retain(|member| member.pod != position);
        }
        self.moved();
    }

    /// The world as a set's first stuck pod finds it, with that pod as it was written.
    pub fn stuck(&self, set: usize) -> Option<(Rc<World>, Rc<Pod>)> {
        let (set, mut state) = (&self.sets[set], State::new(&self.state.world));
        let is_parked: FxHashSet<_> = self.parked.iter().map(|own| own.0).collect();
        let waiting: Vec<_> = set.members.iter().filter(|member| is_parked.contains(&member.pod)).collect();
        let first = waiting.iter().min_by_key(|member| !member.is_current).and_then(|member| member.written.clone());
        let pod = first.or(set.refused.clone())?;
        waiting.iter().for_each(|member| state.withdraw(member.pod));
        Some((state.world, pod))
    }
}
