//! The workload controllers, a file each under its upstream name. Each looks at its pods and says what to create and
//! what to delete.

mod daemon_set;
mod deployment;
mod replica_set;
mod stand_in;
mod stateful_set;
pub mod template;

use std::rc::Rc;

use rustc_hash::FxHashSet;

use self::template::{Injected, NEW_REVISION, is_outdated, revision_of};
use super::roster::is_present;
use super::{Control, Order, Roster};
use crate::model::*;
use crate::scheduler::World;

/// A workload with its pods.
pub struct Set {
    pub workload: Rc<Workload>,
    pub wanted: usize,
    pub members: Vec<Member>,
    /// A pod that admission did not let in.
    pub refused: Option<Rc<Pod>>,
    /// The first pod that was made from the template, and the world that it came into.
    pub first: Option<(Rc<World>, Rc<Pod>)>,
    /// The hash of the template.
    pub revision: Name,
    /// Its position in the roster, if there is one.
    pub entry: Option<usize>,
    pub ready_before: usize,
    /// At some point none of its pods was ready.
    pub was_down: bool,
    pub preempted: usize,
    /// Pods that were evicted, lost or preempted.
    pub disrupted: usize,
    /// Pods that were made to leave an `emptyDir` behind.
    pub emptied: usize,
    /// The pods that were waiting at the start, and have not yet been made again.
    pub(super) waited: Vec<Id>,
    pub(super) was_refused: bool,
    /// It has left some replicas unmade, since so many like them wait already.
    pub(super) holds_back: bool,
    /// It is to make them after all, because an autoscaler adds nodes for them.
    pub(super) makes_all: bool,
    control: Control,
    /// The pods that it began with, where they stand in for a template.
    originals: Vec<Rc<Pod>>,
    /// What admission adds to its pods, going by those that run.
    injected: Injected,
    /// A pod of the template before this one.
    old: Option<Rc<Pod>>,
    /// The sizes of a Deployment's old and new ReplicaSets.
    sizes: Option<[usize; 2]>,
    /// How many pods it has made, which numbers the next.
    made: usize,
    pub(super) is_due: bool,
    pub(super) has_acted: bool,
}

pub struct Member {
    pub pod: usize,
    /// It has the workload's present template.
    pub is_current: bool,
    /// Its ordinal in a StatefulSet, or its node in a DaemonSet.
    pub slot: usize,
    /// As it was before admission, if it was made in this run.
    pub written: Option<Rc<Pod>>,
}

pub enum Act {
    Create { pod: Rc<Pod>, is_current: bool, slot: usize },
    Delete(usize),
}

/// What a controller can see.
pub struct View<'a> {
    pub world: &'a World,
    pub starting: &'a FxHashSet<usize>,
}

impl View<'_> {
    pub fn is_active(&self, pod: usize) -> bool {
        !self.world.pod(pod).meta.deleting
    }

    /// A pod that has a node is taken to start there.
    pub fn is_ready(&self, pod: usize) -> bool {
        let is_up = self.world.host(pod).is_none_or(|node| self.world.node(node).outage().is_none());
        self.is_active(pod) && self.world.pod(pod).is_placed() && is_up && !self.starting.contains(&pod)
    }
}

impl Set {
    pub fn new(world: &World, workload: &Rc<Workload>) -> Self {
        Self::with_pods(world, workload, &world.pods_of(workload), |pod| !is_outdated(pod, workload))
    }

    pub fn of_entry(world: &World, roster: &Roster, position: usize) -> Self {
        let entry = &roster.entries[position];
        let (workload, has_template) = (&entry.workload, entry.control == Control::Template);
        // New nodes come with their DaemonSet pods.
        let pods = if has_template && entry.kind == "DaemonSet" { world.pods_of(workload) } else { entry.pods.clone() };
        // Where the pods of a live workload differ from its template, that is admission's doing, unless they differ among themselves.
        let is_uniform = pods.windows(2).all(|pair| revision_of(world.pod(pair[0])) == revision_of(world.pod(pair[1])));
        let is_current = |pod: &Pod| !has_template || workload.meta.live && is_uniform || !is_outdated(pod, workload);
        let mut set = Self::with_pods(world, workload, &pods, is_current);
        if !has_template {
            set.members.iter_mut().enumerate().for_each(|(slot, member)| member.slot = slot);
            set.originals = set.members.iter().map(|member| world.cluster.pods[member.pod].clone()).collect();
        }
        set.injected = if has_template { set.injected } else { Injected::default() };
        Self {
            entry: Some(position),
            control: entry.control,
            wanted: entry.wanted,
            ready_before: entry.ready,
            has_acted: true,
            ..set
        }
    }

