//! JSON through serde_json. It lends out keys and strings as slices of the input, which gives their places.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{Data, SyntaxError, Value, is_skippable};
use crate::model::Place;

pub struct Parsed<'a> {
    pub value: Value<'a>,
    pub length: usize,
}

pub enum Failure {
    Unfinished(SyntaxError),
    Broken(SyntaxError),
}

/// Reads the one value at the start of `text`. With `skim`, skips what scheduling never reads.
pub fn parse(text: &str, start: Place, skim: bool) -> Result<Parsed<'_>, Failure> {
    let cursor = Cursor { text, skim, offset: Cell::new(0), at: Cell::new(start) };
    let mut deserializer = serde_json::Deserializer::from_str(text);
    match (&cursor).deserialize(&mut deserializer) {
        Ok(mut value) => {
            let length = deserializer.into_iter::<IgnoredAny>().byte_offset();
            value.at = start.through(cursor.move_to(length));
            Ok(Parsed { value, length })
        }
        Err(error) => {
            let at = Place::new(start.file, start.line + error.line().saturating_sub(1) as u32, error.column());
            let problem = error.to_string().split(" at line").next().unwrap_or_default().to_owned();
            Err(if error.is_eof() { Failure::Unfinished } else { Failure::Broken }(SyntaxError { at, problem }))
        }
    }
}

struct Cursor<'a> {
    text: &'a str,
    skim: bool,
    offset: Cell<usize>,
    at: Cell<Place>,
}

impl<'a> Cursor<'a> {
    fn move_to(&self, offset: usize) -> Place {
        let (passed, at) = (self.text.as_bytes().get(self.offset.get()..offset).unwrap_or_default(), self.at.get());
        let moved = match memchr::memrchr(b'\n', passed) {
            Some(last) => {
                let lines = 1 + memchr::memchr_iter(b'\n', &passed[..last]).count() as u32;
                Place::new(at.file, at.line + lines, passed.len() - last)
            }
            None => Place::new(at.file, at.line, usize::from(at.column) + passed.len()),
        };
        self.offset.set(offset);
        self.at.set(moved);
        moved
    }

    fn value(&self, data: Data<'a>) -> Value<'a> {
        Value { data, at: self.at.get(), block: false }
    }
}

impl<'a> DeserializeSeed<'a> for &Cursor<'a> {
    type Value = Value<'a>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Value<'a>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for &Cursor<'a> {
    type Value = Value<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value<'a>, E> {
        Ok(self.value(Data::Null))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value<'a>, E> {
        Ok(self.value(Data::Plain(Cow::Borrowed(if flag { "true" } else { "false" }))))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value<'a>, E> {
        Ok(self.value(Data::Plain(number.to_string().into())))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value<'a>, E> {
        Ok(self.value(Data::Plain(number.to_string().into())))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value<'a>, E> {
        Ok(self.value(Data::Plain(number.to_string().into())))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value<'a>, E> {
        Ok(self.value(Data::Text(text.to_owned().into())))
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Value<'a>, E> {
        self.move_to(text.as_ptr().addr().saturating_sub(self.text.as_ptr().addr() + 1));
        Ok(self.value(Data::Text(Cow::Borrowed(text))))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut access: A) -> Result<Value<'a>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(self)? {
            items.push(item);
        }
        let at = items.first().map_or(self.at.get(), |first| first.at).through(self.at.get());
        Ok(Value { at, ..self.value(Data::List(items)) })
    }

    fn visit_map<A: MapAccess<'a>>(self, mut access: A) -> Result<Value<'a>, A::Error> {
        let mut entries: Vec<(Cow<str>, Value)> = Vec::with_capacity(4);
        while let Some(Value { data: Data::Text(key), at, .. }) = access.next_key_seed(self)? {
            let after_key = self.text.get(self.offset.get() + key.len() + 3..).unwrap_or_default();
            let nested = || after_key.trim_ascii_start().starts_with(['{', '[']);
            if self.skim && (is_skippable(&key) && nested() || key.ends_with("last-applied-configuration")) {
                access.next_value::<IgnoredAny>()?;
                continue;
            }
            let value = access.next_value_seed(self)?;
            entries.push((key, Value { at: at.through(value.at), ..value }));
        }
        let at = entries.first().map_or(self.at.get(), |first| first.1.at).through(self.at.get());
        Ok(Value { at, ..self.value(Data::Map(entries)) })
    }
}
