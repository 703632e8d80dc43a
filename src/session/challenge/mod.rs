//! Judges a lesson's challenge by behaviour: a valid answer, within the learner's fields, must pass every trial.

mod objects;
mod ownership;
mod variation;

use std::collections::BTreeSet;
use std::rc::Rc;

use serde::Deserialize;
use serde_json::Value;

use super::{Question, Session};
use crate::explain::lesson::trial::{Failure, Trial, is_too_large};
use crate::explain::lesson::{Fault, Grant};
use crate::limits;
use crate::model::{Note, Severity};
use crate::quote::code;
use crate::render::{Judgement, manifest};
use crate::scheduler::admission::{label_key_errors, validation_errors};
use crate::scheduler::{Rules, World};

/// The `goal` of a lesson. `docs/lessons.md` explains each field.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Goal {
    yours: Vec<Grant>,
    /// The first is on the lesson's own cluster.
    trials: Vec<Trial>,
}

/// Fails if the goal, which is JSON, is damaged.
pub fn judge_challenge(goal: &str, start: &str, attempt: &str) -> Result<Judgement, String> {
    let read =
        |json: &str| serde_json::from_str::<Goal>(json).map_err(|error| format!("The lesson is damaged: {error}."));
    let (mut json, goal) = (goal.to_owned(), read(goal)?);
    // A failure gives away the name of a hidden node. An answer that dodges the name meets the node under another.
    let changes = goal.trials.iter().flat_map(|trial| trial.change.keys());
    let new_nodes = changes.filter_map(|own| own.strip_prefix("Node/")).filter(|own| !start.contains(own));
    for hidden in new_nodes.collect::<BTreeSet<_>>() {
        let mut names = [hidden.to_owned()].into_iter().chain((1..).map(|nth| format!("{hidden}-{nth}")));
        json = json.replace(hidden, &names.find(|own| !attempt.contains(own)).unwrap_or_default());
    }
    let goal = read(&json)?;
    Ok(Judgement::of(&goal.yours, &goal.trials, goal.check(start, attempt)))
}

impl Goal {
    /// Gives the world as the first trial leaves it.
    fn check(&self, start: &str, attempt: &str) -> Result<Option<Rc<World>>, Fault> {
        if attempt.len() > limits::LESSON_BYTES {
            return Err(Fault::TooLarge);
        }
        let (before, after) = (Answer::read(start)?, Answer::read(attempt)?);
        ownership::check(&self.yours, &before, &after)?;
        let mut first = None;
        for trial in &self.trials {
            let objects = variation::of(&after.objects, trial);
            let world = world_of(&objects);
            if is_too_large(&world) {
                return Err(Fault::TooLarge);
            }
            let odd = match (&trial.stranger, &trial.contest) {
                (Some(stranger), _) => Some((stranger.oddities(&world.cluster), &stranger.put_on[..])),
                (_, Some(contest)) => Some((contest.hardest(&world.cluster).map(|own| vec![own]), &[][..])),
                _ => None,
            };
            if let Some((oddities, targets)) = odd {
                for oddity in
                    oddities.filter(|all| all.len() <= limits::LESSON_STRANGERS).ok_or(Fault::TooManyLabels)?
                {
                    let mut objects = objects.clone();
                    variation::make_odd(&mut objects, targets, &oddity);
                    let told =
                        |failure: Box<Failure>| Fault::Fails(Failure { oddity: Some(oddity), ..*failure }.into());
                    trial.run(&world_of(&objects)).map_err(told)?;
                }
                continue;
            }
            // Told of the text as it was typed, a failure points at the learner's own lines.
            let is_varied = !trial.change.is_empty() || !trial.fill.is_empty();
            let as_typed = |failure| (!is_varied).then(|| trial.run(&read(attempt)).err()).flatten().unwrap_or(failure);
            first.get_or_insert(trial.run(&world).map_err(as_typed).map_err(Fault::Fails)?);
        }
        Ok(first)
    }
}

/// Manifests that the API server would take.
struct Answer {
    objects: Vec<Value>,
    /// The same, as far as the engine's model holds them.
    modelled: Vec<Value>,
}

impl Answer {
    fn read(text: &str) -> Result<Self, Fault> {
        let reading = Session::from_text(text).reading();
        if let Some(note) = reading.notes_for(true).into_iter().find(|note| note.severity == Severity::Error) {
            return Err(Fault::Invalid(note));
        }
        let (cluster, objects) = (&reading.cluster, objects::parse(text)?);
        let pods = cluster.pods.iter().map(Rc::as_ref).chain(cluster.workloads.iter().map(|own| &own.template));
        if let Some(rule) = pods.clone().find_map(|pod| pod.unparsable_preference()) {
            let text = format!("The scheduler cannot parse {}, and would leave the pod Pending.", code(rule));
            return Err(Fault::Invalid(Note::invalid(rule.at, text)));
        }
        let rules = Rules::of(super::version(&reading, &Question::default()));
        match pods.flat_map(|pod| [validation_errors(pod), label_key_errors(pod, &rules)].concat()).next() {
            Some((error, at)) => {
                Err(Fault::Invalid(Note::invalid(at, format!("The API server says {}.", code(error)))))
            }
            None => Ok(Self { objects, modelled: manifest::all(cluster) }),
        }
    }
}

/// Only the objects are simulated, so that nothing else in the text can sway a trial.
fn world_of(objects: &[Value]) -> Rc<World> {
    let documents: Vec<_> = objects.iter().map(|object| format!("{object:#}")).collect();
    read(&documents.join("\n---\n"))
}

fn read(text: &str) -> Rc<World> {
    Session::from_text(text).world(&Question { complete: true, ..Question::default() })
}
