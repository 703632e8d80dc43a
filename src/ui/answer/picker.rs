//! Several subjects, grouped by cause.

use leptos::prelude::*;
use podfit::internal::{Diagnosis, Question};

use crate::widgets::{mark, prose};
use crate::workspace::Workspace;

const MOST_GROUPS: usize = 8;
const MOST_LISTED: usize = 100;
/// A longer list gets a search box.
const SHORT_LIST: usize = 8;

pub fn picker(workspace: Workspace) -> impl IntoView {
    let total = Memo::new(move |_| workspace.report.read().as_ref().map_or(0, |report| report.diagnoses.len()));
    let several = Memo::new(move |_| total.get() > 1);
    move || {
        several.get().then(|| view! { <div class="picker">{move || causes(workspace)}{list(workspace, total)}</div> })
    }
}

fn choose(workspace: Workspace, subject: &str) {
    let pod = Some(subject.to_owned());
    workspace.question.update(|asked| *asked = Question { pod, what_if: Vec::new(), finding: 0, ..asked.clone() });
}

fn causes(workspace: Workspace) -> Option<AnyView> {
    let (report, current) = (workspace.report.get()?, workspace.diagnosis.get()?.group);
    let count = report.diagnoses.iter().map(|diagnosis| diagnosis.group + 1).max().filter(|&count| count > 1)?;
    let cause = |number: usize| {
        let members: Vec<_> = report.diagnoses.iter().filter(|diagnosis| diagnosis.group == number).collect();
        let (first, size) = (*members.first()?, members.len());
        let who = match first.owner.as_ref().filter(|_| members.iter().all(|member| member.owner == first.owner)) {
            _ if size == 1 => first.name(),
            Some(owner) => format!("{size} pods of {owner}"),
            None => format!("{size} pods, such as {}", first.name()),
        };
        let (subject, text) = (first.subject.clone(), first.findings.first().map_or("", |finding| &finding.text));
        Some(view! {
            <li><button aria-pressed=(number == current).to_string() on:click=move |_| choose(workspace, &subject)>
                {mark(first.tone())}<span><strong>{who}</strong><span class="cause">{prose(text)}</span></span>
            </button></li>
        })
    };
    let causes = (0..count.min(MOST_GROUPS)).filter_map(cause).collect_view();
    Some(view! { <ul class="plain groups" aria-label="Causes">{causes}</ul> }.into_any())
}

fn list(workspace: Workspace, total: Memo<usize>) -> AnyView {
    let search = RwSignal::new(String::new());
    let entries = move || {
        let (report, needle) = (workspace.report.get()?, search.get());
        let found: Vec<_> = report.diagnoses.iter().filter(|one| one.subject.contains(needle.trim())).collect();
        let entry = |diagnosis: &&Diagnosis| {
            let subject = diagnosis.subject.clone();
            view! {
                <li><button aria-pressed=(!diagnosis.brief).to_string() on:click=move |_| choose(workspace, &subject)>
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
            <summary class="muted">{move || format!("Choose a pod by name ({} in all)", total.get())}</summary>
            {move || is_long.get().then(|| view! { <input type="search" aria-label="Find a pod" placeholder="Find a pod" on:input=move |event| search.set(event_target_value(&event)) /> })}
            <ul class="plain groups subjects" aria-label="Pods and workloads">{entries}</ul>
        </details>
    }
    .into_any()
}
