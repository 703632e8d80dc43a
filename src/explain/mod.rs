//! From an attempt and the cluster's own words to an outcome, its causes, and what would help.

pub mod capacity;
mod cause;
mod certainty;
mod conflict;
pub mod fix;
pub mod growth;
mod hunch;
mod likeness;
pub mod node_pool;
mod placement;
pub mod rollout;
mod subject;
pub mod testimony;
pub mod twins;
mod what_if;

use std::rc::Rc;

pub use cause::Cause;
pub use certainty::Doubt;
pub use conflict::{Conflict, distance, mirrors, nearest_nodes, sorts_nodes};
pub use likeness::Likeness;
pub use placement::Placement;
use serde::{Deserialize, Serialize};
pub use subject::{Source, Subject, subjects};
pub use what_if::{WhatIf, write_out_waived};

use crate::model::*;
use crate::scheduler::admission::{Admitted, admit};
use crate::scheduler::{
    Ask, Attempt, Profile, Unseen, World, {self},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Schedulable,
    Unschedulable,
    NotCreated,
    NotAttempted,
    AlreadyScheduled,
    Unknown,
}

impl Outcome {
    pub fn is_blocked(self) -> bool {
        matches!(self, Self::Unschedulable | Self::NotCreated | Self::NotAttempted)
    }
}

/// One pod, admitted and tried on every node.
pub struct Simulation {
    pub world: Rc<World>,
    pub admitted: Admitted,
    pub profile: Profile,
    /// Some known scheduler takes the pod. If not, the default rules stand in.
    pub served: bool,
    pub attempt: Attempt,
}

impl Simulation {
    pub fn run(world: &Rc<World>, pod: &Pod, waived: &[String]) -> Self {
        let mut admitted = admit(&world.cluster, pod);
        if pod.status.node_is_down && pod.awaits_node() {
            (admitted.pod.node_name, admitted.pod.status.phase) = (None, Phase::Pending);
        }
        let profile = Profile::serving(world, &admitted.pod);
        let (served, profile) = (profile.is_some(), profile.unwrap_or_else(|| Profile::standard(&world.rules)));
        let unseen: Vec<_> = admitted.unseen_runtime.map(Unseen::RuntimeClass).into_iter().collect();
        let attempt = scheduler::attempt(Ask { world, pod: &admitted.pod, profile: &profile }, waived, &unseen);
        Self { world: world.clone(), admitted, profile, served, attempt }
    }

    pub fn ask(&self) -> Ask<'_> {
        Ask { world: &self.world, pod: &self.admitted.pod, profile: &self.profile }
    }

    pub fn pod(&self) -> &Pod {
        &self.admitted.pod
    }

    pub fn fail_alike(&self, one: usize, other: usize) -> bool {
        self.attempt.columns.iter().all(|column| column.unmet(one) == column.unmet(other))
    }

    pub fn is_unselected(&self, node: usize) -> bool {
        self.attempt.columns.iter().any(|column| column.demand.is_selector() && column.unmet(node))
    }

    /// The node that the pod would go to, if it surely goes anywhere.
    pub fn landing(&self) -> Option<usize> {
        let free_to_go = self.admitted.refusal.is_none() && self.pod().gates.is_empty() && self.served;
        self.attempt.ranking.winners().first().copied().filter(|_| free_to_go)
    }
}

/// Everything that is known about one subject.
pub struct Case {
    pub subject: Subject,
    /// For a workload, of the first replica that does not fit, or else of the first one.
    pub simulation: Simulation,
    pub placement: Option<Placement>,
    /// What the cluster said about it, the newest last.
    pub events: Vec<Event>,
    pub outcome: Outcome,
    pub causes: Vec<Cause>,
    pub twins: Option<twins::Room>,
}

impl std::ops::Deref for Case {
    type Target = Simulation;

    fn deref(&self) -> &Simulation {
        &self.simulation
    }
}

