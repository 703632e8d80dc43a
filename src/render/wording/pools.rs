//! What each pool would do for the pod, and what a fix changes in one.

use super::amount::amount_of;
use super::demand::{label, place_of};
use super::{amount, count, finding, listed, sentence};
use crate::explain::facts::Demand;
use crate::explain::fix::PoolChange;
use crate::explain::scale_up::{Excess, Launch, Need, Obstacle, Refusal, Shortage, Unsure};
use crate::explain::{Case, Cause, Outcome};
use crate::model::*;
use crate::quote::code;
use crate::render::{Finding, Launched};

/// Beyond this many, the pools that refuse are only counted.
const MOST_POOLS: usize = 6;

pub fn pool_name(pool: Pool) -> String {
    match pool {
        Pool::NodePool(own) if own.is_empty() => "the NodePool".into(),
        Pool::NodePool(own) => format!("NodePool {}", code(own)),
        Pool::NodeGroup(own) => format!("node group {}", code(own)),
    }
}

fn pod_name(case: &Case) -> String {
    if case.subject.id.name.is_empty() { "the pod".into() } else { code(case.subject.id.name) }
}

fn place(cluster: &Cluster, pool: Pool) -> Place {
    let found = match pool {
        Pool::NodePool(own) => cluster.node_pools.iter().find(|pool| pool.name() == own).map(|pool| pool.meta.at),
        Pool::NodeGroup(own) => cluster.node_groups.iter().find(|group| group.name == own).map(|group| group.at),
    };
    found.unwrap_or_default().first_line()
}

/// Like nodes together, in the order of their launch.
pub fn launched(launches: &[Launch]) -> Vec<Launched> {
    let mut all = Vec::<Launched>::new();
    for launch in launches {
        let [instance_type, zone] = [launch.instance_type, launch.zone].map(|own| own.map(|own| own.to_string()));
        let kind = if let Pool::NodePool(_) = launch.pool { "NodePool" } else { "node group" };
        let own = Launched { pool: launch.pool.name().to_string(), kind: kind.into(), instance_type, zone, count: 1 };
        match all.iter_mut().find(|known| Launched { count: 1, ..Launched::clone(known) } == own) {
            Some(known) => known.count += 1,
            None => all.push(own),
        }
    }
    all
}

/// Such as "NodePool `general` would launch 3 nodes: 2 `m5.large` and 1 `m5.xlarge`.", for each pool.
pub fn launches(launches: &[Launch]) -> Vec<String> {
    let mut pools: Vec<_> = launches.iter().map(|launch| launch.pool).collect();
    pools.sort();
    pools.dedup();
    let clause = |pool: Pool| {
        let own: Vec<_> = launches.iter().filter(|launch| launch.pool == pool).cloned().collect();
        let kinds = launched(&own);
        let kind = |own: &Launched| {
            let zone = own.zone.as_ref().map_or_else(String::new, |zone| format!(" in {}", code(zone)));
            let number = if kinds.len() > 1 { format!("{} ", own.count) } else { String::new() };
            Some(format!("{number}{}{zone}", code(own.instance_type.as_ref()?)))
        };
        let types = Some(listed(kinds.iter().filter_map(kind))).filter(|all| !all.is_empty());
        format!(
            "{} would launch {}{}.",
            pool_name(pool),
            count(own.len(), "node"),
            types.map_or_else(String::new, |all| format!(" ({all})"))
        )
    };
    pools.into_iter().map(clause).collect()
}

/// The headline of a subject that gets new nodes.
pub fn verdict(case: &Case) -> String {
    match (case.shortfall(), case.siblings) {
        (Some(room), _) => format!("has room for {} of {} Pending replicas after a scale-up", room.fit, room.waiting),
        _ => "fits after a scale-up".into(),
    }
}

/// Of a fix after which the subject gets new nodes.
pub fn fix_result(case: &Case, opening: &str) -> String {
    let all = launches(&case.scaling.launches).into_iter().map(sentence).collect::<Vec<_>>().join(" ");
    match case.shortfall() {
        Some(room) => {
            format!("{opening} that makes room for only {} of the {} Pending replicas. {all}", room.fit, room.waiting)
        }
        None => format!("{opening} {all}"),
    }
}

