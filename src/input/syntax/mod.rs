//! YAML and JSON as one tree in which every value knows its place.

mod block_json;
mod block_yaml;
pub mod described;
pub mod json;
pub mod search;
pub mod yaml;

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::model::{OWN_KEY, Place};

#[derive(Clone, Debug)]
pub struct Value<'a> {
    pub data: Data<'a>,
    /// For an entry of a map, from its key to the end of its value.
    pub at: Place,
    /// Written in block style, line by line, so that its parts can be edited in place.
    pub block: bool,
}

#[derive(Clone, Debug)]
pub enum Data<'a> {
    Null,
    /// Quoted.
    Text(Cow<'a, str>),
    /// Unquoted: a number, a boolean or a word.
    Plain(Cow<'a, str>),
    List(Vec<Value<'a>>),
    Map(Vec<(Cow<'a, str>, Value<'a>)>),
}

pub struct SyntaxError {
    pub at: Place,
    pub problem: String,
}

/// Lists and maps under these keys never matter to scheduling, so objects from a cluster are read without them.
pub fn is_skippable(key: &str) -> bool {
    matches!(
        key.as_bytes(),
        b"env"
            | b"envFrom"
            | b"command"
            | b"args"
            | b"livenessProbe"
            | b"readinessProbe"
            | b"startupProbe"
            | b"lifecycle"
            | b"securityContext"
            | b"volumeMounts"
            | b"managedFields"
            | b"projected"
            | b"addresses"
            | b"podIPs"
            | b"hostIPs"
            | b"lastState"
            | b"daemonEndpoints"
            | b"imagePullSecrets"
            | b"runtimeHandlers"
            | b"running"
            | b"terminated"
            | b"user"
    )
}

#[inline(always)]
fn is_last_applied(key: &str) -> bool {
    const ENDING: &str = "last-applied-configuration";
    key.len() >= ENDING.len() && key.ends_with(ENDING)
}

/// Keys of one length nearly always differ in their first byte, which saves a call to `memcmp`.
#[inline(always)]
fn is_same(one: &str, other: &str) -> bool {
    one.len() == other.len() && one.as_bytes().first() == other.as_bytes().first() && one == other
}

/// Leading spaces are half of a dump, so they are counted eight at a time.
pub fn indentation(line: &str) -> usize {
    let eights = 8 * line.as_bytes().as_chunks::<8>().0.iter().take_while(|&chunk| *chunk == [b' '; 8]).count();
    eights + line.as_bytes()[eights..].iter().take_while(|&&byte| byte == b' ').count()
}

/// What has yet to be applied is read in full, since any part of it may hold a mistake.
fn is_from_cluster(value: &Value) -> bool {
    let object = value.items().last().unwrap_or(value);
    object.get("status").is_some_and(|status| !status.entries().is_empty())
        || object.get("metadata").is_some_and(|metadata| metadata.get("uid").is_some())
        || object.get(OWN_KEY).is_some()
}

/// A manifest may be applied to it, and whether that starts a rollout depends on all of its template.
fn may_be_updated(value: &Value) -> bool {
    let object = value.items().last().unwrap_or(value);
    let is_made_by_another = object.get("metadata").is_some_and(|metadata| metadata.get("ownerReferences").is_some());
    !is_made_by_another
        && object.get("spec").is_some_and(|spec| spec.get("template").is_some())
        && object.get("kind").and_then(Value::text) != Some("ReplicaSet")
}

/// The cluster autoscaler's limits are in its command line.
fn needs_every_field(value: &Value) -> bool {
    let own = value.items().last().unwrap_or(value).get("metadata").and_then(|metadata| metadata.get("name")?.text());
    may_be_updated(value) || own.is_some_and(|own| own.contains("cluster-autoscaler"))
}

/// A YAML document, unless it is broken, shortened or a template.
pub fn whole_yaml(text: &str, at: Place) -> Option<Value<'_>> {
    let skimmed = block_yaml::parse(text, at, true).filter(is_from_cluster);
    let skimmed =
        skimmed.and_then(|own| if needs_every_field(&own) { block_yaml::parse(text, at, false) } else { Some(own) });
    skimmed.or_else(|| whole_yaml_after(text, 0, at)).filter(|_| !is_shortened(text))
}

/// The same, for text whose first lines are there only for their anchors.
pub fn whole_yaml_after(text: &str, borrowed_lines: usize, at: Place) -> Option<Value<'_>> {
    yaml::parse_after(text, borrowed_lines, at).ok().filter(|value| !has_template(value))
}

/// The JSON value that `text` starts with.
pub fn json_object(text: &str, at: Place) -> Result<json::Parsed<'_>, json::Failure> {
    let skimmed = block_json::parse(text, at, true).map_or_else(|| json::parse(text, at, true), Ok)?;
    if is_from_cluster(&skimmed.value) && !needs_every_field(&skimmed.value) {
        Ok(skimmed)
    } else {
        json::parse(text, at, false)
    }
}

