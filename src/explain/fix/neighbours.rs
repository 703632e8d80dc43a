//! Remedies for rules about other pods: host ports, spread, affinity and rollouts.

use super::disturbs::*;
use super::{Kind, NO_COST, Remedy};
use crate::explain::Case;
use crate::model::*;
use crate::quote::code;
use crate::scheduler::filters::inter_pod_affinity::{matches_labels, matching_pods, objectors};
use crate::scheduler::filters::node_ports::{holds, host_ports};
use crate::scheduler::filters::pod_topology_spread::{Tally, constraints};
use crate::scheduler::{Demand, Domain};

/// Moving more pods than this is no small change.
const MOST_EVICTED: usize = 4;

pub fn evict(case: &Case, pods: Vec<usize>) -> Option<Remedy> {
    // Swapping one replica for another gains nothing.
    if pods.iter().any(|&pod| case.pod().shares_owner(case.world.pod(pod))) { None } else { delete(case, pods) }
}

fn delete(case: &Case, pods: Vec<usize>) -> Option<Remedy> {
    let mut ids: Vec<_> = pods.iter().map(|&pod| case.world.pod(pod).id()).collect();
    ids.dedup();
    let is_real =
        |&pod: &usize| case.world.pod(pod).meta.at.is_known() && case.world.pod(pod).meta.at != case.pod().meta.at;
    (!ids.is_empty() && ids.len() <= MOST_EVICTED && pods.iter().all(is_real)).then_some(())?;
    let title = format!("Delete or move {}", ids.iter().map(code).collect::<Vec<_>>().join(", "));
    let cost = "That interrupts other work, and a controller may put the pod back in the same place.";
    Some(Remedy::new(OTHER_PODS + ids.len() as u32, title, cost, move |draft| {
        ids.iter().for_each(|&id| draft.delete_pod(id))
    }))
}

fn soften(terms: &mut PodTerms, which: impl Fn(usize) -> bool) {
    let (soft, hard): (Vec<_>, Vec<_>) =
        std::mem::take(&mut terms.required).into_iter().enumerate().partition(|entry| which(entry.0));
    terms.required = hard.into_iter().map(|entry| entry.1).collect();
    terms.preferred.extend(soft.into_iter().map(|(_, term)| Weighted { weight: 100, term }));
}

pub fn remedies(case: &Case, demand: &Demand, node: usize) -> Vec<Remedy> {
    let (ask, world) = (case.ask(), &case.world);
    let shares_domain = |other: usize, key: Name| {
        let domains = world.domains(key);
        domains.position(node).is_some()
            && world.host(other).and_then(|host| domains.position(host)) == domains.position(node)
    };
    match *demand {
        Demand::HostPort(port) => for_port(case, port, node),
        Demand::Spread(position) => for_spread(case, position, node),
        Demand::PodAffinity => for_affinity(case),
        Demand::PodAntiAffinity(position) => {
            let key = case.pod().anti_affinity.required[position].topology_key;
            let title = format!("Make the anti-affinity on {} preferred instead of required", code(key));
            let relax = Remedy::on_pod(
                THE_PODS_INTENT,
                title,
                "The pods can then end up together, and fail together.",
                move |pod| {
                    let keys: Vec<_> = pod.anti_affinity.required.iter().map(|term| term.topology_key).collect();
                    soften(&mut pod.anti_affinity, |nth| keys[nth] == key);
                },
            );
            let near = matching_pods(ask, &case.pod().anti_affinity.required[position])
                .into_iter()
                .filter(|&other| shares_domain(other, key));
            [relax].into_iter().chain(evict(case, near.collect())).collect()
        }
        _ => {
            let near: Vec<_> =
                objectors(ask).into_iter().filter(|entry| shares_domain(entry.0, entry.1.topology_key)).collect();
            // Replicas that were only just placed get the relaxed template too.
            match near.iter().find(|entry| world.pod(entry.0).meta.at == case.pod().meta.at) {
                Some(own) => {
                    let same = case
                        .pod()
                        .anti_affinity
                        .required
                        .iter()
                        .position(|term| term.topology_key == own.1.topology_key);
                    same.map_or_else(Vec::new, |position| remedies(case, &Demand::PodAntiAffinity(position), node))
                }
                None => {
                    let mut removal = delete(case, near.iter().map(|entry| entry.0).collect());
                    if let Some(removal) = removal
                        .as_mut()
                        .filter(|_| near.iter().all(|entry| case.pod().shares_owner(world.pod(entry.0))))
                    {
                        removal.cost = "A running replica keeps the old rule until it is replaced, so one has to go \
                                        first to free its node for the new ones."
                            .into();
                    }
                    removal.into_iter().collect()
                }
            }
        }
    }
}

