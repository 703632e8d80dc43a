//! A pod that the API server does not create.

use super::{finding, listed};
use crate::explain::Case;
use crate::explain::facts::{Adder, Refusal};
use crate::explain::fix::unit_slip;
use crate::model::*;
use crate::quote::code;
use crate::render::Finding;

pub fn refused(case: &Case, refusal: &Refusal) -> Finding {
    let said = code(refusal.message(case.pod().id().name).split_once(": ").map_or("", |split| split.1));
    let (own_code, text, places) = match refusal {
        Refusal::Invalid(errors) => {
            let ranges = &case.world.cluster.policies.limit_ranges;
            let defaulted = errors[0].0.contains("limit of")
                && ranges.iter().any(|range| range.meta.id.namespace == case.pod().id().namespace);
            let hint = if defaulted { " That limit may be a LimitRange's default." } else { "" };
            let why = above_limit(case.pod()).filter(|_| errors.len() == 1).map_or_else(
                || format!("the API server rejects the pod as invalid: {said}."),
                |(entry, limit)| {
                    format!(
                        "the {} request, {}, is more than the limit, {}, which the API server does not allow.",
                        code(entry.resource),
                        code(entry.quantity),
                        code(limit)
                    )
                },
            );
            let slip = above_limit(case.pod())
                .and_then(|(entry, _)| unit_slip(entry, 0).filter(|_| entry.resource == Resource::Cpu));
            let slip = slip.map_or_else(String::new, |meant| format!(" {} was probably meant.", code(meant)));
            ("pod-not-created", why + &slip + hint, errors.iter().map(|error| error.1).collect())
        }
        Refusal::LimitRange { name, violations } => (
            "pod-not-created",
            format!("the LimitRange {} refuses the pod: {said}.", code(name)),
            violations.iter().map(|violation| violation.rule.at).collect(),
        ),
        Refusal::SelectorConflict { own, imposed, by } => {
            let (own_code, source) = match by {
                Adder::RuntimeClass(class) => ("pod-not-created", format!("the RuntimeClass {}", code(class))),
                Adder::Namespace(annotation) => {
                    ("namespace-node-selector", format!("the namespace's annotation `{annotation}`"))
                }
                _ => ("namespace-node-selector", "the cluster's `defaultNodeSelector`".into()),
            };
            (
                own_code,
                format!(
                    "the pod selects {}, but {source} (line {}) imposes {}.",
                    code(own),
                    imposed.at.line,
                    code(imposed)
                ),
                vec![own.at, imposed.at],
            )
        }
        Refusal::NoPriorityClass(class) => {
            ("pod-not-created", format!("the PriorityClass {} does not exist.", code(class)), Vec::new())
        }
        Refusal::NoRuntimeClass(class) => {
            ("pod-not-created", format!("the RuntimeClass {} does not exist.", code(class)), Vec::new())
        }
        Refusal::TolerationNotAllowed(own) => (
            "pod-not-created",
            format!("the namespace's list of allowed tolerations does not cover {}.", code(own)),
            vec![own.at],
        ),
        Refusal::QuotaNeedsRequests { quota, missing, at } => {
            let gaps = listed(
                missing
                    .iter()
                    .map(|(key, containers)| format!("{} on {}", code(key), listed(containers.iter().map(code)))),
            );
            (
                "quota",
                format!("the ResourceQuota {} requires what the pod does not set: {gaps}.", code(quota)),
                vec![at.first_line()],
            )
        }
        Refusal::QuotaWithoutUse { quota, .. } => (
            "quota",
            format!("the ResourceQuota {} has no status yet, so it refuses every pod.", code(quota)),
            Vec::new(),
        ),
        Refusal::QuotaExceeded { quota, excesses } => {
            let each = excesses.iter().map(|e| {
                format!("{} of {} {} is used, and the pod needs {}", e.used, e.hard, code(e.key), e.requested)
            });
            (
                "quota",
                format!("the ResourceQuota {} is exceeded ({}).", code(quota), each.collect::<Vec<_>>().join("; ")),
                excesses.iter().map(|excess| excess.at).collect(),
            )
        }
    };
    finding(own_code, [text], places)
}

fn above_limit(pod: &Pod) -> Option<(&ResourceEntry, Quantity)> {
    pod.all_containers().find_map(|Container { resources, .. }| {
        let mut pairs =
            resources.requests.iter().filter_map(|entry| Some((entry, resources.limits.get(entry.resource)?)));
        pairs.find(|(entry, limit)| entry.quantity > *limit)
    })
}

