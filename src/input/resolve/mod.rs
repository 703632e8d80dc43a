//! Joins what the readers found into one cluster.

mod apply;
mod commenters;
mod groups;
mod incidents;
mod merge;
mod nodes;
mod pieces;
mod pools;
mod present;
mod storage;
mod topic;

pub use apply::Intent;

use super::messages::signals;
use super::sightings::Sightings;
use crate::model::*;

pub fn resolve(sightings: Sightings, intent: &Intent) -> Reading {
    let mut guesses = Vec::new();
    let mut sightings = commenters::choose(sightings, &mut guesses);
    present::drop_overcome_refusals(&mut sightings.found.cluster.events, sightings.prose.now_waits);
    let complaint = sightings.complaint();
    let Sightings { mut found, notes, regions, unneeded, events_are_history, prose, origins, .. } = sightings;
    present::drop_cut_repeat(&mut found.cluster.events);
    if complaint.is_some() || prose.has_sentences && found.shows_trouble() {
        notes.blame_the_paste();
        found.cluster.events.extend(signals::complaint(prose.topic, complaint.unwrap_or_default()));
    }
    let queueing = &mut found.cluster.queueing;
    queueing.named = queueing.named.filter(|_| prose.has_sentences);
    incidents::date(&mut found.cluster.events, &origins);
    if events_are_history {
        found.cluster.events.clear();
    }
    let listings = std::mem::take(&mut found.pod_listings);
    apply::add_custom(&mut found, &notes);
    groups::add_stand_ins(&mut found);
    incidents::add_mentioned(&mut found, &prose.mentions);
    incidents::mark_applied(&mut found.cluster, &prose.mentions);
    intent.mark(&mut found);
    let bounds = std::mem::take(&mut found.replica_bounds);
    let mentioned = incidents::likeliest(&prose.mentions);
    let mut cluster = merge::merge(found, mentioned.is_some_and(|own| own.namespace.is_empty()), &notes, &mut guesses);
    apply::bound_replicas(&mut cluster, bounds);
    pools::join(&mut cluster);
    present::drop_history(&mut cluster, &listings);
    present::mark_pods_on_dead_nodes(&mut cluster);
    topic::lead_with_waiting_pod(&mut cluster, &prose);
    groups::hand_down(&mut cluster);
    incidents::name_events(&mut cluster, &prose.mentions, &origins, &mut guesses);
    incidents::follow_lists(&mut cluster, &regions, &mut guesses);
    incidents::drop_stray_progress(&mut cluster);
    topic::choose_manifest(&mut cluster, &prose, &mut guesses);
    pieces::attach(&mut cluster, mentioned, &notes, &mut guesses);
    let omissions = notes.take_omissions();
    let (notes, unread) = notes.finish();
    cluster.unread.extend(unread);
    Reading {
        cluster,
        notes,
        omissions,
        regions,
        unneeded,
        guesses,
        leads: prose.leads,
        has_empty_file: false,
        origins,
    }
}
