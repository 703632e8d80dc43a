//! The nodes of the input, for the page to choose from and to draw.

use serde::{Deserialize, Serialize};

use super::{Question, Session};
use crate::model::{BETA_ZONE, Node, ZONE};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NodeMap {
    /// By zone, and then by name.
    pub nodes: Vec<MappedNode>,
    /// Only in a dump can a manifest be told from what runs already.
    pub is_dump: bool,
    pub has_release: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MappedNode {
    pub zone: Option<Zone>,
    pub name: String,
    pub pods: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Zone {
    pub name: String,
    /// How an operation names its nodes.
    pub selector: String,
}

impl Session {
    pub fn node_map(&mut self, question: &Question) -> NodeMap {
        let world = self.world(question);
        let (cluster, is_dump) = (&world.cluster, world.cluster.is_dump());
        let mut nodes: Vec<_> = (cluster.nodes.iter().zip(&world.loads))
            .map(|(node, load)| MappedNode { zone: zone(node), name: node.name().to_string(), pods: load.pods.len() })
            .collect();
        nodes.sort_unstable();
        NodeMap { nodes, is_dump, has_release: is_dump && cluster.workloads.iter().any(|own| !own.meta.live) }
    }
}

fn zone(node: &Node) -> Option<Zone> {
    [ZONE, BETA_ZONE].into_iter().find_map(|key| {
        node.labels().value_of(key).map(|name| Zone { name: name.to_string(), selector: format!("{key}={name}") })
    })
}
