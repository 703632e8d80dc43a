//! Resources, beyond how a container's requests compare with its limits, which admission may still change.

use super::names::Syntax;
use super::pod::{Setting, containers};
use crate::input::fields::field::Field;
use crate::model::{Quantity, Resource};
use crate::quote::code;

const LISTS: [&str; 2] = ["requests", "limits"];

pub fn amount(field: Field) -> Option<Quantity> {
    Quantity::parse(field.value?.text()?)
}

pub fn check_not_negative(field: Field) {
    let magnitude = field.value.and_then(|value| Quantity::parse(value.text()?.strip_prefix('-')?));
    if magnitude.is_some_and(|magnitude| !magnitude.is_zero()) {
        field.breaks("cannot be negative");
    }
}

fn entries(resources: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    LISTS.into_iter().flat_map(move |list| resources.peek(list).pairs())
}

pub fn check_container(resources: Field, spec: Field) {
    for entry in entries(resources) {
        entry.key_follows(Syntax::LabelKey);
        let is_fraction = amount(entry).is_some_and(|own| !own.is_whole());
        let is_requested = resources.peek("requests").has(entry.key);
        if is_fraction && !is_requested && Resource::named(entry.key).is_extended() {
            entry.breaks("must be a whole number");
        }
    }
    check_huge_pages(resources);
    for claim in resources.each("claims") {
        let Some(wanted) = claim.require("name").word() else { continue };
        if !spec.each("resourceClaims").any(|own| own.peek("name").may_be(wanted)) {
            claim.omitted(format!("The pod's `resourceClaims` has no entry named {}.", code(wanted)));
        }
    }
}

fn check_huge_pages(resources: Field) {
    for entry in entries(resources) {
        let Some(size) = entry.key.strip_prefix("hugepages-").and_then(Quantity::parse) else { continue };
        if amount(entry).is_some_and(|own| own.units().checked_rem(size.units()) != Some(0)) {
            entry.breaks("must be a multiple of the page size");
        }
        if !entries(resources).any(|other| ["cpu", "memory"].contains(&other.key)) {
            resources.omitted("Huge pages need a request or a limit for `cpu` or `memory` beside them.".into());
        }
    }
}

pub fn check_pod(spec: Field, setting: Setting) {
    let resources = spec.peek("resources");
    resources.peek("claims").forbid("for the whole pod");
    for entry in entries(resources).filter(|entry| entry.literal_key().is_some()) {
        if !["cpu", "memory"].contains(&entry.key) && !entry.key.starts_with("hugepages-") {
            entry.breaks("can be set only for a container. The whole pod takes `cpu`, `memory` and huge pages");
        }
    }
    let (requests, limits) = (resources.peek("requests"), resources.peek("limits"));
    let check_covers_requests = |entry: Field, what: &str| {
        let needed = requested_by_containers(spec, entry.key, setting);
        if amount(entry).is_some_and(|own| own < needed) {
            entry.invalid(format!(
                "The pod's {} {what} is below the {needed} that its containers request.",
                code(entry.key)
            ));
        }
    };
    requests.pairs().for_each(|request| check_covers_requests(request, "request"));
    for (limit, most) in limits.pairs().filter_map(|limit| Some((limit, amount(limit)?))) {
        let own_limits = spec.each("containers").map(|own| own.peek("resources").peek("limits").peek(limit.key));
        for field in own_limits.chain([requests.peek(limit.key)]) {
            if amount(field).is_some_and(|own| own > most) {
                field.breaks(&format!("is above the pod's limit of {most}"));
            }
        }
        // A pod's request defaults to what its containers request. A template gets no such default.
        if !setting.is_template() && !requests.has(limit.key) {
            check_covers_requests(limit, "limit");
        }
    }
}

/// The most that is requested at one time. Sidecars keep running beside what starts after them.
fn requested_by_containers(spec: Field, resource: &str, setting: Setting) -> Quantity {
    let (mut running, mut peak) = (Quantity::default(), Quantity::default());
    for container in containers(spec) {
        let listed = |list| amount(container.peek("resources").peek(list).peek(resource));
        let own = listed("requests").or_else(|| listed("limits").filter(|_| !setting.is_template()));
        let together = running + own.unwrap_or_default();
        peak = peak.max(together);
        if container.key == "containers" || container.peek("restartPolicy").is("Always") {
            running = together;
        }
    }
    peak
}
