//! A simulation as a link.

use podfit::internal::{LinkOptions, Operation, Question, Session, Shared, decode, open_link};
use serde_json::Value;

use crate::support::*;

fn share(text: &str, operation: Operation, anonymise: bool) -> Shared {
    let question = Question { operation: Some(operation), ..Question::default() };
    Session::from_text(text).share(&question, &LinkOptions { anonymise, ..LinkOptions::default() }).unwrap()
}

#[test]
fn recorded_scenarios_keep_their_ranges() {
    let mut misses = Vec::new();
    for file in entries("tests/data/scenarios") {
        let lines = decode(&std::fs::read(file).unwrap(), usize::MAX).unwrap().unwrap();
        for (nth, line) in lines.lines().step_by(5).enumerate() {
            let case: Value = serde_json::from_str(line).unwrap();
            let flags: Vec<String> = serde_json::from_value(case["flags"].clone()).unwrap();
            let given =
                |flag: &str| flags.chunks(2).filter(|pair| pair[0] == flag).map(|pair| pair[1].clone()).collect();
            let operation = Operation { drain: given("--drain"), lose: given("--lose"), ..Operation::default() };
            let text = [&case["dump"], &case["apply"]].map(|part| part.as_str().unwrap()).join("\n---\n");
            let anonymise = nth % 2 == 1;
            let is_faithful = share(&text, operation, anonymise).faithful;
            misses.extend((!is_faithful).then(|| format!("{}, anonymise: {anonymise}", case["name"])));
        }
    }
    assert_none(misses);
}

const CLUSTER: &str = "
apiVersion: v1
kind: Node
metadata: {name: acme-east, labels: {rack: basement, disk: ssd, owner: alice}}
status: {allocatable: {cpu: 4, pods: 9}, images: [{names: [registry.example/ledger], sizeBytes: 9}]}
---
apiVersion: v1
kind: Node
metadata: {name: acme-west, labels: {rack: attic, disk: hdd}}
status: {allocatable: {cpu: 4, pods: 9}}
---
apiVersion: v1
kind: Pod
metadata:
  name: payroll-abc
  uid: a
  labels: {owner: bob}
  ownerReferences: [{kind: ReplicaSet, name: payroll, controller: true}]
spec:
  nodeName: acme-east
  nodeSelector: {disk: ssd}
  containers: [{name: main, image: registry.example/ledger, env: [{name: KEY, value: hunter2}]}]
status: {phase: Running}
";

#[test]
fn a_link_holds_only_the_labels_that_something_selects_and_no_images() {
    let shared = share(CLUSTER, Operation { drain: vec!["rack=basement".into()], ..Operation::default() }, false);
    assert!(shared.faithful && shared.text.contains("stays down"), "{}", shared.text);
    assert!(shared.contents.contains("rack: attic") && shared.contents.contains("disk: hdd"));
    assert_none(
        ["alice", "bob", "ledger", "hunter2"]
            .map(String::from)
            .into_iter()
            .filter(|word| shared.contents.contains(word)),
    );
}

#[test]
fn names_are_replaced_in_the_operation_too() {
    let operation = Operation {
        drain: vec!["rack!=attic,disk".into()],
        lose: vec!["acme-west".into()],
        add_nodes: vec!["acme-east:2".into()],
        each: None,
    };
    let shared = share(CLUSTER, operation, true);
    assert!(shared.faithful, "{}", shared.text);
    let all = format!("{:?} {} {}", open_link(&shared.link).unwrap().unwrap(), shared.text, shared.json);
    assert_none(
        ["acme", "east", "west", "attic", "basement", "payroll"]
            .map(String::from)
            .into_iter()
            .filter(|word| all.contains(word)),
    );
}
