//! The whole catalog at a glance, for metrics, checks and backups.

use std::time::Duration;

use playhead_model::{RecordingId, Timestamp, Topic};

use crate::{
    DeploymentCatalog, PAGE_OF, Result,
    db::{Row, sql},
};

#[derive(Debug)]
pub struct Survey {
    pub pending: u32,
    pub sanitized: u32,
    /// Of both. It is zero if there are none.
    pub oldest_in_flight: Duration,
    pub rejected: u32,
    /// Recordings that have yet to lose what their sessions have shown since.
    pub withheld: u32,
    pub erasures_under_way: u32,
    pub oldest_erasure: Duration,
}

/// The oldest of the recordings that wait for a stage in vain.
#[derive(Debug, PartialEq)]
pub struct Stuck {
    pub recording: RecordingId,
    pub waited: Duration,
}

#[derive(Debug)]
pub struct KnownObject {
    pub path: String,
    /// Any other may be on the store or not.
    pub is_live: bool,
    /// None of its rows counts, so it only waits to be swept.
    pub is_spent: bool,
    /// Known of a live Parquet file.
    pub bytes: Option<u64>,
}

impl DeploymentCatalog {
    pub async fn survey(&self) -> Result<Survey> {
        let query = sql!(
            "SELECT * FROM
                (SELECT count(CASE WHEN state = 'pending' THEN 1 END) AS pending,
                    count(CASE WHEN state = 'sanitized' THEN 1 END) AS sanitized, min(created_at) AS accepted_at
                 FROM recordings WHERE state IN ('pending', 'sanitized')) AS in_flight,
                (SELECT count(*) AS rejected FROM recordings WHERE state = 'rejected') AS rejections,
                (SELECT count(*) AS withheld FROM recordings WHERE knowledge_due > 0) AS rechecks,
                (SELECT count(*) AS erasures, min(requested_at) AS requested_at
                 FROM erasures WHERE receipt IS NULL) AS under_way"
        );
        let age = |time: Option<Timestamp>| time.map(|time| self.catalog.clock.now().since(time)).unwrap_or_default();
        let read = |row: &Row| {
            Ok(Survey {
                pending: row.get("pending")?,
                sanitized: row.get("sanitized")?,
                oldest_in_flight: age(row.optional("accepted_at")?),
                rejected: row.get("rejected")?,
                withheld: row.get("withheld")?,
                erasures_under_way: row.get("erasures")?,
                oldest_erasure: age(row.optional("requested_at")?),
            })
        };
        query.one(self.catalog.db.reader(), read).await
    }

    /// `None` unless a recording has waited for the topic's consumer this long, and that has finished none meanwhile.
    pub async fn stuck_in(&self, topic: Topic, patience: Duration) -> Result<Option<Stuck>> {
        let now = self.catalog.clock.now();
        let query = sql!(
            "SELECT id, created_at FROM recordings r WHERE state IN ('pending', 'sanitized') AND state = $1
                AND created_at <= $2 AND NOT EXISTS (SELECT 1 FROM journal WHERE recording_id = r.id AND created_at > $2)
                AND NOT EXISTS (SELECT 1 FROM journal WHERE created_at > $2 AND actor = $3)
             ORDER BY created_at LIMIT 1",
            topic.waiting_state(),
            now.before(patience),
            topic.consumer()
        );
        let read = |row: &Row| Ok(Stuck { recording: row.get("id")?, waited: now.since(row.get("created_at")?) });
        query.optional(self.catalog.db.reader(), read).await
    }

    /// Every Parquet file and sealed file. The page of a tab is replaced every few minutes, so nothing counts on it.
    pub async fn known_objects(&self) -> Result<Vec<KnownObject>> {
        let query = sql!(
            "SELECT path, state, bytes, (SELECT count(*) FROM file_rows WHERE file_id = files.id AND stale = 0) AS parts
             FROM files UNION ALL SELECT path, CASE WHEN owner_id LIKE '{PAGE_OF}%' THEN '' ELSE state END, 0, 1 FROM blobs"
        );
        let read = |row: &Row| {
            let (is_live, bytes) = (row.get::<String>("state")? == "live", row.get("bytes")?);
            let is_spent = row.get::<u64>("parts")? == 0;
            Ok(KnownObject { path: row.get("path")?, is_live, is_spent, bytes: (bytes > 0).then_some(bytes) })
        };
        query.all(self.catalog.db.reader(), read).await
    }
}
