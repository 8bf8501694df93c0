//! A list of the distinct words in many texts, which can tell that none of them has a wanted text.
//!
//! A word is a run of letters, in lower case. One that a page splits over several text nodes is listed whole.

mod joined;

use std::{cmp::Reverse, collections::HashSet};

pub use joined::JoinedWords;
use playhead_formats::rrweb::words::{EDGE, LOOSE_EDGE, folded};
use playhead_model::{
    json::Tape,
    limits::{KIB, MIB},
};
use serde::{Deserialize, Serialize};

use crate::facts::page_text::pieces;

const MOST_BYTES: usize = 2 * MIB;
pub const MOST_JSON_BYTES: usize = MOST_BYTES + KIB;
/// Of a wanted text. Any part of it must be there too, so this only bounds the work.
const MOST_WORDS: usize = 8;
/// So many are listed on each side of a join, and so no more of a wanted word are looked for.
const MOST_LETTERS: usize = 24;

#[derive(Serialize, Deserialize)]
pub struct WordList {
    /// Sorted, with a space between them.
    words: String,
    pub joined: JoinedWords,
}

impl WordList {
    pub fn bytes(&self) -> usize {
        self.words.len() + self.joined.bytes()
    }
}

pub struct WordListBuilder {
    words: Words,
    joined: JoinedWords,
    tape: Tape,
}

struct Words {
    distinct: HashSet<Box<str>>,
    bytes: usize,
}

impl WordListBuilder {
    pub fn new(joined: JoinedWords) -> Self {
        let mut words = Words { distinct: HashSet::new(), bytes: joined.bytes() };
        joined.texts().for_each(|text| words.add(text));
        Self { words, joined, tape: Tape::default() }
    }

    pub fn add_text(&mut self, text: &str) {
        self.words.add(text);
    }

    /// Of a network event.
    pub fn add_response(&mut self, data: &str) {
        let fields = self.tape.read(data).into_iter().flat_map(|event| event.entries());
        for body in fields.filter(|(key, _)| key.is_text("responseBody")).filter_map(|(_, body)| body.as_str()) {
            self.words.add(&body);
        }
    }

    /// Of a replay event.
    pub fn add_page(&mut self, data: &str) {
        if let Some(data) = self.tape.read(data).ok().and_then(|event| event.get("data")) {
            self.words.add(&pieces(data).replace([EDGE, LOOSE_EDGE], ""));
        }
    }

    /// `None` if the words are too many.
    pub fn finish(self) -> Option<WordList> {
        let mut words = Vec::from_iter(self.words.distinct);
        words.sort_unstable();
        (self.words.bytes <= MOST_BYTES).then(|| WordList { words: words.join(" "), joined: self.joined })
    }
}

impl Words {
    fn add(&mut self, text: &str) {
        if self.bytes > MOST_BYTES {
            return;
        }
        for word in words_of(&folded(text)) {
            if self.bytes <= MOST_BYTES && !self.distinct.contains(word) {
                self.bytes += word.len() + 1;
                self.distinct.insert(word.into());
            }
        }
    }
}

/// False only if the text is in none of the lists' texts, and on no page that is made of their events.
pub fn may_have(lists: &[impl AsRef<WordList>], wanted: &str) -> bool {
    let wanted = folded(wanted);
    let mut words = Vec::from_iter(words_of(&wanted));
    words.sort_by_key(|word| Reverse(word.len()));
    words.into_iter().take(MOST_WORDS).all(|word| {
        let word = word.char_indices().nth(MOST_LETTERS).map_or(word, |(end, _)| &word[..end]);
        lists.iter().any(|list| list.as_ref().words.contains(word))
    })
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests;
