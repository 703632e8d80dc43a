//! ImageLocality: a node that has the pod's images already is better.

use crate::model::name;
use crate::scheduler::Ask;

const IGNORED_BELOW: i64 = 23 << 20;
const FULL_SCORE_AN_IMAGE: i64 = 1000 << 20;

pub fn score(ask: Ask, nodes: &[usize]) -> Option<Vec<i64>> {
    let (world, pod) = (ask.world, ask.pod);
    let init = pod.init_containers.iter().filter(|_| world.rules.init_images_score);
    let mounted = pod.image_volumes().filter(|_| world.rules.image_volumes_score);
    let images: Vec<_> = pod.containers.iter().chain(init).map(|container| container.image).chain(mounted).collect();
    let mut bytes = vec![0i64; world.node_count()];
    for &own in &images {
        let tagged = own.rsplit('/').next().is_some_and(|last| last.contains(':'));
        let full_name = if tagged { own } else { name(&format!("{own}:latest")) };
        let Some(image) = world.images.get(&full_name) else { continue };
        // A rare image counts for less, so that pods do not pile up on the one node that has it.
        let credit = (image.size as f64 * (image.nodes.len() as f64 / world.node_count() as f64)) as i64;
        image.nodes.iter().for_each(|&node| bytes[node] = bytes[node].saturating_add(credit));
    }
    let ceiling = FULL_SCORE_AN_IMAGE * images.len().max(1) as i64;
    let score_node =
        |&node: &usize| 100 * (bytes[node].clamp(IGNORED_BELOW, ceiling) - IGNORED_BELOW) / (ceiling - IGNORED_BELOW);
    Some(nodes.iter().map(score_node).collect())
}
