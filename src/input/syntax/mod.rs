//! YAML and JSON as one tree in which every value knows its place.

pub mod block_json;
pub mod block_yaml;
pub mod json;
pub mod yaml;

use std::borrow::Cow;

use crate::model::Place;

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

/// Lists and maps under these keys never matter to scheduling, so large files skip them unread.
pub fn is_skippable(key: &str) -> bool {
    matches!(
        key,
        "env"
            | "envFrom"
            | "command"
            | "args"
            | "livenessProbe"
            | "readinessProbe"
            | "startupProbe"
            | "lifecycle"
            | "securityContext"
            | "volumeMounts"
            | "managedFields"
            | "projected"
            | "addresses"
            | "podIPs"
            | "hostIPs"
            | "lastState"
            | "daemonEndpoints"
            | "imagePullSecrets"
            | "runtimeHandlers"
            | "running"
            | "terminated"
            | "user"
    )
}

/// Leading spaces are half of a dump, so they are counted eight at a time.
fn indentation(line: &str) -> usize {
    let eights = 8 * line.as_bytes().as_chunks::<8>().0.iter().take_while(|&chunk| *chunk == [b' '; 8]).count();
    eights + line.as_bytes()[eights..].iter().take_while(|&&byte| byte == b' ').count()
}

impl<'a> Value<'a> {
    pub fn new(data: Data<'a>, at: Place) -> Self {
        Self { data, at, block: true }
    }

    pub fn plain(text: Cow<'a, str>, at: Place) -> Self {
        let null = matches!(text.as_ref(), "" | "~" | "null" | "Null" | "NULL");
        Self::new(if null { Data::Null } else { Data::Plain(text) }, at)
    }

    /// Of duplicate keys the last counts, as it does for the API server.
    pub fn get(&self, key: &str) -> Option<&Value<'a>> {
        self.entries().iter().rev().find(|entry| entry.0 == key).map(|entry| &entry.1)
    }

    pub fn entries(&self) -> &[(Cow<'a, str>, Value<'a>)] {
        if let Data::Map(entries) = &self.data { entries } else { &[] }
    }

    pub fn items(&self) -> &[Value<'a>] {
        if let Data::List(items) = &self.data { items } else { &[] }
    }

    pub fn text(&self) -> Option<&str> {
        if let Data::Text(text) | Data::Plain(text) = &self.data { Some(text) } else { None }
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.data {
            Data::Null => serde_json::Value::Null,
            Data::Text(text) => text.as_ref().into(),
            Data::Plain(text) => match serde_json::from_str(text) {
                Ok(scalar @ (serde_json::Value::Bool(_) | serde_json::Value::Number(_))) => scalar,
                _ => text.as_ref().into(),
            },
            Data::List(items) => items.iter().map(Self::to_json).collect(),
            Data::Map(entries) => entries.iter().map(|(key, value)| (key.to_string(), value.to_json())).collect(),
        }
    }
}
