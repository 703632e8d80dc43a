//! Large files, object by object. Only the object being read is held as text.

use super::command::Command;
use crate::input::formats::manifest::read_object;
use crate::input::syntax::{Value, block_json, block_yaml, json, yaml};
use crate::input::{Severity, Sightings, note_syntax_error, scan};
use crate::limits;
use crate::model::*;

/// Text that is neither YAML nor JSON goes to the paste readers in pieces of about this size.
const PIECE: usize = 1 << 20;

pub struct Stream {
    buffer: String,
    /// The place of the buffer's first line.
    at: Place,
    /// How much of the buffer is known to hold no boundary.
    scanned: usize,
    state: State,
    /// The kind of a typed list's items.
    implied: Option<Name>,
    stopped: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Documents,
    /// The items' indentation, once the first has been seen.
    YamlItems(Option<usize>),
    JsonItems,
}

impl Stream {
    pub fn new(file: u16) -> Self {
        let at = Place::new(file, 1, 1);
        Self { buffer: String::new(), at, scanned: 0, state: State::Documents, implied: None, stopped: false }
    }

    /// Returns whether it can take more.
    pub fn push(&mut self, text: &str, last: bool, into: &mut Sightings) -> bool {
        if self.stopped {
            return false;
        }
        let mut buffer = std::mem::take(&mut self.buffer);
        buffer.push_str(text);
        if last && !buffer.ends_with('\n') {
            buffer.push('\n');
        }
        let mut used = 0;
        while let Some(length) = self.step(&buffer[used..], last, into) {
            self.at.line = self
                .at
                .line
                .saturating_add(memchr::memchr_iter(b'\n', &buffer.as_bytes()[used..used + length]).count() as u32);
            (self.at, self.scanned, used) = (self.at.first_line(), 0, used + length);
        }
        buffer.drain(..used);
        if buffer.len() > limits::OBJECT_BYTES {
            let text = format!(
                "One object or line here is over the limit of {} MiB, so the rest of the file was not read.",
                limits::OBJECT_BYTES >> 20
            );
            into.notes.add(Severity::Error, self.at, text);
            (self.stopped, buffer) = (true, String::new());
        }
        self.buffer = buffer;
        !self.stopped
    }

    /// Reads one piece from the start of `text` and returns its length, or `None` to wait for more.
    fn step(&mut self, text: &str, last: bool, into: &mut Sightings) -> Option<usize> {
        (!text.is_empty()).then_some(())?;
        match self.state {
            State::Documents if text.trim_ascii_start().starts_with(['{', '[']) => self.json_document(text, last, into),
            State::Documents => self.document(text, last, into),
            State::YamlItems(indent) => self.yaml_item(text, indent, last, into),
            State::JsonItems => self.json_item(text, last, into),
        }
    }

    /// The offset of the first whole line after the first that passes the test.
    fn boundary(&mut self, text: &str, last: bool, test: impl Fn(usize, &str) -> bool) -> Option<usize> {
        let mut start = self.scanned;
        for end in memchr::memchr_iter(b'\n', &text.as_bytes()[start..]).map(|end| end + self.scanned) {
            if start > 0 && test(start, &text[start..end]) {
                return Some(start);
            }
            start = end + 1;
        }
        self.scanned = start;
        last.then_some(text.len())
    }

    fn document(&mut self, text: &str, last: bool, into: &mut Sightings) -> Option<usize> {
        let first_line = text.find('\n')? + 1;
        if text[..first_line].trim_end() == "items:" {
            self.state = State::YamlItems(None);
            return Some(first_line);
        }
        if text.starts_with("---") {
            self.implied = None;
            return Some(first_line);
        }
        let ends = |offset: usize, line: &str| {
            line.starts_with("---")
                || line.trim_end() == "items:"
                || line == "{"
                || offset > PIECE && line.starts_with("Name:")
                || offset > 8 * PIECE
        };
        let piece = &text[..self.boundary(text, last, ends)?];
        match block_yaml::parse(piece, self.at) {
            Some(value) if value.get("metadata").is_some_and(|meta| meta.get("name").is_some()) => {
                self.object(&value, into)
            }
            Some(value)
                if value.get("apiVersion").is_some() && value.get("profiles").is_none()
                    || value.get("metadata").is_some() =>
            {
                self.implied = value.get("kind").and_then(Value::text).and_then(implied_kind);
            }
            _ => scan::read_from(piece, self.at, into),
        }
        Some(piece.len())
    }

