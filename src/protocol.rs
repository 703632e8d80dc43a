//! What the page and its worker say to each other.

use serde::{Deserialize, Serialize};

use crate::render::{Matrix, Report};
use crate::session::{Goal, Judgement, LinkOptions, Opened, Question, Shared};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// `lesson` uses a session of its own, which leaves the user's input and files as they are.
    Explain {
        text: String,
        question: Question,
        lesson: bool,
    },
    Fix {
        text: String,
        question: Question,
        position: usize,
    },
    Export {
        text: String,
        question: Question,
    },
    /// Searches the input that was last explained.
    FindNodes {
        question: Question,
        needle: String,
    },
    Share {
        text: String,
        question: Question,
        options: LinkOptions,
    },
    Open {
        link: String,
    },
    Judge {
        goal: Goal,
        start: String,
        attempt: String,
    },
    /// Comes with bytes: a whole small file.
    Decode,
    BeginFile {
        name: String,
    },
    /// Comes with bytes.
    Chunk {
        last: bool,
    },
}

#[derive(Serialize, Deserialize)]
pub enum Response {
    Report(Box<Report>),
    /// `None` when there is none, or it is too long for the editor.
    Text(Option<String>),
    Nodes(Matrix),
    Shared(Option<Shared>),
    Opened(Opened),
    Judgement(Judgement),
    Done,
    Failed(String),
}
