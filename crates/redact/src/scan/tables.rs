//! The columns of CSV, which their heads name.

use std::ops::Range;

use super::Finder;
use crate::{
    names::{self, Class},
    rule::Rule,
};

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
    let mut classes: Vec<_> = heads.iter().map(|head| finder.rules.classify_caption(head)).collect();
    if classes.iter().flatten().any(|class| class.rule.is_of_a_person()) {
        heads
            .iter()
            .zip(&mut classes)
            .filter(|(head, _)| names::is_bare_name(head))
            .for_each(|(_, class)| *class = Some(Class::always(Rule::Name)));
    }
    // Prose has commas too, but not the same number in each line. Only the last row may be cut short.
    while at < text.len() && classes.iter().any(Option::is_some) {
        let cells;
        (cells, at) = row(text, at, delimiter);
        if cells.len() == classes.len()
            || at >= text.len() && cells.len() < classes.len() && cells[0].start > header_end + 1
        {
            cells.into_iter().zip(&classes).for_each(|(cell, class)| remove_if_value(finder, cell, *class));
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

fn trimmed(text: &str, range: Range<usize>, around: &[char]) -> Range<usize> {
    let rest = text[range.clone()].trim_start_matches(around);
    let start = range.end - rest.len();
    start..start + rest.trim_end_matches(around).len()
}

fn remove_if_value(finder: &mut Finder<'_>, cell: Range<usize>, class: Option<Class>) {
    if let Some(class) =
        class.filter(|class| cell.len() <= LONGEST_CELL && names::is_value_of(*class, &finder.text[cell.clone()]))
    {
        finder.remove(cell, class.rule);
    }
}