/// `blocker` is the column that keeps the pod off the present nodes.
pub fn scale_up(case: &Case, blocker: Option<usize>) -> Finding {
    let (cluster, all) = (&case.world.cluster, &case.scaling.launches);
    let because = blocker
        .map_or_else(String::new, |own| format!(", because of {}", label(case, &case.attempt.columns[own].demand)));
    let present = match case.placement.as_ref().filter(|own| own.placed() > 0) {
        _ if case.world.node_count() == 0 => String::new(),
        Some(own) => format!("the present nodes take only {} of {} replicas{because}.", own.placed(), own.wanted),
        None => format!("no present node takes the pod{because}."),
    };
    let new = match &all[..] {
        [only] if only.pods.len() <= 1 => vec![can_launch(case, only)],
        _ => launches(all),
    };
    let pools =
        || cluster.node_pools.iter().filter(|pool| all.iter().any(|launch| launch.pool == Pool::NodePool(pool.name())));
    let startup = pools()
        .flat_map(|pool| &pool.startup_taints)
        .filter(|taint| taint.repels() && case.pod().tolerates(taint).is_no());
    let startup = Some(listed(startup.map(code))).filter(|all| !all.is_empty());
    let startup = startup.map(|all| format!("an agent on the new node must first remove the start-up taint {all}."));
    let joining = case.newest(|signal| signal == Signal::NodeNotJoined).map(|_| {
        "a machine has been started and has not joined yet. If that lasts more than a few minutes, read its kubelet's log.".to_owned()
    });
    let sentences = new.into_iter().chain([present]).chain(startup).chain(joining);
    finding("scale-up", sentences, all.iter().map(|launch| place(cluster, launch.pool)))
}

fn can_launch(case: &Case, launch: &Launch) -> String {
    let zone = launch.zone.map_or_else(String::new, |zone| format!(" in {}", code(zone)));
    let size = launch.instance_type.map_or_else(String::new, |own| match launch.pool {
        Pool::NodePool(_) => format!("; the smallest type that holds it is {}", code(own)),
        Pool::NodeGroup(_) => format!(", of type {}", code(own)),
    });
    let whom =
        if case.outcome == Outcome::ScaleUp && case.subject.is_pod() { "the pod".into() } else { pod_name(case) };
    format!("{} can launch a node{zone} for {whom}{size}.", pool_name(launch.pool))
}

/// What the pools do for a subject that they do not serve in full, or that does not need them for itself.
pub fn findings(case: &Case) -> Vec<Finding> {
    let (scaling, cluster) = (&case.scaling, &case.world.cluster);
    let mut all = Vec::new();
    let counted = (case.outcome != Outcome::ScaleUp && !scaling.launches.is_empty()).then(|| {
        let counted = "the count of replicas includes those on new nodes.".to_owned();
        let counted = if case.outcome == Outcome::Unknown {
            "that is for the replicas that the nodes in the input do not take.".into()
        } else {
            counted
        };
        finding("scale-up", launches(&scaling.launches).into_iter().chain([counted]), [])
    });
    if case.outcome.fits() && case.shortfall().is_none() {
        return counted.into_iter().collect();
    }
    if let Some(launch) = scaling.first_launch().filter(|_| scaling.launches.is_empty()) {
        let but = scaling.denial.as_ref().map(|_| {
            "that is by the objects in the input. The autoscaler itself says otherwise, so they have changed since, or it knows more.".to_owned()
        });
        all.push(finding(
            "node-pool",
            [can_launch(case, launch)].into_iter().chain(but),
            [place(cluster, launch.pool)],
        ));
        return all;
    }
    let mut refusals: Vec<_> = scaling.refusals().collect();
    refusals.sort_by_key(|own| distance(own.1));
    all.extend(refusals.iter().take(MOST_POOLS).map(|&(pool, refusal)| refused(case, pool, refusal)));
    let others: Vec<_> = refusals.iter().skip(MOST_POOLS).map(|own| code(own.0.name())).collect();
    all.extend(
        (!others.is_empty())
            .then(|| finding("node-pool", [format!("no node is sure to come from {} either.", listed(others))], [])),
    );
    all.extend(counted);
    all
}

