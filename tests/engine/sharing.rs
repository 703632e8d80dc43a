use podfit::internal::{LinkOptions, Opened, Outcome, Question, Session, Shared, open_link};

use crate::support::*;

const BASE: &str = "https://example.org/podfit/";

fn share(text: &str, question: &Question, anonymise: bool) -> Shared {
    Session::from_text(text)
        .share(question, &LinkOptions { base: BASE.into(), anonymise, ..LinkOptions::default() })
        .unwrap()
}

fn open(link: &str) -> Opened {
    open_link(link).unwrap().unwrap()
}

fn difference(name: &str, text: &str, question: &Question, longest: usize) -> Option<String> {
    let link = share(text, question, false).link;
    let opened = open(&link);
    let (before, after) = (gist(&first(text, question)), gist(&first(&opened.text, &opened.question)));
    (before != after || link.len() > longest)
        .then(|| format!("{name}: {} characters, {before:?} became {after:?}", link.len()))
}

#[test]
fn every_recorded_case_survives_as_a_link() {
    assert_none(RECORDED.iter().filter_map(|case| difference(&case.name, &case.input, &case.question, usize::MAX)));
}

#[test]
fn every_paste_survives_as_a_short_link() {
    assert_none(pastes().iter().filter_map(|paste| difference(&paste.name, &paste.input, &Question::default(), 2000)));
}

#[test]
fn replacing_names_keeps_the_diagnosis() {
    let recorded = RECORDED.iter().step_by(5).map(|case| (case.name.clone(), share(&case.input, &case.question, true)));
    let pasted = pastes().into_iter().map(|paste| (paste.name, share(&paste.input, &Question::default(), true)));
    assert_none(
        recorded
            .chain(pasted)
            .filter(|(_, shared)| !shared.faithful || shared.contents.contains("subject"))
            .map(|entry| entry.0),
    );
    let shared = share(&read("public/examples/volume-zone.txt"), &Question::default(), true);
    assert!(
        ["dashboard", "metrics", "north", "worker-1"]
            .iter()
            .all(|word| !(shared.contents.clone() + &shared.markdown).contains(word)),
        "{}",
        shared.contents
    );
}

#[test]
fn planted_secrets_reach_nothing_that_is_shared() {
    let text = read("tests/data/secrets.txt");
    assert!(text.matches("MARKER").count() >= 15);
    for question in [Question::default(), whole()] {
        let Shared { link, contents, markdown, text, json, reply, faithful, untrimmed, .. } =
            share(&text, &question, false);
        assert!(faithful && !untrimmed && contents.contains("cpu"));
        for shared in [open(&link).text, contents, markdown, text, json, reply] {
            assert!(!shared.to_uppercase().contains("MARKER") && !shared.contains("203.0.113"), "{shared}");
        }
    }
}

#[test]
fn markdown_keeps_the_users_words_in_code() {
    let hostile = "@everyone` ![x](http://example.org/x) <img src=x> | [a](b)";
    let markdown = share(
        &pod_and_node(&format!("  nodeSelector: {{disk: \"{hostile}\"}}\n"), "").replace("node-a", "\"@n` <b>\""),
        &whole(),
        false,
    )
    .markdown;
    let outside_fences: String = markdown.split("\n```").step_by(2).collect();
    let outside_code: String = outside_fences.lines().flat_map(|line| line.split('`').step_by(2)).collect();
    assert!(
        markdown.contains("@everyone")
            && ["@", "![", "<img", "<b>", "(b)"].iter().all(|live| !outside_code.contains(live)),
        "{markdown}"
    );
}

#[test]
fn a_what_if_is_never_passed_off_as_the_real_state() {
    let what_if = vec![podfit::internal::WhatIf::Waive { demand: "label disk".into() }];
    let shared = share(&pod_and_node("  nodeSelector: {disk: hdd}\n", ""), &Question { what_if, ..whole() }, false);
    let notice = "This answer is a what-if. Without the label `disk`.";
    assert!(shared.markdown.starts_with(&format!("{notice}\n\n**`default/web` fits**")), "{}", shared.markdown);
    assert!(shared.text.contains(notice), "{}", shared.text);
}

#[test]
fn frozen_links_still_open() {
    let opened = open(&read("tests/data/links/1.txt"));
    assert_eq!(opened.text, read("tests/data/links/1.yaml"));
    assert_eq!(
        (opened.question.what_if.len(), opened.question.finding, opened.question.version.as_deref()),
        (5, 1, Some("1.33"))
    );
    assert_eq!(first(&opened.text, &opened.question).outcome, Outcome::Schedulable);
    let partial = open(&read("tests/data/links/1-partial.txt"));
    assert_eq!(first(&partial.text, &partial.question).findings[0].code, "volume-zone");
}

