//! What is said about the input as a whole, above any diagnosis.

use leptos::prelude::*;
use podfit::internal::{Status, Verdict};

use crate::document::Document;
use crate::widgets::{live, mark, prose};

pub fn problem(doc: Document) -> impl IntoView {
    live(move || {
        doc.problem.get().map(|problem| view! {
            <p class="notice row spread nowrap" role="alert"><span>{prose(&problem)}</span><button class="quiet" on:click=move |_| doc.problem.set(None)>"Dismiss"</button></p>
        })
    })
}

pub fn to_reopen(doc: Document) -> impl IntoView {
    live(move || {
        let names = doc.to_reopen.get();
        let listed = names.join(", ");
        let give_up = move |_| {
            let lost = doc.to_reopen.get_untracked();
            doc.close_files(|name| lost.iter().any(|own| own == name));
        };
        (!names.is_empty()).then(|| view! {
            <div class="notice to-reopen" role="status">
                <p class="tight"><strong>"Open or paste again: "{listed}</strong></p>
                <p class="tight">"The page holds large input only while it runs. Until it is back, the answer leaves it out."</p>
                <button on:click=give_up>"Go on without it"</button>
            </div>
        })
    })
}

/// The engine's sentence about the whole input.
pub fn headline(doc: Document) -> impl IntoView {
    let headline = Memo::new(move |_| {
        let report = doc.report.get().filter(|_| !doc.is_empty() && !doc.is_simulating())?;
        let tone = match report.status {
            // Good news about a part of the input would pass for news about all of it.
            Status::Fine if !doc.to_reopen.read().is_empty() => return None,
            Status::Fine => Verdict::Fits,
            Status::Stuck => Verdict::Rejected,
            Status::CannotTell | Status::Unreadable => Verdict::Unknown,
        };
        Some((tone, report.headline.clone()?))
    });
    let is_changed = Memo::new(move |_| {
        !doc.fresh_fixes().is_empty() || doc.has_rewritten_objects() || !doc.question.read().what_if.is_empty()
    });
    live(move || {
        let (tone, text) = headline.get()?;
        let proviso = (tone == Verdict::Fits && is_changed.get())
            .then_some("That is with the changes made here. Your cluster is unchanged.");
        Some(banner(tone, &text, proviso))
    })
}

pub fn banner(tone: Verdict, text: &str, proviso: Option<&'static str>) -> AnyView {
    view! {
        <div class="headline" class:good-news=tone == Verdict::Fits class:bad-news=tone == Verdict::Rejected role="status">
            <span aria-hidden="true">{mark(tone)}</span>
            <div><h2>{prose(text)}</h2>{proviso.map(|proviso| view! { <p class="tight">{proviso}</p> })}</div>
        </div>
    }
    .into_any()
}

/// Once the text has been edited, no notice of an applied fix accounts for them.
pub fn rewritten_objects(doc: Document) -> impl IntoView {
    let is_unaccounted =
        Memo::new(move |_| doc.has_rewritten_objects() && doc.fresh_fixes().iter().all(|applied| applied.in_place));
    live(move || {
        is_unaccounted.get().then(|| view! {
            <p class="notice">"The text has objects that podfit rewrote for a fix, and they override those of the same name. To see the cluster as it is, delete them and the comment below them."</p>
        })
    })
}
