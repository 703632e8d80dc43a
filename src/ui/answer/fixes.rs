use leptos::prelude::*;
use leptos::task::spawn_local;
use podfit::internal::{Fix, Request, Response};

use crate::widgets::{command, copy_button, live, prose};
use crate::workspace::{Applied, Workspace};

/// In bytes. A longer input is a dump, not a file of the user's own.
const LONGEST_MANIFEST: usize = 10_000;
/// In pixels, as in `layout.css`.
const NARROW_SCREEN: i32 = 820;

pub fn fixes(workspace: Workspace) -> impl IntoView {
    let fixes = workspace.part(|diagnosis| diagnosis.fixes.clone());
    let advice = workspace.part(|diagnosis| diagnosis.advice.clone());
    let advice = move || {
        advice.get().map(|advice| view! { <section class="panel"><h3>"What usually helps"</h3><p class="advice">{prose(&advice)}</p></section> })
    };
    let primary = Memo::new(move |_| {
        let tried = workspace.tried_by_sender();
        fixes.read().iter().position(|fix| tried.contains(&fix.title)).unwrap_or(0)
    });
    let checked = move || {
        let entry = |(position, own)| fix(workspace, position, own, position == primary.get());
        let listed = fixes.get().into_iter().enumerate().map(entry).collect_view();
        (!fixes.read().is_empty())
            .then(|| view! { <section class="panel"><div class="row spread"><h3>"Fixes"</h3><span class="muted aside">"“Apply” only edits the input"</span></div><ol class="plain fixes">{listed}</ol></section> })
    };
    (live(checked), live(advice))
}

fn fix(workspace: Workspace, position: usize, fix: Fix, is_primary: bool) -> AnyView {
    let chosen = fix.clone();
    let apply = move |_| {
        let (question, before) = (workspace.pinned_question(), workspace.text.get_untracked());
        let (fix, reply, mut all) = (chosen.clone(), workspace.reply(position), untrack(|| workspace.fresh_fixes()));
        let subject = workspace.diagnosis.get_untracked().map(|diagnosis| diagnosis.subject.clone());
        let request = Request::Fix { text: before.clone(), question: question.clone(), position };
        spawn_local(async move {
            if let Some(Response::Text(Some(after))) = workspace.call(&request).await {
                workspace.question.set(question);
                workspace.text.set(after.clone());
                all.push(Applied { fix, subject, reply, before, after });
                workspace.applied.set(all);
                document().query_selector(".answer").ok().flatten().iter().for_each(|pane| pane.set_scroll_top(0));
            }
        });
    };
    let line = |line: &str| {
        let class = [("+", "added"), ("-", "removed"), ("@@", "hunk")]
            .into_iter()
            .find(|kind| line.starts_with(kind.0))
            .map_or("", |kind| kind.1);
        let line = if class == "hunk" { "⋯".to_owned() } else { line.into() };
        view! { <span class=class>{line + "\n"}</span> }
    };
    view! {
        <li>
            <div class="row spread nowrap">
                <div><strong>{prose(&fix.title)}</strong><p class="tight" class:good=fix.verified && !fix.partial class:unsure=fix.partial class:muted=!fix.verified>{prose(&fix.result)}</p></div>
                <button class:primary=is_primary aria-label=format!("Apply fix {}", position + 1) on:click=apply>"Apply"</button>
            </div>
            <p class="muted tight cost">"Cost: "{prose(&fix.cost)}</p>
            <details>
                <summary>{if fix.command.is_some() { "Show the change and the command" } else { "Show the change" }}</summary>
                <pre class="diff" tabindex="0">{without_repeats(&fix.diff).lines().take(200).map(line).collect_view()}</pre>
                {fix.command.map(command)}
            </details>
        </li>
    }
    .into_any()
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

/// Offers to undo the last fix, and keeps the steps of all at hand.
pub fn applied(workspace: Workspace) -> impl IntoView {
    let undo = move |_| workspace.editor.get_value().iter().for_each(|editor| editor.undo());
    let subject = workspace.part(|diagnosis| Some(diagnosis.subject.clone()));
    live(move || {
        let all = workspace.fresh_fixes();
        let (last, earlier) = all.split_last()?;
        // Open, it would cover a phone's screen, or the fixes of the next cause.
        let is_open =
            last.subject == subject.get() && document().body().is_some_and(|body| body.client_width() > NARROW_SCREEN);
        let titled =
            |applied: &Applied| view! { <p class="tight earlier">{prose(&applied.fix.title)}</p>{steps(&applied.fix)} };
        let earlier = (!earlier.is_empty()).then(|| view! {
            <details><summary>{format!("Fixes applied before it ({})", earlier.len())}</summary>{earlier.iter().map(titled).collect_view()}</details>
        });
        let copy = (last.after.len() <= LONGEST_MANIFEST)
            .then(|| copy_button("Copy the changed input", "link", move || workspace.text.get_untracked()));
        let is_dismissed = RwSignal::new(false);
        Some(view! {
            <div class="notice done applied" class:dismissed=move || is_dismissed.get() role="status">
                <div class="row spread nowrap"><span>"Applied to the input: "{prose(&last.fix.title)}</span><span class="row nowrap"><button on:click=undo>"Undo"</button><button class="quiet dismiss" aria-label="Dismiss" on:click=move |_| is_dismissed.set(true)>"✕"</button></span></div>
                <details open=is_open><summary>"Your cluster is unchanged. How to change it"</summary>{steps(&last.fix)}{copy}</details>
                {earlier}
            </div>
        })
    })
}

fn steps(fix: &Fix) -> AnyView {
    let by_hand = |step: &String| view! { <p class="tight">"By hand: "{prose(step)}"."</p> };
    (fix.command.clone().map(command), fix.by_hand.iter().map(by_hand).collect_view()).into_any()
}
