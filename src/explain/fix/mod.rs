//! Small changes that let the pod in. Each file proposes remedies for some demands; the search here combines
//! them for the nearest nodes and keeps what a fresh simulation bears out.

mod action;
mod admission;
mod draft;
mod neighbours;
mod new_nodes;
mod owner;
mod plan;
mod pools;
mod remedy;
mod resources;
mod rivals;
mod selectors;
mod storage;
mod taints;

use std::rc::Rc;

pub use action::{Action, Intrusion};
pub use draft::Draft;
pub use plan::{Hindrance, Plan, Step};
pub use pools::PoolChange;
use remedy::{Remedy, disturbs};
pub use resources::{evident_slips, scale_request, unit_slip};
pub use selectors::{drop_expression, near_miss};
pub use taints::misspelt_toleration;

use super::events::same_rule;
use super::{Case, Cause, nearest_nodes};
use crate::limits;
use crate::model::*;
use crate::scheduler::admission::is_within_bounds;
use crate::scheduler::filters::in_the_way;
use crate::scheduler::{Answer, Demand, World};

const MOST_FIXES: usize = 4;
/// Distinct ways of failing that are looked at.
const MOST_TARGETS: usize = 4;
/// One change can uncover the next obstacle; this many are followed.
const MOST_ROUNDS: usize = 5;
const MOST_NODES_FOR_RIVALS: usize = 3;

pub struct Fix {
    remedies: Vec<Remedy>,
    /// All that the fix is. Two with the same changes are one.
    pub changes: Vec<Change>,
    /// The subject, examined again.
    pub result: Case,
    /// The pod would fit, but the rollout of its changed template would not finish.
    pub stalls_rollout: bool,
    /// Another waiting pod or workload that could take the room first. The result is that of the subject going first.
    pub rival: Option<Id>,
    /// A rival for which the fix adds room as well.
    pub also_serves: Option<Id>,
}

impl Fix {
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.remedies.iter().map(|remedy| &remedy.action)
    }

    /// Only for a workload are the races run, and not just supposed.
    fn may_lose_a_race(&self) -> bool {
        self.rival.is_some() && !self.result.subject.is_pod()
    }

    /// It places every replica, and is one change or two mild ones.
    fn is_straightforward(&self) -> bool {
        let is_mild = |remedy: &Remedy| remedy.disturbance < disturbs::DRASTIC;
        let is_small = self.remedies.len() == 1 || self.remedies.len() == 2 && self.remedies.iter().all(is_mild);
        is_small && !self.stalls_rollout && self.result.shortfall().is_none()
    }

    /// This only lowers a request, and the other lowers it as far and changes more besides.
    fn outdoes(&self, other: &Self) -> bool {
        let [Remedy { action: Action::LowerRequest { resource, to, .. }, .. }] = self.remedies[..] else {
            return false;
        };
        other.actions().any(|own| matches!(*own, Action::LowerRequest { resource: same, to: left, .. } if same == resource && left <= to))
    }

    fn includes(&self, other: &Self) -> bool {
        self.changes == other.changes || other.remedies.iter().all(|remedy| self.remedies.contains(remedy))
    }
}

fn disturbance(remedies: &[Remedy]) -> u32 {
    remedies
        .iter()
        .map(|remedy| remedy.disturbance + disturbs::A_FURTHER_STEP)
        .sum::<u32>()
        .saturating_sub(disturbs::A_FURTHER_STEP)
}

fn adds_nodes(remedies: &[Remedy]) -> bool {
    matches!(remedies, [only] if only.action.adds_nodes())
}

