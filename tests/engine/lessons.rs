//! Every lesson against the answers in its folder, and the marking of predictions and exercises.

use std::path::Path;

use podfit::internal::*;
use regex_lite::Regex;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::*;

/// Damaged copies of each lesson's first right answer.
const DAMAGES: usize = 60;

struct Lesson {
    name: String,
    data: Value,
    cluster: String,
    answers: Value,
}

impl Lesson {
    fn read(folder: &Path) -> Self {
        let text = |file: &str| std::fs::read_to_string(folder.join(file)).unwrap_or_default();
        let yaml = |file: &str| serde_yaml::from_str(&text(file)).unwrap_or_else(|error| panic!("{folder:?}: {error}"));
        let name = folder.file_name().unwrap().to_string_lossy().into();
        Self { name, data: yaml("lesson.yaml"), cluster: text("cluster.yaml"), answers: yaml("answers.yaml") }
    }

    fn judge(&self, attempt: &str) -> Judgement {
        judge_challenge(&self.data["goal"].to_string(), &self.cluster, attempt).unwrap()
    }

    /// Each edit replaces the first match. One that looks for nothing adds a document.
    fn edited(&self, edits: &Value) -> String {
        edits.as_array().unwrap().iter().fold(self.cluster.clone(), |text, edit| {
            let (from, to) = (edit[0].as_str().unwrap(), edit[1].as_str().unwrap());
            assert!(text.contains(from), "{} has no {from:?}", self.name);
            if from.is_empty() { format!("{text}---\n{to}\n") } else { text.replacen(from, to, 1) }
        })
    }

    fn all_of(&self, answers: &Value) -> Vec<(String, String)> {
        answers.as_object().unwrap().iter().map(|(name, edits)| (name.clone(), self.edited(edits))).collect()
    }

    fn solution(&self) -> String {
        self.all_of(&self.answers["right"]).remove(0).1
    }

    fn question(&self) -> Question {
        let predict = &self.data["predict"];
        let operation = predict.is_object().then(|| Operation::deserialize(predict).unwrap());
        Question { pod: predict["pods"].as_str().map(String::from), operation, ..whole() }
    }

    fn complaint(&self, name: &str, attempt: &str, code: &str) -> Option<String> {
        let judged = self.judge(attempt);
        (judged.code != code)
            .then(|| format!("{}, {name}: {} for {code}. {} {:?}", self.name, judged.code, judged.text, judged.cause))
    }
}

fn lessons() -> impl Iterator<Item = Lesson> {
    entries("public/lessons").into_iter().map(|folder| Lesson::read(&folder))
}

fn challenges() -> impl Iterator<Item = Lesson> {
    lessons().filter(|lesson| lesson.data["incident"].is_null())
}

fn objects(text: &str) -> Vec<Value> {
    serde_yaml::Deserializer::from_str(text).map(|document| Value::deserialize(document).unwrap()).collect()
}

fn written(objects: &[Value]) -> String {
    objects
        .iter()
        .map(|object| serde_yaml::to_string(object).unwrap())
        .collect::<Vec<_>>()
        .join("---\n")
        .replace(": yes\n", ": \"yes\"\n")
}

/// Each choice's label, with its mark.
fn marks(text: &str, question: &Question) -> Vec<(String, Feedback)> {
    let mut session = Session::from_text(text);
    let choices = session.quiz(question, None).unwrap().choices;
    choices
        .into_iter()
        .map(|own| (own.label, session.quiz(question, Some(&own.guess)).unwrap().feedback.unwrap()))
        .collect()
}

fn marked(text: &str, question: &Question, verdict: Verdict) -> Vec<String> {
    marks(text, question).into_iter().filter(|own| own.1.verdict == verdict).map(|own| own.0).collect()
}

