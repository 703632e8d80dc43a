//! Who makes each pod of a cluster again when it is gone.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::*;
use crate::scheduler::World;

/// Owners that make each pod again under its name, once it is gone.
const KEEP_NAMES: [&str; 4] = ["StatefulSet", "StrimziPodSet", "Cluster", "RayCluster"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Control {
    /// The workload is in the input, and its controller is simulated.
    Template,
    /// It is not, so each pod stands for its own replacement.
    Replaces,
    ReplacesByName,
    /// A bare pod, or the pods of a DaemonSet that is not shown.
    Nobody,
    /// A controller that we do not know.
    Unknown,
}

pub struct Entry {
    pub id: Id,
    pub kind: &'static str,
    pub workload: Rc<Workload>,
    /// Among the cluster's workloads.
    pub position: Option<usize>,
    pub control: Control,
    pub pods: Vec<usize>,
    pub wanted: usize,
    /// How many of its pods run now, and how many wait for a node.
    pub ready: usize,
    pub pending: usize,
}

#[derive(Default)]
pub struct Roster {
    pub entries: Vec<Entry>,
    entry_of: FxHashMap<u32, u32>,
}

impl Roster {
    pub fn of(world: &World) -> Self {
        let (mut roster, workloads) = (Self::default(), &world.cluster.workloads);
        let is_whole = |own: &Workload| own.meta.form == Form::Manifest && !own.meta.deleting;
        let shown: FxHashSet<_> = workloads
            .iter()
            .filter(|own| is_whole(own) && own.kind != WorkloadKind::CronJob)
            .map(|own| (own.kind_name(), own.meta.id))
            .collect();
        let is_top = |own: &Workload| {
            own.owner.is_none_or(|owner| !shown.contains(&(owner.kind.as_str(), own.meta.id.sibling(owner.name))))
        };
        let mut positions: Vec<_> =
            (0..workloads.len()).filter(|&own| is_whole(&workloads[own]) && is_top(&workloads[own])).collect();
        // A custom resource takes its pods from what its operator made for it, and a Job from its CronJob.
        positions.sort_by_key(|&own| (workloads[own].custom.is_none(), workloads[own].kind == WorkloadKind::CronJob));
        positions.into_iter().for_each(|position| roster.add_shown(world, position));
        let mut others = FxHashMap::<_, Vec<_>>::default();
        for (position, pod) in world
            .cluster
            .pods
            .iter()
            .enumerate()
            .filter(|(position, pod)| is_present(pod) && roster.entry_of(*position).is_none())
        {
            let owner = pod.owner.unwrap_or(Owner { kind: name("Pod"), name: pod.id().name });
            others.entry((pod.id().sibling(owner.name), owner.kind.as_str())).or_default().push(position);
        }
        let mut others: Vec<_> = others.into_iter().filter(|own| own.0.1 != "Node").collect();
        others.sort();
        for ((id, kind), pods) in others {
            let control = match kind {
                "ReplicaSet" | "ReplicationController" | "Job" => Control::Replaces,
                "Pod" | "DaemonSet" => Control::Nobody,
                _ if KEEP_NAMES.contains(&kind) => Control::ReplacesByName,
                _ => Control::Unknown,
            };
            let meta = Meta {
                id,
                live: pods.iter().any(|&pod| world.pod(pod).exists() || world.pod(pod).is_placed()),
                ..world.pod(pods[0]).meta.clone()
            };
            let workload = Rc::new(Workload {
                meta,
                kind: WorkloadKind::named(kind).unwrap_or(WorkloadKind::ReplicaSet),
                ..Workload::default()
            });
            roster.add(
                world,
                Entry { id, kind, workload, position: None, control, wanted: pods.len(), pods, ready: 0, pending: 0 },
            );
        }
        roster
    }

    fn add_shown(&mut self, world: &World, position: usize) {
        use WorkloadKind::*;
        let workload = &world.cluster.workloads[position];
        let mut pods = world.pods_of(workload);
        let is_taken = pods.iter().any(|&pod| self.entry_of(pod).is_some());
        pods.retain(|&pod| is_present(world.pod(pod)) && self.entry_of(pod).is_none());
        let wanted = match workload.kind {
            Job | CronJob if workload.paused => 0,
            // How much of its work is left is not known.
            Job if workload.meta.live && workload.settled => pods.len(),
            DaemonSet => pods.len(),
            _ => workload.replicas.unwrap_or(1) as usize,
        };
        let is_idle = is_taken
            || workload.kind == CronJob
            || wanted == 0 && matches!(workload.kind, Job | ReplicaSet | ReplicationController);
        if !(workload.meta.live && pods.is_empty() && is_idle) {
            let (id, kind, workload) = (workload.meta.id, workload.kind_name(), workload.clone());
            self.add(
                world,
                Entry {
                    id,
                    kind,
                    workload,
                    position: Some(position),
                    control: Control::Template,
                    pods,
                    wanted,
                    ready: 0,
                    pending: 0,
                },
            );
        }
    }

    fn add(&mut self, world: &World, mut entry: Entry) {
        let runs = |&&pod: &&usize| {
            world.is_seated(pod)
                && !world.pod(pod).meta.deleting
                && world.host(pod).is_some_and(|node| world.node(node).outage().is_none())
        };
        entry.ready = entry.pods.iter().filter(runs).count();
        entry.pending =
            entry.pods.iter().filter(|&&pod| world.pod(pod).exists() && !world.pod(pod).is_placed()).count();
        self.entry_of.extend(entry.pods.iter().map(|&pod| (pod as u32, self.entries.len() as u32)));
        self.entries.push(entry);
    }

    pub fn entry_of(&self, pod: usize) -> Option<usize> {
        self.entry_of.get(&(pod as u32)).map(|&entry| entry as usize)
    }
}

/// A pod that is on its way out will be gone, unless its node is.
pub(super) fn is_present(pod: &Pod) -> bool {
    pod.status.phase != Phase::Finished && (!pod.meta.deleting || pod.status.node_is_down)
}