/// The finding's code, the cause and the next step.
fn meaning(event: &Event) -> (&'static str, String, &'static str) {
    let (signal, detail) = event.signal().unwrap_or((Signal::OtherRefusal, Name::default()));
    let named = if detail.is_empty() { String::new() } else { format!(" {}", code(detail)) };
    match signal {
        Signal::QuotaExceeded if let Some(figures) = QuotaFigures::of(event) => {
            let (cause, next) = figures.meaning(&named);
            ("quota", cause, next)
        }
        Signal::QuotaExceeded => (
            "quota",
            format!("the pod would exceed the ResourceQuota{named}"),
            "Free some of the quota, request less, or have the quota raised.",
        ),
        Signal::QuotaMissing => (
            "quota",
            "the cluster allows the pod's priority class only where a ResourceQuota covers it, and its namespace has none".into(),
            "Create a ResourceQuota there with a `scopeSelector` for that PriorityClass, or use another class.",
        ),
        Signal::QuotaNeedsRequests => (
            "quota",
            format!("the ResourceQuota{named} obliges every container to state its requests or limits"),
            "Set requests and limits, init containers included, or add a LimitRange with defaults.",
        ),
        Signal::LimitRangeRefused => (
            "pod-not-created",
            "a LimitRange bounds what a pod may ask for".into(),
            "Bring the pod's requests and limits within the LimitRange's bounds.",
        ),
        Signal::PodSecurityRefused if event.message.ends_with(": []") => (
            "pod-not-created",
            "the pod's service account may use no security policy at all".into(),
            "Grant the service account the use of a security policy.",
        ),
        Signal::PodSecurityRefused => (
            "pod-not-created",
            format!("the pod breaks the security policy{named}"),
            "Change the pod's `securityContext`, or the policy that applies to it.",
        ),
        Signal::WebhookRefused if event.phrase.starts_with("failed calling") => (
            "pod-not-created",
            format!("the API server could not reach the admission webhook{named}"),
            "Check that the webhook's pods run, and that the API server can connect to them.",
        ),
        Signal::WebhookRefused => (
            "pod-not-created",
            format!("the admission webhook{named} refused the pod"),
            "Its message says what it objects to. Change that in the pod, or in the webhook's own policy or configuration.",
        ),
        Signal::SelectorConflict => (
            "namespace-node-selector",
            "the pod's `nodeSelector` contradicts the one that the namespace imposes".into(),
            "Change the pod's `nodeSelector`, or the namespace's annotation.",
        ),
        Signal::RemovedApi => (
            "pod-not-created",
            format!("the cluster no longer serves the API version{named}"),
            match event.refused_kind().ends_with("Job") {
                true => "Install a newer release of that software, or change the `apiVersion` to `batch/v1`.",
                false => "Install a newer release of that software, or change the `apiVersion` to `apps/v1`.",
            },
        ),
        _ if event.phrase.starts_with("error looking up service account") => (
            "pod-not-created",
            format!("the ServiceAccount{named} does not exist"),
            "Create it in the pod's namespace, or correct `serviceAccountName`.",
        ),
        _ if event.phrase.starts_with("no PriorityClass") => (
            "pod-not-created",
            format!("the PriorityClass{named} does not exist"),
            "Create it, or correct `priorityClassName`.",
        ),
        _ if event.phrase.starts_with("RuntimeClass") => (
            "pod-not-created",
            format!("the RuntimeClass{named} does not exist"),
            "Create it, or correct `runtimeClassName`.",
        ),
        _ if event.message.contains("SecurityContext.") && event.message.ends_with("is forbidden") => (
            "pod-not-created",
            "the API server forbids a field of the `securityContext`, as its admission plugin `SecurityContextDeny` does".into(),
            "Remove that field from the pod, or switch the plugin off.",
        ),
        _ if event.message.contains("resources.requests") && event.message.contains("must be less than or equal to") => (
            "pod-not-created",
            "a container's request is above its limit".into(),
            "Lower the request, or raise the limit. If the pod states no limit, a LimitRange gives it one.",
        ),
        _ if event.phrase.ends_with("Timeout") => (
            "pod-not-created",
            "the API server timed out, which an admission webhook that does not answer often causes".into(),
            "Check that the webhooks' pods run, and that the API server can connect to them.",
        ),
        _ => ("pod-not-created", "the API server refused the pod".into(), ""),
    }
}

