//! A cluster with the indexes that make scheduling cheap. Nodes and pods are known by position.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::requests::{Counting, request, requests};
use super::{Profile, Rules};
use crate::model::*;

#[derive(Clone)]
pub struct World {
    pub cluster: Cluster,
    pub rules: Rules,
    /// One for each node.
    pub loads: Vec<Load>,
    /// One for each pod; `None` if it holds no place on a pasted node.
    pub tenancies: Vec<Option<Tenancy>>,
    pub taints: Vec<Taint>,
    /// Running pods whose node or labels were not shown, so that no index can rule them out.
    pub doubtful_pods: Vec<usize>,
    /// Some running pod's own anti-affinity was not shown.
    pub has_unseen_terms: bool,
    pub images: Rc<FxHashMap<Name, Image>>,
    /// The schedulers that have placed a pod of a real cluster, and so exist.
    pub schedulers: Vec<Name>,
    node_positions: FxHashMap<Name, usize>,
    pods_by_label: FxHashMap<(Name, Name), Vec<usize>>,
    /// Pods with affinity terms, by a label that a pod must carry to match one. `None` collects the rest.
    term_holders: FxHashMap<Option<(Name, Name)>, Vec<usize>>,
    domains: RefCell<FxHashMap<Name, Rc<Domains>>>,
}

/// What the filters read for every node, kept together.
#[derive(Clone, Default)]
pub struct Load {
    pub allocatable: Amounts,
    pub requested: Amounts,
    /// Cpu and memory, with the scorer's assumptions for pods that request none.
    pub scored: [i64; 2],
    pub pods: Vec<usize>,
    pub nominated: Vec<usize>,
    /// Positions in `World::taints`.
    pub taints: Vec<usize>,
    pub lowest_priority: Option<i32>,
    pub cordoned: Option<bool>,
    pub taints_shown: bool,
    pub fully_shown: bool,
    pub requests_hidden: bool,
}

#[derive(Clone)]
pub struct Tenancy {
    pub node: usize,
    pub priority: i32,
    pub requests: Amounts,
}

#[derive(Clone, Default)]
pub struct Image {
    pub size: i64,
    pub nodes: Vec<usize>,
}

/// The nodes, divided by their value of one label.
pub struct Domains {
    pub values: Vec<Name>,
    pub of_node: Vec<Domain>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Domain {
    In(u32),
    Unlabelled,
    NotShown,
}

impl Domains {
    pub fn position(&self, node: usize) -> Option<usize> {
        if let Domain::In(position) = self.of_node[node] { Some(position as usize) } else { None }
    }

    pub fn all_shown(&self) -> bool {
        !self.of_node.contains(&Domain::NotShown)
    }
}

impl World {
    pub fn new(cluster: Cluster, rules: Rules) -> Self {
        let mut world = Self {
            rules,
            loads: Vec::new(),
            tenancies: Vec::with_capacity(cluster.pods.len()),
            taints: Vec::new(),
            doubtful_pods: Vec::new(),
            has_unseen_terms: false,
            images: Rc::new(images(&cluster.nodes)),
            schedulers: schedulers_at_work(&cluster),
            node_positions: FxHashMap::default(),
            pods_by_label: FxHashMap::default(),
            term_holders: FxHashMap::default(),
            domains: RefCell::default(),
            cluster,
        };
        (0..world.cluster.nodes.len()).for_each(|node| world.index_node(node));
        (0..world.cluster.pods.len()).for_each(|pod| world.index_pod(pod));
        (0..world.cluster.nodes.len()).for_each(|node| world.trust_described_totals(node));
        [HOSTNAME, ZONE].into_iter().for_each(|key| drop(world.domains(name(key))));
        world
    }

    /// For a cluster whose nodes and running pods are the same as this one's.
    pub fn with_cluster(&self, cluster: Cluster) -> Self {
        Self { cluster, ..self.clone() }
    }

    pub fn add_pod(&mut self, pod: Pod) {
        self.cluster.pods.push(Rc::new(pod));
        self.index_pod(self.cluster.pods.len() - 1);
    }

    pub fn add_node(&mut self, node: Node) {
        self.cluster.nodes.push(Rc::new(node));
        self.index_node(self.loads.len());
        self.domains.get_mut().clear();
    }