#[test]
fn a_link_survives_what_trackers_do_and_says_when_it_did_not() {
    let link = share(&pod_and_node("", ""), &whole(), false).link;
    for wrapped in [format!("{link}."), format!("<{link}>"), format!("[see this]({link})"), format!("<{link}|podfit>")]
    {
        assert_eq!(open(&wrapped), open(&link));
    }
    let middle = link.len() - 30;
    let flipped =
        format!("{}{}{}", &link[..middle], if &link[middle..=middle] == "A" { "B" } else { "A" }, &link[middle + 1..]);
    for damaged in (BASE.len() + 5..link.len()).map(|end| link[..end].to_owned()).chain([flipped]) {
        assert!(open_link(&damaged).unwrap().unwrap_err().contains("cut short or damaged"), "{damaged}");
    }
    assert!(open_link(&link.replace("/s/1/", "/s/2/")).unwrap().unwrap_err().contains("newer"));
}

#[test]
fn a_link_that_inflates_too_far_is_refused() {
    use base64::Engine;
    use std::io::Write;
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    zlib.write_all(&vec![b' '; 40 << 20]).unwrap();
    let link = format!("#/s/1/{}z", base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(zlib.finish().unwrap()));
    assert!(open_link(&link).unwrap().unwrap_err().contains("limit of 32 MiB"));
}

#[test]
fn a_link_keeps_the_running_replicas_and_the_fixes_but_no_image() {
    let text = read("tests/data/confusions/cordons-where-the-volumes-are.whole.yaml");
    let shared = share(&text, &whole(), false);
    let (before, after) = (first(&text, &whole()), first(&shared.contents, &whole()));
    let titles = |fixes: &[podfit::internal::Fix]| fixes.iter().map(|fix| fix.title.clone()).collect::<Vec<_>>();
    assert_eq!((after.replicas, titles(&after.fixes)), (before.replicas, titles(&before.fixes)));
    assert!(!shared.contents.contains("registry.example.org"));
}

#[test]
fn a_message_that_was_cut_is_marked_once() {
    let shared = share("failed to run Kubelet: the token hunter2 has expired", &Question::default(), false);
    assert!(shared.markdown.contains("`failed to run Kubelet …`") && shared.markdown.contains("journalctl"));
    assert_eq!(share(&shared.contents, &Question::default(), false).contents, shared.contents);
}

#[test]
fn one_link_can_hold_every_cause() {
    let text = ["tests/data/confusions/cordons-where-the-volumes-are.whole.yaml", "public/examples/typo.yaml"]
        .map(read)
        .join("---\n");
    let causes = |text: &str| {
        let blocked =
            Session::from_text(text).explain(&whole()).diagnoses.into_iter().filter(|d| d.outcome.is_blocked());
        blocked.map(|diagnosis| (diagnosis.subject.clone(), gist(&diagnosis))).collect::<Vec<_>>()
    };
    let options = LinkOptions { every_cause: true, ..LinkOptions::default() };
    let shared = Session::from_text(&text).share(&whole(), &options).unwrap();
    assert_eq!((causes(&shared.contents), causes(&text).len()), (causes(&text), 3));
    let alone = share(&text, &whole(), false);
    assert!(causes(&alone.contents).len() < 3);
    assert_eq!([&alone, &shared].map(|own| own.markdown.matches("**Fix: ").count()), [1, 2], "{}", shared.markdown);
}

