//! Volumes, their mounts, and the templates of claims.

use super::access::check_unique;
use super::environment::{check_field_reference, check_resource_reference};
use super::metadata::check_selector;
use super::names::Syntax;
use super::pod::{Setting, containers};
use super::resources::{amount, check_not_negative};
use super::yaml_value::YamlValue;
use crate::input::fields::field::Field;
use crate::quote::code;

const REQUIRED_FIELDS: [(&str, &[&str]); 14] = [
    ("awsElasticBlockStore", &["volumeID"]),
    ("azureDisk", &["diskName", "diskURI"]),
    ("azureFile", &["secretName", "shareName"]),
    ("cephfs", &["monitors"]),
    ("configMap", &["name"]),
    ("csi", &["driver"]),
    ("ephemeral", &["volumeClaimTemplate"]),
    ("gcePersistentDisk", &["pdName"]),
    ("hostPath", &["path"]),
    ("iscsi", &["targetPortal", "iqn"]),
    ("nfs", &["server", "path"]),
    ("persistentVolumeClaim", &["claimName"]),
    ("rbd", &["monitors", "image"]),
    ("secret", &["secretName"]),
];
const HOST_PATH_TYPES: [&str; 7] =
    ["DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice"];
const POD_FIELDS: [&str; 5] =
    ["metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations"];

pub fn check(spec: Field, setting: Setting) {
    // A claim template replaces the volume of its name.
    let is_replaced = |volume: &Field| {
        volume.peek("name").word().is_some_and(|own| setting.claim_templates.iter().any(|claim| claim.is(own)))
    };
    let volumes: Vec<_> = spec.each("volumes").filter(|volume| !is_replaced(volume)).collect();
    volumes.iter().copied().for_each(check_volume);
    let names = || volumes.iter().map(|volume| volume.peek("name"));
    check_unique(names(), "volume name");
    let is_placeholder = |field: Field| field.yaml_value() == YamlValue::Placeholder;
    let has_hidden_volumes = spec.each("volumes").chain([spec.peek("volumes")]).any(is_placeholder);
    for container in containers(spec) {
        for usage in container.each("volumeMounts").chain(container.each("volumeDevices")) {
            let Some(wanted) = usage.require("name").word().filter(|_| !has_hidden_volumes) else { continue };
            if !names().chain(setting.claim_templates.iter().copied()).any(|own| own.may_be(wanted)) {
                usage.omitted(format!("The pod has no volume named {} under `volumes`.", code(wanted)));
            }
        }
        for device in container.each("volumeDevices").map(|device| device.peek("name")) {
            let volume = volumes.iter().find(|own| device.word().is_some_and(|wanted| own.peek("name").is(wanted)));
            if volume.is_some_and(|own| !own.has("persistentVolumeClaim") && !own.has("ephemeral")) {
                device.breaks("of a device must be that of a `persistentVolumeClaim` or `ephemeral` volume");
            }
        }
        container.each("volumeMounts").for_each(|mount| check_mount(mount, container));
        check_unique(container.each("volumeMounts").map(|mount| mount.require("mountPath")), "mount path");
        check_unique(container.each("volumeDevices").map(|device| device.require("devicePath")), "device path");
    }
}

fn check_mount(mount: Field, container: Field) {
    mount.at_most_one_of(&["subPath", "subPathExpr"]);
    mount.peek("subPath").stays_inside();
    mount.peek("subPathExpr").stays_inside();
    mount.peek("recursiveReadOnly").one_of(&["Disabled", "IfPossible", "Enabled"]);
    let propagation = mount.peek("mountPropagation");
    propagation.one_of(&["None", "HostToContainer", "Bidirectional"]);
    let context = container.peek("securityContext");
    let may_be_privileged = context.peek("privileged").is_true()
        || [context, context.peek("privileged")].iter().any(|field| field.yaml_value() == YamlValue::Placeholder);
    if propagation.is("Bidirectional") && !may_be_privileged {
        mount.omitted("`mountPropagation: Bidirectional` needs a container with `privileged: true`.".into());
    }
}

fn check_volume(volume: Field) {
    volume.require("name").follows(Syntax::DnsLabel);
    let sources: Vec<_> = volume.pairs().filter(|source| source.is_map()).map(|source| source.key).collect();
    volume.at_most_one_of(&sources);
    for (source, keys) in REQUIRED_FIELDS {
        keys.iter().for_each(|key| _ = volume.peek(source).require(key));
    }
    check_not_negative(volume.peek("emptyDir").peek("sizeLimit"));
    volume.peek("hostPath").peek("path").never_climbs();
    volume.peek("hostPath").peek("type").one_of(&HOST_PATH_TYPES);
    let exported = volume.peek("nfs").peek("path");
    if exported.word().is_some_and(|path| !path.starts_with('/')) {
        exported.breaks("must be an absolute path");
    }
    volume.peek("image").peek("pullPolicy").one_of(&["Always", "IfNotPresent", "Never"]);
    check_claim(volume.peek("ephemeral").peek("volumeClaimTemplate").require("spec"));
    check_files(volume);
    check_mode(volume.peek("projected").peek("defaultMode"));
    for source in volume.peek("projected").each("sources") {
        source.at_most_one_of(&["secret", "configMap", "downwardAPI", "serviceAccountToken", "clusterTrustBundle"]);
        source.peek("secret").require("name");
        source.peek("configMap").require("name");
        source.peek("serviceAccountToken").require("path").stays_inside();
        source.peek("serviceAccountToken").peek("expirationSeconds").within(600..=1 << 32);
        check_files(source);
    }
}

fn check_files(holder: Field) {
    for source in ["secret", "configMap", "downwardAPI"].map(|key| holder.peek(key)) {
        check_mode(source.peek("defaultMode"));
        for file in source.each("items") {
            file.require("path").stays_inside();
            check_mode(file.peek("mode"));
            if source.key == "downwardAPI" {
                file.exactly_one_of(&["fieldRef", "resourceFieldRef"]);
                check_field_reference(file.peek("fieldRef"), &POD_FIELDS);
                check_resource_reference(file.peek("resourceFieldRef"));
                file.peek("resourceFieldRef").require("containerName");
            } else {
                file.require("key");
            }
        }
    }
}

fn check_mode(mode: Field) {
    if mode.integer().is_some_and(|bits| !(0..=0o777).contains(&bits)) {
        mode.breaks("must be from 0 to 0777 in octal, which is 511. Without a leading zero, a number is decimal");
    }
}

pub fn check_claim(spec: Field) {
    for mode in spec.require("accessModes").elements() {
        mode.one_of(&["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"]);
    }
    let size = spec.require("resources").require("requests").require("storage");
    if amount(size).is_some_and(|own| own.is_zero()) {
        size.breaks("must be more than 0");
    }
    check_not_negative(size);
    spec.peek("storageClassName").follows(Syntax::DnsSubdomain);
    spec.peek("volumeMode").one_of(&["Filesystem", "Block"]);
    check_selector(spec.peek("selector"));
}
