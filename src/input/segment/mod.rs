//! Cuts text into blocks, and a block into lines with their wrapping taken off.

pub mod blocks;
pub mod command;
pub mod header;
pub mod lines;
pub mod thread;
