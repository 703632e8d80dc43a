//! Tells the comments of an issue thread apart, since a "me too" is about another cluster.

use super::lines::Line;
use crate::input::words::pattern;
use crate::model::{Event, Name, name};

/// People say that they have the same trouble before they paste anything.
const OPENING_LINES: usize = 4;

#[derive(Default)]
pub struct Thread {
    /// Who wrote the last comment that began before any failure was pasted.
    reporter: Option<Name>,
    has_failure: bool,
    /// The comment of a bystander goes on past the lines that were seen.
    pub is_in_bystander: bool,
}

fn author<'a>(line: &'a Line) -> Option<&'a str> {
    let header = pattern!(r"^(\S+) (?:bot )?commented(?: on \w|\s+\d| (?:last|yesterday)|$)");
    line.head().contains(" commented").then(|| Some(header.captures(line.head().trim())?.get(1)?.as_str()))?
}

impl Thread {
    /// If the lines start with a comment in which someone else reports their own case, its length.
    pub fn bystander_comment(&mut self, lines: &[Line], events: &[Event]) -> Option<usize> {
        let own = name(author(lines.first()?)?);
        let is_failure = |event: &Event| event.rejections().is_some() || event.is_refusal();
        self.has_failure = self.has_failure || events.iter().any(is_failure);
        if !self.has_failure {
            self.reporter = Some(own);
        }
        (self.reporter != Some(own)).then_some(())?;
        let length = 1 + lines[1..].iter().take_while(|line| author(line).is_none()).count();
        let me_too = pattern!(
            r"(?i)^\+1\b|\b(?:me too|same here|mine is|(?:i|we)(?:'m| am|'re| are)? (?:also )?(?:hav|hit|see|get|fac|experienc|r[ua]n)\w* (?:into )?(?:the |a )?(?:same|similar) (?:issue|problem|thing)|also (?:hav|hit|see|fac|experienc)\w* this)\b"
        );
        let mut opening = lines[1..length].iter().filter(|line| !line.is_blank()).take(OPENING_LINES);
        opening.any(|line| me_too.is_match(line.head())).then_some(())?;
        self.is_in_bystander = length == lines.len();
        Some(length)
    }

    /// How many of these lines still belong to a bystander's comment.
    pub fn rest_of_bystander(&mut self, lines: &[Line]) -> usize {
        let length = lines.iter().take_while(|line| self.is_in_bystander && author(line).is_none()).count();
        self.is_in_bystander &= length == lines.len();
        length
    }
}
