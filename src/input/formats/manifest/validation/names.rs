//! The forms that names, keys and paths must have.

use crate::input::fields::field::Field;
use crate::model::is_label_value;
use crate::quote::code;

#[derive(Clone, Copy)]
pub enum Syntax {
    DnsLabel,
    DnsSubdomain,
    LabelKey,
    LabelValue,
    PortName,
    DataKey,
}

impl Syntax {
    pub fn allows(self, text: &str) -> bool {
        match self {
            Self::DnsLabel => text.len() <= 63 && is_dns_part(text),
            Self::DnsSubdomain => text.len() <= 253 && text.split('.').all(is_dns_part),
            Self::LabelKey => match text.split_once('/') {
                Some((prefix, own)) => Self::DnsSubdomain.allows(prefix) && is_label_part(own),
                None => is_label_part(text),
            },
            Self::LabelValue => is_label_value(text),
            Self::PortName => {
                text.len() <= 15 && is_dns_part(text) && !text.contains("--") && text.contains(char::is_alphabetic)
            }
            Self::DataKey => {
                text.len() <= 253 && text.chars().all(is_label_character) && text != "." && !text.starts_with("..")
            }
        }
    }

    pub fn rule(self) -> &'static str {
        match self {
            Self::DnsLabel => "up to 63 lower-case letters, digits and `-`, with a letter or digit at each end",
            Self::DnsSubdomain => {
                "up to 253 lower-case letters, digits, `-` and `.`, with a letter or digit at each end and around each dot"
            }
            Self::LabelKey => {
                "up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end, after an optional lower-case prefix such as `example.com/`"
            }
            Self::LabelValue => "up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end",
            Self::PortName => "up to 15 lower-case letters, digits and inner single `-`, with at least one letter",
            Self::DataKey => "up to 253 letters, digits, `-`, `_` and `.`",
        }
    }
}

fn is_dns_part(text: &str) -> bool {
    has_plain_ends(text) && text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
}

fn is_label_part(text: &str) -> bool {
    !text.is_empty() && is_label_value(text)
}

fn is_label_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_.".contains(c)
}

fn has_plain_ends(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric) && text.ends_with(char::is_alphanumeric)
}

impl Field<'_> {
    pub(super) fn follows(self, syntax: Syntax) {
        if let Some(own) = self.word().filter(|own| !syntax.allows(own)) {
            // A field that is indented too far is taken for a label, and may be right where it was meant to be.
            let role = if matches!(syntax, Syntax::LabelValue) { ", which is read as a label's value" } else { "" };
            self.invalid(format!("{} is not valid for {}{role}. Use {}.", code(own), code(self.key), syntax.rule()));
        }
    }

    pub(super) fn key_follows(self, syntax: Syntax) {
        if let Some(key) = self.literal_key().filter(|key| !syntax.allows(key)) {
            self.invalid(format!("{} is not a valid key. Use {}.", code(key), syntax.rule()));
        }
    }

    pub(super) fn never_climbs(self) {
        if self.word().is_some_and(|path| path.split('/').any(|part| part == "..")) {
            self.breaks("cannot contain `..`");
        }
    }

    pub(super) fn stays_inside(self) {
        if self.word().is_some_and(|path| path.starts_with('/')) {
            self.breaks("must be a relative path, without the leading `/`");
        }
        self.never_climbs();
    }
}
