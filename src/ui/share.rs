//! The Share dialog.

use leptos::html::Dialog;
use leptos::prelude::*;
use leptos::task::spawn_local;
use podfit::internal::{Diagnosis, LONG_LINK, LinkOptions, Question, Request, Response, Shared, Status};

use crate::document::Document;
use crate::widgets::{copy_button, download, fold, live, prose};

const EXERCISE: &str = "#/exercise/";

pub fn share_button(doc: Document) -> AnyView {
    let dialog = NodeRef::<Dialog>::new();
    let (anonymise, every_cause) = (doc.replaces_names, RwSignal::new(false));
    let (route, shared) = (RwSignal::new(String::from("#/s/")), RwSignal::new(None::<Option<Shared>>));
    let noun = move || if doc.is_simulating() { "simulation" } else { "diagnosis" };
    let has_answer = move || match doc.is_simulating() {
        true => matches!(&*doc.simulation.read(), Some(Ok(report)) if report.status != Status::Unreadable),
        false => doc.diagnosis.read().is_some(),
    };
    let tried = move || {
        let subject = doc.diagnosis.read().as_ref().map(|diagnosis| diagnosis.subject.clone());
        let covered = doc.fresh_fixes().into_iter().filter(|own| every_cause.get() || own.subject == subject);
        covered.map(|applied| applied.title).chain(doc.tried_by_sender()).collect::<Vec<_>>()
    };
    let has_other_causes = Memo::new(move |_| {
        let (report, own) = (doc.report.read(), doc.diagnosis.read().as_ref().map(|own| own.group));
        let fixed = doc.fresh_fixes();
        let was_stuck = |one: &Diagnosis| {
            one.outcome.is_blocked() || fixed.iter().any(|applied| applied.subject.as_ref() == Some(&one.subject))
        };
        !doc.is_simulating()
            && report.iter().flat_map(|report| &report.diagnoses).any(|one| was_stuck(one) && Some(one.group) != own)
    });
    let latest = StoredValue::new(0);
    // What was made with other settings goes at once, and a late answer to them never shows: it may hold real names.
    let prepare = move || {
        shared.set(None);
        *latest.write_value() += 1;
        let this = latest.get_value();
        let request = Request::Share {
            text: if untrack(|| doc.is_simulating()) { doc.text.get_untracked() } else { doc.text_before_fixes() },
            question: Question { tried: untrack(tried), ..doc.pinned_question() },
            options: LinkOptions {
                base: crate::route::base(),
                anonymise: anonymise.get_untracked(),
                every_cause: every_cause.get_untracked(),
                exercise: *route.read_untracked() == EXERCISE,
                ..LinkOptions::default()
            },
        };
        spawn_local(async move {
            let made = if let Some(Response::Shared(made)) = doc.call(&request).await { made } else { None };
            if latest.try_get_value() == Some(this) {
                shared.set(Some(made));
            }
        });
    };
    let open = move |_| {
        if untrack(|| doc.is_simulating() && *route.read() == EXERCISE) {
            route.set("#/s/".into());
        }
        dialog.get().iter().for_each(|dialog| _ = dialog.show_modal());
        prepare();
    };
    let switch = move |label: &'static str, setting: RwSignal<bool>| {
        let toggle = move |event| {
            setting.set(event_target_checked(&event));
            prepare();
        };
        view! { <label class="switch"><input type="checkbox" prop:checked=setting on:change=toggle />{label}</label> }
    };
    let choose_route = move |event| {
        route.set(event_target_value(&event));
        prepare();
    };
    let is_exercise = move || *route.read() == EXERCISE;
    let scope = move || {
        if doc.is_simulating() {
            return Some(prose(
                "The link covers the whole cluster, since any pod may move. It leaves out images, and labels that nothing selects.",
            ));
        }
        let diagnosis = doc.diagnosis.get().filter(|diagnosis| !diagnosis.subject.is_empty())?;
        let rest = match (has_other_causes.get(), every_cause.get() && !is_exercise()) {
            (false, _) => ".",
            (true, false) => ", and not the other causes.",
            (true, true) => ", and one workload for each other cause.",
        };
        Some(prose(&format!(
            "The link covers `{}`{rest}",
            diagnosis.owner.as_ref().unwrap_or(&diagnosis.subject).replace('`', "'")
        )))
    };
    let about_fixes = move || {
        let tried = (!doc.is_simulating() && !is_exercise()).then(tried)?;
        let named = match (tried.is_empty(), anonymise.get()) {
            (true, _) if doc.fresh_fixes().is_empty() => return None,
            (true, _) => String::new(),
            (false, true) => " With names replaced, it does not say what was tried.".into(),
            (false, false) => format!(" It says what was tried: {}.", tried.join(". ")),
        };
        Some(view! { <p class="muted">{prose(&format!("The link opens on the problem, before any fix.{named}"))}</p> })
    };
    let body = move || {
        match shared.get() {
        None => view! { <p class="muted" role="status">"Making the link…"</p> }.into_any(),
        Some(None) => view! { <p role="alert">{format!("This {} is too large to share.", noun())}</p> }.into_any(),
        Some(Some(shared)) if shared.is_open => view! {
            <p class="notice" role="alert">"This input has no sure answer, so a guess could not be marked, and no exercise was made. Add what the diagnosis asks for, or say that this is the whole cluster. Where more than 100 nodes fit, the scheduler does not score them all."</p>
        }
        .into_any(),
        Some(Some(shared)) => details(shared, &route.get(), noun()),
    }
    };
    view! {
        <button disabled=move || !has_answer() on:click=open>"Share"</button>
        <dialog node_ref=dialog aria-labelledby="share-title">
            <div class="row spread nowrap">
                <h2 id="share-title">{move || format!("Share this {}", noun())}</h2>
                <button class="quiet" on:click=move |_| dialog.get().iter().for_each(|dialog| dialog.close())>"Close"</button>
            </div>
            <div class="row">
                <select aria-label="Share as" prop:value=route on:change=choose_route>
                    <option value="#/s/">{move || format!("As a {}", noun())}</option>
                    <option value=EXERCISE disabled=move || doc.is_simulating()>"As an exercise, with the answer hidden"</option>
                    <option value="#/embed/s/">"For an iframe"</option>
                </select>
                {switch("Replace names and label values", anonymise)}
            </div>
            <div class="scope">
                <p class="tight">{live(scope)}</p>
                {live(move || (has_other_causes.get() && !is_exercise()).then(|| switch("Add the other causes, which makes the link longer", every_cause)))}
            </div>
            {live(about_fixes)}
            <div class="exports">{live(body)}</div>
        </dialog>
    }
    .into_any()
}

