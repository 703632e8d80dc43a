//! ResourceQuota: what a pod adds to a namespace's use must stay within each quota that covers it.

use super::{Refusal, total};
use crate::model::*;

#[derive(Clone, Copy)]
pub struct Excess {
    pub key: Resource,
    pub requested: Quantity,
    pub used: Quantity,
    pub hard: Quantity,
    pub at: Place,
}

impl Excess {
    /// The resource behind the quota's key, and whether the key counts limits.
    pub fn counted(&self) -> (Resource, bool) {
        counted(self.key)
    }
}

fn counted(key: Resource) -> (Resource, bool) {
    match key.as_str().split_once(['.', '/']) {
        Some(("limits", rest)) => (Resource::named(rest), true),
        Some(("requests", rest) | ("count", rest @ "pods")) => (Resource::named(rest), false),
        _ => (key, false),
    }
}

/// `None` for a key that has nothing to do with pods.
fn usage(pod: &Pod, key: Resource) -> Option<Quantity> {
    let (resource, limits) = counted(key);
    let overhead = pod.overhead.get(resource).unwrap_or_default();
    match resource {
        Resource::Pods => Some(Quantity::from_units(1)),
        Resource::Other(_) if !resource.is_hugepages() && (limits || key == resource || !resource.is_extended()) => {
            None
        }
        _ => match total(pod, resource, limits).filter(|own| !own.is_zero()) {
            None if limits => Some(Quantity::default()),
            own => Some(own.unwrap_or_default() + overhead),
        },
    }
}

fn covers(quota: &Quota, pod: &Pod) -> bool {
    let looks_abroad = || {
        let terms = [&pod.affinity, &pod.anti_affinity].into_iter();
        let mut terms = terms.flat_map(|terms| terms.required.iter().chain(terms.preferred.iter().map(|p| &p.term)));
        terms.any(|term| !term.namespaces.is_empty() || term.namespace_selector.is_some())
    };
    let in_scope = |scope: &Requirement| match scope.key.as_str() {
        "Terminating" => pod.has_deadline,
        "NotTerminating" => !pod.has_deadline,
        "BestEffort" => pod.is_best_effort(),
        "NotBestEffort" => !pod.is_best_effort(),
        "PriorityClass" => scope.test(pod.priority_class.map_or(Seen::Absent, Seen::Is)).is_yes(),
        "CrossNamespacePodAffinity" => looks_abroad(),
        _ => false,
    };
    quota.meta.id.namespace == pod.id().namespace && quota.scopes.iter().all(in_scope)
}

/// The quotas that cover a pod, with it counted in or out.
pub fn recounted(policies: &Policies, pod: &Pod, is_added: bool) -> Vec<Quota> {
    let mut quotas: Vec<_> =
        policies.quotas.iter().filter(|quota| quota.used.is_some() && covers(quota, pod)).cloned().collect();
    for entry in quotas.iter_mut().flat_map(|quota| &mut quota.used).flat_map(|used| &mut used.0) {
        let own = usage(pod, entry.resource).unwrap_or_default();
        entry.quantity = if is_added { entry.quantity + own } else { entry.quantity.saturating_sub(own) };
    }
    quotas
}

pub(super) fn validate(cluster: &Cluster, pod: &Pod) -> Result<(), Refusal> {
    let covering = cluster.policies.quotas.iter().filter(|quota| covers(quota, pod));
    let enforced: Vec<_> =
        covering.filter_map(|quota| Some((quota, quota.used.as_ref()?, pod_keys(quota, pod)))).collect();
    for (quota, used, keys) in &enforced {
        let missing: Vec<_> = keys.iter().filter_map(|hard| unspecified(pod, hard.resource)).collect();
        if !missing.is_empty() {
            return Err(Refusal::QuotaNeedsRequests { quota: quota.meta.id.name, missing, at: quota.meta.at });
        }
        if keys.iter().any(|hard| used.get(hard.resource).is_none()) {
            let keys = keys.iter().map(|hard| name(hard.resource.as_str())).collect();
            return Err(Refusal::QuotaWithoutUse { quota: quota.meta.id.name, keys });
        }
    }
    for (quota, used, keys) in &enforced {
        let excess = |&ResourceEntry { resource: key, quantity: hard, at }: &ResourceEntry| {
            let (requested, used) = (usage(pod, key)?, used.get(key)?);
            (!requested.is_zero() && requested + used > hard).then_some(Excess { key, requested, used, hard, at })
        };
        let excesses: Vec<_> = keys.iter().filter_map(excess).collect();
        if !excesses.is_empty() {
            return Err(Refusal::QuotaExceeded { quota: quota.meta.id.name, excesses });
        }
    }
    Ok(())
}

