//! A simulation for a terminal and for a pull request: one row a workload, and then the details.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::wording::range;
use super::{Outlook, Simulation, Trial};
use crate::quote::{code, printable};
use crate::render::Status;
use crate::render::markdown::{LONGEST, folded, proposal};
use crate::render::printer::Printer;
use crate::render::wording::{count, listed};

/// Beyond this many rows, those with nothing to report are only counted.
const MOST_ROWS: usize = 40;
const MOST_DETAILS: usize = 20;
const MOST_STEPS: usize = 30;
const UNLUCKY: &str = "The unlucky order, in which new pods are numbered";

struct Table {
    head: Vec<&'static str>,
    rows: Vec<(Status, Vec<String>)>,
    /// What is said of the rows that are left out.
    rest: Option<String>,
}

impl Simulation {
    /// `quote` sets off a name.
    fn table(&self, quote: fn(&str) -> String) -> Table {
        let (head, noun, mut rows): (Vec<_>, _, Vec<_>) =
            if self.each.is_empty() || self.workloads.iter().any(|own| own.status != Status::Fine) {
                let row = |own: &Outlook| {
                    let left = if own.left[1] > 0 { range(own.left) } else { "-".into() };
                    (
                        own.status,
                        vec![
                            quote(&own.subject),
                            quote(&own.kind),
                            own.wanted.to_string(),
                            range(own.ready),
                            range(own.updated),
                            left,
                            own.verdict.clone(),
                        ],
                    )
                };
                (
                    vec!["Workload", "Kind", "Wanted", "Ready", "Updated", "Not evicted", "Result"],
                    "more workload",
                    self.workloads.iter().map(row).collect(),
                )
            } else {
                let short = |own: &Outlook| format!("{} ({} of {})", quote(&own.subject), range(own.ready), own.wanted);
                let row = |own: &Trial| {
                    (
                        own.status,
                        vec![
                            quote(&own.name),
                            if own.workloads.is_empty() { "-".into() } else { listed(own.workloads.iter().map(short)) },
                        ],
                    )
                };
                (
                    vec!["Lost", "Would not come back in full (ready of wanted)"],
                    "more row",
                    self.each.iter().map(row).collect(),
                )
            };
        let kept = rows.iter().filter(|row| row.0 != Status::Fine).count().max(MOST_ROWS);
        let rest = (rows.len() > kept)
            .then(|| format!("{} with no shortfall are listed by `--json`.", count(rows.len() - kept, noun)));
        rows.truncate(kept);
        Table { head, rows, rest }
    }

    /// Each with its heading. The second value counts those that are left out.
    fn details(&self) -> (Vec<(String, &Outlook)>, usize) {
        let of_trials = self
            .each
            .iter()
            .flat_map(|trial| trial.workloads.iter().map(move |own| (format!("Without {}, ", code(&trial.name)), own)));
        let all = self
            .workloads
            .iter()
            .map(|own| (String::new(), own))
            .chain(of_trials)
            .filter(|own| own.1.findings.iter().any(|finding| finding.code != "not-examined"));
        let mut all: Vec<_> =
            all.map(|(lead, own)| (format!("{lead}{} {}", code(&own.subject), own.verdict), own)).collect();
        let omitted = all.split_off(all.len().min(MOST_DETAILS)).len();
        (all, omitted)
    }

    /// The order that went worst, if the orders differ.
    fn unlucky_steps(&self) -> Vec<String> {
        let differs = self
            .workloads
            .iter()
            .any(|own| [own.ready, own.updated, own.left].iter().any(|range| range[0] != range[1]));
        let more = (self.steps.len() + self.steps_omitted).saturating_sub(MOST_STEPS);
        let shown = self.steps.iter().take(MOST_STEPS).map(|step| step.text.clone());
        shown.chain((more > 0).then(|| format!("{} follow.", count(more, "more step")))).filter(|_| differs).collect()
    }