/// Whether the pools' findings are the news, and why the present nodes fail is only their background.
pub fn come_first(case: &Case) -> bool {
    let lacks_room = matches!(case.causes.first(), Some(Cause::Conflict(own))
        if matches!(case.attempt.columns[own.blocker].demand, Demand::Resource(..)));
    let is_meant = |(_, refusal): (Pool, &Refusal)| match refusal {
        Refusal::Unsure(_) => case.outcome == Outcome::Unknown && case.attempt.fit().is_no(),
        Refusal::No(obstacles) => {
            case.scaling.is_hopeless()
                && obstacles.iter().all(|own| own.is_about_size() || matches!(own, Obstacle::TooSmall(_)) && lacks_room)
        }
    };
    matches!(case.causes.first(), Some(Cause::Conflict(_) | Cause::Reported(_) | Cause::NoNodes))
        && case.scaling.refusals().any(is_meant)
}

/// A pool that is only full is the one that was meant for the pod.
fn distance(refusal: &Refusal) -> usize {
    refusal.obstacles().iter().map(|own| if own.is_about_size() { 1 } else { 4 }).sum()
}

fn refused(case: &Case, pool: Pool, refusal: &Refusal) -> Finding {
    let node = if case.scaling.launches.iter().any(|launch| launch.pool == pool) { "another node" } else { "a node" };
    let (lead, joint, reasons): (_, _, Vec<_>) = match refusal {
        Refusal::No(obstacles) => {
            ("cannot", ", because ", obstacles.iter().map(|own| obstacle(case, pool, own)).collect())
        }
        Refusal::Unsure(unsure) => ("may or may not", "; ", vec![doubt(case, unsure)]),
    };
    let places: Vec<_> = reasons.iter().map(|own| own.1).chain([place(&case.world.cluster, pool)]).collect();
    let mut sentences: Vec<_> = reasons.into_iter().map(|own| own.0).collect();
    for first in sentences.iter_mut().take(1) {
        *first = format!("{} {lead} launch {node}{joint}{first}", pool_name(pool));
    }
    finding("node-pool", sentences, places)
}

fn needs(need: &Need) -> String {
    match need.claim {
        Some(claim) => format!("the volume of PVC {} needs {}", code(claim), code(&need.rule)),
        None => format!("the pod needs {}", code(&need.rule)),
    }
}

fn obstacle(case: &Case, pool: Pool, obstacle: &Obstacle) -> (String, Place) {
    use Obstacle::*;
    let nowhere = Place::default();
    match obstacle {
        &Static(nodes, at) => (
            format!(
                "it is a static pool, with {}, which Karpenter does not grow for Pending pods.",
                code(format!("replicas: {nodes}"))
            ),
            at,
        ),
        &NotReady(at) => ("it is not `Ready`; its conditions and those of its NodeClass say why.".into(), at),
        &ClassNotReady(class, at) => (format!("its NodeClass {} is not `Ready`; the conditions of that say why.", code(class)), at),
        NoSuchValue(rule, offered) => (
            format!("it requires {}, and the only values are {}.", code(rule), listed(offered.iter().map(code))),
            rule.at,
        ),
        ForeignVolume(claim, driver) => (
            format!(
                "the PVC {} needs {}, and EKS Auto Mode serves only EBS volumes of `ebs.csi.eks.amazonaws.com`.",
                code(claim),
                code(driver)
            ),
            nowhere,
        ),
        Deleting => ("it is being deleted.".into(), nowhere),
        Forbidden(rule) => (format!("the pod selects {}, and Karpenter ignores any pod that does.", code(rule)), rule.at),
        OnlyLastTerm => (
            "an earlier term of the node affinity would do, but Karpenter gives up a preference or overlooks a `PreferNoSchedule` taint only for the last.".into(),
            nowhere,
        ),
        Contradiction(need, _) if need.rule.key == NODE_POOL_LABEL => {
            (format!("the pod selects {}.", code(&need.rule)), need.rule.at)
        }
        Contradiction(need, own) => (
            format!("it allows only {}, and {}.", listed(own.iter().map(code)), needs(need)),
            own.first().map_or(nowhere, |own| own.at),
        ),
        UndefinedLabel(need) => (
            format!(
                "{}, but neither the pool's labels nor its requirements define that key.",
                needs(need)
            ),
            need.rule.at,
        ),
        OtherZones(need, zones) => {
            (format!("it can launch only in {}, and {}.", listed(zones.iter().map(code)), needs(need)), need.rule.at)
        }
        NoInstanceType(wanted) if wanted.is_empty() => {
            ("no instance type and zone meet all of its own requirements.".into(), nowhere)
        }
        NoInstanceType(wanted) => (
            format!(
                "none of the instance types that it allows has {}.",
                listed(wanted.iter().map(|need| code(&need.rule)))
            ),
            wanted[0].rule.at,
        ),
        MinValues { rule, wanted, found } => (
            format!(
                "its `minValues` asks for {wanted} values of {}, and the types that hold the pod have only {found}.",
                code(rule.key)
            ),
            rule.at,
        ),
        &AtMaximum(size) => (format!("it is at its maximum size of {}.", count(size as usize, "node")), nowhere),
        &State(state) => (group_state(&case.world.cluster, pool, state), nowhere),
        Expendable(cutoff) => (
            format!(
                "the cluster autoscaler ignores pods with a priority below {cutoff}, and the pod has {}.",
                case.pod().priority.unwrap_or(0)
            ),
            nowhere,
        ),
        Taint(taint) => (format!("the pod does not tolerate its taint {}.", code(taint)), taint.at),
        ZoneLost(zone) => (format!("the node would have to be in {}, which is lost.", code(zone)), nowhere),
        &TooSmall(shortage) => {
            (too_small(pool, shortage), case.pod().request_entry(shortage.resource).map_or(nowhere, |own| own.at))
        }
        &Limit(excess) => (limit(pool, excess), excess.limit.at),
        Filter(demand) => (format!("a new node would fail on {} too.", label(case, demand)), place_of(case, demand)),
    }
}

