//! Two nodes, with the labels that are the hardest test of the learner's preferences.

use serde::Deserialize;

use super::stranger::{Oddity, label_sets, pod_named};
use crate::model::*;

/// `docs/lessons.md` explains each field.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Contest {
    pub of: String,
    pub favourite: String,
    pub with: String,
    pub rival: String,
    pub without: Vec<String>,
}

impl Contest {
    /// `None` if the preferences can tell too many sets of labels apart.
    pub fn hardest(&self, cluster: &Cluster) -> Option<Oddity> {
        let preferences = &pod_named(cluster, &self.of)?.preferred_nodes;
        let rules: Vec<_> = preferences.iter().flat_map(|own| own.term.expressions.clone()).collect();
        let (key, value) = self.with.split_once('=')?;
        let wanted = Label { key: name(key), value: name(value), at: Place::default() };
        let all = label_sets(&[&rules[..], &[Requirement::equal_to(&wanted)]].concat())?;
        let score = |labels: &&Vec<Label>| -> i64 {
            let seen = |key| labels.iter().find(|own| own.key == key).map_or(Seen::Absent, |own| Seen::Is(own.value));
            let is_met = |term: &NodeTerm| {
                term.fields.is_empty()
                    && !term.expressions.is_empty()
                    && term.expressions.iter().all(|rule| rule.test(seen(rule.key)).is_yes())
            };
            preferences.iter().filter(|own| is_met(&own.term)).map(|own| own.weight).sum()
        };
        let has = |labels: &[Label], pair: &String| labels.iter().any(|own| own.to_string() == *pair);
        // Of equals, the one with the fewest labels is the easiest to follow.
        let worst = all.iter().filter(|own| has(own, &self.with)).min_by_key(|own| (score(own), own.len()))?;
        let others = all.iter().filter(|own| self.without.iter().all(|pair| !has(own, pair)));
        let best = others.min_by_key(|own| (-score(own), own.len()))?;
        Some(Oddity::Contest([(name(&self.favourite), worst.clone()), (name(&self.rival), best.clone())]))
    }
}
