//! Remedies for a pod that is refused, or that no scheduler takes up.

use super::remedy::disturbs::*;
use super::resources::lower_to;
use super::{Action, Remedy};
use crate::explain::Case;
use crate::model::*;
use crate::scheduler::admission::{Bound, Excess, Refusal, Violation};

pub fn for_waiting(case: &Case) -> Vec<Remedy> {
    let pod = case.pod();
    if !pod.gates.is_empty() {
        let gates = pod.gates.iter().map(|gate| gate.0).collect();
        return vec![Remedy::on_pod(THE_POD, Action::RemoveGates(gates), |pod| pod.gates.clear())];
    }
    let profiles =
        case.world.cluster.config.iter().flat_map(|config| &config.profiles).filter(|_| case.world.cluster.complete);
    let served = profiles.map(|profile| profile.scheduler_name).next().unwrap_or_else(|| name(DEFAULT_SCHEDULER));
    let switch = Remedy::on_pod(THE_PODS_INTENT, Action::UseScheduler(served), move |pod| pod.scheduler = Some(served));
    if case.served { Vec::new() } else { vec![switch] }
}

pub fn for_refusal(case: &Case, refusal: &Refusal) -> Vec<Remedy> {
    let namespace = case.pod().id().namespace;
    match refusal.clone() {
        Refusal::Invalid(_) => raise_limits(case).into_iter().collect(),
        Refusal::LimitRange { name, violations } => for_limit_range(Id::new(namespace, name), violations),
        Refusal::SelectorConflict { own, .. } => {
            vec![Remedy::on_pod(THE_POD, Action::DropConflictingSelector(own), move |pod| {
                pod.node_selector.retain(|l| l.key != own.key)
            })]
        }
        Refusal::NoPriorityClass(class) => {
            vec![Remedy::on_pod(THE_POD, Action::DropPriorityClass(class), |pod| pod.priority_class = None)]
        }
        Refusal::NoRuntimeClass(class) => {
            vec![Remedy::on_pod(THE_POD, Action::DropMissingRuntime(class), |pod| pod.runtime_class = None)]
        }
        Refusal::TolerationNotAllowed(toleration) => {
            vec![Remedy::new(THE_NAMESPACE, Action::AllowToleration(toleration), move |draft| {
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
    Some(Remedy::on_pod(THE_POD, Action::MatchLimit(first.resource, first.quantity), move |pod| {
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
    let loosen = Remedy::new(THE_NAMESPACE, Action::LoosenLimitRange(range.name), move |draft| {
        let Some(mut own) = draft.cluster().policies.limit_ranges.iter().find(|own| own.meta.id == range).cloned()
        else {
            return;
        };
        for rule in &mut own.rules {
            for violation in
                for_rules.iter().filter(|violation| violation.container.is_some() == (rule.scope == "Container"))
            {
                [&mut rule.min, &mut rule.max, &mut rule.max_ratio][violation.bound as usize]
                    .remove(violation.rule.resource);
            }
        }
        draft.state.put(Target::LimitRange(range), Object::LimitRange(own.into()));
    });
    let Some(first) =
        violations.first().filter(|_| violations.iter().all(|v| v.container.is_some() && v.bound != Bound::Ratio))
    else {
        return vec![loosen];
    };

    let comply = Remedy::on_pod(
        THE_POD,
        Action::KeepWithin {
            resource: first.rule.resource,
            quantity: first.rule.quantity,
            is_minimum: first.bound == Bound::Min,
        },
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
    let admitted = case.pod().clone();
    Remedy::on_pod(THE_POD, Action::StateRequests(missing.iter().map(|entry| entry.0).collect()), move |pod| {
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
    })
}

fn for_quota(case: &Case, quota: Id, excesses: Vec<Excess>) -> Vec<Remedy> {
    let missing = case.placement.as_ref().map_or(1, |placement| placement.still_to_place());
    let needed = move |excess: &Excess| excess.used + excess.requested.times(missing);
    let lower = match excesses[..] {
        [only] if !only.counted().1 && only.counted().0 != Resource::Pods && case.placement.is_none() => {
            lower_to(case, only.counted().0, only.counted().0.amount(only.hard.saturating_sub(only.used)))
        }
        _ => None,
    };
    let raise = Remedy::new(
        THE_NAMESPACE,
        Action::RaiseQuota(quota.name, excesses.iter().map(|excess| (excess.key, needed(excess))).collect()),
        move |draft| {
            let Some(mut own) = draft.cluster().policies.quotas.iter().find(|own| own.meta.id == quota).cloned() else {
                return;
            };
            excesses.iter().for_each(|excess| own.hard.set(excess.key, needed(excess), excess.at));
            draft.state.put(Target::Quota(quota), Object::Quota(own.into()));
        },
    );
    lower.into_iter().chain([raise]).collect()
}
