//! Whether a word in a sentence looks like a key, a password or a code, and not like what else stands there.

use crate::{scan, shapes};

/// With a number after them these are the names of standards, such as `Argon2id` and `SHA-256`.
const STANDARDS: &[&str] = &[
    "aes", "argon", "auth", "base", "blake", "curve", "ecdsa", "ed", "fido", "hmac", "hs", "http", "ipv", "iso", "md",
    "oauth", "pbkdf", "pkcs", "rfc", "rs", "rsa", "saml", "sha", "ssh", "tls", "tlsv", "utf", "v", "x",
];

/// Drawn at random, and no path, file or address.
pub(crate) fn is_key(value: &str) -> bool {
    let is_path =
        value.split('/').filter(|part| part.len() > 2 && part.bytes().all(|it| it.is_ascii_lowercase())).count() > 0
            && value.contains('/');
    let has_uuid =
        value.len() >= 36 && (0..=value.len() - 36).any(|at| shapes::starts_with_uuid(&value.as_bytes()[at..]));
    shapes::is_opaque(value)
        // The boundary of a multipart body.
        && !value.starts_with("--")
        && !is_path
        && !is_file(value)
        && !has_uuid
        && !is_standard(value)
        && !value.trim_end_matches('=').contains('=')
        && !shapes::is_date(value)
        || is_grouped_seed(value)
        || is_grouped_password(value)
}

/// So long and so mixed that it is a key wherever nothing calls it an id. Hashes and most ids keep to one case.
pub(crate) fn is_unnamed_key(value: &str) -> bool {
    let has_prefix = || {
        value.split_once(['_', '-']).is_some_and(|(prefix, _)| {
            prefix.len() <= 8 && prefix.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
        })
    };
    // Base64 of a text is read as that text.
    (32..=128).contains(&value.len())
        && shapes::is_random(value)
        && is_key(value)
        && !has_prefix()
        && !scan::is_text_in_base64(value)
}

pub(crate) fn is_hexadecimal(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_hexdigit()) && (1..value.len()).contains(&shapes::digit_count(value))
}

/// Letters with digits or symbols, as people choose them.
pub(crate) fn is_password(value: &str) -> bool {
    let has_symbol =
        value.trim_end_matches(['!', '?']).contains(['!', '@', '#', '$', '%', '^', '&', '*', '+', '?', '~']);
    let is_mailbox = value.split_once('@').is_some_and(|(_, host)| host.contains('.'));
    // "8-character" and "#1234".
    let is_count = value.split_once('-').is_some_and(|(count, _)| count.parse::<u8>().is_ok())
        || value.starts_with(['#', '$', '%', '@', '-']);
    (6..=64).contains(&value.len())
        && value.chars().filter(|it| it.is_alphabetic()).count() >= 3
        && (has_symbol || shapes::digit_count(value) > 0)
        && !value.contains(['(', '{', '[', '=', '/', '\\', '>', ';', ',', ':'])
        && !(is_mailbox || is_count || is_file(value) || is_standard(value) || shapes::is_uuid(value))
}

/// As password rules demand them.
pub(crate) fn is_strong_password(value: &str) -> bool {
    let has_both_cases = value.contains(char::is_lowercase) && value.contains(char::is_uppercase);
    let has_symbol = value.contains(['!', '@', '#', '$', '%', '&', '*']);
    // "Windows11" is a product.
    let is_numbered = value.trim_end_matches(|it: char| it.is_ascii_digit()).chars().all(char::is_alphabetic)
        && shapes::digit_count(value) <= 2;
    is_password(value)
        && value.len() >= 8
        && !is_numbered
        && (has_both_cases || has_symbol && shapes::digit_count(value) > 0)
}

/// With all that password rules can demand. Hardly any other word of a sentence looks so.
pub(crate) fn is_unnamed_password(value: &str) -> bool {
    let has_word = value.split(|it: char| !it.is_lowercase()).any(|letters| letters.len() >= 4);
    let has_symbol = value.contains(['!', '$', '*']) || value.split('#').count() > 2;
    value.len() >= 9
        && has_word
        && has_symbol
        && value.contains(char::is_uppercase)
        && shapes::digit_count(value) > 0
        && is_password(value)
}

/// Right after "password is": digits, any mix of characters, a word in quotes, or several words run together.
pub(crate) fn may_be_password(value: &str, is_quoted: bool) -> bool {
    let is_words = value.chars().all(|it| it.is_alphabetic() || it == '-' || it == '.');
    // "Zwei-Faktor-Anmeldung" is one word.
    let capitals = value.chars().filter(|it| it.is_uppercase()).count();
    let parts =
        if capitals == 0 { value.split(['-', '.']).count() } else { usize::from(!value.contains('-')) * capitals };
    let is_wording = shapes::is_common_word(value) || !value.contains(char::is_lowercase) || is_file(value);
    shapes::digit_count(value) == value.len()
        || value.len() >= 8 && is_mixed(value)
        || is_words && !is_wording && (is_quoted && value.len() >= 6 || parts >= 3 && value.len() >= 12)
}

