//! Carries each fix into the text, reads that again, and simulates it once more.

use std::rc::Rc;

use diffy::DiffOptions;

use super::{Question, Session, build_world};
use crate::explain::fix::{
    Fix, Kind, NO_COST, has_kind, {self},
};
use crate::explain::{Case, Examiner, Outcome, Subject, twins};
use crate::input::{EDITED_MARK, Note};
use crate::limits;
use crate::model::*;
use crate::quote::argument;
use crate::render::manifest::{
    Revision, {self},
};
use crate::render::{
    Diagnosis, fix_result, mistakes, refused_line, {self},
};
use crate::scheduler::World;

pub(super) type Texts = Vec<(u16, String)>;

impl Session {
    /// The editable text with one of the first diagnosis' fixes applied, counting from 0. Changes to objects of a
    /// streamed file are added to the text as documents that supersede them.
    pub fn fixed_text(&mut self, question: &Question, position: usize) -> Option<String> {
        let (world, case) = self.focus_case(question)?;
        let notes = &self.reading().notes;
        let texts = self.checked_fixes(&world, &case, notes).0.into_iter().nth(position)?.1;
        Some(texts.into_iter().map(|text| text.1).collect::<Vec<_>>().join("---\n"))
    }

    pub(super) fn add_fixes(&self, world: &Rc<World>, case: &Case, notes: &[Note], diagnosis: &mut Diagnosis) {
        let (fixes, cut_short) = self.checked_fixes(world, case, notes);
        diagnosis.add_fixes(case, fixes.into_iter().map(|fix| fix.0).collect(), cut_short);
    }

    fn checked_fixes(&self, world: &Rc<World>, case: &Case, notes: &[Note]) -> (Vec<(render::Fix, Texts)>, bool) {
        let needs_fixing = case.outcome.is_blocked()
            || case.outcome == Outcome::Unknown && !fix::evident_slips(case).is_empty()
            || case.cannot_roll_out();
        let (fixes, cut_short) = if needs_fixing { fix::search(world, case, &[]) } else { Default::default() };
        let mut checked: Vec<_> = fixes.iter().map(|fix| self.check(world, case, fix)).collect();
        checked.sort_by_cached_key(|fix| !fix.0.verified);
        if let Some(line) = refused_line(case, notes) {
            checked
                .iter_mut()
                .for_each(|fix| fix.0.result += &format!(" The mistake on line {line} must be corrected too."));
            checked.splice(0..0, self.corrections(case, notes));
        } else if !mistakes(case, notes).iter().any(|note| note.is_refused) {
            checked.extend(self.corrections(case, notes));
        }
        (checked, cut_short)
    }

    fn check(&self, world: &World, case: &Case, fix: &Fix) -> (render::Fix, Texts) {
        let revisions = || fix.draft.revisions(&world.cluster);
        // Reading a streamed file again would take too long, so there the changed model stands for it.
        let reread = |texts: &Texts| {
            (!self.has_streamed).then(|| self.examine_again(world, texts, case.subject).map(|again| again.0))
        };
        let mut texts = self.edited(world, revisions(), true);
        let mut again = reread(&texts);
        if again.as_ref().is_some_and(|again| again.as_ref().is_none_or(|again| again.outcome != fix.result.outcome)) {
            texts = self.edited(world, revisions(), false);
            again = reread(&texts);
        }
        let result = match &again {
            Some(again) => again.as_ref().unwrap_or(case),
            None => &fix.result,
        };
        let mut costs: Vec<_> = fix.remedies.iter().map(|remedy| remedy.cost.as_str()).collect();
        costs.dedup();
        let command = commands(world, case, fix);
        costs.extend(
            command
                .as_ref()
                .is_some_and(|command| command.contains("replace --force"))
                .then_some("The command deletes the object and creates it again."),
        );
        let restarts = restarted_replicas(case, fix, command.is_some()).map(|running| {
            if running == 1 {
                "It also restarts the running replica.".into()
            } else {
                format!("It also restarts the {running} running replicas.")
            }
        });
        costs.extend(restarts.as_deref());
        if costs.len() > 1 {
            costs.retain(|cost| *cost != NO_COST);
        }
        let diff = |(file, new): &(u16, String)| {
            let old =
                self.texts.iter().find(|text| text.0 == *file).map_or_else(String::new, |text| without_mark(&text.1));
            let new = without_mark(new);
            // The lines before an added document have nothing to do with it.
            let added =
                new.match_indices("\n---\n").nth(old.matches("\n---\n").count()).map_or(new.len(), |found| found.0 + 1);
            hunks(&old, &new[..added]) + &hunks("", &without_own_notes(&new[added..]))
        };
        let report = render::Fix {
            title: fix.title(case),
            verified: result.outcome == Outcome::Schedulable && !(case.cannot_roll_out() && result.cannot_roll_out()),
            partial: result.shortfall().is_some(),
            result: fix_result(case, result),
            cost: costs.join(" "),
            diff: if self.is_editable(case.pod().meta.at) && case.pod().meta.form == Form::Manifest {
                texts.iter().map(diff).collect()
            } else {
                // The text gains whole documents, in which the change itself would be lost.
                let yaml = |object: &Option<_>| object.as_ref().map(manifest::yaml).unwrap_or_default();
                let mut changes: Vec<_> =
                    revisions().iter().map(|revision| hunks(&yaml(&revision.before), &yaml(&revision.after))).collect();
                changes.dedup();
                changes.concat()
            },
            by_hand: if command.is_some() { fix.node_additions() } else { vec![fix.title(case)] },
            command,
        };
        (report, texts)
    }

