//! What prose and logs say about pods, short of showing them.

use std::borrow::Cow;

use crate::input::segment::lines::Line;
use crate::input::sightings::{Mention, Prose, Tie};
use crate::input::words::{is_name, is_random, pattern};
use crate::model::*;

const OPENING_BYTES: usize = 300;

/// A word in a link names nothing in the cluster.
pub fn without_links(text: &str) -> Cow<'_, str> {
    if text.contains("://") { pattern!(r"\w+://\S+").replace_all(text, " ") } else { text.into() }
}

/// A name that its form or its sentence marks as a pod's. Plain words are passed over: it needs a dash or a slash.
pub fn pod(line: &Line, next: Option<&Line>) -> Option<Mention> {
    line.head().contains(['-', '/']).then_some(())?;
    let text = without_links(line.head());
    // The cluster autoscaler's line, and a row of `get pods -A` that is quoted in a sentence.
    let with_namespace = || {
        (text.contains(" marked as unschedulable") || text.contains('`') && text.contains("Pending")).then_some(())?;
        let form = pattern!(r"Pod ([\w-]+)\.(\S+) marked as unschedulable|`([a-z0-9-]+) {2,}(\S+) +\d+/\d+ +Pending");
        id(&form.captures(&text)?.iter().skip(1).flatten().map(|own| own.as_str()).collect::<Vec<_>>().join("/"))
    };
    let by = |pattern: &regex_lite::Regex| {
        pattern.captures_iter(&text).find_map(|found| id(found.iter().skip(1).flatten().next()?.as_str()))
    };
    let says_pod = text.contains("od") || text.contains("ending");
    // GitLab, Argo, Jenkins, Spark, Airflow and the cluster autoscaler, in that order.
    let logged = || {
        by(pattern!(
            r"Waiting for pod ([\w./-]+) to be running|Created pod: \S.* \(([\w.-]+)\)|(?:Created Pod: (?:\S+ )?|\[PodInfo\] )([\w.-]+/[\w.-]+)|^\s*pod name: ([\w.-]+)|Pod (?:has )?not yet started: ([\w.-]+)|Event: ([\w.-]+) (?:had an event of type )?Pending|failed to find place for ([\w-]+/[\w.-]+)"
        ))
    };
    let stuck = || {
        by(pattern!(
            r"([\w./-]+)[`'\x22*]* (?:pod )?(?:is|stays|remains|was|gets|got|hangs|stuck) (?:(?:still|always|stuck|in|at|on|a|the|state|status) )*[`'\x22*]*(?i:pending)|\b[Dd]escri\w+ (?:for|of|on) (?:the )?(?:\w+ )?pod +`?([\w./-]+)"
        ))
    };
    let named = || {
        by(pattern!(r"\b[Pp]od [`'\x22*\\]+([\w./-]+)|\b[Pp]od ([a-z0-9-]+/[a-z0-9.]+-[\w.-]*\w)|`([\w./-]+)` pod\b"))
    };
    // What `kubectl top` lists is running.
    let is_measured = || text.contains("Mi") && pattern!(r"\s\d+m\s+\d+Mi\b").is_match(&text);
    let generated = || generated_pod_name(&text).filter(|_| !is_measured()).map(Id::global);
    let (mut id, tie) = match () {
        () if says_pod && let Some(id) = logged().or_else(with_namespace).or_else(stuck) => (id, Tie::Stuck),
        () => {
            let id = generated().or_else(|| says_pod.then(named)?)?;
            (id, if calls_pending(&text) { Tie::Stuck } else { Tie::InPassing })
        }
    };
    if id.namespace.is_empty() {
        let below = || next?.trimmed().strip_prefix("namespace: ").filter(|own| is_name(own)).map(name);
        id.namespace = namespace(line).or_else(below).unwrap_or_default();
    }
    Some(Mention { id, at: line.at, tie })
}

fn id(written: &str) -> Option<Id> {
    let written = written.trim_start_matches("pod/").trim_end_matches('.');
    let (namespace, own) = written.split_once('/').unwrap_or(("", written));
    let is_plausible = is_name(own)
        && !written.contains("affinity")
        && !own.starts_with("pvc-")
        && if namespace.is_empty() { own.contains('-') } else { is_name(namespace) && !namespace.contains('.') };
    is_plausible.then(|| Id::new(name(namespace), name(own)))
}

/// Takes note of what a line of prose is about.
pub fn note_topics(line: &Line, prose: &mut Prose, queueing: &mut Queueing) {
    let text = line.head().to_lowercase();
    let is_header = !line.head().contains(char::is_lowercase) && line.head().is_ascii();
    prose.has_sentences |=
        !is_header && !text.trim_start().starts_with('#') && text.split_whitespace().nth(3).is_some();
    if prose.opening.len() < OPENING_BYTES && !text.starts_with("<!--") {
        prose.opening += &(without_links(&text[..text.floor_char_boundary(OPENING_BYTES)]).into_owned() + " ");
    }
    super::leads::note(line, &mut prose.leads);
    if prose.complaints.len() < 10 * OPENING_BYTES && calls_pending(&text) {
        let clauses = pattern!(r"[,;.，] |\b(?:while|but|and)\b").split(&text);
        prose.complaints.extend(clauses.filter(|clause| calls_pending(clause)).flat_map(|clause| [clause, " "]));
    }
    let named = Queuer::ALL.into_iter().find(|known| text.contains(&known.1.to_lowercase())).map(|known| known.0);
    queueing.named = queueing.named.or(named).or(text.contains("vcjob").then_some(Queuer::Volcano));
    // The scheduler's logs name these actions whatever happens.
    let is_sentence = !text.contains(".go:") && !text.contains(":  ") && !text.ends_with("preemption:");
    queueing.expects_preemption |= is_sentence && ["preempt", "reclaim", "抢占"].iter().any(|word| text.contains(word));
    // In a queue, a job waits under other words than a pod does.
    let waits = || {
        ["admit", "admission", "suspend", "inqueue", "gated", "preempt", "reclaim", "stuck", "schedul"]
            .iter()
            .any(|word| text.contains(word))
    };
    let lacks_nodes = misses_a_scale_up(&text);
    prose.topic = topic(&text, lacks_nodes, prose.topic);
    prose.calls_pending = prose.calls_pending.or_else(|| (lacks_nodes || calls_pending(&text)).then_some(line.at));
    prose.calls_queued = prose.calls_queued.or_else(|| waits().then_some(line.at));
}