fn pod_keys(quota: &Quota, pod: &Pod) -> Vec<ResourceEntry> {
    let mut keys: Vec<_> = quota.hard.iter().filter(|hard| usage(pod, hard.resource).is_some()).copied().collect();
    keys.sort_by_cached_key(|hard| hard.resource.as_str());
    keys
}

/// A quota on cpu or memory obliges every container to state it.
fn unspecified(pod: &Pod, key: Resource) -> Option<(Name, Vec<Name>)> {
    let (resource, limits) = counted(key);
    if !matches!(resource, Resource::Cpu | Resource::Memory) || pod.resources.named().next().is_some() {
        return None;
    }
    let lacks =
        |c: &&Container| if limits { &c.resources.limits } else { &c.resources.requests }.get(resource).is_none();
    let mut containers: Vec<_> = pod.all_containers().filter(lacks).map(|container| container.name).collect();
    containers.sort();
    (!containers.is_empty()).then(|| (name(key.as_str()), containers))
}

/// What a claim adds under a quota's key. `None` for a key that is not about it.
pub fn claim_usage(storage: &Storage, claim: &Claim, key: Resource) -> Option<Quantity> {
    let of_class = key.as_str().split_once(".storageclass.storage.k8s.io/");
    match of_class.map_or(key.as_str(), |split| split.1) {
        _ if of_class.is_some_and(|split| storage.class_name(claim).is_none_or(|own| own != split.0)) => None,
        "requests.storage" => claim.size,
        "persistentvolumeclaims" | "count/persistentvolumeclaims" => Some(Quantity::from_units(1)),
        _ => None,
    }
}

/// The pod's claims that no quota has counted yet.
pub fn new_claims<'a>(cluster: &'a Cluster, pod: &'a Pod) -> impl Iterator<Item = &'a Claim> {
    let claim = |volume: &'a Volume| match &volume.source {
        VolumeSource::Claim(own) => cluster.storage.claims.get(&pod.id().sibling(*own)),
        VolumeSource::Ephemeral(planned) => cluster.storage.claims.get(&planned.meta.id).or(Some(planned)),
        _ => None,
    };
    pod.volumes.iter().filter_map(claim).filter(|claim| claim.is_new() && !claim.is_counted)
}

/// A claim that is refused leaves its pod without a volume, or unmade.
pub(super) fn validate_claims(cluster: &Cluster, pod: &Pod) -> Result<(), Refusal> {
    for quota in cluster.policies.quotas.iter().filter(|quota| quota.meta.id.namespace == pod.id().namespace) {
        let excess = |&ResourceEntry { resource: key, quantity: hard, at }: &ResourceEntry| {
            let requested = new_claims(cluster, pod)
                .filter_map(|claim| claim_usage(&cluster.storage, claim, key))
                .reduce(|sum, own| sum + own)?;
            let used = quota.used.as_ref()?.get(key)?;
            (requested + used > hard).then_some(Excess { key, requested, used, hard, at })
        };
        let excesses: Vec<_> = quota.hard.iter().filter_map(excess).collect();
        if !excesses.is_empty() {
            return Err(Refusal::QuotaExceeded { quota: quota.meta.id.name, excesses });
        }
    }
    Ok(())
}

/// A quota that has no status yet, as its controller would first count it.
pub fn counted_afresh(cluster: &Cluster, quota: &Quota) -> Quota {
    let pods = || {
        cluster.pods.iter().filter(|pod| {
            (pod.exists() || pod.is_placed()) && pod.status.phase != Phase::Finished && covers(quota, pod)
        })
    };
    let claims = || {
        cluster.storage.claims.values().filter(|own| own.meta.id.namespace == quota.meta.id.namespace && !own.is_new())
    };
    let used = |hard: &ResourceEntry| {
        let all = pods()
            .filter_map(|pod| usage(pod, hard.resource))
            .chain(claims().filter_map(|own| claim_usage(&cluster.storage, own, hard.resource)));
        ResourceEntry { quantity: all.fold(Quantity::default(), |sum, own| sum + own), ..*hard }
    };
    Quota { used: Some(ResourceList(quota.hard.iter().map(used).collect())), ..quota.clone() }
}
