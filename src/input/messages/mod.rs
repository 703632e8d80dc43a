//! What the cluster says, recognised by its words in whichever form it comes.

pub mod failed_scheduling;
pub mod mention;
pub mod rows;
pub mod signals;
