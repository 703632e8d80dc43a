//! How support bundles lay out their files.

use crate::model::{Name, kind_named, name};

/// The folders in which troubleshoot.sh, must-gather, Rancher, Sonobuoy and OpenShift Insights keep objects.
const OBJECT_FOLDERS: [&str; 5] = ["cluster-resources", "cluster-scoped-resources", "yamls", "resources", "config"];

/// The folder of the bundle, with its last slash, that this file of a cluster's nodes belongs to.
pub fn root<'a>(nodes: &'a str, mut paths: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let ends = || nodes.match_indices('/').map(|slash| slash.0 + 1);
    let starts = [0].into_iter().chain(ends());
    let marked = starts.zip(ends()).filter(|&(start, end)| OBJECT_FOLDERS.contains(&&nodes[start..end - 1])).last();
    match marked {
        Some((0, end)) => Some(&nodes[..end]),
        Some((start, _)) => Some(&nodes[..start]),
        // `kubectl cluster-info dump` puts a folder for each namespace beside the nodes.
        None => {
            let folder = &nodes[..ends().next_back()?];
            paths
                .any(|path| path.strip_prefix(folder).is_some_and(|rest| rest.starts_with("kube-system/")))
                .then_some(folder)
        }
    }
}

/// The kind of the objects in a bundle's file, where they do not state it themselves.
pub fn implied_kind(path: &str) -> Option<Name> {
    let parts: Vec<_> = path.split('/').collect();
    // Sonobuoy names each file after its kind.
    if path.contains("resources/ns/") || path.contains("resources/cluster/") {
        return kind_named(&parts.last()?.to_lowercase()).map(name);
    }
    let pair = parts.windows(2).rfind(|pair| ["cluster-resources", "config"].contains(&pair[0]))?;
    kind_named(&pair[1].replace('-', "")).map(name)
}

/// Whether the file stands for nodes or pods, so that without it a bundle is not whole.
pub fn is_essential(path: &str) -> bool {
    let kind = implied_kind(&path.replace("-errors.", ".")).map(|kind| kind.as_str());
    matches!(kind.or_else(|| kind_named(path.rsplit('/').next()?)), Some("Pod" | "Node"))
}
