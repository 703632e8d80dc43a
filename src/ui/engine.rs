//! The one way to the workers.

use podfit::internal::{Request, Response};
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::Closure;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use crate::bridge::{call_worker, stop_worker};

/// The user's files are in a worker of their own, so that they reach no other document's answer, and delay none.
#[derive(Clone, Copy)]
pub enum Worker {
    Own,
    Common,
}

pub enum Failure {
    /// The user cancelled, or closed a file.
    Stopped,
    Crashed,
    Other(String),
}

impl Worker {
    fn name(self) -> &'static str {
        match self {
            Self::Own => "own",
            Self::Common => "common",
        }
    }

    pub async fn call(self, request: &Request) -> Result<Response, Failure> {
        self.send(request, None, &JsValue::UNDEFINED).await
    }

    /// `on_progress` is told what share of the file has been read.
    pub async fn call_with_file(
        self,
        request: &Request,
        file: &File,
        on_progress: impl Fn(f64) + 'static,
    ) -> Result<Response, Failure> {
        self.send(request, Some(file), Closure::<dyn Fn(f64)>::new(on_progress).as_ref()).await
    }

    /// Ends the worker, with the files that it has read. The next call starts a new one.
    pub fn stop(self) {
        stop_worker(self.name());
    }

    async fn send(self, request: &Request, file: Option<&File>, on_progress: &JsValue) -> Result<Response, Failure> {
        let request = serde_json::to_string(request).unwrap_or_default();
        let reply = JsFuture::from(call_worker(self.name(), &request, file, on_progress)).await;
        let reply = reply.map_err(|reason| match reason.as_string().as_deref() {
            Some("stopped") => Failure::Stopped,
            Some("unavailable") => Failure::Other(
                "The engine could not be loaded. Check your connection and reload; your text is kept.".into(),
            ),
            _ => Failure::Crashed,
        })?;
        match serde_json::from_str(&reply.as_string().unwrap_or_default()) {
            Ok(Response::Failed(problem)) => Err(Failure::Other(problem)),
            Ok(response) => Ok(response),
            Err(_) => Err(Failure::Crashed),
        }
    }
}
