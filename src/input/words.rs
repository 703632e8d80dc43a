//! The words that kubectl prints for names, kinds, ages and states, wherever they stand.

use crate::model::*;

/// A regular expression that is compiled on first use.
macro_rules! pattern {
    ($source:literal) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($source).expect("the pattern is a constant"));
        &*PATTERN
    }};
}
pub(crate) use pattern;

pub fn is_name(word: &str) -> bool {
    let edge = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    word.starts_with(edge)
        && word.ends_with(edge)
        && word.len() <= 253
        && word.chars().all(|c| edge(c) || c == '-' || c == '.')
}

/// Kubernetes makes its hashes and suffixes without vowels.
pub fn is_random(part: &str) -> bool {
    part.bytes().all(|byte| byte.is_ascii_digit() || b"bcdfghjklmnpqrstvwxz".contains(&byte))
}

pub fn has_random_suffix(own: &str) -> bool {
    own.rsplit_once('-').is_some_and(|(_, suffix)| suffix.len() == 5 && is_random(suffix))
}

/// What an event is about, until it is handed down from a job to one of its pods.
pub const GROUP_KIND: &str = "PodGroup";

pub fn queuer_of(api_group: &str) -> Option<Queuer> {
    let is_volcano = api_group.ends_with(".volcano.sh")
        || ["scheduling.incubator.k8s.io", "scheduling.sigs.dev"].contains(&api_group);
    (api_group == "kueue.x-k8s.io").then_some(Queuer::Kueue).or(is_volcano.then_some(Queuer::Volcano))
}

/// Kueue names a Workload `KIND-JOB-HASH`, and Volcano a PodGroup `JOB-UID`, or `podgroup-UID` for other kinds of job.
pub fn job_of(kind: &str, own: &str) -> Name {
    let form = match kind {
        "Workload" => pattern!(r"^[a-z]+-(.+)-[0-9a-f]{5}$"),
        _ => pattern!(r"^(?:podgroup|(.+))-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$"),
    };
    name(form.captures(own).map_or(own, |found| found.get(1).map_or("", |job| job.as_str())))
}

/// From the phase of Volcano's Job or PodGroup.
pub fn stage_of(kind: &str, phase: &str) -> Option<Stage> {
    match phase {
        "Pending" => Some(if kind == "Job" { Stage::Pending } else { Stage::Queued }),
        "Inqueue" => Some(Stage::Reserved),
        "Running" | "Completed" => Some(Stage::Admitted),
        _ => None,
    }
}

/// From the conditions of Kueue's Workload, given whether each is true.
pub fn admission_stage(is_true: impl Fn(&str) -> Option<bool>) -> Option<Stage> {
    match (is_true("QuotaReserved"), is_true("Admitted")) {
        (_, Some(true)) => Some(Stage::Admitted),
        (Some(true), _) => Some(Stage::Reserved),
        (reserved, admitted) => reserved.or(admitted).map(|_| Stage::Queued),
    }
}

pub fn seconds(word: &str) -> Option<u64> {
    let (mut total, mut rest) = (0u64, word);
    while !rest.is_empty() {
        let digits = rest.find(|c: char| !c.is_ascii_digit())?;
        let unit = [('s', 1), ('m', 60), ('h', 3600), ('d', 86_400), ('y', 31_536_000)]
            .into_iter()
            .find(|unit| rest[digits..].starts_with(unit.0))?;
        total = total.saturating_add(rest[..digits].parse::<u64>().ok()?.saturating_mul(unit.1));
        rest = &rest[digits + 1..];
    }
    (!word.is_empty()).then_some(total)
}

const ACCESS_MODES: [(&str, &str); 4] =
    [("RWO", "ReadWriteOnce"), ("ROX", "ReadOnlyMany"), ("RWX", "ReadWriteMany"), ("RWOP", "ReadWriteOncePod")];

pub fn access_modes(text: &str) -> impl Iterator<Item = Name> + '_ {
    text.split(',').filter_map(|short| ACCESS_MODES.iter().find(|mode| mode.0 == short.trim())).map(|mode| name(mode.1))
}

pub fn phase_of(status: &str) -> Option<Phase> {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| status.starts_with(prefix));
    Some(match status {
        "Pending" | "SchedulingGated" => Phase::Pending,
        "Running" | "CrashLoopBackOff" | "Terminating" | "Unknown" | "OOMKilled" | "NodeLost" => Phase::Running,
        "Completed" | "Succeeded" | "Failed" | "Error" | "Evicted" | "NodeAffinity" | "UnexpectedAdmissionError" => {
            Phase::Finished
        }
        _ if starts(&["OutOf"]) => Phase::Finished,
        _ if starts(&[
            "ContainerCreating",
            "Init:",
            "PodInitializing",
            "ImagePull",
            "ErrImage",
            "InvalidImage",
            "CreateContainer",
        ]) =>
        {
            Phase::Starting
        }
        _ => return None,
    })
}

/// A role shows that its label exists, but not its value.
pub fn read_roles(roles: &str, node: &mut Node) {
    let labels = &mut node.meta.labels;
    if labels.whole {
        return;
    }
    for role in roles.split(',').filter(|role| !role.starts_with('<')) {
        labels.set(Label {
            key: name(&format!("{ROLE_PREFIX}{role}")),
            value: name(UNSEEN_VALUE),
            at: node.meta.at.first_line(),
        });
    }
    labels.absent.push(name(ROLE_PREFIX));
}

/// Reads `a=b,c=d`.
pub fn label_list(text: &str, at: Place) -> Vec<Label> {
    let label = |pair: &str| {
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        Label { key: name(key.trim()), value: name(value.trim().trim_matches('"')), at }
    };
    text.split(',').filter(|pair| !pair.trim().is_empty()).map(label).collect()
}

/// The key of a line such as `name: value` or `- name: value`, and what follows it.
pub fn key_of(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start().trim_start_matches("- ").trim_start();
    let (key, rest) = text.split_once(':')?;
    let key = key.trim_matches('"');
    let is_key = key.starts_with(|c: char| c.is_ascii_lowercase())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || "./-_".contains(c));
    (is_key && (rest.is_empty() || rest.starts_with(' '))).then_some((key, rest.trim()))
}

/// The tool that an object's labels and annotation keys point to. One that runs Helm comes before Helm.
pub fn manager<'a>(labels: &'a [Label], annotations: impl Iterator<Item = &'a str>) -> Option<Manager> {
    let by_key = |key: &str| match key.split_once('/')?.0 {
        "argocd.argoproj.io" if key.ends_with("/tracking-id") || key.ends_with("/instance") => Some(Manager::ArgoCd),
        "kustomize.toolkit.fluxcd.io" | "helm.toolkit.fluxcd.io" => Some(Manager::Flux),
        "meta.helm.sh" | "helm.sh" => Some(Manager::Helm),
        _ => None,
    };
    let by_label = |label: &Label| match label.key.as_str() {
        "app.kubernetes.io/managed-by" | "heritage" if label.value == "Helm" => Some(Manager::Helm),
        "app.kubernetes.io/managed-by" if label.value.contains("operator") => Some(Manager::Operator),
        "deploymentconfig" | "rollouts-pod-template-hash" | "olm.owner" => Some(Manager::Operator),
        key => by_key(key),
    };
    labels.iter().filter_map(by_label).chain(annotations.filter_map(by_key)).min_by_key(|&found| found as u8)
}
