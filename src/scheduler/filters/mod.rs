//! One file for each filter plugin, under its upstream name. Each turns a pod into checks.

mod device_selector;
pub mod dynamic_resources;
pub mod inter_pod_affinity;
pub mod node_affinity;
pub mod node_ports;
mod node_resources_fit;
mod node_unschedulable;
pub mod node_volume_limits;
pub mod pod_topology_spread;
mod taint_toleration;
pub mod volume_binding;
pub mod volume_restrictions;
pub mod volume_zone;

use super::{Ask, Check, Plugin, Unseen};

pub(super) fn checks(ask: Ask<'_>) -> Vec<(Plugin, Check<'_>)> {
    let mut all = Vec::new();
    for &plugin in &ask.profile.filters {
        let checks = match plugin {
            Plugin::NodeUnschedulable => node_unschedulable::checks(ask),
            Plugin::TaintToleration => taint_toleration::checks(ask),
            Plugin::NodeAffinity => node_affinity::checks(ask),
            Plugin::NodePorts => node_ports::checks(ask),
            Plugin::NodeResourcesFit => node_resources_fit::checks(ask),
            Plugin::VolumeRestrictions => volume_restrictions::checks(ask),
            Plugin::NodeVolumeLimits => node_volume_limits::checks(ask),
            Plugin::VolumeBinding => volume_binding::checks(ask),
            Plugin::VolumeZone => volume_zone::checks(ask),
            Plugin::PodTopologySpread => pod_topology_spread::checks(ask),
            Plugin::InterPodAffinity => inter_pod_affinity::checks(ask),
            Plugin::DynamicResources => dynamic_resources::checks(ask),
            // A pod that names its node never reaches the scheduler.
            Plugin::NodeName => continue,
            Plugin::NodeResourcesBalancedAllocation
            | Plugin::ImageLocality
            | Plugin::DefaultPreemption
            | Plugin::SchedulingGates => continue,
        };
        all.extend(checks.into_iter().map(|check| (plugin, check)));
    }
    let unsimulated = ask.pod.unsimulated.iter().map(|field| field.0).chain(ask.profile.unsimulated.iter().copied());
    all.extend(unsimulated.map(|what| (Plugin::DynamicResources, Check::unseen(Unseen::Unsimulated(what)))));
    all
}
