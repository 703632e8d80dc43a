//! YAML and JSON without a `kind`: pieces of objects, chart values, and the output of jq and jsonpath.

use std::rc::Rc;

use super::pod::{self, AFFINITY_KEYS, SCHEDULING_KEYS};
use super::{node, policy, read_conditions, storage, workload};
use crate::input::fields::field::Field;
use crate::input::fields::parts::{annotation, meta, owner};
use crate::input::notes::Notes;
use crate::input::segment::command::Command;
use crate::input::sightings::{CustomTemplate, Found};
use crate::input::syntax::{Data, Value};
use crate::model::*;

const FORM: Form = Form::Fragment;
/// How deep a pod's fields are looked for in chart values and custom resources.
const SEARCH_DEPTH: usize = 8;

pub fn read(field: Field, command: &Command, found: &mut Found) -> Option<Name> {
    let value = field.value?;
    let Some(path) = missing_path(value, command) else {
        let objects = value.items().iter().map(|item| Field::root(item, field.notes));
        return objects.chain([field]).filter_map(|object| read_map(object, command, found, 0)).last();
    };
    let wrap = |inner: Value<'static>, key: &&'static str| Value {
        at: inner.at,
        ..Value::new(Data::Map(vec![((*key).into(), inner)]), Place::default())
    };
    let wrapped = path.iter().rev().fold(value.to_static(), wrap);
    read_map(Field::root(&wrapped, field.notes), command, found, 0)
}

/// The keys above a piece that was cut from the middle of an object, told from its shape or from the command.
fn missing_path(value: &Value, command: &Command) -> Option<&'static [&'static str]> {
    let first = value.items().first();
    let item_has = |key: &str| first.is_some_and(|item| item.get(key).is_some());
    let (has, asks) = (|key: &str| value.get(key).is_some(), |word: &str| command.text.contains(word));
    let is_flat = !value.entries().is_empty() && value.entries().iter().all(|entry| entry.1.text().is_some());
    Some(match () {
        () if item_has("maxSkew") => &["topologySpreadConstraints"],
        () if item_has("operator") && !item_has("values") || item_has("effect") && asks("olerations") => {
            &["tolerations"]
        }
        () if item_has("effect") => &["taints"],
        () if item_has("name") && asks("schedulingGates") => &["schedulingGates"],
        () if item_has("image") => &["containers"],
        () if item_has("type") && item_has("status") => &["status", "conditions"],
        () if item_has("matchExpressions") => &["nodeAffinity", REQUIRED, "nodeSelectorTerms"],
        () if has("nodeSelectorTerms") => &["nodeAffinity", REQUIRED],
        () if value.get(REQUIRED).is_some_and(|required| required.get("nodeSelectorTerms").is_some()) => {
            &["nodeAffinity"]
        }
        () if value.get("required").is_some() => &["nodeAffinity"],
        () if has("requests") || has("limits") && !has("requirements") => &["resources"],
        () if has("rollingUpdate") => &["strategy"],
        () if is_flat && asks("nodeSelector") => &["nodeSelector"],
        () if is_flat && asks("allocatable") => &["allocatable"],
        () if is_flat && command.kind == "Node" && command.verb == "describe" && (has("pods") || has("cpu")) => {
            &["allocatable"]
        }
        () if is_flat && asks("capacity") => &["capacity"],
        () if is_flat && asks("annotations") => &["metadata", "annotations"],
        () if is_flat && (asks("labels") || has(HOSTNAME)) => &["metadata", "labels"],
        () if has(NODE_SELECTOR_ANNOTATION) || has(OPENSHIFT_SELECTOR_ANNOTATION) => &["metadata", "annotations"],
        () if has("annotations") && !has("spec") || has("labels") && !has("spec") && !has("requirements") => {
            &["metadata"]
        }
        () if has("conditions") && !has("allocatable") => &["status"],
        () => return None,
    })
}