/// An unquoted whole number as kubectl reads it, by YAML 1.1: `0x10`, `020` and `1_6` are all 16.
pub fn integer(text: &str) -> Option<i64> {
    let text = text.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c)).then(|| text.replace('_', ""))?;
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (radix, digits) = [("0x", 16), ("0X", 16), ("0o", 8), ("0b", 2), ("0", 8)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((radix, unsigned.strip_prefix(prefix).filter(|rest| !rest.is_empty())?)))
        .unwrap_or((10, unsigned));
    let whole = i64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with(['+', '-']))?;
    Some(if text.starts_with('-') { -whole } else { whole })
}

fn is_shortened(text: &str) -> bool {
    let is_gap = |line: &str| matches!(line.trim(), "..." | "…" | "# ...");
    static DOTS: LazyLock<[Finder; 2]> = LazyLock::new(|| ["...", "…"].map(Finder::new));
    DOTS.iter().any(|dots| dots.find(text.as_bytes()).is_some())
        && text.lines().any(is_gap)
        && !text.trim_end().ends_with("\n...")
}

/// YAML takes `{{ x }}` for a map whose key is a map, which the tree holds under an empty key.
fn has_template(value: &Value) -> bool {
    value.entries().iter().any(|(key, inner)| key.is_empty() || has_template(inner))
        || value.items().iter().any(has_template)
}

impl<'a> Value<'a> {
    pub fn new(data: Data<'a>, at: Place) -> Self {
        Self { data, at, block: true }
    }

    pub fn plain(text: Cow<'a, str>, at: Place) -> Self {
        let null = matches!(text.as_bytes(), b"" | b"~" | b"null" | b"Null" | b"NULL");
        Self::new(if null { Data::Null } else { Data::Plain(text) }, at)
    }

    /// Of duplicate keys the last counts, as it does for the API server.
    pub fn get(&self, key: &str) -> Option<&Value<'a>> {
        let Data::Map(entries) = &self.data else { return None };
        let mut position = entries.len();
        // A plain loop, since the page is compiled for size and would call a closure for each entry.
        while position > 0 {
            position -= 1;
            let (own, value) = &entries[position];
            if is_same(own, key) {
                return Some(value);
            }
        }
        None
    }

    pub fn entries(&self) -> &[(Cow<'a, str>, Value<'a>)] {
        if let Data::Map(entries) = &self.data { entries } else { &[] }
    }

    pub fn items(&self) -> &[Value<'a>] {
        if let Data::List(items) = &self.data { items } else { &[] }
    }

    pub fn to_static(&self) -> Value<'static> {
        let data = match &self.data {
            Data::Null => Data::Null,
            Data::Text(text) => Data::Text(text.to_string().into()),
            Data::Plain(text) => Data::Plain(text.to_string().into()),
            Data::List(items) => Data::List(items.iter().map(Self::to_static).collect()),
            Data::Map(entries) => {
                Data::Map(entries.iter().map(|(key, value)| (key.to_string().into(), value.to_static())).collect())
            }
        };
        Value { data, at: self.at, block: self.block }
    }

    pub fn into_last_item(self) -> Option<Self> {
        if let Data::List(mut items) = self.data { items.pop() } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Data::Text(text) | Data::Plain(text) = &self.data { Some(text) } else { None }
    }

    /// The decimal digits of an unquoted whole number that is written in another way.
    pub fn respelt_integer(&self) -> Option<String> {
        let Data::Plain(text) = &self.data else { return None };
        (text.len() > 1 && text.starts_with('0') || text.contains('_')).then(|| Some(integer(text)?.to_string()))?
    }

    /// The same, also for `3.0` and `1e+09`, which tools write that pass numbers through a float and kubectl accepts.
    pub fn respelt_count(&self) -> Option<String> {
        let Data::Plain(text) = &self.data else { return None };
        let float = || text.contains(['.', 'e', 'E']).then(|| text.parse::<f64>().ok())?;
        self.respelt_integer().or_else(|| float().filter(|own| own.fract() == 0.0).map(|own| own.to_string()))
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.data {
            Data::Null => serde_json::Value::Null,
            Data::Text(text) => text.as_ref().into(),
            Data::Plain(text) => match serde_json::from_str(self.respelt_integer().as_deref().unwrap_or(text)) {
                Ok(scalar @ (serde_json::Value::Bool(_) | serde_json::Value::Number(_))) => scalar,
                _ => text.as_ref().into(),
            },
            Data::List(items) => items.iter().map(Self::to_json).collect(),
            Data::Map(entries) => entries.iter().map(|(key, value)| (key.to_string(), value.to_json())).collect(),
        }
    }
}
