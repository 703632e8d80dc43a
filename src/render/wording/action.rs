//! What a fix does and what it costs, and what is left to do by hand.

use super::workload::in_zones;
use crate::explain::fix::{Action, Hindrance, Intrusion};
use crate::model::*;
use crate::quote::code;

/// The cost of correcting a slip.
pub const NO_COST: &str = "None, if that is what was meant.";

fn listed<T: std::fmt::Display>(items: impl IntoIterator<Item = T>, between: &str) -> String {
    items.into_iter().map(code).collect::<Vec<_>>().join(between)
}

/// The title and the cost. Links store titles, so a new wording must keep what `Fix::is_titled` goes by.
pub fn describe(action: &Action) -> (String, &'static str) {
    use Action::*;
    const RECREATE: &str = "The claim must be deleted and created again.";
    const PLACEHOLDER: &str = "The PV shown is a `hostPath` placeholder: point it at real storage.";
    const SERVICE: &str = "Clients must reach the pod through a Service instead.";
    match action {
        RemoveGates(gates) => (
            format!("Remove the scheduling gate {}", listed(gates, ", ")),
            "That bypasses whatever set the gate, such as a queue and its quota.",
        ),
        UseScheduler(own) => (
            format!("Use the scheduler {}", code(own)),
            "The pod loses whatever its own scheduler would have done for it.",
        ),
        DropConflictingSelector(own) => (
            format!("Remove {} from the `nodeSelector`", code(own)),
            "The pod then runs on the nodes that its namespace or RuntimeClass selects.",
        ),
        DropPriorityClass(class) => {
            (format!("Remove the PriorityClass {}", code(class)), "The pod gets the default priority.")
        }
        DropMissingRuntime(class) => {
            (format!("Remove the RuntimeClass {}", code(class)), "The pod runs on the default runtime.")
        }
        AllowToleration(own) => (
            format!("Allow the toleration {} in the namespace", code(own)),
            "Every pod in the namespace may then use it.",
        ),
        MatchLimit(resource, own) => (
            format!("Set the {} limit to the request, {}", code(resource), code(own)),
            "The container may then use that much.",
        ),
        LoosenLimitRange(range) => (
            format!("Remove that bound from the LimitRange {}", code(range)),
            "That affects every new pod in the namespace.",
        ),
        KeepWithin { resource, quantity, is_minimum } => (
            format!(
                "Keep each container's {} to at {} {}",
                code(resource),
                if *is_minimum { "least" } else { "most" },
                code(quantity)
            ),
            "The containers get what the namespace allows, not what they asked for.",
        ),
        StateRequests(keys) => (
            format!("Set {} on every container", listed(keys, " and ")),
            "The values shown are a start: set what the containers need.",
        ),
        RaiseQuota(quota, figures) => (
            format!(
                "Raise the ResourceQuota {} to {}",
                code(quota),
                listed(figures.iter().map(|(key, own)| format!("{key}={own}")), " and ")
            ),
            "The namespace can then take more of the cluster.",
        ),
        LowerRequest { resource, from, to } => (
            format!(
                "Lower the {} request from {} to {}",
                code(resource),
                code(resource.quantity(*from)),
                code(resource.quantity(*to))
            ),
            match resource {
                Resource::Cpu => "The pod gets less CPU when its node is busy.",
                Resource::Memory => "A pod that uses more memory than it requests is among the first to be evicted.",
                Resource::EphemeralStorage => {
                    "A pod that uses more disk than it requests is among the first to be evicted."
                }
                _ => "The pod must be able to work with fewer.",
            },
        ),
        RespellRequest { resource, written, meant } => {
            (format!("Write the {} request as {}, not {}", code(resource), code(meant), code(written)), NO_COST)
        }
        StopRequesting { resource, .. } => {
            (format!("Stop requesting {}", code(resource)), "Only if the pod can do its work without.")
        }
        Select { wanted, instead, is_slip } => (
            format!("Select {} instead of {}", code(instead), code(wanted)),
            if *is_slip { NO_COST } else { "The pod runs on a different kind of node than it asked for." },
        ),
        DropSelector { label, is_meant, may_be_imposed } => (
            format!("Remove {} from the `nodeSelector`", code(label)),
            match (is_meant, may_be_imposed) {
                (true, _) => "The pod seems meant for nodes with that label, and may not work on others.",
                (_, true) => {
                    "If the namespace's annotation added that label, it comes back: change the annotation instead."
                }
                _ => "The pod can then run on nodes without that label.",
            },
        ),
        DropNamespaceSelector(label) => (
            format!("Remove {} from the namespace's node selector", code(label)),
            "That affects every new pod in the namespace, and this pod must be created again.",
        ),
        ExemptNamespace(label) => (
            format!("Exempt the namespace from the default selector that probably added {}", code(label)),
            "That affects every new pod in the namespace, and this pod must be created again.",
        ),
        StopUsingRuntime(class) => {
            (format!("Stop using the RuntimeClass {}", code(class)), "The pod loses that runtime's isolation.")
        }
        AllowValue(key, value) => (
            format!("Also allow {} in the node affinity", code(format!("{key}={value}"))),
            "The pod can then run on a different kind of node than it asked for.",
        ),
        DropExpression(own) => (
            format!("Remove {} from the node affinity", code(own)),
            "The pod can then run on nodes that do not match it.",
        ),
        SoftenNodeAffinity => (
            "Make the node affinity preferred instead of required".into(),
            "The pod can then run on nodes that do not match.",
        ),
        LiftProfileAffinity => {
            ("Remove `addedAffinity` from the scheduler's profile".into(), "That affects every pod of that profile.")
        }
        LabelNode(node, labels) => (
            format!("Label {} with {}", code(node), listed(labels, " and ")),
            "Right only if the node really is of that kind. A replaced node loses the label, so set it on its pool too.",
        ),
        Uncordon(nodes) => match nodes.split_first() {
            Some((first, rest @ [_, ..])) => (
                format!("Uncordon {} and {} more such nodes", code(first), rest.len()),
                "Other pods can land there too. Find out first why they were cordoned.",
            ),
            _ => (
                format!("Uncordon {}", listed(nodes, "")),
                "Other pods can land there too. Find out first why it was cordoned.",
            ),
        },
        Tolerate(taint, intrusion) => (
            format!("Tolerate the taint {}", code(taint)),
            match intrusion {
                Intrusion::None => "None, if the pod is meant for the nodes that it selects.",
                Intrusion::OtherWork => "The pod can then use nodes that were set aside for something else.",
                Intrusion::Devices => "The pod then takes room on costly nodes whose devices it does not use.",
                Intrusion::ControlPlane => "The pod then competes with the control plane.",
            },
        ),
        RespellToleration { written, meant } => {
            (format!("Correct the toleration {} to {}", code(written), code(meant)), NO_COST)
        }
        Untaint(node, taint) => match taint.purpose() {
            Purpose::Startup => (
                format!("Get the agent running that lifts {} from {}", code(taint.key), code(node)),
                "None. Removing the taint by hand would leave the node half set up.",
            ),
            Purpose::Unhealthy => (
                format!("Get {} healthy, so that {} is lifted", code(node), code(taint.key)),
                "Removing this taint by hand does not help: the node's conditions and events say what is wrong.",
            ),
            purpose => (
                format!("Remove the taint {} from {}", code(taint), code(node)),
                if purpose == Purpose::ControlPlane {
                    "Workloads then compete with the control plane. Usual only on a single-node or test cluster."
                } else {
                    "Any pod can then land on that node."
                },
            ),
        },
        Move { pods, are_own } => (
            format!("Delete or move {}", listed(pods, ", ")),
            if *are_own {
                "A running replica keeps the old rule until it is replaced, so one has to go first to free its node for the new ones."
            } else {
                "That interrupts other work, and a controller may put the pod back in the same place."
            },
        ),
        SoftenAntiAffinity(key) => (
            format!("Make the anti-affinity on {} preferred instead of required", code(key)),
            "The pods can then end up together, and fail together.",
        ),
        SoftenAffinity => (
            "Make the pod affinity preferred instead of required".into(),
            "The pod can then run far from the pods that it wants to be near.",
        ),
        LookInNamespace(own) => (format!("Look for those pods in the namespace {}", code(own)), NO_COST),
        LeaveHostNetwork => ("Stop using `hostNetwork`".into(), SERVICE),
        DropHostPort(port) => (format!("Remove the `hostPort` {}", code(port)), SERVICE),
        MoveHostPort { from, to } => {
            (format!("Use the `hostPort` {} instead of {}", code(to), code(from)), "Clients must use the new port.")
        }
        SoftenSpread(key) => {
            (format!("Set `ScheduleAnyway` on the spread over {}", code(key)), "Spreading becomes a preference.")
        }
        RaiseSkew { key, skew, .. } => {
            (format!("Raise `maxSkew` over {} to {skew}", code(key)), "The pods are spread less evenly.")
        }
        HonorTaints(key) => (
            format!("Set `nodeTaintsPolicy: Honor` on the spread over {}", code(key)),
            "Nodes that the pod cannot use stop counting. The field needs Kubernetes 1.26 or later.",
        ),
        LowerMinDomains(count) => (format!("Lower `minDomains` to {count}"), "The pods are spread over fewer domains."),
        FreeRollout => (
            "Let the rollout stop an old pod first, with `maxUnavailable: 1` in `strategy.rollingUpdate`".into(),
            "One replica fewer serves while the update runs.",
        ),
        UseEmptyDir(claim) => (
            format!("Use an `emptyDir` instead of the PVC {}", code(claim)),
            "The pod starts without that data, and loses what it writes when it ends.",
        ),
        CreateClaim { id, with_volume } => (
            format!(
                "Create the PVC {} in {}{}",
                code(id.name),
                code(id.namespace),
                if *with_volume { ", with a PV" } else { "" }
            ),
            if *with_volume { PLACEHOLDER } else { "The volume starts empty. Set the size that you need." },
        ),
        Reclass { claim, class } => {
            (format!("Give the PVC {} the StorageClass {}", code(claim), code(class)), RECREATE)
        }
        ShrinkClaim(claim, size) => (format!("Ask for {} in the PVC {}", code(size), code(claim)), RECREATE),
        ProvideVolume { claim, node: None } => (format!("Provide a PV for the PVC {}", code(claim)), PLACEHOLDER),
        ProvideVolume { claim, node: Some(node) } => (
            format!("Provide a PV on {} for the PVC {}", code(node), code(claim)),
            "The PV shown is a `hostPath` placeholder: point it at a real disk. That ties the pod to that node.",
        ),
        DropDevices => (
            "Stop claiming devices".into(),
            "Only if the pod can do its work without. Remove `resources.claims` from its containers too.",
        ),
        UseDeviceClass { claim, class } => {
            (format!("Use the DeviceClass {} in the ResourceClaim {}", code(class), code(claim)), RECREATE)
        }
        AskForOneDevice(claim) => (format!("Ask for one device in the ResourceClaim {}", code(claim)), RECREATE),
        AcceptAnyDevice(claim) => {
            (format!("Accept any device of the class in the ResourceClaim {}", code(claim)), RECREATE)
        }
        ChangePool(pool, change) => super::pools::describe(*pool, change),
        AddNodes { count, like, pool, zones } => {
            let nodes = if *count == 1 { "a node".into() } else { format!("{count} nodes") };
            let kind =
                pool.map_or_else(|| format!("like {}", code(like)), |pool| format!("to the pool {}", code(pool)));
            (format!("Add {nodes} {kind}{}", in_zones(zones)), "A larger bill.")
        }
        AddNewKindOfNode { like, labels } => (
            format!("Add a node like {}, but with {}", code(like), listed(labels, " and ")),
            "A new or changed node pool, and a larger bill.",
        ),
    }
}

