//! Visitors' sessions: their keys, their cuts, and what the redaction engine knows of each.
//!
//! A session's id here is that of its thread, so a thread's holds, subjects and erasure are the session's. Each write
//! locks the thread first, as an erasure does.

mod arrivals;
mod cuts;
mod ending;
mod flushes;
mod keys;
pub(crate) mod lessons;
pub(crate) mod summaries;

pub use arrivals::{Arrival, KEY_LEASE, Named, Permit, Welcome};
pub use cuts::{Cut, CutAttempt, CutRecording, NewPage, OpenTab, PAGE_OF, TabProgress};
pub use flushes::Flushed;
pub use lessons::{Lesson, SessionMemory};
pub use summaries::{SessionFilter, SessionPart, SessionRow, SessionView};

use crate::Catalog;

#[derive(Clone)]
pub struct SessionCatalog {
    pub(crate) catalog: Catalog,
}

/// A condition: the session of this thread still has its key, so its segments can be opened.
pub(crate) fn has_key(thread: &str) -> String {
    format!("EXISTS (SELECT 1 FROM session_keys k WHERE k.thread_id = {thread})")
}