/// The first resource in `requested: a=1, used: a=2, limited: a=2`.
struct QuotaFigures<'a> {
    key: &'a str,
    requested: Quantity,
    used: Quantity,
    limited: Quantity,
}

impl<'a> QuotaFigures<'a> {
    fn of(event: &'a Event) -> Option<Self> {
        let first = |title: &str| {
            let (key, amount) = event.phrase.split_once(title)?.1.split([',', ' ']).next()?.split_once('=')?;
            Some((key, Quantity::parse(amount)?))
        };
        let (key, requested) = first("requested: ")?;
        let of_key = |title| first(title).filter(|own| own.0 == key).map(|own| own.1);
        Some(Self { key, requested, used: of_key("used: ")?, limited: of_key("limited: ")? })
    }

    fn meaning(&self, named: &str) -> (String, &'static str) {
        let Self { requested, used, limited, .. } = self;
        let key = code(self.key);
        if requested > limited {
            let cause =
                format!("the pod alone needs {requested} of {key}, and the ResourceQuota{named} allows {limited}");
            return (cause, "Request less, or have the quota raised.");
        }
        let cause =
            format!("the ResourceQuota{named} counts {used} of {limited} {key} as used, and the pod needs {requested}");
        let next = match () {
            () if used > limited => {
                "The use is over the limit, so the limit was lowered or the count is stale. Compare both with what you expect, and then free some of the quota or have it raised."
            }
            () if self.key == "pods" || self.key.starts_with("count/") => {
                "Compare that count with the pods that exist: it can be stale, and `count/pods` includes finished pods. If it is right, delete some or have the quota raised."
            }
            () => "Free some of the quota, request less, or have the quota raised.",
        };
        (cause, next)
    }
}

pub fn next_step(event: &Event) -> &'static str {
    meaning(event).2
}

pub fn refused_in_cluster(case: &Case, event: &Event) -> Finding {
    let (own_code, why, _) = meaning(event);
    if event.is(Signal::RemovedApi) {
        return removed_api(case, event, why);
    }
    let policy = if event.is(Signal::SelectorConflict) { known_selectors(case) } else { String::new() };
    finding(own_code, [why, format!("the API server said {}", code(&event.message)), policy], [event.at])
}

fn removed_api(case: &Case, event: &Event, cause: String) -> Finding {
    let kind = WorkloadKind::named(event.refused_kind()).map_or("workload", WorkloadKind::as_str);
    let (source, error) = event.message.split_at(event.message.find("no matches for kind").unwrap_or(0));
    let file = source.rsplit('"').nth(1).filter(|file| !["", "STDIN"].contains(file));
    // Without one of its own, an event is given the namespace of the pasted pods.
    let may_be_guessed = |own: &Name| {
        own.is_empty() || *own == "default" || case.world.cluster.pods.iter().any(|pod| pod.id().namespace == *own)
    };
    let namespace = Some(event.about.namespace).filter(|own| !may_be_guessed(own));
    let target = namespace.map_or_else(String::new, |own| format!(" into the namespace {}", code(own)));
    let alike = case.events.iter().filter(|other| other.phrase == event.phrase);
    let sentences = [
        cause,
        format!(
            "Installing {}{target} went wrong, since a {kind} in it was refused: {}.",
            file.map_or_else(|| "a manifest".into(), code),
            code(error)
        ),
        "that part of the software is missing. If it is what creates your pods, as a workflow engine or an operator does, the work that you give it stays Pending and never gets a pod.".into(),
    ];
    finding("pod-not-created", sentences, alike.map(|own| own.at))
}

/// What the paste shows of two selectors that conflict.
fn known_selectors(case: &Case) -> String {
    let cluster = &case.world.cluster;
    let own = cluster.pods.iter().map(AsRef::as_ref).chain(cluster.workloads.iter().map(|workload| &workload.template));
    let own = listed(own.filter(|pod| !pod.is_placed()).flat_map(|pod| &pod.node_selector).map(code));
    let imposed =
        cluster.namespaces.values().flat_map(|namespace| &namespace.selector).chain(&cluster.policies.cluster_selector);
    let imposed = listed(imposed.flat_map(|selector| &selector.labels).map(code));
    let sides = [("The pod selects", own), ("The default selector is", imposed)];
    let known = sides.iter().filter(|side| !side.1.is_empty());
    known.map(|(who, labels)| format!("{who} {labels}.")).collect::<Vec<_>>().join(" ")
}
