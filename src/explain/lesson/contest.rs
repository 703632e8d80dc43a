//! Two nodes, with the labels that are the hardest test of the learner's preferences.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::stranger::{Oddity, pod_named, values_to_try};
use crate::limits;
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
            preferences.iter().filter(|own| is_met(&own.term)).map(|own| i64::from(own.weight)).sum()
        };
        let has = |labels: &[Label], pair: &String| labels.iter().any(|own| own.to_string() == *pair);
        // Of equals, the one with the fewest labels is the easiest to follow.
        let worst = all.iter().filter(|own| has(own, &self.with)).min_by_key(|own| (score(own), own.len()))?;
        let others = all.iter().filter(|own| self.without.iter().all(|pair| !has(own, pair)));
        let best = others.min_by_key(|own| (-score(own), own.len()))?;
        Some(Oddity::Contest([(name(&self.favourite), worst.clone()), (name(&self.rival), best.clone())]))
    }
}

/// One of each kind that the rules can tell apart.
fn label_sets(rules: &[Requirement]) -> Option<Vec<Vec<Label>>> {
    let keys: BTreeSet<_> = rules.iter().map(|rule| rule.key).collect();
    keys.into_iter().try_fold(vec![Vec::new()], |sets, key| {
        let values: BTreeSet<_> = values_to_try(rules, key).into_iter().collect();
        (sets.len() * (values.len() + 1) <= limits::LESSON_LABEL_SETS).then_some(())?;
        let with = |set: &[Label], value| [set, &[Label { key, value, at: Place::default() }]].concat();
        let larger: Vec<_> = sets.iter().flat_map(|set| values.iter().map(|&value| with(set, value))).collect();
        Some([sets, larger].concat())
    })
}
