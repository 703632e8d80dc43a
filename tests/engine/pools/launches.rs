//! What autoscalers launch, and what stops them.

use super::*;

#[test]
fn replicas_share_the_smallest_node_that_holds_them() {
    let alone = answer(&[core(), pool("general", "", "", &[M5]), deployment(1, "3", "")]);
    assert_eq!((alone.outcome, launched(&alone)), (Outcome::ScaleUp, vec!["1 general m5.xlarge".into()]));
    let together = answer(&[core(), pool("general", "limits: {nodes: 1},", "", &[M5]), deployment(5, "3", "")]);
    assert_eq!((together.outcome, launched(&together)), (Outcome::ScaleUp, vec!["1 general m5.4xlarge".into()]));
    let pending = answer(&[core(), pool("general", "", "", &[M5]), replica(1, "3", ""), replica(2, "3", "")]);
    assert_eq!((pending.fails, launched(&pending)), (false, vec!["1 general m5.2xlarge".into()]));
}

#[test]
fn an_outdated_type_goes_before_a_larger_one_but_not_before_its_successor() {
    let launch = |types: &str| {
        let rule = format!("{{key: node.kubernetes.io/instance-type, operator: In, values: [{types}]}}");
        let all = answer(&[core(), pool("general", "", "", &[&rule]), deployment(2, "1500m", "")]).launched;
        all[0].instance_type.clone().unwrap()
    };
    assert_eq!([launch("t2.large, m5.2xlarge"), launch("c4.large, m5.large")], ["t2.large", "m5.large"]);
}

#[test]
fn many_replicas_are_packed_in_one_round() {
    let found = answer(&[core(), pool("general", "limits: {nodes: 1},", "", &[M5]), deployment(40, "2", "")]);
    assert_eq!((found.outcome, launched(&found)), (Outcome::ScaleUp, vec!["1 general m5.24xlarge".into()]));
}

#[test]
fn a_described_pool_is_read_like_its_manifest() {
    let described = read("tests/data/pools/described-node-pool.txt");
    let with = |fields: &str| answer(&[described.clone(), core(), deployment(1, "3", fields)]);
    let tolerates = "tolerations: [{key: example.org/batch, operator: Exists}], nodeSelector: {node-type: worker},";
    assert_eq!(launched(&with(tolerates)), ["1 batch m5.xlarge"]);
    assert!(words(&with("")).contains("example.org/batch=true:NoSchedule"));
    assert!(
        words(&answer(&[described.clone(), core(), deployment(1, "40", tolerates)])).contains("limit on `cpu` is 32")
    );
}

#[test]
fn the_autoscalers_status_is_read_outside_its_config_map() {
    let text = "Cluster-wide:\n  Health:      Healthy (ready=1 unready=0)\n\nNodeGroups:\n  Name:        eks-core-4ac7\n  Health:      Healthy (ready=1 cloudProviderTarget=1 (minSize=1, maxSize=1))\n  ScaleUp:     NoActivity (ready=1 cloudProviderTarget=1)\n";
    let yaml = "autoscalerStatus: Running\nclusterWide:\n  health:\n    status: Healthy\nnodeGroups:\n- name: eks-core-4ac7\n  health:\n    status: Healthy\n    cloudProviderTarget: 1\n    maxSize: 1\n";
    let described = "Name:         cluster-autoscaler-status\nNamespace:    kube-system\nLabels:       <none>\nAnnotations:  <none>\n\nData\n====\nstatus:\n----\n";
    for status in [text.to_owned(), yaml.into(), format!("{described}{text}"), format!("{described}{yaml}")] {
        let found = answer(&[status.clone(), core(), deployment(1, "1500m", "").replace("replicas: 1", "replicas: 2")]);
        assert!(words(&found).contains("maximum size of 1 node"), "{status}\n{}", words(&found));
    }
}

