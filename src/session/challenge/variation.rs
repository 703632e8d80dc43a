//! The learner's objects, with the changes that a trial makes to them.

use serde_json::{Value, json};

use super::objects::address;
use crate::explain::lesson::stranger::{Guise, Oddity};
use crate::explain::lesson::trial::Trial;
use crate::model::{HOSTNAME, Label};

/// In a change, the object that a new one is copied from.
const LIKE: &str = "like";

pub fn of(objects: &[Value], trial: &Trial) -> Vec<Value> {
    let mut varied = objects.to_vec();
    for (target, patch) in &trial.change {
        let (kind, own_name) = target.split_once('/').unwrap_or_default();
        let is = |object: &Value, wanted: &str| object["kind"] == kind && object["metadata"]["name"] == wanted;
        if patch.is_null() {
            varied.retain(|object| !is(object, own_name) && (kind != "Node" || object["spec"]["nodeName"] != own_name));
        } else if let Some(model) = patch[LIKE].as_str() {
            varied.extend(objects.iter().find(|object| is(object, model)).map(|model| copy(model, own_name, patch)));
        } else if patch["apiVersion"].is_string() {
            varied.push(copy(&json!({"kind": kind}), own_name, patch));
        } else {
            varied.iter_mut().filter(|object| is(object, own_name)).for_each(|object| merge(object, patch));
        }
    }
    let filler = |(node, requests): (&String, &Value)| {
        let container = json!({"name": "main", "image": "example.org/other:1", "resources": {"requests": requests}});
        let metadata = json!({"name": format!("other-on-{node}"), "labels": {"app": "other"}});
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"nodeName": node, "containers": [container]}})
    };
    varied.extend(trial.fill.iter().map(filler));
    varied
}

/// Gives these objects, as `Kind/name`, what is odd.
pub fn make_odd(objects: &mut Vec<Value>, targets: &[String], oddity: &Oddity) {
    // The trial knows the node by its own name, so it is the rules that are renamed.
    if let Oddity::Name(called) | Oddity::Labels(_, Guise { name: Some(called), .. }) = oddity {
        let node = targets.iter().find_map(|own| own.strip_prefix("Node/")).unwrap_or_default();
        objects.iter_mut().for_each(|object| rename_in_fields(object, false, called, node));
    }
    if let Oddity::Labels(_, Guise { namespace: Some((own, labels)), .. }) = oddity {
        let mut namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": own.as_str()}});
        labels.iter().for_each(|label| put_label(&mut namespace, label));
        objects.push(namespace);
    }
    if let Oddity::Contest(nodes) = oddity {
        for (node, labels) in nodes {
            make_odd(objects, &[format!("Node/{node}")], &Oddity::Labels(labels.clone(), Guise::default()));
        }
    }
    let is_target = |object: &&mut Value| {
        let own = address(object);
        targets.contains(&format!("{}/{}", own.kind, own.name))
    };
    for object in objects.iter_mut().filter(is_target) {
        match oddity {
            Oddity::Name(_) | Oddity::Contest(_) => {}
            Oddity::Labels(labels, guise) => {
                let namespace = guise.namespace.as_ref().map(|own| own.0.as_str());
                merge(object, &json!({"metadata": {"labels": null, "namespace": namespace}}));
                labels.iter().for_each(|label| put_label(object, label));
            }
            Oddity::MoreLabels(labels) => labels.iter().for_each(|label| put_label(object, label)),
            Oddity::Taint(taint) => {
                let mut taints = object["spec"]["taints"].as_array().cloned().unwrap_or_default();
                taints.retain(|own| own["key"] != taint.key.as_str() || own["effect"] != taint.effect.as_str());
                taints.push(
                    json!({"key": taint.key.as_str(), "value": taint.value.as_str(), "effect": taint.effect.as_str()}),
                );
                merge(object, &json!({"spec": {"taints": taints}}));
            }
        }
    }
}

fn rename_in_fields(value: &mut Value, is_inside: bool, old: &str, new: &str) {
    match value {
        Value::String(text) if is_inside && text == old => *text = new.into(),
        Value::Array(items) => items.iter_mut().for_each(|item| rename_in_fields(item, is_inside, old, new)),
        Value::Object(map) => {
            map.iter_mut().for_each(|(key, inner)| rename_in_fields(inner, is_inside || key == "matchFields", old, new))
        }
        _ => {}
    }
}

fn put_label(object: &mut Value, label: &Label) {
    let (key, value) = (label.key.as_str(), label.value.as_str());
    merge(object, &json!({"metadata": {"labels": {key: value}}}));
}

fn copy(model: &Value, own_name: &str, patch: &Value) -> Value {
    let mut copy = model.clone();
    merge(&mut copy, &json!({"metadata": {"name": own_name}}));
    if !copy["metadata"]["labels"][HOSTNAME].is_null() {
        merge(&mut copy, &json!({"metadata": {"labels": {HOSTNAME: own_name}}}));
    }
    merge(&mut copy, patch);
    merge(&mut copy, &json!({LIKE: null}));
    copy
}

/// A JSON merge patch, in which a number as a key also reaches into a list.
fn merge(target: &mut Value, patch: &Value) {
    let Some(entries) = patch.as_object() else { return *target = patch.clone() };
    if !target.is_object() && !target.is_array() {
        *target = json!({});
    }
    for (key, inner) in entries {
        match &mut *target {
            Value::Object(map) if inner.is_null() => drop(map.shift_remove(key)),
            Value::Object(map) => merge(map.entry(key.as_str()).or_insert(Value::Null), inner),
            list => {
                key.parse().ok().and_then(|nth: usize| list.get_mut(nth)).into_iter().for_each(|own| merge(own, inner))
            }
        }
    }
}
