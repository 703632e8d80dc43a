//! What the rest of a partial paste adds to the scheduler's reason.

use super::blocker::taint_advice;
use super::likely_cause::network_plugin;
use super::reason::{code_for, columns_for, meaning};
use super::{amount, listed, neighbours, storage};
use crate::explain::Case;
use crate::explain::events::{by_suspicion, node_count, same_rule};
use crate::model::Reason::*;
use crate::model::{
    Aspect, Claim, Event, HOSTNAME, Node, Quantity, Rejections, Resource, Signal, Tally, VolumeSource, Workload,
    WorkloadKind,
};
use crate::quote::code;

/// `unexplained` says that no simulated demand is about the reason.
pub fn hints(case: &Case, rejections: &Rejections, tally: &Tally, unexplained: bool) -> Vec<String> {
    let (pod, cluster) = (case.pod(), &case.world.cluster);
    let claims = || {
        pod.volumes
            .iter()
            .filter_map(|volume| if let VolumeSource::Claim(claim) = volume.source { Some(claim) } else { None })
    };
    let its_claims = || {
        Some(listed(claims().filter(|claim| !claim.is_empty()).map(code)))
            .filter(|list| !list.is_empty() && unexplained)
            .map(|list| format!("The pod uses the PVC {list}."))
    };
    let nodes = || cluster.nodes.iter().map(AsRef::as_ref).chain(&cluster.stray_nodes);
    let mut hints = Vec::new();
    match tally.reason {
        Taint if unexplained && tally.detail.is_empty() => {
            let seen = listed(
                nodes()
                    .flat_map(|node| &node.taints)
                    .filter(|taint| taint.repels() && !pod.tolerates(taint).is_yes())
                    .map(code),
            );
            hints.push(if seen.is_empty() {
                "The event does not say which. On a new cluster it is usually the control plane's, or `not-ready`."
                    .into()
            } else {
                format!("The input shows {seen}.")
            });
        }
        Taint if unexplained => hints.push(taint_advice(&tally.detail).into()),
        NodeAffinity if case.world.node_count() as u32 >= node_count(rejections) => {
            let host = pod.node_selector.iter().find(|label| label.key == HOSTNAME);
            let unlisted = host.filter(|host| nodes().all(|node| !node.name().starts_with(host.value.as_str())));
            hints.extend(unlisted.map(|host| format!("No node in the input is named {}.", code(host.value))));
        }
        Insufficient => {
            if ["cpu", "memory"].contains(&tally.detail.as_str()) {
                let resource = Resource::named(&tally.detail);
                let requested =
                    nodes().filter(|_| unexplained).find_map(|node| Some((node, node.allocated.get(resource)?)));
                hints.extend(requested.map(|(node, requested)| {
                    let of = node
                        .allocatable
                        .get(resource)
                        .map(|all| format!(" of {}", amount(resource, resource.amount(all))));
                    format!(
                        "On {}, pods already request {}{}.",
                        code(node.name()),
                        amount(resource, resource.amount(requested)),
                        of.unwrap_or_default()
                    )
                }));
                hints.push("The scheduler adds up what pods request, not what they use.".into());
            } else if tally.detail.contains('/') && columns_for(case, tally).iter().all(|column| !column.rejects_any())
            {
                let shown: Vec<_> = nodes().filter(|node| node.allocatable_shown).collect();
                let lacks_it =
                    |node: &&Node| node.allocatable.get(Resource::named(&tally.detail)).is_none_or(Quantity::is_zero);
                hints.push(match !shown.is_empty() && shown.iter().all(lacks_it) {
                    true => format!(
                        "No node that is shown has any {} allocatable, so no device plugin advertises it there.",
                        code(tally.detail)
                    ),
                    false if let Some(node) = shown.iter().find(|node| !lacks_it(node)) => format!(
                        "A node in the input advertises {}, so other pods have taken them, or the pod asks for more.",
                        node.allocatable.get(Resource::named(&tally.detail)).unwrap_or_default()
                    ),
                    false => {
                        "Either no node has that many free, or no device plugin or controller advertises any as allocatable.".into()
                    }
                });
            }
            hints.push(neighbours::rollout(case));
        }
        TooManyPods => hints.extend(
            nodes()
                .find_map(|node| node.allocatable.get(Resource::Pods))
                .filter(|_| unexplained)
                .map(|most| format!("A node here takes at most {most} pods.")),
        ),
        HostPort => hints.push(neighbours::rollout(case)),
        AnyPodAffinity | PodAntiAffinity | ExistingAntiAffinity if unexplained => {
            hints.extend([neighbours::objection(case), neighbours::rollout(case)])
        }
        Spread if rejections.tallies.iter().any(|other| matches!(other.reason, Taint | Cordoned)) => {
            let closed = rejections
                .tallies
                .iter()
                .filter(|other| other.reason == Taint && !other.detail.is_empty())
                .map(|other| format!(" ({})", code(other.detail)))
                .next();
            hints.push(format!("A tainted or cordoned node{} still counts as an empty domain, which holds the others back, unless `nodeTaintsPolicy` is `Honor`.", closed.unwrap_or_default()));
        }
        ClaimMissing if tally.detail.starts_with("{{") => {
            hints.push("That name is a template's placeholder, which was never filled in.".into())
        }
        ClaimMissing => hints.push(storage::namesake(case, tally.detail)),
        ClaimUnbound | NoVolumeToBind if unexplained => {
            let is_untold = !pod.shown.has(Aspect::Volumes) && storage::claim_event(case).is_none();
            let may_be_its_own = |claim: &Claim| {
                is_untold
                    && claim.meta.id.namespace == pod.id().namespace
                    && claim.meta.id.name.ends_with(pod.id().name.as_str())
            };
            let pending = cluster
                .storage
                .claims
                .values()
                .filter(|claim| claim.phase_is("Pending"))
                .find(|claim| claims().any(|own| own == claim.meta.id.name) || may_be_its_own(claim));
            hints.extend(pending.map_or_else(
                || its_claims().into_iter().chain(storage::controller_says(case)).collect(),
                |claim| vec![storage::pending_claim(case, claim.meta.id).text],
            ));
        }
        ClaimUnbound | NoVolumeToBind if case.attempt.columns.iter().all(|column| column.veto.is_none()) => {
            hints.extend(storage::controller_says(case))
        }
        VolumeAffinity | VolumeZone | VolumeCount | VolumeMissing | ExclusiveClaim | NoStorageCapacity => {
            hints.extend(its_claims())
        }
        NoDevices | DevicesElsewhere => {
            let pending =
                case.events.iter().filter(|event| event.is(Signal::DeviceClaimPending)).filter_map(Event::signal);
            hints.extend(pending.take(3).map(|(_, claim)| format!("The claim {} is pending.", code(claim))));
        }
        DeviceClaim => {
            let earlier = case
                .events
                .iter()
                .filter_map(|event| event.rejections())
                .flat_map(|rejections| &rejections.tallies)
                .filter(|t| t.reason == DeviceClaim && !t.detail.is_empty());
            hints.extend(
                earlier.take(usize::from(tally.detail.is_empty())).map(|t| format!("The claim is {}.", code(t.detail))),
            );
        }
        _ => {}
    }
    if tally.words.starts_with("binding volumes") {
        hints.push("A node was chosen, and the volume was not provisioned for it in time: check that the CSI driver is installed and may create volumes.".into());
    }
    if has_a_replica_for_each_node(case, rejections, tally) {
        hints.push("The Deployment has as many replicas as there are nodes, so the extra pod of an update finds none. With `maxUnavailable: 1`, an old pod stops first.".into());
    }
    hints.push(network_plugin(case, code_for(case, tally)));
    let stopped_earlier =
        rejections.tallies.iter().any(|other| other.reason < tally.reason && other.reason != NodeAffinity);
    if matches!(tally.reason, VolumeAffinity | VolumeZone) && stopped_earlier && unexplained && !rejections.old_order {
        hints.push("A node counts under the first rule that it fails, so one within the volume's reach may be among the others.".into());
    }
    if is_tied_by_a_volume(rejections, tally) {
        hints.push(
            "The pod's volume is out of reach from other nodes, so the two rules may leave none between them.".into(),
        );
    }
    if tally.reason < PodAffinity && rejections.tallies.iter().any(|other| other.reason == PodAffinity) {
        hints.push("Pod affinity rules out the other nodes, so the pods that it selects are probably on these.".into());
    }
    hints.extend(
        [pinned(rejections, tally).filter(|_| pod.may_be_daemon()), rival_event(case, tally)].into_iter().flatten(),
    );
    let limits = listed(pod.node_selector.iter().map(code).chain(pod.node_affinity.iter().map(code)));
    let is_news =
        !limits.is_empty() && (unexplained || case.world.node_count() == 0) && code_for(case, tally) != "node-selector";
    let open = case.attempt.nodes_where(crate::model::Truth::Unknown);
    let leaves = if open.is_empty() || open.len() == case.world.node_count() {
        String::new()
    } else {
        format!(", which leaves {}", super::node_names(case, &open))
    };
    hints.extend(is_news.then(|| format!("The pod is limited to nodes with {limits}{leaves}.")));
    hints
}

