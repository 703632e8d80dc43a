//! Ties each message to the pod that it is about, and to its moment.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::pieces::is_about_a_pod;
use crate::input::sightings::{Found, Mention, Tie};
use crate::model::*;
use crate::quote::code;

/// The events of one pod take no more lines than this.
const EVENT_LINES: u32 = 15;

/// Gives each event the number of its comment, and an age if its line has a time stamp.
pub fn date(events: &mut [Event], origins: &Origins) {
    for event in events {
        let origin = origins.of(event.at);
        event.comment = event.comment.max(origin.comment);
        event.age = event.age.or(origin.time.map(age_of));
    }
}

/// A message without a name is about the pod that the text above it last called stuck. Where that is one pod, and the
/// paste shows it by no name or by a longer one, it is left for `pieces`.
pub fn name_events(cluster: &mut Cluster, mentions: &[Mention], origins: &Origins, guesses: &mut Vec<String>) {
    let is_claim = |id: Id| cluster.storage.claims.keys().any(|claim| claim.name == id.name);
    let stuck: Vec<_> = mentions.iter().filter(|own| own.tie == Tie::Stuck && !is_claim(own.id)).collect();
    let above = |event: &Event| {
        let mention = stuck.iter().rfind(|own| own.at.file == event.at.file && own.at.line <= event.at.line)?;
        (origins.of(mention.at).comment <= 1 || origins.of(mention.at).comment == event.comment).then_some(mention.id)
    };
    let loose =
        cluster.events.iter().enumerate().filter(|(_, event)| is_about_a_pod(event) && event.about.name.is_empty());
    let named: Vec<_> = loose.filter_map(|(position, event)| Some((position, above(event)?))).collect();
    let rejected = cluster.events.iter().filter(|event| event.rejections().is_some() && !event.about.name.is_empty());
    let names: Vec<_> = named.iter().map(|own| own.1.name).chain(rejected.map(|event| event.about.name)).collect();
    let is_one_pod = names.windows(2).all(|pair| starts_alike(pair[0], pair[1]));
    for (position, mentioned) in named {
        let pods = || cluster.pods.iter().filter(|pod| !pod.id().name.is_empty() && !pod.is_placed());
        let known = pods().find(|pod| pod.id().name == mentioned.name);
        let known = known.or_else(|| pods().find(|pod| pod.exists() && pod.id().name.starts_with(&*mentioned.name)));
        let workloads = cluster.workloads.iter().map(|workload| &workload.meta);
        let written: Vec<_> =
            pods().map(|pod| &pod.meta).chain(workloads).filter(|meta| !meta.id.name.is_empty()).collect();
        let is_stranger = |meta: &&Meta| !meta.live && !starts_alike(meta.id.name, mentioned.name);
        let event = &mut cluster.events[position];
        event.about = match known {
            Some(pod) => pod.id(),
            None if pods().any(|pod| pod.exists()) => continue,
            None if is_one_pod && (written.is_empty() || !written.iter().all(is_stranger)) => continue,
            None if mentioned.namespace.is_empty() => event.about.sibling(mentioned.name),
            None => mentioned,
        };
        event.kind = name("Pod");
        let guess = format!("The pod is {}, which the text mentions.", code(event.about.name));
        guesses.extend((known.is_none() && is_one_pod && !guesses.contains(&guess)).then_some(guess));
    }
}

/// A kubelet's progress that names no pod ends a story only if it follows that story's failures.
pub fn drop_stray_progress(cluster: &mut Cluster) {
    let failures = cluster.events.iter().filter(|event| event.rejections().is_some() && event.about.name.is_empty());
    let failures: BTreeSet<_> = failures.map(|event| event.at).collect();
    cluster.events.retain(|event| {
        let is_near = |above: &Place| above.file == event.at.file && above.end_line + EVENT_LINES >= event.at.line;
        !event.is(Signal::Scheduled)
            || !event.about.name.is_empty()
            || failures.range(..event.at).next_back().is_some_and(is_near)
    });
}

