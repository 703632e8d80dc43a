//! Mistakes in a manifest that has yet to be applied. What is merely absent may have been cut, so it mostly passes.

use k8s_openapi::api::apps::v1 as apps;
use k8s_openapi::api::batch::v1 as batch;
use k8s_openapi::api::core::v1 as core;

use super::pod::{AFFINITY_KEYS, GROUP_KEYS, SCHEDULING_KEYS};
use crate::input::fields::field::{Field, nearest};
use crate::input::fields::parts::is_blank;
use crate::input::notes::Harm;
use crate::input::syntax::{Data, Value};
use crate::model::*;
use crate::quote::code;

pub fn in_pod(object: Field) {
    let in_spec = (&SCHEDULING_KEYS[..], "in the pod's `spec`, level with `containers`");
    let in_affinity = (&AFFINITY_KEYS[..], "under `affinity`");
    let in_container = (
        &["image", "ports", "env", "command", "volumeMounts"][..],
        "in a container, so indent it level with the container's `name`",
    );
    if object.peek("kind").is("Pod") {
        in_name(object);
        in_api_version(object, "Pod", "v1");
    }
    object.check_keys::<core::PodTemplateSpec>(&[in_spec]);
    object.peek("metadata").check_keys::<k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta>(&[in_spec]);
    let spec = object.peek("spec").check_all_keys::<core::PodSpec>(
        &[in_affinity, in_container, (&["taints"], "on a node; a pod has `tolerations`")],
        &GROUP_KEYS,
    );
    for container in ["containers", "initContainers"].map(|key| spec.peek(key)).into_iter().flat_map(Field::items) {
        container.check_all_keys::<core::Container>(
            &[
                in_spec,
                (&["requests", "limits"], "under `resources`"),
                (&["cpu", "memory"], "under `requests` or `limits`, which go under `resources`"),
                (&["volumes"], in_spec.1),
            ],
            &[],
        );
        in_resources(container.peek("resources"));
    }
    in_resources(spec.peek("resources"));
    if let Some([only]) = spec.peek("containers").value.map(Value::items)
        && spec.peek("resources").is_map()
        && only.get("resources").is_none()
    {
        let text = "`resources` is level with `containers`, so it is for the whole pod. Before Kubernetes 1.34 that is off by default. If it was meant for the container, indent it level with `image`.";
        spec.peek("resources").warn(text.into());
    }
    let affinity = spec.peek("affinity").check_keys::<core::Affinity>(&[in_spec]);
    affinity
        .peek("nodeAffinity")
        .check_keys::<core::NodeAffinity>(&[in_affinity, (&["nodeSelectorTerms"], &format!("under `{REQUIRED}`"))]);
    affinity.peek("podAffinity").check_keys::<core::PodAffinity>(&[in_affinity]);
    affinity.peek("podAntiAffinity").check_keys::<core::PodAntiAffinity>(&[in_affinity]);
    for entry in spec.peek("nodeSelector").present().filter(|field| field.is_map()).into_iter().flat_map(Field::entries)
    {
        if let Some(Data::Plain(text)) = entry.value.map(|value| &value.data)
            && (["true", "false", "yes", "no", "on", "off"].contains(&text.to_lowercase().as_str())
                || text.parse::<i64>().is_ok())
        {
            entry.refuse(Harm::Readable, format!("Put {} in quotes: a label's value must be a string.", code(text)));
            entry.notes.correct(entry.at(), text, &format!("\"{text}\""));
        }
    }
}

fn in_resources(resources: Field) {
    resources.check_all_keys::<core::ResourceRequirements>(
        &[(&["cpu", "memory"], "under `requests` or `limits`, indented two spaces further than that word")],
        &[],
    );
    const LISTS: [&str; 2] = ["requests", "limits"];
    let is_foreign = |entry: &Field| !LISTS.contains(&entry.key) && !Resource::named(entry.key).suits_a_container();
    let lists = LISTS.map(|key| resources.peek(key)).into_iter().filter(|list| list.is_map());
    for entry in lists.flat_map(Field::entries).filter(is_foreign) {
        let meant = match entry.key.to_lowercase().as_str() {
            "ram" | "mem" => Some("memory"),
            "gpu" | "gpus" => Some("nvidia.com/gpu"),
            "disk" | "storage" => Some("ephemeral-storage"),
            _ => nearest(entry.key, &["cpu", "memory", "ephemeral-storage"]),
        };
        let text = format!("{} is not a resource that a pod can ask for.", code(entry.key));
        entry.refuse_word(Harm::Readable, text, entry.key, meant);
    }
}

