//! The explanation of a demand that blocks the pod: what it asks, what the nodes in question have, and why.

use super::demand::{code_of, has, label, place_of, port_holder, wants};
use super::obstacles::within_reach;
use super::{count, finding, listed, neighbours, node_names, pod_names, resources, selectors, storage};
use crate::explain::facts::{Added, Adder, Answer, Column, Demand};
use crate::explain::fix::misspelt_toleration;
use crate::explain::{Case, Conflict, distance, sorts_nodes};
use crate::model::*;
use crate::quote::code;
use crate::render::Finding;

/// The nodes that only this demand keeps the pod from, the nearest miss first.
pub struct Blocked<'a> {
    pub case: &'a Case,
    pub column: &'a Column,
    pub nodes: Vec<usize>,
    /// "node", or "pasted node" where the cluster is known to have more.
    pub noun: &'static str,
}

impl<'a> Blocked<'a> {
    pub fn new(case: &'a Case, column: &'a Column, narrowing: &[&Column]) -> Self {
        let mut nodes: Vec<_> = (0..column.answers.len())
            .filter(|&node| column.unmet(node) && !narrowing.iter().any(|other| other.unmet(node)))
            .collect();
        nodes.sort_by_cached_key(|&node| (distance(case, node), case.world.node(node).name().as_str()));
        Self { case, column, nodes, noun: "node" }
    }

    /// Such as "every node", or "each of the 3 otherwise eligible nodes".
    pub fn scope(&self) -> String {
        let has_aside = self.nodes.len() == 1 && self.case.world.node_count() > 1 && !self.leaves_doubt();
        self.closing_scope() + if has_aside { "," } else { "" }
    }

    /// The same, for the end of a sentence.
    pub fn closing_scope(&self) -> String {
        match (self.nodes.len(), self.case.world.node_count()) {
            (1, all) if all == 1 || self.leaves_doubt() => node_names(self.case, &self.nodes),
            (1, _) => format!("{}, the only otherwise eligible node", node_names(self.case, &self.nodes)),
            (some, all) if some == all => format!("every {}", self.noun),
            (some, _) => format!("each of the {some} otherwise eligible nodes"),
        }
    }

    /// Some other node is not known to be ruled out.
    fn leaves_doubt(&self) -> bool {
        self.case.attempt.fits.contains(&Truth::Unknown)
    }

    pub fn places(&self) -> Vec<Place> {
        // A node without the device has no line to point at.
        let has_some = |node: &&usize| match self.column.demand {
            Demand::Resource(resource, _) => self.case.world.loads[**node].allocatable.get(resource) > 0,
            _ => true,
        };
        let theirs = self.nodes.iter().filter(has_some).take(10).map(|&node| has(self.case, self.column, node).1);
        [place_of(self.case, &self.column.demand)].into_iter().chain(theirs).collect()
    }

    pub fn sentences(&self) -> Vec<String> {
        let (case, demand) = (self.case, &self.column.demand);
        let opening = wants(case, demand);
        match demand {
            _ if self.column.is_cordon() && !self.nodes.is_empty() => vec![self.cordoned()],
            Demand::Tolerate(taint) if !self.nodes.is_empty() => {
                vec![
                    format!("{} has {}, which the pod does not tolerate.", self.scope(), label(case, demand)),
                    near_toleration(case, taint),
                    taint_advice(&taint.key).into(),
                ]
            }
            _ if demand.is_selector() => selectors::explain(self),
            &Demand::Resource(resource, asked) => resources::explain(self, resource, asked),
            Demand::HostPort(port) if !self.nodes.is_empty() => {
                let holder = port_holder(case, port, self.nodes[0]).map(|holder| {
                    format!("on {}, {} holds it.", node_names(case, &self.nodes[..1]), pod_names(case, [holder]))
                });
                let cause = format!("{} is taken on {}.", label(case, demand), self.closing_scope());
                let why =
                    case.pod().host_network.then(|| "with `hostNetwork`, each `containerPort` is a host port.".into());
                [cause].into_iter().chain(holder).chain(why).collect()
            }
            Demand::Spread(_) | Demand::PodAffinity | Demand::PodAntiAffinity(_) | Demand::ExistingAntiAffinity => {
                neighbours::explain(self)
            }
            Demand::Tolerate(taint) => {
                let nodes: Vec<_> = (0..self.column.answers.len())
                    .filter(|&node| self.column.answers[node] == Answer::Unknown)
                    .collect();
                match nodes.len() {
                    0 => vec![opening],
                    some => vec![
                        format!(
                            "{} {} {}.",
                            node_names(case, &nodes),
                            if some == 1 { "has" } else { "have" },
                            label(case, demand)
                        ),
                        taint_advice(&taint.key).into(),
                    ],
                }
            }
            Demand::Uncordoned | Demand::HostPort(_) | Demand::Unseen(_) => vec![opening],
            Demand::Rule(_) if self.column.veto.is_some() => vec![opening],
            Demand::Rule(_) => [opening].into_iter().chain(self.nearest_miss()).collect(),
            _ => storage::explain(self),
        }
    }

