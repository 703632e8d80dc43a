//! One size of node that a pool can launch.

use std::rc::Rc;

use crate::model::*;

pub struct Machine {
    pub instance_type: Option<Name>,
    pub capacity: Amounts,
    pub allocatable: Amounts,
    pub tier: Tier,
    pub arch: Option<Name>,
    source: Source,
}

/// Which of the types that would do is launched.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Usual,
    /// A successor of its size costs less.
    Outdated,
    /// Bare metal and accelerators, which Karpenter's providers leave out unless they are needed.
    Exotic,
}

impl Tier {
    fn of(Offer { instance, example, .. }: &Offer) -> Self {
        let hypervisor =
            instance.label("karpenter.k8s.aws/instance-hypervisor", Launcher::Karpenter).and_then(Seen::value);
        let has_accelerator = instance.devices.iter().any(|own| !own.0.as_str().ends_with("/efa"));
        match () {
            () if has_accelerator || instance.name.contains("metal") => Self::Exotic,
            () if example.is_none() && hypervisor.is_some_and(|own| own == "xen") => Self::Outdated,
            () => Self::Usual,
        }
    }
}

enum Source {
    Catalogue(Offer),
    Present(Rc<Node>),
}

impl Machine {
    pub fn listed(offer: Offer) -> Self {
        let (capacity, allocatable) = (offer.capacity(), offer.allocatable());
        let (tier, arch) = (Tier::of(&offer), Some(offer.instance.arch));
        Self {
            instance_type: Some(offer.instance.name),
            capacity,
            allocatable,
            tier,
            arch,
            source: Source::Catalogue(offer),
        }
    }

    pub fn like(node: &Rc<Node>) -> Self {
        let (capacity, allocatable) = (capacity_of(node), node.allocatable.amounts());
        let (tier, arch) = (Tier::Usual, node.labels().value_of("kubernetes.io/arch"));
        Self {
            instance_type: node.instance_type(),
            capacity,
            allocatable,
            tier,
            arch,
            source: Source::Present(node.clone()),
        }
    }

    /// For a label that the instance type decides.
    pub fn label(&self, key: Name) -> Seen {
        match &self.source {
            Source::Catalogue(offer) => offer.label(&key).unwrap_or(Seen::Absent),
            Source::Present(node) => node.labels().label(key).map_or(Seen::NotShown, |label| Seen::Is(label.value)),
        }
    }

    pub fn labels(&self) -> Vec<Label> {
        match &self.source {
            Source::Catalogue(offer) => offer.node().meta.labels.pairs,
            Source::Present(node) => node.labels().pairs.clone(),
        }
    }

    /// The first resource of which it has less than this.
    pub fn lacks(&self, wanted: &Amounts) -> Option<Resource> {
        wanted.iter().find(|&(resource, amount)| amount > self.allocatable.get(resource)).map(|entry| entry.0)
    }
}

/// What a node counts against a limit, itself included.
pub fn capacity_of(node: &Node) -> Amounts {
    let mut shown = node.capacity.clone();
    if shown.get(Resource::Cpu).is_none() {
        // What the kubelet reserves is less than a CPU.
        let whole = node.allocatable.get(Resource::Cpu).map(|cpu| Quantity::from_units(cpu.units()));
        whole.into_iter().for_each(|cpus| shown.set(Resource::Cpu, cpus, Place::default()));
    }
    shown.fill_from(&node.allocatable);
    shown.set(nodes_resource(), Quantity::from_units(1), Place::default());
    shown.amounts()
}

pub fn as_list(amounts: &Amounts) -> ResourceList {
    let entry = |(resource, amount): (Resource, i64)| ResourceEntry {
        resource,
        quantity: resource.quantity(amount),
        at: Place::default(),
    };
    ResourceList(amounts.iter().filter(|entry| entry.0 != nodes_resource()).map(entry).collect())
}
