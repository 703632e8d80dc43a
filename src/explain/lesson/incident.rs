//! An incident: the learner asks for output, and then names the cause and the object that is to blame.

use serde::{Deserialize, Serialize};

use crate::model::kind_named;

const HEDGES: [&str; 3] = ["not", "or", "except"];

/// `docs/lessons.md` explains each field.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Incident {
    pub commands: Vec<Command>,
    pub causes: Vec<Suspicion>,
    pub culprit: String,
    pub kind: String,
    #[serde(default)]
    pub namespace: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Command {
    pub run: String,
    pub output: String,
    /// The question that it alone answers, if nobody can be sure of the cause without it.
    pub decides: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Suspicion {
    pub text: String,
    #[serde(default)]
    pub right: bool,
    pub because: String,
}

/// The browser stores this, so fields can be added but not renamed. Commands and causes are known by position.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Inquiry {
    pub seen: Vec<usize>,
    pub cause: Option<usize>,
    pub culprit: String,
}

pub enum Conclusion<'a> {
    Unfinished,
    /// With the open question. Said of a right guess too, so that guessing tells nothing.
    Unproven(&'a str),
    WrongCause(&'a Suspicion),
    /// Said of any list, so that listing tells nothing.
    NotOneCulprit,
    WrongCulprit,
    Right(&'a Suspicion),
}

impl Incident {
    pub(crate) fn conclude(&self, inquiry: &Inquiry) -> Conclusion<'_> {
        let mut unseen = self.commands.iter().enumerate().filter(|(position, _)| !inquiry.seen.contains(position));
        let open = unseen.find_map(|(_, command)| command.decides.as_deref());
        let text = inquiry.culprit.to_lowercase();
        match inquiry.cause.and_then(|cause| self.causes.get(cause)).filter(|_| words(&text).next().is_some()) {
            None => Conclusion::Unfinished,
            Some(_) if let Some(question) = open => Conclusion::Unproven(question),
            Some(cause) if !cause.right => Conclusion::WrongCause(cause),
            Some(_) if self.names(&text).len() > 1 || words(&text).any(|word| HEDGES.contains(&word)) => {
                Conclusion::NotOneCulprit
            }
            Some(cause) if self.names(&text) == [&self.culprit] && !self.is_miscalled(&text) => {
                Conclusion::Right(cause)
            }
            Some(_) => Conclusion::WrongCulprit,
        }
    }

    /// Kinds and namespaces have no dash or digit. What follows the first name in brackets, or as its place, describes it.
    fn names<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let is_name = |word: &&str| *word == self.culprit || word.contains(|c: char| c == '-' || c.is_ascii_digit());
        let parts = text.split('(').flat_map(|part| part.split(" in "));
        let mut names = parts.map(|part| words(part).filter(is_name).collect::<Vec<_>>());
        names.find(|own| !own.is_empty()).unwrap_or_default()
    }

    /// The text gives another kind or another namespace.
    fn is_miscalled(&self, text: &str) -> bool {
        let before_name = text.split_once(&format!("/{}", self.culprit)).and_then(|own| words(own.0).last());
        let after_marks = ["-n ", "namespace ", "namespace=", "namespace: "].into_iter().filter_map(|mark| {
            let rest = text.strip_prefix(mark).or_else(|| Some(text.split_once(&format!(" {mark}"))?.1));
            words(rest?).next().filter(|word| *word != self.culprit)
        });
        let mut places =
            before_name.into_iter().chain(after_marks).chain(words(text).filter(|word| *word == "default"));
        let mut kinds = words(text).filter_map(kind_named);
        places.any(|word| word != self.namespace && kind_named(word).is_none())
            || kinds.any(|kind| kind != "Namespace" && Some(kind) != kind_named(&self.kind))
    }
}

/// Without flags.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let all = text.split(|c: char| !c.is_alphanumeric() && !"-._".contains(c)).map(|word| word.trim_matches('.'));
    all.filter(|word| !word.is_empty() && !word.starts_with('-'))
}
