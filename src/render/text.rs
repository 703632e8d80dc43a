//! The report for a terminal.

use std::collections::BTreeMap;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::printer::{self, Printer};
use super::wording::count;
use super::{Diagnosis, Report, Row, Verdict};
use crate::model::Note;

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
            group[0].print(&group[1..].iter().map(|other| other.subject.as_str()).collect::<Vec<_>>(), &mut out);
        }
        out.notes(&self.notes, &self.files);
        out.text.push('\n');
        let unneeded = if self.not_needed.is_empty() {
            String::new()
        } else {
            format!(" Not needed: {}.", self.not_needed.join(", "))
        };
        let read = if self.read.is_empty() { "nothing".into() } else { self.read.join(", ") };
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

impl Row {
    /// What the node has, for each rule that gives the row its verdict.
    pub(super) fn summary(&self) -> String {
        let deciding = self
            .cells
            .iter()
            .flat_map(|cell| &cell.comparisons)
            .filter(|c| c.verdict == self.verdict && c.verdict != Verdict::Fits);
        let mut said = rustc_hash::FxHashSet::default();
        let facts = deciding.map(|comparison| comparison.has.as_str()).filter(|fact| said.insert(*fact));
        facts.take(3).collect::<Vec<_>>().join(" ")
    }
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

    fn print(&self, alike: &[&str], out: &mut Printer) {
        let colour = match self.tone() {
            Verdict::Fits => AnsiColor::Green,
            Verdict::Unknown => AnsiColor::Yellow,
            Verdict::Rejected => AnsiColor::Red,
        };
        let (name, verdict) =
            (out.styled(Style::new().bold(), &self.name()), out.styled(colour.on_default().bold(), &self.verdict));
        let _ = writeln!(out.text, "{name} {verdict}");
        for text in self.notice().iter().chain(self.findings.iter().map(|finding| &finding.text)) {
            out.text.push('\n');
            out.paragraph("  ", text);
        }
        if !alike.is_empty() {
            out.text.push('\n');
            out.paragraph("  ", &format!("The same goes for {}: {}.", count(alike.len(), "other"), few(alike)));
        }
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
        let scores = |row: &Row| {
            self.nodes.iter().find(|node| node.name == row.nodes[0])?.score.map(|score| format!("Score {score}."))
        };
        let rows = self.matrix.rows.iter().take(MOST_ROWS).map(|row| {
            format!("{}: {}. {}", few(&row.nodes), row.verdict.word(), scores(row).unwrap_or_else(|| row.summary()))
        });
        let mut replicas = BTreeMap::<_, Vec<_>>::new();
        for (node, counts) in self.replicas.iter().flat_map(|replicas| &replicas.by_node) {
            replicas.entry(counts).or_default().push(node);
        }
        let replicas = replicas.iter().rev().take(MOST_ROWS).map(|((running, added), nodes)| {
            let each = if nodes.len() > 1 { " on each" } else { "" };
            format!("{}: {running} running, {added} new{each}", few(nodes))
        });
        let sections = [
            ("Nodes", rows.collect()),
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
