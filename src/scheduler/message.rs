//! The scheduler's own account of a failure, derived from the full table of answers.

use rustc_hash::FxHashMap;

use super::filters::{node_affinity, volume_binding};
use super::{Answer, Ask, Column, Demand, Plugin, Preemption};
use crate::model::*;

pub const NO_NODES: &str = "no nodes available to schedule pods";

const NARROWED: &str = "node(s) didn't satisfy plugin";
/// 1.29 tries to evict even when the narrowing left no node, and trips over the state that it never prepared.
const UNPREPARED: &str = "running RemovePod on PreFilter plugin \"PodTopologySpread\": \
                          reading \"PreFilterPodTopologySpread\" from cycleState: not found";

/// One entry of the histogram: a reason, and the taint or resource that it names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Complaint(Reason, Detail);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Detail {
    None,
    Taint(Name, Name),
    Resource(Resource),
    Words(&'static str),
    /// Ruled out by name, before the filters ran.
    Narrowed,
}

/// Collects what the first failing plugin says about a node. Returns whether an eviction could change that.
pub fn first_failure<'a>(
    ask: Ask,
    node: usize,
    answers: impl Iterator<Item = (Plugin, &'a Demand, Answer)>,
    complaints: &mut Vec<Complaint>,
) -> bool {
    let (mut failing, mut resolvable) = (None, true);
    complaints.clear();
    for (plugin, demand, answer) in answers {
        let Answer::Unmet(reason) = answer else { continue };
        let several = matches!(plugin, Plugin::NodeResourcesFit | Plugin::VolumeBinding);
        if failing.is_some_and(|first| first != plugin || !several) {
            break;
        }
        failing = Some(plugin);
        let detail = match *demand {
            Demand::Tolerate(_) if ask.world.rules.message_names_taints => {
                let untolerated = |taint: &&Taint| taint.repels() && ask.pod.tolerates(taint).is_no();
                let first = ask.world.node(node).taints.iter().find(untolerated);
                first.map_or(Detail::None, |taint| Detail::Taint(taint.key, taint.value))
            }
            Demand::Resource(resource, amount) if resource != Resource::Pods => {
                let oversize = amount > ask.world.loads[node].allocatable.get(resource);
                resolvable &= !(oversize && ask.world.rules.oversize_is_unresolvable);
                Detail::Resource(resource)
            }
            Demand::Rule(rule) => Detail::Words(rule.message),
            _ => Detail::None,
        };
        resolvable &= eviction_may_help(reason);
        if !complaints.contains(&Complaint(reason, detail)) {
            complaints.push(Complaint(reason, detail));
        }
    }
    resolvable
}

fn eviction_may_help(reason: Reason) -> bool {
    use Reason::*;
    let by_use = matches!(reason, HostPort | TooManyPods | Insufficient | DiskInUse | ExclusiveClaim | VolumeCount);
    by_use || matches!(reason, DriverMissing | Spread | PodAntiAffinity | ExistingAntiAffinity)
}

pub struct Failures<'a> {
    ask: Ask<'a>,
    columns: &'a [Column],
    veto: Option<(Plugin, String)>,
    counts: FxHashMap<Complaint, usize>,
    narrowed_by: Vec<&'static str>,
    /// For each node, whether preemption looks at it.
    pub resolvable: Vec<bool>,
}

impl<'a> Failures<'a> {
    pub fn new(ask: Ask<'a>, columns: &'a [Column]) -> Self {
        let (world, rules) = (ask.world, &ask.world.rules);
        let (narrowed_by, allowed) = narrowing(ask);
        let conflict = allowed.as_ref().filter(|names| names.is_empty()).map(|_| match narrowed_by[..] {
            [only] => (Plugin::VolumeBinding, format!("{NARROWED} {only}")),
            _ => (Plugin::VolumeBinding, format!("{NARROWED}(s) [{}] simultaneously", narrowed_by.join(" "))),
        });
        let vetoes = columns.iter().filter_map(|column| Some((column.plugin, column.veto.clone()?)));
        let veto = vetoes.chain(conflict).min_by_key(|veto| veto.0);
        let (mut counts, mut complaints) = (FxHashMap::default(), Vec::new());
        let tries_anyway =
            rules.narrowed_nodes_try_preemption && veto.as_ref().is_some_and(|veto| veto.1.starts_with(NARROWED));
        let mut resolvable = vec![tries_anyway; world.node_count()];
        for node in (0..world.node_count()).filter(|_| veto.is_none()) {
            if allowed.as_ref().is_some_and(|names| !names.contains(&world.node(node).name())) {
                complaints.clear();
                complaints.extend(
                    rules.narrowed_nodes_are_counted.then_some(Complaint(Reason::NodeAffinity, Detail::Narrowed)),
                );
                resolvable[node] = rules.narrowed_nodes_try_preemption;
            } else {
                let answers = columns.iter().map(|column| (column.plugin, &column.demand, column.answers[node]));
                resolvable[node] = first_failure(ask, node, answers, &mut complaints);
            }
            complaints.iter().for_each(|&complaint| *counts.entry(complaint).or_default() += 1);
        }
        Self { ask, columns, veto, counts, narrowed_by, resolvable }
    }

