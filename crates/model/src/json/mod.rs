//! JSON that is kept as it was written.
//!
//! Recorded pages produce valid JSON that value trees refuse or change: deep nesting, lone surrogates,
//! numbers beyond a double. So evidence stays text, and is read through a scanner that never recurses.

mod reader;
mod scan;
mod strings;
mod tape;
mod typed;
mod verbatim;

pub use reader::{Reader, Unchecked};
pub use strings::{Escape, decode, escapes};
pub use tape::{Kind, Tape, Value};
pub use typed::parse;
pub use verbatim::{Json, Text, has_more_nodes};

#[cfg(test)]
mod tests;
