//! How many more copies fit, and how many more nodes would be needed.

use std::rc::Rc;

use super::placement::{Effort, settle};
use super::{Case, Simulation, nearest_nodes};
use crate::admit::{daemon_pod, pin_to_node};
use crate::cluster::*;
use crate::limits;
use crate::schedule::{Demand, World};

pub struct Copies {
    pub count: usize,
    pub at_least: bool,
}

/// How many copies the free room holds. `None` if copies affect each other in another way, or the room is not known.
pub(super) fn copies_by_room(case: &Case) -> Option<usize> {
    use Demand::*;
    let (world, demands) = (&case.world, || case.attempt.columns.iter().map(|column| &column.demand));
    let is_independent = |demand: &Demand| {
        matches!(demand, Uncordoned | Tolerate(_) | Label(_) | Expression(_) | AnyTerm(_) | Resource(..))
    };
    demands().all(is_independent).then_some(())?;
    let room = |node: usize, demand: &Demand| match *demand {
        Resource(resource, amount) if world.loads[node].allocatable.get(resource) > 0 => {
            Some(world.free(node, resource) / amount)
        }
        _ => None,
    };
    let mut each = case
        .attempt
        .nodes_where(Truth::Yes)
        .into_iter()
        .map(|node| demands().filter_map(|demand| room(node, demand)).min());
    usize::try_from(each.try_fold(0i64, |sum, copies| Some(sum.saturating_add(copies?)))?).ok()
}

pub fn copies(case: &Case, waived: &[String]) -> Option<Copies> {
    case.landing()?;
    let has_quota =
        case.world.cluster.policies.quotas.iter().any(|quota| quota.meta.id.namespace == case.pod().id().namespace);
    if let Some(count) = copies_by_room(case).filter(|_| !has_quota) {
        return Some(Copies { count, at_least: false });
    }
    let (mut world, mut effort) = (case.world.clone(), Effort::default());
    let most = if world.node_count() > 100 { 1 } else { limits::COPIES };
    let count = (0..most).take_while(|&nth| effort.spend(&world) && place_copy(&mut world, case, nth, waived)).count();
    (most > 1).then_some(Copies { count, at_least: count == most })
}

/// Claims from a template belong to one replica, so each copy gets its own.
fn copy(case: &Case, nth: usize) -> Pod {
    let mut pod = case.pod().clone();
    pod.meta.live &= nth == 0;
    for volume in &mut pod.volumes {
        if let VolumeSource::Ephemeral(claim) = &mut volume.source
            && nth > 0
        {
            claim.meta.id = pod.meta.id.sibling(name(&format!("{}-copy-{nth}", volume.name)));
        }
    }
    pod
}

fn place_copy(world: &mut Rc<World>, case: &Case, nth: usize, waived: &[String]) -> bool {
    let simulation = Simulation::run(world, &copy(case, nth), waived);
    simulation.landing().map(|node| settle(world, simulation, node)).is_some()
}

pub struct Growth {
    /// An existing node that stands for its pool.
    pub like: usize,
    pub daemons: usize,
    /// The number of new nodes, or what a new node still fails.
    pub needed: Result<usize, Option<Demand>>,
}

