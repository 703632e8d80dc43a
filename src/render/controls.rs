//! What can be switched, dragged or removed in a what-if.

use super::wording::{amount, count, label};
use super::{Controls, NodeControl, RequestControl};
use crate::explain::facts::{Counting, Demand, request};
use crate::explain::{Case, WhatIf, nearest_nodes};
use crate::model::*;
use crate::quote::code;

const MOST_CHOICES: usize = 200;

pub fn controls(case: &Case) -> Controls {
    let world = &case.world;
    let demands = case.attempt.columns.iter().filter(|column| match column.demand {
        Demand::Unseen(_) => false,
        Demand::Uncordoned | Demand::Resource(Resource::Pods, _) | Demand::ExistingAntiAffinity => column.rejects_any(),
        _ => true,
    });
    let control = |resource: Resource| {
        let asked = request(&world.rules, case.pod(), resource, Counting::Real);
        let largest = world.loads.iter().map(|load| load.allocatable.get(resource)).max().unwrap_or(0);
        let step = if resource.is_bytes() {
            16 << 20
        } else if resource == Resource::Cpu {
            50
        } else {
            1
        };
        let most = largest.saturating_add(largest / 4).min(1 << 50);
        (largest > 0).then(|| RequestControl {
            resource: resource.to_string(),
            amount: asked.min(most),
            shown: amount(resource, asked),
            most,
            step,
        })
    };
    let nearest: Vec<_> = nearest_nodes(case).into_iter().take(MOST_CHOICES).collect();
    let tenants = nearest
        .iter()
        .flat_map(|&node| &world.loads[node].pods)
        .map(|&pod| world.pod(pod))
        .filter(|pod| pod.meta.at != case.pod().meta.at);
    Controls {
        demands: demands
            .take(MOST_CHOICES)
            .map(|column| (label(case, &column.demand), WhatIf::Waive { demand: column.demand.key() }))
            .collect(),
        requests: case.pod().named_resources().into_iter().filter_map(control).collect(),
        nodes: nearest.iter().map(|&node| node_control(world.node(node))).collect(),
        pods: tenants.take(MOST_CHOICES).map(|pod| pod.id().to_string()).collect(),
    }
}

fn node_control(node: &Node) -> NodeControl {
    let parts: Vec<_> =
        node.pool().into_iter().chain(node.zone()).chain([node.name()]).map(|part| part.as_str()).collect();
    NodeControl { name: node.name().to_string(), shown: parts.join(" · "), is_cordoned: node.cordoned == Some(true) }
}

pub fn describe(change: &WhatIf) -> String {
    match change {
        WhatIf::Waive { demand } => match demand.split_once(' ') {
            Some((kind, detail)) if detail.parse::<usize>().is_err() => {
                format!("Without the {} {}", kind.replace('-', " ").replace('`', ""), code(detail))
            }
            _ => format!("Without the {} rule", code(demand.split(' ').next().unwrap_or_default())),
        },
        WhatIf::Request { resource, amount: asked } => {
            format!("Requesting {} of {}", amount(Resource::named(resource), *asked), code(resource))
        }
        WhatIf::Cordon { node, on } => format!("With {} {}", code(node), if *on { "cordoned" } else { "uncordoned" }),
        WhatIf::RemovePod { pod } => format!("Without the pod {}", code(pod)),
        WhatIf::AddNodes { like, count: number } => format!("With {} like {}", count(*number, "more node"), code(like)),
    }
}
