//! Values that only their words give away: people, addresses, birth dates, health, and what a sentence calls secret.

mod addresses;
mod announcements;
mod births;
mod chunks;
mod credentials;
mod dictionary;
mod grams;
mod health;
mod lexicon;
mod numbers;
mod passage;
mod people;
mod roles;
mod towns;
mod unnamed;
mod words;

pub(crate) use announcements::{Announcement, announcement};
pub(crate) use births::is_early_date;
pub(crate) use people::{is_name_of_thing, pairs_of_words, starts_with_name, telling_parts};

use crate::{rule::Rule, scan::Finder};

/// Which names of people are looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum People {
    All,
    /// For words that only stand side by side, as the links of a menu do.
    WellKnown,
    None,
}

/// Room for the words of one text after another.
#[derive(Default)]
pub(crate) struct Reader(Vec<words::Word>);

impl Reader {
    pub(crate) fn find(&mut self, finder: &mut Finder<'_>, people: People) {
        // Most texts are links. Their parameters are read by themselves, and a slug can only name a condition.
        let bytes = finder.text.as_bytes();
        let is_link = memchr::memchr2(b'/', b'#', bytes).is_some()
            && memchr::memchr3(b' ', b'\n', b'=', bytes).is_none()
            && bytes.is_ascii();
        passage::each(finder.text, &mut self.0, |passage| {
            if is_link {
                return health::find(passage, finder);
            }
            credentials::find(passage, finder);
            unnamed::find(passage, finder);
            numbers::find(passage, finder);
            addresses::find(passage, finder);
            births::find(passage, finder);
            health::find(passage, finder);
            if people != People::None && finder.rules.is_on(Rule::Name) {
                people::find(passage, people, finder);
            }
        });
    }
}

/// Whether a number at `start` stands in a sentence, after a word that does not make it an id.
pub(crate) fn is_in_sentence(text: &str, start: usize) -> bool {
    let earlier = &text[text.ceil_char_boundary(start.saturating_sub(40))..start];
    let mut is_told = false;
    passage::each(earlier, &mut Vec::new(), |passage| {
        let last = passage.len().saturating_sub(1);
        let is_id = passage.is_near(last, 1, roles::IDENTIFIER);
        is_told = passage.len() > 0 && !passage.is(last, roles::HAS_DIGIT) && !is_id;
    });
    is_told && earlier.ends_with(' ')
}
