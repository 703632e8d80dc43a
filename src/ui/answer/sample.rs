//! Nodes for someone who has a manifest and no cluster.

use leptos::prelude::*;

use crate::document::Document;
use crate::widgets::live;

const NODES: &str = include_str!("sample-nodes.yaml");

pub fn offer(doc: Document) -> impl IntoView {
    let lacks_nodes = doc.evidence(|evidence| evidence.needs_only_nodes);
    let add = move |_| doc.text.update(|text| *text = format!("{}\n---\n{NODES}", text.trim_end()));
    live(move || {
        lacks_nodes.get().then(|| view! {
            <p class="row panel"><button class="primary" on:click=add>"Try it on two sample nodes"</button><span class="muted">"They are added below your text."</span></p>
        })
    })
}

/// An answer on sample nodes must not pass for one about the user's cluster.
pub fn reminder(doc: Document) -> impl IntoView {
    let is_sampled = Memo::new(move |_| NODES.lines().next().is_some_and(|mark| doc.text.read().contains(mark)));
    live(move || {
        is_sampled.get().then(|| view! { <p class="notice">"This answer is about two sample nodes, with 2 and 4 cores. Your cluster will differ."</p> })
    })
}
