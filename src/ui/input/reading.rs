//! What was read, the notes on it, and whether the browser keeps it.

use leptos::prelude::*;
use podfit::internal::{Note, Severity};

use crate::document::{Document, Saved};
use crate::storage;
use crate::widgets::{live, prose};

fn notes(doc: Document) -> impl IntoView {
    let notes = Memo::new(move |_| doc.report.get().map(|report| report.notes.clone()).unwrap_or_default());
    let note = move |Note { severity, text, at, .. }: Note| {
        let (class, word) = match severity {
            Severity::Error => ("bad", "Error"),
            Severity::Warning => ("unsure", "Warning"),
            Severity::Info => ("", "Note"),
        };
        let file =
            doc.report.read_untracked().as_ref().and_then(|report| report.files.get(usize::from(at.file)).cloned());
        let parts =
            [Some(word.into()), file.filter(|_| at.file > 0), (at.line > 0).then(|| format!("line {}", at.line))];
        let label = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
        view! { <li><button class=format!("link {class}") on:click=move |_| doc.revealed.set(vec![at])>{label}</button>" "{prose(&text)}</li> }
    };
    live(move || {
        (!notes.read().is_empty()).then(|| view! { <ul class="plain notes" aria-label="Notes on the input">{notes.get().into_iter().map(note).collect_view()}</ul> })
    })
}

pub fn reading_summary(doc: Document) -> AnyView {
    let read = move || {
        let report = doc.report.get().filter(|report| !report.read.is_empty() || !report.not_needed.is_empty())?;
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
            {notes(doc)}
            {live(read)}
            {doc.is_own().then(|| keep_switch(doc))}
        </section>
    }
    .into_any()
}

fn keep_switch(doc: Document) -> AnyView {
    let others = move || {
        doc.is_kept.track();
        let others = storage::other_kept_inputs();
        let address = format!("#/kept/{}", others.first()?);
        let label = match others.len() {
            1 => "One other input is kept: open it in a new tab".into(),
            count => format!("{count} other inputs are kept: open the next in a new tab"),
        };
        Some(view! { <a href=address target="_blank" rel="noopener">{label}</a> })
    };
    view! {
        <div class="row">
            <label class="switch">
                <input type="checkbox" prop:checked=doc.is_kept on:change=move |event| doc.is_kept.set(event_target_checked(&event)) />
                "Keep this input after the tab closes"
            </label>
            {live(others)}
        </div>
    }
    .into_any()
}

pub fn storage_warning(doc: Document) -> impl IntoView {
    let warning = Memo::new(move |_| match doc.saved.get() {
        Saved::Whole => None,
        Saved::WithoutFixes => Some("The browser has no room for the applied fixes, so a reload will undo them."),
        Saved::NotKept => Some("The browser has no room to keep this text after the tab closes."),
        Saved::WithoutText => Some("The browser cannot store this text, so a reload will lose it."),
    });
    live(move || warning.get().map(|warning| view! { <p class="strip warning" role="status">{warning}</p> }))
}
