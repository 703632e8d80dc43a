//! Whether a challenge is solved, and if not, why.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::account;
use crate::explain::facts::World;
use crate::explain::lesson::incident::{Conclusion, Incident, Inquiry};
use crate::explain::lesson::rule::Breach;
use crate::explain::lesson::stranger::{Guise, Oddity, UNNAMED};
use crate::explain::lesson::trial::{Failure, Reason, Trial};
use crate::explain::lesson::{Address, Fault, Grant};
use crate::limits;
use crate::model::{HOSTNAME, Label, Name};
use crate::quote::code;
use crate::render::Map;
use crate::render::map::settled;
use crate::render::wording::{count, listed};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    pub solved: bool,
    /// For a challenge: `solved`, `invalid`, `not-yours`, `fails` on the lesson's cluster, or `fails-variation`.
    pub code: String,
    pub text: String,
    /// The engine's account of the pods that did not do as they should.
    pub cause: Option<String>,
    /// What the learner may change, one line for each kind of object.
    pub yours: Vec<String>,
    /// The variations that a solution has passed.
    pub passed: Vec<String>,
    /// How the trial that failed ends, or else the first.
    pub map: Option<Map>,
}

impl Judgement {
    pub(crate) fn of(grants: &[Grant], trials: &[Trial], result: Result<Option<Rc<World>>, Fault>) -> Self {
        let map = match &result {
            Ok(end) => end.as_ref().zip(trials.first()).map(|(world, trial)| settled(world, subject(trial), None)),
            Err(Fault::Fails(failure)) => Some(map_of(failure)),
            Err(_) => None,
        };
        let blank = Self { yours: grants.iter().map(granted).collect(), map, ..Self::default() };
        let (code, text) = match &result {
            Ok(_) => {
                let passed: Vec<_> = trials.iter().map(|own| own.when.clone()).filter(|own| !own.is_empty()).collect();
                let text = match passed.len() {
                    0 if trials.iter().any(|own| own.lose_each_node) => "It holds whichever node is lost.".into(),
                    0 => "It holds however ties fall.".into(),
                    number => format!("It holds here, and in {} of the cluster.", count(number, "variation")),
                };
                return Self { solved: true, code: "solved".into(), text, passed, ..blank };
            }
            Err(fault) => objection(fault),
        };
        let reason = match &result {
            // The engine would quote the rule with the node's usual name in it.
            Err(Fault::Fails(failure)) if failure.oddity.as_ref().is_some_and(Oddity::renames) => None,
            // Where ties decide, the engine's example may be another node.
            Err(Fault::Fails(failure)) if went_elsewhere(failure) => None,
            Err(Fault::Fails(failure)) if failure.world.node_count() > 0 => failure.reason.as_ref(),
            _ => None,
        };
        Self { code: code.into(), text, cause: reason.and_then(account).map(|finding| finding.text), ..blank }
    }
}

impl Incident {
    pub fn judge(&self, inquiry: &Inquiry) -> Judgement {
        let (code, text) = match self.conclude(inquiry) {
            Conclusion::Unfinished => ("unfinished", "Choose a cause, and give the name of an object.".into()),
            Conclusion::Unproven(question) => {
                ("unproven", format!("What you have seen does not yet settle it, so ask for more output. {question}"))
            }
            Conclusion::WrongCause(cause) => ("wrong-cause", cause.because.clone()),
            Conclusion::NotOneCulprit => (
                "wrong-culprit",
                "That is the cause. Now give the name of the one object that is to blame, and no more.".into(),
            ),
            Conclusion::WrongCulprit => (
                "wrong-culprit",
                "That is the cause, but not the object that is to blame. Give its name as the output has it.".into(),
            ),
            Conclusion::Right(cause) => ("solved", cause.because.clone()),
        };
        Judgement { solved: code == "solved", code: code.into(), text, ..Judgement::default() }
    }
}

