//! Solve it by editing the YAML. The engine judges every change.

use leptos::prelude::*;
use leptos::task::spawn_local;
use podfit::internal::{Judgement, Request, Response};

use crate::content::Lesson;
use crate::document::{Documents, Source};
use crate::widgets::{live, prose};

pub fn challenge(documents: Documents, lesson: &'static Lesson, next: Option<&'static Lesson>) -> AnyView {
    let doc = documents.get(Source::Challenge(lesson.slug.clone()));
    let (judgement, hints) = (RwSignal::new(None::<Judgement>), RwSignal::new(0));
    Effect::new(move || {
        if !doc.is_open() {
            return;
        }
        let request =
            Request::Judge { goal: lesson.goal.clone(), start: lesson.cluster.clone(), attempt: doc.text.get() };
        spawn_local(async move {
            if let Some(Response::Judgement(judged)) = doc.call(&request).await {
                if judged.solved {
                    crate::storage::finish_lesson(&lesson.slug);
                }
                judgement.try_set(Some(judged));
            }
        });
    });
    let onward = move || {
        let (address, label) = next.map_or(("#/".into(), "Finish"), |next| (format!("#/learn/{}", next.slug), "Next"));
        view! { <a class="button primary" href=address>{label}</a> }
    };
    let judged = Memo::new(move |_| judgement.get().filter(|_| doc.is_edited()));
    let is_solved = move || judged.read().as_ref().is_some_and(|judged| judged.solved);
    let status = move || match judged.get() {
        None => view! { <p class="muted">"Edit the YAML below. The result shows here as you type."</p> }.into_any(),
        Some(Judgement { solved, text }) => view! {
            <p><strong>{if solved { "Solved. " } else { "Not yet. " }}</strong>{prose(&text)}</p>
        }
        .into_any(),
    };
    view! {
        <section class="panel challenge">
            <h3>"Challenge"</h3>
            <p>{prose(&lesson.challenge)}</p>
            <div class="notice judgement" class:done=is_solved class:idle=move || judged.read().is_none()>
                <div role="status" tabindex="0">{live(status)}</div>
                {live(move || is_solved().then(onward))}
            </div>
            {crate::editor::editor(documents, doc)}
            <ol class="hints" aria-live="polite">{live(move || lesson.hints.iter().take(hints.get()).map(|hint| view! { <li>{prose(hint)}</li> }).collect_view())}</ol>
            <div class="row">
                <button disabled=move || { hints.get() >= lesson.hints.len() } on:click=move |_| *hints.write() += 1>"Show a hint"</button>
                <button class="quiet" on:click=move |_| doc.start_again()>"Start again"</button>
            </div>
        </section>
    }
    .into_any()
}
