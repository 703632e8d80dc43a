//! The output of `-o jsonpath='{.a.b}'`, put back at its path.

use serde_json::{Value, json};

use crate::input::Sightings;
use crate::input::formats::manifest;
use crate::input::segment::command::Command;
use crate::input::segment::lines::Line;
use crate::input::syntax::json;
use crate::input::words::pattern;
use crate::model::*;

pub fn read(line: &Line, command: &Command, into: &mut Sightings) -> Option<Name> {
    let path = pattern!(r#"jsonpath=['"]?\{\.([\w.]+)\}['"]?(?: |$)"#)
        .captures(command.text.contains("jsonpath").then_some(&command.text)?)?;
    let text = line.trimmed().trim_end_matches('%');
    // Up to 1.18 kubectl printed maps as Go does.
    let value = match text.strip_prefix("map[").and_then(|rest| rest.strip_suffix(']')) {
        Some(pairs) => pairs.split(' ').filter_map(|pair| pair.split_once(':')).collect(),
        None => serde_json::from_str(text).ok().or_else(|| (!text.contains(' ')).then(|| Value::from(text)))?,
    };
    let whole = path[1].rsplit('.').take(10).fold(value, |inner, key| json!({ key: inner })).to_string();
    manifest::read(&json::parse(&whole, line.at, false).ok()?.value, None, Form::Fragment, command, into)
}
