//! A list of the distinct words in many texts, which can tell that none of them has a wanted text.
//!
//! A word is a run of letters, in lower case. A page may split one over several text nodes, which may come in different
//! events. So the list marks where a word touches the start or the end of its node.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashSet},
};

use playhead_formats::rrweb::words::{EDGE, LOOSE_EDGE};
use playhead_model::{
    json::{Kind, Tape},
    limits::MIB,
};

pub const MOST_BYTES: usize = 2 * MIB;
const STARTS_NODE: char = '<';
const ENDS_NODE: char = '>';
/// Of a wanted text. Any part of it must be there too, so these only bound the work.
const MOST_WORDS: usize = 8;
const MOST_LETTERS: usize = 24;

#[derive(Default)]
pub struct WordList {
    words: Words,
    tape: Tape,
}

#[derive(Default)]
struct Words {
    distinct: HashSet<Box<str>>,
    bytes: usize,
    word: String,
}

impl WordList {
    pub fn add_text(&mut self, text: &str) {
        self.words.add(text, false);
    }

    /// Of a network event.
    pub fn add_response(&mut self, data: &str) {
        let fields = self.tape.read(data).into_iter().flat_map(|event| event.entries());
        for body in fields.filter(|(key, _)| key.is_text("responseBody")).filter_map(|(_, body)| body.as_str()) {
            self.words.add(&body, false);
        }
    }

    /// Of a replay event. It takes whatever may be a text node.
    pub fn add_page(&mut self, data: &str) {
        let mut unread = Vec::from_iter(self.tape.read(data));
        while let Some(value) = unread.pop() {
            unread.extend(value.items());
            for (key, member) in value.entries() {
                match member.kind() {
                    Kind::Object | Kind::Array if !key.is_text("attributes") => unread.push(member),
                    _ if key.is_text("textContent") || key.is_text("value") => {
                        let text = member.as_str().unwrap_or_default();
                        text.split([EDGE, LOOSE_EDGE]).for_each(|node| self.words.add(node, true));
                    }
                    _ => {}
                }
            }
        }
    }

    /// One word on each line, sorted. `None` if they are too many.
    pub fn finish(self) -> Option<String> {
        let mut words = Vec::from_iter(self.words.distinct);
        words.sort_unstable();
        (self.words.bytes <= MOST_BYTES).then(|| words.join("\n"))
    }
}

impl Words {
    fn add(&mut self, text: &str, is_node: bool) {
        if self.bytes > MOST_BYTES {
            return;
        }
        self.word.extend(is_node.then_some(STARTS_NODE));
        for character in folded(text) {
            if character.is_alphabetic() { self.word.push(character) } else { self.end_word() }
        }
        self.word.extend(is_node.then_some(ENDS_NODE));
        self.end_word();
    }

    fn end_word(&mut self) {
        let is_word = self.word.contains(char::is_alphabetic);
        if is_word && self.bytes <= MOST_BYTES && !self.distinct.contains(self.word.as_str()) {
            self.bytes += self.word.len() + 1;
            self.distinct.insert(self.word.as_str().into());
        }
        self.word.clear();
    }
}

/// False only if the text is in none of the lists' texts, and on no page that is made of their nodes.
pub fn may_have(lists: &[impl AsRef<str>], wanted: &str) -> bool {
    let wanted: String = folded(wanted).collect();
    let mut words: Vec<_> = wanted.split(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty()).collect();
    words.sort_by_key(|word| Reverse(word.len()));
    let has = |part: &str| lists.iter().any(|list| list.as_ref().contains(part));
    words.into_iter().take(MOST_WORDS).all(|word| {
        let word = word.char_indices().nth(MOST_LETTERS).map_or(word, |(end, _)| &word[..end]);
        has(word) || may_span_nodes(word, has)
    })
}

/// Whether it is the end of one node, any number of whole ones, and the start of another.
fn may_span_nodes(word: &str, has: impl Fn(&str) -> bool) -> bool {
    let mut starts = BTreeSet::from([0]);
    while let Some(start) = starts.pop_first() {
        let mut piece = String::from_iter((start > 0).then_some(STARTS_NODE));
        for (at, letter) in word[start..].char_indices() {
            piece.push(letter);
            let end = start + at + letter.len_utf8();
            if !has(&piece) {
                break;
            } else if end == word.len() {
                return true;
            } else if has(&format!("{piece}{ENDS_NODE}")) {
                starts.insert(end);
            }
        }
    }
    false
}

/// Lower case gives a sigma another form at a word's end, which a part of the word cannot know.
fn folded(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase).map(|letter| if letter == 'ς' { 'σ' } else { letter })
}

#[cfg(test)]
mod tests;
