//! What Kubernetes and its add-ons say, recognised by the words alone, wherever they stand.

use std::sync::OnceLock;

use regex_lite::Regex;

use super::{autoscaler, failed_scheduling};
use crate::input::words::pattern;
use crate::limits;
use crate::model::Signal::*;
use crate::model::*;

/// Stands for the prose, which a link must not hold.
const CALLED_PENDING: &str = "called Pending in the text";
/// Stands for an empty list.
pub const NO_CLASSES: &str = "no storage classes listed";

/// A signal, text that its line must contain, and a pattern. Its unnamed group is the detail. The match is kept as the
/// phrase, without the group `gap`: whatever can match free text must be in that group.
/// The first that matches wins. These come before the scheduler's reasons, which some of them quote.
const QUOTING: &[(Signal, &str, &str)] = &[
    (KubeletRefused, "Pod Node didn't have enough", r"Pod Node didn't have enough resource: ([\w./-]+)[\w ,:]*"),
    (KubeletRefused, "Pod was rejected", r"Pod was rejected"),
    (KubeletRefused, "OutOf", r"\bOutOf(cpu|memory|pods|ephemeral-storage|hugepages-\w+|[a-z.]+/\w+)"),
    (KubeletRefused, "UnexpectedAdmissionError", r"UnexpectedAdmissionError"),
    (KubeletRefused, "Predicate ", r"Predicate \w+ failed"),
    (
        Queued,
        "t assign flavors",
        r"couldn'*t assign flavors to pod set [\w-]+: (?:untolerated taint|flavor [\w.-]+ (?:doesn'*t match node affinity|not found))",
    ),
    (
        ProvisioningFailed,
        "ailed to provision volume",
        r#"[Ff]ailed to provision volume with StorageClass \\?"([\w.-]+)\\?""#,
    ),
    (
        CannotBind,
        "annot bind to requested volume",
        r#"Cannot bind to requested volume \\?"([\w.-]+)\\?"(?:: (?:incompatible (?:accessMode|volumeMode)|requested PV is too small|storageClassName does not match))?"#,
    ),
    (MountTrouble, "Unable to ", r"Unable to (?:attach or mount|mount) volumes"),
    (OtherRefusal, "Error creating", r#"Error creating: (?P<gap>.*)persistentvolumeclaims? "[\w.-]+" [a-z ]+"#),
];

const OTHERS: &[(Signal, &str, &str)] = &[
    (NodeNotJoined, "longUnregistered=", r"(?:Name: +([\w.-]+)\s+Health: (?P<gap>[^\n]*))?longUnregistered=[1-9]\d*"),
    (NoNodes, "no nodes available to schedule", r"no nodes available to schedule pods"),
    (Gated, "non-empty scheduling gates", r"Scheduling is blocked due to non-empty scheduling gates"),
    (
        QueueUnusable,
        "Queue ",
        r"(?:[Ll]ocal|Cluster)Queue (?:([\w.-]+) )?(?:doesn'*t exist(?: or inactive)?|is inactive|is stopped|not found)",
    ),
    (QueueLacksResource, "unavailable in ClusterQueue", r"resource ([\w./-]+) unavailable in ClusterQueue"),
    (
        QueueTooSmall,
        "insufficient quota for",
        r"insufficient quota for ([\w./-]+) in flavor [\w.-]*\w(?: in ClusterQueue|,? [a-zA-Z ()\d.+]*> maximum capacity \(\w+\))?",
    ),
    (
        QueueFull,
        "insufficient unused quota",
        r"insufficient unused quota (?:in cohort )?for ([\w./-]+) in flavor [\w.-]*\w(?:, \w+ more needed)?",
    ),
    (Queued, "t assign flavors", r"couldn'*t assign flavors to pod set [\w-]+"),
    (Queued, "match ClusterQueue selector", r"[Ww]orkload namespace doesn't match ClusterQueue selector"),
    (QueueUnusable, "t admit new workloads", r"Can'*t admit new workloads"),
    (
        Queued,
        "PodsReady",
        r"Exceeded the PodsReady timeout|waiting for all admitted workloads to be in PodsReady condition",
    ),
    (
        Queued,
        "orkload",
        r"Preempted to accommodate a (?:higher priority )?[Ww]orkload|The workload (?:is deactivated|has failed admission checks)",
    ),
    (Queued, "resources ", r"resources didn'*t satisfy LimitRange constraints|resources validation failed"),
    (Queued, " to fit ", r"(?:doesn'*t allow to fit any of|allows to fit only \d+ out of) \d+ (?:pod|slice)\(s\)"),
    (GangOverQuota, "queue resource", r"queue resource quota insufficient"),
    (GangOverShare, "> is overused", r"Queue <([\w.-]+)> is overused"),
    (GangLacksTask, "of each task", r"Not enough valid pods of each task for gang-scheduling"),
    (Queued, "no longer fits", r"Workload no longer fits after processing another workload"),
    (
        Queued,
        "requires preemption",
        r"Workload requires preemption, but there are no candidate workloads allowed for preemption",
    ),
    (GangOverCommitted, "is overused", r"[Rr]esource in cluster is overused"),
    (GangAwaitsRoom, "is released", r"can possibly be assigned to ([\w.-]*\w),? once resource is released"),
    (GangAwaitsOthers, "can possibly be", r"can possibly be assigned to ([\w.-]*\w)"),
    (GangNotEnqueued, "job status is pending", r"skip allocate, reason: job status is pending"),
    (GangLacksPods, "ot enough valid", r"Not enough valid tasks for gang-scheduling(?:, valid: \d+, min: \d+)?"),
    (
        GangLacksPods,
        "sibling pods",
        r"cannot find enough sibling pods(?:, current pods number: \d+, minMember of group: \d+)?",
    ),
    (
        GangWaits,
        "pod group is ",
        r"(?:\d+/\d+ tasks in gang unschedulable: )?pod group is (?:not )?ready(?:, \d+ (?:Pending|Running|Bound|Binding|Allocated|Pipelined|Releasing|Succeeded|Failed|minAvailable))*(?:; Pending: \d+ (?:Schedulable|Unschedulable|Undetermined)(?:, \d+ (?:Schedulable|Unschedulable|Undetermined))*)?",
    ),
    (GangWaits, "in gang unschedulable", r"\d+/\d+ tasks in gang unschedulable"),
    (GangWaits, "less than minAvailable", r"less than minAvailable"),
    (Scheduled, "Successfully assigned", r"Successfully assigned [\w./-]+ to ([\w.-]*\w)"),
    (Scheduled, " Scheduled ", r"Normal +Scheduled +\d"),
    (ImageTrouble, "pull", r"Failed to pull image|Back-off pulling image|image pull failed"),
    (Scheduled, "ContainersNot", r"ContainersNot(?:Ready|Initialized)(?:: |\] )\W?containers with"),
    (
        ConfigTrouble,
        "failed for volume",
        r#"failed for volume \\?"[\w./-]+\\?" ?: (?:secret|configmap)s? \\?"[\w.-]+\\?" not found"#,
    ),
    (MountTrouble, "Multi-Attach", r#"Multi-Attach error for volume "[\w.-]+""#),
    (MountTrouble, "failed for volume", r#"(?:MountVolume|AttachVolume)\.\w+ failed for volume(?: "[\w./-]+")?"#),
    (NetworkTrouble, "sandbox", r"Failed (?:to )?create pod sandbox"),
    (NetworkTrouble, "network is not ready", r"network is not ready"),
    (
        NoNetworkPlugin,
        "etwork",
        r"cni (?:plugin not initialized|config uninitialized)|NetworkPluginNotReady|[Nn]o networks found in /etc/cni/net\.d",
    ),
    (ConfigTrouble, "Error: ", r#"Error: (?:secrets?|configmaps?) "[\w.-]+" not found"#),
    (
        QuotaExceeded,
        "xceeded quota",
        r"[Ee]xceeded quota: ([\w.-]+)(?:, requested: [\w.,/=-]+ used: [\w.,/=-]+ limited: [\w.,/=-]*\w)?",
    ),
    (
        QuotaExceeded,
        "orbidden: ",
        r"[Ff]orbidden: (?:[Ll]imited to \w+ \w+|\w+ quota is \w+, current usage is \w+, requesting \w+)",
    ),
    (
        QuotaMissing,
        "insufficient quota to match",
        r"insufficient quota to match these scopes(?:: \[\{[\w \[\]-]+\}\])?",
    ),
    (
        QuotaNeedsRequests,
        "ailed quota",
        r"[Ff]ailed quota: ([\w.-]+): must specify (?:[\w.,-]+(?: for: [\w,-]+)?(?:; )?)+",
    ),
    (QuotaNeedsRequests, "is limited by quota", r"\w+ is limited by quota, must make explicit request"),
    (
        LimitRangeRefused,
        " per ",
        r"(?:(?:minimum|maximum) [\w./-]+ usage|\w+ max limit to request ratio) per \w+ is \w+(?:, but [a-z ]+ [\w.]*\w|\. +No \w+ is specified)?",
    ),
    (
        PodSecurityRefused,
        "violates PodSecurity",
        r#"violates PodSecurity \\?"([\w:.-]+)\\?"(?::(?: [\w !=/-]+ \([^)]*\),?)+)?"#,
    ),
    (
        PodSecurityRefused,
        "unable to validate against",
        r"unable to validate against any (?:pod security policy|security context constraint)",
    ),
    (PodSecurityRefused, "PodSecurityPolicy: ", r"PodSecurityPolicy: (?:unable to admit pod|no providers available)"),
    (
        WebhookRefused,
        "webhook ",
        r#"(?:failed calling (?:admission )?webhook|admission webhook) \\?"([\w.-]+)\\?"(?: denied the request)?"#,
    ),
    (SelectorConflict, "conflicts with its", r"pod node label selector conflicts with its \w+ node label selector"),
    (
        RemovedApi,
        "no matches for kind",
        r#"(?:(?:unable to recognize|resource mapping not found) (?P<gap>.*?))?no matches for kind \\?"(?:Deployment|DaemonSet|StatefulSet|ReplicaSet|Job|CronJob)\\?" in version \\?"([\w./]+)\\?""#,
    ),
    (OtherRefusal, "no PriorityClass with name", r"no PriorityClass with name ([\w.-]+) was found"),
    (OtherRefusal, "RuntimeClass ", r#"RuntimeClass "([\w.-]+)" not found"#),
    (OtherRefusal, "looking up service account", r"error looking up service account ([\w./-]*\w)"),
    (OtherRefusal, "Error creating", r#"Error creating:(?: [Pp]ods? "[\w.-]*" is (?:forbidden|invalid)| Timeout)?"#),
    (
        OtherRefusal,
        "\" is ",
        r#"(?:pods|Pod) \\?"[\w.-]*\\?" is (?:invalid: \[?spec\.[\w.\[\]]+|forbidden: [A-TV-Za-tv-z][a-z]+)"#,
    ),
    (
        NodeNotJoined,
        "egist",
        r"Node not registered with cluster|\d* ?unregistered nodes?|Unable to register node|failed to register within|registration ttl",
    ),
    (NodeNotJoined, "associated node", r"Node[cC]laim does not have an associated node"),
    (
        NodeNotJoined,
        "failed to run Kubelet",
        r#"failed to run Kubelet(?:: (?:could not init cloud provider \\?"[a-z]+\\?"|[Rr]unning with swap on is not supported|misconfiguration: kubelet cgroup driver|unable to load bootstrap kubeconfig|cannot create certificate signing request|failed to create kubelet))?"#,
    ),
    (NodeNotJoined, "failed to join", r"Instances failed to join the kubernetes cluster"),
    (NodeNotJoined, "Scale-up timed out", r"Scale-up timed out for node group ([\w./-]*\w)"),
    (LaunchFailed, "Misconfigured Fargate", r"Misconfigured Fargate Profile"),
    (LaunchFailed, "Pod provisioning timed out", r"Pod provisioning timed out"),
    (
        LaunchFailed,
        "associated with this pod failed",
        r"Node scale up in zones (?P<gap>.*?)associated with this pod failed(?:: (?:GCE quota exceeded|GCE out of resources|IP space exhausted|Internal error))?",
    ),
    (
        LaunchFailed,
        "fleet error",
        r"(?:creating instance, )?(?:insufficient capacity, )?with fleet error\(s\)(?:, [A-Z][A-Za-z.]+)?",
    ),
    (
        LaunchFailed,
        "creating instance, ",
        r"creating instance, (?:insufficient capacity|getting launch template|creating fleet|resolving \w+)",
    ),
    (LaunchFailed, "Scale-up failed for group", r"Scale-up failed for group (?:\S*/)?([\w.-]*\w)"),
    (LaunchFailed, "Failed adding ", r"Failed adding \d+ nodes to group (?:\S*/)?([\w.-]*\w)"),
    (LaunchFailed, "scale.up.error.", r"scale\.up\.error(?:\.[a-z]+)+"),
    (LaunchFailed, "IP space of", r"IP space of(?P<gap> +\S+ +)is exhausted"),
    (LaunchFailed, "InsufficientInstanceCapacity", r"InsufficientInstanceCapacity"),
    (LaunchFailed, "VcpuLimitExceeded", r"VcpuLimitExceeded"),
    (LaunchFailed, "RESOURCE_POOL_EXHAUSTED", r"(?:ZONE_)?RESOURCE_POOL_EXHAUSTED"),
    (ScaleUp, "triggered scale-up", r"pod triggered scale-up: \[\{(?:\S*/)?([\w.-]+) \d+->\d+"),
    (ScaleUp, "Scale-up: setting group", r"Scale-up: setting group (?:\S*/)?([\w.-]+) size to \d+"),
    (ScaleUp, "capacity requested for pool", r"New capacity requested for pool ([\w.-]+): \d+"),
    (ScaleUp, "Pod should schedule on", r"Pod should schedule on:? (?:\w+/)?([\w.-]*\w)"),
    (
        NoStorageClass,
        "no storage class is set",
        r"no persistent volumes available for this claim and no storage class is set",
    ),
    (NoStorageClass, "must define a storage class", r"unbound pvc must define a storage class"),
    (ClassMissing, "storageclass", r#"storageclass(?:es)?(?:\.storage\.k8s\.io)? \\?"([\w.-]+)\\?" not found"#),
    (AwaitsProvisioner, "external provisioner", r#"external provisioner \\?["']([\w./-]+)\\?["']"#),
    (ProvisioningFailed, "no volume plugin matched", r"no volume plugin matched"),
    (
        CannotBind,
        "already bound to a different claim",
        r#"volume \\?"([\w.-]+)\\?" already bound to a different claim"#,
    ),
    (NoClasses, NO_CLASSES, "^no storage classes listed$"),
    (Provisioned, "Successfully provisioned", r"Successfully provisioned volume"),
    (AwaitsConsumer, "for first consumer", r"waiting for first consumer to be created before binding"),
    (AwaitsConsumer, " to be scheduled", r"waiting for pods? [\w.,-]+ to be scheduled"),
    (DeviceClaimPending, " is pending", r"^resourceclaim ([\w.-]+) is pending$"),
    (Waiting, " is unschedulable", r"Pod [a-z0-9./-]+ is unschedulable"),
    (OtherRefusal, "FailedCreate", r"\bFailedCreate\b"),
    (SchedulerDown, "Unhealthy", r"^scheduler +Unhealthy"),
    (
        SchedulerDown,
        "kube-system/kube-scheduler",
        r"(?:[Ee]rror retrieving resource lock|[Ff]ailed to renew lease) kube-system/kube-scheduler",
    ),
    (SchedulerDown, "kube-scheduler", r"kube-scheduler(?P<gap>.*?)[Ff]ailed to (?:list|watch) \*v1\.\w+"),
    (QuotedNodeStatus, "SchedulingDisabled", r"\b(SchedulingDisabled)\b"),
    (QuotedNodeStatus, "NotReady", r"\b(NotReady)\b"),
    (
        StartTrouble,
        "Error: ",
        r"Error: (?:Error response from daemon|failed to (?:create|start|generate) (?:containerd|container))",
    ),
    (
        Scheduled,
        "kubelet",
        r"kubelet(?P<gap>[ ,].*?)(?:Started container|Successfully pulled image|already present on machine|Back-off restarting failed)",
    ),
    (CalledPending, CALLED_PENDING, "^called Pending in the text(?: about ([a-z-]+))?$"),
];

/// Reasons that mean something even without `0/N nodes are available` before them.
const STANDS_ALONE: &[&str] = &[
    "PreBind",
    "PreScore",
    "node(s)",
    "t match pod",
    "t match Pod",
    "t match node",
    "untolerated taint",
    "affinity conflict",
    "max volume count",
    "have free ports",
    "available persistent volumes",
    "FailedScheduling",
    "unbound",
    "is not bound",
    "ersistentvolumeclaim",
    "pv(s)",
    "ReadWriteOncePod",
    "enough resource",
    "resource driver",
];

fn signal(
    table: &[(Signal, &str, &str)],
    compiled: &[OnceLock<Option<Regex>>],
    text: &str,
    at: Place,
) -> Option<Event> {
    table.iter().zip(compiled).filter(|((_, needle, _), _)| text.contains(needle)).find_map(
        |(&(signal, _, pattern), regex)| {
            let found = regex.get_or_init(|| Regex::new(pattern).ok()).as_ref()?.captures(text)?;
            let (whole, gap) = (found.get(0)?, found.name("gap"));
            let detail =
                found.iter().skip(1).flatten().find(|&group| Some(group) != gap).map_or("", |group| group.as_str());
            // A warning about a pod that would be refused is not a refusal.
            let only_warns = text[..whole.start()].ends_with("would ");
            // Kueue's and Volcano's webhooks for their own objects refuse no pod.
            let is_of_no_pod = signal == WebhookRefused
                && ["workload.", "queue.", "flavor.", "podgroup."].iter().any(|kind| detail.contains(kind));
            let phrase = match gap {
                Some(gap) => format!("{} … {}", &text[whole.start()..gap.start()], &text[gap.end()..whole.end()]),
                // What is in brackets may repeat any value of the pod.
                None if signal == PodSecurityRefused => {
                    pattern!(r"\([^)]*\)").replace_all(whole.as_str().trim(), "(…)").into()
                }
                None => whole.as_str().trim().into(),
            };
            let signal = if signal == GangWaits { gang_news(&phrase) } else { signal };
            // A log in JSON goes on after the message, and a person after a gang's figures.
            let rest = if signal.is_bare_news() { whole.as_str() } else { &text[whole.start()..] };
            // A sentence goes on after the backticks.
            let is_quoted = text[..whole.start()].matches('`').count() % 2 == 1;
            let rest = if is_quoted { rest.split('`').next()? } else { rest };
            let rest = if signal.is_from_queue() {
                rest.split("\",\"").next()?.trim_end_matches(['"', '}', '_', '`'])
            } else {
                rest
            };
            (!only_warns && !is_of_no_pod).then(|| event(Said::Signal(signal, name(detail)), phrase, rest, at))
        },
    )
}

/// Volcano counts a gang's pods by their state, beside its minimum.
fn gang_news(phrase: &str) -> Signal {
    let counts = pattern!(r"(\d+) (\w+)").captures_iter(phrase);
    let (mut tasks, mut listed, mut minimum, mut placed, mut would_fit) = (None, None, 0, 0u32, 0);
    for (count, what) in counts.filter_map(|found| Some((found[1].parse::<u32>().ok()?, found.get(2)?.as_str()))) {
        match what {
            "tasks" => tasks = Some(count),
            "minAvailable" => minimum = count,
            "Schedulable" => would_fit = count,
            "Unschedulable" | "Undetermined" => {}
            _ => {
                listed = Some(count.saturating_add(listed.unwrap_or(0)));
                placed =
                    placed.saturating_add(if ["Running", "Bound", "Succeeded"].contains(&what) { count } else { 0 });
            }
        }
    }
    match tasks.or(listed) {
        Some(0) => GangHasNoPods,
        Some(pods) if pods < minimum => GangLacksPods,
        _ if minimum > 0 && placed >= minimum => GangIsMet,
        _ if would_fit > 0 => GangPartlyFits,
        _ => GangWaits,
    }
}

fn event(said: Said, phrase: String, message: &str, at: Place) -> Event {
    let message = message.split_whitespace().collect::<Vec<_>>().join(" ").replace("\\\"", "\"");
    let message = without_tail(&message).to_owned();
    // OpenShift lists every constraint that the account may not use, which buries the one that it may.
    let message = match &said {
        Said::Signal(PodSecurityRefused, _) => {
            pattern!(r#"provider "[\w-]+": Forbidden: not usable by user or serviceaccount,? ?"#)
                .replace_all(&message, "")
                .replace(", ]", "]")
                .replace("[ ", "[")
        }
        _ => message,
    };
    Event {
        quoted_reason: None,
        objections: Vec::new(),
        kind: Name::default(),
        about: Id::default(),
        said,
        phrase,
        message,
        is_status: false,
        age: None,
        comment: 0,
        at,
    }
}

/// A line of JSON goes on with other fields, of which only an error adds to the message, and a person with their own words.
fn without_tail(message: &str) -> &str {
    let tail = || {
        pattern!(
            r#"", ?"(?:commit|reason|details|reconcileID|pid|severity|source)":| namespace=[\w-]+ \w+=|\. (?:I|We|My|Any|How|Why)[' ]"#
        )
    };
    let found =
        ["\",", ". ", " namespace="].iter().any(|mark| message.contains(mark)).then(|| tail().find(message)).flatten();
    let end = found.map(|own| own.start()).filter(|&start| !message[start..].contains("\"error"));
    let message = &message[..end.unwrap_or(message.len())];
    message.strip_suffix('"').filter(|rest| rest.matches('"').count() % 2 == 0).unwrap_or(message)
}

fn refusal(text: &str, at: Place) -> Option<Event> {
    let autoscaler::Refusal { start, signal, pool, phrase, objections, reason } = autoscaler::refusal(text)?;
    Some(Event { objections, quoted_reason: reason, ..event(Said::Signal(signal, pool), phrase, &text[start..], at) })
}

/// Stands for prose that says that something waits.
pub fn complaint(topic: Option<Topic>, at: Place) -> Option<Event> {
    recognise(
        &topic.map_or_else(|| CALLED_PENDING.into(), |topic| format!("{CALLED_PENDING} about {}", topic.name())),
        at,
    )
}

/// The pod that a refusal names, without the dash that a generated name starts out with.
pub fn refused_pod(text: &str) -> Option<Name> {
    Some(name(&pattern!(r#"[Pp]ods? \\?"([\w.-]*\w)-?\\?" is (?:forbidden|invalid)"#).captures(text)?[1]))
}

pub fn recognise(text: &str, at: Place) -> Option<Event> {
    static COMPILED_QUOTING: [OnceLock<Option<Regex>>; QUOTING.len()] = [const { OnceLock::new() }; QUOTING.len()];
    static COMPILED_OTHERS: [OnceLock<Option<Regex>>; OTHERS.len()] = [const { OnceLock::new() }; OTHERS.len()];
    let text = &text[..text.floor_char_boundary(limits::LINE_BYTES)];
    let failure = || {
        let announced = text.contains("vailable") || text.contains("fit") || text.contains("for reason");
        let enveloped = announced && failed_scheduling::has_envelope(text);
        let counted = text.contains("Insufficient ") || text.contains("Too many pods");
        (enveloped || counted || STANDS_ALONE.iter().any(|words| text.contains(words))).then_some(())?;
        let rejections = failed_scheduling::parse(text);
        let believable = enveloped
            || !counted
            || ["chedul", "ending", "\"Insufficient", "`Insufficient", "'Insufficient"]
                .iter()
                .any(|word| text.contains(word))
            || rejections.tallies.iter().any(|t| t.count.is_some());
        let phrase = failed_scheduling::phrase(&rejections);
        // A plugin's own reason is not known, and so stays out of the phrase.
        let listed = pattern!(r"\d+/\d+ nodes are \w*available.*")
            .find(text)
            .filter(|_| rejections.is_partial || rejections.tallies.is_empty());
        let whole = listed.and_then(|found| found.as_str().split(" preemption: ").next());
        let said = if rejections.nodes == Some(0) {
            Said::Signal(NoNodes, Name::default())
        } else {
            Said::Unschedulable(rejections.clone())
        };
        (believable && (!rejections.tallies.is_empty() || rejections.nodes.is_some()))
            .then(|| event(said, phrase.clone(), whole.unwrap_or(&phrase), at))
    };
    refusal(text, at)
        .or_else(|| signal(QUOTING, &COMPILED_QUOTING, text, at))
        .or_else(failure)
        .or_else(|| signal(OTHERS, &COMPILED_OTHERS, text, at))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line is a signal, its detail and a message.
    const EXAMPLES: &str = include_str!("../../../tests/data/messages.txt");

    fn examples() -> impl Iterator<Item = Vec<&'static str>> {
        EXAMPLES.lines().map(|line| line.splitn(3, '|').map(str::trim).collect())
    }

    #[test]
    fn every_example_is_recognised_and_so_is_its_phrase() {
        for example in examples() {
            let event = recognise(example[2], Place::default()).unwrap_or_else(|| panic!("{example:?}"));
            assert_eq!(
                event.signal().map(|(signal, detail)| (format!("{signal:?}"), detail.as_str())),
                Some((example[0].into(), example[1])),
                "{example:?}"
            );
            assert_eq!(
                recognise(&event.phrase, Place::default()).map(|again| again.said.kind()),
                Some(event.said.kind()),
                "{example:?}"
            );
        }
    }

    #[test]
    fn every_pattern_is_the_first_to_match_some_example() {
        let rows: Vec<_> =
            QUOTING.iter().chain(OTHERS).map(|&(_, needle, pattern)| (needle, Regex::new(pattern).unwrap())).collect();
        let first =
            |text: &str| rows.iter().position(|(needle, pattern)| text.contains(needle) && pattern.is_match(text));
        let used: Vec<_> = examples().filter_map(|example| first(example[2])).collect();
        let unused: Vec<_> =
            (0..rows.len()).filter(|row| !used.contains(row)).map(|row| rows[row].1.as_str()).collect();
        assert!(unused.is_empty(), "{unused:#?}");
    }
}
