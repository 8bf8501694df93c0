//! The escapes inside JSON strings.

use std::{borrow::Cow, ops::Range};

/// One escape, or one pair of surrogates, and the character that it stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Escape {
    pub range: Range<usize>,
    pub character: char,
}

/// The escapes of `literal`, the text between a string's quotes. A lone surrogate reads as U+FFFD, and a
/// backslash that starts no escape is left alone.
pub fn escapes(literal: &str) -> impl Iterator<Item = Escape> + '_ {
    let bytes = literal.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + memchr::memchr(b'\\', &bytes[at..])?;
            at = start + 1;
            if let Some((character, length)) = read_escape(&bytes[start..]) {
                at = start + length;
                return Some(Escape { range: start..at, character });
            }
        }
    })
}

/// The text that `literal` stands for.
pub fn decode(literal: &str) -> Cow<'_, str> {
    let mut escapes = escapes(literal).peekable();
    if escapes.peek().is_none() {
        return Cow::Borrowed(literal);
    }
    let mut text = String::with_capacity(literal.len());
    let mut copied = 0;
    for escape in escapes {
        text.push_str(&literal[copied..escape.range.start]);
        text.push(escape.character);
        copied = escape.range.end;
    }
    text.push_str(&literal[copied..]);
    Cow::Owned(text)
}

fn read_escape(bytes: &[u8]) -> Option<(char, usize)> {
    let character = match *bytes.get(1)? {
        b'u' => return read_unicode_escape(bytes),
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        same @ (b'"' | b'\\' | b'/') => char::from(same),
        _ => return None,
    };
    Some((character, 2))
}

fn read_unicode_escape(bytes: &[u8]) -> Option<(char, usize)> {
    let units = [Some(code_unit(bytes)?), code_unit(&bytes[6..])];
    match char::decode_utf16(units.into_iter().flatten()).next()? {
        Ok(character) => Some((character, 6 * character.len_utf16())),
        Err(_) => Some((char::REPLACEMENT_CHARACTER, 6)),
    }
}

fn code_unit(bytes: &[u8]) -> Option<u16> {
    let digits = bytes.strip_prefix(b"\\u")?.get(..4)?;
    digits.iter().try_fold(0, |unit, digit| Some(unit << 4 | char::from(*digit).to_digit(16)? as u16))
}
