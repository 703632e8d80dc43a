//! YAML and JSON in the middle of other text.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::input::fields::field::UNRENDERED;
use crate::input::formats::manifest;
use crate::input::segment::command::Command;
use crate::input::segment::lines::{Line, indent};
use crate::input::syntax::{SyntaxError, json, yaml};
use crate::input::words::{key_of, pattern};
use crate::input::{Sightings, note_syntax_error};
use crate::limits;
use crate::model::*;

/// How often a broken block is cut back before it is given up.
const MOST_RETRIES: usize = 4;
/// The lines after an error are tried as a block of their own, unless there are so many that it would take too long.
const LONGEST_RESCANNED: usize = 300;

/// How many lines from the first look like one YAML document.
fn yaml_extent(lines: &[Line]) -> usize {
    let (floor, mut length, mut top_keys) = (lines[0].indent(), 0, FxHashSet::default());
    for (position, line) in lines.iter().enumerate() {
        let text = line.trimmed();
        if position > 0 && line.after_fence || text.starts_with("---") {
            break;
        }
        if text.is_empty()
            || text.starts_with('#') && Command::parse(text, line.at).is_none()
            || line.is_gap()
            || text.starts_with("{{")
        {
            continue;
        }
        let key = key_of(text).map(|entry| entry.0).filter(|_| !text.starts_with('-'));
        if line.indent() <= floor {
            let follows_blank = position > length;
            let is_item = text.starts_with("- ") && (!follows_blank || key_of(text).is_some());
            let is_sentence = key_of(text)
                .is_some_and(|(_, rest)| rest.split(' ').count() > 4 && !rest.starts_with(['\'', '"', '[', '{']));
            let repeats =
                key.is_some_and(|key| top_keys.contains(&key)) || key == Some("apiVersion") && top_keys.len() > 1;
            // A block cut from the middle of a document ends where its parent's next key stands.
            if key.is_none() && !is_item || repeats || follows_blank && is_sentence || line.indent() < floor {
                break;
            }
            top_keys.extend(key);
        }
        length = position + 1;
    }
    length
}

/// Reads a YAML block that starts on the first line. Returns its length in lines and what it was.
pub fn read_yaml(lines: &[Line], command: &Command, into: &mut Sightings) -> Option<(usize, Option<Name>)> {
    key_of(lines[0].head())?;
    let block = &lines[..yaml_extent(lines)];
    let is_whole = |line: &Line| !line.is_gap() && !line.trimmed().starts_with("{{");
    let trailing_gap = lines.get(block.len()).is_some_and(Line::is_gap);
    let has_kind = block.iter().any(|line| {
        key_of(line.head()).is_some_and(|entry| entry.0 == "kind") && line.indent() <= block[0].indent() + 2
    });
    let form = if block.iter().all(is_whole) && !trailing_gap { Form::Manifest } else { Form::Fragment };
    let render = |line: &Line| match line.text.contains("{{") {
        _ if !is_whole(line) => String::new(),
        true => pattern!(r"\{\{.*?\}\}").replace_all(line.head(), UNRENDERED).into_owned(),
        false => line.text.to_string(),
    };
    let document = Document { texts: block.iter().map(render).collect(), at: block[0].at, form, has_kind };
    let takes_block = has_kind || block.len() > LONGEST_RESCANNED;
    match document.read(command, into) {
        Some((length, what)) => Some((if takes_block { block.len() } else { length.max(1) }, what)),
        None => takes_block.then_some((block.len(), None)),
    }
}

struct Document {
    texts: Vec<String>,
    at: Place,
    form: Form,
    has_kind: bool,
}

impl Document {
    /// Reads as far as the first error. Returns the number of lines that were read, and what they were.
    fn read(mut self, command: &Command, into: &mut Sightings) -> Option<(usize, Option<Name>)> {
        let mut first_error = None::<SyntaxError>;
        for attempt in 0..MOST_RETRIES {
            let text = self.texts.join("\n");
            match yaml::parse(&text, self.at) {
                Ok(value) => {
                    let cluster = &into.found.cluster;
                    let before = (cluster.pods.len(), cluster.nodes.len(), cluster.workloads.len());
                    let what = manifest::read(&value, self.form, command, into);
                    if let Some(error) = first_error.filter(|_| self.has_kind || what.is_some()) {
                        note_syntax_error(&into.notes, &error);
                        mark_damaged(&mut into.found.cluster, before);
                    }
                    return Some((self.texts.len(), what));
                }
                Err(_) if attempt == 0 && self.read_broken_items(command, into) => {}
                Err(error) => {
                    let broken = error.at.line.saturating_sub(self.at.line) as usize;
                    self.texts.truncate(broken.min(self.texts.len().saturating_sub(1)));
                    (self.form, first_error) = (Form::Fragment, first_error.or(Some(error)));
                }
            }
        }
        first_error.iter().filter(|_| self.has_kind).for_each(|error| note_syntax_error(&into.notes, error));
        None
    }

