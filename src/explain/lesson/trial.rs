//! One trial of a challenge: an operation is put to the loop in several orders, and its rules must hold in each.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::contest::Contest;
use super::rule::{Breach, Rule, belongs_to, impossible_seat, left_behind};
use super::stranger::{Oddity, Stranger};
use crate::explain::forecast::{Forecaster, Prospect};
use crate::explain::{Case, Source, Subject, examine};
use crate::limits;
use crate::model::*;
use crate::scheduler::World;
use crate::sim::{Order, Roster, Run, Scenario, State};

/// `docs/lessons.md` explains each field.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Trial {
    /// How it differs from the lesson's cluster, in the learner's terms.
    pub when: String,
    pub change: Map<String, Value>,
    pub fill: Map<String, Value>,
    pub stranger: Option<Stranger>,
    pub contest: Option<Contest>,
    pub drain: Vec<String>,
    pub lose: Vec<String>,
    pub lose_each_node: bool,
    /// The drain need not finish.
    pub may_hang: bool,
    pub most_nodes: Option<usize>,
    pub most_cores: Option<i64>,
    pub most_cpu_limit: Option<i64>,
    pub must: Vec<Rule>,
}

pub struct Failure {
    pub trial: Trial,
    pub oddity: Option<Oddity>,
    /// The node that was lost, where each is in turn.
    pub lost: Option<Name>,
    pub rule: Option<Rule>,
    pub breach: Breach,
    /// In some other order the rules held.
    pub is_by_chance: bool,
    pub reason: Option<Reason>,
    /// As the run left it.
    pub world: Rc<World>,
}

/// What the engine says of the pods that a rule is about.
pub enum Reason {
    Pod(Box<Case>),
    Workload(Rc<Roster>, usize, Box<Prospect>),
}

/// Workloads and pods that are only written down get their nodes first. Then the operation begins.
pub fn scenario(world: &World, roster: &Roster, drain: &[String], lose: &[String]) -> Scenario {
    let nodes = |names: &[String]| names.iter().filter_map(|own| world.node_position(name(own))).collect();
    let written: Vec<_> = (0..roster.entries.len()).filter(|&own| !roster.entries[own].workload.meta.live).collect();
    let (unsettled, released) =
        if drain.is_empty() && lose.is_empty() { (Vec::new(), written) } else { (written, Vec::new()) };
    Scenario { unsettled, released, drained: nodes(drain), lost: nodes(lose), ..Scenario::default() }
}

/// The first is the order that is explained.
pub fn runs<'a>(
    world: &'a Rc<World>,
    roster: &'a Rc<Roster>,
    scenario: &'a Scenario,
) -> impl Iterator<Item = Run> + 'a {
    let orders = [Order::First].into_iter().chain((1..limits::LESSON_ORDERS).map(Order::seeded));
    orders.map(|order| Run::through(State::new(world), roster, scenario, order))
}

/// Whether it asks for more pods than a lesson simulates.
pub fn is_too_large(world: &World) -> bool {
    world.cluster.workloads.iter().any(|own| own.replicas > Some(limits::LESSON_REPLICAS))
}

impl Trial {
    /// `world` has the trial's changes in it. Gives the world as the last run left it.
    pub fn run(&self, world: &Rc<World>) -> Result<Rc<World>, Box<Failure>> {
        if let Some(breach) = impossible_seat(world) {
            return Err(self.failure(breach, world));
        }
        let roster = Rc::new(Roster::of(world));
        let each = world.cluster.nodes.iter().filter(|_| self.lose_each_node).map(|node| Some(node.name()));
        let mut end = world.clone();
        for lost in [None].into_iter().chain(each) {
            let lose = lost.map_or_else(|| self.lose.clone(), |node| vec![node.to_string()]);
            let scenario = scenario(world, &roster, &self.drain, &lose);
            end = self.run_in_each_order(world, &roster, &scenario).map_err(|own| Failure { lost, ..*own })?;
        }
        Ok(end)
    }

