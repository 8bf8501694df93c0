//! What commands print: tables for people, and JSON Lines for scripts.

use std::io::{self, Write};

use comfy_table::{Table, presets};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

pub(crate) const LONGEST_CELL: usize = 160;

/// Standard output could not be written.
#[derive(Debug)]
pub(crate) struct Error(pub(crate) io::Error);

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "cannot write the output: {}", self.0)
    }
}

impl std::error::Error for Error {}

pub(crate) fn line(text: &str) -> Result<(), Error> {
    writeln!(io::stdout().lock(), "{text}").map_err(Error)
}

pub(crate) fn json_lines(values: impl IntoIterator<Item = impl Serialize>) -> Result<(), Error> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    for value in values {
        serde_json::to_writer(&mut out, &value).map_err(io::Error::from).and_then(|()| writeln!(out)).map_err(Error)?;
    }
    out.flush().map_err(Error)
}

pub(crate) fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Result<(), Error> {
    let mut table = Table::new();
    let mut was_cut = false;
    table.load_preset(presets::NOTHING).set_header(header.iter().map(|name| printable(name)));
    for row in rows {
        table.add_row(
            row.iter()
                .map(|cell| match cell.char_indices().nth(LONGEST_CELL) {
                    Some((end, _)) => {
                        was_cut = true;
                        printable(&cell[..end]) + "…"
                    }
                    None => printable(cell),
                })
                .collect::<Vec<_>>(),
        );
    }
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    line(&table.trim_fmt())?;
    if was_cut {
        note("Long cells are cut; --json gives them whole.");
    }
    Ok(())
}

/// Recorded text must not move the cursor, set the window's title or reorder a line.
pub(crate) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            true => safe.extend(character.escape_default()),
            false => safe.push(character),
        }
    }
    safe
}

/// For people, on standard error.
pub(crate) fn note(text: &str) {
    let lines: Vec<_> = text.lines().map(printable).collect();
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
}

pub(crate) fn complain(problem: &str) {
    note(&format!("playhead: {problem}"));
}

/// Shows only on a terminal.
pub(crate) fn progress(length: u64, unit: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{bar:30}} {{pos}}/{{len}} {unit} {{msg}}"));
    ProgressBar::new(length).with_style(style.expect("the template is valid"))
}

/// The same, where the total is not known.
pub(crate) fn counter(unit: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{pos}} {unit}"));
    ProgressBar::no_length().with_style(style.expect("the template is valid"))
}

/// `1 event`, `2 events`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// As JSON Lines, or as a table.
pub(crate) fn rows<T: Serialize>(
    json: bool,
    header: &[&str],
    items: Vec<T>,
    row: impl FnMut(T) -> Vec<String>,
) -> Result<(), Error> {
    if json { json_lines(items) } else { table(header, items.into_iter().map(row)) }
}