#[test]
fn a_new_node_gets_the_daemons_of_a_set_that_is_not_shown() {
    let daemon = |nth: usize| {
        let pod = replica(nth, "400m", &format!("nodeName: ip-{nth},"));
        pod.replace("ReplicaSet", "DaemonSet").replace("web-7d9f8c6b5d", "agent").replace("app: web", "app: agent")
    };
    let member = |nth: usize| node(&format!("ip-{nth}"), "eu-west-1a", "karpenter.sh/nodepool: general") + &daemon(nth);
    let cluster = [member(1), member(2), pool("general", "", "", &[M5]), replica(1, "1800m", "nodeName: ip-1,")];
    let drained = simulate(&cluster, Operation { drain: vec!["ip-1".into()], ..Operation::default() });
    assert_eq!((drained.status, drained.launched[0].instance_type.as_deref()), (Status::Fine, Some("m5.xlarge")));
}

#[test]
fn the_heaviest_pool_wins_unless_the_pod_prefers_another() {
    let pools = [core(), pool("heavy", "weight: 50,", "", &[M5]), pool("light", "", "", &[M5])].concat();
    assert_eq!(launched(&answer(&[pools.clone(), deployment(1, "3", "")])), ["1 heavy m5.xlarge"]);
    let preference = "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: karpenter.sh/nodepool, operator: In, values: [light]}]}}]}},";
    assert_eq!(launched(&answer(&[pools, deployment(1, "3", preference)])), ["1 light m5.xlarge"]);
}

#[test]
fn a_spread_reaches_zones_that_have_no_node_yet() {
    let spread = format!(
        "topologySpreadConstraints: [{{maxSkew: 1, topologyKey: {ZONE}, whenUnsatisfiable: DoNotSchedule, labelSelector: {{matchLabels: {{app: web}}}}}}],"
    );
    let found = answer(&[core(), pool("general", "", "", &[M5, THREE_ZONES]), deployment(6, "3", &spread)]);
    assert_eq!(launched(&found), ["a", "b", "c"].map(|zone| format!("1 general m5.2xlarge eu-west-1{zone}")));
}

#[test]
fn anti_affinity_takes_a_node_each_and_ends_with_the_zones() {
    let apart = |key: &str| {
        format!(
            "affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: [{{topologyKey: {key}, labelSelector: {{matchLabels: {{app: web}}}}}}]}}}},"
        )
    };
    let with = |rules: &[&str], key| answer(&[core(), pool("general", "", "", rules), deployment(4, "1", &apart(key))]);
    assert_eq!(launched(&with(&[M5], "kubernetes.io/hostname")), ["3 general m5.large"]);
    assert_eq!(with(&[M5, THREE_ZONES], ZONE).outcome, Outcome::Unschedulable);
    assert_eq!(with(&[M5], ZONE).outcome, Outcome::Unknown);
}

#[test]
fn a_start_up_taint_needs_no_toleration() {
    let found = answer(&[
        core(),
        pool("general", "", "startupTaints: [{key: example.org/agent-not-ready, effect: NoExecute}],", &[M5]),
        deployment(1, "3", ""),
    ]);
    assert_eq!(found.outcome, Outcome::ScaleUp);
    assert!(words(&found).contains("example.org/agent-not-ready"));
}

#[test]
fn what_the_input_does_not_show_is_not_guessed() {
    let outcome = |rule: &str, fields: &str| {
        answer(&[core(), pool("general", "", "", &[rule]), deployment(1, "3", fields)]).outcome
    };
    assert_eq!(outcome(M5, &format!("nodeSelector: {{{ZONE}: eu-west-1b}},")), Outcome::Unknown);
    assert_eq!(
        outcome("{key: node.kubernetes.io/instance-type, operator: In, values: [m5.large, m99z.huge]}", ""),
        Outcome::Unknown
    );
    assert_eq!(outcome(M5, "nodeSelector: {karpenter.sh/capacity-type: reserved},"), Outcome::Unknown);
}

fn class(spec: &str) -> String {
    format!(
        "---\napiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata: {{name: default}}\nspec: {{{spec}}}\n"
    )
}

