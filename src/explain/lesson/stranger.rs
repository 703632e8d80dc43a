//! Nodes, pods and taints made from the learner's own rules, to find what those match and should not, or miss.

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::limits;
use crate::model::*;

/// For how long admission lets a pod stay on a node that is down.
const USUAL_SECONDS: i64 = 300;
/// How a value starts that no rule names.
pub const UNNAMED: &str = "other-";

/// `docs/lessons.md` explains each field.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stranger {
    pub matching: Matching,
    pub of: String,
    pub unlike: Option<String>,
    #[serde(default)]
    pub besides: Vec<String>,
    pub put_on: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Matching {
    NodeSelectors,
    NodePreferences,
    PodSelectors,
    Tolerations,
}

#[derive(Clone)]
pub enum Oddity {
    /// In place of all its own.
    Labels(Vec<Label>, Guise),
    MoreLabels(Vec<Label>),
    /// Two nodes, each with labels in place of all its own.
    Contest([(Name, Vec<Label>); 2]),
    Name(Name),
    Taint(Taint),
}

impl Oddity {
    pub fn renames(&self) -> bool {
        matches!(self, Self::Name(_) | Self::Labels(_, Guise { name: Some(_), .. }))
    }
}

/// What else a term asks of the object that it matches.
#[derive(Clone, Default)]
pub struct Guise {
    pub name: Option<Name>,
    /// With its labels.
    pub namespace: Option<(Name, Vec<Label>)>,
}

impl Stranger {
    /// `None` if the rules can tell too many sets of labels apart.
    pub fn oddities(&self, cluster: &Cluster) -> Option<Vec<Oddity>> {
        let Some(pod) = pod_named(cluster, &self.of) else { return Some(Vec::new()) };
        let (terms, at) = (self.terms(pod), Place::default());
        let unlike: Vec<_> =
            self.unlike.iter().flat_map(|all| all.split(',')).filter_map(|own| own.split_once('=')).collect();
        if unlike.is_empty() {
            let mut rules: Vec<_> = terms.into_iter().flat_map(|term| term.0).collect();
            // With the role of the control plane, it would be another kind of node.
            rules.retain(|Requirement { key, .. }| {
                self.besides.iter().all(|own| *key != *own) && Purpose::of(key) != Purpose::ControlPlane
            });
            let names = self.node_terms(pod).into_iter().flat_map(|term| term.fields).flat_map(|field| field.values);
            let is_free = |own: &Name| cluster.node(*own).is_none_or(|node| !node.is_control_plane());
            let may_have =
                |own: &Label| !self.besides.contains(&own.to_string()) && (own.key != HOSTNAME || is_free(&own.value));
            let mut sets = label_sets(&rules)?;
            sets.retain(|set| !set.is_empty() && set.iter().all(may_have));
            sets.sort_by_key(Vec::len);
            return Some(
                sets.into_iter().map(Oddity::MoreLabels).chain(names.filter(is_free).map(Oddity::Name)).collect(),
            );
        }
        if self.matching == Matching::Tolerations {
            // Admission gives every pod these for a while.
            let is_usual = |own: &Toleration| {
                own.seconds.is_some_and(|seconds| seconds <= USUAL_SECONDS)
                    && [NOT_READY_TAINT, UNREACHABLE_TAINT].contains(&own.key.as_str())
            };
            let taints = pod.tolerations.iter().filter(|own| !is_usual(own)).map(tolerated);
            let is_other = |own: &Taint| own.repels() && !unlike.contains(&(own.key.as_str(), own.value.as_str()));
            return Some(taints.filter(is_other).map(Oddity::Taint).collect());
        }
        let other = |&(key, value): &(&str, &str)| Requirement {
            key: name(key),
            operator: Operator::NotIn,
            values: vec![name(value)],
            at,
        };
        let unlike: Vec<_> = unlike.iter().map(other).collect();
        let odd = |(rules, guise): (Vec<_>, _)| {
            Some(Oddity::Labels(labels_that_meet(&[rules, unlike.clone()].concat())?, guise))
        };
        Some(terms.into_iter().filter_map(odd).collect())
    }

    fn node_terms(&self, pod: &Pod) -> Vec<NodeTerm> {
        match self.matching {
            Matching::NodeSelectors => {
                pod.node_affinity.as_ref().map_or(vec![NodeTerm::default()], |own| own.terms.clone())
            }
            Matching::NodePreferences => pod.preferred_nodes.iter().map(|own| own.term.clone()).collect(),
            _ => Vec::new(),
        }
    }

