//! The compact model of a cluster. Each fact knows its place in the input, and whether it was shown at all.

mod change;
mod collection;
mod config;
mod devices;
mod event;
mod extend;
mod instance_type;
mod keys;
mod kind;
mod labels;
mod node;
mod objection;
mod origin;
mod place;
mod pod;
mod policy;
mod pool;
mod quantity;
mod queue;
mod reading;
mod reason;
mod resources;
mod storage;
mod taint;
mod truth;
mod unread;
mod workload;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

pub use self::change::*;
pub use self::collection::*;
pub use self::config::*;
pub use self::devices::*;
pub use self::event::*;
pub use self::instance_type::*;
pub use self::keys::*;
pub use self::kind::*;
pub use self::labels::*;
pub use self::node::*;
pub use self::objection::*;
pub use self::origin::*;
pub use self::place::*;
pub use self::pod::*;
pub use self::policy::*;
pub use self::pool::*;
pub use self::quantity::*;
pub use self::queue::*;
pub use self::reading::*;
pub use self::reason::*;
pub use self::resources::*;
pub use self::storage::*;
pub use self::taint::*;
pub use self::truth::*;
pub use self::unread::*;
pub use self::workload::*;

/// An interned string: copying and comparing one costs as much as a pointer does.
pub type Name = ustr::Ustr;

pub fn name(text: &str) -> Name {
    thread_local! {
        /// A dump repeats few names, and the table of all names has a lock that threads would vie for.
        static RECENT: [Cell<Option<Name>>; 1024] = const { [const { Cell::new(None) }; 1024] };
    }
    RECENT.with(|recent| {
        let slot = &recent[FxBuildHasher.hash_one(text) as usize % recent.len()];
        let own = slot.get().filter(|own| *own == text).unwrap_or_else(|| ustr::ustr(text));
        slot.set(Some(own));
        own
    })
}

/// Namespace and name. The namespace is empty for cluster-wide objects, and while it is still unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id {
    pub namespace: Name,
    pub name: Name,
}

impl Id {
    /// `wanted` is `namespace/name` or `name`.
    pub fn is_called(self, wanted: &str) -> bool {
        wanted.split_once('/').map_or(self.name == wanted, |(space, own)| self.namespace == space && self.name == own)
    }

    pub fn new(namespace: Name, name: Name) -> Self {
        Self { namespace, name }
    }

    pub fn global(name: Name) -> Self {
        Self { namespace: Name::default(), name }
    }

    /// Whether it has this name, or was named by a controller of this name.
    pub fn is_named_after(self, owner: Name) -> bool {
        self.name.strip_prefix(owner.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    }

    /// Another object in the same namespace.
    pub fn sibling(self, name: Name) -> Self {
        Self { name, ..self }
    }
}

impl std::fmt::Display for Id {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.namespace.is_empty() || self.name.is_empty() {
            f.write_str(&self.name)
        } else {
            write!(f, "{}/{}", self.namespace, self.name)
        }
    }
}

/// How an object was written down. A richer form wins when two sightings disagree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    #[default]
    Mention,
    Table,
    Fragment,
    Describe,
    Manifest,
}

