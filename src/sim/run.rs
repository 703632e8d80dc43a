//! The one loop. Replicas, rollouts, spare room, new nodes and the check of a fix are questions put to it.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::autoscalers::Launch;
use super::controllers::{self, Act, Member, Set, View};
use super::queue::Queue;
use super::timeline::{Happening, What};
use super::{Order, Roster, State};
use crate::model::*;
use crate::scheduler::admission::admit;
use crate::scheduler::{HiddenLimits, World};

pub struct Run {
    pub state: State,
    /// The workloads whose controllers are at work.
    pub sets: Vec<Set>,
    /// The limit on effort was reached, so that some pods were never tried.
    pub is_cut_short: bool,
    pub hidden_limits: HiddenLimits,
    /// `None` where nobody will read it.
    pub timeline: Option<Vec<Happening>>,
    /// The nodes that autoscalers have added. `None` while they do not act.
    pub launches: Option<Vec<Launch>>,
    /// Pods that a drain has yet to evict.
    pub to_evict: BTreeSet<usize>,
    /// With it, a pod that is disturbed wakes its owner, and so pods may be preempted.
    pub(super) roster: Option<Rc<Roster>>,
    pub(super) adopted: FxHashSet<usize>,
    pub(super) order: Order,
    /// How many more times a pod may be tried on a node.
    pub(super) effort: usize,
    pub(super) set_of: FxHashMap<usize, usize>,
    /// The sets whose pods have changed since their controller last looked.
    pub(super) due: VecDeque<usize>,
    pub(super) queue: Queue,
    /// Something has moved since parked pods and evictions were last tried.
    pub(super) has_moved: bool,
    pub(super) starting: FxHashSet<usize>,
    pub(super) waits: Vec<Wait>,
    /// Pods that stand for one which was waiting in the input, with that one's name.
    pub(super) aliases: FxHashMap<usize, Id>,
}

