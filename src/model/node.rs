use super::taint::{Effect, NOT_READY_TAINT, UNREACHABLE_TAINT};
use super::{
    BETA_ZONE, Form, Labels, Meta, Name, NodeAffinity, OLD_ROLE, Place, Pool, Purpose, ROLE_PREFIX, ResourceList, Seen,
    Taint, Truth, Version, ZONE,
};

/// Marks the made-up nodes that the page offers.
pub const SAMPLE_LABEL: &str = "podfit.dev/sample";

/// Labels by which the common installers and clouds name a node pool, the most telling first.
pub const POOL_LABELS: [&str; 12] = [
    "karpenter.sh/nodepool",
    "eks.amazonaws.com/nodegroup",
    "alpha.eksctl.io/nodegroup-name",
    "cloud.google.com/gke-nodepool",
    "kubernetes.azure.com/agentpool",
    "agentpool",
    "kops.k8s.io/instancegroup",
    "doks.digitalocean.com/node-pool",
    "pool",
    "nodepool",
    "nodegroup",
    "node.kubernetes.io/instance-type",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// A simulated drain or outage has taken it out, so no fix may bring it back.
    pub is_retired: bool,
    /// The simulated outage is of its whole zone, so no node can be launched there.
    pub is_in_lost_zone: bool,
    /// A simulated autoscaler has added it.
    pub launched_by: Option<Pool>,
    /// The node of the input that a simulated one is a copy of.
    pub copy_of: Option<Name>,
    pub meta: Meta,
    pub taints: Vec<Taint>,
    /// `taints` is the whole list.
    pub taints_shown: bool,
    pub cordoned: Option<bool>,
    pub cordon_at: Place,
    pub ready: Option<bool>,
    pub allocatable: ResourceList,
    /// A resource that `allocatable` lacks is not there, rather than not shown.
    pub allocatable_shown: bool,
    pub capacity: ResourceList,
    /// The totals of `describe node`, which cover pods that the paste may not show.
    pub allocated: ResourceList,
    /// Measured use, from `kubectl top`. The scheduler never looks at it.
    pub measured: ResourceList,
    pub images: Vec<(Name, i64)>,
    pub kubelet: Option<Version>,
    /// `status.declaredFeatures`, which only a manifest shows.
    pub features: Vec<Name>,
}

impl Node {
    /// A link has put totals in place of its pods. No real manifest of a node has any.
    pub fn is_summed_up(&self) -> bool {
        self.meta.form == Form::Manifest && !self.allocated.is_empty()
    }

    /// The taint by which its pods are evicted, if it is down.
    pub fn outage(&self) -> Option<&Taint> {
        let is_outage = |taint: &&Taint| {
            taint.effect == Effect::NoExecute && [UNREACHABLE_TAINT, NOT_READY_TAINT].contains(&taint.key.as_str())
        };
        (self.ready == Some(false)).then(|| self.taints.iter().find(is_outage))?
    }

    pub fn declares(&self, feature: Name) -> Truth {
        // A node that a pool has yet to launch gets the kubelet of the cluster's release.
        if self.launched_by.is_some() && self.kubelet.is_none() {
            return Truth::Yes;
        }
        let is_shown = self.meta.form == Form::Manifest || !self.features.is_empty();
        if is_shown { self.features.contains(&feature).into() } else { Truth::Unknown }
    }

    pub fn is_sample(&self) -> bool {
        self.labels().value_of(SAMPLE_LABEL).is_some()
    }

    pub fn name(&self) -> Name {
        self.meta.id.name
    }

    pub fn labels(&self) -> &Labels {
        &self.meta.labels
    }

    /// A node that came without a name is called `(node 1)` and so on.
    pub fn seen_name(&self) -> Seen {
        if self.name().starts_with('(') { Seen::NotShown } else { Seen::Is(self.name()) }
    }

    pub fn satisfies(&self, affinity: &NodeAffinity) -> Truth {
        affinity.matches(self.seen_name(), self.labels())
    }

    pub fn is_control_plane(&self) -> bool {
        let role = |key: &Name| key.starts_with(ROLE_PREFIX) && Purpose::of(key) == Purpose::ControlPlane;
        self.taints.iter().any(|taint| role(&taint.key))
            || self
                .labels()
                .pairs
                .iter()
                .any(|label| role(&label.key) || label.key == OLD_ROLE && label.value == "master")
    }

    pub fn zone(&self) -> Option<Name> {
        self.labels().value_of(ZONE).or_else(|| self.labels().value_of(BETA_ZONE))
    }

    pub fn pool(&self) -> Option<Name> {
        POOL_LABELS.iter().find_map(|key| self.labels().value_of(key))
    }

    pub fn is_fully_shown(&self) -> bool {
        self.labels().whole && self.taints_shown && self.allocatable_shown && self.cordoned.is_some()
    }

    pub(super) fn assume_complete(&mut self) {
        (self.meta.labels.whole, self.taints_shown, self.allocatable_shown) = (true, true, true);
        self.cordoned.get_or_insert(false);
    }
}