fn went_elsewhere(failure: &Failure) -> bool {
    let (Breach::Misplaced { node, .. }, Some(Reason::Pod(case))) = (&failure.breach, &failure.reason) else {
        return false;
    };
    case.landing().is_some_and(|own| case.world.node(own).name() != *node)
}

fn subject(trial: &Trial) -> &str {
    trial.must.first().map_or("", |rule| &rule.pods)
}

fn map_of(failure: &Failure) -> Map {
    let blamed = match failure.breach {
        Breach::TooMany { pod, .. } | Breach::Misplaced { pod, .. } | Breach::Left { pod, .. } => Some(pod),
        Breach::Overfull(node) => Some(node),
        _ => None,
    };
    settled(&failure.world, subject(&failure.trial), blamed)
}

fn objection(fault: &Fault) -> (&'static str, String) {
    let named = |Address { kind, name, namespace }: &Address| {
        let slash = if namespace.is_empty() { "" } else { "/" };
        format!("{} {}", kind.replace('`', "'"), code(format!("{namespace}{slash}{name}")))
    };
    match fault {
        Fault::TooLarge => {
            let (objects, replicas) = (limits::LESSON_OBJECTS, limits::LESSON_REPLICAS);
            let size = limits::LESSON_BYTES >> 10;
            ("invalid", format!("A lesson takes at most {size} KiB, {objects} objects and {replicas} replicas."))
        }
        Fault::TooManyLabels => ("invalid", "Your rules name too many labels for a lesson to try them all.".into()),
        Fault::Invalid(note) => ("invalid", format!("Line {}: {}", note.at.line, note.text)),
        Fault::NoObject(line) => (
            "invalid",
            format!("Line {line}: each document must be YAML with `apiVersion`, `kind` and `metadata.name`."),
        ),
        Fault::Twice(own) => ("invalid", format!("{} is there twice.", named(own))),
        Fault::Version(own, version) => {
            ("invalid", format!("The `apiVersion` of {} must be {}.", named(own), code(version)))
        }
        Fault::Removed(own) => ("not-yours", format!("{} must stay, with its name and namespace.", named(own))),
        Fault::Added(own) => {
            ("not-yours", format!("{} is new, and this challenge lets you add no such object.", named(own)))
        }
        Fault::TooManyAdded(kind, most) => ("not-yours", format!("You may add at most {}.", count(*most, kind))),
        Fault::Changed(own, path) => {
            ("not-yours", format!("{} of {} is not yours to change in this challenge.", code(path), named(own)))
        }
        Fault::Fails(failure) => {
            let is_own_cluster = failure.trial.when.is_empty() && failure.lost.is_none();
            (if is_own_cluster { "fails" } else { "fails-variation" }, failed(failure))
        }
    }
}