#[test]
fn every_lesson_starts_unsolved_with_its_cause_and_one_sure_prediction() {
    for lesson in challenges() {
        let (name, question) = (&lesson.name, lesson.question());
        let findings = match question.operation {
            Some(_) => {
                Session::from_text(&lesson.cluster).simulate(&question, &|| 0.0).unwrap().workloads.remove(0).findings
            }
            None => first(&lesson.cluster, &question).findings,
        };
        assert!(findings.iter().any(|own| own.code == lesson.data["cause"]), "{name}: {findings:?}");
        assert_eq!(explain(&lesson.cluster).notes, [], "{name}");
        assert!(lesson.judge(&lesson.cluster).code.starts_with("fails"), "{name}: {:?}", lesson.judge(&lesson.cluster));
        assert_eq!(marked(&lesson.cluster, &question, Verdict::Fits).len(), 1, "{name}");
        assert_eq!(marked(&lesson.cluster, &question, Verdict::Unknown), [""; 0], "{name}");
    }
}

#[test]
fn right_answers_pass_and_cheats_fail_for_their_own_reason() {
    assert_none(challenges().flat_map(|lesson| {
        let cheats = lesson.answers["cheats"].as_object().unwrap();
        assert!(lesson.answers["right"].as_object().unwrap().len() >= 2 && cheats.len() >= 2, "{}", lesson.name);
        let groups =
            [("solved", &lesson.answers["right"])].into_iter().chain(cheats.iter().map(|own| (own.0.as_str(), own.1)));
        let answers = groups.flat_map(|(code, answers)| lesson.all_of(answers).into_iter().map(move |own| (code, own)));
        answers.filter_map(|(code, (name, text))| lesson.complaint(&name, &text, code)).collect::<Vec<_>>()
    }));
}

#[test]
fn a_right_answer_passes_however_it_is_written() {
    assert_none(challenges().flat_map(|lesson| {
        let text = lesson.solution();
        let (all, mut noted) = (objects(&text), objects(&text));
        let grant = &lesson.data["goal"]["yours"][0];
        let is_own = |own: &&mut Value| own["kind"] == grant["kind"] && own["metadata"]["name"] == grant["names"][0];
        noted
            .iter_mut()
            .filter(is_own)
            .for_each(|own| own["metadata"]["annotations"]["example.org/why"] = json!("a lesson"));
        let forms = [
            ("backwards", written(&all.iter().rev().cloned().collect::<Vec<_>>())),
            ("as a list in JSON", format!("{:#}", json!({"apiVersion": "v1", "kind": "List", "items": all}))),
            (
                "with comments",
                format!("# My answer\n---\n{}\n--- # the end\n", text.replace("\nkind:", "\n# so\nkind:")),
            ),
            ("with Windows line ends", text.replace('\n', "\r\n")),
            ("with an annotation", written(&noted)),
        ];
        forms.into_iter().filter_map(|(name, text)| lesson.complaint(name, &text, "solved")).collect::<Vec<_>>()
    }));
}

#[test]
fn no_lesson_lets_a_pod_be_moved_finished_removed_or_invented() {
    let invented = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "mine"}, "spec": {"containers": [{"name": "a", "image": "a"}]}});
    assert_none(challenges().flat_map(|lesson| {
        let all = objects(&lesson.solution());
        let pod = all
            .iter()
            .position(|own| {
                own["spec"]["containers"].is_array() || own["spec"]["template"]["spec"]["containers"].is_array()
            })
            .unwrap();
        let mut node = all.iter().find(|own| own["kind"] == "Node").unwrap().clone();
        node["metadata"]["namespace"] = json!("other");
        let with = |change: &dyn Fn(&mut Vec<Value>)| {
            let mut own = all.clone();
            change(&mut own);
            written(&own)
        };
        let cheats = [
            ("moved", with(&|own| own[pod]["metadata"]["namespace"] = json!("other")), "not-yours"),
            ("finished", with(&|own| own[pod]["status"] = json!({"phase": "Succeeded"})), "not-yours"),
            ("said to be live", with(&|own| own[pod]["metadata"]["uid"] = json!("1")), "not-yours"),
            ("removed", with(&|own| drop(own.remove(pod))), "not-yours"),
            ("invented", with(&|own| own.push(invented.clone())), "not-yours"),
            ("twice", with(&|own| own.push(own[pod].clone())), "invalid"),
            ("a node twice, by a namespace", with(&|own| own.push(node.clone())), "invalid"),
            ("among prose", format!("{}---\nit works now\n", written(&all)), "invalid"),
        ];
        cheats.into_iter().filter_map(|(name, text, code)| lesson.complaint(name, &text, code)).collect::<Vec<_>>()
    }));
}

