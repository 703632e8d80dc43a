//! Any YAML, through an event parser, with anchors and merge keys.

use std::borrow::Cow;
use std::collections::HashMap;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Span, StrInput};
use serde::de::IgnoredAny;

use super::{Data, SyntaxError, Value, indentation};
use crate::limits;
use crate::model::Place;

/// Reads the first document of `text`, which begins at the line of `start`.
pub fn parse(text: &str, start: Place) -> Result<Value<'_>, SyntaxError> {
    parse_after(text, 0, start)
}

/// The first `borrowed_lines` come from elsewhere, and take no room in the input.
pub fn parse_after(text: &str, borrowed_lines: usize, start: Place) -> Result<Value<'_>, SyntaxError> {
    parse_strictly(text, borrowed_lines, start).or_else(|error| parse_as_kubectl(text, borrowed_lines, start, error))
}

/// kubectl's parser, like libyaml, lets a quoted string or a bracketed list go on at any indentation. Indenting those
/// lines changes nothing in their meaning.
fn parse_as_kubectl(
    text: &str,
    borrowed_lines: usize,
    start: Place,
    first: SyntaxError,
) -> Result<Value<'static>, SyntaxError> {
    let is_about_indentation = |error: &SyntaxError| error.problem.starts_with("invalid indentation");
    if !is_about_indentation(&first)
        || text.len() > limits::EDITOR_BYTES
        || serde_yaml::from_str::<IgnoredAny>(text).is_err()
    {
        return Err(first);
    }
    let mut lines: Vec<_> = text.lines().map(String::from).collect();
    let margin = " ".repeat(lines.iter().map(|line| indentation(line)).max().unwrap_or(0) + 2);
    for _ in 0..limits::REINDENTED_LINES {
        let error = match parse_strictly(&lines.join("\n"), borrowed_lines, start) {
            Ok(value) => return Ok(value.to_static()),
            Err(error) => error,
        };
        // The error is placed at the line itself, or at the start of the string that runs over it.
        let from = (error.at.line - start.line) as usize + borrowed_lines;
        let from = from + usize::from(error.problem.contains("quoted"));
        match lines.iter_mut().skip(from).find(|line| !line.trim().is_empty() && !line.starts_with(&margin)) {
            Some(line) if is_about_indentation(&error) => line.insert_str(0, &margin),
            _ => break,
        }
    }
    Err(first)
}

fn parse_strictly(text: &str, borrowed_lines: usize, start: Place) -> Result<Value<'_>, SyntaxError> {
    let mut builder = Builder {
        parser: Parser::new_from_str(text),
        start,
        borrowed_lines,
        anchors: HashMap::new(),
        values: 0,
        aliased: 0,
    };
    loop {
        match builder.next()? {
            (Event::StreamStart | Event::DocumentStart(_), _) => {}
            (Event::StreamEnd, _) => return Ok(Value::new(Data::Null, start)),
            (event, span) => {
                let value = builder.value(event, span, 0)?;
                // The parser reports stray text after the value only when asked for more.
                builder.next()?;
                builder.next()?;
                return Ok(value);
            }
        }
    }
}

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    start: Place,
    borrowed_lines: usize,
    /// Each anchored value, with its size and depth.
    anchors: HashMap<usize, (Value<'a>, usize, usize)>,
    values: usize,
    aliased: usize,
}

impl<'a> Builder<'a> {
    fn place(&self, marker: Marker) -> Place {
        Place::new(
            self.start.file,
            self.start.line + marker.line().saturating_sub(1 + self.borrowed_lines) as u32,
            marker.col() + 1,
        )
    }

    fn next(&mut self) -> Result<(Event<'a>, Span), SyntaxError> {
        let event = self.parser.next_event().unwrap_or(Ok((Event::StreamEnd, Span::default())));
        event.map_err(|error| SyntaxError { at: self.place(*error.marker()), problem: error.info().into() })
    }

