//! How any process learns that the assembler has cut a session.
//!
//! Each request gets a number, and travels through the log behind the segments that it is for.

use playhead_model::{RecordingId, ThreadId, Timestamp};

use super::has_key;
use crate::{
    Refusal, Result, SessionCatalog,
    db::{Row, sql},
};

#[derive(Debug, PartialEq, Eq)]
pub struct Flushed {
    /// The highest request that has been served.
    pub number: u64,
    /// Recordings that will become readable by themselves.
    pub on_their_way: usize,
    pub failed: usize,
    pub last_cut_at: Option<Timestamp>,
}

impl SessionCatalog {
    /// `None` for a session that has ended, and so has no segment left to cut.
    pub async fn ask_flush(&self, thread: ThreadId) -> Result<Option<u64>> {
        let has_key = has_key("$1");
        let update = sql!(
            "UPDATE recorded_sessions SET flushes_asked = flushes_asked + 1 WHERE id = $1 AND {has_key}
             RETURNING flushes_asked",
            thread
        );
        update.optional(self.catalog.db.writer(), |row| row.get("flushes_asked")).await
    }

    /// A restored catalog passes over the requests that it has not numbered.
    pub async fn note_flushed(&self, thread: ThreadId, number: u64) -> Result<()> {
        let update = sql!(
            "UPDATE recorded_sessions SET flushes_done = $2 WHERE id = $1 AND flushes_done < $2 AND flushes_asked >= $2",
            thread,
            number
        );
        update.execute(self.catalog.db.writer()).await.map(drop)
    }

    /// Whether it is newly cut from a session that nobody has opened or flushed, so that nobody waits for it.
    pub async fn is_unawaited(&self, recording: RecordingId) -> Result<bool> {
        let query = sql!(
            "SELECT count(*) AS n FROM recordings r JOIN recorded_sessions s ON s.id = r.thread_id
             WHERE r.id = $1 AND r.session_id IS NOT NULL AND r.state = 'sanitized' AND s.flushes_asked = 0",
            recording
        );
        Ok(query.count(self.catalog.db.reader()).await? > 0)
    }

    /// Counts the recordings that were cut by `until`.
    pub async fn flushed(&self, thread: ThreadId, until: Timestamp) -> Result<Flushed> {
        const ITS: &str = "SELECT count(*) FROM recordings WHERE thread_id = $1 AND created_at <= $2";
        let query = sql!(
            "SELECT flushes_done,
                ({ITS} AND (state IN ('pending', 'sanitized') OR state = 'indexed' AND knowledge_due > 0 AND apply_failed = 0))
                    AS on_their_way,
                ({ITS} AND (state = 'rejected' OR knowledge_due > 0 AND apply_failed = 1)) AS failed,
                (SELECT max(created_at) FROM recordings WHERE thread_id = $1) AS last_cut_at
             FROM recorded_sessions WHERE id = $1",
            thread,
            until
        );
        let read = |row: &Row| {
            let (on_their_way, failed) = (row.get("on_their_way")?, row.get("failed")?);
            Ok(Flushed {
                number: row.get("flushes_done")?,
                on_their_way,
                failed,
                last_cut_at: row.optional("last_cut_at")?,
            })
        };
        Ok(query.optional(self.catalog.db.reader(), read).await?.ok_or(Refusal::NotFound("session"))?)
    }
}
