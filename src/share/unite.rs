//! What was kept for each of several diagnoses, as one list of objects.

use rustc_hash::FxHashMap;
use serde_json::Value;

pub fn unite(lists: Vec<Vec<Value>>) -> Vec<Value> {
    let (mut all, mut positions) = (Vec::<Value>::new(), FxHashMap::default());
    for (list, object) in
        lists.into_iter().enumerate().flat_map(|(nth, list)| list.into_iter().map(move |own| (nth, own)))
    {
        let identity = match &object["metadata"] {
            named if named["name"].is_string() => {
                format!("{} {} {}", object["kind"], named["namespace"], named["name"])
            }
            _ => object.to_string(),
        };
        match *positions.entry(identity).or_insert(all.len()) {
            known if list > 0 && known < all.len() => add(&mut all[known], object),
            _ => all.push(object),
        }
    }
    all
}

/// Both are parts of the same original, so they never contradict each other.
fn add(kept: &mut Value, more: Value) {
    match (kept, more) {
        (Value::Object(kept), Value::Object(more)) => {
            more.into_iter().for_each(|(key, value)| add(kept.entry(key).or_insert(Value::Null), value))
        }
        (Value::Array(kept), Value::Array(more)) if kept.len() == more.len() => {
            kept.iter_mut().zip(more).for_each(|(kept, more)| add(kept, more))
        }
        (Value::Array(kept), Value::Array(more)) if kept.len() < more.len() => *kept = more,
        (kept @ Value::Null, more) => *kept = more,
        _ => {}
    }
}
