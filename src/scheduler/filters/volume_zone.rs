//! VolumeZone: the zone and region labels of a bound volume must match the node's.

use super::volume_binding::bound_volumes;
use crate::model::*;
use crate::scheduler::{Answer, Ask, Check, ClaimTrouble, Demand};

/// Each label, and the one that a node may have in its stead.
const KEYS: [(&str, &str); 4] = [(ZONE, ZONE), (REGION, REGION), (BETA_ZONE, ZONE), (BETA_REGION, REGION)];

pub fn checks(ask: Ask<'_>) -> Vec<Check<'_>> {
    let world = ask.world;
    let check = |(claim, volume): (&Claim, Name)| {
        let Some(found) = world.cluster.storage.volumes.get(&volume) else {
            let demand = Demand::Claim(claim.meta.id.name, ClaimTrouble::VolumeMissing(volume), claim.meta.at);
            let words = format!("persistentvolume \"{volume}\" not found");
            return world.cluster.complete.then(|| Check::veto(demand, Reason::VolumeMissing, words));
        };
        zone_labels(found).next()?;
        Some(Check::new(Demand::VolumeZone { claim: claim.meta.id.name, volume }, move |trial| {
            Answer::of(in_zone(found, world.node(trial.node).labels()), Reason::VolumeZone)
        }))
    };
    bound_volumes(ask).filter_map(check).collect()
}

pub fn zone_labels(volume: &PersistentVolume) -> impl Iterator<Item = &Label> {
    KEYS.iter().filter_map(|(key, _)| volume.meta.labels.pairs.iter().find(|label| label.key == *key))
}

/// The node's value for one of the volume's labels.
pub fn node_value(labels: &Labels, key: Name) -> Seen {
    let stand_in = KEYS.iter().find(|known| key == known.0).map_or(key, |known| name(known.1));
    match labels.get(key) {
        Seen::Absent => labels.get(stand_in),
        Seen::NotShown if labels.get(stand_in).value().is_some() => labels.get(stand_in),
        seen => seen,
    }
}

fn in_zone(volume: &PersistentVolume, labels: &Labels) -> Truth {
    if KEYS.iter().all(|(key, _)| labels.value_of(key).is_none()) {
        return if labels.whole { Truth::Yes } else { Truth::Unknown };
    }
    Truth::all(zone_labels(volume).map(|label| match node_value(labels, label.key) {
        Seen::Is(value) => Truth::from(label.value.split("__").any(|zone| value == zone)),
        Seen::Absent => Truth::No,
        Seen::NotShown => Truth::Unknown,
    }))
}
