use super::{Description, Section, resource_entry};
use crate::input::segment::command::Command;
use crate::input::words::{is_name, label_list, pattern, phase_of, seconds};
use crate::model::*;

/// `describe` never shows affinity, the scheduler's name, gates or device claims.
pub fn pod(description: &Description, mut meta: Meta) -> Pod {
    let whole = |title| description.section(title).is_some_and(|section| section.whole);
    let is_listed =
        |title| description.section(title).is_some_and(|section| !section.lines.iter().any(|line| line.is_gap()));
    if meta.id.name.is_empty() {
        meta.id.name = meta.labels.value_of("statefulset.kubernetes.io/pod-name").unwrap_or_default();
    }
    let owner =
        description.value("Controlled By").or(description.value("Controllers")).and_then(|owner| owner.split_once('/'));
    let loose = ["Requests", "Limits"].into_iter().find_map(|title| description.section(title));
    let listed = |title| description.section(title).map_or_else(Vec::new, containers);
    let mut pod = Pod {
        meta,
        owner: owner.map(|(kind, own)| Owner { kind: name(kind), name: name(own) }),
        node_name: description
            .value("Node")
            .and_then(|node| node.split('/').next())
            .filter(|node| is_name(node))
            .map(name),
        containers: loose.map_or_else(|| listed("Containers"), containers),
        init_containers: listed("Init Containers"),
        resources: listed("Resources").pop().unwrap_or_default().resources,
        node_selector: description.labels("Node-Selectors"),
        tolerations: description.section("Tolerations").map_or_else(Vec::new, tolerations),
        spread: description.entries("Topology Spread Constraints").filter_map(spread).collect(),
        volumes: description.section("Volumes").map_or_else(Vec::new, volumes),
        priority: description.value("Priority").and_then(|priority| priority.parse().ok()),
        priority_class: description.value("Priority Class Name").or(description.value("PriorityClassName")).map(name),
        runtime_class: description.value("Runtime Class Name").map(name),
        ..Pod::default()
    };
    let gates = description.entries("SchedulingGates").chain(description.entries("Scheduling Gates"));
    pod.gates = gates.map(|(gate, at)| (name(gate), at)).collect();
    // Whether an init container is a sidecar is not shown, nor is a runtime's overhead.
    pod.shown
        .set(Aspect::Requests, whole("Containers") && pod.init_containers.is_empty() && pod.runtime_class.is_none());
    pod.shown.set(Aspect::Ports, whole("Containers"));
    pod.shown.set(Aspect::NodeSelector, description.section("Node-Selectors").is_some());
    pod.shown.set(Aspect::Tolerations, is_listed("Tolerations"));
    pod.shown.set(Aspect::Volumes, whole("Volumes"));
    pod.shown.set(Aspect::Priority, pod.priority.is_some());
    pod.status = status(description, &pod);
    pod
}

fn status(description: &Description, pod: &Pod) -> PodStatus {
    let scheduled =
        description.entries("Conditions").find_map(|entry| entry.0.strip_prefix("PodScheduled")).map(str::trim);
    let has_node = pod.node_name.is_some() || scheduled == Some("True");
    let phase = description.value("Status").and_then(|status| phase_of(status.split(' ').next()?));
    let reasons = description.lines.iter().filter_map(|line| line.trimmed().strip_prefix("Reason:")).map(str::trim);
    let no_events = description.section("Events").is_some() && description.entries("Events").next().is_none()
        || description.lines.iter().any(|line| line.trimmed() == "No events.");
    // Conditions stand between the containers and the volumes, so only an uncut description shows that there are none.
    let uncut = description.section("Containers").is_some_and(|section| section.whole);
    PodStatus {
        phase: match phase.or(scheduled.map(|_| Phase::Pending)) {
            Some(Phase::Pending) if has_node => Phase::Starting,
            phase => phase.unwrap_or_default(),
        },
        waiting: reasons.into_iter().find(|reason| phase_of(reason).is_some()).map(name),
        nominated_node: description.value("NominatedNodeName").map(name),
        never_attempted: !has_node
            && no_events
            && scheduled.is_none()
            && (uncut || description.section("Conditions").is_none()),
        ..PodStatus::default()
    }
}

fn containers(section: &Section) -> Vec<Container> {
    let (mut containers, mut list) = (Vec::<Container>::new(), section.title);
    let first_indent = section.lines.get(1).map(|line| line.indent());
    for (position, &(text, at)) in section.entries.iter().enumerate().skip(1) {
        let next_is_detail =
            section.entries.get(position + 1).is_some_and(|next| next.0.starts_with(|c: char| c.is_ascii_uppercase()));
        let level = section.lines.iter().find(|line| line.at == at).map(|line| line.indent());
        if let Some(own) = text.strip_suffix(':').filter(|own| is_name(own) && next_is_detail && level <= first_indent)
        {
            containers.push(Container { name: name(own), ..Container::default() });
            list = "";
            continue;
        }
        if containers.is_empty() {
            containers.push(Container::default());
        }
        let Some(container) = containers.last_mut() else { continue };
        match (resource_entry(text, at), text.split_once(':')) {
            (Some(entry), _) if list == "Requests" => container.resources.requests.0.push(entry),
            (Some(entry), _) if list == "Limits" => container.resources.limits.0.push(entry),
            (_, Some(("Image", image))) => container.image = name(image.trim()),
            (_, Some(("Host Port" | "Host Ports", ports))) => {
                container.ports = ports.split(',').filter_map(|port| host_port(port, at)).collect()
            }
            (_, split) => list = split.map_or("", |(title, _)| title),
        }
    }
    containers
}

