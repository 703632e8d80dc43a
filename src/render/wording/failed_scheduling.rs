//! A FailedScheduling event in plain words.

use super::blocker::{Blocked, is_from_namespace};
use super::demand::code_of;
use super::hints::hints;
use super::obstacles::within_reach;
use super::reason::{clause, code_for, columns_for, meaning, taint_of};
use super::{count, finding, listed};
use crate::explain::events::{by_suspicion, holds_everywhere, node_count, same_rule};
use crate::explain::facts::Column;
use crate::explain::{Case, Cause};
use crate::model::Reason::*;
use crate::model::{Aspect, Event, Name, Purpose, Reason, Rejections, Signal, Tally};
use crate::quote::code;
use crate::render::{EventPart, Finding};

const MOST_REASONS: usize = 3;

pub fn reported(case: &Case, tally: &Tally) -> Finding {
    let Some((event, rejections)) = case.rejections() else {
        return finding(code_for(case, tally), [meaning(tally)], []);
    };
    let is_alone = rejections
        .tallies
        .iter()
        .all(|other| same_rule(other.reason, tally.reason) && (other.reason != Taint || other == tally))
        && !rejections.is_partial
        || holds_everywhere(rejections, tally);
    let (columns, mut places) = (columns_for(case, tally), vec![event.at]);
    // Where the volume is says more than the scheduler's words, so it comes first.
    let is_located = matches!(tally.reason, VolumeAffinity | VolumeZone) && !columns.is_empty();
    let is_piece = rejections.nodes.is_none() && tally.reason < ClaimMissing && tally.count.is_none();
    let said = clause(rejections, tally);
    let mut sentences = vec![match () {
        () if is_piece && event.age.is_none() => {
            format!("the part of the scheduler's message that is quoted says that {said}.")
        }
        () if is_alone || is_located => format!("the scheduler reports that {said}."),
        () if is_tainted_throughout(rejections) => {
            format!(
                "every node has a taint that the pod does not tolerate, and the likeliest to matter is {}.",
                taint_of(tally)
            )
        }
        () => format!("the likeliest of the scheduler's reasons is that {said}."),
    }];
    if event.about != case.subject.id && !event.about.name.is_empty() {
        sentences.push(format!("that is the event of {}, which has the same template.", code(event.about.name)));
    }
    let is_unchecked = |column: &&Column| code_of(&column.demand) == "node-selector" && !column.rejects_any();
    let unchecked =
        listed(columns.iter().copied().filter(is_unchecked).map(|column| super::demand::label(case, &column.demand)));
    sentences.extend((!unchecked.is_empty()).then(|| format!("a node must satisfy {unchecked}.")));
    sentences.extend(
        columns.iter().copied().filter(is_unchecked).map(|column| super::blocker::origin(case, &column.demand)),
    );
    let ports =
        columns.iter().filter(|_| tally.reason == HostPort && columns.len() > 1 && case.world.node_count() == 0);
    let ports = listed(ports.map(|column| super::demand::label(case, &column.demand)));
    sentences.extend((!ports.is_empty()).then(|| format!("the pod needs {ports}.")));
    for column in columns.iter().filter(|column| !is_unchecked(column) && ports.is_empty()).take(3) {
        let others: Vec<_> =
            case.attempt.columns.iter().filter(|other| code_of(&other.demand) != code_of(&column.demand)).collect();
        let noun = if case.world.node_count() as u32 >= node_count(rejections) { "node" } else { "pasted node" };
        let blocked = Blocked { noun, ..Blocked::new(case, column, &others) };
        sentences.extend(blocked.sentences().into_iter().chain([blocked.others(&others)]));
        places.extend(blocked.places());
    }
    sentences.rotate_left(usize::from(is_located));
    sentences.splice(0..0, columns.iter().filter(|_| is_located).find_map(|column| within_reach(case, column)));
    sentences.extend(hints(case, rejections, tally, columns.is_empty()));
    sentences.dedup();
    let imposed = columns.iter().any(|column| is_from_namespace(case, &column.demand));
    finding(if imposed { "namespace-node-selector" } else { code_for(case, tally) }, sentences, places)
}

