//! Volumes and devices in words.

use super::blocker::Blocked;
use super::demand::{label, labels_of};
use super::obstacles::within_reach;
use super::{count, devices, finding, listed, pod_names, sentence};
use crate::explain::Case;
use crate::explain::facts::{
    Answer, ClaimTrouble, Column, Demand, DeviceTrouble, Mismatch, Trial, bind, claim_of, claim_users, mismatch, slots,
    volumes_of_class, waiting_claims, zone_labels,
};
use crate::model::*;
use crate::quote::code;
use crate::render::Finding;

/// The release from which a PVC without a class can still get one.
const FIRST_WITH_LATE_CLASSES: u16 = 26;

pub fn wants(case: &Case, demand: &Demand) -> String {
    let volumes = &case.world.cluster.storage.volumes;
    let whose = |claim: &Name| {
        if claim.is_empty() { "the pod's volume".into() } else { format!("the PV of the PVC {}", code(claim)) }
    };
    match demand {
        Demand::ExclusiveClaim(claim, _) => {
            format!("the PVC {} is `ReadWriteOncePod`, so only one pod may use it", code(claim))
        }
        Demand::VolumeSlots(driver) => format!("the pod needs a node that can attach another {} volume", code(driver)),
        Demand::VolumeAffinity { claim, volume } => {
            let location = volumes[volume].affinity.as_ref().map_or_else(|| "the right zone label".into(), code);
            format!("{} can be reached only from nodes with {location}", whose(claim))
        }
        Demand::VolumeZone { claim, volume } => format!(
            "{} is in {}",
            whose(claim),
            listed(
                zone_labels(&volumes[volume])
                    .filter(|l| l.key.ends_with("zone"))
                    .chain(zone_labels(&volumes[volume]).take(1))
                    .take(1)
                    .map(|l| code(l.value))
            )
        ),
        Demand::VolumesToBind(_) | Demand::Devices(_) => format!("the pod needs {}", label(case, demand)),
        Demand::AllocatedDevices(claim) => format!(
            "the ResourceClaim {} is already allocated, which ties the pod to the nodes of those devices",
            code(claim)
        ),
        _ => format!("the pod needs {}", label(case, demand)),
    }
}

pub fn has(case: &Case, column: &Column, position: usize) -> (String, Place) {
    let (ask, world, node) = (case.ask(), &case.world, case.world.node(position));
    let (storage, answer) = (&world.cluster.storage, column.answers[position]);
    let located = |mut keys: Vec<Name>| {
        keys.retain(|&key| !answer.is_unmet() || node.labels().get(key) != Seen::NotShown || key == "metadata.name");
        let (labels, at) = labels_of(node, keys);
        (if answer.is_unmet() { format!("Cannot reach the volume. {labels}") } else { labels }, at)
    };
    let text = match &column.demand {
        Demand::VolumeAffinity { volume, .. } => {
            let rules = storage.volumes[volume].affinity.iter().flat_map(NodeAffinity::requirements);
            return located(rules.map(|rule| rule.key).collect());
        }
        Demand::VolumeZone { volume, .. } => {
            return located(zone_labels(&storage.volumes[volume]).map(|label| label.key).collect());
        }
        &Demand::VolumeSlots(driver) => match slots(ask, Trial { node: position, removed: &[], added: &[] }, driver) {
            found if found.limit.is_some() => format!(
                "{} of at most {} attached.",
                found.used,
                count(found.limit.unwrap_or(0) as usize, "such volume")
            ),
            _ => "Its volume limit is not shown.".into(),
        },
        _ if answer == Answer::Unknown => "The input does not show enough to tell.".into(),
        _ if answer == Answer::Met => "Can provide that.".into(),

        &Demand::ExclusiveClaim(claim, _) => {
            format!("The PVC is in use by {}.", pod_names(case, claim_users(ask, claim)))
        }
        &Demand::Claim(claim, trouble, _) => claim_trouble(case, claim, trouble).remove(0),
        _ => lacks(case, column, position),
    };
    (sentence(text), node.meta.at.first_line())
}

