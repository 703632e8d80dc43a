//! Nodes for someone who has a manifest and no cluster.

use leptos::prelude::*;

use crate::workspace::Workspace;

const NODES: &str = include_str!("sample-nodes.yaml");

pub fn offer(workspace: Workspace) -> impl IntoView {
    let lacks_nodes = workspace.evidence(|evidence| evidence.needs_only_nodes);
    let add = move |_| workspace.text.update(|text| *text = format!("{}\n---\n{NODES}", text.trim_end()));
    move || {
        lacks_nodes.get().then(|| view! {
            <p class="row panel"><button class="primary" on:click=add>"Try it on two sample nodes"</button><span class="muted">"They are added below your text."</span></p>
        })
    }
}
