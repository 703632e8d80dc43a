//! The rules for Jobs and CronJobs.

use super::cron;
use super::metadata::check_selector;
use super::workload::{check_labels_match, check_template};
use crate::input::fields::field::{Field, nearest};
use crate::model::WorkloadKind;
use crate::quote::code;

/// The names in the IANA time zone database, which is in the public domain.
const TIME_ZONES: &str = include_str!("time_zones.txt");

pub fn check(spec: Field) {
    spec.none_negative(&[
        "parallelism",
        "completions",
        "activeDeadlineSeconds",
        "backoffLimit",
        "backoffLimitPerIndex",
        "maxFailedIndexes",
        "ttlSecondsAfterFinished",
    ]);
    spec.peek("podReplacementPolicy").one_of(&["TerminatingOrFailed", "Failed"]);
    check_selector(spec.peek("selector"));
    if spec.peek("manualSelector").is_true() {
        check_labels_match(spec.require("selector").peek("matchLabels"), spec);
    } else if spec.peek("manualSelector").may_be("false") || !spec.has("manualSelector") {
        let is_generated = |label: Field| label.key.ends_with("job-name") || label.literal_key().is_none();
        if !spec.peek("selector").peek("matchLabels").pairs().all(is_generated) {
            spec.peek("selector").breaks("is generated for a Job. Remove it, or set `manualSelector: true`");
        }
    }
    check_indexing(spec);
    let pod_spec = check_template(spec, WorkloadKind::Job, &[]);
    let policy = pod_spec.peek("restartPolicy");
    if policy.is_unset() {
        pod_spec.omitted("A Job's pod needs a `restartPolicy` of `Never` or `OnFailure`.".into());
    } else if policy.is("Always") {
        policy.breaks("must be `Never` or `OnFailure` in a Job");
    } else if policy.is("OnFailure") && spec.peek("podFailurePolicy").exists() {
        policy.breaks("must be `Never` in a Job with a `podFailurePolicy`");
    }
    spec.peek("podFailurePolicy").each("rules").for_each(check_failure_rule);
}

fn check_indexing(spec: Field) {
    let mode = spec.peek("completionMode");
    mode.one_of(&["NonIndexed", "Indexed"]);
    // With neither of the two, both default to 1.
    if mode.is("Indexed") && spec.peek("parallelism").exists() {
        spec.require("completions");
    } else if mode.is_unset() || mode.is("NonIndexed") {
        for key in ["backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"] {
            spec.peek(key).forbid("without `completionMode: Indexed`");
        }
    }
    if spec.peek("maxFailedIndexes").exists() {
        spec.require("backoffLimitPerIndex");
    }
}

fn check_failure_rule(rule: Field) {
    rule.require("action").one_of(&["FailJob", "FailIndex", "Ignore", "Count"]);
    if rule.peek("onPodConditions").is_empty() {
        rule.require("onExitCodes");
    } else {
        rule.peek("onExitCodes").forbid("together with `onPodConditions`");
    }
    let codes = rule.peek("onExitCodes");
    codes.require("operator").one_of(&["In", "NotIn"]);
    let values = codes.require("values");
    let numbers: Vec<_> = values.elements().filter_map(Field::integer).collect();
    if !numbers.is_sorted_by(|earlier, later| earlier < later) {
        values.breaks("must be in rising order, with no exit code twice");
    } else if numbers.contains(&0) && codes.peek("operator").is("In") {
        values.breaks("cannot have 0 with the operator `In`");
    }
}

pub fn check_cron_job(spec: Field) {
    let schedule = spec.require("schedule");
    if let Some(Err(problem)) = schedule.word().map(cron::check) {
        schedule.breaks(&problem);
    }
    check_time_zone(spec.peek("timeZone"));
    spec.peek("concurrencyPolicy").one_of(&["Allow", "Forbid", "Replace"]);
    spec.none_negative(&["startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit"]);
    let job = spec.require("jobTemplate").require("spec");
    job.peek("selector").forbid("in a CronJob, since each Job gets its own");
    check(job);
}

fn check_time_zone(field: Field) {
    let Some(zone) = field.string() else { return };
    let zones: Vec<_> = TIME_ZONES.split_whitespace().collect();
    if !zones.contains(&zone.trim_start_matches("posix/").trim_start_matches("right/")) {
        let text = format!("{} is not the name of a time zone, such as `Europe/Berlin` or `Etc/UTC`.", code(zone));
        field.invalid_word(text, zone, nearest(zone, &zones));
    }
}
