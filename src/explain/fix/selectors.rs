//! Remedies for node selectors and node affinity.

use super::remedy::disturbs::*;
use super::{Action, Remedy};
use crate::explain::{Case, siblings};
use crate::model::*;
use crate::scheduler::admission::{Added, Adder};
use crate::scheduler::{Demand, World};

const OPENSHIFT_WORKER: &str = "node-role.kubernetes.io/worker";

pub fn remedies(case: &Case, demand: &Demand, node: usize) -> Vec<Remedy> {
    let node = case.world.node(node);
    match demand {
        Demand::Label(label) => for_label(case, *label, node),
        Demand::Expression(expression) => for_expression(case, expression, node),
        Demand::AnyTerm(affinity) => {
            let soften = Remedy::on_pod(THE_PODS_INTENT, Action::SoftenNodeAffinity, |pod| {
                let terms = pod.node_affinity.take().into_iter().flat_map(|affinity| affinity.terms);
                pod.preferred_nodes.extend(terms.map(|term| Weighted { weight: 100, term }));
            });
            [soften]
                .into_iter()
                .chain(affinity.terms.iter().find_map(|term| relabel(node, &term.expressions)))
                .collect()
        }
        Demand::ProfileAffinity(affinity) => {
            let scheduler = case.pod().scheduler_name();
            let lift = Remedy::new(A_SAFEGUARD, Action::LiftProfileAffinity, move |draft| {
                draft.lift_profile_affinity(scheduler)
            });
            [lift].into_iter().chain(affinity.terms.iter().find_map(|term| relabel(node, &term.expressions))).collect()
        }
        _ => Vec::new(),
    }
}

/// Equal, or apart by no more than a typing error. Names that differ only in a number are meant to differ.
pub fn is_close(a: Name, b: Name) -> bool {
    let only_digits_differ = a.replace(char::is_numeric, "") == b.replace(char::is_numeric, "");
    a.eq_ignore_ascii_case(&b)
        || a.len().min(b.len()) >= 3
            && a.len().max(b.len()) < 100
            && !only_digits_differ
            && strsim::damerau_levenshtein(&a, &b) <= 1 + a.len() / 12
}

/// A label that some node has and that the wanted one looks like a slip for.
pub fn near_miss(world: &World, key: Name, value: Name) -> Option<Label> {
    let tail = |text: &'static str| text.rsplit('/').next().unwrap_or(text);
    let labels = || world.cluster.nodes.iter().flat_map(|node| &node.labels().pairs);
    if labels().any(|label| (label.key, label.value) == (key, value)) {
        return None;
    }
    let is_place = key.contains("zone") || key.contains("hostname") || key.contains("arch");
    let by_value = labels().find(|label| label.key == key && !is_place && is_close(label.value, value));
    let by_key = || {
        labels().find(|label| {
            label.value == value && (is_close(label.key, key) || tail(label.key.as_str()) == tail(key.as_str()))
        })
    };
    by_value.or_else(by_key).copied()
}

fn for_label(case: &Case, label: Label, node: &Node) -> Vec<Remedy> {
    let drop_key = move |pod: &mut Pod| pod.node_selector.retain(|own| own.key != label.key);
    let mut remedies: Vec<_> = relabel(node, &[Requirement::equal_to(&label)]).into_iter().collect();
    match case
        .admitted
        .additions
        .iter()
        .find(|addition| addition.what == Added::Selector(label.key))
        .map(|addition| addition.by)
    {
        Some(Adder::Namespace(_)) => {
            remedies.push(Remedy::new(THE_NAMESPACE, Action::DropNamespaceSelector(label), move |draft| {
                draft.lift_imposed_label(label.key);
            }));
            return remedies;
        }
        Some(Adder::RuntimeClass(class)) => {
            remedies.push(Remedy::on_pod(A_SAFEGUARD, Action::StopUsingRuntime(class), |pod| pod.runtime_class = None));
            return remedies;
        }
        Some(_) => return remedies,
        None => {}
    }
    let select = |disturbance, other: Label| {
        let other = Label { at: label.at, ..other };
        Remedy::on_pod(
            disturbance,
            Action::Select { wanted: label, instead: other, is_slip: disturbance == A_SLIP },
            move |pod| {
                pod.node_selector.iter_mut().filter(|own| own.key == label.key).for_each(|own| *own = other);
            },
        )
    };
    // A toleration for the same key shows that the label is what the pod is meant for.
    let is_meant = case
        .pod()
        .tolerations
        .iter()
        .any(|own| own.key == label.key || !own.value.is_empty() && own.value == label.value);
    // So do replicas that run with it.
    let is_meant = is_meant
        || siblings::running(case)
            .flat_map(|other| &other.node_selector)
            .any(|own| (own.key, own.value) == (label.key, label.value));
    let names_a_pool = case.world.cluster.nodes.iter().any(|own| own.pool() == Some(label.value));
    let intent = match () {
        () if is_meant => A_SAFEGUARD + 1,
        () if names_a_pool => DRASTIC + 1,
        () => THE_PODS_INTENT,
    };
    let slip = near_miss(&case.world, label.key, label.value);
    let actual = node.labels().label(label.key).filter(|own| own.value != UNSEEN_VALUE);
    let (pod, namespaces) = (case.pod(), &case.world.cluster.namespaces);
    let may_be_imposed = pod.meta.live && pod.node_selector.len() > 1 && !namespaces.contains_key(&pod.id().namespace);
    if may_be_imposed && label.key == OPENSHIFT_WORKER && case.world.cluster.is_openshift() {
        remedies.push(override_default_selector(label));
        return remedies;
    }
    remedies.extend(slip.map(|meant| select(A_SLIP, meant)));
    if slip.is_some_and(|meant| has_label(node.labels(), &meant).is_yes()) {
        return remedies;
    }
    remedies.push(match actual {
        Some(&actual) => select(intent - 1, actual),
        None => Remedy::on_pod(intent, Action::DropSelector { label, is_meant, may_be_imposed }, drop_key),
    });
    remedies
}