/// Besides the control plane's, there are taints of several kinds, and no other reason.
fn is_tainted_throughout(rejections: &Rejections) -> bool {
    let purposes = || rejections.tallies.iter().map(|tally| Purpose::of(&tally.detail));
    rejections.tallies.iter().all(|tally| tally.reason == Taint && !tally.detail.is_empty())
        && rejections.nodes.is_some()
        && rejections.unaccounted() == 0
        && purposes().any(|own| own == Purpose::Reserved)
        && purposes().filter(|own| *own != Purpose::ControlPlane).count() > 1
}

pub fn no_new_node(case: &Case, event: &Event) -> Finding {
    // A pool at its limit or out of order is not tried at all, and a taint or a selector beside that is how other pools turn the pod away.
    let is_full = event.objections.iter().any(|own| own.ground.is_a_limit() || event.is(Signal::NoScaleUp));
    let Some((reason, detail)) = event.quoted_reason.filter(|own| !is_full || !matches!(own.0, Taint | NodeAffinity))
    else {
        return finding("autoscaler", super::autoscaler::refusal(event), [event.at]);
    };
    let tally = Tally { count: None, reason, detail, value: Name::default(), words: String::new() };
    let meant = event
        .is(Signal::NoScaleUp)
        .then(|| format!("the autoscaler adds no node, because even on a new one {}.", meaning(&tally)));
    let said = match meant.is_some() && event.objections.is_empty() {
        true => vec![format!("it says {}.", code(event.message.trim_end_matches([':', '.', ','])))],
        false => super::autoscaler::refusal(event),
    };
    let own = columns_for(case, &tally).into_iter().take(3).map(|column| super::demand::wants(case, &column.demand));
    finding(code_for(case, &tally), meant.into_iter().chain(said).chain(own), [event.at])
}

/// Which of the reasons is about the root cause: about its blocker, or else about what is wrong with the nodes that
/// meet the blocker.
fn blamed(case: &Case, ordered: &[&Tally]) -> Option<usize> {
    let Some(Cause::Conflict(conflict)) = case.causes.first() else { return (!ordered.is_empty()).then_some(0) };
    let reason_for = |&member: &usize| {
        let column = &case.attempt.columns[member];
        ordered.iter().position(|tally| columns_for(case, tally).iter().any(|own| std::ptr::eq(*own, column)))
    };
    let same_code = |tally: &&Tally| code_for(case, tally) == code_of(&case.attempt.columns[conflict.blocker].demand);
    reason_for(&conflict.blocker)
        .or_else(|| ordered.iter().position(same_code))
        .or_else(|| conflict.narrowing.iter().rev().find_map(reason_for))
}

