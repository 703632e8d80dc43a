//! Claims and volumes that the paste does not tie to the pod.

use std::rc::Rc;

use super::merge::add_claim;
use crate::model::*;
use crate::quote::code;

/// More pending claims than this are not all taken for the pod's.
const MOST_GUESSED_CLAIMS: usize = 3;

/// When the scheduler blames a volume and the pod's volumes are not shown, the pasted storage is taken for its own.
pub fn storage_pieces(cluster: &mut Cluster, main: usize, guesses: &mut Vec<String>) {
    let (storage, id) = (&mut cluster.storage, cluster.pods[main].id());
    let tallies = cluster
        .events
        .iter()
        .filter(|event| event.about == id)
        .filter_map(Event::rejections)
        .flat_map(|rejections| &rejections.tallies);
    let blames_location =
        tallies.clone().any(|tally| matches!(tally.reason, Reason::VolumeAffinity | Reason::VolumeZone));
    let blames_storage =
        tallies.clone().any(|tally| (Reason::ClaimUnbound..=Reason::VolumeZone).contains(&tally.reason));
    let named =
        |volume: &Volume| if let VolumeSource::Claim(claim) = volume.source { Some(id.sibling(claim)) } else { None };
    let mut wanted: Vec<_> = cluster.pods[main].volumes.iter().filter_map(named).collect();
    if wanted.is_empty() && blames_storage && !cluster.pods[main].shown.has(Aspect::Volumes) {
        let pasted = storage.claims.keys().copied().chain(storage.volumes.values().filter_map(|volume| volume.claim));
        let discussed =
            cluster.events.iter().filter(|event| event.kind == "PersistentVolumeClaim" && !event.about.name.is_empty());
        wanted = pasted
            .chain(discussed.map(|event| event.about))
            .filter(|claim| claim.namespace == id.namespace || id.name.is_empty())
            .collect();
        wanted.sort();
        wanted.dedup();
        if wanted.iter().any(|claim| !id.name.is_empty() && claim.name.ends_with(id.name.as_str())) {
            wanted.retain(|claim| claim.name.ends_with(id.name.as_str()));
        } else if wanted.iter().any(|claim| storage.claims.get(claim).is_some_and(|claim| claim.phase_is("Pending"))) {
            wanted.retain(|claim| storage.claims.get(claim).is_some_and(|claim| claim.phase_is("Pending")));
        }
        let is_namesake = |claim: &Id| claim.name == implied_workload(&cluster.pods[main]).1;
        if wanted.iter().any(is_namesake) {
            wanted.retain(is_namesake);
        }
        if wanted.is_empty() && storage.volumes.len() == 1 {
            wanted.push(id.sibling(Name::default()));
        }
        let pod = Rc::make_mut(&mut cluster.pods[main]);
        for claim in wanted.iter().filter(|_| wanted.len() <= MOST_GUESSED_CLAIMS) {
            pod.meta.id.namespace = claim.namespace;
            pod.volumes.push(Volume {
                name: claim.name,
                source: VolumeSource::Claim(claim.name),
                at: Place::default(),
            });
            guesses.extend((!claim.name.is_empty()).then(|| format!("The pod uses the claim {}.", code(claim.name))));
        }
        cluster.events.iter_mut().filter(|event| event.about == id).for_each(|event| event.about = pod.id());
    }
    let [claim] = wanted[..] else { return };
    if let Some(mut piece) = storage.claims.remove(&claim.sibling(Name::default())) {
        piece.meta.id = claim;
        storage.claims.entry(claim).and_modify(|known| add_claim(known, &piece)).or_insert(piece);
    }
    let bound_to = storage.claims.get(&claim).and_then(|claim| claim.volume);
    if let Some(mut piece) = storage.volumes.remove(&Name::default()) {
        piece.meta.id.name = bound_to.unwrap_or_else(|| name("(volume)"));
        storage.volumes.insert(piece.meta.id.name, piece);
    }
    // The scheduler blames the place of a bound volume, so the claim's manifest is from before it was bound.
    if let (Some(written), [volume]) =
        (storage.claims.get_mut(&claim), &storage.volumes.values().collect::<Vec<_>>()[..])
        && blames_location
        && written.phase.is_none()
    {
        (written.volume, written.phase) = (Some(volume.meta.id.name), Some(name("Bound")));
        guesses.push(format!("The claim {} is bound to {}.", code(claim.name), code(volume.meta.id.name)));
    }
    if let [volume] = &mut storage.volumes.values_mut().collect::<Vec<_>>()[..]
        && blames_storage
        && volume.phase.is_none_or(|phase| phase == "Bound")
        && !storage.claims.contains_key(&claim)
    {
        (volume.claim, volume.phase) = (volume.claim.or(Some(claim)), Some(name("Bound")));
    }
}

/// A bound volume vouches for its claim.
pub fn claims_from_volumes(cluster: &mut Cluster) {
    let storage = &mut cluster.storage;
    for volume in storage.volumes.values().filter(|volume| volume.phase.is_none_or(|phase| phase == "Bound")) {
        let Some(id) = volume.claim else { continue };
        let meta = Meta { id, at: volume.meta.at, ..Meta::default() };
        let (volume, phase, access_modes) =
            (Some(volume.meta.id.name), Some(name("Bound")), volume.access_modes.clone());
        storage.claims.entry(id).or_insert(Claim { meta, volume, phase, access_modes, ..Claim::default() });
    }
}
