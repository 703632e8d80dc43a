use leptos::prelude::*;

use crate::content::CONTENT;
use crate::route::Route;
use crate::widgets::{command, live};
use crate::workspace::Workspace;

/// Everything that scheduling depends on, and never a Secret or a ConfigMap.
const COLLECT: &str = "kubectl get nodes,pods,ns,pvc,pv,sc,csinodes,csidrivers,csistoragecapacities,priorityclasses,runtimeclasses,limitranges,quota,pdb,svc,deploy,rs,sts,ds -A -o yaml > cluster.yaml";

pub fn empty(workspace: Workspace) -> AnyView {
    let status = move || {
        let has_input = !workspace.text.read().trim().is_empty() || !workspace.files.read().is_empty();
        let text = if workspace.is_busy() {
            "Reading…"
        } else {
            "No pod, workload, node or event was recognised in this input yet."
        };
        has_input.then(|| view! { <p class="notice" role="status">{text}</p> })
    };
    let example = |example: &'static crate::content::Example| view! { <li><a href=format!("#/example/{}", example.slug)>{example.title.as_str()}</a></li> };
    let is_opening = move || matches!(Route::current().0, Route::Link(_)) && workspace.problem.read().is_none();
    view! {
        {live(move || is_opening().then(|| view! { <p class="notice" role="status">"Opening the link…"</p> }))}
        <div class="empty" hidden=is_opening>
            {live(status)}
            <h2>"Why is my pod Pending?"</h2>
            <p class="lead">"Paste what you have, and learn why it does not fit and what to change. Nothing leaves your browser."</p>
            <p>"New to scheduling? "<a href="#/learn">"Take the course"</a>"."</p>
            <h3>"For an exact answer"</h3>
            <p class="muted tight">"Run this, open the file here, and tick “This is my whole cluster”."</p>
            {command(COLLECT.into())}
            <h3>"Or try an example"</h3>
            <ul class="plain cards">{CONTENT.examples.iter().map(example).collect_view()}</ul>
        </div>
    }
    .into_any()
}
