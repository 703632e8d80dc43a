//! The answer pane when there is no diagnosis to show.

use leptos::prelude::*;
use podfit::internal::Status;

use crate::content::{EXAMPLES, Example};
use crate::document::Document;
use crate::widgets::{command, live, prose};

/// Everything that scheduling depends on, and never a Secret or a ConfigMap.
const COLLECT: &str = r##"for k in nodes pods ns pvc pv sc csinodes csidrivers csistoragecapacities volumeattachments priorityclasses runtimeclasses limitranges quota pdb svc deploy rs rc sts ds jobs cronjobs hpa events nodepools.karpenter.sh deviceclasses resourceslices resourceclaims resourceclaimtemplates; do kubectl get $k -A -o yaml || echo "# not collected: $k"; echo ---; done > cluster.yaml"##;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Opening,
    NoInput,
    Reading,
    Unrecognised,
    /// The headline is the answer.
    NothingToDiagnose,
}

pub fn empty(doc: Document) -> AnyView {
    let state = Memo::new(move |_| {
        let was_read = doc
            .report
            .read()
            .as_ref()
            .is_some_and(|report| report.status != Status::Unreadable && report.headline.is_some());
        if !doc.is_open() || !doc.is_own() && doc.report.read().is_none() && doc.problem.read().is_none() {
            State::Opening
        } else if doc.text.read().trim().is_empty() && doc.files.read().is_empty() {
            State::NoInput
        } else if was_read && doc.progress.read().is_none() {
            State::NothingToDiagnose
        } else if doc.is_busy() {
            State::Reading
        } else {
            State::Unrecognised
        }
    });
    let has_headline = Memo::new(move |_| doc.report.read().as_ref().is_some_and(|report| report.headline.is_some()));
    live(move || match state.get() {
        State::Opening => view! { <p class="muted" role="status">"Opening…"</p> }.into_any(),
        State::NoInput => welcome(None),
        State::Reading => welcome(Some("Reading…")),
        State::Unrecognised => welcome(
            (!has_headline.get()).then_some("No pod, workload, node or event was recognised in this input yet."),
        ),
        State::NothingToDiagnose => next_steps(doc),
    })
    .into_any()
}

/// `index.html` has the same opening words, to show before the app arrives.
fn welcome(status: Option<&'static str>) -> AnyView {
    let example = |example: &'static Example| view! { <li><a href=format!("#/example/{}", example.slug)>{example.title.as_str()}</a></li> };
    view! {
        <div class="empty">
            {status.map(|status| view! { <p class="notice" role="status">{status}</p> })}
            <h2>"Why is my pod Pending?"</h2>
            <p class="lead">"Paste what you have, and learn why it does not fit and what to change. Nothing leaves your browser."</p>
            <p>"New to scheduling? "<a href="#/learn">"Take the course"</a>"."</p>
            <h3>"For an exact answer"</h3>
            <p class="muted tight">"Run this, open the file here, and tick “This is my whole cluster”."</p>
            {command(COLLECT.into())}
            <h3>"Or try an example"</h3>
            <ul class="plain cards">{EXAMPLES.iter().map(example).collect_view()}</ul>
        </div>
    }
    .into_any()
}

fn next_steps(doc: Document) -> AnyView {
    let read = move || {
        let read = doc.report.get().map(|report| report.read.clone()).unwrap_or_default();
        read.iter().map(|what| view! { <li>{prose(what)}</li> }).collect_view()
    };
    view! {
        <section class="panel"><h3>"In this input"</h3><ul class="plain tally">{live(read)}</ul></section>
        <section class="panel">
            <h3>"What if…"</h3>
            <p class="muted">"See what a drain, an outage or a release would do to each workload."</p>
            {super::simulation::offer(doc)}
        </section>
        <section class="panel">
            <h3>"Would something else fit?"</h3>
            <p class="muted tight">"Add a pod or a workload to the editor, and podfit tries it on this cluster."</p>
        </section>
    }
    .into_any()
}
