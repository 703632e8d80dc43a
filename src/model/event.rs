//! What the cluster said: events, conditions, errors and log lines.

use super::{Id, Name, Place, Reason};

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// Kind and id; the name is empty when the paste does not say.
    pub kind: Name,
    pub about: Id,
    pub said: Said,
    /// The recognised words alone. Reading them again gives the same `said`, and they hold no prose.
    pub phrase: String,
    /// From the phrase to the end of its line.
    pub message: String,
    /// The filter that an autoscaler blames, with the detail that a `Tally` would have.
    pub quoted_reason: Option<(Reason, Name)>,
    /// Why an autoscaler adds no node, in its own terms.
    pub objections: Vec<super::Objection>,
    /// It stands in an object's status, and not in an Event.
    pub is_status: bool,
    /// Seconds since it was last seen.
    pub age: Option<u64>,
    /// The number of the comment that shows it. Ages can be compared only within one.
    pub comment: u32,
    pub at: Place,
}

/// Only the order of events matters, so any later moment will do to count their age from.
pub fn age_of(seconds_since_1970: i64) -> u64 {
    jiff::Timestamp::MAX.as_second().abs_diff(seconds_since_1970)
}

#[derive(Clone, Debug, PartialEq)]
pub enum Said {
    Unschedulable(Rejections),
    Signal(Signal, Name),
}

/// Anything but a list of reasons. The comment names the detail that goes with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    NoNodes,
    /// Unschedulable, with no reason given.
    Waiting,
    Gated,
    /// Kueue has no flavor for it.
    Queued,
    /// The LocalQueue or ClusterQueue, which is missing, stopped or inactive.
    QueueUnusable,
    /// The resource, which no resource group of the ClusterQueue covers.
    QueueLacksResource,
    /// The resource, of which the workload asks for more than the whole quota.
    QueueTooSmall,
    /// The resource, whose quota other workloads hold.
    QueueFull,
    /// From here to `GangWaits`, a gang scheduler speaks. Volcano's Queue has no room for the PodGroup.
    GangOverQuota,
    /// The Queue, which holds its deserved share.
    GangOverShare,
    /// The cluster has none, by the `overcommit` plugin.
    GangOverCommitted,
    /// The node on which it is pipelined.
    GangAwaitsRoom,
    /// The node that it would get, if the rest of its gang fitted.
    GangAwaitsOthers,
    GangNotEnqueued,
    GangHasNoPods,
    /// Fewer pods exist than the gang's minimum.
    GangLacksPods,
    /// The same, for one of its tasks.
    GangLacksTask,
    /// Some of its pods would fit, but too few.
    GangPartlyFits,
    /// Its minimum runs, and more pods wait.
    GangIsMet,
    GangWaits,
    /// The node.
    Scheduled,
    /// For this and the next four, the node, if named.
    ImageTrouble,
    MountTrouble,
    NetworkTrouble,
    ConfigTrouble,
    StartTrouble,
    /// The resource, if named.
    KubeletRefused,
    /// The quota.
    QuotaExceeded,
    /// The quota.
    QuotaNeedsRequests,
    /// The pod may be created only under a quota for its priority class, and there is none.
    QuotaMissing,
    LimitRangeRefused,
    /// The level.
    PodSecurityRefused,
    /// The webhook.
    WebhookRefused,
    SelectorConflict,
    OtherRefusal,
    /// The API version.
    RemovedApi,
    /// The node group or claim.
    ScaleUp,
    NoScaleUp,
    /// The node pool.
    PoolRefused,
    /// The machine, if named.
    NodeNotJoined,
    /// The cloud would not start the machine.
    LaunchFailed,
    NoStorageClass,
    /// The class.
    ClassMissing,
    /// The provisioner.
    AwaitsProvisioner,
    ProvisioningFailed,
    /// The volume that the claim asks for by name.
    CannotBind,
    /// `kubectl get storageclass` printed none.
    NoClasses,
    /// A volume was made, so what was said of the claim before is over.
    Provisioned,
    AwaitsConsumer,
    /// The claim.
    DeviceClaimPending,
    SchedulerDown,
    /// A kubelet has no network plugin, which keeps its node `NotReady`.
    NoNetworkPlugin,
    /// Prose that quotes a node's status, which is the detail.
    QuotedNodeStatus,
    /// Prose that calls something Pending or unschedulable. The detail is the name of a `Topic`.
    CalledPending,
}

/// What a complaint in prose speaks of.
#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Autoscaler,
    /// A node group that is to scale from zero.
    EmptyGroup,
    Karpenter,
    /// The pod has no events.
    Silence,
    Volume,
}

