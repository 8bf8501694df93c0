//! One search for every fixed string that starts a closer look.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::{Finder, assignments, flags, markup};
use crate::patterns::tokens;

/// Takes where the string starts and ends, and gives the position up to which it has read.
type Look = fn(&mut Finder<'_>, usize, usize) -> usize;

const LOOKS: &[(&[&str], Look)] = &[
    (tokens::ISSUER_PREFIXES, tokens::issued_key),
    (tokens::WEBHOOK_PREFIXES, tokens::webhook),
    (&["eyJ"], tokens::jwt),
    (&["Bearer ", "bearer ", "BEARER "], tokens::bearer),
    (&["token, ", "earer, "], tokens::subprotocol),
    (&["Basic ", "basic "], tokens::basic),
    (&["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"], tokens::private_key),
    (&["<input", "<INPUT", "<meta", "<textarea"], markup::form_field),
    (&["--pass ", "--password ", "--token ", "--secret ", "--api-key ", "--client-secret "], flags::named),
    (&[" -u ", "--user "], flags::user),
    (&["form-data;"], markup::multipart),
    (
        &["word is ", "word was ", "code is ", "token is ", "secret is ", "key is ", "PIN is ", "OTP is "],
        assignments::spoken,
    ),
];

/// No shorter text holds a trigger and a value.
const SHORTEST: usize = 11;

static TRIGGERS: LazyLock<(AhoCorasick, Vec<Look>)> = LazyLock::new(|| {
    let all = LOOKS.iter().flat_map(|(strings, look)| strings.iter().map(move |string| (*string, *look)));
    let (strings, looks): (Vec<_>, Vec<_>) = all.unzip();
    let search = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(strings);
    (search.expect("a few short strings fit any automaton"), looks)
});

pub(super) fn find(finder: &mut Finder<'_>) {
    let (search, looks) = &*TRIGGERS;
    // Each look skips what it has read, so that none reads a byte twice. The others still see that stretch.
    let mut read_to = [0; LOOKS.len()];
    if finder.text.len() < SHORTEST {
        return;
    }
    for found in search.find_iter(finder.text) {
        let index = found.pattern().as_usize();
        let kind = kind_of(index);
        if found.start() >= read_to[kind] {
            read_to[kind] = looks[index](finder, found.start(), found.end());
        }
    }
}

/// The place in [`LOOKS`] of the string with this index.
fn kind_of(mut index: usize) -> usize {
    let is_past = |(strings, _): &&(&[&str], Look)| index.checked_sub(strings.len()).map(|rest| index = rest).is_some();
    LOOKS.iter().take_while(is_past).count()
}