fn group_state(cluster: &Cluster, pool: Pool, state: GroupState) -> String {
    let error = cluster.node_groups.iter().find(|group| group.name == pool.name()).and_then(|group| group.error_code);
    match (state, error) {
        (GroupState::Backoff, Some(error)) => {
            format!("it is in backoff, for up to 30 minutes, after a scale-up that failed with {}.", code(error))
        }
        (GroupState::Backoff, None) => {
            "it is in backoff, for up to 30 minutes, after a scale-up that failed; the autoscaler's log says why."
                .into()
        }
        (GroupState::Halted, _) => {
            "so many of the cluster's nodes are not ready that the cluster autoscaler has stopped.".into()
        }
        _ => "too many of its nodes are not ready, so the autoscaler calls it unhealthy.".into(),
    }
}

fn too_small(pool: Pool, Shortage { resource, request, overhead, most, instance_type }: Shortage) -> String {
    let (own, asked) = (code(resource), amount(resource, request));
    let largest = match (pool, instance_type) {
        (Pool::NodePool(_), _) if most == 0 => return format!("none of the instance types that it allows has {own}."),
        (Pool::NodeGroup(_), _) if most == 0 => return format!("its nodes have no {own}."),
        (Pool::NodePool(_), Some(largest)) => format!("the largest type that it allows, {}, has", code(largest)),
        (_, Some(only)) => format!("a new {} has", code(only)),
        (_, None) => "a new node has".into(),
    };
    let daemons =
        if overhead > 0 { format!(" and the DaemonSet pods {}", amount(resource, overhead)) } else { String::new() };
    match resource {
        Resource::Pods => {
            format!("{largest} room for {}, and DaemonSet pods take {overhead}.", count(most as usize, "pod"))
        }
        _ => format!(
            "{largest} {} allocatable, while the pod requests {asked}{daemons}.",
            amount_of(resource, most, request)
        ),
    }
}

/// The cluster autoscaler's flag for a limit on the whole cluster.
pub fn total_flag(resource: &str) -> &'static str {
    match resource {
        "cpu" => "`--cores-total`",
        "memory" => "`--memory-total`",
        "nodes" => "`--max-nodes-total`",
        _ => "`--gpu-total`",
    }
}

/// As a limit is written: `8000`, where a quantity would print `8k`.
fn figure(resource: Resource, value: i64) -> String {
    match resource {
        Resource::Cpu if value % 1000 == 0 => (value / 1000).to_string(),
        Resource::Other(_) | Resource::Pods if !resource.is_bytes() => value.to_string(),
        _ => amount(resource, value),
    }
}

