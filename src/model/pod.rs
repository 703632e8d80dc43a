use super::{
    Id, Label, Labels, Meta, Name, NodeAffinity, NodeTerm, Operator, Place, Quantity, Requirement, Resource,
    ResourceEntry, ResourceList, Selector, Taint, Toleration, Truth, Volume, VolumeSource, Weighted, is_label_value,
};

pub const DEFAULT_SCHEDULER: &str = "default-scheduler";

/// A part of a pod that some forms show and others hide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    Requests,
    Ports,
    NodeSelector,
    NodeAffinity,
    PodAffinity,
    Spread,
    Tolerations,
    Volumes,
    Priority,
    Scheduler,
    Gates,
    Devices,
}

impl Aspect {
    /// Each with the word that share links store it under.
    pub const ALL: [(Aspect, &str); 12] = [
        (Self::Requests, "requests"),
        (Self::Ports, "ports"),
        (Self::NodeSelector, "nodeSelector"),
        (Self::NodeAffinity, "nodeAffinity"),
        (Self::PodAffinity, "podAffinity"),
        (Self::Spread, "spread"),
        (Self::Tolerations, "tolerations"),
        (Self::Volumes, "volumes"),
        (Self::Priority, "priority"),
        (Self::Scheduler, "scheduler"),
        (Self::Gates, "gates"),
        (Self::Devices, "devices"),
    ];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Aspects(u16);

impl Aspects {
    pub const EVERY: Self = Self((1 << Aspect::ALL.len()) - 1);

    pub fn has(self, aspect: Aspect) -> bool {
        self.0 & (1 << aspect as u16) != 0
    }

