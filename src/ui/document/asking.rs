//! Keeps the report up to date. One request at a time, so typing never queues up work and files never interleave.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use podfit::internal::{Question, Request, Response};

use super::Document;
use crate::engine::Failure;

impl Document {
    pub(super) fn keep_answered(self) {
        let asked = Memo::new(move |_| Question { finding: 0, ..self.effective_question() });
        Effect::new(move || {
            self.text.track();
            self.files.track();
            // A memo that is only tracked is never computed, and so never notifies.
            asked.with(|_| ());
            if self.is_open() {
                *self.revision.write() += 1;
                self.ask();
            }
        });
    }

    pub fn is_busy(self) -> bool {
        self.is_asking.get() || !self.is_open()
    }

    fn ask(self) {
        if self.is_asking.get_untracked() {
            return;
        }
        self.is_asking.set(true);
        spawn_local(async move {
            loop {
                let revision = self.revision.get_untracked();
                match self.answer().await {
                    Ok(()) => self.answered.set(revision),
                    Err(failure) => self.fail(failure),
                }
                self.progress.set(None);
                if self.revision.get_untracked() == revision {
                    break;
                }
            }
            self.is_applying.set_value(false);
            self.is_asking.set(false);
        });
    }

    async fn answer(self) -> Result<(), Failure> {
        self.read_files().await?;
        let (text, question) = untrack(|| (self.text.get(), self.effective_question()));
        self.answer_operation(&text, &question).await?;
        if let Response::Report(report) = self.worker().call(&Request::Explain { text, question }).await? {
            self.revealed.set(Vec::new());
            self.report.set(Some(Arc::from(report)));
        }
        Ok(())
    }

    async fn answer_operation(self, text: &str, question: &Question) -> Result<(), Failure> {
        if question.operation.is_none() {
            self.simulation.set(None);
            return Ok(());
        }
        let response = self.worker().call(&Request::Simulate { text: text.into(), question: question.clone() }).await;
        // A late answer would stand under the buttons of another operation.
        if self.question.read_untracked().operation == question.operation {
            self.simulation.set(match &response {
                Ok(Response::Simulation(outcome)) => Some(outcome.clone().map(Arc::from)),
                Err(Failure::Stopped) => None,
                _ => Some(Err("the engine gave no answer".into())),
            });
        }
        response.map(drop)
    }
}