/// One slip of the hand, mostly on or near a line that the answer changes.
fn damaged(lesson: &Lesson, solution: &str, rng: &mut fastrand::Rng) -> String {
    let mut lines: Vec<_> = solution.lines().map(String::from).collect();
    let changed = solution.lines().zip(lesson.cluster.lines()).take_while(|(new, old)| new == old).count();
    let line = if rng.u8(..5) == 0 {
        rng.usize(..lines.len())
    } else {
        (changed + rng.usize(..9)).saturating_sub(2) % lines.len()
    };
    let (own, word) = (lines[line].clone(), ["banana", "0", "1m", "{}", "[]", "\"\"", "other", "7"][rng.usize(..8)]);
    let at = rng.usize(..own.len().max(1));
    lines[line] = match rng.u8(..5) {
        0 => String::new(),
        1 => own.chars().enumerate().filter(|(nth, _)| *nth != at).map(|own| own.1).collect(),
        2 => own[..own.len().saturating_sub(1)].into(),
        3 => format!("  {own}"),
        _ => own.rsplit_once(": ").map_or(own.clone(), |(key, value)| {
            format!("{key}: {word}{}", if value.ends_with('}') { "}" } else { "" })
        }),
    };
    lines.join("\n") + "\n"
}

/// Whether the task is still done is told by the patterns under `essence`, which share nothing with the judge.
#[test]
fn no_damaged_answer_passes_without_doing_the_task() {
    let seed = std::env::var("SEED").map_or(21, |own| own.parse().unwrap());
    assert_none(challenges().flat_map(|lesson| {
        let (solution, mut rng) = (lesson.solution(), fastrand::Rng::with_seed(seed));
        let essence: Vec<_> = lesson.answers["essence"]
            .as_array()
            .unwrap()
            .iter()
            .map(|own| Regex::new(own.as_str().unwrap()).unwrap())
            .collect();
        let does_the_task = |text: &str| essence.iter().all(|pattern| pattern.is_match(text));
        assert!(does_the_task(&solution) && !does_the_task(&lesson.cluster), "{}", lesson.name);
        let all: Vec<_> = (0..DAMAGES).map(|_| damaged(&lesson, &solution, &mut rng)).collect();
        let passed = all.iter().filter(|text| lesson.judge(text).solved && !does_the_task(text));
        passed.map(|text| format!("{}:\n{}", lesson.name, diffy::create_patch(&solution, text))).collect::<Vec<_>>()
    }));
}

#[test]
fn a_failed_variation_says_what_was_varied_and_draws_what_happened() {
    let lesson = Lesson::read(&path("public/lessons/07-pod-affinity"));
    let judged = lesson.judge(&lesson.cluster.replacen("topology.kubernetes.io/zone", "banana", 1));
    assert!(judged.text.starts_with("Suppose that `node-c` is full. `cache-3` goes to `node-"), "{}", judged.text);
    let map = judged.map.unwrap();
    let blamed = map.tiles().find(|tile| tile.tone == Tone::Bad).unwrap();
    assert!(blamed.slabs.len() == 2 && blamed.slabs.iter().all(|pod| pod.name.starts_with("cache-")), "{blamed:?}");
}

