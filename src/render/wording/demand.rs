//! Each demand in words: what the pod wants, and what one node has.

use super::{amount_beside, amount_of, count, listed, neighbours, pod_names, rules, storage};
use crate::explain::Case;
use crate::explain::facts::{Answer, ClaimTrouble, Column, Demand, Plugin, Unseen, constraints, holds};
use crate::model::*;
use crate::quote::code;

/// The heading for what the input does not show of the pod.
pub const UNSEEN_RULES: &str = "Other rules";

pub fn taint_code(key: &str) -> &'static str {
    match Purpose::of(key) {
        Purpose::Cordon => "node-cordoned",
        Purpose::Unhealthy => "node-not-ready",
        _ => "taint",
    }
}

pub fn code_of(demand: &Demand) -> &'static str {
    match demand {
        Demand::Uncordoned => "node-cordoned",
        Demand::Tolerate(taint) => taint_code(&taint.key),
        Demand::Label(_) | Demand::Expression(_) | Demand::AnyTerm(_) | Demand::ProfileAffinity(_) => "node-selector",
        Demand::HostPort(_) => "host-port",
        Demand::Resource(Resource::Pods, _) => "too-many-pods",
        Demand::Resource(..) => "insufficient-resource",
        Demand::Rule(rule) => rules::words(rule).code,
        Demand::ExclusiveClaim(..) => "volume-in-use",
        Demand::VolumeSlots(_) => "volume-limit",
        Demand::Claim(_, ClaimTrouble::Unbound, _) | Demand::VolumesToBind(_) => "volume-unbound",
        Demand::Claim(..) => "volume-missing",
        Demand::VolumeAffinity { .. } | Demand::VolumeZone { .. } => "volume-zone",
        Demand::Spread(_) => "topology-spread",
        Demand::PodAffinity => "pod-affinity",
        Demand::PodAntiAffinity(_) | Demand::ExistingAntiAffinity => "pod-anti-affinity",
        Demand::DeviceClaim(..) | Demand::AllocatedDevices(_) | Demand::Devices(_) => "resource-claim",
        Demand::Unseen(_) => "not-shown",
    }
}

/// The heading that a demand is shown under.
pub fn rule_of(column: &Column) -> &'static str {
    match (column.plugin, &column.demand) {
        (_, Demand::Unseen(Unseen::Pod(_) | Unseen::RuntimeClass(_) | Unseen::Unsimulated(_))) => UNSEEN_RULES,
        (_, Demand::ExistingAntiAffinity) if !column.rejects_any() && column.answers.contains(&Answer::Unknown) => {
            UNSEEN_RULES
        }
        (Plugin::NodeUnschedulable, _) => "Cordon",
        (Plugin::TaintToleration, _) => "Taints",
        (Plugin::NodeAffinity, _) => "Node labels",
        (Plugin::NodePorts, _) => "Host ports",
        (Plugin::NodeResourcesFit, _) => "Resources",
        (Plugin::PodTopologySpread, _) => "Spread",
        (Plugin::InterPodAffinity, _) => "Other pods",
        (Plugin::DynamicResources, _) => "Devices",
        (Plugin::NodeDeclaredFeatures, _) => "Node features",
        (Plugin::VolumeRestrictions | Plugin::NodeVolumeLimits | Plugin::VolumeBinding | Plugin::VolumeZone, _) => {
            "Volumes"
        }
        (plugin, _) => plugin.as_str(),
    }
}

