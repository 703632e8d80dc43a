//! Spread, affinity and anti-affinity in words.

use super::blocker::Blocked;
use super::demand::labels_of;
use super::obstacles::{Miss, nearest_miss};
use super::{count, listed, node_names, pod_names};
use crate::explain::Case;
use crate::explain::facts::{Answer, Column, Demand, Tally, constraints, matches_labels, matching_pods, objectors};
use crate::explain::rollout::old_pods_in_the_way;
use crate::model::*;
use crate::quote::code;

pub const CLOSED_DOMAIN: &str =
    "A tainted or cordoned node still counts as a domain of the spread, so it holds the other domains back.";

fn pods_matching(selector: &Option<Selector>) -> String {
    match selector {
        Some(selector) if selector.is_empty() => "any pod".into(),
        Some(selector) => format!("a pod labelled {}", code(selector)),
        None => "a pod (its `labelSelector` is missing, so none matches)".into(),
    }
}

/// Completes "share a ...".
fn sharing(term: &PodTerm) -> String {
    let domain = match term.topology_key.as_str() {
        HOSTNAME => format!("node (`{HOSTNAME}`)"),
        ZONE => format!("zone (`{ZONE}`)"),
        key => code(key),
    };
    let keys = [("the same", &term.match_label_keys), ("another", &term.mismatch_label_keys)];
    let keys = keys.iter().flat_map(|(which, keys)| keys.iter().map(move |key| format!("{which} {}", code(key))));
    let keys = Some(listed(keys)).filter(|keys| !keys.is_empty());
    format!(
        "{domain} with {}{}",
        pods_matching(&term.selector),
        keys.map_or_else(String::new, |keys| format!(" that has {keys}"))
    )
}

pub fn wants(case: &Case, demand: &Demand) -> String {
    match *demand {
        Demand::Spread(position) => {
            let spread = &constraints(case.ask())[position];
            let kind = spread
                .selector
                .as_ref()
                .map_or_else(|| "pods".into(), |selector| format!("pods labelled {}", code(selector)));
            format!("{kind} must be spread over {}, with a `maxSkew` of {}", code(spread.topology_key), spread.max_skew)
        }
        Demand::PodAffinity => format!(
            "the pod's affinity requires sharing a {}",
            case.pod().affinity.required.iter().map(sharing).collect::<Vec<_>>().join(", and a ")
        ),
        Demand::PodAntiAffinity(position) => {
            format!(
                "the pod's anti-affinity forbids sharing a {}",
                sharing(&case.pod().anti_affinity.required[position])
            )
        }
        _ => "no running pod's anti-affinity may object to the pod".into(),
    }
}

/// The running pods that a demand is about and that share the node's domain.
fn near_pods(case: &Case, demand: &Demand, node: usize) -> (Option<Name>, Vec<usize>) {
    let (ask, world, pod) = (case.ask(), &case.world, case.pod());
    let is_near = |other: usize, key: Name| {
        let domains = world.domains(key);
        domains.position(node).is_some()
            && world.host(other).and_then(|host| domains.position(host)) == domains.position(node)
    };
    let term = match *demand {
        Demand::PodAffinity => &pod.affinity.required[0],
        Demand::PodAntiAffinity(position) => &pod.anti_affinity.required[position],
        _ => {
            return (
                None,
                objectors(ask)
                    .into_iter()
                    .filter(|entry| is_near(entry.0, entry.1.topology_key))
                    .map(|entry| entry.0)
                    .collect(),
            );
        }
    };
    (
        Some(term.topology_key),
        matching_pods(ask, term).into_iter().filter(|&other| is_near(other, term.topology_key)).collect(),
    )
}

