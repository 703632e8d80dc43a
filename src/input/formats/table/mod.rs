//! `kubectl get` tables. Standard rows are told by their shape, so they need no header and no alignment.

mod groups;
mod nodes;

use std::rc::Rc;

use crate::input::segment::command::Command;
use crate::input::segment::header::Header;
use crate::input::segment::lines::Line;
use crate::input::sightings::Found;
use crate::input::words::{access_modes, is_name, label_list, phase_of, seconds};
use crate::model::*;

pub struct Row<'a> {
    pub line: &'a Line<'a>,
    pub words: Vec<&'a str>,
    pub header: &'a Header,
    pub command: &'a Command,
}

impl Row<'_> {
    /// The object whose name is the word at `position`; a word before it is its namespace.
    pub fn meta(&self, position: usize) -> Option<Meta> {
        let own = self.words.get(position)?.rsplit('/').next().filter(|own| is_name(own))?;
        let namespace = match position {
            0 => self.command.id.namespace,
            1 if is_name(self.words[0]) => name(self.words[0]),
            _ => return None,
        };
        let labels = match self.words.last().filter(|last| last.contains('=') && self.words.len() > 3) {
            Some(list) => Labels::whole(label_list(list, self.line.at)),
            None => Labels { pairs: [self.command.selector.clone(), self.label_cells()].concat(), ..Labels::default() },
        };
        Some(Meta {
            id: Id::new(namespace, name(own)),
            labels,
            at: self.line.at,
            form: Form::Table,
            live: true,
            ..Meta::default()
        })
    }

    /// The columns that `-L` adds after the age, unless an empty cell leaves it unclear which is which.
    fn label_cells(&self) -> Vec<Label> {
        let keys = &self.command.label_columns;
        let cells =
            self.words.iter().position(|word| seconds(word).is_some()).map_or(&[][..], |age| &self.words[age + 1..]);
        let label = |(&key, value): (&Name, &&str)| Label { key, value: name(value), at: self.line.at };
        keys.iter().zip(cells).filter(|_| keys.len() == cells.len() && self.command.kind != "Node").map(label).collect()
    }

    fn position(&self, test: impl Fn(&str) -> bool) -> Option<usize> {
        self.words.iter().take(6).position(|word| test(word))
    }

    fn size(&self) -> Option<Quantity> {
        self.words
            .iter()
            .skip(1)
            .filter(|word| word.ends_with(['i', 'G', 'M', 'T']))
            .find_map(|word| Quantity::parse(word))
    }

    fn modes(&self) -> Vec<Name> {
        self.words.iter().flat_map(|word| access_modes(word)).collect()
    }

    /// The last word from `start` on that can be the name of a class.
    fn class(&self, start: usize) -> Name {
        let could_be = |word: &&&str| is_name(word) && seconds(word).is_none() && Quantity::parse(word).is_none();
        let standard = &self.words[..self.words.len() - self.label_cells().len()];
        standard.iter().skip(start).rfind(could_be).map_or(Name::default(), |word| name(word))
    }
}

/// Reads one row, and says what it was.
pub fn read_row(line: &Line, header: &Header, command: &Command, found: &mut Found) -> Option<&'static str> {
    let row = Row { line, words: line.head().split_whitespace().collect(), header, command };
    let prefixed = row.words.iter().take(2).find_map(|word| {
        Some(kind_named(word.split_once('/').filter(|(k, _)| k.contains(char::is_alphabetic))?.0).unwrap_or("Other"))
    });
    let kind = prefixed.filter(|_| header.has("NAME") || row.words[0].contains('/')).unwrap_or(command.kind);
    let may_be = |wanted: &str| kind.is_empty() || kind == wanted;
    let cluster = &mut found.cluster;
    if let Some(group) = groups::group(&row) {
        cluster.queueing.groups.push(group);
        Some("job list")
    } else if let Some(node) = nodes::node(&row).filter(|_| may_be("Node")) {
        cluster.nodes.push(Rc::new(node));
        Some("node list")
    } else if let Some(claim) = claim(&row, kind) {
        found.claims.push(claim);
        Some("claim list")
    } else if let Some(volume) = volume(&row) {
        found.volumes.push(volume);
        Some("volume list")
    } else if let Some(pod) = pod(&row, kind) {
        cluster.pods.push(Rc::new(pod));
        Some("pod list")
    } else if let Some(class) = class(&row, kind) {
        cluster.storage.classes.entry(class.meta.id.name).or_insert(class);
        Some("storage class list")
    } else if let Some(quota) = quota(&row) {
        cluster.policies.quotas.push(quota);
        Some("quota list")
    } else {
        cluster.workloads.push(Rc::new(workload(&row, kind)?));
        Some("workload list")
    }
}