pub fn unseen(what: Unseen) -> String {
    match what {
        Unseen::Pod(aspect) => format!(
            "the pod's {}",
            match aspect {
                Aspect::Requests => "full requests",
                Aspect::Ports => "host ports",
                Aspect::NodeSelector => "`nodeSelector`",
                Aspect::NodeAffinity | Aspect::PodAffinity => "affinity",
                Aspect::Spread => "spread constraints",
                Aspect::Tolerations => "tolerations",
                Aspect::Volumes => "volumes",
                Aspect::Priority => "priority",
                Aspect::Scheduler => "scheduler",
                Aspect::Gates => "gates",
                Aspect::Devices => "device claims",
            }
        ),
        Unseen::NodeTaints => "the nodes' taints".into(),
        Unseen::Claim(claim) => format!("the state of the PVC {}", code(claim)),
        Unseen::Volume(volume) => format!("where the PV {} is", code(volume)),
        Unseen::StorageClass(class) if class.is_empty() => "the default storage class".into(),
        Unseen::StorageClass(class) => format!("the storage class {}", code(class)),
        Unseen::RuntimeClass(class) => format!("the RuntimeClass {}", code(class)),
        Unseen::DeviceClaim(claim) => format!("the ResourceClaim {}", code(claim)),
        Unseen::DeviceClass(class) => format!("the DeviceClass {}", code(class)),
        Unseen::Unsimulated(what) => format!("{}, which is not simulated", code(what)),
    }
}

/// A noun phrase.
pub fn label(case: &Case, demand: &Demand) -> String {
    match demand {
        Demand::Uncordoned => "the cordon".into(),
        Demand::Tolerate(taint) => format!("the taint {}", code(taint.to_string().replace("=?", ""))),
        Demand::Label(label) => format!("the `nodeSelector` {}", code(label)),
        Demand::Expression(Requirement { key, operator: Operator::In, values, .. })
            if *key == "metadata.name" && case.pod().is_daemon() =>
        {
            format!("the DaemonSet's choice of {} for this pod", listed(values.iter().map(code)))
        }
        Demand::Expression(expression) => format!("the node affinity {}", code(expression)),
        Demand::AnyTerm(affinity) => format!("the node affinity {}", code(affinity)),
        Demand::ProfileAffinity(affinity) => format!("the scheduler's added affinity {}", code(affinity)),
        Demand::HostPort(port) => format!("host port {}", code(format!("{}/{}", port.host_port, port.protocol))),
        Demand::Resource(Resource::Pods, _) => "the limit on pods per node".into(),
        Demand::Resource(resource, asked) => format!("the request for {}", amount_of(*resource, *asked, *asked)),
        Demand::Rule(rule) => (rules::words(rule).label)(rule),
        Demand::ExclusiveClaim(claim, _) | Demand::Claim(claim, ..) => format!("the PVC {}", code(claim)),
        Demand::VolumeSlots(driver) => format!("the volume limit of {}", code(driver)),
        Demand::VolumeAffinity { claim, .. } | Demand::VolumeZone { claim, .. } => {
            format!("the location of the PV of {}", code(claim))
        }
        Demand::VolumesToBind(claims) => format!("a PV for {}", listed(claims.iter().map(code))),
        Demand::Spread(position) => {
            format!("the topology spread over {}", code(constraints(case.ask())[*position].topology_key))
        }
        Demand::PodAffinity => "the pod affinity".into(),
        Demand::PodAntiAffinity(position) => {
            format!("the anti-affinity on {}", code(case.pod().anti_affinity.required[*position].topology_key))
        }
        Demand::ExistingAntiAffinity => "the anti-affinity of running pods".into(),
        Demand::DeviceClaim(claim, _) | Demand::AllocatedDevices(claim) => format!("the ResourceClaim {}", code(claim)),
        Demand::Devices(claims) => format!("devices for {}", listed(claims.iter().map(code))),
        Demand::Unseen(what) => unseen(*what),
    }
}

