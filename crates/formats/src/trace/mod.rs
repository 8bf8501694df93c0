//! Playwright's `trace.zip`, in and out.
//!
//! No line of a trace is kept as it is. Reading takes the known fields into the usual events, where redaction knows
//! them, and writing makes a new trace from those. So logs, sources, arguments and attachments cannot slip through.

mod archive;
mod calls;
mod read;
mod render;
mod requests;
mod snapshots;
mod write;

use playhead_model::{Recording, json::Tape};
pub(crate) use read::read;
pub use write::{Action, ConsoleMessage, Frame, Story, write};

/// Playwright 1.46 wrote the first, and 1.66 writes the last.
const VERSIONS: std::ops::RangeInclusive<i64> = 7..=10;

/// A Recording with a run's own events, which a harness adds to a trace.
const RUN_ENTRY: &str = "playhead-run.json";

/// The `source` in the environment of a recording that was read from one.
const SOURCE: &str = "playwright-trace";

pub fn is_source_of(recording: &Recording) -> bool {
    recording.environment.read(&mut Tape::default()).get("source").is_some_and(|source| source.is_text(SOURCE))
}

pub(crate) fn is_zip(file: &[u8]) -> bool {
    file.starts_with(b"PK\x03\x04")
}

#[cfg(test)]
mod tests;
