//! Sends what is pasted, opened or dropped to the document where it belongs.

use leptos::prelude::*;
use leptos::task::spawn_local;
use podfit::internal::{EDITOR_BYTES, Request, Response, is_link, is_manifest_file};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use crate::document::{Document, Documents};
use crate::engine::{Failure, Worker};
use crate::{bridge, route, storage};

/// Returns whether the paste has been dealt with. If not, the editor inserts it.
pub fn paste(documents: Documents, doc: Document, text: &str, replaces_all: bool) -> bool {
    let own = documents.own();
    if text.is_empty() || doc.source.read_value().is_in_course() {
        return false;
    }
    if replaces_all && is_link(text) {
        route::go(&fragment(text));
        return true;
    }
    if text.len() > EDITOR_BYTES {
        if replaces_all && doc.is_own() {
            own.replace_text(String::new());
        }
        own.add_files(as_file(own, text).into_iter().collect());
        route::go_to_own_input();
        return true;
    }
    // Pasted over an example, it is the user's own input, unless there is one already that it would overwrite.
    if replaces_all && !doc.is_own() && untrack(|| own.is_empty()) {
        own.replace_text(with_unix_lines(text));
        own.fold_for(text);
        doc.start_again();
        bridge::focus_next_editor();
        route::go_to_own_input();
        return true;
    }
    if replaces_all {
        doc.forget_text();
        doc.fold_for(text);
    }
    false
}

/// Takes over what was put into the landing page before the app had arrived.
pub fn take_landing_text(documents: Documents) {
    let text = bridge::close_landing();
    spawn_local(async move {
        let files = listed(bridge::early_files()).await;
        if !files.is_empty() {
            open(documents, documents.own(), files);
        }
    });
    let Some(text) = text else { return };
    let own = documents.own();
    let extends = own.text.with_untracked(|known| text.contains(known.trim()));
    if !paste(documents, own, &text, !extends || untrack(|| own.is_empty())) {
        own.text.set(text);
    }
}

/// The files of a drop, once its folders have been walked.
pub async fn listed(files: js_sys::Promise) -> Vec<File> {
    let list = JsFuture::from(files).await.map(|list| js_sys::Array::from(&list)).unwrap_or_default();
    list.iter().map(JsCast::unchecked_into).collect()
}

/// Files are always the user's own input, whatever is on the screen. A saved diagnosis is a document of its own.
pub fn open(documents: Documents, shown: Document, files: Vec<File>) {
    let own = documents.own();
    shown.problem.set(None);
    spawn_local(async move {
        let (mut large, mut has_text, mut saved, mut refusals) = (Vec::new(), false, None, Vec::new());
        let is_in_folder = |file: &File| file.name().contains('/');
        let (files, others): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| !is_in_folder(file) || is_manifest_file(&file.name()));
        refusals.extend(passed_over(&others, files.is_empty()));
        for file in files {
            match if is_in_folder(&file) { Ok(None) } else { decode(&file).await } {
                Ok(Some(text)) if is_link(&text) => saved = Some(saved_file_route(&text)),
                Ok(Some(text)) if append(own, &text) => has_text = true,
                Ok(_) => large.push(file),
                Err(reason) => refusals.push(refusal(&file, &reason)),
            }
        }
        let is_own_changed = has_text || !large.is_empty();
        own.add_files(large);
        refusals.iter().for_each(|refusal| if is_own_changed { own } else { shown }.tell(refusal));
        if is_own_changed {
            route::go_to_own_input();
        }
        saved.iter().for_each(|fragment| route::go(fragment));
    });
}

/// Hidden files, such as those of git, go without saying.
fn passed_over(files: &[File], are_all: bool) -> Option<String> {
    let names: Vec<_> = files.iter().map(File::name).filter(|name| !name.contains("/.")).collect();
    match &names[..] {
        _ if are_all && !files.is_empty() => Some("The folder has no YAML or JSON file.".into()),
        [] => None,
        [only] => Some(format!("{only} was passed over, since it is no YAML or JSON file. To read it, drop it alone.")),
        [first, ..] => Some(format!(
            "{} files were passed over, since they are no YAML or JSON. The first is {first}.",
            names.len()
        )),
    }
}

/// Unlike other files, a release joins the document on the screen. Returns whether any of it did.
pub async fn add_release(doc: Document, files: Vec<File>) -> bool {
    doc.problem.set(None);
    let mut is_added = false;
    for file in files {
        match decode(&file).await {
            Ok(Some(text)) if is_link(&text) => doc.tell(&format!("{} is a saved link, not a manifest.", file.name())),
            Ok(Some(text)) if append(doc, &text) => is_added = true,
            Ok(_) if doc.is_own() => {
                doc.add_files(vec![file]);
                is_added = true;
            }
            Ok(_) => doc.tell(&format!("{} was not opened: it does not fit in the editor.", file.name())),
            Err(reason) => doc.tell(&refusal(&file, &reason)),
        }
    }
    is_added
}

fn refusal(file: &File, reason: &str) -> String {
    format!("{} was not opened: {}.", file.name(), reason.trim_end_matches('.'))
}

/// `None` for a file that is not for the editor.
async fn decode(file: &File) -> Result<Option<String>, String> {
    match Worker::Common.call_with_file(&Request::Decode, file, |_| ()).await {
        Ok(Response::Text(text)) => Ok(text),
        Err(Failure::Other(reason)) => Err(reason),
        _ => Err("the engine stopped on it".into()),
    }
}

/// Returns whether the editor had room for it.
fn append(doc: Document, text: &str) -> bool {
    let text = with_unix_lines(text);
    if doc.text.read_untracked().len() + text.len() > EDITOR_BYTES {
        return false;
    }
    doc.undo_rewriting_fixes();
    doc.fold_for(&text);
    doc.text.update(|own| *own = if own.trim().is_empty() { text } else { format!("{}\n---\n{text}", own.trim_end()) });
    true
}

/// As the editor holds it.
fn with_unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n")
}

/// Named so that it takes the place of no other large paste, except one that is waiting to be pasted again.
fn as_file(doc: Document, text: &str) -> Option<File> {
    let open = untrack(|| doc.file_list());
    let mut names = (1..).map(|nth| if nth == 1 { "Pasted text".into() } else { format!("Pasted text {nth}") });
    let name = names.find(|name: &String| open.iter().all(|file| file.0 != *name))?;
    File::new_with_str_sequence(&js_sys::Array::of1(&text.into()), &name).ok()
}

fn fragment(link: &str) -> String {
    format!("#/{}", link.trim().split_once("#/").unwrap_or_default().1.trim_start_matches("embed/"))
}

/// Where the tab cannot hold the file, its link does the same job.
fn saved_file_route(link: &str) -> String {
    storage::hold_saved_file(link).map_or_else(|| fragment(link), |id| format!("#/file/{id}"))
}