    fn yaml_item(&mut self, text: &str, indent: Option<usize>, last: bool, into: &mut Sightings) -> Option<usize> {
        let depth = |line: &str| line.bytes().take_while(|&byte| byte == b' ').count();
        let is_blank = |line: &str| matches!(line.trim_ascii_start().bytes().next(), None | Some(b'#'));
        let first_line = &text[..text.find('\n')?];
        if is_blank(first_line) {
            return Some(first_line.len() + 1);
        }
        let indent = indent.unwrap_or_else(|| depth(first_line));
        if depth(first_line) != indent || !first_line[indent..].starts_with("- ") {
            self.state = State::Documents;
            return Some(0);
        }
        self.state = State::YamlItems(Some(indent));
        let outdented =
            |line: &str| line.as_bytes().iter().take(indent + 1).any(|&byte| byte != b' ') && !is_blank(line);
        let piece = &text[..self.boundary(text, last, |_, line| outdented(line))?];
        match block_yaml::parse(piece, self.at).map_or_else(|| yaml::parse(piece, self.at), Ok) {
            Ok(list) => list.items().iter().for_each(|item| self.object(item, into)),
            Err(error) => note_syntax_error(&into.notes, &error),
        }
        Some(piece.len())
    }

    /// A list's items are entered without waiting for the list to end.
    fn json_document(&mut self, text: &str, last: bool, into: &mut Sightings) -> Option<usize> {
        let start = text.len() - text.trim_ascii_start().len();
        let head = &text[start..text.floor_char_boundary(start + 4096)];
        let opening = if head.starts_with('[') { Some(0) } else { items_opening(head) };
        match opening.filter(|&bracket| head[bracket + 1..].trim_ascii_start().starts_with('{')) {
            Some(bracket) => {
                self.implied = head[..bracket].split('"').find_map(implied_kind);
                self.state = State::JsonItems;
                Some(start + bracket + 1)
            }
            None if head.len() < 4000 && !last => None,
            None => self.json_item(text, last, into),
        }
    }

    fn json_item(&mut self, text: &str, last: bool, into: &mut Sightings) -> Option<usize> {
        let gap = text.bytes().take_while(|byte| byte.is_ascii_whitespace() || *byte == b',').count();
        if gap > 0 {
            return Some(gap);
        }
        if text.starts_with(']') {
            // What is left of the list is its own kind and metadata.
            let end = self.boundary(text, last, |_, line| line.starts_with('{'))?;
            self.state = State::Documents;
            return Some(end);
        }
        match block_json::parse(text, self.at).map_or_else(|| json::parse(text, self.at, true), Ok) {
            Ok(parsed) => {
                self.object(&parsed.value, into);
                Some(parsed.length.max(1))
            }
            Err(json::Failure::Unfinished(_)) if !last => None,
            Err(json::Failure::Unfinished(error) | json::Failure::Broken(error)) => {
                let closes = |line: &str| line.len() <= 9 && line.trim_ascii_start() == "{";
                let end = self.boundary(text, last, |offset, line| closes(line) || offset > PIECE)?;
                if self.state == State::JsonItems {
                    note_syntax_error(&into.notes, &error);
                } else {
                    scan::read_from(&text[..end], self.at, into);
                }
                Some(end)
            }
        }
    }

    fn object(&self, value: &Value, into: &mut Sightings) {
        read_object(value, self.implied, Form::Manifest, &Command::default(), into);
    }
}

fn implied_kind(list_kind: &str) -> Option<Name> {
    list_kind.strip_suffix("List").filter(|kind| !kind.is_empty()).map(name)
}

/// The offset of the bracket after a top-level `"items":`.
fn items_opening(head: &str) -> Option<usize> {
    let key = head.find("\"items\"")?;
    let depth = head[..key].matches('{').count().checked_sub(head[..key].matches('}').count())?;
    let bracket = key + head[key..].find('[')?;
    (depth == 1).then_some(bracket)
}
