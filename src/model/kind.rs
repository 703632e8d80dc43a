//! What kubectl lets people call each kind.

const KINDS: [(&str, &[&str]); 16] = [
    ("Pod", &["po", "pod"]),
    ("Node", &["no", "node"]),
    ("PersistentVolumeClaim", &["pvc", "persistentvolumeclaim"]),
    ("PersistentVolume", &["pv", "persistentvolume"]),
    ("StorageClass", &["sc", "storageclass", "storageclasse"]),
    ("Namespace", &["ns", "namespace", "project"]),
    ("ResourceQuota", &["quota", "resourcequota"]),
    ("LimitRange", &["limits", "limitrange"]),
    ("Event", &["ev", "event"]),
    ("Deployment", &["deploy", "deployment"]),
    ("ReplicaSet", &["rs", "replicaset"]),
    ("ReplicationController", &["rc", "replicationcontroller"]),
    ("StatefulSet", &["sts", "statefulset"]),
    ("DaemonSet", &["ds", "daemonset"]),
    ("Job", &["job"]),
    ("PodDisruptionBudget", &["pdb", "poddisruptionbudget"]),
];

/// The kind behind `po`, `pods` or `deployment.apps`.
pub fn kind_named(word: &str) -> Option<&'static str> {
    let word = word.split('.').next()?.to_lowercase();
    let spelt = |short: &&str| word == *short || word.strip_suffix('s') == Some(short);
    KINDS.iter().find(|(_, spellings)| spellings.iter().any(spelt)).map(|entry| entry.0)
}
