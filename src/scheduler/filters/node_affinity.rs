//! NodeAffinity: the node selector, the required node affinity, and the profile's own affinity.

use crate::model::*;
use crate::scheduler::{Answer, Ask, Check, Demand};

pub fn checks(ask: Ask<'_>) -> Vec<Check<'_>> {
    let (world, pod) = (ask.world, ask.pod);
    let mut checks = Vec::new();
    if let Some(added) = &ask.profile.config.added_affinity {
        checks.push(Check::new(Demand::ProfileAffinity(added.clone()), move |trial| {
            Answer::of(world.node(trial.node).satisfies(added), Reason::EnforcedAffinity)
        }));
    }
    let check = |demand: Demand, test: Box<dyn Fn(&Node) -> Truth>| {
        Check::new(demand, move |trial| Answer::of(test(world.node(trial.node)), Reason::NodeAffinity))
    };
    for &label in &pod.node_selector {
        checks.push(check(Demand::Label(label), Box::new(move |node| has_label(node.labels(), &label))));
    }
    match pod.node_affinity.clone() {
        Some(NodeAffinity { terms, .. })
            if terms.len() == 1 && terms[0].expressions.len() + terms[0].fields.len() > 0 =>
        {
            let NodeTerm { expressions, fields } = terms[0].clone();
            for part in expressions {
                checks.push(check(Demand::Expression(part.clone()), Box::new(move |node| part.matches(node.labels()))));
            }
            for part in fields {
                checks.push(check(Demand::Expression(part.clone()), Box::new(move |node| part.test(node.seen_name()))));
            }
        }
        Some(affinity) => {
            checks.push(check(Demand::AnyTerm(affinity.clone()), Box::new(move |node| node.satisfies(&affinity))))
        }
        None => {}
    }
    if let Some(last) = checks.last_mut().filter(|_| named_nodes(pod).is_some_and(|names| names.is_empty())) {
        last.veto = Some("pod affinity terms conflict".into());
    }
    checks.extend(
        [Aspect::NodeSelector, Aspect::NodeAffinity].into_iter().filter_map(|aspect| Check::hidden(pod, aspect)),
    );
    checks
}

/// Whether the pod's own selector and required affinity pick this node.
pub fn selects(pod: &Pod, node: &Node) -> Truth {
    let labels = pod.node_selector.iter().map(|label| has_label(node.labels(), label));
    Truth::all(labels.chain(pod.node_affinity.iter().map(|affinity| node.satisfies(affinity))))
}

/// When every term names nodes, the scheduler filters only those.
pub fn named_nodes(pod: &Pod) -> Option<Vec<Name>> {
    let terms = &pod.node_affinity.as_ref().filter(|affinity| !affinity.terms.is_empty())?.terms;
    let each: Option<Vec<_>> = terms.iter().map(|term| common_values(&term.fields, "metadata.name")).collect();
    Some(each?.concat())
}

/// The values that every `key In [...]` among the requirements allows; `None` if there is none.
pub fn common_values(requirements: &[Requirement], key: &str) -> Option<Vec<Name>> {
    let mut lists = requirements.iter().filter(|r| r.key == key && r.operator == Operator::In).map(|r| &r.values);
    let mut common = lists.next()?.clone();
    lists.for_each(|list| common.retain(|value| list.contains(value)));
    Some(common)
}
