//! One reason of a FailedScheduling event: what it means, and which simulated demands it is about.

use super::count;
use super::demand::{code_of, taint_code};
use crate::explain::Case;
use crate::explain::facts::{Column, Demand};
use crate::model::Reason::*;
use crate::model::{Name, Purpose, Rejections, Resource, Tally, UNSEEN_VALUE};
use crate::quote::code;

pub fn code_for(case: &Case, tally: &Tally) -> &'static str {
    let pod = case.pod();
    match tally.reason {
        Cordoned => "node-cordoned",
        NotReady => "node-not-ready",
        Taint if tally.detail.is_empty() => likeliest_taint(case).map_or("taint", |key| taint_code(&key)),
        Taint => taint_code(&tally.detail),
        NodeName | EnforcedAffinity | NodeAffinity => "node-selector",
        HostPort => "host-port",
        TooManyPods => "too-many-pods",
        Insufficient => "insufficient-resource",
        DiskInUse | ExclusiveClaim => "volume-in-use",
        DriverMissing => "volume-driver",
        Features => "node-feature",
        UnparsablePreference => "invalid-preference",
        VolumeCount => "volume-limit",
        ClaimMissing | ClaimUnusable | VolumeMissing => "volume-missing",
        ClaimUnbound | NoVolumeToBind | NoStorageCapacity => "volume-unbound",
        VolumeAffinity | VolumeZone => "volume-zone",
        SpreadLabel | Spread => "topology-spread",
        AnyPodAffinity if pod.anti_affinity.required.is_empty() && !pod.affinity.required.is_empty() => "pod-affinity",
        PodAffinity => "pod-affinity",
        AnyPodAffinity | PodAntiAffinity | ExistingAntiAffinity => "pod-anti-affinity",
        DeviceClaim | DevicesElsewhere | NoDevices => "resource-claim",
    }
}

/// Old events do not name the taint. If the pasted nodes have just one besides the control plane's, it is that one.
fn likeliest_taint(case: &Case) -> Option<Name> {
    let cluster = &case.world.cluster;
    let taints = cluster.nodes.iter().map(AsRef::as_ref).chain(&cluster.stray_nodes).flat_map(|node| &node.taints);
    let mut closing = taints.filter(|taint| {
        taint.repels() && taint.purpose() != Purpose::ControlPlane && !case.pod().tolerates(taint).is_yes()
    });
    let first = closing.next()?.key;
    closing.all(|other| other.key == first).then_some(first)
}

pub fn taint_of(tally: &Tally) -> String {
    if tally.value.is_empty() { code(tally.detail) } else { code(format!("{}={}", tally.detail, tally.value)) }
}

/// Completes "On 3 nodes, ...".
pub fn meaning(tally: &Tally) -> String {
    let detail = code(tally.detail);
    match tally.reason {
        Cordoned => "a cordon keeps new pods off (`unschedulable`)".into(),
        NotReady => format!("the node is unhealthy ({})", code(&tally.words)),
        NodeName => "the pod is pinned to another node".into(),
        Taint if tally.detail.is_empty() => "there is a taint that the pod does not tolerate".into(),
        Taint => format!("the pod does not tolerate the taint {}", taint_of(tally)),
        EnforcedAffinity => "the scheduler's own profile rules the node out".into(),
        NodeAffinity if tally.words.contains("ervice") || tally.words.contains("requested labels") => {
            format!("a rule about labels in the scheduler's own policy fails ({})", code(&tally.words))
        }
        NodeAffinity => "the labels do not match the pod's `nodeSelector` or node affinity".into(),
        HostPort => "another pod holds a `hostPort` that the pod needs".into(),
        TooManyPods => "the limit on the number of pods is reached".into(),
        Insufficient if tally.detail.is_empty() => "too little of some resource is free".into(),
        Insufficient if tally.detail == "cpu" => "too little CPU is free".into(),
        Insufficient if tally.detail == "memory" => "too little memory is free".into(),
        Insufficient => format!("too little {detail} is free"),
        DiskInUse => "another pod holds a disk that the pod needs".into(),
        ExclusiveClaim => "another pod uses the pod's `ReadWriteOncePod` PVC".into(),
        DriverMissing => "the CSI driver of the pod's volume is not installed".into(),
        UnparsablePreference => "it cannot parse a value in the pod's preferred node affinity".into(),
        Features => "the kubelet does not declare a feature that the pod needs".into(),
        VolumeCount => "no more volumes can be attached (`max volume count`)".into(),
        ClaimMissing => format!("the PVC {detail} does not exist in the pod's namespace"),
        ClaimUnusable => format!("the PVC {detail} is being deleted"),
        ClaimUnbound if !tally.detail.is_empty() => format!("the PVC {detail} is not bound to a volume"),
        ClaimUnbound => "one of the pod's PersistentVolumeClaims is not bound to a volume".into(),
        VolumeAffinity => "the pod's volume is out of reach, in another zone or on another node".into(),
        VolumeZone => "the pod's volume is in another zone".into(),
        NoVolumeToBind => "no volume can be found or made for one of the pod's PVCs".into(),
        NoStorageCapacity => "the storage driver has published too little free space, or none".into(),
        VolumeMissing if !tally.value.is_empty() => {
            format!("the PVC {detail} is bound to the PV {}, which does not exist", code(tally.value))
        }
        VolumeMissing if !tally.detail.is_empty() => {
            format!("the PV behind the pod's PVC does not exist ({detail})")
        }
        VolumeMissing => "the PV behind one of the pod's PVCs does not exist".into(),
        SpreadLabel => "the `topologyKey` label of the pod's topology spread constraint is missing".into(),
        Spread => "the pod would exceed the `maxSkew` of its topology spread constraint".into(),
        AnyPodAffinity => "a pod affinity or anti-affinity rule fails".into(),
        PodAffinity => "no running pod meets the pod's required pod affinity".into(),
        PodAntiAffinity => "the pod's required anti-affinity matches a running pod".into(),
        ExistingAntiAffinity => "the anti-affinity of a running pod keeps this one away".into(),
        DeviceClaim if tally.detail.is_empty() => {
            "the pod's device claim waits for its resource driver to allocate it".into()
        }
        DeviceClaim => format!("the pod's device claim is not usable ({})", code(&tally.words)),
        DevicesElsewhere => "the devices of the pod's claim are on another node".into(),
        NoDevices => "no free devices match the pod's device claim".into(),
    }
}