    pub fn message(&self, preemption: Option<&Preemption>) -> String {
        let (world, rules) = (self.ask.world, &self.ask.world.rules);
        if let Some(missing) = self.missing_named_node() {
            return format!("nodeinfo not found for node name \"{missing}\"");
        }
        let opening = format!("0/{} nodes are available:", world.node_count());
        let reasons = self.veto.clone().map_or_else(|| self.histogram(&self.counts, &[]), |veto| veto.1);
        let filters = if reasons.is_empty() { opening.clone() } else { format!("{opening} {reasons}.") };
        if rules.message_mentions_deallocation && self.veto.as_ref().is_some_and(|v| v.0 != Plugin::DynamicResources) {
            return format!("{filters} not found");
        }
        let outcome = match preemption {
            None => None,
            Some(Preemption::Planned(plan)) if rules.message_reports_preemption_plan => {
                let (node, victims) = (world.node(plan.node).name(), plan.victims.len());
                Some(format!("found a potential placement for pod on node {node}, preempting {victims} victims"))
            }
            Some(Preemption::Planned(_)) => return filters,
            Some(Preemption::Never) => Some("not eligible due to preemptionPolicy=Never.".into()),
            Some(Preemption::Waiting(_)) => Some("not eligible due to a terminating pod on the nominated node.".into()),
            Some(Preemption::Futile { example: Some(_), .. }) if self.veto.is_some() => Some(UNPREPARED.into()),
            Some(Preemption::Futile { unhelpful, without_victims, still_blocked, .. }) => {
                let fixed = [
                    (*unhelpful, "Preemption is not helpful for scheduling"),
                    (*without_victims, "No preemption victims found for incoming pod"),
                ];
                Some(format!("{opening} {}.", self.histogram(still_blocked, &fixed)))
            }
        };
        let parts =
            self.deallocation().map(String::from).into_iter().chain(outcome.map(|text| format!("preemption: {text}")));
        format!("{filters} {}", parts.collect::<Vec<_>>().join(", ")).trim_end().into()
    }

    fn missing_named_node(&self) -> Option<Name> {
        let world = self.ask.world;
        let named =
            narrowing(self.ask).1.filter(|_| world.rules.narrowed_nodes_try_preemption && self.veto.is_none())?;
        named.into_iter().find(|&name| world.node_position(name).is_none())
    }

    fn deallocation(&self) -> Option<&'static str> {
        let claims = &self.ask.world.cluster.devices.claims;
        let frees = |column: &Column| match column.demand {
            Demand::AllocatedDevices(claim) => {
                let reached = self.counts.keys().any(|complaint| complaint.0 == Reason::DevicesElsewhere);
                reached && claims.get(&self.ask.pod.id().sibling(claim)).is_some_and(|claim| !claim.reserved)
            }
            _ => false,
        };
        let runs = self.ask.profile.filters.contains(&Plugin::DynamicResources);
        (self.ask.world.rules.message_mentions_deallocation && runs).then(|| {
            let allocates = self.columns.iter().any(|column| matches!(column.demand, Demand::Devices(_)));
            if self.ask.pod.device_claims.is_empty() && !allocates || self.veto.is_some() {
                "no new claims to deallocate"
            } else if self.columns.iter().any(frees) {
                "deallocation of ResourceClaim completed"
            } else {
                "still not schedulable"
            }
        })
    }

    /// Upstream sorts the finished strings, so `10 x` comes before `2 x`.
    fn histogram(&self, counts: &FxHashMap<Complaint, usize>, fixed: &[(usize, &str)]) -> String {
        let counted = counts.iter().map(|(&complaint, count)| format!("{count} {}", self.words(complaint)));
        let fixed = fixed.iter().filter(|entry| entry.0 > 0).map(|(count, words)| format!("{count} {words}"));
        let mut entries: Vec<_> = counted.chain(fixed).collect();
        entries.sort();
        entries.join(", ")
    }

    fn words(&self, Complaint(reason, detail): Complaint) -> String {
        let rules = &self.ask.world.rules;
        match (reason, detail) {
            (_, Detail::Taint(key, value)) => format!("node(s) had untolerated taint {{{key}: {value}}}"),
            (_, Detail::Resource(resource)) => format!("Insufficient {resource}"),
            (_, Detail::Words(words)) => words.into(),
(_, Detail::Narrowed) => format!("{NARROWED}(s) [{}]", self.narrowed_by.join(" ")),
            (Reason::VolumeAffinity, _) if rules.message_says_pv_affinity => {
                "node(s) didn't match PersistentVolume's node affinity".into()
            }
            (Reason::ExclusiveClaim, _) if rules.message_says_claim_in_use => {
                "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod"
                    .into()
            }
            _ => plain_words(reason).into(),
        }
    }
}

