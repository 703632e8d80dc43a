//! Stepping through what happens, on a picture of the nodes.

use leptos::prelude::*;
use podfit::internal::{MappedNode, Move, NodeMap, Operation, Simulation};

use super::scene::{Scene, arrives};
use crate::widgets::{live, prose};

/// Of a larger cluster, only the nodes of so many steps are drawn at a time.
const MOST_NODES: usize = 24;
const MOST_PODS: usize = 8;

pub fn steps(report: &Simulation, operation: Operation, map: Memo<NodeMap>) -> AnyView {
    let (last, omitted, done) = (report.steps.len(), report.steps_omitted, RwSignal::new(0_usize));
    let steps = StoredValue::new(report.steps.clone());
    let caption = move || match done.get().checked_sub(1) {
        None => prose("The cluster before any pod moves."),
        Some(step) => prose(&steps.read_value()[step].text),
    };
    let picture = move || picture(&steps.read_value(), done.get(), &map.read(), &operation);
    let dragged = move |event| done.set(event_target_value(&event).parse().unwrap_or(0).min(last));
    view! {
        <section class="panel timeline" aria-label="What happens">
            <div class="row spread"><h3>"What happens"</h3>{(report.orders > 1).then(|| view! { <span class="muted aside">"In the order that went worst"</span> })}</div>
            <div class="row nowrap">
                <button aria-disabled=move || (done.get() == 0).to_string() on:click=move |_| done.update(|done| *done = done.saturating_sub(1))>"Previous"</button>
                <button aria-disabled=move || (done.get() == last).to_string() on:click=move |_| done.update(|done| *done = last.min(*done + 1))>"Next"</button>
                <input type="range" aria-label="Step" min="0" max=last prop:value=move || done.get().to_string() on:input=dragged />
                <span class="muted counted">{move || format!("{} of {last}", done.get())}</span>
            </div>
            <p class="caption" role="status">{live(caption)}</p>
            {live(picture)}
            {(omitted > 0).then(|| view! { <p class="muted aside">{format!("Later steps are not shown: {omitted}.")}</p> })}
        </section>
    }
    .into_any()
}

fn picture(steps: &[Move], done: usize, map: &NodeMap, operation: &Operation) -> AnyView {
    let (scene, current) = (Scene::after(&steps[..done]), steps[..done].last());
    let near = steps.chunks(MOST_NODES).nth(done.saturating_sub(1) / MOST_NODES).unwrap_or_default();
    let is_near = |node: &&MappedNode| near.iter().any(|step| step.node.as_ref() == Some(&node.name));
    let mut nodes: Vec<_> =
        map.nodes.iter().filter(|node| map.nodes.len() <= MOST_NODES || is_near(node)).cloned().collect();
    let hidden = map.nodes.len() - nodes.len();
    // The nodes that the operation adds are not in the input.
    for name in near.iter().filter_map(|step| step.node.as_ref()) {
        if nodes.iter().all(|node| node.name != *name) {
            nodes.push(MappedNode { name: name.clone(), ..MappedNode::default() });
        }
    }
    let zone = |nodes: &[MappedNode]| {
        let boxes = nodes.iter().map(|node| node_box(node, &scene, current, operation)).collect_view();
        view! { <div class="map-zone">{nodes[0].zone.clone().map(|zone| view! { <h4>{zone.name}</h4> })}<div class="map-nodes">{boxes}</div></div> }
    };
    view! {
        <div class="map">{nodes.chunk_by(|one, other| one.zone == other.zone).map(zone).collect_view()}</div>
        {(!scene.waiting.is_empty()).then(|| view! { <div class="map-node waiting"><strong>"Without a node"</strong>{pods(&scene.waiting, current)}</div> })}
        {(hidden > 0).then(|| view! { <p class="muted aside">{format!("Nodes that these steps do not touch: {hidden}.")}</p> })}
    }
    .into_any()
}

fn node_box(node: &MappedNode, scene: &Scene, current: Option<&Move>, operation: &Operation) -> AnyView {
    let is_in = |named: &[String]| {
        named.iter().any(|own| *own == node.name || node.zone.as_ref().is_some_and(|zone| zone.selector == *own))
    };
    let fate = [(&operation.lose, "lost"), (&operation.drain, "cordoned")].into_iter().find(|own| is_in(own.0));
    let count = node.pods.saturating_add_signed(scene.gained.get(node.name.as_str()).copied().unwrap_or(0));
    let load = format!("{count} pod{}", if count == 1 { "" } else { "s" });
    let is_current = current.is_some_and(|step| step.node.as_ref() == Some(&node.name));
    view! {
        <div class="map-node" class:retired=fate.is_some() class:current=is_current>
            <div class="row spread"><strong>{node.name.clone()}</strong><span class="muted">{fate.map(|own| format!("{}, ", own.1))}{load}</span></div>
            {scene.moved.get(node.name.as_str()).map(|moved| pods(moved, current))}
        </div>
    }
    .into_any()
}

fn pods(moved: &[&Move], current: Option<&Move>) -> AnyView {
    let earlier = moved.len().saturating_sub(MOST_PODS);
    let pod = |step: &&Move| {
        let is_current = current.is_some_and(|own| std::ptr::eq(own, *step));
        let name = step.pod.rsplit('/').next().unwrap_or_default().to_owned();
        view! { <li class:arrived=arrives(step) class:current=is_current title=step.pod.clone()><span>{name}</span><span>{step.what.clone()}</span></li> }
    };
    view! {
        {(earlier > 0).then(|| view! { <div class="muted">{format!("{earlier} earlier, and:")}</div> })}
        <ul class="plain">{moved[earlier..].iter().map(pod).collect_view()}</ul>
    }
    .into_any()
}
