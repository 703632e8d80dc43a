//! Typed access to a value tree. A value of the wrong type costs a note and reads as absent.

use serde::de::{self, DeserializeOwned, Visitor};

use crate::input::notes::{Harm, Notes};
use crate::input::syntax::{Data, Value};
use crate::limits;
use crate::model::*;
use crate::quote::code;

/// Stands where a template's `{{ }}` was.
pub const UNRENDERED: &str = "__unrendered__";

/// Few values have an underscore, and looking for one is much quicker than for a word.
fn is_unrendered(text: &str) -> bool {
    text.len() >= UNRENDERED.len() && memchr::memchr(b'_', text.as_bytes()).is_some() && text.contains(UNRENDERED)
}

#[derive(Clone, Copy)]
pub struct Field<'v> {
    pub value: Option<&'v Value<'v>>,
    pub key: &'v str,
    pub notes: &'v Notes,
}

impl<'v> Field<'v> {
    pub fn root(value: &'v Value<'v>, notes: &'v Notes) -> Self {
        Self { value: Some(value), key: "the document", notes }
    }

    fn child(self, key: &'v str, value: Option<&'v Value<'v>>) -> Self {
        Self { value: value.filter(|value| !matches!(value.data, Data::Null)), key, notes: self.notes }
    }

    pub fn exists(self) -> bool {
        self.value.is_some()
    }

    pub fn present(self) -> Option<Self> {
        self.exists().then_some(self)
    }

    pub fn at(self) -> Place {
        self.value.map_or(Place::default(), |value| value.at)
    }

    pub fn is_map(self) -> bool {
        self.value.is_some_and(|value| matches!(value.data, Data::Map(_)))
    }

    pub fn is_list(self) -> bool {
        self.value.is_some_and(|value| matches!(value.data, Data::List(_)))
    }

    /// Looks without complaining about types.
    pub fn peek(self, key: &'v str) -> Self {
        self.child(key, self.value.and_then(|value| value.get(key)))
    }

    pub fn has(self, key: &str) -> bool {
        self.value.is_some_and(|value| value.get(key).is_some())
    }

    pub fn get(self, key: &'v str) -> Self {
        if self.exists() && !self.is_map() {
            self.mistyped("a map of fields");
        }
        self.peek(key)
    }

