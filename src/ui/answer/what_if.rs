//! Changes to try without touching the input.

use leptos::html::Input;
use leptos::prelude::*;
use leptos::task::spawn_local;
use podfit::internal::{ADDED_NODES, Request, Response, WhatIf};

use crate::document::Document;
use crate::widgets::{download, live, prose};

fn add(doc: Document, change: WhatIf) {
    doc.pin_subject();
    let mut question = doc.question.get_untracked();
    question.what_if.retain(|earlier| match (earlier, &change) {
        (WhatIf::Request { resource: one, .. }, WhatIf::Request { resource: other, .. }) => one != other,
        (WhatIf::Cordon { node: one, .. }, WhatIf::Cordon { node: other, .. }) => one != other,
        _ => true,
    });
    question.what_if.push(change);
    doc.question.set(question);
}

/// The list of changes in force, above the verdict that they lead to.
pub fn changes(doc: Document) -> impl IntoView {
    let applied = doc.part(|diagnosis| diagnosis.what_if.clone());
    let export = move |_| {
        let request = Request::Export { text: doc.text.get_untracked(), question: doc.pinned_question() };
        spawn_local(async move {
            if let Some(Response::Text(Some(yaml))) = doc.call(&request).await {
                download("what-if.yaml", &yaml);
            }
        });
    };
    let change = move |(position, text): (usize, String)| {
        let remove = move |_| {
            doc.question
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
                        <button on:click=move |_| doc.question.update(|question| question.what_if.clear())>"Reset"</button>
                    </span>
                </div>
                <ul class="plain">{applied.get().into_iter().enumerate().map(change).collect_view()}</ul>
            </section>
        })
    })
}

/// A demand that is switched off is gone from the answer, but its switch must stay where it was.
fn switches(doc: Document) -> Memo<Vec<(String, WhatIf)>> {
    let current = doc.evidence(|evidence| evidence.controls.demands.clone());
    let is_changed = doc.part(|diagnosis| !diagnosis.what_if.is_empty());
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

pub fn panel(doc: Document) -> AnyView {
    let demands = switches(doc);
    let resources = doc.evidence(|evidence| {
        evidence
            .controls
            .requests
            .iter()
            .map(|control| (control.resource.clone(), control.most, control.step))
            .collect::<Vec<_>>()
    });
    let verdict = doc.part(|diagnosis| format!("{} {}.", diagnosis.name(), diagnosis.verdict));
    let switch = move |(label, change): (String, WhatIf)| {
        let own = change.clone();
        let is_on = Memo::new(move |_| doc.question.read().what_if.contains(&own));
        let toggle = move |_| match is_on.get_untracked() {
            true => doc.question.update(|question| question.what_if.retain(|other| *other != change)),
            false => add(doc, change.clone()),
        };
        view! { <button aria-pressed=move || is_on.get().to_string() on:click=toggle>"Without "{prose(&label)}</button> }
    };
    view! {
        <div class="what-if">
            <p role="status"><strong>"Now: "</strong>{verdict}</p>
            <div class="row">{live(move || demands.get().into_iter().map(switch).collect_view())}</div>
            {live(move || resources.get().into_iter().map(|(resource, most, step)| slider(doc, resource, most, step)).collect_view())}
            {node_controls(doc)}
            {pod_control(doc)}
            {super::simulation::offer(doc)}
        </div>
    }
    .into_any()
}

fn slider(doc: Document, resource: String, most: i64, step: i64) -> AnyView {
    let controls = doc.evidence(|evidence| evidence.controls.requests.clone());
    let (own, changed) = (resource.clone(), resource.clone());
    let control = Memo::new(move |_| {
        controls
            .read()
            .iter()
            .find(|control| control.resource == own)
            .map(|control| (control.amount, control.shown.clone()))
            .unwrap_or_default()
    });
    let dragged = move |event| {
        event_target_value(&event)
            .parse()
            .into_iter()
            .for_each(|amount| add(doc, WhatIf::Request { resource: changed.clone(), amount }))
    };
    view! {
        <label class="row nowrap slider">
            <span>{format!("Request for {resource}")}</span>
            <input type="range" min=step max=most step=step prop:value=move || control.read().0.to_string() aria-valuetext=move || control.get().1 on:input=dragged />
            <span aria-hidden="true">{live(move || control.get().1)}</span>
        </label>
    }
    .into_any()
}

/// Lists `(label, value)` pairs. The choice is held here, since the browser drops it whenever the options change.
pub fn select(label: &'static str, options: Memo<Vec<(String, String)>>, chosen: RwSignal<String>) -> AnyView {
    let option = move |(label, value): (String, String)| {
        let own = value.clone();
        view! { <option value=value prop:selected=move || *chosen.read() == own>{label}</option> }
    };
    view! {
        <label class="row nowrap">{label}
            <select on:change=move |event| chosen.set(event_target_value(&event))>
                <For each=move || options.get() key=Clone::clone children=option />
            </select>
        </label>
    }
    .into_any()
}

fn node_controls(doc: Document) -> AnyView {
    let nodes = doc.evidence(|evidence| evidence.controls.nodes.clone());
    let options = Memo::new(move |_| {
        let mut options: Vec<_> = nodes.read().iter().map(|node| (node.shown.clone(), node.name.clone())).collect();
        options.sort_unstable();
        options
    });
    let (node, count) = (RwSignal::new(String::new()), NodeRef::<Input>::new());
    Effect::new(move || {
        let options = options.read();
        if options.iter().all(|option| option.1 != *node.read_untracked()) {
            node.set(options.first().map(|first| first.1.clone()).unwrap_or_default());
        }
    });
    let cordon = move |_| {
        let node = node.get_untracked();
        let is_cordoned = nodes.read_untracked().iter().any(|own| own.name == node && own.is_cordoned);
        add(doc, WhatIf::Cordon { on: !is_cordoned, node })
    };
    let copy = move |_| {
        // The browser says what is wrong with a number out of range.
        if let Some(input) = count.get_untracked().filter(|input| input.report_validity()) {
            add(doc, WhatIf::AddNodes { like: node.get_untracked(), count: input.value_as_number() as usize });
        }
    };
    view! {
        <div class="row">
            {select("Node", options, node)}
            <button on:click=cordon>"Cordon or uncordon"</button>
            <span class="row nowrap">
                <input type="number" aria-label="Number of nodes to add" required min="1" max=ADDED_NODES value="1" node_ref=count />
                <button on:click=copy>"Add nodes like it"</button>
            </span>
        </div>
    }
    .into_any()
}

/// No pod is chosen until the user chooses one, or after the chosen one has left the list.
fn pod_control(doc: Document) -> AnyView {
    let (pods, pod) = (doc.evidence(|evidence| evidence.controls.pods.clone()), RwSignal::new(String::new()));
    let options = Memo::new(move |_| {
        let pods = pods.get().into_iter().map(|name| (name.clone(), name));
        [("Choose a pod".into(), String::new())].into_iter().chain(pods).collect()
    });
    Effect::new(move || {
        if !pods.read().contains(&pod.read_untracked()) {
            pod.set(String::new());
        }
    });
    let remove = move |_| {
        let pod = pod.try_update(std::mem::take).unwrap_or_default();
        if !pod.is_empty() {
            add(doc, WhatIf::RemovePod { pod });
        }
    };
    view! {
        <div class="row" hidden=move || pods.read().is_empty()>
            {select("Pod", options, pod)}
            <button aria-disabled=move || pod.read().is_empty().to_string() on:click=remove>"Remove this pod"</button>
        </div>
    }
    .into_any()
}
