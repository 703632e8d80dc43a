//! A text, a question about it, and the latest report. Everything on the page is derived from these.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use podfit::internal::{Diagnosis, Evidence, Fix, Opened, Place, Question, Report, Request, Response};
use web_sys::File;

use crate::bridge::Editor;
use crate::engine::{self, Failure};
use crate::route::Route;

/// In bytes. A larger change is taken for a paste.
const LONGEST_TYPED: usize = 80;

#[derive(Clone, Copy)]
pub struct Workspace {
    pub text: RwSignal<String>,
    pub question: RwSignal<Question>,
    pub report: RwSignal<Option<Arc<Report>>>,
    /// The diagnosis that is shown in detail.
    pub diagnosis: Memo<Option<Arc<Diagnosis>>>,
    /// Lines that the user asked to see. Without any, those of the selected finding are marked.
    pub revealed: RwSignal<Vec<Place>>,
    pub problem: RwSignal<Option<String>>,
    /// Files that were streamed to the worker, in its order.
    pub files: RwSignal<Vec<File>, LocalStorage>,
    /// The name of the file being streamed, and how much of all files is done.
    pub progress: RwSignal<Option<(String, f64)>>,
    pub editor: StoredValue<Option<Editor>, LocalStorage>,
    /// The fixes that were applied one after another.
    pub applied: RwSignal<Vec<Applied>>,
    asking: RwSignal<Asking>,
    is_lesson: bool,
}

/// A fix changes the input and not the cluster, so what others are told is still about the input before it.
#[derive(Clone)]
pub struct Applied {
    pub fix: Fix,
    pub subject: Option<String>,
    pub reply: String,
    pub before: String,
    pub after: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Asking {
    No,
    Yes,
    /// The input changed while the worker was busy.
    Again,
}

impl Workspace {
    pub fn new(is_lesson: bool, start: Opened) -> Self {
        let report = RwSignal::new(None::<Arc<Report>>);
        let workspace = Self {
            text: RwSignal::new(start.text),
            question: RwSignal::new(start.question),
            report,
            diagnosis: Memo::new(move |_| {
                report.read().as_ref()?.diagnoses.iter().find(|found| !found.brief).cloned().map(Arc::new)
            }),
            revealed: RwSignal::default(),
            problem: RwSignal::default(),
            files: RwSignal::new_local(Vec::new()),
            progress: RwSignal::default(),
            editor: StoredValue::new_local(None),
            applied: RwSignal::default(),
            asking: RwSignal::new(Asking::No),
            is_lesson,
        };
        let asked = Memo::new(move |_| Question { finding: 0, ..workspace.question.get() });
        Effect::new(move || {
            workspace.text.track();
            workspace.files.track();
            // A memo that is only tracked is never computed, and so never notifies.
            asked.with(|_| ());
            if workspace.progress.read().is_none() {
                workspace.ask();
            }
        });
        // Undo and redo move between the texts that fixes made. Any other text has nothing to do with them.
        Effect::new(move || {
            let text = workspace.text.read();
            let is_related = |applied: &Applied| applied.before == *text || applied.after == *text;
            if !workspace.applied.read_untracked().iter().any(is_related) {
                workspace.applied.set(Vec::new());
            }
        });
        workspace
    }

    pub fn load(self, opened: Opened) {
        self.problem.set(None);
        self.question.set(opened.question);
        self.text.set(opened.text);
    }

    /// Typing can change which subject comes first, and the answer stays on the one that is shown.
    pub fn edit(self, text: String) {
        if *self.text.read_untracked() == text {
            return;
        }
        let is_typed = self.text.read_untracked().len().abs_diff(text.len()) <= LONGEST_TYPED;
        if is_typed && self.report.read_untracked().as_ref().is_some_and(|report| report.diagnoses.len() > 1) {
            self.question.set(self.pinned_question());
        }
        self.text.set(text);
    }

