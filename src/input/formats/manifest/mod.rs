//! Kubernetes objects, from a value tree into the model.

mod collection;
mod config;
mod custom;
mod devices;
mod fragment;
mod mistakes;
mod node;
pub mod node_group;
mod pod;
mod policy;
mod pool;
mod queues;
mod storage;
mod template_digest;
pub mod validation;
mod workload;

use std::rc::Rc;

use jiff::Timestamp;

use crate::input::Sightings;
use crate::input::fields::field::{Field, nearest};
use crate::input::messages::signals;
use crate::input::notes::Harm;
use crate::input::segment::command::Command;
use crate::input::sightings::Found;
use crate::input::syntax::{Value, yaml};
use crate::model::*;
use crate::quote::code;

/// Reads an object, a list of them, or a fragment. Returns what it was, or `None` if it meant nothing.
pub fn read(value: &Value, implied: Option<Name>, form: Form, command: &Command, into: &mut Sightings) -> Option<Name> {
    let kind = Field::root(value, &into.notes).peek("kind").name_if_rendered();
    let (items, listed_kind) = (value.get("items").map_or(value.items(), Value::items), kind.and_then(item_kind));
    let is_object = |item: &Value| item.get("kind").is_some() && item.get("name").is_none() || listed_kind.is_some();
    let is_empty_list = items.is_empty() && kind.is_some_and(|kind| value.get("items").is_some() || kind == "List");
    if !is_empty_list && !items.iter().any(is_object) {
        return read_object(value, implied, form, command, into);
    }
    into.has_objects = true;
    for item in items {
        read_object(item, listed_kind, form, command, into);
    }
    Some(name("List"))
}

/// The kind of the items of a typed list, such as a `PodList`.
pub fn item_kind(list: Name) -> Option<Name> {
    list.as_str().strip_suffix("List").filter(|kind| !kind.is_empty()).map(name)
}

/// Whether objects of this kind can decide if a pod is created and fits.
pub fn bears_on_placing(kind: &str) -> bool {
    const KINDS: &str = "Pod Namespace PersistentVolume PersistentVolumeClaim StorageClass CSINode CSIDriver \
        CSIStorageCapacity VolumeAttachment PriorityClass RuntimeClass LimitRange ResourceQuota DeviceClass \
        DeviceTaintRule ResourceSlice ResourceClaim ResourceClaimTemplate KubeSchedulerConfiguration";
    WorkloadKind::named(kind).is_some() || KINDS.split(' ').any(|known| known == kind)
}

/// `implied` is the kind of a typed list's items, which need not state it.
pub fn read_object(
    value: &Value,
    implied: Option<Name>,
    form: Form,
    command: &Command,
    into: &mut Sightings,
) -> Option<Name> {
    let Sightings { found, notes, unneeded, has_objects, .. } = into;
    let object = Field::root(value, notes);
    let Some(kind) = object.peek("kind").name_if_rendered().or(implied) else {
        validation::check_without_kind(object, form);
        return fragment::read(object, command, found);
    };
    let kind = intended_kind(object, kind);
    *has_objects |= object.has("metadata") || object.has("apiVersion");
    let group =
        object.peek("apiVersion").name_if_rendered().and_then(|version| Some(version.as_str().split_once('/')?.0));
    let is_custom = group.is_some_and(|group| group.contains('.') && !group.ends_with(".k8s.io"));
    let is_known = (!is_custom || group.is_some_and(|group| is_known_custom(group, &kind)))
        && read_kind(object, &kind, form, found);
    validation::check(object, &kind, form);
    let is_workload = !is_known && custom::read(object, group.unwrap_or_default(), kind, found);
    let job = queues::read(object, group.unwrap_or_default(), &kind, &mut found.cluster);
    let is_known = is_known || job == Some(None);
    let has_template = !is_known && is_custom && fragment::read_custom(object, kind, is_workload, found);
    if let Some((id, template)) = job.flatten().zip(found.custom_templates.last_mut()).filter(|_| has_template) {
        Rc::make_mut(&mut template.pod).meta.id = id;
    }
    if !(is_known || has_template || is_workload || job.is_some()) {
        *unneeded.entry(kind).or_default() += 1;
    }
    Some(kind)
}

/// Any other custom resource only shares its name with a kind that scheduling depends on.
fn is_known_custom(group: &str, kind: &str) -> bool {
    match kind {
        "Project" | "Scheduler" => group.ends_with(".openshift.io"),
        "ScaledObject" => group == "keda.sh",
        "NodePool" | "Provisioner" | "NodeClaim" | "EC2NodeClass" | "AKSNodeClass" => group.contains("karpenter"),
        "NodeClass" => group == AUTO_MODE,
        _ => group == "apps.kruise.io" && WorkloadKind::named(kind).is_some(),
    }
}

