//! `podfit simulate`, against what real controllers did and on small cases.

use podfit::internal::{Operation, Outlook, Question, Session, Simulation, Status, decode};
use serde_json::Value;

use crate::support::*;

fn simulate(cluster: &str, release: &str, operation: Operation) -> Simulation {
    let mut session = from_bytes(cluster.as_bytes());
    if !release.is_empty() {
        session.add_release(|session| session.add_file("release", std::io::Cursor::new(release), false));
    }
    session.simulate(&Question { operation: Some(operation), ..whole() }, &|| 0.0).unwrap()
}

#[test]
fn every_recorded_run_ends_within_the_ranges_and_explain_agrees() {
    let (mut misses, mut agreed, mut sharp) = (Vec::new(), 0, 0);
    for file in entries("tests/data/scenarios") {
        for line in decode(&std::fs::read(file).unwrap(), usize::MAX).unwrap().unwrap().lines() {
            let case: Value = serde_json::from_str(line).unwrap();
            let flags: Vec<String> = serde_json::from_value(case["flags"].clone()).unwrap();
            let given =
                |flag: &str| flags.chunks(2).filter(|pair| pair[0] == flag).map(|pair| pair[1].clone()).collect();
            let operation = Operation { drain: given("--drain"), lose: given("--lose"), ..Operation::default() };
            let report = simulate(case["dump"].as_str().unwrap(), case["apply"].as_str().unwrap(), operation);
            if flags.is_empty() {
                let both = [&case["dump"], &case["apply"]].map(|text| text.as_str().unwrap()).join("\n---\n");
                let explained = Session::from_text(&both).explain(&whole()).status;
                misses.extend((explained != report.status).then(|| format!("{}: {explained:?}", case["name"])));
            }
            let runs = case["runs"].as_array().unwrap();
            for (subject, counts) in runs.iter().flat_map(|run| run.as_object().unwrap()) {
                let own = report.workloads.iter().find(|own| own.subject == *subject).unwrap();
                let ranges =
                    [("wanted", [own.wanted; 2]), ("ready", own.ready), ("updated", own.updated), ("left", own.left)];
                let outside = ranges.iter().filter(|(key, [fewest, most])| {
                    !(*fewest..=*most).contains(&(counts[key].as_u64().unwrap() as usize))
                });
                misses.extend(
                    outside.map(|(key, range)| {
                        format!("{} {subject} {key}: {range:?}, but {}", case["name"], counts[key])
                    }),
                );
            }
            if runs.iter().all(|run| *run == runs[0]) {
                agreed += 1;
                sharp += usize::from(
                    report
                        .workloads
                        .iter()
                        .all(|own| [own.ready, own.updated, own.left].iter().all(|range| range[0] == range[1])),
                );
            }
        }
    }
    assert_none(misses);
    assert!(sharp * 10 >= agreed * 9, "{sharp} of {agreed}");
}

fn node(name: &str, zone: &str) -> String {
    format!(
        "---\napiVersion: v1\nkind: Node\nmetadata: {{name: {name}, uid: n, labels: {{topology.kubernetes.io/zone: {zone}}}}}\nstatus: {{allocatable: {{cpu: 2, pods: 9}}}}\n"
    )
}

/// A running pod of 1 CPU. `owner` is `Kind/name`, or empty.
fn pod(name: &str, node: &str, owner: &str, spec: &str) -> String {
    let owner = owner
        .split_once('/')
        .map(|(kind, name)| format!(", ownerReferences: [{{kind: {kind}, name: {name}, controller: true}}]"));
    let metadata = format!("name: {name}, namespace: shop, uid: p, labels: {{app: web}}{}", owner.unwrap_or_default());
    format!(
        "---\napiVersion: v1\nkind: Pod\nmetadata: {{{metadata}}}\nspec: {{{spec}nodeName: {node}, containers: [{{name: c, resources: {{requests: {{cpu: 1}}}}}}]}}\nstatus: {{phase: Running}}\n"
    )
}

fn two_nodes(rest: &str) -> String {
    node("a", "east") + &node("b", "west") + rest
}

fn drain(node: &str) -> Operation {
    Operation { drain: vec![node.into()], ..Operation::default() }
}

fn gist(own: &Outlook) -> (Status, [usize; 2], Vec<&str>) {
    (own.status, own.ready, own.findings.iter().map(|finding| finding.code.as_str()).collect())
}

