use leptos::html::Div;
use leptos::prelude::*;
use podfit::internal::{Place, Verdict};
use serde_json::json;
use wasm_bindgen::prelude::Closure;

use crate::bridge::Editor;
use crate::document::{Document, Documents};
use crate::intake;
use crate::widgets::live;

/// There is no editor until the document has its text, which would otherwise overwrite what was typed.
pub fn editor(documents: Documents, doc: Document) -> impl IntoView {
    let is_open = Memo::new(move |_| doc.is_open());
    live(move || {
        if is_open.get() {
            untrack(|| mounted(documents, doc))
        } else {
            view! { <div class="editor"></div> }.into_any()
        }
    })
}

fn create(documents: Documents, doc: Document) -> Editor {
    let changed = Closure::<dyn Fn(String)>::new(move |text| doc.edit(text));
    let pasted = Closure::<dyn Fn(String, bool) -> bool>::new(move |text: String, replaces_all| {
        intake::paste(documents, doc, &text, replaces_all)
    });
    Editor::new(&doc.text.get_untracked(), &changed.into_js_value(), &pasted.into_js_value())
}

/// Keeps CodeMirror and the document's text the same, and marks lines in it.
fn mounted(documents: Documents, doc: Document) -> AnyView {
    let host = NodeRef::<Div>::new();
    let editor = doc.editor.write_value().get_or_insert_with(|| create(documents, doc)).clone();
    let with_editor = move |act: &dyn Fn(&Editor)| doc.editor.get_value().iter().for_each(act);
    host.on_load(move |host| editor.mount(&host));
    Effect::new(move || {
        let text = doc.text.get();
        with_editor(&|editor| editor.set_text(&text));
    });
    Effect::new(move || {
        let Some(report) = doc.report.get() else { return };
        let notes: Vec<_> = report.notes.iter().filter(|note| note.at.file == 0).collect();
        with_editor(&|editor| editor.annotate(&json!({"notes": notes, "regions": report.regions}).to_string()));
    });
    Effect::new(move || {
        let (revealed, selected) = (doc.revealed.get(), doc.question.read().finding);
        let of_finding = || {
            // Marks read as warnings, so good news has none until they are asked for.
            let diagnosis = doc.diagnosis.get().filter(|diagnosis| diagnosis.tone() != Verdict::Fits)?;
            Some(diagnosis.findings.get(selected)?.places.clone())
        };
        let places: Vec<Place> = if revealed.is_empty() { of_finding().unwrap_or_default() } else { revealed.clone() };
        let own: Vec<_> = places.iter().filter(|place| place.file == 0).collect();
        with_editor(&|editor| editor.highlight(&json!(own).to_string(), !revealed.is_empty()));
    });
    view! { <div class="editor" node_ref=host></div> }.into_any()
}
