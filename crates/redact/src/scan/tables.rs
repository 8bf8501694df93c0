//! Tables in plain text, whose heads name their columns: CSV, and those of Markdown and wikis.

use std::ops::Range;

use super::Finder;
use crate::{
    names::{self, Class},
    rule::Rule,
};

const LONGEST_HEADER: usize = 4096;
/// A table ends after more lines in a row than this have another number of cells.
const MOST_MISFITS: usize = 2;
const LONGEST_CELL: usize = 400;

/// A table may start on any line, as one does in a note or in an upload.
pub(super) fn find(finder: &mut Finder<'_>) {
    let (text, mut at) = (finder.text, 0);
    while let Some(length) = memchr::memchr(b'\n', &text.as_bytes()[at..]) {
        let next = at + length + 1;
        at = match header(finder, &text[at..at + length]) {
            Some((delimiter, classes)) => rows(finder, next, delimiter, &classes),
            None => next,
        };
        at = at.min(text.len());
    }
}

/// The delimiter and the class of each column, if the line is a header with a sensitive one.
fn header(finder: &Finder<'_>, line: &str) -> Option<(u8, Vec<Option<Class>>)> {
    let is_wording = |byte: u8| !matches!(byte, b'{' | b'<' | b'=' | b':' | b'@');
    (line.len() <= LONGEST_HEADER && line.bytes().all(is_wording)).then_some(())?;
    let count = |delimiter: &u8| line.bytes().filter(|byte| byte == delimiter).count();
    let delimiter = b",;\t|^".iter().copied().max_by_key(count).filter(|it| count(it) > 0)?;
    let heads: Vec<_> = row(line, 0, delimiter).0.into_iter().map(|head| &line[head]).collect();
    let mut classes: Vec<_> = heads.iter().map(|head| finder.rules.classify_caption(head)).collect();
    if classes.iter().flatten().any(|class| class.rule.is_of_a_person()) {
        let of_names = heads.iter().zip(&mut classes).filter(|(head, _)| names::is_bare_name(head));
        of_names.for_each(|(_, class)| *class = Some(Class::always(Rule::Name)));
    }
    // Some wikis mark their heads with `^`, and their cells with `|`.
    classes.iter().any(Option::is_some).then_some((if delimiter == b'^' { b'|' } else { delimiter }, classes))
}

/// Gives the position at which the table ends. Prose has commas too, but not the same number in each line.
fn rows(finder: &mut Finder<'_>, start: usize, delimiter: u8, classes: &[Option<Class>]) -> usize {
    let (text, mut at, mut misfits) = (finder.text, start, 0);
    while at < text.len() && misfits <= MOST_MISFITS {
        let cells;
        (cells, at) = row(text, at, delimiter);
        let is_cut_short = at >= text.len() && cells.len() < classes.len() && cells[0].start > start && misfits == 0;
        if cells.len() == classes.len() || is_cut_short {
            cells.into_iter().zip(classes).for_each(|(cell, class)| remove_if_value(finder, cell, *class));
            misfits = 0;
        } else {
            misfits += 1;
        }
    }
    at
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
