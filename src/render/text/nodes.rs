//! The nodes for a terminal: a row for each kind, with a bar for its room.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use crate::quote::printable;
use crate::render::printer::Printer;
use crate::render::wording::count;
use crate::render::{Bar, Diagnosis, Row, Verdict};

const MOST_ROWS: usize = 12;
const BAR_CELLS: usize = 16;
/// A longer name pushes its own row aside, and not the whole table.
const WIDEST_NAME: usize = 44;

impl Row {
    /// What the node has, for each rule that gives the row its verdict.
    pub(in crate::render) fn summary(&self) -> String {
        let all = self.cells.iter().flat_map(|cell| &cell.comparisons);
        let deciding = all.filter(|own| own.verdict == self.verdict && own.verdict != Verdict::Fits);
        let mut said = rustc_hash::FxHashSet::default();
        let facts: Vec<_> = deciding.map(|own| own.has.as_str()).filter(|fact| said.insert(*fact)).collect();
        let is_repeated =
            |fact: &&str| facts.iter().any(|other| other != fact && (other.starts_with(fact) || other.ends_with(fact)));
        facts.iter().copied().filter(|fact| !is_repeated(fact)).collect::<Vec<_>>().join(" ")
    }

    /// Of the resource of which the pod would leave the least.
    fn tightest(&self) -> Option<&Bar> {
        let bars = self.cells.iter().flat_map(|cell| &cell.comparisons).filter_map(|own| own.bar.as_ref());
        bars.max_by(|one, other| (used(one) + one.asked.share).total_cmp(&(used(other) + other.asked.share)))
    }

    fn label(&self) -> String {
        let more = if self.nodes.len() > 1 { format!(" and {} more", self.nodes.len() - 1) } else { String::new() };
        printable(&self.nodes[0]) + &more
    }
}

fn used(bar: &Bar) -> f64 {
    bar.used.iter().map(|own| own.share).sum()
}

/// `#` is requested, `+` is the pod, and `>` is the part of it that finds no room.
fn drawn(bar: &Bar) -> String {
    let cells = |share: f64| (share.min(1.0) * BAR_CELLS as f64).round() as usize;
    let (taken, whole) = (cells(used(bar)), used(bar) + bar.asked.share);
    let asked = cells(bar.asked.share).max(1).min(BAR_CELLS - taken);
    let end = if whole > 1.0 + f64::EPSILON { '>' } else { ']' };
    format!("[{}{}{}{end}", "#".repeat(taken), "+".repeat(asked), ".".repeat(BAR_CELLS - taken - asked))
}

impl Diagnosis {
    pub(super) fn print_nodes(&self, out: &mut Printer) {
        let (rows, rest) = self.matrix.rows.split_at(self.matrix.rows.len().min(MOST_ROWS));
        let Some(width) = rows.iter().map(|row| row.label().chars().count().min(WIDEST_NAME)).max() else { return };
        let has_bars = rows.iter().any(|row| row.tightest().is_some());
        out.heading(if has_bars { "Nodes (# requested, + this pod, . free)" } else { "Nodes" });
        for row in rows {
            let score = self.nodes.iter().find(|node| node.name == row.nodes[0]).and_then(|node| node.score);
            let why = score.map_or_else(|| row.summary(), |score| format!("Score {score}."));
            let bar_width = if has_bars { BAR_CELLS + 4 } else { 0 };
            let bar = row.tightest().map(drawn).unwrap_or_default();
            let style = match row.verdict {
                Verdict::Fits => AnsiColor::Green.on_default(),
                Verdict::Unknown => AnsiColor::Yellow.on_default(),
                Verdict::Rejected => Style::new(),
            };
            let word = out.styled(style, &format!("{:11}", row.verdict.word()));
            let _ = writeln!(out.text, "  {:width$}  {bar:bar_width$}{word}  {}", row.label(), printable(&why));
        }
        let omitted = self.matrix.omitted + rest.iter().map(|row| row.nodes.len()).sum::<usize>();
        if omitted > 0 {
            out.paragraph("  ", &format!("{} are listed by `--json`.", count(omitted, "more node")));
        }
    }
}