pub fn wants(case: &Case, demand: &Demand) -> String {
    match demand {
        Demand::Uncordoned => "the pod needs a node that is not cordoned".into(),
        Demand::Tolerate(_) if !case.pod().shown.has(Aspect::Tolerations) => {
            format!("whether the pod tolerates {} is not shown", label(case, demand))
        }
        Demand::Tolerate(_) => format!("the pod does not tolerate {}", label(case, demand)),
        Demand::Label(wanted) => format!("the pod's `nodeSelector` asks for {}", code(wanted)),
        Demand::Expression(expression) if expression.key == "metadata.name" && expression.operator == Operator::In => {
            format!("the pod is pinned to the node {}", listed(expression.values.iter().map(code)))
        }
        Demand::Expression(expression) => format!("the pod's node affinity asks for {}", code(expression)),
        Demand::AnyTerm(affinity) => format!("the pod's node affinity asks for {}", code(affinity)),
        Demand::ProfileAffinity(affinity) => {
            format!("the scheduler's profile allows only nodes with {}", code(affinity))
        }
        Demand::HostPort(_) => format!(
            "the pod needs {}{}",
            label(case, demand),
            if case.pod().host_network { ", since it has `hostNetwork`" } else { "" }
        ),
        Demand::Resource(Resource::Pods, _) => "the pod needs a free pod slot".into(),
        Demand::Resource(resource, asked) => format!("the pod requests {}", amount_of(*resource, *asked, *asked)),
        Demand::Spread(_) | Demand::PodAffinity | Demand::PodAntiAffinity(_) | Demand::ExistingAntiAffinity => {
            neighbours::wants(case, demand)
        }
        Demand::Unseen(what) => format!("the answer depends on {}", unseen(*what)),
        Demand::Rule(rule) => (rules::words(rule).wants)(rule),
        _ => storage::wants(case, demand),
    }
}

pub fn place_of(case: &Case, demand: &Demand) -> Place {
    let (pod, cluster) = (case.pod(), &case.world.cluster);
    let claim_at =
        |claim: &Name| cluster.storage.claims.get(&pod.id().sibling(*claim)).map(|claim| claim.meta.at.first_line());
    let found = match demand {
        Demand::Tolerate(_) | Demand::Unseen(Unseen::NodeTaints) => {
            pod.tolerations.iter().find(|own| own.seconds.is_none()).map(|toleration| toleration.at)
        }
        Demand::Label(label) => Some(label.at),
        Demand::Expression(expression) => Some(expression.at),
        Demand::AnyTerm(affinity) | Demand::ProfileAffinity(affinity) => Some(affinity.at),
        Demand::HostPort(port) => Some(port.at),
        Demand::Resource(resource, _) => pod.request_entry(*resource).map(|entry| entry.at),
        Demand::Rule(rule) => Some(rule.at),
        Demand::ExclusiveClaim(_, at) | Demand::Claim(_, _, at) => Some(*at),
        Demand::VolumeAffinity { volume, .. } => {
            cluster.storage.volumes[volume].affinity.as_ref().map(|affinity| affinity.at)
        }
        Demand::VolumeZone { volume, .. } => cluster.storage.volumes[volume]
            .meta
            .labels
            .pairs
            .iter()
            .find(|label| label.key.ends_with("zone"))
            .map(|label| label.at),
        Demand::VolumesToBind(claims) => claims.first().and_then(claim_at),
        Demand::Spread(position) => pod.spread.get(*position).map(|spread| spread.at),
        Demand::PodAffinity => pod.affinity.required.first().map(|term| term.at),
        Demand::PodAntiAffinity(position) => Some(pod.anti_affinity.required[*position].at),
        Demand::DeviceClaim(..) | Demand::AllocatedDevices(_) | Demand::Devices(_) => {
            pod.device_claims.first().map(|entry| entry.at)
        }
        _ => None,
    };
    found.unwrap_or_default()
}

/// The node's values for some label keys.
pub fn labels_of(node: &Node, keys: impl IntoIterator<Item = Name>) -> (String, Place) {
    let mut at = node.meta.at.first_line();
    let (hidden, shown): (Vec<_>, Vec<_>) =
        keys.into_iter().partition(|&key| key != "metadata.name" && node.labels().get(key) == Seen::NotShown);
    let fact = |key: Name| match (node.labels().get(key), node.labels().label(key)) {
        _ if key == "metadata.name" => format!("the name {}", code(node.name())),
        (Seen::Is(_), Some(label)) => {
            at = label.at;
            code(label)
        }
        _ => format!("no {} label", code(key)),
    };
    let has = (!shown.is_empty()).then(|| format!("Has {}.", listed(shown.into_iter().map(fact))));
    let lacks = (!hidden.is_empty())
        .then(|| format!("The input does not show its {} label.", listed(hidden.into_iter().map(code))));
    (has.into_iter().chain(lacks).collect::<Vec<_>>().join(" "), at)
}

