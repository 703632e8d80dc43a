//! Carries a change into the user's own text, touching as few lines as it can.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::{Value as Json, json};

use crate::input::syntax::{self, Data, Value};
use crate::model::{Place, *};
use crate::render::manifest::{Revision, yaml};

#[derive(Clone)]
enum Step {
    Key(String),
    /// An item with a name is found by that, since the model may hold only some of the list.
    Item(usize, Option<String>),
}

#[derive(Clone)]
enum Operation {
    Set(Json),
    Remove,
    Append(Json),
}

type Edit = (Vec<Step>, Operation);

/// A text with some objects changed.
pub struct Edited {
    pub text: String,
    /// For each object that was changed where it stands: its first line, and its lines before and after.
    pub in_place: Vec<(u32, String, String)>,
    /// The revisions that were not, by position. Each is added at the end, which supersedes the object.
    pub added: Vec<usize>,
}

/// Edits each object where it stands, if `editable` says that its place is in `text`.
pub fn edit(text: &str, revisions: &[&Revision], editable: impl Fn(Place) -> bool) -> Edited {
    let mut lines: Vec<Cow<str>> = text.lines().map(Cow::from).collect();
    let mut bottom_first: Vec<_> = revisions.iter().enumerate().collect();
    bottom_first.sort_by_key(|(_, revision)| std::cmp::Reverse(revision.at));
    let (mut in_place, mut added) = (Vec::new(), Vec::new());
    for (position, revision) in bottom_first {
        let at = with_braces(&lines, revision.at).unwrap_or(revision.at);
        let range = at.line.saturating_sub(1) as usize..at.end_line as usize;
        let own: Vec<_> = lines
            .get(range.clone())
            .filter(|_| editable(at))
            .into_iter()
            .flatten()
            .map(|line| line.to_string())
            .collect();
        let Some(edited) = edit_object(&own, at, revision) else {
            added.push(position);
            continue;
        };
        let whole = |lines: &[String]| lines.iter().flat_map(|line| [line, "\n"]).collect();
        in_place.push((at.line, whole(&own), whole(&edited)));
        let separator = edited.is_empty() && range.start > 0 && lines[range.start - 1] == "---";
        lines.splice(range.start - usize::from(separator)..range.end, edited.into_iter().map(Cow::from));
    }
    in_place.reverse();
    let written =
        |&position: &usize| revisions[position].after.clone().or_else(|| finished(revisions[position].before.clone()?));
    let text = with_objects(lines.join("\n") + "\n", &added.iter().filter_map(written).collect::<Vec<_>>());
    Edited { text, in_place, added }
}

/// A JSON file stays one value, since kubectl reads no YAML after JSON.
fn with_objects(text: String, objects: &[Json]) -> String {
    if objects.is_empty() {
        return text;
    }
    let Ok(whole @ Json::Object(_)) = serde_json::from_str(&text) else {
        return objects.iter().fold(text, |text, object| text + "---\n" + &yaml(object));
    };
    let mut list =
        if whole["items"].is_array() { whole } else { json!({"apiVersion": "v1", "kind": "List", "items": [whole]}) };
    list["items"].as_array_mut().into_iter().for_each(|items| items.extend_from_slice(objects));
    format!("{list:#}\n")
}

/// A pod that cannot be taken out of the text is marked as finished, which frees its place just the same.
fn finished(mut pod: Json) -> Option<Json> {
    pod.as_object_mut()?.insert("status".into(), json!({"phase": "Succeeded"}));
    Some(pod)
}

/// An item of a JSON list is placed by its keys; this widens that to the lines of its braces.
fn with_braces(lines: &[Cow<str>], at: Place) -> Option<Place> {
    let first = (at.line as usize)
        .checked_sub(2)
        .filter(|&first| !lines.get(first + 1).is_some_and(|own| own.trim_start().starts_with('{')))?;
    let indent = lines.get(first)?.strip_suffix('{').filter(|indent| indent.trim().is_empty())?;
    let length =
        lines[first..].iter().position(|line| line.strip_prefix(indent).is_some_and(|rest| rest.starts_with('}')))?;
    Some(Place { end_line: (first + length + 1) as u32, ..Place::new(at.file, first as u32 + 1, indent.len() + 1) })
}

