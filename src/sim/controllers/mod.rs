//! The workload controllers, a file each under its upstream name. Each looks at its pods and says what to create and
//! what to delete.

mod daemon_set;
mod deployment;
mod replica_set;
mod stateful_set;
pub mod template;

use std::rc::Rc;

use rustc_hash::FxHashSet;

use self::template::{NEW_REVISION, is_outdated};
use super::Order;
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
        // A pod that is on its way out will be gone, unless its node is.
        let stays = |&pod: &usize| {
            let own = world.pod(pod);
            own.status.phase != Phase::Finished && (!own.meta.deleting || own.status.node_is_down)
        };
        let member = |position: usize| {
            let pod = world.pod(position);
            let slot = match workload.kind {
                WorkloadKind::DaemonSet => world.host(position),
                _ => pod.id().name.rsplit('-').next().and_then(|ordinal| ordinal.parse().ok()),
            };
            Member {
                pod: position,
                is_current: !is_outdated(pod, workload),
                slot: slot.unwrap_or(usize::MAX),
                written: None,
            }
        };
        let members: Vec<_> = world.pods_of(workload).into_iter().filter(stays).map(member).collect();
        let mut current: Vec<_> = members.iter().filter(|own| own.is_current).map(|own| world.pod(own.pod)).collect();
        current.sort_by_key(|pod| pod.is_placed());
        let hash = |pod: &&Pod| {
            pod.labels().value_of("pod-template-hash").or(pod.labels().value_of("controller-revision-hash"))
        };
        Self {
            wanted: workload.replicas.map_or(1, |replicas| replicas as usize),
            revision: current.iter().find_map(hash).unwrap_or_else(|| name(NEW_REVISION)),
            old: members.iter().find(|own| !own.is_current).map(|own| world.cluster.pods[own.pod].clone()),
            made: members.iter().filter(|own| own.is_current && world.pod(own.pod).is_placed()).count(),
            workload: workload.clone(),
            members,
            refused: None,
            first: None,
            sizes: None,
            is_due: false,
            has_acted: false,
        }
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
    match set.workload.kind {
        WorkloadKind::Deployment => deployment::sync(set, view, order),
        WorkloadKind::StatefulSet => stateful_set::sync(set, view),
        WorkloadKind::DaemonSet => daemon_set::sync(set, view),
        // While no pod finishes, a Job keeps its `parallelism` running just as a ReplicaSet does.
        WorkloadKind::ReplicaSet | WorkloadKind::ReplicationController | WorkloadKind::Job | WorkloadKind::CronJob => {
            replica_set::sync(set, view, order)
        }
    }
}
