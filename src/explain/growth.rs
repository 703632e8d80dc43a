//! How many more nodes would be needed, and where.

use std::rc::Rc;

use super::capacity::{copy, place_copy};
use super::placement::Effort;
use super::{Case, Simulation, nearest_nodes};
use crate::limits;
use crate::model::*;
use crate::quote::code;
use crate::scheduler::admission::{daemon_pod, pin_to_node};
use crate::scheduler::filters::volume_zone::zone_labels;
use crate::scheduler::{Column, Demand};

pub struct Growth {
    /// An existing node that stands for its pool.
    pub like: usize,
    pub daemons: usize,
    /// What each new node is modelled on and how many there are, or what a new node still fails.
    pub needed: Result<Vec<(Node, usize)>, Option<Demand>>,
    /// New nodes would not help in every zone.
    pub zone_matters: bool,
}

impl Growth {
    pub fn count(&self) -> Option<usize> {
        Some(self.needed.as_ref().ok()?.iter().map(|(_, count)| count).sum())
    }

    /// Such as " in `east`"; empty if any zone would do.
    pub fn zones(&self) -> String {
        let needed = self.needed.iter().flatten().filter(|_| self.zone_matters);
        let zones: Vec<_> = needed.filter_map(|(model, count)| Some((code(model.zone()?), count))).collect();
        match &zones[..] {
            [] => String::new(),
            [(only, _)] => format!(" in {only}"),
            _ => format!(
                " ({})",
                zones.iter().map(|(zone, count)| format!("{count} in {zone}")).collect::<Vec<_>>().join(", ")
            ),
        }
    }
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
    let is_daemon = |pod: &&Rc<Pod>| pod.node_name == Some(like.name()) && pod.is_daemon();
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

/// One node of each pool: those that the pod selects first, and then the nearest miss.
pub fn pools(simulation: &Simulation) -> Vec<usize> {
    let (world, mut pools) = (&simulation.world, Vec::<usize>::new());
    let has_workers = world.cluster.nodes.iter().any(|node| !node.is_control_plane());
    let alike = |a: usize, b: usize| match (world.node(a).pool(), world.node(b).pool()) {
        (None, None) => {
            world.loads[a].allocatable == world.loads[b].allocatable && world.loads[a].taints == world.loads[b].taints
        }
        (one, other) => one == other,
    };
    let mut nodes = nearest_nodes(simulation);
    nodes.sort_by_cached_key(|&node| simulation.is_unselected(node));
    for node in nodes {
        if pools.len() < limits::POOLS
            && !(has_workers && world.node(node).is_control_plane())
            && !pools.iter().any(|&known| alike(known, node))
        {
            pools.push(node);
        }
    }
    pools
}

/// The zone that one of the pod's volumes ties it to, as the label that a node needs.
pub fn volume_zone(simulation: &Simulation) -> Option<Label> {
    let volumes = &simulation.world.cluster.storage.volumes;
    simulation.attempt.columns.iter().find_map(|column| match column.demand {
        Demand::VolumeAffinity { volume, .. } => {
            let [term] = &volumes[&volume].affinity.as_ref()?.terms[..] else { return None };
            let zone = term.expressions.iter().find(|own| own.key.ends_with("zone") && own.operator == Operator::In)?;
            let [value] = zone.values[..] else { return None };
            Some(Label { key: zone.key, value, at: Place::default() })
        }
        Demand::VolumeZone { volume, .. } => {
            zone_labels(&volumes[&volume]).find(|own| own.key.ends_with("zone") && !own.value.contains("__")).copied()
        }
        _ => None,
    })
}

/// One node of the pool for each of its zones, or one moved to where the pod's volume is if the pool has none there.
fn models(case: &Case, like: &Node) -> Vec<Node> {
    let mut models = vec![like.clone()];
    for node in case.world.cluster.nodes.iter().filter(|node| node.pool().is_some() && node.pool() == like.pool()) {
        if models.iter().all(|known| known.zone() != node.zone()) {
            models.push(Node::clone(node));
        }
    }
    if let Some(zone) = volume_zone(case).filter(|zone| models.iter().all(|own| has_label(own.labels(), zone).is_no()))
    {
        models.truncate(1);
        let labels = &mut models[0].meta.labels;
        labels.pairs.iter_mut().filter(|own| own.key.ends_with("zone")).for_each(|own| own.value = zone.value);
        labels.set(zone);
    }
    models
}

/// Left in doubt, these would allow each node only one replica with a volume.
pub fn unknown_volume_limits(case: &Case) -> Vec<String> {
    let cluster = &case.world.cluster;
    let slots = case.attempt.columns.iter().filter(|column| matches!(column.demand, Demand::VolumeSlots(_)));
    let is_unknown =
        |column: &&Column| !cluster.complete && cluster.storage.csi_nodes.is_empty() && !column.rejects_any();
    slots.filter(is_unknown).map(|column| column.demand.key()).collect()
}

/// For each pool, how many new nodes would take `missing` more pods.
pub fn growth(case: &Case, missing: usize, waived: &[String]) -> Vec<Growth> {
    let (mut effort, waived) = (Effort::default(), &[waived, &unknown_volume_limits(case)].concat());
    let shown = pools(case).into_iter().filter(|&node| case.world.loads[node].fully_shown);
    shown.map(|like| grow(case, like, missing, waived, &mut effort)).collect()
}

/// New nodes of a pool come up in each of its zones in turn, and those that take no pod are passed over.
fn grow(case: &Case, like: usize, missing: usize, waived: &[String], effort: &mut Effort) -> Growth {
    let models = models(case, case.world.node(like));
    let (mut world, mut counts, mut placed) = (case.world.clone(), vec![0; models.len()], 0);
    let (mut daemon_count, mut fruitless, mut blocker) = (0, 0, None);
    while placed < missing {
        let added: usize = counts.iter().sum();
        if added == limits::POOL_GROWTH || fruitless == models.len() || !effort.spend(&world) {
            let needed = Err(blocker.filter(|_| fruitless == models.len()));
            return Growth { like, daemons: daemon_count, needed, zone_matters: false };
        }
        let model = (added + fruitless) % models.len();
        let (node, daemons) = new_node(&case.world.cluster, &models[model], added + 1);
        let mut grown = world.clone();
        daemon_count = daemons.len();
        Rc::make_mut(&mut grown).add_node(node);
        daemons.into_iter().for_each(|pod| Rc::make_mut(&mut grown).add_pod(pod));
        let gained = (placed..missing)
            .take_while(|&nth| effort.spend(&grown) && place_copy(&mut grown, case, nth, waived))
            .count();
        if gained == 0 {
            let mut failed = Simulation::run(&grown, &copy(case, placed), waived).attempt.columns.into_iter();
            blocker =
                blocker.or(failed.find(|column| column.unmet(grown.node_count() - 1)).map(|column| column.demand));
            fruitless += 1;
        } else {
            (world, placed, fruitless) = (grown, placed + gained, 0);
            counts[model] += 1;
        }
    }
    let zone_matters = blocker.is_some() || volume_zone(case).is_some();
    let needed = Ok(models.into_iter().zip(counts).filter(|(_, count)| *count > 0).collect());
    Growth { like, daemons: daemon_count, needed, zone_matters }
}
