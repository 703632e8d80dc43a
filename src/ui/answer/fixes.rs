use leptos::prelude::*;
use leptos::task::spawn_local;
use podfit::internal::{Fix, Request, Response};

use crate::widgets::{command, prose};
use crate::workspace::Workspace;

pub fn fixes(workspace: Workspace) -> impl IntoView {
    let fixes = workspace.part(|diagnosis| diagnosis.fixes.clone());
    let advice = workspace.part(|diagnosis| diagnosis.advice.clone());
    let advice = move || {
        advice.get().map(|advice| view! { <section class="panel"><h3>"What usually helps"</h3><p class="advice">{prose(&advice)}</p></section> })
    };
    let checked = move || {
        let listed =
            fixes.get().into_iter().enumerate().map(|(position, own)| fix(workspace, position, own)).collect_view();
        (!fixes.read().is_empty())
            .then(|| view! { <section class="panel"><h3>"Fixes"</h3><ol class="plain fixes">{listed}</ol></section> })
    };
    (checked, advice)
}

fn fix(workspace: Workspace, position: usize, fix: Fix) -> AnyView {
    let title = fix.title.clone();
    let apply = move |_| {
        let (question, title) = (workspace.pinned_question(), title.clone());
        let request = Request::Fix { text: workspace.text.get_untracked(), question: question.clone(), position };
        spawn_local(async move {
            if let Some(Response::Text(Some(text))) = workspace.call(&request).await {
                workspace.question.set(question);
                workspace.text.set(text.clone());
                workspace.applied.set(Some((title, text)));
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
                <button class:primary=position == 0 aria-label=format!("Apply fix {}", position + 1) on:click=apply>"Apply"</button>
            </div>
            <details open=position == 0>
                <summary>"Details and command"</summary>
                <p class="tight">"Cost: "{prose(&fix.cost)}</p>
                <pre class="diff" tabindex="0">{without_repeats(&fix.diff).lines().take(200).map(line).collect_view()}</pre>
                {fix.command.map(command)}
            </details>
        </li>
    }
    .into_any()
}

/// Replicas all get the same change, which is shown once.
fn without_repeats(diff: &str) -> String {
    let (mut seen, mut shown, mut repeats) = (Vec::new(), String::new(), 0);
    for hunk in diff.split("\n@@").map(|hunk| hunk.split_once('\n').map_or("", |(_, lines)| lines)) {
        let change: String =
            hunk.lines().filter(|line| line.starts_with(['+', '-'])).flat_map(str::split_whitespace).collect();
        if seen.contains(&change) {
            repeats += 1;
        } else {
            shown += &format!("@@\n{}\n", hunk.trim_end());
            seen.push(change);
        }
    }
    if repeats > 0 { format!("{shown}⋯ and the same in {repeats} more") } else { shown }
}

/// Offers to undo a fix for as long as it is the last change.
pub fn applied(workspace: Workspace) -> impl IntoView {
    let undo = move |_| workspace.editor.get_value().iter().for_each(|editor| editor.undo());
    move || {
        let (title, _) = workspace.applied.get().filter(|(_, text)| *workspace.text.read() == *text)?;
        Some(
            view! { <p class="notice done row spread nowrap" role="status"><span>"Applied to the input: "{prose(&title)}</span><button on:click=undo>"Undo"</button></p> },
        )
    }
}
