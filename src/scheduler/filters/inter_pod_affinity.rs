//! InterPodAffinity: the pod must be near some pods and away from others, and others may keep it away.

use std::rc::Rc;

use crate::model::*;
use crate::scheduler::{Answer, Ask, Check, Demand, Domain, Domains, Trial, World};

pub fn checks(ask: Ask<'_>) -> Vec<Check<'_>> {
    let mut checks: Vec<_> = affinity(ask).into_iter().collect();
    checks.extend(
        ask.pod.anti_affinity.required.iter().enumerate().map(|(position, term)| anti_affinity(ask, position, term)),
    );
    checks.extend(existing_anti_affinity(ask));
    checks.extend(Check::hidden(ask.pod, Aspect::PodAffinity));
    checks
}

/// Whether a term of `owner` is about `other`.
pub fn matches(world: &World, term: &PodTerm, owner: &Pod, other: &Pod) -> Truth {
    let in_scope = covers_namespace(world, term, owner, other.id().namespace);
    if in_scope.is_no() { in_scope } else { in_scope.and(matches_labels(world, term, owner, other)) }
}

pub fn matches_labels(world: &World, term: &PodTerm, owner: &Pod, other: &Pod) -> Truth {
    let Some(selector) = &term.selector else { return Truth::No };
    let same_value = |key: &Name| owner.labels().label(*key).map(|own| has_label(other.labels(), own));
    let same = term.match_label_keys.iter().filter_map(same_value);
    let different = term.mismatch_label_keys.iter().filter_map(same_value).map(|truth| !truth);
    let by_keys = if world.rules.affinity_label_keys { Truth::all(same.chain(different)) } else { Truth::Yes };
    selector.matches(other.labels()).and(by_keys)
}

fn covers_namespace(world: &World, term: &PodTerm, owner: &Pod, namespace: Name) -> Truth {
    let Some(selector) = &term.namespace_selector else {
        let own = term.namespaces.is_empty() && namespace == owner.id().namespace;
        return Truth::from(own || term.namespaces.contains(&namespace));
    };
    if selector.is_empty() || term.namespaces.contains(&namespace) {
        return Truth::Yes;
    }
    let unseen = || Labels { whole: world.cluster.complete, ..Labels::default() };
    let mut labels = world.cluster.namespaces.get(&namespace).map_or_else(unseen, |found| found.meta.labels.clone());
    labels.set(Label { key: name("kubernetes.io/metadata.name"), value: namespace, at: Place::default() });
    selector.matches(&labels)
}

/// The running pods that one of the pod's terms is about.
pub fn matching_pods(ask: Ask, term: &PodTerm) -> Vec<usize> {
    let candidates = term.selector.iter().flat_map(|selector| ask.world.candidates(selector));
    candidates.filter(|&other| matches(ask.world, term, ask.pod, ask.world.pod(other)).is_yes()).collect()
}

/// The running pods whose anti-affinity is about the pod, each with its term.
pub fn objectors(ask: Ask<'_>) -> Vec<(usize, &PodTerm, Truth)> {
    let world = ask.world;
    let terms = |holder: usize| {
        let owner = world.pod(holder);
        owner.anti_affinity.required.iter().map(move |term| (holder, term, matches(world, term, owner, ask.pod)))
    };
    world.term_holders(ask.pod.labels()).into_iter().flat_map(terms).filter(|entry| !entry.2.is_no()).collect()
}

/// How many of some pods are in each domain of one key.
struct Presence {
    domains: Rc<Domains>,
    counts: Vec<i64>,
    /// More pods may belong to the count than are known to.
    doubt: bool,
}

impl Presence {
    fn new(world: &World, key: Name, pods: impl Iterator<Item = (usize, Truth)>) -> Self {
        let domains = world.domains(key);
        let mut presence = Self { counts: vec![0; domains.values.len()], domains, doubt: false };
        for (pod, truth) in pods.filter(|entry| !entry.1.is_no()) {
            match (world.host(pod).map(|node| presence.domains.of_node[node]), truth) {
                (Some(Domain::Unlabelled), _) => {}
                (Some(Domain::In(domain)), Truth::Yes) => presence.counts[domain as usize] += 1,
                _ => presence.doubt = true,
            }
        }
        presence
    }

    /// Counts the pods that pass `test` among those that the term's selector may match.
    fn of_term(world: &World, term: &PodTerm, test: &impl Fn(usize) -> Truth) -> Self {
        let candidates = term.selector.iter().flat_map(|selector| world.candidates(selector));
        let sure = candidates.filter(|&pod| world.pod(pod).labels().whole);
        Self::new(world, term.topology_key, sure.chain(world.doubtful_pods.iter().copied()).map(|pod| (pod, test(pod))))
    }

    /// Whether any of the pods shares the node's domain.
    fn near(&self, node: usize, change: i64) -> Truth {
        match self.domains.of_node[node] {
            Domain::In(domain) if self.counts[domain as usize] + change > 0 => Truth::Yes,
            Domain::Unlabelled => Truth::No,
            _ if self.doubt => Truth::Unknown,
            Domain::NotShown if self.counts.iter().any(|&count| count > 0) => Truth::Unknown,
            _ => Truth::No,
        }
    }
}

/// The required terms are one demand, since only a pod that matches them all counts for any.
fn affinity(ask: Ask<'_>) -> Option<Check<'_>> {
    let (world, terms) = (ask.world, &ask.pod.affinity.required);
    terms.first()?;
    let matches_all = move |other: &Pod| Truth::all(terms.iter().map(|term| matches(world, term, ask.pod, other)));
    let counts = move |other: usize| matches_all(world.pod(other));
    let presences: Vec<_> = terms.iter().map(|term| Presence::of_term(world, term, &counts)).collect();
    let total: i64 = presences.iter().flat_map(|presence| &presence.counts).sum();
    let (doubt, matches_itself) = (presences.iter().any(|presence| presence.doubt), matches_all(ask.pod));
    Some(Check::new(Demand::PodAffinity, move |trial: Trial| {
        let change = trial.change(|other| counts(other).is_yes().into());
        let labelled = Truth::all(presences.iter().map(|presence| match presence.domains.of_node[trial.node] {
            Domain::In(_) => Truth::Yes,
            Domain::Unlabelled => Truth::No,
            Domain::NotShown => Truth::Unknown,
        }));
        let near = Truth::all(presences.iter().map(|presence| presence.near(trial.node, change)));
        // The first pod of a group that wants its own kind may go anywhere.
        let nobody = Truth::from(total + change * presences.len() as i64 == 0).and(if doubt {
            Truth::Unknown
        } else {
            Truth::Yes
        });
        Answer::of(labelled.and(near.max(nobody.and(matches_itself))), Reason::PodAffinity)
    }))
}

fn anti_affinity<'a>(ask: Ask<'a>, position: usize, term: &'a PodTerm) -> Check<'a> {
    let counts = move |other: usize| matches(ask.world, term, ask.pod, ask.world.pod(other));
    let presence = Presence::of_term(ask.world, term, &counts);
    Check::new(Demand::PodAntiAffinity(position), move |trial| {
        let change = trial.change(|other| counts(other).is_yes().into());
        Answer::of(!presence.near(trial.node, change), Reason::PodAntiAffinity)
    })
}

fn existing_anti_affinity(ask: Ask<'_>) -> Option<Check<'_>> {
    let (world, objectors) = (ask.world, objectors(ask));
    let nominated =
        world.loads.iter().flat_map(|load| &load.nominated).flat_map(|&pod| &world.pod(pod).anti_affinity.required);
    let mut keys: Vec<_> =
        objectors.iter().map(|entry| entry.1).chain(nominated).map(|term| term.topology_key).collect();
    keys.sort();
    keys.dedup();
    // Upstream skips the whole plugin when only nominated pods would object.
    let has_own_terms = !ask.pod.affinity.required.is_empty() || !ask.pod.anti_affinity.required.is_empty();
    let has_domain = |entry: &(usize, &PodTerm, Truth)| {
        world.host(entry.0).is_some_and(|node| world.node(node).labels().get(entry.1.topology_key) != Seen::Absent)
    };
    if (keys.is_empty() || !has_own_terms && !objectors.iter().any(has_domain)) && world.unseen_terms == 0 {
        return None;
    }
    let presence = |key: Name| {
        let of_key = objectors.iter().filter(|entry| entry.1.topology_key == key);
        (key, Presence::new(world, key, of_key.map(|entry| (entry.0, entry.2))))
    };
    let presences: Vec<_> = keys.into_iter().map(presence).collect();
    let unshown = if world.unseen_terms > 0 { Truth::Unknown } else { Truth::No };
    Some(Check::new(Demand::ExistingAntiAffinity, move |trial| {
        let objections = |other: usize, key: Name| {
            let owner = world.pod(other);
            let terms = owner.anti_affinity.required.iter().filter(|term| term.topology_key == key);
            terms.filter(|term| matches(world, term, owner, ask.pod).is_yes()).count() as i64
        };
        let near = presences
            .iter()
            .map(|(key, presence)| presence.near(trial.node, trial.change(|pod| objections(pod, *key))));
        Answer::of(!Truth::any(near).max(unshown), Reason::ExistingAntiAffinity)
    }))
}
