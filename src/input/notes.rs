use std::cell::{Cell, RefCell};

use serde::{Deserialize, Serialize};

use crate::limits;
use crate::model::Place;
use crate::quote::code;

/// A remark about the input. Text between backticks is quoted from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub severity: Severity,
    pub text: String,
    pub at: Place,
    /// `kubectl apply` would turn down a manifest with this mistake.
    #[serde(skip)]
    pub is_refused: bool,
    /// A word of its line, or of the next for a missing dash, and what was probably meant.
    #[serde(skip)]
    pub correction: Option<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// Something could not be read, or Kubernetes would refuse it.
    Error,
    /// Something was read, and is probably not what was meant.
    Warning,
    Info,
}

/// What a mistake that `kubectl apply` would refuse does to podfit's own reading.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Harm {
    /// A value is lost, so the object is damaged.
    Unreadable,
    /// The rest of the object can still be judged.
    Readable,
}

#[derive(Clone, Default)]
pub struct Notes {
    notes: RefCell<Vec<Note>>,
    errors: Cell<usize>,
    /// A mistake that accounts for the errors on the lines around it.
    cause: Cell<Option<Place>>,
}

impl Notes {
    pub fn add(&self, severity: Severity, at: Place, text: String) {
        self.count(severity == Severity::Error);
        self.push(Note { severity, text, at, is_refused: false, correction: None });
    }

    pub fn add_refused(&self, harm: Harm, at: Place, text: String) {
        self.count(harm == Harm::Unreadable);
        self.push(Note { severity: Severity::Error, text, at, is_refused: true, correction: None });
    }

    pub fn add_cause(&self, at: Place, text: String) {
        self.add_refused(Harm::Unreadable, at, text);
        self.cause.set(Some(at));
    }

    /// For a line such as `cpu:500m`.
    pub fn add_unspaced(&self, at: Place, written: &str) {
        self.add_cause(at, format!("{} needs a space after the colon.", code(written)));
        self.correct(at, written, &written.replacen(':', ": ", 1));
    }

    /// Adds to the note at this place.
    pub fn correct(&self, at: Place, written: &str, meant: &str) {
        if let Some(note) = self.notes.borrow_mut().iter_mut().rfind(|note| note.at == at) {
            note.correction = Some((written.into(), meant.into()));
        }
    }

    fn count(&self, is_unreadable: bool) {
        self.errors.set(self.errors.get() + usize::from(is_unreadable));
    }

    fn push(&self, new: Note) {
        if new.is_refused
            && self.cause.get().is_some_and(|at| at.file == new.at.file && at.line.abs_diff(new.at.line) <= 1)
        {
            return;
        }
        let mut notes = self.notes.borrow_mut();
        match notes.len() {
            limits::NOTES => {
                let text = format!("Only the first {} notes are shown.", limits::NOTES);
                notes.push(Note { severity: Severity::Info, text, at: new.at, is_refused: false, correction: None });
            }
            count if count < limits::NOTES && !notes.iter().any(|note| note.at == new.at && note.text == new.text) => {
                notes.push(new);
            }
            _ => {}
        }
    }

    /// Runs a step, and tells whether it went without an error.
    pub fn watch<T>(&self, step: impl FnOnce() -> T) -> (T, bool) {
        let before = self.errors.get();
        (step(), self.errors.get() == before)
    }

    pub fn into_sorted(self) -> Vec<Note> {
        let mut notes = self.notes.into_inner();
        notes.sort_by_cached_key(|note| (note.severity, note.at));
        notes
    }
}