    /// Each is rules that must all hold.
    fn terms(&self, pod: &Pod) -> Vec<(Vec<Requirement>, Guise)> {
        if self.matching == Matching::PodSelectors {
            let avoided =
                pod.anti_affinity.required.iter().flat_map(|term| guises(term).map(|guise| (&term.selector, guise)));
            let counted = pod.spread.iter().filter(|own| own.hard).map(|own| (&own.selector, Guise::default()));
            return avoided.chain(counted).filter_map(|(own, guise)| Some((rules_of(own.as_ref()?), guise))).collect();
        }
        let labels = if self.matching == Matching::NodeSelectors { pod.node_selector.clone() } else { Vec::new() };
        let whole = |NodeTerm { expressions, fields }| {
            let named =
                fields.iter().find(|own| own.operator == Operator::In).and_then(|own| own.values.first().copied());
            (rules_of(&Selector { labels: labels.clone(), expressions }), Guise { name: named, namespace: None })
        };
        self.node_terms(pod).into_iter().map(whole).collect()
    }
}

/// Or the template of the workload of that name.
pub(super) fn pod_named<'a>(cluster: &'a Cluster, called: &str) -> Option<&'a Pod> {
    let templates = cluster.workloads.iter().map(|own| (own.meta.id, &own.template));
    let mut pods = cluster.pods.iter().map(|pod| (pod.id(), pod.as_ref())).chain(templates);
    Some(pods.find(|own| own.0.name == called)?.1)
}

fn rules_of(selector: &Selector) -> Vec<Requirement> {
    selector.labels.iter().map(Requirement::equal_to).chain(selector.expressions.iter().cloned()).collect()
}

/// One for the pod's own namespace, and one for each other that the term reaches.
fn guises(term: &PodTerm) -> impl Iterator<Item = Guise> {
    let selected = term.namespace_selector.iter().filter_map(|own| labels_that_meet(&rules_of(own))).map(|labels| {
        let named = labels.iter().find(|label| label.key == "kubernetes.io/metadata.name");
        (named.map_or(name("elsewhere"), |label| label.value), labels)
    });
    let others = term.namespaces.iter().map(|&own| (own, Vec::new())).chain(selected);
    [None].into_iter().chain(others.map(Some)).map(|namespace| Guise { name: None, namespace })
}

fn tolerated(toleration: &Toleration) -> Taint {
    let key = if toleration.key.is_empty() { "maintenance" } else { toleration.key.as_str() };
    let value = if toleration.operator == Tolerance::Exists { name("other") } else { toleration.value };
    let taint = Taint::no_schedule(key, Place::default());
    Taint { value, effect: toleration.effect.unwrap_or(taint.effect), ..taint }
}

/// One of each kind that the rules can tell apart: those that they name, the numbers beside those, and another.
fn values_to_try(rules: &[Requirement], key: Name) -> Vec<Name> {
    let mut values: Vec<_> = rules.iter().filter(|rule| rule.key == key).flat_map(|rule| rule.values.clone()).collect();
    let numbers: Vec<_> = values.iter().filter_map(|value| value.parse::<i32>().ok()).map(i64::from).collect();
    values.extend(numbers.iter().flat_map(|own| [own + 1, (own - 1).max(0)]).map(|own| name(&own.to_string())));
    let unnamed = (1..).map(|nth| name(&format!("{UNNAMED}{nth}"))).find(|own| !values.contains(own));
    values.extend(unnamed);
    values
}

/// A rule is about one key, so each key's value can be chosen alone.
fn labels_that_meet(rules: &[Requirement]) -> Option<Vec<Label>> {
    let mut labels = Vec::<Label>::new();
    for &Requirement { key, .. } in rules {
        let mut choices = [Seen::Absent].into_iter().chain(values_to_try(rules, key).into_iter().map(Seen::Is));
        let seen = choices.find(|&seen| rules.iter().all(|rule| rule.key != key || rule.test(seen).is_yes()))?;
        let is_new = labels.iter().all(|label| label.key != key);
        labels.extend(seen.value().filter(|_| is_new).map(|value| Label { key, value, at: Place::default() }));
    }
    Some(labels)
}

/// One of each kind that the rules can tell apart.
pub(super) fn label_sets(rules: &[Requirement]) -> Option<Vec<Vec<Label>>> {
    let keys: BTreeSet<_> = rules.iter().map(|rule| rule.key).collect();
    keys.into_iter().try_fold(vec![Vec::new()], |sets, key| {
        let values: BTreeSet<_> = values_to_try(rules, key).into_iter().collect();
        (sets.len() * (values.len() + 1) <= limits::LESSON_LABEL_SETS).then_some(())?;
        let with = |set: &[Label], value| [set, &[Label { key, value, at: Place::default() }]].concat();
        let larger: Vec<_> = sets.iter().flat_map(|set| values.iter().map(|&value| with(set, value))).collect();
        Some([sets, larger].concat())
    })
}
