//! Objects that admission and the scheduler consult about a pod.

use std::collections::BTreeMap;

use super::{Label, Meta, Name, Pod, Portion, Requirement, ResourceList, Selector, Toleration};

pub const NODE_SELECTOR_ANNOTATION: &str = "scheduler.alpha.kubernetes.io/node-selector";
pub const OPENSHIFT_SELECTOR_ANNOTATION: &str = "openshift.io/node-selector";
pub const DEFAULT_TOLERATIONS_ANNOTATION: &str = "scheduler.alpha.kubernetes.io/defaultTolerations";
pub const TOLERATIONS_WHITELIST_ANNOTATION: &str = "scheduler.alpha.kubernetes.io/tolerationsWhitelist";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Policies {
    pub priority_classes: BTreeMap<Name, PriorityClass>,
    pub runtime_classes: BTreeMap<Name, RuntimeClass>,
    pub limit_ranges: Vec<LimitRange>,
    pub quotas: Vec<Quota>,
    pub budgets: Vec<Budget>,
    pub services: Vec<Service>,
    /// OpenShift's `defaultNodeSelector`, for projects without one of their own.
    pub cluster_selector: Option<ImposedSelector>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Namespace {
    pub meta: Meta,
    pub selector: Option<ImposedSelector>,
    pub default_tolerations: Vec<Toleration>,
    pub allowed_tolerations: Vec<Toleration>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImposedSelector {
    pub labels: Vec<Label>,
    pub openshift: bool,
}

impl ImposedSelector {
    pub fn annotation(&self) -> &'static str {
        if self.openshift { OPENSHIFT_SELECTOR_ANNOTATION } else { NODE_SELECTOR_ANNOTATION }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PriorityClass {
    pub meta: Meta,
    pub value: i32,
    pub is_default: bool,
    pub never_preempts: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RuntimeClass {
    pub meta: Meta,
    pub overhead: ResourceList,
    pub node_selector: Vec<Label>,
    pub tolerations: Vec<Toleration>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LimitRange {
    pub meta: Meta,
    pub rules: Vec<LimitRule>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LimitRule {
    /// `Container`, `Pod` or `PersistentVolumeClaim`.
    pub scope: Name,
    pub min: ResourceList,
    pub max: ResourceList,
    pub default_limit: ResourceList,
    pub default_request: ResourceList,
    pub max_ratio: ResourceList,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quota {
    pub meta: Meta,
    pub hard: ResourceList,
    /// `None` for a manifest without status.
    pub used: Option<ResourceList>,
    /// The key is the scope's name.
    pub scopes: Vec<Requirement>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Budget {
    pub meta: Meta,
    pub selector: Option<Selector>,
    pub min_available: Option<Portion>,
    pub max_unavailable: Option<Portion>,
    /// `unhealthyPodEvictionPolicy: AlwaysAllow`.
    pub frees_unready: bool,
    pub disruptions_allowed: i64,
    pub disrupted: Vec<Name>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Service {
    pub meta: Meta,
    pub selector: Vec<Label>,
}

impl Policies {
    /// The class that a pod gets: the one it names, or the default one.
    pub fn priority_class(&self, named: Option<Name>) -> Option<&PriorityClass> {
        match named {
            Some(name) => self.priority_classes.get(&name),
            None => self.priority_classes.values().filter(|class| class.is_default).min_by_key(|class| class.value),
        }
    }

    /// `None` when the pod names a class that was not shown.
    pub fn priority(&self, named: Option<Name>) -> Option<i32> {
        match named.as_deref() {
            Some("system-cluster-critical") => Some(2_000_000_000),
            Some("system-node-critical") => Some(2_000_001_000),
            _ => self.priority_class(named).map(|class| class.value).or(named.is_none().then_some(0)),
        }
    }
}

impl Budget {
    pub fn covers(&self, pod: &Pod) -> bool {
        self.meta.id.namespace == pod.id().namespace
            && self.selector.as_ref().is_some_and(|own| !own.matches(pod.labels()).is_no())
    }
}
