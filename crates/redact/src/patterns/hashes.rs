//! Password hashes, in the forms in which servers and frameworks store them.

use super::tokens::run_end;
use crate::{rule::Rule, scan::Finder, shapes};

pub(crate) const PREFIXES: &[&str] = &[
    "$1$",
    "$2a$",
    "$2b$",
    "$2x$",
    "$2y$",
    "$5$",
    "$6$",
    "$7$",
    "$y$",
    "$apr1$",
    "$argon2",
    "$scrypt$",
    "$pbkdf2",
    "$bcrypt",
    "$sha1$",
    "$P$",
    "$H$",
    "$S$",
    "pbkdf2_sha",
    "pbkdf2:sha",
    "scrypt:",
    "scrypt$",
    "argon2$",
    "bcrypt_sha256$",
    "SCRAM-SHA-",
    "{SHA}",
    "{SSHA",
    "{MD5}",
    "{SMD5}",
    "{PBKDF2",
    "{CRYPT}",
];
const SHORTEST_HASH: usize = 20;

/// Called where a prefix starts and ends. Gives the position up to which it has read.
pub(crate) fn password_hash(finder: &mut Finder<'_>, start: usize, after_prefix: usize) -> usize {
    let text = finder.text;
    let mut end = run_end(text, after_prefix, b"$./+=:_-}");
    // Argon2 lists its costs as `m=65536,t=3,p=4`.
    while matches!(text.as_bytes()[end..], [b',', b'a'..=b'z', b'=', ..]) {
        end = run_end(text, end + 1, b"$./+=");
    }
    let hash = text[start..end].trim_end_matches([':', '}']);
    let digest = hash.rsplit(['$', '}']).next().unwrap_or_default().replace('/', "");
    if digest.len() >= SHORTEST_HASH && shapes::is_opaque(&digest) {
        finder.remove(start..start + hash.len(), Rule::Password);
    }
    end
}
