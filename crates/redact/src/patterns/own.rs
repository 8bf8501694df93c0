//! A policy's own patterns.

use regex::Regex;

use crate::{rule::Rule, scan::Finder, shapes};

const FIRST_WINDOW: usize = 256;

/// One search takes linear time, but a plain loop of them need not: each may read to the end of the text before
/// it settles on a short match. So a match is first found at its earliest end, and then grown in a window.
pub(crate) fn find(finder: &mut Finder<'_>, pattern: &Regex, rule: Rule) {
    let text = finder.text;
    let mut from = 0;
    while let Some(earliest_end) = pattern.shortest_match_at(text, from) {
        let mut window = FIRST_WINDOW;
        let found = loop {
            let end = text.ceil_char_boundary(earliest_end + window);
            match pattern.captures_at(&text[..end], from) {
                Some(found) if end < text.len() && found.get_match().end() + FIRST_WINDOW / 2 > end => window *= 2,
                found => break found,
            }
        };
        let Some(found) = found else { return };
        let whole = found.get_match();
        let secret = found.name("secret").unwrap_or(whole);
        if !is_in_marker(text, secret.start()) {
            finder.remove(secret.range(), rule);
        }
        if whole.end() == text.len() {
            return;
        }
        from = text.ceil_char_boundary(whole.end().max(from + 1));
    }
}

fn is_in_marker(text: &str, at: usize) -> bool {
    let opener = text.as_bytes()[..at].iter().rev().take(80).position(|byte| *byte == b'[').map(|back| at - back - 1);
    opener.is_some_and(|start| shapes::marker_length(&text[start..]).is_some_and(|length| start + length > at))
}