#[test]
fn a_drain_names_what_it_loses() {
    let after = |pod: String| simulate(&two_nodes(&pod), "", drain("a")).workloads.remove(0);
    assert_eq!(gist(&after(pod("web", "a", "", ""))), (Status::Stuck, [0, 0], vec!["bare-pod"]));
    let scratch = pod("web-x", "a", "ReplicaSet/web", "volumes: [{name: tmp, emptyDir: {}}], ");
    assert_eq!(gist(&after(scratch)), (Status::Fine, [1, 1], vec!["downtime", "local-data"]));
    assert_eq!(gist(&after(pod("web-x", "a", "Widget/web", ""))), (Status::CannotTell, [0, 1], vec!["not-simulated"]));
}

#[test]
fn nodes_are_selected_as_kubectl_selects_them() {
    let cluster = two_nodes(&(node("c", "north") + &pod("web", "a", "", "")));
    let drained = |selector: &str| {
        let headline = simulate(&cluster, "", drain(&selector.replace("zone", "topology.kubernetes.io/zone"))).headline;
        headline.split_once("the drain of ").unwrap().1[..1].to_owned()
    };
    let selectors = ["zone==east", "zone!=east", "zone in (east, west)", "zone notin (east,west),!gpu", "zone"];
    assert_eq!(selectors.map(drained), ["1", "2", "2", "1", "3"]);
}

#[test]
fn a_budget_blocks_a_drain_while_another_replica_is_not_ready() {
    let budget = "---\napiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: guard, namespace: shop}\nspec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}\n";
    let with = |conditions: &str| {
        let other = pod("web-y", "b", "ReplicaSet/web", "")
            .replace("Running}", &format!("Running, conditions: [{conditions}]}}"));
        simulate(&two_nodes(&(pod("web-x", "a", "ReplicaSet/web", "") + &other + budget)), "", drain("a"))
    };
    assert_eq!(with("").status, Status::Fine);
    let blocked = with("{type: Ready, status: 'False'}");
    assert_eq!((blocked.status, blocked.workloads[0].left), (Status::Stuck, [1, 1]));
    assert!(blocked.to_markdown().contains(
        "`guard` keeps `web-x` from being evicted. It asks for 1 of 2 pods to be healthy, and with only 1 healthy, none may go."
    ));
}

#[test]
fn each_zone_is_lost_in_turn() {
    let cluster = two_nodes(&(pod("db-0", "a", "StatefulSet/db", "") + &pod("web-x", "b", "ReplicaSet/web", "")));
    let (status, table, _) = podfit(&["simulate", "--each", "zone"], &cluster);
    assert!(
        status == 1 && table.contains("east  shop/db (0 of 1)\nwest  -\n") && table.contains("stays Terminating"),
        "{table}"
    );
}

#[test]
fn added_nodes_take_what_a_drain_leaves_over() {
    let cluster = two_nodes(
        &["a", "a", "b"]
            .iter()
            .enumerate()
            .map(|(nth, node)| pod(&format!("web-{nth}"), node, "ReplicaSet/web", ""))
            .collect::<String>(),
    );
    let short = simulate(&cluster, "", drain("a")).workloads.remove(0);
    assert_eq!(gist(&short), (Status::Stuck, [2, 2], vec!["insufficient-resource"]));
    assert!(
        short.fixes.iter().any(|fix| fix.verified) && short.fixes.iter().all(|fix| !fix.title.contains("Uncordon"))
    );
    assert_eq!(simulate(&cluster, "", Operation { add_nodes: vec!["b:1".into()], ..drain("a") }).status, Status::Fine);
}

fn deployment(metadata: &str, replicas: &str, level: &str) -> String {
    let container =
        format!("{{name: c, image: web, env: [{{name: LEVEL, value: {level}}}], resources: {{requests: {{cpu: 1}}}}}}");
    let spec = format!(
        "{replicas}selector: {{matchLabels: {{app: web}}}}, template: {{metadata: {{labels: {{app: web}}}}, spec: {{containers: [{container}]}}}}"
    );
    format!(
        "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web, namespace: shop{metadata}}}\nspec: {{{spec}}}\n"
    )
}

