//! The words for each plain rule of a filter.

use super::pod_names;
use crate::explain::Case;
use crate::explain::facts::{Answer, Rule, in_the_way};
use crate::model::Reason;
use crate::quote::code;

pub struct Words {
    /// The rule's name.
    name: &'static str,
    /// The code of its finding.
    pub code: &'static str,
    /// A noun phrase, and a clause.
    pub label: fn(&Rule) -> String,
    pub wants: fn(&Rule) -> String,
    /// What is said of a node that fails it.
    unmet: &'static str,
}

const ROWS: &[Words] = &[
    Words {
        name: "disk",
        code: "volume-in-use",
        label: |rule| format!("the disk {}", code(rule.subject)),
        wants: |rule| {
            format!("the pod needs the disk {} to itself, for its volume {}", code(rule.detail), code(rule.subject))
        },
        unmet: "The disk is in use",
    },
    Words {
        name: "driver",
        code: "volume-driver",
        label: |rule| format!("the CSI driver {}", code(rule.subject)),
        wants: |rule| {
            format!(
                "the pod's volume needs the CSI driver {} on the node, because that CSIDriver sets `preventPodSchedulingIfMissing`",
                code(rule.subject)
            )
        },
        unmet: "Its CSINode does not list the driver",
    },
    Words {
        name: "feature",
        code: "node-feature",
        label: |rule| format!("the node feature {}", code(rule.subject)),
        wants: |rule| {
            format!(
                "the container {} has a `RestartAllContainers` rule, which needs a node that declares {}",
                code(rule.detail),
                code(rule.subject)
            )
        },
        unmet: "Its kubelet does not declare that, which takes 1.36 or later",
    },
    Words {
        name: "preference",
        code: "invalid-preference",
        label: |rule| format!("the preference {}", code(rule.subject)),
        wants: |rule| {
            format!(
                "the scheduler cannot parse the preferred node affinity {}, and gives up whenever it has several nodes to score",
                code(rule.subject)
            )
        },
        unmet: "Cannot be scored",
    },
];

pub fn words(rule: &Rule) -> &'static Words {
    const UNWORDED: Words = Words {
        name: "",
        code: "unknown",
        label: |rule| code(rule.name),
        wants: |rule| format!("the pod needs a node that passes {}", code(rule.name)),
        unmet: "Does not pass",
    };
    ROWS.iter().find(|row| row.name == rule.name).unwrap_or(&UNWORDED)
}

pub fn has(case: &Case, rule: &Rule, answer: Answer, node: usize) -> String {
    match answer {
        Answer::Met => "Can provide that.".into(),
        Answer::Unknown => "The input does not show whether it can provide that.".into(),
        Answer::Unmet(Reason::UnparsablePreference) => format!("{}.", words(rule).unmet),
        Answer::Unmet(_) => match &in_the_way(case.ask(), rule, node)[..] {
            [] => format!("{}.", words(rule).unmet),
            pods => format!("{} by {}.", words(rule).unmet, pod_names(case, pods.iter().copied())),
        },
    }
}
