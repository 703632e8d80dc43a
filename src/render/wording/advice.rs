//! What to try when the input shows too little for a checked fix.

use crate::explain::facts::Demand;
use crate::explain::{Case, Cause, Conflict};
use crate::model::{Reason, Resource, *};
use crate::render::{Diagnosis, Finding};

/// The release from which cloud disks can wait for their first consumer.
const FIRST_WITH_LATE_BINDING: u16 = 12;

impl Diagnosis {
    pub(in crate::render) fn advise(&mut self, case: &Case, has_fixes: bool) {
        let Some(cause) = self.findings.first_mut() else { return };
        match advice(case, cause) {
            advice if !has_fixes => self.advice = advice,
            // The fixes leave the new nodes broken, or give up the zone that the pod was meant for.
            Some(advice) if cause.code == "nodes-not-joined" || case.has_its_volume_elsewhere() => cause.add(&advice),
            _ => {}
        }
    }
}

/// `None` where the finding names the next step itself.
fn advice(case: &Case, cause: &Finding) -> Option<String> {
    let reported = match case.causes.first() {
        Some(Cause::Reported(tally)) => Some((tally.reason, tally.detail)),
        Some(Cause::NoNewNode(event)) => event.quoted_reason,
        _ => None,
    };
    let is_reported = |reason| reported.is_some_and(|own| own.0 == reason);
    let lacks_device = reported.is_some_and(|own| {
        own.0 == Reason::Insufficient && own.1.contains('/') && Resource::named(&own.1).is_extended()
    });
    let tallies = || case.rejections().into_iter().flat_map(|found| &found.1.tallies);
    let is_pinned = case.pod().is_daemon() || tallies().any(|tally| tally.reason == Reason::NodeName);
    let is_tied = matches!((case.causes.first(), case.rejections()), (Some(Cause::Reported(tally)), Some((_, all)))
        if super::hints::is_tied_by_a_volume(all, tally));
    let has_reserved_nodes =
        tallies().any(|tally| tally.reason == Reason::Taint && Purpose::of(&tally.detail) == Purpose::Reserved);
    let lacks_room_elsewhere = case.rejections().is_some_and(|found| !found.1.old_order)
        && tallies().any(|tally| matches!(tally.reason, Reason::Insufficient | Reason::TooManyPods))
        && !case.attempt.columns.iter().any(|column| column.demand.is_volume_location());
    let is_in_backoff = case.events.iter().flat_map(|event| &event.objections).any(|own| own.ground == Ground::Backoff);
    let is_up_to_a_pool = !case.scaling.verdicts.is_empty() && case.outcome.is_blocked()
        || case.events.iter().any(|event| !event.objections.is_empty());
    let text = match cause.code.as_str() {
        _ if let Some(Cause::RefusedInCluster(event)) = case.causes.first() => super::refusal::next_step(event),
        _ if case.has_a_broken_device_plugin() => {
            "Read the log of the device plugin's pod on that node, and check the node's driver. The pod needs no change."
        }
        _ if case.has_its_volume_elsewhere() => {
            "If the pod's zone is the right one and you can do without the data, it needs a new PVC, with a StorageClass that has `volumeBindingMode: WaitForFirstConsumer`."
        }
        "nodes-not-joined" => super::autoscaler::next_step(case),
        "insufficient-resource" if is_pinned && !lacks_device => {
            "The pod can run only on its own node, so a new one does not help. Move other pods away, lower its request, or give it a priority that preempts them."
        }
        "too-many-pods" if is_pinned => {
            "The pod can run only on its own node, so a new one does not help. Move another pod away, give this one a priority that preempts, or raise the kubelet's `maxPods`."
        }
        "host-port" if case.pod().id().name.starts_with("svclb-") => {
            "K3s opens the ports of each `LoadBalancer` Service on every node, and its Traefik takes 80 and 443. Give the Service other ports, or put it behind the one that has them."
        }
        "host-port" if is_pinned => {
            "Stop the pod that holds the port on that node, or give one of the two another port."
        }
        "topology-spread" | "pod-anti-affinity" if is_tied => {
            "A volume cannot move, so a node elsewhere does not help. Loosen the rule, or move the replica that is in the way. If you can do without the data, delete the PVC and the pod, so that a new volume is made."
        }
        "node-selector" if case.pod().id().name.starts_with("virt-launcher-") => {
            "Compare the pod's `nodeSelector` with the nodes' labels. KubeVirt adds the VM's CPU model and features to it, and every node that it may move to needs them."
        }
        "node-selector" if is_in_backoff => {
            "If the pod selects the node group that is in backoff, find out why its scale-up failed: often a cloud quota, or no machines of that type in the zone. Otherwise correct the selector."
        }
        "volume-unbound" if is_reported(Reason::NoStorageCapacity) => {
            "Ask for a smaller volume, or add storage to a node. If there is space, check that the driver publishes its `CSIStorageCapacity`."
        }
        "insufficient-resource" | "too-many-pods" | "volume-zone" if is_up_to_a_pool && !lacks_device => return None,
        "insufficient-resource" if lacks_device => {
            "Check that a node lists the resource under `Allocatable`. If none does, get its device plugin running; otherwise free one, or add a node."
        }
        "insufficient-resource" => "Lower the pod's request, scale something else down, or add a node with more room.",
        "too-many-pods" => {
            "Add a node, remove pods that are not needed, or raise the kubelet's `maxPods` if the network has the addresses."
        }
        // Taints are checked first, so the tainted nodes may be the ones that it selects.
        "node-selector"
            if is_reported(Reason::NodeAffinity) && tallies().any(|tally| tally.reason == Reason::Taint) =>
        {
            "Compare the pod's selector and affinity with the nodes' labels. If it selects the tainted nodes, give it a toleration; otherwise correct the selector or the labels."
        }
        "node-selector" => {
            "Compare the pod's selector and affinity with the nodes' labels, and correct whichever is wrong."
        }
        "namespace-node-selector" if matches!(case.causes.first(), Some(Cause::Reported(_))) => {
            "Change the namespace's selector or use another namespace, and then create the pod again."
        }
        "taint" if blamed_key(case).is_some_and(|key| key.is_empty()) => {
            "Find out which taint it is. Tolerate one that reserves nodes for such pods; one that marks a node as unhealthy or short of something calls for mending the node."
        }
        "taint" if blamed_taint(case) == Some(Purpose::Startup) && !has_reserved_nodes => return None,
        "taint" if blamed_taint(case) == Some(Purpose::ControlPlane) => {
            "Add a worker node. On a cluster that is meant to have none, remove the taint or give the pod a toleration."
        }
        "taint" if matches!(blamed_taint(case), Some(Purpose::Leaving | Purpose::SinglePod)) => {
            "The pod needs another node: those cannot take it, with or without a toleration."
        }
        "taint" => {
            "Give the pod a toleration if it is meant for those nodes. Otherwise it needs a node without that taint."
        }
        "node-cordoned" => "Find out why the node was cordoned, and then run `kubectl uncordon` on it.",
        "node-not-ready" => "The fault is with the node, not the pod. Its conditions and events say what is wrong.",
        "host-port" if !case.pod().is_fully_shown() => {
            "Use a Service instead of the host port, choose another port, or add a node. With `hostNetwork`, every port of a container is a host port."
        }
        "host-port" => "Use a Service instead of the host port, choose another port, or add a node.",
        "pod-affinity" => {
            "Check that the pods that the affinity selects are running, with the labels and namespace that the rule expects. Otherwise make the rule preferred."
        }
        "pod-anti-affinity" => {
            "Add a node, run fewer replicas, or make the anti-affinity preferred instead of required."
        }
        "topology-spread" => {
            "Make room where the fewest replicas run, raise `maxSkew`, or set `whenUnsatisfiable: ScheduleAnyway`."
        }
        "volume-zone" if is_reported(Reason::VolumeAffinity) && lacks_room_elsewhere => {
            "See where the PV is. If a node there lacks room, make some, or lower the pod's request. Otherwise add a node in its zone: a volume cannot move."
        }
        "volume-zone"
            if case.world.cluster.version().is_some_and(|version| version.minor < FIRST_WITH_LATE_BINDING) =>
        {
            "A volume cannot move, so add a worker node in its zone. If you can do without its data, use a new volume in a zone that has workers."
        }
        "volume-zone" => {
            "A volume cannot move, so add a worker node in its zone; a local one needs its own node back. If you can do without its data, make a new PVC instead, with a StorageClass that has `volumeBindingMode: WaitForFirstConsumer`: its volume is then made where the pod lands."
        }
        "volume-unbound" => match super::storage::claim_event(case).and_then(Event::signal) {
            Some((Signal::ProvisioningFailed, _)) => {
                "Mend what the provisioner's error names. It tries again by itself, and its log says more."
            }
            Some((Signal::ClassMissing, _)) => "Create that StorageClass, or make the PVC again with one that exists.",
            Some((Signal::NoStorageClass, _)) => return None,
            _ => "The PVC needs a StorageClass with a running provisioner, or a free PV that matches it.",
        },
        "volume-missing" => "Create what is missing, or point the pod at a PVC that exists in its namespace.",
        "volume-limit" => {
            "Add a node, use a machine type that takes more volumes, or move pods with volumes elsewhere."
        }
        "volume-in-use" => {
            "Stop the pod that holds the volume, or give this one its own. For a Deployment, the `Recreate` strategy avoids the overlap."
        }
        "invalid-preference" => {
            "Correct or remove that preference. `Gt` and `Lt` take a whole number without a sign, and every value must be a valid label value."
        }
        "resource-claim" => "Check that the resource driver runs, and that a free device matches the claim.",
        _ => return None,
    };
    Some(text.into()).filter(|text: &String| !text.is_empty())
}

fn blamed_taint(case: &Case) -> Option<Purpose> {
    blamed_key(case).map(|key| Purpose::of(&key))
}

/// The key of the taint, if that is the cause.
pub fn blamed_key(case: &Case) -> Option<Name> {
    match case.causes.first() {
        Some(Cause::Reported(tally)) => Some(tally.detail),
        Some(&Cause::Conflict(Conflict { blocker: column, .. }) | &Cause::Suspect(column)) => {
            if let Demand::Tolerate(taint) = case.attempt.columns[column].demand { Some(taint.key) } else { None }
        }
        _ => None,
    }
}