/// Those that place the pod's waiting siblings too come first, and then the least disturbing. Also tells whether the
/// search stopped at its limit.
pub fn search(world: &Rc<World>, case: &Case) -> (Vec<Fix>, bool) {
    // Any change that can be checked would work around the fault, at the cost of another pod or a new machine.
    if case.has_a_broken_device_plugin() {
        return (Vec::new(), false);
    }
    let (mut fixes, mut trials) = (Vec::<Fix>::new(), 0);
    let (start, waiting) = (Draft::new(world, case.subject), rivals::waiting(world, case));
    let rival = |draft: &Draft, changes: &[Change]| rivals::first(&waiting, case, draft, changes);
    for first in candidates(case) {
        let whole = || fixes.iter().filter(|fix| fix.result.shortfall().is_none());
        let is_enough = whole().count() >= MOST_FIXES || trials >= limits::FIX_TRIALS;
        let repeats = |is_it: fn(&Action) -> bool, fix: &Fix| {
            first.iter().any(|own| is_it(&own.action)) && fix.actions().any(is_it)
        };
        // One relabelled node shows the idea, and once some uncordoned nodes are enough, more add nothing.
        if is_enough && !adds_nodes(&first)
            || fixes.iter().any(|fix| repeats(|own| matches!(own, Action::LabelNode(..)), fix))
            || whole().any(|fix| repeats(|own| matches!(own, Action::Uncordon(_)), fix))
        {
            continue;
        }
        let found = follow(start.clone(), first, &rival, &mut trials)
            .map(|fix| with_room_for_rivals(&fix, &start, &rival, &mut trials).unwrap_or(fix))
            .filter(|fix| would_be_admitted(case, &fix.result) && !counts_on_a_failed_launch(case, &fix.result));
        fixes.extend(found.filter(|new| !fixes.iter().any(|known| new.includes(known))));
    }
    shortlist(&mut fixes);
    let cut_short = trials >= limits::FIX_TRIALS && fixes.len() < MOST_FIXES;
    (fixes, cut_short)
}

type FindRival<'a> = &'a dyn Fn(&Draft, &[Change]) -> Option<Id>;

/// A new node is no fix if another waiting pod may take it, so a few more are tried.
fn with_room_for_rivals(fix: &Fix, start: &Draft, rival: FindRival, trials: &mut usize) -> Option<Fix> {
    let ([only], Some(served)) = (&fix.remedies[..], fix.rival) else { return None };
    let larger = std::iter::successors(new_nodes::one_more(only), new_nodes::one_more).take(MOST_NODES_FOR_RIVALS);
    let sure =
        larger.map_while(|more| follow(start.clone(), vec![more], rival, trials)).find(|own| own.rival.is_none());
    sure.map(|own| Fix { also_serves: Some(served), ..own })
}

/// Applies the remedies, and then one for each obstacle that they uncover, until nothing blocks the pod.
fn follow(mut draft: Draft, mut step: Vec<Remedy>, rival: FindRival, trials: &mut usize) -> Option<Fix> {
    let (mut remedies, mut stalling) = (Vec::<Remedy>::new(), None);
    for _ in 0..MOST_ROUNDS {
        for mut remedy in step {
            (remedy.apply)(&mut draft);
            remedies
                .retain(|earlier| remedy.action.continuing(&earlier.action).map(|both| remedy.action = both).is_none());
            remedies.push(remedy);
        }
        let result = draft.examine();
        *trials +=
            1 + result.placement.as_ref().map_or(0, |placement| placement.added.len()) / limits::REPLICAS_A_TRIAL;
        let next =
            |case: &Case| candidates(case).into_iter().find(|step| step.iter().all(|new| !remedies.contains(new)));
        let obstacle = if result.outcome.is_blocked() {
            next(&result)
        } else if result.attempt.fits.iter().enumerate().all(|(node, fit)| fit.is_no() || has_its_daemon(&result, node))
            && result.pod().is_daemon()
        {
            None
        } else {
            let rollout =
                draft.examine_rollout().filter(|rollout| rollout.outcome.is_blocked() && result.shortfall().is_none());
            let changes = draft.state.changes();
            let fix = Fix {
                remedies: remedies.clone(),
                rival: rival(&draft, &changes),
                also_serves: None,
                changes,
                result,
                stalls_rollout: rollout.is_some(),
            };
            let Some(rollout) = rollout else { return Some(fix) };
            stalling.get_or_insert(fix);
            next(&rollout)
        };
        let Some(more) = obstacle else { break };
        step = more;
    }
    stalling
}

