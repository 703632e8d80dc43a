//! The time stamps that logs put before their lines.

use jiff::civil::DateTime;
use jiff::tz::Offset;

use crate::input::words::pattern;

/// The time in seconds, and the rest of the line with its indentation. One log has one zone, so that is ignored.
pub fn split(line: &str) -> Option<(i64, &str)> {
    // Jenkins gives only the time of day.
    if line.as_bytes().get(2) == Some(&b':') {
        let found = pattern!(r"^(\d\d:\d\d:\d\d)(?:  | ?$)").captures(line)?;
        return Some((seconds("2000-01-01", &found[1])?, &line[found[0].len()..]));
    }
    line.trim_start_matches('[').starts_with("20").then_some(())?;
    // After the time come GitLab's number of the stream, or Airflow's source line and level.
    let stamp = pattern!(
        r"^\[?(\d{4}-\d\d-\d\d)(?:T|,? )(\d\d:\d\d:\d\d)(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d| UTC)?\]?(?: \d\d[OE][ +]| \{[\w.:]+\} [A-Z]+ - | |$)"
    );
    let found = stamp.captures(line)?;
    Some((seconds(&found[1], &found[2])?, &line[found[0].len()..]))
}

/// The time of a structured log line, which has it as a field.
pub fn field(line: &str) -> Option<i64> {
    let found = pattern!(r#"\b(?:time|ts|timestamp)"?[=:] ?"?(\d{4}-\d\d-\d\d)T(\d\d:\d\d:\d\d)"#).captures(line)?;
    seconds(&found[1], &found[2])
}

fn seconds(date: &str, time: &str) -> Option<i64> {
    Some(Offset::UTC.to_timestamp(format!("{date}T{time}").parse::<DateTime>().ok()?).ok()?.as_second())
}
