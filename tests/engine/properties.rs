//! Seeded property tests.

use fastrand::Rng;
use podfit::internal::{LinkOptions, Outcome, Question, Session};
use serde::Deserialize;

use crate::support::*;

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

const KINDS_OF_DAMAGE: usize = 9;
const DROPPED_BLOCK: usize = KINDS_OF_DAMAGE - 1;
const MOVED_BLOCKS: usize = KINDS_OF_DAMAGE - 2;

/// What mail programs, chat tools, terminals and impatient people do to a paste.
fn damage(text: &str, kind: usize, rng: &mut Rng) -> String {
    let mut blocks: Vec<_> = text.split("\n\n").collect();
    match kind {
        0 => each_line(text, |line| format!("> {line}")),
        1 => format!("Here is what I have:\n```\n{text}```\nAny idea?\n"),
        2 => each_line(text, |line| format!("    {line}")),
        3 => {
            each_line(
                text,
                |line| if line.contains("nodes are available") { line.replace(", ", ",\n") } else { line.into() },
            )
        }
        4 => text.replace("$ ", "me@laptop:~/work$ ").replace("\nkubectl", "\n❯ kubectl"),
        5 => each_line(text, |line| {
            format!("\x1b[0;32m{}\x1b[0m", line.replace("  ", "\u{a0} ").replace("didn't", "didn’t"))
        }),
        6 => each_line(text, |line| format!("│ {line} │")),
        MOVED_BLOCKS => {
            rng.shuffle(&mut blocks);
            blocks.join("\n\n")
        }
        _ => {
            blocks.remove(rng.usize(..blocks.len()));
            blocks.join("\n\n")
        }
    }
}

#[test]
fn damage_never_turns_a_stuck_pod_into_one_that_fits() {
    let mut rng = Rng::with_seed(1);
    for paste in pastes() {
        let before = first(&paste.input, &Question::default());
        for kind in 0..KINDS_OF_DAMAGE {
            let text = damage(&paste.input, kind, &mut rng);
            let only_rewrapped = ![MOVED_BLOCKS, DROPPED_BLOCK].contains(&kind);
            let Some(after) = explain(&text).diagnoses.into_iter().next() else {
                assert!(!only_rewrapped, "{}: nothing was read from\n{text}", paste.name);
                continue;
            };
            let stays = after.outcome == before.outcome
                && (after.findings[0].code == before.findings[0].code || paste.accepts(&after.findings[0].code));
            // With a block dropped or moved, another true statement may lead; saying that the pod fits may not.
            let holds = if only_rewrapped { stays } else { stays || after.outcome != Outcome::Schedulable };
            assert!(holds, "{}: {:?} became {:?}\n{text}", paste.name, gist(&before), gist(&after));
        }
    }
}

#[test]
fn wrapping_recorded_manifests_keeps_the_verdict_or_makes_it_unknown() {
    let mut rng = Rng::with_seed(2);
    for case in RECORDED.iter().step_by(11) {
        let question = Question { complete: false, ..case.question.clone() };
        let text = loop {
            let text = damage(&case.input, rng.usize(..KINDS_OF_DAMAGE), &mut rng);
            if !text.is_empty() {
                break text;
            }
        };
        let after = first(&text, &question).outcome;
        assert!(after == first(&case.input, &question).outcome || after == Outcome::Unknown, "{}\n{text}", case.name);
    }
}

#[test]
fn the_order_of_documents_and_their_syntax_do_not_matter() {
    let mut rng = Rng::with_seed(3);
    for case in RECORDED.iter().step_by(7) {
        let expected = first(&case.input, &case.question);
        let mut objects: Vec<_> = serde_yaml::Deserializer::from_str(&case.input)
            .map(|document| serde_json::Value::deserialize(document).unwrap())
            .collect();
        rng.shuffle(&mut objects);
        let as_yaml =
            objects.iter().map(|object| serde_yaml::to_string(object).unwrap()).collect::<Vec<_>>().join("---\n");
        let as_json =
            serde_json::to_string_pretty(&serde_json::json!({"apiVersion": "v1", "kind": "List", "items": objects}))
                .unwrap();
        for text in [as_yaml, as_json] {
            let got = first(&text, &case.question);
            assert_eq!(
                (got.outcome, gist(&got).1, &got.message),
                (expected.outcome, gist(&expected).1, &expected.message),
                "{}",
                case.name
            );
        }
    }
}