    fn run_in_each_order(
        &self,
        world: &Rc<World>,
        roster: &Rc<Roster>,
        scenario: &Scenario,
    ) -> Result<Rc<World>, Box<Failure>> {
        let (mut held, mut first) = (None, None);
        for run in runs(world, roster, scenario) {
            match self.breach(&run) {
                Some(broken) => first = first.or(Some((broken, run.state.world))),
                None => held = held.or(Some(run.state.world)),
            }
        }
        let Some(((rule, breach), end)) = first else { return Ok(held.unwrap_or_else(|| world.clone())) };
        let about = match &breach {
            Breach::TooFew { .. }
            | Breach::Preempted
            | Breach::Outdated(_)
            | Breach::Misplaced { .. }
            | Breach::Left { .. } => rule.or(self.must.first()),
            _ => None,
        };
        let reason = about.and_then(|rule| reason(world, &end, scenario, &rule.pods));
        Err(Box::new(Failure {
            rule: rule.cloned(),
            is_by_chance: held.is_some(),
            reason,
            ..*self.failure(breach, &end)
        }))
    }

    fn breach(&self, run: &Run) -> Option<(Option<&Rule>, Breach)> {
        let world = &run.state.world;
        let cores_of = |node: &Rc<Node>| node.capacity.get(Resource::Cpu).max(node.allocatable.get(Resource::Cpu));
        let counted =
            world.cluster.nodes.iter().filter(|node| node.launched_by.is_some() || !world.cluster.has_pools());
        let cores = counted.filter_map(cores_of).map(Quantity::milli).fold(0, i64::saturating_add);
        let nodes = world.node_count();
        let general = match (self.most_nodes, self.most_cores.map(|most| most * 1000)) {
            (Some(most), _) if nodes > most => Some(Breach::TooManyNodes { nodes, most }),
            (_, Some(most)) if cores > most => Some(Breach::TooManyCores { cores, most }),
            _ if let Some(most) = self
                .most_cpu_limit
                .filter(|&most| world.cluster.node_pools.iter().any(|pool| may_exceed(pool, most))) =>
            {
                Some(Breach::LimitTooHigh(most))
            }
            _ => left_behind(run).filter(|_| !self.may_hang),
        };
        general
            .map(|breach| (None, breach))
            .or_else(|| self.must.iter().find_map(|rule| Some((Some(rule), rule.breach(run)?))))
    }

    fn failure(&self, breach: Breach, world: &Rc<World>) -> Box<Failure> {
        let (trial, world) = (self.clone(), world.clone());
        Box::new(Failure {
            trial,
            oddity: None,
            lost: None,
            rule: None,
            breach,
            is_by_chance: false,
            reason: None,
            world,
        })
    }
}

fn may_exceed(pool: &NodePool, cores: i64) -> bool {
    pool.limits.get(Resource::Cpu).is_none_or(|limit| limit > Quantity::from_units(cores))
}

/// A workload is explained by its forecast. A bare pod is examined where it waits in the end, or else as it arrives.
pub fn reason(start: &Rc<World>, end: &Rc<World>, scenario: &Scenario, called: &str) -> Option<Reason> {
    let mut forecaster = Forecaster::new(start.clone());
    let roster = forecaster.roster.clone();
    if let Some(entry) = roster.entries.iter().position(|own| own.position.is_some() && belongs_to(own.id, called)) {
        let share = limits::ORDERS;
        let prospect = forecaster.forecast(scenario, share, roster.entries.len()).prospects.remove(&entry)?;
        // One that never ran has no setback, but a pod that waits.
        if !prospect.setbacks.is_empty() {
            return Some(Reason::Workload(roster, entry, Box::new(prospect)));
        }
    }
    [end, start].into_iter().find_map(|world| {
        let position = world.cluster.pods.iter().position(|pod| belongs_to(pod.id(), called) && pod.awaits_node())?;
        let subject = Subject { id: world.pod(position).id(), kind: "Pod", source: Source::Pod(position) };
        Some(Reason::Pod(Box::new(examine(world, &subject))))
    })
}
