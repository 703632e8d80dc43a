//! Offers each fix with its diff and command, and carries one into the text.

use std::collections::BTreeMap;
use std::rc::Rc;

use diffy::{DiffOptions, Hunk, HunkRange, Line};

use super::edit::edit;
use super::{Question, Session, build_world};
use crate::explain::fix::{self, Fix, Plan};
use crate::explain::{Case, Outcome, Subject, examine};
use crate::input::EDITED_MARK;
use crate::model::*;
use crate::render::manifest::{self, Revision};
use crate::render::{self, Diagnosis, Kubectl, mistakes, refused_line};
use crate::scheduler::World;

/// What a fix's words need to know of the real cluster.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub kubectl: Kubectl<'a>,
    /// The subject's replicas that run now, where the case is from the end of an operation.
    pub running: Option<usize>,
}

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
        let notes = reading.notes_for(question.complete);
        let offer = self
            .offers(&world, &case, &notes, Setting { kubectl: Kubectl("kubectl"), running: None })
            .0
            .into_iter()
            .nth(position)?;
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

    pub(super) fn add_fixes(
        &self,
        world: &Rc<World>,
        case: &Case,
        notes: &[Note],
        kubectl: Kubectl,
        diagnosis: &mut Diagnosis,
    ) {
        let (offers, cut_short) = self.offers(world, case, notes, Setting { kubectl, running: None });
        diagnosis.add_fixes(case, offers.into_iter().map(|offer| offer.shown).collect(), cut_short);
    }

    pub(super) fn offers(
        &self,
        world: &Rc<World>,
        case: &Case,
        notes: &[Note],
        setting: Setting,
    ) -> (Vec<Offer>, bool) {
        let needs_fixing = case.may_be_blocked()
            || case.outcome == Outcome::Unknown && !fix::evident_slips(case).is_empty()
            || case.cannot_roll_out();
        let (fixes, cut_short) = if needs_fixing { fix::search(world, case) } else { Default::default() };
        let mut offers: Vec<_> = fixes.iter().map(|fix| self.offer(world, case, fix, setting)).collect();
        offers.sort_by_key(|offer| !offer.shown.verified);
        if let Some(line) = refused_line(case, notes) {
            offers.iter_mut().for_each(|offer| offer.shown.await_correction(line));
            offers.splice(0..0, self.corrections(case, notes));
        } else if !mistakes(case, notes).iter().any(|note| note.is_refused) {
            offers.extend(self.corrections(case, notes));
        }
        (offers, cut_short)
    }

    fn offer(&self, world: &World, case: &Case, fix: &Fix, setting: Setting) -> Offer {
        let mut revisions: Vec<_> = fix.changes.iter().filter(|change| !matches!(&change.before, Some(Object::Pod(pod)) if pod.status.is_simulated && !case.subject.is_pod())).map(Revision::of).collect();
        revisions.retain(|revision| revision.before != revision.after);
        let (diff, in_place) = self.diff(&revisions);
        let mut plan = Plan::of(&world.cluster, case, fix);
        plan.restarts = plan.restarts.map(|own| setting.running.unwrap_or(own));
        let shown = render::Fix { diff, in_place, ..render::Fix::of(case, fix, &plan, setting.kubectl) };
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
        Some((examine(&changed, &subject), reading.notes_for(world.cluster.complete)))
    }
}

/// Makes the events history. JSON has no comments, so there the mark is a field of the list.
pub(super) fn mark_edited(text: String) -> String {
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
