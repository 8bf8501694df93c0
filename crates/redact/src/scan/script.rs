//! Tells a script from the text around it.

use std::cell::OnceCell;

const REACH: usize = 160;
/// A shorter text is judged line by line.
const SHORTEST_FILE: usize = 2000;
const KEYWORDS: &[&str] =
    &["function", "return", "var ", "let ", "const ", "this.", "=>", "typeof ", "void 0", "!0", "!1"];

pub(super) struct Script<'a> {
    text: &'a str,
    is_file: OnceCell<bool>,
}

impl<'a> Script<'a> {
    pub(super) fn within(text: &'a str) -> Self {
        Self { text, is_file: OnceCell::new() }
    }

    pub(super) fn surrounds(&self, at: usize) -> bool {
        *self.is_file.get_or_init(|| is_file(self.text)) || is_minified(line_around(self.text, at))
    }
}

/// Prose that quotes some code has far less of this punctuation.
fn is_file(text: &str) -> bool {
    let uses = |keyword: &&&str| text.matches(**keyword).nth(2).is_some();
    text.len() >= SHORTEST_FILE
        && 60 * count(text, b";()") > text.len()
        && KEYWORDS.iter().filter(uses).count() >= 3
        && !text.trim_ascii_start().starts_with("{\"")
}

fn is_minified(line: &str) -> bool {
    count(line, b";{}()") >= 3
        && 10 * count(line, b" ") < line.len()
        && KEYWORDS.iter().any(|keyword| line.contains(keyword))
}

fn line_around(text: &str, at: usize) -> &str {
    let (start, end) = (text.ceil_char_boundary(at.saturating_sub(REACH)), text.floor_char_boundary(at + REACH));
    let start = text[start..at].rfind('\n').map_or(start, |line| start + line);
    &text[start..text[at..end].find('\n').map_or(end, |length| at + length)]
}

fn count(text: &str, wanted: &[u8]) -> usize {
    text.bytes().filter(|byte| wanted.contains(byte)).count()
}
