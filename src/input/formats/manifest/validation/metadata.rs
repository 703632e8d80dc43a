//! Names, labels, annotations and the selectors that match labels.

use super::names::Syntax;
use crate::input::fields::field::Field;
use crate::model::WorkloadKind;

const STANDARD_FINALIZERS: [&str; 3] = ["kubernetes", "orphan", "foregroundDeletion"];
const ANNOTATION_BYTES: usize = 256 << 10;

pub fn check_object(object: Field, kind: Option<WorkloadKind>) {
    let metadata = object.peek("metadata");
    let (own_name, prefix) = (metadata.peek("name"), metadata.peek("generateName"));
    if own_name.is_unset() && prefix.is_unset() {
        metadata.present().unwrap_or(object).omitted("`metadata.name` is missing.".into());
    }
    let syntax = if kind == Some(WorkloadKind::StatefulSet) { Syntax::DnsLabel } else { Syntax::DnsSubdomain };
    own_name.follows(syntax);
    if prefix.word().is_some_and(|prefix| !syntax.allows(prefix.trim_end_matches('-'))) {
        prefix.follows(syntax);
    }
    let longest = match kind {
        Some(WorkloadKind::CronJob) => Some((52, "the names of its Jobs add 11 more")),
        Some(WorkloadKind::Job) if !object.peek("spec").peek("manualSelector").is_true() => {
            Some((63, "it becomes a label of its pods"))
        }
        _ => None,
    };
    if let Some((most, why)) = longest.filter(|(most, _)| own_name.word().is_some_and(|own| own.len() > *most)) {
        own_name.breaks(&format!("can have at most {most} characters, since {why}"));
    }
    metadata.peek("namespace").follows(Syntax::DnsLabel);
    for finalizer in metadata.each("finalizers") {
        finalizer.follows(Syntax::LabelKey);
        if finalizer.word().is_some_and(|own| !own.contains('/') && !STANDARD_FINALIZERS.contains(&own)) {
            finalizer.breaks("takes only names with a prefix, such as `example.com/cleanup`");
        }
    }
    check_labels_and_annotations(metadata);
}

pub fn check_labels_and_annotations(metadata: Field) {
    check_labels(metadata.peek("labels"));
    let (annotations, mut bytes) = (metadata.peek("annotations"), 0);
    for entry in annotations.pairs() {
        // The key is not quoted, since a slip can make one out of part of a value.
        if entry.literal_key().is_some_and(|key| !Syntax::LabelKey.allows(&key.to_lowercase())) {
            entry.invalid(format!("The key of this annotation is not valid. Use {}.", Syntax::LabelKey.rule()));
        }
        bytes += entry.key.len() + entry.value.and_then(|value| value.text()).map_or(0, str::len);
    }
    if bytes > ANNOTATION_BYTES {
        annotations.breaks("can hold at most 256 KiB");
    }
}

pub fn check_labels(labels: Field) {
    for label in labels.pairs() {
        label.key_follows(Syntax::LabelKey);
        label.follows(Syntax::LabelValue);
    }
}

pub fn check_selector(selector: Field) {
    check_labels(selector.peek("matchLabels"));
    for expression in selector.each("matchExpressions") {
        expression.require("key").follows(Syntax::LabelKey);
        expression.require("operator").one_of(&["In", "NotIn", "Exists", "DoesNotExist"]);
        check_value_count(expression);
        expression.each("values").for_each(|value| value.follows(Syntax::LabelValue));
    }
}

pub fn check_value_count(expression: Field) {
    let values = expression.peek("values");
    match expression.peek("operator").word() {
        Some("In" | "NotIn") => drop(expression.require("values")),
        Some(operator @ ("Exists" | "DoesNotExist")) if !values.is_empty() => {
            values.forbid(&format!("with the operator `{operator}`"))
        }
        Some(operator @ ("Gt" | "Lt")) if expression.require("values").elements().count() > 1 => {
            values.breaks(&format!("must have exactly one entry with the operator `{operator}`"))
        }
        _ => {}
    }
}