pub fn title<'a>(actions: impl Iterator<Item = &'a Action>) -> String {
    let mut titles: Vec<_> = actions.map(|action| describe(action).0).collect();
    titles.iter_mut().skip(1).for_each(|own| own[..1].make_ascii_lowercase());
    match titles.split_last() {
        Some((last, others @ [_, ..])) => format!("{}, and {last}", others.join(", ")),
        _ => titles.concat(),
    }
}

pub fn source(manager: Manager) -> Option<&'static str> {
    match manager {
        Manager::Helm => Some(
            "Make this change in the values of the Helm release. The next `helm upgrade` may undo a change in the cluster.",
        ),
        Manager::ArgoCd => Some(
            "Make this change in Git. Argo CD manages the workload, and its next sync undoes a change in the cluster.",
        ),
        Manager::Flux => Some(
            "Make this change in Git. Flux manages the workload, and may undo a change in the cluster when it next reconciles.",
        ),
        Manager::Operator => None,
    }
}

/// Where to make the change, and why no command does.
pub fn by_hand(hindrance: Hindrance) -> String {
    use Hindrance::*;
    match hindrance {
        NotApplied => "Make the change in your manifest, and apply that.".into(),
        NamespaceNotShown => "Make the change in the pod's workload. The input does not show its name and namespace for certain.".into(),
        OwnerNotShown => "Make the change in whatever creates the pod. The input does not show its owner.".into(),
        Controlled(owner) => format!("Make the change in the {} {}, from which its controller writes the pod.", code(owner.kind), code(owner.name)),
        Operator => "Make the change in the operator's own resource. The operator would undo a change to the workload.".into(),
        OfTheSystem => "Make the change where this system component is installed from. A new template restarts pods that the cluster relies on.".into(),
        Paused => "Make the change in the Deployment, and resume it. While it is paused, no pod gets a new template.".into(),
        StopsAllReplicas => "Make the change in the Deployment when it may be down. With the `Recreate` strategy, all its replicas stop first.".into(),
        Partition(ordinal) => format!("Make the change in the StatefulSet, and lower its `partition`. Pods below ordinal {ordinal} keep the old template."),
        StrategyNotShown => "Make the change in the StatefulSet. Whether that reaches this pod depends on its `updateStrategy`, so paste the StatefulSet too for a command.".into(),
Injected(container) => format!("Make the change where {} is injected, such as in a mesh's annotations. The workload's template does not have that container.", code(container)),
        NotInTemplate => "Make the change in the webhook or policy that adds this to the pod. The workload's template does not have it.".into(),
        MayBeImposed => "Check first that the selector is in the workload's template. If the namespace's annotation adds it, change that instead.".into(),
FieldsNotShown => "Make the change in the manifest. A patch made from this input could miss, or overwrite other fields.".into(),
        Immutable(kind) => format!("Make the change in the manifest. A {kind} cannot take it in place, so check what would be lost before you create it again."),
        RunningPods => "Move the running pods yourself, once you know that they may stop.".into(),
        NewNodes => "Add the nodes through your provider or its autoscaler.".into(),
        DriftsNodes => "Make the change when the pool's nodes may be replaced, or add a second NodePool with the label.".into(),
        NodeGroup => "Raise the maximum at your provider, or in the autoscaler's `--nodes` flag.".into(),
        SampleNodes => "The made-up nodes are in no cluster. Paste your own nodes for a command.".into(),
        NodeState(node) if node.starts_with('(') => "Make the change on the node, which the input does not name.".into(),
        NodeState(node) => format!("Look at the conditions and events of {}.", code(node)),
        Relabel(node, key) => format!("Change the label {} on {} yourself. DaemonSet pods that select its present value would be removed.", code(key), code(node)),
        Storage => "Create the volume on real storage.".into(),
        SchedulerConfig => "Make the change in the scheduler's configuration file, and restart the scheduler.".into(),
    }
}