fn read_map(object: Field, command: &Command, found: &mut Found, depth: usize) -> Option<Name> {
    object.is_map().then_some(())?;
    let (spec, status) =
        (object.peek("spec").present().unwrap_or(object), object.peek("status").present().unwrap_or(object));
    let any = |field: Field, keys: &[&str]| keys.iter().any(|key| field.has(key));
    let labels = object.peek("metadata").peek("labels");
    let named = |kind: &str, mut meta: Meta| {
        if meta.id.name.is_empty() {
            meta.id = command.target(kind).unwrap_or(meta.id);
        }
        meta
    };
    let cluster = &mut found.cluster;
    let kind = if spec.has("minMember") {
        super::queues::read(object, "scheduling.volcano.sh", "PodGroup", cluster);
        "PodGroup"
    } else if object.has("data") && super::read_config_map(object, cluster) {
        "ConfigMap"
    } else if object.has("nodeGroups")
        && (object.has("clusterWide") || object.has("autoscalerStatus") || command.text.contains("cluster-autoscaler"))
    {
        cluster.node_groups.extend(super::node_group::status_as_yaml(object));
        "cluster autoscaler's status"
    } else if let Some(event) = super::pool::logged_refusal(object) {
        cluster.events.push(event);
        "log"
    } else if spec.has("requirements") || spec.peek("template").peek("spec").has("requirements") {
        cluster.node_pools.push(super::pool::node_pool(object, FORM));
        "NodePool"
    } else if spec.has("defaultNodeSelector") {
        cluster.policies.cluster_selector = policy::cluster_selector(spec.get("defaultNodeSelector"));
        "Scheduler"
    } else if [NODE_SELECTOR_ANNOTATION, OPENSHIFT_SELECTOR_ANNOTATION]
        .iter()
        .any(|key| annotation(object, key).exists())
    {
        let namespace = policy::namespace(object, FORM);
        let meta = named("Namespace", namespace.meta.clone());
        cluster.namespaces.insert(meta.id.name, Namespace { meta, ..namespace });
        "Namespace"
    } else if any(spec, &["claimRef", "persistentVolumeReclaimPolicy"]) || spec.peek("nodeAffinity").has("required") {
        let volume = storage::volume_from(object, spec, FORM);
        found.volumes.push(PersistentVolume { meta: named("PersistentVolume", volume.meta.clone()), ..volume });
        "PersistentVolume"
    } else if object.peek("spec").has("accessModes") {
        let claim = storage::claim(object, FORM);
        found.claims.push(Claim { meta: named("PersistentVolumeClaim", claim.meta.clone()), ..claim });
        "PersistentVolumeClaim"
    } else if any(spec, &["taints", "unschedulable", "podCIDR"])
        || status.has("allocatable")
        || status.peek("capacity").has("cpu")
        || labels.has(HOSTNAME)
    {
        let mut node = node::node_from(object, spec, status, FORM);
        node.meta.id.name = object.peek("name").name_if_rendered().unwrap_or(node.name());
        node.taints_shown |= spec.has("podCIDR") && command.text.contains("spec");
        cluster.nodes.push(Rc::new(Node { meta: named("Node", node.meta.clone()), ..node }));
        "Node"
    } else if spec.peek("template").has("spec") || spec.has("volumeClaimTemplates") || spec.peek("strategy").is_map() {
        let kind = if spec.has("volumeClaimTemplates") { WorkloadKind::StatefulSet } else { WorkloadKind::Deployment };
        cluster.workloads.push(Rc::new(workload::workload_from(object, spec, kind, FORM)));
        "Workload"
    } else if holds_pod_fields(spec) || pod::condition(status, "PodScheduled").is_some() {
        let mut pod = pod_piece(object, spec);
        pod.meta = named("Pod", pod.meta.clone());
        read_conditions(object, "Pod", pod.id(), &mut cluster.events);
        cluster.pods.push(Rc::new(pod));
        "Pod"
    } else if status.has("conditions") {
        let known = cluster.events.len();
        read_conditions(object, "", Id::default(), &mut cluster.events);
        (cluster.events.len() > known).then_some("status")?
    } else {
        let children = object
            .value?
            .entries()
            .iter()
            .filter(|_| depth < SEARCH_DEPTH)
            .map(|entry| Field::root(&entry.1, object.notes));
        return children.into_iter().find_map(|child| read_map(child, command, found, depth + 1));
    };
    Some(name(&format!("part of a {kind}")))
}

fn holds_pod_fields(spec: Field) -> bool {
    let filled =
        |field: Field| field.value.is_some_and(|v| v.text().is_some() || v.items().len() + v.entries().len() > 0);
    let mut keys = SCHEDULING_KEYS.iter().chain(&AFFINITY_KEYS).chain(&[
        "containers",
        "volumes",
        "resourceClaims",
        "gates",
        PREFERRED,
    ]);
    keys.any(|key| filled(spec.peek(key)))
        || ["requests", "limits"].iter().any(|key| filled(spec.peek("resources").peek(key)))
}

fn pod_piece(object: Field, spec: Field) -> Pod {
    let mut pod = Pod { meta: meta(object, FORM), owner: owner(object), ..Pod::default() };
    pod::read_spec(spec, FORM, &mut pod);
    pod::read_status(object, &mut pod);
    // On its own, `resources` is a container's.
    if pod.containers.is_empty() && pod.resources.named().next().is_some() {
        pod.containers.push(Container { resources: std::mem::take(&mut pod.resources), ..Container::default() });
    }
    pod
}

/// Takes the first pod template, or else the first scheduling fields, out of a custom resource.
pub fn read_custom(object: Field, kind: Name, is_workload: bool, found: &mut Found) -> bool {
    fn search<'v>(field: Field<'v>, wanted: &dyn Fn(Field) -> bool, depth: usize) -> Option<Field<'v>> {
        let value = field.value.filter(|_| depth < SEARCH_DEPTH)?;
        let mut children = value.entries().iter().map(|entry| &entry.1).chain(value.items());
        wanted(field)
            .then_some(field)
            .or_else(|| children.find_map(|child| search(Field::root(child, field.notes), wanted, depth + 1)))
    }
    // Its fields follow a schema of its own, in which they may mean something else.
    let unheard = Notes::default();
    let object = object.value.map_or(object, |value| Field::root(value, &unheard));
    let spec = object.peek("spec");
    // Such kinds have a `nodeSelector` to say which nodes they configure.
    let is_of_nodes = ["Profile", "Policy", "Pool", "Config"].iter().any(|ending| kind.ends_with(ending));
    let keys = || SCHEDULING_KEYS.iter().filter(|key| !is_of_nodes || **key != "nodeSelector");
    let schedules = |field: Field| keys().any(|key| field.has(key)) && holds_pod_fields(field);
    let Some(piece) =
        search(spec, &|field| field.peek("containers").is_list(), 0).or_else(|| search(spec, &schedules, 0))
    else {
        return false;
    };
    let mut pod = pod_piece(object, piece);
    let is_live = pod.meta.live;
    pod.meta = Meta { id: pod.id(), at: pod.meta.at, form: FORM, ..Meta::default() };
    pod.status = PodStatus::default();
    found.custom_templates.push(CustomTemplate { pod: Rc::new(pod), kind, is_live, is_workload });
    true
}
