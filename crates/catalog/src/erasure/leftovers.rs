//! Reading the catalog again for what an erasure has left, and closing the erasure.

use std::collections::HashSet;

use playhead_model::{ErasureId, Json};

use super::{THREADS_TOUCHED, Tombstone, named, remove::its_blobs};
use crate::{
    Catalog, Result,
    items::Item,
    statement::{Row, sql},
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

impl Catalog {
    pub async fn leftovers(&self, erasure: ErasureId) -> Result<Leftovers> {
        let [threads, cleared, recordings, assets, archives, packets] =
            [Item::Thread, Item::ThreadText, Item::Recording, Item::Asset, Item::Archive, Item::Packet].map(named);
        let blobs = its_blobs();
        let query = sql!(
            "SELECT (SELECT count(*) FROM threads WHERE id IN {threads})
                    + (SELECT count(*) FROM remarks WHERE thread_id IN {threads})
                    + (SELECT count(*) FROM remarks WHERE thread_id IN {cleared} AND kind <> 'packet'
                        AND created_at < requested_at)
                    + (SELECT count(*) FROM remarks WHERE id IN {packets})
                    + (SELECT count(*) FROM recordings WHERE id IN {recordings})
                    + (SELECT count(*) FROM recording_details WHERE recording_id IN {recordings})
                    + (SELECT count(*) FROM recorded_people WHERE recording_id IN {recordings})
                    + (SELECT count(*) FROM runs WHERE recording_id IN {recordings})
                    + (SELECT count(*) FROM assets WHERE id IN {assets})
                    + (SELECT count(*) FROM archives WHERE id IN {archives})
                    + (SELECT count(*) FROM chunks WHERE archive_id IN {archives}) AS row_count,
                (SELECT count(*) FROM attempts WHERE recording_id IN {recordings}) AS key_count,
                (SELECT count(DISTINCT file_id) FROM file_rows WHERE recording_id IN {recordings}) AS files,
                (SELECT count(*) FROM blobs WHERE {blobs} AND state <> 'deleted') AS blobs,
                (SELECT count(*) FROM exports WHERE (thread_id IN {THREADS_TOUCHED} OR subject_hash IS NOT NULL)
                    AND cancelled = 1 AND expires_at > $2) AS exports
             FROM erasures WHERE id = $1",
            erasure,
            self.clock.now()
        );
        let paths = |is_sealed: u32| {
            sql!("SELECT path FROM erased_objects WHERE erasure_id = $1 AND is_sealed = $2", erasure, is_sealed)
                .all(self.db.reader(), |row| row.get("path"))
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
            ..query.one(self.db.reader(), read).await?
        })
    }

    /// The project's files that were begun before the erasure. The catalog has a list of the recordings in each.
    pub async fn files_begun_before(&self, erasure: &Tombstone) -> Result<HashSet<String>> {
        let query = sql!(
            "SELECT path FROM files WHERE project_id = $1 AND created_at < $2",
            erasure.project_id,
            erasure.requested_at
        );
        Ok(query.all(self.db.reader(), |row| row.get("path")).await?.into_iter().collect())
    }

    pub async fn note_erasure_waits(&self, erasure: ErasureId, reason: &str) -> Result<()> {
        sql!("UPDATE erasures SET waiting_for = $2 WHERE id = $1 AND receipt IS NULL", erasure, reason)
            .execute(self.db.writer())
            .await
            .map(drop)
    }

    /// The first receipt stands.
    pub async fn close_erasure(&self, erasure: ErasureId, receipt: &Json) -> Result<()> {
        let mut tx = self.db.write().await?;
        let update = sql!(
            "UPDATE erasures SET receipt = $2, waiting_for = NULL WHERE id = $1 AND receipt IS NULL",
            erasure,
            receipt
        );
        if update.execute(&mut *tx).await? == 0 {
            return Ok(());
        }
        let recordings = named(Item::Recording);
        let journal = sql!(
            "INSERT INTO journal (project_id, recording_id, state, event_count, policy_version, actor, created_at)
             SELECT project_id, recording_id, 'erased', event_count, policy_version, 'exporter', $2 FROM journal
             WHERE recording_id IN {recordings} AND state = 'erasing'",
            erasure,
            self.clock.now()
        );
        journal.execute(&mut *tx).await?;
        sql!("DELETE FROM erased_objects WHERE erasure_id = $1", erasure).execute(&mut *tx).await?;
        tx.commit().await
    }
}
