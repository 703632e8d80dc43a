//! Pods that are only named, in prose or in a log.

use crate::input::segment::lines::Line;
use crate::input::words::{is_name, pattern};
use crate::model::*;

/// A name that its form or its sentence marks as a pod's. Plain words are passed over: it needs a dash or a slash.
pub fn pod(line: &Line) -> Option<Id> {
    let in_sentence = || {
        let marked = pattern!(
            r"\b[Pp]od [`'\x22*\\]+([\w./-]+)|\b[Pp]od ([a-z0-9-]+/[a-z0-9.]+-[\w.-]*\w)|`([\w./-]+)` pod\b|([\w./-]+)[`'\x22*]* (?:pod )?(?:is|stays|remains) (?:still )?(?:stuck )?(?:in )?[`*]*[Pp]ending"
        );
        let found = marked.captures(line.head())?.iter().skip(1).flatten().next()?.as_str();
        let (namespace, own) =
            found.trim_start_matches("pod/").split_once('/').unwrap_or(("", found.trim_start_matches("pod/")));
        let is_plausible = is_name(own)
            && !found.contains("affinity")
            && if namespace.is_empty() { own.contains('-') } else { is_name(namespace) && !namespace.contains('.') };
        is_plausible.then(|| Id::new(name(namespace), name(own)))
    };
    generated_pod_name(line).map(Id::global).or_else(in_sentence)
}

pub fn namespace(line: &Line) -> Option<Name> {
    let text = Some(line.head()).filter(|text| text.contains(" -n") || text.contains(" --namespace"))?;
    let found =
        pattern!(r#"(?: --namespace[ =]+| -n[ =]+|(?:helm|kubectl)\b.* -n)["']?([a-z0-9-]+)"#).captures(text)?;
    Some(name(&found[1])).filter(|own| is_name(own))
}

/// An autoscaler's log may list pods by name alone, on the line after their count.
pub fn logged_pending_pod(previous: &Line, line: &Line) -> Option<Name> {
    let count = previous.head().to_lowercase().rsplit_once("pending pods: ")?.1.trim().parse::<u32>().ok()?;
    let own = line.head().rsplit_once(" - ")?.1.trim();
    (count > 0 && is_name(own)).then(|| name(own))
}

/// A name that only a Deployment's pod has, such as `web-5f8b6c7d94-g6p2h`.
pub fn generated_pod_name(line: &Line) -> Option<Name> {
    let is_hash =
        |part: &str| part.bytes().all(|byte| byte.is_ascii_digit() || b"bcdfghjklmnpqrstvwxz".contains(&byte));
    let is_generated = |word: &&str| matches!(word.rsplitn(3, '-').collect::<Vec<_>>()[..], [last, hash, _] if last.len() == 5 && hash.len() >= 8 && is_hash(last) && is_hash(hash));
    line.head()
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '.')
        // An event is named after its pod, with a dot and an id of its own.
        .map(|word| {
            word.rsplit_once('.').filter(|(_, id)| !id.contains('-')).map_or(word, |(own, _)| own).trim_matches('.')
        })
        .filter(|word| is_name(word))
        .find(is_generated)
        .map(name)
}
