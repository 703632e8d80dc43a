//! A manifest that would be refused belongs in the answer, even if it asks for no pod.

use crate::explain::{Source, Subject};
use crate::model::*;
use crate::quote::code;
use crate::scheduler::admission::validation_errors;

pub(super) fn with_refused(mut subjects: Vec<Subject>, cluster: &Cluster, notes: &[Note]) -> Vec<Subject> {
    let has_mistake = |at: Place| {
        notes
            .iter()
            .any(|note| note.is_refused && note.at.file == at.file && (at.line..=at.end_line).contains(&note.at.line))
    };
    for (position, workload) in cluster.workloads.iter().enumerate() {
        let meta = &workload.meta;
        let subject = Subject { id: meta.id, kind: workload.kind.as_str(), source: Source::Workload(position) };
        let is_draft = !meta.live && meta.form == Form::Manifest && !workload.settled;
        if is_draft
            && !subjects.contains(&subject)
            && (has_mistake(meta.at) || !validation_errors(&workload.template).is_empty())
        {
            subjects.push(subject);
        }
    }
    // The subject that stands in when there is no other.
    if subjects.len() > 1 && cluster.events.is_empty() || cluster.asks_for_no_pod() {
        subjects.retain(|subject| subject.source != Source::Hearsay);
    }
    subjects
}

/// A simulation admits no pod of a workload that is scaled to 0 or suspended, so it would miss these mistakes.
pub(super) fn mistakes_of_idle_workloads(cluster: &Cluster) -> impl Iterator<Item = Note> {
    let idle = cluster.workloads.iter().filter(|own| !own.meta.live && (own.replicas == Some(0) || own.paused));
    let errors = idle.flat_map(|own| validation_errors(&own.template));
    errors.map(|(error, at)| Note::invalid(at, format!("The API server says {}.", code(error))))
}
