//! Objects that usually come from a cluster, and so are not checked, but that a learner writes by hand.

use super::names::Syntax;
use super::yaml_value::YamlValue;
use super::{metadata, shape};
use crate::input::fields::field::Field;
use crate::input::notes::Notes;
use crate::input::syntax::Value;
use crate::model::*;

pub fn mistake_by_hand(value: &Value) -> Option<Note> {
    let notes = Notes::default();
    let object = Field::root(value, &notes);
    shape::check_metadata(object);
    metadata::check_object(object, None);
    if object.peek("kind").is("Node") {
        check_room(object);
    }
    if object.peek("kind").is("NodePool") {
        let rules = object.peek("spec").peek("template").peek("spec").each("requirements");
        for rule in rules {
            if rule.peek("operator").is("In") && rule.each("values").next().is_none() {
                rule.invalid("A requirement with the operator `In` needs at least one value.".into());
            }
            rule.each("values").for_each(check_pool_value);
        }
        object.peek("spec").peek("limits").pairs().for_each(check_pool_limit);
    }
    // A dump may come from a cluster with the feature gate for `Lt` and `Gt`, but a lesson's has the defaults.
    let specs = [object.peek("spec"), object.peek("spec").peek("template").peek("spec")];
    for toleration in specs.into_iter().flat_map(|spec| spec.each("tolerations")) {
        toleration.peek("operator").one_of(&["Equal", "Exists"]);
    }
    check_imposed_selector(object.peek("metadata").peek("annotations").peek(NODE_SELECTOR_ANNOTATION));
    notes.finish().0.into_iter().find(|note| note.severity == Severity::Error)
}

fn check_room(node: Field) {
    let capacity = node.peek("status").peek("capacity");
    let allocatable = node.peek("status").peek("allocatable").present().unwrap_or(capacity);
    let amount = |field: Field| Quantity::parse(field.name_if_rendered()?.as_str());
    if amount(allocatable.peek("pods")).is_none() {
        let text = "A node without `pods` in `status.allocatable` takes no pod.";
        allocatable.present().unwrap_or(node).invalid(text.into());
    }
    for counted in allocatable.pairs().chain(capacity.pairs()) {
        let resource = Resource::named(counted.key);
        if (resource == Resource::Pods || resource.is_extended()) && amount(counted).is_some_and(|own| !own.is_whole())
        {
            counted.breaks("must be a whole number");
        }
    }
    for offered in allocatable.pairs() {
        if amount(capacity.peek(offered.key)).is_some_and(|all| Some(all) < amount(offered)) {
            offered.breaks("cannot be more in `allocatable` than in `capacity`");
        }
    }
}

fn check_pool_value(value: Field) {
    if value.string().is_none() {
        value.breaks("takes only strings");
    }
    value.follows(Syntax::LabelValue);
}

/// A custom resource's schema is stricter about amounts than a pod's.
fn check_pool_limit(limit: Field) {
    match YamlValue::of(limit.value) {
        YamlValue::Fraction => limit.breaks("must be a whole number, or in quotes"),
        YamlValue::Text(text) if text.trim() != text => limit.breaks("must have no spaces"),
        _ => {}
    }
}

fn check_imposed_selector(annotation: Field) {
    let is_label = |pair: &str| {
        pair.split_once('=').is_some_and(|(key, value)| {
            Syntax::LabelKey.allows(key.trim()) && (value.trim().is_empty() || Syntax::LabelValue.allows(value.trim()))
        })
    };
    if annotation.word().is_some_and(|text| !text.split(',').all(is_label)) {
        annotation
            .breaks("takes only `key=value` pairs. With anything else, admission refuses every pod of the namespace");
    }
}
