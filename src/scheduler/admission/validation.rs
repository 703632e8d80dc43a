//! The API server's validation of the scheduling fields, in its words.

use super::Refusal;
use crate::model::*;
use crate::scheduler::Rules;

#[derive(Default)]
struct Errors(Vec<(String, Place)>);

impl Errors {
    fn add(&mut self, broken: bool, at: Place, error: impl FnOnce() -> String) {
        if broken {
            self.0.push((error(), at));
        }
    }
}

pub(super) fn validate(pod: &Pod) -> Result<(), Refusal> {
    let mut errors = Errors::default();
    if pod.meta.form == Form::Manifest && !pod.meta.damaged {
        containers(pod, &mut errors);
        node_affinity(pod, &mut errors);
        pod_affinity(pod, &mut errors);
        spread(pod, &mut errors);
        tolerations(pod, &mut errors);
    }
    if errors.0.is_empty() { Ok(()) } else { Err(Refusal::Invalid(errors.0)) }
}

/// The API server adds an expression for each of `matchLabelKeys` that the pod has a label for, and then takes no key
/// twice. A workload's template gets no such expression, so it is accepted and its pods are not.
pub(super) fn validate_label_keys(pod: &Pod, rules: &Rules) -> Result<(), Refusal> {
    if !pod.has_label_keys() {
        return Ok(());
    }
    let mut errors = Errors::default();
    let mut check = |path: String, keys: &[Name], selector: &Option<Selector>, is_merged: bool, at: Place| {
        let Some(Selector { labels, expressions }) = selector else { return };
        for (position, &key) in keys.iter().enumerate() {
            let written = labels.iter().map(|own| own.key).chain(expressions.iter().map(|own| own.key));
            let is_added = !is_merged || pod.labels().value_of(&key).is_some();
            errors.add(written.filter(|&own| own == key).count() + usize::from(is_added) > 1, at, || {
                format!("{path}[{position}]: Invalid value: \"{key}\": exists in both matchLabelKeys and labelSelector")
            });
        }
    };
    let kinds = [("podAffinity", &pod.affinity), ("podAntiAffinity", &pod.anti_affinity)];
    for (field, terms) in kinds.into_iter().filter(|_| rules.affinity_label_keys) {
        let required = terms.required.iter().enumerate().map(|(nth, term)| (format!("{REQUIRED}[{nth}]"), term));
        let preferred = terms.preferred.iter().enumerate();
        let preferred = preferred.map(|(nth, own)| (format!("{PREFERRED}[{nth}].podAffinityTerm"), &own.term));
        for (path, term) in required.chain(preferred) {
            check(format!("spec.affinity.{field}.{path}"), &term.match_label_keys, &term.selector, true, term.at);
        }
    }
    for (nth, spread) in pod.spread.iter().enumerate() {
        let field = if rules.spread_label_keys_are_merged { "" } else { ".matchLabelKeys" };
        let path = format!("spec.topologySpreadConstraints[{nth}]{field}");
        check(path, &spread.match_label_keys, &spread.selector, rules.spread_label_keys_are_merged, spread.at);
    }
    if errors.0.is_empty() { Ok(()) } else { Err(Refusal::Invalid(errors.0)) }
}

fn containers(pod: &Pod, errors: &mut Errors) {
    for (field, containers) in [("containers", &pod.containers), ("initContainers", &pod.init_containers)] {
        for (position, Container { resources, .. }) in containers.iter().enumerate() {
            for (list, entries) in [("limits", &resources.limits), ("requests", &resources.requests)] {
                for &ResourceEntry { resource, at, .. } in
                    entries.iter().filter(|entry| !entry.resource.suits_a_container())
                {
                    let invalid = format!(
                        "spec.{field}[{position}].resources.{list}[{resource}]: Invalid value: \"{resource}\": must be a standard resource"
                    );
                    errors.add(!["pods", "storage"].contains(&resource.as_str()), at, || {
                        format!("{invalid} type or fully qualified")
                    });
                    errors.add(true, at, || format!("{invalid} for containers"));
                }
            }
            for &ResourceEntry { resource, quantity, at } in resources.requests.iter() {
                let path = format!("spec.{field}[{position}].resources");
                let invalid = format!("{path}.requests: Invalid value: \"{quantity}\": must be");
                let exact = resource.is_extended() || resource.is_hugepages();
                errors.add(resource.is_extended() && !quantity.is_whole(), at, || {
                    format!("{path}.requests[{resource}]: Invalid value: \"{quantity}\": must be an integer")
                });
                match resources.limits.get(resource) {
                    Some(limit) if exact => {
                        errors.add(quantity != limit, at, || format!("{invalid} equal to {resource} limit of {limit}"))
                    }
                    Some(limit) => errors.add(quantity > limit, at, || {
                        format!("{invalid} less than or equal to {resource} limit of {limit}")
                    }),
                    None => errors.add(exact, at, || {
                        format!("{path}.limits: Required value: Limit must be set for non overcommitable resources")
                    }),
                }
            }
        }
    }
}