/// Why a node has no volume or device for the pod.
fn lacks(case: &Case, column: &Column, position: usize) -> String {
    let lacks_capacity = column.answers[position] == Answer::Unmet(Reason::NoStorageCapacity);
    match &column.demand {
        Demand::VolumesToBind(_) => bind(&case.world, &waiting_claims(case.ask()), case.world.node(position))
            .stuck
            .map_or_else(String::new, |claim| no_volume(case, claim, lacks_capacity)),
        demand => devices::has(case, demand, position),
    }
}

pub fn explain(blocked: &Blocked) -> Vec<String> {
    let (case, demand) = (blocked.case, &blocked.column.demand);
    if let Some(doubt) = omitted(case, demand) {
        return vec![doubt];
    }
    let found = match (demand, blocked.nodes.first()) {
        (&Demand::Claim(claim, trouble, _), _) => return claim_trouble(case, claim, trouble),
        (Demand::VolumesToBind(_), None) => {
            waiting_claims(case.ask()).first().map_or_else(String::new, |claim| no_volume(case, claim, false))
        }
        (_, None) => String::new(),
        _ if demand.is_volume_location()
            && (blocked.column.answers.contains(&Answer::Met) || within_reach(case, blocked.column).is_some()) =>
        {
            String::new()
        }
        (Demand::VolumeAffinity { volume, .. }, _) if let Some(words) = lacks_drivers_label(blocked, *volume) => {
            return words;
        }
        _ if demand.is_volume_location() => {
            let found = if blocked.nodes.len() == case.world.node_count() {
                format!("no {} is there", blocked.noun)
            } else {
                format!("{} is elsewhere", blocked.scope())
            };
            let cause = format!("{}, and {found}.", wants(case, demand));
            return vec![cause, "a volume cannot move.".into()];
        }
        (Demand::VolumesToBind(_) | Demand::DeviceClaim(..), Some(&node)) => {
            return vec![lacks(case, blocked.column, node)];
        }
        (Demand::ExclusiveClaim(claim, _), Some(_)) => {
            let users = pod_names(case, claim_users(case.ask(), *claim));
            return vec![format!("the PVC {} is `ReadWriteOncePod`, and {users} uses it.", code(claim))];
        }
        (_, Some(_)) => blocked.nearest_miss().unwrap_or_default(),
    };
    vec![wants(case, demand), found]
}

/// A node is in the volume's zone, but lacks the label under which the CSI driver knows zones.
fn lacks_drivers_label(blocked: &Blocked, volume: Name) -> Option<Vec<String>> {
    let world = &blocked.case.world;
    let mut rules = world.cluster.storage.volumes[&volume].affinity.iter().flat_map(NodeAffinity::requirements);
    let rule = rules.find(|rule| rule.key.contains("csi") && rule.key.ends_with("zone"))?;
    let node = blocked.nodes.iter().map(|&node| world.node(node)).find(|node| {
        node.labels().value_of(&rule.key).is_none()
            && node.labels().value_of(ZONE).is_some_and(|zone| rule.values.contains(&zone))
    })?;
    Some(vec![
        format!(
            "{} is in the volume's zone, but lacks the label {}, which the PV selects.",
            code(node.name()),
            code(rule.key)
        ),
        "the CSI driver sets that label when its pod registers on a node, so check that it runs there.".into(),
    ])
}

/// When a live pod lacks an object, even a "whole cluster" may have been dumped without that kind.
pub fn omitted(case: &Case, demand: &Demand) -> Option<String> {
    let Cluster { storage, devices, complete, .. } = &case.world.cluster;
    let (own, kind) = match *demand {
        Demand::Claim(claim, ClaimTrouble::Missing, _) if storage.claims.is_empty() => (claim, "PVC"),
        Demand::Claim(_, ClaimTrouble::VolumeMissing(volume), _) if storage.volumes.is_empty() => (volume, "PV"),
        Demand::DeviceClaim(claim, DeviceTrouble::Missing) if devices.claims.is_empty() => (claim, "ResourceClaim"),
        _ => return None,
    };
    (*complete && case.pod().meta.live).then(|| {
        format!("the pod needs the {kind} {}, but the input shows no {kind}s at all. If they were left out, add them: this is the cause only if the cluster has none.", code(own))
    })
}

