//! The right pane: the answer first, then fixes, then the evidence.

pub mod cycle;
mod empty;
mod fixes;
mod nodes;
mod picker;
pub mod picture;
mod sample;
mod scores;
mod what_if;

use leptos::prelude::*;
use podfit::internal::Finding;

use crate::widgets::{bullets, command, copy_button, fold, live, mark, prose, prose_with_terms};
use crate::workspace::Workspace;

pub fn answer_pane(workspace: Workspace) -> AnyView {
    let has_answer = Memo::new(move |_| workspace.diagnosis.read().is_some());
    let content = move || if has_answer.get() { untrack(|| answer(workspace)) } else { empty::empty(workspace) };
    view! { <section class="answer" aria-label="Answer" tabindex="0">{problem(workspace)}{live(content)}{fixes::applied(workspace)}</section> }.into_any()
}

pub fn problem(workspace: Workspace) -> impl IntoView {
    live(move || {
        workspace.problem.get().map(|problem| view! {
            <p class="notice row spread nowrap" role="alert"><span>{problem}</span><button class="quiet" on:click=move |_| workspace.problem.set(None)>"Dismiss"</button></p>
        })
    })
}

fn answer(workspace: Workspace) -> AnyView {
    let has_nodes = workspace.evidence(|evidence| !evidence.matrix.rows.is_empty());
    let interactive = move || {
        has_nodes.get().then(|| {
            (
                fold("Step through the scheduling cycle", move || cycle::stepper(workspace)),
                fold("What if…", move || what_if::panel(workspace)),
            )
        })
    };
    view! {
        {picker::from_sender(workspace)}
        {picker::picker(workspace)}
        {what_if::changes(workspace)}
        {sample::reminder(workspace)}
        {verdict(workspace, true)}
        {fixes::fixes(workspace)}
        {sample::offer(workspace)}
        {missing(workspace)}
        {replicas(workspace)}
        {nodes::nodes(workspace)}
        {said(workspace)}
        {scores::scores(workspace)}
        {live(interactive)}
    }
    .into_any()
}

/// `linked` adds the ways into the input, the lessons and the documentation.
pub fn verdict(workspace: Workspace, linked: bool) -> AnyView {
    let heading = workspace.part(|diagnosis| Some((diagnosis.name(), diagnosis.verdict.clone(), diagnosis.tone())));
    let (findings, assumptions) = (workspace.part(|d| d.findings.clone()), workspace.part(|d| d.assumptions.clone()));
    let reply = move || untrack(|| workspace.own_fix()).map_or_else(|| workspace.reply(0), |applied| applied.reply);
    let has_fix = Memo::new(move |_| workspace.own_fix().is_some());
    let finding = move |(position, finding): (usize, Finding)| {
        let Finding { text, places, lesson, docs, .. } = finding;
        let has_places = !places.is_empty();
        let reveal = move |_| {
            workspace.question.update(|question| question.finding = position);
            workspace.revealed.set(places.clone());
        };
        let links = linked.then(|| {
            view! {
                <span class="finding-links">
                    {live(move || (position == 0).then(|| copy_button(if has_fix.get() { "Copy the problem and fix as a reply" } else { "Copy as a reply" }, "reply", reply)))}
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

fn missing(workspace: Workspace) -> impl IntoView {
    let missing = workspace.part(|diagnosis| diagnosis.missing.clone());
    live(move || {
        (!missing.read().is_empty()).then(|| view! {
            <section class="panel">
                <h3>"To find out more"</h3>
                {missing.get().into_iter().map(|missing| view! { <p class="muted tight">{prose(&missing.what)}</p>{command(missing.command)} }).collect_view()}
            </section>
        })
    })
}

fn replicas(workspace: Workspace) -> impl IntoView {
    let (replicas, capacity) = (
        workspace.part(|d| d.replicas.clone().filter(|replicas| replicas.wanted > 1)),
        workspace.part(|d| d.capacity.clone()),
    );
    live(move || {
        let (replicas, capacity) = (replicas.get(), capacity.get());
        (replicas.is_some() || !capacity.is_empty()).then(|| view! { <section class="panel"><h3>"Capacity"</h3>{replicas.map(picture::replicas)}{bullets(capacity)}</section> })
    })
}

fn said(workspace: Workspace) -> impl IntoView {
    let (message, event) =
        (workspace.part(|diagnosis| diagnosis.message.clone()), workspace.evidence(|evidence| evidence.event.clone()));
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
