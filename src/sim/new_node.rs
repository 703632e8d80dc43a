//! A node that joins the cluster.

use super::controllers::template::{daemon_pod, pin_to_node};
use super::state::State;
use crate::model::*;
use crate::scheduler::World;

/// A fresh node of the same pool, with the DaemonSet pods that would start on it.
fn new_node(world: &World, like: &Node, nth: usize) -> (Node, Vec<Pod>) {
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
    let tenants = world.node_position(like.name()).into_iter().flat_map(|node| &world.loads[node].pods);
    let mut daemons: Vec<_> = tenants.map(|&pod| world.pod(pod)).filter(|pod| pod.is_daemon()).cloned().collect();
    let sets = world
        .cluster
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

impl State {
    /// Adds a node like the model, which `tailor` may change. Returns how many DaemonSet pods start on it.
    pub fn add_node_like(&mut self, model: &Node, tailor: impl FnOnce(&mut Node)) -> usize {
        let taken = self.world.cluster.nodes.iter().rev().take_while(|node| node.name().contains("-new-")).count();
        let (mut node, daemons) = new_node(&self.world, model, taken + 1);
        tailor(&mut node);
        let own = node.meta.id;
        self.put_node(node);
        if let Some(mut csi) = self.world.cluster.storage.csi_nodes.get(&model.name()).cloned() {
            csi.meta.id = own;
            self.put(Target::CsiNode(own.name), Object::CsiNode(csi.into()));
        }
        let count = daemons.len();
        for pod in daemons {
            self.add_pod(pod);
        }
        count
    }
}
