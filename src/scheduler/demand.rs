//! A pod, split into the smallest things that it asks of a node.

use super::Plugin;
use crate::model::*;

#[derive(Clone, Debug)]
pub enum Demand {
    Uncordoned,
    Tolerate(Taint),
    Label(Label),
    /// One part of a node affinity that has a single term.
    Expression(Requirement),
    /// A node affinity with several alternatives.
    AnyTerm(NodeAffinity),
    ProfileAffinity(NodeAffinity),
    HostPort(Port),
    Resource(Resource, i64),
    Rule(Rule),
    ExclusiveClaim(Name, Place),
    VolumeSlots(Name),
    Claim(Name, ClaimTrouble, Place),
    VolumeAffinity {
        claim: Name,
        volume: Name,
    },
    VolumeZone {
        claim: Name,
        volume: Name,
    },
    /// Claims that wait for the pod, and must be bound or provisioned together.
    VolumesToBind(Vec<Name>),
    /// Positions in the pod's own lists.
    Spread(usize),
    PodAffinity,
    PodAntiAffinity(usize),
    ExistingAntiAffinity,
    DeviceClaim(Name, DeviceTrouble),
    AllocatedDevices(Name),
    Devices(Vec<Name>),
    Unseen(Unseen),
}

/// A demand that needs no code outside its filter. `render/wording/rules.rs` has its words, and its only remedy is to
/// move the pods that are in the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    pub name: &'static str,
    /// What of the pod it is about, and where that is written.
    pub subject: Name,
    /// One more thing for its words to name.
    pub detail: Name,
    pub at: Place,
    /// What kube-scheduler says of a node that fails it.
    pub message: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClaimTrouble {
    Missing,
    NotYetCreated,
    Lost(Name),
    Deleting,
    Unbound,
    VolumeMissing(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceTrouble {
    Missing,
    Deleting,
    NoClass(Name),
}

/// Something that could turn a node down and that the paste does not show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unseen {
    Pod(Aspect),
    NodeTaints,
    Claim(Name),
    Volume(Name),
    StorageClass(Name),
    RuntimeClass(Name),
    DeviceClaim(Name),
    DeviceClass(Name),
    Unsimulated(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Met,
    Unknown,
    Unmet(Reason),
}

impl Answer {
    pub fn of(met: impl Into<Truth>, otherwise: Reason) -> Self {
        match met.into() {
            Truth::Yes => Self::Met,
            Truth::Unknown => Self::Unknown,
            Truth::No => Self::Unmet(otherwise),
        }
    }

    pub fn is_unmet(self) -> bool {
        matches!(self, Self::Unmet(_))
    }
}

/// A node, as it would be with some pods gone and some nominated ones in place.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub node: usize,
    pub removed: &'a [usize],
    pub added: &'a [usize],
}

impl<'a> Trial<'a> {
    /// How a count changes when each pod that comes or goes counts as `weight` says.
    pub fn change(&self, weight: impl Fn(usize) -> i64) -> i64 {
        let sum = |pods: &[usize]| pods.iter().fold(0i64, |sum, &pod| sum.saturating_add(weight(pod)));
        sum(self.added) - sum(self.removed)
    }

    pub fn pods(self, seated: &'a [usize]) -> impl Iterator<Item = usize> + 'a {
        seated.iter().filter(move |pod| !self.removed.contains(pod)).chain(self.added).copied()
    }
}

/// A demand, ready to be tried on any node.
pub struct Check<'a> {
    pub demand: Demand,
    pub test: Box<dyn Fn(Trial) -> Answer + 'a>,
    /// The scheduler's words when it refuses the pod before looking at any node.
    pub veto: Option<String>,
}

impl<'a> Check<'a> {
    pub fn new(demand: Demand, test: impl Fn(Trial) -> Answer + 'a) -> Self {
        Self { demand, test: Box::new(test), veto: None }
    }

    pub fn unseen(what: Unseen) -> Self {
        Self::new(Demand::Unseen(what), |_| Answer::Unknown)
    }

    pub fn hidden(pod: &Pod, aspect: Aspect) -> Option<Self> {
        (!pod.shown.has(aspect)).then(|| Self::unseen(Unseen::Pod(aspect)))
    }

    pub fn veto(demand: Demand, reason: Reason, words: String) -> Self {
        Self { veto: Some(words), ..Self::new(demand, move |_| Answer::Unmet(reason)) }
    }
}

/// A demand with every node's answer.
#[derive(Clone)]
pub struct Column {
    pub plugin: Plugin,
    pub demand: Demand,
    pub answers: Vec<Answer>,
    pub veto: Option<String>,
}

impl Column {
    pub fn rejects_any(&self) -> bool {
        self.answers.iter().any(|answer| answer.is_unmet())
    }

    pub fn unmet(&self, node: usize) -> bool {
        self.answers[node].is_unmet()
    }
}

impl Demand {
    pub fn is_selector(&self) -> bool {
        matches!(self, Self::Label(_) | Self::Expression(_) | Self::AnyTerm(_) | Self::ProfileAffinity(_))
    }

    /// Unlike room on a node, where a volume is cannot be changed.
    pub fn is_volume_location(&self) -> bool {
        matches!(self, Self::VolumeAffinity { .. } | Self::VolumeZone { .. })
    }

    /// Names the demand in a what-if change. Share links store these, so they must not change.
    pub fn key(&self) -> String {
        match self {
            Self::Uncordoned => "cordon".into(),
            Self::Tolerate(taint) => format!("taint {taint}"),
            Self::Label(label) => format!("label {}", label.key),
            Self::Expression(requirement) => format!("expression {requirement}"),
            Self::AnyTerm(_) => "node-affinity".into(),
            Self::ProfileAffinity(_) => "profile-affinity".into(),
            Self::HostPort(port) => format!("port {}/{}", port.host_port, port.protocol),
            Self::Resource(resource, _) => format!("resource {resource}"),
            Self::Rule(rule) => format!("{} {}", rule.name, rule.subject),
            Self::ExclusiveClaim(claim, _) => format!("exclusive {claim}"),
            Self::VolumeSlots(driver) => format!("slots {driver}"),
            Self::Claim(claim, ..) => format!("claim {claim}"),
            Self::VolumeAffinity { claim, .. } => format!("volume-affinity {claim}"),
            Self::VolumeZone { claim, .. } => format!("volume-zone {claim}"),
            Self::VolumesToBind(_) => "binding".into(),
            Self::Spread(position) => format!("spread {position}"),
            Self::PodAffinity => "pod-affinity".into(),
            Self::PodAntiAffinity(position) => format!("anti-affinity {position}"),
            Self::ExistingAntiAffinity => "existing-anti-affinity".into(),
            Self::DeviceClaim(claim, _) | Self::AllocatedDevices(claim) => format!("device-claim {claim}"),
            Self::Devices(_) => "devices".into(),
            Self::Unseen(_) => "unseen".into(),
        }
    }
}
