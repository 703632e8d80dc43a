//! Remedies for a request that does not fit.

use super::neighbours::{evict, may_move};
use super::remedy::disturbs::*;
use super::{Action, Remedy};
use crate::explain::{Case, Outcome, siblings};
use crate::model::*;
use crate::scheduler::{Counting, Demand, request};

/// In millicores. Few machines have more.
const LARGEST_CPU: i64 = 96_000;

/// In bytes. No container starts with this little.
const SMALLEST_MEMORY: i64 = 65_536;

/// `500`, `500M` and `500Mi` stand for `500m`, and `2Gi` for `2`. A guess that is absurd too is no guess.
fn meant_millicores(cores: i64) -> Option<i64> {
    let units = [(1 << 30, 1000), (1_000_000_000, 1000), (1 << 20, 1), (1_000_000, 1), (1, 1)];
    let mut guesses = units.into_iter().filter(|(unit, _)| cores % unit == 0).map(|(unit, worth)| cores / unit * worth);
    guesses.find(|&guess| guess <= LARGEST_CPU)
}

/// What was probably meant by a request that is absurd as written: `100m` for cpu `100`, `512Mi` for memory `512m`.
pub fn unit_slip(entry: &ResourceEntry, largest_node: i64) -> Option<Quantity> {
    let (amount, quantity) = (entry.resource.amount(entry.quantity), entry.quantity);
    match entry.resource {
        Resource::Cpu if quantity.is_whole() && quantity.units() >= 50 && amount > largest_node => {
            meant_millicores(quantity.units()).map(Quantity::from_milli)
        }
        Resource::Memory if !quantity.is_whole() || quantity.units() < 64 && !quantity.is_zero() => {
            Quantity::parse(&format!("{}Mi", quantity.milli()))
        }
        Resource::Memory if (1..=SMALLEST_MEMORY).contains(&amount) => Some(Quantity::from_bytes(amount << 20)),
        Resource::Memory
            if amount >= 100 << 30 && amount % (1 << 30) == 0 && amount > largest_node.saturating_mul(4) =>
        {
            Some(Quantity::from_bytes(amount >> 10))
        }
        _ => None,
    }
}

/// The slips that show without any node, each with what was meant. Where the cpu decides, the cause tells of it.
pub fn evident_slips(case: &Case) -> Vec<(ResourceEntry, Quantity)> {
    let cpu = case.pod().request_entry(Resource::Cpu).filter(|_| case.outcome == Outcome::Unknown);
    let mut memory = case.pod().all_containers().filter_map(|container| container.resources.request(Resource::Memory));
    let odd = cpu.into_iter().chain(
        memory.find(|entry| !entry.quantity.is_whole() || (1..=SMALLEST_MEMORY).contains(&entry.quantity.units())),
    );
    odd.filter_map(|entry| Some((*entry, unit_slip(entry, LARGEST_CPU)?))).collect()
}

fn set_request(resources: &mut Requirements, resource: Resource, quantity: Quantity) {
    let (at, exact) = (Place::default(), resource.is_extended() || resource.is_hugepages());
    if exact && quantity.is_zero() {
        resources.limits.remove(resource);
        return resources.requests.remove(resource);
    }
    if resources.limits.get(resource).is_some_and(|limit| exact || limit < quantity) {
        resources.limits.set(resource, quantity, at);
    }
    if !exact || resources.requests.get(resource).is_some() {
        resources.requests.set(resource, quantity, at);
    }
}

/// Scales the pod's requests of a resource so that they add up to about `total`.
pub fn scale_request(pod: &mut Pod, resource: Resource, total: i64) {
    let own = |resources: &Requirements| resources.request(resource).map(|entry| entry.quantity);
    let now = resource.amount(pod.peak(|container| own(&container.resources).unwrap_or_default()));
    if own(&pod.resources).is_some() {
        return set_request(&mut pod.resources, resource, resource.quantity(total));
    }
    if let Some(first) = pod.containers.first_mut().filter(|_| now == 0) {
        return set_request(&mut first.resources, resource, resource.quantity(total));
    }
    for Container { resources, .. } in pod.containers_mut() {
        let Some(amount) = own(resources).map(|quantity| resource.amount(quantity)) else { continue };
        let scaled = i128::from(amount) * i128::from(total) / i128::from(now.max(1));
        set_request(resources, resource, resource.quantity(scaled as i64));
    }
}

/// What the pod itself asks for, without its runtime's overhead.
pub fn own_request(case: &Case, resource: Resource) -> i64 {
    let overhead = resource.amount(case.pod().overhead.get(resource).unwrap_or_default());
    request(&case.world.rules, case.pod(), resource, Counting::Real) - overhead
}

/// Down to a figure that someone would write.
fn rounded(resource: Resource, amount: i64) -> i64 {
    const MEBI: i64 = 1 << 20;
    let steps: &[i64] = match resource {
        Resource::Cpu => &[100, 10],
        _ if resource.is_bytes() => &[1024 * MEBI, 128 * MEBI, 16 * MEBI, MEBI],
        _ => &[],
    };
    steps.iter().find(|&step| amount >= 10 * step).map_or(amount, |step| amount / step * step)
}

