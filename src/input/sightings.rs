//! What the readers found in one file, before it is joined.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::notes::Notes;
use crate::model::*;

/// Objects as they were met: some twice, some without a name.
#[derive(Clone, Default)]
pub struct Found {
    pub cluster: Cluster,
    pub claims: Vec<Claim>,
    pub volumes: Vec<PersistentVolume>,
    pub custom_templates: Vec<CustomTemplate>,
    /// What the custom resources that we know would run, once they are applied.
    pub custom_workloads: Vec<Rc<Workload>>,
    pub replica_bounds: Vec<ReplicaBounds>,
    /// Each `kubectl get pods` that lists all of a namespace, or with an empty name of all namespaces.
    pub pod_listings: Vec<Name>,
    /// Named by any command in the text, such as Helm's.
    pub mentioned_namespaces: Vec<Name>,
}

#[derive(Clone, Default)]
pub struct Sightings {
    pub found: Found,
    pub notes: Notes,
    pub regions: Vec<Region>,
    /// Kinds that scheduling does not depend on, counted.
    pub unneeded: BTreeMap<Name, usize>,
    /// There was a whole object or a list, be it an empty one, and not just fragments or prose.
    pub has_objects: bool,
    /// The events were recorded before the input was changed.
    pub events_are_history: bool,
    pub prose: Prose,
    pub origins: Origins,
    /// In a thread, everyone but its opener.
    pub commenters: Vec<Commenter>,
}

#[derive(Clone, Default)]
pub struct Commenter {
    pub author: Name,
    /// The first comment.
    pub at: Place,
    pub sightings: Sightings,
}

/// What was made of the lines that are in no form.
#[derive(Clone, Default)]
pub struct Prose {
    /// There is a sentence that is no comment in a manifest.
    pub has_sentences: bool,
    /// The first sentences, in lower case. They say what the report is about.
    pub opening: String,
    /// The clauses that call something Pending, in lower case.
    pub complaints: String,
    /// What the first complaint blames.
    pub topic: Option<Topic>,
    pub leads: Vec<Lead>,
    pub calls_pending: Option<Place>,
    /// The last line that says that one trouble has given way to a pod that waits.
    pub now_waits: Option<Place>,
    /// It has words that mean as much where there is a queue.
    pub calls_queued: Option<Place>,
    pub mentions: Vec<Mention>,
}

/// A pod that is only named.
#[derive(Clone, Copy)]
pub struct Mention {
    pub id: Id,
    pub at: Place,
    pub tie: Tie,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    /// The line says that it waits.
    Stuck,
    InPassing,
}

impl Found {
    /// A cluster, and not just a manifest or a person, says that a pod waits.
    pub fn shows_trouble(&self) -> bool {
        let waits = |pod: &Rc<Pod>| pod.exists() && (!pod.is_placed() || pod.status.phase == Phase::Starting);
        self.cluster.events.iter().any(|event| !event.is_prose() && !event.is(Signal::Scheduled))
            || self.cluster.pods.iter().any(waits)
            || self.claims.iter().any(|claim| claim.phase_is("Pending"))
            || self.cluster.queueing.groups.iter().any(Group::waits)
    }

    pub fn shows_something(&self) -> bool {
        let Cluster { pods, workloads, nodes, .. } = &self.cluster;
        self.shows_trouble() || pods.len() + workloads.len() + nodes.len() + self.claims.len() > 0
    }
}

impl Sightings {
    pub fn mark(&mut self, at: Place, what: &str) {
        match self.regions.last_mut() {
            Some(last) if last.what == what && last.at.file == at.file && last.at.end_line + 1 >= at.line => {
                last.at = last.at.through(at)
            }
            _ => self.regions.push(Region { at, what: crate::quote::printable(what).chars().take(40).collect() }),
        }
    }

    /// Where the prose says that something waits.
    pub fn complaint(&self) -> Option<Place> {
        let in_queue = self.prose.calls_queued.filter(|_| self.found.cluster.queueing.named.is_some());
        self.prose.calls_pending.or(in_queue).filter(|_| self.prose.has_sentences)
    }

    pub fn is_empty(&self) -> bool {
        !self.has_objects
            && self.regions.iter().all(|region| region.what == "command")
            && self.complaint().is_none()
            && self.prose.mentions.iter().all(|own| own.tie != Tie::Stuck)
            && self.commenters.iter().all(|other| other.sightings.is_empty())
    }

    /// Adds what was found in a later file.
    pub fn extend(&mut self, later: Self) {
        self.found.cluster.extend(later.found.cluster);
        self.found.claims.extend(later.found.claims);
        self.found.volumes.extend(later.found.volumes);
        self.found.mentioned_namespaces.extend(later.found.mentioned_namespaces);
        self.found.custom_templates.extend(later.found.custom_templates);
        self.found.custom_workloads.extend(later.found.custom_workloads);
        self.found.replica_bounds.extend(later.found.replica_bounds);
        self.found.pod_listings.extend(later.found.pod_listings);
        self.notes.extend(later.notes);
        self.regions.extend(later.regions);
        later.unneeded.into_iter().for_each(|(kind, count)| *self.unneeded.entry(kind).or_default() += count);
        self.has_objects |= later.has_objects;
        self.events_are_history |= later.events_are_history;
        self.prose.opening += &later.prose.opening;
        self.prose.complaints += &later.prose.complaints;
        self.prose.leads.extend(later.prose.leads);
        self.prose.has_sentences |= later.prose.has_sentences;
        self.prose.topic = self.prose.topic.or(later.prose.topic);
        self.prose.calls_pending = self.prose.calls_pending.or(later.prose.calls_pending);
        self.prose.now_waits = later.prose.now_waits.or(self.prose.now_waits);
        self.prose.calls_queued = self.prose.calls_queued.or(later.prose.calls_queued);
        self.prose.mentions.extend(later.prose.mentions);
        self.origins.extend(later.origins);
        self.commenters.extend(later.commenters);
    }
}

/// What looks like a pod inside a custom resource.
#[derive(Clone)]
pub struct CustomTemplate {
    pub pod: Rc<Pod>,
    pub kind: Name,
    pub is_live: bool,
    /// The resource is among `custom_workloads` too.
    pub is_workload: bool,
}

/// The counts between which an autoscaler keeps a workload.
#[derive(Clone)]
pub struct ReplicaBounds {
    pub kind: Name,
    pub target: Id,
    pub fewest: u32,
    pub most: u32,
    pub is_live: bool,
}
