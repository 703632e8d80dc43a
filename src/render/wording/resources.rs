//! Tells apart a pod that is too large, a full cluster, and room that is fragmented.

use super::blocker::{Blocked, origin};
use super::{amount_beside, amount_of, finding, node_names};
use crate::explain::fix::{evident_slips, unit_slip};
use crate::explain::{Case, siblings};
use crate::model::*;
use crate::quote::code;
use crate::render::Finding;

pub fn explain(blocked: &Blocked, resource: Resource, asked: i64) -> Vec<String> {
    let (case, world, nodes) = (blocked.case, &blocked.case.world, &blocked.nodes);
    let (figure, allocatable) =
        (|value| amount_beside(resource, value, asked), |node: usize| world.loads[node].allocatable.get(resource));
    let noun = blocked.noun;
    let among = if nodes.len() == world.node_count() { "" } else { "eligible " };
    let (request, kind) = (format!("the pod requests {}", amount_of(resource, asked, asked)), format!("{among}{noun}"));
    let largest = nodes.iter().map(|&node| allocatable(node)).max();
    let roomiest = nodes.iter().copied().rev().max_by_key(|&node| world.free(node, resource));
    let total = nodes.iter().map(|&node| world.free(node, resource)).fold(0, i64::saturating_add);
    let beside_daemons = |node: usize| {
        let daemons = world.loads[node].pods.iter().filter(|&&pod| world.pod(pod).is_daemon());
        daemons.fold(allocatable(node), |left, &pod| left.saturating_sub(world.request(pod, resource)))
    };
    let broken = case.node_with_a_broken_device_plugin().filter(|&node| allocatable(node) == 0);
    let broken = broken.and_then(|node| Some((node_names(case, &[node]), world.node(node).capacity.get(resource)?)));
    let (found, why) = match largest.zip(roomiest) {
        None => (String::new(), String::new()),
        Some((_, node)) if resource == Resource::Pods => {
            let full = format!("already runs its maximum of {} pods", allocatable(node));
            return vec![format!("{} {full}, however much CPU and memory is free.", blocked.scope())];
        }
        Some(_) if let Some((host, has)) = broken => (
            format!(", and {host} has a capacity of {has} but 0 allocatable, so check its device plugin"),
            "the plugin is down, or reports the devices as unhealthy.".into(),
        ),
        Some((0, _)) => {
            let why = match () {
                () if resource.is_extended() => "a device plugin must run on the node to advertise it.",
                () if resource.is_hugepages() => "Huge pages must be reserved on the node, and its kubelet restarted.",
                () => "",
            };
            (format!(", and no {kind} has any allocatable"), why.into())
        }
        Some((largest, _)) if asked > largest => {
            (format!(", more than any {kind} has even when empty (the largest has {})", figure(largest)), String::new())
        }
        Some((_, node)) if nodes.len() == 1 => {
            let free = if total > 0 { format!("only {}", figure(total)) } else { "none".into() };
            let found = format!(", and {} has {free} free of {}", blocked.scope(), figure(allocatable(node)));
            (found, String::new())
        }
        Some(_) if total <= 0 => {
            let scope = match nodes.iter().filter(|&&node| allocatable(node) > 0).count() {
                1 => format!("the one {kind} that has any"),
                some if some < nodes.len() => format!("the {some} {kind}s that have any"),
                _ => format!("every {kind}"),
            };
            (format!(", and other pods have requested all there is on {scope}"), String::new())
        }
        Some((_, node)) => {
            let (most, host) = (figure(world.free(node, resource)), node_names(case, &[node]));
            let (all, sum) = (format!("the {} {kind}s", nodes.len()), figure(total));
            let why = match total {
                _ if total < asked && nodes.iter().all(|&node| world.free(node, resource) >= allocatable(node) / 4) => {
                    format!("even together, {all} have only {sum} free.")
                }
                _ if total < asked => format!("{all} are full: together they have {sum} free."),
                _ if nodes.iter().all(|&node| beside_daemons(node) < asked) => {
                    "beside its DaemonSet pods, none has room for it even when it runs nothing else.".into()
                }
                _ if total < asked.saturating_mul(siblings::waiting(case) as i64) => String::new(),
                _ => format!("{all} have {sum} free in all, so the room is fragmented."),
            };
            (format!(", and the most free on any {kind} is {most}, on {host}"), why)
        }
    };
    let entry = case.pod().request_entry(resource);
    let slip = entry
        .and_then(|entry| Some((entry.quantity, unit_slip(entry, largest.unwrap_or(64_000))?)))
        .filter(|(written, meant)| meant < written);
    let slip = slip.map(|(written, meant)| match resource {
        Resource::Cpu => {
            format!("{} means {} whole cores; {} was probably meant.", code(written), written.units(), code(meant))
        }
        _ => format!("{} was probably meant, not {}.", code(meant), code(written)),
    });
    let from_limit = case.subject.written(&world.cluster).is_some_and(|pod| {
        !resource.is_extended()
            && pod
                .all_containers()
                .any(|c| c.resources.requests.get(resource).is_none() && c.resources.limits.get(resource).is_some())
    });
    let from_limit = from_limit.then(|| "a limit without a request counts as the request.".to_owned());
    let idle = nodes.iter().find_map(|&node| Some((node, resource.amount(world.node(node).measured.get(resource)?))));
    let idle = idle.filter(|&(node, used)| allocatable(node).saturating_sub(used) >= asked).map(|(node, used)| {
        format!(
            "{} actually uses only {}, but the scheduler counts requests, not use.",
            node_names(case, &[node]),
            figure(used)
        )
    });
    [format!("{request}{found}."), why]
        .into_iter()
        .chain(slip)
        .chain(from_limit)
        .chain(idle)
        .chain([origin(case, &blocked.column.demand)])
        .collect()
}

/// A slip in a unit is worth a word whatever the outcome.
pub fn odd_requests(case: &Case) -> impl Iterator<Item = Finding> {
    evident_slips(case).into_iter().map(|(entry, meant)| {
        let (written, meant) = (code(entry.quantity), code(meant));
        let text = match entry.resource {
            Resource::Cpu => format!(
                "the CPU request {written} means {} whole cores, since it lacks the `m` of millicores.",
                entry.quantity.units()
            ),
            _ if entry.quantity.is_whole() => {
                format!("the memory request {written} is next to nothing, because a plain number counts bytes.")
            }
            _ => format!("the memory request {written} is next to nothing, because `m` means thousandths of a byte."),
        };
        finding("suspicious-request", [text, format!("{meant} was probably meant.")], [entry.at])
    })
}
