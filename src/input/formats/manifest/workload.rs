use super::mistakes;
use super::pod::pod;
use super::storage::claim;
use crate::input::fields::field::Field;
use crate::input::fields::parts::*;
use crate::model::*;

pub fn workload(object: Field, kind: WorkloadKind, form: Form) -> Workload {
    let spec =
        if kind == WorkloadKind::CronJob { object.path(&["spec", "jobTemplate", "spec"]) } else { object.get("spec") };
    workload_from(object, spec, kind, form)
}

pub fn workload_from(object: Field, spec: Field, kind: WorkloadKind, form: Form) -> Workload {
    let meta = meta(object, form);
    let mut template = pod(spec.get("template"), form);
    (template.meta.id, template.meta.live) = (meta.id, false);
    let count = |field: Field| field.name_if_rendered().and_then(|_| field.number::<u32>());
    let replicas = match kind {
        WorkloadKind::Job | WorkloadKind::CronJob => {
            let completions = count(spec.get("completions")).unwrap_or(u32::MAX);
            count(spec.get("parallelism")).map(|parallel| parallel.min(completions))
        }
        _ => count(spec.get("replicas")),
    };
    let plain_selector = || Some(Selector { labels: labels(spec.get("selector").present()?), ..Selector::default() });
    let status = object.peek("status");
    let made = count(status.peek("replicas")).unwrap_or(0) >= replicas.unwrap_or(1);
    let finished =
        ["active", "succeeded", "failed", "lastScheduleTime", "numberReady"].iter().any(|key| status.has(key));
    let workload = Workload {
        meta: Meta { damaged: meta.damaged || template.meta.damaged, ..meta },
        kind,
        owner: owner(object),
        replicas,
        first_ordinal: count(spec.peek("ordinals").peek("start")).unwrap_or(0),
        selector: if kind == WorkloadKind::ReplicationController {
            plain_selector()
        } else {
            selector(spec.get("selector"))
        },
        template,
        claim_templates: spec.get("volumeClaimTemplates").items().map(|item| claim(item, Form::Manifest)).collect(),
        strategy: strategy(spec.get("strategy")),
        settled: status.exists() && (made || finished),
    };
    if !workload.meta.live {
        mistakes::in_workload(object, spec, &workload);
    }
    workload
}

fn strategy(field: Field) -> Strategy {
    let portion = |key| Portion::parse(&field.peek("rollingUpdate").peek(key).name_if_rendered()?);
    let recreate = field.peek("type").is("Recreate");
    Strategy { recreate, max_surge: portion("maxSurge"), max_unavailable: portion("maxUnavailable"), at: field.at() }
}