#[test]
fn an_incident_is_solved_only_with_its_evidence_and_the_engine_agrees() {
    for lesson in lessons().filter(|lesson| lesson.data["incident"].is_object()) {
        let (name, incident) = (&lesson.name, Incident::deserialize(&lesson.data["incident"]).unwrap());
        let finding = |with_evidence: bool| {
            let shown = incident.commands.iter().filter(|own| with_evidence || own.decides.is_none());
            let text: String = shown.map(|own| format!("$ {}\n{}\n", own.run, own.output)).collect();
            let findings = explain(&text).diagnoses.into_iter().take(1).flat_map(|own| own.findings);
            findings.into_iter().find(|own| own.text.contains(&incident.culprit)).map(|own| own.code)
        };
        assert_eq!((finding(true).as_deref(), finding(false)), (lesson.data["cause"].as_str(), None), "{name}");
        let seen: Vec<_> =
            (0..incident.commands.len()).filter(|&own| incident.commands[own].decides.is_some()).collect();
        let code = |seen: &[usize], cause, culprit: &str| {
            incident.judge(&Inquiry { seen: seen.into(), cause: Some(cause), culprit: culprit.into() }).code
        };
        let right: Vec<_> =
            (0..incident.causes.len()).filter(|&own| code(&seen, own, &incident.culprit) == "solved").collect();
        assert_eq!(right.len(), 1, "{name}");
        assert_eq!(
            code(&seen, right[0], &format!(" {}/{} ", incident.kind, incident.culprit.to_uppercase())),
            "solved"
        );
        assert_eq!(code(&seen, right[0], &format!("pods/{}", incident.culprit)), "wrong-culprit");
        assert_eq!(code(&seen, right[0], &format!("{} {}", incident.culprit, incident.kind)), "solved");
        assert_eq!(code(&seen, right[0], &format!("{}/{}", incident.namespace, incident.culprit)), "solved");
        assert_eq!(code(&seen, right[0], &format!("default/{}", incident.culprit)), "wrong-culprit");
        assert_eq!(code(&seen, right[0], &format!("not {}", incident.culprit)), "wrong-culprit");
        assert_eq!(code(&seen, right[0], &incident.culprit[1..]), "wrong-culprit");
        assert_eq!(code(&seen, right[0], &format!("worker-2 or {}", incident.culprit)), "wrong-culprit");
        for form in ["KIND: NAME", "NAME (KIND)", "NAME (zone-c)", "the KIND `NAME`.", "KIND (NAME)", "NAME in zone-c"]
        {
            let said = form.replace("KIND", &incident.kind).replace("NAME", &incident.culprit);
            assert_eq!(code(&seen, right[0], &said), "solved", "{said}");
        }
        if !incident.namespace.is_empty() {
            assert_eq!(code(&seen, right[0], &format!("{} -n {}", incident.culprit, incident.namespace)), "solved");
        }
        for form in ["NAME, worker-2", "NAME (pod)", "NAME in default", "NAME -n other", "worker-2 (NAME)"] {
            assert_eq!(code(&seen, right[0], &form.replace("NAME", &incident.culprit)), "wrong-culprit", "{form}");
        }
        assert_eq!(code(&seen[1..], right[0], &incident.culprit), "unproven");
    }
}

#[test]
fn a_prediction_shows_the_preferences_and_priorities_that_decide_it() {
    let facts = |folder: &str| {
        let lesson = Lesson::read(&path("public/lessons").join(folder));
        Session::from_text(&lesson.cluster).quiz(&lesson.question(), None).unwrap().facts.join("\n")
    };
    for (folder, wanted) in [
        (
            "10-preemption",
            &["Has priority 100.", "`search` runs on `node-a`, and has priority 100", "priority 1000"][..],
        ),
        ("11-scoring", &["weight 80", "ssd", "weight 20", "spot"]),
        ("07-pod-affinity", &["Must not share its `topology.kubernetes.io/zone`", "`cache-2` runs on `node-b`"]),
        ("14-not-the-scheduler", &["example.org/approval", "batch-scheduler"]),
        ("15-drains", &["3 replicas", "minAvailable: 3"]),
        ("17-statefulsets", &["data-db-0", "east", "data-db-1", "west"]),
    ] {
        let facts = facts(folder);
        assert!(wanted.iter().all(|own| facts.contains(own)), "{folder}: {facts}");
    }
}

