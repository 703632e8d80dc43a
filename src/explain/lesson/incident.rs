//! An incident: the learner asks for output, and then names the cause and the object that is to blame.

use serde::{Deserialize, Serialize};

use crate::model::kind_named;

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
    WrongCulprit,
    Right(&'a Suspicion),
}

impl Incident {
    pub(crate) fn conclude(&self, inquiry: &Inquiry) -> Conclusion<'_> {
        let mut unseen = self.commands.iter().enumerate().filter(|(position, _)| !inquiry.seen.contains(position));
        let open = unseen.find_map(|(_, command)| command.decides.as_deref());
        let named = named_object(&inquiry.culprit);
        match inquiry.cause.and_then(|cause| self.causes.get(cause)).zip(named) {
            None => Conclusion::Unfinished,
            Some(_) if let Some(question) = open => Conclusion::Unproven(question),
            Some((cause, _)) if !cause.right => Conclusion::WrongCause(cause),
            Some((cause, named))
                if named.eq_ignore_ascii_case(&self.culprit) && !self.is_miscalled(&inquiry.culprit) =>
            {
                Conclusion::Right(cause)
            }
            Some(_) => Conclusion::WrongCulprit,
        }
    }

    fn is_miscalled(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        let before_name =
            text.split_once(&format!("/{}", self.culprit)).and_then(|own| own.0.rsplit(['/', ' ', '`']).next());
        let after_flag = text.split_once(" -n ").map(|own| own.1.trim());
        let is_elsewhere =
            before_name.into_iter().chain(after_flag).any(|word| word != self.namespace && kind_named(word).is_none());
        let mut kinds = text.split(['/', ' ', '`']).filter_map(kind_named);
        is_elsewhere || kinds.any(|kind| kind != "Namespace" && Some(kind) != kind_named(&self.kind))
    }
}

/// Without the kind or the namespace that may come before or after. Those have no dash or digit, so a second name stays.
fn named_object(text: &str) -> Option<&str> {
    let mut rest = text.trim_matches(|c: char| c.is_whitespace() || "`\"'.".contains(c));
    let is_plain = |word: &str| word.chars().all(char::is_alphabetic) && word != "not" && word != "or";
    while let Some((_, after)) = rest.split_once(['/', ' ']).filter(|own| is_plain(own.0)) {
        rest = after.trim_start_matches(['`', '"', '\'']);
    }
    while let Some((before, _)) = rest.rsplit_once(' ').filter(|own| is_plain(own.1) || own.1 == "-n") {
        rest = before.trim_end_matches(['`', '"', '\'']);
    }
    Some(rest).filter(|own| !own.is_empty())
}
