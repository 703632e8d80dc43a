//! The rules for a pod, or for the template of one.

use std::net::IpAddr;

use super::access::check_unique;
use super::names::Syntax;
use super::{container, placement, resources, security, volumes};
use crate::input::fields::field::Field;
use crate::model::WorkloadKind;

#[derive(Clone, Copy)]
pub struct Setting<'a, 'v> {
    /// What the pod is the template of.
    pub workload: Option<WorkloadKind>,
    /// The names of a StatefulSet's claim templates, each of which gives the pod a volume.
    pub claim_templates: &'a [Field<'v>],
}

impl Setting<'_, '_> {
    pub fn is_template(self) -> bool {
        self.workload.is_some()
    }
}

/// In the order in which they start.
pub fn containers(spec: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    spec.each("initContainers").chain(spec.each("containers"))
}

pub fn check(pod: Field, setting: Setting) {
    let spec = pod.peek("spec");
    spec.require("containers");
    containers(spec).for_each(|own| container::check(own, spec, setting));
    check_unique(containers(spec).map(|own| own.peek("name")), "container name");
    container::check_host_ports(spec, setting);
    if !spec.peek("ephemeralContainers").is_empty() {
        spec.peek("ephemeralContainers").forbid("in a manifest. `kubectl debug` adds them to a running pod");
    }
    volumes::check(spec, setting);
    placement::check(spec);
    resources::check_pod(spec, setting);
    security::check_pod(spec);
    check_settings(spec);
    // A StatefulSet overwrites these two.
    if setting.workload != Some(WorkloadKind::StatefulSet) {
        spec.peek("hostname").follows(Syntax::DnsLabel);
        spec.peek("subdomain").follows(Syntax::DnsLabel);
    }
    check_dns(spec);
    check_references(spec);
}

fn check_settings(spec: Field) {
    spec.peek("restartPolicy").one_of(&["Always", "OnFailure", "Never"]);
    spec.peek("preemptionPolicy").one_of(&["PreemptLowerPriority", "Never"]);
    spec.peek("activeDeadlineSeconds").within(1..=i32::MAX.into());
    spec.peek("os").require("name").one_of(&["linux", "windows"]);
    if spec.peek("hostPID").is_true() && spec.peek("shareProcessNamespace").is_true() {
        spec.peek("shareProcessNamespace").forbid("together with `hostPID`");
    }
}

fn check_dns(spec: Field) {
    let (policy, config) = (spec.peek("dnsPolicy"), spec.peek("dnsConfig"));
    policy.one_of(&["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"]);
    if policy.is("None") && config.peek("nameservers").is_empty() {
        spec.omitted("`dnsPolicy: None` needs `nameservers` under `dnsConfig`.".into());
    }
    for (list, most) in [("nameservers", 3), ("searches", 32)] {
        if config.each(list).count() > most {
            config.peek(list).breaks(&format!("can have at most {most} entries"));
        }
    }
    config.each("nameservers").for_each(check_address);
    for domain in config.each("searches") {
        let is_valid =
            |own: &str| own == "." || Syntax::DnsSubdomain.allows(&own.trim_end_matches('.').replace('_', "a"));
        if domain.word().is_some_and(|own| !is_valid(own)) {
            domain.breaks("takes only domain names in lower case");
        }
    }
    config.each("options").for_each(|option| _ = option.require("name"));
    for alias in spec.each("hostAliases") {
        check_address(alias.require("ip"));
        alias.each("hostnames").for_each(|host| host.follows(Syntax::DnsSubdomain));
    }
}

fn check_address(field: Field) {
    // The API server lets the numbers start with zeros.
    let is_padded = |text: &str| text.split('.').count() == 4 && text.split('.').all(|part| part.parse::<u8>().is_ok());
    if field.word().is_some_and(|text| text.parse::<IpAddr>().is_err() && !is_padded(text)) {
        field.breaks("takes only an IP address");
    }
}

fn check_references(spec: Field) {
    for key in ["serviceAccountName", "nodeName", "priorityClassName", "runtimeClassName"] {
        spec.peek(key).follows(Syntax::DnsSubdomain);
    }
    if spec.peek("serviceAccountName").is_unset() {
        spec.peek("serviceAccount").follows(Syntax::DnsSubdomain);
    }
    spec.each("readinessGates").for_each(|gate| gate.require("conditionType").follows(Syntax::LabelKey));
    spec.each("schedulingGates").for_each(|gate| gate.require("name").follows(Syntax::LabelKey));
    check_unique(spec.each("schedulingGates").map(|gate| gate.peek("name")), "scheduling gate");
    for claim in spec.each("resourceClaims") {
        claim.require("name").follows(Syntax::DnsLabel);
        claim
            .peek("source")
            .present()
            .unwrap_or(claim)
            .exactly_one_of(&["resourceClaimName", "resourceClaimTemplateName"]);
    }
    check_unique(spec.each("resourceClaims").map(|claim| claim.peek("name")), "claim name");
}