/// The cause, and what else there is to say.
fn claim_trouble(case: &Case, claim: Name, trouble: ClaimTrouble) -> Vec<String> {
    let (storage, id, own) = (&case.world.cluster.storage, case.pod().id().sibling(claim), code(claim));
    let (fault, more) = match trouble {
        ClaimTrouble::Missing => {
            (format!("does not exist in the namespace {}.", code(id.namespace)), namesake(case, claim))
        }
        ClaimTrouble::NotYetCreated => ("of an ephemeral volume has not been created yet.".into(), String::new()),
        ClaimTrouble::Lost(volume) | ClaimTrouble::VolumeMissing(volume) => {
            (format!("is bound to the PV {}, which does not exist.", code(volume)), String::new())
        }
        ClaimTrouble::Deleting => ("is being deleted.".into(), "that completes once no pod uses it.".into()),
        ClaimTrouble::Unbound => {
            let behind = case.pod().volumes.iter().filter_map(|volume| claim_of(&case.world, case.pod(), volume));
            let found = storage.claims.get(&id).into_iter().chain(behind).find(|own| own.meta.id == id);
            let why = found.map_or_else(|| controller_says(case), |claim| why_unbound(case, claim));
            let mut why = why.into_iter();
            let cause = why.next().map_or_else(|| ".".into(), |why| format!(", because {why}"));
            let waits = "the scheduler waits until a PV is bound to it.".into();
            return [format!("the PVC {own} is not bound{cause}")].into_iter().chain(why).chain([waits]).collect();
        }
    };
    [format!("the PVC {own} {fault}"), more].into_iter().filter(|own| !own.is_empty()).collect()
}

pub fn unlisted_claim(case: &Case, claim: Name) -> Finding {
    let text = format!(
        "the likely cause is that the PVC {} does not exist, since it is not among those that the input shows for the namespace.",
        code(claim)
    );
    finding(
        "volume-missing",
        [text, namesake(case, claim)],
        case.pod()
            .volumes
            .iter()
            .filter(|own| matches!(own.source, VolumeSource::Claim(name) if name == claim))
            .map(|own| own.at),
    )
}

/// A claim of the same name in another namespace, or of nearly the same name in this one.
pub fn namesake(case: &Case, claim: Name) -> String {
    let others = case
        .world
        .cluster
        .storage
        .claims
        .keys()
        .filter(|id| id.name == claim && id.namespace != case.pod().id().namespace);
    let namespaces = listed(others.map(|id| code(id.namespace)));
    let is_near = |id: &&Id| {
        id.namespace == case.pod().id().namespace && id.name != claim && strsim::jaro_winkler(&id.name, &claim) > 0.85
    };
    let near = listed(case.world.cluster.storage.claims.keys().filter(is_near).map(|id| code(id.name)));
    if namespaces.is_empty() {
        if near.is_empty() { near } else { format!("There is {near}, with nearly the same name.") }
    } else {
        format!("There is one of that name in {namespaces}, but a pod can use only PVCs of its own namespace.")
    }
}

/// What the volume controller last said about the pod's claims.
pub fn controller_says(case: &Case) -> Vec<String> {
    meaning_of(case, claim_event(case))
}

pub fn claim_event(case: &Case) -> Option<&Event> {
    let claim = |volume: &Volume| if let VolumeSource::Claim(claim) = volume.source { Some(claim) } else { None };
    event_of(case, &case.pod().volumes.iter().filter_map(claim).collect::<Vec<_>>())
}

