//! Predict where the pod goes. The answer stays hidden until then.

use leptos::ev::MouseEvent;
use leptos::prelude::*;
use podfit::internal::{Diagnosis, Evidence, Outcome, Verdict};

use crate::answer::{self, cycle, picture};
use crate::document::Document;
use crate::widgets::{fold, live, prose};

/// A node's name, or `None` for "it stays Pending". Where no nodes are drawn, an empty name means any node.
type Guess = Option<String>;

pub fn prediction(doc: Document, has_guessed: RwSignal<bool>) -> AnyView {
    let guess = RwSignal::new(None::<Guess>);
    let (nodes, pod) =
        (doc.evidence(|evidence| evidence.picture.clone()), doc.evidence(|evidence| evidence.pod.clone()));
    let choice = move |label: String, own: Guess| {
        let pressed = own.clone();
        let choose = move |click: MouseEvent| {
            guess.set(Some(own.clone()));
            has_guessed.maybe_update(|has| !std::mem::replace(has, true));
            request_animation_frame(move || show_room_below(&click));
        };
        view! { <button aria-pressed=move || (guess.get() == Some(pressed.clone())).to_string() on:click=choose>{label}</button> }
    };
    let choices = move || {
        let mut all: Vec<_> = nodes.get().into_iter().map(|node| (node.name.clone(), Some(node.name))).collect();
        all.extend(all.is_empty().then(|| ("It gets a node".into(), Some(String::new()))));
        all.push(("Nowhere: it stays Pending".into(), None));
        all.into_iter().map(|(label, own)| choice(label, own)).collect_view()
    };
    let feedback = move || {
        let (guess, diagnosis) = (guess.get()?, doc.diagnosis.get()?);
        let objection = objection(&guess, &diagnosis, diagnosis.evidence.as_ref()?);
        Some(
            view! { <p class="notice" class:done=objection.is_none()><strong>{if objection.is_none() { "Right. " } else { "Not quite. " }}</strong>{objection.as_deref().map(prose)}</p> },
        )
    };
    let revealed = Memo::new(move |_| guess.read().is_some());
    let is_ready = Memo::new(move |_| doc.diagnosis.read().is_some());
    let section = move || {
        view! {
            <section class="panel">
                {live(move || picture::pod(&pod.read()))}
                {live(move || picture::cluster(&nodes.read(), &[]))}
                <h3 id="predict">"Predict: where does it go?"</h3>
                <div class="row" role="group" aria-labelledby="predict">{live(choices)}</div>
                <div role="status">{live(feedback)}</div>
                {live(move || revealed.get().then(|| untrack(|| (answer::verdict(doc, false), fold("Step through the scheduling cycle", move || cycle::stepper(doc))))))}
            </section>
        }
    };
    view! { {answer::problem(doc)}{live(move || is_ready.get().then(section))} }.into_any()
}

/// The feedback appears under the buttons, which may be at the very bottom of a phone's screen.
fn show_room_below(click: &MouseEvent) {
    const ROOM: f64 = 220.0;
    let below = window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default()
        - f64::from(click.client_y());
    window().scroll_by_with_x_and_y(0.0, (ROOM - below).max(0.0));
}

/// Why a guess is wrong, read from the report.
fn objection(guess: &Guess, diagnosis: &Diagnosis, evidence: &Evidence) -> Option<String> {
    let (preempted, has_node) = (
        diagnosis.preemption.as_ref().map(|plan| &plan.node),
        matches!(diagnosis.outcome, Outcome::Schedulable | Outcome::AlreadyScheduled),
    );
    let Some(node) = guess else {
        return (has_node || preempted.is_some()).then(|| {
            if has_node { "It does get a node." } else { "It is Pending for now, but it makes room for itself." }.into()
        });
    };
    if has_node && (node.is_empty() || evidence.winners.contains(node)) || preempted == Some(node) {
        return None;
    }
    let row = evidence.matrix.rows.iter().find(|row| row.nodes.contains(node));
    let failed = row
        .into_iter()
        .flat_map(|row| &row.cells)
        .flat_map(|cell| &cell.comparisons)
        .find(|comparison| comparison.verdict == Verdict::Rejected);
    let score = evidence.ranking.iter().find(|ranked| ranked.node == *node).zip(evidence.ranking.first());
    let own = node.replace('`', "");
    Some(match (failed, score) {
        (Some(failed), _) => format!(
            "`{own}` is ruled out. {} {}",
            failed.wants.replacen("It ", "The pod ", 1),
            failed.has.replacen("It ", "That node ", 1)
        ),
        (_, Some((ranked, best))) => {
            format!("`{own}` could take it, but scores {} against {} for the best node.", ranked.total, best.total)
        }
        _ => "The pod does not get as far as that.".into(),
    })
}
