//! Judges a lesson's challenge: the goal must be reached, and what the lesson is about must still be there.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Question, Session};
use crate::explain::Outcome;
use crate::model::Severity;
use crate::quote::code;
use crate::render::{Diagnosis, manifest};

/// The `goal` of a lesson; `docs/lessons.md` explains each field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Goal {
    pub lands_on: Option<String>,
    pub preempts: bool,
    pub without: Vec<String>,
    pub unchanged: Vec<Guard>,
    pub present: Vec<Guard>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Guard {
    /// `Kind` or `Kind/name`.
    pub object: String,
    /// A JSON pointer; empty for the whole object.
    pub field: String,
    /// What the learner is told.
    pub because: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    pub solved: bool,
    pub text: String,
}

fn address(object: &Value) -> String {
    format!(
        "{}/{}",
        object["kind"].as_str().unwrap_or_default(),
        object["metadata"]["name"].as_str().unwrap_or_default()
    )
}

impl Goal {
    pub fn judge(&self, start: &str, attempt: &str) -> Judgement {
        match self.check(start, attempt) {
            Ok(text) => Judgement { solved: true, text },
            Err(text) => Judgement { solved: false, text },
        }
    }

    fn check(&self, start: &str, attempt: &str) -> Result<String, String> {
        let (mut before, mut after) = (Session::from_text(start), Session::from_text(attempt));
        let mut question = Question { complete: true, ..Question::default() };
        question.pod = before.focus(&question).map(|subject| subject.id.to_string());
        if let Some(note) = after.reading().notes.iter().find(|note| note.severity < Severity::Info) {
            return Err(format!("Line {}: {}", note.at.line, note.text));
        }
        let (old, new) = (manifest::all(&before.reading().cluster), manifest::all(&after.reading().cluster));
        for object in old.iter().filter(|object| object["kind"] != "Event") {
            let own = address(object);
            let sibling = new
                .iter()
                .find(|other| address(other) == own)
                .ok_or_else(|| format!("{} is gone. Deleting things is not the answer here.", code(&own)))?;
            let applies = |guard: &&Guard| own == guard.object || object["kind"] == guard.object.as_str();
            let changed = self
                .unchanged
                .iter()
                .filter(applies)
                .find(|guard| object.pointer(&guard.field) != sibling.pointer(&guard.field));
            let dropped = self.present.iter().filter(applies).find(|guard| sibling.pointer(&guard.field).is_none());
            changed.or(dropped).map_or(Ok(()), |guard| Err(guard.because.clone()))?;
        }
        let is_added = |object: &&Value| old.iter().all(|known| address(known) != address(object));
        let closed = new.iter().filter(is_added).find_map(|object| {
            self.unchanged.iter().find(|guard| object["kind"] == guard.object.as_str() && guard.field.is_empty())
        });
        closed.map_or(Ok(()), |guard| Err(guard.because.clone()))?;
        let is_overfull = |load: &crate::scheduler::Load| {
            load.requested.iter().any(|(resource, amount)| amount > load.allocatable.get(resource))
        };
        let world = after.world(&question);
        if let Some(node) = world.loads.iter().position(is_overfull) {
            return Err(format!("The pods on {} request more than it has.", code(world.node(node).name())));
        }
        if let Some(pod) =
            world.cluster.pods.iter().find(|pod| pod.node_name.is_some_and(|node| world.node_position(node).is_none()))
        {
            return Err(format!("{} is on a node that does not exist.", code(pod.id().name)));
        }
        let (_, case) = after.focus_case(&question).ok_or("There is no pod left to schedule.")?;
        let diagnosis = Diagnosis::brief(&case, &[]);
        let text = |code: Option<&str>| {
            diagnosis
                .findings
                .iter()
                .find(|f| code.is_none_or(|code| f.code == code))
                .map(|finding| finding.text.clone())
        };
        let winners: Vec<_> =
            case.attempt.ranking.winners().into_iter().map(|node| case.world.node(node).name().to_string()).collect();
        let reached = match &self.lands_on {
            _ if self.preempts => diagnosis.preemption.is_some(),
            wanted => {
                case.outcome == Outcome::Schedulable && wanted.as_ref().is_none_or(|wanted| winners == [wanted.clone()])
            }
        };
        self.without.iter().find_map(|code| text(Some(code))).map_or(Ok(()), Err)?;
        if reached {
            Ok(text(self.preempts.then_some("preemption")).unwrap_or_default())
        } else {
            Err(text(None).unwrap_or_default())
        }
    }
}