/// The plugins that name the only nodes worth filtering, and those names.
fn narrowing(ask: Ask) -> (Vec<&'static str>, Option<Vec<Name>>) {
    let by_volumes = ask.world.rules.volumes_narrow_nodes.then(|| volume_binding::named_nodes(ask)).flatten();
    let mut narrowed: (Vec<_>, Option<Vec<Name>>) = (Vec::new(), None);
    for (plugin, names) in
        [(Plugin::NodeAffinity, node_affinity::named_nodes(ask.pod)), (Plugin::VolumeBinding, by_volumes)]
    {
        let Some(mut names) = names.filter(|_| ask.profile.filters.contains(&plugin)) else { continue };
        names.retain(|name| narrowed.1.as_ref().is_none_or(|earlier| earlier.contains(name)));
        narrowed.0.push(plugin.as_str());
        narrowed.1 = Some(names);
    }
    narrowed
}

fn plain_words(reason: Reason) -> &'static str {
    match reason {
        Reason::Cordoned => "node(s) were unschedulable",
        Reason::NotReady => "node(s) were not ready",
        Reason::NodeName => "node(s) didn't match the requested node name",
        Reason::Taint => "node(s) had untolerated taint(s)",
        Reason::EnforcedAffinity => "node(s) didn't match scheduler-enforced node affinity",
        Reason::NodeAffinity => "node(s) didn't match Pod's node affinity/selector",
        Reason::HostPort => "node(s) didn't have free ports for the requested pod ports",
        Reason::TooManyPods | Reason::Insufficient => "Too many pods",
        Reason::DiskInUse => "node(s) had no available disk",
        Reason::ExclusiveClaim => {
            "node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod access mode"
        }
        Reason::DriverMissing => "CSI driver is not installed on the node",
        Reason::VolumeCount => "node(s) exceed max volume count",
        Reason::ClaimMissing | Reason::ClaimUnusable | Reason::ClaimUnbound => {
            "pod has unbound immediate PersistentVolumeClaims"
        }
        Reason::VolumeAffinity => "node(s) had volume node affinity conflict",
        Reason::NoVolumeToBind => "node(s) didn't find available persistent volumes to bind",
        Reason::NoStorageCapacity => "node(s) did not have enough free storage",
        Reason::VolumeMissing => "node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)",
        Reason::VolumeZone => "node(s) had no available volume zone",
        Reason::SpreadLabel => "node(s) didn't match pod topology spread constraints (missing required label)",
        Reason::Spread => "node(s) didn't match pod topology spread constraints",
        Reason::AnyPodAffinity | Reason::PodAffinity => "node(s) didn't match pod affinity rules",
        Reason::PodAntiAffinity => "node(s) didn't match pod anti-affinity rules",
        Reason::ExistingAntiAffinity => "node(s) didn't satisfy existing pods anti-affinity rules",
        Reason::DevicesElsewhere => "resourceclaim not available on the node",
        Reason::DeviceClaim | Reason::NoDevices => "cannot allocate all claims",
        Reason::UnparsablePreference => "running PreScore plugin \"NodeAffinity\"",
        Reason::Features => "node(s) didn't match Pod's required features",
    }
}