/// The one that says most. Without names, any claim will do.
fn event_of<'a>(case: &'a Case, own: &[Name]) -> Option<&'a Event> {
    let concerns = |event: &&Event| {
        own.is_empty()
            || event.kind != "PersistentVolumeClaim"
            || event.about.name.is_empty()
            || own.contains(&event.about.name)
    };
    let said =
        case.events.iter().filter(concerns).filter(|event| event.signal().is_some_and(|own| own.0.is_about_claim()));
    said.max_by_key(|event| !event.is(Signal::AwaitsProvisioner) && !event.is(Signal::AwaitsConsumer))
}

fn meaning_of(case: &Case, event: Option<&Event>) -> Vec<String> {
    let cause = match event.and_then(|event| Some((event, event.signal()?))) {
        Some((_, (Signal::NoStorageClass, _))) => {
            let next = free_volume_of_a_class(case)
                .unwrap_or_else(|| "Name a StorageClass, mark one as the default, or create a PV.".into());
            let is_old = case.world.cluster.version().is_some_and(|version| version.minor < FIRST_WITH_LATE_CLASSES);
            let again = is_old.then(|| {
                "On this release a PVC gets a class only when it is created, so it must be made again for that.".into()
            });
            return ["the PVC has no storage class, and no existing PV suits it.".into(), next]
                .into_iter()
                .chain(again)
                .collect();
        }
        Some((_, (Signal::ClassMissing, class))) => {
            return vec![format!("the StorageClass {} does not exist.", code(class)), classes(case)];
        }
        Some((_, (Signal::AwaitsProvisioner, driver))) => {
            format!("the PVC waits for the provisioner {}, so check that this is installed and running.", code(driver))
        }
        Some((event, (Signal::CannotBind, volume))) => {
            format!(
                "the PVC names the PV {}, and cannot bind to it: {}.",
                code(volume),
                code(event.message.trim_end_matches('.'))
            )
        }
        Some((_, (Signal::NoClasses, _))) => "the cluster has no StorageClass, so nothing provisions a PV.".into(),
        Some((event, (Signal::ProvisioningFailed, _))) => format!("provisioning failed: {}.", code(&event.message)),
        _ => return Vec::new(),
    };
    vec![cause]
}

/// What a claim without a class may have been meant for.
fn free_volume_of_a_class(case: &Case) -> Option<String> {
    let is_free = |own: &&PersistentVolume| own.phase.is_some_and(|phase| phase == "Available");
    let volume = case.world.cluster.storage.volumes.values().filter(is_free).find(|own| !own.class.is_empty())?;
    Some(format!(
        "The PV {} is free, but has the storage class {}, so the PVC needs that `storageClassName` to bind to it.",
        code(volume.meta.id.name),
        code(volume.class)
    ))
}

fn classes(case: &Case) -> String {
    let shown = listed(case.world.cluster.storage.classes.keys().map(code));
    if shown.is_empty() { shown } else { format!("The input shows only {shown}.") }
}

/// The reason, and what else there is to say.
fn why_unbound(case: &Case, claim: &Claim) -> Vec<String> {
    let (cluster, said) = (
        &case.world.cluster,
        meaning_of(case, event_of(case, Some(claim.meta.id.name).filter(|own| !own.is_empty()).as_slice())),
    );
    let has_volumes = volumes_of_class(&case.world, claim).next().is_some();
    match (cluster.storage.class_name(claim), cluster.storage.class_of(claim)) {
        _ if has_volumes && cluster.storage.class_of(claim).is_none_or(|class| class.provisioner == NO_PROVISIONER) => {
            [no_volume(case, claim, false)].into_iter().chain(said).collect()
        }
        _ if !said.is_empty() => said,
        (None, _) => vec![
            "the PVC has no storage class, so nothing provisions a PV.".into(),
            free_volume_of_a_class(case).unwrap_or_else(|| classes(case)),
        ],
        (Some(class), None)
            if cluster.complete || cluster.storage.classes.values().any(|own| own.meta.form == Form::Table) =>
        {
            vec![format!("the StorageClass {} does not exist.", code(class)), classes(case)]
        }
        (Some(class), None) => {
            vec![format!("nothing has provisioned a PV from the StorageClass {}.", code(class)), classes(case)]
        }
        (Some(class), Some(found)) => vec![format!(
            "the provisioner {} of the StorageClass {} has not made a PV.",
            code(found.provisioner),
            code(class)
        )],
    }
}

