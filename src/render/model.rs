//! The report as data. In every sentence, text between backticks is quoted from the input.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Map;
use super::status::Status;
use crate::explain::{Outcome, WhatIf};
use crate::model::{Note, Place, Region};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub status: Status,
    /// What there is to say of the input as a whole, if anything.
    pub headline: Option<String>,
    /// The most relevant first.
    pub diagnoses: Vec<Diagnosis>,
    pub version: String,
    /// What to know about the rules of that version, if anything.
    pub version_note: Option<String>,
    pub complete: bool,
    pub files: Vec<String>,
    /// Such as "3 nodes".
    pub read: Vec<String>,
    pub not_needed: Vec<String>,
    pub notes: Vec<Note>,
    /// Only for the page.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub regions: Vec<Region>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timings: Option<Timings>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timings {
    pub read_ms: f64,
    pub schedule_ms: f64,
    pub diagnose_ms: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub subject: String,
    pub kind: String,
    pub outcome: Outcome,
    /// The outcome in a few words.
    pub verdict: String,
    /// The cause in one sentence. Only for the page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// It fits, and yet something is wrong.
    pub caveat: bool,
    /// `kubectl apply` would refuse the manifest. The outcome is that of the rest of it.
    pub mistake: bool,
    /// It stays Pending or would be refused, or one of its replicas would.
    pub fails: bool,
    /// The input holds a release, and this is no part of it, so it does not count for the status.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub before_release: bool,
    /// The workload that made the pod.
    pub owner: Option<String>,
    pub owner_kind: Option<String>,
    /// The what-if changes that the answer rests on, in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub what_if: Vec<String>,
    /// The answer rests on sample nodes, which are in no cluster.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sample_nodes: bool,
    /// Subjects with the same cause share this number.
    pub group: usize,
    /// Only the outcome and the findings were worked out.
    pub brief: bool,
    pub message: Option<String>,
    pub nodes: Vec<NodeVerdict>,
    pub preemption: Option<Preemption>,
    /// The nodes that autoscalers would add for it and its replicas.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub launched: Vec<Launched>,
    pub findings: Vec<Finding>,
    pub fixes: Vec<Fix>,
    /// What usually helps, if no fix could be checked.
    pub advice: Option<String>,
    pub assumptions: Vec<String>,
    /// The most useful first.
    pub missing: Vec<Missing>,
    pub replicas: Option<Replicas>,
    pub capacity: Vec<String>,
    /// Only for the page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    #[serde(skip)]
    pub matrix: Matrix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Fits,
    Unknown,
    Rejected,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeVerdict {
    pub name: String,
    pub verdict: Verdict,
    /// The code of each rule that turns the node down.
    pub rejected_by: Vec<String>,
    pub score: Option<i64>,
    /// Weighted, by upstream plugin name.
    pub scores: BTreeMap<String, i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Launched {
    pub pool: String,
    /// `NodePool` or `node group`.
    pub kind: String,
    pub instance_type: Option<String>,
    /// Only if not every zone would do.
    pub zone: Option<String>,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preemption {
    pub node: String,
    pub victims: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub code: String,
    /// The first sentence of the text; empty if that is about a mistake in the manifest.
    pub cause: String,
    /// The same, as it follows the verdict in the headline.
    pub clause: String,
    pub text: String,
    pub places: Vec<Place>,
    pub lesson: String,
    pub docs: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub title: String,
    pub verified: bool,
    /// It makes room for the pod, but not for all the replicas that wait beside it.
    pub partial: bool,
    /// Another waiting pod or workload that may take the room first.
    pub rival: Option<String>,
    /// Where the pod then lands, and what that rests on.
    pub result: String,
    pub cost: String,
    /// Where to make the change first, if Helm, Argo CD or Flux would undo the command.
    pub source: Option<String>,
    pub diff: String,
    /// Applying it only edits the user's own text.
    pub in_place: bool,
    pub command: Option<String>,
    /// Where to make each part of the change that no command makes, and why.
    pub by_hand: Vec<String>,
}

impl Fix {
    /// Whether a link's title is this one in any release's wording: it has the same verb, and quotes the same names.
    pub fn is_titled(&self, stored: &str) -> bool {
        let (mut own, verb) = (self.title.split('`').skip(1).step_by(2), stored.split(' ').next());
        let mut quoted = stored.split('`').skip(1).step_by(2);
        self.title.split(' ').next() == verb && quoted.all(|name| own.any(|known| known == name))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Missing {
    pub what: String,
    pub command: String,
    /// A narrower command, where the output of that one must not be made public.
    #[serde(skip)]
    pub for_posting: Option<String>,
    /// Its output holds a pod's environment.
    #[serde(skip)]
    pub shows_env: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replicas {
    pub workload: String,
    pub wanted: usize,
    pub running: usize,
    pub placed: usize,
    /// For each node that has any: those that run already, and those that would be added.
    pub by_node: BTreeMap<String, (usize, usize)>,
}

/// What the page draws.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub node_count: usize,
    /// A sound manifest that has not been applied, with nothing to try it on.
    pub needs_only_nodes: bool,
    pub matrix: Matrix,
    pub stages: Vec<Stage>,
    pub steps: Vec<Step>,
    pub map: Map,
    /// The same with no answer on it, for a prediction and for the steps of the cycle.
    pub puzzle: Map,
    pub ranking: Vec<Ranked>,
    pub winners: Vec<String>,
    pub event: Vec<EventPart>,
    pub controls: Controls,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Matrix {
    pub rules: Vec<String>,
    /// Like nodes share a row; the nearest miss is first.
    pub rows: Vec<Row>,
    /// Nodes beyond the last row.
    pub omitted: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The cells are about the first.
    pub nodes: Vec<String>,
    pub pool: Option<String>,
    pub verdict: Verdict,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub verdict: Verdict,
    pub comparisons: Vec<Comparison>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub verdict: Verdict,
    pub wants: String,
    pub has: String,
    pub places: Vec<Place>,
    pub bar: Option<Bar>,
    pub domains: Vec<DomainCount>,
}

/// Shares are of the node's allocatable amount.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    pub used: Vec<Share>,
    pub asked: Share,
    pub allocatable: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub name: String,
    pub amount: String,
    pub share: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DomainCount {
    pub name: String,
    pub pods: i64,
    pub is_own: bool,
}

/// One rule of the funnel, with the nodes that are left after it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub caption: String,
    pub left: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub title: String,
    pub text: String,
    /// Nodes that this step rules out, each with the reason.
    pub removed: Vec<(String, String)>,
    /// Running totals.
    pub scores: Vec<(String, i64)>,
    pub chosen: Vec<String>,
    pub evicted: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranked {
    pub node: String,
    pub total: i64,
    pub parts: Vec<ScorePart>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScorePart {
    pub name: String,
    pub points: i64,
    pub why: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventPart {
    pub count: Option<u32>,
    pub words: String,
    pub meaning: String,
    pub is_blocker: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    pub demands: Vec<(String, WhatIf)>,
    pub requests: Vec<RequestControl>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RequestControl {
    pub resource: String,
    pub amount: i64,
    pub shown: String,
    pub most: i64,
    pub step: i64,
}
