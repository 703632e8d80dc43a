//! The other replicas that wait beside a pod. Room for one of them is not room for all.

use super::capacity::copies_by_room;
use super::growth::unknown_volume_limits;
use super::placement::{Effort, settle};
use super::{Case, Outcome, Simulation};
use crate::model::*;
use crate::render::manifest;

/// Both figures count the pod itself.
#[derive(Clone, Copy)]
pub struct Room {
    pub fit: usize,
    pub waiting: usize,
    /// They no longer all ask for the same, so one that is left over may lack something other than room.
    pub differ: bool,
    /// Placing stopped at its limit, or at a replica that may or may not fit.
    pub cut_short: bool,
}

/// Whether both wait and have one owner. A DaemonSet's pods never compete, since each has a node of its own.
pub fn are_twins(pod: &Pod, other: &Pod) -> bool {
    let competes = |kind: &str| matches!(kind, "ReplicaSet" | "ReplicationController" | "Job" | "StatefulSet");
    other.awaits_node() && pod.shares_owner(other) && pod.owner.is_some_and(|owner| competes(&owner.kind))
}

pub fn twins(case: &Case) -> impl Iterator<Item = &Pod> {
    let others = case.world.cluster.pods.iter().map(AsRef::as_ref);
    others.filter(|other| case.subject.kind == "Pod" && other.id() != case.pod().id() && are_twins(case.pod(), other))
}

/// The pod and its twins.
pub fn waiting(case: &Case) -> usize {
    1 + twins(case).count()
}

/// The replicas of the pod's owner that have a node, other than those that were only simulated from its template.
pub fn running(case: &Case) -> impl Iterator<Item = &Pod> {
    case.world.cluster.pods.iter().map(AsRef::as_ref).filter(|other| {
        other.is_placed()
            && !other.status.node_is_down
            && other.meta.at != case.pod().meta.at
            && case.pod().shares_owner(other)
    })
}

/// Each twin has claims of its own, and so may fit elsewhere than the pod does.
fn are_distinct(pod: &Pod) -> bool {
    pod.owner.is_some_and(|owner| owner.kind == "StatefulSet")
        || !pod.device_claims.is_empty()
        || pod.volumes.iter().any(|volume| matches!(volume.source, VolumeSource::Ephemeral(_)))
}

/// One of them was edited on its own.
fn have_drifted(case: &Case) -> bool {
    const RULES: [&str; 5] = ["containers", "nodeSelector", "affinity", "tolerations", "topologySpreadConstraints"];
    let is_manifest = |pod: &&Pod| pod.meta.form == Form::Manifest;
    let Some(own) = case.subject.written(&case.world.cluster).filter(is_manifest).map(manifest::pod) else {
        return false;
    };
    let mut others = twins(case).filter(is_manifest).map(manifest::pod);
    others.any(|other| RULES.iter().any(|rule| other["spec"][rule] != own["spec"][rule]))
}

/// `None` unless the pod fits and has twins.
pub(super) fn room(case: &Case, waived: &[String]) -> Option<Room> {
    let waiting = (case.outcome == Outcome::Schedulable).then(|| waiting(case)).filter(|&waiting| waiting > 1)?;
    let waived = &[waived, &unknown_volume_limits(case)].concat();
    let differ = have_drifted(case);
    let (fit, cut_short) = if differ || are_distinct(case.pod()) {
        // Every twin is a subject too, and does the same.
        place_each(case, [case.pod()].into_iter().chain(twins(case)), waived, Effort::shared_by(waiting))
    } else if let Some(copies) = copies_by_room(case).filter(|_| !case.attempt.fits.contains(&Truth::Unknown)) {
        (copies, false)
    } else {
        place_each(case, std::iter::repeat_n(case.pod(), waiting), waived, Effort::default())
    };
    Some(Room { fit, waiting, differ, cut_short })
}

/// How many of the pods find a node, one after another, and whether some could not be decided.
fn place_each<'a>(
    case: &Case,
    pods: impl Iterator<Item = &'a Pod>,
    waived: &[String],
    mut effort: Effort,
) -> (usize, bool) {
    let (mut world, mut placed) = (case.world.clone(), 0);
    for pod in pods {
        if !effort.spend(&world) {
            return (placed, true);
        }
        let simulation = Simulation::run(&world, pod, waived);
        match simulation.landing() {
            Some(node) => settle(&mut world, simulation, node),
            None if !simulation.attempt.fit().is_no() => return (placed, true),
            // The others are then the same pod again.
            None if std::ptr::eq(pod, case.pod()) => break,
            None => continue,
        }
        placed += 1;
    }
    (placed, false)
}
