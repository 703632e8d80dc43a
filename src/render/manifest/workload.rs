use serde_json::{Value, json};

use super::objects::claim_spec;
use super::parts::*;
use super::pod::{hidden, spec};
use crate::model::*;

pub fn workload(workload: &Workload) -> Value {
    let (pod, kind, strategy) = (&workload.template, workload.kind, &workload.strategy);
    let hidden: Vec<_> = hidden(pod).into_iter().chain((!pod.labels().whole).then_some("labels")).collect();
    let template = map! {
        "metadata" => map! { "labels" => labels(&pod.labels().pairs) },
        "spec" => spec(pod),
        OWN_KEY => map! { "hidden" => hidden },
    };

    let is_job = matches!(kind, WorkloadKind::Job | WorkloadKind::CronJob);
    let claim = |claim: &Claim| json!({"metadata": {"name": claim.meta.id.name.as_str()}, "spec": claim_spec(claim)});
    let spec = map! {
        if is_job { "parallelism" } else { "replicas" } => workload.replicas,
        "selector" => match &workload.selector {
            Some(plain) if kind == WorkloadKind::ReplicationController => Some(labels(&plain.labels)),
            other => selector(other),
        },
        if kind == WorkloadKind::Deployment { "strategy" } else { "updateStrategy" } => map! {
            "type" => strategy.at.is_known().then_some(if strategy.recreate { "Recreate" } else if strategy.on_delete { "OnDelete" } else { "RollingUpdate" }),
            "rollingUpdate" => map! {
                "maxSurge" => portion(strategy.max_surge),
                "maxUnavailable" => portion(strategy.max_unavailable),
                "partition" => (strategy.partition > 0).then_some(strategy.partition),
            },
        },
        "podManagementPolicy" => workload.parallel.then_some("Parallel"),
        "podReplacementPolicy" => workload.waits_for_failure.then_some("Failed"),
        "backoffLimit" => (kind == WorkloadKind::Job && workload.meta.live).then(|| workload.retries.unwrap_or(i32::MAX as u32)),
        "manualSelector" => workload.manual_selector,
        "ordinals" => (workload.first_ordinal > 0).then(|| json!({"start": workload.first_ordinal})),
        "template" => template,
        "volumeClaimTemplates" => list(&workload.claim_templates, claim),
    };
    let spec = if kind == WorkloadKind::CronJob { json!({"jobTemplate": {"spec": spec}}) } else { spec };
    let spec = joined([spec, map! { if is_job { "suspend" } else { "paused" } => workload.paused }]);
    let status = map! { "replicas" => workload.settled.then(|| workload.replicas.unwrap_or(1)), "succeeded" => workload.has_progress.then_some(1) };
    let body = map! { "spec" => spec, "status" => status };
    manifest(
        kind.api_version(),
        kind.as_str(),
        &workload.meta,
        Extra {
            owner: workload.owner,
            own: map! { "custom" => text(workload.custom), "newRevision" => workload.is_new_revision },
            ..Extra::default()
        },
        body,
    )
}
