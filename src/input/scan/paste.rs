//! Text that is no clean document: tried line by line against each form that people paste.

use std::rc::Rc;

use super::{autoscaler_status, embedded, jsonpath, karpenter};
use crate::input::Sightings;
use crate::input::formats::{describe, table};
use crate::input::messages::{mention, rows, signals};
use crate::input::segment::aim::kubeconfig_variable;
use crate::input::segment::command::Command;
use crate::input::segment::header::Header;
use crate::input::segment::lines::Line;
use crate::input::segment::stamp;
use crate::input::segment::unjoin::unjoin;
use crate::input::sightings::{Mention, Tie};
use crate::input::words::{key_of, pattern};
use crate::limits;
use crate::model::*;

/// More names than this add nothing to a guess.
const MOST_MENTIONS: usize = 500;
const TEMPLATE_COMMENT_LINES: usize = 12;

#[derive(Default)]
pub struct Scanner {
    pub command: Command,
    /// Whether the command's output has begun, so that prose ends it.
    has_output: bool,
    header: Header,
    /// Lines before this one are known not to be YAML or JSON of any use.
    plain_until: usize,
    exported_kubeconfig: Option<String>,
}

impl Scanner {
    /// Forgets all but what the shell remembers.
    pub fn start_document(&mut self) {
        *self = Self { exported_kubeconfig: self.exported_kubeconfig.take(), ..Self::default() };
    }

    pub fn scan(&mut self, lines: &[Line], into: &mut Sightings) {
        self.scan_lines(lines, true, into);
    }

    fn scan_lines(&mut self, lines: &[Line], may_be_joined: bool, into: &mut Sightings) {
        let mut position = 0;
        self.plain_until = 0;
        while let Some(line) = lines.get(position) {
            let is_data = || key_of(line.head()).is_some() || line.trimmed().starts_with(['{', '"']);
            if let Some(parts) = (may_be_joined && !is_data()).then(|| unjoin(line)).flatten() {
                self.scan_lines(&parts, false, into);
                (position, self.plain_until) = (position + 1, 0);
                continue;
            }
            if line.is_blank() || line.after_fence {
                self.header = Header::default();
            }
            let block = if line.is_blank() || line.is_gap() { None } else { self.read_block(lines, position, into) };
            let length = block.as_ref().map_or(1, |block| block.0.max(1));
            match block {
                Some((_, what)) if what.is_empty() => {}
                Some((_, what)) => {
                    into.mark(line.at.through(lines[position + length - 1].at), &what);
                    self.has_output = what != "command";
                    let time = line.time.or_else(|| (what == "event").then(|| stamp::field(line.head()))?);
                    into.origins.change(line.at, |origin| origin.time = time);
                }
                None if line.text.len() > limits::LINE_BYTES => {
                    let text = format!(
                        "This line is over the limit of {} bytes, and the rest of it was not read.",
                        limits::LINE_BYTES
                    );
                    into.notes.leave_out(line.at, MayHold::Load, text);
                }
                None if self.has_output
                    && line.indent() == 0
                    && line.trimmed().contains(' ')
                    && self.header.0.is_empty() =>
                {
                    self.command = Command::default();
                    into.origins.change(line.at, |origin| origin.command = None);
                }
                None => {}
            }
            position += length;
        }
    }

    /// Returns the block's length and what it was.
    fn read_block(&mut self, all: &[Line], position: usize, into: &mut Sightings) -> Option<(usize, Name)> {
        let (lines, line) = (&all[position..], &all[position]);
        if let Some(length) = template_comment(lines) {
            return Some((length, name("comment of a template")));
        }
        if mention::says_now_pending(line) {
            into.prose.now_waits = Some(line.at);
        }
        if let Some(version) = server_version(line.head()) {
            into.found.cluster.server_version = Some(version);
            return Some((1, name("version")));
        }
        if let Some(path) = line.head().split_once("export ").and_then(|(_, rest)| kubeconfig_variable(rest)) {
            self.exported_kubeconfig = Some(path);
        }
        if let Some(mut command) =
            Command::parse(line.head(), line.at).filter(|_| signals::recognise(line.head(), line.at).is_none())
        {
            let started = command.target("Pod").filter(|id| !id.name.is_empty() && command.verb == "run");
            into.prose.mentions.extend(started.map(|id| Mention { id, at: line.at, tie: Tie::InPassing }));
            command.aim.kubeconfig_variable = command.aim.kubeconfig_variable.or(self.exported_kubeconfig.clone());
            into.origins.change(line.at, |origin| {
                origin.command = Some(name(command.text.trim()));
                origin.invocation = Some(name(&command.aim.invocation().unwrap_or_default()));
            });
            into.found.pod_listings.extend(command.listed_namespace());
            into.found.mentioned_namespaces.extend(Some(command.id.namespace).filter(|own| !own.is_empty()));
            (self.command, self.header) = (command, Header::default());
            return Some((1, name("command")));
        }
        // Output may have lost the line break after its command.
        if line.is_prompt() && !pattern!(r"Warning\s+FailedScheduling\s.*nodes are available").is_match(line.head()) {
            into.found.mentioned_namespaces.extend(mention::namespace(line));
            (self.command, self.header) = Default::default();
            return Some((1, Name::default()));
        }
        if let Some(length) = autoscaler_status::read(lines, into) {
            return Some((length, name("cluster autoscaler's status")));
        }
        if let Some(header) = Header::parse(line.head(), &self.command) {
            self.header = header;
            return Some((1, Name::default()));
        }
        if let Some(block) = karpenter::read_description(lines, &self.command, into) {
            return Some(block);
        }
        if let Some(block) = describe::read(lines, &self.command, &mut into.found, &into.notes) {
            return Some(block);
        }
        if let Some(what) = (!self.has_output).then(|| jsonpath::read(line, &self.command, into)).flatten() {
            return Some((1, what));
        }
        if position >= self.plain_until {
            match embedded::read_json(lines, &self.command, into)
                .or_else(|| embedded::read_yaml(lines, &self.command, into))
            {
                Some((length, Some(what))) => return Some((length, what)),
                Some((length, None)) => self.plain_until = position + length,
                None => {}
            }
        }
        let row = table::read_row(line, &self.header, &self.command, &mut into.found);
        let block = row.map(|what| (1, name(what))).or_else(|| self.read_message(all, position, into));
        if block.is_none() && position >= self.plain_until && key_of(line.head()).is_none() {
            mention::note_topics(line, &mut into.prose, &mut into.found.cluster.queueing);
        }
        block
    }

