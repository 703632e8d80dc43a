//! The lines behind the evidence, when they are in a file that is not in the editor.

use leptos::prelude::*;
use podfit::internal::Place;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use crate::bridge;
use crate::document::Document;
use crate::widgets::live;

/// Lines around the evidence.
const CONTEXT: u32 = 6;
const MOST_LINES: u32 = 40;
const MOST_PLACES: usize = 2;

#[derive(Clone)]
struct Excerpt {
    name: String,
    place: Place,
    /// The number of the first line, and the lines. A file inside an archive cannot be read again on its own.
    lines: Option<(u32, String)>,
}

pub fn excerpts(doc: Document) -> impl IntoView {
    let excerpts = LocalResource::new(move || {
        let mut places: Vec<_> = doc.revealed.get().into_iter().filter(|at| at.file > 0).take(MOST_PLACES).collect();
        places.dedup();
        let named = |place: Place| {
            let name = doc.report.read_untracked().as_ref()?.files.get(usize::from(place.file))?.clone();
            let file = doc.files.read().iter().find(|file| file.name() == name).cloned();
            Some((place, name, file))
        };
        let named: Vec<_> = places.into_iter().filter_map(named).collect();
        async move {
            let mut excerpts = Vec::new();
            for (place, name, file) in named {
                excerpts.push(Excerpt { name, place, lines: lines_around(file, place).await });
            }
            excerpts
        }
    });
    live(move || excerpts.get().unwrap_or_default().into_iter().map(figure).collect_view())
}

async fn lines_around(file: Option<File>, place: Place) -> Option<(u32, String)> {
    let (first, last) =
        (place.line.saturating_sub(CONTEXT).max(1), place.end_line.min(place.line + MOST_LINES) + CONTEXT);
    let file = file.filter(|_| place.line > 0)?;
    Some((first, JsFuture::from(bridge::excerpt(&file, first, last)).await.ok()?.as_string()?))
}

fn figure(Excerpt { name, place, lines }: Excerpt) -> AnyView {
    let line = |(number, text): (u32, &str)| view! { <span class:highlighted=(place.line..=place.end_line).contains(&number)>{format!("{text}\n")}</span> };
    let lines = lines
        .map(|(first, text)| view! { <pre tabindex="0">{(first..).zip(text.lines()).map(line).collect_view()}</pre> });
    view! { <figure class="excerpt"><figcaption>{format!("{name}, line {}", place.line)}</figcaption>{lines}</figure> }
        .into_any()
}