#[test]
fn any_change_to_a_template_starts_a_rollout_and_an_omitted_count_stays() {
    let pods = pod("web-5d8f-x", "a", "ReplicaSet/web-5d8f", "") + &pod("web-5d8f-y", "a", "ReplicaSet/web-5d8f", "");
    let cluster = node("a", "east") + &pods + &deployment(", uid: d", "replicas: 2, ", "info");
    // As kubectl prints it.
    let in_blocks = |document: &str| serde_yaml::to_string(&serde_yaml::from_str::<Value>(document).unwrap()).unwrap();
    let cluster: String =
        cluster.split("---\n").skip(1).map(|document| format!("---\n{}", in_blocks(document))).collect();
    let after = |level: &str| simulate(&cluster, &deployment("", "", level), Operation::default()).workloads.remove(0);
    assert_eq!(
        [after("info"), after("debug")].map(|own| (own.status, own.wanted, own.updated)),
        [(Status::Fine, 2, [2, 2]), (Status::Stuck, 2, [0, 0])]
    );
    for text in [cluster.clone() + &deployment("", "", "debug"), deployment("", "", "debug") + &cluster] {
        assert_eq!(Session::from_text(&text).explain(&whole()).status, Status::Stuck);
    }
}

#[test]
fn a_release_meets_what_the_live_workload_will_not_let_change() {
    let running = node("a", "east") + &pod("web-5d8f-x", "a", "ReplicaSet/web-5d8f", "");
    let after = |live: &str, release: &str| {
        simulate(&(running.clone() + &deployment(", uid: d", live, "info")), release, Operation::default())
            .workloads
            .remove(0)
    };
    let paused = after("paused: true, ", &deployment("", "", "debug"));
    assert_eq!((paused.status, paused.updated), (Status::Fine, [0, 0]));
    assert_eq!(gist(&after("", &deployment("", "", "info").replace("app: web", "app: shop"))).2, ["manifest-refused"]);
}

#[test]
fn a_template_that_names_a_node_needs_that_node_and_room_on_it() {
    let after = |node: &str| {
        let release =
            deployment("", "replicas: 3, ", "info").replace("{containers", &format!("{{nodeName: {node}, containers"));
        simulate(&two_nodes(""), &release, Operation::default()).workloads[0].ready
    };
    assert_eq!(["a", "c"].map(after), [[2, 2], [0, 0]]);
}

#[test]
fn a_pod_that_was_pending_before_fails_no_release() {
    let pending = pod("huge", "a", "", "")
        .replace("nodeName: a, ", "")
        .replace("cpu: 1", "cpu: 9")
        .replace("Running", "Pending")
        .replace("app: web", "app: huge");
    let cluster = two_nodes(&(pending + &pod("db-0", "a", "StatefulSet/db", "")));
    let release = deployment("", "replicas: 1, ", "info");
    let explained = Session::from_text(&(cluster.clone() + &release)).explain(&whole());
    assert_eq!(explained.status, Status::Fine);
    assert!(explained.diagnoses[0].before_release && explained.headline.unwrap().contains("1 pod was Pending before"));
    let report = simulate(&cluster, &release, Operation::default());
    assert_eq!((report.status, gist(&report.workloads[0]).2), (Status::Fine, vec!["was-pending"]));
}

#[test]
fn wrong_usage_and_an_empty_render_exit_2() {
    let folder = scratch("simulate");
    write(&folder.join("cluster.yaml"), &two_nodes(""));
    for arguments in [["--apply", "-"], ["--drain", "c"], ["--add-node", "a:0"]] {
        assert_eq!(
            podfit_in(&folder, &[&["simulate", "cluster.yaml"], &arguments[..]].concat(), "---\n# Source: x\n").0,
            2,
            "{arguments:?}"
        );
    }
}

#[test]
fn when_one_of_two_must_stay_short_that_fails_though_chance_decides_which() {
    let pods = pod("web-x", "a", "ReplicaSet/web", "")
        + &pod("api-x", "a", "ReplicaSet/api", "")
        + &pod("db-x", "b", "ReplicaSet/db", "");
    let report = simulate(&two_nodes(&pods), "", drain("a"));
    let rivals: Vec<_> = report.workloads.iter().take(2).map(|own| (own.status, own.ready)).collect();
    assert_eq!((report.status, rivals), (Status::Stuck, vec![(Status::CannotTell, [0, 1]); 2]));
}

