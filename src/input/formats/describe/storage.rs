use super::Description;
use crate::input::words::{access_modes, is_name, pattern};
use crate::model::*;

fn phase(description: &Description) -> Option<Name> {
    description.value("Status").and_then(|status| status.split(' ').next()).map(name)
}

pub fn claim(description: &Description, meta: Meta) -> Claim {
    let volume = description.value("Volume").map(name);
    Claim {
        meta,
        class: description.section("StorageClass").map(|_| name(description.value("StorageClass").unwrap_or_default())),
        phase: phase(description),
        bind_completed: volume.is_some() && description.value("Status") != Some("Pending"),
        volume,
        selected_node: description.annotation(SELECTED_NODE).map(|found| name(&found.0)),
        access_modes: description.value("Access Modes").into_iter().flat_map(access_modes).collect(),
        size: description.value("Capacity").and_then(Quantity::parse),
        block: description.value("VolumeMode") == Some("Block"),
        ..Claim::default()
    }
}

/// A pod that uses a Pending claim is Pending too.
pub fn waiting_user(description: &Description, claim: &Claim) -> Option<Pod> {
    let (user, at) = description.entries("Used By").chain(description.entries("Mounted By")).next()?;
    (claim.phase_is("Pending") && is_name(user)).then(|| Pod {
        meta: Meta { id: claim.meta.id.sibling(name(user)), at, live: true, ..Meta::default() },
        volumes: vec![Volume { name: claim.meta.id.name, source: VolumeSource::Claim(claim.meta.id.name), at }],
        ..Pod::default()
    })
}

pub fn volume(description: &Description, meta: Meta) -> PersistentVolume {
    let source = |key: &str| {
        description.entries("Source").find_map(|entry| entry.0.strip_prefix(key)).map(|value| name(value.trim()))
    };
    PersistentVolume {
        topology_shown: meta.labels.whole || description.section("Node Affinity").is_some(),
        meta,
        class: name(description.value("StorageClass").unwrap_or_default()),
        size: description.value("Capacity").and_then(Quantity::parse).unwrap_or_default(),
        access_modes: description.value("Access Modes").into_iter().flat_map(access_modes).collect(),
        block: description.value("VolumeMode") == Some("Block"),
        claim: description
            .value("Claim")
            .and_then(|claim| claim.split_once('/'))
            .map(|(namespace, own)| Id::new(name(namespace), name(own))),
        phase: phase(description),
        affinity: terms(description, "Node Affinity"),
        csi: source("Driver:").map(|driver| (driver, source("VolumeHandle:").unwrap_or_default())),
        ..PersistentVolume::default()
    }
}

pub fn class(description: &Description, meta: Meta) -> StorageClass {
    StorageClass {
        meta,
        provisioner: name(description.value("Provisioner").unwrap_or_default()),
        waits_for_pod: description.value("VolumeBindingMode").map(|mode| mode == "WaitForFirstConsumer"),
        topologies: terms(description, "AllowedTopologies"),
        is_default: description.value("IsDefaultClass") == Some("Yes"),
        ..StorageClass::default()
    }
}

/// Lines such as `Term 0:  topology.kubernetes.io/zone in [a, b]`.
fn terms(description: &Description, title: &str) -> Option<NodeAffinity> {
    let mut terms = Vec::<NodeTerm>::new();
    for (text, at) in description.entries(title) {
        let Some(found) = pattern!(r"([\w./-]+) (in|notin) \[(.*)\]").captures(text) else { continue };
        if text.starts_with("Term ") || terms.is_empty() {
            terms.push(NodeTerm::default());
        }
        let operator = if &found[2] == "in" { Operator::In } else { Operator::NotIn };
        let values = found[3].split([',', ' ']).filter(|value| !value.is_empty()).map(name).collect();
        terms.last_mut()?.expressions.push(Requirement { key: name(&found[1]), operator, values, at });
    }
    let at = terms.first()?.expressions.first()?.at;
    Some(NodeAffinity { terms, at })
}