/// Lowers the largest requests just enough for the pod to need no more than `room`.
pub fn lower_to(case: &Case, resource: Resource, room: i64) -> Option<Remedy> {
    let pod = case.pod();
    let step = if resource.is_bytes() { 1 << 20 } else { 1 };
    let overhead = resource.amount(pod.overhead.get(resource).unwrap_or_default());
    let (room, asked) = (room - overhead, move |c: &Container| {
        c.resources.request(resource).map(|entry| entry.quantity).unwrap_or_default()
    });
    let total = |cap: i64| resource.amount(pod.peak(|container| asked(container).min(resource.quantity(cap))));
    let (mut low, mut high) = (0, room.max(0) / step);
    while low < high {
        let middle = low + (high - low + 1) / 2;
        if total(middle * step) <= room { low = middle } else { high = middle - 1 }
    }
    let (cap, pod_level) =
        (resource.quantity(rounded(resource, low * step)), pod.resources.request(resource).is_some());
    if cap.is_zero() || resource.is_hugepages() {
        return None;
    }
    let capped: Vec<_> = pod
        .all_containers()
        .enumerate()
        .filter(|(_, c)| asked(c) > cap)
        .map(|(position, c)| (position, c.name))
        .collect();
    let new_total = if pod_level { rounded(resource, room / step * step) } else { total(resource.amount(cap)) };
    let before = own_request(case, resource);
    // A request that several replicas share was hardly a guess, so less of it is up for cutting.
    let is_shared = siblings::waiting(case) > 1 || siblings::running(case).next().is_some();
    let is_drastic = new_total < if is_shared { before - before / 3 } else { before / 4 };

    Some(Remedy::on_pod(
        if is_drastic { DRASTIC } else { THE_POD },
        Action::LowerRequest { resource, from: before, to: new_total },
        move |pod| {
            let is_capped = |position: usize, own: Name| {
                capped.iter().any(|&(nth, known)| if known.is_empty() { nth == position } else { known == own })
            };
            let containers =
                pod.containers_mut().enumerate().filter(|(position, container)| is_capped(*position, container.name));
            containers.for_each(|(_, container)| set_request(&mut container.resources, resource, cap));
            if pod_level {
                set_request(&mut pod.resources, resource, resource.quantity(new_total));
            }
        },
    ))
}

fn respell(entry: ResourceEntry, meant: Quantity, largest: i64) -> Remedy {
    let resource = entry.resource;
    Remedy::on_pod(A_SLIP, Action::RespellRequest { resource, written: entry.quantity, meant }, move |pod| {
        for own in pod.containers_mut().flat_map(|c| c.resources.requests.0.iter_mut().chain(&mut c.resources.limits.0))
        {
            own.quantity = unit_slip(own, largest).filter(|_| own.resource == resource).unwrap_or(own.quantity);
        }
    })
}

pub fn for_slips(case: &Case) -> Vec<Remedy> {
    let largest = |resource| if resource == Resource::Cpu { LARGEST_CPU } else { i64::MAX };
    evident_slips(case).into_iter().map(|(entry, meant)| respell(entry, meant, largest(entry.resource))).collect()
}

pub fn remedies(case: &Case, resource: Resource, amount: i64, node: usize) -> Vec<Remedy> {
    let (world, free) = (&case.world, case.world.free(node, resource));
    let mut remedies = Vec::new();
    let largest = world.loads.iter().map(|load| load.allocatable.get(resource)).max().unwrap_or(0);
    if let Some((entry, meant)) =
        case.pod().request_entry(resource).and_then(|entry| Some((*entry, unit_slip(entry, largest)?)))
    {
        remedies.push(respell(entry, meant, largest));
    } else if resource != Resource::Pods {
        remedies.extend(lower_to(case, resource, room_for_each(case, resource, node)));
    }
    if matches!(resource, Resource::Other(_)) && siblings::running(case).next().is_none() {
        remedies.push(Remedy::on_pod(
            A_SAFEGUARD,
            Action::StopRequesting { resource, is_offered: largest > 0 },
            move |pod| scale_request(pod, resource, 0),
        ));
    }
    let movable =
        |&pod: &usize| world.request(pod, resource) > 0 && world.pod(pod).meta.at.is_known() && may_move(world, pod);
    let mut tenants: Vec<_> = world.loads[node].pods.iter().copied().filter(movable).collect();
    let load = &world.loads[node];
    let mut short = amount - free + (load.requested.get(resource) - load.allocatable.get(resource)).max(0);
    let mut leaving = Vec::new();
    while short > 0 && !tenants.is_empty() {
        // The smallest pod that is enough, or else the largest.
        tenants.sort_by_cached_key(|&pod| {
            (
                world.request(pod, resource) >= short,
                -(world.request(pod, resource) - short).abs(),
                -i64::from(world.priority(pod)),
            )
        });
        leaving.extend(tenants.pop().inspect(|&pod| short -= world.request(pod, resource)));
    }
    remedies.extend(evict(case, leaving).filter(|_| short <= 0));
    remedies
}

/// The largest request with which all the missing replicas fit; for a lone pod, what the node has free.
fn room_for_each(case: &Case, resource: Resource, node: usize) -> i64 {
    let unplaced = case.placement.as_ref().map(|placement| placement.wanted.saturating_sub(placement.running.len()));
    let wanted = unplaced.unwrap_or_else(|| siblings::waiting(case)) as i64;
    if wanted <= 1 {
        return case.world.free(node, resource);
    }
    let each = request(&case.world.rules, case.pod(), resource, Counting::Real);
    let is_open =
        |node: usize| case.attempt.columns.iter().all(|c| !c.unmet(node) || matches!(c.demand, Demand::Resource(..)));
    let mut rooms: Vec<_> = (0..case.world.node_count())
        .map(|n| if is_open(n) || n == node { case.world.free(n, resource) } else { 0 })
        .collect();
    case.placement
        .iter()
        .flat_map(|placement| &placement.added)
        .for_each(|&host| rooms[host] = rooms[host].saturating_add(each));
    let (mut low, mut high) = (0, each);
    while low < high {
        let middle = low + (high - low + 1) / 2;
        if rooms.iter().map(|room| room / middle).fold(0, i64::saturating_add) >= wanted {
            low = middle
        } else {
            high = middle - 1
        }
    }
    low
}
