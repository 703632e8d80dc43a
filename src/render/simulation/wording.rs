//! What a release, a drain or an outage does, in words.

use crate::explain::forecast::{Entry, Guard, Happening, Prospect, Setback, What};
use crate::model::{Id, Note};
use crate::quote::code;
use crate::render::wording::{count, finding, listed};
use crate::render::{Finding, Move, Outlook, Scope, Simulation, Status};

const WAS_PENDING: &str = "was-pending";

/// Such as "2" or "2 to 3".
pub fn range([fewest, most]: [usize; 2]) -> String {
    if fewest == most { fewest.to_string() } else { format!("{fewest} to {most}") }
}

pub fn verdict(entry: &Entry, prospect: &Prospect) -> String {
    let &Prospect { wanted, ready, updated, left, fails, .. } = prospect;
    let is =
        |certain: &str, possible: &str| if fails.is_yes() { certain.to_owned() } else { format!("may {possible}") };
    match () {
        () if fails.is_no() && !entry.workload.meta.live && updated[0] < ready[0] => if entry.workload.paused {
            "keeps old pods, since it is paused"
        } else {
            "keeps old pods until they are deleted"
        }
        .into(),
        () if fails.is_no() && ready[0] < wanted => "is no worse off".into(),
        () if fails.is_no() && prospect.setbacks.iter().any(|own| matches!(own, Setback::DropsToZero)) => {
            "comes back after downtime".into()
        }
        () if fails.is_no() => "is fine".into(),
        () if left[0] > 0 => "blocks the drain".into(),
        () if left[1] > 0 => "may block the drain".into(),
        () if updated[0] < ready[0] => is("does not finish its rollout", "not finish its rollout"),
        () if ready[0] == 0 && entry.ready == 0 => is("does not start", "not start"),
        () if ready[1] == 0 => is("stays down", "stay down"),
        () => is("stays short of replicas", "stay short of replicas"),
    }
}

pub fn headline(scope: &Scope, report: &Simulation) -> String {
    let parts = [
        (scope.released > 0).then(|| "the release".to_owned()),
        (scope.drained > 0).then(|| format!("the drain of {}", count(scope.drained, "node"))),
        (scope.lost > 0).then(|| format!("the loss of {}", count(scope.lost, "node"))),
        (scope.added > 0).then(|| format!("adding {}", count(scope.added, "node"))),
    ];
    let opening = Some(listed(parts.into_iter().flatten())).filter(|all| !all.is_empty());
    if let Some(each) = scope.each.filter(|_| report.workloads.iter().all(|own| own.status == Status::Fine)) {
        let of = |status| listed(report.each.iter().filter(|own| own.status == status).map(|own| code(&own.name)));
        return match (of(Status::Stuck), of(Status::CannotTell)) {
            (sure, _) if !sure.is_empty() => format!(
                "The cluster would not recover in full from the loss of each {each}: {sure} would leave workloads short."
            ),
            (_, open) if !open.is_empty() => format!(
                "The cluster may not recover in full from the loss of each {each}: {open} could leave workloads short."
            ),
            _ => format!("Every workload would come back after the loss of any one {each}."),
        };
    }
    let Some(opening) = opening else {
        return "Nothing changes: there is no workload to apply, and no node to drain, lose or add.".into();
    };
    let mut failing = report.workloads.iter().filter(|own| own.status != Status::Fine);
    match (failing.next(), failing.count()) {
        (None, _) => {
            let waited = |own: &&Outlook| own.findings.iter().any(|finding| finding.code == WAS_PENDING);
            let short: Vec<_> =
                report.workloads.iter().filter(|own| own.ready[0] < own.wanted).filter(waited).collect();
            match short[..] {
                [] => format!("After {opening}, no workload is left short."),
                [only] => {
                    format!("After {opening}, no workload is worse off. {} was short already.", code(&only.subject))
                }
                _ => format!(
                    "After {opening}, no workload is worse off. {} were short already.",
                    count(short.len(), "workload")
                ),
            }
        }
        (Some(first), others) if first.status != Status::Stuck && report.status == Status::Stuck => {
            format!(
                "After {opening}, there is no room for all. Some of {} stay short, and chance decides which.",
                count(others + 1, "workload")
            )
        }
        (Some(first), 0) => format!("After {opening}, {} {}.", code(&first.subject), first.verdict),
        (Some(first), others) => format!(
            "After {opening}, {} {}. Also at risk: {}.",
            code(&first.subject),
            first.verdict,
            count(others, "other workload")
        ),
    }
}

