//! NodeAffinity's PreScore: a preference that the API server takes and the scheduler cannot parse fails the whole cycle.

use super::Plugin;
use crate::model::*;
use crate::scheduler::{Answer, Ask, Check, Demand, Rule, Trial};

const FAILURE: &str = "running PreScore plugin \"NodeAffinity\"";

/// With a single node left by the filters nothing is scored, so the pod goes there.
pub fn check<'a>(ask: Ask<'a>, filters: &[(Plugin, Check<'a>)]) -> Option<Check<'a>> {
    let is_scored = |_: &&Requirement| ask.profile.scores.iter().any(|own| own.term == Plugin::NodeAffinity);
    let flawed = ask.pod.unparsable_preference().filter(is_scored)?;
    let fit = |node| {
        Truth::all(filters.iter().map(|(_, check)| match (check.test)(Trial { node, removed: &[], added: &[] }) {
            Answer::Met => Truth::Yes,
            Answer::Unknown => Truth::Unknown,
            Answer::Unmet(_) => Truth::No,
        }))
    };
    let fits: Vec<_> = (0..ask.world.node_count()).map(fit).collect();
    let are_several = |least: Truth| fits.iter().filter(|&&own| own >= least).nth(1).is_some();
    let (subject, detail) = (name(&flawed.to_string()), Name::default());
    let demand = Demand::Rule(Rule { name: "preference", subject, detail, at: flawed.at, message: FAILURE });
    match () {
        () if are_several(Truth::Yes) => Some(Check::veto(demand, Reason::UnparsablePreference, FAILURE.into())),
        () => are_several(Truth::Unknown).then(|| Check::new(demand, |_| Answer::Unknown)),
    }
}
