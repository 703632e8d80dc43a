//! Dynamic resource allocation.

use std::collections::BTreeMap;

use super::{Id, Meta, Name, NodeAffinity, Quantity};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Devices {
    pub classes: BTreeMap<Name, DeviceClass>,
    pub slices: Vec<DeviceSlice>,
    pub claims: BTreeMap<Id, DeviceClaim>,
    pub templates: BTreeMap<Id, DeviceClaim>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeviceClass {
    pub meta: Meta,
    /// CEL expressions.
    pub selectors: Vec<Name>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeviceSlice {
    pub meta: Meta,
    pub driver: Name,
    pub pool: Name,
    pub generation: i64,
    /// With neither a node nor an affinity, every node reaches the devices.
    pub node: Option<Name>,
    pub affinity: Option<NodeAffinity>,
    pub devices: Vec<Device>,
    pub unsimulated: Option<Name>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Device {
    pub name: Name,
    pub attributes: Vec<(Name, Attribute)>,
    pub capacity: Vec<(Name, Quantity)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    Int(i64),
    Bool(bool),
    Text(Name),
    Version(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DeviceId {
    pub driver: Name,
    pub pool: Name,
    pub device: Name,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeviceClaim {
    pub meta: Meta,
    pub requests: Vec<DeviceRequest>,
    pub constraints: Vec<SameAttribute>,
    pub allocation: Option<Allocation>,
    /// Some pod holds the allocation.
    pub reserved: bool,
    pub unsimulated: Option<Name>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeviceRequest {
    pub name: Name,
    /// One for `exactly`, several for `firstAvailable`.
    pub options: Vec<DeviceOption>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeviceOption {
    /// Empty for `exactly`.
    pub name: Name,
    pub class: Name,
    pub selectors: Vec<Name>,
    /// `None` asks for all that match.
    pub count: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SameAttribute {
    pub attribute: Name,
    /// Empty for all requests.
    pub requests: Vec<Name>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Allocation {
    pub devices: Vec<DeviceId>,
    pub affinity: Option<NodeAffinity>,
}