/// What writes an object from a source of its own, and so undoes a change to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manager {
    ArgoCd,
    Flux,
    Helm,
    Operator,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Meta {
    pub id: Id,
    pub labels: Labels,
    pub at: Place,
    pub form: Form,
    /// It came from a cluster, so it has been through admission.
    pub live: bool,
    pub deleting: bool,
    /// Part of it could not be read, so "this is my whole cluster" must not fill the gaps.
    pub damaged: bool,
    /// It stands for the whole object, so it supersedes earlier sightings instead of adding to them.
    pub definitive: bool,
    /// The input does not say which namespace it is in.
    pub namespace_guessed: bool,
    pub manager: Option<Manager>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cluster {
    pub nodes: Vec<Rc<Node>>,
    pub pods: Vec<Rc<Pod>>,
    pub workloads: Vec<Rc<Workload>>,
    pub namespaces: BTreeMap<Name, Namespace>,
    pub storage: Storage,
    pub policies: Policies,
    pub devices: Devices,
    pub node_pools: Vec<NodePool>,
    pub queueing: Queueing,
    pub node_classes: Vec<NodeClass>,
    pub node_claims: Vec<NodeClaim>,
    pub node_groups: Vec<NodeGroup>,
    pub autoscaler_flags: Option<AutoscalerFlags>,
    pub config: Option<SchedulerConfig>,
    pub events: Vec<Event>,
    /// Node facts that could not be tied to a named node, such as the output of `grep Taints`.
    pub stray_nodes: Vec<Node>,
    pub server_version: Option<Version>,
    pub unread: Vec<Unread>,
    /// Kinds, as kubectl names them, that the user may not list or the cluster does not have.
    pub uncollected: Vec<Name>,
    pub collection: Option<Collection>,
    /// What was not shown does not exist.
    pub complete: bool,
}

impl Cluster {
    /// The unread part that could change the most, if one could change anything.
    pub fn worst_unread(&self) -> Option<Unread> {
        let harmful = self.unread.iter().filter(|unread| unread.may_hold > MayHold::NothingMore);
        harmful.min_by_key(|unread| std::cmp::Reverse(unread.may_hold)).copied()
    }

    /// Something that could matter was not read or not collected.
    pub fn has_gaps(&self) -> bool {
        let is_about_devices =
            |kind: &Name| kind.starts_with("resource") && kind != "resourcequotas" || kind == "deviceclasses";
        let uses_devices = || {
            self.pods
                .iter()
                .map(Rc::as_ref)
                .chain(self.workloads.iter().map(|own| &own.template))
                .any(|pod| !pod.device_claims.is_empty())
        };
        self.worst_unread().is_some() || self.uncollected.iter().any(|kind| !is_about_devices(kind) || uses_devices())
    }

    pub fn asks_for_no_pod(&self) -> bool {
        let is_scaled_down = |workload: &Rc<Workload>| workload.replicas == Some(0) && !workload.meta.live;
        self.events.is_empty() && !self.workloads.is_empty() && self.workloads.iter().all(is_scaled_down)
    }

    /// What is absent may be in a part that was not read, so then the cluster is not complete after all.
    pub fn assume_complete(&mut self) {
        self.complete = !self.has_gaps();
        for node in self.nodes.iter_mut().filter(|node| !node.meta.damaged && !node.is_fully_shown()) {
            Rc::make_mut(node).assume_complete();
        }
        for pod in self.pods.iter_mut().filter(|pod| !pod.meta.damaged && !pod.is_fully_shown()) {
            Rc::make_mut(pod).assume_complete();
        }
        for workload in self.workloads.iter_mut().filter(|workload| !workload.meta.damaged) {
            Rc::make_mut(workload).template.assume_complete();
        }
        self.storage.claims.retain(|_, claim| claim.meta.form != Form::Mention);
        for volume in self.storage.volumes.values_mut() {
            volume.topology_shown |= !volume.meta.damaged;
        }
    }

    pub fn node(&self, name: Name) -> Option<&Node> {
        self.nodes.iter().find(|node| node.name() == name).map(Rc::as_ref)
    }

    /// It has whole nodes, and whole pods that run, so it shows the present state rather than a story.
    pub fn is_dump(&self) -> bool {
        let runs = |pod: &Rc<Pod>| pod.meta.definitive && pod.node_name.is_some() && pod.exists();
        self.collection.as_ref().is_some_and(|own| own.is_present)
            || self.nodes.iter().any(|node| node.meta.definitive) && self.pods.iter().any(runs)
    }

    /// It is someone's account of a pod that waits, so its manifests were applied long ago.
    pub fn is_report(&self) -> bool {
        self.events.iter().any(|event| event.is(Signal::CalledPending))
    }

    /// In a report, pods that are named after this job or workload are shown, and none of them waits.
    pub fn has_only_running_pods(&self, owner: Id) -> bool {
        let mut own = self.pods.iter().filter(|pod| pod.exists() && pod.id().is_named_after(owner.name)).peekable();
        self.is_report() && own.peek().is_some() && own.all(|pod| pod.is_placed())
    }

    /// Some autoscaler may add nodes.
    pub fn has_pools(&self) -> bool {
        !self.node_pools.is_empty() || !self.node_groups.is_empty()
    }

    pub fn is_openshift(&self) -> bool {
        self.nodes.iter().flat_map(|node| &node.labels().pairs).any(|label| label.key.contains("openshift"))
    }

    /// The version that the input speaks of: the server's, else the newest kubelet's.
    pub fn version(&self) -> Option<Version> {
        self.server_version.or_else(|| self.nodes.iter().filter_map(|node| node.kubelet).max())
    }

    /// The topmost pasted workload that a pod belongs to.
    pub fn owner_of(&self, pod: &Pod) -> Option<&Workload> {
        let owners = self.workloads.iter().map(Rc::as_ref).filter(|workload| workload.owns(pod));
        owners.max_by_key(|workload| (workload.owner.is_none(), workload.meta.id.name.len()))
    }
}

/// A Kubernetes 1.x release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub minor: u16,
    pub patch: Option<u16>,
}

impl Version {
    /// Reads `1.34`, `v1.34.3` and vendor forms such as `v1.24.8-gke.2000`.
    pub fn parse(text: &str) -> Option<Self> {
        let number = |part: &str| part.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
        let mut parts = text.trim().trim_start_matches('v').strip_prefix("1.")?.split('.');
        Some(Self { minor: number(parts.next()?)?, patch: parts.next().and_then(number) })
    }
}

impl std::fmt::Display for Version {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "1.{}", self.minor)?;
        self.patch.map_or(Ok(()), |patch| write!(f, ".{patch}"))
    }
}