fn limit(pool: Pool, Excess { limit, used, adds }: Excess) -> String {
    let resource = limit.resource;
    let figure = |value: i64| figure(resource, value);
    let (whose, flag) = match pool {
        Pool::NodePool(_) => ("its", String::new()),
        Pool::NodeGroup(_) => ("the cluster's", format!(" ({})", total_flag(resource.as_str()))),
    };
    let next = adds.filter(|&adds| adds > 0 && resource != nodes_resource()).map_or_else(String::new, |adds| {
        format!(", and the smallest node that holds the pod would add {}", figure(adds))
    });
    format!(
        "{whose} limit on {} is {}{flag}, with {} in use{next}.",
        code(resource),
        figure(resource.amount(limit.quantity)),
        figure(used)
    )
}

fn doubt(case: &Case, unsure: &Unsure) -> (String, Place) {
    use Unsure::*;
    let text = match unsure {
        &Failing(at) => return ("its rules allow one, but its status says that its last nodes failed to launch or to join.".into(), at),
        StartupTaint(taint) => {
            let text = format!("its rules allow one, but all its nodes still have the start-up taint {}, which an agent should remove.", code(taint));
            return (text, taint.at);
        }
        PoolNotWhole => "nothing shown rules that out, but the input has only a part of the pool.".into(),
        NoClass(class) => format!("its rules allow one, but its NodeClass {} is not among those in the input.", code(class)),
        InstanceTypes(Some(own)) => format!("that depends on the instance types of {}, which podfit does not know.", code(own)),
        InstanceTypes(None) => "its requirements and taints let the pod in. The rest depends on its provider's instance types, which podfit does not have.".into(),
        Label(key) => format!("that depends on which values of {} the provider offers.", code(key)),
        Resource(resource) => format!("that depends on how much {} its NodeClass and instance types give a node.", code(resource)),
        Zones => "that depends on the zones in which its NodeClass has subnets.".into(),
        Devices => "that depends on the devices of a new node, and on whether the autoscaler is set to look at device claims.".into(),
        NoModel => "the input has none of its nodes to show what a new one would be like.".into(),
        ZoneByChance => "the group spans zones of which only some suit the pod, and the cloud chooses the zone. One group for each zone avoids that.".into(),
        Filter(demand) => format!("nothing shown rules that out. It depends on {}.", label(case, demand)),
    };
    (text, Place::default())
}

/// What the answer takes for granted where it counts on a launch.
pub fn assumptions(cluster: &Cluster, launches: &[Launch]) -> Vec<String> {
    let by_karpenter = launches.iter().any(|launch| matches!(launch.pool, Pool::NodePool(_)));
    let all = [
        Some("The autoscaler is running, and the cloud has the machines and the quota for them."),
        by_karpenter.then_some("Karpenter chooses among the types that fit by price, so it may launch another."),
        (!cluster.complete).then_some("Only the DaemonSets in the input start on a new node."),
    ];
    all.into_iter().flatten().filter(|_| !launches.is_empty()).map(Into::into).collect()
}

/// The title and the cost of a fix.
pub fn describe(pool: Pool, change: &PoolChange) -> (String, &'static str) {
    const BILL: &str = "A larger bill.";
    let own = pool_name(pool);
    match change {
        PoolChange::RaiseLimit { resource, from, to } => {
            let [from, to] = [from, to].map(|own| figure(*resource, resource.amount(*own)));
            (format!("Raise the {} limit of {own} from {from} to {to}", code(resource)), BILL)
        }
        PoolChange::RaiseReplicas { from, to } => (format!("Raise the `replicas` of {own} from {from} to {to}"), BILL),
        PoolChange::RaiseMaximum { from, to } => (format!("Raise the maximum size of {own} from {from} to {to}"), BILL),
        PoolChange::Allow { key, value } => (
            format!("Allow {} in {own}", code(format!("{key}={value}"))),
            if [ZONE, ZONE_ID].contains(&key.as_str()) {
                "Its NodeClass needs a subnet there. Karpenter may launch there for other pods too."
            } else {
                "Karpenter may launch such nodes for other pods too."
            },
        ),
        PoolChange::Define { key, value, replaces_nodes } => (
            format!("Give the nodes of {own} the label {}", code(format!("{key}={value}"))),
            if *replaces_nodes {
                "Karpenter replaces all the pool's present nodes, since they lack the label."
            } else {
                "Only if the label is true of every node of the pool."
            },
        ),
        PoolChange::LowerMinValues { key, to } => (
            format!("Lower `minValues` for {} in {own} to {to}", code(key)),
            "Karpenter has fewer types to fall back on.",
        ),
    }
}
