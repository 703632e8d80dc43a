use k8s_openapi::api::core::v1 as core;

use super::pod::condition;
use crate::input::fields::field::Field;
use crate::input::fields::parts::*;
use crate::model::*;

pub fn node(object: Field, form: Form) -> Node {
    node_from(object, object.get("spec"), object.get("status"), form)
}

pub fn node_from(object: Field, spec: Field, status: Field, form: Form) -> Node {
    let (whole, own) = (form == Form::Manifest, object.peek(OWN_KEY));
    if whole {
        spec.check_keys::<core::NodeSpec>(&[
            (&["tolerations"], "on a pod; a node has `taints`"),
            (&["labels"], "under `metadata`"),
        ]);
    }
    let (mut all_taints, taints_readable) = object.notes.watch(|| taints(spec.get("taints")));
    let old = annotation(object, TAINTS_ANNOTATION);
    all_taints.extend(old.text().into_iter().flat_map(|text| embedded(text, old.at(), old.notes, taints)));
    let ((capacity, allocatable), sizes_readable) =
        object.notes.watch(|| (resource_list(status.get("capacity")), resource_list(status.get("allocatable"))));
    let allocatable = if allocatable.is_empty() && whole && sizes_readable { capacity.clone() } else { allocatable };
    let spec_shown = whole || spec.has("podCIDR") && spec.has("taints") || spec.has("providerID");
    let image = |image: Field| {
        let size = image.get("sizeBytes").number().unwrap_or(0);
        image.get("names").names().into_iter().map(move |name| (name, size))
    };
    let mut meta = meta(object, form);
    meta.id.namespace = Name::default();
    meta.damaged |= !taints_readable || !sizes_readable;
    Node {
        copy_of: None,
        meta,
        is_retired: false,
        is_in_lost_zone: false,
        launched_by: None,
        taints: all_taints,
        taints_shown: taints_readable && (spec_shown || spec.has("taints")) && !hides(object, "taints"),
        cordoned: ((spec_shown || spec.has("unschedulable")) && !hides(object, "cordon"))
            .then(|| spec.get("unschedulable").flag()),
        cordon_at: spec.peek("unschedulable").at(),
        ready: condition(status, "Ready").map(|ready| ready.peek("status").is("True")),
        allocatable_shown: sizes_readable && !allocatable.is_empty() && !hides(object, "allocatable"),
        allocatable,
        capacity,
        allocated: resource_list(own.get("allocated")),
        measured: resource_list(own.get("measured")),
        images: status.get("images").items().flat_map(image).collect(),
        kubelet: status.path(&["nodeInfo", "kubeletVersion"]).text().and_then(Version::parse),
        features: status.get("declaredFeatures").names(),
    }
}
