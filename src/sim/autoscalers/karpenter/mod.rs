//! Karpenter, and EKS Auto Mode, which runs it: a NodePool launches any node that its requirements allow.

mod instance_types;
mod node_class;
mod requirements;
mod sites;
mod topology;

use std::cell::OnceCell;
use std::rc::Rc;

use instance_types::{InstanceTypes, is_auto_mode};
use requirements::*;
pub use requirements::{attempts, is_of_the_type, normal_key, values_meeting};
use rustc_hash::FxHashSet;
use sites::Sites;
pub use topology::Spreads;

use super::machine::{Machine, Tier, capacity_of};
use super::proposal::{Daemons, Proposal, excess};
use super::verdict::*;
use crate::limits;
use crate::model::*;
use crate::scheduler::filters::volume_binding::claim_of;
use crate::scheduler::{Demand, Profile, World, requests};
use crate::sim::State;

/// One NodePool.
pub struct Scaler {
    pool: NodePool,
    class: Option<NodeClass>,
    /// It is yet to be applied, and names a NodeClass that is not among those shown.
    lacks_class: bool,
    /// Its requirements and labels, and what Karpenter adds to them.
    rules: Vec<Requirement>,
    /// Its nodes in the input.
    members: Vec<Rc<Node>>,
    /// What they use of its limits.
    used: Amounts,
    sites: Sites,
    types: OnceCell<InstanceTypes>,
    daemons: OnceCell<Rc<Daemons>>,
}

/// In the order in which Karpenter tries them.
pub fn pools(world: &World) -> Vec<Scaler> {
    let mut all: Vec<_> = world.cluster.node_pools.iter().map(|pool| Scaler::new(&world.cluster, pool)).collect();
    all.sort_by_cached_key(|own| std::cmp::Reverse((own.pool.weight, own.pool.name().as_str())));
    all
}

fn rules_of(pool: &NodePool, class: Option<&NodeClass>, members: &[Rc<Node>]) -> Vec<Requirement> {
    let one_of = |key: &str, values: &[&str]| Requirement {
        key: name(key),
        operator: Operator::In,
        values: values.iter().copied().map(name).collect(),
        at: Place::default(),
    };
    let labels = pool.labels.iter().copied().chain([pool.label()]).map(|label| Requirement::equal_to(&label));
    let mut rules: Vec<_> = pool.requirements.iter().cloned().chain(labels).map(|rule| normalised(&rule)).collect();
    rules.extend(["karpenter.sh/registered", "karpenter.sh/initialized"].map(|key| one_of(key, &["true"])));
    rules.extend(pool.class.map(|own| one_of(&format!("{}/{}", own.group, own.kind.to_lowercase()), &[&own.name])));
    rules.extend(is_auto_mode(pool).then(|| one_of("eks.amazonaws.com/compute-type", &["auto"])));
    let of_image = class.and_then(NodeClass::system).or(is_auto_mode(pool).then_some("linux"));
    let is_stated = |system: &str| {
        rules.iter().any(|rule| rule.key == OS && rule.operator == Operator::In && rule.values == [name(system)])
    };
    let implied = of_image.filter(|system| !is_stated(system)).map(|system| one_of(OS, &[system]));
    rules.extend(implied.into_iter().chain((of_image == Some("windows")).then(|| one_of(ARCH, &["amd64"]))));
    let images = class.map(|own| &own.architectures).filter(|all| !all.is_empty());
    rules.extend(images.map(|all| Requirement { values: all.clone(), ..one_of(ARCH, &[]) }));
    let system = members.iter().find_map(|node| node.labels().value_of(OS)).map_or("linux", |own| own.as_str());
    let defaults = [one_of(OS, &[system]), one_of(CAPACITY_TYPE, &CAPACITY_TYPES)];
    let is_listed = |key: Name| rules.iter().any(|rule| rule.key == key && rule.operator == Operator::In);
    let defaults: Vec<_> = defaults.into_iter().filter(|default| !is_listed(default.key)).collect();
    [rules, defaults].concat()
}

