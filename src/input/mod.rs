//! Text to model. Readers turn blocks of text into sightings; `merge` and `attach` make one cluster of those.

mod bytes;
pub mod fields;
pub mod formats;
pub mod messages;
pub mod notes;
pub mod resolve;
pub mod scan;
pub mod segment;
pub mod syntax;
pub mod words;

use std::collections::BTreeMap;

pub use bytes::{Decoder, decode};
use notes::{Harm, Notes};
pub use notes::{Note, Severity};
use resolve::{merge, pieces};
pub use scan::EDITED_MARK;
pub use segment::blocks::Stream;
use serde::{Deserialize, Serialize};
use syntax::SyntaxError;

use crate::model::*;

/// Objects as they were met: some twice, some without a name.
#[derive(Clone, Default)]
pub struct Findings {
    cluster: Cluster,
    claims: Vec<Claim>,
    volumes: Vec<PersistentVolume>,
    /// Named by any command in the text, such as Helm's.
    mentioned_namespaces: Vec<Name>,
}

#[derive(Clone, Default)]
pub struct Sightings {
    found: Findings,
    notes: Notes,
    regions: Vec<Region>,
    unneeded: BTreeMap<Name, usize>,
    /// The events were recorded before the input was changed.
    events_are_history: bool,
    /// A pod that the prose names, in case nothing else does.
    mentioned_pod: Option<Id>,
    cluster_flags: Vec<(Place, String)>,
}

/// Lines of the input, and what they were understood as.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    pub at: Place,
    pub what: String,
}

#[derive(Clone, Default)]
pub struct Reading {
    pub cluster: Cluster,
    pub notes: Vec<Note>,
    pub regions: Vec<Region>,
    /// Kinds that scheduling does not depend on, counted.
    pub unneeded: BTreeMap<Name, usize>,
    /// Links between pieces of the paste that were guessed rather than read.
    pub guesses: Vec<String>,
    /// Each command in the text, with the flags that chose its cluster.
    cluster_flags: Vec<(Place, String)>,
}

impl Reading {
    /// The flags of the command that printed this place.
    pub fn cluster_flags(&self, at: Place) -> Option<&str> {
        let (_, flags) = self.cluster_flags.iter().rfind(|(own, _)| own.file == at.file && own.line <= at.line)?;
        Some(flags.as_str()).filter(|flags| !flags.is_empty())
    }
}

impl Sightings {
    pub fn read(&mut self, text: &str, file: u16) {
        scan::read(text, file, self);
    }

    pub fn finish(mut self) -> Reading {
        if self.events_are_history {
            self.found.cluster.events.clear();
        }
        let mut guesses = Vec::new();
        let mut cluster = merge::merge(self.found, &self.notes, &mut guesses);
        pieces::attach(&mut cluster, self.mentioned_pod, &self.notes, &mut guesses);
        Reading {
            cluster,
            notes: self.notes.into_sorted(),
            regions: self.regions,
            unneeded: self.unneeded,
            guesses,
            cluster_flags: self.cluster_flags,
        }
    }

    fn mark(&mut self, at: Place, what: &str) {
        match self.regions.last_mut() {
            Some(last) if last.what == what && last.at.file == at.file && last.at.end_line + 1 >= at.line => {
                last.at = last.at.through(at)
            }
            _ => self.regions.push(Region { at, what: crate::quote::printable(what).chars().take(40).collect() }),
        }
    }
}

pub fn note_syntax_error(notes: &Notes, error: &SyntaxError) {
    let text = match error.problem.as_str() {
        problem if problem.contains("expected key") || problem.contains("'-' indicator") => {
            "The indentation is off on this line or just above it. Keys that belong together must start in the same column.".into()
        }
        problem if problem.contains("mapping values are not allowed") => {
            "A key cannot start here. Check the indentation, and that each colon above has a space after it.".into()
        }
        problem if problem.starts_with("simple key") => "A key on this line or just above it lacks its colon.".into(),
        problem => format!("The YAML or JSON breaks here. Check the indentation, quotes and brackets. The parser says {}.", crate::quote::code(problem)),
    };
    notes.add_refused(Harm::Unreadable, error.at, text);
}