/// Where a DaemonSet's pod does not show its node, that is at least none that has such a pod already.
fn has_its_daemon(case: &Case, node: usize) -> bool {
    let pod = case.pod();
    let is_sibling = |&other: &usize| pod.shares_owner(case.world.pod(other));
    pod.is_daemon() && !pod.shown.has(Aspect::NodeAffinity) && case.world.loads[node].pods.iter().any(is_sibling)
}

/// The pools allowed a node before the fix too, and the cluster shows that none came.
fn counts_on_a_failed_launch(before: &Case, after: &Case) -> bool {
    before.scaling.first_launch().is_some() && after.outcome == super::Outcome::ScaleUp
}

/// A live pod has passed admission, but the one that replaces it must pass again.
fn would_be_admitted(before: &Case, after: &Case) -> bool {
    is_within_bounds(&after.world.cluster, after.pod()) || !is_within_bounds(&before.world.cluster, before.pod())
}

fn shortlist(fixes: &mut Vec<Fix>) {
    fixes.sort_by_cached_key(|fix| {
        (!fix.result.outcome.fits(), fix.stalls_rollout || fix.result.shortfall().is_some(), disturbance(&fix.remedies))
    });
    let is_sure = |fix: &Fix| {
        fix.remedies.len() == 1 && fix.is_straightforward() && fix.result.outcome.fits() && !fix.may_lose_a_race()
    };
    if let Some(sure) = fixes.iter().position(is_sure).filter(|_| fixes[0].may_lose_a_race()) {
        fixes[..=sure].rotate_right(1);
    }
    if fixes.first().is_some_and(|best| best.result.shortfall().is_none()) {
        let best = fixes.remove(0);
        fixes.retain(|other| !best.outdoes(other));
        fixes.insert(0, best);
    }
    // Beside a straightforward fix, the far-fetched and the partial are noise.
    if fixes.first().is_some_and(Fix::is_straightforward) {
        fixes.retain(Fix::is_straightforward);
    }
    if fixes.first().is_some_and(|best| disturbance(&best.remedies) == disturbs::A_SLIP) {
        fixes.retain(|fix| fix.remedies.len() == 1);
    }
    if fixes.first().is_some_and(|best| !best.actions().any(Action::is_last_resort)) {
        fixes.retain(|fix| !fix.actions().any(Action::is_last_resort));
    }
    // Adding nodes keeps its place, however it ranks.
    while fixes.len() > MOST_FIXES {
        fixes.remove(fixes.iter().rposition(|fix| !adds_nodes(&fix.remedies)).unwrap_or(MOST_FIXES));
    }
    // Giving up a safeguard is offered only when there is little else.
    let (is_safe, are_few) = (|fix: &Fix| disturbance(&fix.remedies) < disturbs::A_SAFEGUARD, fixes.len() <= 2);
    if fixes.first().is_some_and(is_safe) {
        fixes.retain(|fix| is_safe(fix) || are_few && fix.remedies.len() == 1);
    }
}

/// Sets of remedies that should each do, the least disturbing first.
fn candidates(case: &Case) -> Vec<Vec<Remedy>> {
    let alone = |remedies: Vec<Remedy>| remedies.into_iter().map(|remedy| vec![remedy]).collect::<Vec<_>>();
    let mut all = match case.causes.first() {
        Some(Cause::Refused(refusal)) => alone(admission::for_refusal(case, refusal)),
        Some(Cause::Gated | Cause::NoScheduler) => alone(admission::for_waiting(case)),
        Some(Cause::Conflict(_) | Cause::Reported(_) | Cause::NodesNotJoined) => {
            let mut all: Vec<_> = targets(case).into_iter().flat_map(|node| for_node(case, node)).collect();
            all.extend(alone(if case.attempt.fit().is_no() { new_nodes::remedies(case) } else { Vec::new() }));
            all.extend(pools::remedies(case));
            all.extend(alone(neighbours::for_rollout(case)));
            all
        }
        Some(Cause::NoNodes | Cause::NoNewNode(_)) => pools::remedies(case),
        _ if case.shortfall().is_some() => pools::remedies(case),
        Some(Cause::Undecided) => alone(resources::for_slips(case)),
        Some(Cause::RefusedInCluster(_) | Cause::InQueue) => Vec::new(),
        _ if case.cannot_roll_out() => alone(neighbours::for_rollout(case)),
        _ => Vec::new(),
    };
    all.sort_by_cached_key(|remedies| disturbance(remedies));
    all.dedup();
    all
}

