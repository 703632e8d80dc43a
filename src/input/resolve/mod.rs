//! Joins what the readers found into one cluster.

mod apply;
mod merge;
mod nodes;
mod pieces;
mod present;
mod storage;

pub use apply::Intent;

use super::sightings::Sightings;
use crate::model::*;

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
    let omissions = notes.take_omissions();
    let (notes, unread) = notes.finish();
    cluster.unread.extend(unread);
    Reading { cluster, notes, omissions, regions, unneeded, guesses, has_empty_file: false, invocations }
}