    fn value(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Value<'a>, SyntaxError> {
        let (at, before) = (self.place(span.start), self.values);
        let refuse = |problem: String| Err(SyntaxError { at, problem });
        let too_deep = || refuse(format!("it nests deeper than the limit of {} levels", limits::NESTING));
        if depth > limits::NESTING {
            return too_deep();
        }
        self.values += 1;
        let (value, anchor) = match event {
            Event::Scalar(text, style, anchor, tag)
                if match tag.as_ref().map(|tag| tag.suffix.as_str()) {
                    Some("str") => false,
                    Some("int" | "float" | "bool") => true,
                    _ => style == ScalarStyle::Plain,
                } =>
            {
                let at = if text.is_empty() { at } else { at.through(self.place(span.end)) };
                (Value::plain(text, at), anchor)
            }
            Event::Scalar(text, _, anchor, _) => {
                let end = self.place(span.end);
                // A block scalar's span ends where the next token starts.
                let spills = end.line > at.line && text.ends_with('\n');
                (Value::new(Data::Text(text), Place { end_line: end.line - u32::from(spills), ..at }), anchor)
            }
            Event::SequenceStart(anchor, _) => (self.list(at, span, depth)?, anchor),
            Event::MappingStart(anchor, _) => (self.map(at, span, depth)?, anchor),
            Event::Alias(anchor) => {
                let Some((value, size, height)) = self.anchors.get(&anchor) else {
                    return refuse("an alias refers to itself".into());
                };
                (self.values, self.aliased) = (self.values + size, self.aliased + size);
                if self.aliased > limits::ALIAS_VALUES {
                    return refuse(format!("its aliases expand past the limit of {} values", limits::ALIAS_VALUES));
                }
                return if depth + height > limits::NESTING {
                    too_deep()
                } else {
                    Ok(Value { at, block: false, ..value.clone() })
                };
            }
            _ => return refuse("the document ends too early".into()),
        };
        if anchor > 0 {
            self.anchors.insert(anchor, (value.clone(), self.values - before, height(&value)));
        }
        Ok(value)
    }

    fn list(&mut self, mut at: Place, opening: Span, depth: usize) -> Result<Value<'a>, SyntaxError> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, closing) => return Ok(self.collection(Data::List(items), at, opening, closing)),
                (event, span) => items.push(self.value(event, span, depth + 1)?),
            }
            at = items.last().map_or(at, |item| at.through(item.at));
        }
    }

    fn map(&mut self, mut at: Place, opening: Span, depth: usize) -> Result<Value<'a>, SyntaxError> {
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        loop {
            let (event, span) = self.next()?;
            if event == Event::MappingEnd {
                // Later entries win, so merged ones go first, the earliest source last.
                let merges = !merged.is_empty();
                let entries = merged.into_iter().rev().chain(entries).collect();
                let map = self.collection(Data::Map(entries), at, opening, span);
                return Ok(Value { block: map.block && !merges, ..map });
            }
            let key = self.value(event, span, depth + 1)?;
            let (event, span) = self.next()?;
            let mut value = self.value(event, span, depth + 1)?;
            value.at = if matches!(value.data, Data::Null) { key.at } else { key.at.through(value.at) };
            at = at.through(value.at);
            match key.data {
                Data::Plain(key) if key == "<<" => {
                    let sources = value.items().iter().chain([&value]);
                    merged.extend(sources.flat_map(|source| source.entries().iter().cloned()));
                }
                Data::Plain(key) | Data::Text(key) => entries.push((key, value)),
                _ => entries.push((Cow::Borrowed(""), value)),
            }
        }
    }

    /// Only flow collections have brackets, and so a closing token with a width.
    fn collection(&self, data: Data<'a>, at: Place, opening: Span, closing: Span) -> Value<'a> {
        let flow = !opening.is_empty() && !closing.is_empty();
        Value { data, at: if flow { at.through(self.place(closing.start)) } else { at }, block: !flow }
    }
}

fn height(value: &Value) -> usize {
    let children = value.items().iter().chain(value.entries().iter().map(|entry| &entry.1));
    1 + children.map(height).max().unwrap_or(0)
}
