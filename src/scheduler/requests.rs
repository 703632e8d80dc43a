//! What a pod costs a node.

use super::Rules;
use crate::model::*;

/// What scoring assumes for a container that requests nothing.
fn assumed(resource: Resource) -> Quantity {
    match resource {
        Resource::Cpu => Quantity::from_milli(100),
        Resource::Memory => Quantity::from_units(200 << 20),
        _ => Quantity::default(),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    Real,
    /// For scoring a node that runs the pod.
    Assumed,
    /// For scoring the incoming pod, whose pod-level requests are not looked at.
    AssumedByContainer,
}

pub fn request(rules: &Rules, pod: &Pod, resource: Resource, counting: Counting) -> i64 {
    let of_container = |container: &Container| {
        let spec = container.resources.request(resource).map(|entry| entry.quantity);
        match container.granted.get(resource).filter(|_| rules.resize_status_counts) {
            Some(granted) if pod.status.resize_infeasible => Some(granted),
            granted => spec.max(granted),
        }
    };
    let requested_by_a_container = || pod.all_containers().any(|container| of_container(container).is_some());
    let pod_level = (rules.pod_level_resources && counting != Counting::AssumedByContainer).then_some(&pod.resources);
    let own = pod_level.and_then(|own| {
        own.requests.get(resource).or_else(|| own.limits.get(resource).filter(|_| !requested_by_a_container()))
    });
    let assumes = counting != Counting::Real
        && !pod_level.is_some_and(|own| own.named().next().is_some() && requested_by_a_container());
    let fallback = if assumes { assumed(resource) } else { Quantity::default() };
    let need = |container: &Container| of_container(container).unwrap_or(fallback);
    let total = match own {
        Some(own) => own,
        None if counting == Counting::Assumed && !rules.running_sidecars_score => {
            peak_without_sidecars(pod, of_container, fallback)
        }
        None => pod.peak(need),
    };
    resource.amount(total + pod.overhead.get(resource).unwrap_or_default())
}

/// Includes the pod's own slot, as one of `Resource::Pods`.
pub fn requests(rules: &Rules, pod: &Pod) -> Amounts {
    let each = pod.named_resources().into_iter().map(|r| (r, request(rules, pod, r, Counting::Real)));
    each.filter(|&(resource, _)| resource != Resource::Pods).chain([(Resource::Pods, 1)]).collect()
}

/// Older releases score a running pod as if its sidecars stopped when its containers start.
fn peak_without_sidecars(pod: &Pod, request: impl Fn(&Container) -> Option<Quantity>, fallback: Quantity) -> Quantity {
    let (mut sidecars, mut peak) = (None, Quantity::default());
    for container in &pod.init_containers {
        let need = [sidecars, request(container)].into_iter().flatten().reduce(|sum, more| sum + more);
        sidecars = if container.sidecar { need } else { sidecars };
        peak = peak.max(need.unwrap_or(fallback));
    }
    peak.max(
        pod.containers.iter().fold(Quantity::default(), |sum, container| sum + request(container).unwrap_or(fallback)),
    )
}
