//! The report for a terminal.

mod nodes;

use std::collections::BTreeMap;

use anstyle::{AnsiColor, Style};

use super::printer::{self, Printer};
use super::wording::{count, listed};
use super::{Diagnosis, Report, Verdict};
use crate::explain::Outcome;
use crate::model::Note;
use crate::quote::code;

const MOST_ROWS: usize = 12;
const MOST_NAMES: usize = 3;

impl Report {
    pub fn place_of(&self, note: &Note) -> String {
        printer::place_of(note, &self.files)
    }

    pub fn to_text(&self, colour: bool) -> String {
        let mut out = Printer { text: String::new(), colour };
        let mut groups = BTreeMap::<usize, Vec<&Diagnosis>>::new();
        self.diagnoses.iter().for_each(|diagnosis| groups.entry(diagnosis.group).or_default().push(diagnosis));
        self.headline.iter().for_each(|headline| out.paragraph("", headline));
        for group in groups.values() {
            out.text.push_str(if out.text.is_empty() { "" } else { "\n\n" });
            group[0].print(group, &mut out);
        }
        out.notes(&self.notes, &self.files);
        out.text.push('\n');
        let unneeded = if self.not_needed.is_empty() {
            String::new()
        } else {
            format!(" Not needed: {}.", self.not_needed.join(", "))
        };
        let read = if self.read.is_empty() { "no Kubernetes objects".into() } else { self.read.join(", ") };
        let has_simulated = self.diagnoses.iter().any(|diagnosis| !diagnosis.matrix.rows.is_empty());
        let version = has_simulated.then(|| format!("Simulated as Kubernetes {}.", self.version));
        out.paragraph(
            "",
            &format!("Read {read}.{unneeded} {}", self.version_note.clone().or(version).unwrap_or_default()),
        );
        out.text
    }
}

fn few(names: &[impl AsRef<str>]) -> String {
    let shown = names.iter().take(MOST_NAMES).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > MOST_NAMES { format!("{shown} and {} more", names.len() - MOST_NAMES) } else { shown }
}

/// What to call the first of a group, and a sentence on the others. Pods of one owner are counted, not listed.
fn members(group: &[&Diagnosis]) -> (String, Option<String>) {
    let mut owners = BTreeMap::<_, Vec<_>>::new();
    for own in group {
        let is_apart = own.owner != group[0].owner || own.owner.is_none() && own.subject != group[0].subject;
        owners.entry((is_apart, own.owner.as_ref().unwrap_or(&own.subject))).or_default().push(*own);
    }
    let kind = |own: &Diagnosis| own.owner_kind.clone().unwrap_or_default().replace('`', "");
    let mut owners = owners.iter();
    let first = match owners.next() {
        Some(((_, owner), pods)) if pods.len() > 1 && group[0].owner.is_some() => {
            format!("{} {owner} ({})", kind(pods[0]), count(pods.len(), "pod"))
        }
        _ => group[0].name(),
    };
    let named = listed(owners.map(|((_, owner), pods)| match &pods[..] {
        [only] => code(&only.subject),
        _ => format!("{} of {} {}", count(pods.len(), "pod"), kind(pods[0]), code(owner)),
    }));
    let what = if group[0].outcome == Outcome::Unknown { "answer" } else { "cause" };
    (first, (!named.is_empty()).then(|| format!("The {what} is the same for {named}.")))
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::Fits => "fits",
            Self::Unknown => "cannot tell",
            Self::Rejected => "ruled out",
        }
    }
}

impl Diagnosis {
    pub fn name(&self) -> String {
        match self.kind.as_str() {
            _ if !self.subject.is_empty() => self.subject.clone(),
            "Pod" => "The pod".into(),
            kind => format!("A {kind}"),
        }
    }

    /// `group` shares its cause, and has it first.
    fn print(&self, group: &[&Diagnosis], out: &mut Printer) {
        let colour = match self.tone() {
            Verdict::Fits => AnsiColor::Green,
            Verdict::Unknown => AnsiColor::Yellow,
            Verdict::Rejected => AnsiColor::Red,
        };
        let (name, others) = members(group);
        let styles = [(name.as_str(), Style::new().bold()), (&self.verdict, colour.on_default().bold())];
        out.headline(styles, &self.ending());
        let later = self.findings.iter().skip(1).map(|finding| finding.text.as_str());
        let notice = self.notice();
        let all = notice.as_deref().into_iter().chain([self.detail()]).chain(later).chain(others.as_deref());
        for text in all.filter(|text| !text.is_empty()) {
            out.text.push('\n');
            out.paragraph("  ", text);
        }
        self.print_nodes(out);
        if !self.fixes.is_empty() {
            out.heading("Fixes");
            out.fixes(&self.fixes);
        }
        if let Some(advice) = &self.advice {
            out.heading("What usually helps");
            out.paragraph("  ", advice);
        }
        for (position, missing) in self.missing.iter().enumerate() {
            if position == 0 {
                out.heading("To find out more");
            }
            out.paragraph("  - ", &missing.what);
            out.command(&missing.command);
        }
        let mut replicas = BTreeMap::<_, Vec<_>>::new();
        for (node, counts) in self.replicas.iter().flat_map(|replicas| &replicas.by_node) {
            replicas.entry(counts).or_default().push(node);
        }
        let replicas = replicas.iter().rev().take(MOST_ROWS).map(|((running, added), nodes)| {
            let each = if nodes.len() > 1 { " on each" } else { "" };
            format!("{}: {running} running, {added} new{each}", few(nodes))
        });
        let sections = [
            ("Replicas", replicas.collect()),
            ("Capacity", self.capacity.clone()),
            ("Assumed", self.assumptions.clone()),
            ("What Kubernetes would say", self.message.iter().cloned().collect()),
        ];
        for (title, lines) in sections.into_iter().filter(|section: &(_, Vec<String>)| !section.1.is_empty()) {
            out.heading(title);
            lines.iter().for_each(|line| out.paragraph("  - ", line));
        }
    }
}
