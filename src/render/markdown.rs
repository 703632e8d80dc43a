//! The report for an issue tracker. The user's words appear only in code spans and fenced blocks.

use super::{Diagnosis, Fix, Missing, Report};
use crate::explain::Outcome;
use crate::quote::{code, printable};

/// GitHub takes 65,536 characters in a comment.
pub(super) const LONGEST: usize = 60_000;
/// Longer links are not rendered by every tracker.
const LONGEST_LINK: usize = 8_000;
const MOST_ROWS: usize = 12;

fn fenced(language: &str, text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.lines().map(printable).collect::<Vec<_>>().join("\n"))
}

pub(super) fn folded(title: &str, parts: Vec<String>) -> Option<String> {
    (!parts.is_empty()).then(|| format!("<details><summary>{title}</summary>\n\n{}\n\n</details>", parts.join("\n\n")))
}

/// The verdict and its cause.
fn heading(diagnosis: &Diagnosis) -> String {
    let notice = diagnosis.notice().map_or_else(String::new, |notice| notice + "\n\n");
    let headline = format!("{notice}**{} {}**{}", diagnosis.quoted_name(), diagnosis.verdict, diagnosis.ending());
    format!("{headline}\n\n{}", diagnosis.detail()).trim_end().into()
}

fn questions(diagnosis: &Diagnosis) -> impl Iterator<Item = String> + '_ {
    diagnosis.missing.iter().map(|Missing { what, command, for_posting, shows_env }| {
        let caution = if *shows_env {
            "\n\nTake out any secret in its environment or arguments before you post that."
        } else {
            ""
        };
        format!("{what}\n\n{}{caution}", fenced("sh", for_posting.as_ref().unwrap_or(command)))
    })
}

pub(super) fn proposal(label: &str, fix: &Fix) -> String {
    let command = fix.command.as_ref().map_or_else(String::new, |command| format!("\n\n{}", fenced("sh", command)));
    let steps: String = fix.source.iter().chain(&fix.by_hand).map(|step| format!("\n\n{step}")).collect();
    format!("**{label}: {}.** {} Cost: {}{steps}{command}", fix.title, fix.result, fix.cost)
}

/// One fix, or else what usually helps.
fn next_step(diagnosis: &Diagnosis, fix: usize) -> Option<String> {
    diagnosis
        .fixes
        .get(fix)
        .map(|fix| proposal("Fix", fix))
        .or_else(|| Some(format!("**What usually helps:** {}", diagnosis.advice.as_ref()?)))
}

/// What a maintainer would answer: the cause so far, a fix, and what to run next.
pub fn reply(diagnosis: &Diagnosis, fix: usize) -> String {
    let step = next_step(diagnosis, fix);
    // A change that rests on a guess could wipe out what would have confirmed it.
    let asks_first = diagnosis.fixes.get(fix).is_some_and(|fix| !fix.verified && fix.command.is_some());
    let request = match diagnosis.outcome {
        _ if diagnosis.missing.is_empty() => None,
        _ if asks_first => Some("To confirm that, please run the following before you change anything."),
        outcome if outcome == Outcome::Unknown || step.is_none() => Some("Could you post the output of the following?"),
        _ => Some("If that does not help, please post the output of the following."),
    };
    let lacks_nodes = diagnosis.matrix.rows.is_empty() && diagnosis.outcome == Outcome::Unschedulable;
    let snapshot = request.filter(|_| lacks_nodes).map(|_| {
        "Or attach the file that `podfit collect --anonymise > snapshot.yaml` writes. It holds scheduling fields only, \
         with names replaced."
    });
    let (before, after) = if asks_first { (None, step) } else { (step, None) };
    let why_no_node =
        diagnosis.findings.iter().skip(1).filter(|own| ["autoscaler", "node-pool"].contains(&own.code.as_str()));
    [heading(diagnosis)]
        .into_iter()
        .chain(why_no_node.map(|own| own.text.clone()))
        .chain(before)
        .chain(request.map(String::from))
        .chain(questions(diagnosis).take(3))
        .chain(snapshot.map(String::from))
        .chain(after)
        .collect::<Vec<_>>()
        .join("\n\n")
        + "\n"
}

fn table(diagnosis: &Diagnosis) -> Option<String> {
    let row = |row: &super::Row| {
        let more = if row.nodes.len() > 1 { format!(" and {} more", row.nodes.len() - 1) } else { String::new() };
        let cells = [code(&row.nodes[0]) + &more, row.verdict.word().into(), row.summary()];
        format!("| {} |\n", cells.map(|cell| cell.replace('|', "¦")).join(" | "))
    };
    let rows: String = diagnosis.matrix.rows.iter().take(MOST_ROWS).map(row).collect();
    (!rows.is_empty()).then(|| format!("| Nodes | Verdict | Why |\n|---|---|---|\n{}", rows.trim_end()))
}

impl Report {
    /// The first diagnosis in full, and the cause and a fix of the others. Parts that would overflow a comment are left out.
    pub(crate) fn to_markdown(&self, link: &str) -> String {
        let Some(diagnosis) = self.diagnoses.first() else { return String::new() };
        let said = diagnosis
            .message
            .iter()
            .map(|message| format!("Kubernetes {} would say:\n\n{}", self.version, fenced("text", message)));
        let assumed = diagnosis.assumptions.iter().map(|assumption| format!("Assumed: {assumption}"));
        let details = diagnosis
            .findings
            .iter()
            .skip(1)
            .map(|finding| finding.text.clone())
            .chain(diagnosis.capacity.clone())
            .chain(assumed)
            .chain(said);
        let other = |other: &Diagnosis| {
            Some(
                format!("---\n\n{}\n\n{}", heading(other), next_step(other, 0).unwrap_or_default())
                    .trim_end()
                    .to_owned(),
            )
        };
        let others =
            self.diagnoses.iter().filter(|own| own.group != diagnosis.group && own.outcome.is_blocked()).map(other);
        let opener = (link.len() <= LONGEST_LINK)
            .then(|| format!("[Open this diagnosis in podfit](<{}>)", printable(link).replace(['<', '>', ' '], "")));
        let parts = [
            Some(heading(diagnosis)),
            next_step(diagnosis, 0),
            table(diagnosis),
            folded(
                "Other fixes",
                (1..).zip(&diagnosis.fixes).skip(1).map(|(nth, fix)| proposal(&format!("Fix {nth}"), fix)).collect(),
            ),
            folded("To find out more", questions(diagnosis).collect()),
            folded("Details", details.collect()),
        ];
        let fit =
            |text: String, part: String| if text.len() + part.len() < LONGEST { text + &part + "\n\n" } else { text };
        parts.into_iter().chain(others).chain([opener]).flatten().fold(String::new(), fit).trim_end().to_owned() + "\n"
    }
}