fn host_port(text: &str, at: Place) -> Option<Port> {
    let (number, protocol) = text.split_whitespace().next()?.split_once('/')?;
    let host_port = number.parse().ok()?;
    Some(Port { container_port: host_port, host_port, protocol: name(protocol), host_ip: name(UNSEEN_VALUE), at })
}

fn tolerations(section: &Section) -> Vec<Toleration> {
    // Before 1.19 kubectl printed no operator, and a toleration without a value was nearly always `Exists`.
    let prints_operators = section.entries.iter().any(|entry| entry.0.contains("op=Exists"));
    let mut all = Vec::<Toleration>::new();
    for &(text, at) in &section.entries {
        let words: Vec<_> = text.split_whitespace().filter(|word| !word.starts_with('<')).collect();
        let is_part = |word: &&str| *word == "for" || word.contains([':', '=', '/']) || seconds(word).is_some();
        if words.len() > 1 && !words[1..].iter().all(is_part) {
            break;
        }
        for (position, word) in words.iter().enumerate() {
            match (*word, all.last_mut().filter(|_| position > 0)) {
                ("op=Exists", Some(last)) => last.operator = Tolerance::Exists,
                ("op=Exists", None) => {
                    all.push(Toleration { operator: Tolerance::Exists, at, ..Toleration::default() })
                }
                ("for", _) => {}
                (_, Some(last)) if words[position - 1] == "for" => {
                    last.seconds = word.trim_end_matches('s').parse().ok()
                }
                _ => {
                    let (pair, effect) = word.rsplit_once(':').unwrap_or((word, ""));
                    let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
                    let exists = value == "Exists" || value.is_empty() && !prints_operators;
                    let (operator, value) = if exists { (Tolerance::Exists, "") } else { (Tolerance::Equal, value) };
                    all.push(Toleration {
                        key: name(key),
                        operator,
                        value: name(value),
                        effect: Effect::named(effect),
                        seconds: None,
                        at,
                    });
                }
            }
        }
    }
    all
}

fn spread((text, at): (&str, Place)) -> Option<Spread> {
    let found = pattern!(r"^(\S+):(\w+) when max skew (\d+) is exceeded(?: for selector (.+))?").captures(text)?;
    let selector = found.get(4).map(|list| Selector { labels: label_list(list.as_str(), at), ..Selector::default() });
    Some(Spread {
        topology_key: name(&found[1]),
        hard: &found[2] == "DoNotSchedule",
        max_skew: found[3].parse().ok()?,
        selector,
        at,
        ..Spread::default()
    })
}

fn volumes(section: &Section) -> Vec<Volume> {
    let mut own = Name::default();
    let volume = |&(text, at): &(&str, Place)| {
        own = text.strip_suffix(':').filter(|own| is_name(own)).map_or(own, name);
        let source = match text.split_once(':')? {
            ("ClaimName", claim) => VolumeSource::Claim(name(claim.trim())),
            ("Type", kind) if kind.contains("EphemeralVolume") => VolumeSource::Ephemeral(Box::default()),
            _ => return None,
        };
        Some(Volume { name: own, source, at })
    };
    section.entries.iter().filter_map(volume).collect()
}

pub fn workload(description: &Description, meta: Meta, command: &Command) -> Workload {
    let has = |title| description.section(title).is_some();
    let by_title = [
        ("StrategyType", WorkloadKind::Deployment),
        ("Concurrency Policy", WorkloadKind::CronJob),
        ("Parallelism", WorkloadKind::Job),
        ("Desired Number of Nodes Scheduled", WorkloadKind::DaemonSet),
        ("Controlled By", WorkloadKind::ReplicaSet),
        ("Pods Status", WorkloadKind::StatefulSet),
        ("Volume Claims", WorkloadKind::StatefulSet),
    ];
    let kind = WorkloadKind::named(command.kind)
        .or(description.value("Replicas").filter(|own| own.contains(" current /")).map(|_| WorkloadKind::ReplicaSet))
        .or(by_title.into_iter().find(|known| has(known.0)).map(|known| known.1))
        .unwrap_or_default();
    let figure =
        |title, word: &str| Some(description.value(title)?.split_once(word)?.0.split_whitespace().last()?.to_owned());
    let portion = |word| Portion::parse(&figure("RollingUpdateStrategy", word)?);
    let mut template = pod(description, Meta { live: false, ..meta.clone() });
    let labels = description.sections.iter().filter(|section| section.title == "Labels").nth(1);
    template.meta.labels = labels.map_or_else(Labels::default, |section| Labels::whole(section.labels()));
    template.status = PodStatus::default();
    Workload {
        meta,
        kind,
        owner: template.owner.take(),
        replicas: figure("Replicas", " desired").and_then(|count| count.parse().ok()),
        strategy: Strategy {
            on_delete: description.value("Update Strategy") == Some("OnDelete"),
            partition: description.value("Partition").and_then(|ordinal| ordinal.parse().ok()).unwrap_or(0),
            recreate: description.value("StrategyType") == Some("Recreate"),
            max_surge: portion(" max surge"),
            max_unavailable: portion(" max unavailable"),
            at: description
                .section("StrategyType")
                .or(description.section("Update Strategy"))
                .map_or(Place::default(), |section| section.entries[0].1),
        },
        paused: description.value("Suspend").is_some_and(|flag| flag.eq_ignore_ascii_case("true")),
        has_progress: kind == WorkloadKind::Job
            && description.value("Pods Statuses").is_none_or(|own| !own.contains(" 0 Succeeded / 0 Failed")),
        manual_selector: kind == WorkloadKind::Job
            && description.value("Selector").is_some_and(|own| !own.contains("controller-uid")),
        template,
        ..Workload::default()
    }
}
