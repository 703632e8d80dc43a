//! Where a list of objects opens, and what closes it.

use crate::input::words::{key_of, pattern};
use crate::model::{Name, name};

/// Enough text to see whether a list opens.
pub const LOOKAHEAD: usize = 4096;

/// Where a list's own fields begin, and the `kind` among them.
pub struct Opening {
    pub start: usize,
    pub items: usize,
    pub kind: Option<Name>,
}

pub fn depth(line: &str) -> usize {
    crate::input::syntax::indentation(line)
}

/// `text` from `offset` on is `{"kind": ..., "items": [{`, or an array of objects.
pub fn json_opening(text: &str, offset: usize) -> Option<Opening> {
    let ahead = &text[offset..text.floor_char_boundary(offset + LOOKAHEAD)];
    let start = ahead.trim_ascii_start();
    let first_key =
        start.strip_prefix('{').or_else(|| start.strip_prefix('[')?.trim_ascii_start().strip_prefix('{'))?;
    ["\"apiVersion\"", "\"kind\"", "\"metadata\"", "\"items\""]
        .iter()
        .find(|key| first_key.trim_ascii_start().starts_with(*key))?;
    let opening = pattern!(
        r#"^\s*(?:\{\s*(?:(?:"apiVersion"\s*:\s*"[^"]*"|"kind"\s*:\s*"(\w*)"|"metadata"\s*:\s*\{[^{}]*\})\s*,\s*)*"items"\s*:\s*)?\[\s*\{"#
    )
    .captures(ahead)?;
    // An array of references, such as `ownerReferences`, is no list of objects.
    (start.starts_with('{') || ahead.contains("\"metadata\"")).then_some(())?;
    let items = offset + opening[0].rfind('[')? + 1;
    Some(Opening { start: offset, items, kind: opening.get(1).map(|kind| name(kind.as_str())) })
}

/// The length of what closes a JSON list from its `]` on, and the `kind` in it.
pub fn json_closing(text: &str) -> (usize, Option<Name>) {
    let closing = pattern!(
        r#"^\](?:\s*,\s*(?:"apiVersion"\s*:\s*"[^"]*"|"kind"\s*:\s*"(\w*)"|"metadata"\s*:\s*\{[^{}]*\}))*(?:\s*\})?"#
    )
    .captures(&text[..text.floor_char_boundary(LOOKAHEAD)]);
    closing.map_or((1, None), |found| (found[0].len(), found.get(1).map(|kind| name(kind.as_str()))))
}

/// The line at `offset` is the `items:` of a list, and not of something inside another object.
pub fn yaml_opening(text: &str, offset: usize, line: &str) -> Option<Opening> {
    (line.trim_ascii() == "items:").then_some(())?;
    let (indent, mut opening) = (depth(line), Opening { start: offset, items: offset + line.len() + 1, kind: None });
    let mut above = offset;
    for own in text[..offset].split_inclusive('\n').rev() {
        above -= own.len();
        match key_of(own).filter(|_| depth(own) == indent && !own.trim_ascii_start().starts_with('-')) {
            _ if depth(own) > indent => continue,
            Some(("kind", kind)) if kind.ends_with("List") && opening.kind.is_none() => opening.kind = Some(name(kind)),
            Some(("metadata", _)) => {}
            Some(("apiVersion", _)) => {
                opening.start = above;
                // What stands above it closes an earlier list, unless this one has no kind of its own after its items.
                if opening.kind.is_some()
                    || above == 0
                    || !text[..above]
                        .trim_end()
                        .lines()
                        .next_back()
                        .is_some_and(|last| last.trim().starts_with("kind: ") && last.ends_with("List"))
                {
                    break;
                }
            }
            _ => break,
        }
        opening.start = above;
    }
    let parent = text[..opening.start].lines().rev().find(|own| !own.trim().is_empty() && depth(own) < indent);
    let is_nested =
        indent > 0 && parent.is_some_and(|own| key_of(own).is_some() || own.trim_ascii_start().starts_with("- "));
    (!is_nested).then_some(opening)
}

/// The length of the `kind` and `metadata` that kubectl prints after the items, and that kind.
pub fn yaml_closing(text: &str, indent: usize) -> (usize, Option<Name>) {
    let (mut length, mut kind) = (0, None);
    for line in text.split_inclusive('\n') {
        match key_of(line).filter(|_| depth(line) == indent) {
            Some(("kind", own)) if own.trim_end_matches('`').ends_with("List") && kind.is_none() => {
                kind = Some(name(own.trim_end_matches('`')))
            }
            Some(("metadata", _)) if kind.is_some() => {}
            None if depth(line) > indent && length > 0 => {}
            _ => break,
        }
        length += line.len();
    }
    (length, kind)
}
