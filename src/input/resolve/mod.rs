//! Joins what the readers found into one cluster.

pub mod merge;
mod nodes;
pub mod pieces;
mod storage;
