//! Autoscalers, and the objects that their tests are built from.

mod fixes;
mod launches;

use podfit::internal::{Diagnosis, LinkOptions, Operation, Outcome, Question, Session, Simulation, Status, open_link};

use crate::support::*;

const ZONE: &str = "topology.kubernetes.io/zone";
const LIVE: &str = "uid: u, creationTimestamp: '2026-01-01T00:00:00Z'";
const M5: &str = "{key: karpenter.k8s.aws/instance-family, operator: In, values: [m5]}";
const THREE_ZONES: &str =
    "{key: topology.kubernetes.io/zone, operator: In, values: [eu-west-1a, eu-west-1b, eu-west-1c]}";

/// `spec` and `inner` are further fields of its spec and of its template's spec, each followed by a comma.
fn pool(name: &str, spec: &str, inner: &str, requirements: &[&str]) -> String {
    let class = "nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}";
    let template = format!("template: {{spec: {{{inner} {class}, requirements: [{}]}}}}", requirements.join(", "));
    format!(
        "---\napiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {{name: {name}, {LIVE}}}\nspec: {{{spec} {template}}}\n"
    )
}

/// An `m5.large`.
fn node(name: &str, zone: &str, label: &str) -> String {
    let labels =
        format!("kubernetes.io/hostname: {name}, {ZONE}: {zone}, node.kubernetes.io/instance-type: m5.large, {label}");
    let status = "capacity: {cpu: 2, memory: 7600Mi, pods: 29}, allocatable: {cpu: 1930m, memory: 6900Mi, pods: 29}, conditions: [{type: Ready, status: 'True'}]";
    format!(
        "---\napiVersion: v1\nkind: Node\nmetadata: {{name: {name}, {LIVE}, labels: {{{labels}}}}}\nstatus: {{{status}}}\n"
    )
}

fn core() -> String {
    node("core-1", "eu-west-1a", "eks.amazonaws.com/nodegroup: core")
}

fn pod_spec(cpu: &str, fields: &str) -> String {
    format!(
        "{{{fields} containers: [{{name: web, image: web, resources: {{requests: {{cpu: {cpu}, memory: 1Gi}}}}}}]}}"
    )
}

fn deployment(replicas: usize, cpu: &str, fields: &str) -> String {
    let template = format!("template: {{metadata: {{labels: {{app: web}}}}, spec: {}}}", pod_spec(cpu, fields));
    format!(
        "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web, namespace: shop}}\nspec: {{replicas: {replicas}, selector: {{matchLabels: {{app: web}}}}, {template}}}\n"
    )
}

/// A replica of `web`; Pending unless `fields` name its node.
fn replica(nth: usize, cpu: &str, fields: &str) -> String {
    let owner =
        "ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7d9f8c6b5d, uid: r, controller: true}]";
    let phase = if fields.contains("nodeName") { "Running" } else { "Pending" };
    format!(
        "---\napiVersion: v1\nkind: Pod\nmetadata: {{name: web-7d9f8c6b5d-{nth}, namespace: shop, {LIVE}, labels: {{app: web}}, {owner}}}\nspec: {}\nstatus: {{phase: {phase}}}\n",
        pod_spec(cpu, fields)
    )
}

fn group_status(target: u32, max_size: u32, scale_up: &str) -> String {
    format!(
        "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: cluster-autoscaler-status, namespace: kube-system}}\ndata:\n  status: |\n    nodeGroups:\n    - name: eks-core-4ac7\n      health: {{status: Healthy, cloudProviderTarget: {target}, minSize: 1, maxSize: {max_size}}}\n      scaleUp: {{status: {scale_up}}}\n"
    )
}

fn answer(parts: &[String]) -> Diagnosis {
    first(&parts.concat(), &whole())
}

fn words(diagnosis: &Diagnosis) -> String {
    diagnosis.findings.iter().map(|finding| finding.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// Each as `count pool type zone`.
fn launched(diagnosis: &Diagnosis) -> Vec<String> {
    let describe = |own: &podfit::internal::Launched| {
        let (instance_type, zone) = (own.instance_type.as_deref().unwrap_or("?"), own.zone.as_deref().unwrap_or(""));
        format!("{} {} {instance_type} {zone}", own.count, own.pool).trim_end().to_owned()
    };
    diagnosis.launched.iter().map(describe).collect()
}

fn titles(diagnosis: &Diagnosis) -> Vec<&str> {
    diagnosis.fixes.iter().map(|fix| fix.title.as_str()).collect()
}

fn simulate(cluster: &[String], operation: Operation) -> Simulation {
    let question = Question { operation: Some(operation), ..whole() };
    from_bytes(cluster.concat().as_bytes()).simulate(&question, &|| 0.0).unwrap()
}
