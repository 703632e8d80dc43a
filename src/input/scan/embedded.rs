//! YAML and JSON in the middle of other text.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::input::Sightings;
use crate::input::fields::field::UNRENDERED;
use crate::input::formats::manifest;
use crate::input::segment::command::Command;
use crate::input::segment::lines::Line;
use crate::input::syntax::{SyntaxError, json, yaml};
use crate::input::words::{key_of, pattern};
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
    let has_kind = block.iter().any(|line| {
        key_of(line.head()).is_some_and(|entry| entry.0 == "kind") && line.indent() <= block[0].indent() + 2
    });
    let is_whole = block.iter().all(is_whole) && !lines.get(block.len()).is_some_and(Line::is_gap);
    let form = if is_whole { Form::Manifest } else { Form::Fragment };
    let takes_block = has_kind || block.len() > LONGEST_RESCANNED;
    match (Document { lines: block, form, has_kind, implied: None }).read(command, into) {
        Some((length, what)) => Some((if takes_block { block.len() } else { length.max(1) }, what)),
        None => takes_block.then_some((block.len(), None)),
    }
}

/// Reads as much as it can of an item of a list that is broken, shortened or cut.
pub fn read_item(lines: &[Line], implied: Option<Name>, command: &Command, into: &mut Sightings) {
    let before = Counts::of(&into.found.cluster);
    Document { lines, form: Form::Fragment, has_kind: true, implied }.read(command, into);
    if !lines.iter().any(|line| !is_whole(line)) {
        before.mark_damaged(&mut into.found.cluster);
    }
}

fn is_whole(line: &Line) -> bool {
    !line.is_gap() && !line.trimmed().starts_with("{{")
}

/// The first `kind` in YAML or JSON that is not that of an owner.
pub fn written_kind(text: &str) -> Option<&str> {
    let own = text.split("ownerReferences").next()?;
    Some(pattern!(r#"(?m)(?:^[ -]*|[{,] *)"?kind"? *: *["']?(\w+)"#).captures(own)?.get(1)?.as_str())
}

/// What could be lost with an object that is not read.
pub fn may_hold(text: &str, implied: Option<Name>) -> MayHold {
    match written_kind(text).or(implied.map(|kind| kind.as_str())) {
        None | Some("Node") => MayHold::Anything,
        Some(kind) if kind.ends_with("List") => MayHold::Anything,
        Some(kind) if manifest::bears_on_placing(kind) => MayHold::Load,
        Some(_) => MayHold::NothingMore,
    }
}

struct Document<'a> {
    lines: &'a [Line<'a>],
    form: Form,
    has_kind: bool,
    implied: Option<Name>,
}

impl Document<'_> {
    /// Reads as far as the first error. Returns the number of lines that were read, and what they were.
    fn read(mut self, command: &Command, into: &mut Sightings) -> Option<(usize, Option<Name>)> {
        let render = |line: &Line| match line.text.contains("{{") {
            _ if !is_whole(line) => String::new(),
            true => pattern!(r"\{\{.*?\}\}").replace_all(line.head(), UNRENDERED).into_owned(),
            // troubleshoot.sh masks values with what YAML takes for an alias.
            false if line.text.contains("*HIDDEN*") => line.text.replace('*', "_"),
            false => line.text.to_string(),
        };
        let (mut texts, at): (Vec<_>, _) = (self.lines.iter().map(render).collect(), self.lines.first()?.at);
        let mut broken = None::<(SyntaxError, MayHold)>;
        for _ in 0..MOST_RETRIES {
            let text = texts.join("\n");
            let error = match yaml::parse(&text, at) {
                Ok(value) => {
                    let before = Counts::of(&into.found.cluster);
                    let what = manifest::read(&value, self.implied, self.form, command, into);
                    if let Some((error, lost)) = broken.filter(|_| self.has_kind || what.is_some()) {
                        let is_modelled =
                            before.mark_damaged(&mut into.found.cluster) && what.is_some_and(|what| what != "List");
                        into.notes.add_syntax_error(
                            &error,
                            if is_modelled || !self.has_kind { MayHold::NothingMore } else { lost },
                        );
                    }
                    return Some((texts.len(), what));
                }
                Err(error) => error,
            };
            texts.truncate((error.at.line.saturating_sub(at.line) as usize).min(texts.len().saturating_sub(1)));
            broken.get_or_insert_with(|| (error, may_hold(&text, self.implied)));
            self.form = Form::Fragment;
        }
        broken.iter().filter(|_| self.has_kind).for_each(|(error, lost)| into.notes.add_syntax_error(error, *lost));
        None
    }
}

/// How many objects had been read at some point.
struct Counts {
    pods: usize,
    nodes: usize,
    workloads: usize,
}

impl Counts {
    fn of(cluster: &Cluster) -> Self {
        Self { pods: cluster.pods.len(), nodes: cluster.nodes.len(), workloads: cluster.workloads.len() }
    }

    /// Marks what was read since, and tells whether that accounts for all that was lost. It does not for a pod from a
    /// cluster, which takes room somewhere.
    fn mark_damaged(&self, cluster: &mut Cluster) -> bool {
        let pods = cluster.pods[self.pods..].iter_mut().map(|pod| &mut Rc::make_mut(pod).meta);
        let nodes = cluster.nodes[self.nodes..].iter_mut().map(|node| &mut Rc::make_mut(node).meta);
        let workloads = cluster.workloads[self.workloads..].iter_mut().map(|own| &mut Rc::make_mut(own).meta);
        let marked = pods.chain(nodes).chain(workloads).map(|meta| meta.damaged = true).count();
        marked > 0 && cluster.pods[self.pods..].iter().all(|pod| !pod.meta.live)
    }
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
        Ok(value) => Some((length, manifest::read(&value, None, form, command, into))),
        Err(json::Failure::Broken(error) | json::Failure::Unfinished(error)) => {
            if text.contains("\"apiVersion\"") {
                into.notes.add_syntax_error(&error, may_hold(&text, None));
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
