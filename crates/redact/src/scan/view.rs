//! Text with one layer of escapes undone, and the way back to its source.

use std::{borrow::Cow, ops::Range};

use playhead_model::json::Escape;

pub(crate) struct View {
    pub(crate) text: String,
    /// Each escape's place in `text` and in the source.
    escapes: Vec<(Range<u32>, Range<u32>)>,
}

impl View {
    /// Gives `None` if there is nothing to undo.
    pub(crate) fn new(source: &str, escapes: impl Iterator<Item = Escape>) -> Option<Self> {
        let mut escapes = escapes.peekable();
        escapes.peek()?;
        let mut view = Self { text: String::with_capacity(source.len()), escapes: Vec::new() };
        let mut copied = 0;
        for Escape { range, character } in escapes {
            view.text.push_str(&source[copied..range.start]);
            let start = view.text.len() as u32;
            view.text.push(character);
            view.escapes.push((start..view.text.len() as u32, range.start as u32..range.end as u32));
            copied = range.end;
        }
        view.text.push_str(&source[copied..]);
        Some(view)
    }

    pub(crate) fn source_range(&self, range: &Range<usize>) -> Range<usize> {
        self.source_position(range.start)..self.source_position(range.end)
    }

    fn source_position(&self, at: usize) -> usize {
        match self.escapes.partition_point(|(decoded, _)| decoded.end as usize <= at).checked_sub(1) {
            Some(last) => self.escapes[last].1.end as usize + at - self.escapes[last].0.end as usize,
            None => at,
        }
    }
}

pub(crate) fn percent_decoded(text: &str, plus_is_space: bool) -> Cow<'_, str> {
    View::new(text, percent_escapes(text, plus_is_space)).map_or(Cow::Borrowed(text), |view| Cow::Owned(view.text))
}

/// Bytes that are no UTF-8 read as Latin-1, as old forms send them.
pub(super) fn percent_escapes(text: &str, plus_is_space: bool) -> impl Iterator<Item = Escape> {
    let bytes = text.as_bytes();
    escapes_at(bytes, [b'%', if plus_is_space { b'+' } else { b'%' }], move |rest| {
        if rest[0] == b'+' {
            return Some((' ', 1));
        }
        let (mut decoded, mut count) = ([0; 4], 0);
        while let Some(byte) = rest.get(3 * count..).and_then(percent_byte).filter(|_| count < 4) {
            (decoded[count], count) = (byte, count + 1);
            if let Some(character) = std::str::from_utf8(&decoded[..count]).ok().and_then(|it| it.chars().next()) {
                return Some((character, 3 * count));
            }
        }
        (count > 0).then(|| (char::from(decoded[0]), 3))
    })
}

pub(crate) fn html_decoded(text: &str) -> Cow<'_, str> {
    View::new(text, html_escapes(text)).map_or(Cow::Borrowed(text), |view| Cow::Owned(view.text))
}

/// The character references that end in `;` and stand for one character.
pub(super) fn html_escapes(text: &str) -> impl Iterator<Item = Escape> {
    escapes_at(text.as_bytes(), [b'&'; 2], |rest| {
        let end = rest.iter().take(10).position(|byte| *byte == b';')?;
        let character = match std::str::from_utf8(&rest[1..end]).ok()?.strip_prefix('#') {
            Some(number) => {
                let code = number.strip_prefix(['x', 'X']).map_or(number.parse(), |hex| u32::from_str_radix(hex, 16));
                char::from_u32(code.ok()?)?
            }
            None => std::str::from_utf8(htmlize::ENTITIES.get(&rest[..=end])?).ok()?.parse().ok()?,
        };
        Some((character, end + 1))
    })
}

/// `read` gives the character and the length of an escape that starts with one of `starts`.
fn escapes_at(
    bytes: &[u8],
    starts: [u8; 2],
    read: impl Fn(&[u8]) -> Option<(char, usize)>,
) -> impl Iterator<Item = Escape> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + memchr::memchr2(starts[0], starts[1], &bytes[at..])?;
            at = start + 1;
            if let Some((character, length)) = read(&bytes[start..]) {
                at = start + length;
                return Some(Escape { range: start..at, character });
            }
        }
    })
}

fn percent_byte(bytes: &[u8]) -> Option<u8> {
    let [b'%', high, low, ..] = bytes else { return None };
    Some((char::from(*high).to_digit(16)? << 4 | char::from(*low).to_digit(16)?) as u8)
}
