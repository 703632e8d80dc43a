//! Slips that break a manifest, and that the parser blames on something else.

use super::{pattern, structured};
use crate::cluster::Place;
use crate::quote::code;
use crate::read::notes::Notes;

pub fn note(document: &str, start: Place, notes: &Notes) {
    if !document.lines().any(|line| line.starts_with("apiVersion:")) {
        return;
    }
    let lines: Vec<_> = document.lines().collect();
    let at = |nth: usize| Place::new(start.file, start.line + nth as u32, 1);
    let is_tabbed = |line: &&str| line.trim_start_matches(' ').starts_with('\t') && structured::key_of(line).is_some();
    if let Some(nth) = lines.iter().position(is_tabbed) {
        notes.add_cause(at(nth), "This line is indented with a tab, and YAML allows only spaces.".into());
    } else if let Some((nth, (key, value))) = (0..lines.len()).find_map(|nth| Some((nth, unspaced(&lines, nth)?))) {
        let written = format!("{key}:{value}");
        notes.add_cause(at(nth), format!("{} needs a space after the colon.", code(&written)));
        notes.correct(at(nth), &written, &format!("{key}: {value}"));
    }
}

/// A line such as `cpu:500m`, beside a proper key in the same column.
fn unspaced<'a>(lines: &[&'a str], nth: usize) -> Option<(&'a str, &'a str)> {
    let found = pattern!(r"^( *)([a-z]\w*):([^\s:/]\S*) *$").captures(lines[nth])?;
    let is_sibling = |other: &&str| {
        let rest = other.strip_prefix(&found[1]).filter(|rest| rest.starts_with(char::is_alphabetic));
        rest.is_some_and(|rest| rest.contains(": ") || rest.ends_with(':'))
    };
    let mut beside = [nth.checked_sub(1), Some(nth + 1)].into_iter().filter_map(|other| lines.get(other?));
    beside.any(is_sibling).then_some((found.get(2)?.as_str(), found.get(3)?.as_str()))
}
