//! Replaces names and label values word by word, so that equal names stay equal and a pod still starts with its owner's name.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

/// Fields that hold a name, or a list or map of them.
const NAMING: &[&str] = &[
    "name",
    "namespace",
    "namespaces",
    "nodeName",
    "nominatedNodeName",
    "claimName",
    "volumeName",
    "persistentVolumeName",
    "storageClassName",
    "priorityClassName",
    "runtimeClassName",
    "schedulerName",
    "resourceClaimName",
    "resourceClaimTemplateName",
    "image",
    "reference",
    "names",
    "labels",
    "matchLabels",
    "nodeSelector",
    "values",
    "value",
    "nodeID",
    "pool",
    "detail",
];
/// Kinds whose names are Kubernetes' own, or are referred to inside expressions.
const PUBLIC_KINDS: [&str; 2] = ["CSIDriver", "DeviceClass"];
const PUBLIC_FIELDS: [&str; 7] =
    ["plugins", "drivers", "scoringStrategy", "devices", "schedulingGates", "scopeSelector", "pluginConfig"];
/// Words that carry meaning for the scheduler and give nothing away.
const PUBLIC_WORDS: [&str; 18] = [
    "default",
    "scheduler",
    "kube",
    "system",
    "cluster",
    "node",
    "critical",
    "true",
    "false",
    "linux",
    "windows",
    "amd64",
    "arm64",
    "latest",
    "new",
    "volume",
    "hidden",
    "yes",
];

#[derive(Default)]
struct Pseudonyms {
    words: FxHashMap<String, String>,
    whole: FxHashSet<String>,
}

impl Pseudonyms {
    fn word(&mut self, word: &str) -> String {
        if word.is_empty()
            || PUBLIC_WORDS.contains(&word)
            || word.len() < 3 && word.parse::<u8>().is_ok()
            || crate::model::Quantity::parse(word).is_some() && word.ends_with('i')
        {
            return word.into();
        }
        let next = format!("x{}", self.words.len() + 1);
        self.words.entry(word.into()).or_insert(next).clone()
    }

    fn name(&mut self, text: &str) -> String {
        // Small numbers may be compared with `Gt` and `Lt`; large ones may be account numbers.
        if text.parse::<i16>().is_ok() {
            return text.into();
        }
        self.whole.insert(text.into());
        let part = |part: &str| {
            let word = part.trim_end_matches(|c: char| !c.is_alphanumeric());
            self.word(word) + &part[word.len()..]
        };
        text.split_inclusive(|c: char| !c.is_alphanumeric()).map(part).collect()
    }

    fn walk(&mut self, value: &mut Value, naming: bool) {
        match value {
            Value::String(text) if naming => *text = self.name(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.walk(item, naming)),
            Value::Object(map) => {
                for (key, inner) in map.iter_mut() {
                    match inner {
                        Value::String(list) if key.ends_with("node-selector") || key == "defaultNodeSelector" => {
                            let pairs = list.split(',').filter_map(|pair| pair.split_once('='));
                            *list = pairs
                                .map(|(key, value)| format!("{key}={}", self.name(value)))
                                .collect::<Vec<_>>()
                                .join(",");
                        }
                        Value::String(json) if key.contains("olerations") => {
                            let mut tolerations = serde_json::from_str(json).unwrap_or_default();
                            self.walk(&mut tolerations, false);
                            *json = tolerations.to_string();
                        }
                        Value::String(_) => {
                            self.walk(inner, naming || NAMING.contains(&key.as_str()) || key.ends_with("selected-node"))
                        }
                        _ if key == "pluginConfig" => inner
                            .as_array_mut()
                            .into_iter()
                            .flatten()
                            .for_each(|entry| self.walk(&mut entry["args"]["addedAffinity"], false)),
                        _ if PUBLIC_FIELDS.contains(&key.as_str()) => self.public(inner),
                        _ => {
                            let is_flat = inner.as_object().is_none_or(|map| map.values().all(Value::is_string));
                            self.walk(inner, is_flat && (NAMING.contains(&key.as_str()) || key == "selector"));
                        }
                    }
                }
            }
            _ => {}
        }
    }

    /// Keeps the field's own vocabulary, but not the nodes, pools and classes that it mentions.
    fn public(&mut self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.public(item)),
            Value::Object(map) => map.iter_mut().for_each(|(key, inner)| {
                if ["pool", "nodeID", "values"].contains(&key.as_str()) {
                    self.walk(inner, true)
                } else {
                    self.public(inner)
                }
            }),
            _ => {}
        }
    }

    /// In a message, what is quoted or is a known name with a dash, dot or digit in it.
    fn message(&mut self, text: &str) -> String {
        let is_part = |c: char| c.is_alphanumeric() || "-._/".contains(c);
        let (mut replaced, mut rest) = (String::new(), text);
        while let Some(start) = rest.find(is_part) {
            let length = rest[start..].find(|c| !is_part(c)).unwrap_or(rest.len() - start);
            let word = rest[start..start + length].trim_end_matches('.');
            replaced.push_str(&rest[..start]);
            let after = &rest[start + word.len()..];
            let is_set_apart = after.starts_with('}')
                || replaced.ends_with('"')
                    && after.starts_with('"')
                    && !replaced.ends_with("kind \"")
                    && !replaced.ends_with("version \"");
            let is_known = word.split('/').any(|part| {
                self.whole.contains(part)
                    && (part.contains(['-', '.'])
                        || replaced.ends_with("quota: ")
                        || word.contains('/') && !word.contains('.'))
            });
            replaced.push_str(&if is_set_apart || is_known { self.name(word) } else { word.into() });
            replaced.push_str(&rest[start + word.len()..start + length]);
            rest = &rest[start + length..];
        }
        replaced + rest
    }
}

/// `question` holds names too. `details` are the names that the events mention.
pub fn anonymise(objects: &mut [Value], question: &mut Value, details: &[&str]) {
    let mut pseudonyms =
        Pseudonyms { whole: details.iter().map(|detail| (*detail).to_owned()).collect(), ..Pseudonyms::default() };
    for object in objects.iter_mut().filter(|object| !PUBLIC_KINDS.iter().any(|kind| object["kind"] == *kind)) {
        pseudonyms.walk(object, false);
    }
    for message in objects.iter_mut().filter_map(|object| object.get_mut("message")) {
        *message = pseudonyms.message(message.as_str().unwrap_or_default()).into();
    }
    question.get_mut("pod").into_iter().for_each(|pod| pseudonyms.walk(pod, true));
    for change in
        question.get_mut("what_if").and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_object_mut)
    {
        for (key, value) in change.iter_mut() {
            match value {
                Value::String(demand) if key == "demand" => {
                    let (kind, detail) = demand.split_once(' ').unwrap_or((demand, ""));
                    let replace = |part: &str| {
                        let word = part.trim_end_matches(['=', ':', ',', ' ', ')', '(']);
                        if pseudonyms.whole.contains(word) && !part.ends_with('=') && kind != "label" {
                            pseudonyms.name(word) + &part[word.len()..]
                        } else {
                            part.into()
                        }
                    };
                    *demand = format!(
                        "{kind} {}",
                        detail.split_inclusive(['=', ':', ',', ' ', ')', '(']).map(replace).collect::<String>()
                    )
                    .trim_end()
                    .into();
                }
                _ => pseudonyms.walk(value, ["node", "pod", "like"].contains(&key.as_str())),
            }
        }
    }
}
