//! Offers each fix with its diff and command, and carries one into the text.

use std::collections::BTreeMap;
use std::rc::Rc;

use diffy::{DiffOptions, Hunk, HunkRange, Line};

use super::edit::edit;
use super::{Question, Session, build_world};
use crate::explain::fix::{
    Fix, Kind, NO_COST, has_kind, {self},
};
use crate::explain::{Case, Examiner, Outcome, Subject, twins};
use crate::input::{EDITED_MARK, Note};
use crate::model::*;
use crate::quote::argument;
use crate::render::manifest::{
    Revision, {self},
};
use crate::render::{
    Diagnosis, fix_result, mistakes, refused_line, {self},
};
use crate::scheduler::World;

/// A fix, and how it gets into the text.
pub(super) struct Offer {
    pub shown: render::Fix,
    pub edit: Edit,
}

pub(super) enum Edit {
    Objects(Vec<Revision>),
    /// The new text of a file.
    Text(u16, String),
}

impl Session {
    /// The editable text with one of the first diagnosis' fixes applied, counting from 0. An object that cannot be
    /// changed where it stands is added to the text, which supersedes it.
    pub fn fixed_text(&mut self, question: &Question, position: usize) -> Option<String> {
        if self.files.editable().is_none() {
            self.set_text("");
        }
        let ((world, case), reading) = (self.focus_case(question)?, self.reading());
        let offer = self.offers(&world, &case, &reading.notes).0.into_iter().nth(position)?;
        let (file, text) = self.files.editable()?;
        let revisions = match offer.edit {
            Edit::Text(own, text) => return (own == file).then_some(text),
            Edit::Objects(revisions) => revisions,
        };
        let edited = |in_place: bool| {
            let text = edit(text, &revisions.iter().collect::<Vec<_>>(), |at| in_place && at.file == file).text;
            if world.cluster.events.is_empty() { text } else { mark_edited(text) }
        };
        // An edit in place can miss, for instance where the changed value came from an anchor.
        let in_place = edited(true);
        let holds = !offer.shown.verified
            || self
                .examine_again(&world, file, &in_place, case.subject)
                .is_some_and(|again| !again.0.outcome.is_blocked());
        Some(if holds { in_place } else { edited(false) })
    }

    pub(super) fn add_fixes(&self, world: &Rc<World>, case: &Case, notes: &[Note], diagnosis: &mut Diagnosis) {
        let (offers, cut_short) = self.offers(world, case, notes);
        diagnosis.add_fixes(case, offers.into_iter().map(|offer| offer.shown).collect(), cut_short);
    }

    fn offers(&self, world: &Rc<World>, case: &Case, notes: &[Note]) -> (Vec<Offer>, bool) {
        let needs_fixing = case.outcome.is_blocked()
            || case.outcome == Outcome::Unknown && !fix::evident_slips(case).is_empty()
            || case.cannot_roll_out();
        let (fixes, cut_short) = if needs_fixing { fix::search(world, case, &[]) } else { Default::default() };
        let mut offers: Vec<_> = fixes.iter().map(|fix| self.offer(world, case, fix)).collect();
        offers.sort_by_key(|offer| !offer.shown.verified);
        if let Some(line) = refused_line(case, notes) {
            for offer in &mut offers {
                offer.shown.verified = false;
                offer.shown.result += &format!(" The mistake on line {line} must be corrected too.");
            }
            offers.splice(0..0, self.corrections(case, notes));
        } else if !mistakes(case, notes).iter().any(|note| note.is_refused) {
            offers.extend(self.corrections(case, notes));
        }
        (offers, cut_short)
    }

    fn offer(&self, world: &World, case: &Case, fix: &Fix) -> Offer {
        let mut revisions = fix.draft.revisions(&world.cluster);
        revisions.retain(|revision| revision.before != revision.after);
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
        let ((diff, in_place), result) = (self.diff(&revisions), &fix.result);
        let shown = render::Fix {
            title: fix.title(case),
            verified: result.outcome == Outcome::Schedulable && !(case.cannot_roll_out() && result.cannot_roll_out()),
            partial: result.shortfall().is_some(),
            result: fix_result(case, result),
            cost: costs.join(" "),
            diff,
            in_place,
            by_hand: if command.is_some() { fix.node_additions() } else { vec![fix.title(case)] },
            command,
        };
        Offer { shown, edit: Edit::Objects(revisions) }
    }

    /// In the user's own lines where those are at hand. Also tells whether all of it is in the editor's text.
    fn diff(&self, revisions: &[Revision]) -> (String, bool) {
        let (mut parts, mut in_place) = (Vec::new(), true);
        let mut by_file = BTreeMap::<u16, Vec<&Revision>>::new();
        revisions.iter().for_each(|revision| by_file.entry(revision.at.file).or_default().push(revision));
        for (file, own) in by_file {
            let edited = edit(self.files.text(file).unwrap_or_default(), &own, Place::is_known);
            parts.extend(edited.in_place.iter().map(|(line, old, new)| hunks(*line, old, new)));
            let yaml = |object: &Option<_>| object.as_ref().map(manifest::plain_yaml).unwrap_or_default();
            parts.extend(edited.added.iter().map(|&nth| hunks(1, &yaml(&own[nth].before), &yaml(&own[nth].after))));
            in_place &= edited.added.is_empty() && self.files.editable().is_some_and(|editable| editable.0 == file);
        }
        parts.dedup();
        (parts.concat(), in_place)
    }

    /// The subject, with one file's text replaced.
    pub(super) fn examine_again(
        &self,
        world: &World,
        file: u16,
        text: &str,
        subject: Subject,
    ) -> Option<(Case, Vec<Note>)> {
        let reading = self.files.with_text(file, text).resolve();
        let changed = build_world(&reading, world.rules, world.cluster.complete);
        let subject = Subject::find(&changed.cluster, |id, kind| (id, kind) == (subject.id, subject.kind))?;
        Some((Examiner::new(&changed, &[]).examine_only(&subject), reading.notes))
    }
}

/// Makes the events history. JSON has no comments, so there the mark is a field of the list.
fn mark_edited(text: String) -> String {
    match text.trim_end().strip_suffix('}').filter(|_| text.starts_with('{') && text.contains("\"items\"")) {
        Some(open) => format!("{},\n    \"{OWN_KEY}\": \"{EDITED_MARK}\"\n}}\n", open.trim_end()),
        None => text + EDITED_MARK + "\n",
    }
}

/// A unified diff of texts that start at this line.
pub(super) fn hunks(first_line: u32, old: &str, new: &str) -> String {
    let patch = DiffOptions::new().set_context_len(2).create_patch(old, new);
    let range = |range: HunkRange| format!("{},{}", range.start() + first_line as usize - 1, range.len());
    let line = |line: &Line<str>| match line {
        Line::Context(text) => format!(" {text}"),
        Line::Delete(text) => format!("-{text}"),
        Line::Insert(text) => format!("+{text}"),
    };
    let hunk = |hunk: &Hunk<str>| {
        let lines: String = hunk.lines().iter().map(line).collect();
        format!("@@ -{} +{} @@\n{lines}", range(hunk.old_range()), range(hunk.new_range()))
    };
    patch.hunks().iter().map(hunk).collect()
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
            last.extend(twins::twins(case).map(|twin| format!(" {}", argument(twin.id().name))));
        }
    }
    commands.extend(deletions.into_iter().filter(|_| !is_rollout).filter_map(manifest::command));
    (!commands.is_empty()).then(|| commands.join("\n"))
}
