//! Splits a text into words of the Latin script and numbers, and looks each one up.

use std::{cell::RefCell, hash::BuildHasher};

use foldhash::quality::FixedState;

use super::{
    dictionary::{self, Key},
    lexicon::Entry,
    roles::{HAS_DIGIT, NAMELIKE, Roles},
};
use crate::shapes;

const LONGEST_WORD: usize = 40;
/// Of those that have digits, such as `covid19`.
const LONGEST_NUMBERED_WORD: usize = 7;
const REMEMBERED: usize = 1 << 14;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Shape {
    #[default]
    Lower,
    /// `Anna`, `McBride`, and an initial.
    Capital,
    Upper,
    /// `camelCase`, which is code.
    Humped,
    Number,
    /// Letters and digits.
    Mixed,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Meaning {
    pub(super) key: Key,
    pub(super) roles: Roles,
    pub(super) entry: Entry,
    pub(super) shape: Shape,
}

#[derive(Clone, Copy)]
pub(super) struct Word {
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) meaning: Meaning,
}

thread_local! {
    /// The meanings of the words that this thread met last, by their hashes. The words themselves are not kept.
    static RECENT: RefCell<Vec<(u64, Meaning)>> = RefCell::new(vec![Default::default(); REMEMBERED]);
}

const LETTER: u8 = 1;
const DIGIT: u8 = 2;
/// Starts a character beyond ASCII, or a marker.
const SPECIAL: u8 = 4;
const CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' => LETTER,
            b'0'..=b'9' => DIGIT,
            b'[' | 0xc2..=0xcd | 0xe1 => SPECIAL,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// Appends words from `at` on until there are `most`, and gives the position up to which it has read.
pub(super) fn read(text: &str, mut at: usize, most: usize, words: &mut Vec<Word>) -> usize {
    let bytes = text.as_bytes();
    RECENT.with_borrow_mut(|recent| {
        while words.len() < most {
            let Some(skipped) = bytes[at..].iter().position(|byte| CLASSES[usize::from(*byte)] != 0) else {
                return text.len();
            };
            let start = at + skipped;
            let (end, classes) = word_end(text, start);
            if end == start {
                // The name of a rule in an earlier pass's marker is no word of the text.
                at = start + shapes::marker_length(&text[start..]).unwrap_or(1);
                continue;
            }
            words.push(Word { start, end, meaning: remembered(&text[start..end], classes, recent) });
            at = end;
        }
        at
    })
}

/// Also gives the classes of its characters.
#[inline]
fn word_end(text: &str, mut at: usize) -> (usize, u8) {
    let mut classes = 0;
    while let Some(class) = text.as_bytes().get(at).map(|byte| CLASSES[usize::from(*byte)]) {
        match class {
            0 => break,
            SPECIAL => match text[at..].chars().next().filter(|it| is_latin_letter(*it)) {
                Some(letter) => (at, classes) = (at + letter.len_utf8(), classes | LETTER),
                None => break,
            },
            _ => (at, classes) = (at + 1, classes | class),
        }
    }
    (at, classes)
}

fn is_latin_letter(character: char) -> bool {
    matches!(character, 'ª' | 'º' | 'À'..='\u{24f}' | '\u{300}'..='\u{36f}' | '\u{1e00}'..='\u{1eff}')
        && !matches!(character, '×' | '÷')
}

#[inline]
fn remembered(word: &str, classes: u8, recent: &mut [(u64, Meaning)]) -> Meaning {
    let shape = match classes {
        LETTER => Shape::Humped,
        DIGIT => Shape::Number,
        _ => Shape::Mixed,
    };
    let longest = match shape {
        Shape::Number => 2,
        Shape::Mixed => LONGEST_NUMBERED_WORD,
        _ => LONGEST_WORD,
    };
    if word.len() > longest {
        let roles = if classes == LETTER { Roles::default() } else { HAS_DIGIT };
        return Meaning { key: Key::default(), roles, entry: Entry::NO_WORD, shape };
    }
    let hash = FixedState::default().hash_one(word.as_bytes());
    let place = &mut recent[hash as usize % REMEMBERED];
    if place.0 != hash {
        *place = (hash, look_up(word, shape));
    }
    place.1
}

#[cold]
fn look_up(word: &str, shape: Shape) -> Meaning {
    let folded = dictionary::fold(word);
    let key = Key::of(&folded);
    if shape != Shape::Humped {
        return Meaning { key, roles: dictionary::of_phrase(key) | HAS_DIGIT, entry: Entry::NO_WORD, shape };
    }
    let shape = shape_of_letters(word);
    if shape == Shape::Humped {
        return Meaning { key, roles: dictionary::of_phrase(key), entry: Entry::NO_WORD, shape };
    }
    let (entry, mut roles) = (Entry::of(&folded), dictionary::of_word(&folded, key));
    if super::people::may_start_name(entry, shape, folded.len()) {
        roles |= NAMELIKE;
    }
    Meaning { key, roles, entry, shape }
}

fn shape_of_letters(word: &str) -> Shape {
    let has_prefix = |prefix: &&str| word.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_uppercase));
    match word.chars().filter(|letter| letter.is_uppercase()).count() {
        0 => Shape::Lower,
        1 if word.starts_with(char::is_uppercase) => Shape::Capital,
        _ if !word.contains(char::is_lowercase) => Shape::Upper,
        2 if ["Mc", "Mac", "De", "Di", "La", "Le", "Van", "Fitz", "I"].iter().any(has_prefix) => Shape::Capital,
        _ => Shape::Humped,
    }
}
