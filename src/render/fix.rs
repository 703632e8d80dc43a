//! A fix in words, with its command.

use super::Fix;
use super::kubectl::Kubectl;
use super::wording::action::{self, NO_COST};
use super::wording::fix_result;
use crate::explain::Case;
use crate::explain::fix::{self, Plan, Step};
use crate::quote::code;

impl Fix {
    /// Without its diff, which takes the user's text.
    pub(crate) fn of(case: &Case, fix: &fix::Fix, plan: &Plan, kubectl: Kubectl) -> Self {
        let mut costs: Vec<String> = fix.actions().map(|action| action::describe(action).1.into()).collect();
        costs.dedup();
        let recreates = plan.steps.iter().any(|step| matches!(step, Step::RecreatePod(..) | Step::RecreateJob { .. }));
        costs.extend(recreates.then(|| "The command deletes the object and creates it again.".into()));
        costs.extend(match plan.restarts.unwrap_or(0) {
            0 => None,
            1 => Some("It also restarts the running replica.".into()),
            running => Some(format!("It also restarts the {running} running replicas.")),
        });
        if costs.len() > 1 {
            costs.retain(|cost| cost != NO_COST);
        }
        let (result, rival) = (&fix.result, fix.rival.filter(|_| fix.result.outcome.fits()));
        Self {
            title: action::title(fix.actions()),
            verified: result.outcome.fits()
                && !fix.stalls_rollout
                && !(case.cannot_roll_out() && result.cannot_roll_out()),
            partial: result.shortfall().is_some(),
            rival: rival.map(|pod| pod.to_string()),
            result: if fix.stalls_rollout {
                "The pod would then fit, but the rollout that this starts would not finish.".into()
            } else {
                let opening = rival.map_or("Checked:".into(), |pod| {
                    format!("Unless {}, which also waits, takes the room first,", code(pod))
                });
                let spare =
                    fix.also_serves.map(|pod| format!(" The count allows for {}, which also waits.", code(pod)));
                fix_result(case, result, &opening) + &spare.unwrap_or_default()
            },
            cost: costs.join(" "),
            source: plan.manager.and_then(action::source).map(Into::into),
            diff: String::new(),
            in_place: false,
            command: kubectl.commands(&plan.steps),
            by_hand: plan.hindrances.iter().copied().map(action::by_hand).collect(),
        }
    }

    /// For a slip in the YAML.
    pub(crate) fn correcting(line: u32, written: &str, meant: &str, diff: String, verified: bool) -> Self {
        let title = if meant.starts_with("- ") {
            format!("Add the dash on line {line}")
        } else if meant.trim() == written.trim() {
            format!("Indent line {line} with {} spaces", meant.len() - meant.trim_start().len())
        } else {
            format!("Write {} instead of {} on line {line}", code(meant), code(written))
        };
        Self {
            title,
            verified,
            partial: false,
            rival: None,
            result: if verified { "Checked: it then fits." } else { "That corrects this mistake." }.into(),
            cost: NO_COST.into(),
            source: None,
            diff,
            in_place: true,
            command: None,
            by_hand: vec![action::by_hand(fix::Hindrance::NotApplied)],
        }
    }

    pub(crate) fn await_correction(&mut self, line: u32) {
        self.verified = false;
        self.result += &format!(" The mistake on line {line} must be corrected too.");
    }
}
