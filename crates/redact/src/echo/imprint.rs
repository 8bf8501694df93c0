//! Hashes of what a recording's texts hold, by which most later secrets are known not to echo in it.
//!
//! A text and a secret give their keys by the same rules. A text that holds the secret has all of the secret's keys.
//! So a missing key proves that there is no echo, and a secret without keys may echo anywhere.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::{Spelling, cuts};
use crate::secrets::Reach;

/// Shorter words are in every recording.
const SHORTEST_WORD: usize = 3;
/// A secret that may lie within a word is known by runs of so many bytes, of which one in a few is kept.
const RUN_BYTES: usize = 8;
const RUNS_PER_KEPT: u64 = 4;
const RECENT_KEYS: usize = 1 << 13;
/// A recording with more gets no imprint.
const MOST_KEYS: usize = 1 << 18;

#[derive(Clone, Copy, Hash)]
pub(super) enum Kind {
    Word,
    /// Two words with a space between them, since a name may consist of common ones.
    Pair,
    Run,
    Beginning,
    Ending,
}

/// Sorted.
#[derive(Clone)]
pub(crate) struct Keys(pub(crate) Vec<u32>);

/// Each entry has the keys of one way in which a secret may show.
pub(crate) struct Sought(Vec<Vec<u32>>);

impl Keys {
    /// No word spans the byte between two of the `texts`.
    pub(super) fn of<'a>(texts: &[u8], perhaps_cut: impl Iterator<Item = &'a [u8]>) -> Option<Self> {
        let (mut keys, mut recent) = (Vec::new(), vec![None; RECENT_KEYS]);
        let mut add = |key: u32| {
            if recent[key as usize % RECENT_KEYS].replace(key) != Some(key) && keys.len() <= MOST_KEYS {
                keys.push(key);
            }
        };
        keys_in(texts, [true; 2], &mut add);
        perhaps_cut.for_each(|text| cuts::edges_at_cuts(text, |kind, edge| add(key(kind, edge))));
        if keys.len() > MOST_KEYS {
            return None;
        }
        keys.sort_unstable();
        keys.dedup();
        Some(Self(keys))
    }

    pub(crate) fn may_show(&self, sought: &Sought) -> bool {
        sought.0.iter().any(|keys| keys.iter().all(|key| self.0.binary_search(key).is_ok()))
    }
}

impl Sought {
    pub(super) fn of<'a>(spellings: impl Iterator<Item = &'a Spelling>, values: impl Iterator<Item = &'a str>) -> Self {
        let of_spelling = |spelling: &Spelling| {
            let (head, is_word, mut keys) = (spelling.head(), spelling.reach == Reach::AsWord, Vec::new());
            keys_in(head.as_bytes(), [is_word, is_word && head == spelling.text], |key| keys.push(key));
            keys
        };
        let remnants = values.flat_map(cuts::edges_of).map(|(kind, edge)| vec![key(kind, edge)]);
        Self(spellings.map(of_spelling).chain(remnants).collect())
    }
}

/// A word at the start or the end of the text is whole only if that edge `is_bounded`.
fn keys_in(text: &[u8], is_bounded: [bool; 2], mut add: impl FnMut(u32)) {
    let (mut start, mut previous) = (0, None);
    for word in text.split(|byte| !byte.is_ascii_alphanumeric()) {
        let end = start + word.len();
        let is_whole = (start > 0 || is_bounded[0]) && (end < text.len() || is_bounded[1]);
        if is_whole && word.len() >= SHORTEST_WORD {
            add(key(Kind::Word, word));
        }
        let own = (is_whole && !word.is_empty()).then_some(start);
        if let Some((first, _)) = std::mem::replace(&mut previous, own).zip(own)
            && text[start - 1] == b' '
        {
            add(key(Kind::Pair, &text[first..end]));
        }
        let runs = word.windows(RUN_BYTES).map(|run| hash(Kind::Run, run));
        runs.filter(|hash| (hash >> 32).is_multiple_of(RUNS_PER_KEPT)).for_each(|hash| add(hash as u32));
        start = end + 1;
    }
}

fn key(kind: Kind, bytes: &[u8]) -> u32 {
    hash(kind, bytes) as u32
}

fn hash(kind: Kind, bytes: &[u8]) -> u64 {
    FixedState::default().hash_one((kind, bytes))
}
