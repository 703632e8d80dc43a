//! What of the input was left out, so that no answer rests on its absence.

use super::Place;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unread {
    pub at: Place,
    pub may_hold: MayHold,
}

/// The most that an unread part could change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MayHold {
    /// Nothing that the scheduler reads, or the rest of an object that is marked as damaged.
    NothingMore,
    /// Pods, claims and policies, which may take room or refuse a pod.
    Load,
    /// Nodes too, which may have room.
    Anything,
}