fn in_name(object: Field) {
    let field = object.peek("metadata").peek("name");
    if is_blank(object.peek("metadata"), "name") && !object.peek("metadata").has("generateName") {
        object.peek("metadata").refuse(Harm::Readable, "The `name` is empty, and every object needs one.".into());
    }
    // Brackets and dollars mark a placeholder.
    let is_wrong =
        |own: &Name| own.contains(|c: char| c.is_uppercase() || c == '_' || c == ' ') && !own.contains(['<', '$', '[']);
    if let Some(own) = field.name_if_rendered().filter(is_wrong) {
        let text = format!("The name {} may hold only lower-case letters, digits, `-` and `.`.", code(own));
        field.refuse(Harm::Readable, text);
    }
}

pub fn in_workload(object: Field, spec: Field, workload: &Workload) {
    let pod_keys = [&SCHEDULING_KEYS[..], &["containers", "volumes"]].concat();
    let elsewhere = [(&pod_keys[..], "in the pod template, under `template.spec`")];
    match workload.kind {
        WorkloadKind::StatefulSet => spec.check_keys::<apps::StatefulSetSpec>(&elsewhere),
        WorkloadKind::DaemonSet => spec.check_keys::<apps::DaemonSetSpec>(&[
            elsewhere[0],
            (&["replicas"], "in a Deployment; a DaemonSet runs one pod on each node"),
        ]),
        WorkloadKind::Job | WorkloadKind::CronJob => spec.check_keys::<batch::JobSpec>(&elsewhere),
        _ => spec.check_keys::<apps::DeploymentSpec>(&elsewhere),
    };
    if workload.meta.form != Form::Manifest || workload.kind == WorkloadKind::ReplicationController {
        return;
    }
    in_name(object);
    let is_batch = matches!(workload.kind, WorkloadKind::Job | WorkloadKind::CronJob);
    in_api_version(object, workload.kind.as_str(), if is_batch { "batch/v1" } else { "apps/v1" });
    if !is_batch && object.peek("apiVersion").is("apps/v1") {
        in_selector(spec, workload);
    }
}

fn in_api_version(object: Field, kind: &str, current: &str) {
    let version = object.peek("apiVersion");
    // Another group, such as OpenKruise's, may have a kind of the same name.
    if let Some(own) = version.name_if_rendered().filter(|own| *own != current && !own.contains('.')) {
        let text = format!("In current Kubernetes, the `apiVersion` of a {kind} is `{current}`, not {}.", code(own));
        version.refuse(Harm::Readable, text);
        version.notes.correct(version.at(), &own, current);
    }
}

fn in_selector(spec: Field, workload: &Workload) {
    let labels = workload.template.labels();
    match &workload.selector {
        // A selector cannot change once it is applied, so a label that differs from it is the one to correct.
        Some(selector) if let Some((own, wanted)) = differing_label(selector, labels) => {
            let field = spec.peek("template").peek("metadata").peek("labels").peek(own.key.as_str());
            let text = format!(
                "The label {} must match the selector, which asks for {} on line {}. Either can be changed.",
                code(own),
                code(wanted),
                wanted.at.line
            );
            field.refuse(Harm::Readable, text);
            field.notes.correct(field.at(), &own.value, &wanted.value);
        }
        Some(selector) if !labels.pairs.is_empty() && selector.matches(labels).is_no() => {
            let own = labels.pairs.iter().take(3).map(code).collect::<Vec<_>>().join(", ");
            let text = format!(
                "The selector {} must match the labels of the pod template, which are {own} (line {}).",
                code(selector),
                labels.pairs[0].at.line
            );
            spec.peek("selector").refuse(Harm::Readable, text);
        }
        _ => {}
    }
}

fn differing_label(selector: &Selector, labels: &Labels) -> Option<(Label, Label)> {
    selector.labels.iter().find_map(|wanted| {
        let own = labels.pairs.iter().find(|own| own.key == wanted.key && own.value != wanted.value)?;
        Some((*own, *wanted))
    })
}
