//! The rules for a container and its ports.

use super::access::check_unique;
use super::names::Syntax;
use super::pod::{Setting, containers};
use super::{environment, probes, resources, security};
use crate::input::fields::field::Field;

pub fn check(container: Field, spec: Field, setting: Setting) {
    container.require("name").follows(Syntax::DnsLabel);
    let image = container.require("image");
    if !setting.is_template() && image.word().is_some_and(|own| own.trim() != own) {
        image.breaks("cannot start or end with a space");
    }
    container.peek("imagePullPolicy").one_of(&["Always", "IfNotPresent", "Never"]);
    container.peek("terminationMessagePolicy").one_of(&["File", "FallbackToLogsOnError"]);
    container.peek("restartPolicy").one_of(&["Always", "OnFailure", "Never"]);
    for policy in container.each("resizePolicy") {
        policy.require("resourceName").one_of(&["cpu", "memory"]);
        let restart = policy.require("restartPolicy");
        restart.one_of(&["NotRequired", "RestartContainer"]);
        if restart.is("RestartContainer") && spec.peek("restartPolicy").is("Never") {
            restart.breaks("must be `NotRequired` in a pod that never restarts");
        }
    }
    check_ports(container);
    environment::check(container);
    probes::check(container, spec);
    resources::check_container(container.peek("resources"), spec);
    security::check_container(container.peek("securityContext"), spec);
}

fn check_ports(container: Field) {
    for port in container.each("ports") {
        port.peek("name").follows(Syntax::PortName);
        port.require("containerPort").within(1..=65535);
        port.peek("hostPort").within(0..=65535);
        port.peek("protocol").one_of(&["TCP", "UDP", "SCTP"]);
    }
    check_unique(container.each("ports").map(|port| port.peek("name")), "port name");
}

pub fn check_host_ports(spec: Field, setting: Setting) {
    let on_host_network = spec.peek("hostNetwork").is_true();
    let mut taken = Vec::new();
    for container in containers(spec) {
        let (is_init, before) = (container.key == "initContainers", taken.len());
        for port in container.each("ports") {
            // On the host's network, a pod's host ports default to its container ports.
            let is_implied = on_host_network && !setting.is_template() && !port.peek("hostPort").exists();
            let field = port.peek(if is_implied { "containerPort" } else { "hostPort" });
            let Some(number) = field.integer().filter(|number| *number != 0) else { continue };
            if on_host_network && !is_init && port.peek("containerPort").integer().is_some_and(|own| own != number) {
                field.breaks("must equal `containerPort` when `hostNetwork` is true");
            }
            let written = |key| port.peek(key).value.and_then(|value| value.text()).filter(|text| !text.is_empty());
            let socket = (number, written("protocol").unwrap_or("TCP"), written("hostIP"));
            if let Some((_, line)) = taken.iter().find(|(other, _)| *other == socket) {
                field.breaks(&format!("{number} is used on the host already, on line {line}"));
            }
            taken.push((socket, field.at().line));
        }
        // Init containers run one at a time.
        if is_init {
            taken.truncate(before);
        }
    }
}
