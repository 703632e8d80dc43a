//! Whether a Karpenter NodePool could launch a node for the pod.

use crate::model::*;
use crate::scheduler::{Rules, requests};

/// Karpenter fills in labels under these domains itself.
const WELL_KNOWN: [&str; 2] = ["kubernetes.io/", "karpenter."];

pub enum Exclusion {
    Taint(Taint),
    /// The pod's requirement, and the pool's that contradicts it.
    Contradiction(Requirement, Requirement),
    UndefinedLabel(Requirement),
    Limit {
        limit: ResourceEntry,
        used: Quantity,
    },
}

pub fn exclusions(rules: &Rules, pool: &NodePool, pod: &Pod) -> Vec<Exclusion> {
    let untolerated = pool.taints.iter().filter(|taint| taint.repels() && pod.tolerates(taint).is_no());
    let mut found: Vec<_> = untolerated.copied().map(Exclusion::Taint).collect();
    found.extend(pod.node_selector.iter().filter_map(|label| mismatch(pool, &Requirement::equal_to(label))));
    let terms = pod.node_affinity.iter().flat_map(|affinity| &affinity.terms);
    let each: Option<Vec<_>> =
        terms.map(|term| term.expressions.iter().find_map(|wanted| mismatch(pool, wanted))).collect();
    found.extend(each.into_iter().flatten().take(1));
    for (resource, amount) in requests(rules, pod).iter() {
        let used = pool.used.get(resource).unwrap_or_default();
        let over = pool.limits.entry(resource).filter(|limit| used + resource.quantity(amount) > limit.quantity);
        found.extend(over.map(|&limit| Exclusion::Limit { limit, used }));
    }
    found
}

fn mismatch(pool: &NodePool, wanted: &Requirement) -> Option<Exclusion> {
    let own: Vec<_> = pool.requirements.iter().filter(|own| own.key == wanted.key).collect();
    if own.is_empty() {
        let is_custom =
            !WELL_KNOWN.iter().any(|domain| wanted.key.contains(domain)) || wanted.key.starts_with(ROLE_PREFIX);
        return (is_custom && wanted.test(Seen::Absent).is_no()).then(|| Exclusion::UndefinedLabel(wanted.clone()));
    }
    let excludes = |list: &Requirement, other: &Requirement| {
        list.operator == Operator::In && list.values.iter().all(|&value| other.test(Seen::Is(value)).is_no())
    };
    let clash = own.into_iter().find(|own| excludes(own, wanted) || excludes(wanted, own))?;
    Some(Exclusion::Contradiction(wanted.clone(), clash.clone()))
}
