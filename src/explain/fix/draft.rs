//! A cluster being changed, which remembers the objects that were touched.

use std::rc::Rc;

use crate::explain::growth::new_node;
use crate::explain::{Source, Subject};
use crate::model::*;
use crate::render::manifest::{Revision, Target};

#[derive(Clone)]
pub struct Draft {
    /// Running pods or nodes have changed.
    reshaped: bool,
    pub cluster: Cluster,
    subject: Subject,
    touched: Vec<Target>,
}

impl Draft {
    pub fn new(cluster: &Cluster, subject: Subject) -> Self {
        Self { cluster: cluster.clone(), subject, touched: Vec::new(), reshaped: false }
    }

    /// The subject's position shifts when pods are deleted.
    pub fn subject(&self) -> Subject {
        Subject::find(&self.cluster, |id, kind| (id, kind) == (self.subject.id, self.subject.kind))
            .unwrap_or(self.subject)
    }

    pub fn revisions(&self, before: &Cluster) -> Vec<Revision> {
        self.touched.iter().map(|&target| Revision::new(target, before, &self.cluster)).collect()
    }

    /// Only waiting pods and templates changed, so the indexes of the cluster still hold.
    pub fn keeps_indexes(&self) -> bool {
        !self.reshaped && !self.touched.iter().any(|target| matches!(target, Target::Node(_)))
    }

    pub fn touch(&mut self, target: Target) -> &mut Cluster {
        if !self.touched.contains(&target) {
            self.touched.push(target);
        }
        &mut self.cluster
    }

    /// Changes the subject, and the template that its replacement will be made from.
    pub fn pod(&mut self, change: impl Fn(&mut Pod)) {
        let subject = self.subject();
        self.workload(|workload| {
            if workload.meta.form == Form::Manifest || subject.kind != "Pod" {
                change(&mut workload.template);
            }
        });
        self.only_pod(change);
    }

    /// Leaves the template alone, for what admission added to the live pods.
    pub fn only_pod(&mut self, change: impl Fn(&mut Pod)) {
        if let Source::Pod(position) = self.subject().source {
            let (pods, own) = (&self.cluster.pods, &self.cluster.pods[position]);
            let is_twin =
                |&other: &usize| other != position && own.shares_owner(&pods[other]) && !pods[other].is_placed();
            for position in (0..pods.len()).filter(is_twin).chain([position]).collect::<Vec<_>>() {
                change(Rc::make_mut(&mut self.touch(Target::Pod(self.cluster.pods[position].id())).pods[position]));
            }
        }
    }

    pub fn workload(&mut self, change: impl FnOnce(&mut Workload)) {
        let Some((kind, id)) = self.subject().workload(&self.cluster).map(|workload| (workload.kind, workload.meta.id))
        else {
            return;
        };
        let workloads = &mut self.touch(Target::Workload(kind, id)).workloads;
        workloads
            .iter_mut()
            .find(|workload| (workload.kind, workload.meta.id) == (kind, id))
            .map(Rc::make_mut)
            .map(change);
    }

    pub fn node(&mut self, name: Name, change: impl FnOnce(&mut Node)) {
        self.touch(Target::Node(name)).nodes.iter_mut().find(|node| node.name() == name).map(Rc::make_mut).map(change);
    }

    pub fn cordon(&mut self, name: Name, on: bool) {
        self.node(name, |node| {
            node.cordoned = Some(on);
            node.taints.retain(|taint| on || taint.purpose() != Purpose::Cordon);
        });
    }

    pub fn namespace(&mut self, change: impl FnOnce(&mut Namespace)) {
        let name = self.subject.id.namespace;
        let unseen = || Namespace {
            meta: Meta { id: Id::global(name), form: Form::Manifest, ..Meta::default() },
            ..Namespace::default()
        };
        change(self.touch(Target::Namespace(name)).namespaces.entry(name).or_insert_with(unseen));
    }

    pub fn delete_pod(&mut self, id: Id) {
        let Some(position) = self.cluster.pods.iter().position(|pod| pod.id() == id && pod.is_placed()) else { return };
        let pod = self.touch(Target::Pod(id)).pods.remove(position);
        self.reshaped = true;
        // The totals of `describe node` included it.
        if let Some(host) =
            pod.node_name.filter(|&host| self.cluster.node(host).is_some_and(|node| !node.allocated.is_empty()))
        {
            self.node(host, |node| {
                for entry in &mut node.allocated.0 {
                    let request =
                        pod.peak(|c| c.resources.request(entry.resource).map(|own| own.quantity).unwrap_or_default());
                    entry.quantity = entry.quantity.saturating_sub(if entry.resource == Resource::Pods {
                        Quantity::from_units(1)
                    } else {
                        request
                    });
                }
            });
        }
    }

    pub fn add_nodes(&mut self, like: Name, count: usize, tailor: impl Fn(&mut Node)) {
        let Some(model) = self.cluster.node(like).cloned() else { return };
        let (original, taken) =
            (self.cluster.clone(), self.cluster.nodes.iter().filter(|node| node.name().contains("-new-")).count());
        for nth in taken + 1..=taken + count {
            let (mut node, daemons) = new_node(&original, &model, nth);
            tailor(&mut node);
            if let Some(mut csi) = original.storage.csi_nodes.get(&like).cloned() {
                csi.meta.id = node.meta.id;
                self.touched.push(Target::CsiNode(node.name()));
                self.cluster.storage.csi_nodes.insert(node.name(), csi);
            }
            self.touched.extend(daemons.iter().map(|pod| Target::Pod(pod.id())).chain([Target::Node(node.name())]));
            self.cluster.pods.extend(daemons.into_iter().map(Rc::new));
            self.cluster.nodes.push(Rc::new(node));
        }
    }
}
