//! Small changes that let the pod in. Each file proposes remedies for some demands; the search here combines
//! them for the nearest nodes and keeps what a fresh simulation bears out.

mod admission;
mod draft;
mod neighbours;
mod new_nodes;
mod resources;
mod selectors;
mod storage;
mod taints;

use std::rc::Rc;

pub use draft::Draft;
pub use resources::{evident_slips, scale_request, unit_slip};
use resources::{lowering_title, own_request};
use rustc_hash::FxHashSet;
pub use selectors::{drop_expression, near_miss};
pub use taints::misspelt_toleration;

use super::testimony::same_rule;
use super::{Case, Cause, Examiner, Outcome, nearest_nodes};
use crate::limits;
use crate::model::{Pod, Resource};
use crate::scheduler::{Answer, Demand, World};

const MOST_FIXES: usize = 4;
/// Distinct ways of failing that are looked at.
const MOST_TARGETS: usize = 4;
/// One change can uncover the next obstacle; this many are followed.
const MOST_ROUNDS: usize = 5;

/// The cost of correcting a slip.
pub const NO_COST: &str = "None, if that is what was meant.";

/// How much a remedy disturbs. The pod's own spec is the cheapest to change.
mod disturbs {
    pub const A_SLIP: u32 = 5;
    pub const THE_POD: u32 = 10;
    pub const THE_PODS_INTENT: u32 = 18;
    pub const THE_NAMESPACE: u32 = 30;
    pub const A_NODE: u32 = 40;
    pub const OTHER_PODS: u32 = 50;
    pub const NEW_NODES: u32 = 60;
    /// A change to the pod that is worse than paying for more nodes.
    pub const DRASTIC: u32 = 61;
    /// Gives up something that the pod or the cluster relies on.
    pub const A_SAFEGUARD: u32 = 300;
    /// Added for each remedy after the first, since one change is easier to judge than several.
    pub const A_FURTHER_STEP: u32 = 12;
}

/// The remedies that the search or the commands treat specially.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Plain,
    /// Worth knowing of, however many smaller changes there are.
    AddsNodes,
    /// One such fix shows the idea; the same for other nodes adds nothing.
    Relabels,
    /// Once some nodes are enough, more are not offered.
    Uncordons,
    /// A later round may lower it further.
    LowersRequest(Resource),
    /// A later round may raise it further. Holds the constraint's position.
    RaisesSkew(usize),
    /// The controller then stops an old pod itself.
    FreesRollout,
    /// Changes what admission adds, so the template stays and the pod is made again.
    Readmits,
    /// Offered only if nothing else places the pod.
    LastResort,
}

#[derive(Clone)]
pub struct Remedy {
    pub kind: Kind,
    title: String,
    pub cost: String,
    disturbance: u32,
    apply: Rc<dyn Fn(&mut Draft)>,
}

/// The title says all that a remedy does.
impl PartialEq for Remedy {
    fn eq(&self, other: &Self) -> bool {
        self.title == other.title
    }
}

impl Remedy {
    fn new(
        disturbance: u32,
        title: impl Into<String>,
        cost: impl Into<String>,
        apply: impl Fn(&mut Draft) + 'static,
    ) -> Self {
        Self { kind: Kind::Plain, title: title.into(), cost: cost.into(), disturbance, apply: Rc::new(apply) }
    }

    fn on_pod(
        disturbance: u32,
        title: impl Into<String>,
        cost: impl Into<String>,
        change: impl Fn(&mut Pod) + 'static,
    ) -> Self {
        Self::new(disturbance, title, cost, move |draft| draft.pod(&change))
    }

    fn of_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    fn refines(&self, earlier: &Self) -> bool {
        self.kind == earlier.kind && matches!(self.kind, Kind::LowersRequest(_) | Kind::RaisesSkew(_))
    }
}

pub struct Fix {
    pub remedies: Vec<Remedy>,
    pub draft: Draft,
    /// The subject, examined again.
    pub result: Case,
}

impl Fix {
    /// `original` is the case that is being fixed. A request may have been lowered in several rounds since.
    pub fn title(&self, original: &Case) -> String {
        let mut title = String::new();
        for (nth, remedy) in self.remedies.iter().enumerate() {
            let mut own = match remedy.kind {
                Kind::LowersRequest(resource) => {
                    lowering_title(resource, own_request(original, resource), own_request(&self.result, resource))
                }
                _ => remedy.title.clone(),
            };
            if nth > 0 {
                own[..1].make_ascii_lowercase();
                title += if nth + 1 == self.remedies.len() { ", and " } else { ", " };
            }
            title += &own;
        }
        title
    }

    pub fn node_additions(&self) -> Vec<String> {
        self.remedies
            .iter()
            .filter(|remedy| remedy.kind == Kind::AddsNodes)
            .map(|remedy| remedy.title.clone())
            .collect()
    }

    pub fn only_readmits(&self) -> bool {
        self.remedies.iter().all(|remedy| remedy.kind == Kind::Readmits)
    }

