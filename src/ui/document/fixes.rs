//! Applying fixes to the text, and taking them back.

use leptos::prelude::*;
use podfit::internal::{Fix, LinkOptions, Question, Request, Response};
use serde::{Deserialize, Serialize};

use super::Document;

/// It is in the text itself, so it goes wherever the rewritten objects go: through edits, undo, storage and copying.
const REWRITTEN_MARK: &str =
    "# podfit: do not apply this text. A fix rewrote objects above, with scheduling fields only.";

/// A fix changes the input and not the cluster, so what others are told is still about the input before it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Applied {
    pub title: String,
    pub diff: String,
    pub source: Option<String>,
    pub command: Option<String>,
    pub by_hand: Vec<String>,
    /// It only edited the user's own lines.
    pub in_place: bool,
    pub subject: Option<String>,
    pub before: String,
    /// Not stored, since it is the next fix's `before`, or else the text.
    #[serde(skip)]
    pub after: String,
}

impl Document {
    /// The fixes that led to the text, for as long as nothing else has changed it.
    pub fn fresh_fixes(self) -> Vec<Applied> {
        let (all, text) = (self.applied.read(), self.text.read());
        let last = all.iter().rposition(|applied| *text == applied.after);
        last.map_or_else(Vec::new, |last| all[..=last].to_vec())
    }

    /// The first of them that was for the subject on the screen.
    pub fn own_fix(self) -> Option<Applied> {
        let subject = self.subject();
        self.fresh_fixes().into_iter().find(|applied| applied.subject == subject)
    }

    pub fn text_before_fixes(self) -> String {
        untrack(|| self.fresh_fixes().into_iter().next().map_or_else(|| self.text.get(), |first| first.before))
    }

    /// The text has objects that podfit wrote from its model, which supersede those of the same name.
    pub fn has_rewritten_objects(self) -> bool {
        self.text.read().contains(REWRITTEN_MARK)
    }

    /// `position` counts in the report on the screen, so the fix is dropped if the input is no longer that report's.
    pub async fn apply(self, position: usize, fix: Fix) -> bool {
        if self.is_applying.get_value() {
            return false;
        }
        self.is_applying.set_value(true);
        let (revision, question, before) =
            (self.answered.get_untracked(), self.pinned_question(), self.text.get_untracked());
        let subject = question.pod.clone();
        let response = self.call(&Request::Fix { text: before.clone(), question, position }).await;
        let is_current = self.revision.get_untracked() == revision;
        let (Some(Response::Text(Some(mut after))), true) = (response, is_current) else {
            if !is_current {
                self.tell("The fix was not applied, because the input changed meanwhile.");
            }
            self.is_applying.set_value(false);
            return false;
        };
        let Fix { title, diff, source, command, by_hand, in_place, .. } = fix;
        // When an edit in place turns out to miss, the engine adds the object after all.
        let in_place =
            in_place && !after.strip_prefix(before.trim_end()).is_some_and(|rest| rest.trim_start().starts_with("---"));
        if !in_place && !after.contains(REWRITTEN_MARK) {
            after = format!("{}\n{REWRITTEN_MARK}\n", after.trim_end());
        }
        let mut all = untrack(|| self.fresh_fixes());
        all.push(Applied { title, diff, source, command, by_hand, in_place, subject, before, after: after.clone() });
        self.pin_subject();
        self.problem.set(None);
        self.applied.set(all);
        self.text.set(after);
        true
    }

    pub fn undo_fix(self) {
        if let Some(last) = untrack(|| self.fresh_fixes()).pop() {
            self.text.set(last.before);
        }
    }

    /// For when the files change: objects that were rewritten from the old ones would override the new ones.
    pub fn undo_rewriting_fixes(self) {
        let mut kept = untrack(|| self.fresh_fixes());
        let Some(first) = kept.iter().position(|applied| !applied.in_place) else { return };
        let undone = kept.split_off(first);
        let titles: Vec<_> = undone.iter().map(|applied| applied.title.as_str()).collect();
        self.tell(&format!("The files changed, so this was undone: {}.", titles.join(". ")));
        self.text.set(undone[0].before.clone());
        self.applied.set(kept);
    }

    /// A reply about the input before any fix, which proposes the fix that was applied for this subject.
    pub async fn reply(self) -> Option<String> {
        let (text, question) = (self.text_before_fixes(), Question { tried: Vec::new(), ..self.pinned_question() });
        let mut options = LinkOptions { base: crate::route::base(), ..LinkOptions::default() };
        if let Some(applied) = untrack(|| self.own_fix())
            && let Response::Report(report) =
                self.call(&Request::Explain { text: text.clone(), question: question.clone() }).await?
        {
            let fixes = &report.diagnoses.iter().find(|diagnosis| !diagnosis.brief)?.fixes;
            options.fix = fixes.iter().position(|fix| fix.title == applied.title).unwrap_or(0);
        }
        match self.call(&Request::Share { text, question, options }).await? {
            Response::Shared(shared) => Some(shared?.reply),
            _ => None,
        }
    }
}