    fn index_node(&mut self, position: usize) {
        let node = &self.cluster.nodes[position];
        let mut intern = |taint: &Taint| {
            self.taints.iter().rposition(|known| known.same_as(taint)).unwrap_or_else(|| {
                self.taints.push(*taint);
                self.taints.len() - 1
            })
        };
        self.node_positions.insert(node.name(), position);
        self.loads.push(Load {
            allocatable: node.allocatable.amounts(),
            taints: node.taints.iter().map(&mut intern).collect(),
            cordoned: node.cordoned,
            taints_shown: node.taints_shown,
            fully_shown: node.is_fully_shown(),
            ..Load::default()
        });
    }

    /// `describe node` prints exact totals, but only part of each pod.
    fn trust_described_totals(&mut self, position: usize) {
        let (node, load) = (&self.cluster.nodes[position], &mut self.loads[position]);
        for (resource, total) in node.allocated.amounts().iter() {
            let unseen = (total - load.requested.get(resource)).max(0);
            load.requested.add(resource, unseen);
            if let Some(nth) = [Resource::Cpu, Resource::Memory].iter().position(|&scored| scored == resource) {
                load.scored[nth] = load.scored[nth].saturating_add(unseen);
            }
        }
        load.requests_hidden &= node.allocated.get(Resource::Cpu).is_none();
    }

    fn index_pod(&mut self, position: usize) {
        let pod = self.cluster.pods[position].clone();
        let promised = pod.status.nominated_node.filter(|_| Profile::serving(self, &pod).is_some());
        let host = pod.node_name.or(promised).and_then(|name| self.node_position(name));
        let active = pod.status.phase != Phase::Finished;
        let tenancy = host.filter(|_| active).map(|node| self.tenancy(&pod, node));
        if active && pod.is_placed() {
            let unlocated = pod.node_name.and(host).is_none();
            if unlocated && !self.cluster.complete || !unlocated && !pod.labels().whole {
                self.doubtful_pods.push(position);
            }
            self.has_unseen_terms |= !pod.shown.has(Aspect::PodAffinity);
        }
        match &tenancy {
            Some((tenancy, _)) if pod.node_name.is_none() => self.loads[tenancy.node].nominated.push(position),
            Some((tenancy, scored)) => self.seat(&pod, position, tenancy, *scored),
            None => {}
        }
        self.tenancies.push(tenancy.map(|(tenancy, _)| tenancy));
    }

    fn tenancy(&self, pod: &Pod, node: usize) -> (Tenancy, [i64; 2]) {
        let policies = &self.cluster.policies;
        let runtime = pod.runtime_class.and_then(|class| policies.runtime_classes.get(&class));
        let admitted =
            runtime.filter(|_| !pod.meta.live).map(|class| Pod { overhead: class.overhead.clone(), ..pod.clone() });
        let pod = admitted.as_ref().unwrap_or(pod);
        let priority = pod.priority.or_else(|| policies.priority(pod.priority_class)).unwrap_or(0);
        let scored = [Resource::Cpu, Resource::Memory].map(|r| request(&self.rules, pod, r, Counting::Assumed));
        (Tenancy { node, priority, requests: requests(&self.rules, pod) }, scored)
    }

    fn seat(&mut self, pod: &Pod, position: usize, tenancy: &Tenancy, scored: [i64; 2]) {
        let load = &mut self.loads[tenancy.node];
        load.pods.push(position);
        load.requested.add_all(&tenancy.requests);
        load.scored = [0, 1].map(|i| load.scored[i].saturating_add(scored[i]));
        load.lowest_priority = Some(load.lowest_priority.map_or(tenancy.priority, |low| low.min(tenancy.priority)));
        load.requests_hidden |= !pod.shown.has(Aspect::Requests);
        for label in &pod.labels().pairs {
            self.pods_by_label.entry((label.key, label.value)).or_default().push(position);
        }
        for terms in [&pod.affinity, &pod.anti_affinity] {
            for term in terms.required.iter().chain(terms.preferred.iter().map(|preferred| &preferred.term)) {
                let anchor = term.selector.as_ref().and_then(|selector| selector.anchors().next());
                let keys = anchor.map_or(vec![None], |(key, values)| values.iter().map(|&v| Some((key, v))).collect());
                keys.into_iter().for_each(|key| self.term_holders.entry(key).or_default().push(position));
            }
        }
    }

