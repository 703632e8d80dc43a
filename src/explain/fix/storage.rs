//! Remedies for volumes and devices.

use super::neighbours::evict;
use super::remedy::disturbs::*;
use super::{Action, Draft, Remedy};
use crate::explain::Case;
use crate::model::*;
use crate::scheduler::filters::dynamic_resources::{claims, options};
use crate::scheduler::filters::volume_binding::{
    Mismatch, bind, claim_name, claim_of, mismatch, volumes_of_class, waiting_claims,
};
use crate::scheduler::filters::volume_restrictions::claim_users;
use crate::scheduler::{ClaimTrouble, Demand, DeviceTrouble};

pub fn remedies(case: &Case, demand: &Demand, node: usize) -> Vec<Remedy> {
    let (ask, world) = (case.ask(), &case.world);
    let tenants = || world.loads[node].pods.iter().copied();
    match *demand {
        Demand::ExclusiveClaim(claim, _) => {
            evict(case, claim_users(ask, claim)).into_iter().chain(scratch(case, claim)).collect()
        }
        Demand::VolumeSlots(_) => {
            let attaches = |&other: &usize| world.pod(other).volumes.iter().any(Volume::is_storage);
            let all: Vec<_> = tenants().filter(attaches).collect();
            (1..=all.len()).filter_map(|count| evict(case, all[..count].to_vec())).collect()
        }
        Demand::Claim(claim, trouble, _) => {
            for_claim(case, claim, trouble).into_iter().chain(scratch(case, claim)).collect()
        }
        Demand::VolumeAffinity { claim, .. } | Demand::VolumeZone { claim, .. } => {
            scratch(case, claim).into_iter().collect()
        }
        Demand::VolumesToBind(_) => bind(world, &waiting_claims(ask), world.node(node))
            .stuck
            .map_or_else(Vec::new, |claim| for_waiting(case, claim, world.node(node))),
        _ => for_devices(case, demand),
    }
}

fn scratch(case: &Case, claim: Name) -> Option<Remedy> {
    let volume = case.pod().volumes.iter().find(|volume| claim_name(case.pod(), volume) == Some(claim))?.name;
    // A StatefulSet's claim template overrides a volume of the same name.
    let is_from_template = case.pod().owner.is_some_and(|owner| owner.kind == "StatefulSet")
        && claim == format!("{volume}-{}", case.pod().id().name).as_str();
    (!is_from_template).then_some(())?;
    Some(Remedy::on_pod(A_SAFEGUARD, Action::UseEmptyDir(claim), move |pod| {
        pod.volumes.iter_mut().filter(|own| own.name == volume).for_each(|own| own.source = VolumeSource::Other);
    }))
}

fn new_meta(id: Id) -> Meta {
    Meta { id, form: Form::Manifest, labels: Labels::whole(Vec::new()), ..Meta::default() }
}

fn put_claim(draft: &mut Draft, claim: Claim) {
    draft.state.put(Target::Claim(claim.meta.id), Object::Claim(claim.into()));
}

fn put_volume(draft: &mut Draft, claim: &Claim, change: impl FnOnce(&mut PersistentVolume)) -> Name {
    let own_name = name(&format!("{}-{}", claim.meta.id.namespace, claim.meta.id.name));
    let mut volume = PersistentVolume {
        meta: new_meta(Id::global(own_name)),
        class: draft.cluster().storage.class_name(claim).unwrap_or_default(),
        size: claim.size.unwrap_or_else(|| Quantity::from_bytes(1 << 30)),
        access_modes: if claim.access_modes.is_empty() {
            vec![name("ReadWriteOnce")]
        } else {
            claim.access_modes.clone()
        },
        block: claim.block,
        phase: Some(name("Available")),
        topology_shown: true,
        ..PersistentVolume::default()
    };
    change(&mut volume);
    draft.state.put(Target::Volume(own_name), Object::Volume(volume.into()));
    own_name
}

/// Adds a volume, and binds the claim to it as the volume controller would.
fn provide(draft: &mut Draft, claim: &Claim) {
    let bound = Some(name("Bound"));
    let volume = put_volume(draft, claim, |volume| (volume.claim, volume.phase) = (Some(claim.meta.id), bound));
    put_claim(draft, Claim { volume: Some(volume), bind_completed: true, phase: bound, ..claim.clone() });
}

