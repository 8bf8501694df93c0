//! How much a word speaks for a person's name, by the lexicon or, where that lacks it, by its spelling.

use std::sync::LazyLock;

use super::grams;

static WORDS: LazyLock<fst::Map<&[u8]>> = LazyLock::new(|| {
    fst::Map::new(&include_bytes!(concat!(env!("OUT_DIR"), "/lexicon.fst"))[..]).expect("the build script wrote it")
});
static WEIGHTS: &[u8; grams::BUCKETS] = include_bytes!(concat!(env!("OUT_DIR"), "/spelling.weights"));

/// The score of what is surely no name.
pub(super) const NEVER: i8 = -12;

/// Each level runs from 0, not listed as such, to 3, very common.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    levels: u8,
    /// For the first and for a later word of a name. Above 0 they speak for one, and 10 is the most.
    pub(super) as_first: i8,
    pub(super) as_last: i8,
}

impl Entry {
    pub(super) const NO_WORD: Self = Self { levels: 0, as_first: NEVER, as_last: NEVER };

    pub(super) fn of(folded: &str) -> Self {
        let Some(levels) = WORDS.get(folded) else {
            let score = by_spelling(folded);
            return Self { levels: 0, as_first: score, as_last: score };
        };
        let entry = Self { levels: levels as u8, ..Self::NO_WORD };
        let (given, surname, ordinary) = (entry.given(), entry.surname(), entry.ordinary());
        let thing = i8::from(entry.is_thing());
        let as_first = match (given, surname) {
            (0, 0) => [-8, -8, NEVER, NEVER][ordinary],
            (0, _) => 1 - [0, 3, 8, 12][ordinary] - 5 * thing,
            _ => [0, 4, 7, 10][given] - [0, 2, 6, 9][ordinary] - 5 * thing,
        };
        let as_last = match surname.max(given.min(2)) {
            0 => [-8, -4, NEVER, NEVER][ordinary],
            level => [0, 4, 6, 8][level] - [0, 2, 5, 8][ordinary] - 4 * thing,
        };
        Self { as_first, as_last, ..entry }
    }

    pub(super) fn given(self) -> usize {
        usize::from(self.levels >> 6)
    }

    pub(super) fn surname(self) -> usize {
        usize::from(self.levels >> 4 & 3)
    }

    pub(super) fn ordinary(self) -> usize {
        usize::from(self.levels >> 2 & 3)
    }

    /// A place, a month, a brand or the like.
    pub(super) fn is_thing(self) -> bool {
        self.levels & 3 != 0
    }

    pub(super) fn is_listed(self) -> bool {
        self.levels != 0
    }
}

fn by_spelling(folded: &str) -> i8 {
    // Short words that no list knows are abbreviations.
    if folded.len() < 4 {
        return -6;
    }
    let mut sum = 0;
    grams::each(folded.as_bytes(), |bucket| sum += i32::from(WEIGHTS[bucket].cast_signed()));
    (3 * sum / grams::UNIT).clamp(-6, 3) as i8
}
