//! The JSON that kubectl and jq write, with one entry a line. Indentation tells where a value ends, so what scheduling
//! never reads is skipped unparsed. On anything unusual it gives up, and serde_json takes over.

use std::borrow::Cow;

use super::json::Parsed;
use super::{Data, Value, indentation, is_skippable};
use crate::limits;
use crate::model::Place;

/// Reads the object that `text` starts with.
pub fn parse(text: &str, start: Place, skim: bool) -> Option<Parsed<'_>> {
    text.starts_with("{\n").then_some(())?;
    let mut lines = Lines { skim, text, next: 2, number: start.line, file: start.file, indent: 0, content: "" };
    let value = lines.map(start, 0)?;
    // The comma and the line end after the closing brace are not part of it.
    Some(Parsed { value, length: text[..lines.next].trim_end_matches(['\n', ',']).len() })
}

struct Lines<'a> {
    skim: bool,
    text: &'a str,
    /// The offset of the line after the current one.
    next: usize,
    number: u32,
    file: u16,
    indent: usize,
    /// The current line without its indentation and its comma.
    content: &'a str,
}

impl<'a> Lines<'a> {
    fn raw_line(&mut self) -> Option<&'a str> {
        let rest = &self.text[self.next..];
        let length = memchr::memchr(b'\n', rest.as_bytes())?;
        (self.next, self.number) = (self.next + length + 1, self.number.saturating_add(1));
        Some(&rest[..length])
    }

    fn enter(&mut self, line: &'a str) {
        self.indent = indentation(line);
        self.content = &line[self.indent..line.len() - usize::from(line.ends_with(','))];
    }

    fn advance(&mut self) -> Option<()> {
        self.raw_line().map(|line| self.enter(line))
    }

    fn place(&self) -> Place {
        Place::new(self.file, self.number, self.indent + 1)
    }

    fn value(&mut self, text: &'a str, depth: usize) -> Option<Value<'a>> {
        let at = self.place();
        match text {
            _ if depth >= limits::NESTING => None,
            "{" => self.map(at, depth + 1),
            "[" => self.list(at, depth + 1),
            _ => Some(Value { data: scalar(text)?, at, block: false }),
        }
    }

    fn list(&mut self, at: Place, depth: usize) -> Option<Value<'a>> {
        let mut items = Vec::new();
        loop {
            self.advance()?;
            if self.content == "]" {
                return Some(Value { data: Data::List(items), at: at.through(self.place()), block: false });
            }
            items.push(self.value(self.content, depth)?);
        }
    }

    fn map(&mut self, at: Place, depth: usize) -> Option<Value<'a>> {
        let mut entries = Vec::with_capacity(4);
        loop {
            self.advance()?;
            if self.content == "}" {
                return Some(Value { data: Data::Map(entries), at: at.through(self.place()), block: false });
            }
            let (key, rest) = split_string(self.content)?;
            match rest.strip_prefix(": ")? {
                "{" | "[" if self.skim && is_skippable(key) => self.skip_nested()?,
                _ if self.skim && key.ends_with("last-applied-configuration") => {}
                rest => entries.push((Cow::Borrowed(key), self.value(rest, depth)?)),
            }
        }
    }

    /// Goes to the bracket that closes the one at the end of the current line.
    fn skip_nested(&mut self) -> Option<()> {
        let indent = self.indent;
        loop {
            let line = self.raw_line()?;
            if line.as_bytes().get(indent) != Some(&b' ') {
                self.enter(line);
                return (self.indent == indent && matches!(self.content, "}" | "]")).then_some(());
            }
        }
    }
}

/// A leading string that has no escapes, and what follows it.
fn split_string(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('"')?;
    let (string, rest) = inner.split_at(memchr::memchr2(b'"', b'\\', inner.as_bytes())?);
    Some((string, rest.strip_prefix('"')?))
}

fn scalar(text: &str) -> Option<Data<'_>> {
    Some(match text {
        _ if let Some((string, "")) = split_string(text) => Data::Text(Cow::Borrowed(string)),
        "null" => Data::Null,
        "{}" => Data::Map(Vec::new()),
        "[]" => Data::List(Vec::new()),
        _ if matches!(text, "true" | "false") || text.parse::<i64>().is_ok() => Data::Plain(Cow::Borrowed(text)),
        _ => Data::Text(Cow::Owned(serde_json::from_str(text).ok()?)),
    })
}