    fn with_pods(world: &World, workload: &Rc<Workload>, pods: &[usize], is_current: impl Fn(&Pod) -> bool) -> Self {
        let member = |position: usize| {
            let pod = world.pod(position);
            let slot = match workload.kind {
                WorkloadKind::DaemonSet => world.host(position),
                _ => pod.id().name.rsplit('-').next().and_then(|ordinal| ordinal.parse().ok()),
            };
            Member { pod: position, is_current: is_current(pod), slot: slot.unwrap_or(usize::MAX), written: None }
        };
        let members: Vec<_> = pods.iter().copied().filter(|&pod| is_present(world.pod(pod))).map(member).collect();
        let mut current: Vec<_> = members.iter().filter(|own| own.is_current).map(|own| world.pod(own.pod)).collect();
        current.sort_by_key(|pod| pod.is_placed());

        Self {
            wanted: workload.replicas.map_or(1, |replicas| replicas as usize),
            revision: current.iter().find_map(|pod| revision_of(pod)).unwrap_or_else(|| name(NEW_REVISION)),
            old: members.iter().find(|own| !own.is_current).map(|own| world.cluster.pods[own.pod].clone()),
            made: members.iter().filter(|own| own.is_current && world.pod(own.pod).is_placed()).count(),
            workload: workload.clone(),
            injected: members
                .iter()
                .map(|own| world.pod(own.pod))
                .find(|pod| pod.meta.live && pod.is_fully_shown() && !pod.status.is_simulated)
                .map(|pod| Injected::of(pod, workload))
                .unwrap_or_default(),
            members,
            entry: None,
            ready_before: 0,
            was_down: false,
            preempted: 0,
            disrupted: 0,
            emptied: 0,
            waited: Vec::new(),
            was_refused: false,
            holds_back: false,
            makes_all: false,
            control: Control::Template,
            originals: Vec::new(),
            refused: None,
            first: None,
            sizes: None,
            is_due: false,
            has_acted: false,
        }
    }

    /// A Job counts each disrupted pod as a failure, and gives up after too many.
    pub fn has_failed(&self) -> bool {
        self.workload.retries.is_some_and(|retries| self.disrupted > retries as usize)
    }

    /// A StatefulSet that goes in order waits for a Pending pod to be ready before it replaces any, even that one.
    pub(super) fn keeps_waiting(&self, pod: &Pod) -> bool {
        let Workload { kind, parallel, strategy, .. } = &*self.workload;
        let is_patient = *kind == WorkloadKind::StatefulSet && (!parallel || strategy.on_delete);
        is_patient
            && self.entry.is_some()
            && self.control == Control::Template
            && pod.exists()
            && template::has_earlier_template(pod, &self.workload)
    }

    /// Any of its pods can stand for any other.
    pub(super) fn has_like_pods(&self) -> bool {
        self.control == Control::Template
            && !matches!(self.workload.kind, WorkloadKind::StatefulSet | WorkloadKind::DaemonSet)
    }

    /// It makes a pod for each node that has none.
    pub(super) fn makes_daemons(&self) -> bool {
        self.workload.kind == WorkloadKind::DaemonSet && self.control == Control::Template
    }

    pub fn is_at_rest(&self) -> bool {
        self.has_acted && !self.is_due
    }

    /// The members of one template that are not being deleted.
    fn active<'a>(&'a self, view: &'a View, is_current: bool) -> impl Iterator<Item = &'a Member> {
        self.members.iter().filter(move |own| own.is_current == is_current && view.is_active(own.pod))
    }
}

pub fn sync(set: &mut Set, view: &View, order: &mut Order) -> Vec<Act> {
    let mut acts = match set.workload.kind {
        _ if set.control != Control::Template => stand_in::sync(set, view),
        _ if set.has_failed() => {
            set.members.iter().filter(|own| view.is_active(own.pod)).map(|own| Act::Delete(own.pod)).collect()
        }
        WorkloadKind::Deployment => deployment::sync(set, view, order),
        WorkloadKind::StatefulSet => stateful_set::sync(set, view),
        WorkloadKind::DaemonSet => daemon_set::sync(set, view, order),
        // While no pod finishes, a Job keeps its `parallelism` running just as a ReplicaSet does.
        WorkloadKind::ReplicaSet | WorkloadKind::ReplicationController | WorkloadKind::Job | WorkloadKind::CronJob => {
            replica_set::sync(set, view, order)
        }
    };
    for act in &mut acts {
        if let Act::Create { pod, is_current: true, .. } = act {
            set.injected.add_to(Rc::make_mut(pod));
        }
    }
    acts
}
