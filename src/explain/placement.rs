//! Replicas, placed one after another.

use std::rc::Rc;

use super::Simulation;
use crate::limits;
use crate::model::*;
use crate::scheduler::World;
use crate::scheduler::admission::{NEW_REVISION, charge, daemon_pod, pin_to_node, replica};
use crate::scheduler::filters::dynamic_resources::{
    Allocator, {self},
};
use crate::scheduler::filters::volume_binding::{bind, waiting_claims};

pub struct Placement {
    pub workload: Id,
    pub wanted: usize,
    /// The node of each replica that runs already, and of each that would be added.
    pub running: Vec<Option<usize>>,
    pub added: Vec<usize>,
    /// Stopped at a limit, with every replica so far placed.
    pub cut_short: bool,
    /// Every replica fits, but the extra one that a rolling update starts with does not.
    pub stuck_surge: Option<Box<Simulation>>,
}

impl Placement {
    /// At least one, since a remedy is asked for only when some pod is stuck.
    pub fn still_to_place(&self) -> usize {
        self.wanted.saturating_sub(self.placed()).max(1)
    }

    pub fn placed(&self) -> usize {
        self.running.len() + self.added.len()
    }
}

/// What is left of the limits on placing pods.
pub struct Effort {
    pods: usize,
    node_trials: usize,
}

impl Default for Effort {
    fn default() -> Self {
        Self { pods: limits::REPLICAS, node_trials: limits::PLACEMENT_EFFORT }
    }
}

impl Effort {
    pub fn shared_by(searches: usize) -> Self {
        Self { pods: limits::REPLICAS / searches, node_trials: limits::PLACEMENT_EFFORT / searches }
    }

    pub fn spend(&mut self, world: &World) -> bool {
        let affordable = self.pods > 0 && self.node_trials > 0;
        (self.pods, self.node_trials) =
            (self.pods.saturating_sub(1), self.node_trials.saturating_sub(world.node_count()));
        affordable
    }
}

/// A running pod that will be replaced, because the template now asks for something else.
fn is_outdated(pod: &Pod, workload: &Workload) -> bool {
    let template = &workload.template;
    let is_resized = |wanted: &Container| {
        let own = pod.containers.iter().find(|own| own.name == wanted.name);
        let request =
            |container: &Container, resource| container.resources.request(resource).map(|entry| entry.quantity);
        wanted.resources.named().any(|resource| own.and_then(|own| request(own, resource)) != request(wanted, resource))
    };
    let is_unselected =
        |wanted: &Label| pod.node_selector.iter().all(|own| (own.key, own.value) != (wanted.key, wanted.value));
    let affinity = |pod: &Pod| {
        pod.node_affinity.as_ref().map(NodeAffinity::to_string).filter(|_| workload.kind != WorkloadKind::DaemonSet)
    };
    let rules = |pod: &Pod| (pod.affinity.required.len(), pod.anti_affinity.required.len(), pod.spread.len());
    pod.is_placed()
        && pod.is_fully_shown()
        && workload.owns(pod)
        && (template.containers.iter().any(is_resized)
            || template.node_selector.iter().any(is_unselected)
            || affinity(template) != affinity(pod)
            || rules(template) != rules(pod))
}

