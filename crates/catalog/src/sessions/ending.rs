//! Destroys the keys of sessions that have ended, and with them their segments, their pages and their secrets.

use playhead_model::{ThreadId, Timestamp, session::IDLE_TIME, webhook::Notice};

use crate::{
    KEY_LEASE, Result, SessionCatalog,
    db::{Row, in_ids, sql},
    media::blobs::DEAD,
};

const AT_ONCE: usize = 200;

/// A session that was last heard of before this is idle at `time`.
pub(super) fn idle_before(time: Timestamp) -> Timestamp {
    time.before(KEY_LEASE + IDLE_TIME)
}

/// What follows `FROM`, for the sessions last heard of before `$1` whose knowledge no recording may still need.
const DONE: &str = "session_keys k CROSS JOIN recorded_sessions s WHERE s.id = k.thread_id AND s.heard_at < $1
    AND NOT EXISTS (SELECT 1 FROM recordings r WHERE r.thread_id = s.id AND (r.state IN ('pending', 'sanitized')
        OR r.knowledge_due > 0 OR r.state = 'rejected' AND EXISTS (SELECT 1 FROM attempts a
            WHERE a.id = r.attempt_id AND a.topic = 'raw')))";

impl SessionCatalog {
    /// Call it once the assembler has dealt with all that the log held at `time`. Gives how many ended.
    pub async fn end_those_idle_at(&self, time: Timestamp) -> Result<usize> {
        let (before, mut count) = (idle_before(time), 0);
        loop {
            let query = sql!("SELECT s.id FROM {DONE} LIMIT {AT_ONCE}", before).long();
            let found: Vec<ThreadId> = query.all(self.catalog.db.reader(), |row| row.get("id")).await?;
            if found.is_empty() {
                return Ok(count);
            }
            count += self.end(found, before).await?;
        }
    }

    async fn end(&self, threads: Vec<ThreadId>, before: Timestamp) -> Result<usize> {
        let [is_named, of_session] = ["id", "s.id"].map(|column| in_ids(column, threads.iter().copied()));
        let lock = self.catalog.db.lock("NO KEY UPDATE");
        let mut tx = self.catalog.db.write().await?;
        sql!("SELECT id FROM threads WHERE {is_named} ORDER BY id {lock}").uncached().execute(&mut *tx).await?;
        // One may have been heard of again meanwhile.
        let done = format!("(SELECT s.id FROM {DONE} AND {of_session})");
        let ending = format!("thread_id IN {done}");
        for statement in [
            sql!("UPDATE blobs SET {DEAD} WHERE id IN (SELECT page_id FROM session_tabs WHERE {ending})", before),
            sql!("UPDATE session_tabs SET page_id = NULL WHERE {ending}", before),
        ] {
            statement.uncached().execute(&mut *tx).await?;
        }
        let read = |row: &Row| {
            let notice = Notice::SessionEnded { session_id: row.get("session_id")?, thread_id: row.get("id")? };
            Ok((row.get("project_id")?, notice))
        };
        let ended = sql!("SELECT id, project_id, session_id FROM threads WHERE id IN {done} ORDER BY id", before);
        for (project, notice) in ended.uncached().all(&mut *tx, read).await? {
            self.catalog.notify(&mut tx, project, &notice).await?;
        }
        let count = sql!("DELETE FROM session_keys WHERE {ending}", before).uncached().execute(&mut *tx).await?;
        tx.commit().await?;
        self.catalog.db.note_deleted_keys();
        Ok(count as usize)
    }
}