/// The API server knows no `pod` or `Deploymnet`, but it is plain what was meant.
fn intended_kind(object: Field, written: Name) -> Name {
    const COMMON: &[&str] = &[
        "Pod",
        "Node",
        "Namespace",
        "PersistentVolume",
        "PersistentVolumeClaim",
        "LimitRange",
        "ResourceQuota",
        "Deployment",
        "ReplicaSet",
        "StatefulSet",
        "DaemonSet",
        "Job",
        "CronJob",
    ];
    let is_built_in = || ["v1", "apps/v1", "batch/v1"].iter().any(|version| object.peek("apiVersion").is(version));
    if COMMON.contains(&written.as_str()) || object.peek("metadata").has("uid") || !is_built_in() {
        return written;
    }
    let Some(meant) = nearest(written.trim(), COMMON) else { return written };
    object.peek("kind").refuse_word(Harm::Readable, format!("{} is not a kind.", code(written)), &written, Some(meant));
    name(meant)
}

fn read_kind(object: Field, kind: &str, form: Form, found: &mut Found) -> bool {
    let Found { cluster, claims, volumes, .. } = found;
    let (storage, policies, devices) = (&mut cluster.storage, &mut cluster.policies, &mut cluster.devices);
    let own_name = object.peek("metadata").peek("name").name_if_rendered().unwrap_or_default();
    if own_name.contains("cluster-autoscaler") {
        let spec = object.peek("spec").peek("template").peek("spec").present().unwrap_or(object.peek("spec"));
        cluster.autoscaler_flags = node_group::flags(spec).or(cluster.autoscaler_flags.take());
    }
    match kind {
        "Pod" => {
            let pod = pod::pod(object, form);
            if is_static_manifest(&pod) {
                return false;
            }
            read_conditions(object, "Pod", pod.id(), &mut cluster.events);
            cluster.pods.push(Rc::new(pod));
        }
        "Node" => cluster.nodes.push(Rc::new(node::node(object, form))),
        "Namespace" | "Project" => drop(cluster.namespaces.insert(own_name, policy::namespace(object, form))),
        "PersistentVolumeClaim" => claims.push(storage::claim(object, form)),
        "PersistentVolume" => volumes.push(storage::volume(object, form)),
        "StorageClass" => drop(storage.classes.insert(own_name, storage::class(object, form))),
        "CSINode" => drop(storage.csi_nodes.insert(own_name, storage::csi_node(object, form))),
        "CSIDriver" => {
            storage.capacity_drivers.extend(object.path(&["spec", "storageCapacity"]).flag().then_some(own_name));
            let is_required = object.path(&["spec", "preventPodSchedulingIfMissing"]).flag();
            storage.required_drivers.extend(is_required.then_some(own_name));
        }
        "CSIStorageCapacity" => storage.capacities.push(storage::capacity(object, form)),
        "VolumeAttachment" => storage.attachments.push(storage::attachment(object, form)),
        "PriorityClass" => drop(policies.priority_classes.insert(own_name, policy::priority_class(object, form))),
        "RuntimeClass" => drop(policies.runtime_classes.insert(own_name, policy::runtime_class(object, form))),
        "LimitRange" => policies.limit_ranges.push(policy::limit_range(object, form)),
        "ResourceQuota" => policies.quotas.push(policy::quota(object, form)),
        "HorizontalPodAutoscaler" | "ScaledObject" => found.replica_bounds.push(policy::replica_bounds(object, form)),
        "PodDisruptionBudget" => policies.budgets.push(policy::budget(object, form)),
        "Service" => policies.services.push(policy::service(object, form)),
        "Scheduler" => {
            policies.cluster_selector = policy::cluster_selector(object.path(&["spec", "defaultNodeSelector"]))
        }
        "DeviceClass" => drop(devices.classes.insert(own_name, devices::class(object, form))),
        "DeviceTaintRule" => devices.taint_rules.extend(devices::taint_rule(object, form)),
        "ResourceSlice" => devices.slices.push(devices::slice(object, form)),
        "ResourceClaim" => {
            let claim = devices::claim(object, object.get("spec"), form);
            devices.claims.insert(claim.meta.id, claim);
        }
        "ResourceClaimTemplate" => {
            let template = devices::claim(object, object.path(&["spec", "spec"]), form);
            devices.templates.insert(template.meta.id, template);
        }
        "NodePool" | "Provisioner" => cluster.node_pools.push(pool::node_pool(object, form)),
        "EC2NodeClass" | "AKSNodeClass" | "NodeClass" => {
            cluster.node_classes.push(pool::node_class(object, kind, form))
        }
        "NodeClaim" => {
            read_conditions(object, kind, Id::global(own_name), &mut cluster.events);
            cluster.node_claims.push(pool::node_claim(object, form));
        }
        NODE_GROUP_KIND => cluster.node_groups.push(node_group::written_group(object)),
        AUTOSCALER_KIND => cluster.autoscaler_flags = Some(node_group::written_flags(object)),
        "KubeSchedulerConfiguration" => cluster.config = Some(config::config(object)),
        "ConfigMap" => return read_config_map(object, cluster),
        UNREAD_KIND => {
            let may_hold = if object.peek("mayHoldNodes").flag() { MayHold::Anything } else { MayHold::Load };
            cluster.unread.push(Unread { at: Place::default(), may_hold });
        }
        COLLECTION_KIND => collection::read(object, cluster),
        QUEUES_KIND => cluster.queueing.extend(queues::read_own(object)),
        "Event" => cluster.events.extend(event(object)),
        "Status" if let Some(refusal) = refusal(object) => cluster.events.push(refusal),
        _ => match WorkloadKind::named(kind)
            .filter(|_| object.peek("spec").has("template") || kind == "CronJob" || form != Form::Manifest)
        {
            Some(workload_kind) => {
                let workload = workload::workload(object, workload_kind, form);
                read_conditions(object, kind, workload.meta.id, &mut cluster.events);
                cluster.workloads.push(Rc::new(workload));
            }
            None => return false,
        },
    }
    true
}