    fn edited(&self, world: &World, mut revisions: Vec<Revision>, in_place: bool) -> Texts {
        let mut texts = if self.texts.is_empty() { vec![(0, String::new())] } else { self.texts.clone() };
        let last = texts.len() - 1;
        for (position, (file, text)) in texts.iter_mut().enumerate() {
            let own: Vec<_> = revisions
                .extract_if(.., |revision| {
                    position == last || in_place && revision.at.is_known() && revision.at.file == *file
                })
                .collect();
            *text = manifest::edit(text, &own, |at| in_place && at.file == *file && self.is_editable(at));
            if position == last && !world.cluster.events.is_empty() {
                text.extend([EDITED_MARK, "\n"]);
            }
        }
        texts
    }

    pub(super) fn examine_again(&self, world: &World, texts: &Texts, subject: Subject) -> Option<(Case, Vec<Note>)> {
        let reading = self.read(texts);
        let changed = build_world(&reading, world.rules, world.cluster.complete);
        let subject = Subject::find(&changed.cluster, |id, kind| (id, kind) == (subject.id, subject.kind))?;
        Some((Examiner::new(&changed, &[]).examine_only(&subject), reading.notes))
    }
}

/// A changed template makes these controllers replace the replicas that run.
fn restarted_replicas(case: &Case, fix: &Fix, has_command: bool) -> Option<usize> {
    use WorkloadKind::*;
    let rolls = matches!(implied_workload(case.pod()).0, Deployment | StatefulSet | DaemonSet);
    let written = |subject: Subject, cluster| subject.written(cluster).map(manifest::pod);
    let is_changed = written(case.subject, &case.world.cluster) != written(fix.draft.subject(), &fix.draft.cluster);
    let is_patched = has_command && is_changed && !fix.only_readmits();
    Some(twins::running(case).count()).filter(|&running| rolls && is_patched && running > 0)
}

fn without_mark(text: &str) -> String {
    text.lines().filter(|line| *line != EDITED_MARK).flat_map(|line| [line, "\n"]).collect()
}

/// What podfit notes in a document that it adds is no part of the change.
fn without_own_notes(documents: &str) -> String {
    let mut is_note = false;
    let is_kept = |line: &&str| {
        is_note = line.strip_prefix(OWN_KEY) == Some(":\n") || is_note && line.starts_with(' ');
        !is_note
    };
    documents.split_inclusive('\n').filter(is_kept).collect()
}

pub(super) fn hunks(old: &str, new: &str) -> String {
    DiffOptions::new().set_context_len(2).create_patch(old, new).to_string().split_inclusive('\n').skip(2).collect()
}

/// Changes to the cluster come first, so that a recreated pod finds them in place. A controller's template is patched
/// before any pod is deleted, or a replica with the old template would take the room.
fn commands(world: &World, case: &Case, fix: &Fix) -> Option<String> {
    let revisions = fix.draft.revisions(&world.cluster);
    // A rollout stops the old pod itself, once it may.
    let is_rollout = has_kind(&fix.remedies, Kind::FreesRollout);
    let (deletions, changes): (Vec<_>, Vec<_>) =
        revisions.iter().partition(|revision| revision.after.is_none() && (is_rollout || case.pod().owner.is_some()));
    let mut commands: Vec<_> = changes.into_iter().filter_map(manifest::command).filter(|c| !c.is_empty()).collect();
    if let Some((before, after)) =
        case.subject.written(&world.cluster).zip(fix.draft.subject().written(&fix.draft.cluster))
    {
        let implied =
            before.owner.filter(|owner| WorkloadKind::named(&owner.kind).is_some()).map(|_| implied_workload(before));
        let pasted = case
            .subject
            .workload(&world.cluster)
            .filter(|workload| workload.owner.is_none())
            .map(|workload| (workload.kind, workload.meta.id));
        let owner = pasted.or(implied.map(|(kind, own)| (kind, before.id().sibling(own))));
        let stuck = (case.subject.kind == "Pod" && case.outcome != Outcome::NotCreated).then(|| before.id());
        commands.extend(match stuck.filter(|_| fix.only_readmits() && owner.is_some()) {
            Some(pod) => Some(manifest::deletion(pod)),
            None => manifest::pod_command(before, after, owner, stuck),
        });
        // A controller that does not replace this stuck pod does not replace its twins either.
        if let Some((last, pod)) = commands.last_mut().zip(stuck)
            && last.ends_with(&manifest::deletion(pod))
        {
            last.extend(
                twins::twins(case).take(limits::FIXED_TWINS).map(|twin| format!(" {}", argument(twin.id().name))),
            );
        }
    }
    commands.extend(deletions.into_iter().filter(|_| !is_rollout).filter_map(manifest::command));
    (!commands.is_empty()).then(|| commands.join("\n"))
}
