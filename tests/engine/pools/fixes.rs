//! The fixes that change a pool.

use super::*;

/// The fix with this title is checked, makes the pod fit once it is applied to the text, and has this in its command.
fn assert_fix(parts: &[String], title: &str, in_command: Option<&str>) {
    let found = answer(parts);
    let position = titles(&found)
        .iter()
        .position(|own| *own == title)
        .unwrap_or_else(|| panic!("{:?}\n{}", titles(&found), words(&found)));
    let fix = &found.fixes[position];
    assert!(fix.verified && !fix.partial, "{title}");
    match in_command {
        Some(part) => assert!(fix.command.as_ref().is_some_and(|own| own.contains(part)), "{:?}", fix.command),
        None => assert_eq!(fix.command, None),
    }
    let fixed = Session::from_text(&parts.concat()).fixed_text(&whole(), position).unwrap();
    assert_eq!(first(&fixed, &whole()).outcome, Outcome::ScaleUp, "{fixed}");
}

#[test]
fn a_fix_changes_the_pool_just_enough() {
    let member = || node("ip-1", "eu-west-1a", "karpenter.sh/nodepool: general");
    let limited = [member(), pool("general", "limits: {cpu: 10},", "", &[M5]), deployment(4, "3", "")];
    assert_fix(&limited, "Raise the `cpu` limit of NodePool `general` from 10 to 18", Some("/spec/limits/cpu"));
    assert!(titles(&answer(&limited)).iter().all(|title| !title.starts_with("Add ")));
    let small = pool("general", "", "", &["{key: node.kubernetes.io/instance-type, operator: In, values: [m5.large]}"]);
    assert_fix(
        &[member(), small, deployment(1, "6", "")],
        "Allow `node.kubernetes.io/instance-type=m5.2xlarge` in NodePool `general`",
        Some("m5.2xlarge"),
    );
    let bounded = pool("general", "", "", &[M5, "{key: karpenter.k8s.aws/instance-cpu, operator: Lt, values: ['5']}"]);
    assert_fix(
        &[member(), bounded, deployment(1, "6", "")],
        "Allow `karpenter.k8s.aws/instance-cpu=8` in NodePool `general`",
        Some(r#"["9"]"#),
    );
    let fixed_size = [member(), pool("general", "replicas: 1,", "", &[M5]), deployment(3, "1500m", "")];
    assert_fix(&fixed_size, "Raise the `replicas` of NodePool `general` from 1 to 3", Some("/spec/replicas"));
}

#[test]
fn no_command_makes_karpenter_replace_nodes() {
    let (title, selects) = (
        "Give the nodes of NodePool `general` the label `team=search`",
        deployment(1, "3", "nodeSelector: {team: search},"),
    );
    assert_fix(&[core(), pool("general", "", "", &[M5]), selects.clone()], title, Some("requirements/-"));
    let found = answer(&[
        node("ip-1", "eu-west-1a", "karpenter.sh/nodepool: general"),
        pool("general", "", "", &[M5]),
        selects,
    ]);
    assert!(found.fixes.iter().all(|fix| fix.command.as_ref().is_none_or(|command| !command.contains("nodepool"))));
    let amd = pool("general", "", "", &["{key: kubernetes.io/arch, operator: In, values: [amd64]}"]);
    let found = answer(&[core(), amd, deployment(1, "3", "nodeSelector: {kubernetes.io/arch: arm64},")]);
    assert!(titles(&found).iter().all(|title| !title.contains("NodePool")));
}

#[test]
fn a_node_group_grows_up_to_its_maximum() {
    let with = |status: String| [core(), status, deployment(3, "1500m", "")];
    assert_eq!(launched(&answer(&with(group_status(1, 3, "NoActivity")))), ["2 eks-core-4ac7 m5.large"]);
    let full = with(group_status(1, 2, "NoActivity"));
    assert_fix(&full, "Raise the maximum size of node group `eks-core-4ac7` from 2 to 3", None);
    let on_the_way = group_status(3, 3, "InProgress").replace("minSize: 1", "nodeCounts: {registered: {total: 1}}");
    assert_eq!(answer(&with(on_the_way)).outcome, Outcome::ScaleUp);
    let waiting = answer(&with(group_status(1, 3, "Backoff")));
    assert_eq!(waiting.outcome, Outcome::Unschedulable);
    assert!(words(&waiting).contains("backoff") && titles(&waiting).iter().all(|title| !title.starts_with("Add ")));
    let flags = "---\napiVersion: v1\nkind: Pod\nmetadata:\n  name: cluster-autoscaler-x\n  namespace: kube-system\n  uid: u\nspec:\n  nodeName: core-1\n  containers:\n  - name: c\n    command:\n    - ./cluster-autoscaler\n    - --cores-total\n    - '0:4'\n";
    assert!(words(&answer(&with(group_status(1, 3, "NoActivity") + flags))).contains("--cores-total"));
}

#[test]
fn no_fix_gives_a_pool_another_architecture_or_a_label_for_devices() {
    let changes_pool = |selector: &str| {
        let found = answer(&[
            core(),
            pool("general", "", "", &[M5]),
            replica(1, "3", &format!("nodeSelector: {{{selector}}},")),
        ]);
        titles(&found).iter().any(|title| title.contains("NodePool"))
    };
    let family = |own: &str| format!("karpenter.k8s.aws/instance-family: {own}");
    let selectors = [family("m6i"), family("m7g"), "team: ml".into(), "nvidia.com/gpu.present: 'true'".into()];
    assert_eq!(selectors.map(|own| changes_pool(&own)), [true, false, true, false]);
}

#[test]
fn the_command_for_a_limit_fails_if_the_pool_has_changed() {
    let full = pool("general", "limits: {cpu: 2},", "", &[M5]).replace(LIVE, &format!("{LIVE}, generation: 7"));
    let found = answer(&[core(), full, replica(1, "3", "")]);
    let command =
        found.fixes.iter().filter_map(|fix| fix.command.as_ref()).find(|own| own.contains("nodepools")).unwrap();
    assert!(command.contains(r#"[{"op":"test","path":"/metadata/generation","value":7},"#), "{command}");
}