pub fn setback(entry: &Entry, setback: Setback) -> Finding {
    let own = entry.workload.meta.at.first_line();
    let by_name = format!("Asking for this workload alone, with {},", code(format!("--pod {}", entry.id)));
    let keeps = |budget: Id, pod: Id| {
        format!("The PodDisruptionBudget {} keeps {} from being evicted.", code(budget.name), code(pod.name))
    };
    let (kind, text, at) = match setback {
        Setback::Guarded(Guard::Budget { id, at, healthy, needed, expected }, pod) => {
            let why = if needed >= expected {
                format!(
                    "It asks for {needed} of {} to be healthy, so it never allows an eviction.",
                    count(expected, "pod")
                )
            } else {
                format!(
                    "It asks for {needed} of {} to be healthy, and with only {healthy} healthy, none may go.",
                    count(expected, "pod")
                )
            };
            ("disruption-budget", format!("{} {why}", keeps(id, pod)), at.first_line())
        }
        Setback::Guarded(Guard::Uncountable(id), pod) => {
            let why = "For a Job's pods it allows nothing unless it has a whole number as `minAvailable`.";
            ("disruption-budget", format!("{} {why}", keeps(id, pod)), own)
        }
        Setback::Guarded(Guard::Unbounded(id), pod) => {
            let why = "With neither `minAvailable` nor `maxUnavailable`, it allows no eviction.";
            ("disruption-budget", format!("{} {why}", keeps(id, pod)), own)
        }
        Setback::Guarded(Guard::Overlap(one, other), pod) => (
            "disruption-budget",
            format!(
                "Both {} and {} select {}, and Kubernetes evicts no pod that two PodDisruptionBudgets select.",
                code(one.name),
                code(other.name),
                code(pod.name)
            ),
            own,
        ),
        Setback::HeldByName(pod, node) => (
            "lost-node",
            format!(
                "{} stays Terminating on {}, and it is not replaced until that node is back, is deleted, or has the taint `node.kubernetes.io/out-of-service`.",
                code(pod.name),
                code(node)
            ),
            own,
        ),
        Setback::Stranded(pod, node) => (
            "lost-node",
            format!(
                "{} tolerates `node.kubernetes.io/unreachable` for good, so it is never evicted from {} and never replaced.",
                code(pod.name),
                code(node)
            ),
            own,
        ),
        Setback::HeldByOldPod(pod) => (
            "rollout-stuck",
            format!(
                "{} is Pending with the earlier template, and this StatefulSet replaces no pod until that one is ready. Delete it once the new template is applied.",
                code(pod.name)
            ),
            own,
        ),
        Setback::NeverReplaced => (
            "bare-pod",
            format!(
                "{} has no owner, so nothing makes it again. `kubectl drain` refuses to evict such a pod without `--force`.",
                code(entry.id.name)
            ),
            own,
        ),
        Setback::NotSimulated => (
            "not-simulated",
            format!("podfit does not know whether a {} replaces its pods, so that is not simulated.", code(entry.kind)),
            own,
        ),
        Setback::JobFails => {
            let text = "Each pod that it loses counts against its `backoffLimit`, so the Job fails.";
            ("job-fails", format!("{text} A `podFailurePolicy` can exempt disruptions."), own)
        }
        Setback::NotExamined => {
            ("not-examined", format!("Some pods find no node. {by_name} gives the cause and fixes."), own)
        }
        Setback::NoFixesSearched => ("not-examined", format!("{by_name} searches for fixes."), own),
        Setback::RolloutWaits => {
            ("rollout-stuck", "The rollout replaces no further pod while one of the others is not ready.".into(), own)
        }
        Setback::DropsToZero => ("downtime", format!("For a while, no pod of {} is ready.", code(entry.id.name)), own),
        Setback::LosesEmptyDirs(pods) => {
            ("local-data", format!("The `emptyDir` data of {} is lost.", count(pods, "pod")), own)
        }
        Setback::Preempted(pods) => (
            "preemption",
            format!("Pods of higher priority preempt {} of {}.", count(pods, "pod"), code(entry.id.name)),
            own,
        ),
    };
    finding(kind, [text], [at])
}

pub fn refused(note: &Note) -> Finding {
    finding("manifest-refused", [format!("Line {}: {}", note.at.line, note.text)], [note.at])
}

pub fn was_pending(entry: &Entry, is_whole: bool) -> Option<Finding> {
    let next = match is_whole {
        true => ", and has none afterwards.",
        false => ". To see why, run `kubectl podfit`, or `podfit explain` on the same files.",
    };
    let text = format!("{} had {} before this{next}", code(entry.id.name), count(entry.pending, "Pending pod"));
    (entry.pending > 0).then(|| finding(WAS_PENDING, [text], []))
}

pub fn step(&Happening { what, pod, node, .. }: &Happening) -> Move {
    let (own, host) = (code(pod), code(node.unwrap_or_default()));
    let (word, text) = match what {
        What::Placed => ("placed", format!("{own} is placed on {host}.")),
        What::Pending => ("pending", format!("{own} finds no node.")),
        What::Refused => ("refused", format!("{own} is refused at admission.")),
        What::Deleted => ("deleted", format!("{own} is deleted by its controller.")),
        What::Evicted => ("evicted", format!("{own} is evicted from {host}.")),
        What::Lost => ("lost", format!("{own} is lost with {host}.")),
        What::Launched => ("launched", format!("{host} is launched for {own}.")),
        What::Preempted => ("preempted", format!("{own} is preempted on {host}.")),
    };
    Move { what: word.into(), pod: pod.to_string(), node: node.map(|node| node.to_string()), text }
}

pub fn assumptions(scope: &Scope, orders: usize, has_unread: bool, has_pools: bool) -> Vec<String> {
    let tried = match orders {
        1 => "Only one order of ties and races was tried, because of the size. Another could end differently.".into(),
        _ => format!("Ranges cover {orders} orders of ties and races. A rarer one could end differently."),
    };
    let adds_none = scope.added == 0 && !has_pools;
    let all = [
        Some(format!(
            "Every pod that gets a node starts and becomes ready{}.",
            if adds_none { ", and no autoscaler adds nodes" } else { "" }
        )),
        has_pools.then(|| {
            "The autoscaler is running, and the cloud has the machines and the quota that it asks for.".into()
        }),
        Some(tried),
        has_unread.then(|| "Part of the input was not read, and could change any of this.".into()),
    ];
    all.into_iter().flatten().collect()
}
