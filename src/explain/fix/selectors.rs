//! Remedies for node selectors and node affinity.

use super::disturbs::*;
use super::{Kind, NO_COST, Remedy};
use crate::explain::{Case, twins};
use crate::model::*;
use crate::quote::code;
use crate::render::manifest::Target;
use crate::scheduler::admission::{Added, Adder};
use crate::scheduler::{Demand, World};

const OPENSHIFT_WORKER: &str = "node-role.kubernetes.io/worker";

pub fn remedies(case: &Case, demand: &Demand, node: usize) -> Vec<Remedy> {
    let node = case.world.node(node);
    match demand {
        Demand::Label(label) => for_label(case, *label, node),
        Demand::Expression(expression) => for_expression(case, expression, node),
        Demand::AnyTerm(affinity) => {
            let soften = Remedy::on_pod(
                THE_PODS_INTENT,
                "Make the node affinity preferred instead of required",
                "The pod can then run on nodes that do not match.",
                |pod| {
                    let terms = pod.node_affinity.take().into_iter().flat_map(|affinity| affinity.terms);
                    pod.preferred_nodes.extend(terms.map(|term| Weighted { weight: 100, term }));
                },
            );
            [soften]
                .into_iter()
                .chain(affinity.terms.iter().find_map(|term| relabel(node, &term.expressions)))
                .collect()
        }
        Demand::ProfileAffinity(affinity) => {
            let scheduler = case.pod().scheduler_name();
            let lift = Remedy::new(
                A_SAFEGUARD,
                "Remove `addedAffinity` from the scheduler's profile",
                "It affects every pod of that profile.",
                move |draft| {
                    let profiles =
                        draft.touch(Target::Config).config.iter_mut().flat_map(|config| &mut config.profiles);
                    profiles
                        .filter(|profile| profile.scheduler_name == scheduler)
                        .for_each(|profile| profile.added_affinity = None);
                },
            );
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
            let title = format!("Remove {} from the namespace's node selector", code(label));
            remedies.push(
                Remedy::new(
                    THE_NAMESPACE,
                    title,
                    "It affects every new pod in the namespace, and this pod must be created again.",
                    move |draft| {
                        draft.namespace(|space| {
                            space
                                .selector
                                .iter_mut()
                                .for_each(|imposed| imposed.labels.retain(|own| own.key != label.key))
                        });
                        draft.only_pod(drop_key);
                    },
                )
                .of_kind(Kind::Readmits),
            );
            return remedies;
        }
        Some(Adder::RuntimeClass(class)) => {
            let cost = "The pod loses that runtime's isolation.";
            remedies.push(Remedy::on_pod(
                A_SAFEGUARD,
                format!("Stop using the runtime class {}", code(class)),
                cost,
                |pod| pod.runtime_class = None,
            ));
            return remedies;
        }
        Some(_) => return remedies,
        None => {}
    }
    let select = |disturbance, other: Label, cost: &str| {
        Remedy::on_pod(disturbance, format!("Select {} instead of {}", code(other), code(label)), cost, move |pod| {
            pod.node_selector.iter_mut().filter(|own| own.key == label.key).for_each(|own| *own = other);
        })
    };
    // A toleration for the same key shows that the label is what the pod is meant for.
    let is_meant = case
        .pod()
        .tolerations
        .iter()
        .any(|own| own.key == label.key || !own.value.is_empty() && own.value == label.value);
    // So do replicas that run with it.
    let is_meant = is_meant
        || twins::running(case)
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
    remedies.extend(slip.map(|meant| select(A_SLIP, meant, NO_COST)));
    if slip.is_some_and(|meant| has_label(node.labels(), &meant).is_yes()) {
        return remedies;
    }
    remedies.push(match actual {
        Some(&actual) => select(intent - 1, actual, "The pod runs on a different kind of node than it asked for."),
        None => Remedy::on_pod(
            intent,
            format!("Remove {} from the node selector", code(label)),
            if is_meant {
                "The pod seems meant for nodes with that label, and may not work on others."
            } else if may_be_imposed {
                "If the namespace's annotation added that label, it comes back: change the annotation instead."
            } else {
                "The pod can then run on nodes without that label."
            },
            drop_key,
        ),
    });
    remedies
}

/// OpenShift clusters often send every pod to the workers by default, and an empty annotation exempts a namespace.
fn override_default_selector(label: Label) -> Remedy {
    let title = format!("Exempt the namespace from the default selector that probably added {}", code(label));
    let cost =
        "It affects every new pod in the namespace, so note the old value first. This pod must be created again.";
    Remedy::new(THE_POD, title, cost, move |draft| {
        draft.namespace(|space| space.selector = Some(ImposedSelector { labels: Vec::new(), openshift: true }));
        draft.only_pod(|pod| pod.node_selector.retain(|own| own.key != label.key));
    })
    .of_kind(Kind::Readmits)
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
        Some(value) => {
            let title = format!("Also allow {} in the node affinity", code(format!("{key}={value}")));
            Remedy::on_pod(
                THE_PODS_INTENT - 1,
                title,
                "The pod can then run on a different kind of node than it asked for.",
                move |pod| {
                    let all = pod
                        .node_affinity
                        .iter_mut()
                        .flat_map(|affinity| &mut affinity.terms)
                        .flat_map(|term| &mut term.expressions);
                    all.filter(|own| own.to_string() == written).for_each(|own| own.values.push(value));
                },
            )
        }
        None => {
            let title = format!("Remove {} from the node affinity", code(expression));
            Remedy::on_pod(THE_PODS_INTENT, title, "The pod can then run on nodes that do not match it.", move |pod| {
                drop_expression(pod, &written)
            })
        }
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
    let listed = labels.iter().map(code).collect::<Vec<_>>().join(" and ");
    let cost =
        "Right only if the node really is of that kind. A replaced node loses the label, so set it on its pool too.";
    let disturbance = if node.is_control_plane() { DRASTIC } else { A_NODE };
    Some(
        Remedy::new(disturbance, format!("Label {} with {listed}", code(own)), cost, move |draft| {
            draft.node(own, |node| labels.iter().for_each(|label| node.meta.labels.set(*label)));
        })
        .of_kind(Kind::Relabels),
    )
}