impl Scaler {
    fn new(cluster: &Cluster, pool: &NodePool) -> Self {
        let label = pool.label();
        let own = cluster.nodes.iter().filter(|node| has_label(node.labels(), &label).is_yes());
        let (launched, members): (Vec<_>, Vec<_>) = own.cloned().partition(|node| node.launched_by.is_some());
        let (mut used, said) = (Amounts::default(), pool.used.amounts());
        let is_leaving = |node: &Node| {
            node.meta.deleting || node.taints.iter().any(|own| own.key.starts_with("karpenter.sh/disrupt"))
        };
        members.iter().filter(|node| !is_leaving(node)).for_each(|node| used.add_all(&capacity_of(node)));
        // Its status also counts the nodes that the input lacks.
        said.iter().for_each(|(resource, amount)| used.add(resource, (amount - used.get(resource)).max(0)));
        launched.iter().for_each(|node| used.add_all(&capacity_of(node)));
        let is_its_class = |class: &&NodeClass| {
            pool.class
                .is_some_and(|own| own.name == class.meta.id.name && (own.kind.is_empty() || own.kind == class.kind))
        };
        let class = cluster.node_classes.iter().find(is_its_class).cloned();
        let rules = rules_of(pool, class.as_ref(), &members);
        let sites = Sites::new(cluster, class.as_ref(), &rules);
        Self {
            pool: pool.clone(),
            lacks_class: class.is_none() && !pool.meta.live && cluster.node_classes.iter().any(|own| own.meta.live),
            class,
            rules,
            members,
            used,
            sites,
            types: OnceCell::new(),
            daemons: OnceCell::new(),
        }
    }

    pub fn pool(&self) -> Pool {
        Pool::NodePool(self.pool.name())
    }

    pub fn count(&mut self, launch: &Launch) {
        self.used.add_all(&launch.capacity);
    }

    fn own_rules(&self, key: Name) -> impl Iterator<Item = &Requirement> + Clone {
        self.rules.iter().filter(move |rule| rule.key == key)
    }

    fn untolerated<'a>(&'a self, pod: &'a Pod) -> impl Iterator<Item = &'a Taint> {
        self.pool.taints.iter().filter(|taint| pod.tolerates(taint).is_no())
    }

    /// Why Karpenter leaves it out, whatever the pod.
    fn idle(&self) -> Option<Obstacle> {
        let is_full = |&(count, _): &(u32, Place)| self.used.get(nodes_resource()) >= i64::from(count);
        (self.pool.replicas.filter(is_full).map(|(count, at)| Obstacle::Static(count, at)))
            .or(self.pool.meta.deleting.then_some(Obstacle::Deleting))
            .or_else(|| self.impossible_rule())
            .or_else(|| {
                self.class.as_ref().and_then(|own| Some(Obstacle::ClassNotReady(own.meta.id.name, own.not_ready?)))
            })
            .or(self.pool.not_ready.map(Obstacle::NotReady))
    }

    fn impossible_rule(&self) -> Option<Obstacle> {
        self.rules.iter().filter(|rule| rule.operator == Operator::In).find_map(|rule| {
            let (_, offered) = OFFERED.iter().find(|own| rule.key == own.0)?;
            let is_offered = rule.values.iter().any(|own| offered.contains(&own.as_str()));
            (!is_offered).then(|| Obstacle::NoSuchValue(rule.clone(), offered))
        })
    }

    /// Auto Mode has an EBS driver of its own, and serves no volume of the others.
    fn foreign_volume(&self, world: &World, pod: &Pod) -> Option<Obstacle> {
        const OTHER_EBS_DRIVERS: [&str; 2] = ["ebs.csi.aws.com", "kubernetes.io/aws-ebs"];
        let storage = &world.cluster.storage;
        let claims =
            pod.volumes.iter().filter(|_| is_auto_mode(&self.pool)).filter_map(|own| claim_of(world, pod, own));
        claims.into_iter().find_map(|claim| {
            let of_volume = claim.volume.and_then(|own| Some(storage.volumes.get(&own)?.csi?.0));
            let driver = of_volume.or_else(|| Some(storage.class_of(claim)?.provisioner))?;
            OTHER_EBS_DRIVERS.contains(&driver.as_str()).then_some(Obstacle::ForeignVolume(claim.meta.id.name, driver))
        })
    }

