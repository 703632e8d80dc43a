use serde_json::{Map, Value, json};

use crate::model::*;

/// A map without its null, false and empty entries.
pub fn fields<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    let is_empty = |value: &Value| match value {
        Value::Null | Value::Bool(false) => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(map) => map.is_empty(),
        _ => false,
    };
    Value::Object(
        entries.into_iter().filter(|entry| !is_empty(&entry.1)).map(|(key, value)| (key.into(), value)).collect(),
    )
}

/// Like `json!({...})`, without the entries that hold nothing.
macro_rules! map {
    ($($key:expr => $value:expr),* $(,)?) => { $crate::render::manifest::parts::fields([$(($key, serde_json::Value::from($value))),*]) };
}
pub(super) use map;

/// For an entry that means something even when it is empty.
pub fn with(mut map: Value, key: &str, value: Option<Value>) -> Value {
    map.as_object_mut().zip(value).into_iter().for_each(|(map, value)| drop(map.insert(key.into(), value)));
    map
}

pub fn text(name: Option<Name>) -> Value {
    name.map(|name| name.as_str()).into()
}

pub fn list<T>(items: impl IntoIterator<Item = T>, write: impl FnMut(T) -> Value) -> Value {
    items.into_iter().map(write).collect()
}

pub fn names(names: &[Name]) -> Value {
    list(names, |name| name.as_str().into())
}

pub fn labels(labels: &[Label]) -> Value {
    Value::Object(
        labels.iter().map(|label| (label.key.to_string(), label.value.as_str().into())).collect::<Map<_, _>>(),
    )
}

pub fn label_list(labels: &[Label]) -> String {
    labels.iter().map(|label| format!("{}={}", label.key, label.value)).collect::<Vec<_>>().join(",")
}

pub fn resources(list: &ResourceList) -> Value {
    list.iter().map(|entry| (entry.resource.as_str(), entry.quantity.to_string())).collect()
}

/// What a manifest cannot say about an object.
#[derive(Default)]
pub struct Extra {
    pub annotations: Value,
    pub owner: Option<Owner>,
    pub hidden: Vec<&'static str>,
    pub own: Value,
}

pub fn manifest(api: &str, kind: &str, meta: &Meta, extra: Extra, body: Value) -> Value {
    let owner = list(
        extra.owner,
        |owner| json!({"kind": owner.kind.as_str(), "name": owner.name.as_str(), "controller": true}),
    );
    let is_selected_by_labels =
        ["Pod", "Node", "Namespace", "PersistentVolume"].contains(&kind) || WorkloadKind::named(kind).is_some();
    let metadata = map! {
        "name" => meta.id.name.as_str(),
        "namespace" => meta.id.namespace.as_str(),
        "labels" => labels(if is_selected_by_labels { &meta.labels.pairs } else { &[] }),
        "annotations" => extra.annotations,
        "ownerReferences" => owner,
        "deletionTimestamp" => meta.deleting.then_some("2000-01-01T00:00:00Z"),
    };
    let hidden: Vec<_> = (!meta.labels.whole)
        .then_some("labels")
        .into_iter()
        .chain(meta.namespace_guessed.then_some("namespace"))
        .chain(extra.hidden)
        .collect();
    let form = FORMS.iter().find(|known| known.0 == meta.form && meta.form != Form::Manifest).map(|known| known.1);
    let absent = if meta.labels.whole { Value::Null } else { names(&meta.labels.absent) };
    let own = map! { "form" => form, "live" => meta.live, "damaged" => meta.damaged, "hidden" => hidden, "absent" => absent, "manager" => MANAGERS.iter().find(|known| Some(known.0) == meta.manager).map(|known| known.1) };
    joined([
        map! { "apiVersion" => api, "kind" => kind, "metadata" => metadata },
        body,
        map! { OWN_KEY => joined([own, extra.own]) },
    ])
}

pub fn joined(maps: impl IntoIterator<Item = Value>) -> Value {
    maps.into_iter().filter_map(|map| if let Value::Object(map) = map { Some(map) } else { None }).flatten().collect()
}

pub fn requirement(requirement: &Requirement) -> Value {
    map! { "key" => requirement.key.as_str(), "operator" => requirement.operator.as_str(), "values" => names(&requirement.values) }
}

pub fn selector(selector: &Option<Selector>) -> Option<Value> {
    let selector = selector.as_ref()?;
    Some(
        map! { "matchLabels" => labels(&selector.labels), "matchExpressions" => list(&selector.expressions, requirement) },
    )
}

pub fn node_term(term: &NodeTerm) -> Value {
    map! { "matchExpressions" => list(&term.expressions, requirement), "matchFields" => list(&term.fields, requirement) }
}

pub fn node_affinity(affinity: &Option<NodeAffinity>) -> Value {
    affinity.as_ref().map(|affinity| json!({"nodeSelectorTerms": list(&affinity.terms, node_term)})).into()
}

pub fn node_preferences(preferences: &[Weighted<NodeTerm>]) -> Value {
    list(preferences, |preferred| json!({"weight": preferred.weight, "preference": node_term(&preferred.term)}))
}

pub fn taints(taints: &[Taint]) -> Value {
    list(
        taints,
        |taint| map! { "key" => taint.key.as_str(), "value" => taint.value.as_str(), "effect" => taint.effect.as_str() },
    )
}

pub fn tolerations(tolerations: &[Toleration]) -> Value {
    list(tolerations, |toleration| {
        let operator = match toleration.operator {
            Tolerance::Equal => "Equal",
            Tolerance::Exists => "Exists",
            Tolerance::Unsimulated(operator) => operator.as_str(),
        };
        map! {
            "key" => toleration.key.as_str(),
            "operator" => operator,
            "value" => toleration.value.as_str(),
            "effect" => toleration.effect.map(Effect::as_str),
            "tolerationSeconds" => toleration.seconds,
        }
    })
}

pub fn disk(disk: &Disk) -> Value {
    let (facts, is_rbd) = (disk.kind.facts(), disk.kind == DiskKind::Rbd);
    let source = map! {
        facts.id_field => disk.id.as_str(),
        "readOnly" => disk.read_only,
        "pool" => is_rbd.then_some(disk.rbd_pool.as_str()),
        "monitors" => names(&disk.rbd_monitors),
    };
    json!({ facts.field: source })
}

pub fn portion(portion: Option<Portion>) -> Value {
    match portion {
        Some(Portion::Count(count)) => count.into(),
        other => Value::from(other.map(|portion| portion.to_string())),
    }
}
