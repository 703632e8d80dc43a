//! Where on its way a pod is stopped, when that is not at the nodes.

use super::answer::Focus;
use super::obstacle::named;
use super::tile::{figure, noun};
use super::{Group, Role, Slab, Tag, Tile, Tone};
use crate::explain::facts::{ClaimTrouble, Demand, Refusal};
use crate::explain::{Case, Cause};
use crate::model::*;
use crate::render::wording::is_kubelet_error;

const STATIONS: [&str; 5] = ["API server", "Queue", "Scheduler", "Node", "Kubelet"];
const API_SERVER: usize = 0;
const QUEUE: usize = 1;
const SCHEDULER: usize = 2;
const NODE: usize = 3;
const KUBELET: usize = 4;

/// The stations, with the reason at the one that stops the pod. `is_bare` says that there are no nodes to draw.
pub fn path(focus: &Focus, is_refused: bool, is_bare: bool) -> Vec<Tag> {
    let found = match () {
        () if is_refused => Some((API_SERVER, Tone::Bad, "The manifest has a mistake".into())),
        () => stop(focus).or(is_bare.then(|| (SCHEDULER, Tone::Unsure, "The input shows no nodes".into()))),
    };
    let Some((stop, tone, reason)) = found else { return Vec::new() };
    // Where little is known, that it got this far is not known either.
    let before = if tone == Tone::Unsure { Tone::Plain } else { Tone::Good };
    let station = |(nth, title): (usize, &str)| match nth.cmp(&stop) {
        std::cmp::Ordering::Less => Tag::new(before, title, ""),
        std::cmp::Ordering::Equal => Tag::new(tone, title, reason.clone()),
        std::cmp::Ordering::Greater => Tag::new(Tone::Plain, title, ""),
    };
    STATIONS.into_iter().enumerate().map(station).collect()
}

fn stop(focus: &Focus) -> Option<(usize, Tone, String)> {
    let (case, pod) = (focus.case, focus.case.pod());
    if let Some(refusal) = &focus.seen.admitted.refusal {
        return Some((API_SERVER, Tone::Bad, refused(refusal)));
    }
    let (station, reason): (usize, String) = match case.causes.first()? {
        Cause::RefusedInCluster(event) => (API_SERVER, said(event)),
        Cause::Gated if case.newest(|signal| signal == Signal::Queued).is_some() => {
            (QUEUE, "Its queue has not admitted it".into())
        }
        Cause::Gated if pod.gates.is_empty() => (QUEUE, "Held by a gate or a queue".into()),
        Cause::Gated => (QUEUE, format!("Held by the gate {}", named(pod.gates.iter().map(|own| own.0.to_string())))),
        Cause::NoScheduler => {
            let tone = if case.outcome.is_blocked() { Tone::Bad } else { Tone::Unsure };
            let reason = match pod.scheduler {
                Some(own) => format!("No sign that {own} has tried the pod"),
                None => "No scheduler has tried the pod".into(),
            };
            return Some((SCHEDULER, tone, reason));
        }
        Cause::NoNodes if case.world.node_count() > 0 => {
            return Some((NODE, Tone::Unsure, "The scheduler once saw no nodes".into()));
        }
        Cause::NoNodes => (NODE, "The cluster has no nodes".into()),
        Cause::NodesNotJoined if case.events.iter().any(is_kubelet_error) => {
            (NODE, "New nodes have not joined, because their kubelet exits with an error".into())
        }
        Cause::NodesNotJoined => (NODE, "New nodes have not joined the cluster".into()),
        Cause::NoNewNode(..) => (NODE, "The autoscaler will not add a node".into()),
        Cause::OnDeadNode => (NODE, "The pod's node is down".into()),
        Cause::PendingClaim(claim) => (SCHEDULER, format!("PVC {} is Pending", claim.name)),
        Cause::UnlistedClaim(claim) => return Some((SCHEDULER, Tone::Unsure, format!("PVC {claim} is not listed"))),
        Cause::PendingDevices(_) => (SCHEDULER, "A ResourceClaim is pending".into()),
        Cause::Placed => return Some(on_its_node(case)),
        _ => match focus.blockers.first().filter(|column| column.veto.is_some())?.demand {
            Demand::Claim(claim, trouble, _) => (SCHEDULER, format!("PVC {claim} {}", of_claim(trouble))),
            Demand::DeviceClaim(claim, _) => (SCHEDULER, format!("ResourceClaim {claim} cannot be used")),
            Demand::Rule(rule) if rule.name == "preference" => (SCHEDULER, "The nodes cannot be scored".into()),
            _ => (SCHEDULER, "The pod is turned down before any node is tried".into()),
        },
    };
    Some((station, Tone::Bad, reason))
}

