//! Changes to try without touching the input.

use leptos::html::{Input, Select};
use leptos::prelude::*;
use leptos::task::spawn_local;
use podfit::internal::{Request, Response, WhatIf};

use crate::widgets::{download, live, prose};
use crate::workspace::Workspace;

fn add(workspace: Workspace, change: WhatIf) {
    let mut question = workspace.pinned_question();
    question.what_if.retain(|earlier| match (earlier, &change) {
        (WhatIf::Request { resource: one, .. }, WhatIf::Request { resource: other, .. }) => one != other,
        (WhatIf::Cordon { node: one, .. }, WhatIf::Cordon { node: other, .. }) => one != other,
        _ => true,
    });
    question.what_if.push(change);
    workspace.question.set(question);
}

/// The list of changes in force, above the verdict that they lead to.
pub fn changes(workspace: Workspace) -> impl IntoView {
    let applied = workspace.part(|diagnosis| diagnosis.what_if.clone());
    let export = move |_| {
        let request = Request::Export { text: workspace.text.get_untracked(), question: workspace.pinned_question() };
        spawn_local(async move {
            if let Some(Response::Text(Some(yaml))) = workspace.call(&request).await {
                download("what-if.yaml", &yaml);
            }
        });
    };
    let change = move |(position, text): (usize, String)| {
        let remove = move |_| {
            workspace
                .question
                .update(|question| _ = (position < question.what_if.len()).then(|| question.what_if.remove(position)))
        };
        view! { <li>{prose(&text)}" "<button class="link" on:click=remove>"Remove"</button></li> }
    };
    live(move || {
        (!applied.read().is_empty()).then(|| view! {
            <section class="notice what-if-notice" aria-label="What-if changes">
                <div class="row spread">
                    <strong>"This answer is a what-if"</strong>
                    <span class="row">
                        <button on:click=export>"Export as YAML"</button>
                        <button on:click=move |_| workspace.question.update(|question| question.what_if.clear())>"Reset"</button>
                    </span>
                </div>
                <ul class="plain">{applied.get().into_iter().enumerate().map(change).collect_view()}</ul>
            </section>
        })
    })
}

/// A demand that is switched off is gone from the answer, but its switch must stay where it was.
fn switches(workspace: Workspace) -> Memo<Vec<(String, WhatIf)>> {
    let current = workspace.evidence(|evidence| evidence.levers.demands.clone());
    let is_changed = workspace.part(|diagnosis| !diagnosis.what_if.is_empty());
    Memo::new(move |earlier: Option<&Vec<(String, WhatIf)>>| {
        let mut all = is_changed.get().then_some(earlier).flatten().cloned().unwrap_or_default();
        for switch in current.get() {
            if all.iter().all(|known| known.1 != switch.1) {
                all.push(switch);
            }
        }
        all
    })
}

pub fn panel(workspace: Workspace) -> AnyView {
    let demands = switches(workspace);
    let resources = workspace.evidence(|evidence| {
        evidence
            .levers
            .requests
            .iter()
            .map(|lever| (lever.resource.clone(), lever.most, lever.step))
            .collect::<Vec<_>>()
    });
    let verdict = workspace.part(|diagnosis| format!("{} {}.", diagnosis.name(), diagnosis.verdict));
    let switch = move |(label, change): (String, WhatIf)| {
        let own = change.clone();
        let is_on = Memo::new(move |_| workspace.question.read().what_if.contains(&own));
        let toggle = move |_| match is_on.get_untracked() {
            true => workspace.question.update(|question| question.what_if.retain(|other| *other != change)),
            false => add(workspace, change.clone()),
        };
        view! { <button aria-pressed=move || is_on.get().to_string() on:click=toggle>"Without "{prose(&label)}</button> }
    };
    view! {
        <div class="what-if">
            <p role="status"><strong>"Now: "</strong>{verdict}</p>
            <div class="row">{live(move || demands.get().into_iter().map(switch).collect_view())}</div>
            {live(move || resources.get().into_iter().map(|(resource, most, step)| slider(workspace, resource, most, step)).collect_view())}
            {node_levers(workspace)}
        </div>
    }
    .into_any()
}

fn slider(workspace: Workspace, resource: String, most: i64, step: i64) -> AnyView {
    let levers = workspace.evidence(|evidence| evidence.levers.requests.clone());
    let (own, changed) = (resource.clone(), resource.clone());
    let lever = Memo::new(move |_| {
        levers
            .read()
            .iter()
            .find(|lever| lever.resource == own)
            .map(|lever| (lever.amount, lever.shown.clone()))
            .unwrap_or_default()
    });
    let dragged = move |event| {
        event_target_value(&event)
            .parse()
            .into_iter()
            .for_each(|amount| add(workspace, WhatIf::Request { resource: changed.clone(), amount }))
    };
    view! {
        <label class="row nowrap slider">
            <span>{format!("Request for {resource}")}</span>
            <input type="range" min=step max=most step=step prop:value=move || lever.read().0.to_string() aria-valuetext=move || lever.get().1 on:input=dragged />
            <span aria-hidden="true">{live(move || lever.get().1)}</span>
        </label>
    }
    .into_any()
}

fn node_levers(workspace: Workspace) -> AnyView {
    let nodes = workspace.evidence(|evidence| evidence.levers.nodes.clone());
    let names = workspace.evidence(|evidence| {
        let mut names: Vec<_> =
            evidence.levers.nodes.iter().map(|node| (node.shown.clone(), node.name.clone())).collect();
        names.sort_unstable();
        names
    });
    let pods = workspace.evidence(|evidence| evidence.levers.pods.clone());
    let (node, pod, count) = (NodeRef::<Select>::new(), NodeRef::<Select>::new(), NodeRef::<Input>::new());
    let chosen = |select: NodeRef<Select>| select.get_untracked().map(|select| select.value()).unwrap_or_default();
    let options = |names: Vec<String>| names.into_iter().map(|name| view! { <option>{name}</option> }).collect_view();
    let cordon = move |_| {
        let is_cordoned = nodes.read().iter().any(|own| own.name == chosen(node) && own.is_cordoned);
        add(workspace, WhatIf::Cordon { on: !is_cordoned, node: chosen(node) })
    };
    let copy = move |_| {
        add(
            workspace,
            WhatIf::AddNodes {
                like: chosen(node),
                count: count.get_untracked().and_then(|input| input.value().parse().ok()).unwrap_or(1),
            },
        )
    };
    view! {
        <div class="row">
            <label class="row nowrap">"Node"<select node_ref=node>{live(move || names.get().into_iter().map(|(shown, name)| view! { <option value=name>{shown}</option> }).collect_view())}</select></label>
            <button on:click=cordon>"Cordon or uncordon"</button>
            <span class="row nowrap">
                <input type="number" aria-label="Number of nodes to add" min="1" max="5000" value="1" node_ref=count />
                <button on:click=copy>"Add nodes like it"</button>
            </span>
        </div>
        <div class="row" hidden=move || pods.read().is_empty()>
            <label class="row nowrap">"Pod"<select node_ref=pod>{live(move || options(pods.get()))}</select></label>
            <button on:click=move |_| add(workspace, WhatIf::RemovePod { pod: chosen(pod) })>"Remove this pod"</button>
        </div>
    }
    .into_any()
}
