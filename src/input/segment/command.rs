//! A command line tells what the output below it is, and often holds the only name and namespace.

use super::aim::Aim;
use crate::input::words::{is_name, label_list};
use crate::model::*;

const PROGRAMS: [&str; 6] = ["kubectl", "oc", "k", "kc", "kubectl.exe", "microk8s.kubectl"];
const FLAGS_WITH_VALUE: [&str; 12] = [
    "-n",
    "--namespace",
    "-l",
    "--selector",
    "-L",
    "--label-columns",
    "-o",
    "--output",
    "-f",
    "--field-selector",
    "--sort-by",
    "--for",
];

#[derive(Clone, Default)]
pub struct Command {
    pub text: String,
    pub verb: String,
    /// Empty for several kinds or none; `Other` for one that is not read.
    pub kind: &'static str,
    pub id: Id,
    pub selector: Vec<Label>,
    pub label_columns: Vec<Name>,
    pub aim: Aim,
    /// Header and path of each custom column.
    pub custom_columns: Vec<(String, String)>,
}

impl Command {
    /// The object that the command names, if it is of this kind.
    pub fn target(&self, kind: &str) -> Option<Id> {
        let id = if ["Node", "Namespace", "PersistentVolume", "StorageClass"].contains(&kind) {
            Id::global(self.id.name)
        } else {
            self.id
        };
        let only_namespace = self.kind.is_empty() && !id.namespace.is_empty();
        (self.kind == kind).then_some(id).or(only_namespace.then(|| id.sibling(Name::default())))
    }

    /// If it lists every pod of a namespace, that namespace; the empty name stands for all.
    pub fn listed_namespace(&self) -> Option<Name> {
        let is_whole = self.verb == "get"
            && self.kind == "Pod"
            && self.id.name.is_empty()
            && ["|", " -l", "selector"].iter().all(|filter| !self.text.contains(filter));
        let is_everywhere = self.text.split(' ').any(|word| word == "-A" || word == "--all-namespaces");
        (is_whole && (is_everywhere || !self.id.namespace.is_empty())).then_some(self.id.namespace)
    }

    pub fn parse(line: &str, at: Place) -> Option<Self> {
        let words =
            line.split_whitespace().map(|word| word.rsplit(['$', '#', '>', '`', '/', '❯', '%']).next().unwrap_or(word));
        let position = words.take(40).position(|word| PROGRAMS.contains(&word))?;
        let start = line.split_whitespace().nth(position)?;
        let (before, after) = line.split_at(start.as_ptr().addr() - line.as_ptr().addr() + start.len());
        let (aim, tail) = Aim::parse(before, after.split('`').next()?);
        let mut command = Self { aim, text: tail.clone(), ..Self::default() };
        let mut words = tail.split(['|', ';']).next()?.split_whitespace().map(|word| word.trim_matches(['\'', '"']));
        let mut operands = Vec::new();
        while let Some(word) = words.next() {
            match word.split_once('=') {
                Some((flag, value)) if word.starts_with('-') => command.flag(flag, value.trim_matches(['\'', '"']), at),
                _ if FLAGS_WITH_VALUE.contains(&word) => command.flag(word, words.next().unwrap_or_default(), at),
                _ if word.starts_with("-n") => command.flag("-n", &word[2..], at),
                _ if word.starts_with('-') => {}
                _ => operands.push(word),
            }
        }
        let verbs = [
            "get", "describe", "top", "version", "events", "logs", "apply", "create", "delete", "run", "scale",
            "rollout",
        ];
        command.verb = operands.first().filter(|verb| verbs.contains(verb))?.to_string();
        if let Some(target) = operands.get(1).filter(|_| ["get", "describe", "top"].contains(&command.verb.as_str())) {
            let (kind, own_name) = target.split_once('/').unwrap_or((target, operands.get(2).unwrap_or(&"")));
            command.kind = if kind.contains(',') || kind == "all" { "" } else { kind_named(kind).unwrap_or("Other") };
            // In a sentence, the word after the command is seldom a name.
            let in_sentence = operands.len() > 3 && !own_name.contains('-');
            let own_name = own_name.trim_end_matches([':', ',', '.']);
            command.id.name = if is_name(own_name) && !in_sentence { name(own_name) } else { Name::default() };
        }
        if let Some(own_name) = operands.get(1).filter(|word| command.verb == "run" && is_name(word)) {
            (command.kind, command.id.name) = ("Pod", name(own_name));
        }
        Some(command)
    }

    fn flag(&mut self, flag: &str, value: &str, at: Place) {
        match flag {
            "-n" | "--namespace" if is_name(value) => self.id.namespace = name(value),
            "-l" | "--selector" if !value.contains(['!', '(']) && value.contains('=') => {
                self.selector = label_list(&value.replace("==", "="), at);
            }

            "-L" | "--label-columns" => self.label_columns.extend(value.split(',').map(name)),
            _ => {
                let Some(columns) =
                    value.strip_prefix("custom-columns=").or((flag == "-ocustom-columns").then_some(value))
                else {
                    return;
                };
                let columns = columns.split(',').filter_map(|column| column.split_once(':'));
                let bare = |text: &str| text.replace(['\\', '\'', '"'], "");
                self.custom_columns = columns.map(|(header, path)| (bare(header), bare(path))).collect();
            }
        }
    }
}
