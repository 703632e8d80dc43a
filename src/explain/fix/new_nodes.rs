//! The remedy of adding nodes.

use super::remedy::disturbs::*;
use super::selectors::labels_for;
use super::{Action, Draft, Remedy};
use crate::explain::Case;
use crate::explain::growth::{Growth, growth, pools};
use crate::model::*;
use crate::scheduler::Demand;
use crate::scheduler::filters::volume_zone::zone_labels;

/// More nodes of an existing pool if that helps, else one with the labels that the pod and its volumes need.
pub fn remedies(case: &Case) -> Vec<Remedy> {
    let missing = case.still_to_place();
    // Of pools that need as many nodes, the one with smaller machines is likely cheaper.
    let bill = |own: &Growth| {
        let size = |resource| case.world.loads[own.like].allocatable.get(resource);
        (own.count(), size(Resource::Cpu), size(Resource::Memory))
    };
    let fewest = |pods| growth(case, pods).into_iter().filter(|own| own.needed.is_ok()).min_by_key(bill);
    let growing = fewest(missing).or_else(|| (missing > 1 && case.placement.is_none()).then(|| fewest(1))?);
    growing.and_then(|growth| more_of_a_pool(case, growth)).or_else(|| of_a_new_kind(case)).into_iter().collect()
}

/// The same with one node more, where any zone will do.
pub fn one_more(remedy: &Remedy) -> Option<Remedy> {
    let Action::AddNodes { count, like, pool, ref zones } = remedy.action else { return None };
    let (action, apply) = (Action::AddNodes { count: count + 1, like, pool, zones: Vec::new() }, remedy.apply.clone());
    zones.is_empty().then(|| {
        Remedy::new(NEW_NODES, action, move |draft| {
            apply(draft);
            draft.add_nodes(like, 1, |_| {});
        })
    })
}

/// A node that an operation added stands for the real one that it copies.
fn original(case: &Case, node: &Node) -> Name {
    node.copy_of.filter(|&real| case.world.cluster.node(real).is_some()).unwrap_or(node.name())
}

fn more_of_a_pool(case: &Case, growth: Growth) -> Option<Remedy> {
    let (count, zones, models) = (growth.count()?, growth.zones(), growth.needed.ok()?);
    let first = &models.first()?.0;
    let action = Action::AddNodes { count, like: original(case, first), pool: first.pool(), zones };
    let add = move |draft: &mut Draft| {
        for (model, count) in &models {
            let zones = || model.labels().pairs.iter().filter(|label| label.key.ends_with("zone"));
            draft.add_nodes(model.name(), *count, |node| zones().for_each(|zone| node.meta.labels.set(*zone)));
        }
    };
    Some(Remedy::new(NEW_NODES, action, add))
}

fn of_a_new_kind(case: &Case) -> Option<Remedy> {
    // With Karpenter, a new kind of node is a change to a NodePool.
    let is_by_hand = |&&model: &&usize| {
        case.world.cluster.node_pools.is_empty()
            && !case.events.iter().any(|event| event.is(Signal::PoolRefused))
            && case.world.node(model).launched_by.is_none()
    };
    let &model = pools(case).first().filter(is_by_hand)?;
    let volumes = &case.world.cluster.storage.volumes;
    let first_term =
        |affinity: &NodeAffinity| affinity.terms.first().map(|term| term.expressions.clone()).unwrap_or_default();
    let requirements = |demand: &Demand| match demand {
        Demand::Label(label) => vec![Requirement::equal_to(label)],
        Demand::Expression(expression) => vec![expression.clone()],
        Demand::AnyTerm(affinity) | Demand::ProfileAffinity(affinity) => first_term(affinity),
        Demand::VolumeAffinity { volume, .. } => volumes[volume].affinity.as_ref().map(first_term).unwrap_or_default(),
        Demand::VolumeZone { volume, .. } => {
            let first_zone =
                |label: &Label| Label { value: name(label.value.split("__").next().unwrap_or_default()), ..*label };
            zone_labels(&volumes[volume]).map(|label| Requirement::equal_to(&first_zone(label))).collect()
        }
        _ => Vec::new(),
    };
    let wanted: Vec<_> = case
        .attempt
        .columns
        .iter()
        .filter(|column| column.unmet(model))
        .flat_map(|column| requirements(&column.demand))
        .collect();
    let model = case.world.node(model);
    let can_be_new = |labels: &Vec<Label>| {
        !labels.is_empty()
            && labels.iter().all(|label| {
                label.key != HOSTNAME
                    && label.key != "metadata.name"
                    && Purpose::of(&label.key) != Purpose::ControlPlane
            })
    };
    let labels = labels_for(model.labels(), &wanted).filter(can_be_new)?;
    let like = model.name();
    Some(Remedy::new(
        NEW_NODES,
        Action::AddNewKindOfNode { like: original(case, model), labels: labels.clone() },
        move |draft| {
            draft.add_nodes(like, 1, |node| labels.iter().for_each(|label| node.meta.labels.set(*label)));
        },
    ))
}
