//! The read-only commands that an answer may ask for.

use crate::explain::{Case, Cause};
use crate::model::*;
use crate::quote::argument;
use crate::render::Missing;

/// Something to ask the cluster.
#[derive(Clone, Copy, PartialEq)]
pub enum Query {
    Manifest,
    Events,
    OwnerEvents,
    WaitingPods,
    RunningPods,
    Nodes,
    NodeUsage,
    NodeList,
    KubeletLog,
    SchedulerName,
    SchedulerLease,
    Namespace,
    ClusterSelector,
    NamespacePolicies,
    Webhooks,
    ServiceAccounts,
    RuntimeClass(Name),
    Storage,
    ClaimEvents,
    VolumeLimits,
    Devices,
    NodePools,
    NodeClasses,
    NodeGroups,
    AutoscalerLog,
    KarpenterLog,
    Workloads,
    ClusterQueues,
    PodGroups,
    VolcanoQueues,
    VolcanoConfig,
    VolcanoLog,
    VolcanoControllerLog,
    KueueLog,
    PriorityClasses,
    SchedulerLog,
    Attachments,
    SystemPods,
    DevicePlugins,
    Configuration,
    Logs,
}

pub fn ask(case: &Case, query: Query) -> Missing {
    let mut id = case.subject.id;
    if let (Some(Cause::PendingClaim(claim)), true) = (case.causes.first(), id.name.is_empty()) {
        id.namespace = claim.namespace;
    }
    let placeholder = if case.subject.is_pod() { "POD" } else { "NAME" };
    let (space, own) =
        (argument(id.namespace), if id.name.is_empty() { placeholder.into() } else { argument(id.name) });
    let lacks_namespace = id.namespace.is_empty() || id.name.is_empty() && id.namespace == "default";
    let kubectl = if lacks_namespace { "kubectl".into() } else { format!("kubectl -n {space}") };
    let (what, command) = match query {
        Query::Manifest => (
            "Everything that the pod asks for",
            format!("{kubectl} get {} {own} -o yaml", case.subject.kind.to_lowercase()),
        ),
        // kubectl describes every pod whose name starts with the one that it is given.
        Query::Events => ("The pod's events", format!("{kubectl} describe pod {own}")),
        Query::OwnerEvents => {
            let kind = if case.subject.kind == "Deployment" { "ReplicaSet" } else { case.subject.kind };
            ("Whether its pods could be created", format!("{kubectl} describe {} {own}", kind.to_lowercase()))
        }
        Query::WaitingPods => {
            ("The pods that are waiting", "kubectl get pods -A --field-selector status.phase=Pending -o yaml".into())
        }
        Query::NodePools => ("Which nodes Karpenter may launch", "kubectl get nodepools.karpenter.sh -o yaml".into()),
        Query::NodeClasses => {
            let kinds = case.world.cluster.node_pools.iter().filter_map(|pool| pool.class).map(|class| class.kind);
            let kind = kinds
                .into_iter()
                .find(|kind| !kind.is_empty())
                .map_or("ec2nodeclass".into(), |kind| kind.to_lowercase());
            ("The zones and the disk of new nodes", format!("kubectl get {} -o yaml", argument(kind)))
        }
        Query::NodeGroups => (
            "The size and the state of each node group",
            "kubectl -n kube-system get configmap cluster-autoscaler-status -o yaml".into(),
        ),
        Query::AutoscalerLog => (
            "What the autoscaler logged, if you run it yourself",
            "kubectl -n kube-system logs deploy/cluster-autoscaler --tail=500".into(),
        ),
        Query::KarpenterLog => (
            "What Karpenter logged, if it runs in this namespace",
            "kubectl -n kube-system logs -l app.kubernetes.io/name=karpenter --tail=200".into(),
        ),
        Query::RunningPods => ("The running pods", "kubectl get pods -A -o yaml".into()),
        Query::Nodes => ("The nodes' labels, taints and sizes", "kubectl get nodes -o yaml".into()),
        Query::NodeUsage => ("What is already requested on each node", "kubectl describe nodes".into()),
        Query::NodeList => ("Which nodes have joined", "kubectl get nodes -o wide".into()),
        Query::KubeletLog => {
            ("On the missing machine, why its kubelet fails", "journalctl -u kubelet --no-pager | tail -50".into())
        }
        Query::SchedulerName => (
            "Which scheduler the pod asks for",
            format!("{kubectl} get pod {own} -o jsonpath='{{.spec.schedulerName}}'"),
        ),
        Query::SchedulerLease => (
            "Whether the scheduler is alive (it renews its lease every few seconds)",
            if case.served {
                "kubectl -n kube-system get lease kube-scheduler -o yaml"
            } else {
                "kubectl get leases -A"
            }
            .into(),
        ),
        Query::Namespace => ("What the namespace adds to its pods", format!("kubectl get namespace {space} -o yaml")),
        Query::ClusterSelector => {
            ("What the cluster adds otherwise", "kubectl get scheduler.config.openshift.io cluster -o yaml".into())
        }
        Query::NamespacePolicies => (
            "The namespace's quotas, limits and labels",
            format!("kubectl describe namespace {}", if lacks_namespace { "NAMESPACE" } else { &space }),
        ),
        Query::ServiceAccounts => ("Which ServiceAccounts exist", format!("{kubectl} get serviceaccounts")),
        Query::Webhooks => (
            "The webhooks, and the services that they call",
            "kubectl get mutatingwebhookconfigurations,validatingwebhookconfigurations -o yaml".into(),
        ),
        Query::RuntimeClass(class) => {
            ("What the RuntimeClass adds", format!("kubectl get runtimeclass {} -o yaml", argument(class)))
        }
        Query::Storage => ("The PVCs, PVs and StorageClasses", format!("{kubectl} get pvc,pv,storageclass -o yaml")),
        Query::ClaimEvents => ("Why a PVC is not bound", format!("{kubectl} describe pvc")),
        Query::VolumeLimits => {
            ("Each node's volume limit, and what is attached", "kubectl get csinodes,volumeattachments -o yaml".into())
        }
        Query::Workloads => {
            ("Why Kueue has not admitted the Workload", format!("{kubectl} describe workloads.kueue.x-k8s.io"))
        }
        Query::ClusterQueues => {
            ("The queues, their quotas and what is in use", format!("{kubectl} get localqueues,clusterqueues -o yaml"))
        }
        Query::PodGroups => ("What the PodGroup needs, and why it waits", format!("{kubectl} describe podgroups")),
        Query::VolcanoQueues => {
            ("Each Queue's limits, and what is allocated", "kubectl get queues.scheduling.volcano.sh -o yaml".into())
        }
        Query::VolcanoConfig => (
            "Volcano's actions and plugins",
            "kubectl -n volcano-system get configmap volcano-scheduler-configmap -o yaml".into(),
        ),
        Query::VolcanoLog => (
            "What Volcano decided, in full at `-v=4` or more",
            "kubectl -n volcano-system logs deploy/volcano-scheduler --tail=500".into(),
        ),
        Query::VolcanoControllerLog => {
            ("Why pods are not created", "kubectl -n volcano-system logs deploy/volcano-controllers --tail=200".into())
        }
        Query::KueueLog => {
            ("What Kueue decided", "kubectl -n kueue-system logs deploy/kueue-controller-manager --tail=500".into())
        }
        Query::PriorityClasses => ("Which PriorityClasses exist", "kubectl get priorityclasses".into()),
        Query::SchedulerLog => {
            ("What the scheduler logged", "kubectl -n kube-system logs -l component=kube-scheduler --tail=200".into())
        }
        Query::Attachments => {
            ("The PVCs, and which node each volume is attached to", format!("{kubectl} get pvc,volumeattachments"))
        }
        Query::SystemPods => ("Whether the network plugin runs on the node", "kubectl get pods -A -o wide".into()),
        Query::DevicePlugins => ("Whether the device plugin runs on the node", "kubectl get pods -A -o wide".into()),
        Query::Configuration => ("Which Secrets and ConfigMaps exist", format!("{kubectl} get secrets,configmaps")),
        Query::Logs => ("What the containers logged", format!("{kubectl} logs {own} --all-containers --tail=50")),
        Query::Devices => (
            "The device claims and what the drivers offer",
            format!("{kubectl} get resourceclaims,resourceclaimtemplates,deviceclasses,resourceslices -o yaml"),
        ),
    };
    let for_posting = match query {
        Query::WaitingPods => Some("kubectl get events -A --field-selector reason=FailedScheduling".into()),
        Query::RunningPods => Some("kubectl get pods -A -o wide --show-labels".into()),
        _ => None,
    };
    Missing {
        what: format!("{what}:"),
        command,
        for_posting,
        shows_env: matches!(query, Query::Manifest | Query::Events | Query::OwnerEvents),
    }
}