/// A rule that allows one replica on a node then stops every rolling update, though no old pod is shown.
fn has_a_replica_for_each_node(case: &Case, rejections: &Rejections, tally: &Tally) -> bool {
    let is_per_node = match tally.reason {
        AnyPodAffinity | PodAntiAffinity | ExistingAntiAffinity => {
            case.pod().anti_affinity.required.iter().any(|term| term.topology_key == HOSTNAME)
        }
        reason => reason == HostPort,
    };
    let fills = |own: &Workload| {
        own.kind == WorkloadKind::Deployment
            && own.replicas.is_some_and(|all| Some(all) == rejections.nodes && own.strategy.needs_room_to_surge(all))
    };
    is_per_node
        && tally.count == rejections.nodes
        && case.workload().is_some_and(fills)
        && neighbours::rollout(case).is_empty()
}

/// The scheduler tries these rules only on nodes that reach the pod's volume.
pub fn is_tied_by_a_volume(rejections: &Rejections, tally: &Tally) -> bool {
    (Spread..=ExistingAntiAffinity).contains(&tally.reason)
        && rejections.tallies.iter().any(|other| matches!(other.reason, VolumeAffinity | VolumeZone))
}

/// People read the many selector misses of a DaemonSet's pod as its problem.
fn pinned(rejections: &Rejections, tally: &Tally) -> Option<String> {
    let earlier = rejections.tallies.iter().filter(|other| other.reason <= NodeAffinity);
    let elsewhere = earlier.clone().filter_map(|other| other.count).fold(0, u32::saturating_add);
    let has_selector = earlier.into_iter().any(|other| other.reason == NodeAffinity);
    (tally.reason > NodeAffinity && has_selector && elsewhere > 2 && rejections.nodes == elsewhere.checked_add(1)).then(
        || "If a DaemonSet made the pod, it is pinned to one node, and the mismatch on the others is normal.".into(),
    )
}

/// Without an age, or in another comment, only its place in the text says that an event is the older one.
fn rival_event(case: &Case, tally: &Tally) -> Option<String> {
    let (last, newest) = case.rejections()?;
    let undated = case
        .events
        .iter()
        .filter(|event| event.age.is_none() || event.comment != last.comment)
        .filter_map(Event::rejections);
    let mut blamed = undated
        .filter(|rejections| rejections.nodes.is_some())
        .filter_map(|rejections| by_suspicion(rejections, case.pod()).first().copied());
    let rival = blamed.rfind(|other| newest.tallies.iter().all(|own| !same_rule(own.reason, other.reason)))?;
    (rival.reason != tally.reason).then(|| format!("Another event, which may be older, says that {}.", meaning(rival)))
}