#[test]
fn the_node_class_decides_the_disk_the_system_and_what_is_reserved() {
    let disks = "blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 200Gi}}, {deviceName: /dev/xvdb, ebs: {volumeSize: 20Gi}}]";
    let writes = |size: &str| deployment(1, "1", "").replace("memory: 1Gi", &format!("ephemeral-storage: {size}"));
    let with = |spec: &str, rule: &str, workload: String| {
        answer(&[core(), class(spec), pool("general", "", "", &[rule]), workload])
    };
    assert_eq!(with(&format!("amiFamily: AL2023, {disks}"), M5, writes("100Gi")).outcome, Outcome::ScaleUp);
    assert_eq!(with(&format!("amiFamily: Bottlerocket, {disks}"), M5, writes("100Gi")).outcome, Outcome::Unschedulable);
    let local = with("instanceStorePolicy: RAID0", &M5.replace("m5", "m6id"), writes("300Gi"));
    assert_eq!(launched(&local), ["1 general m6id.2xlarge"]);
    let reserving = with("kubelet: {systemReserved: {cpu: 500m}}", M5, deployment(1, "3500m", ""));
    assert_eq!(launched(&reserving), ["1 general m5.2xlarge"]);
    let windows = || deployment(1, "3", "nodeSelector: {kubernetes.io/os: windows},");
    let outcome = |alias: &str| with(&format!("amiSelectorTerms: [{{alias: {alias}@latest}}]"), M5, windows()).outcome;
    assert_eq!([outcome("windows2022"), outcome("al2023")], [Outcome::ScaleUp, Outcome::Unschedulable]);
}

#[test]
fn karpenter_takes_the_terms_in_turn_and_ignores_a_pod_that_selects_its_own_labels() {
    let team = |own: &str| format!("{{key: team, operator: In, values: [{own}]}}");
    let terms = format!(
        "requiredDuringSchedulingIgnoredDuringExecution: {{nodeSelectorTerms: [{{matchExpressions: [{}]}}, {{matchExpressions: [{}]}}]}}",
        team("a"),
        team("b")
    );
    let either = |more: &str| deployment(1, "3", &format!("affinity: {{nodeAffinity: {{{terms}{more}}}}},"));
    let (first, second) =
        (pool("first", "", "", &[M5, &team("a")]), pool("second", "weight: 100,", "", &[M5, &team("b")]));
    assert_eq!(launched(&answer(&[core(), first.clone(), second, either("")])), ["1 first m5.xlarge"]);
    let prefers = ", preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: disk, operator: Exists}]}}]";
    assert!(words(&answer(&[core(), first, either(prefers)])).contains("only for the last"));
    let by_class = deployment(1, "3", "nodeSelector: {karpenter.k8s.aws/ec2nodeclass: default},");
    assert!(words(&answer(&[core(), pool("general", "", "", &[M5]), by_class])).contains("ignores any pod"));
}

#[test]
fn a_daemon_set_counts_if_any_node_of_the_pool_could_run_it() {
    let on = |kind: &str| format!("nodeSelector: {{karpenter.sh/capacity-type: {kind}}},");
    let daemons = deployment(1, "500m", &on("spot"))
        .replace("Deployment", "DaemonSet")
        .replace("replicas: 1, ", "")
        .replace("web", "agent");
    let text = [core(), pool("general", "", "", &[M5]), daemons, deployment(1, "1600m", &on("on-demand"))].concat();
    assert_eq!(launched(&first(&text, &Question { pod: Some("shop/web".into()), ..whole() })), ["1 general m5.xlarge"]);
}

#[test]
fn a_node_on_its_way_or_on_its_way_out_leaves_room_under_the_limit() {
    let full = pool("general", "limits: {cpu: 4},", "", &[M5]);
    let claim = "---\napiVersion: karpenter.sh/v1\nkind: NodeClaim\nmetadata: {name: general-x7k2p, labels: {karpenter.sh/nodepool: general}}\nstatus: {capacity: {cpu: 4}}\n";
    let counted = full.clone() + "status: {resources: {cpu: 4}}\n";
    let member = node("ip-1", "eu-west-1a", "karpenter.sh/nodepool: general");
    let leaving = member.clone() + "spec: {taints: [{key: karpenter.sh/disrupted, effect: NoSchedule}]}\n";
    let all = [counted.clone(), counted + claim, full.clone() + &member, full + &leaving];
    let outcomes = all.map(|own| answer(&[core(), own, replica(1, "3", "")]).outcome);
    assert_eq!(outcomes, [Outcome::Unschedulable, Outcome::ScaleUp, Outcome::Unschedulable, Outcome::ScaleUp]);
}

