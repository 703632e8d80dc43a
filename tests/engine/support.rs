use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use podfit::internal::{Diagnosis, Outcome, Question, Report, Session, Verdict, decode};
use serde_json::Value;

pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

pub fn read(relative: impl AsRef<Path>) -> String {
    fs::read_to_string(path("").join(relative)).unwrap()
}

pub fn entries(folder: &str) -> Vec<PathBuf> {
    let mut entries: Vec<_> = fs::read_dir(path(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    assert!(!entries.is_empty(), "{folder} is empty");
    entries
}

pub fn whole() -> Question {
    Question { complete: true, ..Question::default() }
}

pub fn explain(text: &str) -> Report {
    Session::from_text(text).explain(&Question::default())
}

pub fn first(text: &str, question: &Question) -> Diagnosis {
    Session::from_text(text)
        .explain(question)
        .diagnoses
        .into_iter()
        .next()
        .unwrap_or_else(|| panic!("no diagnosis for:\n{text}"))
}

/// Reads the bytes as a file.
pub fn from_bytes(bytes: &[u8]) -> Session {
    let mut session = Session::default();
    session.add_file("file", std::io::Cursor::new(bytes), false);
    session
}

/// What two readings of the same cluster must agree on.
pub fn gist(diagnosis: &Diagnosis) -> (Outcome, Vec<(String, Verdict)>, Vec<String>) {
    let mut nodes: Vec<_> = diagnosis.nodes.iter().map(|node| (node.name.clone(), node.verdict)).collect();
    nodes.sort();
    (diagnosis.outcome, nodes, diagnosis.findings.iter().map(|finding| finding.code.clone()).collect())
}

/// A generated cluster with the verdict of a real control plane.
pub struct Recorded {
    pub name: String,
    pub input: String,
    pub question: Question,
    pub verdict: Value,
    pub forms: Value,
}

pub static RECORDED: LazyLock<Vec<Recorded>> = LazyLock::new(|| {
    let texts = entries("tests/data/conformance")
        .into_iter()
        .map(|file| decode(&fs::read(file).unwrap(), usize::MAX).unwrap().unwrap());
    let case = |line: &str| {
        let mut case: Value = serde_json::from_str(line).unwrap();
        let text = |key: &str| case[key].as_str().unwrap().to_owned();
        let question = Question { pod: Some("shop/subject".into()), version: Some(text("version")), ..whole() };
        let (name, input) = (format!("{} {}", text("version"), text("name")), text("input"));
        Recorded { name, input, question, verdict: case["verdict"].take(), forms: case["forms"].take() }
    };
    texts.flat_map(|text| text.lines().map(case).collect::<Vec<_>>()).collect()
});

/// A paste modelled on a public report, with its model-labelled cause.
pub struct Pasted {
    pub name: String,
    pub input: String,
    pub expected: Value,
}

impl Pasted {
    pub fn accepts(&self, code: &str) -> bool {
        self.expected["cause"] == code
            || self.expected["or"].as_array().is_some_and(|others| others.iter().any(|other| other == code))
    }
}

pub fn pastes() -> Vec<Pasted> {
    let paste = |folder: PathBuf| Pasted {
        name: folder.file_name().unwrap().to_string_lossy().into(),
        input: read(folder.join("input.txt")),
        expected: serde_json::from_str(&read(folder.join("expected.json"))).unwrap(),
    };
    entries("tests/data/reports").into_iter().map(paste).collect()
}

/// Reports every miss at once.
pub fn assert_none(misses: impl IntoIterator<Item = String>) {
    let misses: Vec<_> = misses.into_iter().collect();
    assert!(misses.is_empty(), "{} misses:\n{}", misses.len(), misses.join("\n"));
}

pub const NODE: &str = "apiVersion: v1
kind: Node
metadata:
  name: node-a
  labels: {disk: ssd}
status:
  allocatable: {cpu: '2', memory: 4Gi, pods: '110'}
";

/// A pod named `web`, with these lines in its spec and its container, followed by `NODE`.
pub fn pod_and_node(spec: &str, container: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n{spec}  containers:\n  - name: main\n    image: web\n{container}---\n{NODE}"
    )
}

/// The exit status, standard output and standard error.
pub fn podfit_in(folder: &Path, arguments: &[&str], input: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_podfit"));
    let mut child = command
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

pub fn podfit(arguments: &[&str], input: &str) -> (i32, String, String) {
    podfit_in(&path(""), arguments, input)
}

/// An empty folder.
pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

pub fn write(file: &Path, text: &str) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
}

/// A zip or a tar.gz, as `name` ends.
pub fn archive(name: &str, files: impl Iterator<Item = (String, String)>) -> Vec<u8> {
    if name.ends_with(".zip") {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (path, text) in files {
            zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        return zip.finish().unwrap().into_inner();
    }
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (path, text) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        tar.append_data(&mut header, path, text.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}
