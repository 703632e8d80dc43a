//! The right pane: the answer first, then fixes, then the evidence.

mod applied;
pub mod cycle;
mod empty;
mod fixes;
mod nodes;
mod notices;
mod picker;
pub mod picture;
mod sample;
mod scores;
mod simulation;
mod what_if;

use leptos::prelude::*;
use podfit::internal::Finding;
use wasm_bindgen::JsCast;

pub use notices::problem;

use crate::document::Document;
use crate::widgets::{awaiting_copy_button, bullets, command, fold, live, mark, prose, prose_with_terms};

pub fn answer_pane(doc: Document) -> AnyView {
    let has_answer = Memo::new(move |_| doc.diagnosis.read().is_some());
    let is_simulating = Memo::new(move |_| doc.is_simulating());
    let content = move || {
        let show = match () {
            () if is_simulating.get() => simulation::simulation,
            () if has_answer.get() => answer,
            () => empty::empty,
        };
        untrack(|| show(doc))
    };
    view! {
        <section class="answer" aria-label="Answer" aria-busy=move || doc.is_busy().to_string() tabindex="0">
            {notices::to_reopen(doc)}
            {problem(doc)}
            {notices::headline(doc)}
            {notices::rewritten_objects(doc)}
            {live(content)}
            {applied::applied(doc)}
        </section>
    }
    .into_any()
}

/// For when the button that had the focus is about to go.
fn show_from_top() {
    if let Ok(Some(pane)) = document().query_selector(".answer") {
        pane.set_scroll_top(0);
        pane.scroll_into_view();
        let _ = pane.unchecked_into::<web_sys::HtmlElement>().focus();
    }
}

fn answer(doc: Document) -> AnyView {
    let has_nodes = doc.evidence(|evidence| !evidence.matrix.rows.is_empty());
    let interactive = move || {
        has_nodes.get().then(|| {
            (
                fold("Step through the scheduling cycle", move || cycle::stepper(doc)),
                fold("What if…", move || what_if::panel(doc)),
            )
        })
    };
    view! {
        {picker::from_sender(doc)}
        {picker::picker(doc)}
        {what_if::changes(doc)}
        {sample::reminder(doc)}
        {verdict(doc, true)}
        {fixes::fixes(doc)}
        {sample::offer(doc)}
        {missing(doc)}
        {replicas(doc)}
        {nodes::nodes(doc)}
        {said(doc)}
        {scores::scores(doc)}
        {live(interactive)}
    }
    .into_any()
}

/// `linked` adds the ways into the input, the lessons and the documentation.
pub fn verdict(doc: Document, linked: bool) -> AnyView {
    let heading = doc.part(|diagnosis| Some((diagnosis.name(), diagnosis.verdict.clone(), diagnosis.tone())));
    let (findings, assumptions) = (doc.part(|d| d.findings.clone()), doc.part(|d| d.assumptions.clone()));
    let has_fix = Memo::new(move |_| doc.own_fix().is_some());
    let finding = move |(position, finding): (usize, Finding)| {
        let Finding { text, places, lesson, docs, .. } = finding;
        let has_places = !places.is_empty();
        let reveal = move |_| {
            doc.question.update(|question| question.finding = position);
            doc.revealed.set(places.clone());
        };
        let links = linked.then(|| {
            view! {
                <span class="finding-links">
                    {live(move || (position == 0).then(|| awaiting_copy_button(if has_fix.get() { "Copy the problem and fix as a reply" } else { "Copy as a reply" }, "reply", move || doc.reply())))}
                    {has_places.then(|| view! { <button class="link" on:click=reveal>"Show in the input"</button> })}
                    {(!lesson.is_empty()).then(|| view! { <a href=format!("#/learn/{lesson}")>"Lesson"</a> })}
                    <a href=docs target="_blank" rel="noopener noreferrer">"Kubernetes docs"</a>
                </span>
            }
        });
        view! { <p class="finding" class:root=position == 0>{if position == 0 { prose_with_terms(&text) } else { prose(&text) }}" "{links}</p> }
    };
    let assumed = move || {
        Some(assumptions.get())
            .filter(|all| !all.is_empty())
            .map(|all| view! { <p class="assumed"><strong>"Assumed: "</strong>{prose(&all.join(" "))}</p> })
    };
    view! {
        <div class="verdict">
            <h2 role="heading" aria-live="polite">
                {live(move || heading.get().map(|(name, verdict, tone)| view! { <span aria-hidden="true">{mark(tone)}</span><span><span class="subject">{name}</span>" "<span class="outcome-words">{verdict}</span></span> }))}
            </h2>
            {live(move || findings.get().into_iter().enumerate().map(finding).collect_view())}
            {live(assumed)}
        </div>
    }
    .into_any()
}

fn missing(doc: Document) -> impl IntoView {
    let missing = doc.part(|diagnosis| diagnosis.missing.clone());
    live(move || {
        (!missing.read().is_empty()).then(|| view! {
            <section class="panel">
                <h3>"To find out more"</h3>
                {missing.get().into_iter().map(|missing| view! { <p class="muted tight">{prose(&missing.what)}</p>{command(missing.command)} }).collect_view()}
            </section>
        })
    })
}

fn replicas(doc: Document) -> impl IntoView {
    let (replicas, capacity) =
        (doc.part(|d| d.replicas.clone().filter(|replicas| replicas.wanted > 1)), doc.part(|d| d.capacity.clone()));
    live(move || {
        let (replicas, capacity) = (replicas.get(), capacity.get());
        (replicas.is_some() || !capacity.is_empty()).then(|| view! { <section class="panel"><h3>"Capacity"</h3>{replicas.map(picture::replicas)}{bullets(capacity)}</section> })
    })
}

fn said(doc: Document) -> impl IntoView {
    let (message, event) =
        (doc.part(|diagnosis| diagnosis.message.clone()), doc.evidence(|evidence| evidence.event.clone()));
    let part = |part: podfit::internal::EventPart| {
        view! {
            <li class:blocker=part.is_blocker>
                <span class="count">{part.count.map_or("all".into(), |count| count.to_string())}</span>
                <span><code>{part.words}</code><br />{prose(&part.meaning)}{part.is_blocker.then(|| view! { " "<strong>"The likely blocker."</strong> })}</span>
            </li>
        }
    };
    let decoded = move || {
        (event.read().len() > 1).then(|| view! {
        <section class="panel"><h3>"The scheduler's message, reason by reason"</h3><ul class="plain event">{event.get().into_iter().map(part).collect_view()}</ul></section>
    })
    };
    let simulated = move || {
        message.get().map(|message| view! { <section class="panel"><h3>"What Kubernetes would say"</h3><p class="message">{message}</p></section> })
    };
    (live(decoded), live(simulated))
}
