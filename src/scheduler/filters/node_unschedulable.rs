//! NodeUnschedulable: a cordoned node takes only pods that tolerate the cordon.

use crate::model::*;
use crate::scheduler::{Answer, Ask, Check, Demand};

pub fn checks(ask: Ask<'_>) -> Vec<Check<'_>> {
    let tolerated = ask.pod.tolerates(&Taint::no_schedule(CORDON_TAINT, Place::default()));
    vec![Check::new(Demand::Uncordoned, move |trial| match ask.world.loads[trial.node].cordoned {
        Some(false) => Answer::Met,
        Some(true) => Answer::of(tolerated, Reason::Cordoned),
        None => Answer::of(tolerated.max(Truth::Unknown), Reason::Cordoned),
    })]
}
