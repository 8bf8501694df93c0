//! Texts that present a key or a code, which then stands by itself.

use super::{
    passage::{self, before},
    roles::{CODE, IDENTIFIER, KEY, PASSWORD, PRESENTATION, TOKEN},
};

/// What a text on a page says of the value that stands by itself after it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Announcement {
    /// It is an id or a hash.
    Identifier,
    /// The text speaks of a key, which may or may not follow.
    Mention,
    Key,
    /// "Your code", which may be a key or a few digits.
    KeyOrCode,
    Password,
    Codes,
}

pub(crate) fn announcement(text: &str) -> Option<Announcement> {
    let mut found = None;
    passage::each(text, &mut Vec::new(), |passage| {
        let last = passage.len().saturating_sub(1);
        let is_presented = passage.holds(PRESENTATION) || passage.len() <= 3 || text.trim_end().ends_with(':');
        let names_key = passage.holds(TOKEN)
            || passage.all(KEY).any(|index| !passage.is(index, IDENTIFIER) && !passage.is(before(index), IDENTIFIER));
        found = match () {
            () if passage.is(last, IDENTIFIER) && !passage.is(last, TOKEN) => Some(Announcement::Identifier),
            () if passage.holds(CODE) && is_presented => Some(Announcement::Codes),
            () if passage.holds(PASSWORD) && passage.holds(PRESENTATION) => Some(Announcement::Password),
            () if names_key && is_presented && passage.holds(TOKEN) => Some(Announcement::Key),
            () if names_key && passage.holds(PRESENTATION) => Some(Announcement::KeyOrCode),
            () if passage.holds(TOKEN) => Some(Announcement::Mention),
            () => None,
        };
    });
    found
}
