//! An answer as a list of objects, read as strictly as `kubectl apply` would.

use serde_json::Value;

use crate::explain::lesson::{Address, Fault};
use crate::input::mistake_by_hand;
use crate::input::syntax::yaml;
use crate::limits;
use crate::model::Place;

const GLOBAL_KINDS: [&str; 7] =
    ["Node", "Namespace", "NodePool", "PersistentVolume", "PriorityClass", "RuntimeClass", "StorageClass"];

pub fn address(object: &Value) -> Address {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let (metadata, kind) = (&object["metadata"], text(&object["kind"]));
    // The API server ignores the namespace of these.
    let is_global = GLOBAL_KINDS.contains(&kind.as_str());
    let namespace = Some(text(&metadata["namespace"])).filter(|own| own != "default" && !is_global).unwrap_or_default();
    Address { kind, namespace, name: text(&metadata["name"]) }
}

pub fn find<'a>(objects: &'a [Value], wanted: &Address) -> Option<&'a Value> {
    objects.iter().find(|object| address(object) == *wanted)
}

pub fn parse(text: &str) -> Result<Vec<Value>, Fault> {
    let mut objects = Vec::new();
    for (line, document) in documents(text) {
        let value = yaml::parse(&document, Place::new(0, line, 1)).map_err(|error| Fault::NoObject(error.at.line))?;
        let items = value.get("items").filter(|_| value.get("kind").and_then(|kind| kind.text()) == Some("List"));
        for item in items.map_or(std::slice::from_ref(&value), |items| items.items()) {
            let object = item.to_json();
            let own = address(&object);
            let lacks_name = object["metadata"]["name"].is_null() || object["metadata"]["name"] == "";
            if own.kind.is_empty() || lacks_name || !object["apiVersion"].is_string() {
                return Err(Fault::NoObject(line));
            }
            if find(&objects, &own).is_some() {
                return Err(Fault::Twice(own));
            }
            mistake_by_hand(item).map_or(Ok(()), |note| Err(Fault::Invalid(note)))?;
            if own.name.is_empty() {
                return Err(Fault::NoObject(line));
            }
            objects.push(object);
        }
    }
    if objects.len() > limits::LESSON_OBJECTS { Err(Fault::TooLarge) } else { Ok(objects) }
}

/// Each with its first line that is neither blank nor a comment.
fn documents(text: &str) -> Vec<(u32, String)> {
    let (mut all, mut is_open) = (Vec::<(u32, String)>::new(), false);
    let is_void = |text: &str| text.trim().is_empty() || text.trim_start().starts_with('#');
    for (number, line) in (1..).zip(text.lines()) {
        match all.last_mut().filter(|_| is_open) {
            _ if line.strip_prefix("---").is_some_and(is_void) => is_open = false,
            Some((_, document)) => document.extend([line, "\n"]),
            None if is_void(line) => {}
            None => {
                all.push((number, format!("{line}\n")));
                is_open = true;
            }
        }
    }
    all
}
