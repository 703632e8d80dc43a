//! Whose template a live pod is made from, going only by what the input shows.

use super::Hindrance;
use crate::model::*;

pub struct Maker<'a> {
    pub kind: WorkloadKind,
    pub id: Id,
    /// The workload itself, if the input has it.
    pub shown: Option<&'a Workload>,
}

/// `None` for a pod that is shown to have no owner.
pub fn maker<'a>(cluster: &'a Cluster, pod: &Pod) -> Result<Option<Maker<'a>>, Hindrance> {
    let labels = pod.labels();
    let Some(owner) = pod.owner else {
        let is_generated = ["pod-template-hash", "controller-revision-hash", "job-name"]
            .iter()
            .any(|key| labels.value_of(key).is_some());
        let is_whole = pod.meta.form >= Form::Describe && pod.meta.live && !pod.meta.damaged && labels.whole;
        return if is_whole && !is_generated { Ok(None) } else { Err(Hindrance::OwnerNotShown) };
    };
    let find = |owner: Owner| {
        let (kind, id) =
            (WorkloadKind::named(&owner.kind).ok_or(Hindrance::Controlled(owner))?, pod.id().sibling(owner.name));
        let shown = cluster
            .workloads
            .iter()
            .find(|own| (own.kind, own.meta.id) == (kind, id) && own.meta.form >= Form::Describe);
        Ok(Maker { kind, id, shown: shown.map(AsRef::as_ref) })
    };
    let direct = find(owner)?;
    // A controller ends the name of what it makes with a mark that the pods carry as a label.
    let above = |kind: &str, key: &str| {
        let stem = owner.name.strip_suffix(labels.value_of(key)?.as_str())?.strip_suffix('-')?;
        Some(Owner { kind: name(kind), name: name(stem) })
    };
    let next = match (direct.kind, direct.shown.and_then(|shown| shown.owner)) {
        (_, Some(shown)) => Some(shown),
        (WorkloadKind::ReplicaSet, None) => {
            match above("Deployment", "pod-template-hash").or_else(|| above("Rollout", "rollouts-pod-template-hash")) {
                None if !labels.whole && direct.shown.is_none() => return Err(Hindrance::OwnerNotShown),
                found => found,
            }
        }
        (WorkloadKind::ReplicationController, None) => {
            labels.value_of("deploymentconfig").map(|own| Owner { kind: name("DeploymentConfig"), name: own })
        }
        _ => None,
    };
    let top = next.map_or(Ok(direct), find)?;
    match top.shown.and_then(|shown| shown.owner) {
        Some(operator) => Err(Hindrance::Controlled(operator)),
        None => Ok(Some(top)),
    }
}

/// Containers that well-known webhooks add, and that no template has.
pub fn is_injected(container: Name) -> bool {
    const PREFIXES: [&str; 14] = [
        "istio-proxy",
        "istio-init",
        "istio-validation",
        "linkerd-proxy",
        "linkerd-init",
        "vault-agent",
        "daprd",
        "consul-dataplane",
        "consul-connect-inject-init",
        "kuma-sidecar",
        "kuma-init",
        "opentelemetry-auto-instrumentation",
        "datadog-lib-",
        "gke-gcsfuse-sidecar",
    ];
    PREFIXES.iter().any(|prefix| container.starts_with(prefix))
}

/// A live pod without what its controller and the API server added to its template.
pub fn as_in_template(pod: &Pod) -> Pod {
    let mut template = pod.without_derived_selectors();
    let is_added = |own: &Toleration| {
        let is_for_a_device =
            own.operator == Tolerance::Exists && pod.request_entry(Resource::named(&own.key)).is_some();
        is_for_a_device || own.key.starts_with("node.kubernetes.io/") && (own.seconds == Some(300) || pod.is_daemon())
    };
    template.tolerations.retain(|own| !own.at.is_known() || !is_added(own));
    template
}

/// The Deployment of a pod, as far as its pods show it, with the default strategy.
pub fn unshown_deployment(cluster: &Cluster, pod: &Pod) -> Option<Workload> {
    let Maker { kind: WorkloadKind::Deployment, id, .. } = maker(cluster, pod).ok()?? else { return None };
    let mut template = Pod { status: PodStatus::default(), node_name: None, ..as_in_template(pod) };
    template.meta.labels.pairs.retain(|label| label.key != "pod-template-hash");
    let replicas = cluster
        .pods
        .iter()
        .filter(|other| pod.shares_owner(other) && !other.meta.deleting && other.status.phase != Phase::Finished)
        .count();
    let meta = Meta { id, form: Form::Manifest, live: true, ..Meta::default() };
    Some(Workload { meta, replicas: Some(replicas as u32), template, ..Workload::default() })
        .filter(|_| pod.is_fully_shown())
}