    /// It places every replica, and is one change or two mild ones.
    fn is_straightforward(&self) -> bool {
        let is_mild = |remedy: &Remedy| remedy.disturbance < disturbs::DRASTIC;
        let is_small = self.remedies.len() == 1 || self.remedies.len() == 2 && self.remedies.iter().all(is_mild);
        is_small && self.result.shortfall().is_none()
    }

    /// This only lowers a request, and the other lowers it as far and changes more besides.
    fn outdoes(&self, other: &Self) -> bool {
        let [Remedy { kind: kind @ Kind::LowersRequest(resource), .. }] = self.remedies[..] else { return false };
        let left = |fix: &Self| own_request(&fix.result, resource);
        has_kind(&other.remedies, kind) && left(other) <= left(self)
    }

    fn includes(&self, other: &Self) -> bool {
        other.remedies.iter().all(|remedy| self.remedies.contains(remedy))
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
    matches!(remedies, [only] if only.kind == Kind::AddsNodes)
}

pub fn has_kind(remedies: &[Remedy], kind: Kind) -> bool {
    remedies.iter().any(|remedy| remedy.kind == kind)
}

/// Those that place the pod's waiting twins too come first, and then the least disturbing. Also tells whether the
/// search stopped at its limit.
pub fn search(world: &Rc<World>, case: &Case, waived: &[String]) -> (Vec<Fix>, bool) {
    let (mut fixes, mut trials) = (Vec::<Fix>::new(), 0);
    let mut start = Draft::new(&world.cluster, case.subject);
    // What the cluster said was about the input as it was.
    start.cluster.events.clear();
    for first in candidates(case) {
        let whole = || fixes.iter().filter(|fix| fix.result.shortfall().is_none());
        let is_enough = whole().count() >= MOST_FIXES || trials >= limits::FIX_TRIALS;
        let repeats = |kind, fix: &Fix| has_kind(&first, kind) && has_kind(&fix.remedies, kind);
        if is_enough && !adds_nodes(&first)
            || fixes.iter().any(|fix| repeats(Kind::Relabels, fix))
            || whole().any(|fix| repeats(Kind::Uncordons, fix))
        {
            continue;
        }
        let found = follow(world, start.clone(), first, waived, &mut trials);
        fixes.extend(found.filter(|new| !fixes.iter().any(|known| new.includes(known))));
    }
    shortlist(&mut fixes);
    let cut_short = trials >= limits::FIX_TRIALS && fixes.len() < MOST_FIXES;
    (fixes, cut_short)
}

/// Applies the remedies, and then one for each obstacle that they uncover, until nothing blocks the pod.
fn follow(
    world: &Rc<World>,
    mut draft: Draft,
    mut step: Vec<Remedy>,
    waived: &[String],
    trials: &mut usize,
) -> Option<Fix> {
    let mut remedies = Vec::<Remedy>::new();
    for _ in 0..MOST_ROUNDS {
        for remedy in step {
            (remedy.apply)(&mut draft);
            remedies.retain(|earlier| !remedy.refines(earlier));
            remedies.push(remedy);
        }
        let result = examine(world, &draft, waived);
        let placed = result.world.cluster.pods.len().saturating_sub(draft.cluster.pods.len());
        let placed = placed.max(result.placement.as_ref().map_or(0, |placement| placement.added.len()));
        *trials += 1 + placed / limits::REPLICAS_A_TRIAL;
        if !result.outcome.is_blocked() {
            return Some(Fix { remedies, draft, result });
        }
        step = candidates(&result).into_iter().find(|step| step.iter().all(|new| !remedies.contains(new)))?;
    }
    None
}

fn shortlist(fixes: &mut Vec<Fix>) {
    fixes.sort_by_cached_key(|fix| {
        (fix.result.outcome != Outcome::Schedulable, fix.result.shortfall().is_some(), disturbance(&fix.remedies))
    });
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
    if fixes.first().is_some_and(|best| !has_kind(&best.remedies, Kind::LastResort)) {
        fixes.retain(|fix| !has_kind(&fix.remedies, Kind::LastResort));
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

pub fn changed_world(world: &Rc<World>, draft: &Draft) -> Rc<World> {
    Rc::new(if draft.keeps_indexes() {
        world.with_cluster(draft.cluster.clone())
    } else {
        World::new(draft.cluster.clone(), world.rules)
    })
}

fn examine(world: &Rc<World>, draft: &Draft, waived: &[String]) -> Case {
    Examiner::new(&changed_world(world, draft), waived).examine_only(&draft.subject())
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
            all.extend(alone(neighbours::for_rollout(case)));
            all
        }
        Some(Cause::Undecided) => alone(resources::for_slips(case)),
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
    for node in nearest_nodes(case).into_iter().filter(|&node| is_relevant(node)) {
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
        let mut titles = FxHashSet::default();
        set.retain(|remedy| titles.insert(remedy.title.clone()));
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
        Disk(..)
        | ExclusiveClaim(..)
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
