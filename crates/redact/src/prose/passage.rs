//! A stretch of words, and what lies between them.

use std::ops::Range;

use super::{
    dictionary::{self, LONGEST_PHRASE},
    lexicon::Entry,
    roles::{CONTINUES_PHRASE, Roles, STARTS_PHRASE},
    words::{self, Shape, Word},
};

const MOST_WORDS: usize = 1024;
/// Each passage of a long text repeats this many words of the one before, so that nothing falls between two.
const OVERLAP: usize = 32;
/// Templates indent their lines by up to this much.
const LONGEST_GAP: usize = 120;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gap {
    Space,
    /// A hyphen or an apostrophe.
    Tie,
    Comma,
    /// A full stop and a space, as after an abbreviation.
    Stop,
    Line,
    Other,
}

/// Any index may be asked for. Outside the passage there are words that mean nothing.
pub(super) struct Passage<'a> {
    pub(super) text: &'a str,
    words: &'a [Word],
    roles: Roles,
}

/// `words` is room to work in.
pub(super) fn each(text: &str, words: &mut Vec<Word>, mut read: impl FnMut(&Passage<'_>)) {
    words.clear();
    let mut at = 0;
    loop {
        at = words::read(text, at, MOST_WORDS, words);
        let roles = mark_phrases(text, words);
        read(&Passage { text, words, roles });
        if words.len() < MOST_WORDS {
            return;
        }
        words.drain(..MOST_WORDS - OVERLAP);
    }
}

/// Gives each word of a phrase the phrase's roles. Returns all the roles that occur.
fn mark_phrases(text: &str, words: &mut [Word]) -> Roles {
    let mut all = Roles::default();
    for first in 0..words.len() {
        let mut key = words[first].meaning.key;
        let longest = if words[first].meaning.roles.has(STARTS_PHRASE) { LONGEST_PHRASE } else { 0 };
        for last in first + 1..words.len().min(first + longest) {
            if !words[last].meaning.roles.has(CONTINUES_PHRASE) {
                break;
            }
            let between = &text[words[last - 1].end..words[last].start];
            if !matches!(between, "." | "_") && !matches!(gap(between), Gap::Space | Gap::Tie | Gap::Stop) {
                break;
            }
            key = key.then(words[last].meaning.key);
            let roles = dictionary::of_phrase(key);
            words[first..=last].iter_mut().for_each(|word| word.meaning.roles |= roles);
        }
        all |= words[first].meaning.roles;
    }
    all
}

fn gap(between: &str) -> Gap {
    let is_blank = |text: &str| text.len() <= LONGEST_GAP && text.chars().all(char::is_whitespace);
    match between {
        " " => Gap::Space,
        "-" | "'" | "’" | "‐" | "‑" => Gap::Tie,
        _ if is_blank(between) && between.ends_with(['\n', '\r']) || between == "\t" => Gap::Line,
        _ if is_blank(between) => Gap::Space,
        _ if between.strip_prefix(',').is_some_and(is_blank) => Gap::Comma,
        _ if between.len() > 1 && between.strip_prefix('.').is_some_and(is_blank) => Gap::Stop,
        _ => Gap::Other,
    }
}

/// The index before this one, which for the first lies outside.
pub(super) fn before(index: usize) -> usize {
    index.wrapping_sub(1)
}

impl Passage<'_> {
    pub(super) fn len(&self) -> usize {
        self.words.len()
    }

    pub(super) fn holds(&self, roles: Roles) -> bool {
        self.roles.has(roles)
    }

    /// The words that have any of these roles.
    pub(super) fn all(&self, roles: Roles) -> impl Iterator<Item = usize> {
        let searched = if self.holds(roles) { self.words } else { &[] };
        searched.iter().enumerate().filter(move |(_, word)| word.meaning.roles.has(roles)).map(|(index, _)| index)
    }

    pub(super) fn roles(&self, index: usize) -> Roles {
        self.words.get(index).map_or_else(Roles::default, |word| word.meaning.roles)
    }

    pub(super) fn is(&self, index: usize, roles: Roles) -> bool {
        self.roles(index).has(roles)
    }

    pub(super) fn is_near(&self, index: usize, distance: usize, roles: Roles) -> bool {
        self.holds(roles) && (index.saturating_sub(distance)..=index + distance).any(|near| self.is(near, roles))
    }

    pub(super) fn shape(&self, index: usize) -> Shape {
        self.words.get(index).map_or(Shape::Humped, |word| word.meaning.shape)
    }

    pub(super) fn is_capitalized(&self, index: usize) -> bool {
        matches!(self.shape(index), Shape::Capital | Shape::Upper)
    }

    pub(super) fn entry(&self, index: usize) -> Entry {
        self.words.get(index).map_or(Entry::NO_WORD, |word| word.meaning.entry)
    }

    pub(super) fn word(&self, index: usize) -> &str {
        self.words.get(index).map_or("", |word| &self.text[word.start..word.end])
    }

    /// The count of its digits if the word is a number, and otherwise 0.
    pub(super) fn digits(&self, index: usize) -> usize {
        if self.shape(index) == Shape::Number { self.word(index).len() } else { 0 }
    }

    /// What stands between the word and the one before it.
    pub(super) fn between(&self, index: usize) -> Option<&str> {
        Some(&self.text[self.words.get(before(index))?.end..self.words.get(index)?.start])
    }

    pub(super) fn gap(&self, index: usize) -> Gap {
        self.between(index).map_or(Gap::Other, gap)
    }

    /// Whether only a space, a hyphen or an apostrophe parts the word from the one before it.
    pub(super) fn follows(&self, index: usize) -> bool {
        matches!(self.gap(index), Gap::Space | Gap::Tie)
    }

    pub(super) fn range(&self, first: usize, last: usize) -> Range<usize> {
        self.words[first].start..self.words[last].end
    }

    /// Whether the words stand as in a sentence, a cell or a string, and are no piece of a path or an identifier.
    pub(super) fn stand_free(&self, first: usize, last: usize) -> bool {
        let range = self.range(first, last);
        let (earlier, later) = (&self.text[..range.start], &self.text[range.end..]);
        let goes_on = |rest: &str| rest.starts_with(char::is_alphanumeric);
        !earlier.ends_with(['/', '_', '\\', '$', '&', '%', '+', '<'])
            && earlier.strip_suffix('.').is_none_or(|rest| rest.ends_with([' ', '.']))
            && !later.starts_with(['/', '_', '(', '=', '@', '{'])
            && !later.strip_prefix('+').is_some_and(|rest| goes_on(rest) || rest.starts_with(['"', '\'', '(']))
            && !later.strip_prefix(['.', ':']).is_some_and(goes_on)
    }
}