/// Whether the line says that one trouble has given way to a pod that waits.
pub fn says_now_pending(line: &Line) -> bool {
    let turn = line.head().contains(" now ").then(|| pattern!(r"(?i)\b(?:but|however),? now .*").find(line.head()));
    turn.flatten().is_some_and(|rest| calls_pending(rest.as_str()))
}

/// Whether prose says that something waits for a node.
fn calls_pending(text: &str) -> bool {
    ["ending", "ENDING", "chedul", "reating"].iter().any(|word| text.contains(word))
        && pattern!(
            r"(?i)\bpending\b|\bcontainercreating\b|\bunschedulable\b|(?:n't|not|never|unable to|fail\w* to) (?:be |being |get |getting )?schedul"
        )
        .is_match(&without_links(text))
}

/// The first topic stays, unless the line tells which autoscaler it is, or what that fails at.
fn topic(text: &str, lacks_nodes: bool, known: Option<Topic>) -> Option<Topic> {
    let is_open = matches!(known, None | Some(Topic::Autoscaler));
    match () {
        () if is_open && text.contains("karpenter") && !text.contains("karpenter.") => Some(Topic::Karpenter),
        () if is_open && text.contains("scal") && pattern!(r"\bfrom (?:0|zero)\b").is_match(text) => {
            Some(Topic::EmptyGroup)
        }
        () if known.is_some() => known,
        () if lacks_nodes => Some(Topic::Autoscaler),
        () if text.contains("event")
            && pattern!(r"\b(?:no|zero|without(?: any)?) (?:\S*schedul\S* )?events?\b").is_match(text) =>
        {
            Some(Topic::Silence)
        }
        () if !calls_pending(text) => None,
        () if text.contains("autoscal") && !text.contains("horizontal") => Some(Topic::Autoscaler),
        () => pattern!(r"\b(?:pvcs?|persistent ?volume ?claims?)\b").is_match(text).then_some(Topic::Volume),
    }
}

/// Whether prose in lower case says that nodes are not added.
fn misses_a_scale_up(text: &str) -> bool {
    text.contains("scal")
        && !text.trim_start().starts_with('#')
        && pattern!(r"(?:n't|not|never|unable to|fail\w* to|refus\w* to) (?:trigger\w* (?:a )?)?scal\w+[ -]?(?:(?:\w+ )?up|out|from)\b")
            .is_match(text)
}

pub fn namespace(line: &Line) -> Option<Name> {
    let text = Some(line.head()).filter(|text| text.contains(" -n") || text.contains("amespace"))?;
    let found = pattern!(
        r#"(?: --namespace[ =]+| -n[ =]+|(?:helm|kubectl)\b.* -n|\bnamespace=|Kubernetes namespace: |/v1/namespaces/)["']?([a-z0-9-]+)|\bin (?:the )?namespace [`"']([a-z0-9-]+)|\bin (?:the )?[`"']([a-z0-9-]+)[`"'] namespace"#
    )
    .captures(text)
    .or_else(|| pattern!(r"[Pp]ods? [io]n (?:the )?([a-z0-9]+-[a-z0-9-]+) namespace").captures(text).filter(|_| calls_pending(text)))?;
    Some(name(found.iter().skip(1).flatten().next()?.as_str())).filter(|own| is_name(own))
}

/// An autoscaler's log may list pods by name alone, on the line after their count.
pub fn logged_pending_pod(previous: &Line, line: &Line) -> Option<Name> {
    let count = previous.head().to_lowercase().rsplit_once("pending pods: ")?.1.trim().parse::<u32>().ok()?;
    let own = line.head().rsplit_once(" - ")?.1.trim();
    (count > 0 && is_name(own)).then(|| name(own))
}

/// A name that only a Deployment's pod has, such as `web-5f8b6c7d94-g6p2h`.
pub fn generated_pod_name(text: &str) -> Option<Name> {
    let is_generated = |word: &&str| matches!(word.rsplitn(3, '-').collect::<Vec<_>>()[..], [last, hash, _] if last.len() == 5 && hash.len() >= 8 && is_random(last) && is_random(hash));
    // A tool that follows several logs puts the name of the pod that wrote a line before it.
    let form = || pattern!(r" [IWE]\d{4} \d\d:| \d{4}-\d\d-\d\dT\S+\s+(?:ERROR|INFO|DEBUG|WARN)\s");
    let header = (text.contains(".go:") || text.contains("Z ")).then(|| form().find(text)).flatten();
    without_links(&text[header.map_or(0, |header| header.start())..])
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '.')
        // An event is named after its pod, with a dot and an id of its own.
        .map(|word| {
            word.rsplit_once('.').filter(|(_, id)| !id.contains('-')).map_or(word, |(own, _)| own).trim_matches('.')
        })
        .filter(|word| is_name(word))
        .find(is_generated)
        .map(name)
}
