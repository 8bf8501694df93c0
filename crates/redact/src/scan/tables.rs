//! Values that a caption names, in text: the columns of CSV, and the terms and row heads of HTML.

use std::ops::Range;

use super::Finder;
use crate::{names, rule::Rule};

const LONGEST_HEADER: usize = 4096;
const LONGEST_CELL: usize = 400;

pub(super) fn csv(finder: &mut Finder<'_>) {
    let text = finder.text;
    let Some(header_end) = memchr::memchr(b'\n', &text.as_bytes()[..text.len().min(LONGEST_HEADER)]) else { return };
    let header = &text[..header_end];
    let count = |delimiter: &u8| header.bytes().filter(|byte| byte == delimiter).count();
    let Some(delimiter) = b",;\t".iter().copied().max_by_key(count).filter(|it| count(it) > 0) else { return };
    if header.contains(['{', '<', '=', ':']) {
        return;
    }
    let (heads, mut at) = row(text, 0, delimiter);
    let heads: Vec<_> = heads.into_iter().map(|head| &text[head]).collect();
    let mut rules: Vec<_> = heads.iter().map(|head| finder.rules.classify_caption(head)).collect();
    if rules.iter().flatten().any(|rule| rule.is_of_a_person()) {
        heads
            .iter()
            .zip(&mut rules)
            .filter(|(head, _)| names::is_bare_name(head))
            .for_each(|(_, rule)| *rule = Some(Rule::Name));
    }
    // Prose has commas too, but not the same number in each line. Only the last row may be cut short.
    while at < text.len() && rules.iter().any(Option::is_some) {
        let cells;
        (cells, at) = row(text, at, delimiter);
        if cells.len() == rules.len()
            || at >= text.len() && cells.len() < rules.len() && cells[0].start > header_end + 1
        {
            cells.into_iter().zip(&rules).for_each(|(cell, rule)| remove_if_value(finder, cell, *rule));
        }
    }
}

/// The cells without their quotes, and where the next row starts.
fn row(text: &str, mut at: usize, delimiter: u8) -> (Vec<Range<usize>>, usize) {
    let (bytes, mut cells) = (text.as_bytes(), Vec::new());
    loop {
        let (start, mut is_quoted) = (at, false);
        while let Some(&byte) = bytes.get(at).filter(|byte| is_quoted || **byte != delimiter && **byte != b'\n') {
            is_quoted ^= byte == b'"' && bytes[start] == b'"';
            at += 1;
        }
        cells.push(trimmed(text, start..at, &['"', ' ', '\r']));
        at += 1;
        if bytes.get(at - 1) != Some(&delimiter) {
            return (cells, at);
        }
    }
}

/// `<dt>Date of birth</dt><dd>…</dd>`, and the same with `th` and `td`.
pub(super) fn html(finder: &mut Finder<'_>) {
    let text = finder.text;
    for (head_tag, cell_tag) in [("<dt", "<dd"), ("<th", "<td")] {
        for at in memchr::memmem::find_iter(text.as_bytes(), cell_tag) {
            // The end tag of the head may be left out.
            let before = &text[text.ceil_char_boundary(at.saturating_sub(LONGEST_CELL))..at];
            let head = before
                .rfind(head_tag)
                .filter(|head| !before[*head..].contains(cell_tag) && !before[*head..].contains("<tr"));
            let Some(head) = head.and_then(|head| first_text(text, at - before.len() + head..at + 1)) else { continue };
            if let Some(cell) = first_text(text, at..text.floor_char_boundary(at + LONGEST_CELL)) {
                remove_if_value(finder, cell, finder.rules.classify_caption(&text[head]));
            }
        }
    }
}

/// The first text within the element that starts in `range`, unless an end tag comes before it.
fn first_text(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let mut start = range.start;
    loop {
        start += text[start..range.end].find('>')? + 1;
        let end = start + text[start..range.end].find('<')?;
        match trimmed(text, start..end, &[' ', '\t', '\r', '\n']) {
            content if !content.is_empty() => return Some(content),
            _ if text[end..].starts_with("</") => return None,
            _ => {}
        }
    }
}

fn trimmed(text: &str, range: Range<usize>, around: &[char]) -> Range<usize> {
    let rest = text[range.clone()].trim_start_matches(around);
    let start = range.end - rest.len();
    start..start + rest.trim_end_matches(around).len()
}

fn remove_if_value(finder: &mut Finder<'_>, cell: Range<usize>, rule: Option<Rule>) {
    if let Some(rule) =
        rule.filter(|rule| cell.len() <= LONGEST_CELL && names::is_value_of(*rule, &finder.text[cell.clone()]))
    {
        finder.remove(cell, rule);
    }
}