fn is_ratio(word: &str) -> bool {
    word.split_once('/').is_some_and(|(ready, all)| ready.parse::<u32>().is_ok() && all.parse::<u32>().is_ok())
}

/// Rows of only a name and a node, which is missing while the pod waits.
fn pod_and_node(row: &Row, kind: &str) -> Option<Pod> {
    (kind == "Pod" && row.command.text.contains("nodeName") && row.words.len() <= 2 && row.words[0].contains('-'))
        .then_some(())?;
    let node_name = row.words.get(1).filter(|node| is_name(node)).map(|node| name(node));
    let phase = if node_name.is_some() { Phase::Running } else { Phase::Pending };
    Some(Pod { meta: row.meta(0)?, node_name, status: PodStatus { phase, ..PodStatus::default() }, ..Pod::default() })
}

fn pod(row: &Row, kind: &str) -> Option<Pod> {
    let Some(status) = row.position(|word| phase_of(word).is_some()) else { return pod_and_node(row, kind) };
    let (position, node) = match row.position(is_ratio).filter(|&ready| ready + 1 == status) {
        Some(ready) => {
            let age = row.words.iter().rposition(|word| seconds(word).is_some()).unwrap_or(usize::MAX - 2);
            let rest = row.words.get(age + 1..).unwrap_or_default();
            let is_address = |word: &&str| {
                word.starts_with('<') || word.chars().all(|c| c.is_ascii_hexdigit() || c == '.' || c == ':')
            };
            (ready.checked_sub(1)?, rest.get(usize::from(rest.first().is_some_and(is_address))).copied())
        }
        None => {
            let is_cell = |word: &&str| is_name(word) || word.starts_with('<') || phase_of(word).is_some();
            let plausible = kind == "Pod" || kind.is_empty() && row.words[0].contains('-') && row.words.len() <= 4;
            (plausible && status > 0 && row.words.iter().all(is_cell)).then_some(())?;
            let first = usize::from(row.header.has("NAMESPACE"));
            (first, row.words.iter().skip(first + 1).copied().find(|word| is_name(word) && seconds(word).is_none()))
        }
    };
    let (word, node_name) = (row.words[status], node.filter(|node| is_name(node)).map(name));
    let phase = phase_of(word)
        .map(|phase| if phase == Phase::Pending && node_name.is_some() { Phase::Starting } else { phase })?;
    let meta = Meta { deleting: word == "Terminating", ..row.meta(position)? };
    Some(Pod {
        meta,
        node_name,
        status: PodStatus { phase, waiting: Some(name(word)), ..PodStatus::default() },
        ..Pod::default()
    })
}

fn claim(row: &Row, kind: &str) -> Option<Claim> {
    let status = row
        .position(|word| ["Pending", "Bound", "Lost", "Terminating"].contains(&word))
        .filter(|&status| status <= 2)?;
    let (modes, word) = (row.modes(), row.words[status]);
    (kind == "PersistentVolumeClaim" || row.header.has("VOLUME") || !modes.is_empty()).then_some(())?;
    let volume = row.words.get(status + 1).filter(|_| !modes.is_empty()).map(|volume| name(volume));
    let phase = if word != "Terminating" {
        word
    } else if volume.is_some() {
        "Bound"
    } else {
        "Pending"
    };
    Some(Claim {
        meta: Meta { deleting: word == "Terminating", ..row.meta(status.checked_sub(1)?)? },
        class: Some(row.class(status + 1 + usize::from(volume.is_some()))),
        bind_completed: phase == "Bound",
        phase: Some(name(phase)),
        size: row.size(),
        access_modes: modes,
        volume,
        ..Claim::default()
    })
}