impl Case {
    pub fn workload(&self) -> Option<&Workload> {
        self.subject.workload(&self.world.cluster)
    }

    /// How many pods a remedy has to make room for.
    pub fn still_to_place(&self) -> usize {
        self.placement.as_ref().map_or_else(|| twins::waiting(self), Placement::still_to_place)
    }

    /// The pod fits, but not all of its waiting twins.
    pub fn shortfall(&self) -> Option<twins::Room> {
        self.twins.filter(|room| room.fit < room.waiting && !room.cut_short)
    }

    /// Its replicas all fit, but not the one more that a rolling update needs.
    pub fn cannot_roll_out(&self) -> bool {
        self.placement.as_ref().is_some_and(|placement| placement.stuck_surge.is_some())
    }

    /// The newest event whose signal passes the test, with that signal and its detail.
    pub fn newest(&self, test: impl Fn(Signal) -> bool) -> Option<(&Event, Signal, Name)> {
        self.events.iter().rev().find_map(|event| {
            event.signal().filter(|signal| test(signal.0)).map(|(signal, detail)| (event, signal, detail))
        })
    }

    pub fn census(&self) -> Option<(&Event, &Census)> {
        self.events.iter().rev().find_map(|event| Some((event, event.census()?)))
    }
}

/// Examines subjects in order. Each workload finds the replicas of those before it in place.
pub struct Examiner<'a> {
    world: Rc<World>,
    with_replicas: Rc<World>,
    waived: &'a [String],
    effort: placement::Effort,
}

impl<'a> Examiner<'a> {
    pub fn new(world: &Rc<World>, waived: &'a [String]) -> Self {
        Self { world: world.clone(), with_replicas: world.clone(), waived, effort: placement::Effort::default() }
    }

    pub fn simulate(&mut self, subject: &Subject) -> (Simulation, Option<Placement>) {
        match subject.source {
            Source::Workload(position) => {
                let workload = self.world.cluster.workloads[position].clone();
                let (placement, simulation) =
                    placement::place(&mut self.with_replicas, &workload, self.waived, &mut self.effort);
                (simulation, Some(placement))
            }
            Source::Pod(position) => (Simulation::run(&self.world, self.world.pod(position), self.waived), None),
            Source::Hearsay => {
                let pod = Pod { meta: Meta { id: subject.id, live: true, ..Meta::default() }, ..Pod::default() };
                (Simulation::run(&self.world, &pod, self.waived), None)
            }
        }
    }

    pub fn examine(&mut self, subject: &Subject) -> Case {
        let simulated = self.simulate(subject);
        judge(subject, simulated, self.waived)
    }

    /// Examines one subject, after placing the workloads that come before it.
    pub fn examine_only(mut self, subject: &Subject) -> Case {
        if let Source::Workload(_) = subject.source {
            let earlier = subjects(&self.world.cluster).into_iter().take_while(|other| other != subject);
            earlier
                .filter(|other| matches!(other.source, Source::Workload(_)))
                .for_each(|other| drop(self.simulate(&other)));
        }
        self.examine(subject)
    }

    /// How the rest of a pending pod's workload would fare.
    pub fn place_owner(&self, case: &Case) -> Option<Placement> {
        let workload = case.workload().filter(|workload| workload.meta.form == Form::Manifest)?;
        let waived = [self.waived, &growth::unknown_volume_limits(case)].concat();
        Some(placement::place(&mut self.world.clone(), workload, &waived, &mut placement::Effort::default()).0)
    }
}

pub fn judge(subject: &Subject, (simulation, placement): (Simulation, Option<Placement>), waived: &[String]) -> Case {
    let events = testimony::about(&simulation.world.cluster, subject);
    let mut case = Case {
        subject: *subject,
        simulation,
        placement,
        events,
        outcome: Outcome::Unknown,
        causes: Vec::new(),
        twins: None,
    };
    (case.outcome, case.causes) = cause::decide(&case);
    case.twins = twins::room(&case, waived);
    certainty::temper(&mut case);
    case
}
