//! The imports follow the table in `docs/architecture.md`, and no two folders depend on each other.

use std::collections::BTreeSet;
use std::path::Path;

use regex_lite::Regex;

use crate::support::*;

/// Each may use these, besides `limits` and `quote`.
const LAYERS: [(&str, &[&str]); 8] = [
    ("model", &[]),
    ("input", &["model"]),
    ("scheduler", &["model"]),
    ("sim", &["scheduler", "model"]),
    ("explain", &["sim", "scheduler", "model"]),
    ("render", &["explain", "model"]),
    ("share", &["render", "explain", "scheduler", "input", "model"]),
    ("session", &["share", "render", "explain", "scheduler", "input", "model"]),
];

/// The module of each file, with each module that it names by a path from `crate` or `super`.
fn imports() -> Vec<(Vec<String>, Vec<String>)> {
    let named = Regex::new(r"\b(crate::|(?:super::)+)((?:[a-z_]+::)*)(\{[^;]*\}|\w+|\*)").unwrap();
    let mut all = Vec::new();
    for file in walkdir::WalkDir::new(path("src"))
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(|file| file.extension().is_some_and(|own| own == "rs"))
    {
        let parts = |file: &Path| {
            file.iter().map(|part| part.to_string_lossy().into_owned()).filter(|part| part != "mod").collect::<Vec<_>>()
        };
        let (own, text) = (parts(&file.strip_prefix(path("src")).unwrap().with_extension("")), read(&file));
        for found in named
            .captures_iter(text.split("#[cfg(test)]").next().unwrap())
            .filter(|_| LAYERS.iter().any(|layer| layer.0 == own[0]))
        {
            let start =
                if &found[1] == "crate::" { 0 } else { own.len().saturating_sub(found[1].matches("super").count()) };
            for last in
                found[3].split(',').filter_map(|item| item.trim_matches(['{', '}', ' ', '\n']).split("::").next())
            {
                let target =
                    own[..start].iter().cloned().chain(found[2].split_terminator("::").chain([last]).map(String::from));
                all.push((own.clone(), target.collect()));
            }
        }
    }
    assert!(all.len() > 500);
    all
}

#[test]
fn each_layer_uses_only_those_below_it() {
    assert_none(imports().into_iter().filter_map(|(own, target)| {
        let allowed = LAYERS.iter().find(|layer| layer.0 == own[0])?.1;
        let is_allowed = target[0] == own[0] || [allowed, &["limits", "quote"]].concat().contains(&target[0].as_str());
        (!is_allowed).then(|| format!("{} uses {}", own.join("::"), target.join("::")))
    }));
}

#[test]
fn no_folders_form_a_circle() {
    let is_folder = |module: &[String]| path("src").join(module.join("/")).is_dir();
    let mut edges = BTreeSet::new();
    for (own, target) in imports() {
        let fork = own.iter().zip(&target).position(|(ours, theirs)| ours != theirs);
        let pair =
            fork.map(|depth| (&own[..=depth], &target[..=depth])).filter(|pair| is_folder(pair.0) && is_folder(pair.1));
        edges.extend(pair.map(|(from, to)| (from.join("::"), to.join("::"))));
    }
    // What leads only to dead ends is on no circle.
    while let Some(edge) = edges.iter().find(|edge| edges.iter().all(|next| next.0 != edge.1)).cloned() {
        edges.remove(&edge);
    }
    assert_none(edges.into_iter().map(|(from, to)| format!("{from} uses {to}")));
}

#[test]
fn the_stages_of_input_have_no_way_back_and_no_format_knows_another() {
    let stage = |module: &[String]| {
        ["source", "segment", "formats", "scan", "resolve"]
            .iter()
            .position(|own| module[0] == "input" && module.get(1).is_some_and(|part| part == own))
    };
    assert_none(imports().into_iter().filter_map(|(own, target)| {
        let (from, to) = (stage(&own)?, stage(&target)?);
        let crosses = own[1] == "formats"
            && from == to
            && own.len() > 2
            && target.get(2).is_some_and(|other| *other != own[2] && other.starts_with(char::is_lowercase));
        (to > from || crosses).then(|| format!("{} uses {}", own.join("::"), target.join("::")))
    }));
}