fn no_volume(case: &Case, claim: &Claim, lacks_capacity: bool) -> String {
    let (storage, own) = (&case.world.cluster.storage, code(claim.meta.id.name));
    let (class, size) = (
        storage
            .class_name(claim)
            .map_or_else(|| "no storage class".into(), |class| format!("the storage class {}", code(class))),
        claim.size.map_or_else(|| "a size that is not shown".into(), code),
    );
    let made_by_hand = storage.class_of(claim).is_none_or(|class| class.provisioner == NO_PROVISIONER);
    let nearest = volumes_of_class(&case.world, claim)
        .max_by_key(|volume| (mismatch(volume, claim).is_none(), mismatch(volume, claim), volume.size));
    match (claim.selected_node, nearest.map(|volume| (volume, mismatch(volume, claim)))) {
        _ if lacks_capacity => {
            format!("the PVC {own} asks for {size}, and the driver of {class} does not report that much free there.")
        }
        (Some(node), _) => format!("the PVC {own} is already being provisioned for {}.", code(node)),
        _ if !made_by_hand => match storage.class_of(claim).and_then(|class| class.topologies.as_ref()) {
            Some(allowed) => format!("For the PVC {own}, {class} provisions only on nodes with {}.", code(allowed)),
            None => format!("the PVC {own} has {class}."),
        },
        (_, None) => {
            format!("the PVC {own} has {class}, which provisions nothing, and the input shows no PV of that class.")
        }
        (_, Some((volume, Some(Mismatch::TooSmall)))) => {
            format!("the PVC {own} asks for {size}, but the largest free PV of {class} has {}.", code(volume.size))
        }
        (_, Some((volume, Some(Mismatch::Taken)))) if volume.phase.is_some_and(|phase| phase == "Released") => {
            format!(
                "the PV {} is `Released`: it still belongs to a deleted PVC, so {own} cannot have it.",
                code(volume.meta.id.name)
            )
        }
        (_, Some((volume, Some(Mismatch::Taken))))
            if let Some(other) = volume.claim.filter(|_| volume.phase.is_none_or(|phase| phase == "Available")) =>
        {
            format!(
                "the `claimRef` of the PV {} reserves it for {}, and the PVC is called {own}.",
                code(volume.meta.id.name),
                code(other)
            )
        }
        (_, Some((_, Some(Mismatch::Taken)))) => {
            format!("every PV of {class} is taken, so none is left for the PVC {own}.")
        }
        (_, Some((volume, Some(Mismatch::Mode)))) => format!(
            "the PVC {own} asks for {}, and the PV {} has another access or volume mode.",
            listed(claim.access_modes.iter().map(code)),
            code(volume.meta.id.name)
        ),
        (_, Some((_, Some(Mismatch::Selector)))) => {
            format!("no PV of {class} matches the selector of the PVC {own}.")
        }
        (_, Some((volume, None))) => match &volume.affinity {
            Some(affinity) => format!(
                "the PV {} would suit the PVC {own}, but it needs a node with {}, and each PVC needs a PV of its own there.",
                code(volume.meta.id.name),
                code(affinity)
            ),
            None => format!(
                "the PV {} may suit the PVC {own}: compare their sizes, access modes and node affinity.",
                code(volume.meta.id.name)
            ),
        },
    }
}

pub fn pending_claim(case: &Case, id: Id) -> Finding {
    let claim = case.world.cluster.storage.claims.get(&id);
    let which = if id.name.is_empty() { "a PVC".into() } else { format!("the PVC {}", code(id.name)) };
    let why = claim.map_or_else(|| controller_says(case), |claim| why_unbound(case, claim));
    finding(
        "volume-unbound",
        [format!("{which} is Pending, and a pod that uses it cannot start until it is bound.")].into_iter().chain(why),
        claim.map(|claim| claim.meta.at),
    )
}