fn failed(failure: &Failure) -> String {
    let Failure { trial: Trial { when, drain, lose, .. }, oddity, lost, rule, breach, is_by_chance, .. } = failure;
    let setting = match lost {
        Some(node) => Some(format!("Suppose that {} is lost.", code(node))),
        None if !when.is_empty() => Some(format!("Suppose that {when}.")),
        None if matches!(breach, Breach::TooManyNodes { .. } | Breach::TooManyCores { .. }) => None,
        None if !drain.is_empty() => Some(format!("You drain {}.", listed(drain.iter().map(code)))),
        None => (!lose.is_empty()).then(|| format!("You lose {}.", listed(lose.iter().map(code)))),
    };
    let oddity = oddity.as_ref().map(odd);
    let pods = rule.as_ref().map_or_else(String::new, |rule| code(&rule.pods));
    let what = match breach {
        Breach::TooFew { running: 0 } => format!("{pods} does not run."),
        Breach::TooFew { running } => format!("{pods} has only {} running.", count(*running, "pod")),
        Breach::TooMany { running: 1, pod, node } | Breach::Misplaced { pod, node } => {
            format!("{} goes to {}.", code(pod), code(node))
        }
        Breach::TooMany { running, pod, node } => {
            format!("{} goes to {}, so {running} pods of {pods} run.", code(pod), code(node))
        }
        Breach::Left { pod, node } => format!("The drain of {} hangs on {}.", code(node), code(pod)),
        Breach::Preempted => {
            format!("No room is left for {pods} beside the pods of higher priority, so it is evicted.")
        }
        Breach::Outdated(old) => format!("The rollout of {pods} stops with {} left.", count(*old, "old pod")),
        Breach::WentDown => format!("For a while, no pod of {pods} is ready."),
        Breach::Overfull(node) => format!("The pods on {} request more than it has.", code(node)),
        Breach::NoSuchNode { pod, node } => format!("{} is on {}, and there is no such node.", code(pod), code(node)),
        Breach::TooManyNodes { nodes, most } => {
            format!("The cluster has {}, and you may have {most}.", count(*nodes, "node"))
        }
        Breach::LimitTooHigh(most) => {
            format!("The pool needs a `cpu` limit of at most {most}, whatever its pods are like.")
        }
        Breach::TooManyCores { cores, most } => {
            let [cores, most] = [cores, most].map(|own| *own as f64 / 1000.0);
            format!("That takes nodes with {cores} CPUs in all, and you may have {most}.")
        }
    };
    let chance = is_by_chance.then(|| "That happens only when ties and races fall badly, but it happens.".to_owned());
    let because = rule.as_ref().map(|rule| rule.because.clone()).filter(|own| !own.is_empty());
    [setting, oddity, Some(what), chance, because].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn odd(oddity: &Oddity) -> String {
    let has = |labels: &[Label]| if labels.is_empty() { "no labels".into() } else { listed(labels.iter().map(code)) };
    let is_a_name = |label: &Label| label.key == HOSTNAME && !label.value.starts_with(UNNAMED);
    let by_name = |own: Name| {
        format!(
            "Your rule singles out the name {}, which any node could have, so it is applied as if this one had it.",
            code(own)
        )
    };
    match oddity {
        Oddity::Labels(labels, Guise { name, namespace }) => {
            let (hosts, others): (Vec<Label>, Vec<_>) = labels.iter().partition(|own| is_a_name(own));
            let place = namespace.as_ref().map(|own| format!(" and is in the namespace {},", code(own.0)));
            let matched = format!("It has {},{} and your rule matches it.", has(&others), place.unwrap_or_default());
            match name.or(hosts.first().map(|own| own.value)) {
                Some(own) if others.is_empty() => by_name(own),
                Some(own) => format!("{} {matched}", by_name(own)),
                None => matched,
            }
        }
        Oddity::Name(own) => by_name(*own),
        Oddity::MoreLabels(labels) => match labels[..] {
            [only] if is_a_name(&only) => by_name(only.value),
            _ => format!("It has {}.", has(labels)),
        },
        Oddity::Contest([(favourite, own), (rival, others)]) => {
            format!("{} has {}, and {} has {}.", code(favourite), has(own), code(rival), has(others))
        }
        Oddity::Taint(taint) => format!("The taint is {}.", code(taint)),
    }
}

fn granted(grant: &Grant) -> String {
    let paths = |all: &[String]| {
        all.iter().map(|path| code(path.replace(".*", "[]").replace(".0", "[0]"))).collect::<Vec<_>>().join(", ")
    };
    let objects = match (&grant.names[..], grant.most) {
        ([], Some(most)) => format!("Up to {}", count(most, &format!("new {}", grant.kind))),
        ([], None) => format!("Any new {}", grant.kind),
        (names, _) => format!("{} {}", grant.kind, listed(names.iter().map(code))),
    };
    let except = if grant.except.is_empty() { String::new() } else { format!(", but not {}", paths(&grant.except)) };
    let removal = if grant.removable { ". You may also remove them" } else { "" };
    format!("{objects}: {}{except}{removal}.", paths(&grant.fields))
}