#[test]
fn a_release_that_preempts_is_judged_by_what_becomes_of_the_victims() {
    let cluster = |spare: &str| {
        node("a", "east") + spare + &pod("db-x", "a", "ReplicaSet/db", "") + &pod("db-y", "a", "ReplicaSet/db", "")
    };
    let class = "---\napiVersion: scheduling.k8s.io/v1\nkind: PriorityClass\nmetadata: {name: high}\nvalue: 9\n";
    let in_the_east = "{priorityClassName: high, nodeSelector: {topology.kubernetes.io/zone: east}, containers";
    let release = deployment("", "replicas: 1, ", "info").replace("{containers", in_the_east) + class;
    for (spare, status) in [(node("b", "west"), Status::Fine), (String::new(), Status::Stuck)] {
        let explained = Session::from_text(&(cluster(&spare) + &release)).explain(&whole());
        assert_eq!([explained.status, simulate(&cluster(&spare), &release, Operation::default()).status], [status; 2]);
        assert_eq!(explained.headline.is_some_and(|own| own.contains("`shop/db` stays short")), spare.is_empty());
    }
}

#[test]
fn any_of_very_many_shortfalls_can_be_asked_for() {
    let pods: String = (10..40).map(|nth| pod(&format!("w{nth}-x"), "a", &format!("ReplicaSet/w{nth}"), "")).collect();
    let last = |pod: Option<&str>| {
        let question = Question { operation: Some(drain("a")), pod: pod.map(Into::into), ..whole() };
        let cluster = two_nodes(&pods).replace("cpu: 2", "cpu: 500m");
        Session::from_text(&cluster).simulate(&question, &|| 0.0).unwrap().workloads.pop().unwrap()
    };
    assert_eq!(gist(&last(None)).2, ["insufficient-resource", "not-examined"]);
    assert!(last(Some("shop/w39")).fixes.iter().any(|fix| fix.verified));
}

#[test]
fn a_spread_of_many_replicas_is_counted_right_in_every_order() {
    let sized = |name: &str, pods: u32| node(name, name).replace("pods: 9", &format!("pods: {pods}"));
    let release = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 70, \
        selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {\
        containers: [{name: web, image: web}], topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, \
        topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: web}}}]}}}}";
    let report = simulate(&(sized("a", 50) + &sized("b", 50) + &sized("c", 20)), release, Operation::default());
    assert_eq!(report.workloads[0].ready, [20 + 21 + 21; 2]);
}

#[test]
fn a_stateful_set_in_order_keeps_its_old_pending_pod() {
    const LIVE: &str = "uid: u, creationTimestamp: '2026-01-01T00:00:00Z',";
    let spec = |cpu: &str| format!("containers: [{{name: db, image: db, resources: {{requests: {{cpu: {cpu}}}}}}}]");
    let node = format!(
        "apiVersion: v1\nkind: Node\nmetadata: {{{LIVE} name: n}}\nstatus: {{allocatable: {{cpu: 8, memory: 8Gi, pods: 9}}}}\n"
    );
    let pod = |nth: usize, node: &str, phase: &str| {
        let owner = "ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: u, controller: true}]";
        format!(
            "---\napiVersion: v1\nkind: Pod\nmetadata: {{{LIVE} name: db-{nth}, labels: {{app: db}}, {owner}}}\nspec: {{{node} {}}}\nstatus: {{phase: {phase}}}\n",
            spec("5")
        )
    };
    for (policy, status) in [("OrderedReady", 1), ("Parallel", 0)] {
        let set = |live: &str, cpu: &str| {
            let template = format!("template: {{metadata: {{labels: {{app: db}}}}, spec: {{{}}}}}", spec(cpu));
            format!(
                "---\napiVersion: apps/v1\nkind: StatefulSet\nmetadata: {{{live} name: db}}\nspec: {{replicas: 2, podManagementPolicy: {policy}, selector: {{matchLabels: {{app: db}}}}, {template}}}\n"
            )
        };
        let folder = scratch("old-pending-pod");
        write(
            &folder.join("cluster.yaml"),
            &[node.clone(), set(LIVE, "5"), pod(0, "nodeName: n,", "Running"), pod(1, "", "Pending")].concat(),
        );
        write(&folder.join("release.yaml"), &set("", "1"));
        let (found, answer, _) = podfit_in(&folder, &["simulate", "cluster.yaml", "--apply", "release.yaml"], "");
        assert!(found == status && answer.contains("earlier template") == (status == 1), "{policy}: {answer}");
    }
}

