//! What is known of one word or phrase, however it is accented or capitalized.

use std::{hash::BuildHasher, sync::LazyLock};

use aho_corasick::AhoCorasick;
use foldhash::{HashMap, quality::FixedState};
use unicode_normalization::UnicodeNormalization;

use super::roles::{self, CONTINUES_PHRASE, EXCEPTION, Roles, STARTS_PHRASE, TERM};

const SOURCES: [&str; 2] = [include_str!("../../data/cues.txt"), include_str!("../../data/health.txt")];
pub(super) const LONGEST_PHRASE: usize = 5;

/// A hash of a folded word, or of several.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Key(u64);

impl Key {
    pub(super) fn of(folded: &str) -> Self {
        Self(FixedState::default().hash_one(folded))
    }

    pub(super) fn then(self, next: Self) -> Self {
        Self(FixedState::default().hash_one((self.0, next.0)))
    }
}

struct Dictionary {
    whole: HashMap<Key, Roles>,
    /// Searched in a word between `^` and `$`.
    stems: AhoCorasick,
    stem_roles: Vec<Roles>,
}

static DICTIONARY: LazyLock<Dictionary> = LazyLock::new(|| {
    let (mut whole, mut stems, mut stem_roles) = (HashMap::<Key, Roles>::default(), Vec::new(), Vec::new());
    for (role, entry) in entries() {
        if entry.contains('*') {
            stems.push(format!("^{entry}$").replace("^*", "").replace("*$", ""));
            stem_roles.push(role);
            continue;
        }
        let mut keys = entry.split(' ').map(Key::of);
        let first = keys.next().unwrap_or_default();
        *whole.entry(keys.fold(first, Key::then)).or_default() |= role;
        if entry.contains(' ') {
            *whole.entry(first).or_default() |= STARTS_PHRASE;
            entry.split(' ').skip(1).for_each(|word| *whole.entry(Key::of(word)).or_default() |= CONTINUES_PHRASE);
        }
    }
    Dictionary { whole, stems: AhoCorasick::new(stems).expect("a few short strings fit any automaton"), stem_roles }
});

fn entries() -> impl Iterator<Item = (Roles, &'static str)> {
    let mut role = Roles::default();
    let lines = SOURCES.iter().flat_map(|source| source.lines()).filter(|line| !line.starts_with('#'));
    lines.flat_map(move |line| {
        let section = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        if let Some(section) = section {
            role = roles::of_section(section).expect("each section is a role");
        }
        let entries = line.split(',').map(str::trim).filter(move |entry| section.is_none() && !entry.is_empty());
        entries.map(move |entry| (role, entry))
    })
}

pub(super) fn of_word(folded: &str, key: Key) -> Roles {
    let (whole, mut by_stems) = (of_phrase(key), Roles::default());
    for found in DICTIONARY.stems.find_overlapping_iter(&["^", folded, "$"].concat()) {
        by_stems |= DICTIONARY.stem_roles[found.pattern()];
    }
    whole
        | if whole.has(EXCEPTION | roles::DOUBTFUL_TERM | roles::HEALTH_CUE) {
            by_stems.without(TERM)
        } else {
            by_stems
        }
}

pub(super) fn of_phrase(key: Key) -> Roles {
    DICTIONARY.whole.get(&key).copied().unwrap_or_default()
}

/// In lower case and without accents, as the lists are written.
pub(super) fn fold(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(word.len());
    for letter in word.nfkd().flat_map(char::to_lowercase) {
        match letter {
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'þ' => folded.push_str("th"),
            'ø' => folded.push('o'),
            'đ' | 'ð' => folded.push('d'),
            'ł' => folded.push('l'),
            'ı' => folded.push('i'),
            '\u{300}'..='\u{36f}' => {}
            _ => folded.push(letter),
        }
    }
    folded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_written_so_that_it_can_match() {
        let can_match = |entry: &str| {
            let is_stem = entry.contains('*');
            let words: Vec<_> = entry.trim_matches('*').split(' ').collect();
            let is_folded = |word: &&str| word.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit());
            words.len() <= if is_stem { 1 } else { LONGEST_PHRASE }
                && words.iter().all(|word| !word.is_empty() && is_folded(word))
        };
        let wrong: Vec<_> = entries().map(|(_, entry)| entry).filter(|entry| !can_match(entry)).collect();
        assert!(wrong.is_empty(), "{wrong:?}");
    }
}