#[test]
fn no_text_panics_the_engine() {
    let mut rng = Rng::with_seed(4);
    let seeds: Vec<_> = pastes()
        .into_iter()
        .map(|paste| paste.input)
        .chain(RECORDED.iter().step_by(25).map(|case| case.input.clone()))
        .collect();
    let splinters = [
        "é",
        "💥",
        "\n",
        ": ",
        "- ",
        "{",
        "]",
        "\"",
        "*a",
        "&a ",
        "{{",
        "\t",
        "99999999999999999999",
        "-1",
        "0",
        "```",
        "---\n",
        "\0",
        "/",
    ];
    for seed in &seeds {
        for _ in 0..6 {
            let mut text = seed.clone();
            for _ in 0..rng.usize(1..8) {
                let start = text.floor_char_boundary(rng.usize(..=text.len()));
                let end = text.floor_char_boundary(start + rng.usize(..12));
                text.replace_range(start..end, splinters[rng.usize(..splinters.len())]);
            }
            let question = Question { complete: rng.bool(), ..Question::default() };
            let report = Session::from_text(&text).explain_for_page(&question, &|| 0.0);
            assert!(report.diagnoses.iter().all(|diagnosis| !diagnosis.findings.is_empty()), "{text}");
            from_bytes(text.as_bytes())
                .share(&question, &LinkOptions { anonymise: true, every_cause: true, ..LinkOptions::default() });
        }
    }
}

#[test]
fn size_and_packaging_never_change_an_answer() {
    let mut rng = Rng::with_seed(6);
    let pasted = pastes().into_iter().step_by(4).map(|paste| (paste.input, Question::default()));
    let recorded = RECORDED.iter().step_by(40).map(|case| (case.input.clone(), case.question.clone()));
    for (text, question) in pasted.chain(recorded) {
        let text = damage(&text, [0, 2, 4, 5][rng.usize(..4)], &mut rng);
        let expected = gist(&first(&text, &question));
        // Enough to put the end of a buffer anywhere in the text.
        let padding = format!(
            "---\nkind: ConfigMap\napiVersion: v1\nmetadata: {{name: a}}\ndata: {{a: {}}}\n---\n",
            "x".repeat((1 << rng.usize(13..22)) - rng.usize(..4000))
        );
        let packed = |name: &str| archive(name, [("app/APP.YAML".to_owned(), text.clone())].into_iter());
        for (form, bytes) in
            [("padded", (padding + &text).into_bytes()), ("zip", packed("a.zip")), ("tar", packed("a.tar.gz"))]
        {
            assert_eq!(gist(&from_bytes(&bytes).explain(&question).diagnoses[0]), expected, "{form}\n{text}");
        }
    }
}

#[test]
fn a_dump_that_is_cut_off_never_passes_for_healthy() {
    let mut rng = Rng::with_seed(7);
    let case: serde_json::Value = serde_yaml::from_str(&read("tests/data/cases/dumps/second-scheduler.yaml")).unwrap();
    let yaml = case["input"].as_str().unwrap();
    let json = serde_json::to_string_pretty(&serde_yaml::from_str::<serde_json::Value>(yaml).unwrap()).unwrap();
    for text in [yaml, &json] {
        for _ in 0..60 {
            let cut = &text[..rng.usize(30..text.rfind("List").unwrap())];
            assert_ne!(podfit(&["explain", "--complete"], cut).0, 0, "{cut}");
        }
    }
}