    pub fn node(&self, position: usize) -> &Node {
        &self.cluster.nodes[position]
    }

    pub fn pod(&self, position: usize) -> &Pod {
        &self.cluster.pods[position]
    }

    pub fn node_count(&self) -> usize {
        self.loads.len()
    }

    pub fn node_position(&self, name: Name) -> Option<usize> {
        self.node_positions.get(&name).copied()
    }

    pub fn host(&self, pod: usize) -> Option<usize> {
        self.tenancies[pod].as_ref().map(|tenancy| tenancy.node)
    }

    pub fn priority(&self, pod: usize) -> i32 {
        self.tenancies[pod].as_ref().map_or(0, |tenancy| tenancy.priority)
    }

    pub fn request(&self, pod: usize, resource: Resource) -> i64 {
        self.tenancies[pod].as_ref().map_or(0, |tenancy| tenancy.requests.get(resource))
    }

    pub fn free(&self, node: usize, resource: Resource) -> i64 {
        (self.loads[node].allocatable.get(resource) - self.loads[node].requested.get(resource)).max(0)
    }

    pub fn seated_pods(&self) -> impl Iterator<Item = usize> + '_ {
        self.loads.iter().flat_map(|load| load.pods.iter().copied())
    }

    /// Every seated pod that surely matches the selector, and perhaps others.
    pub fn candidates(&self, selector: &Selector) -> Vec<usize> {
        let lists = |(key, values): (Name, &[Name])| -> Vec<&Vec<usize>> {
            values.iter().filter_map(|&value| self.pods_by_label.get(&(key, value))).collect()
        };
        match selector.anchors().map(lists).min_by_key(|lists| lists.iter().map(|list| list.len()).sum::<usize>()) {
            Some(lists) => distinct(lists.into_iter().flatten()),
            None => self.seated_pods().collect(),
        }
    }

    /// Every seated pod with an affinity term that may match these labels, and perhaps others.
    pub fn term_holders(&self, labels: &Labels) -> Vec<usize> {
        if !labels.whole {
            return distinct(self.term_holders.values().flatten());
        }
        let keys = labels.pairs.iter().map(|label| Some((label.key, label.value))).chain([None]);
        distinct(keys.filter_map(|key| self.term_holders.get(&key)).flatten())
    }

    pub fn domains(&self, key: Name) -> Rc<Domains> {
        let divide = || {
            let (mut values, mut positions) = (Vec::new(), FxHashMap::default());
            let domain = |node: &Rc<Node>| match node.labels().get(key) {
                Seen::Is(value) => Domain::In(*positions.entry(value).or_insert_with(|| {
                    values.push(value);
                    values.len() as u32 - 1
                })),
                Seen::Absent => Domain::Unlabelled,
                Seen::NotShown => Domain::NotShown,
            };
            let of_node = self.cluster.nodes.iter().map(domain).collect();
            Rc::new(Domains { values, of_node })
        };
        self.domains.borrow_mut().entry(key).or_insert_with(divide).clone()
    }
}

fn distinct<'a>(positions: impl Iterator<Item = &'a usize>) -> Vec<usize> {
    let mut positions: Vec<_> = positions.copied().collect();
    positions.sort_unstable();
    positions.dedup();
    positions
}

fn images(nodes: &[Rc<Node>]) -> FxHashMap<Name, Image> {
    let mut images = FxHashMap::<Name, Image>::default();
    for (position, node) in nodes.iter().enumerate() {
        for &(name, size) in &node.images {
            let image = images.entry(name).or_insert(Image { size, nodes: Vec::new() });
            if image.nodes.last() != Some(&position) {
                image.nodes.push(position);
            }
        }
    }
    images
}

fn schedulers_at_work(cluster: &Cluster) -> Vec<Name> {
    let placed = cluster.pods.iter().filter(|pod| pod.meta.live && pod.node_name.is_some());
    placed.filter_map(|pod| pod.scheduler).collect::<FxHashSet<_>>().into_iter().collect()
}