fn of_claim(trouble: ClaimTrouble) -> &'static str {
    match trouble {
        ClaimTrouble::Missing | ClaimTrouble::NotYetCreated => "does not exist",
        ClaimTrouble::Deleting => "is being deleted",
        ClaimTrouble::Unbound => "is not bound",
        ClaimTrouble::Lost(_) | ClaimTrouble::VolumeMissing(_) => "has lost its volume",
    }
}

fn refused(refusal: &Refusal) -> String {
    match refusal {
        Refusal::QuotaExceeded { quota, .. } => format!("ResourceQuota {quota} is exceeded"),
        Refusal::QuotaNeedsRequests { quota, .. } => format!("ResourceQuota {quota} requires requests or limits"),
        Refusal::LimitRange { name, .. } => format!("Outside LimitRange {name}"),
        Refusal::NoPriorityClass(class) => format!("No PriorityClass {class}"),
        Refusal::NoRuntimeClass(class) => format!("No RuntimeClass {class}"),
        Refusal::SelectorConflict { .. } => "The nodeSelector conflicts with an imposed one".into(),
        _ => "The pod is refused".into(),
    }
}

/// Never the message itself, whose free text could hold secrets.
fn said(event: &Event) -> String {
    match event.signal() {
        Some((Signal::QuotaExceeded, quota)) => format!("ResourceQuota {quota} is exceeded"),
        Some((Signal::QuotaNeedsRequests, quota)) => format!("ResourceQuota {quota} requires requests or limits"),
        Some((Signal::LimitRangeRefused, _)) => "Outside a LimitRange".into(),
        Some((Signal::PodSecurityRefused, level)) => format!("Refused by Pod Security {level}"),
        Some((Signal::WebhookRefused, webhook)) => format!("Refused by the webhook {webhook}"),
        Some((Signal::RemovedApi, version)) => format!("The API version {version} is not served"),
        _ => "The pod is refused".into(),
    }
}

fn on_its_node(case: &Case) -> (usize, Tone, String) {
    let reason = match case.newest(Signal::is_from_kubelet).map(|own| own.1) {
        Some(Signal::ImageTrouble) => "The image cannot be pulled",
        Some(Signal::MountTrouble) => "A volume cannot be mounted",
        Some(Signal::NetworkTrouble) => "The pod's network cannot be set up",
        Some(Signal::ConfigTrouble) => "The container cannot be configured",
        Some(_) => "The kubelet refused the pod",
        None => return (NODE, Tone::Good, "Scheduling is done".into()),
    };
    (KUBELET, Tone::Bad, reason.into())
}

/// An exceeded quota is drawn as a node is: what is used, with what the pod asks on top.
pub fn quotas(focus: &Focus) -> Vec<Group> {
    let Some(Refusal::QuotaExceeded { quota, excesses }) = &focus.seen.admitted.refusal else { return Vec::new() };
    // Each key has a unit of its own, so each box is as high as the others.
    const HEIGHT: f64 = 1000.0;
    let tiles = excesses.iter().map(|excess| {
        let resource = excess.counted().0;
        let [hard, used, asked] = [excess.hard, excess.used, excess.requested].map(|own| resource.amount(own));
        let slab = |name: &str, size: i64, role| Slab {
            name: format!("{name} {}", figure(resource, size)),
            size: (size as f64 / hard.max(1) as f64 * HEIGHT).min(2.0 * HEIGHT) as i64,
            role,
        };
        let left = format!("{} {} left", figure(resource, (hard - used).max(0)), noun(resource));
        Tile {
            title: excess.key.to_string(),
            tone: Tone::Bad,
            capacity: Some(HEIGHT as i64),
            size: format!("hard {}", figure(resource, hard)),
            slabs: [
                ("used", used, Role::Running),
                ("left", hard - used, Role::Replica),
                ("over by", asked - (hard - used).max(0), Role::Rival),
            ]
            .into_iter()
            .filter(|part| part.1 > 0)
            .map(|(name, size, role)| slab(name, size, role))
            .collect(),
            tags: vec![Tag::new(Tone::Bad, left, format!("the pod asks {}", figure(resource, asked)))],
            ..Tile::default()
        }
    });
    vec![Group { name: format!("ResourceQuota {quota}"), tiles: tiles.collect(), ..Group::default() }]
}
