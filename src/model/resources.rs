use std::fmt;

use super::{Name, Place, Quantity, name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Resource {
    Pods,
    Cpu,
    Memory,
    EphemeralStorage,
    Other(Name),
}

impl Resource {
    pub fn named(text: &str) -> Self {
        match text {
            "pods" => Self::Pods,
            "cpu" => Self::Cpu,
            "memory" => Self::Memory,
            "ephemeral-storage" => Self::EphemeralStorage,
            _ => Self::Other(name(text)),
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pods => "pods",
            Self::Cpu => "cpu",
            Self::Memory => "memory",
            Self::EphemeralStorage => "ephemeral-storage",
            Self::Other(name) => name.as_str(),
        }
    }

    pub fn is_hugepages(self) -> bool {
        self.as_str().starts_with("hugepages-")
    }

    pub fn suits_a_container(self) -> bool {
        matches!(self, Self::Cpu | Self::Memory | Self::EphemeralStorage)
            || self.is_hugepages()
            || self.as_str().contains('/')
    }

    /// Offered by a device plugin or an operator, such as `nvidia.com/gpu`.
    pub fn is_extended(self) -> bool {
        self.as_str().contains('/') && !self.as_str().contains("kubernetes.io/")
    }

    pub fn is_bytes(self) -> bool {
        matches!(self, Self::Memory | Self::EphemeralStorage) || self.is_hugepages()
    }

    /// The integer that the scheduler computes with: millicores for cpu, whole units for the rest.
    pub fn amount(self, quantity: Quantity) -> i64 {
        if self == Self::Cpu { quantity.milli() } else { quantity.units() }
    }

    pub fn quantity(self, amount: i64) -> Quantity {
        match self {
            Self::Cpu => Quantity::from_milli(amount),
            _ if self.is_bytes() => Quantity::from_bytes(amount),
            _ => Quantity::from_units(amount),
        }
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ResourceEntry {
    pub resource: Resource,
    pub quantity: Quantity,
    pub at: Place,
}

/// Quantities as they were written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ResourceList(pub Vec<ResourceEntry>);

impl ResourceList {
    pub fn entry(&self, resource: Resource) -> Option<&ResourceEntry> {
        self.0.iter().find(|entry| entry.resource == resource)
    }

    pub fn get(&self, resource: Resource) -> Option<Quantity> {
        self.entry(resource).map(|entry| entry.quantity)
    }

    pub fn set(&mut self, resource: Resource, quantity: Quantity, at: Place) {
        match self.0.iter_mut().find(|entry| entry.resource == resource) {
            Some(entry) => *entry = ResourceEntry { resource, quantity, at },
            None => self.0.push(ResourceEntry { resource, quantity, at }),
        }
    }

    pub fn remove(&mut self, resource: Resource) {
        self.0.retain(|entry| entry.resource != resource);
    }

    /// Adds the entries of `defaults` that this list lacks.
    pub fn fill_from(&mut self, defaults: &ResourceList) {
        for entry in &defaults.0 {
            if self.entry(entry.resource).is_none() {
                self.0.push(*entry);
            }
        }
    }

    pub fn iter(&self) -> std::slice::Iter<'_, ResourceEntry> {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn amounts(&self) -> Amounts {
        self.iter().map(|entry| (entry.resource, entry.resource.amount(entry.quantity))).collect()
    }
}

/// Totals in the scheduler's integers. The common resources are inline: they are read for every node.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Amounts {
    common: [i64; 4],
    other: Vec<(Name, i64)>,
}

const COMMON: [Resource; 4] = [Resource::Pods, Resource::Cpu, Resource::Memory, Resource::EphemeralStorage];

impl Amounts {
    pub fn get(&self, resource: Resource) -> i64 {
        match resource {
            Resource::Pods => self.common[0],
            Resource::Cpu => self.common[1],
            Resource::Memory => self.common[2],
            Resource::EphemeralStorage => self.common[3],
            Resource::Other(name) => self.other.iter().find(|entry| entry.0 == name).map_or(0, |entry| entry.1),
        }
    }

    pub fn add(&mut self, resource: Resource, amount: i64) {
        let total = self.get(resource).saturating_add(amount);
        match (resource, COMMON.iter().position(|&common| common == resource)) {
            (_, Some(slot)) => self.common[slot] = total,
            (Resource::Other(name), _) => match self.other.iter_mut().find(|entry| entry.0 == name) {
                Some(entry) => entry.1 = total,
                None => self.other.push((name, total)),
            },
            _ => {}
        }
    }

    pub fn add_all(&mut self, more: &Amounts) {
        more.iter().for_each(|(resource, amount)| self.add(resource, amount));
    }

    /// The amounts above zero.
    pub fn iter(&self) -> impl Iterator<Item = (Resource, i64)> + '_ {
        let other = self.other.iter().map(|&(name, amount)| (Resource::Other(name), amount));
        COMMON.into_iter().zip(self.common).chain(other).filter(|&(_, amount)| amount > 0)
    }
}

impl FromIterator<(Resource, i64)> for Amounts {
    fn from_iter<T: IntoIterator<Item = (Resource, i64)>>(entries: T) -> Self {
        let mut amounts = Self::default();
        entries.into_iter().for_each(|(resource, amount)| amounts.add(resource, amount));
        amounts
    }
}
