//! DefaultPreemption: which pods of lower priority would have to go, and on which node.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use jiff::Timestamp;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::message::{Complaint, Failures, first_failure};
use super::{Ask, Check, Plugin, answer};
use crate::model::*;

#[derive(Clone)]
pub enum Preemption {
    Planned(Plan),
    Never,
    /// An earlier victim on the nominated node is still shutting down.
    Waiting(usize),
    Futile {
        unhelpful: usize,
        without_victims: usize,
        still_blocked: FxHashMap<Complaint, usize>,
        /// A node that has victims, and the column that still fails there without them.
        example: Option<(usize, usize)>,
    },
}

#[derive(Clone)]
pub struct Plan {
    pub node: usize,
    pub victims: Vec<usize>,
    /// How many of the victims a disruption budget would have protected.
    pub violations: usize,
}

pub(super) fn run(ask: Ask, checks: &[(Plugin, Check)], failures: &Failures, nominated: &[Vec<usize>]) -> Preemption {
    let (world, priority) = (ask.world, ask.pod.priority.unwrap_or(0));
    if ask.pod.never_preempts {
        return Preemption::Never;
    }
    let lower = |node: usize| world.loads[node].pods.iter().copied().filter(move |&pod| world.priority(pod) < priority);
    let promised = ask.pod.status.nominated_node.and_then(|name| world.node_position(name));
    let leaving = |pod: usize| world.pod(pod).meta.deleting && world.pod(pod).status.being_preempted;
    if let Some(node) = promised.filter(|&node| failures.resolvable[node] && lower(node).any(leaving)) {
        return Preemption::Waiting(node);
    }
    let (mut unhelpful, mut without_victims, mut example) = (0, 0, None);
    let (mut still_blocked, mut complaints, mut plans) = (FxHashMap::default(), Vec::new(), Vec::new());
    for (node, load) in world.loads.iter().enumerate() {
        if !failures.resolvable[node] {
            unhelpful += 1;
            continue;
        }
        if load.lowest_priority.is_none_or(|lowest| lowest >= priority) {
            without_victims += 1;
            continue;
        }
        let removed: Vec<_> = lower(node).collect();
        let on_node = |check: &Check, removed: &[usize]| answer(check, node, removed, &nominated[node]);
        let blocker = |removed: &[usize]| checks.iter().position(|(_, check)| on_node(check, removed).is_unmet());
        if let Some(column) = blocker(&removed) {
            let answers = checks.iter().map(|(plugin, check)| (*plugin, &check.demand, on_node(check, &removed)));
            first_failure(ask, node, answers, &mut complaints);
            complaints.iter().for_each(|&complaint| *still_blocked.entry(complaint).or_default() += 1);
            example.get_or_insert((node, column));
        } else {
            plans.push(reprieve(ask, node, removed, |removed| blocker(removed).is_none()));
        }
    }
    match plans.into_iter().filter(|plan| !plan.victims.is_empty()).min_by_key(|plan| disturbance(ask, plan)) {
        Some(plan) => Preemption::Planned(plan),
        None => Preemption::Futile { unhelpful, without_victims, still_blocked, example },
    }
}

/// When a pod started, in milliseconds. One that has not counts as starting now. Pods that started within seconds of each
/// other might as well have done so in the other order.
fn start(ask: Ask, pod: usize) -> i64 {
    let started =
        ask.world.pod(pod).status.started.and_then(|text| text.parse::<Timestamp>().ok()).unwrap_or(Timestamp::MAX);
    let jitter = if ask.profile.luck == 0 { 0 } else { FxBuildHasher.hash_one((ask.profile.luck, pod)) % 30_000 };
    started.as_millisecond() + jitter as i64
}

/// Puts back as many pods as the preemptor can live with: protected ones first, then the most important.
fn reprieve(ask: Ask, node: usize, mut removed: Vec<usize>, fits: impl Fn(&[usize]) -> bool) -> Plan {
    let world = ask.world;
    removed.sort_by_cached_key(|&pod| (Reverse(world.priority(pod)), start(ask, pod)));
    let budgets = &world.cluster.policies.budgets;
    let mut allowed: Vec<_> = budgets.iter().map(|budget| budget.disruptions_allowed).collect();
    let (protected, others): (Vec<usize>, Vec<usize>) = removed.iter().partition(|&&pod| {
        let covering = budgets.iter().zip(&mut allowed).filter(|(budget, _)| covers(budget, world.pod(pod)));
        covering.fold(false, |violated, (_, left)| {
            *left = left.saturating_sub(1);
            violated || *left < 0
        })
    });
    let mut plan = Plan { node, victims: Vec::new(), violations: 0 };
    for &pod in protected.iter().chain(&others) {
        removed.retain(|&other| other != pod);
        if !fits(&removed) {
            removed.push(pod);
            plan.victims.push(pod);
            plan.violations += usize::from(protected.contains(&pod));
        }
    }
    plan
}

fn covers(budget: &Budget, pod: &Pod) -> bool {
    let selects = |selector: &Selector| !selector.is_empty() && selector.matches(pod.labels()).is_yes();
    budget.meta.id.namespace == pod.id().namespace
        && !pod.labels().pairs.is_empty()
        && budget.selector.as_ref().is_some_and(selects)
        && !budget.disrupted.contains(&pod.id().name)
}

/// The plan with the smallest value wins.
fn disturbance(ask: Ask, plan: &Plan) -> impl Ord + use<> {
    let world = ask.world;
    let priorities = || plan.victims.iter().map(|&pod| world.priority(pod));
    let highest = priorities().max();
    let ranked_by = if world.rules.first_victim_ranks_node { priorities().next() } else { highest };
    let sum: i64 = priorities().map(|priority| i64::from(priority) + (1 << 31)).sum();
    let top = plan.victims.iter().filter(|&&pod| Some(world.priority(pod)) == highest);
    (plan.violations, ranked_by, sum, plan.victims.len(), Reverse(top.map(|&pod| start(ask, pod)).min()))
}
