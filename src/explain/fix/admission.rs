//! Remedies for a pod that is refused, or that no scheduler takes up.

use super::Remedy;
use super::disturbs::*;
use super::resources::lower_to;
use crate::explain::Case;
use crate::model::*;
use crate::quote::code;
use crate::render::manifest::Target;
use crate::scheduler::admission::{Bound, Excess, Refusal, Violation};

pub fn for_waiting(case: &Case) -> Vec<Remedy> {
    let pod = case.pod();
    if !pod.gates.is_empty() {
        let gates = pod.gates.iter().map(|gate| code(gate.0)).collect::<Vec<_>>().join(", ");
        let cost = "It bypasses whatever set the gate, such as a queue and its quota.";
        return vec![Remedy::on_pod(THE_POD, format!("Remove the gate {gates}"), cost, |pod| pod.gates.clear())];
    }
    let profiles =
        case.world.cluster.config.iter().flat_map(|config| &config.profiles).filter(|_| case.world.cluster.complete);
    let served = profiles.map(|profile| profile.scheduler_name).next().unwrap_or_else(|| name(DEFAULT_SCHEDULER));
    let cost = "The pod loses whatever its own scheduler would have done for it.";
    let switch = Remedy::on_pod(THE_PODS_INTENT, format!("Use the scheduler {}", code(served)), cost, move |pod| {
        pod.scheduler = Some(served)
    });
    if case.served { Vec::new() } else { vec![switch] }
}

pub fn for_refusal(case: &Case, refusal: &Refusal) -> Vec<Remedy> {
    let namespace = case.pod().id().namespace;
    match refusal.clone() {
        Refusal::Invalid(_) => raise_limits(case).into_iter().collect(),
        Refusal::LimitRange { name, violations } => for_limit_range(Id::new(namespace, name), violations),
        Refusal::SelectorConflict { own, imposed, .. } => {
            let cost = format!("The pod then runs on nodes with {}.", code(imposed));
            vec![Remedy::on_pod(THE_POD, format!("Remove {} from the node selector", code(own)), cost, move |pod| {
                pod.node_selector.retain(|l| l.key != own.key)
            })]
        }
        Refusal::NoPriorityClass(class) => {
            vec![Remedy::on_pod(
                THE_POD,
                format!("Remove the priority class {}", code(class)),
                "The pod gets the default priority.",
                |pod| pod.priority_class = None,
            )]
        }
        Refusal::NoRuntimeClass(class) => {
            vec![Remedy::on_pod(
                THE_POD,
                format!("Remove the runtime class {}", code(class)),
                "The pod runs on the default runtime.",
                |pod| pod.runtime_class = None,
            )]
        }
        Refusal::TolerationNotAllowed(toleration) => {
            let title = format!("Allow the toleration {} in the namespace", code(toleration));
            vec![Remedy::new(THE_NAMESPACE, title, "Every pod in the namespace may then use it.", move |draft| {
                draft.namespace(|space| space.allowed_tolerations.push(toleration));
            })]
        }
        Refusal::QuotaNeedsRequests { missing, .. } => vec![state_requests(case, missing)],
        Refusal::QuotaExceeded { quota, excesses } => for_quota(case, Id::new(namespace, quota), excesses),
        Refusal::QuotaWithoutUse { .. } => Vec::new(),
    }
}

/// For a request above its limit, which often is a LimitRange's default.
fn raise_limits(case: &Case) -> Option<Remedy> {
    let over = |c: &Container| {
        let exact = |resource: Resource| resource.is_extended() || resource.is_hugepages();
        let is_off = |own: &&ResourceEntry| {
            c.resources.limits.get(own.resource).map_or(exact(own.resource), |limit| {
                limit < own.quantity || exact(own.resource) && limit != own.quantity
            })
        };
        c.resources.requests.iter().filter(is_off).map(|own| (c.name, *own)).collect::<Vec<_>>()
    };
    let entries: Vec<_> = case.pod().all_containers().flat_map(over).collect();
    let (_, first) = *entries.first()?;
    let title = format!("Set the {} limit to the request, {}", code(first.resource), code(first.quantity));
    Some(Remedy::on_pod(THE_POD, title, "The container may then use that much.", move |pod| {
        for container in pod.containers_mut() {
            entries
                .iter()
                .filter(|entry| entry.0 == container.name)
                .for_each(|(_, own)| container.resources.limits.set(own.resource, own.quantity, own.at));
        }
    }))
}