fn edit_object(own: &[String], at: Place, revision: &Revision) -> Option<Vec<String>> {
    let before = revision.before.as_ref()?;
    // An item of a list starts with its dash.
    let (lead, rest) = own.first()?.split_at_checked(usize::from(at.column).checked_sub(1)?)?;
    let mut lines = own.to_vec();
    lines[0] = format!("{}{rest}", " ".repeat(lead.len()));
    let is_json = rest.starts_with('{');
    let comma = is_json && lines.last_mut()?.ends_with(',') && lines.last_mut()?.pop().is_some();
    let start = Place::new(0, 1, 1);
    let is_manifest = |value: &Value| value.get("kind").and_then(Value::text) == before["kind"].as_str();
    if !lead.trim_matches([' ', '-']).is_empty()
        || !syntax::yaml::parse(&lines.join("\n"), start).is_ok_and(|value| is_manifest(&value))
    {
        return None;
    }
    let Some(after) = &revision.after else { return (comma || !is_json).then(Vec::new) };
    let mut edits = Vec::new();
    compare(&mut Vec::new(), before, after, &mut edits);
    for edit in &edits {
        let text = lines.join("\n");
        let (range, replacement) = splice(&lines, &syntax::yaml::parse(&text, start).ok()?, edit)?;
        lines.splice(range, replacement);
    }
    lines[0] = format!("{lead}{}", lines.first()?.get(lead.len()..)?);
    lines.last_mut()?.extend(comma.then_some(','));
    Some(lines)
}

fn compare(path: &mut Vec<Step>, before: &Json, after: &Json, edits: &mut Vec<Edit>) {
    let mut descend = |step: Step, visit: &dyn Fn(&mut Vec<Step>, &mut Vec<Edit>)| {
        path.push(step);
        visit(path, edits);
        path.pop();
    };
    let emit = |operation: Operation| {
        move |path: &mut Vec<Step>, edits: &mut Vec<Edit>| edits.push((path.clone(), operation.clone()))
    };
    match (before, after) {
        _ if before == after => {}
        (Json::Object(old), Json::Object(new)) => {
            for (key, value) in new.iter().filter(|entry| entry.0 != OWN_KEY) {
                match old.get(key) {
                    Some(known) => descend(Step::Key(key.clone()), &|path, edits| compare(path, known, value, edits)),
                    // The text may hold more under this key than the model does.
                    None if value.as_object().is_some_and(|map| !map.is_empty()) => {
                        descend(Step::Key(key.clone()), &|path, edits| compare(path, &json!({}), value, edits));
                    }
                    None => descend(Step::Key(key.clone()), &emit(Operation::Set(value.clone()))),
                }
            }
            for (key, value) in old.iter().filter(|entry| !new.contains_key(entry.0) && entry.0 != OWN_KEY) {
                if ["spec", "annotations", "resources", "status"].contains(&key.as_str()) {
                    descend(Step::Key(key.clone()), &|path, edits| compare(path, value, &json!({}), edits));
                } else {
                    descend(Step::Key(key.clone()), &emit(Operation::Remove));
                }
            }
        }
        (Json::Array(old), Json::Array(new)) if old.len() == new.len() => {
            (0..old.len()).for_each(|i| descend(item(old, i), &|path, edits| compare(path, &old[i], &new[i], edits)));
        }
        (Json::Array(old), Json::Array(new)) if new.starts_with(old) => {
            edits.extend(new[old.len()..].iter().map(|item| (path.clone(), Operation::Append(item.clone()))));
        }
        (Json::Array(old), Json::Array(new)) if old.iter().filter(|item| new.contains(item)).eq(new) => {
            (0..old.len())
                .rev()
                .filter(|&i| !new.contains(&old[i]))
                .for_each(|i| descend(item(old, i), &emit(Operation::Remove)));
        }
        _ => edits.push((path.clone(), Operation::Set(after.clone()))),
    }
}

fn item(items: &[Json], position: usize) -> Step {
    Step::Item(position, items[position]["name"].as_str().map(String::from))
}

fn span(value: &Value) -> Range<usize> {
    value.at.line as usize - 1..value.at.end_line as usize
}