#[test]
fn a_copied_node_keeps_all_taints_but_the_passing_ones() {
    let outcome = |key: &str| {
        let tainted = core() + &format!("spec: {{taints: [{{key: {key}, effect: NoSchedule}}]}}\n");
        answer(&[tainted, group_status(1, 3, "NoActivity"), replica(1, "1", "")]).outcome
    };
    assert_eq!(outcome("node.kubernetes.io/lifecycle"), Outcome::Unschedulable);
    assert_eq!(outcome("status-taint.cluster-autoscaler.kubernetes.io/busy"), Outcome::ScaleUp);
}

#[test]
fn the_autoscalers_own_word_beats_the_rules() {
    let said = |message: &str| {
        format!(
            "---\napiVersion: v1\nkind: Event\ninvolvedObject: {{kind: Pod, namespace: shop, name: web-7d9f8c6b5d-1}}\nmessage: '{message}'\n"
        )
    };
    let outcome = |event: String| answer(&[core(), pool("general", "", "", &[M5]), replica(1, "3", ""), event]).outcome;
    assert_eq!(
        outcome(said("Failed to schedule pod, no instance type has the required offering")),
        Outcome::Unschedulable
    );
    assert_eq!(outcome(said("Pod should schedule on: nodeclaim/general-x7k2p")), Outcome::ScaleUp);
    let full = [core(), pool("general", "limits: {cpu: 2},", "", &[M5]), replica(1, "3", "")].concat();
    assert_eq!(answer(&[full, said("Pod should schedule on: nodeclaim/general-x7k2p")]).outcome, Outcome::Unknown);
    let claim = "---\napiVersion: karpenter.sh/v1\nkind: NodeClaim\nmetadata: {name: general-x7k2p}\nstatus: {conditions: [{type: Launched, status: Unknown, reason: VCPULimitExceeded, message: 'creating instance, VcpuLimitExceeded: over the limit'}]}\n";
    assert_eq!(outcome(claim.into()), Outcome::Unschedulable);
}

#[test]
fn a_drain_and_an_outage_say_what_is_launched() {
    let cluster = |spec: &str, fields: &str| {
        let on =
            |zone: &str| node(&format!("ip-{zone}"), &format!("eu-west-1{zone}"), "karpenter.sh/nodepool: general");
        let running = |nth, zone: &str| {
            replica(nth, "1500m", &format!("nodeName: ip-{zone}, {}", if nth == 1 { fields } else { "" }))
        };
        vec![on("a"), on("b"), pool("general", spec, "", &[M5, THREE_ZONES]), running(1, "a"), running(2, "b")]
    };
    let drain = || Operation { drain: vec!["ip-a".into()], ..Operation::default() };
    let drained = simulate(&cluster("", ""), drain());
    assert_eq!((drained.status, drained.launched.len(), drained.launched[0].count), (Status::Fine, 1, 1));
    assert!(drained.steps.iter().any(|step| step.what == "launched"));
    let limited = simulate(&cluster("limits: {cpu: 4},", ""), drain());
    assert_eq!(limited.status, Status::Stuck);
    assert!(limited.workloads[0].fixes.iter().any(|fix| fix.title.contains("limit of NodePool") && fix.verified));
    let mut tied = cluster("", &format!("nodeSelector: {{{ZONE}: eu-west-1a}},"));
    tied.pop();
    let lose = |nodes: &str| simulate(&tied, Operation { lose: vec![nodes.into()], ..Operation::default() }).status;
    assert_eq!([lose("ip-a"), lose(&format!("{ZONE}=eu-west-1a"))], [Status::Fine, Status::Stuck]);
}

#[test]
fn karpenter_spreads_over_a_lost_zone_too() {
    let spread = format!(
        "topologySpreadConstraints: [{{maxSkew: 1, topologyKey: {ZONE}, whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honor, labelSelector: {{matchLabels: {{app: web}}}}}}],"
    );
    let zone = |(nth, zone): (usize, &str)| {
        node(&format!("ip-{zone}"), &format!("eu-west-1{zone}"), "karpenter.sh/nodepool: general")
            + &replica(nth, "1500m", &format!("nodeName: ip-{zone}, {spread}"))
    };
    let cluster =
        [["a", "b", "c"].into_iter().enumerate().map(zone).collect(), pool("general", "", "", &[M5, THREE_ZONES])];
    let lost = simulate(&cluster, Operation { lose: vec![format!("{ZONE}=eu-west-1c")], ..Operation::default() });
    assert_eq!((lost.status, lost.launched.len()), (Status::Stuck, 0));
}