#[test]
fn new_nodes_make_room_for_another_waiting_pod_that_could_take_them() {
    let node = "apiVersion: v1\nkind: Node\nmetadata: {name: a}\nstatus: {allocatable: {cpu: 4, pods: 110}}\n";
    let pod = |name: &str, spec: &str, phase: &str| {
        let container = "containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]";
        format!(
            "---\napiVersion: v1\nkind: Pod\nmetadata: {{name: {name}, uid: {name}}}\nspec: {{{spec}{container}}}\nstatus: {{phase: {phase}}}\n"
        )
    };
    let new_nodes = |other: &str| {
        let text = node.to_owned() + &pod("old", "nodeName: a, ", "Running") + &pod("web", "", "Pending");
        let question = Question { complete: true, pod: Some("web".into()), ..Question::default() };
        let report = Session::from_text(&(text + &pod("batch", other, "Pending"))).explain(&question);
        report.diagnoses[0].fixes.iter().find(|fix| fix.title.starts_with("Add ")).unwrap().clone()
    };
    let both = new_nodes("");
    assert_eq!((both.title.as_str(), both.rival), ("Add 2 nodes like `a`", None));
    assert!(both.result.contains("allows for `default/batch`"));
    for harmless in ["nodeSelector: {pool: gpu}, ", "priority: -1, "] {
        assert_eq!(new_nodes(harmless).title, "Add a node like `a`");
    }
}

#[test]
fn a_release_into_a_namespace_that_a_snapshot_lacks_is_refused() {
    let namespace = |name: &str| format!("---\napiVersion: v1\nkind: Namespace\nmetadata: {{name: {name}}}\n");
    let nodes = two_nodes(&(namespace("kube-system") + &namespace("shop")));
    let snapshot = format!("apiVersion: v1\nkind: PodfitCollection\npresent: true\n---\n{nodes}");
    let release = |space: &str| {
        format!(
            "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web, namespace: {space}}}\nspec:\n  selector: {{matchLabels: {{app: web}}}}\n  \
             template: {{metadata: {{labels: {{app: web}}}}, spec: {{containers: [{{name: web, image: web}}]}}}}\n"
        )
    };
    let status = |cluster: &str, release: &str| simulate(cluster, release, Operation::default()).status;
    assert_eq!(status(&snapshot, &release("shop")), Status::Fine);
    assert_eq!(status(&snapshot, &release("shpo")), Status::Stuck);
    assert_eq!(status(&snapshot, &(release("new") + &namespace("new"))), Status::Fine);
    assert_eq!(status(&nodes, &release("new")), Status::Fine);
}

#[test]
fn the_first_fix_of_a_release_wins_its_race_with_a_waiting_pod() {
    let example = |file: &str| std::fs::read_to_string(crate::support::path("docs/examples").join(file)).unwrap();
    let release = example("release.yaml").replacen("metadata:\n", "metadata:\n  namespace: shop\n", 1);
    let outlook = simulate(&example("cluster.yaml"), &release, Operation::default()).workloads.remove(0);
    let warns = |title: &str| {
        outlook.fixes.iter().find(|fix| fix.title.starts_with(title)).unwrap().rival.as_deref() == Some("shop/report")
    };
    assert!(warns("Let the rollout stop an old pod first") && !warns(&outlook.fixes[0].title));
}

#[test]
fn a_pod_that_was_waiting_keeps_its_name_in_the_steps_and_is_not_called_whole() {
    let cluster = std::fs::read_to_string(crate::support::path("docs/examples/cluster.yaml")).unwrap();
    let adding =
        |what: &str| simulate(&cluster, "", Operation { add_nodes: vec![what.into()], ..Operation::default() });
    let placed: Vec<_> =
        adding("node-1").steps.into_iter().filter(|step| step.what == "placed").map(|step| step.pod).collect();
    assert_eq!(placed, ["shop/report-8b7c5f4d6-x5n9g"]);
    assert!(adding("t3.micro").headline.ends_with("no workload is worse off. `shop/report` was short already."));
}

#[test]
fn a_fix_restarts_the_replicas_that_run_now_and_not_those_left_at_the_end() {
    let cluster = std::fs::read_to_string(crate::support::path("docs/examples/cluster.yaml")).unwrap();
    let report = simulate(&cluster, "", Operation { drain: vec!["node-3".into()], ..Operation::default() });
    assert_eq!(report.workloads[0].ready, [0, 0]);
    assert!(report.workloads[0].fixes[0].cost.ends_with("restarts the running replica."));
}
