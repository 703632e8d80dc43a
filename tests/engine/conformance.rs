//! The recorded answers of real API servers and schedulers, replayed.

use std::collections::{BTreeMap, BTreeSet};

use podfit::internal::{Diagnosis, Question, Verdict};
use serde_json::{Value, json};

use crate::support::*;

fn nodes_with(diagnosis: &Diagnosis, verdict: Verdict) -> BTreeSet<&str> {
    diagnosis.nodes.iter().filter(|node| node.verdict == verdict).map(|node| node.name.as_str()).collect()
}

fn feasible(verdict: &Value) -> Option<BTreeSet<&str>> {
    Some(verdict["feasible"].as_array()?.iter().filter_map(Value::as_str).collect())
}

fn mismatch(got: &Diagnosis, want: &Value) -> Option<String> {
    let mut pairs = vec![(json!(got.outcome), want["outcome"].clone())];
    if let Some(feasible) = feasible(want) {
        pairs.extend([
            (json!(nodes_with(got, Verdict::Fits)), json!(feasible)),
            (json!(nodes_with(got, Verdict::Unknown)), json!([])),
        ]);
    }
    pairs.extend(want.get("message").map(|message| (json!(got.message), message.clone())));
    for node in got.nodes.iter().filter(|node| want["score"].get(&node.name).is_some()) {
        let earned = |scores: BTreeMap<String, i64>| {
            json!(scores.into_iter().filter(|entry| entry.1 != 0).collect::<BTreeMap<_, _>>())
        };
        pairs.push((
            earned(node.scores.clone()),
            earned(serde_json::from_value(want["scores"][&node.name].clone()).unwrap()),
        ));
        pairs.push((json!(node.score), want["score"][&node.name].clone()));
    }
    let plan = got
        .preemption
        .as_ref()
        .map(|plan| json!({"node": plan.node, "victims": plan.victims.iter().collect::<BTreeSet<_>>()}));
    pairs.push((json!(plan), want["preemption"].clone()));
    pairs.into_iter().find(|(got, want)| got != want).map(|(got, want)| format!("got {got}, want {want}"))
}

fn dumps() -> impl Iterator<Item = (&'static Recorded, &'static str)> {
    RECORDED.iter().filter_map(|case| Some((case, case.forms["yaml"].as_str()?)))
}

#[test]
fn every_recorded_verdict_is_matched_and_every_stuck_pod_has_a_verified_fix() {
    assert!(RECORDED.len() >= 1038);
    assert_none(RECORDED.iter().filter_map(|case| {
        let got = first(&case.input, &case.question);
        let is_stuck = got.outcome.is_blocked() && got.preemption.is_none() && case.name.starts_with("1.34");
        let unfixed = (is_stuck && !got.fixes.iter().any(|fix| fix.verified)).then(|| "no verified fix".to_owned());
        Some(format!("{}: {}", case.name, mismatch(&got, &case.verdict).or(unfixed)?))
    }));
}

#[test]
fn kubectl_dumps_give_the_same_answers() {
    assert_none(dumps().filter_map(|(case, dump)| {
        Some(format!("{}: {}", case.name, mismatch(&first(dump, &case.question), &case.verdict)?))
    }));
}

#[test]
fn streaming_a_dump_as_yaml_or_json_gives_the_same_answers() {
    for (case, dump) in dumps() {
        let tree: Value = serde_yaml::from_str(dump).unwrap();
        let forms =
            [dump.to_owned(), serde_json::to_string_pretty(&tree).unwrap(), tree.to_string(), case.input.clone()];
        for text in forms {
            let report = from_bytes(text.as_bytes()).explain(&case.question);
            assert_eq!(mismatch(&report.diagnoses[0], &case.verdict), None, "{}: {}", case.name, &text[..40]);
        }
    }
}

#[test]
fn describe_output_is_never_wrong() {
    for (case, _) in dumps() {
        let Some(feasible) = feasible(&case.verdict) else { continue };
        let got =
            first(case.forms["describe"].as_str().unwrap(), &Question { complete: false, ..case.question.clone() });
        assert_eq!(got.nodes.len(), case.input.matches("\nkind: Node\n").count(), "{}", case.name);
        assert!(nodes_with(&got, Verdict::Rejected).is_disjoint(&feasible), "{}", case.name);
        assert!(nodes_with(&got, Verdict::Fits).is_subset(&feasible), "{}", case.name);
    }
}
