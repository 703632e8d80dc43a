//! The same object, seen twice, becomes one.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::input::notes::Notes;
use crate::input::sightings::Found;
use crate::model::*;
use crate::quote::code;

/// How the names of well-known pods start, and where they run.
const ADD_ONS: [(&str, &str); 4] = [
    ("coredns-", "kube-system"),
    ("kube-dns-", "kube-system"),
    ("kube-proxy-", "kube-system"),
    ("router-default-", "openshift-ingress"),
];

/// `mentions_a_pod`: the prose names one, without its namespace.
pub fn merge(found: Found, mentions_a_pod: bool, notes: &Notes, guesses: &mut Vec<String>) -> Cluster {
    let Found { mut cluster, mut claims, mut volumes, mentioned_namespaces, .. } = found;

    let stored = claims.iter().map(|claim| claim.meta.id).chain(volumes.iter().filter_map(|volume| volume.claim));
    let quotas = cluster.policies.quotas.iter().map(|quota| quota.meta.id);
    let stored = stored
        .chain(quotas)
        .chain(cluster.workloads.iter().map(|workload| workload.meta.id))
        .map(|id| id.namespace)
        .find(|namespace| !namespace.is_empty());
    let home = settle_namespaces(&mut cluster, stored, &mentioned_namespaces, mentions_a_pod, guesses);
    let policies = &mut cluster.policies;
    let metas =
        claims.iter_mut().map(|claim| &mut claim.meta).chain(policies.quotas.iter_mut().map(|quota| &mut quota.meta));
    let metas = metas.chain(policies.limit_ranges.iter_mut().map(|range| &mut range.meta));
    let metas = metas.chain(policies.budgets.iter_mut().map(|budget| &mut budget.meta));
    for meta in metas.chain(policies.services.iter_mut().map(|service| &mut service.meta)) {
        if meta.id.namespace.is_empty() {
            meta.id.namespace = home;
        }
    }
    // `describe` prints a ReplicationController just as it does a ReplicaSet.
    for workload in cluster
        .workloads
        .iter_mut()
        .filter(|own| (own.kind, own.meta.form) == (WorkloadKind::ReplicaSet, Form::Describe))
    {
        let owner = Some(Owner { kind: name("ReplicationController"), name: workload.meta.id.name });
        if cluster.pods.iter().any(|pod| pod.owner == owner) {
            Rc::make_mut(workload).kind = WorkloadKind::ReplicationController;
        }
    }
    super::apply::meet_live_objects(&mut cluster, notes);
    let policies = &mut cluster.policies;
    cluster.pods = fold(cluster.pods, |pod| &pod.meta, notes, |kept, other| add_pod(Rc::make_mut(kept), &other, notes));
    cluster.nodes =
        fold(cluster.nodes, |node| &node.meta, notes, |kept, other| add_node(Rc::make_mut(kept), &other, notes));
    cluster.workloads = fold_by(
        cluster.workloads,
        |w| (w.kind as u8, &w.meta),
        notes,
        |kept, other| add_workload(Rc::make_mut(kept), &other),
    );
    policies.quotas = fold(std::mem::take(&mut policies.quotas), |quota| &quota.meta, notes, |_, _| {});
    policies.limit_ranges = fold(std::mem::take(&mut policies.limit_ranges), |range| &range.meta, notes, |_, _| {});
    policies.budgets = fold(std::mem::take(&mut policies.budgets), |budget| &budget.meta, notes, |_, _| {});
    cluster.devices.slices = fold(cluster.devices.slices, |slice| &slice.meta, notes, |_, _| {});
    // Applying a manifest leaves what the volume controller has written.
    let is_bound = |phase: Option<Name>| phase.is_some_and(|phase| phase == "Bound");
    let bound_claims = claims.iter().filter(|claim| is_bound(claim.phase)).map(|claim| &claim.meta);
    let bound_volumes = volumes.iter().filter(|volume| is_bound(volume.phase)).map(|volume| &volume.meta);
    let bound: FxHashSet<_> =
        bound_claims.chain(bound_volumes).filter(|meta| meta.definitive).map(|meta| meta.id).collect();
    claims.retain(|claim| claim.phase.is_some() || !bound.contains(&claim.meta.id));
    volumes.retain(|volume| volume.phase.is_some() || !bound.contains(&volume.meta.id));
    let claims = fold(claims, |claim| &claim.meta, notes, |kept, other| add_claim(kept, &other));
    cluster.storage.claims.extend(claims.into_iter().rev().map(|claim| (claim.meta.id, claim)));
    let volumes = fold(volumes, |volume| &volume.meta, notes, |kept, other| kept.claim = kept.claim.or(other.claim));
    cluster.storage.volumes.extend(volumes.into_iter().rev().map(|volume| (volume.meta.id.name, volume)));
    cluster
}

