//! The table of plugins, and one file for each filter, under its upstream name. Each turns a pod into checks.

mod device_selector;
pub mod dynamic_resources;
pub mod inter_pod_affinity;
pub mod node_affinity;
mod node_declared_features;
pub mod node_ports;
mod node_resources_fit;
mod node_unschedulable;
pub mod node_volume_limits;
pub mod pod_topology_spread;
mod pre_score;
mod taint_toleration;
pub mod volume_binding;
pub mod volume_restrictions;
pub mod volume_zone;

use super::{Ask, Check, Demand, Rule, Trial, Unseen};
use crate::model::Name;

type Filter = for<'a> fn(Ask<'a>) -> Vec<Check<'a>>;

macro_rules! plugins {
    ($($name:ident: $weight:literal, $filter:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Plugin { $($name),* }

        pub(super) const PLUGINS: &[(Plugin, &str, i64, Option<Filter>)] = &[$((Plugin::$name, stringify!($name), $weight, $filter)),*];
    };
}

// In their default order: the upstream name, the weight of its score or 0 for none, and its filter.
plugins! {
    NodeUnschedulable: 0, Some(node_unschedulable::checks);
    // A pod that names its node never reaches the scheduler.
    NodeName: 0, None;
    TaintToleration: 3, Some(taint_toleration::checks);
    NodeAffinity: 2, Some(node_affinity::checks);
    NodePorts: 0, Some(node_ports::checks);
    NodeResourcesFit: 1, Some(node_resources_fit::checks);
    VolumeRestrictions: 0, Some(volume_restrictions::checks);
    NodeVolumeLimits: 0, Some(node_volume_limits::checks);
    VolumeBinding: 0, Some(volume_binding::checks);
    VolumeZone: 0, Some(volume_zone::checks);
    PodTopologySpread: 2, Some(pod_topology_spread::checks);
    InterPodAffinity: 2, Some(inter_pod_affinity::checks);
    DynamicResources: 2, Some(dynamic_resources::checks);
    NodeDeclaredFeatures: 0, Some(node_declared_features::checks);
    NodeResourcesBalancedAllocation: 1, None;
    ImageLocality: 1, None;
    DefaultPreemption: 0, None;
    SchedulingGates: 0, None;
}

impl Plugin {
    pub fn as_str(self) -> &'static str {
        PLUGINS[self as usize].1
    }

    pub(super) fn named(name: Name) -> Option<Self> {
        PLUGINS.iter().find(|known| name == known.1).map(|known| known.0)
    }
}

pub(super) fn checks(ask: Ask<'_>) -> Vec<(Plugin, Check<'_>)> {
    let mut all = Vec::new();
    for &plugin in &ask.profile.filters {
        let checks = PLUGINS[plugin as usize].3.map_or_else(Vec::new, |filter| filter(ask));
        all.extend(checks.into_iter().map(|check| (plugin, check)));
    }
    let unsimulated = ask.pod.unsimulated.iter().map(|field| field.0).chain(ask.profile.unsimulated.iter().copied());
    let unsimulated = unsimulated.chain(super::managed::gatekeeper(ask));
    all.extend(unsimulated.map(|what| (Plugin::DynamicResources, Check::unseen(Unseen::Unsimulated(what)))));
    all.extend(pre_score::check(ask, &all).map(|check| (Plugin::NodeAffinity, check)));
    all
}

/// The pods on a node that each break a plain rule there by themselves.
pub fn in_the_way(ask: Ask, rule: &Rule, node: usize) -> Vec<usize> {
    let (all, tenants) = (checks(ask), &ask.world.loads[node].pods);
    let check =
        all.iter().map(|entry| &entry.1).find(|check| matches!(&check.demand, Demand::Rule(own) if own == rule));
    let fails =
        |removed: &[usize]| check.is_some_and(|check| (check.test)(Trial { node, removed, added: &[] }).is_unmet());
    let breaks_it = |&pod: &usize| fails(&tenants.iter().copied().filter(|&other| other != pod).collect::<Vec<_>>());
    if fails(tenants) { Vec::new() } else { tenants.iter().copied().filter(breaks_it).collect() }
}