fn for_claim(case: &Case, own: Name, trouble: ClaimTrouble) -> Vec<Remedy> {
    let (storage, id) = (&case.world.cluster.storage, case.pod().id().sibling(own));
    let lazy = storage
        .classes
        .values()
        .filter(|class| class.waits_for_pod == Some(true) && class.provisioner != NO_PROVISIONER);
    let lazy = lazy.max_by_key(|class| class.is_default).map(|class| class.meta.id.name);
    let existing = case
        .pod()
        .volumes
        .iter()
        .filter_map(|volume| claim_of(&case.world, case.pod(), volume))
        .find(|claim| claim.meta.id == id);
    match (trouble, existing.cloned()) {
        (ClaimTrouble::Missing, _) => {
            let sibling = storage.claims.values().find(|claim| claim.meta.id.name == own);
            let size = sibling.and_then(|sibling| sibling.size).or(Some(Quantity::from_bytes(1 << 30)));
            let claim = Claim {
                meta: new_meta(id),
                class: lazy.or(Some(Name::default())),
                size,
                access_modes: vec![name("ReadWriteOnce")],
                ..Claim::default()
            };
            vec![match lazy {
                Some(_) => Remedy::new(THE_NAMESPACE, Action::CreateClaim { id, with_volume: false }, move |draft| {
                    put_claim(draft, claim.clone())
                }),
                None => Remedy::new(THE_NAMESPACE, Action::CreateClaim { id, with_volume: true }, move |draft| {
                    provide(draft, &claim)
                }),
            }]
        }
        (ClaimTrouble::Unbound, Some(claim)) => {
            let reclassed = lazy.map(|class| {
                let claim = Claim { class: Some(class), ..claim.clone() };
                Remedy::new(THE_NAMESPACE, Action::Reclass { claim: own, class }, move |draft| {
                    put_claim(draft, claim.clone())
                })
            });
            let provided = Remedy::new(A_NODE, Action::ProvideVolume { claim: own, node: None }, move |draft| {
                provide(draft, &claim)
            });
            reclassed.into_iter().chain([provided]).collect()
        }
        _ => Vec::new(),
    }
}

fn for_waiting(case: &Case, claim: &Claim, node: &Node) -> Vec<Remedy> {
    let (own, mut remedies) = (claim.meta.id.name, Vec::new());
    let too_small =
        volumes_of_class(&case.world, claim).filter(|volume| mismatch(volume, claim) == Some(Mismatch::TooSmall));
    if let Some(size) = too_small.map(|volume| volume.size).max() {
        let smaller = Claim { size: Some(size), ..claim.clone() };
        remedies.push(Remedy::new(THE_PODS_INTENT, Action::ShrinkClaim(own, size), move |draft| {
            draft.workload(|workload| {
                workload.claim_templates.iter_mut().for_each(|template| template.size = template.size.min(smaller.size))
            });
            if draft.cluster().storage.claims.contains_key(&smaller.meta.id) {
                put_claim(draft, smaller.clone());
            }
        }));
    }
    if let Some(host) = node.labels().label(name(HOSTNAME)) {
        let terms = vec![NodeTerm { expressions: vec![Requirement::equal_to(host)], fields: Vec::new() }];
        let (claim, affinity) = (claim.clone(), NodeAffinity { terms, at: Place::default() });
        remedies.push(Remedy::new(
            A_NODE,
            Action::ProvideVolume { claim: own, node: Some(node.name()) },
            move |draft| {
                put_volume(draft, &claim, |volume| volume.affinity = Some(affinity.clone()));
            },
        ));
    }
    remedies.into_iter().chain(scratch(case, claim.meta.id.name)).collect()
}

fn for_devices(case: &Case, demand: &Demand) -> Vec<Remedy> {
    let mut remedies = vec![Remedy::on_pod(A_SAFEGUARD, Action::DropDevices, |pod| pod.device_claims.clear())];
    let devices = &case.world.cluster.devices;
    for claim in claims(case.ask())
        .into_iter()
        .filter_map(|entry| entry.1)
        .filter(|claim| devices.claims.contains_key(&claim.meta.id))
    {
        let mut propose = |disturbance, action: Action, change: &dyn Fn(&mut DeviceOption)| {
            let mut changed = claim.clone();
            changed.requests.iter_mut().flat_map(|request| &mut request.options).for_each(change);
            remedies.push(Remedy::new(disturbance, action, move |draft| {
                draft.state.put(Target::DeviceClaim(changed.meta.id), Object::DeviceClaim(changed.clone().into()));
            }));
        };
        let own = claim.meta.id.name;
        match (demand, devices.classes.keys().next()) {
            (&Demand::DeviceClaim(_, DeviceTrouble::NoClass(absent)), Some(&class)) => {
                propose(THE_POD, Action::UseDeviceClass { claim: own, class }, &|option| {
                    option.class = if option.class == absent { class } else { option.class }
                });
            }
            (Demand::Devices(_), _) => {
                if options(claim).any(|(_, option)| option.count != Some(1)) {
                    propose(THE_PODS_INTENT, Action::AskForOneDevice(own), &|option| option.count = Some(1));
                }
                if options(claim).any(|(_, option)| !option.selectors.is_empty()) {
                    propose(THE_PODS_INTENT + 1, Action::AcceptAnyDevice(own), &|option| option.selectors.clear());
                }
            }
            _ => {}
        }
    }
    remedies
}
