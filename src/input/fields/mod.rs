//! Typed access to YAML and JSON, and the pieces that many kinds share.

pub mod field;
pub mod parts;