/// The nearest node for each distinct set of unmet demands.
fn targets(case: &Case) -> Vec<usize> {
    let columns = &case.attempt.columns;
    let mut targets: Vec<usize> = Vec::new();
    // A change that leaves the scheduler's own reason untouched would not help.
    let is_relevant = |node: usize| match case.causes.first() {
        Some(Cause::Reported(tally)) => {
            columns.iter().any(|c| matches!(c.answers[node], Answer::Unmet(reason) if same_rule(reason, tally.reason)))
        }
        _ => case.attempt.fits[node].is_no(),
    };
    let exists = |node: usize| case.world.node(node).launched_by.is_none();
    for node in
        nearest_nodes(case).into_iter().filter(|&node| exists(node) && is_relevant(node) && !has_its_daemon(case, node))
    {
        if targets.len() < MOST_TARGETS && targets.iter().all(|&known| !case.fail_alike(known, node)) {
            targets.push(node);
        }
    }
    targets
}

/// The cheapest remedy for each unmet demand, and then each alternative in turn.
fn for_node(case: &Case, node: usize) -> Vec<Vec<Remedy>> {
    let unmet = case.attempt.columns.iter().filter(|column| column.unmet(node));
    let mut options: Vec<_> = unmet.map(|column| remedies(case, &column.demand, node)).collect();
    // A cordon shows twice, as the field and as its taint.
    options.dedup();
    options.iter_mut().for_each(|remedies| remedies.sort_by_cached_key(|remedy| remedy.disturbance));
    let Some(cheapest) = options.iter().map(|remedies| remedies.first().cloned()).collect::<Option<Vec<_>>>() else {
        return Vec::new();
    };
    let mut sets = vec![cheapest.clone()];
    for (position, remedies) in options.iter().enumerate() {
        sets.extend(
            remedies[1..]
                .iter()
                .map(|other| [&cheapest[..position], std::slice::from_ref(other), &cheapest[position + 1..]].concat()),
        );
    }
    for set in &mut sets {
        *set = set
            .iter()
            .enumerate()
            .filter(|(nth, own)| !set[..*nth].contains(own))
            .map(|(_, own)| own.clone())
            .collect();
    }
    sets
}

fn remedies(case: &Case, demand: &Demand, node: usize) -> Vec<Remedy> {
    use Demand::*;
    match demand {
        Uncordoned => taints::uncordon(case, node),
        &Tolerate(taint) => taints::remedies(case, taint, node),
        Label(_) | Expression(_) | AnyTerm(_) | ProfileAffinity(_) => selectors::remedies(case, demand, node),
        &Resource(resource, amount) => resources::remedies(case, resource, amount, node),
        HostPort(_) | Spread(_) | PodAffinity | PodAntiAffinity(_) | ExistingAntiAffinity => {
            neighbours::remedies(case, demand, node)
        }
        Unseen(_) => Vec::new(),
        Rule(rule) => neighbours::evict(case, in_the_way(case.ask(), rule, node)).into_iter().collect(),
        ExclusiveClaim(..)
        | VolumeSlots(_)
        | Claim(..)
        | VolumeAffinity { .. }
        | VolumeZone { .. }
        | VolumesToBind(_)
        | DeviceClaim(..)
        | AllocatedDevices(_)
        | Devices(_) => storage::remedies(case, demand, node),
    }
}
