//! The YAML that kubectl writes, line by line. It is several times faster than the event parser because it skips
//! what scheduling never reads. On anything unusual it gives up, and the event parser takes over.

use std::borrow::Cow;

use super::{Data, Value, indentation, is_skippable, yaml};
use crate::limits;
use crate::model::Place;

pub fn parse(text: &str, start: Place, skim: bool) -> Option<Value<'_>> {
    let mut lines = Lines {
        skim,
        text,
        next: 0,
        begin: 0,
        number: start.line.saturating_sub(1),
        file: start.file,
        indent: 0,
        content: "",
    };
    lines.advance();
    let value = lines.collection(0)?;
    lines.content.is_empty().then_some(value)
}

struct Lines<'a> {
    skim: bool,
    text: &'a str,
    /// Offsets of the current line and of the one after it.
    begin: usize,
    next: usize,
    number: u32,
    file: u16,
    indent: usize,
    /// The current line after its indentation; empty at the end of the text.
    content: &'a str,
}

impl<'a> Lines<'a> {
    fn advance(&mut self) {
        while self.next < self.text.len() {
            let rest = &self.text[self.next..];
            let length = memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len());
            (self.begin, self.next, self.number) = (self.next, self.next + length + 1, self.number + 1);
            self.indent = indentation(rest);
            self.content = rest[self.indent..length].trim_ascii_end();
            if !self.content.is_empty() && !self.content.starts_with('#') {
                return;
            }
        }
        (self.begin, self.indent, self.content) = (self.text.len(), 0, "");
    }

    fn place(&self) -> Place {
        Place::new(self.file, self.number, self.indent + 1)
    }

    fn at_item(&self) -> bool {
        self.content.starts_with("- ")
    }

    /// Whether the current line belongs to the value of a key with this indentation.
    fn is_under(&self, indent: usize) -> bool {
        self.indent > indent || self.indent == indent && self.at_item()
    }

    fn collection(&mut self, depth: usize) -> Option<Value<'a>> {
        (depth < limits::NESTING).then_some(())?;
        if self.at_item() { self.list(depth) } else { self.map(depth) }
    }

    fn list(&mut self, depth: usize) -> Option<Value<'a>> {
        let (indent, mut at, mut items) = (self.indent, self.place(), Vec::new());
        while self.indent == indent && self.at_item() {
            (self.indent, self.content) = (indent + 2, &self.content[2..]);
            let item = if self.at_item() || split_key(self.content).is_some() {
                self.collection(depth + 1)?
            } else {
                let value = one_line_scalar(self.content, self.place())?;
                self.advance();
                value
            };
            at = at.through(item.at);
            items.push(item);
        }
        (self.indent <= indent).then_some(Value::new(Data::List(items), at))
    }

    fn map(&mut self, depth: usize) -> Option<Value<'a>> {
        let (indent, mut at, mut entries) = (self.indent, self.place(), Vec::with_capacity(4));
        while self.indent == indent && !self.content.is_empty() {
            let ((key, rest), key_at, begin) = (split_key(self.content)?, self.place(), self.begin);
            self.advance();
            let mut value = match (rest, self.is_under(indent)) {
                ("", true) if self.skim && is_skippable(key) => {
                    at = at.through(self.skip_under(indent));
                    continue;
                }
                ("", true) => self.collection(depth + 1)?,
                (_, false) => one_line_scalar(rest, key_at).or_else(|| self.delegate(begin, key_at))?,
                (_, true) => {
                    at = at.through(self.skip_under(indent));
                    if self.skim && key.ends_with("last-applied-configuration") {
                        continue;
                    }
                    self.delegate(begin, key_at)?
                }
            };
            value.at = key_at.through(value.at);
            at = at.through(value.at);
            entries.push((Cow::Borrowed(key), value));
        }
        (self.indent <= indent).then_some(Value::new(Data::Map(entries), at))
    }

    /// Returns the place of the last line that it skipped.
    fn skip_under(&mut self, indent: usize) -> Place {
        let mut last = self.place();
        while self.is_under(indent) {
            last = self.place();
            self.advance();
        }
        last
    }

    /// Lets the event parser read the one entry that starts on the line at `begin`.
    fn delegate(&self, begin: usize, at: Place) -> Option<Value<'a>> {
        let mut value = yaml::parse(&self.text[begin..self.begin], at).ok()?;
        loop {
            match value.data {
                Data::List(mut items) if items.len() == 1 => value = items.pop()?,
                Data::Map(mut entries) if entries.len() == 1 => return entries.pop().map(|entry| entry.1),
                _ => return None,
            }
        }
    }
}

fn split_key(line: &str) -> Option<(&str, &str)> {
    let is_key_byte = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'/' | b'-' | b'_');
    let (key, rest) = line.split_at(line.bytes().take_while(is_key_byte).count());
    let rest = rest.strip_prefix(':').filter(|rest| !key.is_empty() && (rest.is_empty() || rest.starts_with(' ')))?;
    Some((key, rest.trim_ascii_start()))
}

fn one_line_scalar(text: &str, at: Place) -> Option<Value<'_>> {
    let data = match text.as_bytes() {
        [] => Data::Null,
        b"{}" => Data::Map(Vec::new()),
        b"[]" => Data::List(Vec::new()),
        [quote @ (b'"' | b'\''), inner @ .., last]
            if quote == last && !inner.contains(quote) && !inner.contains(&b'\\') =>
        {
            Data::Text(Cow::Borrowed(&text[1..text.len() - 1]))
        }
        [first, ..] if first.is_ascii_alphanumeric() || matches!(first, b'/' | b'.') => {
            let special = |(position, &byte): (usize, &u8)| {
                byte == b'#' || byte == b':' && text.as_bytes().get(position + 1).is_none_or(u8::is_ascii_whitespace)
            };
            return (!text.as_bytes().iter().enumerate().any(special)).then(|| Value::plain(Cow::Borrowed(text), at));
        }
        _ => return None,
    };
    Some(Value::new(data, at))
}
