//! Bytes to text: archives, gzip, encodings and line ends.

pub mod archive;
pub mod bundle;
pub mod text;
