//! From an operation, as the user names it, to the report of what it would do.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::fixes::Setting;
use super::planning::nodes_to_add;
use super::refused::mistakes_of_idle_workloads;
use super::{Question, Session, version};
use crate::explain::forecast::{self, Forecast, Forecaster, Prospect, Roster};
use crate::limits;
use crate::model::*;
use crate::quote::code;
use crate::render::{Kubectl, Outlook, Simulation, SimulationTimings, Trial};
use crate::scheduler::{Rules, World};

/// Share links store this, so fields can be added but not renamed. Nodes are given by name or by a label selector.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Operation {
    pub drain: Vec<String>,
    pub lose: Vec<String>,
    /// A node to copy, a pool or an instance type, then optionally `:COUNT`.
    pub add_nodes: Vec<String>,
    pub each: Option<Each>,
}

/// What to lose, one after another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Each {
    Zone,
    Node,
}

impl Session {
    /// The cluster is taken to be complete. Fails if the operation names nodes that it does not have.
    pub fn simulate(&mut self, question: &Question, clock: &dyn Fn() -> f64) -> Result<Simulation, String> {
        let (start, reading, asked) = (clock(), self.reading(), question.operation.clone().unwrap_or_default());
        let mut cluster = reading.cluster.clone();
        cluster.assume_complete();
        let world = World::new(cluster, Rules::of(version(&reading, question)));
        let (read, nodes) = (clock(), &world.cluster.nodes.clone());
        let mut report = Simulation::about(&reading, &world.rules, self.files.names());
        report.notes = reading.notes_for(question.complete || !self.files.intent.release.is_empty());
        report.notes.extend(mistakes_of_idle_workloads(&reading.cluster));
        report.assumptions.extend(reading.guesses.iter().cloned());
        if nodes.is_empty() || reading.has_empty_file {
            return Ok(report.unreadable(reading.has_empty_file));
        }
        let mut forecaster = Forecaster::new(world.into());
        forecaster.asked_about = question.pod.clone();
        let roster = forecaster.roster.clone();
        let is_dump = reading.cluster.is_dump();
        let is_in_release = |at: Place| is_dump || self.files.intent.release.contains(&at.file);
        let is_released = |meta: &Meta| !meta.live && is_in_release(meta.at);
        let operation = resolve(&asked, (&reading.cluster, version(&reading, question).minor), &roster, is_released)?;
        let kubectl = if question.had_context { Kubectl::UNKNOWN_CONTEXT } else { Kubectl("kubectl") };
        let kubectl = reading.invocation(nodes[0].meta.at).map_or(kubectl, Kubectl);
        let trials = asked.each.map(|each| groups(each, nodes)).transpose()?.unwrap_or_default();
        let (pods, mut to_explain) = (reading.cluster.pods.len().max(1), limits::DETAILED_SUBJECTS);
        for (name, lost) in &trials {
            let own = forecast::Scenario { lost: [&operation.lost[..], lost].concat(), ..operation.clone() };
            let forecast = forecaster.forecast(&own, trials.len(), to_explain.min(3));
            to_explain -= forecast.prospects.values().filter(|own| own.stuck.is_some()).count();
            let short = forecast.prospects.iter().filter(|(_, own)| !own.fails.is_no());
            report.each.push(Trial::of(
                name,
                short.map(|(&entry, own)| Outlook::of(&roster.entries[entry], own, &[])).collect(),
                &forecast,
            ));
        }
        let explained = (limits::NODES_OF_ALL_CAUSES / nodes.len()).max(limits::DETAILED_SUBJECTS);
        let forecast = forecaster.forecast(&operation, 1, explained);
        let mut fixed = forecaster.shortfalls(&forecast);
        fixed.truncate((limits::PODS_OF_ALL_FIXES / pods).clamp(1, limits::DETAILED_SUBJECTS));
        report.workloads = self.outlooks(&roster, &forecast, &report.notes, kubectl, &fixed);
        let refusals = report.notes.iter().filter(|note| note.is_refused && is_in_release(note.at));
        report.conclude(&asked.summary(&operation), &forecast, refusals.count(), reading.cluster.has_gaps());
        report.timings = Some(SimulationTimings { read_ms: read - start, simulate_ms: clock() - read });
        self.last_run = Some(super::views::LastRun::new(&reading, question, forecast, operation));
        Ok(report)
    }

