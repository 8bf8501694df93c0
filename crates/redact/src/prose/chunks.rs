//! A chunk is what stands between two spaces. Keys and passwords hold characters that would end a word.

use std::ops::Range;

pub(super) const LONGEST_CHUNK: usize = 512;
pub(super) const QUOTES: &[char] = &['"', '\'', '`', '“', '”', '‘', '’', '„', '«', '»'];

/// What stands between the space at `at` and the next.
pub(super) fn chunk_after(text: &str, at: usize) -> Option<Range<usize>> {
    let rest = &text[at..text.floor_char_boundary(at + LONGEST_CHUNK)];
    let start = rest.find(|it: char| !it.is_whitespace()).filter(|start| *start > 0)?;
    let ends_chunk = |it: char| it.is_whitespace() || it == '<';
    let end = rest[start..].find(ends_chunk).map(|length| start + length);
    let end = end.or_else(|| (at + rest.len() == text.len()).then_some(rest.len()))?;
    (end > start).then_some(at + start..at + end)
}

/// Without the quotes, brackets and punctuation around it.
pub(super) fn trimmed(text: &str, chunk: Range<usize>) -> Range<usize> {
    let rest = text[chunk.clone()].trim_start_matches(|it| QUOTES.contains(&it) || matches!(it, '(' | '*'));
    let start = chunk.end - rest.len();
    let value = rest.split(['"', '`', '”', '»']).next().unwrap_or_default();
    start..start + value.trim_end_matches(|it| QUOTES.contains(&it) || ").,;:*".contains(it)).len()
}