#[test]
fn a_pool_that_asks_for_what_no_machine_has_launches_nothing() {
    let rules = [
        "{key: karpenter.sh/capacity-type, operator: In, values: [ondemand]}",
        "{key: kubernetes.io/os, operator: In, values: [plan9]}",
        "{key: team, operator: In, values: [a, b], minValues: 2}",
    ];
    for rule in rules {
        let found = answer(&[core(), pool("general", "", "", &[M5, rule]), deployment(1, "3", "")]);
        assert_eq!(found.outcome, Outcome::Unschedulable, "{rule}");
        assert!(rule.contains("minValues") || words(&found).contains("and the only values are"), "{}", words(&found));
    }
}

#[test]
fn auto_mode_serves_only_its_own_ebs_driver() {
    let auto = pool("own", "", "", &[])
        .replace("group: karpenter.k8s.aws, kind: EC2NodeClass", "group: eks.amazonaws.com, kind: NodeClass");
    let outcome = |driver: &str| {
        let class = format!(
            "---\napiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: {{name: gp}}\nprovisioner: {driver}\nvolumeBindingMode: WaitForFirstConsumer\n"
        );
        let claim = "---\napiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data, namespace: shop}\nspec: {storageClassName: gp, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n";
        let pod = replica(1, "3", "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}],");
        answer(&[core(), auto.clone(), class, claim.into(), pod]).outcome
    };
    let outcomes = ["ebs.csi.eks.amazonaws.com", "ebs.csi.aws.com", "kubernetes.io/aws-ebs"].map(outcome);
    assert_eq!(outcomes, [Outcome::ScaleUp, Outcome::Unschedulable, Outcome::Unschedulable]);
}

fn live_class(name: &str, fields: &str) -> String {
    format!("---\napiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata: {{name: {name}, {LIVE}}}\n{fields}\n")
}

#[test]
fn the_node_class_has_a_say_also_through_a_link() {
    let (draft, arm) = (pool("general", "", "", &[]).replace(LIVE, ""), "nodeSelector: {kubernetes.io/arch: arm64},");
    let image = |arch: &str| {
        format!("status: {{amis: [{{requirements: [{{key: kubernetes.io/arch, operator: In, values: [{arch}]}}]}}]}}")
    };
    for (class, outcome) in [
        (live_class("default", &image("arm64")), Outcome::ScaleUp),
        (live_class("default", &image("amd64")), Outcome::Unschedulable),
        (live_class("default", "status: {conditions: [{type: Ready, status: 'False'}]}"), Outcome::Unschedulable),
        (live_class("other", ""), Outcome::Unknown),
    ] {
        let text = [core(), draft.clone(), class, replica(1, "3", arm)].concat();
        let link =
            Session::from_text(&text).share(&whole(), &LinkOptions { anonymise: true, ..LinkOptions::default() });
        let opened = open_link(&link.unwrap().link).unwrap().unwrap();
        assert_eq!(
            [first(&text, &whole()).outcome, first(&opened.text, &opened.question).outcome],
            [outcome; 2],
            "{text}"
        );
    }
}

#[test]
fn what_the_kubelet_keeps_counts_against_the_largest_type() {
    let only = pool("general", "", "", &["{key: node.kubernetes.io/instance-type, operator: In, values: [m5.xlarge]}"]);
    let launches = |kubelet: &str, replicas: usize, cpu: &str| {
        let class = live_class("default", &format!("spec: {{kubelet: {{{kubelet}}}}}"));
        answer(&[only.clone(), class, deployment(replicas, cpu, "")])
            .launched
            .iter()
            .map(|own| own.count)
            .sum::<usize>()
    };
    assert_eq!([launches("", 1, "3500m"), launches("kubeReserved: {cpu: 1}", 1, "3500m")], [1, 0]);
    assert_eq!([launches("", 8, "100m"), launches("podsPerCore: 1", 8, "100m")], [1, 2]);
    assert_eq!(launches("evictionHard: {memory.available: 50%}", 8, "100m"), 2);
}

