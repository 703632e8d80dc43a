//! Tells the comments of an issue thread apart.

use crate::input::words::pattern;
use crate::model::{Name, name};

/// A tracker prints a badge within this many lines of the author's name.
const BADGE_LINES: usize = 6;

/// A comment, or with no heading the text that goes on from before.
pub struct Comment<'a> {
    pub heading: Option<Heading>,
    pub text: &'a str,
    /// How many lines come before `text`.
    pub skipped_lines: u32,
}

pub struct Heading {
    pub author: Name,
    /// The tracker marks it as written by the one who opened the thread.
    pub is_opener: bool,
    /// The line above it is the thread's title.
    pub follows_title: bool,
}

fn heading(line: &str) -> Option<Heading> {
    let may_be =
        line.len() < 200 && ["omment", " opened ", " wrote", " · description"].iter().any(|word| line.contains(word));
    let forms = pattern!(
        r"^[#*_\s-]*(?:(?:Open |Closed )?@?([\w.\[\]-]+)\** (?:\(?bot\)? |\(\w+\) )?(?:commented|(opened)(?: this issue)?)(?: on \w| at \d| [A-Z][a-z]{2} \d|\s+\d| (?:last|yesterday|an? |about|over|almost)| ?[(·•]|[:*]*\s*$)|Comment (?:#?\d+ )?(?:by|from) \**@?([\w.\[\]-]+)|On .{6,60}\d,? @?(\w[\w .-]*?)(?: <.*>)? wrote:$|([\w.\[\]-]+) · (?:comment|description) · )"
    );
    let found = forms.captures(may_be.then_some(line.trim_end())?)?;
    let author = found.get(1).or(found.get(3)).or(found.get(4)).or(found.get(5))?.as_str();
    let is_opener = found.get(2).is_some() || found[0].ends_with("description · ");
    let is_pronoun = ["i", "we", "he", "she", "they", "you", "it", "is", "was"].contains(&&*author.to_lowercase());
    (!is_pronoun).then(|| Heading { author: name(author), is_opener, follows_title: false })
}

/// In Markdown, or with the issue's number after it.
fn is_title(line: &str) -> bool {
    line.starts_with("# ") || pattern!(r" #\d+$").is_match(line)
}

pub fn comments(text: &str) -> Vec<Comment<'_>> {
    let (mut all, mut start, mut offset) = (Vec::new(), 0, 0);
    let mut current = Comment { heading: None, text, skipped_lines: 0 };
    for (nth, line) in (1..).zip(text.split_inclusive('\n')) {
        offset += line.len();
        let Some(mut heading) = heading(line) else { continue };
        let mut below = text[offset..].lines().take(BADGE_LINES).take_while(|line| self::heading(line).is_none());
        heading.is_opener |= below.any(|line| line.trim().rsplit(' ').take(2).eq(["Author"]));
        let above = &text[start..offset - line.len()];
        heading.follows_title = all.is_empty() && above.trim_end().lines().next_back().is_some_and(is_title);
        all.push(Comment { text: above, ..current });
        (current, start) = (Comment { heading: Some(heading), text, skipped_lines: nth }, offset);
    }
    all.push(Comment { text: &text[start..], ..current });
    all
}

/// Whom a comment opens by addressing.
pub fn addressee(text: &str) -> Option<Name> {
    let first = text.trim_start().lines().next()?;
    Some(name(&pattern!(r"^(?:\w+[,!]? ){0,3}@([\w-]+)").captures(first)?[1]))
}
