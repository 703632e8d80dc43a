//! Environment variables and where their values come from. No message quotes a value.

use super::names::Syntax;
use super::resources::amount;
use crate::input::fields::field::Field;
use crate::model::Quantity;

const POD_FIELDS: [&str; 9] = [
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];

pub fn check(container: Field) {
    for variable in container.each("env") {
        check_variable_name(variable.require("name"));
        let source = variable.peek("valueFrom");
        variable.at_most_one_of(&["value", "valueFrom"]);
        source.exactly_one_of(&["fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef"]);
        check_field_reference(source.peek("fieldRef"), &POD_FIELDS);
        check_resource_reference(source.peek("resourceFieldRef"));
        for reference in ["configMapKeyRef", "secretKeyRef"].map(|key| source.peek(key)) {
            reference.require("name").follows(Syntax::DnsSubdomain);
            reference.require("key").follows(Syntax::DataKey);
        }
    }
    for source in container.each("envFrom") {
        check_variable_name(source.peek("prefix"));
        source.exactly_one_of(&["configMapRef", "secretRef"]);
        for own_name in ["configMapRef", "secretRef"].map(|key| source.peek(key).require("name")) {
            // The API server checks these as prefixes of names.
            if own_name.word().is_some_and(|own| !own.ends_with('-')) {
                own_name.follows(Syntax::DnsSubdomain);
            }
        }
    }
}

fn check_variable_name(field: Field) {
    if field.word().is_some_and(|own| own.contains(|c: char| c == '=' || !(' '..='~').contains(&c))) {
        field.breaks("of a variable can have only printable ASCII characters other than `=`");
    }
}

/// One label or annotation, as in `metadata.labels['app']`, reads as a placeholder and passes.
pub fn check_field_reference(reference: Field, paths: &[&str]) {
    reference.peek("apiVersion").one_of(&["v1"]);
    let path = reference.require("fieldPath");
    // An old name of `spec.nodeName`.
    if !path.is("spec.host") {
        path.one_of(paths);
    }
}

pub fn check_resource_reference(reference: Field) {
    let (resource, divisor) = (reference.require("resource"), reference.peek("divisor"));
    let units = match resource.word() {
        Some("limits.cpu" | "requests.cpu") => "1m 1",
        Some(_) => "1 1k 1M 1G 1T 1P 1E 1Ki 1Mi 1Gi 1Ti 1Pi 1Ei",
        None => return,
    };
    if amount(divisor)
        .is_some_and(|own| !own.is_zero() && units.split(' ').all(|unit| Quantity::parse(unit) != Some(own)))
    {
        divisor.breaks(&format!("must be one of {}", units.replace(' ', ", ")));
    }
    if resource.word().is_some_and(|own| !own.contains(".hugepages-")) {
        resource.one_of(&[
            "limits.cpu",
            "limits.memory",
            "limits.ephemeral-storage",
            "requests.cpu",
            "requests.memory",
            "requests.ephemeral-storage",
        ]);
    }
}
