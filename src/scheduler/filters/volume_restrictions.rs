//! VolumeRestrictions: disks and claims that only one pod may use.

use super::volume_binding::claim_name;
use crate::model::*;
use crate::scheduler::{Answer, Ask, Check, ClaimTrouble, Demand, Rule};

const NO_DISK: &str = "node(s) had no available disk";

pub fn checks(ask: Ask<'_>) -> Vec<Check<'_>> {
    let (world, pod) = (ask.world, ask.pod);
    let (mut disks, mut claims) = (Vec::new(), Vec::new());
    for volume in &pod.volumes {
        match &volume.source {
            VolumeSource::Disk(disk) => disks.push(Check::new(
                Demand::Rule(Rule {
                    subject: volume.name,
                    detail: disk.id,
                    at: volume.at,
                    name: "disk",
                    message: NO_DISK,
                }),
                move |trial| {
                    let taken =
                        trial.pods(&world.loads[trial.node].pods).any(|other| holds_disk(world.pod(other), disk));
                    Answer::of(!taken, Reason::DiskInUse)
                },
            )),
            &VolumeSource::Claim(claim) => match world.cluster.storage.claims.get(&pod.id().sibling(claim)) {
                None if world.cluster.complete => claims.push(Check::veto(
                    Demand::Claim(claim, ClaimTrouble::Missing, volume.at),
                    Reason::ClaimMissing,
                    format!("persistentvolumeclaim \"{claim}\" not found"),
                )),
                Some(found) if found.is_exclusive() => {
                    let users = claim_users(ask, claim).len() as i64;
                    claims.push(Check::new(Demand::ExclusiveClaim(claim, volume.at), move |trial| {
                        let change = trial.change(|other| uses_claim(world.pod(other), pod.id().sibling(claim)).into());
                        Answer::of(users + change == 0, Reason::ExclusiveClaim)
                    }));
                }
                _ => {}
            },
            _ => {}
        }
    }
    disks.into_iter().chain(claims).collect()
}

pub fn claim_users(ask: Ask, claim: Name) -> Vec<usize> {
    ask.world.seated_pods().filter(|&pod| uses_claim(ask.world.pod(pod), ask.pod.id().sibling(claim))).collect()
}

fn uses_claim(pod: &Pod, claim: Id) -> bool {
    pod.id().namespace == claim.namespace
        && pod.volumes.iter().any(|volume| claim_name(pod, volume) == Some(claim.name))
}

fn holds_disk(pod: &Pod, wanted: &Disk) -> bool {
    pod.volumes.iter().any(|volume| {
        let VolumeSource::Disk(held) = &volume.source else { return false };
        let shareable = held.read_only && wanted.read_only;
        let shares_monitor = || held.rbd_monitors.iter().any(|monitor| wanted.rbd_monitors.contains(monitor));
        (held.kind, held.id) == (wanted.kind, wanted.id)
            && match held.kind {
                DiskKind::Ebs => true,
                DiskKind::GcePd | DiskKind::Iscsi => !shareable,
                DiskKind::Rbd => !shareable && held.rbd_pool == wanted.rbd_pool && shares_monitor(),
                _ => false,
            }
    })
}
