//! Several subjects, grouped by cause.

use std::collections::HashSet;

use leptos::prelude::*;
use podfit::internal::{Diagnosis, Extent, Outcome, Question, Report};

use crate::document::Document;
use crate::widgets::{live, mark, prose};

const MOST_GROUPS: usize = 8;
const MOST_LISTED: usize = 100;
/// A longer list gets a search box.
const SHORT_LIST: usize = 8;

pub fn picker(doc: Document) -> impl IntoView {
    let total = Memo::new(move |_| doc.report.read().as_ref().map_or(0, |report| report.diagnoses.len()));
    let several = Memo::new(move |_| total.get() > 1);
    let order = StoredValue::new(Vec::new());
    live(move || {
        several.get().then(|| view! { <div class="picker">{live(move || causes(doc, order))}{list(doc, total)}</div> })
    })
}

/// Tells whoever opens a link what it leaves out, and what its sender tried.
pub fn from_sender(doc: Document) -> impl IntoView {
    live(move || {
        let (report, extent) = (doc.report.get()?, doc.question.read().extent);
        let here = report.diagnoses.iter().filter(|diagnosis| diagnosis.outcome.is_blocked()).count();
        let mut text = match extent.filter(|extent| here < extent.stuck) {
            Some(Extent { stuck, causes }) if doc.is_as_sent() => format!(
                "This link holds {here} of the sender's {stuck} stuck pods or workloads, which have {} in all. ",
                causes_in_words(causes)
            ),
            _ => String::new(),
        };
        let tried = doc.tried_by_sender();
        if !tried.is_empty() {
            text += &format!(
                "The sender tried {} here, not on the cluster: {}.",
                if tried.len() == 1 { "a fix" } else { "these fixes" },
                tried.join(". ")
            );
        }
        (!text.is_empty()).then(|| view! { <p class="notice from-sender">{prose(&text)}</p> })
    })
}

fn causes_in_words(count: usize) -> String {
    if count == 1 { "one cause".into() } else { format!("{count} causes") }
}

fn choose(doc: Document, subject: &str) {
    let pod = Some(subject.to_owned());
    doc.question.update(|asked| *asked = Question { pod, what_if: Vec::new(), finding: 0, ..asked.clone() });
}

/// `order` holds the subjects that led the cards, so that the cards stay in place when a fix is applied.
fn causes(doc: Document, order: StoredValue<Vec<String>>) -> Option<AnyView> {
    let (report, current) = (doc.report.get()?, doc.diagnosis.get()?.group);
    let count = report.diagnoses.iter().map(|diagnosis| diagnosis.group + 1).max()?;
    let is_fixed = !untrack(|| doc.fresh_fixes()).is_empty();
    let overview = view! { <p class="overview">{overview(&report)}</p> };
    if count == 1 {
        return report.diagnoses[0].outcome.is_blocked().then(|| overview.into_any());
    }
    let group_of = |subject: &String| Some(report.diagnoses.iter().find(|one| one.subject == *subject)?.group);
    if !is_fixed {
        let leader = |number| Some(report.diagnoses.iter().find(|one| one.group == number)?.subject.clone());
        order.set_value((0..count.min(MOST_GROUPS)).filter_map(leader).collect());
    }
    let mut numbers = Vec::new();
    for number in order.read_value().iter().filter_map(group_of).chain(0..count) {
        if numbers.len() < MOST_GROUPS && !numbers.contains(&number) {
            numbers.push(number);
        }
    }
    let cause = |number: usize| {
        let members: Vec<_> = report.diagnoses.iter().filter(|diagnosis| diagnosis.group == number).collect();
        let (first, size) = (*members.first()?, members.len());
        let who = match first.owner.as_ref().filter(|_| members.iter().all(|member| member.owner == first.owner)) {
            _ if size == 1 => first.name(),
            Some(owner) => format!("{size} pods of {owner}"),
            None => format!("{size} pods, such as {}", first.name()),
        };
        let text = first
            .summary
            .as_deref()
            .or(first.findings.first().map(|finding| finding.text.as_str()))
            .unwrap_or_default();
        let subject = first.subject.clone();
        Some(view! {
            <li><button aria-pressed=(number == current).to_string() on:click=move |_| choose(doc, &subject)>
                {mark(first.tone())}<span><strong>{who}</strong><span class="cause">{prose(text)}</span></span>
            </button></li>
        })
    };
    let causes = numbers.into_iter().filter_map(cause).collect_view();
    Some(view! { {overview}<ul class="plain groups causes" aria-label="Causes">{causes}</ul> }.into_any())
}

fn overview(report: &Report) -> String {
    let diagnoses = &report.diagnoses;
    let stuck = || diagnoses.iter().filter(|diagnosis| diagnosis.outcome.is_blocked());
    let groups: HashSet<_> = stuck().map(|diagnosis| diagnosis.group).collect();
    let what = if diagnoses.iter().all(|diagnosis| diagnosis.kind == "Pod") { "pods" } else { "pods or workloads" };
    let rest = match diagnoses.iter().filter(|one| one.outcome == Outcome::Unknown).count() {
        0 => causes_in_words(groups.len()),
        undecided => format!("{}; {undecided} more may or may not fit", causes_in_words(groups.len())),
    };
    match stuck().count() {
        0 | 1 => format!("{} {what}", diagnoses.len()),
        all if report.complete => format!("{all} {what} are stuck, with {rest}"),
        // A thread may name a pod and its successor, which were never stuck together.
        all => format!("The input names {all} stuck {what}, with {rest}"),
    }
}

fn list(doc: Document, total: Memo<usize>) -> AnyView {
    let search = RwSignal::new(String::new());
    let entries = move || {
        let (report, needle) = (doc.report.get()?, search.get());
        let found: Vec<_> = report.diagnoses.iter().filter(|one| one.subject.contains(needle.trim())).collect();
        let entry = |diagnosis: &&Diagnosis| {
            let subject = diagnosis.subject.clone();
            view! {
                <li><button aria-pressed=(!diagnosis.brief).to_string() on:click=move |_| choose(doc, &subject)>
                    {mark(diagnosis.tone())}<span>{diagnosis.name()}" "<span class="muted">{diagnosis.verdict.clone()}</span></span>
                </button></li>
            }
        };
        let rest = match found.len() {
            0 => Some("No name contains that.".into()),
            all => (all > MOST_LISTED).then(|| format!("{} more. Type a name to find one.", all - MOST_LISTED)),
        };
        Some((
            found.iter().take(MOST_LISTED).map(entry).collect_view(),
            rest.map(|rest| view! { <li class="muted">{rest}</li> }),
        ))
    };
    let is_long = Memo::new(move |_| total.get() > SHORT_LIST);
    view! {
        <details>
            <summary class="muted">{live(move || format!("Choose a pod by name ({} in all)", total.get()))}</summary>
            {live(move || is_long.get().then(|| view! { <input type="search" aria-label="Find a pod" placeholder="Find a pod" on:input=move |event| search.set(event_target_value(&event)) /> }))}
            <ul class="plain groups subjects" aria-label="Pods and workloads">{live(entries)}</ul>
        </details>
    }
    .into_any()
}
