//! The other replicas that wait beside a pod. Room for one of them is not room for all.

use super::capacity::copies_by_room;
use super::placement::{Effort, settle};
use super::{Case, Outcome, Simulation};
use crate::cluster::*;

/// Twins that affect each other are placed one by one, up to this many.
pub const MOST_PLACED: usize = 60;

/// Both figures count the pod itself.
#[derive(Clone, Copy)]
pub struct Room {
    pub fit: usize,
    pub waiting: usize,
}

/// Whether both wait and were made alike. The replicas of other controllers differ by their node or their claims.
pub fn are_twins(pod: &Pod, other: &Pod) -> bool {
    let is_interchangeable = |kind: &str| matches!(kind, "ReplicaSet" | "ReplicationController" | "Job");
    !other.is_placed()
        && !other.meta.deleting
        && pod.shares_owner(other)
        && pod.owner.is_some_and(|owner| is_interchangeable(&owner.kind))
}

/// The pod and its twins.
pub fn waiting(case: &Case) -> usize {
    let pod = case.pod();
    let has_own_claims =
        !pod.device_claims.is_empty() || pod.volumes.iter().any(|v| matches!(v.source, VolumeSource::Ephemeral(_)));
    if case.subject.kind != "Pod" || pod.owner.is_none() || has_own_claims {
        return 1;
    }
    case.world.cluster.pods.iter().filter(|other| are_twins(pod, other)).count().max(1)
}

/// `None` unless the pod fits, has twins, and it is certain how many of them fit too.
pub(super) fn room(case: &Case, waived: &[String]) -> Option<Room> {
    let waiting = (case.outcome == Outcome::Schedulable).then(|| waiting(case)).filter(|&waiting| waiting > 1)?;
    let one_by_one = || {
        let (mut world, mut effort) = (case.world.clone(), Effort::default());
        for placed in 0..waiting.min(MOST_PLACED) {
            effort.spend(&world).then_some(())?;
            let simulation = Simulation::run(&world, case.pod(), waived);
            let Some(node) = simulation.landing() else { return simulation.attempt.fit().is_no().then_some(placed) };
            settle(&mut world, simulation, node);
        }
        (waiting <= MOST_PLACED).then_some(waiting)
    };
    let is_certain = !case.attempt.fits.contains(&Truth::Unknown);
    let fit = copies_by_room(case).filter(|_| is_certain).or_else(one_by_one)?;
    Some(Room { fit, waiting })
}
