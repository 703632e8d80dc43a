//! Choosing the operation.

use leptos::prelude::*;
use podfit::internal::{Each, NodeMap, Operation};

use super::losing;
use crate::answer::show_from_top;
use crate::answer::what_if::select;
use crate::document::Document;
use crate::intake;
use crate::widgets::{chosen_files, live};

pub fn controls(doc: Document, map: Memo<NodeMap>) -> AnyView {
    let (options, chosen) = (Memo::new(move |_| options(&map.read())), RwSignal::new(String::new()));
    let current = Memo::new(move |_| doc.question.read().operation.clone());
    Effect::new(move || {
        let options = options.read();
        let named = current.get().and_then(|own| own.drain.into_iter().chain(own.lose).next());
        let mut wanted = named.into_iter().chain([chosen.get_untracked()]);
        let offered = wanted.find(|own| options.iter().any(|option| option.1 == *own));
        chosen.set(offered.or_else(|| Some(options.first()?.1.clone())).unwrap_or_default());
    });
    let start = move |operation| {
        let is_first = current.read_untracked().is_none();
        doc.simulate(Some(operation));
        if is_first {
            show_from_top();
        }
    };
    let button = move |label: &'static str, operation: fn(String) -> Operation| {
        let is_on = move || (current.get() == Some(operation(chosen.get()))).to_string();
        view! { <button aria-pressed=is_on on:click=move |_| start(operation(chosen.get_untracked()))>{label}</button> }
            .into_any()
    };
    let has_zones = move || map.read().nodes.iter().any(|node| node.zone.is_some());
    let apply = move |event| {
        let files = chosen_files(&event);
        leptos::task::spawn_local(async move {
            if intake::add_release(doc, files).await {
                doc.simulate(Some(doc.question.get_untracked().operation.unwrap_or_default()));
                show_from_top();
            }
        });
    };
    view! {
        <div class="operations" hidden=move || options.read().is_empty()>
            <div class="row">
                {select("Take out", options, chosen)}
                <span class="row nowrap">
                    {button("Drain", |nodes| Operation { drain: vec![nodes], ..Operation::default() })}
                    {button("Lose", losing)}
                </span>
            </div>
            <div class="row">
                {live(move || has_zones().then(|| button("Lose each zone", |_| each(Each::Zone))))}
                {button("Lose each node", |_| each(Each::Node))}
                <label class="button" hidden=move || !map.read().is_dump title="Adds manifests to the input, as a release.">
                    "Apply a file…"<input class="hidden" type="file" multiple on:change=apply />
                </label>
                {live(move || map.read().has_release.then(|| button("The release alone", |_| Operation::default())))}
            </div>
        </div>
    }
    .into_any()
}

fn each(each: Each) -> Operation {
    Operation { each: Some(each), ..Operation::default() }
}

/// The zones and then the nodes, each with the words by which an operation names it.
fn options(map: &NodeMap) -> Vec<(String, String)> {
    let zones = map.nodes.chunk_by(|one, other| one.zone == other.zone).filter_map(|nodes| {
        let (zone, plural) = (nodes[0].zone.as_ref()?, if nodes.len() == 1 { "" } else { "s" });
        Some((format!("Zone {} ({} node{plural})", zone.name, nodes.len()), zone.selector.clone()))
    });
    let mut nodes: Vec<_> = map.nodes.iter().map(|node| (format!("Node {}", node.name), node.name.clone())).collect();
    nodes.sort_unstable();
    zones.chain(nodes).collect()
}
