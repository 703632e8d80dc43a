//! Keeps what each person in a thread showed apart from what the others did.

use crate::input::Sightings;
use crate::input::segment::thread::{Heading, addressee};
use crate::input::sightings::Commenter;
use crate::model::*;

/// A title may quote a message, but takes no more lines than this.
const TITLE_LINES: u32 = 4;

#[derive(Default)]
pub struct Voices {
    /// What the one who is speaking has shown.
    pub current: Sightings,
    /// Everyone so far, the opener first. The entry of the one who is speaking is empty.
    all: Vec<Commenter>,
    speaker: usize,
    comments: u32,
}

impl Voices {
    /// `opener` is whom the tracker marks so, anywhere in the thread.
    pub fn start_comment(&mut self, heading: &Heading, opener: Option<Name>, text: &str, at: Place) {
        if self.all.is_empty() {
            // Above the first heading stands either a title, or a first post that came without one.
            let is_post = self.current.found.shows_something() && at.line > TITLE_LINES && !heading.follows_title;
            let author = opener.unwrap_or(if is_post { Name::default() } else { heading.author });
            self.all.push(Commenter { author, ..Commenter::default() });
        }
        if self.all[0].author.is_empty() {
            let is_new = |author: &Name| self.all.iter().all(|known| known.author != *author);
            self.all[0].author = opener.or_else(|| addressee(text).filter(is_new)).unwrap_or_default();
        }
        let next = self.all.iter().position(|known| known.author == heading.author).unwrap_or_else(|| {
            self.all.push(Commenter { author: heading.author, at, ..Commenter::default() });
            self.all.len() - 1
        });
        self.hand_over(next);
        self.comments += 1;
        let comment = self.comments;
        self.current.origins.change(at, |origin| {
            *origin = Origin { author: heading.author, comment, command: None, time: None, ..*origin }
        });
    }

    fn hand_over(&mut self, next: usize) {
        self.all[self.speaker].sightings = std::mem::take(&mut self.current);
        (self.current, self.speaker) = (std::mem::take(&mut self.all[next].sightings), next);
    }

    /// What the opener showed, with the others inside it.
    pub fn finish(mut self) -> Sightings {
        if !self.all.is_empty() {
            self.hand_over(0);
            self.current.commenters = self.all.split_off(1);
        }
        self.current
    }
}
