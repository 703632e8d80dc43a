use crate::input::fields::field::Field;
use crate::input::fields::parts::*;
use crate::model::*;

pub fn pod_volume(field: Field) -> Volume {
    let source = if let Some(claim) = field.get("persistentVolumeClaim").present() {
        VolumeSource::Claim(claim.get("claimName").name_or_empty())
    } else if let Some(ephemeral) = field.peek("ephemeral").present() {
        VolumeSource::Ephemeral(Box::new(claim(ephemeral.get("volumeClaimTemplate"), Form::Manifest)))
    } else if let Some(image) = field.peek("image").peek("reference").name_if_rendered() {
        VolumeSource::Image(image)
    } else {
        disk(field).map_or(VolumeSource::Other, |disk| VolumeSource::Disk(Box::new(disk)))
    };
    Volume { name: field.peek("name").name_if_rendered().unwrap_or_default(), source, at: field.at() }
}

fn disk(holder: Field) -> Option<Disk> {
    let (facts, source) = DISKS.iter().find_map(|facts| Some((facts, holder.peek(facts.field).present()?)))?;
    Some(Disk {
        kind: facts.kind,
        id: source.get(facts.id_field).name_or_empty(),
        read_only: source.get("readOnly").flag(),
        rbd_pool: source.get("pool").name().unwrap_or_else(|| name("rbd")),
        rbd_monitors: source.get("monitors").names(),
    })
}

fn class_name(object: Field) -> Option<Name> {
    let field = annotation(object, "volume.beta.kubernetes.io/storage-class").present();
    field.unwrap_or(object.path(&["spec", "storageClassName"])).text().map(name)
}

pub fn claim(object: Field, form: Form) -> Claim {
    let spec = object.get("spec");
    Claim {
        meta: meta(object, form),
        class: class_name(object),
        volume: spec.get("volumeName").name(),
        phase: object.path(&["status", "phase"]).name(),
        bind_completed: annotation(object, BIND_COMPLETED).exists(),
        selected_node: annotation(object, SELECTED_NODE).name(),
        access_modes: spec.get("accessModes").names(),
        size: spec.path(&["resources", "requests", "storage"]).quantity(),
        block: spec.peek("volumeMode").is("Block"),
        selector: selector(spec.get("selector")),
        attributes_class: spec.get("volumeAttributesClassName").name(),
        is_counted: false,
    }
}

pub fn volume(object: Field, form: Form) -> PersistentVolume {
    volume_from(object, object.get("spec"), form)
}

pub fn volume_from(object: Field, spec: Field, form: Form) -> PersistentVolume {
    let (claim, csi) = (spec.get("claimRef"), spec.get("csi"));
    let (affinity, readable) = object.notes.watch(|| node_affinity(spec.path(&["nodeAffinity", "required"])));
    PersistentVolume {
        meta: meta(object, form),
        class: class_name(object).unwrap_or_default(),
        size: spec.path(&["capacity", "storage"]).quantity().unwrap_or_default(),
        access_modes: spec.get("accessModes").names(),
        block: spec.peek("volumeMode").is("Block"),
        attributes_class: spec.get("volumeAttributesClassName").name(),
        claim: claim.get("name").name().map(|name| Id::new(claim.get("namespace").name_or_empty(), name)),
        phase: object.path(&["status", "phase"]).name(),
        topology_shown: readable && (form == Form::Manifest || affinity.is_some()) && !hides(object, "topology"),
        affinity: affinity.filter(|_| readable),
        csi: csi.get("driver").name().map(|driver| (driver, csi.get("volumeHandle").name_or_empty())),
        disk: disk(spec),
    }
}

pub fn class(object: Field, form: Form) -> StorageClass {
    let expression = |field: Field| Requirement {
        key: field.get("key").name_or_empty(),
        operator: Operator::In,
        values: field.get("values").names(),
        at: field.at(),
    };
    let term = |field: Field| NodeTerm {
        expressions: field.get("matchLabelExpressions").items().map(expression).collect(),
        fields: Vec::new(),
    };
    let topologies = object.get("allowedTopologies");
    let mode = object.get("volumeBindingMode").choice(&["Immediate", "WaitForFirstConsumer"]);
    let mode_shown = mode.is_some() || form == Form::Manifest && !hides(object, "mode");
    StorageClass {
        meta: meta(object, form),
        provisioner: object.get("provisioner").name_or_empty(),
        waits_for_pod: mode_shown.then_some(mode == Some("WaitForFirstConsumer")),
        topologies: Some(NodeAffinity { terms: topologies.items().map(term).collect(), at: topologies.at() })
            .filter(|t| !t.terms.is_empty()),
        is_default: [DEFAULT_CLASS, "storageclass.beta.kubernetes.io/is-default-class"]
            .iter()
            .any(|key| annotation(object, key).is("true")),
        created: object.path(&["metadata", "creationTimestamp"]).name_or_empty(),
    }
}

pub fn csi_node(object: Field, form: Form) -> CsiNode {
    let limit = |driver: Field| (driver.get("name").name_or_empty(), driver.path(&["allocatable", "count"]).int());
    CsiNode {
        meta: meta(object, form),
        limits: object.path(&["spec", "drivers"]).items().map(limit).collect(),
        migrated_plugins: annotation(object, MIGRATED_PLUGINS).name_or_empty(),
    }
}

pub fn capacity(object: Field, form: Form) -> StorageCapacity {
    StorageCapacity {
        meta: meta(object, form),
        class: object.get("storageClassName").name_or_empty(),
        topology: selector(object.get("nodeTopology")),
        largest: object.get("maximumVolumeSize").quantity().or_else(|| object.get("capacity").quantity()),
    }
}

pub fn attachment(object: Field, form: Form) -> Attachment {
    let spec = object.get("spec");
    Attachment {
        meta: meta(object, form),
        node: spec.get("nodeName").name_or_empty(),
        driver: spec.get("attacher").name_or_empty(),
        volume: spec.path(&["source", "persistentVolumeName"]).name_or_empty(),
    }
}