    fn read_message(&self, all: &[Line], position: usize, into: &mut Sightings) -> Option<(usize, Name)> {
        let (cluster, line, command) = (&mut into.found.cluster, &all[position], &self.command);
        if into.prose.mentions.len() < MOST_MENTIONS {
            into.prose.mentions.extend(mention::pod(line, all.get(position + 1)));
        }
        into.found.mentioned_namespaces.extend(mention::namespace(line));
        if let Some(own) =
            position.checked_sub(1).and_then(|previous| mention::logged_pending_pod(&all[previous], line))
        {
            let meta = Meta { id: Id::global(own), at: line.at, live: true, ..Meta::default() };
            cluster.pods.push(Rc::new(Pod {
                meta,
                status: PodStatus { phase: Phase::Pending, ..PodStatus::default() },
                ..Pod::default()
            }));
            return Some((1, name("log")));
        }
        if command.kind == "Node" && command.selector.is_empty() && line.trimmed().starts_with("No resources found") {
            cluster.events.extend(signals::recognise("no nodes available to schedule pods", line.at));
            return Some((1, name("node list")));
        }
        if command.kind == "StorageClass" && line.trimmed().starts_with("No resources found") {
            cluster.events.extend(signals::recognise(signals::NO_CLASSES, line.at));
            return Some((1, name("storage class list")));
        }
        if (command.text.contains("resourceclaim") || self.header.has("ALLOCATIONMODE"))
            && line.head().contains(" pending")
        {
            let claim =
                line.head().split_whitespace().nth(usize::from(self.header.has("NAMESPACE")))?.rsplit('/').next()?;
            cluster.events.extend(signals::recognise(&format!("resourceclaim {claim} is pending"), line.at));
            return Some((1, name("device claim list")));
        }
        let kind = if ["Event", "Node"].contains(&command.kind) { "" } else { command.kind };
        let about = if kind.is_empty() || kind == "Other" {
            Id::new(command.id.namespace, Name::default())
        } else {
            command.id
        };
        let (mut event, length) = rows::read(&all[position..], if about.name.is_empty() { "" } else { kind }, about)?;
        // The scheduler speaks only of pods, whatever was listed before.
        if event.rejections().is_some() && event.about == about && kind != "Pod" {
            (event.kind, event.about.name) = Default::default();
        }

        cluster.events.push(event);
        Some((length, name("event")))
    }
}

/// The length of an HTML comment that gives an example, as issue templates do. What a reporter pasted into one is read.
fn template_comment(lines: &[Line]) -> Option<usize> {
    lines[0].trimmed().starts_with("<!--").then_some(())?;
    let length = 1 + lines.iter().take(TEMPLATE_COMMENT_LINES).position(|line| line.head().contains("-->"))?;
    let is_closed = lines[length - 1].trimmed().trim_end().ends_with("-->");
    let gives_example = |line: &Line| pattern!(r"(?i)\be\.g\.|\bexample:|for example|such as").is_match(line.head());
    (is_closed && lines[..length].iter().any(gives_example)).then_some(length)
}

fn server_version(line: &str) -> Option<Version> {
    let (_, rest) = line
        .split_once("Server Version")
        .or_else(|| line.split_once("ubernetes version").filter(|_| !line.contains("Client")))
        .or_else(|| line.split_once("--kubernetes-version"))
        .or_else(|| line.split_once("Master version"))
        // `oc version` of OpenShift 3 prints the client's, and then the server's.
        .or_else(|| {
            line.split_once(' ')
                .filter(|(first, rest)| *first == "kubernetes" && rest.starts_with("v1.") && rest.contains('+'))
        })?;
    Version::parse(pattern!(r"\bv?1\.\d+(?:\.\d+)?").find(rest)?.as_str())
}