/// A fresh node of the same pool, with the DaemonSet pods that would start on it.
pub fn new_node(cluster: &Cluster, like: &Node, nth: usize) -> (Node, Vec<Pod>) {
    let own_name = name(&format!("{}-new-{nth}", like.name().trim_matches(['(', ')']).replace(' ', "-")));
    let mut node = Node { cordoned: Some(false), ready: like.ready.map(|_| true), ..like.clone() };
    (node.meta.id.name, node.meta.at, node.images) = (own_name, Place::default(), Vec::new());
    (node.allocated, node.measured) = Default::default();
    node.taints.retain(|taint| matches!(taint.purpose(), Purpose::Reserved));
    node.meta
        .labels
        .pairs
        .retain(|label| !label.key.starts_with(ROLE_PREFIX) || Purpose::of(&label.key) != Purpose::ControlPlane);
    if like.labels().value_of(HOSTNAME).is_some() {
        node.meta.labels.set(Label { key: name(HOSTNAME), value: own_name, at: Place::default() });
    }
    let is_daemon =
        |pod: &&Rc<Pod>| pod.node_name == Some(like.name()) && pod.owner.is_some_and(|owner| owner.kind == "DaemonSet");
    let mut daemons: Vec<_> = cluster.pods.iter().filter(is_daemon).map(|pod| Pod::clone(pod)).collect();
    let sets = cluster
        .workloads
        .iter()
        .filter(|set| set.kind == WorkloadKind::DaemonSet && !daemons.iter().any(|pod| set.owns(pod)));
    let planned: Vec<_> = sets.filter_map(|set| pin_to_node(&daemon_pod(set), &node)).collect();
    daemons.extend(planned);
    for pod in &mut daemons {
        pod.meta.id.name = name(&format!("{}-new-{nth}", pod.id().name));
        (pod.node_name, pod.node_affinity, pod.meta.at) = (Some(own_name), None, Place::default());
    }
    (node, daemons)
}

/// One node of each pool, the nearest miss first.
pub fn pools(simulation: &Simulation) -> Vec<usize> {
    let (world, mut pools) = (&simulation.world, Vec::<usize>::new());
    let has_workers = world.cluster.nodes.iter().any(|node| !node.is_control_plane());
    let alike = |a: usize, b: usize| match (world.node(a).pool(), world.node(b).pool()) {
        (None, None) => {
            world.loads[a].allocatable == world.loads[b].allocatable && world.loads[a].taints == world.loads[b].taints
        }
        (one, other) => one == other,
    };
    for node in nearest_nodes(simulation) {
        if pools.len() < limits::POOLS
            && !(has_workers && world.node(node).is_control_plane())
            && !pools.iter().any(|&known| alike(known, node))
        {
            pools.push(node);
        }
    }
    pools
}

/// For each pool, how many new nodes would take `missing` more pods.
pub fn growth(case: &Case, missing: usize, waived: &[String]) -> Vec<Growth> {
    let mut effort = Effort::default();
    let grow = |like: usize| {
        let (mut world, mut placed, mut added, mut daemon_count) = (case.world.clone(), 0, 0, 0);
        // New nodes of a pool come up in each of its zones in turn.
        let zone = |node: &Node| node.labels().value_of(ZONE);
        let mut models = vec![case.world.node(like)];
        for node in case
            .world
            .cluster
            .nodes
            .iter()
            .filter(|node| node.pool().is_some() && node.pool() == case.world.node(like).pool())
        {
            if models.iter().all(|known| zone(known) != zone(node)) {
                models.push(node);
            }
        }
        let (mut fruitless, mut blocker) = (0, None);
        while placed < missing {
            if added == limits::POOL_GROWTH || fruitless == models.len() || !effort.spend(&world) {
                return Growth {
                    like,
                    daemons: daemon_count,
                    needed: Err(blocker.filter(|_| fruitless == models.len())),
                };
            }
            let (node, daemons) = new_node(&case.world.cluster, models[(added + fruitless) % models.len()], added + 1);
            let mut grown = world.clone();
            daemon_count = daemons.len();
            Rc::make_mut(&mut grown).add_node(node);
            daemons.into_iter().for_each(|pod| Rc::make_mut(&mut grown).add_pod(pod));
            let gained = (placed..missing)
                .take_while(|&nth| effort.spend(&grown) && place_copy(&mut grown, case, nth, waived))
                .count();
            if gained == 0 {
                let failed = Simulation::run(&grown, &copy(case, placed), waived).attempt.columns;
                blocker = blocker.or(failed
                    .into_iter()
                    .find(|column| column.unmet(grown.node_count() - 1))
                    .map(|column| column.demand));
                fruitless += 1;
            } else {
                (world, placed, added, fruitless) = (grown, placed + gained, added + 1, 0);
            }
        }
        Growth { like, daemons: daemon_count, needed: Ok(added) }
    };
    pools(case).into_iter().filter(|&node| case.world.loads[node].fully_shown).map(grow).collect()
}