    pub fn set(&mut self, aspect: Aspect, shown: bool) {
        self.0 = self.0 & !(1 << aspect as u16) | u16::from(shown) << aspect as u16;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    NotShown,
    Pending,
    /// On a node, but its containers have not started.
    Starting,
    Running,
    Finished,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owner {
    pub kind: Name,
    pub name: Name,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pod {
    pub meta: Meta,
    pub owner: Option<Owner>,
    pub shown: Aspects,
    pub node_name: Option<Name>,
    pub containers: Vec<Container>,
    pub init_containers: Vec<Container>,
    /// Pod-level resources.
    pub resources: Requirements,
    pub overhead: ResourceList,
    pub host_network: bool,
    pub node_selector: Vec<Label>,
    pub node_affinity: Option<NodeAffinity>,
    pub preferred_nodes: Vec<Weighted<NodeTerm>>,
    pub affinity: PodTerms,
    pub anti_affinity: PodTerms,
    pub spread: Vec<Spread>,
    pub tolerations: Vec<Toleration>,
    pub volumes: Vec<Volume>,
    pub device_claims: Vec<PodDeviceClaim>,
    pub priority: Option<i32>,
    pub priority_class: Option<Name>,
    pub never_preempts: bool,
    pub runtime_class: Option<Name>,
    pub scheduler: Option<Name>,
    pub gates: Vec<(Name, Place)>,
    pub has_deadline: bool,
    /// What it has written there is lost when it moves.
    pub has_empty_dir: bool,
    /// Fields that bear on scheduling and are not simulated.
    pub unsimulated: Vec<(Name, Place)>,
    pub status: PodStatus,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PodStatus {
    pub phase: Phase,
    /// The word that kubectl shows, such as `ImagePullBackOff`.
    pub waiting: Option<Name>,
    pub started: Option<Name>,
    pub nominated_node: Option<Name>,
    /// Its conditions were shown, and no scheduler has written one.
    pub never_attempted: bool,
    pub being_preempted: bool,
    pub resize_infeasible: bool,
    /// It fails its probes or has not started, so a budget does not count on it.
    pub is_unready: bool,
    /// Its node is down, and it does not tolerate that for good.
    pub node_is_down: bool,
    /// It was made in a simulation.
    pub is_simulated: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Requirements {
    pub requests: ResourceList,
    pub limits: ResourceList,
}

impl Requirements {
    /// A limit without a request is the request too.
    pub fn request(&self, resource: Resource) -> Option<&ResourceEntry> {
        self.requests.entry(resource).or_else(|| self.limits.entry(resource))
    }

    pub fn named(&self) -> impl Iterator<Item = Resource> + '_ {
        self.requests.iter().chain(self.limits.iter()).map(|entry| entry.resource)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Container {
    pub name: Name,
    pub image: Name,
    pub resources: Requirements,
    /// What the kubelet has granted, which differs from the spec during a resize.
    pub granted: ResourceList,
    pub ports: Vec<Port>,
    pub sidecar: bool,
    /// One of its restart rules has the action `RestartAllContainers`.
    pub restarts_all: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Port {
    pub container_port: i32,
    pub host_port: i32,
    pub protocol: Name,
    pub host_ip: Name,
    pub at: Place,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PodTerms {
    pub required: Vec<PodTerm>,
    pub preferred: Vec<Weighted<PodTerm>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PodTerm {
    pub selector: Option<Selector>,
    pub topology_key: Name,
    pub namespaces: Vec<Name>,
    pub namespace_selector: Option<Selector>,
    pub match_label_keys: Vec<Name>,
    pub mismatch_label_keys: Vec<Name>,
    pub at: Place,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spread {
    pub max_skew: i64,
    pub topology_key: Name,
    /// `DoNotSchedule`, as against `ScheduleAnyway`.
    pub hard: bool,
    pub selector: Option<Selector>,
    pub min_domains: Option<i64>,
    pub ignores_affinity: bool,
    pub honors_taints: bool,
    pub match_label_keys: Vec<Name>,
    pub at: Place,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PodDeviceClaim {
    pub name: Name,
    pub claim: Option<Name>,
    pub template: Option<Name>,
    pub at: Place,
}

impl Pod {
    /// The API server does not look at the values of a preferred node affinity, and the scheduler does.
    pub fn unparsable_preference(&self) -> Option<&Requirement> {
        let may_be_placeholder = |value: &str| {
            !self.meta.live
                && (value.contains("..") || !value.chars().all(|c| c.is_alphanumeric() || " -.,/:".contains(c)))
        };
        self.preferred_nodes.iter().flat_map(|own| &own.term.expressions).find(|rule| {
            let needs_number = matches!(rule.operator, Operator::Gt | Operator::Lt);
            let is_flawed = |value: &Name| !is_label_value(value) || needs_number && value.parse::<i64>().is_err();
            rule.values.iter().any(|value| is_flawed(value) && !may_be_placeholder(value))
        })
    }

    pub fn id(&self) -> Id {
        self.meta.id
    }

    pub fn labels(&self) -> &Labels {
        &self.meta.labels
    }

    pub fn shares_owner(&self, other: &Self) -> bool {
        self.owner.is_some() && (self.owner, self.id().namespace) == (other.owner, other.id().namespace)
    }

    pub fn may_be_daemon(&self) -> bool {
        // Without a name, or with a suffix of five and no ReplicaSet's hash before that.
        let suffixes: Vec<_> = self.id().name.as_str().rsplit('-').map(str::len).collect();
        self.is_daemon() || self.owner.is_none() && matches!(suffixes[..], [0] | [5, ..8, ..] | [5, _])
    }

    pub fn is_daemon(&self) -> bool {
        self.owner.is_some_and(|owner| owner.kind == "DaemonSet")
    }

    /// A DaemonSet's or a static pod, which does not move to another node.
    pub fn belongs_to_node(&self) -> bool {
        self.is_daemon() || self.owner.is_some_and(|owner| owner.kind == "Node")
    }

    /// The cluster relies on it.
    pub fn is_of_the_system(&self) -> bool {
        let namespace = self.id().namespace;
        namespace == "kube-system"
            || namespace.starts_with("openshift-")
            || self.priority >= Some(2_000_000_000)
            || self.priority_class.is_some_and(|class| class.starts_with("system-"))
    }

    pub fn tolerates_for_good(&self, taint: &Taint) -> bool {
        self.tolerations.iter().any(|own| own.seconds.is_none() && own.tolerates(taint).is_yes())
    }

    pub fn is_placed(&self) -> bool {
        self.node_name.is_some() || matches!(self.status.phase, Phase::Starting | Phase::Running | Phase::Finished)
    }

    /// It has no node, or its node is down and its owner will make another in its place.
    pub fn awaits_node(&self) -> bool {
        let is_replaced = self
            .owner
            .is_some_and(|owner| ["ReplicaSet", "ReplicationController", "Job"].contains(&owner.kind.as_str()));
        !self.meta.deleting && (!self.is_placed() || self.status.node_is_down && is_replaced)
    }

    /// It came from a cluster, though its `uid` may have been cut.
    pub fn exists(&self) -> bool {
        self.meta.live || self.status.phase != Phase::NotShown
    }

    pub fn all_containers(&self) -> impl Iterator<Item = &Container> {
        self.containers.iter().chain(&self.init_containers)
    }

    pub fn image_volumes(&self) -> impl Iterator<Item = Name> {
        self.volumes
            .iter()
            .filter_map(|volume| if let VolumeSource::Image(image) = volume.source { Some(image) } else { None })
    }

    pub fn scheduler_name(&self) -> &'static str {
        self.scheduler.map_or(DEFAULT_SCHEDULER, |name| name.as_str())
    }

    pub fn tolerates(&self, taint: &Taint) -> Truth {
        let unshown = if self.shown.has(Aspect::Tolerations) { Truth::No } else { Truth::Unknown };
        Truth::any(self.tolerations.iter().map(|toleration| toleration.tolerates(taint))).max(unshown)
    }

    pub fn is_best_effort(&self) -> bool {
        let all = self.all_containers().map(|container| &container.resources).chain([&self.resources]);
        let mut entries = all.flat_map(|resources| resources.requests.iter().chain(resources.limits.iter()));
        !entries.any(|entry| matches!(entry.resource, Resource::Cpu | Resource::Memory) && !entry.quantity.is_zero())
    }

    /// Every resource that some part of the pod names, once each.
    pub fn named_resources(&self) -> Vec<Resource> {
        let own = self.all_containers().flat_map(|container| container.resources.named()).chain(self.resources.named());
        let mut named: Vec<_> = own.chain(self.overhead.iter().map(|entry| entry.resource)).collect();
        named.sort_unstable();
        named.dedup();
        named
    }

    /// The most that the containers need at one time, given what each needs.
    pub fn peak(&self, need: impl Fn(&Container) -> Quantity) -> Quantity {
        let (mut sidecars, mut starting) = (Quantity::default(), Quantity::default());
        for container in &self.init_containers {
            starting = starting.max(sidecars + need(container));
            if container.sidecar {
                sidecars = sidecars + need(container);
            }
        }
        starting
            .max(self.containers.iter().fold(Quantity::default(), |sum, container| sum + need(container)) + sidecars)
    }

    /// Where the largest request for a resource is written.
    pub fn request_entry(&self, resource: Resource) -> Option<&ResourceEntry> {
        let containers = self.all_containers().filter_map(|container| container.resources.request(resource));
        self.resources.requests.entry(resource).or_else(|| containers.max_by_key(|entry| entry.quantity))
    }

    pub fn containers_mut(&mut self) -> impl Iterator<Item = &mut Container> {
        self.containers.iter_mut().chain(&mut self.init_containers)
    }

    /// Each of the pod's selectors, edited with the label keys that go with it.
    fn edit_selectors(&self, edit: impl Fn(&mut Selector, &[Name])) -> Pod {
        let mut pod = self.clone();
        for PodTerms { required, preferred } in [&mut pod.affinity, &mut pod.anti_affinity] {
            for term in required.iter_mut().chain(preferred.iter_mut().map(|preferred| &mut preferred.term)) {
                let keys = [&term.match_label_keys[..], &term.mismatch_label_keys].concat();
                term.selector.iter_mut().for_each(|selector| edit(selector, &keys));
            }
        }
        for Spread { selector, match_label_keys, .. } in &mut pod.spread {
            selector.iter_mut().for_each(|selector| edit(selector, match_label_keys));
        }
        pod
    }

    /// The API server derives expressions from label keys, and refuses to be sent both.
    pub fn without_derived_selectors(&self) -> Pod {
        self.edit_selectors(|selector, keys| selector.expressions.retain(|own| !keys.contains(&own.key)))
    }

    pub fn has_label_keys(&self) -> bool {
        let terms = [&self.affinity, &self.anti_affinity].into_iter();
        let terms = terms.flat_map(|own| own.required.iter().chain(own.preferred.iter().map(|own| &own.term)));
        let keys = terms.map(|term| &term.match_label_keys);
        keys.chain(self.spread.iter().map(|own| &own.match_label_keys)).any(|own| !own.is_empty())
    }

    pub fn is_fully_shown(&self) -> bool {
        self.shown == Aspects::EVERY && self.labels().whole
    }

    pub(super) fn assume_complete(&mut self) {
        (self.shown, self.meta.labels.whole) = (Aspects::EVERY, true);
    }
}
