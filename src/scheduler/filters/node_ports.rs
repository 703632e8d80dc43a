//! NodePorts: a host port can be held by one pod on a node.

use crate::model::*;
use crate::scheduler::{Answer, Ask, Check, Demand, Rules, World};

pub fn checks(ask: Ask<'_>) -> Vec<Check<'_>> {
    let world = ask.world;
    let check = |port: Port| {
        Check::new(Demand::HostPort(port), move |trial| {
            let taken = Truth::any(trial.pods(&world.loads[trial.node].pods).map(|pod| holds(world, pod, &port)));
            Answer::of(!taken, Reason::HostPort)
        })
    };
    host_ports(&world.rules, ask.pod).map(check).chain(Check::hidden(ask.pod, Aspect::Ports)).collect()
}

pub fn holds(world: &World, pod: usize, wanted: &Port) -> Truth {
    let pod = world.pod(pod);
    let anywhere = |ip: Name| ip.is_empty() || ip == "0.0.0.0";
    let clashes = |held: Port| match (held.host_ip, wanted.host_ip) {
        _ if (held.host_port, held.protocol) != (wanted.host_port, wanted.protocol) => Truth::No,
        (one, other) if anywhere(one) || anywhere(other) => Truth::Yes,
        (one, other) if one == UNSEEN_VALUE || other == UNSEEN_VALUE => Truth::Unknown,
        (one, other) => Truth::from(one == other),
    };
    let unshown = if pod.shown.has(Aspect::Ports) { Truth::No } else { Truth::Unknown };
    Truth::any(host_ports(&world.rules, pod).map(clashes)).max(unshown)
}

pub fn host_ports<'a>(rules: &Rules, pod: &'a Pod) -> impl Iterator<Item = Port> + use<'a> {
    let counts_sidecars = rules.sidecar_ports;
    let sidecars = pod.init_containers.iter().filter(move |container| container.sidecar && counts_sidecars);
    let on_host = |&port: &Port| match port.host_port {
        0 if pod.host_network => Port { host_port: port.container_port, ..port },
        _ => port,
    };
    let ports = pod.containers.iter().chain(sidecars).flat_map(|container| &container.ports);
    ports.map(on_host).filter(|port| port.host_port > 0)
}
