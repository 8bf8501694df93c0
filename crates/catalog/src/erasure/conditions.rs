//! When a thing is held, past its period, or a subject's.
//!
//! Each condition is SQL on a row of the kind's table, which the query must name by its own name.

use crate::{erasure::Kind, sessions::has_key};

impl Kind {
    /// Whether the hold `h` covers the row. A subject's hold covers their threads, as their erasure would.
    pub(crate) fn is_covered(self) -> String {
        let table = self.table();
        let thread = self.thread_column();
        let by_recording = match self {
            Self::Recording => "h.target = recordings.id",
            Self::Asset => {
                "(h.target = assets.recording_id OR assets.id IN (SELECT v.video_id FROM recordings v
                 WHERE v.id = h.target))"
            }
            Self::Thread | Self::ThreadText => {
                "threads.id IN (SELECT v.thread_id FROM recordings v WHERE v.id = h.target)"
            }
            Self::Archive | Self::Packet => "1 = 0",
        };
        format!(
            "h.project_id = {table}.project_id AND (h.scope = 'project' OR h.scope = 'thread' AND h.target = {thread}
                OR h.scope = 'recording' AND {by_recording}
                OR h.scope = 'subject' AND h.target IN (SELECT s.subject_hash FROM thread_subjects s
                    WHERE s.thread_id = {thread}))"
        )
    }

    /// Whether a recording, an asset or an archive on a subject's thread is theirs. `hashes` is a list in brackets.
    pub(crate) fn is_of(self, hashes: &str) -> String {
        let table = self.table();
        let owner = format!(
            "coalesce({table}.subject_hash, (SELECT o.subject_hash FROM threads o WHERE o.id = {table}.thread_id))"
        );
        format!("({owner} IS NULL OR {owner} IN {hashes})")
    }

    pub(crate) fn is_held(self) -> String {
        format!("EXISTS (SELECT 1 FROM holds h WHERE {})", self.is_covered())
    }

    /// Whether the row may be read: it is within its period, or held. `now` is a parameter such as `$2`.
    pub(crate) fn is_current(self, now: &str) -> String {
        format!("(NOT EXISTS (SELECT 1 FROM retention p WHERE {}) OR {})", self.is_past(now), self.is_held())
    }

    /// What follows `FROM` in a query of the rows that are past their period, held or not.
    pub(crate) fn all_past(self, now: &str) -> String {
        // CROSS JOIN keeps SQLite from scanning the large table first.
        format!("retention p CROSS JOIN {} WHERE {}", self.table(), self.is_past(now))
    }

    /// The same, less what is held.
    pub(crate) fn all_due(self, now: &str) -> String {
        format!("{} AND NOT {}", self.all_past(now), self.is_held())
    }

    fn is_past(self, now: &str) -> String {
        let table = self.table();
        if self == Self::Thread {
            let lacks = |table| format!("NOT EXISTS (SELECT 1 FROM {table} e WHERE e.thread_id = threads.id)");
            let evidence = Self::EVIDENCE.map(|kind| lacks(kind.table())).join(" AND ");
            let packets = lacks("(SELECT thread_id FROM remarks WHERE kind = 'packet')");
            let is_running = has_key("threads.id");
            // A session on which nobody has written goes with its recordings.
            return format!(
                "(p.project_id = threads.project_id AND threads.created_at <= {now} - p.threads_ms
                    AND threads.updated_at <= {now} - p.threads_ms AND threads.remarked_at <= {now} - p.threads_ms
                  OR p.project_id = threads.project_id AND threads.is_listed = 0 AND threads.created_at <= {now} - p.events_ms)
                 AND {evidence} AND {packets} AND NOT {is_running}"
            );
        }
        let period = if self == Self::Asset { "media_ms" } else { "events_ms" };
        let of_kind = if self == Self::Packet { "AND remarks.kind = 'packet'" } else { "" };
        format!("p.project_id = {table}.project_id {of_kind} AND {table}.created_at <= {now} - p.{period}")
    }
}