pub fn port_holder(case: &Case, port: &Port, node: usize) -> Option<usize> {
    case.world.loads[node].pods.iter().copied().find(|&pod| holds(&case.world, pod, port).is_yes())
}

pub fn has(case: &Case, column: &Column, position: usize) -> (String, Place) {
    let (world, node, answer) = (&case.world, case.world.node(position), column.answers[position]);
    let plain = |text: &str| (text.to_owned(), node.meta.at.first_line());
    match &column.demand {
        Demand::Uncordoned => match node.cordoned {
            Some(true) => ("Cordoned.".into(), node.cordon_at),
            Some(false) => plain("Not cordoned."),
            None => plain("Whether it is cordoned is not shown."),
        },
        Demand::Tolerate(taint) => match node.taints.iter().find(|own| own.same_as(taint)) {
            Some(own) => (format!("Has {}.", label(case, &column.demand)), own.at),
            None => plain("No such taint."),
        },
        Demand::Label(wanted) => labels_of(node, [wanted.key]),
        Demand::Expression(expression) => labels_of(node, [expression.key]),
        Demand::AnyTerm(affinity) | Demand::ProfileAffinity(affinity) => labels_of(
            node,
            affinity.terms.iter().flat_map(|term| term.expressions.iter().chain(&term.fields)).map(|part| part.key),
        ),
        Demand::HostPort(port) => match port_holder(case, port, position) {
            Some(holder) => (
                format!("Port {} is held by {}.", port.host_port, pod_names(case, [holder])),
                world.pod(holder).meta.at.first_line(),
            ),
            None => {
                plain(if answer == Answer::Met { "The port is free." } else { "The ports of its pods are not shown." })
            }
        },
        &Demand::Resource(resource, asked) => {
            let Some(entry) = node.allocatable.entry(resource) else {
                return plain(&if node.allocatable_shown && answer != Answer::Met {
                    format!("No {}.", code(resource))
                } else {
                    format!("Allocatable {} is not shown.", code(resource))
                });
            };
            let (free, all) = (world.free(position, resource), resource.amount(entry.quantity));
            let figure = |value| amount_beside(resource, value, asked);
            let named = |value| amount_of(resource, value, asked);
            let text = match answer {
                _ if resource == Resource::Pods => format!(
                    "Runs {} of at most {all}.",
                    count(world.loads[position].requested.get(resource) as usize, "pod")
                ),
                Answer::Unknown => format!("{} allocatable; what its pods request is not shown.", named(all)),
                Answer::Unmet(_) if asked > free => {
                    format!("{} free of {}: {} short.", named(free), figure(all), figure(asked - free))
                }
                Answer::Unmet(_) => format!("The free {} is promised to a pod that preempted there.", code(resource)),
                Answer::Met => format!("{} free of {}.", named(free), figure(all)),
            };
            (text, entry.at)
        }
        Demand::Spread(_) | Demand::PodAffinity | Demand::PodAntiAffinity(_) | Demand::ExistingAntiAffinity => {
            neighbours::has(case, column, position)
        }
        Demand::Unseen(Unseen::NodeTaints) => plain(match answer {
            Answer::Met => "Taints are shown.",
            _ if node.taints.is_empty() => "Taints are not shown.",
            _ => "May have more taints than its status implies.",
        }),
        Demand::Unseen(_) => ("The input does not show everything about the pod.".into(), Place::default()),
        Demand::Rule(rule) => plain(&rules::has(case, rule, answer, position)),
        _ => storage::has(case, column, position),
    }
}