impl Topic {
    /// Links store this.
    pub fn name(self) -> &'static str {
        match self {
            Self::Autoscaler => "autoscaler",
            Self::EmptyGroup => "empty-group",
            Self::Karpenter => "karpenter",
            Self::Silence => "silence",
            Self::Volume => "volume",
        }
    }

    pub fn named(word: &str) -> Option<Self> {
        let all = [Self::Autoscaler, Self::EmptyGroup, Self::Karpenter, Self::Silence, Self::Volume];
        all.into_iter().find(|own| own.name() == word)
    }
}

impl Signal {
    pub fn is_refusal(self) -> bool {
        (Self::QuotaExceeded as u8..=Self::RemovedApi as u8).contains(&(self as u8))
    }

    /// Only a kubelet says this, so the pod has a node.
    pub fn is_from_kubelet(self) -> bool {
        (Self::ImageTrouble as u8..=Self::KubeletRefused as u8).contains(&(self as u8))
    }

    pub fn is_from_queue(self) -> bool {
        (Self::Queued as u8..=Self::GangWaits as u8).contains(&(self as u8))
    }

    pub fn is_from_gang(self) -> bool {
        (Self::GangOverQuota as u8..=Self::GangWaits as u8).contains(&(self as u8))
    }

    /// It tells how far a gang is, and not why.
    pub fn is_bare_news(self) -> bool {
        (Self::GangNotEnqueued as u8..=Self::GangWaits as u8).contains(&(self as u8))
    }

    /// A person wrote it, and not the cluster.
    pub fn is_prose(self) -> bool {
        matches!(self, Self::QuotedNodeStatus | Self::CalledPending)
    }

    pub fn is_about_claim(self) -> bool {
        (Self::NoStorageClass as u8..=Self::AwaitsConsumer as u8).contains(&(self as u8))
    }
}

/// The scheduler's count of nodes by reason.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rejections {
    pub nodes: Option<u32>,
    pub tallies: Vec<Tally>,
    /// Worded as up to 1.19, when taints were checked after selectors.
    pub old_order: bool,
    /// The list is cut, or has a reason that is not known.
    pub is_partial: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    /// `None` when it holds for the pod as a whole.
    pub count: Option<u32>,
    pub reason: Reason,
    /// The taint's key, the resource or the claim.
    pub detail: Name,
    /// The taint's value, or the claim's volume.
    pub value: Name,
    pub words: String,
}

impl Event {
    pub fn signal(&self) -> Option<(Signal, Name)> {
        if let Said::Signal(signal, detail) = self.said { Some((signal, detail)) } else { None }
    }

    /// The phrase, with a mark if the message went on.
    pub fn known_words(&self) -> String {
        let last = self.phrase.split_whitespace().last().unwrap_or_default().replace('\\', "");
        let goes_on =
            !self.message.trim_end_matches(['.', ',', ';', ' ']).ends_with(last.trim_end_matches(['.', ',', ';']));
        if goes_on { format!("{} …", self.phrase) } else { self.phrase.clone() }
    }

    /// The kind that a `RemovedApi` names, or else the kind that the event is about.
    pub fn refused_kind(&self) -> &str {
        let named = self.phrase.split_once("for kind ").and_then(|(_, rest)| rest.split(' ').next());
        named.map_or(self.kind.as_str(), |kind| kind.trim_matches(['"', '\\']))
    }

    pub fn is_refusal(&self) -> bool {
        self.signal().is_some_and(|(signal, _)| signal.is_refusal())
    }

    pub fn is_prose(&self) -> bool {
        self.signal().is_some_and(|(signal, _)| signal.is_prose())
    }

    pub fn is(&self, wanted: Signal) -> bool {
        self.signal().is_some_and(|(signal, _)| signal == wanted)
    }

    pub fn rejections(&self) -> Option<&Rejections> {
        if let Said::Unschedulable(rejections) = &self.said { Some(rejections) } else { None }
    }
}

impl Rejections {
    /// How many of the nodes that were tried no reason accounts for.
    pub fn unaccounted(&self) -> u32 {
        let counted = self.tallies.iter().try_fold(0u32, |sum, tally| Some(sum.saturating_add(tally.count?)));
        counted.zip(self.nodes).map_or(0, |(counted, all)| all.saturating_sub(counted))
    }
}

impl Said {
    /// What is said, without the names and figures.
    pub fn kind(&self) -> (Option<Signal>, Vec<Reason>) {
        match self {
            Self::Signal(signal, _) => (Some(*signal), Vec::new()),
            Self::Unschedulable(rejections) => (None, rejections.tallies.iter().map(|tally| tally.reason).collect()),
        }
    }
}