/// Gives every pod, workload and event a namespace. Returns the one that the paste is about.
/// Failing all else, that is the namespace of the pasted storage, quotas or workloads.
fn settle_namespaces(
    cluster: &mut Cluster,
    stored: Option<Name>,
    mentioned: &[Name],
    mentions_a_pod: bool,
    guesses: &mut Vec<String>,
) -> Name {
    let waiting =
        cluster.pods.iter().filter(|pod| !pod.is_placed() && (pod.meta.live || pod.meta.form != Form::Manifest));
    let complaints = cluster.events.iter().filter(|event| !event.is(Signal::Scheduled)).map(|event| event.about);
    let scheduled = cluster.events.iter().filter(|event| event.is(Signal::Scheduled)).map(|event| event.about);
    let known: Vec<_> =
        waiting.map(|pod| pod.id()).chain(complaints).chain(scheduled).filter(|id| !id.namespace.is_empty()).collect();
    let has_manifests = cluster
        .pods
        .iter()
        .map(|pod| &pod.meta)
        .chain(cluster.workloads.iter().map(|w| &w.meta))
        .any(|meta| meta.form == Form::Manifest);
    let home = known.first().map(|id| id.namespace).or(stored.filter(|_| !has_manifests));
    let names_a_pod = cluster.pods.iter().any(|pod| !pod.is_placed() && !pod.id().name.is_empty())
        || cluster.events.iter().any(|event| !event.about.name.is_empty())
        || mentions_a_pod;
    // A release's pods are named after it, and so, often, is its namespace.
    let first_waiting = cluster.pods.iter().find(|pod| !pod.is_placed() && !has_manifests).map(|pod| pod.id().name);
    let is_namesake = |space: &&Name| first_waiting.is_some_and(|own| own.starts_with(&format!("{space}-")));
    let mut own = mentioned.iter().filter(|space| **space != "kube-system");
    let only = own.next().filter(|first| own.all(|other| other == *first));
    let named =
        first_waiting.or_else(|| cluster.events.iter().map(|event| event.about.name).find(|own| !own.is_empty()));
    let add_on = ADD_ONS.iter().find(|(stem, _)| named.is_some_and(|own| own.starts_with(stem))).map(|own| name(own.1));
    let pasted = cluster.namespaces.keys().next().filter(|own| cluster.namespaces.len() == 1 && !own.is_empty());
    let guess = mentioned.iter().find(is_namesake).copied().or(add_on).or(only.or(pasted).copied());
    let guess = guess.unwrap_or_else(|| name("default"));
    let is_guess = home.is_none();
    guesses.extend(
        (home.is_none() && !has_manifests && (names_a_pod || guess != "default"))
            .then(|| format!("The namespace is {}.", code(guess))),
    );
    let (home, is_dump) = (home.unwrap_or(guess), cluster.is_dump());
    let others =
        cluster.pods.iter().map(|pod| pod.id()).chain(cluster.workloads.iter().map(|workload| workload.meta.id));
    let by_name: FxHashMap<_, _> =
        others.filter(|id| !id.namespace.is_empty()).map(|id| (id.name, id.namespace)).collect();
    let workloads: Vec<_> =
        cluster.workloads.iter().map(|workload| workload.meta.id).filter(|id| !id.namespace.is_empty()).collect();
    let settle = |id: &mut Id, form: Form| {
        let child =
            || known.iter().take(100).find(|other| !id.name.is_empty() && other.name.starts_with(id.name.as_str()));
        let parent = || {
            workloads.iter().take(100).find(|other| !other.name.is_empty() && id.name.starts_with(other.name.as_str()))
        };
        id.namespace = match form {
            Form::Manifest => child().map_or_else(|| name("default"), |other| other.namespace),
            _ => {
                by_name.get(&id.name).copied().or(child().or_else(parent).map(|other| other.namespace)).unwrap_or(home)
            }
        };
    };
    for pod in cluster.pods.iter_mut().filter(|pod| pod.id().namespace.is_empty()).map(Rc::make_mut) {
        settle(&mut pod.meta.id, pod.meta.form);
        pod.meta.namespace_guessed = is_guess && pod.exists() && !by_name.contains_key(&pod.id().name);
    }
    for workload in cluster.workloads.iter_mut().map(Rc::make_mut) {
        if workload.meta.id.namespace.is_empty() {
            settle(&mut workload.meta.id, workload.meta.form);
            let Id { namespace, name: own } = workload.meta.id;
            guesses.extend((is_dump && workload.meta.form == Form::Manifest && namespace != "default").then(|| {
                format!("{} names no namespace, and is taken to be the one in {}.", code(own), code(namespace))
            }));
        }
        workload.template.meta.id = workload.meta.id;
    }
    let unsettled = cluster.events.iter_mut().filter(|event| event.about.namespace.is_empty());
    unsettled.for_each(|event| settle(&mut event.about, Form::Mention));
    home
}

