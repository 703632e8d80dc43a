//! The engine behind the `podfit` command and its web page: text in, report out, with no file, clock or browser.
//!
//! This library exists for podfit's own binaries, and nothing in it is a stable interface. Programs should use
//! `podfit explain --json`, which is.

mod admit;
mod cluster;
mod diagnose;
mod limits;
mod order;
mod protocol;
mod quote;
mod read;
mod report;
mod schedule;
mod session;
mod share;
mod write;

/// What the binaries and the tests are built on.
#[doc(hidden)]
pub mod internal {
    pub use crate::protocol::*;

    pub use crate::cluster::{Place, Quantity};
    pub use crate::diagnose::{Outcome, WhatIf};
    pub use crate::limits::{EDITOR_BYTES, LONG_LINK};
    pub use crate::quote::printable;
    pub use crate::read::{Note, Severity, decode};
    pub use crate::report::*;
    pub use crate::schedule::{NEWEST, NEWEST_CHECKED, OLDEST};
    pub use crate::session::*;
}
