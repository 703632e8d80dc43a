//! What the cluster said about a subject, and which of the scheduler's reasons is the one that matters.

use std::cmp::Reverse;

use super::{Source, Subject};
use crate::model::*;

/// One is the other, or was made by it.
pub fn is_related(one: Id, other: Id) -> bool {
    let made_by = |child: Name, parent: Name| {
        child.strip_prefix(parent.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    };
    // A generated suffix is an ordinal, or a hash without vowels.
    let is_generated = |tail: &str| tail.contains(char::is_numeric) || !tail.contains(['a', 'e', 'i', 'o', 'u', 'y']);
    let family = |own: Name| {
        own.as_str().rsplit_once('-').filter(|split| is_generated(split.1)).map_or(own.as_str(), |(stem, _)| stem)
    };
    let kin = made_by(one.name, other.name)
        || made_by(other.name, one.name)
        || other.name.contains('-') && family(one.name) == family(other.name);
    one.namespace == other.namespace && !one.name.is_empty() && !other.name.is_empty() && kin
}

/// The newest comes last.
pub fn about(cluster: &Cluster, subject: &Subject) -> Vec<Event> {
    let exists = matches!(subject.source, Source::Pod(position) if cluster.pods[position].meta.live);
    // What was said of a pod is not about its replacement.
    let is_replaced = subject.written(cluster).is_some_and(|pod| pod.status.node_is_down);
    let concerns = |event: &&Event| match event.signal().map(|signal| signal.0) {
        _ if is_replaced => false,
        Some(signal) if signal.is_refusal() => {
            !exists
                && (event.about.name.is_empty() || subject.id.name.is_empty() || is_related(subject.id, event.about))
        }
        Some(signal) if signal.is_about_claim() => true,
        Some(Signal::LaunchFailed | Signal::PoolRefused)
            if ["NodeClaim", "NodePool"].contains(&event.kind.as_str()) =>
        {
            true
        }
        // These are about the cluster, whichever pod they came up with.
        Some(Signal::NodeNotJoined | Signal::SchedulerDown | Signal::NoNodes | Signal::NoNetworkPlugin) => true,
        Some(signal) if signal.is_prose() => true,
        // A queue speaks of a job as a whole.
        Some(signal)
            if signal.is_from_queue() && event.kind == "Pod" && is_of_same_job(cluster, subject, event.about) =>
        {
            true
        }
        _ => event.about == subject.id || event.about.name.is_empty(),
    };
    let mut events: Vec<_> = cluster.events.iter().filter(concerns).cloned().collect();
    if exists && !is_replaced && events.iter().all(|event| event.about != subject.id) {
        events.extend(of_a_sibling(cluster, subject).cloned());
    }
    let counts_nodes = |event: &Event| {
        event.rejections().map(|rejections| (!rejections.tallies.is_empty(), rejections.nodes.is_some()))
    };
    // An event with an age is better evidence than a quotation, and a whole message better than a piece.
    events.sort_by_cached_key(|event| {
        (
            counts_nodes(event).is_none_or(|c| c.0),
            if counts_nodes(event).is_none_or(|c| c.1) || event.age.is_some() { event.comment } else { 0 },
            event.age.map(Reverse),
            counts_nodes(event).is_none_or(|c| c.1),
            // Pieces are of single nodes, and the one that got furthest says most.
            event
                .rejections()
                .filter(|own| own.nodes.is_none() && own.is_partial)
                .and_then(|own| own.tallies.iter().map(|tally| tally.reason).max()),
            event.at,
        )
    });
    events
}

fn is_of_same_job(cluster: &Cluster, subject: &Subject, other: Id) -> bool {
    let is_shown = subject.written(cluster).is_some_and(Pod::exists);
    match cluster.queueing.group_of(subject.id) {
        Some(group) => group.holds(other),
        None => is_shown && is_related(subject.id, other) && subject.id.name.matches('-').count() > 1,
    }
}

/// In a paste, a waiting pod whose own events are gone has the same trouble as another of its template.
fn of_a_sibling<'a>(cluster: &'a Cluster, subject: &Subject) -> Option<&'a Event> {
    let pod = subject.written(cluster).filter(|pod| pod.awaits_node() && !pod.meta.definitive && !pod.is_daemon())?;
    // The pods of a DaemonSet have their own nodes, and those of a StatefulSet their own claims.
    let family = |id: Id| {
        let (stem, suffix) = id.name.as_str().rsplit_once('-')?;
        let is_ordinal = suffix.len() < 4 && suffix.parse::<u16>().is_ok();
        (is_ordinal || suffix.len() == 5 && stem.rsplit_once('-')?.1.len() >= 8).then_some((
            id.namespace,
            stem,
            is_ordinal,
        ))
    };
    let own = family(pod.id())?;
    let is_of_the_template =
        |tally: &Tally| !own.2 || (Reason::Spread..=Reason::ExistingAntiAffinity).contains(&tally.reason);
    let events = cluster.events.iter().filter(|event| {
        event.rejections().is_some_and(|all| all.tallies.iter().all(is_of_the_template))
            && family(event.about) == Some(own)
    });
    events.max_by_key(|event| (event.comment, event.age.map(Reverse)))
}

