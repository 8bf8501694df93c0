use std::ops::Range;

use super::{Echo, Keys, SHORTEST, SHORTEST_NAME, cuts};
use crate::secrets::Reach;

/// Every text that the first pass read, decoded views too, so that one search finds which to read again.
#[derive(Default)]
pub(crate) struct Seen {
    texts: Vec<u8>,
    /// Where each owner's texts end.
    ends: Vec<(usize, usize)>,
    perhaps_cut: Vec<Range<usize>>,
}

impl Seen {
    pub(crate) fn bytes(&self) -> usize {
        self.texts.len()
    }

    pub(crate) fn add(&mut self, text: &str, least: Reach) {
        if least == Reach::AsWord && cuts::may_be_cut(text) && text.len() >= SHORTEST {
            self.perhaps_cut.push(self.texts.len()..self.texts.len() + text.len());
        }
        if text.len() >= SHORTEST_NAME {
            self.texts.extend_from_slice(text.as_bytes());
            // No UTF-8 holds this byte, so no match spans two texts.
            self.texts.push(0xff);
        }
    }

    /// Says whose the texts since the last call are.
    pub(crate) fn belong_to(&mut self, owner: usize) {
        if self.ends.last().map_or(0, |(end, _)| *end) < self.texts.len() {
            self.ends.push((self.texts.len(), owner));
        }
    }

    pub(crate) fn keys(&self) -> Option<Keys> {
        Keys::of(&self.texts, self.perhaps_cut.iter().map(|text| &self.texts[text.clone()]))
    }

    pub(crate) fn owners_with_echoes(&self, echo: &Echo) -> impl Iterator<Item = usize> {
        let mut from = 0;
        let owner_at = |at: usize| self.ends[self.ends.partition_point(|(end, _)| *end <= at)];
        let with_whole = std::iter::from_fn(move || {
            let (end, owner) = owner_at(echo.candidate(&self.texts, from)?);
            from = end;
            Some(owner)
        });
        let with_remnant = self.perhaps_cut.iter().filter(|text| {
            let mut found = false;
            echo.remnants.find(&self.texts[(*text).clone()], |_, _| found = true);
            found
        });
        with_whole.chain(with_remnant.map(move |text| owner_at(text.start).1))
    }
}
