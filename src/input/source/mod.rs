//! Bytes to text: archives, gzip, encodings and line ends.

pub mod archive;
pub mod bundle;
mod decoder;
pub mod text;
