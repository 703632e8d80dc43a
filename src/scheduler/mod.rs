//! The scheduling cycle: every filter on every node, then scores or preemption.

pub mod admission;
mod choice;
mod demand;
pub mod filters;
mod head_counts;
mod indexing;
mod managed;
mod message;
mod preemption;
mod probe;
mod profile;
mod requests;
mod scores;
mod versions;
mod volume_index;
mod world;

pub use choice::{Choice, HiddenLimits, choose};
pub use demand::{Answer, Check, ClaimTrouble, Column, Demand, DeviceTrouble, Rule, Trial, Unseen};
pub use filters::Plugin;
pub use preemption::{Plan, Preemption};
pub use probe::Probe;
pub use profile::{Profile, is_foreign_plugin};
pub use requests::{Counting, request, requests};
pub use scores::Ranking;
pub use versions::{NEWEST, NEWEST_CHECKED, OLDEST, Rules};
pub use world::{Domain, Domains, Load, World};

use crate::model::*;

/// One admitted pod, put to one cluster.
#[derive(Clone, Copy)]
pub struct Ask<'a> {
    pub world: &'a World,
    pub pod: &'a Pod,
    pub profile: &'a Profile,
}

#[derive(Clone, Default)]
pub struct Attempt {
    /// In the order in which the scheduler would try them.
    pub columns: Vec<Column>,
    /// For each node, whether the pod fits.
    pub fits: Vec<Truth>,
    pub ranking: Ranking,
    pub preemption: Option<Preemption>,
    /// The FailedScheduling text, when it is certain that no node fits.
    pub message: Option<String>,
}

impl Attempt {
    pub fn fit(&self) -> Truth {
        Truth::any(self.fits.iter().copied())
    }

    pub fn nodes_where(&self, fit: Truth) -> Vec<usize> {
        (0..self.fits.len()).filter(|&node| self.fits[node] == fit).collect()
    }

    pub fn plan(&self) -> Option<&Plan> {
        if let Some(Preemption::Planned(plan)) = &self.preemption { Some(plan) } else { None }
    }
}

/// `unseen` holds the doubts that arose before scheduling.
pub fn attempt(ask: Ask, unseen: &[Unseen]) -> Attempt {
    let mut checks = filters::checks(ask);
    checks.extend(unseen.iter().map(|&what| (Plugin::DynamicResources, Check::unseen(what))));
    let attempt = try_checks(ask, &checks);
    match attempt.fit().is_no().then(|| managed::node_maker(ask, &checks)).flatten() {
        Some(maker) => try_checks(ask, &[(Plugin::DynamicResources, Check::unseen(Unseen::Unsimulated(maker)))]),
        None => attempt,
    }
}

fn try_checks(ask: Ask, checks: &[(Plugin, Check)]) -> Attempt {
    let nodes = ask.world.node_count();
    let nominated: Vec<_> = (0..nodes).map(|node| nominated_ahead(ask, node)).collect();
    let mut fits = vec![Truth::Yes; nodes];
    let mut columns = Vec::with_capacity(checks.len());
    for (plugin, check) in checks {
        let answers: Vec<_> = (0..nodes).map(|node| answer(check, node, &[], &nominated[node])).collect();

        for (fit, answer) in fits.iter_mut().zip(&answers) {
            match answer {
                Answer::Met => {}
                Answer::Unknown => *fit = fit.and(Truth::Unknown),
                Answer::Unmet(_) => *fit = Truth::No,
            }
        }
        columns.push(Column { plugin: *plugin, demand: check.demand.clone(), answers, veto: check.veto.clone() });
    }
    // A veto has the same answer for every node.
    let fails_to_score = |own: &Column| own.answers.first() == Some(&Answer::Unmet(Reason::UnparsablePreference));
    let mut attempt = Attempt { columns, fits, ..Attempt::default() };
    match attempt.fit() {
        Truth::Yes => attempt.ranking = scores::rank(ask, attempt.nodes_where(Truth::Yes)),
        Truth::Unknown => {}
        // That is an error, which has another message and leads to no preemption.
        Truth::No if attempt.columns.iter().any(fails_to_score) => {}
        Truth::No if nodes == 0 => attempt.message = ask.world.cluster.complete.then(|| message::NO_NODES.into()),
        Truth::No => {
            let failures = message::Failures::new(ask, &attempt.columns);
            attempt.preemption = ask.profile.preempts.then(|| preemption::run(ask, checks, &failures, &nominated));
            let certain = attempt.columns.iter().all(|column| !column.answers.contains(&Answer::Unknown));
            attempt.message = certain.then(|| failures.message(attempt.preemption.as_ref()));
        }
    }
    attempt
}

/// Pods that were promised this node, and that the pod may not push aside.
fn nominated_ahead(ask: Ask, node: usize) -> Vec<usize> {
    let ahead = |&other: &usize| {
        ask.world.priority(other) >= ask.pod.priority.unwrap_or(0) && ask.world.pod(other).id() != ask.pod.id()
    };
    ask.world.loads[node].nominated.iter().copied().filter(ahead).collect()
}

/// The pod must fit whether or not the nominated pods arrive.
fn answer(check: &Check, node: usize, removed: &[usize], added: &[usize]) -> Answer {
    match (check.test)(Trial { node, removed, added }) {
        Answer::Met if !added.is_empty() => (check.test)(Trial { node, removed, added: &[] }),
        answer => answer,
    }
}
