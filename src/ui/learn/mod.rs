//! The course, its lessons, and exercises made from a paste.

mod challenge;
mod prediction;

use leptos::prelude::*;

use crate::content::{self, Lesson};
use crate::document::{Documents, Source};
use crate::storage;
use crate::widgets::{fold, live};

pub fn course() -> AnyView {
    with_lessons(contents)
}

pub fn lesson(documents: Documents, slug: String) -> AnyView {
    with_lessons(move |lessons| match lessons.iter().position(|lesson| lesson.slug == slug) {
        Some(position) => lesson_page(documents, lessons, position),
        None => contents(lessons),
    })
}

fn with_lessons(page: impl Fn(&'static [Lesson]) -> AnyView + Send + 'static) -> AnyView {
    let lessons = LocalResource::new(content::lessons);
    live(move || match lessons.get() {
        None => {
            view! { <main class="page"><p class="muted" role="status">"Loading the lessons…"</p></main> }.into_any()
        }
        Some(Err(problem)) => {
            view! { <main class="page"><p class="notice" role="alert">{problem}</p></main> }.into_any()
        }
        Some(Ok(lessons)) => untrack(|| page(lessons)),
    })
    .into_any()
}

fn contents(lessons: &'static [Lesson]) -> AnyView {
    let finished = storage::finished_lessons();
    let is_done = |lesson: &Lesson| finished.contains(&lesson.slug);
    let done = lessons.iter().filter(|lesson| is_done(lesson)).count();
    let next = lessons.iter().find(|lesson| !is_done(lesson));
    let entry = |(position, lesson): (usize, &'static Lesson)| {
        view! {
            <li><a href=format!("#/learn/{}", lesson.slug)><span class="number">{position + 1}</span>{lesson.title.as_str()}{is_done(lesson).then(|| view! { <span class="good done-mark">"✓ Done"</span> })}</a></li>
        }
    };
    view! {
        <main class="page">
            <h2>"How pods find their nodes"</h2>
            <p class="lead">"Short lessons on a real simulator. In each you predict where a pod goes, see why, and then fix a cluster yourself. All of them take about an hour."</p>
            <p class="row">
                {next.map(|lesson| view! { <a class="button primary" href=format!("#/learn/{}", lesson.slug)>{if done == 0 { "Start" } else { "Continue" }}</a> })}
                <span class="muted">{format!("{done} of {} done. Progress stays in this browser.", lessons.len())}</span>
            </p>
            <ol class="plain cards course">{lessons.iter().enumerate().map(entry).collect_view()}</ol>
        </main>
    }
    .into_any()
}

fn lesson_page(documents: Documents, lessons: &'static [Lesson], position: usize) -> AnyView {
    let lesson = &lessons[position];
    let (doc, has_guessed) = (documents.get(Source::Prediction(lesson.slug.clone())), RwSignal::new(false));
    view! {
        <main class="page">
            <p class="muted tight"><a href="#/learn">"All lessons"</a>{format!(" · Lesson {} of {}", position + 1, lessons.len())}</p>
            <h2>{lesson.title.as_str()}</h2>
            <div class="lesson-text" inner_html=lesson.html.as_str()></div>
            {prediction::prediction(doc, has_guessed)}
            {live(move || has_guessed.get().then(|| untrack(|| challenge::challenge(documents, lesson, lessons.get(position + 1)))))}
            <p class="muted"><a href=format!("#/lesson-cluster/{}", lesson.slug)>"Open this cluster in Diagnose"</a></p>
        </main>
    }
    .into_any()
}

pub fn exercise(documents: Documents, link: String) -> AnyView {
    let (doc, has_guessed) = (documents.get(Source::Exercise(link.clone())), RwSignal::new(false));
    view! {
        <main class="page">
            <h2>"Exercise"</h2>
            {fold("The input", move || view! { <pre class="contents" tabindex="0">{live(move || doc.text.get())}</pre> }.into_any())}
            {prediction::prediction(doc, has_guessed)}
            {live(move || has_guessed.get().then(|| view! { <p><a href=link.clone()>"Open the full diagnosis"</a></p> }))}
        </main>
    }
    .into_any()
}