    /// Reads each broken item of a `List` by itself and blanks it, so that it does not cost the items after it.
    fn read_broken_items(&mut self, command: &Command, into: &mut Sightings) -> bool {
        let mut is_changed = false;
        for lines in self.items() {
            let mut texts = self.texts[lines.clone()].to_vec();
            texts[0] = texts[0].replacen('-', " ", 1);
            let at = Place::new(self.at.file, self.at.line + lines.start as u32, self.at.column as usize);
            if yaml::parse(&texts.join("\n"), at).is_err() {
                Self { texts, at, form: self.form, has_kind: true }.read(command, into);
                self.texts[lines].iter_mut().for_each(String::clear);
                is_changed = true;
            }
        }
        is_changed
    }

    /// The lines of each entry under a leftmost `items:`.
    fn items(&self) -> Vec<Range<usize>> {
        let (mut items, mut floor) = (Vec::<Range<usize>>::new(), None);
        let lines = self.texts.iter().enumerate().skip_while(|(_, text)| text.trim_end() != "items:").skip(1);
        for (nth, text) in lines.filter(|(_, text)| !text.trim().is_empty() && !text.trim_start().starts_with('#')) {
            let floor = *floor.get_or_insert(indent(text));
            match items.last_mut() {
                Some(item) if indent(text) > floor => item.end = nth + 1,
                _ if indent(text) == floor && text.trim_start().starts_with("- ") => items.push(nth..nth + 1),
                _ => break,
            }
        }
        items
    }
}

/// Marks what was read after the lists had these lengths.
fn mark_damaged(cluster: &mut Cluster, (pods, nodes, workloads): (usize, usize, usize)) {
    cluster.pods[pods..].iter_mut().for_each(|pod| Rc::make_mut(pod).meta.damaged = true);
    cluster.nodes[nodes..].iter_mut().for_each(|node| Rc::make_mut(node).meta.damaged = true);
    cluster.workloads[workloads..].iter_mut().for_each(|workload| Rc::make_mut(workload).meta.damaged = true);
}

/// Reads a JSON value, or one `"key": value` entry, that starts on the first line.
pub fn read_json(lines: &[Line], command: &Command, into: &mut Sightings) -> Option<(usize, Option<Name>)> {
    let first = lines[0].trimmed();
    let is_entry = first.starts_with('"') && first.ends_with(['{', '[']);
    (is_entry || first.starts_with(['{', '[']) && !first.starts_with("{{")).then_some(())?;
    let (mut text, mut depth) = (String::from(if is_entry { "{" } else { "" }), 0i64);
    let (mut length, mut form) = (0, Form::Manifest);
    for line in lines {
        if length > 0
            && (line.after_fence
                || !line.is_blank()
                    && !line.is_gap()
                    && !line.trimmed().starts_with(['"', '{', '}', '[', ']'])
                    && line.indent() == 0)
        {
            break;
        }
        if line.is_gap() {
            form = Form::Fragment;
        } else {
            text.push_str(&line.text);
            depth += nesting_change(&line.text);
        }
        text.push('\n');
        length += 1;
        if depth <= 0 || depth > limits::NESTING as i64 {
            break;
        }
    }
    let text = if is_entry { format!("{}}}", text.trim_end().trim_end_matches(',')) } else { text };
    // YAML takes the trailing commas and comments that people leave in JSON.
    let parsed = json::parse(&text, lines[0].at, false)
        .map(|parsed| parsed.value)
        .or_else(|failure| yaml::parse(&text, lines[0].at).map_err(|_| failure));
    match parsed {
        Ok(value) => Some((length, manifest::read(&value, form, command, into))),
        Err(json::Failure::Broken(error) | json::Failure::Unfinished(error)) => {
            if text.contains("\"apiVersion\"") {
                note_syntax_error(&into.notes, &error);
            }
            let is_one_object = text.contains("\"apiVersion\"") && !text.contains("\"items\"");
            Some((if is_one_object || depth > limits::NESTING as i64 { length } else { 1 }, None))
        }
    }
}

fn nesting_change(line: &str) -> i64 {
    let outside_strings = line.replace("\\\\", "").replace("\\\"", "").split('"').step_by(2).collect::<String>();
    outside_strings.matches(['{', '[']).count() as i64 - outside_strings.matches(['}', ']']).count() as i64
}