#[test]
fn a_node_group_is_copied_from_a_sound_node_without_its_flagged_taints() {
    let second = |from: &str, to: &str| core().replace("core-1", "core-2").replace(from, to);
    let gpu = second("memory: 6900Mi,", "memory: 6900Mi, nvidia.com/gpu: 1,");
    let wants_gpu = deployment(2, "100m", "").replace("1Gi}", "1Gi}, limits: {nvidia.com/gpu: 1}");
    assert_eq!(answer(&[core(), gpu, group_status(2, 3, "NoActivity"), wants_gpu]).outcome, Outcome::ScaleUp);
    let tainted = second("\nstatus:", "\nspec: {taints: [{key: warming, effect: NoSchedule}]}\nstatus:");
    let outcome = |flag: &str| {
        let own = format!(
            "---\napiVersion: v1\nkind: Pod\nmetadata: {{name: cluster-autoscaler-x, namespace: kube-system, uid: u}}\nspec: {{nodeName: core-2, containers: [{{name: c, command: [./cluster-autoscaler, {flag}]}}]}}\n"
        );
        answer(&[tainted.clone(), own, group_status(1, 3, "NoActivity"), replica(1, "1", "")]).outcome
    };
    assert_eq!(["--v=4", "--status-taint=warming"].map(outcome), [Outcome::Unschedulable, Outcome::ScaleUp]);
}

#[test]
fn gke_may_create_a_pool() {
    let outcome = |pool: &str, fields: &str| {
        answer(&[node("gke-1", "a", &format!("cloud.google.com/gke-nodepool: {pool}")), replica(1, "6", fields)])
            .outcome
    };
    let class = "nodeSelector: {cloud.google.com/compute-class: autopilot},";
    let outcomes = [outcome("default", ""), outcome("nap-e2-medium-1x", ""), outcome("default", class)];
    assert_eq!(outcomes, [Outcome::Unschedulable, Outcome::Unknown, Outcome::Unknown]);
}

#[test]
fn auto_mode_launches_no_small_type() {
    let small = pool("small", "", "", &["{key: node.kubernetes.io/instance-type, operator: In, values: [t3.small]}"]);
    let auto =
        small.replace("group: karpenter.k8s.aws, kind: EC2NodeClass", "group: eks.amazonaws.com, kind: NodeClass");
    assert_eq!(
        [small, auto].map(|own| answer(&[own, deployment(1, "100m", "")]).outcome),
        [Outcome::ScaleUp, Outcome::Unschedulable]
    );
}

#[test]
fn a_link_gives_the_same_answer_with_or_without_names() {
    let cases = entries("tests/data/cases/pools").into_iter().map(|file| {
        let case: serde_yaml::Value = serde_yaml::from_str(&read(&file)).unwrap();
        (
            case["input"].as_str().unwrap().to_owned(),
            Question { complete: case.get("flags").is_some(), ..Question::default() },
        )
    });
    let grown = [core(), group_status(1, 3, "NoActivity"), deployment(3, "1500m", "")].concat();
    for (text, question) in cases.chain([(grown, whole())]) {
        let gist = |own: Diagnosis| {
            let types: Vec<_> = own.launched.iter().map(|own| (own.count, own.instance_type.clone())).collect();
            (own.outcome, types, own.findings.into_iter().map(|finding| finding.code).collect::<Vec<_>>())
        };
        for anonymise in [false, true] {
            let link = Session::from_text(&text)
                .share(&question, &LinkOptions { anonymise, ..LinkOptions::default() })
                .unwrap()
                .link;
            let opened = open_link(&link).unwrap().unwrap();
            assert_eq!(gist(first(&opened.text, &opened.question)), gist(first(&text, &question)), "{}", opened.text);
            let names = ["eu-west-1", "euw1", "thrifty", "budgeted", "workers", "4ac7", "fleet", "regulated"];
            assert!(!anonymise || names.iter().all(|own| !opened.text.contains(own)), "{}", opened.text);
        }
    }
}
