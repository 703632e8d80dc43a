//! Probes and lifecycle hooks.

use super::names::Syntax;
use crate::input::fields::field::Field;

const DEFAULT_GRACE_SECONDS: i64 = 30;
const PROBES: [&str; 3] = ["livenessProbe", "readinessProbe", "startupProbe"];

pub fn check(container: Field, spec: Field) {
    if container.key == "initContainers" && !container.peek("restartPolicy").may_be("Always") {
        for key in PROBES.into_iter().chain(["lifecycle"]) {
            container.peek(key).forbid("on an init container, unless `restartPolicy: Always` makes it a sidecar");
        }
    }
    PROBES.into_iter().for_each(|key| check_probe(container.peek(key)));
    for hook in ["postStart", "preStop"].map(|key| container.peek("lifecycle").peek(key)) {
        hook.exactly_one_of(&["exec", "httpGet", "tcpSocket", "sleep"]);
        check_sleep(hook.peek("sleep").peek("seconds"), spec);
        check_action(hook);
    }
}

fn check_sleep(seconds: Field, spec: Field) {
    seconds.at_least(0);
    let Some(own) = seconds.integer() else { return };
    let grace = spec.peek("terminationGracePeriodSeconds");
    if grace.integer().is_some_and(|grace| own > grace.max(1)) {
        seconds.breaks("cannot be more than the pod's `terminationGracePeriodSeconds`");
    } else if !grace.exists() && own > DEFAULT_GRACE_SECONDS {
        spec.omitted(format!("A sleep of {own} seconds needs a `terminationGracePeriodSeconds` at least as long."));
    }
}

fn check_probe(probe: Field) {
    probe.exactly_one_of(&["exec", "httpGet", "tcpSocket", "grpc"]);
    check_action(probe);
    probe.none_negative(&[
        "initialDelaySeconds",
        "timeoutSeconds",
        "periodSeconds",
        "successThreshold",
        "failureThreshold",
    ]);
    let (successes, grace) = (probe.peek("successThreshold"), probe.peek("terminationGracePeriodSeconds"));
    if probe.key == "readinessProbe" {
        grace.forbid("in a `readinessProbe`");
    } else if successes.integer().is_some_and(|count| count > 1) {
        successes.breaks(&format!("must be 1 in a `{}`", probe.key));
    }
    grace.at_least(1);
}

fn check_action(handler: Field) {
    handler.peek("exec").require("command");
    for port in ["httpGet", "tcpSocket", "grpc"].map(|key| handler.peek(key).require("port")) {
        if port.word().is_some_and(|own| own.parse::<u16>().is_ok()) {
            port.breaks("is in quotes, which makes it the name of a port. Remove the quotes");
        }
        port.follows(Syntax::PortName);
        port.within(1..=65535);
    }
    let request = handler.peek("httpGet");
    request.peek("scheme").one_of(&["HTTP", "HTTPS"]);
    for header in request.each("httpHeaders").map(|header| header.require("name")) {
        if header.word().is_some_and(|own| own.contains(|c: char| !c.is_ascii_alphanumeric() && c != '-')) {
            header.breaks("of a header can have only letters, digits and `-`");
        }
    }
}
