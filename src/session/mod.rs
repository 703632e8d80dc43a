//! The way in: give it text and files, then ask. What was read is kept until the input changes.

mod answer;
mod challenge;
mod corrections;
mod fixes;
mod sharing;

use std::rc::Rc;

pub use challenge::{Goal, Judgement};
use serde::{Deserialize, Serialize};
pub use sharing::{LinkOptions, Opened, Shared, is_link, open_link};

use crate::explain::WhatIf;
use crate::input::{Decoder, Reading, Sightings, Stream};
use crate::limits;
use crate::model::{Place, Version};
use crate::scheduler::{NEWEST_CHECKED, Rules, World};

/// Share links store this, so fields can be added but not renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Question {
    /// `namespace/name` or `name`, of a pod or a workload.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pod: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    pub complete: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub what_if: Vec<WhatIf>,
    /// The finding that is selected on the page.
    pub finding: usize,
    /// The input that a link was made from chose its cluster with a flag, which the link leaves out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub had_context: bool,
    /// How much was stuck in the input that a link was made from, if that was more than one subject.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extent: Option<Extent>,
    /// The titles of the fixes that a link's sender tried. The link holds the input from before them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tried: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Extent {
    pub stuck: usize,
    pub causes: usize,
}

#[derive(Default)]
pub struct Session {
    /// Names, by `Place::file`.
    files: Vec<String>,
    /// The files that are small enough to keep and edit.
    texts: Vec<(u16, String)>,
    /// What was read from the others.
    streamed: Sightings,
    has_streamed: bool,
    incoming: Option<Incoming>,
    bytes: u64,
    reading: Option<Rc<Reading>>,
    world: Option<Rc<World>>,
}

struct Incoming {
    file: u16,
    decoder: Decoder,
    /// The text so far, until it outgrows the editor.
    text: String,
    stream: Option<Stream>,
}

impl Session {
    pub fn from_text(text: &str) -> Self {
        let mut session = Self::default();
        session.set_text(text);
        session
    }

    /// Replaces the editable text, which is file 0. Streamed files stay.
    pub fn set_text(&mut self, text: &str) {
        if self.files.is_empty() {
            self.files.push("input".into());
        }
        if !matches!(&self.texts[..], [(0, known)] if known == text) {
            (self.texts, self.reading, self.world) = (vec![(0, text.into())], None, None);
        }
    }

    /// With `stream`, even a small file is read without being kept.
    pub fn begin_file(&mut self, name: &str, stream: bool) {
        let file = u16::try_from(self.files.len()).unwrap_or(u16::MAX);
        self.files.push(name.into());
        self.incoming = Some(Incoming {
            file,
            decoder: Decoder::default(),
            text: String::new(),
            stream: stream.then(|| Stream::new(file)),
        });
    }

    /// Takes the next bytes of the file, in any encoding, gzipped or not. What came before an error is kept.
    pub fn push_bytes(&mut self, bytes: &[u8], last: bool) -> Result<(), String> {
        let Some(Incoming { file, decoder, text, stream }) = &mut self.incoming else { return Ok(()) };
        let (streamed, total) = (&mut self.streamed, &mut self.bytes);
        let mut result = decoder.push(bytes, last, &mut |more| {
            *total += more.len() as u64;
            if stream.is_none() && text.len() + more.len() <= limits::EDITOR_BYTES {
                text.push_str(more);
                return true;
            }
            let stream = stream.get_or_insert_with(|| Stream::new(*file));
            stream.push(&std::mem::take(text), false, streamed)
                && stream.push(more, false, streamed)
                && *total <= limits::INPUT_BYTES
        });
        if self.bytes > limits::INPUT_BYTES {
            result = Err(format!("the input is over the limit of {} GiB", limits::INPUT_BYTES >> 30));
        }
        if let Some(Incoming { file, text, stream, .. }) = self.incoming.take_if(|_| last || result.is_err()) {
            match stream {
                Some(mut stream) => {
                    stream.push("", true, &mut self.streamed);
                    self.has_streamed = true;
                }
                None => self.texts.push((file, text)),
            }
            (self.reading, self.world) = (None, None);
        }
        result
    }

    /// The text of the one file, if it was small enough to keep.
    pub fn only_text(&self) -> Option<&str> {
        if let ([(_, text)], false) = (&self.texts[..], self.has_streamed) { Some(text) } else { None }
    }

    fn read(&self, texts: &[(u16, String)]) -> Reading {
        let mut sightings = self.streamed.clone();
        texts.iter().for_each(|(file, text)| sightings.read(text, *file));
        sightings.finish()
    }

    fn reading(&mut self) -> Rc<Reading> {
        let reading = self.reading.take().unwrap_or_else(|| Rc::new(self.read(&self.texts)));
        self.reading.insert(reading).clone()
    }

    /// The cluster as it was read, without what-if changes.
    fn world(&mut self, question: &Question) -> Rc<World> {
        let reading = self.reading();
        let rules = Rules::of(version(&reading, question));
        let cached =
            self.world.take().filter(|world| world.rules == rules && world.cluster.complete == question.complete);
        self.world.insert(cached.unwrap_or_else(|| build_world(&reading, rules, question.complete))).clone()
    }

    fn is_editable(&self, at: Place) -> bool {
        at.is_known() && self.texts.iter().any(|text| text.0 == at.file)
    }
}

fn version(reading: &Reading, question: &Question) -> Version {
    let asked = question.version.as_deref().and_then(Version::parse);
    asked.or(reading.cluster.version()).unwrap_or(Version { minor: NEWEST_CHECKED, patch: None })
}

fn build_world(reading: &Reading, rules: Rules, complete: bool) -> Rc<World> {
    let mut cluster = reading.cluster.clone();
    if complete {
        cluster.assume_complete();
    }
    Rc::new(World::new(cluster, rules))
}

/// Whether `text` names a release, such as `1.34` or `v1.31.4`.
pub fn is_version(text: &str) -> bool {
    Version::parse(text).is_some()
}

/// Whether a file in a dropped folder is worth reading.
pub fn is_manifest_file(name: &str) -> bool {
    [".yaml", ".yml", ".json"].iter().any(|extension| name.trim_end_matches(".gz").ends_with(extension))
}