    /// The values of a label that its nodes can have. Karpenter does not know that a zone is lost.
    fn domains(&self, key: Name) -> Vec<Name> {
        match self.own_rules(key).any(|rule| rule.operator == Operator::In) {
            _ if self.idle().is_some() => Vec::new(),
            _ if is_of_the_site(&key) => self.sites.known.iter().filter_map(|site| site.get(key).value()).collect(),
            true => values_meeting(self.own_rules(key))
                .into_iter()
                .filter_map(Seen::value)
                .filter(|own| key != CAPACITY_TYPE || own != RESERVED)
                .collect(),
            false => Vec::new(),
        }
    }

    fn open_to<'a>(&self, pod: &Pod, attempts: &'a [Attempt]) -> Vec<&'a Attempt> {
        let is_shunned = self.untolerated(pod).any(|taint| !taint.repels());
        attempts.iter().filter(|attempt| attempt.is_last || !is_shunned).collect()
    }

    /// How far Karpenter must relax the pod before this pool can take it.
    pub fn reluctance(&self, pod: &Pod, attempts: &[Attempt]) -> (bool, usize) {
        let first = self.open_to(pod, attempts).into_iter().find(|attempt| self.clashes(&attempt.needs).is_empty());
        (self.untolerated(pod).next().is_some(), first.map_or(usize::MAX, |attempt| attempt.stage))
    }

    /// Why none of the attempts agrees with the pool's rules. Empty if one does.
    fn disagreement(&self, open: &[&Attempt], all: &[Attempt]) -> Vec<Obstacle> {
        if open.iter().any(|attempt| self.clashes(&attempt.needs).is_empty()) {
            return Vec::new();
        }
        let strict = open.iter().filter(|attempt| !attempt.has_preference());
        let mut obstacles = strict.map(|attempt| self.clashes(&attempt.needs)).min_by_key(Vec::len).unwrap_or_default();
        let would_do = all.iter().any(|attempt| self.clashes(&attempt.needs[..attempt.required]).is_empty());
        obstacles.extend(would_do.then_some(Obstacle::OnlyLastTerm));
        obstacles
    }

    /// A DaemonSet's pod as Karpenter counts it: on every node of a type that it selects, if the pool can have any node
    /// that it selects, whichever zone and labels this one gets.
    fn as_overhead(&self, pod: &Pod) -> Pod {
        let none = [NodeTerm::default()];
        let terms = pod.node_affinity.as_ref().map_or(&none[..], |affinity| &affinity.terms[..]);
        let of_the_type = |term: &NodeTerm| {
            let needs =
                Some(own_needs(pod, term)).filter(|needs| term.fields.is_empty() && self.clashes(needs).is_empty())?;
            let expressions =
                needs.into_iter().map(|need| need.rule).filter(|rule| is_of_the_type(&rule.key)).collect();
            Some(NodeTerm { expressions, fields: Vec::new() })
        };
        let affinity = NodeAffinity { terms: terms.iter().filter_map(of_the_type).collect(), at: Place::default() };
        Pod { node_affinity: Some(affinity), tolerations: pod.tolerations.clone(), shown: pod.shown, ..Pod::default() }
    }

    /// The needs that no value of the pool's own meets.
    fn clashes(&self, needs: &[Need]) -> Vec<Obstacle> {
        let clash = |(nth, need): (usize, &Need)| {
            let key = need.rule.key;
            let own: Vec<_> = self.own_rules(key).cloned().collect();
            let is_well_known = is_of_the_type(&key) || is_of_the_site(&key) || is_left_to_the_provider(&key);
            if own.is_empty() {
                return (!is_well_known && need.rule.test(Seen::Absent).is_no())
                    .then(|| Obstacle::UndefinedLabel(need.clone()));
            }
            let is_met = |count: usize| {
                let wanted = needs[..count].iter().map(|need| &need.rule).filter(|rule| rule.key == key);
                !values_meeting(own.iter().chain(wanted)).is_empty()
            };
            (!is_met(nth + 1) && is_met(nth)).then(|| Obstacle::Contradiction(need.clone(), own.clone()))
        };
        needs.iter().enumerate().filter_map(clash).collect()
    }

    pub fn propose(
        &self,
        state: &mut State,
        pod: &Pod,
        profile: &Profile,
        spreads: &Spreads,
        attempts: &[Attempt],
    ) -> Result<Proposal, Refusal> {
        if let Some(obstacle) = forbidden_rule(pod, self.pool.label().key).map(Obstacle::Forbidden) {
            return Err(obstacle.into());
        }
        let mut obstacles: Vec<_> =
            self.untolerated(pod).filter(|taint| taint.repels()).copied().map(Obstacle::Taint).collect();
        let open = self.open_to(pod, attempts);
        obstacles.extend(self.disagreement(&open, attempts));
        obstacles.extend(self.idle().into_iter().chain(self.foreign_volume(&state.world, pod)));
        // A limit that the pod's own request would pass needs no instance type to be known.
        let reached = excess(&self.pool.limits, &self.used, &requests(&state.world.rules, pod));
        let reached = reached.map(|excess| Obstacle::Limit(Excess { adds: None, ..excess }));
        if !obstacles.is_empty() {
            obstacles.extend(reached);
            return Err(Refusal::No(obstacles));
        }
        let mut refusals = Vec::new();
        for attempt in open.into_iter().filter(|attempt| self.clashes(&attempt.needs).is_empty()) {
            match self.meet(state, pod, profile, spreads, &attempt.needs) {
                Ok(proposal) => return self.doubt(pod).map_or(Ok(proposal), |unsure| Err(unsure.into())),
                Err(refusal) => refusals.push((attempt.has_preference(), refusal)),
            }
        }
        // What stops a preference is told only if nothing else was tried.
        let has_strict = refusals.iter().any(|own| !own.0);
        let refusals = refusals.into_iter().filter(|own| !own.0 || !has_strict).map(|own| own.1).collect();
        Err(match (nearest(refusals), reached) {
            (Refusal::Unsure(_), Some(limit)) => limit.into(),
            (refusal, _) => refusal,
        })
    }

    /// What speaks against a launch that its rules allow.
    fn doubt(&self, pod: &Pod) -> Option<Unsure> {
        let stays = |taint: &&Taint| {
            let has_it = |node: &Rc<Node>| node.taints.iter().any(|own| own.same_as(taint));
            taint.repels()
                && pod.tolerates(taint).is_no()
                && !self.members.is_empty()
                && self.members.iter().all(has_it)
        };
        let is_whole = self.pool.meta.form >= Form::Describe && !self.pool.meta.damaged;
        (self.pool.failing.map(Unsure::Failing))
            .or_else(|| self.pool.startup_taints.iter().find(stays).copied().map(Unsure::StartupTaint))
            .or(self.pool.class.filter(|_| self.lacks_class).map(|own| Unsure::NoClass(own.name)))
            .or((!is_whole).then_some(Unsure::PoolNotWhole))
    }

    /// A node that meets one alternative of the pod's needs, which do not clash with the pool's rules.
    fn meet(
        &self,
        state: &mut State,
        pod: &Pod,
        profile: &Profile,
        spreads: &Spreads,
        needs: &[Need],
    ) -> Result<Proposal, Refusal> {
        let world = &*state.world;
        let (keys, wanted) = (topology::keys(pod), requests(&world.rules, pod));
        let mut variants = self.variants(needs, &keys)?;
        variants.sort_by_cached_key(|labels| spreads.crowding(labels));
        let types = self
            .types
            .get_or_init(|| InstanceTypes::new(world, &self.pool, self.class.as_ref(), &self.rules, &self.members));
        let like = self.members.first().map(|node| node.name());
        let daemons = self.daemons.get_or_init(|| Rc::new(Daemons::new(world, like, |pod| self.as_overhead(pod))));
        let (mut machines, mut refusals) = (types.meeting(needs, Truth::Yes), Vec::new());
        if self.pool.replicas.is_some() {
            // A static pool that is short of nodes launches more of the same, whichever pods wait.
            let usual = self.members.first().map(|node| node.instance_type());
            let usual = usual.or_else(|| Some(types.meeting(&[], Truth::Yes).first()?.instance_type));
            machines.retain(|own| Some(own.instance_type) == usual);
        }
        for labels in variants {
            if let Some(position) = spreads.broken(&labels) {
                refusals.push(Obstacle::Filter(Demand::Spread(position)).into());
                continue;
            }
            let template = Node {
                meta: Meta { labels, form: Form::Manifest, definitive: true, ..Meta::default() },
                taints: self.pool.taints.clone(),
                taints_shown: true,
                cordoned: Some(false),
                ready: Some(true),
                allocatable_shown: true,
                ..Node::default()
            };
            let zone_matters =
                needs.iter().map(|need| &need.rule.key).chain(&keys).any(|key| key == ZONE || key == ZONE_ID);
            let proposal = Proposal {
                pool: self.pool(),
                template,
                machines: machines.clone(),
                is_of_the_type,
                daemons: daemons.clone(),
                zone_matters,
            };
            let tried = self.size(proposal, types, needs, &wanted).and_then(|proposal| {
                // Karpenter passes over pods with device claims, unless a flag that the input does not show says otherwise.
                pod.device_claims.is_empty().then_some(()).ok_or(Unsure::Devices)?;
                proposal.try_out(state, &proposal.machines[0], pod, profile).map(|()| proposal)
            });
            match tried {
                Ok(proposal) => return Ok(proposal),
                Err(refusal) => refusals.push(refusal),
            }
        }
        let refusal = nearest(refusals);
        let is_topology = matches!(&refusal, Refusal::No(obstacles) if matches!(obstacles[..], [Obstacle::Filter(Demand::Spread(_) | Demand::PodAntiAffinity(_))]));
        let is_tied = needs
            .iter()
            .any(|need| need.rule.operator == Operator::In && [ZONE, ZONE_ID].contains(&need.rule.key.as_str()));
        let has_no_zone = self.sites.known.iter().any(|site| site.value_of(ZONE).is_none());
        Err(match keys.iter().find(|key| is_of_the_type(key)) {
            Some(&key) if is_topology => Unsure::Label(key).into(),
            _ if is_topology
                && (has_no_zone || !self.sites.are_all && !is_tied)
                && keys.iter().any(|key| is_of_the_site(key)) =>
            {
                Unsure::Zones.into()
            }
            _ => refusal,
        })
    }

    /// The labels that the node may have, but for those of its type: one set for each domain that the pod tells apart.
    fn variants(&self, needs: &[Need], topology_keys: &[Name]) -> Result<Vec<Labels>, Refusal> {
        let label = |key: Name, value: Name| Label { key, value, at: Place::default() };
        let mut all: Vec<_> =
            self.sites.meeting(needs)?.into_iter().map(|site| Labels::whole(site.pairs.clone())).collect();
        let rules = || self.rules.iter().chain(needs.iter().map(|need| &need.rule));
        let mut keys: Vec<_> =
            rules().map(|rule| rule.key).filter(|key| !is_of_the_type(key) && !is_of_the_site(key)).collect();
        keys.sort();
        keys.dedup();
        for key in keys {
            let mut values = values_meeting(rules().filter(|rule| rule.key == key));
            if self.own_rules(key).next().is_none() {
                rules()
                    .all(|rule| rule.key != key || !rule.test(Seen::Absent).is_no())
                    .then_some(())
                    .ok_or(Unsure::Label(key))?;
                continue;
            }
            if let Some((_, offered)) = OFFERED.iter().find(|own| key == own.0) {
                values.retain(|value| value.value().is_some_and(|own| offered.contains(&own.as_str())));
            }
            values.first().ok_or(Obstacle::NoInstanceType(Vec::new()))?;
            if key == CAPACITY_TYPE {
                // Whether a reservation is left, the input does not show. Of the others, spot comes first.
                values.retain(|value| value.value().is_none_or(|own| own != RESERVED));
                values.first().ok_or(Unsure::Label(key))?;
                values.sort_by_cached_key(|value| value.value().is_none_or(|own| own != "spot"));
            }
            values.truncate(if topology_keys.contains(&key) { limits::POOL_ALTERNATIVES } else { 1 });
            let with = |labels: &Labels, value: &Seen| {
                Labels::whole(
                    labels.pairs.iter().copied().chain(value.value().map(|value| label(key, value))).collect(),
                )
            };
            all = all
                .iter()
                .flat_map(|labels| values.iter().map(|value| with(labels, value)))
                .take(limits::POOL_ALTERNATIVES)
                .collect();
        }
        for labels in &mut all {
            let aliased: Vec<_> =
                ALIASES.iter().filter_map(|&(alias, key)| Some(label(name(alias), labels.value_of(key)?))).collect();
            labels.pairs.extend(aliased.into_iter().chain([label(name(HOSTNAME), Name::default())]));
        }
        Ok(all)
    }

    /// Keeps the machines that Karpenter would choose from. The first of them holds the pod.
    fn size(
        &self,
        mut proposal: Proposal,
        types: &InstanceTypes,
        needs: &[Need],
        wanted: &Amounts,
    ) -> Result<Proposal, Refusal> {
        let unless_gap = |obstacle: Obstacle| types.gap(&self.rules, needs).map_or(obstacle.into(), Refusal::Unsure);
        let Some(smallest) = proposal.machines.iter().find(|own| proposal.holds(own, wanted)).cloned() else {
            let has_none = types.meeting(&[], Truth::Unknown).is_empty();
            let typed = needs.iter().filter(|need| !has_none && is_of_the_type(&need.rule.key));
            return Err(match proposal.shortage(wanted) {
                Some(shortage) if !types.knows(shortage.resource) => Unsure::Resource(shortage.resource).into(),
                Some(shortage) => unless_gap(Obstacle::TooSmall(shortage)),
                None => unless_gap(Obstacle::NoInstanceType(typed.cloned().collect())),
            });
        };
        let over = |machine: &Machine| excess(&self.pool.limits, &self.used, &machine.capacity);
        let mut machines = std::mem::take(&mut proposal.machines);
        machines.retain(|own| own.lacks(wanted).is_none() && over(own).is_none());
        for &(nth, least) in &self.pool.min_values {
            let Some(rule) = self.pool.requirements.get(nth) else { continue };
            let holding = machines.iter().filter(|own| proposal.holds(own, wanted));
            let found = match rule.key.as_str() {
                key if is_of_the_type(key) => {
                    Some(holding.filter_map(|own| own.label(rule.key).value()).collect::<FxHashSet<_>>().len())
                        .filter(|&found| found > 0)
                }
                ZONE => self
                    .class
                    .as_ref()
                    .map(|class| class.subnets.iter().map(|own| own.0).collect::<FxHashSet<_>>().len())
                    .filter(|&found| found > 0),
                key if is_of_the_site(key) || is_left_to_the_provider(key) || [CAPACITY_TYPE, OS].contains(&key) => {
                    None
                }
                // Karpenter counts the values that the instance types have, and they have none for a label of the user's.
                _ => Some(0),
            };
            if let Some(found) = found.filter(|&found| found < least) {
                return Err(unless_gap(Obstacle::MinValues { rule: rule.clone(), wanted: least, found }));
            }
        }
        let first = |tier: Tier| machines.iter().position(|own| own.tier == tier && proposal.holds(own, wanted));
        // Few present types have one CPU, so an outdated one of that size is held against those with two.
        let size = |&nth: &usize| machines[nth].capacity.get(Resource::Cpu).max(2000);
        let cheapest = [Tier::Usual, Tier::Outdated].into_iter().filter_map(first).min_by_key(size);
        let Some(first) = cheapest.or_else(|| first(Tier::Exotic)) else {
            return Err(over(&smallest).map_or(Obstacle::NoInstanceType(Vec::new()), Obstacle::Limit).into());
        };
        proposal.machines = machines.split_off(first);
        let (tier, arch) = (proposal.machines[0].tier, proposal.machines[0].arch);
        proposal.machines.retain(|own| own.tier <= tier && own.arch == arch);
        Ok(proposal)
    }
}

/// Of the ways in which it was tried, one that may work, or else the one that a change to the pool would mend.
fn nearest(refusals: Vec<Refusal>) -> Refusal {
    let distance = |refusal: &Refusal| match refusal {
        Refusal::Unsure(_) => 0,
        Refusal::No(obstacles) => 1 + usize::from(matches!(obstacles[..], [Obstacle::Filter(_)])),
    };
    refusals.into_iter().min_by_key(distance).unwrap_or(Obstacle::NoInstanceType(Vec::new()).into())
}
