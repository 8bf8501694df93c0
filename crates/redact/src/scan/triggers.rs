//! One search for every fixed string that starts a closer look.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use super::{Finder, assignments, flags, markup};
use crate::{
    patterns::{hashes, issuers, tokens},
    pictures,
};

/// Takes where the string starts and ends, and gives the position up to which it has read.
type Look = fn(&mut Finder<'_>, usize, usize) -> usize;

const LOOKS: &[(&[&str], Look)] = &[
    (hashes::PREFIXES, hashes::password_hash),
    (&["otpauth://", "otpauth-migration://"], tokens::authenticator_address),
    (&["eyJ", "WyJ"], tokens::jwt),
    (&["Bearer ", "bearer ", "BEARER "], tokens::bearer),
    (&["token, ", "earer, "], tokens::subprotocol),
    (&["Basic ", "basic "], tokens::basic),
    (&["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"], tokens::private_key),
    (&["--pass ", "--password ", "--token ", "--secret ", "--api-key ", "--client-secret "], flags::named),
    (&[" -u ", "--user "], flags::user),
    (&[" -p"], flags::attached_password),
    (&["form-data;"], markup::multipart),
    (
        &["word is ", "word was ", "code is ", "token is ", "secret is ", "key is ", "PIN is ", "OTP is "],
        assignments::spoken,
    ),
];

/// No shorter text holds a trigger and a value.
const SHORTEST: usize = 11;

/// The kinds after those of [`LOOKS`].
const ISSUER: usize = LOOKS.len();
const PICTURE: usize = ISSUER + 1;

/// With the kind of each string.
static TRIGGERS: LazyLock<(AhoCorasick, Vec<usize>)> = LazyLock::new(|| {
    let prefixes = issuers::prefixes();
    let lists = LOOKS.iter().map(|(strings, _)| *strings).chain([&prefixes, pictures::SIGNATURES]);
    let all = lists.enumerate().flat_map(|(kind, strings)| strings.iter().map(move |string| (*string, kind)));
    let (strings, kinds): (Vec<_>, Vec<_>) = all.unzip();
    let search =
        AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).kind(Some(AhoCorasickKind::DFA)).build(strings);
    (search.expect("a few short strings fit any automaton"), kinds)
});

/// Gives where the base64 of each picture starts.
pub(super) fn find(finder: &mut Finder<'_>) -> Vec<usize> {
    let (search, kinds) = &*TRIGGERS;
    // Each look skips what it has read, so that none reads a byte twice. The others still see that stretch.
    let (mut read_to, mut pictures) = ([0; PICTURE + 1], Vec::new());
    if finder.text.len() < SHORTEST {
        return pictures;
    }
    for found in search.find_iter(finder.text) {
        let (kind, start) = (kinds[found.pattern()], found.start());
        if start < read_to[kind] {
            continue;
        }
        read_to[kind] = match kind {
            ISSUER => issuers::key(finder, start, found.end()),
            PICTURE => {
                let start = start + finder.text[found.range()].find(',').map_or(0, |comma| comma + 1);
                pictures.push(start);
                tokens::run_end(finder.text, start, b"+/=\r\n")
            }
            _ => LOOKS[kind].1(finder, start, found.end()),
        };
    }
    pictures
}
