//! What a link must not hold even though the model does.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::model::*;

/// Replaces addresses and handles, which matter only in being equal or not.
pub fn redact(clusters: &mut [Cluster]) {
    let mut stand_ins = FxHashMap::default();
    let mut hide = |value: &mut Name| {
        if !["", "0.0.0.0", UNSEEN_VALUE].contains(&value.as_str()) {
            let next = name(&format!("hidden-{}", stand_ins.len() + 1));
            *value = *stand_ins.entry(*value).or_insert(next);
        }
    };
    for cluster in clusters {
        let pods = cluster
            .pods
            .iter_mut()
            .map(Rc::make_mut)
            .chain(cluster.workloads.iter_mut().map(|workload| &mut Rc::make_mut(workload).template));
        for pod in pods {
            pod.containers_mut().flat_map(|container| &mut container.ports).for_each(|port| hide(&mut port.host_ip));
            for volume in &mut pod.volumes {
                if let VolumeSource::Disk(disk) = &mut volume.source {
                    [&mut disk.id].into_iter().chain(&mut disk.rbd_monitors).for_each(&mut hide);
                }
            }
        }
        for volume in cluster.storage.volumes.values_mut() {
            volume.csi.iter_mut().for_each(|csi| hide(&mut csi.1));
            volume
                .disk
                .iter_mut()
                .for_each(|disk| [&mut disk.id].into_iter().chain(&mut disk.rbd_monitors).for_each(&mut hide));
        }
    }
}
