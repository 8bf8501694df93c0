//! What a value looks like, for the places where its name alone does not decide.

use crate::names::VOCABULARY;

/// Values that say nothing about anyone, whatever they are filed under.
const KEYWORDS: &[&str] =
    &["true", "false", "null", "nil", "none", "undefined", "nan", "include", "omit", "same-origin", "[object object]"];

/// Whether nothing is left to remove: the value is empty, a keyword, or was redacted before.
pub(crate) fn is_placeholder(value: &str) -> bool {
    let value = value.trim();
    value.chars().all(|character| matches!(character, '*' | '•' | '●') || character.is_whitespace())
        || KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(value))
        || matches!(value, "%s" | "%d" | "%o" | "%O" | "%c")
        || marker_length(value) == Some(value.len())
}

/// The length of the marker that `text` starts with: `[email#2]`, its spellings in URLs, or a client's `[redacted]`.
pub(crate) fn marker_length(text: &str) -> Option<usize> {
    let inner = text.strip_prefix('[')?;
    let inner = &inner[..inner.bytes().take(80).position(|byte| byte == b']')?];
    let is_marker = match inner.split_once(['#', '%']) {
        Some((rule, number)) => {
            let is_rule = rule.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-');
            is_rule && !rule.is_empty() && !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())
        }
        None => ["redacted", "omitted", "filtered"].iter().any(|word| word.eq_ignore_ascii_case(inner)),
    };
    is_marker.then_some(inner.len() + 2)
}

/// Whether a part of the value was redacted before, so that its shape is no longer its own.
pub(crate) fn holds_placeholder(value: &str) -> bool {
    value.contains("***") || value.match_indices('[').any(|(at, _)| marker_length(&value[at..]).is_some())
}

/// Whether it reads as drawn at random, which slugs, paths, words and numbers do not.
pub(crate) fn is_opaque(value: &str) -> bool {
    let bytes = value.as_bytes();
    let is_token_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.~+/=%:|!".contains(byte);
    if bytes.len() < 12 || !bytes.iter().all(is_token_byte) || bytes[0] == b'/' || value.contains("://") {
        return false;
    }
    let digit_changes = changes(bytes, u8::is_ascii_alphabetic, u8::is_ascii_digit)
        + changes(bytes, u8::is_ascii_digit, u8::is_ascii_alphabetic);
    let case_changes = changes(bytes, u8::is_ascii_lowercase, u8::is_ascii_uppercase);
    let lowercase_runs = bytes.split(|byte| !byte.is_ascii_lowercase()).filter(|run| !run.is_empty());
    let (runs, letters) = lowercase_runs.fold((0, 0), |(runs, letters), run| (runs + 1, letters + run.len()));
    // Words in camel case are longer than the runs that chance gives.
    digit_changes >= 4 || case_changes + digit_changes >= 4 && letters < 3 * runs
}

/// Whether it could be a secret that a person chose or a server issued, and is no word or name in code.
pub(crate) fn looks_secret(value: &str) -> bool {
    let bytes = value.as_bytes();
    if bytes.len() < 4 || value.contains(char::is_whitespace) || value.contains("://") || holds_placeholder(value) {
        return false;
    }
    let has_symbol = bytes[1..].iter().any(|byte| b"!@#$%^&*+=~".contains(byte));
    let is_long_run =
        bytes.len() >= 16 && (bytes.iter().all(u8::is_ascii_lowercase) || bytes.iter().all(u8::is_ascii_uppercase));
    digit_count(value) > 0 || has_symbol && bytes.iter().any(u8::is_ascii_alphabetic) || is_long_run || is_opaque(value)
}

/// Words in one case with underscores or dots between them, as code names its errors and settings.
pub(crate) fn is_constant(value: &str) -> bool {
    let is_all = |is_letter: fn(&u8) -> bool| {
        value.split(['_', '.', '-']).all(|word| word.len() <= 14 && word.as_bytes().iter().all(is_letter))
    };
    value.contains(['_', '.']) && (is_all(u8::is_ascii_lowercase) || is_all(u8::is_ascii_uppercase))
}

pub(crate) fn is_common_word(value: &str) -> bool {
    value.len() <= 20 && VOCABULARY.common_words.has(value.as_bytes())
}

/// Whether it reads as a label or a validation message.
pub(crate) fn is_message(value: &str) -> bool {
    let mut words = value.split(|character: char| !character.is_alphanumeric());
    value.contains(' ') && words.any(|word| VOCABULARY.message_words.has(word.as_bytes()))
}

pub(crate) fn digit_count(value: &str) -> usize {
    value.bytes().filter(u8::is_ascii_digit).count()
}

pub(crate) fn starts_with_uuid(bytes: &[u8]) -> bool {
    let fits = |(index, byte): (usize, &u8)| match index {
        8 | 13 | 18 | 23 => *byte == b'-',
        _ => byte.is_ascii_hexdigit(),
    };
    bytes.get(..36).is_some_and(|uuid| uuid[8] == b'-' && uuid.iter().enumerate().all(fits))
}

pub(crate) fn is_uuid(value: &str) -> bool {
    value.len() == 36 && starts_with_uuid(value.as_bytes())
}

fn changes(bytes: &[u8], from: fn(&u8) -> bool, to: fn(&u8) -> bool) -> usize {
    bytes.windows(2).filter(|pair| from(&pair[0]) && to(&pair[1])).count()
}

pub(crate) fn is_random(value: &str) -> bool {
    let kinds = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
    let is_one_word = || value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    value.len() >= 32 && is_one_word() && kinds.iter().all(|kind| value.as_bytes().iter().any(kind)) && is_opaque(value)
}

pub(crate) fn is_one_time_code(value: &str) -> bool {
    (6..=8).contains(&value.len()) && digit_count(value) == value.len()
}

/// Two to four words that start with capitals, or are particles such as "van".
pub(crate) fn is_person_name(value: &str) -> bool {
    let is_name = |word: &str| {
        word.starts_with(char::is_uppercase) && word.chars().all(|it| it.is_alphabetic() || "-'’.,".contains(it))
    };
    let words = || value.split(' ');
    value.len() <= 60
        && (2..=4).contains(&words().filter(|word| is_name(word)).count())
        && words().all(|word| is_name(word) || word.len() <= 3)
}

/// Starts as `2026-12-01` or `01/12/2026` does.
pub(crate) fn is_date(value: &str) -> bool {
    let mut lengths =
        value.split(['-', '/', '.', ' ', 'T']).map(|part| if digit_count(part) == part.len() { part.len() } else { 0 });
    matches!(
        [lengths.next(), lengths.next(), lengths.next()],
        [Some(4), Some(1 | 2), Some(1 | 2)] | [Some(1 | 2), Some(1 | 2), Some(4)]
    )
}