/// How many nodes the scheduler tried. Old wordings do not say, but their counts give a floor.
pub fn node_count(rejections: &Rejections) -> u32 {
    rejections
        .nodes
        .unwrap_or_else(|| rejections.tallies.iter().filter_map(|tally| tally.count).fold(0, u32::saturating_add))
}

/// A reason without a count holds for the pod as a whole, unless it is one that the scheduler counts and it lost that.
pub fn holds_everywhere(rejections: &Rejections, tally: &Tally) -> bool {
    let is_of_pod = || {
        rejections.tallies.iter().all(|other| other.count.is_none())
            || (Reason::ClaimMissing..=Reason::ClaimUnbound).contains(&tally.reason)
    };
    tally.count.map_or_else(is_of_pod, |count| Some(count) == rejections.nodes)
}

/// The reasons, the likeliest blocker first. Nodes that got furthest through the filters are the nearest misses.
pub fn by_suspicion<'a>(rejections: &'a Rejections, pod: &Pod) -> Vec<&'a Tally> {
    let targeted = |tally: &Tally| {
        let words = [tally.detail, tally.value];
        let selected = pod
            .node_selector
            .iter()
            .map(Requirement::equal_to)
            .chain(pod.node_affinity.iter().flat_map(|a| a.requirements().cloned()));
        let is_control_plane = |key: &str| Purpose::of(key) == Purpose::ControlPlane;
        is_control_plane(&tally.detail) && pod.tolerations.iter().any(|own| is_control_plane(&own.key))
            || selected.into_iter().any(|r| {
                r.key == tally.detail
                    || r.values.iter().any(|value| *value != "true" && !value.is_empty() && words.contains(value))
            })
    };
    let suspicion = |tally: &Tally| match tally.reason {
        Reason::NodeName => 1,
        Reason::Taint if targeted(tally) => 7,
        Reason::Taint => match Purpose::of(&tally.detail) {
            Purpose::ControlPlane if rejections.old_order => 5,
            Purpose::ControlPlane => 0,
            Purpose::Leaving => 2,
            Purpose::Reserved | Purpose::SinglePod if rejections.old_order => 6,
            Purpose::Reserved | Purpose::SinglePod => 3,
            // Someone chose a cordon, and nobody chose this.
            Purpose::Unhealthy if tally.detail.ends_with("pressure") => 10,
            Purpose::Unhealthy | Purpose::Cordon | Purpose::Startup => 8,
        },
        Reason::NodeAffinity | Reason::EnforcedAffinity => 4,
        Reason::Cordoned | Reason::NotReady => 9,
        // A device that most nodes lack sorts nodes as a selector does.
        Reason::Insufficient if rejections.old_order && tally.detail.contains('/') => 4,
        // Room was checked before ports then.
        Reason::HostPort if rejections.old_order => 11 + Reason::Insufficient as u8,
        // KubeVirt keeps the target of a migration off the node that it leaves.
        Reason::PodAntiAffinity if pod.id().name.starts_with("virt-launcher-") => 1,
        // The pods that it must be near, if there are any, are on the nodes that an earlier rule turned down.
        Reason::PodAffinity => 10,
        Reason::ExistingAntiAffinity => 10 + Reason::PodAffinity as u8,
        reason => 10 + reason as u8,
    };
    let everywhere = |tally: &Tally| holds_everywhere(rejections, tally);
    // Where a node counts under several reasons, the one that holds for just as many as the pod selects stands out.
    let unselected = rejections.tallies.iter().find(|own| own.reason == Reason::NodeAffinity).and_then(|own| own.count);
    let selected = rejections.nodes.zip(unselected).and_then(|(all, others)| all.checked_sub(others));
    let mut tallies: Vec<_> = rejections.tallies.iter().collect();
    tallies.sort_by_cached_key(|tally| {
        Reverse((
            everywhere(tally),
            suspicion(tally),
            selected.is_some() && tally.count == selected,
            tally.count,
            tally.detail.contains('/') && tally.reason == Reason::Insufficient,
        ))
    });
    tallies
}

/// Whether two reasons are about the same rule.
pub fn same_rule(one: Reason, other: Reason) -> bool {
    use Reason::*;
    let family = |reason| match reason {
        NotReady => Taint,
        NodeName | EnforcedAffinity => NodeAffinity,
        VolumeZone => VolumeAffinity,
        SpreadLabel => Spread,
        NoStorageCapacity => NoVolumeToBind,
        ExistingAntiAffinity => PodAntiAffinity,
        DevicesElsewhere | NoDevices => DeviceClaim,
        other => other,
    };
    let vague = |a, b| a == AnyPodAffinity && matches!(family(b), PodAffinity | PodAntiAffinity);
    family(one) == family(other) || vague(one, other) || vague(other, one)
}