    pub fn to_text(&self, colour: bool) -> String {
        let mut out = Printer { text: String::new(), colour };
        out.paragraph("", &self.headline);
        let Table { head, rows, rest } = self.table(printable);
        let width = |column: usize| {
            rows.iter().map(|row| row.1[column].chars().count()).chain([head[column].len()]).max().unwrap_or(0)
        };
        let widths: Vec<_> = (0..head.len()).map(width).collect();
        let line = |cells: &[String]| {
            cells
                .iter()
                .zip(&widths)
                .map(|(cell, width)| format!("{cell:width$}"))
                .collect::<Vec<_>>()
                .join("  ")
                .trim_end()
                .to_owned()
        };
        if !rows.is_empty() {
            out.heading(&line(&head.iter().map(|own| own.to_string()).collect::<Vec<_>>()));
        }
        for (status, cells) in &rows {
            let style = match status {
                Status::Fine => Style::new(),
                Status::CannotTell => AnsiColor::Yellow.on_default(),
                _ => AnsiColor::Red.on_default(),
            };
            let row = out.styled(style, &line(cells));
            let _ = writeln!(out.text, "{row}");
        }
        rest.iter().for_each(|rest| out.paragraph("", rest));
        let (details, omitted) = self.details();
        for (heading, own) in details {
            out.heading(&heading);
            own.findings.iter().for_each(|finding| out.paragraph("  ", &finding.text));
            out.fixes(&own.fixes);
        }
        if omitted > 0 {
            out.heading(&format!("The findings of {} are in `--json`.", count(omitted, "more workload")));
        }
        for (title, lines) in [(UNLUCKY, &self.unlucky_steps()), ("Assumed", &self.assumptions)] {
            lines.iter().take(1).for_each(|_| out.heading(title));
            lines.iter().for_each(|line| out.paragraph("  - ", line));
        }
        out.notes(&self.notes, &self.files);
        out.text.push('\n');
        let read = if self.read.is_empty() { "nothing".into() } else { self.read.join(", ") };
        out.paragraph("", &format!("Read {read}. Simulated as Kubernetes {}.", self.version));
        out.text
    }

    pub fn to_markdown(&self) -> String {
        let Table { head, rows, rest } = self.table(|own| code(own).replace('|', "¦"));
        let line = |cells: &[String]| format!("| {} |", cells.join(" | "));
        let lines =
            [line(&head.iter().map(|own| own.to_string()).collect::<Vec<_>>()), "|---".repeat(head.len()) + "|"];
        let table =
            lines.into_iter().chain(rows.iter().take(MOST_ROWS).map(|row| line(&row.1))).collect::<Vec<_>>().join("\n");
        let (details, omitted) = self.details();
        let detail = |(heading, own): (String, &Outlook)| {
            // A note may repeat what it refuses, which need not be fit for others to read.
            let said = |finding: &crate::render::Finding| match (finding.code.as_str(), finding.places.first()) {
                ("manifest-refused", Some(at)) => {
                    format!("It has a mistake on line {}. `podfit simulate` shows it.", at.line)
                }
                _ => finding.text.clone(),
            };
            let fixes = (1..).zip(&own.fixes).map(|(nth, fix)| proposal(&format!("Fix {nth}"), fix)).collect();
            [format!("**{heading}**")]
                .into_iter()
                .chain(own.findings.iter().map(said))
                .chain(folded("Fixes", fixes))
                .collect::<Vec<_>>()
                .join("\n\n")
        };
        let bullets = |lines: &[String]| lines.iter().take(1).map(|_| format!("- {}", lines.join("\n- "))).collect();
        let mut text = format!("**{}**\n\n", self.headline);
        let parts = (!rows.is_empty()).then_some(table).into_iter().chain(rest).chain(details.into_iter().map(detail));
        let mut is_cut = omitted > 0 || rows.len() > MOST_ROWS;
        for part in parts
            .chain(folded(UNLUCKY, bullets(&self.unlucky_steps())))
            .chain(folded("Assumed", bullets(&self.assumptions)))
        {
            is_cut |= text.len() + part.len() >= LONGEST;
            if text.len() + part.len() < LONGEST {
                text += &(part + "\n\n");
            }
        }
        text.trim_end().to_owned() + if is_cut { "\n\nMore is in `podfit simulate --json`.\n" } else { "\n" }
    }
}