pub fn has(case: &Case, column: &Column, position: usize) -> (String, Place) {
    let (world, node, answer) = (&case.world, case.world.node(position), column.answers[position]);
    if answer == Answer::Unknown {
        return ("The input does not show enough about the running pods.".into(), Place::default());
    }
    if let Demand::Spread(nth) = column.demand {
        let all = constraints(case.ask());
        let (tally, (labelled, at)) =
            (Tally::among_hard(case.ask(), &all, &all[nth]), labels_of(node, [all[nth].topology_key]));
        let counted = format!(
            "{} in its domain, against {} in the emptiest.",
            count(tally.count_at(position) as usize, "matching pod"),
            tally.floor().min(tally.count_at(position))
        );
        return (if tally.domains.position(position).is_some() { counted } else { labelled }, at);
    }
    match near_pods(case, &column.demand, position) {
        (Some(key), _) if node.labels().get(key) == Seen::Absent => labels_of(node, [key]),
        (_, near) if near.is_empty() && answer.is_unmet() && !matches!(column.demand, Demand::PodAffinity) => {
            ("Promised to a preempting pod that this one must avoid.".into(), node.meta.at.first_line())
        }
        (Some(key), near) if near.is_empty() && key == HOSTNAME => {
            ("Runs no matching pod.".into(), node.meta.at.first_line())
        }
        (_, near) if near.is_empty() => ("No matching pod in its domain.".into(), node.meta.at.first_line()),
        (key, near) => {
            let verb = match key {
                Some(key) if key == HOSTNAME => "Runs",
                Some(_) => "Its domain has",
                None => "Refused by the anti-affinity of",
            };
            (format!("{verb} {}.", pod_names(case, near.iter().copied())), world.pod(near[0]).meta.at.first_line())
        }
    }
}

pub fn explain(blocked: &Blocked) -> Vec<String> {
    let (case, demand) = (blocked.case, &blocked.column.demand);
    let nearest = blocked.nodes.first().map(|&node| (node_names(case, &[node]), near_pods(case, demand, node).1));
    match (demand, nearest) {
        (&Demand::Spread(position), _) => spread(blocked, position),
        (Demand::PodAffinity, _) => affinity(blocked),
        (&Demand::PodAntiAffinity(nth), Some((node, near))) if !near.is_empty() => {
            let is_per_node = case.pod().anti_affinity.required[nth].topology_key == HOSTNAME;
            if is_per_node
                && blocked.nodes.len() > 1
                && near.iter().all(|&other| case.pod().shares_owner(case.world.pod(other)))
            {
                let full =
                    format!("required anti-affinity allows one replica a node, and {} has one.", blocked.scope());
                return vec![full, wants(case, demand), rollout(case)];
            }
            let (has_one, beside) = if is_per_node { ("runs one", "on") } else { ("has one in its domain", "near") };
            let cause = format!("{}, and {} {has_one}.", wants(case, demand), blocked.scope());
            vec![cause, format!("that is {} {beside} {node}.", pod_names(case, near)), rollout(case)]
        }
        (Demand::ExistingAntiAffinity, Some((node, near))) if !near.is_empty() => {
            let rule = objectors(case.ask()).into_iter().find(|entry| entry.0 == near[0]).map(|entry| entry.1);
            let rule = rule.map_or_else(String::new, |term| format!(", which will not share a {}", sharing(term)));
            vec![
                format!("the anti-affinity of running pods keeps the pod off {}.", blocked.closing_scope()),
                format!("on {node} that is {}{rule}.", pod_names(case, near)),
                rollout(case),
            ]
        }
        (Demand::ExistingAntiAffinity, _) => Vec::new(),
        _ => vec![wants(case, demand), rollout(case)],
    }
}

pub fn rollout(case: &Case) -> String {
    let old = old_pods_in_the_way(case);
    let strategy = case.workload().map(|workload| workload.strategy).filter(|strategy| strategy.at.is_known());
    let unavailable = strategy.map_or_else(
        || "with the default `maxUnavailable`".into(),
        |known| format!("with `maxUnavailable` at {}", known.unavailable()),
    );
    if old.is_empty() {
        return String::new();
    }
    format!(
        "This looks like a rollout that cannot finish: {unavailable} and {}, no old pod may stop before the new one runs.",
        count(old.len(), "replica")
    )
}

