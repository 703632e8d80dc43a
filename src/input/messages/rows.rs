//! Event rows, log lines and quoted errors: the message, whom it is about, and how old it is.

use super::mention::generated_pod_name;
use super::{failed_scheduling, signals};
use crate::input::segment::lines::Line;
use crate::input::words::{GROUP_KIND, is_name, job_of, key_of, pattern, seconds};
use crate::limits;
use crate::model::*;

/// A wrapped message, or a list with one line for each node.
const MOST_LINES: usize = 200;

/// Reads the message that starts on the first line. Returns it with the number of lines that it takes.
pub fn read(lines: &[Line], kind: &str, about: Id) -> Option<(Event, usize)> {
    let first = lines.first()?;
    let mut text = first.head().trim().to_owned();
    let opens = text.contains("FailedScheduling")
        || text.contains("FailedCreate")
        || text.contains("0/") && text.contains("nodes")
        || text.contains("failed to fit")
        || text.contains("didn't match");
    // Volcano logs a Queue's figures on the line before its verdict.
    if let Some(figures) =
        text.find(">: deserved <").filter(|_| lines.get(1).is_some_and(|next| next.head().contains("> is overused")))
    {
        let (mut event, _) = read(&lines[1..2], kind, about)?;
        event.message = text[figures + 3..].split(", share").next()?.into();
        return Some((event, 2));
    }
    let mut length = 1;
    // YAML folds a long message, and doubles its apostrophes.
    if key_of(&text).is_some_and(|(key, _)| key == "message") {
        let column = first.indent() + if text.starts_with('-') { 2 } else { 0 };
        for next in lines[1..].iter().take(MOST_LINES).take_while(|next| next.indent() > column && !next.after_fence) {
            (text, length) = (format!("{text} {}", next.head().trim()), length + 1);
        }
        text = text.replace("''", "'");
    }
    let mut event = signals::recognise(&text, first.at);
    if event.is_none() && !opens {
        return None;
    }
    for next in lines[length..].iter().take(MOST_LINES) {
        // Output that is noted down in a script has the mark of a comment on each line.
        let more = next.head().trim();
        let more = more.strip_prefix('#').filter(|_| text.starts_with('#')).map_or(more, str::trim_start);
        if !continues(&text, event.as_ref(), more, next) {
            break;
        }
        // A terminal wraps in the middle of words, a mail program between them.
        let cuts_word =
            lines[length - 1].text.len() >= 79 && lines[length - 1].text.len().abs_diff(next.text.len()) == 0;
        text = format!("{text}{}{}", if cuts_word { "" } else { " " }, more);
        length += 1;
        event = signals::recognise(&text, first.at.through(next.at));
    }
    let mut event = match event {
        Some(event) => event,
        None => {
            (text, length) = (first.head().to_owned(), 1);
            unknown_failure(first)?
        }
    };
    let beside = || {
        Some((
            "Pod",
            Id::global(
                generated_pod_name(first.head()).filter(|_| about.name.is_empty() && event.rejections().is_some())?,
            ),
        ))
    };
    (event.kind, event.about) = subject(&text, &event).or_else(beside).map_or((name(kind), about), |(kind, id)| {
        let namespace = if id.namespace.is_empty() { about.namespace } else { id.namespace };
        (name(kind), Id { namespace, ..id })
    });
    if event.about.namespace.is_empty()
        && let Some(found) =
            pattern!(r#"\bnamespace="?([a-z0-9-]+)|(?:syncing \w+ "?|service account )([a-z0-9-]+)/"#).captures(&text)
    {
        event.about.namespace = found.get(1).or(found.get(2)).map_or_else(Name::default, |found| name(found.as_str()));
    }
    event.age = age(first.head());
    if let (Said::Signal(Signal::NodeNotJoined, host), Some(found)) =
        (&mut event.said, pattern!(r"^\w{3} +\d+ [\d:]{8} ([\w.-]+) ").captures(&text))
    {
        *host = name(&found[1]);
    }
    // Up to 1.18 the kubelet signed its events with its node's name.
    if let Said::Signal(signal, node) = &mut event.said
        && signal.is_from_kubelet()
        && *signal != Signal::KubeletRefused
        && let Some(found) = pattern!(r"(?:\{kubelet|kubelet,) ([\w.-]+)").captures(&text)
    {
        *node = name(&found[1]);
    }
    Some((event, length))
}

/// A scheduler's complaint in words that are not known. It still shows that the pod waits.
fn unknown_failure(line: &Line) -> Option<Event> {
    let said = pattern!(r"Warning\s+(FailedScheduling\s+\S.{20,})").captures(line.head())?;
    // The pod is being deleted, and waits for nothing.
    (!said[1].contains("skip schedule deleting pod")).then_some(())?;
    let message = said[1].split_whitespace().collect::<Vec<_>>().join(" ");
    Some(Event { message, ..signals::recognise("Pod it is unschedulable", line.at)? })
}

fn continues(text: &str, event: Option<&Event>, more: &str, next: &Line) -> bool {
    if text.ends_with(" taint") && more.starts_with('{') && !more.starts_with("{\"") && !next.after_fence {
        return true;
    }
    let starts_row = more.split_whitespace().take(6).any(|word| matches!(word, "Warning" | "Normal"))
        || next.time.is_some()
        || pattern!(r"^(?:[IWE]\d{4} |\d{4}-\d\d-\d\d|\{)").is_match(more);
    if more.is_empty() || next.after_fence || starts_row || text.len() > limits::LINE_BYTES || more.contains("kubectl")
    {
        return false;
    }
    if more.starts_with("fit failure") {
        return text.contains("fit");
    }
    let Some(event) = event else { return text.len() < 400 };
    match event.rejections() {
        Some(rejections) => {
            let new_list = failed_scheduling::has_envelope(more)
                && !more.contains("preemption:")
                && !text.trim_end().ends_with("preemption:");
            let is_about_preemption = more.contains("reemption");
            let grows = || {
                failed_scheduling::phrase(&failed_scheduling::parse(&format!("{text} {more}")))
                    != failed_scheduling::phrase(rejections)
            };
            let is_cut = next.is_gap() && rejections.unaccounted() > 0;
            !new_list
                && (is_about_preemption
                    || is_cut
                    || !text.ends_with('.')
                        && (rejections.tallies.is_empty() || grows() || more.len() > 20 && text.ends_with(',')))
        }
        None if event.is(Signal::PodSecurityRefused)
            && event.message.matches('[').count() > event.message.matches(']').count() =>
        {
            true
        }
        None if event.is(Signal::PoolRefused) && text.ends_with([',', ';']) => true,
        None if event.is(Signal::PoolRefused) && more.contains("; incompatible with ") => {
            !more.contains(" schedule pod")
        }
        None if event.is(Signal::NoScaleUp) && text.ends_with([',', ':']) => {
            !failed_scheduling::parse(more).tallies.is_empty() && !failed_scheduling::has_envelope(more)
        }
        None => {
            let longer = signals::recognise(&format!("{text} {more}"), event.at);
            !text.ends_with('.')
                && signals::recognise(more, next.at)
                    .is_none_or(|own| own.is_refusal() && event.is(Signal::OtherRefusal))
                && longer.is_some_and(|longer| longer.phrase != event.phrase)
        }
    }
}

fn subject(text: &str, event: &Event) -> Option<(&'static str, Id)> {
    let split = |full: &str| {
        full.split_once('/').map_or(Id::global(name(full)), |(namespace, own)| Id::new(name(namespace), name(own)))
    };
    let words: Vec<_> = text.split_whitespace().take(10).collect();
    let leading_namespace =
        words.get(1).filter(|word| seconds(word).is_some() || word.starts_with('<')).and(words.first());
    let namespace = leading_namespace
        .filter(|word| is_name(word) && seconds(word).is_none())
        .map_or(Name::default(), |word| name(word));
    let typed = words.iter().find_map(|word| {
        let (kind, own) = word.trim_end_matches(':').split_once('/')?;
        Some((kind_named(kind).filter(|_| is_name(own))?, own))
    });
    // Up to 1.12 the table had a NAME and a KIND column, and the name ended in the event's own id.
    let in_columns =
        words.windows(2).filter(|_| text.contains("Warning") || text.contains("Normal")).find_map(|pair| {
            let own = pair[0].rsplit_once('.').filter(|(_, id)| id.len() == 16).map_or(pair[0], |(own, _)| own);
            Some((kind_named(pair[1]).filter(|kind| *kind == pair[1] && is_name(own) && own.contains('-'))?, own))
        });
    if let Some((kind, own)) = typed.or(in_columns) {
        return Some((kind, Id::new(namespace, name(own))));
    }
    if let Some(found) = pattern!(r#""[Pp]od": ?\{"name": ?"([\w.-]+)", ?"namespace": ?"([\w-]+)""#).captures(text) {
        return Some(("Pod", Id::new(name(&found[2]), name(&found[1]))));
    }
    // Jenkins.
    if let Some(found) = pattern!(r"\[(?:Warning|Normal)\]\[([\w.-]+/[\w.-]+)\]").captures(text) {
        return Some(("Pod", split(&found[1])));
    }
    if let Some(found) = pattern!(r"Pod [\w.-]+ in StatefulSet ([\w.-]+) failed").captures(text) {
        return Some(("StatefulSet", Id::new(namespace, name(&found[1]))));
    }
    let of_group = pattern!(
        r"\b(workload|podgroup)/([a-z0-9][\w.-]+-\w+)|PodGroup ([\w-]+):([\w.-]+) unschedule|Job <([\w-]+)/([\w.-]+)>"
    );
    if let Some(found) = of_group.captures(text).filter(|_| !event.is_refusal()) {
        let mut parts = found.iter().skip(1).flatten().map(|part| part.as_str());
        return Some(match (parts.next()?, parts.next()?) {
            ("workload", own) => (GROUP_KIND, Id::new(namespace, job_of("Workload", own))),
            ("podgroup", own) => (GROUP_KIND, Id::new(namespace, job_of("PodGroup", own))),
            (space, own) => (GROUP_KIND, Id::new(name(space), job_of("PodGroup", own))),
        });
    }
    if let Some(found) = pattern!(r#"Kind:"(\w+)", Namespace:"([\w-]*)", Name:"([\w.-]+)""#).captures(text) {
        return Some((kind_named(&found[1]).unwrap_or("Other"), Id::new(name(&found[2]), name(&found[3]))));
    }
    let naming = pattern!(
        r#"(?:Successfully assigned |\b(?:pod|Pods?)"?[=:] ?"|pod \(|\b[Pp]ods? \\?"|(?:Unable to schedule|[Ee]rror scheduling|Failed to schedule pod:|\bPod|\bpod:|\btask) |\b[Tt]ask <)([a-z0-9-]+/[a-z0-9.-]+|[a-z0-9.-]*[a-z0-9]-[a-z0-9.-]*|[a-z0-9]+\\?"|[a-z0-9]+\))"#
    );
    let full = naming.captures(text)?.get(1)?.as_str().trim_end_matches(['"', '\\', ')', '-', '.']);
    full.contains(char::is_alphabetic).then_some(())?;
    let is_refusal = event.is_refusal();
    Some((if is_refusal { "" } else { "Pod" }, split(full)))
}

/// Of the durations before the message, the shortest is when it was last seen.
fn age(line: &str) -> Option<u64> {
    let words = line.split_whitespace().take(8).take_while(|word| {
        !word.starts_with("(x") && !word.contains('/')
            || kind_named(word.split('/').next().unwrap_or_default()).is_some()
    });
    words
        .filter_map(seconds)
        .min()
        .filter(|_| line.contains("Warning") || line.contains("Normal") || line.contains("scheduler"))
}
