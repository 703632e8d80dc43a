//! The frame of the page, and what each route puts in it.

use gloo::events::EventListener;
use leptos::prelude::*;
use leptos::task::spawn_local;
use podfit::internal::{NEWEST, NEWEST_CHECKED, OLDEST, Opened, Question, Request, Response, is_link};

use crate::content::CONTENT;
use crate::route::{self, Route};
use crate::widgets::live;
use crate::workspace::Workspace;
use crate::{answer, input, learn, share, storage};

const LINK_NOTICE: &str = "# Rebuilt from a link, which holds only scheduling fields.
# `podfit:` notes what the original input did not show.
# In a large cluster, other pods are summed up on their nodes.
# `…` marks text that was left out.
---
";

#[component]
pub fn App() -> impl IntoView {
    let location = RwSignal::new(Route::current());
    EventListener::new(&window(), "hashchange", move |_| location.set(Route::current())).forget();
    let workspace = Workspace::new(false, storage::paste().unwrap_or_default());
    let lasting = RwSignal::new(storage::keeps_paste());
    follow_route(workspace, location, lasting);
    // Links and examples are shown in the tool, which must not be rebuilt between them.
    let page = Memo::new(move |_| match location.get().0 {
        Route::Link(_) | Route::Example(_) | Route::LessonCluster(_) => Route::Tool,
        other => other,
    });
    let is_embedded = Memo::new(move |_| location.read().1);
    let content = move || {
        let page = page.get();
        window().scroll_to_with_x_and_y(0.0, 0.0);
        untrack(|| {
            match page {
            Route::Course => learn::course(),
            Route::Lesson(slug) => learn::lesson(&slug),
            Route::Exercise(link) => learn::exercise(link),
            _ => view! { <main class="tool">{input::input_pane(workspace)}{answer::answer_pane(workspace)}{input::reading_summary(workspace, lasting)}</main> }.into_any(),
        }
        })
    };
    let header = move || {
        if is_embedded.get() {
            embed_bar(location)
        } else {
            header(workspace, Signal::derive(move || page.get() == Route::Tool))
        }
    };
    view! { <div class="app" class:embedded=is_embedded>{live(header)}{live(content)}</div> }
}

/// Loads what the route names. The user's own text is saved only on its own route, so Back returns to it.
fn follow_route(workspace: Workspace, location: RwSignal<(Route, bool)>, lasting: RwSignal<bool>) {
    let borrowed = StoredValue::new(None::<String>);
    let borrow = move |opened: Opened| {
        borrowed.set_value(Some(opened.text.clone()));
        workspace.load(opened);
    };
    let open = move |link: String| {
        spawn_local(async move {
            if let Some(Response::Opened(opened)) = workspace.call(&Request::Open { link }).await {
                borrow(Opened { text: format!("{LINK_NOTICE}{}", opened.text), ..opened });
            }
        });
    };
    let sample = move |text: &str, complete: bool| {
        borrow(Opened { text: text.into(), question: Question { complete, ..Question::default() } })
    };
    Effect::new(move || {
        let route = location.get().0;
        if matches!(route, Route::Link(_) | Route::Example(_) | Route::LessonCluster(_))
            && !workspace.files.read_untracked().is_empty()
        {
            crate::files::close_all(workspace);
        }
        match route {
            Route::Link(link) => {
                borrow(Opened::default());
                open(link);
            }
            Route::Example(slug) => CONTENT
                .examples
                .iter()
                .filter(|example| example.slug == slug)
                .for_each(|example| sample(&example.text, example.complete)),
            Route::LessonCluster(slug) => CONTENT
                .lessons
                .iter()
                .filter(|lesson| lesson.slug == slug)
                .for_each(|lesson| sample(&lesson.cluster, true)),
            Route::Tool if borrowed.try_update_value(Option::take).flatten().is_some() => {
                workspace.load(storage::paste().unwrap_or_default())
            }
            _ => {}
        }
    });
    Effect::new(move || {
        let paste = Opened { text: workspace.text.get(), question: workspace.question.get() };
        let lasting = lasting.get();
        if is_link(&paste.text) {
            return open(paste.text);
        }
        if borrowed.get_value().is_some_and(|text| text == paste.text) || location.read_untracked().1 {
            return;
        }
        if borrowed.try_update_value(Option::take).flatten().is_some() {
            route::leave_for_own_text();
        }
        storage::save_paste(&paste, lasting);
    });
}

fn embed_bar(location: RwSignal<(Route, bool)>) -> AnyView {
    let address = move || {
        location.track();
        window().location().hash().unwrap_or_default().replacen("embed/", "", 1)
    };
    view! { <header class="bar"><h1 class="brand">"podfit"</h1><a href=address target="_blank" rel="noopener">"Open in a new tab"</a></header> }.into_any()
}

fn header(workspace: Workspace, in_tool: Signal<bool>) -> AnyView {
    let choose_example = |event| {
        let _ = window().location().set_hash(&format!("/example/{}", event_target_value(&event)));
        event_target::<web_sys::HtmlSelectElement>(&event).set_value("");
    };
    let tools = move || {
        view! {
            <select aria-label="Examples" class="examples" on:change=choose_example>
                <option value="" selected disabled>"Examples"</option>
                {CONTENT.examples.iter().map(|example| view! { <option value=example.slug.as_str()>{example.title.as_str()}</option> }).collect_view()}
            </select>
            {version_picker(workspace)}
            {share::share_button(workspace)}
        }
    };
    view! {
        <header class="bar">
            <h1 class="brand"><a href="#/">"podfit"</a></h1>
            <nav aria-label="Main">
                <a href="#/" aria-current=move || in_tool.get().then_some("page")>"Diagnose"</a>
                <a href="#/learn" aria-current=move || (!in_tool.get()).then_some("page")>"Learn"</a>
            </nav>
            <div class="tools" hidden=move || !in_tool.get()>{tools()}</div>
        </header>
    }
    .into_any()
}

fn version_picker(workspace: Workspace) -> AnyView {
    let in_use = move || {
        workspace
            .report
            .read()
            .as_ref()
            .and_then(|report| report.version.split('.').nth(1)?.parse().ok())
            .unwrap_or(NEWEST_CHECKED)
    };
    let option = |minor: u16| {
        view! {
            <option value=format!("1.{minor}") prop:selected=move || in_use() == minor>
                {format!("1.{minor}{}", if minor > NEWEST_CHECKED { " (not checked)" } else { "" })}
            </option>
        }
    };
    let choose = move |event| workspace.question.update(|question| question.version = Some(event_target_value(&event)));
    view! { <select aria-label="Kubernetes version" class="version" on:change=choose>{(OLDEST..=NEWEST).map(option).collect_view()}</select> }.into_any()
}