    pub fn nearest_miss(&self) -> Option<String> {
        let (case, node) = (self.case, *self.nodes.first()?);
        let fact = has(case, self.column, node).0;
        Some(format!(
            "no eligible {} can provide that. The nearest is {}. {fact}",
            self.noun,
            node_names(case, &[node])
        ))
    }

    fn cordoned(&self) -> String {
        let case = self.case;
        let open: Vec<_> = self.nodes.iter().copied().filter(|&node| case.is_merely_cordoned(node)).collect();
        let nodes = if open.is_empty() { &self.nodes } else { &open };
        let (names, verb) = (node_names(case, nodes), if nodes.len() == 1 { "is" } else { "are" });
        let would = if open.is_empty() { "" } else { " could take the pod, but" };
        format!("{names}{would} {verb} cordoned (`unschedulable`).")
    }

    /// What stops the pod on the nodes that do meet the demand.
    pub fn others(&self, narrowing: &[&Column]) -> String {
        let case = self.case;
        if let Some(there) = self.column.demand.is_volume_location().then(|| within_reach(case, self.column)).flatten()
        {
            return there;
        }
        // What else is wrong with a node that has no such device is beside the point.
        let lacks_device = |node: usize| matches!(self.column.demand, Demand::Resource(device, _) if device.is_extended() && self.column.unmet(node) && case.world.loads[node].allocatable.get(device) == 0);
        let rest = (0..self.column.answers.len()).filter(|node| !self.nodes.contains(node));
        let meeting: Vec<_> = rest.filter(|&node| !lacks_device(node)).take(5_000).collect();
        let mut left = meeting.clone();
        let mut parts = Vec::new();
        for column in narrowing {
            let number = left.extract_if(.., |&mut node| column.unmet(node)).count();
            parts.extend((number > 0).then(|| (number, label(case, &column.demand))));
        }
        match (&meeting[..], &parts[..]) {
            (_, []) => String::new(),
            (&[only], [(_, what)]) if self.column.answers[only] == Answer::Met && case.world.node_count() == 1 => {
                format!("{} would do, but is ruled out by {what}.", node_names(case, &[only]))
            }
            ([only], [(_, what)]) => format!("{} is ruled out by {what}.", node_names(case, &[*only])),
            (_, [(number, what)]) if number + self.nodes.len() == case.world.node_count() => {
                format!("the other {} are ruled out by {what}.", count(*number, "node"))
            }
            _ => format!(
                "other nodes are ruled out by {}.",
                listed(parts.iter().map(|(number, what)| format!("{what} ({})", count(*number, "node"))))
            ),
        }
    }
}

pub fn taint_advice(key: &str) -> &'static str {
    match Purpose::of(key) {
        Purpose::ControlPlane => "That taint keeps ordinary pods off the control plane.",
        Purpose::Cordon => "That taint comes with a cordon.",
        Purpose::Unhealthy if key.ends_with("pressure") => {
            "The kubelet sets that taint while the node is running short, and lifts it afterwards."
        }
        Purpose::Unhealthy => "That taint means the node is `NotReady`: look at its kubelet and its network plugin.",
        Purpose::Startup => {
            "An agent or cloud controller lifts that taint once it has set the node up, so check that it runs."
        }
        Purpose::Leaving => {
            "That taint means the node is going away or is switched off, so neither tolerating it nor removing it helps."
        }
        Purpose::SinglePod => {
            "A Fargate node serves only the pod that it was made for, so do not tolerate that taint: create the pod again under a Fargate profile that matches it, or add a node group."
        }
        Purpose::Reserved if key == "kubernetes.io/arch" => {
            "That taint marks another CPU architecture, so tolerate it only if the pod's images are built for that."
        }
        Purpose::Reserved => "",
    }
}

