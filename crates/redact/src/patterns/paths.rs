//! Links that sign a person in or reset a password, and carry their token in the path or in a parameter.

use super::tokens::run_end;
use crate::{chance, names, rule::Rule, scan::Finder, shapes};

pub(crate) const SHORTEST_TOKEN: usize = 16;
/// After these a UUID is a token too. After the others it is more likely the id of what is confirmed.
const SURE_WORDS: &[&str] =
    &["reset", "pwreset", "resetpassword", "magic", "recover", "recovery", "forgot", "lostpassword"];
const LIKELY_WORDS: &[&str] = &[
    "verify",
    "verification",
    "confirm",
    "confirmation",
    "activate",
    "activation",
    "invite",
    "invitation",
    "unsubscribe",
];
/// These count only before a token in the path.
const NAMING_WORDS: &[&str] = &[
    "token", "key", "apikey", "secret", "password", "passwort", "login", "signin", "otp", "webhook", "hook", "join",
    "accept", "share", "feed", "rss", "ical", "shared",
];
/// Two segments, as in `/reset/<user>/<token>`.
const LOOK_BACK: usize = 64;
const LONGEST_URL: usize = 400;

pub(crate) fn find(finder: &mut Finder<'_>) {
    let text = finder.text;
    for sign in memchr::memchr2_iter(b'/', b'=', text.as_bytes()) {
        let is_parameter = text.as_bytes()[sign] == b'=';
        if !is_parameter {
            telegram_key(finder, sign);
        }
        // A signed token has its time and its signature after dots or colons.
        let end = sign + 1 + text[sign + 1..run_end(text, sign + 1, b"-_.:")].trim_end_matches(['.', ':']).len();
        let is_unusual = |byte: &&u8| byte.is_ascii_digit() || byte.is_ascii_uppercase();
        if end - sign <= SHORTEST_TOKEN || text.as_bytes()[sign..end].iter().filter(is_unusual).count() < 4 {
            continue;
        }
        let (is_sure, is_likely) =
            if is_parameter { (false, is_in_telling_query(text, sign)) } else { by_segments(text, sign) };
        if !is_likely {
            continue;
        }
        let end =
            [".xml", ".rss", ".ics"].iter().find(|it| text[..end].ends_with(*it)).map_or(end, |it| end - it.len());
        let token = &text[sign + 1..end];
        if if shapes::is_uuid(token) { is_sure } else { chance::is_key(token) } {
            finder.remove(sign + 1..end, Rule::Token);
        }
    }
}

/// `/bot<number>:<key>`.
fn telegram_key(finder: &mut Finder<'_>, slash: usize) {
    let text = finder.text;
    let Some(rest) = text[slash..].strip_prefix("/bot") else { return };
    let end = text.len() - rest.trim_start_matches(|it: char| it.is_ascii_digit()).len();
    if end > slash + "/bot".len() && text[end..].starts_with(':') {
        let key = end + 1..run_end(text, end + 1, b"-_");
        if key.len() >= SHORTEST_TOKEN {
            finder.remove(key, Rule::Token);
        }
    }
}

/// Whether the segments before the slash have a sure word, and whether they have any.
fn by_segments(text: &str, slash: usize) -> (bool, bool) {
    let path = before(text, slash, LOOK_BACK).rsplit('?').next().unwrap_or_default();
    let segments = path.rsplit('/').take(2).filter(|segment| !segment.contains(['.', '+']));
    let has = |list: &[&str]| segments.clone().any(|segment| has_word(segment, list));
    (has(SURE_WORDS), has(SURE_WORDS) || has(LIKELY_WORDS) || has(NAMING_WORDS))
}

/// In such a link any parameter may hold the token, whatever it is called.
fn is_in_telling_query(text: &str, sign: usize) -> bool {
    let Some((path, query)) = before(text, sign, LONGEST_URL).split_once('?') else { return false };
    let (settings, name) = query.rsplit_once(['&', ';']).unwrap_or(("", query));
    let page = path.rsplit('/').take(2).filter(|segment| !segment.contains(':'));
    let is_public = names::is_descriptor(name) || matches!(name, "v" | "ver" | "_" | "rev" | "code_challenge");
    !is_public && page.chain([settings]).any(|part| has_word(part, SURE_WORDS) || has_word(part, LIKELY_WORDS))
}

fn before(text: &str, end: usize, reach: usize) -> &str {
    let earlier = &text[text.ceil_char_boundary(end.saturating_sub(reach))..end];
    earlier.rsplit([' ', '"', '\n']).next().unwrap_or_default()
}

fn has_word(part: &str, list: &[&str]) -> bool {
    part.split(|it: char| !it.is_ascii_alphanumeric())
        .any(|word| list.iter().any(|known| known.eq_ignore_ascii_case(word)))
}