/// Where several lists show waiting pods, a message without a name is about the last list above it that shows a new one.
pub fn follow_lists(cluster: &mut Cluster, regions: &[Region], guesses: &mut Vec<String>) {
    let Cluster { pods, events, .. } = cluster;
    let has_own: BTreeSet<_> = events.iter().map(|event| event.about).collect();
    let waiting: Vec<_> =
        pods.iter().filter(|pod| pod.exists() && !pod.is_placed() && !pod.id().name.is_empty()).collect();
    let has_described = waiting.iter().any(|pod| pod.meta.form > Form::Table && has_own.contains(&pod.id()));
    let waiting: Vec<_> =
        waiting.into_iter().filter(|pod| pod.meta.form <= Form::Table || !has_own.contains(&pod.id())).collect();
    if waiting.iter().any(|pod| pod.meta.form != Form::Table) {
        return;
    }
    for event in events.iter_mut().filter(|event| event.about.name.is_empty() && is_about_a_pod(event)) {
        let Some(last) = waiting.iter().map(|pod| pod.meta.at).filter(|&at| at < event.at).max() else { continue };
        let Some(list) = regions.iter().rfind(|list| list.at.file == last.file && list.at.line <= last.line) else {
            continue;
        };
        let is_in_list =
            |pod: &&&Rc<Pod>| pod.meta.at.file == last.file && (list.at.line..=last.line).contains(&pod.meta.at.line);
        let is_only_list = !has_described && waiting.iter().all(|pod| is_in_list(&pod));
        let Some(first) = waiting.iter().find(is_in_list).filter(|_| !is_only_list) else { continue };
        (event.kind, event.about) = (name("Pod"), first.id());
        let guess =
            format!("The events without a name are about {}, which is listed above them.", code(first.id().name));
        guesses.extend((!guesses.contains(&guess)).then_some(guess));
    }
}

/// Where nothing is shown of it, the pod that the text calls stuck is still the one to ask about.
pub fn add_mentioned(found: &mut Found, mentions: &[Mention]) {
    let has_subject = found.shows_trouble()
        || !found.custom_templates.is_empty()
        || !found.cluster.workloads.is_empty()
        || found.cluster.pods.iter().any(|pod| !pod.is_placed());
    let is_new = |own: &&Mention| found.cluster.pods.iter().all(|pod| !pod.id().is_named_after(own.id.name));
    let mut stuck = mentions.iter().filter(is_new).filter(|own| own.tie == Tie::Stuck);
    if let Some(first) = stuck.next().filter(|_| !has_subject && !found.cluster.is_dump()) {
        let stuck = in_full(first, stuck);
        let meta = Meta { id: stuck.id, at: stuck.at, live: true, ..Meta::default() };
        found.cluster.pods.push(Rc::new(Pod { meta, ..Pod::default() }));
    }
}

/// The scheduler has turned down the only pod of a report, so its manifest has been applied.
pub fn mark_applied(cluster: &mut Cluster, mentions: &[Mention]) {
    // A live pod is not admitted again, so what these would add to it would be lost.
    let Policies { limit_ranges, runtime_classes, priority_classes, cluster_selector, .. } = &cluster.policies;
    let changes = cluster.namespaces.len() + limit_ranges.len() + runtime_classes.len() + priority_classes.len();
    let is_report = cluster.is_report() && changes == 0 && cluster_selector.is_none();
    let ([pod], []) = (&mut cluster.pods[..], &cluster.workloads[..]) else { return };
    let is_own = |id: Id| id.name.is_empty() || id.name == pod.id().name;
    let is_rejected = cluster.events.iter().any(|event| event.rejections().is_some() && is_own(event.about));
    let is_placed = cluster.events.iter().any(|event| event.is(Signal::Scheduled) && is_own(event.about));
    let is_whole = pod.meta.form == Form::Manifest && !pod.meta.damaged && !pod.id().namespace.is_empty();
    if is_report
        && is_rejected
        && !is_placed
        && is_whole
        && !pod.exists()
        && !pod.is_placed()
        && mentions.iter().all(|own| is_own(own.id))
    {
        let pod = Rc::make_mut(pod);
        (pod.meta.live, pod.status.phase) = (true, Phase::Pending);
    }
}

fn starts_alike(one: Name, other: Name) -> bool {
    one.contains(&*other) || other.contains(&*one)
}

/// The pod that the text most plainly calls stuck, or else the first that it names.
pub fn likeliest(mentions: &[Mention]) -> Option<Id> {
    let best = mentions.iter().min_by_key(|own| (own.tie, own.id.namespace.is_empty() && own.tie == Tie::Stuck))?;
    Some(in_full(best, mentions.iter()).id)
}

/// Prose may give only the start of a name that another line has whole.
fn in_full<'a>(short: &'a Mention, mut others: impl Iterator<Item = &'a Mention>) -> &'a Mention {
    let start = format!("{}-", short.id.name);
    others.find(|own| own.id.name.starts_with(&start)).unwrap_or(short)
}
