//! What a drain, an outage or a release would do. It takes the place of the diagnosis while the question has one.

mod controls;
mod scene;
mod steps;
mod tables;

use leptos::prelude::*;
use leptos::task::spawn_local;
use podfit::internal::{NodeMap, Operation, Request, Response, Simulation, Status, Verdict};

use super::notices::banner;
use crate::document::Document;
use crate::widgets::{live, prose};

/// The ways to start one, for the diagnosis and for a cluster with nothing to diagnose.
pub fn offer(doc: Document) -> AnyView {
    controls::controls(doc, node_map(doc))
}

pub fn simulation(doc: Document) -> AnyView {
    let map = node_map(doc);
    let leave = move |_| {
        doc.simulate(None);
        super::show_from_top();
    };
    let outcome = move || match doc.simulation.get() {
        None => view! { <p class="muted" role="status">"Simulating…"</p> }.into_any(),
        Some(Err(problem)) => banner(Verdict::Unknown, &format!("This cannot be simulated: {problem}."), None),
        Some(Ok(report)) => untrack(|| outcome(doc, &report, map)),
    };
    view! {
        <section class="simulated" aria-label="What if">
            <div class="row spread"><h2>"What if…"</h2><button class="link" on:click=leave>"Close the simulation"</button></div>
            {controls::controls(doc, map)}
        </section>
        {live(outcome)}
    }
    .into_any()
}

fn outcome(doc: Document, report: &Simulation, map: Memo<NodeMap>) -> AnyView {
    let question = doc.question.get();
    let operation = question.operation.unwrap_or_default();
    // Good news about a part of the input would pass for news about all of it.
    let is_partial = report.status == Status::Fine && !doc.to_reopen.read().is_empty();
    let proviso = (!question.what_if.is_empty()).then_some("That is without the what-if changes to the diagnosis.");
    let has_workloads = report.each.is_empty() || report.workloads.iter().any(|own| own.status != Status::Fine);
    let assumed = format!("The input is the whole cluster. {}", report.assumptions.join(" "));
    view! {
        {banner(if is_partial { Verdict::Unknown } else { tone(report.status) }, &report.headline, proviso)}
        {(!report.each.is_empty()).then(|| tables::trials(doc, report.each.clone(), map))}
        {(has_workloads && !report.workloads.is_empty()).then(|| tables::workloads(report.workloads.clone()))}
        <p class="assumed panel"><strong>"Assumed: "</strong>{prose(&assumed)}</p>
        {(!report.steps.is_empty()).then(|| steps::steps(report, operation, map))}
    }
    .into_any()
}

fn tone(status: Status) -> Verdict {
    match status {
        Status::Fine => Verdict::Fits,
        Status::Stuck => Verdict::Rejected,
        Status::CannotTell | Status::Unreadable => Verdict::Unknown,
    }
}

fn losing(nodes: String) -> Operation {
    Operation { lose: vec![nodes], ..Operation::default() }
}

/// Asked for only while it is on the screen, and again with each report.
fn node_map(doc: Document) -> Memo<NodeMap> {
    let latest = RwSignal::new(NodeMap::default());
    Effect::new(move || {
        if doc.report.read().is_some() {
            let request = Request::MapNodes { text: doc.text.get_untracked(), question: doc.pinned_question() };
            spawn_local(async move {
                if let Some(Response::NodeMap(map)) = doc.call(&request).await {
                    latest.try_set(map);
                }
            });
        }
    });
    Memo::new(move |_| latest.get())
}
