//! The security contexts of a pod and of its containers.

use super::access::check_unique;
use super::names::Syntax;
use super::yaml_value::YamlValue;
use crate::input::fields::field::Field;

const LINUX_FIELDS: [&str; 11] = [
    "runAsUser",
    "runAsGroup",
    "fsGroup",
    "fsGroupChangePolicy",
    "seLinuxOptions",
    "seccompProfile",
    "appArmorProfile",
    "capabilities",
    "privileged",
    "allowPrivilegeEscalation",
    "readOnlyRootFilesystem",
];

pub fn check_pod(spec: Field) {
    let context = spec.peek("securityContext");
    check_shared_fields(context, spec);
    context.each("supplementalGroups").chain([context.peek("fsGroup")]).for_each(check_id);
    context.peek("fsGroupChangePolicy").one_of(&["OnRootMismatch", "Always"]);
    context.peek("supplementalGroupsPolicy").one_of(&["Merge", "Strict"]);
    check_unique(context.each("sysctls").map(|sysctl| sysctl.require("name")), "sysctl");
    for sysctl in context.each("sysctls").map(|sysctl| sysctl.peek("name")) {
        if sysctl.word().is_some_and(|own| !Syntax::DnsSubdomain.allows(&own.replace('/', ".").replace('_', "-"))) {
            sysctl.breaks("must be that of a sysctl, such as `net.core.somaxconn`");
        }
    }
    if spec.peek("hostUsers").yaml_value() == YamlValue::Boolean(false) {
        let shared = ["hostPID", "hostIPC"].map(|key| spec.peek(key));
        shared.into_iter().filter(|own| own.is_true()).for_each(|own| own.forbid("when `hostUsers` is false"));
    }
}

pub fn check_container(context: Field, spec: Field) {
    check_shared_fields(context, spec);
    context.peek("procMount").one_of(&["Default", "Unmasked"]);
    if context.peek("procMount").is("Unmasked") && !spec.peek("hostUsers").exists() {
        context.omitted("`procMount: Unmasked` needs `hostUsers: false` in the pod's `spec`.".into());
    }
    let escalation = context.peek("allowPrivilegeEscalation");
    if escalation.yaml_value() == YamlValue::Boolean(false) {
        if context.peek("privileged").is_true() {
            escalation.breaks("cannot be false when `privileged` is true");
        } else if context.peek("capabilities").each("add").any(|added| added.is("CAP_SYS_ADMIN")) {
            escalation.breaks("cannot be false when `CAP_SYS_ADMIN` is added");
        }
    }
}

fn check_shared_fields(context: Field, spec: Field) {
    if spec.peek("os").peek("name").is("windows") {
        LINUX_FIELDS.iter().for_each(|key| context.peek(key).forbid("in a Windows pod"));
    }
    check_id(context.peek("runAsUser"));
    check_id(context.peek("runAsGroup"));
    for profile in ["seccompProfile", "appArmorProfile"].map(|key| context.peek(key)) {
        let kind = profile.require("type");
        kind.one_of(&["RuntimeDefault", "Localhost", "Unconfined"]);
        match kind.word() {
            Some("Localhost") if !profile.peek("localhostProfile").exists() => _ = profile.require("localhostProfile"),
            Some("Localhost") | None => {}
            Some(_) => profile.peek("localhostProfile").forbid("unless `type` is `Localhost`"),
        }
    }
    context.peek("seccompProfile").peek("localhostProfile").stays_inside();
}

fn check_id(field: Field) {
    field.within(0..=i32::MAX.into());
}
