//! What the commands of fixes are, to the letter. `make differential` runs them on a control plane.

use podfit::internal::Fix;

use crate::support::*;

const TOO_BIG: &str = "    resources: {requests: {cpu: 3}}\n";
const TAINT: &str = "spec:\n  taints: [{key: spot, effect: NoSchedule}]\n";
const ADDED: &str = "  tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}]\n";
const SPOT: &str = r#"{"key":"spot","operator":"Exists","effect":"NoSchedule"}"#;

/// The first fix for a live pod of this owner, written `Kind/name`.
fn fix(owner: &str, spec: &str, container: &str, rest: &str) -> Fix {
    let owner = owner.split_once('/').map(|(kind, name)| {
        format!("  labels: {{pod-template-hash: 5d8f}}\n  ownerReferences: [{{kind: {kind}, name: '{name}', controller: true}}]\n")
    });
    let live = format!("  name: web-0\n  namespace: shop\n  uid: a1\n{}", owner.unwrap_or_default());
    first(&(pod_and_node(spec, container).replace("  name: web\n", &live) + rest), &whole()).fixes.remove(0)
}

#[test]
fn the_command_patches_the_owner_and_quotes_what_it_was_given() {
    let patch =
        r#"'{"spec":{"template":{"spec":{"containers":[{"name":"main","resources":{"requests":{"cpu":"2"}}}]}}}}'"#;
    let command = fix("ReplicaSet/web;reboot-5d8f", "", TOO_BIG, "").command;
    assert_eq!(command.unwrap(), format!("kubectl -n shop patch deployment 'web;reboot' -p {patch}"));
}

#[test]
fn a_toleration_is_added_without_replacing_the_list() {
    let appended = format!(r#"[{{"op":"add","path":"/spec/tolerations/-","value":{SPOT}}}]"#);
    assert_eq!(
        fix("", ADDED, "", TAINT).command.unwrap(),
        format!("kubectl -n shop patch pod web-0 --type=json -p '{appended}'")
    );
    let path = "/spec/template/spec/tolerations";
    let created =
        format!(r#"[{{"op":"test","path":"{path}","value":null}},{{"op":"add","path":"{path}","value":[{SPOT}]}}]"#);
    assert_eq!(
        fix("ReplicationController/web", ADDED, "", TAINT).command.unwrap(),
        format!(
            "kubectl -n shop patch replicationcontroller web --type=json -p '{created}' &&\n\
             kubectl -n shop delete pod --field-selector metadata.name=web-0,spec.nodeName="
        )
    );
}

#[test]
fn a_bare_pod_is_made_again_only_after_a_dry_run_and_while_it_has_no_node() {
    let command = fix("", "", TOO_BIG, "").command.unwrap();
    let order = ["spec.nodeName=", "--dry-run=server", "replace --force"].map(|part| command.find(part).unwrap());
    assert!(order.is_sorted() && command.matches("&&").count() == 2, "{command}");
}

#[test]
fn a_pod_of_a_custom_resource_gets_a_place_to_edit_and_no_command() {
    let fix = fix("Workflow/nightly", "", TOO_BIG, "");
    assert!(fix.command.is_none() && fix.by_hand[0].contains("`Workflow` `nightly`"), "{fix:?}");
}

#[test]
fn a_manifest_that_was_never_applied_gets_no_command() {
    assert_eq!(first(&pod_and_node("", TOO_BIG), &whole()).fixes[0].command, None);
}

#[test]
fn dropping_a_device_keeps_the_other_limits() {
    let command =
        fix("ReplicaSet/web-5d8f", "", "    resources: {limits: {example.org/gpu: 1}}\n", "").command.unwrap();
    assert!(command.contains(r#""limits":{"example.org/gpu":null}"#), "{command}");
}

#[test]
fn a_label_that_the_namespace_added_goes_with_the_pod_and_not_its_template() {
    let namespace = "---\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n  uid: a2\n  annotations: {openshift.io/node-selector: pool=blue}\n";
    assert_eq!(
        fix("ReplicaSet/web-5d8f", "  nodeSelector: {pool: blue}\n", "", namespace).command.unwrap(),
        "kubectl annotate namespace shop openshift.io/node-selector= --overwrite &&\n\
         kubectl -n shop delete pod --field-selector metadata.name=web-0,spec.nodeName="
    );
}

#[test]
fn commands_go_to_the_cluster_and_namespace_of_the_paste() {
    let table = "NAME    READY   STATUS    RESTARTS   AGE\nweb-0   0/1     Pending   0          5m\n";
    let cases = [
        ("kubectl -n shop get pods,events", "kubectl -n shop"),
        ("kubectl -nshop get pods", "kubectl -n shop"),
        ("kubectl --context 'acme prod' -n shop get pods", "kubectl --context 'acme prod' -n shop"),
        ("kubectl --context $CTX -n shop get pods", r#"kubectl --context "${CTX:?}" -n shop"#),
        ("KUBECONFIG=~/prod.yaml kubectl -n shop get pods", "KUBECONFIG=~/prod.yaml kubectl -n shop"),
    ];
    for (typed, start) in cases {
        assert_eq!(
            explain(&format!("$ {typed}\n{table}")).diagnoses[0].missing[0].command,
            format!("{start} describe pod web-0")
        );
    }
}