fn node_affinity(pod: &Pod, errors: &mut Errors) {
    for (position, preferred) in pod.preferred_nodes.iter().enumerate() {
        let at =
            preferred.term.expressions.iter().chain(&preferred.term.fields).next().map_or(pod.meta.at, |own| own.at);
        errors.add(!(1..=100).contains(&preferred.weight), at, || {
            let path = "spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution";
            format!("{path}[{position}].weight: Invalid value: {}: must be in the range 1-100", preferred.weight)
        });
    }
    let Some(affinity) = &pod.node_affinity else { return };
    let path = "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms";
    errors.add(affinity.terms.is_empty(), affinity.at, || {
        format!("{path}: Required value: must have at least one node selector term")
    });
    for (term, NodeTerm { expressions, .. }) in affinity.terms.iter().enumerate() {
        for (position, expression) in expressions.iter().enumerate() {
            let problem = match (expression.operator, expression.values.len()) {
                (Operator::In | Operator::NotIn, 0) => {
                    "Required value: must be specified when `operator` is 'In' or 'NotIn'"
                }
                (Operator::Exists | Operator::DoesNotExist, 1..) => {
                    "Forbidden: may not be specified when `operator` is 'Exists' or 'DoesNotExist'"
                }
                (Operator::Gt | Operator::Lt, 0 | 2..) => {
                    "Required value: must be specified single value when `operator` is 'Lt' or 'Gt'"
                }
                _ => continue,
            };
            errors
                .add(true, expression.at, || format!("{path}[{term}].matchExpressions[{position}].values: {problem}"));
        }
    }
}

fn pod_affinity(pod: &Pod, errors: &mut Errors) {
    for (field, terms) in [("podAffinity", &pod.affinity), ("podAntiAffinity", &pod.anti_affinity)] {
        for (position, term) in terms.required.iter().enumerate() {
            errors.add(term.topology_key.is_empty(), term.at, || {
                let path = format!("spec.affinity.{field}.requiredDuringSchedulingIgnoredDuringExecution[{position}]");
                format!("{path}.topologyKey: Required value: can not be empty")
            });
        }
    }
}

fn spread(pod: &Pod, errors: &mut Errors) {
    for (position, spread) in pod.spread.iter().enumerate() {
        let (path, at) = (format!("spec.topologySpreadConstraints[{position}]"), spread.at);
        errors.add(spread.max_skew <= 0, at, || {
            format!("{path}.maxSkew: Invalid value: {}: must be greater than zero", spread.max_skew)
        });
        errors.add(spread.topology_key.is_empty(), at, || {
            format!("{path}.topologyKey: Required value: can not be empty")
        });
        errors.add(spread.min_domains.is_some() && !spread.hard, at, || {
            let why = "can only use minDomains if whenUnsatisfiable=DoNotSchedule, not ScheduleAnyway";
            format!("{path}.minDomains: Invalid value: {}: {why}", spread.min_domains.unwrap_or_default())
        });
    }
}

fn tolerations(pod: &Pod, errors: &mut Errors) {
    for (position, toleration) in pod.tolerations.iter().enumerate() {
        let (path, at, exists) =
            (format!("spec.tolerations[{position}]"), toleration.at, toleration.operator == Tolerance::Exists);
        errors.add(toleration.key.is_empty() && !exists, at, || {
            let why = "operator must be Exists when `key` is empty, which means \"match all values and all keys\"";
            format!("{path}.operator: Invalid value: \"Equal\": {why}")
        });
        errors.add(toleration.seconds.is_some() && toleration.effect != Some(Effect::NoExecute), at, || {
            let effect = toleration.effect.map_or("", Effect::as_str);
            format!(
                "{path}.effect: Invalid value: \"{effect}\": effect must be 'NoExecute' when `tolerationSeconds` is set"
            )
        });
        errors.add(exists && !toleration.value.is_empty(), at, || {
            format!(
                "{path}.operator: Invalid value: \"{}\": value must be empty when `operator` is 'Exists'",
                toleration.value
            )
        });
    }
}
