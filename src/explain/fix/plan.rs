//! Which of a fix's changes may be made by a command, and why the others may not. `docs/fixes.md` has the five rules.

use std::rc::Rc;

use super::owner::{Maker, as_in_template, is_injected, maker};
use super::{Action, Fix, PoolChange};
use crate::explain::{Case, Outcome, siblings};
use crate::model::*;

#[derive(Default)]
pub struct Plan {
    /// Changes to the cluster come first, so that a pod that is made again finds them in place.
    pub steps: Vec<Step>,
    pub hindrances: Vec<Hindrance>,
    /// What will undo the change unless its source is changed too.
    pub manager: Option<Manager>,
    /// How many replicas run, if the controller then replaces them.
    pub restarts: Option<usize>,
}

/// A pod spec before and after.
pub type Specs = Box<[Pod; 2]>;

pub enum Step {
    Uncordon(Name),
    Untaint(Name, Taint),
    Label(Name, Label),
    /// Of a namespace, a quota or a LimitRange.
    Patch(Change),
    /// A NodePool before and after.
    PatchPool(Box<[NodePool; 2]>),
    CreateClaim(Object),
    PatchTemplate(WorkloadKind, Id, Specs),
    SetMaxUnavailable(Id, u32),
    /// Adds tolerations or removes gates, which is all that a pod allows.
    PatchPod(Id, Specs),
    RecreatePod(Id, Specs),
    RecreateJob {
        id: Id,
        specs: Specs,
        keeps_selector: bool,
        labels: Vec<Label>,
    },
    /// Only if it still has no node.
    DeleteWaiting(Id),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hindrance {
    NotApplied,
    NamespaceNotShown,
    OwnerNotShown,
    /// A controller that we do not know writes the pod or its workload.
    Controlled(Owner),
    Operator,
    OfTheSystem,
    Paused,
    StopsAllReplicas,
    Partition(u32),
    StrategyNotShown,
    Injected(Name),
    NotInTemplate,
    /// Neither the template nor the namespace is shown, and either may be where a selector comes from.
    MayBeImposed,
    /// A patch could overwrite what the input does not show.
    FieldsNotShown,
    /// It cannot be changed in place, and making it again could lose work or data.
    Immutable(&'static str),
    RunningPods,
    NewNodes,
    /// Karpenter would replace the nodes that the pool has.
    DriftsNodes,
    NodeGroup,
    SampleNodes,
    NodeState(Name),
    Relabel(Name, Name),
    Storage,
    SchedulerConfig,
}

impl Plan {
    /// `case` is the one that the fix is for.
    pub fn of(cluster: &Cluster, case: &Case, fix: &Fix) -> Self {
        let mut plan = Self::default();
        for change in &fix.changes {
            if let Err(hindrance) = plan.add_object(case, fix, change) {
                plan.hinder(hindrance);
            }
        }
        let Some(before) = case.subject.written(cluster) else { return plan };
        let workload = case.subject.workload(cluster);
        let specs = |target: Target| {
            let pod = |object: &Option<Object>| match object {
                Some(Object::Pod(pod)) => Some(Pod::clone(pod)),
                Some(Object::Workload(workload)) => Some(workload.template.clone()),
                _ => None,
            };
            let change = fix.changes.iter().find(|change| change.target == target)?;
            Some(Box::new([pod(&change.before)?, pod(&change.after)?])).filter(|specs| specs[0] != specs[1])
        };
        let template = workload.and_then(|own| specs(Target::Workload(own.kind, own.meta.id)));
        let own = if case.subject.is_pod() { specs(Target::Pod(before.id())) } else { template.clone() };
        let frees_rollout = fix.actions().any(|action| *action == Action::FreeRollout);
        if own.is_none() && !frees_rollout {
            return plan;
        }
        let subject_workload = workload.filter(|_| !case.subject.is_pod());
        let meta = subject_workload.map_or(&before.meta, |workload| &workload.meta);
        plan.manager = workload.and_then(|own| own.meta.manager).or(meta.manager).or(plan.manager);
        let exists =
            if case.subject.is_pod() { before.exists() && case.outcome != Outcome::NotCreated } else { meta.live };
        let made_by = match subject_workload {
            _ if !exists => Err(Hindrance::NotApplied),
            _ if meta.namespace_guessed || meta.id.name.is_empty() => Err(Hindrance::NamespaceNotShown),
            Some(Workload { owner: Some(owner), .. }) => Err(Hindrance::Controlled(*owner)),
            Some(own) => Ok(Some(Maker { kind: own.kind, id: own.meta.id, shown: Some(own) })),
            None => maker(cluster, before),
        };
        let made_by = made_by.and_then(|found| match plan.manager {
            Some(Manager::Operator) => Err(Hindrance::Operator),
            _ => Ok(found),
        });
        if frees_rollout {
            match &made_by {
                Ok(Some(Maker { kind: WorkloadKind::Deployment, id, .. })) => {
                    plan.steps.push(Step::SetMaxUnavailable(*id, 1))
                }
                other => plan.hinder(other.as_ref().err().copied().unwrap_or(Hindrance::OwnerNotShown)),
            }
        }
        if let Some(own) = own {
            let rolls = matches!(
                implied_workload(case.pod()).0,
                WorkloadKind::Deployment | WorkloadKind::StatefulSet | WorkloadKind::DaemonSet
            );
            let restarts =
                rolls && !fix.actions().all(Action::readmits) && !workload.is_some_and(|own| own.strategy.on_delete);
            plan.restarts = restarts
                .then(|| siblings::running(case).count().max(workload.map_or(0, |own| running_pods(cluster, own))));
            plan.add_pod(case, fix, made_by, own, template);
        }
        plan
    }

    fn hinder(&mut self, hindrance: Hindrance) {
        if !self.hindrances.contains(&hindrance) {
            self.hindrances.push(hindrance);
        }
    }

    fn add_object(&mut self, case: &Case, fix: &Fix, change: &Change) -> Result<(), Hindrance> {
        let exists = |meta: &Meta| match () {
            () if !meta.live => Err(Hindrance::NotApplied),
            () if meta.namespace_guessed => Err(Hindrance::NamespaceNotShown),
            () => Ok(()),
        };
        let subject = case.workload().filter(|_| !case.subject.is_pod()).map_or(&case.pod().meta, |own| &own.meta);
        match (&change.before, &change.after) {
            (Some(Object::Node(before)), Some(Object::Node(after))) => return self.add_node(before, after),
            (None, Some(Object::Node(_))) => return Err(Hindrance::NewNodes),
            // A rollout stops the old pod itself, once it may.
            (Some(Object::Pod(_)), None) if fix.actions().any(|own| matches!(own, Action::Move { .. })) => {
                return Err(Hindrance::RunningPods);
            }
            (Some(Object::Quota(quota)), _) => exists(&quota.meta)?,
            // A patch replaces its whole list, which only a manifest shows as it is.
            (Some(Object::LimitRange(range)), _) if range.meta.form != Form::Manifest => {
                return Err(Hindrance::FieldsNotShown);
            }
            (Some(Object::LimitRange(range)), _) => exists(&range.meta)?,
            (Some(Object::Namespace(space)), _) if !space.meta.live => return Err(Hindrance::NotApplied),
            (Some(Object::Namespace(_)), _) => {}
            (None, Some(Object::Namespace(_))) => exists(subject)?,
            (_, Some(Object::Volume(_))) => return Err(Hindrance::Storage),
            // Binding a claim is the volume controller's work.
            (_, Some(Object::Claim(claim))) if claim.volume.is_some() => return Ok(()),
            (None, Some(claim @ Object::Claim(_))) => {
                return exists(subject).map(|()| self.steps.push(Step::CreateClaim(claim.clone())));
            }
            (Some(Object::Claim(claim)), _) => {
                return exists(&claim.meta).and(Err(Hindrance::Immutable("PersistentVolumeClaim")));
            }
            (Some(Object::DeviceClaim(claim)), _) => {
                return exists(&claim.meta).and(Err(Hindrance::Immutable("ResourceClaim")));
            }
            (Some(Object::Workload(before)), Some(Object::Workload(after)))
                if before.claim_templates != after.claim_templates =>
            {
                return exists(&before.meta).and(Err(Hindrance::Immutable("StatefulSet's claim template")));
            }
            (Some(Object::NodePool(before)), Some(Object::NodePool(after))) => {
                return self.add_pool(fix, before, after);
            }
            (Some(Object::NodeGroup(_)), _) => return Err(Hindrance::NodeGroup),
            (Some(Object::Config(_)), _) => return Err(Hindrance::SchedulerConfig),
            _ => return Ok(()),
        }
        self.steps.push(Step::Patch(change.clone()));
        Ok(())
    }

    fn add_pool(&mut self, fix: &Fix, before: &NodePool, after: &NodePool) -> Result<(), Hindrance> {
        let drifts =
            |own: &Action| matches!(own, Action::ChangePool(_, PoolChange::Define { replaces_nodes: true, .. }));
        self.manager = before.meta.manager;
        match () {
            () if !before.meta.live => Err(Hindrance::NotApplied),
            () if self.manager == Some(Manager::Operator) => Err(Hindrance::Operator),
            () if before.meta.form != Form::Manifest || before.meta.damaged || before.is_provisioner => {
                Err(Hindrance::FieldsNotShown)
            }
            () if fix.actions().any(drifts) => Err(Hindrance::DriftsNodes),
            () => {
                self.steps.push(Step::PatchPool(Box::new([before.clone(), after.clone()])));
                Ok(())
            }
        }
    }

    fn add_node(&mut self, before: &Rc<Node>, after: &Node) -> Result<(), Hindrance> {
        let (own, mut steps) = (before.name(), Vec::new());
        steps.extend((before.cordoned != after.cordoned).then_some(Step::Uncordon(own)));
        for taint in before.taints.iter().filter(|taint| !after.taints.contains(taint)) {
            match taint.purpose() {
                Purpose::Cordon if before.cordoned != after.cordoned => {}
                Purpose::Reserved | Purpose::ControlPlane => steps.push(Step::Untaint(own, *taint)),
                _ => return Err(Hindrance::NodeState(own)),
            }
        }
        for label in after.labels().pairs.iter().filter(|label| !before.labels().pairs.contains(label)) {
            // DaemonSet pods that select the old value would be removed.
            before.labels().label(label.key).map_or(Ok(()), |_| Err(Hindrance::Relabel(own, label.key)))?;
            steps.push(Step::Label(own, *label));
        }
        match () {
            () if steps.is_empty() => Ok(()),
            () if before.is_sample() => Err(Hindrance::SampleNodes),
            () if own.starts_with('(') => Err(Hindrance::NodeState(own)),
            () => {
                self.steps.extend(steps);
                Ok(())
            }
        }
    }

    fn add_pod(
        &mut self,
        case: &Case,
        fix: &Fix,
        made_by: Result<Option<Maker>, Hindrance>,
        own: Specs,
        template: Option<Specs>,
    ) {
        let [before, after] = &*own;
        let can_reach =
            case.subject.is_pod() && !matches!(made_by, Err(Hindrance::NotApplied | Hindrance::NamespaceNotShown));
        let only_gates = *after == Pod { gates: after.gates.clone(), ..before.clone() };
        let only_tolerates = after.tolerations.starts_with(&before.tolerations)
            && *after == Pod { tolerations: after.tolerations.clone(), ..before.clone() };
        let waiting: Vec<_> =
            [before].into_iter().chain(siblings::siblings(case)).filter(|pod| !pod.is_placed()).map(Pod::id).collect();
        let in_place = || waiting.iter().map(|&pod| Step::PatchPod(pod, own.clone())).collect::<Vec<_>>();
        let steps = match made_by {
            _ if can_reach && only_gates => Ok(in_place()),
            Ok(None) if only_tolerates => Ok(in_place()),
            Ok(None) => recreate_pod(&own),
            Ok(Some(maker)) if !case.subject.is_pod() => self.through(case, &maker, &own, template, &[]),
            Ok(Some(maker)) if fix.actions().all(Action::readmits) && !is_job(maker.kind) => {
                Ok(waiting.iter().copied().map(Step::DeleteWaiting).collect())
            }
            Ok(Some(maker)) => self.through(case, &maker, &own, template, &waiting),
            Err(hindrance) => Err(hindrance),
        };
        match steps {
            Ok(steps) => self.steps.extend(steps),
            Err(hindrance) => {
                self.hinder(hindrance);
                self.steps.extend(if can_reach && only_tolerates { in_place() } else { Vec::new() });
            }
        }
    }

    /// Through the template of the pod's workload.
    fn through(
        &mut self,
        case: &Case,
        maker: &Maker,
        own: &Specs,
        template: Option<Specs>,
        waiting: &[Id],
    ) -> Result<Vec<Step>, Hindrance> {
        use WorkloadKind::*;
        let (&Maker { kind, id, shown }, running) = (maker, siblings::running(case).count());
        let (strategy, is_pod) = (shown.map(|own| own.strategy).unwrap_or_default(), case.subject.is_pod());
        let is_foreign = |container: Name| {
            shown.map_or(is_injected(container), |own| {
                own.template.all_containers().all(|known| known.name != container)
            })
        };
        let changed = own[0].all_containers().zip(own[1].all_containers()).filter(|(old, new)| old != new);
        if let Some(container) =
            changed.map(|pair| pair.0.name).find(|&own| is_pod && !own.is_empty() && is_foreign(own))
        {
            return Err(Hindrance::Injected(container));
        }
        let specs = match shown.filter(|own| own.meta.form == Form::Manifest || !is_pod) {
            Some(_) => template.ok_or(Hindrance::NotInTemplate)?,
            // The controller has replaced the template's node affinity with a pin to one node.
            None if kind == DaemonSet && own[0].node_affinity != own[1].node_affinity => {
                return Err(Hindrance::FieldsNotShown);
            }
            None => Box::new(own.each_ref().map(as_in_template)),
        };
        is_patchable(&specs, case.pod().meta.form.max(shown.map_or(Form::Mention, |own| own.meta.form)))?;
        let first = shown.map_or(0, |own| own.first_ordinal);
        let ordinal = case.pod().id().name.rsplit('-').next().and_then(|own| own.parse::<u32>().ok());
        match kind {
            _ if case.pod().is_of_the_system() => return Err(Hindrance::OfTheSystem),
            Job => {
                let job = shown
                    .filter(|job| !job.has_progress && running == 0 && !has_own_volumes(&own[0]))
                    .ok_or(Hindrance::Immutable("Job"))?;
                let generated = Label { key: name("job-name"), value: id.name, at: Place::default() };
                let labels = if job.manual_selector { job.template.labels().pairs.clone() } else { vec![generated] };
                return Ok(vec![Step::RecreateJob { id, specs, keeps_selector: job.manual_selector, labels }]);
            }
            StatefulSet if shown.is_none() => return Err(Hindrance::StrategyNotShown),
            CronJob if is_pod => return Err(Hindrance::Immutable("Job")),
            Deployment if shown.is_some_and(|own| own.paused) => return Err(Hindrance::Paused),
            Deployment if strategy.recreate && shown.is_some_and(|own| own.replicas > Some(1)) => {
                return Err(Hindrance::StopsAllReplicas);
            }
            StatefulSet if ordinal.unwrap_or(0).saturating_sub(first) < strategy.partition => {
                return Err(Hindrance::Partition(strategy.partition));
            }
            _ => {}
        }

        if shown.is_none()
            && own[0].node_selector != own[1].node_selector
            && !case.world.cluster.namespaces.contains_key(&id.namespace)
        {
            self.hinder(Hindrance::MayBeImposed);
        }
        let replaces_stuck_pods = kind == Deployment
            || kind == DaemonSet && shown.is_some_and(|own| own.meta.form == Form::Manifest) && !strategy.on_delete;
        let deletions = waiting.iter().filter(|_| !replaces_stuck_pods).copied().map(Step::DeleteWaiting);
        Ok([Step::PatchTemplate(kind, id, specs)].into_iter().chain(deletions).collect())
    }
}

/// Deleting a Job's pod counts as a failure of the Job.
fn is_job(kind: WorkloadKind) -> bool {
    matches!(kind, WorkloadKind::Job | WorkloadKind::CronJob)
}

/// Claims that are deleted with the pod.
fn has_own_volumes(pod: &Pod) -> bool {
    pod.volumes.iter().any(|volume| matches!(volume.source, VolumeSource::Ephemeral(_)))
}

fn recreate_pod(specs: &Specs) -> Result<Vec<Step>, Hindrance> {
    let pod = &specs[0];
    // What the API server derived from label keys it would refuse to be sent.
    let has_derived_selectors = pod.without_derived_selectors() != *pod;
    if pod.is_placed()
        || has_own_volumes(pod)
        || has_derived_selectors
        || pod.device_claims.iter().any(|own| own.template.is_some())
    {
        return Err(Hindrance::Immutable("Pod"));
    }
    is_patchable(specs, pod.meta.form).map(|()| vec![Step::RecreatePod(pod.id(), specs.clone())])
}

/// A patch must find each changed item by its key, and may replace only a list that was shown whole.
fn is_patchable([before, after]: &[Pod; 2], form: Form) -> Result<(), Hindrance> {
    fn repeats<T: PartialEq>(keys: Vec<T>) -> bool {
        keys.iter().enumerate().any(|(nth, key)| keys[..nth].contains(key))
    }
    let is_ambiguous = |(old, new): (&Container, &Container)| {
        old != new && old.name.is_empty()
            || old.ports != new.ports && repeats(old.ports.iter().map(|port| port.container_port).collect())
    };
    let is_whole = form == Form::Manifest && !before.meta.damaged;
    let affinities = |pod: &Pod| {
        (pod.node_affinity.clone(), pod.preferred_nodes.clone(), pod.affinity.clone(), pod.anti_affinity.clone())
    };
    let cannot = before.all_containers().zip(after.all_containers()).any(is_ambiguous)
        || before.spread != after.spread && repeats(after.spread.iter().map(|own| own.topology_key).collect())
        || !is_whole && (!after.tolerations.starts_with(&before.tolerations) || affinities(before) != affinities(after))
        // The containers name these claims too, in a field that the model does not hold.
        || before.device_claims != after.device_claims;
    if cannot { Err(Hindrance::FieldsNotShown) } else { Ok(()) }
}

fn running_pods(cluster: &Cluster, workload: &Workload) -> usize {
    cluster
        .pods
        .iter()
        .filter(|pod| pod.node_name.is_some() && pod.status.phase != Phase::Finished && workload.owns(pod))
        .count()
}