/// `value` as YAML, whose first line starts with `lead` and whose others line up under that.
fn indented(lead: &str, value: &Json) -> Vec<String> {
    let blank = " ".repeat(lead.len());
    yaml(value)
        .lines()
        .enumerate()
        .map(|(nth, line)| format!("{}{line}", if nth == 0 { lead } else { &blank }))
        .collect()
}

/// The lines to replace for one edit, and their replacement.
fn splice(lines: &[String], root: &Value, (path, operation): &Edit) -> Option<(Range<usize>, Vec<String>)> {
    let lead = |value: &Value| lines.get(span(value).start)?.get(..usize::from(value.at.column).checked_sub(1)?);
    let mut chain = vec![root];
    for step in path {
        let parent = chain[chain.len() - 1];
        let child = match step {
            Step::Key(key) => parent.get(key),
            Step::Item(position, name) => {
                let named = parent
                    .items()
                    .iter()
                    .find(|item| name.is_some() && item.get("name").and_then(Value::text) == name.as_deref());
                named.or(parent.items().get(*position))
            }
        };
        let Some(child) = child.filter(|_| parent.block) else { break };
        chain.push(child);
    }
    let (depth, value) = (chain.len() - 1, chain[chain.len() - 1]);
    let rewritten = |depth: usize| {
        let mut whole = chain[depth].to_json();
        apply(&mut whole, &path[depth..], operation)?;
        let lead = lead(chain[depth])?;
        let replacement = match depth.checked_sub(1).map(|last| &path[last]) {
            Some(Step::Key(key)) => indented(lead, &json!({ key: whole })),
            None if !root.block => {
                serde_json::to_string_pretty(&whole).ok()?.lines().map(|line| format!("{lead}{line}")).collect()
            }
            _ => indented(lead, &whole),
        };
        Some((span(chain[depth]), replacement))
    };
    match (operation, &path[depth..], &value.data) {
        (Operation::Remove, [], _) => {
            let parent = chain[depth.checked_sub(1)?];
            let shares_line = matches!(path[depth - 1], Step::Key(_)) && lead(value)?.contains('-');
            if parent.entries().len() + parent.items().len() == 1 || shares_line {
                rewritten(depth - 1)
            } else {
                Some((span(value), Vec::new()))
            }
        }
        (Operation::Set(_), [], Data::Plain(_) | Data::Text(_)) => {
            let (range, mut replacement) = rewritten(depth)?;
            if let ([old], [new]) = (&lines[range.clone()], &mut replacement[..]) {
                new.push_str(old.find(" #").map_or("", |comment| &old[old[..comment].trim_end().len()..]));
            }
            Some((range, replacement))
        }
        (Operation::Append(item), [], Data::List(items)) if value.block => {
            let dash = lead(items.first()?).filter(|lead| lead.trim() == "-")?;
            Some((span(value).end..span(value).end, indented(dash, item)))
        }
        (Operation::Remove, [_, ..], _) if value.block => Some((0..0, Vec::new())),
        (_, rest @ [Step::Key(_), ..], Data::Map(entries)) if value.block => {
            let mut addition = Json::Null;
            apply(&mut addition, rest, operation)?;
            Some((span(value).end..span(value).end, indented(&" ".repeat(lead(&entries.first()?.1)?.len()), &addition)))
        }
        _ => rewritten(depth),
    }
}

fn apply(value: &mut Json, path: &[Step], operation: &Operation) -> Option<()> {
    if value.is_null() && matches!(path.first(), Some(Step::Key(_))) {
        *value = json!({});
    }
    match (path, operation) {
        ([], Operation::Set(new)) => *value = new.clone(),
        ([], Operation::Append(item)) if value.is_null() => *value = json!([item]),
        ([], Operation::Append(item)) => value.as_array_mut()?.push(item.clone()),
        ([], Operation::Remove) => return None,
        ([Step::Key(key)], Operation::Remove) => drop(value.as_object_mut()?.shift_remove(key)),
        ([Step::Item(position, _)], Operation::Remove) => {
            drop(value.as_array_mut().filter(|items| *position < items.len())?.remove(*position))
        }
        ([Step::Key(key), rest @ ..], _) => {
            apply(value.as_object_mut()?.entry(key).or_insert(Json::Null), rest, operation)?
        }
        ([Step::Item(position, _), rest @ ..], _) => apply(value.get_mut(*position)?, rest, operation)?,
    }
    Some(())
}