#[test]
fn a_link_recalls_a_context_without_naming_it() {
    let text = "$ kubectl --context acme-prod get pods\nNAME    READY   STATUS    RESTARTS   AGE\nweb-0   0/1     Pending   0          5m\n";
    let markdown = share(text, &Question::default(), false).markdown;
    assert!(markdown.contains(r#"--context "${CONTEXT:?}""#) && !markdown.contains("acme-prod"), "{markdown}");
}

#[test]
fn a_link_offers_the_same_fixes_for_a_long_name_and_several_pools() {
    let owned = |name: &str, kind: &str, owner: &str, node: &str, requests: &str| {
        let owner = format!("ownerReferences: [{{kind: {kind}, name: {owner}, controller: true}}]");
        let spec = format!("{node}containers: [{{name: c, resources: {{requests: {{{requests}}}}}}}]");
        format!("---\napiVersion: v1\nkind: Pod\nmetadata: {{name: {name}, {owner}}}\nspec: {{{spec}}}\n")
    };
    let (long, mut text) = ("model-".repeat(10), String::new());
    let replica = |nth: usize, node: &str| {
        owned(&format!("{}{nth:05}", &long[..58]), "ReplicaSet", &format!("{long}x-5d8f"), node, "cpu: 3")
    };
    for nth in 0..20 {
        let (pool, memory) = if nth < 10 { ("roomy", 64) } else { ("small", 16) };
        let labels = format!("labels: {{eks.amazonaws.com/nodegroup: {pool}}}");
        let size = format!("allocatable: {{cpu: 4, memory: {memory}Gi, pods: 110}}");
        text +=
            &format!("---\napiVersion: v1\nkind: Node\nmetadata: {{name: n{nth:02}, {labels}}}\nstatus: {{{size}}}\n");
        let node = format!("nodeName: n{nth:02}, ");
        text += &(replica(nth, &node) + &owned(&format!("agent-{nth}"), "DaemonSet", "agent", &node, "cpu: 100m"));
    }
    text += &replica(99, "");
    let (before, after) = (first(&text, &whole()), first(&share(&text, &whole(), false).contents, &whole()));
    let gist = |fixes: &[podfit::internal::Fix]| {
        fixes.iter().map(|fix| format!("{}. {}", fix.title, fix.cost)).collect::<Vec<_>>()
    };
    assert_eq!((gist(&after.fixes), &after.capacity), (gist(&before.fixes), &before.capacity));
    let all = gist(&after.fixes).concat();
    assert!(all.contains("Add a node to the pool `small`") && all.contains("restarts the 20 running"), "{all}");
}

#[test]
fn a_link_names_the_fix_that_was_tried_unless_names_are_replaced() {
    let text = read("public/examples/fragmented.yaml");
    let title = first(&text, &whole()).fixes[1].title.clone();
    let question = Question { tried: vec![title.clone()], ..whole() };
    let shared = share(&text, &question, false);
    assert_eq!(open(&shared.link).question.tried, question.tried);
    assert!(shared.markdown.contains(&format!("**Fix: {title}.**")), "{}", shared.markdown);
    assert!(open(&share(&text, &question, true).link).question.tried.is_empty());
}

#[test]
fn load_that_a_link_sums_up_still_counts_in_the_scores() {
    let node = |name: &str| {
        format!(
            "---\nkind: Node\napiVersion: v1\nmetadata: {{name: {name}}}\nstatus: {{allocatable: {{cpu: 64, memory: 64Gi, pods: 110}}}}\n"
        )
    };
    let pod = |name: &str, place: &str| {
        format!(
            "---\nkind: Pod\napiVersion: v1\nmetadata: {{name: {name}}}\nspec: {{{place}containers: [{{name: a, resources: {{requests: {{cpu: 1, memory: 1Gi}}}}}}]}}\n"
        )
    };
    let tenants = (0..60).map(|nth| pod(&format!("tenant{nth}"), ["nodeName: a, ", "nodeName: b, "][nth % 2]));
    let text = [pod("web", ""), node("a"), node("b"), node("c")].into_iter().chain(tenants).collect::<String>();
    let opened = open(&share(&text, &whole(), false).link);
    let said = first(&opened.text, &opened.question).findings.remove(0).text;
    assert!(said.contains("picks `c`") && said.contains("estimates"), "{said}");
}

#[test]
fn a_stored_title_finds_its_fix_in_todays_words() {
    let text = read("public/examples/namespace-selector.txt");
    let fixes = first(&text, &Question::default()).fixes;
    let stored = "Remove `node-role.kubernetes.io/master` from the node selector";
    let found: Vec<_> = fixes.iter().filter(|fix| fix.is_titled(stored)).map(|fix| fix.title.as_str()).collect();
    assert_eq!(found, ["Remove `node-role.kubernetes.io/master` from the `nodeSelector`"]);
}

#[test]
fn a_reply_says_why_the_autoscaler_adds_no_node() {
    let events =
        "0/2 nodes are available: 2 Too many pods.\npod didn't trigger scale-up: 1 max node group size reached\n";
    let reply = Session::from_text(events).share(&Question::default(), &LinkOptions::default()).unwrap().reply;
    assert!(reply.contains("raise the maximum"), "{reply}");
}