fn details(shared: Shared, route: &str, noun: &'static str) -> AnyView {
    let is_cut = shared.markdown.contains('…');
    let Shared { link, contents, markdown, text, json, faithful, untrimmed, .. } = shared;
    let (link, noun) = (link.replacen("#/s/", route, 1), if route == EXERCISE { "exercise" } else { noun });
    let (copied, saved, is_long) = (link.clone(), link.clone(), link.len() > LONG_LINK);
    let select_all = |event: leptos::ev::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    view! {
        <label for="share-link">"Link"</label>
        <div class="row nowrap">
            <input id="share-link" type="text" readonly value=link.clone() on:focus=select_all />
            {copy_button("Copy link", "primary", move || copied.clone())}
        </div>
        <p class="muted">{format!("{} characters. ", link.len())}"Everything is in the link itself, after the #, so no server sees it."</p>
        {(!link.starts_with("http")).then(|| view! { <p class="notice">"This page is a file, so the link has no address to click. Whoever gets it opens podfit, and pastes the link where input goes."</p> })}
        {is_long.then(|| view! { <p class="notice" role="alert">"Trackers and chat tools may cut a link this long. Save it as a file instead, which opens by dropping it on this page."</p> })}
        {untrimmed.then(|| view! { <p class="notice" role="alert">"To give the same diagnosis, this link holds the scheduling fields of every object in the input."</p> })}
        {(!faithful).then(|| view! { <p class="notice" role="alert">"The link's "{noun}" differs from this one, because it depends on something that links leave out. Open it before you send it."</p> })}
        {is_cut.then(|| view! { <p class="notice">"An error message is cut short at “…”, since free text could hold secrets."</p> })}
        <div class="row">
            {copy_button("Copy as Markdown", "", move || markdown.clone())}
            {(route != EXERCISE).then(|| (copy_button("Copy as text", "", move || text.clone()), copy_button("Copy as JSON", "", move || json.clone())))}
            <button on:click=move |_| _ = download(&format!("{noun}.podfit"), &saved)>"Save as a file"</button>
        </div>
        <p class="muted">"It holds only scheduling fields: no environment values, commands, Secret or ConfigMap data, other annotations or prose. Names stay, even a node name made from an address, unless you replace them."</p>
        {fold("Exactly what it contains", move || view! { <pre class="contents" tabindex="0">{contents.clone()}</pre> }.into_any())}
    }
    .into_any()
}
