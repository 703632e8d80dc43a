//! The engine in a Web Worker. `src/ui/js/engine.ts` passes messages to `handle`.

use std::cell::RefCell;

use podfit::internal::{EDITOR_BYTES, Request, Response, Session, decode, open_link};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

thread_local! {
    static SESSION: RefCell<Session> = RefCell::new(Session::from_text(""));
}

#[wasm_bindgen]
pub fn handle(request: &str, bytes: &[u8]) -> String {
    let response = match serde_json::from_str(request) {
        Ok(request) => SESSION.with_borrow_mut(|session| respond(session, request, bytes)),
        Err(error) => Err(error.to_string()),
    };
    serde_json::to_string(&response.unwrap_or_else(Response::Failed)).unwrap_or_default()
}

fn respond(session: &mut Session, request: Request, bytes: &[u8]) -> Result<Response, String> {
    if let Request::Explain { text, lesson: false, .. }
    | Request::Fix { text, .. }
    | Request::Export { text, .. }
    | Request::Share { text, .. } = &request
    {
        session.set_text(text);
    }
    Ok(match request {
        Request::Explain { text, question, lesson: true } => {
            Response::Report(Box::new(Session::from_text(&text).explain_for_page(&question, &now)))
        }
        Request::Explain { question, .. } => Response::Report(Box::new(session.explain_for_page(&question, &now))),
        Request::Fix { question, position, .. } => Response::Text(session.fixed_text(&question, position)),
        Request::Export { question, .. } => Response::Text(Some(session.export(&question))),
        Request::FindNodes { question, needle } => Response::Nodes(session.find_nodes(&question, &needle)),
        Request::Share { question, options, .. } => Response::Shared(session.share(&question, &options)),
        Request::Open { link } => Response::Opened(open_link(&link).ok_or("This is not a podfit link.")??),
        Request::Judge { goal, start, attempt } => Response::Judgement(goal.judge(&start, &attempt)),
        Request::Decode => Response::Text(decode(bytes, EDITOR_BYTES)?),
        Request::BeginFile { name } => {
            session.begin_file(&name, true);
            Response::Done
        }
        Request::Chunk { last } => session.push_bytes(bytes, last).map(|()| Response::Done)?,
    })
}

fn main() {}
