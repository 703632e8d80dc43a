use std::fmt;

use super::{Name, Place, ROLE_PREFIX, Truth, name};

pub const CORDON_TAINT: &str = "node.kubernetes.io/unschedulable";
pub const NOT_READY_TAINT: &str = "node.kubernetes.io/not-ready";
pub const UNREACHABLE_TAINT: &str = "node.kubernetes.io/unreachable";
pub const MEMORY_PRESSURE_TAINT: &str = "node.kubernetes.io/memory-pressure";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    NoSchedule,
    PreferNoSchedule,
    NoExecute,
}

impl Effect {
    pub const ALL: [Effect; 3] = [Self::NoSchedule, Self::PreferNoSchedule, Self::NoExecute];

    pub fn named(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|effect| effect.as_str() == text)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::NoSchedule => "NoSchedule",
            Self::PreferNoSchedule => "PreferNoSchedule",
            Self::NoExecute => "NoExecute",
        }
    }
}

/// Why a taint is there, which decides what to advise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    ControlPlane,
    Cordon,
    /// The node is not ready, or short of memory, disk or process ids.
    Unhealthy,
    /// An agent removes it once the node is set up.
    Startup,
    /// The node is being removed, restarted or switched off.
    Leaving,
    /// The node was made for one pod, as on Fargate.
    SinglePod,
    Reserved,
}

/// Parts of the keys that autoscalers, cloud controllers, termination handlers and reboot daemons set.
const LEAVING: [&str; 17] = [
    "tobedeleted",
    "deletion",
    "deleting",
    "disrupt",
    "drain",
    "terminat",
    "shutdown",
    "out-of-service",
    "reboot",
    "evict",
    "decommission",
    "maintenance",
    "outdated",
    "scale-down",
    "preempted",
    "remediat",
    "/unschedulable",
];

impl Purpose {
    pub fn of(key: &str) -> Self {
        let role = key.strip_prefix(ROLE_PREFIX);
        let lower = key.to_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| lower.contains(word));
        if matches!(role, Some("master" | "control-plane" | "controlplane" | "etcd")) {
            Self::ControlPlane
        } else if key == CORDON_TAINT {
            Self::Cordon
        } else if has(&LEAVING) {
            Self::Leaving
        } else if key == "eks.amazonaws.com/compute-type" {
            Self::SinglePod
        } else if key.starts_with("node.kubernetes.io/") || key.starts_with("node.alpha.kubernetes.io/") {
            Self::Unhealthy
        } else if has(&["uninitialized", "not-ready", "unregistered"]) {
            Self::Startup
        } else {
            Self::Reserved
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Taint {
    pub key: Name,
    pub value: Name,
    pub effect: Effect,
    pub at: Place,
}

impl Taint {
    pub fn no_schedule(key: &str, at: Place) -> Self {
        Self { key: name(key), value: Name::default(), effect: Effect::NoSchedule, at }
    }

    /// Reads `key=value:Effect` and `key:Effect`.
    pub fn parse(text: &str, at: Place) -> Option<Self> {
        let (pair, effect) = text.rsplit_once(':')?;
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        Some(Self { key: name(key), value: name(value), effect: Effect::named(effect)?, at })
    }

    pub fn repels(&self) -> bool {
        self.effect != Effect::PreferNoSchedule
    }

    pub fn same_as(&self, other: &Taint) -> bool {
        (self.key, self.value, self.effect) == (other.key, other.value, other.effect)
    }

    pub fn purpose(&self) -> Purpose {
        Purpose::of(&self.key)
    }
}

impl fmt::Display for Taint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let equals = if self.value.is_empty() { "" } else { "=" };
        write!(f, "{}{equals}{}:{}", self.key, self.value, self.effect.as_str())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tolerance {
    #[default]
    Equal,
    Exists,
    /// Such as `Gt` and `Lt`, which are behind a feature gate.
    Unsimulated(Name),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Toleration {
    pub key: Name,
    pub operator: Tolerance,
    pub value: Name,
    pub effect: Option<Effect>,
    pub seconds: Option<i64>,
    pub at: Place,
}

impl Toleration {
    pub fn of_key(key: &str, effect: Effect) -> Self {
        Self { key: name(key), operator: Tolerance::Exists, effect: Some(effect), ..Self::default() }
    }

    /// The narrowest toleration of a taint.
    pub fn of(taint: &Taint) -> Self {
        let operator = if taint.value.is_empty() { Tolerance::Exists } else { Tolerance::Equal };
        Self { operator, value: taint.value, ..Self::of_key(&taint.key, taint.effect) }
    }

    pub fn tolerates(&self, taint: &Taint) -> Truth {
        if self.effect.is_some_and(|effect| effect != taint.effect) || !self.key.is_empty() && self.key != taint.key {
            return Truth::No;
        }
        match self.operator {
            Tolerance::Equal => Truth::from(self.value == taint.value),
            Tolerance::Exists => Truth::Yes,
            Tolerance::Unsimulated(_) => Truth::Unknown,
        }
    }

    pub fn tolerates_everything(&self) -> bool {
        self.key.is_empty() && self.operator == Tolerance::Exists && self.effect.is_none()
    }
}

impl fmt::Display for Toleration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.key.is_empty() { "*" } else { &self.key })?;
        if self.operator != Tolerance::Exists {
            write!(f, "={}", self.value)?;
        }
        self.effect.map_or(Ok(()), |effect| write!(f, ":{}", effect.as_str()))
    }
}