/// OpenShift clusters often send every pod to the workers by default, and an empty annotation exempts a namespace.
fn override_default_selector(label: Label) -> Remedy {
    Remedy::new(THE_POD, Action::ExemptNamespace(label), move |draft| {
        draft.namespace(|space| space.selector = Some(ImposedSelector { labels: Vec::new(), openshift: true }));
        draft.only_pod(|pod| pod.node_selector.retain(|own| own.key != label.key));
    })
}

/// Takes one part out of the required node affinity, and the affinity itself with its last part.
pub fn drop_expression(pod: &mut Pod, written: &str) {
    for term in pod.node_affinity.iter_mut().flat_map(|affinity| &mut affinity.terms) {
        term.expressions.retain(|own| own.to_string() != written);
        term.fields.retain(|own| own.to_string() != written);
    }
    pod.node_affinity
        .take_if(|affinity| affinity.terms.iter().all(|term| term.expressions.is_empty() && term.fields.is_empty()));
}

fn for_expression(case: &Case, expression: &Requirement, node: &Node) -> Vec<Remedy> {
    let (written, key) = (expression.to_string(), expression.key);
    let is_daemon = case.pod().is_daemon() && key == "metadata.name";
    let own = match node.labels().get(key).value().filter(|_| expression.operator == Operator::In) {
        _ if is_daemon => return Vec::new(),
        Some(value) => Remedy::on_pod(THE_PODS_INTENT - 1, Action::AllowValue(key, value), move |pod| {
            let all = pod
                .node_affinity
                .iter_mut()
                .flat_map(|affinity| &mut affinity.terms)
                .flat_map(|term| &mut term.expressions);
            all.filter(|own| own.to_string() == written).for_each(|own| own.values.push(value));
        }),
        None => Remedy::on_pod(THE_PODS_INTENT, Action::DropExpression(expression.clone()), move |pod| {
            drop_expression(pod, &written)
        }),
    };
    [own].into_iter().chain(relabel(node, std::slice::from_ref(expression))).collect()
}

/// The labels that would make a node meet the requirements, if adding labels can do it.
pub fn labels_for(labels: &Labels, requirements: &[Requirement]) -> Option<Vec<Label>> {
    let label = |wanted: &Requirement| {
        let value = match wanted.operator {
            Operator::In => *wanted.values.first()?,
            Operator::Exists => name("true"),
            _ => return None,
        };
        Some(Label { key: wanted.key, value, at: Place::default() })
    };
    requirements.iter().filter(|wanted| wanted.matches(labels).is_no()).map(label).collect()
}

/// Labels that state facts about the machine are not ours to change.
fn relabel(node: &Node, requirements: &[Requirement]) -> Option<Remedy> {
    let is_ours = |label: &Label| {
        let is_free_role = label.key.starts_with(ROLE_PREFIX)
            && !node.is_control_plane()
            && Purpose::of(&label.key) != Purpose::ControlPlane;
        label.key != "metadata.name" && (!label.key.contains("kubernetes.io/") || is_free_role)
    };
    let (labels, own) = (
        labels_for(node.labels(), requirements).filter(|all| !all.is_empty() && all.iter().all(is_ours))?,
        node.name(),
    );
    let disturbance = if node.is_control_plane() { DRASTIC } else { A_NODE };
    Some(Remedy::new(disturbance, Action::LabelNode(own, labels.clone()), move |draft| {
        draft.node(own, |node| labels.iter().for_each(|label| node.meta.labels.set(*label)));
    }))
}
