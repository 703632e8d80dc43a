//! The course, its lessons, and exercises made from a paste.

mod challenge;
mod prediction;

use leptos::prelude::*;
use leptos::task::spawn_local;
use podfit::internal::{Opened, Question, Request, Response};

use crate::content::{CONTENT, Lesson};
use crate::storage;
use crate::widgets::{fold, live};
use crate::workspace::Workspace;

pub fn course() -> AnyView {
    let finished = storage::finished_lessons();
    let is_done = |lesson: &Lesson| finished.contains(&lesson.slug);
    let done = CONTENT.lessons.iter().filter(|lesson| is_done(lesson)).count();
    let next = CONTENT.lessons.iter().find(|lesson| !is_done(lesson));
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
                <span class="muted">{format!("{done} of {} done. Progress stays in this browser.", CONTENT.lessons.len())}</span>
            </p>
            <ol class="plain cards course">{CONTENT.lessons.iter().enumerate().map(entry).collect_view()}</ol>
        </main>
    }
    .into_any()
}

fn whole_cluster(text: &str) -> Opened {
    Opened { text: text.into(), question: Question { complete: true, ..Question::default() } }
}

pub fn lesson(slug: &str) -> AnyView {
    let Some(position) = CONTENT.lessons.iter().position(|lesson| lesson.slug == slug) else { return course() };
    let lesson = &CONTENT.lessons[position];
    let (workspace, has_guessed) = (Workspace::new(true, whole_cluster(&lesson.cluster)), RwSignal::new(false));
    view! {
        <main class="page">
            <p class="muted tight"><a href="#/learn">"All lessons"</a>{format!(" · Lesson {} of {}", position + 1, CONTENT.lessons.len())}</p>
            <h2>{lesson.title.as_str()}</h2>
            <div class="lesson-text" inner_html=lesson.html.as_str()></div>
            {prediction::prediction(workspace, has_guessed)}
            {live(move || has_guessed.get().then(|| untrack(|| challenge::challenge(lesson, CONTENT.lessons.get(position + 1)))))}
            <p class="muted"><a href=format!("#/lesson-cluster/{}", lesson.slug)>"Open this cluster in Diagnose"</a></p>
        </main>
    }
    .into_any()
}

pub fn exercise(link: String) -> AnyView {
    let (workspace, has_guessed) = (Workspace::new(true, Opened::default()), RwSignal::new(false));
    let request = Request::Open { link: link.clone() };
    spawn_local(async move {
        if let Some(Response::Opened(opened)) = workspace.call(&request).await.filter(|_| !workspace.text.is_disposed())
        {
            workspace.load(opened);
        }
    });
    view! {
        <main class="page">
            <h2>"Exercise"</h2>
            {fold("The input", move || view! { <pre class="contents" tabindex="0">{live(move || workspace.text.get())}</pre> }.into_any())}
            {prediction::prediction(workspace, has_guessed)}
            {live(move || has_guessed.get().then(|| view! { <p><a href=link.clone()>"Open the full diagnosis"</a></p> }))}
        </main>
    }
    .into_any()
}