fn fold<T>(all: Vec<T>, meta: impl Fn(&T) -> &Meta, notes: &Notes, add: impl Fn(&mut T, T)) -> Vec<T> {
    fold_by(all, |object| (0, meta(object)), notes, add)
}

/// The richer form leads and the other fills its gaps; of two whole manifests, the later stands alone.
fn fold_by<T>(all: Vec<T>, key: impl Fn(&T) -> (u8, &Meta), notes: &Notes, add: impl Fn(&mut T, T)) -> Vec<T> {
    let (mut merged, mut positions) = (Vec::<T>::with_capacity(all.len()), FxHashMap::default());
    for mut object in all {
        let (kind, meta) = key(&object);
        let position = if meta.id.name.is_empty() {
            merged.len()
        } else {
            *positions.entry((kind, meta.id)).or_insert(merged.len())
        };
        let Some(kept) = merged.get_mut(position) else {
            merged.push(object);
            continue;
        };
        let earlier = key(kept).1;
        if meta.definitive && earlier.definitive && meta.at.file == earlier.at.file && !(meta.live && earlier.live) {
            let text = format!("{} is also given at line {}. This later one is used.", code(meta.id), earlier.at.line);
            notes.add(Severity::Info, meta.at.first_line(), text);
        }
        if meta.definitive && (earlier.definitive || meta.form != Form::Manifest) {
            *kept = object;
            continue;
        }
        if meta.form > earlier.form && !earlier.definitive {
            std::mem::swap(kept, &mut object);
        }
        add(kept, object);
    }
    merged
}

fn disagreement(notes: &Notes, what: &str, kept: &Meta, used: Place, other: Place) {
    let text = format!("{} shows {what} here than at line {1}. The one at line {1} is used.", code(kept.id), used.line);
    notes.add(Severity::Info, other.first_line(), text);
}

/// A pod that is Pending in one place and running in another is asked about as Pending.
fn add_pod(kept: &mut Pod, other: &Pod, notes: &Notes) {
    let (ours, theirs) = (kept.status.phase, other.status.phase);
    if ours == Phase::Pending && other.is_placed() {
        disagreement(notes, "another status", &kept.meta, kept.meta.at, other.meta.at);
    } else if theirs == Phase::Pending && kept.is_placed() && kept.meta.form <= Form::Table {
        disagreement(notes, "another status", &kept.meta, other.meta.at, kept.meta.at);
        (kept.node_name, kept.status) = (None, other.status.clone());
    } else if ours == Phase::NotShown {
        (kept.node_name, kept.status) = (kept.node_name.or(other.node_name), other.status.clone());
    } else if kept.is_placed() {
        kept.node_name = kept.node_name.or(other.node_name);
    }
    kept.status.waiting = kept.status.waiting.or(other.status.waiting);
    kept.status.never_attempted |= other.status.never_attempted && kept.meta.form <= Form::Table;

    // A manifest as its author wrote it lacks what admission added, so the cluster's own view comes first.
    if other.meta.live && !kept.meta.live {
        let written = std::mem::replace(
            kept,
            Pod {
                meta: Meta { form: kept.meta.form, ..other.meta.clone() },
                status: kept.status.clone(),
                ..other.clone()
            },
        );
        kept.node_name = written.node_name;
        fill_pod(kept, &written);
    } else {
        fill_pod(kept, other);
    }
}