    /// A part of the diagnosis, which notifies only when that part changes.
    pub fn part<T: Default + PartialEq + Send + Sync + 'static>(self, pick: fn(&Diagnosis) -> T) -> Memo<T> {
        Memo::new(move |_| self.diagnosis.read().as_deref().map(pick).unwrap_or_default())
    }

    pub fn evidence<T: Default + PartialEq + Send + Sync + 'static>(self, pick: fn(&Evidence) -> T) -> Memo<T> {
        Memo::new(move |_| {
            self.diagnosis
                .read()
                .as_ref()
                .and_then(|diagnosis| diagnosis.evidence.as_ref())
                .map(pick)
                .unwrap_or_default()
        })
    }

    /// The fixes that led to the text, for as long as nothing else has changed it.
    pub fn fresh_fixes(self) -> Vec<Applied> {
        let all = self.applied.read();
        let last = all.iter().rposition(|applied| *self.text.read() == applied.after);
        last.map_or_else(Vec::new, |last| all[..=last].to_vec())
    }

    /// The first of them that was for the subject on the screen.
    pub fn own_fix(self) -> Option<Applied> {
        let subject = self.diagnosis.read().as_ref().map(|diagnosis| diagnosis.subject.clone());
        self.fresh_fixes().into_iter().find(|applied| applied.subject == subject)
    }

    /// What the sender tried, for as long as the page shows their link unchanged.
    pub fn tried_by_sender(self) -> Vec<String> {
        self.report.track();
        let tried = self.question.read().tried.clone();
        if matches!(Route::current().0, Route::Link(_)) { tried } else { Vec::new() }
    }

    pub fn reply(self, fix: usize) -> String {
        let diagnosis = self.diagnosis.get_untracked();
        diagnosis.and_then(|diagnosis| diagnosis.evidence.as_ref()?.replies.get(fix).cloned()).unwrap_or_default()
    }

    pub fn is_busy(self) -> bool {
        self.asking.get() != Asking::No || self.progress.read().is_some()
    }

    /// The question, pinned to the subject that is on the screen.
    pub fn pinned_question(self) -> Question {
        let subject = self
            .diagnosis
            .get_untracked()
            .map(|diagnosis| diagnosis.subject.clone())
            .filter(|subject| !subject.is_empty());
        Question { pod: subject, ..self.question.get_untracked() }
    }

    /// Sends a request, and shows any failure.
    pub async fn call(self, request: &Request) -> Option<Response> {
        engine::call(request).await.map_err(|failure| self.fail(failure)).ok()
    }

    pub fn fail(self, failure: Failure) {
        let problem = match failure {
            Failure::Stopped => return,
            Failure::Other(problem) => problem,
            Failure::Crashed if self.files.try_with_untracked(Vec::is_empty) != Some(false) => {
                "The engine stopped on this input, and was started again. Your text is unchanged.".into()
            }
            Failure::Crashed => {
                self.files.set(Vec::new());
                "The engine stopped, probably for lack of memory, and was started again. Your text is unchanged; large files need opening again.".into()
            }
        };
        self.problem.try_set(Some(problem));
    }

    /// One request at a time: typing never queues up work, and a stale reply is never shown for long.
    fn ask(self) {
        let was = self.asking.get_untracked();
        self.asking.set(if was == Asking::No { Asking::Yes } else { Asking::Again });
        if was != Asking::No {
            return;
        }
        spawn_local(async move {
            while let Some((text, question)) = self.text.try_get_untracked().zip(self.question.try_get_untracked()) {
                self.asking.set(Asking::Yes);
                if let Some(Response::Report(report)) =
                    self.call(&Request::Explain { text, question, lesson: self.is_lesson }).await
                {
                    self.revealed.try_set(Vec::new());
                    self.report.try_set(Some(Arc::from(report)));
                }
                if self.asking.try_get_untracked() != Some(Asking::Again) {
                    break;
                }
            }
            self.asking.try_set(Asking::No);
        });
    }
}