/// Both cases and digits, with any symbols among them.
pub(crate) fn is_mixed(value: &str) -> bool {
    [char::is_lowercase, char::is_uppercase, char::is_numeric].iter().all(|kind| value.contains(*kind))
        && !(value.contains("://") || value.ends_with(['(', '{']) || is_file(value) || is_standard(value))
}

/// A one-time or recovery code: digits, or letters and digits, perhaps in groups.
pub(crate) fn is_code(value: &str) -> bool {
    let is_plain = value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"- #".contains(&byte));
    let (digits, letters) = (shapes::digit_count(value), value.bytes().filter(u8::is_ascii_alphabetic).count());
    let has_word = value.split('-').any(|part| part.len() > 5 && part.bytes().all(|byte| byte.is_ascii_lowercase()))
        || value.split_once('-').is_some_and(|(count, _)| count.len() <= 2 && shapes::digit_count(count) > 0);
    let is_word = |part: &&str| part.len() >= 4 && part.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_slug = value.split('-').filter(is_word).count() >= 2;
    let is_sized =
        if letters == 0 { (4..=12).contains(&digits) } else { digits > 0 && (5..=40).contains(&value.len()) };
    is_plain
        && is_sized
        && !has_word
        && !is_slug
        && !shapes::is_date(value)
        && !shapes::is_uuid(value)
        && !is_standard(value)
}

/// Three or more equal groups that mix letters and digits: `k7m2-9xq4-d81p`. Ids in groups are hexadecimal.
pub(crate) fn is_unnamed_code(value: &str) -> bool {
    let (groups, length) = (value.split('-'), value.find('-').unwrap_or_default());
    let is_mixed = |group: &&str| (1..length).contains(&shapes::digit_count(group));
    matches!(length, 4 | 5)
        && groups.clone().all(|group| group.len() == length && group.bytes().all(|byte| byte.is_ascii_alphanumeric()))
        && groups.filter(is_mixed).count() >= 3
        && !is_hexadecimal(&value.replace('-', ""))
}

/// The secret of an authenticator app, in base32.
pub(crate) fn is_seed(value: &str) -> bool {
    let is_sized = value.len() >= 16 && (value.len().is_multiple_of(8) || matches!(value.len(), 26 | 52));
    is_sized && is_base32(value) && shapes::digit_count(value) >= 2 && !is_hexadecimal(value) && !has_long_number(value)
}

/// The same in groups of four, as it is shown for typing.
pub(crate) fn is_grouped_seed(value: &str) -> bool {
    let is_mixed = |group: &&str| (1..4).contains(&shapes::digit_count(group));
    value.len() >= 19
        && value.split(' ').all(|group| group.len() == 4 && is_base32(&group.to_ascii_uppercase()))
        && value.split(' ').filter(is_mixed).count() >= 2
}

/// A generated password in groups of four: `k7Qm 2xLp R8vW b3Nz`.
pub(crate) fn is_grouped_password(value: &str) -> bool {
    let is_group = |group: &str| group.len() == 4 && group.bytes().all(|byte| byte.is_ascii_alphanumeric());
    value.len() >= 19
        && value.split(' ').all(is_group)
        && shapes::is_opaque(&value.replace(' ', ""))
        && value.split(' ').any(|it| it[1..].contains(char::is_uppercase))
}

fn is_base32(value: &str) -> bool {
    value.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'2'..=b'7'))
}

/// Serial numbers have them, and chance hardly does.
fn has_long_number(value: &str) -> bool {
    value.as_bytes().windows(6).any(|six| six.iter().all(u8::is_ascii_digit))
}

fn is_file(value: &str) -> bool {
    let is_extension = |end: &str| {
        (2..=5).contains(&end.len()) && end.starts_with(char::is_lowercase) && !end.contains(char::is_uppercase)
    };
    value.rsplit_once('.').is_some_and(|(_, end)| is_extension(end))
}

fn is_standard(value: &str) -> bool {
    let name = value.split(|it: char| !it.is_ascii_alphabetic()).next().unwrap_or_default();
    value.len() <= name.len() + 10
        && STANDARDS.iter().any(|standard| standard.eq_ignore_ascii_case(name))
        && name.len() > 1
        || name == "v" && value.contains('.')
}