fn near_toleration(case: &Case, taint: &Taint) -> String {
    if let Some(position) = misspelt_toleration(case, taint) {
        return format!("The toleration {} looks like a typing error.", code(case.pod().tolerations[position]));
    }
    let is_old_name =
        |key: Name| taint.purpose() == Purpose::ControlPlane && Purpose::of(&key) == Purpose::ControlPlane;
    let near = case
        .pod()
        .tolerations
        .iter()
        .find(|own| own.at.is_known() && own.seconds.is_none() && (own.key == taint.key || is_old_name(own.key)));
    near.map_or_else(String::new, |own| {
        format!("The pod tolerates {}, but key, value and effect must all match.", code(own))
    })
}

/// Who put a demand into the pod, if not its author.
pub fn origin(case: &Case, demand: &Demand) -> String {
    let (what, subject) = match demand {
        Demand::Label(label) => (Added::Selector(label.key), code(label)),
        Demand::Resource(resource, _) => (Added::Request(*resource), "That request".into()),
        _ => return String::new(),
    };
    let Some(addition) = case.admitted.additions.iter().find(|addition| addition.what == what) else {
        return String::new();
    };
    let probably = if case.pod().meta.live { "probably " } else { "" };
    let source = match addition.by {
        Adder::Namespace(annotation) => format!("was {probably}added by the namespace's annotation `{annotation}`"),
        Adder::ClusterDefault => format!("was {probably}added by the cluster's `defaultNodeSelector`"),
        Adder::LimitRange(range) => format!("{probably}includes a default from the LimitRange {}", code(range)),
        Adder::RuntimeClass(class) => format!("{probably}includes what the RuntimeClass {} adds", code(class)),
    };
    format!("{subject} {source} (line {}).", addition.at.line)
}

pub fn is_from_namespace(case: &Case, demand: &Demand) -> bool {
    let Demand::Label(label) = demand else { return false };
    case.admitted
        .additions
        .iter()
        .any(|a| a.what == Added::Selector(label.key) && matches!(a.by, Adder::Namespace(_) | Adder::ClusterDefault))
}

pub fn conflict(case: &Case, conflict: &Conflict) -> Finding {
    let columns = &case.attempt.columns;
    let (column, mut narrowing) =
        (&columns[conflict.blocker], conflict.narrowing.iter().map(|&other| &columns[other]).collect::<Vec<_>>());
    let mut blocked = Blocked::new(case, column, &narrowing);
    // The smallest conflict does without a taint whose nodes fail the blocker too, yet those are not open to the pod.
    for other in columns.iter().filter(|other| column.veto.is_none() && other.rejects_any()) {
        let closed = blocked.nodes.iter().filter(|&&node| other.unmet(node)).count();
        if (1..blocked.nodes.len()).contains(&closed) && sorts_nodes(case, other, column) {
            blocked.nodes.retain(|&node| !other.unmet(node));
            narrowing.push(other);
        }
    }
    let members: Vec<_> = narrowing.iter().copied().chain([column]).collect();
    let places = blocked.places().into_iter().chain(narrowing.iter().map(|other| place_of(case, &other.demand)));
    let own_code = code_of(&column.demand);
    if own_code != "node-selector" {
        let origins = narrowing.iter().map(|other| origin(case, &other.demand));
        let mut sentences = blocked.sentences();
        // A spread's sentence tells what is wrong in the domain that it asks for.
        let is_untold = |other: &&Column| other.demand.is_selector() || !matches!(column.demand, Demand::Spread(_));
        let untold: Vec<_> = narrowing.iter().copied().filter(is_untold).collect();
        // A volume's place is no fault in itself; what is wrong with the nodes there comes first.
        let is_within_reach = column.demand.is_volume_location() && within_reach(case, column).is_some();
        let location = narrowing.iter().find(|other| other.demand.is_volume_location() && column.is_cordon());
        match location.and_then(|location| within_reach(case, location)) {
            Some(there) => sentences.insert(0, there),
            None => sentences.insert(if is_within_reach { 0 } else { sentences.len() }, blocked.others(&untold)),
        }
        let holds_back = column.is_cordon() && narrowing.iter().any(|other| matches!(other.demand, Demand::Spread(_)));
        sentences.extend(holds_back.then(|| neighbours::CLOSED_DOMAIN.into()));
        return finding(own_code, sentences.into_iter().chain(origins), places);
    }
    let imposed = members.iter().any(|member| is_from_namespace(case, &member.demand));
    let sentences =
        if narrowing.is_empty() { blocked.sentences() } else { selectors::never_meet(case, &members, imposed) };
    finding(if imposed { "namespace-node-selector" } else { own_code }, sentences, places)
}