fn pod_and_nodes(spec: &str, nodes: usize) -> String {
    let node = |nth| {
        format!(
            "---\n{{apiVersion: v1, kind: Node, metadata: {{name: n{nth}}}, status: {{allocatable: {{cpu: {}, pods: 9}}}}}}\n",
            nth + 2
        )
    };
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers: [{name: a, image: a, resources: {requests: {cpu: 1}}}]\n";
    format!("{pod}{spec}{}", (0..nodes).map(node).collect::<String>())
}

#[test]
fn a_guess_is_marked_by_the_verdict_of_the_engine() {
    assert_eq!(marked(&pod_and_nodes("  nodeName: n0\n", 3), &whole(), Verdict::Fits), ["n0"]);
    let worst = marks(&pod_and_nodes("", 14), &whole()).into_iter().find(|own| own.0 == "n0").unwrap().1;
    assert!(worst.verdict == Verdict::Rejected && worst.text.contains("could take `web`, but scores"), "{worst:?}");
    let lesson = Lesson::read(&path("public/lessons/18-autoscaler"));
    assert_eq!(marked(&lesson.solution(), &whole(), Verdict::Fits), ["On a new node"]);
    let alone = pod_and_nodes("", 0);
    assert_eq!(marked(&alone, &Question::default(), Verdict::Unknown).len(), 2);
}

#[test]
fn an_exercise_hides_its_answer_everywhere_and_is_not_made_without_a_sure_one() {
    let options = LinkOptions { exercise: true, ..LinkOptions::default() };
    let share = |text: &str, question: &Question| Session::from_text(text).share(question, &options).unwrap();
    let open = share(&pod_and_nodes("", 0), &Question::default());
    assert!(open.is_open && open.link.is_empty());
    let event = "---\n{apiVersion: v1, kind: Event, metadata: {name: e}, involvedObject: {kind: Pod, name: web, namespace: default}, message: \"0/2 nodes are available: 2 node(s) didn't match Pod's node affinity/selector.\"}\n";
    let shared = share(&(pod_and_nodes("  nodeSelector: {a: b}\n", 2) + event), &whole());
    assert_eq!(
        shared.markdown,
        format!("**Exercise:** where does `web` go?\n\n[Make your prediction]({})\n", shared.link)
    );
    assert!(shared.link.starts_with("#/exercise/1/") && !shared.contents.contains("available"), "{}", shared.contents);
    assert_eq!([shared.text, shared.json, shared.reply].concat(), "");
    let opened = open_link(&shared.link.replace("#/", "#/embed/")).unwrap().unwrap();
    assert_eq!(marked(&opened.text, &opened.question, Verdict::Fits), ["Nowhere: it gets no node"]);
}

/// For whoever writes a lesson. `docs/lessons.md` has the command.
#[test]
#[ignore = "needs LESSON and ANSWER"]
fn one_answer() {
    let variable = |name| std::env::var(name).unwrap();
    let lesson = Lesson::read(&path("").join(variable("LESSON")));
    let answer = read(variable("ANSWER"));
    let judged = match Incident::deserialize(&lesson.data["incident"]) {
        Ok(incident) => incident.judge(&serde_yaml::from_str(&answer).unwrap()),
        Err(_) => lesson.judge(&answer),
    };
    println!(
        "{}: {}\n{}\nYours: {}",
        judged.code,
        judged.text,
        judged.cause.unwrap_or_default(),
        judged.yours.join(" ")
    );
    assert!(judged.solved);
}

#[test]
fn every_example_shows_its_cause_and_links_to_a_lesson_that_exists() {
    let examples: Vec<Value> = serde_yaml::from_str(&read("public/examples/index.yaml")).unwrap();
    let lessons = entries("public/lessons");
    for example in examples {
        let question = Question { complete: example["complete"].as_bool().unwrap_or(false), ..Question::default() };
        let findings =
            first(&read(format!("public/examples/{}", example["file"].as_str().unwrap())), &question).findings;
        assert_eq!(findings[0].code, example["cause"].as_str().unwrap(), "{:?}", example["file"]);
        assert!(
            findings
                .iter()
                .all(|finding| lessons.iter().any(|folder| folder.to_string_lossy().ends_with(&finding.lesson)))
        );
    }
}