/// Copies each aspect that the pod does not show from another view of it.
pub fn fill_pod(pod: &mut Pod, from: &Pod) {
    pod.meta.labels.fill_from(from.labels());
    pod.owner = pod.owner.or(from.owner);
    pod.meta.manager = pod.meta.manager.or(from.meta.manager);
    pod.meta.namespace_guessed &= !from.meta.live || from.meta.namespace_guessed;
    pod.runtime_class = pod.runtime_class.or(from.runtime_class);
    pod.unsimulated.extend(&from.unsimulated);
    let hidden: Vec<_> = Aspect::ALL.iter().map(|entry| entry.0).filter(|&aspect| !pod.shown.has(aspect)).collect();
    for aspect in hidden {
        let shown = from.shown.has(aspect);
        macro_rules! take {
            ($blank:expr, $($field:ident),+) => {
                if shown || $blank {
                    $(pod.$field = from.$field.clone();)+
                }
            };
        }
        match aspect {
            Aspect::Requests => take!(
                pod.named_resources().is_empty() && !from.containers.is_empty(),
                containers,
                init_containers,
                resources,
                overhead
            ),
            Aspect::Ports if shown || from.host_network => {
                pod.host_network = from.host_network;
                pod.containers
                    .iter_mut()
                    .zip(&from.containers)
                    .for_each(|(own, theirs)| own.ports = theirs.ports.clone());
            }
            Aspect::Ports => {}
            Aspect::NodeSelector => take!(pod.node_selector.is_empty(), node_selector),
            Aspect::NodeAffinity => take!(pod.node_affinity.is_none(), node_affinity, preferred_nodes),
            Aspect::PodAffinity => {
                take!(pod.affinity.required.len() + pod.anti_affinity.required.len() == 0, affinity, anti_affinity)
            }
            Aspect::Spread => take!(pod.spread.is_empty(), spread),
            Aspect::Tolerations => take!(pod.tolerations.is_empty(), tolerations),
            Aspect::Volumes => take!(pod.volumes.is_empty(), volumes),
            Aspect::Priority => take!(pod.priority.is_none(), priority, priority_class, never_preempts),
            Aspect::Scheduler => take!(pod.scheduler.is_none(), scheduler),
            Aspect::Gates => take!(pod.gates.is_empty(), gates),
            Aspect::Devices => take!(pod.device_claims.is_empty(), device_claims),
        }
        pod.shown.set(aspect, shown);
    }
}

pub fn add_node(kept: &mut Node, other: &Node, notes: &Notes) {
    let same_taints = kept.taints.len() == other.taints.len()
        && kept.taints.iter().all(|a| other.taints.iter().any(|b| a.same_as(b)));
    let differs = |a: Option<bool>, b: Option<bool>| a.zip(b).is_some_and(|(a, b)| a != b);
    if kept.taints_shown && other.taints_shown && !same_taints
        || differs(kept.cordoned, other.cordoned)
        || differs(kept.ready, other.ready)
    {
        disagreement(notes, "another state", &kept.meta, kept.meta.at, other.meta.at);
    }
    kept.meta.labels.fill_from(other.labels());
    if !kept.taints_shown && (other.taints_shown || kept.taints.is_empty()) {
        (kept.taints, kept.taints_shown) = (other.taints.clone(), other.taints_shown);
    }
    if kept.cordoned.is_none() {
        (kept.cordoned, kept.cordon_at) = (other.cordoned, other.cordon_at);
    }
    if !kept.allocatable_shown {
        kept.allocatable.fill_from(&other.allocatable);
        kept.allocatable_shown = other.allocatable_shown;
    }
    kept.capacity.fill_from(&other.capacity);
    kept.allocated.fill_from(&other.allocated);
    kept.measured.fill_from(&other.measured);
    (kept.ready, kept.kubelet) = (kept.ready.or(other.ready), kept.kubelet.or(other.kubelet));
}

pub fn add_workload(kept: &mut Workload, other: &Workload) {
    fill_pod(&mut kept.template, &other.template);
    kept.replicas = kept.replicas.or(other.replicas);
    if !kept.strategy.at.is_known() {
        kept.strategy = other.strategy;
    }
    if kept.claim_templates.is_empty() {
        kept.claim_templates = other.claim_templates.clone();
    }
}

pub fn add_claim(kept: &mut Claim, other: &Claim) {
    (kept.class, kept.size) = (kept.class.or(other.class), kept.size.or(other.size));
    if kept.phase.is_none() {
        (kept.phase, kept.volume, kept.bind_completed) =
            (other.phase, kept.volume.or(other.volume), other.bind_completed);
    }
    if kept.access_modes.is_empty() {
        kept.access_modes = other.access_modes.clone();
    }
}
