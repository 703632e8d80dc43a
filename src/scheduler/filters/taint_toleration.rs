//! TaintToleration: the pod must tolerate each NoSchedule and NoExecute taint of the node.

use crate::model::*;
use crate::scheduler::{Answer, Ask, Check, Demand, Unseen};

pub fn checks(ask: Ask<'_>) -> Vec<Check<'_>> {
    let loads = &ask.world.loads;
    let mut checks = Vec::new();
    for (position, taint) in ask.world.taints.iter().enumerate().filter(|(_, taint)| taint.repels()) {
        let answer = Answer::of(ask.pod.tolerates(taint), Reason::Taint);
        // A taint stays on the list after it has left its last node.
        if answer != Answer::Met && ask.world.tainted[position] > 0 {
            checks.push(Check::new(Demand::Tolerate(*taint), move |trial| {
                if loads[trial.node].taints.contains(&position) { answer } else { Answer::Met }
            }));
        }
    }
    if ask.world.hiding_taints > 0 && !ask.pod.tolerations.iter().any(Toleration::tolerates_everything) {
        checks.push(Check::new(Demand::Unseen(Unseen::NodeTaints), |trial| {
            if loads[trial.node].taints_shown { Answer::Met } else { Answer::Unknown }
        }));
    }
    checks
}
