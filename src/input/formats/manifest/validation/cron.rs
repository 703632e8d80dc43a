//! The syntax of a CronJob's schedule.

use crate::input::words::pattern;
use crate::quote::code;

struct Column {
    name: &'static str,
    first: u32,
    last: u32,
    /// What may stand for the numbers, from `first` on.
    words: &'static str,
}

const COLUMNS: [Column; 5] = [
    Column { name: "minute", first: 0, last: 59, words: "" },
    Column { name: "hour", first: 0, last: 23, words: "" },
    Column { name: "day of the month", first: 1, last: 31, words: "" },
    Column { name: "month", first: 1, last: 12, words: "jan feb mar apr may jun jul aug sep oct nov dec" },
    Column { name: "day of the week", first: 0, last: 6, words: "sun mon tue wed thu fri sat" },
];
const SHORTHANDS: [&str; 7] = ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];

/// The error goes on from the field's name.
pub fn check(schedule: &str) -> Result<(), String> {
    if schedule.contains("TZ=") {
        return Err("cannot name a time zone. Use `timeZone`".into());
    }
    if schedule.starts_with('@') {
        let is_interval = pattern!(r"^@every [-+]?(0|((\d+\.?\d*|\.\d+)(ns|us|µs|ms|s|m|h))+)$").is_match(schedule);
        let problem = || format!("has no shorthand {}. Those are such as `@daily` or `@every 90m`", code(schedule));
        return (is_interval || SHORTHANDS.contains(&schedule)).then_some(()).ok_or_else(problem);
    }
    let fields: Vec<_> = schedule.split_whitespace().collect();
    if fields.len() != COLUMNS.len() {
        let count = fields.len();
        return Err(format!("needs 5 fields (minute, hour, day of the month, month, day of the week), not {count}"));
    }
    let is_valid =
        |field: &str, column: &Column| field.split(',').all(|range| range.is_empty() || column.allows(range));
    match fields.into_iter().zip(&COLUMNS).find(|(field, column)| !is_valid(field, column)) {
        Some((field, Column { name, first, last, .. })) => {
            Err(format!("has {} for the {name}, which takes {first} to {last}, ranges and steps", code(field)))
        }
        None => Ok(()),
    }
}

impl Column {
    fn allows(&self, range: &str) -> bool {
        let (span, step) = range.split_once('/').unwrap_or((range, "1"));
        let (from, to) = span.split_once('-').unwrap_or((span, span));
        let is_span = matches!(from, "*" | "?") || self.number(from).zip(self.number(to)).is_some_and(|(a, b)| a <= b);
        is_span && step.parse::<u64>().is_ok_and(|step| step > 0)
    }

    fn number(&self, text: &str) -> Option<u32> {
        let named = self.words.split_whitespace().zip(self.first..).find(|(word, _)| word.eq_ignore_ascii_case(text));
        named.map(|(_, number)| number).or(text.parse().ok()).filter(|own| (self.first..=self.last).contains(own))
    }
}
