//! The nodes that are known only from the scheduler's message.

use super::answer::Focus;
use super::tile::{closure, noun, short};
use super::{Group, Look, Tag, Tile, Tone};
use crate::explain::Cause;
use crate::explain::events::{by_suspicion, node_count};
use crate::model::*;
use crate::render::wording::count;

/// `None` where the pasted nodes bear the message out, and so say more than it does.
pub fn reported(focus: &Focus) -> Option<Group> {
    let case = focus.case;
    let is_borne_out = matches!(case.causes.first(), Some(Cause::Conflict(_) | Cause::Fits | Cause::Placed));
    let (_, rejections) = case.rejections().filter(|_| !is_borne_out)?;
    let all = node_count(rejections) as usize;
    let tile = |(nth, tally): (usize, &&Tally)| {
        let nodes = tally.count.map_or(all, |own| own as usize);
        let tone = match tally.reason {
            _ if nth == 0 && !matches!(case.causes.first(), Some(Cause::NodesNotJoined)) => Tone::Bad,
            Reason::Taint | Reason::Cordoned | Reason::NotReady => Tone::Barred,
            _ => Tone::Plain,
        };
        let (title, detail) = words(tally);
        Tile {
            title: if nodes == 0 { "Every node".into() } else { count(nodes, "node") },
            count: nodes,
            tone,
            look: Look::Counted,
            tags: vec![Tag { tone, title, detail }],
            ..Tile::default()
        }
    };
    let tiles: Vec<_> = by_suspicion(rejections, case.pod()).iter().enumerate().map(tile).collect();
    let counted = tiles.iter().fold(0_usize, |sum, tile| sum.saturating_add(tile.count));
    let note = match () {
        () if counted > all => Some("a node can have several reasons".into()),
        () if counted < all => Some(format!("no reason given for {}", all - counted)),
        () => None,
    };
    (!tiles.is_empty()).then(|| Group {
        name: if all == 0 {
            "The scheduler's message".into()
        } else {
            format!("The scheduler tried {}", count(all, "node"))
        },
        note: note.map(|note| Tag::new(Tone::Plain, note, "")),
        tiles,
        ..Group::default()
    })
}

fn words(tally: &Tally) -> (String, String) {
    use Reason::*;
    let title = match tally.reason {
        Taint => {
            let (title, detail) = closure(&crate::model::Taint::no_schedule(&tally.detail, Place::default()));
            let key = detail.trim_end_matches(":NoSchedule");
            let is_whole = key.is_empty() || tally.value.is_empty();
            return (title.into(), if is_whole { key.into() } else { format!("{key}={}", tally.value) });
        }
        Insufficient if !tally.detail.is_empty() => {
            return (format!("Not enough {} free", noun(Resource::named(&tally.detail))), String::new());
        }
        Insufficient => "Not enough room",
        Cordoned => "Cordoned",
        NotReady => "Not ready",
        NodeName => "Not the named node",
        EnforcedAffinity | NodeAffinity => "Labels do not match the selector",
        HostPort => "Host port in use",
        TooManyPods => "No pod slot free",
        DiskInUse | ExclusiveClaim => "Volume in use",
        VolumeCount => "Volume limit reached",
        ClaimMissing => "PVC does not exist",
        ClaimUnusable => "PVC is being deleted",
        ClaimUnbound => "PVC is not bound",
        VolumeAffinity | VolumeZone => "Cannot reach the volume",
        NoVolumeToBind => "No volume to bind",
        NoStorageCapacity => "No storage capacity",
        VolumeMissing => "Volume does not exist",
        SpreadLabel => "No label to spread by",
        Spread => "Would break the spread",
        AnyPodAffinity | PodAffinity => "Pod affinity",
        PodAntiAffinity | ExistingAntiAffinity => "Anti-affinity",
        DeviceClaim | DevicesElsewhere | NoDevices => "No matching device free",
        DriverMissing => "No CSI driver",
        UnparsablePreference => "Invalid preference",
        Features => "Kubelet lacks a feature",
    };
    (title.into(), short(tally.detail))
}