/// What takes seconds, while controllers and the scheduler take milliseconds.
#[derive(Clone, Copy)]
pub(super) enum Wait {
    Start(usize),
    Stop(usize),
    /// Its toleration of a lost node runs out.
    Expire(usize),
    /// Parked pods and evictions are tried again.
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
        Self::on(State::new(world), order, effort)
    }

    pub(super) fn on(state: State, order: Order, effort: usize) -> Self {
        Self {
            state,
            timeline: None,
            launches: None,
            to_evict: BTreeSet::new(),
            roster: None,
            adopted: FxHashSet::default(),
            sets: Vec::new(),
            is_cut_short: false,
            hidden_limits: HiddenLimits::Doubt,
            order,
            effort,
            set_of: FxHashMap::default(),
            due: VecDeque::new(),
            queue: Queue::default(),
            has_moved: false,
            starting: FxHashSet::default(),
            waits: Vec::new(),
            aliases: FxHashMap::default(),
        }
    }

    /// Sets a workload's controller to work, and returns the position of its set.
    pub fn manage(&mut self, workload: &Rc<Workload>) -> usize {
        self.state.count_new_quotas();
        self.add_set(Set::new(&self.state.world, workload))
    }

    pub(super) fn add_set(&mut self, mut set: Set) -> usize {
        let position = self.sets.len();
        // Those that wait are made again, since they may be from an earlier template.
        let world = &self.state.world;
        let waiting: Vec<_> = set.members.extract_if(.., |own| !world.pod(own.pod).is_placed()).collect();
        let (kept, waiting): (Vec<_>, Vec<_>) =
            waiting.into_iter().partition(|own| set.keeps_waiting(world.pod(own.pod)));
        let is_unchanged = |pod: &&Pod| pod.exists() && set.workload.meta.live && set.has_like_pods();
        set.waited = waiting.iter().rev().map(|own| world.pod(own.pod)).filter(is_unchanged).map(Pod::id).collect();
        let queued: Vec<_> = kept.iter().map(|own| own.pod).collect();
        set.members.extend(kept.into_iter().map(|own| Member { is_current: false, ..own }));
        let doomed: Vec<_> =
            set.members.iter().map(|own| own.pod).filter(|&pod| world.pod(pod).status.node_is_down).collect();
        self.set_of.extend(set.members.iter().map(|member| (member.pod, position)));
        self.sets.push(set);
        waiting.into_iter().for_each(|member| self.remove(member.pod));
        queued.into_iter().for_each(|pod| self.enqueue(pod));
        doomed.into_iter().for_each(|pod| self.delete(pod, What::Lost));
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
        let is_certain = self.queue.parked.pop_if(|own| own.0 == position).is_some_and(|own| own.1);
        self.queue.waiting.clear();
        self.state.undo_to(mark);
        if is_certain { Fate::Stuck } else { Fate::Undecided }
    }

    /// Runs until nothing moves.
    pub fn settle(&mut self) {
        while !self.is_cut_short {
            let schedules = !self.queue.waiting.is_empty() && (self.due.is_empty() || self.order.pick(2) == 0);
            if let Some((.., pod)) = schedules.then(|| self.queue.waiting.pop()).flatten() {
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
            } else if !self.scale_up() {
                break;
            }
        }
    }

    fn wait(&mut self) {
        for wait in self.order.take_some(&mut self.waits) {
            match wait {
                Wait::Start(pod) => {
                    self.starting.remove(&pod);
                    // A budget may now allow the next eviction.
                    if !self.to_evict.is_empty() {
                        self.moved();
                    }
                    self.wake_owner(pod);
                }
                Wait::Stop(pod) => self.remove(pod),
                Wait::Expire(pod) => self.delete(pod, What::Lost),
                Wait::Backoff => self.retry(),
            }
        }
    }

    fn retry(&mut self) {
        self.has_moved = false;
        self.evict_some();
        let mut parked = std::mem::take(&mut self.queue.parked);
        self.order.shuffle(&mut parked);
        parked.into_iter().for_each(|(pod, _)| self.enqueue(pod));
        (0..self.sets.len())
            .filter(|&set| self.sets[set].refused.is_some())
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|set| self.wake(set));
    }

    /// Notes that what was stuck may not be any more.
    pub(super) fn moved(&mut self) {
        if !std::mem::replace(&mut self.has_moved, true) {
            self.waits.push(Wait::Backoff);
        }
    }

    pub(super) fn wake(&mut self, set: usize) {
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
                Act::Delete(pod) => self.delete(pod, What::Deleted),
                Act::Create { .. } if self.sets[position].refused.is_some() => {}
                Act::Create { pod, is_current, slot } => {
                    let set = &mut self.sets[position];
                    if is_current && set.first.is_none() && self.roster.is_none() {
                        set.first = Some((self.state.world.clone(), pod.clone()));
                    }
                    match self.create(&pod) {
                        Ok(made) => {
                            self.set_of.insert(made, position);
                            self.aliases.extend(self.sets[position].waited.pop_if(|_| is_current).map(|id| (made, id)));
                            self.sets[position].members.push(Member {
                                pod: made,
                                is_current,
                                slot,
                                written: Some(pod),
                            });
                        }
                        Err(_) => {
                            let is_news = !std::mem::replace(&mut self.sets[position].was_refused, true);
                            self.timeline.iter_mut().filter(|_| is_news).for_each(|all| {
                                all.push(Happening { what: What::Refused, pod: pod.id(), node: None, requests: [0; 2] })
                            });
                            self.sets[position].refused = Some(pod);
                        }
                    }
                }
            }
        }
    }

    pub(super) fn create(&mut self, pod: &Pod) -> Result<usize, Fate> {
        let admitted = admit(&self.state.world.cluster, &self.state.world.rules, pod);
        match (admitted.refusal, admitted.unseen_runtime) {
            (Some(_), _) => return Err(Fate::Stuck),
            (_, Some(_)) => return Err(Fate::Undecided),
            _ if pod.meta.live => {}
            _ => self.state.charge(&admitted.pod),
        }

        let status = PodStatus {
            nominated_node: pod.status.nominated_node.filter(|_| pod.meta.live),
            is_simulated: true,
            ..PodStatus::default()
        };
        let position = self.state.add_pod(Pod { node_name: None, status, ..admitted.pod });
        self.enqueue(position);
        Ok(position)
    }

    pub(super) fn start(&mut self, pod: usize) {
        self.record(What::Placed, pod);
        // An operation can make very many pods, and only those that are stuck are looked at again.
        if let Some(&set) = self.set_of.get(&pod).filter(|_| self.roster.is_some()) {
            self.sets[set]
                .members
                .iter_mut()
                .rfind(|own| own.pod == pod)
                .into_iter()
                .for_each(|own| own.written = None);
        }
        self.starting.insert(pod);
        self.waits.push(Wait::Start(pod));
        self.moved();
    }

    /// A running pod takes a while to stop. On a node that is down, it never does.
    pub(super) fn delete(&mut self, pod: usize, what: What) {
        if self.state.world.pod(pod).meta.deleting {
            return;
        }
        self.adopt_owner(pod);
        self.record(what, pod);
        let world = &self.state.world;
        let Some(host) = world.host(pod).filter(|_| world.is_seated(pod)) else { return self.remove(pod) };
        if world.node(host).outage().is_none() {
            self.waits.push(Wait::Stop(pod));
        }
        let has_empty_dir = world.pod(pod).has_empty_dir && what != What::Deleted;
        self.state.edit_pod(pod, |own| own.meta.deleting = true);
        if let Some(&set) = self.set_of.get(&pod) {
            self.sets[set].preempted += usize::from(what == What::Preempted);
            self.sets[set].disrupted += usize::from(what != What::Deleted);
            self.sets[set].emptied += usize::from(has_empty_dir);
        }
        self.note_loss(pod);
        self.wake_owner(pod);
        self.moved();
    }

    /// Notes whether the pod's workload is left with none that is ready.
    pub(super) fn note_loss(&mut self, pod: usize) {
        if let Some(&set) = self.set_of.get(&pod).filter(|_| self.roster.is_some()) {
            let is_down = self.ready_pods(set).next().is_none();
            self.sets[set].was_down |= is_down;
        }
    }

    pub(super) fn record(&mut self, what: What, position: usize) {
        let (Some(timeline), world) = (&mut self.timeline, &self.state.world) else { return };
        let pod = world.pod(position);
        let requests = [Resource::Cpu, Resource::Memory].map(|resource| match world.host(position) {
            Some(_) => world.request(position, resource),
            None => crate::scheduler::request(&world.rules, pod, resource, crate::scheduler::Counting::Real),
        });
        let id = self.aliases.get(&position).copied().unwrap_or(pod.id());
        timeline.push(Happening { what, pod: id, node: pod.node_name, requests });
    }

    pub fn ready_pods(&self, set: usize) -> impl Iterator<Item = &Member> {
        self.sets[set].members.iter().filter(|member| self.is_ready(member.pod))
    }

    /// The pods that found no node, each with whether that is certain.
    pub fn parked(&self) -> FxHashMap<usize, bool> {
        self.queue.parked.iter().copied().collect()
    }

    fn remove(&mut self, position: usize) {
        self.state.withdraw(position);
        self.queue.parked.retain(|own| own.0 != position);
        self.wake_owner(position);
        if let Some(set) = self.set_of.remove(&position) {
            self.sets[set].members.retain(|member| member.pod != position);
        }
        self.moved();
    }

    /// The world as a set's first stuck pod finds it, with that pod as it was written.
    pub fn stuck(&self, set: usize) -> Option<(Rc<World>, Rc<Pod>)> {
        let (set, mut state) = (&self.sets[set], State::new(&self.state.world));
        let parked = self.parked();
        let waiting: Vec<_> = set.members.iter().filter(|member| parked.contains_key(&member.pod)).collect();
        let first = waiting.iter().min_by_key(|member| !member.is_current).and_then(|member| member.written.clone());
        let pod = first.or(set.refused.clone())?;
        // Pods that wait take only quota, or a node that was promised to them. Taking them out copies the world.
        let takes_room = |member: &&&Member| {
            self.state.world.host(member.pod).is_some() || !self.state.world.cluster.policies.quotas.is_empty()
        };
        waiting.iter().filter(takes_room).for_each(|member| state.withdraw(member.pod));
        Some((state.world, pod))
    }
}
