//! How many more copies of a pod fit.

use std::rc::Rc;

use super::placement::{Effort, settle};
use super::{Case, Simulation};
use crate::limits;
use crate::model::*;
use crate::scheduler::{Demand, World};

pub struct Copies {
    pub count: usize,
    pub at_least: bool,
}

/// How many copies the free room holds. `None` if copies affect each other in another way, or the room is not known.
pub(super) fn copies_by_room(case: &Case) -> Option<usize> {
    use Demand::*;
    let (world, demands) = (&case.world, || case.attempt.columns.iter().map(|column| &column.demand));
    let is_independent = |demand: &Demand| {
        matches!(demand, Uncordoned | Tolerate(_) | Label(_) | Expression(_) | AnyTerm(_) | Resource(..))
    };
    demands().all(is_independent).then_some(())?;
    let room = |node: usize, demand: &Demand| match *demand {
        Resource(resource, amount) if world.loads[node].allocatable.get(resource) > 0 => {
            Some(world.free(node, resource) / amount)
        }
        _ => None,
    };
    let mut each = case
        .attempt
        .nodes_where(Truth::Yes)
        .into_iter()
        .map(|node| demands().filter_map(|demand| room(node, demand)).min());
    usize::try_from(each.try_fold(0i64, |sum, copies| Some(sum.saturating_add(copies?)))?).ok()
}

pub fn copies(case: &Case, waived: &[String]) -> Option<Copies> {
    case.landing()?;
    let has_quota =
        case.world.cluster.policies.quotas.iter().any(|quota| quota.meta.id.namespace == case.pod().id().namespace);
    if let Some(count) = copies_by_room(case).filter(|_| !has_quota) {
        return Some(Copies { count, at_least: false });
    }
    let (mut world, mut effort) = (case.world.clone(), Effort::default());
    let most = if world.node_count() > 100 { 1 } else { limits::COPIES };
    let count = (0..most).take_while(|&nth| effort.spend(&world) && place_copy(&mut world, case, nth, waived)).count();
    (most > 1).then_some(Copies { count, at_least: count == most })
}

/// Claims from a template belong to one replica, so each copy gets its own.
pub(super) fn copy(case: &Case, nth: usize) -> Pod {
    let mut pod = case.pod().clone();
    pod.meta.live &= nth == 0;
    for volume in &mut pod.volumes {
        if let VolumeSource::Ephemeral(claim) = &mut volume.source
            && nth > 0
        {
            claim.meta.id = pod.meta.id.sibling(name(&format!("{}-copy-{nth}", volume.name)));
        }
    }
    pod
}

pub(super) fn place_copy(world: &mut Rc<World>, case: &Case, nth: usize, waived: &[String]) -> bool {
    let simulation = Simulation::run(world, &copy(case, nth), waived);
    simulation.landing().map(|node| settle(world, simulation, node)).is_some()
}
