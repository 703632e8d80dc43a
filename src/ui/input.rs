//! The left pane: the editor, files, and what was read.

use leptos::prelude::*;
use leptos::task::spawn_local;
use podfit::internal::{Note, Severity};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DragEvent, HtmlInputElement};

use crate::widgets::{live, percent, prose};
use crate::workspace::Workspace;
use crate::{bridge, files};

/// Lines around the evidence in a file that is not in the editor.
const CONTEXT: u32 = 6;

pub fn input_pane(workspace: Workspace) -> AnyView {
    let is_dragging = RwSignal::new(false);
    let dropped = move |event: DragEvent| {
        is_dragging.set(false);
        let Some(transfer) =
            event.data_transfer().filter(|transfer| transfer.files().is_some_and(|list| list.length() > 0))
        else {
            return;
        };
        event.prevent_default();
        let listing = JsFuture::from(bridge::dropped_files(&transfer));
        spawn_local(async move {
            let list = listing.await.map(|list| js_sys::Array::from(&list)).unwrap_or_default();
            files::open(workspace, list.iter().map(JsCast::unchecked_into).collect());
        });
    };
    let listeners = [
        window_event_listener(leptos::ev::drop, dropped),
        window_event_listener(leptos::ev::dragleave, move |_| is_dragging.set(false)),
        window_event_listener(leptos::ev::dragover, move |event| {
            event.prevent_default();
            is_dragging.set(true);
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(|listener| listener.remove()));
    let chosen = move |event| {
        let input: HtmlInputElement = event_target(&event);
        files::open(
            workspace,
            input.files().map_or_else(Vec::new, |list| (0..list.length()).filter_map(|nth| list.get(nth)).collect()),
        );
        input.set_value("");
    };
    let clear = move |_| {
        files::close_all(workspace);
        workspace.load(Default::default());
    };
    let set_complete =
        move |event| workspace.question.update(|question| question.complete = event_target_checked(&event));
    view! {
        <section class="input" class:dragging=is_dragging aria-label="Input">
            <div class="toolbar">
                <label class="button">"Open files"<input class="hidden" type="file" multiple on:change=chosen /></label>
                <button class="quiet" on:click=clear>"Clear"</button>
                <label class="switch" title="Takes whatever the input does not show as absent, rather than unknown.">
                    <input type="checkbox" prop:checked=move || workspace.question.read().complete on:change=set_complete />
                    "This is my whole cluster"
                </label>
            </div>
            {streamed_files(workspace)}
            {crate::editor::editor(workspace)}
            {excerpt(workspace)}
        </section>
    }
    .into_any()
}

fn streamed_files(workspace: Workspace) -> impl IntoView {
    let summary = move || {
        let open = workspace.files.read();
        let size = open.iter().map(|file| file.size()).sum::<f64>() / 1e6;
        match (&*workspace.progress.read(), &open[..]) {
            (Some((name, share)), _) => {
                format!("Reading {name}: {}", percent(*share).split('.').next().unwrap_or_default().to_owned() + "%")
            }
            (None, [only]) => format!("{} ({size:.0} MB) is loaded. What you type below is added to it.", only.name()),
            (None, all) => {
                format!("{} files ({size:.0} MB) are loaded. What you type below is added to them.", all.len())
            }
        }
    };
    let has_files = Memo::new(move |_| !workspace.files.read().is_empty());
    live(move || {
        has_files.get().then(|| view! {
            <div class="files">
                <span>{live(summary)}</span>
                {live(move || workspace.progress.get().map(|(_, share)| view! { <progress aria-label="Reading" value=share></progress> }))}
                <button class="quiet" on:click=move |_| files::close_all(workspace)>
                    {live(move || if workspace.progress.read().is_some() { "Cancel" } else { "Close" })}
                </button>
            </div>
        })
    })
}

/// The lines behind the evidence, when they are in a streamed file.
fn excerpt(workspace: Workspace) -> impl IntoView {
    let lines = LocalResource::new(move || {
        let mut places: Vec<_> = workspace.revealed.get().into_iter().filter(|place| place.file > 0).take(2).collect();
        places.dedup();
        let files = workspace.files.get();
        async move {
            let mut excerpts = Vec::new();
            for place in places {
                let (file, first) =
                    (files.get(usize::from(place.file) - 1)?, place.line.saturating_sub(CONTEXT).max(1));
                let text = JsFuture::from(bridge::excerpt(file, first, place.end_line.min(place.line + 40) + CONTEXT))
                    .await
                    .ok()?
                    .as_string()?;
                excerpts.push((file.name(), place, first, text));
            }
            Some(excerpts)
        }
    });
    live(move || {
        let render = |(name, place, first, text): (String, podfit::internal::Place, u32, String)| {
            let line = |(number, text): (u32, &str)| view! { <span class:highlighted=(place.line..=place.end_line).contains(&number)>{format!("{text}\n")}</span> };
            view! { <figure class="excerpt"><figcaption>{format!("{name}, line {}", place.line)}</figcaption><pre tabindex="0">{(first..).zip(text.lines()).map(line).collect_view()}</pre></figure> }
        };
        lines.get().flatten().unwrap_or_default().into_iter().map(render).collect_view()
    })
}

pub fn notes(workspace: Workspace) -> impl IntoView {
    let notes = Memo::new(move |_| workspace.report.get().map(|report| report.notes.clone()).unwrap_or_default());
    let note = move |Note { severity, text, at, .. }: Note| {
        let (class, word) = match severity {
            Severity::Error => ("bad", "Error"),
            Severity::Warning => ("unsure", "Warning"),
            Severity::Info => ("", "Note"),
        };
        view! { <li><button class=format!("link {class}") on:click=move |_| workspace.revealed.set(vec![at])>{format!("{word}, line {}", at.line)}</button>" "{prose(&text)}</li> }
    };
    live(move || {
        (!notes.read().is_empty()).then(|| view! { <ul class="plain notes" aria-label="Notes on the input">{notes.get().into_iter().map(note).collect_view()}</ul> })
    })
}

pub fn reading_summary(workspace: Workspace, lasting: RwSignal<bool>) -> AnyView {
    let read = move || {
        let report =
            workspace.report.get().filter(|report| !report.read.is_empty() || !report.not_needed.is_empty())?;
        let unneeded = if report.not_needed.is_empty() {
            String::new()
        } else {
            format!(" Not needed: {}.", report.not_needed.join(", "))
        };
        let read = if report.read.is_empty() { "nothing about scheduling".into() } else { report.read.join(", ") };
        Some(
            view! { <p>{prose(&format!("Read {read}.{unneeded} {}", report.version_note.clone().unwrap_or_default()))}</p> },
        )
    };
    view! {
        <section class="reading" aria-label="What was read" tabindex="0">
            {notes(workspace)}
            {live(read)}
            <label class="switch">
                <input type="checkbox" prop:checked=lasting on:change=move |event| lasting.set(event_target_checked(&event)) />
                "Keep this input after the tab closes"
            </label>
        </section>
    }
    .into_any()
}