fn for_port(case: &Case, port: Port, node: usize) -> Vec<Remedy> {
    let (world, pod) = (&case.world, case.pod());
    let holders =
        |port: Port| world.loads[node].pods.iter().copied().filter(move |&other| holds(world, other, &port).is_yes());
    let mut remedies: Vec<_> = evict(case, holders(port).collect()).into_iter().collect();
    let with_port = move |number: i32| {
        move |pod: &mut Pod| {
            let own = pod.containers_mut().flat_map(|container| &mut container.ports);
            own.filter(|own| (own.host_port, own.protocol) == (port.host_port, port.protocol))
                .for_each(|own| own.host_port = number);
        }
    };
    if pod.host_network {
        remedies.push(Remedy::on_pod(
            DRASTIC,
            "Stop using the host's network",
            "Clients must reach the pod through a Service instead.",
            |pod| {
                pod.host_network = false;
                pod.containers_mut().flat_map(|container| &mut container.ports).for_each(|own| own.host_port = 0);
            },
        ));
        return remedies;
    }
    let title = format!("Remove host port {}", code(port.host_port));
    remedies.push(Remedy::on_pod(
        THE_PODS_INTENT,
        title,
        "Clients must reach the pod through a Service instead.",
        with_port(0),
    ));
    let is_free = |&number: &i32| {
        holders(Port { host_port: number, ..port }).next().is_none()
            && host_ports(&world.rules, pod).all(|own| own.host_port != number)
    };
    if let Some(free) =
        (port.host_port.saturating_add(1)..=65535).take(100).find(is_free).filter(|_| case.placement.is_none())
    {
        let title = format!("Use host port {} instead of {}", code(free), code(port.host_port));
        remedies.push(Remedy::on_pod(THE_PODS_INTENT + 1, title, "Clients must use the new port.", with_port(free)));
    }
    remedies
}

fn for_spread(case: &Case, position: usize, node: usize) -> Vec<Remedy> {
    let (ask, all) = (case.ask(), constraints(case.ask()));
    let (tally, key) = (Tally::among_hard(ask, &all, &all[position]), code(all[position].topology_key));
    let change = |disturbance, title: String, cost: &str, change: Box<dyn Fn(&mut Spread)>| {
        // The scheduler's default constraints become the pod's own.
        let defaults = all.clone();
        Remedy::on_pod(disturbance, title, cost, move |pod| {
            if pod.spread.is_empty() {
                pod.spread = defaults.clone();
            }
            pod.spread.get_mut(position).map(&change);
        })
    };
    let soft = Box::new(|spread: &mut Spread| (spread.hard, spread.min_domains) = (false, None));
    let mut remedies = vec![change(
        THE_PODS_INTENT,
        format!("Set `ScheduleAnyway` on the spread over {key}"),
        "Spreading becomes a preference.",
        soft,
    )];
    if tally.domains.of_node[node] == Domain::Unlabelled {
        return remedies;
    }
    let skew = tally.count_at(node) + tally.own - tally.floor();
    let title = format!("Raise `maxSkew` over {key} to {skew}");
    remedies.push(
        change(THE_POD + 2, title, "The pods are spread less evenly.", Box::new(move |spread| spread.max_skew = skew))
            .of_kind(Kind::RaisesSkew(position)),
    );
    let honouring = Tally::among_hard(ask, &all, &Spread { honors_taints: true, ..all[position].clone() });
    if honouring.floor() > tally.floor() && honouring.eligible[node] {
        let title = format!("Set `nodeTaintsPolicy: Honor` on the spread over {key}");
        remedies.push(change(
            A_SLIP,
            title,
            "Nodes that the pod cannot use stop counting. It needs Kubernetes 1.26 or later.",
            Box::new(|spread| spread.honors_taints = true),
        ));
    }
    if tally.has_too_few_domains() {
        let domains = tally.counts.iter().flatten().count().max(1) as i64;
        let title = format!("Lower `minDomains` to {domains}");
        remedies.push(change(
            THE_POD,
            title,
            "The pods are spread over fewer domains.",
            Box::new(move |spread| spread.min_domains = Some(domains)),
        ));
    }
    remedies
}

fn for_affinity(case: &Case) -> Vec<Remedy> {
    let (world, pod) = (&case.world, case.pod());
    let title = "Make the pod affinity preferred instead of required";
    let mut remedies = vec![Remedy::on_pod(
        THE_PODS_INTENT,
        title,
        "The pod can then run far from the pods that it wants to be near.",
        |pod| soften(&mut pod.affinity, |_| true),
    )];
    let elsewhere = |term: &PodTerm| {
        let alike = world
            .seated_pods()
            .map(|other| world.pod(other))
            .find(|other| matches_labels(world, term, pod, other).is_yes());
        alike.map(|other| other.id().namespace).filter(|_| matching_pods(case.ask(), term).is_empty())
    };
    if let Some((position, namespace)) =
        pod.affinity.required.iter().enumerate().find_map(|(nth, term)| Some((nth, elsewhere(term)?)))
    {
        remedies.push(Remedy::on_pod(
            A_SLIP,
            format!("Look for those pods in the namespace {}", code(namespace)),
            NO_COST,
            move |pod| {
                pod.affinity.required.get_mut(position).into_iter().for_each(|term| term.namespaces.push(namespace));
            },
        ));
    }
    remedies
}

/// With one pod allowed to be down, the controller stops an old pod first, which makes room.
pub fn for_rollout(case: &Case) -> Vec<Remedy> {
    let oldest = crate::explain::rollout::old_pods_in_the_way(case).first().map(|&pod| case.world.pod(pod).id());
    if oldest.is_none() && !case.cannot_roll_out() {
        return Vec::new();
    }
    let in_the_way = oldest.filter(|_| !case.cannot_roll_out());
    let cost = "One replica fewer serves while the update runs.";
    vec![
        Remedy::new(A_SLIP, "Let the rollout stop an old pod first, with `maxUnavailable: 1`", cost, move |draft| {
            draft.workload(|workload| workload.strategy.max_unavailable = Some(Portion::Count(1)));
            in_the_way.into_iter().for_each(|old| draft.delete_pod(old));
        })
        .of_kind(Kind::FreesRollout),
    ]
}
