//! What happens to a cluster after a change: controllers act, the queue is scheduled, until nothing moves.

mod binding;
pub mod controllers;
mod evaluation;
pub mod new_node;
mod order;
mod run;
mod state;

pub use evaluation::Evaluation;
pub use order::Order;
pub use run::{Fate, Run};
pub use state::State;