    /// `fixed` are the entries for which fixes are searched.
    fn outlooks(
        &self,
        roster: &Roster,
        forecast: &Forecast,
        notes: &[Note],
        kubectl: Kubectl,
        fixed: &[usize],
    ) -> Vec<Outlook> {
        let outlook = |(position, entry): (usize, &forecast::Entry)| {
            let untouched = Prospect::untouched(entry);
            let prospect = forecast.prospects.get(&position);
            let mut outlook =
                Outlook { touched: prospect.is_some(), ..Outlook::of(entry, prospect.unwrap_or(&untouched), notes) };
            match prospect.and_then(|own| own.stuck.as_ref()) {
                Some((case, world)) if fixed.contains(&position) => {
                    let offers = self.offers(world, case, notes, Setting { kubectl, running: Some(entry.ready) }).0;
                    outlook.fixes = offers.into_iter().map(|offer| offer.shown).collect();
                }
                Some(_) => outlook.skip_fixes(entry),
                None => {}
            }
            outlook
        };
        roster.entries.iter().enumerate().map(outlook).collect()
    }
}

impl Operation {
    fn summary(&self, resolved: &forecast::Scenario) -> crate::render::Scope {
        let added = resolved.added.iter().map(|own| own.1).sum();
        crate::render::Scope {
            released: resolved.released.len(),
            drained: resolved.drained.len(),
            lost: resolved.lost.len(),
            added,
            each: self.each.map(|each| if each == Each::Zone { "zone" } else { "node" }),
        }
    }
}

type Nodes = [std::rc::Rc<Node>];

fn resolve(
    asked: &Operation,
    (cluster, minor): (&Cluster, u16),
    roster: &Roster,
    is_released: impl Fn(&Meta) -> bool,
) -> Result<forecast::Scenario, String> {
    let nodes = &cluster.nodes;
    let all = |words: &[String]| -> Result<Vec<usize>, String> {
        let mut all = words.iter().map(|own| select(own, nodes)).collect::<Result<Vec<_>, _>>()?.concat();
        all.sort_unstable();
        all.dedup();
        Ok(all)
    };
    let addition = |spec: &String| {
        let (what, count) = spec.rsplit_once(':').map_or((spec.as_str(), Ok(1)), |(what, count)| (what, count.parse()));
        let count = count.ok().filter(|count| (1..=limits::ADDED_NODES).contains(count));
        let count =
            count.ok_or_else(|| format!("the count in {} must be from 1 to {}", code(spec), limits::ADDED_NODES))?;
        match select(what, nodes) {
            Ok(found) => Ok(vec![(nodes[found[0]].clone(), count)]),
            Err(_) => nodes_to_add(what, count, cluster, minor),
        }
    };
    let lost = all(&asked.lose)?;
    Ok(forecast::Scenario {
        drained: all(&asked.drain)?.into_iter().filter(|node| lost.binary_search(node).is_err()).collect(),
        lost,
        loses_zones: asked.each == Some(Each::Zone) || asked.lose.iter().any(|words| words.contains("/zone")),
        added: asked.add_nodes.iter().map(addition).collect::<Result<Vec<_>, String>>()?.concat(),
        ..forecast::Scenario::release(roster, is_released)
    })
}

/// A node's name, or a label selector.
fn select(words: &str, nodes: &Nodes) -> Result<Vec<usize>, String> {
    if let Some(named) = nodes.iter().position(|node| node.name() == words) {
        return Ok(vec![named]);
    }
    let selector = Selector::parse(words);
    let is_selected = |&node: &usize| selector.as_ref().is_some_and(|own| own.matches(nodes[node].labels()).is_yes());
    let found: Vec<_> = (0..nodes.len()).filter(is_selected).collect();
    if found.is_empty() { Err(format!("no node has the name or the labels {}", code(words))) } else { Ok(found) }
}

fn groups(each: Each, nodes: &Nodes) -> Result<Vec<(Name, Vec<usize>)>, String> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (position, node) in nodes.iter().enumerate() {
        let own = if each == Each::Zone { node.zone() } else { Some(node.name()) };
        own.into_iter().for_each(|own| groups.entry(own).or_default().push(position));
    }
    if groups.is_empty() {
        Err(format!("no node has the label {}", code(ZONE)))
    } else {
        Ok(groups.into_iter().collect())
    }
}