    pub fn path(self, keys: &[&'v str]) -> Self {
        keys.iter().fold(self, |field, key| field.get(key))
    }

    pub fn error(self, text: String) {
        self.notes.add(Severity::Error, self.at(), text);
    }

    pub fn warn(self, text: String) {
        self.notes.add(Severity::Warning, self.at(), text);
    }

    /// A mistake for which Kubernetes turns the whole object down.
    pub fn refuse(self, harm: Harm, text: String) {
        self.notes.add_refused(harm, self.at(), text);
    }

    /// `meant` is what to write instead of `written`, if that can be guessed.
    pub fn refuse_word(self, harm: Harm, text: String, written: &str, meant: Option<&str>) {
        let hint = meant.map_or_else(String::new, |meant| format!(" Did you mean {}?", code(meant)));
        self.refuse(harm, text + &hint);
        meant.into_iter().for_each(|meant| self.notes.correct(self.at(), written, meant));
    }

    fn mistyped(self, expected: &str) {
        let (found, hint) = match self.value.map(|value| &value.data) {
            Some(Data::Plain(text) | Data::Text(text)) if is_unrendered(text) => {
                return self
                    .error(format!("{} is an unrendered template. `helm template` fills it in.", code(self.key)));
            }
            Some(Data::Map(_)) if expected == "a list" && self.value.is_some_and(|value| value.block) => {
                ("a map".into(), " Put a dash two columns left of each entry's first key.")
            }
            Some(Data::List(_)) if expected.starts_with("a map") => ("a list".into(), " Remove the dashes."),
            Some(Data::Plain(text)) if text.contains(':') && expected.starts_with("a map") => {
                // The slip is on the value's own line, not on its key's.
                let (at, last) = (self.at(), text.rsplit(' ').next().unwrap_or_default());
                if at.end_line > at.line && last.contains(':') {
                    return self.notes.add_unspaced(Place::new(at.file, at.end_line, 1), last);
                }
                (code(text), " Write it as `key: value`, on a line of its own.")
            }
            Some(Data::Plain(text) | Data::Text(text)) if text.contains('=') => {
                (code(text), " Write it as `key: value`.")
            }
            Some(Data::Plain(text) | Data::Text(text)) => (code(text), ""),
            Some(Data::List(_)) => ("a list".into(), ""),
            _ => ("a map".into(), ""),
        };
        self.refuse(Harm::Unreadable, format!("{} should be {expected}, but it is {found}.{hint}", code(self.key)));
    }

    /// Only for a map that looks like one entry of the list, with room for the dash.
    fn offer_dash(self) {
        const ENTRY_KEYS: [&str; 7] =
            ["name", "key", "operator", "containerPort", "topologyKey", "matchExpressions", "weight"];
        if let Some((key, first)) = self.value.filter(|value| value.block).and_then(|value| value.entries().first())
            && first.at.column.saturating_sub(self.at().column) >= 2
            && ENTRY_KEYS.iter().any(|key| self.has(key))
        {
            self.notes.correct(self.at(), &format!("  {key}"), &format!("- {key}"));
        }
    }

    fn within_limit<T>(self, entries: &'v [T]) -> &'v [T] {
        if entries.len() > limits::ENTRIES {
            let text = format!("{} has more than the limit of {} entries.", code(self.key), limits::ENTRIES);
            self.notes.leave_out(self.at(), MayHold::Anything, text);
        }
        &entries[..entries.len().min(limits::ENTRIES)]
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        if self.exists() && !self.is_list() {
            self.mistyped("a list");
            self.offer_dash();
        }
        self.within_limit(self.value.map_or(&[], Value::items)).iter().map(move |item| self.child(self.key, Some(item)))
    }

    pub fn entries(self) -> impl Iterator<Item = Self> {
        if self.exists() && !self.is_map() {
            self.mistyped("a map of `key: value` lines");
        }
        let entries = self.within_limit(self.value.map_or(&[], Value::entries));
        entries.iter().map(move |(key, value)| Self { value: Some(value), key, notes: self.notes })
    }

    pub fn text(self) -> Option<&'v str> {
        let value = self.value.filter(|value| !matches!(value.data, Data::Null))?;
        let text = value.text().filter(|text| !is_unrendered(text));
        if text.is_none() {
            self.mistyped("a single value");
        }
        text
    }

    pub fn is(self, wanted: &str) -> bool {
        self.value.and_then(Value::text) == Some(wanted)
    }

    /// For a name that may be a template without harm.
    pub fn name_if_rendered(self) -> Option<Name> {
        self.value?.text().filter(|text| !text.is_empty() && !is_unrendered(text)).map(name)
    }

    /// `None` when empty too, as the API server has it.
    pub fn name(self) -> Option<Name> {
        self.text().filter(|text| !text.is_empty()).map(name)
    }

    pub fn name_or_empty(self) -> Name {
        self.name().unwrap_or_default()
    }

    /// However many there are, since a node affinity may list every node.
    pub fn names(self) -> Vec<Name> {
        match self.value.filter(|_| self.is_list()) {
            Some(list) => list.items().iter().map(|item| self.child(self.key, Some(item)).name_or_empty()).collect(),
            None => self.items().map(Self::name_or_empty).collect(),
        }
    }

    pub fn number<T: std::str::FromStr>(self) -> Option<T> {
        let respelt = self.value?.respelt_count();
        let number = respelt.as_deref().or_else(|| self.text())?.parse().ok();
        if number.is_none() {
            self.mistyped(if self.value.and_then(Value::text).is_some_and(|text| text.parse::<i128>().is_ok()) {
                "within its allowed range"
            } else {
                "a whole number"
            });
        }
        number
    }

    /// A count or a percentage, if it is one.
    pub fn portion(self) -> Option<Portion> {
        Portion::parse(self.value?.respelt_count().as_deref().or(self.value?.text())?)
    }

    pub fn int(self) -> Option<i64> {
        self.number::<i32>().map(i64::from)
    }

    /// kubectl reads YAML 1.1, where `yes` and `on` are true.
    pub fn flag(self) -> bool {
        let Some(text) = self.text() else { return false };
        let among = |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        if !among(["true", "yes", "on", "y"]) && !among(["false", "no", "off", "n"]) {
            self.mistyped("`true` or `false`");
        }
        among(["true", "yes", "on", "y"])
    }

    pub fn quantity(self) -> Option<Quantity> {
        let text = self.text()?;
        let quantity = Quantity::parse(self.value?.respelt_integer().as_deref().unwrap_or(text));
        if quantity.is_none() {
            let meant = likely_quantity(text).filter(|meant| self.key != "cpu" || !meant.ends_with('i'));
            let example = match self.key {
                _ if meant.is_some() => "",
                "cpu" => ", such as `500m` or `2`",
                "memory" | "storage" => ", such as `512Mi` or `2Gi`",
                _ => ", such as `1` or `2Gi`",
            };
            let problem = match text {
                "" => format!("{} needs an amount{example}.", code(self.key)),
                _ => format!("{} is not a valid amount{example}.", code(format!("{}: {text}", self.key))),
            };
            self.refuse_word(Harm::Unreadable, problem, text, meant.as_deref());
        } else if let Some(cores) =
            text.strip_suffix('m').filter(|number| self.key == "cpu" && matches!(number.find('.'), Some(0 | 1)))
        {
            // A longer number, such as `62.5m`, comes from a division and is meant.
            self.warn(format!(
                "{} is next to nothing, because `m` means thousandths of a core. Did you mean {}?",
                code(text),
                code(cores)
            ));
            self.notes.correct(self.at(), text, cores);
        }
        quantity
    }

    /// One of a fixed set of words.
    pub fn choice(self, words: &[&'static str]) -> Option<&'static str> {
        let text = self.text().filter(|text| !text.is_empty())?;
        let found = words.iter().copied().find(|word| *word == text);
        if found.is_none() {
            let problem = format!("{} must be one of {}, not {}.", code(self.key), words.join(", "), code(text));
            self.refuse_word(Harm::Unreadable, problem, text, nearest(text, words));
        }
        found
    }

    /// Names the keys that the API type `T` lacks, where the intent can be guessed. `elsewhere` lists keys that
    /// belong in another place, and that place.
    pub fn check_keys<T: DeserializeOwned>(self, elsewhere: &[(&[&str], &str)]) -> Self {
        self.check_against(field_names::<T>(), elsewhere, |_| false)
    }

    /// Also names those whose intent cannot be guessed, except for the `newer` ones that `T` does not have yet.
    pub fn check_all_keys<T: DeserializeOwned>(self, elsewhere: &[(&[&str], &str)], newer: &[&str]) -> Self {
        let is_word = |key: &str| key.starts_with(char::is_alphabetic) && key.chars().all(char::is_alphanumeric);
        self.check_against(field_names::<T>(), elsewhere, |key| is_word(key) && !newer.contains(&key))
    }

    fn check_against(self, known: &[&str], elsewhere: &[(&[&str], &str)], is_stray: impl Fn(&str) -> bool) -> Self {
        for entry in self.present().filter(|field| field.is_map()).into_iter().flat_map(Self::entries) {
            if known.contains(&entry.key) {
                continue;
            }
            if let Some((_, home)) = elsewhere.iter().find(|(keys, _)| keys.contains(&entry.key)) {
                entry.refuse(Harm::Readable, format!("{} is in the wrong place. It belongs {home}.", code(entry.key)));
            } else if let Some(meant) = nearest(entry.key, known) {
                entry.refuse_word(
                    Harm::Readable,
                    format!("{} is not a field.", code(entry.key)),
                    entry.key,
                    Some(meant),
                );
            } else if is_stray(entry.key) {
                entry.refuse(Harm::Readable, format!("{} is not a field here.", code(entry.key)));
            }
        }
        self
    }
}

pub fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let word = word.chars().take(100).collect::<String>().to_lowercase().replace(['_', '-'], "");
    let distances = known.iter().map(|&other| (strsim::damerau_levenshtein(&word, &other.to_lowercase()), other));
    distances.filter(|(distance, other)| *distance <= other.len() / 5 + 1).min().map(|entry| entry.1)
}

fn likely_quantity(text: &str) -> Option<String> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.' && c != ',')?);
    let unit = unit.trim().to_lowercase();
    let unit = match unit.chars().next()? {
        'c' | 'v' => String::new(),
        'm' if unit.starts_with("mil") || unit == "m" => "m".into(),
        prefix @ ('k' | 'm' | 'g' | 't') => format!("{}i", prefix.to_ascii_uppercase()),
        _ => return None,
    };
    Some(format!("{}{unit}", number.replace(',', "."))).filter(|meant| Quantity::parse(meant).is_some())
}

/// serde hands a deserializer the names of a struct's fields, which makes k8s-openapi our schema.
fn field_names<T: DeserializeOwned>() -> &'static [&'static str] {
    struct Probe<'a>(&'a mut &'static [&'static str]);

    impl<'de> de::Deserializer<'de> for Probe<'_> {
        type Error = de::value::Error;

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
            Err(de::Error::custom("only probing"))
        }

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _: &str,
            fields: &'static [&'static str],
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            *self.0 = fields;
            self.deserialize_any(visitor)
        }

        serde::forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
            newtype_struct seq tuple tuple_struct map enum identifier ignored_any
        }
    }

    let mut fields: &[&str] = &[];
    T::deserialize(Probe(&mut fields)).err().map_or(&[], |_| fields)
}
