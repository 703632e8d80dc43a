//! A KubeSchedulerConfiguration, as written.

use super::{Name, NodeAffinity, NodeTerm, Place, Resource, Spread, Weighted};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SchedulerConfig {
    pub profiles: Vec<ProfileConfig>,
    pub has_extenders: bool,
    pub at: Place,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProfileConfig {
    pub scheduler_name: Name,
    /// By extension point: `multiPoint`, `filter`, `score` and so on.
    pub plugins: Vec<(Name, PluginSet)>,
    pub strategy: ScoringStrategy,
    pub scored_resources: Vec<Weighted<Resource>>,
    pub balanced_resources: Vec<Resource>,
    pub ignored_resources: Vec<Name>,
    pub ignored_resource_groups: Vec<Name>,
    pub added_affinity: Option<NodeAffinity>,
    pub added_preferences: Vec<Weighted<NodeTerm>>,
    pub hard_affinity_weight: Option<i64>,
    pub ignores_existing_preferences: bool,
    /// `None` leaves the built-in defaults on.
    pub default_spread: Option<Vec<Spread>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PluginSet {
    /// A weight of 0 means none was given.
    pub enabled: Vec<Weighted<Name>>,
    pub disabled: Vec<Name>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum ScoringStrategy {
    #[default]
    LeastAllocated,
    MostAllocated,
    /// Points of utilisation and score.
    RequestedToCapacityRatio(Vec<(i64, i64)>),
}