/// The API server's answer, as client libraries log it.
fn refusal(status: Field) -> Option<Event> {
    let refusal = event(status).filter(Event::is_refusal)?;
    let pod = status.peek("message").text().and_then(signals::refused_pod);
    Some(Event { about: Id::global(pod.unwrap_or_default()), ..refusal })
}

/// kubeadm's files for the control plane. The kubelet runs them without the scheduler.
fn is_static_manifest(pod: &Pod) -> bool {
    let label_is =
        |key: &str, values: &[&str]| pod.labels().value_of(key).is_some_and(|value| values.contains(&value.as_str()));
    !pod.meta.live
        && pod.host_network
        && label_is("tier", &["control-plane"])
        && label_is("component", &["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"])
}

fn read_config_map(object: Field, cluster: &mut Cluster) -> bool {
    let files = object.peek("data").value.map_or(&[][..], Value::entries).iter().map(|entry| &entry.1);
    // cluster-autoscaler keeps its status in one.
    let status = object.peek("data").peek("status");
    let groups = status.name_if_rendered().and_then(|text| text.as_str().split_once("NodeGroups:"));
    cluster.events.extend(groups.and_then(|(_, groups)| signals::recognise(groups, status.at())));
    let sizes = node_group::status(status);
    let is_status = sizes.is_some();
    cluster.node_groups.extend(sizes.into_iter().flatten());
    let mut configs = files
        .filter_map(|file| Some((file.at, file.text().filter(|text| text.contains("KubeSchedulerConfiguration"))?)));
    let Some((at, text)) = configs.next() else { return is_status };
    match yaml::parse(text, Place { line: at.line + 1, ..at }) {
        Ok(value) => cluster.config = Some(config::config(Field::root(&value, object.notes))),
        Err(error) => object.notes.add_syntax_error(&error, MayHold::NothingMore),
    }
    true
}

/// A condition says how things stand now, so it counts as the newest of events.
fn read_conditions(object: Field, kind: &str, about: Id, events: &mut Vec<Event>) {
    let status = object.peek("status");
    let conditions = status.peek("conditions").value.map_or(&[][..], Value::items).iter();
    let statuses = ["containerStatuses", "initContainerStatuses"].into_iter().filter_map(|key| status.peek(key).value);
    let waiting = statuses.flat_map(Value::items).filter_map(|item| item.get("state")?.get("waiting"));
    for message in conditions.chain(waiting).chain(status.value).filter_map(|holder| holder.get("message")) {
        let found = message.text().and_then(|text| signals::recognise(text, message.at));
        let named = message.text().filter(|_| about.name.is_empty() && found.is_some()).and_then(signals::refused_pod);
        let about = named.map_or(about, |own| about.sibling(own));
        events.extend(found.map(|event| Event { kind: name(kind), about, is_status: true, age: Some(0), ..event }));
    }
}

fn event(object: Field) -> Option<Event> {
    let first = |keys: [&'static str; 2]| keys.into_iter().find_map(|key| object.peek(key).present());
    let text = first(["message", "note"])?;
    let mut event = signals::recognise(text.text()?, text.at())?;
    if let Some(about) = first(["involvedObject", "regarding"]) {
        event.kind = about.get("kind").name_or_empty();
        event.about = Id::new(about.get("namespace").name_or_empty(), about.get("name").name_or_empty());
    }
    let seen = object.peek("series").peek("lastObservedTime").present().or(first(["lastTimestamp", "eventTime"]));
    let by_time =
        seen.and_then(Field::text).and_then(|time| time.parse::<Timestamp>().ok()).map(|time| age_of(time.as_second()));
    event.age = object.peek(OWN_KEY).get("age").number().or(by_time);
    event.is_status = object.peek(OWN_KEY).get("condition").flag();
    event.comment = object.peek(OWN_KEY).get("comment").number().unwrap_or(0);
    if let (Said::Signal(_, detail), Some(own)) = (&mut event.said, object.peek(OWN_KEY).get("detail").name()) {
        *detail = own;
    }
    Some(event)
}