pub fn clause(rejections: &Rejections, tally: &Tally) -> String {
    match (tally.count, rejections.nodes) {
        (None, _) => meaning(tally),
        _ if (ClaimMissing..=ClaimUnbound).contains(&tally.reason) => meaning(tally),
        (Some(1), Some(1)) => format!("on the only node {}", meaning(tally)),
        (Some(2), Some(2)) => format!("on both nodes {}", meaning(tally)),
        (Some(some), Some(all)) if some == all => format!("on all {all} nodes {}", meaning(tally)),
        (Some(some), Some(all)) if some < all => format!("on {some} of {all} nodes {}", meaning(tally)),
        (Some(some), _) => format!("on {} {}", count(some as usize, "node"), meaning(tally)),
    }
}

/// The simulated demands that a reason is about.
pub fn columns_for<'a>(case: &'a Case, tally: &Tally) -> Vec<&'a Column> {
    let is_about = |column: &&Column| match (&column.demand, tally.reason) {
        (Demand::Resource(resource, _), Insufficient) => {
            *resource != Resource::Pods && (tally.detail.is_empty() || tally.detail == resource.as_str())
        }
        (Demand::Tolerate(taint), Taint) => {
            let same_value = tally.value.is_empty() || tally.value == taint.value || taint.value == UNSEEN_VALUE;
            tally.detail.is_empty() || tally.detail == taint.key && same_value
        }
        (Demand::Tolerate(_), Cordoned) => false,
        (Demand::Tolerate(taint), NotReady) => taint.purpose() == Purpose::Unhealthy,
        (Demand::Claim(..), reason) => (ClaimMissing..=VolumeMissing).contains(&reason) && reason != VolumeAffinity,
        (demand, _) => {
            code_of(demand) == code_for(case, tally)
                && !matches!(demand, Demand::Resource(_, _) if tally.reason == Insufficient)
        }
    };
    let is_telling = |column: &&Column| {
        let everyday = match column.demand {
            Demand::VolumeZone { volume, .. } => case.world.cluster.storage.volumes[&volume].affinity.is_some(),
            Demand::VolumeAffinity { volume, .. } => case.world.cluster.storage.volumes[&volume].affinity.is_none(),
            Demand::Uncordoned | Demand::Resource(Resource::Pods, _) | Demand::ExistingAntiAffinity => true,
            _ => false,
        };
        !everyday || column.rejects_any()
    };
    let mut columns: Vec<_> = case.attempt.columns.iter().filter(is_about).filter(is_telling).collect();
    columns.sort_by_cached_key(|column| {
        std::cmp::Reverse(column.answers.iter().filter(|answer| answer.is_unmet()).count())
    });
    columns
}
