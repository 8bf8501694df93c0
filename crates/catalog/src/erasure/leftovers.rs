//! Reading the catalog again for what an erasure has left, and closing the erasure.

use playhead_model::{ErasureId, Extent, Json, webhook::Notice};

use super::THREADS_TOUCHED;
use crate::{
    ErasureCatalog, Result,
    db::{Row, sql},
    erasure::{Kind, remove::its_blobs},
};

/// The counts are of what must still go.
#[derive(Debug)]
pub struct Leftovers {
    pub rows: usize,
    /// Of attempts in the log.
    pub keys: usize,
    /// Parquet files that hold its rows, or whose writers may yet write them.
    pub files: usize,
    pub blobs: usize,
    pub exports: usize,
    /// Each Parquet file that held any of it.
    pub file_paths: Vec<String>,
    pub blob_paths: Vec<String>,
}

impl ErasureCatalog {
    pub async fn leftovers(&self, erasure: ErasureId) -> Result<Leftovers> {
        let row_count = count_left(false);
        let key_count = count_left(true);
        let recordings = Kind::Recording.named();
        let blobs = its_blobs();
        let query = sql!(
            "SELECT {row_count} AS row_count, {key_count} AS key_count,
                (SELECT count(DISTINCT file_id) FROM file_rows WHERE recording_id IN {recordings}) AS files,
                (SELECT count(*) FROM blobs WHERE {blobs} AND state <> 'deleted') AS blobs,
                (SELECT count(*) FROM exports WHERE (thread_id IN {THREADS_TOUCHED} OR subject_hash IS NOT NULL)
                    AND cancelled = 1 AND expires_at > $2) AS exports
             FROM erasures WHERE id = $1",
            erasure,
            self.catalog.clock.now()
        );
        let paths = |is_sealed: u32| {
            sql!("SELECT path FROM erased_objects WHERE erasure_id = $1 AND is_sealed = $2", erasure, is_sealed)
                .all(self.catalog.db.reader(), |row| row.get("path"))
        };
        let read = |row: &Row| {
            Ok(Leftovers {
                rows: row.get("row_count")?,
                keys: row.get("key_count")?,
                files: row.get("files")?,
                blobs: row.get("blobs")?,
                exports: row.get("exports")?,
                file_paths: Vec::new(),
                blob_paths: Vec::new(),
            })
        };
        Ok(Leftovers {
            file_paths: paths(0).await?,
            blob_paths: paths(1).await?,
            ..query.one(self.catalog.db.reader(), read).await?
        })
    }

    pub async fn note_erasure_waits(&self, erasure: ErasureId, reason: &str) -> Result<()> {
        sql!("UPDATE erasures SET waiting_for = $2 WHERE id = $1 AND receipt IS NULL", erasure, reason)
            .execute(self.catalog.db.writer())
            .await
            .map(drop)
    }

    /// The first receipt stands.
    pub async fn close_erasure(&self, erasure: ErasureId, receipt: &Json) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        let update = sql!(
            "UPDATE erasures SET receipt = $2, waiting_for = NULL WHERE id = $1 AND receipt IS NULL
             RETURNING project_id, scope",
            erasure,
            receipt
        );
        let closed = update.optional(&mut *tx, |row| Ok((row.get("project_id")?, row.get("scope")?))).await?;
        let Some((project, scope)) = closed else { return Ok(()) };
        // Every sweep makes one, and nobody waits for it.
        if scope != Extent::Expiry {
            self.catalog.notify(&mut tx, project, &Notice::ErasureFinished { erasure_id: erasure, scope }).await?;
        }
        let recordings = Kind::Recording.named();
        let journal = sql!(
            "INSERT INTO journal (project_id, recording_id, state, event_count, policy_version, actor, created_at)
             SELECT project_id, recording_id, 'erased', event_count, policy_version, 'exporter', $2 FROM journal
             WHERE recording_id IN {recordings} AND state = 'erasing'",
            erasure,
            self.catalog.clock.now()
        );
        journal.execute(&mut *tx).await?;
        sql!("DELETE FROM erased_objects WHERE erasure_id = $1", erasure).execute(&mut *tx).await?;
        tx.commit().await
    }

    pub async fn had_distributed_sql(&self) -> Result<bool> {
        Ok(sql!("SELECT count(*) AS n FROM settings WHERE name = 'distributed_sql'")
            .count(self.catalog.db.reader())
            .await?
            > 0)
    }
}

/// The sum of the rows, or of the data keys, that every kind has left. It stands in a query of `erasures`.
fn count_left(of_keys: bool) -> String {
    let mut counts = Vec::new();
    for &kind in Kind::ALL {
        for rows in kind.rows().into_iter().filter(|rows| rows.are_keys == of_keys) {
            counts.push(format!("(SELECT count(*) FROM {} AND {})", rows.of_erasure(kind), rows.from_before));
        }
    }
    counts.join(" + ")
}