fn for_limit_range(range: Id, violations: Vec<Violation>) -> Vec<Remedy> {
    let for_rules = violations.clone();
    let loosen = Remedy::new(
        THE_NAMESPACE,
        format!("Remove that bound from the LimitRange {}", code(range.name)),
        "It affects every new pod in the namespace.",
        move |draft| {
            let ranges = draft
                .touch(Target::LimitRange(range))
                .policies
                .limit_ranges
                .iter_mut()
                .filter(|own| own.meta.id == range);
            for rule in ranges.flat_map(|own| &mut own.rules) {
                for violation in
                    for_rules.iter().filter(|violation| violation.container.is_some() == (rule.scope == "Container"))
                {
                    [&mut rule.min, &mut rule.max, &mut rule.max_ratio][violation.bound as usize]
                        .remove(violation.rule.resource);
                }
            }
        },
    );
    let Some(first) =
        violations.first().filter(|_| violations.iter().all(|v| v.container.is_some() && v.bound != Bound::Ratio))
    else {
        return vec![loosen];
    };
    let side = if first.bound == Bound::Min { "at least" } else { "at most" };
    let title = format!("Keep each container's {} to {side} {}", code(first.rule.resource), code(first.rule.quantity));
    let comply = Remedy::on_pod(
        THE_POD,
        title,
        "The containers get what the namespace allows, not what they asked for.",
        move |pod| {
            for Container { name, resources, .. } in pod.containers_mut() {
                for Violation { bound, rule, .. } in
                    violations.iter().filter(|violation| violation.container == Some(*name))
                {
                    for own in resources
                        .requests
                        .0
                        .iter_mut()
                        .chain(&mut resources.limits.0)
                        .filter(|own| own.resource == rule.resource)
                    {
                        own.quantity = if *bound == Bound::Min {
                            own.quantity.max(rule.quantity)
                        } else {
                            own.quantity.min(rule.quantity)
                        };
                    }
                }
            }
        },
    );
    vec![comply, loosen]
}

fn state_requests(case: &Case, missing: Vec<(Name, Vec<Name>)>) -> Remedy {
    let keys = missing.iter().map(|entry| code(entry.0)).collect::<Vec<_>>().join(" and ");
    let admitted = case.pod().clone();
    Remedy::on_pod(
        THE_POD,
        format!("Set {keys} on every container"),
        "The values shown are a start: set what the containers need.",
        move |pod| {
            for (key, containers) in &missing {
                let resource = if key.ends_with("cpu") { Resource::Cpu } else { Resource::Memory };
                let modest =
                    if resource == Resource::Cpu { Quantity::from_milli(50) } else { Quantity::from_bytes(64 << 20) };
                for container in pod.containers_mut().filter(|container| containers.contains(&container.name)) {
                    let requested = admitted
                        .all_containers()
                        .find(|own| own.name == container.name)
                        .and_then(|own| own.resources.requests.get(resource));
                    let list = if key.starts_with("limits") {
                        &mut container.resources.limits
                    } else {
                        &mut container.resources.requests
                    };
                    list.set(resource, requested.unwrap_or(modest), Place::default());
                }
            }
        },
    )
}

fn for_quota(case: &Case, quota: Id, excesses: Vec<Excess>) -> Vec<Remedy> {
    let missing = case.placement.as_ref().map_or(1, |placement| placement.still_to_place());
    let needed = move |excess: &Excess| {
        (0..missing.min(crate::limits::REPLICAS)).fold(excess.used, |sum, _| sum + excess.requested)
    };
    let lower = match excesses[..] {
        [only] if !only.counted().1 && only.counted().0 != Resource::Pods && case.placement.is_none() => {
            lower_to(case, only.counted().0, only.counted().0.amount(only.hard.saturating_sub(only.used)))
        }
        _ => None,
    };
    let figures = excesses
        .iter()
        .map(|excess| code(format!("{}={}", excess.key, needed(excess))))
        .collect::<Vec<_>>()
        .join(" and ");
    let raise = Remedy::new(
        THE_NAMESPACE,
        format!("Raise the quota {} to {figures}", code(quota.name)),
        "The namespace can then take more of the cluster.",
        move |draft| {
            for own in draft.touch(Target::Quota(quota)).policies.quotas.iter_mut().filter(|own| own.meta.id == quota) {
                excesses.iter().for_each(|excess| own.hard.set(excess.key, needed(excess), excess.at));
            }
        },
    );
    lower.into_iter().chain([raise]).collect()
}
