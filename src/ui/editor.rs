use leptos::html::Div;
use leptos::prelude::*;
use podfit::internal::{EDITOR_BYTES, Place, Verdict};
use serde_json::json;
use wasm_bindgen::prelude::Closure;
use web_sys::File;

use crate::bridge::Editor;
use crate::workspace::Workspace;

/// Keeps CodeMirror and the workspace's text the same, and marks lines in it.
pub fn editor(workspace: Workspace) -> AnyView {
    let host = NodeRef::<Div>::new();
    let with_editor = move |act: &dyn Fn(&Editor)| {
        host.track();
        workspace.editor.get_value().iter().for_each(act);
    };
    host.on_load(move |host| {
        let changed = Closure::<dyn Fn(String)>::new(move |text| workspace.edit(text));
        let too_large = Closure::<dyn Fn(File)>::new(move |file| crate::files::open(workspace, vec![file]));
        let editor = Editor::new(&host, EDITOR_BYTES, &changed.into_js_value(), &too_large.into_js_value());
        editor.set_text(&workspace.text.get_untracked());
        workspace.editor.set_value(Some(editor));
    });
    on_cleanup(move || workspace.editor.try_update_value(Option::take).flatten().iter().for_each(Editor::destroy));
    Effect::new(move || {
        let text = workspace.text.get();
        with_editor(&|editor| editor.set_text(&text));
    });
    Effect::new(move || {
        let Some(report) = workspace.report.get() else { return };
        let notes: Vec<_> = report.notes.iter().filter(|note| note.at.file == 0).collect();
        with_editor(&|editor| editor.annotate(&json!({"notes": notes, "regions": report.regions}).to_string()));
    });
    Effect::new(move || {
        let (revealed, selected) = (workspace.revealed.get(), workspace.question.read().finding);
        let of_finding = || {
            // Marks read as warnings, so good news has none until they are asked for.
            let diagnosis = workspace.diagnosis.get().filter(|diagnosis| diagnosis.tone() != Verdict::Fits)?;
            Some(diagnosis.findings.get(selected)?.places.clone())
        };
        let places: Vec<Place> = if revealed.is_empty() { of_finding().unwrap_or_default() } else { revealed.clone() };
        let own: Vec<_> = places.iter().filter(|place| place.file == 0).collect();
        with_editor(&|editor| editor.highlight(&json!(own).to_string(), !revealed.is_empty()));
    });
    view! { <div class="editor" node_ref=host></div> }.into_any()
}
