//! Joins what the readers found into one cluster.

mod apply;
mod merge;
mod nodes;
mod pieces;
mod present;
mod storage;

use std::collections::BTreeMap;

pub use apply::Intent;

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
    pub invocations: Vec<(Place, Option<String>)>,
}

impl Reading {
    /// How kubectl was called to print this place, if that chose its cluster.
    pub fn invocation(&self, at: Place) -> Option<&str> {
        self.invocations.iter().rfind(|(own, _)| own.file == at.file && own.line <= at.line)?.1.as_deref()
    }
}

pub fn resolve(sightings: Sightings, intent: &Intent) -> Reading {
    let Sightings { mut found, notes, regions, unneeded, events_are_history, mentioned_pod, invocations, .. } =
        sightings;
    if events_are_history {
        found.cluster.events.clear();
    }
    let mut guesses = Vec::new();
    let listings = std::mem::take(&mut found.pod_listings);
    apply::add_custom(&mut found, &notes);
    intent.mark(&mut found);
    let bounds = std::mem::take(&mut found.replica_bounds);
    let mut cluster = merge::merge(found, &notes, &mut guesses);
    apply::bound_replicas(&mut cluster, bounds);
    present::drop_history(&mut cluster, &listings);
    present::mark_pods_on_dead_nodes(&mut cluster);
    pieces::attach(&mut cluster, mentioned_pod, &notes, &mut guesses);
    let (notes, unread) = notes.finish();
    cluster.unread.extend(unread);
    Reading { cluster, notes, regions, unneeded, guesses, has_empty_file: false, invocations }
}
