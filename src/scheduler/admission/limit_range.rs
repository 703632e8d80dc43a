//! LimitRanger: default requests and limits, and bounds on both.

use super::{Added, Adder, Addition, Admitted, Refusal, total};
use crate::model::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Min,
    Max,
    Ratio,
}

#[derive(Clone)]
pub struct Violation {
    pub bound: Bound,
    pub rule: ResourceEntry,
    /// `None` for a bound on the whole pod.
    pub container: Option<Name>,
    problem: String,
}

impl Violation {
    pub fn message(&self) -> String {
        let ResourceEntry { resource, quantity, .. } = self.rule;
        let (scope, problem) = (if self.container.is_some() { "Container" } else { "Pod" }, &self.problem);
        match self.bound {
            Bound::Min => format!("minimum {resource} usage per {scope} is {quantity}{problem}"),
            Bound::Max => format!("maximum {resource} usage per {scope} is {quantity}{problem}"),
            Bound::Ratio => format!("{resource} max limit to request ratio per {scope} is {quantity}{problem}"),
        }
    }
}

fn ranges<'a>(cluster: &'a Cluster, pod: &Pod) -> impl Iterator<Item = &'a LimitRange> + use<'a> {
    let namespace = pod.id().namespace;
    cluster.policies.limit_ranges.iter().filter(move |range| range.meta.id.namespace == namespace)
}

/// The defaults of a LimitRange, after the API server has filled its own gaps. A later rule wins.
fn defaults(range: &LimitRange) -> Requirements {
    let mut all = Requirements::default();
    for rule in range.rules.iter().rev().filter(|rule| rule.scope == "Container") {
        let mut limits = rule.default_limit.clone();
        limits.fill_from(&rule.max);
        all.limits.fill_from(&limits);
        [&rule.default_request, &limits, &rule.min].into_iter().for_each(|list| all.requests.fill_from(list));
    }
    all
}

fn addition(range: &LimitRange, entry: &ResourceEntry) -> Addition {
    Addition { what: Added::Request(entry.resource), by: Adder::LimitRange(range.meta.id.name), at: entry.at }
}

pub(super) fn apply_defaults(cluster: &Cluster, admitted: &mut Admitted) {
    let pod = &mut admitted.pod;
    for range in ranges(cluster, pod) {
        let defaults = defaults(range);
        for Container { resources, .. } in pod.containers_mut() {
            let lacking = defaults.requests.iter().filter(|entry| resources.requests.entry(entry.resource).is_none());
            admitted.additions.extend(lacking.map(|entry| addition(range, entry)));
            resources.limits.fill_from(&defaults.limits);
            resources.requests.fill_from(&defaults.requests);
        }
    }
}

pub(super) fn probable_defaults(cluster: &Cluster, pod: &Pod) -> Vec<Addition> {
    let mut additions = Vec::new();
    for range in ranges(cluster, pod) {
        for entry in defaults(range).requests.iter() {
            if pod.all_containers().any(|c| c.resources.requests.get(entry.resource) == Some(entry.quantity)) {
                additions.push(addition(range, entry));
            }
        }
    }
    additions
}

pub(super) fn validate(cluster: &Cluster, pod: &Pod) -> Result<(), Refusal> {
    for range in ranges(cluster, pod) {
        let mut violations = Vec::new();
        for rule in &range.rules {
            if rule.scope == "Pod" {
                violations
                    .extend(check(rule, None, |resource| (total(pod, resource, false), total(pod, resource, true))));
            }
            for Container { name, resources, .. } in pod.all_containers().filter(|_| rule.scope == "Container") {
                violations.extend(check(rule, Some(*name), |r| (resources.requests.get(r), resources.limits.get(r))));
            }
        }
        if !violations.is_empty() {
            return Err(Refusal::LimitRange { name: range.meta.id.name, violations });
        }
    }
    Ok(())
}

type RequestAndLimit = (Option<Quantity>, Option<Quantity>);

fn check(rule: &LimitRule, container: Option<Name>, asked: impl Fn(Resource) -> RequestAndLimit) -> Vec<Violation> {
    let bounds = [(Bound::Min, &rule.min), (Bound::Max, &rule.max), (Bound::Ratio, &rule.max_ratio)];
    let entries = bounds.into_iter().flat_map(|(bound, list)| list.iter().map(move |&rule| (bound, rule)));
    let violation = |(bound, rule): (Bound, ResourceEntry)| {
        Some(Violation { bound, rule, container, problem: problem(bound, rule.quantity, asked(rule.resource))? })
    };
    entries.filter_map(violation).collect()
}

fn problem(bound: Bound, edge: Quantity, (request, limit): RequestAndLimit) -> Option<String> {
    let nonzero = |quantity: Option<Quantity>| quantity.filter(|quantity| !quantity.is_zero());
    Some(match (bound, request, limit) {
        (Bound::Min, None, _) => ".  No request is specified".into(),
        (Bound::Min, Some(request), _) if request < edge => format!(", but request is {request}"),
        (Bound::Min, _, Some(limit)) if limit < edge => format!(", but limit is {limit}"),
        (Bound::Max, _, None) => ".  No limit is specified".into(),
        (Bound::Max, _, Some(limit)) if limit > edge => format!(", but limit is {limit}"),
        (Bound::Max, Some(request), _) if request > edge => format!(", but request is {request}"),
        (Bound::Ratio, ..) => match (nonzero(request), nonzero(limit)) {
            (None, _) => ", but no request is specified or request is 0".into(),
            (_, None) => ", but no limit is specified or limit is 0".into(),
            (Some(request), Some(limit)) => {
                let ratio = limit.milli() as f64 / request.milli() as f64;
                return (ratio * 1000.0 > edge.milli() as f64).then(|| format!(", but provided ratio is {ratio:.6}"));
            }
        },
        _ => return None,
    })
}
