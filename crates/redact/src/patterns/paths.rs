//! Links that sign a person in or reset a password, and carry their token in the path.

use super::tokens::run_end;
use crate::{rule::Rule, scan::Finder, shapes};

pub(crate) const SHORTEST_TOKEN: usize = 20;
/// After these a UUID is a token too. After the others it is more likely the id of what is confirmed.
const SURE_WORDS: &[&str] = &["reset", "magic", "recover"];
const LIKELY_WORDS: &[&str] =
    &["verify", "verification", "confirm", "activate", "activation", "invite", "invitation", "token", "unsubscribe"];
/// Two segments, as in `/reset/<user>/<token>`.
const LOOK_BACK: usize = 64;

pub(crate) fn find(finder: &mut Finder<'_>) {
    let text = finder.text;
    for slash in memchr::memchr_iter(b'/', text.as_bytes()) {
        let end = run_end(text, slash + 1, b"-_");
        // Telegram's `/bot<number>:<key>`.
        if text[slash..end].strip_prefix("/bot").is_some_and(|id| id.parse::<u64>().is_ok())
            && text[end..].starts_with(':')
        {
            let key = end + 1..run_end(text, end + 1, b"-_");
            if key.len() >= SHORTEST_TOKEN {
                finder.remove(key, Rule::Token);
            }
        }
        let is_file = text[end..].strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        if end - slash <= SHORTEST_TOKEN || is_file {
            continue;
        }
        let before = &text[text.ceil_char_boundary(slash.saturating_sub(LOOK_BACK))..slash];
        let path = before.rsplit([' ', '"', '\n', '?']).next().unwrap_or_default();
        let segments = path.rsplit('/').take(2).filter(|segment| !segment.contains('.'));
        let words = || segments.clone().flat_map(|segment| segment.split(['-', '_']));
        let token = &text[slash + 1..end];
        let is_announced = words().any(|word| SURE_WORDS.contains(&word))
            || !shapes::is_uuid(token) && words().any(|word| LIKELY_WORDS.contains(&word));
        if is_announced && shapes::is_opaque(token) {
            finder.remove(slash + 1..end, Rule::Token);
        }
    }
}
