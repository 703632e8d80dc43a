use super::pod::spread;
use crate::input::fields::field::Field;
use crate::input::fields::parts::*;
use crate::model::*;

pub fn config(object: Field) -> SchedulerConfig {
    let mut profiles: Vec<_> = object.get("profiles").items().map(profile).collect();
    if profiles.is_empty() {
        profiles.push(profile(object.peek("profiles")));
    }
    let extenders = object.get("extenders");
    let has_extenders = extenders.items().next().is_some();
    if has_extenders {
        extenders.warn("An extender can turn nodes down or change their scores, and is not simulated.".into());
    }
    SchedulerConfig { profiles, has_extenders, at: object.at() }
}

fn weighted(item: Field, default: i64) -> Weighted<Name> {
    let weight = item.get("weight").int().filter(|&weight| weight > 0).unwrap_or(default);
    Weighted { weight, term: item.get("name").name_or_empty() }
}

fn profile(field: Field) -> ProfileConfig {
    let field = if field.is_map() { field } else { field.peek("") };
    let set = |point: Field| PluginSet {
        enabled: point.get("enabled").items().map(|item| weighted(item, 0)).collect(),
        disabled: point.get("disabled").items().map(|item| item.get("name").name_or_empty()).collect(),
    };
    let arguments = |plugin: &str| {
        let entry = field.get("pluginConfig").items().find(|item| item.peek("name").is(plugin));
        entry.map_or(field.peek(""), |entry| entry.get("args"))
    };
    let resources = |holder: Field| -> Vec<_> {
        let entries = holder.get("resources").items().map(|item| weighted(item, 1));
        entries.map(|entry| Weighted { weight: entry.weight, term: Resource::named(&entry.term) }).collect()
    };
    let (fit, added) = (arguments("NodeResourcesFit"), arguments("NodeAffinity").get("addedAffinity"));
    let (scoring, affinity, spreading) =
        (fit.get("scoringStrategy"), arguments("InterPodAffinity"), arguments("PodTopologySpread"));
    let point = |item: Field| {
        (item.get("utilization").int().unwrap_or(0).clamp(0, 100), item.get("score").int().unwrap_or(0).clamp(0, 10))
    };
    ProfileConfig {
        scheduler_name: field.get("schedulerName").name().unwrap_or_else(|| name(DEFAULT_SCHEDULER)),
        plugins: field
            .get("plugins")
            .entries()
            .map(|point| (name(point.key), set(point.present().filter(|p| p.is_map()).unwrap_or(point.peek("")))))
            .collect(),
        strategy: match scoring.get("type").choice(&["LeastAllocated", "MostAllocated", "RequestedToCapacityRatio"]) {
            Some("MostAllocated") => ScoringStrategy::MostAllocated,
            Some("RequestedToCapacityRatio") => ScoringStrategy::RequestedToCapacityRatio(
                scoring.path(&["requestedToCapacityRatio", "shape"]).items().map(point).collect(),
            ),
            _ => ScoringStrategy::LeastAllocated,
        },
        scored_resources: resources(scoring),
        balanced_resources: resources(arguments("NodeResourcesBalancedAllocation"))
            .iter()
            .map(|entry| entry.term)
            .collect(),
        ignored_resources: fit.get("ignoredResources").names(),
        ignored_resource_groups: fit.get("ignoredResourceGroups").names(),
        added_affinity: node_affinity(added.get(REQUIRED)),
        added_preferences: node_preferences(added.get(PREFERRED)),
        hard_affinity_weight: affinity.get("hardPodAffinityWeight").int(),
        ignores_existing_preferences: affinity.get("ignorePreferredTermsOfExistingPods").flag(),
        default_spread: spreading
            .peek("defaultingType")
            .is("List")
            .then(|| spreading.get("defaultConstraints").items().map(spread).collect()),
    }
}