fn affinity(blocked: &Blocked) -> Vec<String> {
    let (case, world, pod) = (blocked.case, &blocked.case.world, blocked.case.pod());
    let wanted = wants(case, &blocked.column.demand);
    let but = |found: &str| format!("{wanted}, but {found}.");
    let Some(term) = pod.affinity.required.iter().find(|term| matching_pods(case.ask(), term).is_empty()) else {
        let matching = matching_pods(case.ask(), &pod.affinity.required[0]);
        let hosts: Vec<_> = matching.into_iter().filter_map(|other| world.host(other)).collect();
        let one_pod = if pod.affinity.required.len() > 1 { "One pod must match all the terms at once." } else { "" };
        let hosts = format!("the matching pods run on {}.", node_names(case, &hosts));
        return vec![but("no eligible node does"), hosts, one_pod.into()];
    };
    let placed = world.cluster.pods.iter().filter(|other| other.is_placed() && other.status.phase != Phase::Finished);
    let elsewhere = listed(
        placed
            .filter(|other| {
                other.id().namespace != pod.id().namespace && matches_labels(world, term, pod, other).is_yes()
            })
            .map(|other| code(other.id().namespace)),
    );
    match (elsewhere.is_empty(), term.namespaces.is_empty() && term.namespace_selector.is_none()) {
        (false, true) => vec![
            but(&format!("such pods run only in the namespace {elsewhere}")),
            format!("Without `namespaces`, the term looks only in the pod's own, {}.", code(pod.id().namespace)),
        ],
        (false, false) => vec![but(&format!("such pods run only in {elsewhere}, where the term does not look"))],
        (true, _) if blocked.nodes.is_empty() => vec![wanted],
        (true, _) => vec![but("no such pod is running")],
    }
}

fn spread(blocked: &Blocked, position: usize) -> Vec<String> {
    let (case, all) = (blocked.case, constraints(blocked.case.ask()));
    let (tally, opening) = (Tally::among_hard(case.ask(), &all, &all[position]), wants(case, &blocked.column.demand));
    if blocked.nodes.is_empty() {
        return vec![opening];
    }
    if blocked.nodes.iter().all(|&node| tally.domains.position(node).is_none()) {
        let (scope, key) = (blocked.scope(), code(all[position].topology_key));
        return vec![format!("{scope} lacks the label {key}, over which the pods must be spread."), opening];
    }
    if tally.has_too_few_domains() {
        let (domains, wanted) = (tally.counts.iter().flatten().count(), all[position].min_domains.unwrap_or(1));
        let domains = count(domains, "domain");
        let cause =
            format!("the spread's `minDomains` is {wanted} and it finds only {domains}, so the rest count as empty.");
        return vec![cause, opening];
    }
    let is_emptiest = |node: &usize| tally.eligible[*node] && tally.count_at(*node) == tally.floor();
    let emptiest: Vec<_> = (0..case.world.node_count()).filter(is_emptiest).collect();
    let domains = listed(
        emptiest
            .iter()
            .filter_map(|&node| tally.domains.position(node))
            .map(|domain| code(tally.domains.values[domain])),
    );
    let is_closed = |column: &&Column| {
        matches!(column.demand, Demand::Tolerate(_) | Demand::Uncordoned)
            && emptiest.iter().any(|&node| column.unmet(node))
    };
    let why = match nearest_miss(case, &emptiest) {
        Some(Miss { nearest, alike: 1, why }) => format!("{} is {why}", node_names(case, &[nearest])),
        Some(Miss { alike, why, .. }) => format!("the {alike} otherwise eligible nodes there are {why}"),
        None => "no node there can take it".into(),
    };
    let (skew, fewest) = (all[position].max_skew, count(tally.floor() as usize, "pod"));
    let cause = format!("the topology spread (`maxSkew` {skew}) sends the next pod to {domains}, but {why}.");
    let closed = case.attempt.columns.iter().find(is_closed).map_or("", |_| CLOSED_DOMAIN);
    vec![cause, opening, format!("the emptiest domain has {fewest}."), closed.into()]
}

/// The rule of a running pod that is about this one, wherever that pod runs.
pub fn objection(case: &Case) -> String {
    let running = case.world.cluster.pods.iter().filter(|other| other.is_placed());
    let mut terms = running.flat_map(|other| other.anti_affinity.required.iter().map(move |term| (other, term)));
    terms
        .find(|(other, term)| !matches_labels(&case.world, term, other, case.pod()).is_no())
        .map_or_else(String::new, |(_, term)| {
            format!("A running pod will not share a {}, and this pod is one.", sharing(term))
        })
}
