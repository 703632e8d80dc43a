use leptos::prelude::*;
use leptos::task::spawn_local;
use podfit::internal::Fix;

use crate::document::Document;
use crate::widgets::{command, live, prose};

const MOST_DIFF_LINES: usize = 200;

pub fn fixes(doc: Document) -> impl IntoView {
    let fixes = doc.part(|diagnosis| diagnosis.fixes.clone());
    let advice = doc.part(|diagnosis| diagnosis.advice.clone());
    let advice = move || {
        advice.get().map(|advice| view! { <section class="panel"><h3>"What usually helps"</h3><p class="advice">{prose(&advice)}</p></section> })
    };
    let primary = Memo::new(move |_| {
        let tried = doc.tried_by_sender();
        fixes.read().iter().position(|fix| tried.contains(&fix.title)).unwrap_or(0)
    });
    let checked = move || {
        let entry = |(position, own)| fix(doc, position, own, position == primary.get());
        let listed = fixes.get().into_iter().enumerate().map(entry).collect_view();
        (!fixes.read().is_empty())
            .then(|| view! { <section class="panel"><div class="row spread"><h3>"Fixes"</h3><span class="muted aside">"“Apply” only edits the input"</span></div><ol class="plain fixes">{listed}</ol></section> })
    };
    (live(checked), live(advice))
}

fn fix(doc: Document, position: usize, fix: Fix, is_primary: bool) -> AnyView {
    let chosen = fix.clone();
    let apply = move |_| {
        let fix = chosen.clone();
        spawn_local(async move {
            if doc.apply(position, fix).await {
                super::show_from_top();
            }
        });
    };
    let label = format!("Apply fix {}", position + 1);
    card(&fix, view! { <button class:primary=is_primary aria-label=label on:click=apply>"Apply"</button> }.into_any())
}

pub fn card(fix: &Fix, action: AnyView) -> AnyView {
    view! {
        <li>
            <div class="row spread nowrap">
                <div><strong>{prose(&fix.title)}</strong><p class="tight" class:good=fix.verified && !fix.partial class:unsure=fix.partial class:muted=!fix.verified>{prose(&fix.result)}</p></div>
                {action}
            </div>
            <p class="muted tight cost">"Cost: "{prose(&fix.cost)}</p>
            <details>
                <summary>{if fix.command.is_some() { "Show the change and the command" } else { "Show the change" }}</summary>
                {(!fix.diff.is_empty()).then(|| diff(&fix.diff))}
                {how_to_make(&fix.source, &fix.by_hand, &fix.command)}
            </details>
        </li>
    }
    .into_any()
}

/// The source comes first, since what manages an object would undo the command.
pub fn how_to_make(source: &Option<String>, by_hand: &[String], kubectl: &Option<String>) -> AnyView {
    let sentence = |text: &String| view! { <p class="tight how">{prose(text)}</p> };
    (source.iter().chain(by_hand).map(sentence).collect_view(), kubectl.clone().map(command)).into_any()
}

pub fn diff(diff: &str) -> AnyView {
    let line = |line: &str| {
        let class = [("+", "added"), ("-", "removed"), ("@@", "hunk")]
            .into_iter()
            .find(|kind| line.starts_with(kind.0))
            .map_or("", |kind| kind.1);
        let line = if class == "hunk" { "⋯".to_owned() } else { line.into() };
        view! { <span class=class>{line + "\n"}</span> }
    };
    view! { <pre class="diff" tabindex="0">{without_repeats(diff).lines().take(MOST_DIFF_LINES).map(line).collect_view()}</pre> }.into_any()
}

/// Replicas all get the same change, which is shown once.
fn without_repeats(diff: &str) -> String {
    let (mut seen, mut shown, mut repeats) = (Vec::new(), String::new(), false);
    for hunk in diff.split("\n@@").map(|hunk| hunk.split_once('\n').map_or("", |(_, lines)| lines)) {
        let change: String =
            hunk.lines().filter(|line| line.starts_with(['+', '-'])).flat_map(str::split_whitespace).collect();
        if seen.contains(&change) {
            repeats = true;
        } else {
            shown += &format!("@@\n{}\n", hunk.trim_end());
            seen.push(change);
        }
    }
    if repeats { shown + "⋯ and the same for the others" } else { shown }
}