/// Every reason, and every node accounted for.
pub fn summary(case: &Case) -> Option<Finding> {
    let (event, rejections) = case.rejections().filter(|(_, rejections)| !rejections.tallies.is_empty())?;
    let is_decoded = case.causes.iter().any(|cause| matches!(cause, Cause::Reported(_)));
    if case.causes.iter().any(|cause| matches!(cause, Cause::Disagreement)) && !is_decoded
        || is_decoded
            && rejections.tallies.len() == 1
            && rejections.tallies[0].count.is_none_or(|n| Some(n) == rejections.nodes)
    {
        return None;
    }
    let mut ordered = by_suspicion(rejections, case.pod());
    // A large cluster has many pools that the pod was never meant for, and the table of nodes accounts for those.
    let is_abridged =
        !is_decoded && ordered.len() > MOST_REASONS && case.world.loads.iter().all(|load| load.fully_shown);
    if let Some(position) = blamed(case, &ordered).filter(|_| is_abridged) {
        ordered = vec![ordered[position]];
    }
    let with_rule = |tally: &&Tally| {
        let is_vague = is_decoded && tally.detail.is_empty() && ![Cordoned, Taint].contains(&tally.reason);
        let rules = columns_for(case, tally)
            .into_iter()
            .filter(|_| is_vague)
            .map(|column| super::demand::label(case, &column.demand));
        match listed(rules) {
            _ if tally.reason == Taint && Purpose::of(&tally.detail) == Purpose::Unhealthy => {
                format!("{}, which marks a node as unhealthy", clause(rejections, tally))
            }
            rules if rules.is_empty() => clause(rejections, tally),
            rules => format!("{} ({rules})", clause(rejections, tally)),
        }
    };
    let mut rest: Vec<_> = ordered.into_iter().skip(usize::from(is_decoded)).collect();
    let is_reserved = |tally: &Tally| {
        tally.reason == Taint && !tally.detail.is_empty() && Purpose::of(&tally.detail) == Purpose::Reserved
    };
    let are_many = rest.iter().filter(|tally| is_reserved(tally)).count() > 2;
    let taints = listed(rest.extract_if(.., |tally| are_many && is_reserved(tally)).map(taint_of));
    let mut clauses: Vec<_> = rest.iter().map(with_rule).collect();
    clauses.extend(are_many.then(|| format!("other nodes have the taints {taints}")));
    clauses.dedup();
    let clauses = clauses.join("; ");
    let opening = match (is_decoded, clauses.is_empty()) {
        (true, true) => String::new(),
        (true, false) => format!("the scheduler also reports that {clauses}."),
        (false, _) if rejections.is_partial => format!("the scheduler also reports that {clauses}."),
        (false, _) => format!("the scheduler's own message agrees: {clauses}."),
    };
    let counted = rejections.tallies.iter().try_fold(0u32, |sum, tally| Some(sum.saturating_add(tally.count?)));
    let accounting = match counted.zip(rejections.nodes) {
        _ if is_abridged || rejections.is_partial && !is_decoded => String::new(),
        _ if rejections.is_partial && rejections.nodes.is_some() => {
            format!(
                "the reason for {} is cut off or not known: {}.",
                count(rejections.unaccounted() as usize, "node"),
                code(&event.message)
            )
        }
        Some((sum, all)) if sum > all => {
            format!("the counts add up to more than {all}, because a node can have several reasons.")
        }
        Some((1, 2..)) if case.pod().is_daemon() => {
            "the other nodes are not mentioned, because a DaemonSet pod is tried only on its own node.".into()
        }
        Some((sum, all)) if sum < all => format!(
            "that leaves {} unmentioned: the message was cut short, or the pod is pinned to named nodes.",
            count((all - sum) as usize, "node")
        ),
        _ => String::new(),
    };
    Some(finding("scheduler-event", [opening, accounting], [event.at])).filter(|finding| !finding.text.is_empty())
}

pub fn disagreement(case: &Case) -> Finding {
    let (event, rejections) = case
        .rejections()
        .map_or((None, Rejections::default()), |(event, rejections)| (Some(event), rejections.clone()));
    let (pasted, tried) = (case.world.node_count(), node_count(&rejections) as usize);
    let blames_use = rejections.tallies.iter().any(|tally| tally.reason >= Reason::HostPort);
    let why = match () {
        () if blames_use && case.world.seated_pods().next().is_none() && !case.world.cluster.complete => {
            "the input shows no running pods, and they are what the event is about.".into()
        }
        () if rejections.nodes.is_some() && pasted != tried => {
            format!("the event counted {}, and the input has {pasted}.", count(tried, "node"))
        }
        () if !case.pod().meta.live || !case.pod().shown.has(Aspect::NodeSelector) => {
            "the running pod may differ from this manifest, because admission adds to it.".into()
        }
        () => "it probably said so before the pod or the nodes were changed, or it is of another version.".to_owned(),
    };
    let simulated = if case.attempt.fit().is_yes() {
        "as it stands here, the pod would fit"
    } else {
        "the simulation finds another cause"
    };
    finding(
        "event-disagrees",
        [
            format!(
                "{simulated}, but the scheduler said {}.",
                code(event.map_or("", |event| event.phrase.trim_end_matches('.')))
            ),
            why,
        ],
        event.map(|event| event.at),
    )
}

pub fn event_parts(case: &Case) -> Vec<EventPart> {
    let ordered = case.rejections().map(|(_, rejections)| by_suspicion(rejections, case.pod())).unwrap_or_default();
    let blocker = blamed(case, &ordered);
    let part = |(nth, tally): (usize, &&Tally)| EventPart {
        count: tally.count,
        words: tally.words.clone(),
        meaning: super::sentence(meaning(tally)),
        is_blocker: Some(nth) == blocker,
    };
    ordered.iter().enumerate().map(part).collect()
}
