//! Joins what the readers found into one cluster.

mod merge;
mod nodes;
mod pieces;
mod storage;

use std::collections::BTreeMap;

use super::notes::Note;
use super::sightings::{Region, Sightings};
use crate::model::*;

#[derive(Clone, Default)]
pub struct Reading {
    pub cluster: Cluster,
    pub notes: Vec<Note>,
    pub regions: Vec<Region>,
    /// Kinds that scheduling does not depend on, counted.
    pub unneeded: BTreeMap<Name, usize>,
    /// Links between pieces of the paste that were guessed rather than read.
    pub guesses: Vec<String>,
    /// One of the files gave nothing at all.
    pub has_empty_file: bool,
    pub cluster_flags: Vec<(Place, String)>,
}

impl Reading {
    /// The flags that chose the cluster of the command that printed this place.
    pub fn cluster_flags(&self, at: Place) -> Option<&str> {
        let (_, flags) = self.cluster_flags.iter().rfind(|(own, _)| own.file == at.file && own.line <= at.line)?;
        Some(flags.as_str()).filter(|flags| !flags.is_empty())
    }
}

pub fn resolve(sightings: Sightings) -> Reading {
    let Sightings { mut found, notes, regions, unneeded, events_are_history, mentioned_pod, cluster_flags, .. } =
        sightings;
    if events_are_history {
        found.cluster.events.clear();
    }
    let mut guesses = Vec::new();
    let mut cluster = merge::merge(found, &notes, &mut guesses);
    pieces::attach(&mut cluster, mentioned_pod, &notes, &mut guesses);
    let (notes, unread) = notes.finish();
    cluster.unread.extend(unread);
    Reading { cluster, notes, regions, unneeded, guesses, has_empty_file: false, cluster_flags }
}
