//! A node that joins the cluster.

use super::controllers::template::{daemon_pod, is_outdated, runs_on};
use super::state::State;
use crate::model::*;
use crate::scheduler::World;

/// Another node of the same pool, without what has happened to this one since it started.
pub(super) fn fresh_copy(like: &Node) -> Node {
    let mut node = Node { cordoned: Some(false), ready: like.ready.map(|_| true), ..like.clone() };
    (node.meta.at, node.images, node.allocated, node.measured) = Default::default();
    (node.meta.deleting, node.is_retired, node.is_in_lost_zone, node.launched_by) = Default::default();
    node.copy_of = like.copy_of.or(Some(like.name()));
    node.taints.retain(|taint| matches!(taint.purpose(), Purpose::Reserved));
    node.meta
        .labels
        .pairs
        .retain(|label| !label.key.starts_with(ROLE_PREFIX) || Purpose::of(&label.key) != Purpose::ControlPlane);
    node
}

/// The pods that start on each new node that they select. `like` is a node of the same pool, which shows what admission
/// adds to them, and the DaemonSets that the input lacks.
pub(super) fn daemons(world: &World, like: Option<Name>) -> Vec<Pod> {
    let mut tenants = match like.and_then(|like| world.node_position(like)) {
        Some(node) => tenants_of(world, node),
        None => on_every_worker(world),
    };
    let mut all = Vec::new();
    for set in world.cluster.workloads.iter().filter(|set| set.kind == WorkloadKind::DaemonSet) {
        let (own, planned) = (tenants.extract_if(.., |pod| set.owns(pod)).last(), daemon_pod(set));
        all.push(match own {
            Some(own) if set.meta.form < Form::Describe => unpinned(own),
            Some(own) if !is_outdated(own, set) => {
                Pod { node_affinity: planned.node_affinity, tolerations: planned.tolerations, ..own.clone() }
            }
            _ => planned,
        });
    }
    all.extend(tenants.into_iter().map(unpinned));
    all
}

/// Its controller has replaced its node affinity with the name of one node.
fn unpinned(pod: &Pod) -> Pod {
    let everything = Toleration { operator: Tolerance::Exists, ..Toleration::default() };
    Pod { node_affinity: None, tolerations: vec![everything], ..pod.clone() }
}

fn tenants_of(world: &World, node: usize) -> Vec<&Pod> {
    let has_own_static_pods = world.node(node).is_control_plane();
    let pods = world.loads[node].pods.iter().map(|&pod| world.pod(pod));
    pods.filter(|pod| pod.is_daemon() || pod.belongs_to_node() && !has_own_static_pods).collect()
}

fn on_every_worker(world: &World) -> Vec<&Pod> {
    let workers: Vec<_> = (0..world.node_count()).filter(|&node| !world.node(node).is_control_plane()).collect();
    let mut common = workers.first().map_or_else(Vec::new, |&node| tenants_of(world, node));
    common.retain(|pod| {
        let owner = pod.owner.map(|owner| pod.id().sibling(owner.name)).filter(|_| pod.is_daemon());
        owner.is_some_and(|owner| world.pods_under(owner).len() >= workers.len())
    });
    common
}

impl State {
    /// Adds a node like the model, which `tailor` may change. Returns how many DaemonSet pods start on it.
    pub fn add_node_like(&mut self, model: &Node, tailor: impl FnOnce(&mut Node)) -> usize {
        let mut node = self.named_anew(fresh_copy(model));
        tailor(&mut node);
        let daemons = daemons(&self.world, Some(model.name()));
        self.join(node, Some(model.name()), &daemons)
    }

    /// Gives it a name that no node has yet, made from the one that it has.
    pub(super) fn named_anew(&self, mut node: Node) -> Node {
        let last = self.world.cluster.nodes.last().and_then(|node| node.name().as_str().rsplit_once("-new-"));
        let taken = last.and_then(|(_, nth)| nth.parse::<u32>().ok()).map_or(0, u64::from);
        let stem = node.name().trim_matches(['(', ')']).replace(' ', "-");
        let unused = (taken + 1..)
            .map(|nth| name(&format!("{stem}-new-{nth}")))
            .find(|&own| self.world.node_position(own).is_none());
        node.meta.id.name = unused.unwrap_or_default();
        if node.labels().value_of(HOSTNAME).is_some() {
            node.meta.labels.set(Label { key: name(HOSTNAME), value: node.name(), at: Place::default() });
        }
        node
    }

    /// The node gets the volume limits of `like`, and those of `daemons` that select it. Returns how many do.
    pub(super) fn join(&mut self, node: Node, like: Option<Name>, daemons: &[Pod]) -> usize {
        let (own, starting) = (node.meta.id, daemons.iter().filter(|pod| runs_on(pod, &node)).collect::<Vec<_>>());
        self.put_node(node);
        if let Some(mut csi) = like.and_then(|like| self.world.cluster.storage.csi_nodes.get(&like)).cloned() {
            csi.meta.id = own;
            self.put(Target::CsiNode(own.name), Object::CsiNode(csi.into()));
        }
        let suffix = own.name.rsplit('-').next().unwrap_or_default();
        for &pod in &starting {
            let id = pod.id().sibling(name(&format!("{}-new-{suffix}", pod.id().name)));
            let meta = Meta { id, at: Place::default(), deleting: false, ..pod.meta.clone() };
            let status = PodStatus { node_is_down: false, is_unready: false, ..pod.status.clone() };
            self.add_pod(Pod { meta, status, node_name: Some(own.name), node_affinity: None, ..pod.clone() });
        }
        starting.len()
    }
}