/// Adds the missing replicas to `world`. The simulation is of the first that fails, or else of the first.
pub fn place(
    world: &mut Rc<World>,
    workload: &Workload,
    waived: &[String],
    effort: &mut Effort,
) -> (Placement, Simulation) {
    if world.cluster.pods.iter().any(|pod| is_outdated(pod, workload)) {
        let mut cluster = world.cluster.clone();
        cluster.pods.retain(|pod| !is_outdated(pod, workload));
        *world = Rc::new(World::new(cluster, world.rules));
    }
    let before = world.clone();
    let active = before.cluster.pods.iter().filter(|pod| pod.status.phase != Phase::Finished && !pod.meta.deleting);
    let own: Vec<_> = active.filter(|pod| workload.owns(pod)).collect();
    let running: Vec<_> = own.iter().filter(|pod| pod.is_placed()).collect();
    let hash = |pod: &&Rc<Pod>| {
        pod.labels().value_of("pod-template-hash").or(pod.labels().value_of("controller-revision-hash"))
    };
    let revision =
        own.iter().filter(|pod| !pod.is_placed()).chain(&own).find_map(hash).unwrap_or_else(|| name(NEW_REVISION));
    let mut placement = Placement {
        workload: workload.meta.id,
        wanted: workload.replicas.map_or(1, |replicas| replicas as usize),
        running: running.iter().map(|pod| before.node_position(pod.node_name?)).collect(),
        added: Vec::new(),
        cut_short: false,
        stuck_surge: None,
    };
    let (daemon, example) = (daemon_pod(workload), replica(workload, running.len(), revision));
    let missing: Box<dyn Iterator<Item = Pod>> = if workload.kind == WorkloadKind::DaemonSet {
        let bare =
            before.cluster.nodes.iter().filter(|node| running.iter().all(|pod| pod.node_name != Some(node.name())));
        let pinned: Vec<_> = bare.filter_map(|node| pin_to_node(&daemon, node)).collect();
        placement.wanted = running.len() + pinned.len();
        Box::new(pinned.into_iter())
    } else {
        let replicas = (0..).map(|ordinal| replica(workload, ordinal, revision));
        Box::new(
            replicas
                .filter(|pod| running.iter().all(|other| other.id() != pod.id()))
                .take(placement.wanted.saturating_sub(running.len())),
        )
    };
    let mut first = None;
    for pod in missing {
        placement.cut_short = !effort.spend(world) && first.is_some();
        if placement.cut_short {
            break;
        }
        let simulation = Simulation::run(world, &pod, waived);
        let Some(node) = simulation.landing() else { return (placement, simulation) };
        placement.added.push(node);
        settle(world, simulation, node);
        first.get_or_insert(pod);
    }
    if workload.kind == WorkloadKind::Deployment
        && !placement.cut_short
        && workload.strategy.needs_room_to_surge(placement.wanted as u32)
    {
        let surge = Simulation::run(world, &replica(workload, placement.wanted, name("next")), waived);
        placement.stuck_surge =
            (surge.attempt.fit().is_no() || surge.admitted.refusal.is_some()).then(|| Box::new(surge));
    }
    let shown = first.unwrap_or(if workload.kind == WorkloadKind::DaemonSet { daemon } else { example });
    (placement, Simulation::run(&before, &shown, waived))
}

/// Puts the simulated pod on a node, with the volumes, devices and quota that it takes.
pub fn settle(world: &mut Rc<World>, simulation: Simulation, node: usize) {
    let (ask, host) = (simulation.ask(), simulation.world.node(node));
    let bound = bind(ask.world, &waiting_claims(ask), host).served;
    let bound: Vec<_> = bound.into_iter().map(|(claim, volume)| (claim.clone(), volume)).collect();
    let claims: Vec<_> = dynamic_resources::claims(ask)
        .into_iter()
        .filter_map(|entry| entry.1)
        .filter(|c| c.allocation.is_none())
        .collect();
    let devices = (!claims.is_empty()).then(|| Allocator::new(ask.world, claims).allocate(node).devices);
    let mut pod = Pod { node_name: Some(host.name()), ..simulation.pod().clone() };
    pod.meta.live = true;
    drop(simulation);
    let world = Rc::make_mut(world);
    for (claim, volume) in bound {
        let Some(taken) = volume.and_then(|volume| world.cluster.storage.volumes.get_mut(&volume)) else { continue };
        (taken.claim, taken.phase) = (Some(claim.meta.id), Some(name("Bound")));
        world.cluster.storage.claims.insert(claim.meta.id, Claim { volume, bind_completed: true, ..claim });
    }
    if let Some(devices) = devices.filter(|_| pod.device_claims.iter().any(|entry| entry.claim.is_none())) {
        let held = DeviceClaim { allocation: Some(Allocation { devices, affinity: None }), ..DeviceClaim::default() };
        world.cluster.devices.claims.insert(pod.id().sibling(name(&format!("({})", world.cluster.pods.len()))), held);
    }
    charge(&mut world.cluster.policies, &pod);
    world.add_pod(pod);
}
