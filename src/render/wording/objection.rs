//! What an autoscaler's own refusal means, and what to change.

use super::listed;
use super::pools::total_flag;
use crate::model::*;
use crate::quote::code;

/// Beyond this many, the message itself has to do.
const MOST_OBJECTIONS: usize = 4;

pub fn objections(event: &Event) -> Vec<String> {
    let mut all: Vec<_> = event.objections.iter().collect();
    // A pool that is only full is the one that was meant for the pod, and one with a taint or other labels is meant for others.
    all.sort_by_key(|own| match own.ground {
        _ if own.ground.is_a_limit() && !own.pool.is_empty() => 0,
        Ground::Taint(_) => 3,
        Ground::UndefinedLabel(_) | Ground::Contradiction { is_of_a_volume: false, .. } => 2,
        _ => 1,
    });
    all.into_iter().take(MOST_OBJECTIONS).flat_map(|own| [cause(own), remedy(&own.ground)]).collect()
}

/// `{"cpu":"2","pods":"5"}` as "2 of `cpu`".
fn totals(json: &str) -> String {
    let pairs = json.trim_matches(['{', '}']).split(',').filter_map(|pair| pair.split_once(':'));
    let pairs = pairs.map(|(resource, amount)| (resource.trim_matches('"'), amount.trim_matches('"')));
    listed(
        pairs.filter(|own| own.0 != "pods").map(|(resource, amount)| format!("{} of {}", code(amount), code(resource))),
    )
}

fn cause(Objection { pool, ground }: &Objection) -> String {
    use Ground::*;
    let named =
        |kind: &str, otherwise: &str| if pool.is_empty() { otherwise.into() } else { format!("{kind} {}", code(pool)) };
    let (own, group) = (named("NodePool", "the NodePool"), named("node group", "a node group"));
    match ground {
        NoPools => "Karpenter has no NodePool that it can use".into(),
        Taint(taint) if taint.is_empty() => format!("{own} has a taint that the pod does not tolerate"),
        Taint(taint) => format!("{own} has the taint {}", code(taint)),
        UndefinedLabel(key) => format!("the pod selects the label {}, which {own} does not define", code(key)),
        Contradiction { wanted, .. } if wanted.is_empty() => {
            format!("the `requirements` of {own} contradict what the pod selects")
        }
        Contradiction { wanted, allowed, is_of_a_volume } => {
            let who = if *is_of_a_volume { "the pod's volume" } else { "the pod" };
            format!("{who} needs {}, and {own} allows only {}", code(wanted), code(allowed))
        }
        NoTypeAtAll => format!("the `requirements` of {own} leave no instance type, whatever the pod asks for"),
        NoTypeMeets => format!("no instance type meets both the `requirements` of {own} and the pod's selectors"),
        TooSmall(total) => {
            let total = if total.is_empty() { String::new() } else { format!(", which request {}", totals(total)) };
            format!("no instance type that {own} allows holds the pod and the DaemonSet pods{total}")
        }
        NoTypeSuits => format!("no instance type both meets the `requirements` of {own} and the pod's selectors, and is large enough"),
        NoOffering(rules) if rules.is_empty() => {
            format!("none of the instance types of {own} is on offer in its zones and capacity types")
        }
        NoOffering(rules) => {
            format!("none of the instance types of {own} is on offer with {}", listed(rules.iter().map(code)))
        }
        UnusableClaim(true) => "Karpenter ignores the pod, because the provisioner of its PVC is not supported".into(),
        UnusableClaim(false) => {
            "Karpenter ignores the pod, because one of its PVCs, or the PV or StorageClass of that, is missing or cannot be used".into()
        }
        MinValues => format!("too few instance types are left for the `minValues` of {own}"),
        Limits => format!("any new node would take {own} past its `spec.limits`, which count whole nodes"),
        NodeLimit => format!("{own} has as many nodes as its `spec.limits.nodes` allows"),
        Topology(reason, key) => {
            let key = if key.is_empty() { String::new() } else { format!(" on {}", code(key)) };
            match reason {
                Reason::PodAffinity => format!(
                    "a new node of {own} would not meet the pod's affinity{key}, since the pods that it must be near are elsewhere or do not run"
                ),
                Reason::Spread => format!("{own} cannot launch in a domain that the pod's spread{key} allows"),
                _ => format!("{own} can launch only in domains that the pod's anti-affinity{key} rules out"),
            }
        }
        AtMaximum => format!("{group} is at its maximum size, so the autoscaler did not try the pod on it"),
        Backoff => format!("{group} is in backoff, because an earlier scale-up failed"),
        NotReady => format!("{group} is not ready for a scale-up, as when too many of its nodes are not ready"),
        ClusterLimit(resources) => {
            format!("the whole cluster has reached the autoscaler's limit on {}", listed(resources.iter().map(code)))
        }
    }
}

fn remedy(ground: &Ground) -> String {
    use Ground::*;
    match ground {
        NoPools => "Create one, or see why the present ones are not `Ready`.",
        Taint(_) => "If the pod belongs there, add a toleration.",
        UndefinedLabel(_) => {
            "Add it to the pool's `spec.template.metadata.labels` or `requirements`, or remove it from the pod."
        }
        Contradiction { is_of_a_volume: true, .. } => {
            "A volume cannot move, so add its zone to the pool's `requirements` and a subnet there to its NodeClass."
        }
        Contradiction { .. } => "Widen the pool's `requirements`, or change the pod's selector.",
        NoTypeAtAll => {
            "Look for two that contradict each other, or for a type, zone or capacity type that its NodeClass does not offer."
        }
        NoTypeMeets => "Widen one of them.",
        TooSmall(_) => "Allow larger types in its `requirements`, or request less.",
        NoTypeSuits => "Allow more types in its `requirements`, and check that its subnets are in zones that offer them.",
        NoOffering(_) => "Allow more zones, capacity types or instance types in its `requirements`.",
        UnusableClaim(true) => "With EKS Auto Mode, the StorageClass must name `ebs.csi.eks.amazonaws.com`.",
        MinValues => "Lower that, or allow more types.",
        Limits | NodeLimit => "Raise the limit.",
        Topology(Reason::PodAffinity, _) | UnusableClaim(false) | NotReady => "",
        Topology(Reason::Spread, _) => "Let a pool launch in every domain, or loosen the constraint.",
        Topology(..) => "Let it launch in more, or loosen the rule.",
        AtMaximum => "If that is the pod's group, raise the maximum.",
        Backoff => "The autoscaler's log says why.",
        ClusterLimit(resources) => {
            let flags = listed(resources.iter().map(|own| total_flag(own).to_owned()));
            return format!("Raise {flags}, or the provider's setting for it.");
        }
    }
    .into()
}
