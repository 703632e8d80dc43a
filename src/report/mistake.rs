//! A mistake in the pod's own text may be the whole story, so it goes into the first finding.

use super::Diagnosis;
use crate::admit::Refusal;
use crate::cluster::Form;
use crate::diagnose::{Case, Cause, Outcome};
use crate::read::{Note, Severity};

const MOST_QUOTED: usize = 3;

/// If the cluster has spoken of the pod, it accepted it, and a mistake crept in while it was being pasted.
fn is_draft(case: &Case) -> bool {
    let meta = &case.pod().meta;
    !meta.live && case.events.is_empty() && (meta.form == Form::Manifest || meta.damaged)
}

pub fn would_be_refused(case: &Case, notes: &[Note]) -> bool {
    is_draft(case) && mistakes(case, notes).iter().any(|note| note.is_refused)
}

/// The errors and warnings within the subject's own lines.
fn mistakes<'a>(case: &Case, notes: &'a [Note]) -> Vec<&'a Note> {
    let workload = case.workload().filter(|_| case.subject.kind != "Pod" && is_draft(case));
    let meta = workload.map_or(&case.pod().meta, |workload| &workload.meta);
    // A syntax error is reported just past the last line that could be read.
    let lines = meta.at.line..=meta.at.end_line + if case.pod().meta.damaged { 2 } else { 0 };
    let is_own =
        |note: &&Note| note.severity < Severity::Info && note.at.file == meta.at.file && lines.contains(&note.at.line);
    notes.iter().filter(is_own).take(MOST_QUOTED).collect()
}

impl Diagnosis {
    pub(crate) fn quote_mistakes(&mut self, case: &Case, notes: &[Note]) {
        let own = mistakes(case, notes);
        let Some((finding, first)) = self.findings.first_mut().zip(own.first()) else { return };
        finding.places.splice(0..0, own.iter().map(|note| note.at));
        let said = own.iter().map(|note| format!("Line {}: {}", note.at.line, note.text)).collect::<Vec<_>>().join(" ");
        if would_be_refused(case, notes) {
            let rest = match case.causes[..] {
                [Cause::Undecided] | [Cause::Refused(Refusal::Invalid(_))] => String::new(),
                [Cause::Fits] => format!(" That aside, it {}.", self.verdict),
                _ => format!(" That aside, it {}. {}", self.verdict, finding.text),
            };
            finding.text = format!("{said} `kubectl apply` would refuse the manifest as it stands.{rest}");
            self.verdict = format!("has a mistake on line {}", first.at.line);
        } else if matches!(case.outcome, Outcome::Unknown | Outcome::Schedulable) {
            finding.text = format!("{said} {}", finding.text);
        } else {
            finding.text = format!("{} {said}", finding.text);
        }
        self.caveat |= case.outcome == Outcome::Schedulable;
    }
}