fn volume(row: &Row) -> Option<PersistentVolume> {
    let status = row
        .position(|word| ["Available", "Bound", "Released", "Failed"].contains(&word))
        .filter(|&status| status >= 3)?;
    let claim = row.words.get(status + 1).and_then(|word| word.split_once('/'));
    let mut meta = row.meta(0)?;
    meta.id.namespace = Name::default();
    Some(PersistentVolume {
        meta,
        size: row.size()?,
        access_modes: Some(row.modes()).filter(|modes| !modes.is_empty())?,
        class: row.class(status + 1),
        claim: claim.map(|(namespace, own)| Id::new(name(namespace), name(own))),
        phase: Some(name(row.words[status])),
        ..PersistentVolume::default()
    })
}

fn class(row: &Row, kind: &str) -> Option<StorageClass> {
    let mode = row
        .position(|word| word == "Immediate" || word == "WaitForFirstConsumer")
        .map(|at| row.words[at] != "Immediate");
    let has_policy = row.position(|word| word == "Delete" || word == "Retain").is_some();
    (row.header.has("PROVISIONER")
        || mode.is_some() && has_policy
        || kind == "StorageClass" && seconds(row.words.last()?).is_some())
    .then_some(())?;
    let is_default = row.words.get(1) == Some(&"(default)");
    let provisioner = name(row.words.get(1 + usize::from(is_default))?);
    Some(StorageClass { meta: row.meta(0)?, provisioner, waits_for_pod: mode, is_default, ..StorageClass::default() })
}

/// Rows such as `compute  3d  requests.cpu: 1/2, pods: 4/4`.
fn quota(row: &Row) -> Option<Quota> {
    let (mut hard, mut used) = (ResourceList::default(), ResourceList::default());
    for pair in row.words.windows(2).filter(|_| row.header.has("REQUEST") || row.command.kind == "ResourceQuota") {
        let (Some(key), Some((now, most))) = (pair[0].strip_suffix(':'), pair[1].trim_end_matches(',').split_once('/'))
        else {
            continue;
        };
        hard.set(Resource::named(key), Quantity::parse(most)?, row.line.at);
        used.set(Resource::named(key), Quantity::parse(now)?, row.line.at);
    }
    let meta = row.meta(usize::from(row.header.has("NAMESPACE"))).filter(|_| !hard.is_empty())?;
    Some(Quota { meta, hard, used: Some(used), scopes: Vec::new() })
}

fn workload(row: &Row, kind: &str) -> Option<Workload> {
    let by_header = [
        ("NODE_SELECTOR", WorkloadKind::DaemonSet),
        ("UP-TO-DATE", WorkloadKind::Deployment),
        ("COMPLETIONS", WorkloadKind::Job),
    ];
    let by_header = by_header.into_iter().find(|known| row.header.has(known.0)).map(|known| known.1);
    let kind = WorkloadKind::named(kind).or(by_header)?;
    let figure = row.position(|word| is_ratio(word) || word.parse::<u32>().is_ok())?;
    let (wanted, settled) = match row.words[figure].split_once('/') {
        Some((ready, wanted)) => (wanted, ready == wanted),
        None => {
            let mut counts = row.words[figure..].iter().take_while(|word| word.parse::<u32>().is_ok());
            (row.words[figure], counts.all(|count| *count == row.words[figure]))
        }
    };

    let meta = row.meta(usize::from(row.header.has("NAMESPACE")))?;
    Some(Workload {
        meta,
        kind,
        paused: row.words.contains(&"Suspended"),
        replicas: wanted.parse().ok(),
        settled,
        ..Workload::default()
    })
}
