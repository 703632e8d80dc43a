//! What a learner's answer or guess comes to, as data.

pub mod contest;
pub mod incident;
pub mod prediction;
pub mod rule;
pub mod stranger;
pub mod trial;

use serde::{Deserialize, Serialize};

use crate::model::Note;

/// Objects that a challenge leaves to the learner. `docs/lessons.md` explains each field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grant {
    pub kind: String,
    /// Without names, it is about new objects of the kind.
    pub names: Vec<String>,
    /// Paths with dots, in which `*` stands for any one step.
    pub fields: Vec<String>,
    pub except: Vec<String>,
    /// How many may be added.
    pub most: Option<usize>,
    pub removable: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

/// Why an answer does not solve its challenge.
pub enum Fault {
    TooLarge,
    TooManyLabels,
    /// The API server would not take it.
    Invalid(Note),
    /// The document at this line is no object with a kind and a name.
    NoObject(u32),
    Twice(Address),
    /// With the `apiVersion` that it should have.
    Version(Address, String),
    Removed(Address),
    Added(Address),
    TooManyAdded(String, usize),
    /// A field that is not the learner's.
    Changed(Address, String),
    Fails(Box<trial::Failure>),
}
