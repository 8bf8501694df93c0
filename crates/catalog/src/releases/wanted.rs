//! Finds the recordings whose rows were made before their source maps came.

use std::collections::BTreeMap;

use playhead_keys::KeyedHash;
use playhead_model::RecordingId;

use crate::{
    FILE_GRACE, PipelineCatalog, RecordingRow, ReleaseCatalog, Result,
    db::{Connection, sql},
    erasure::Kind,
};

/// For each lookup that a recording's errors call for, the source map that was found.
pub type WantedMaps = BTreeMap<KeyedHash, Option<KeyedHash>>;

/// Of `wanted_maps w` and `release_files`. Two ranges, which an index can give, where `<>` would read them all.
const LACKS_IT: &str =
    "w.lookup = release_files.lookup AND (w.used_hash < release_files.hash OR w.used_hash > release_files.hash)";

impl ReleaseCatalog {
    /// Readable recordings that lack a source map which has been uploaded.
    pub async fn recordings_to_map(&self, limit: usize) -> Result<Vec<RecordingRow>> {
        let (now, current) = (self.catalog.clock.now(), Kind::Recording.is_current("$1"));
        let query = sql!(
            "SELECT recordings.* FROM release_files CROSS JOIN wanted_maps w CROSS JOIN recordings
             WHERE is_due = 1 AND {LACKS_IT} AND recordings.id = w.recording_id
                AND state = 'indexed' AND knowledge_due = 0 AND {current} LIMIT $2",
            now,
            limit
        );
        let mut rows = query.all(self.catalog.db.reader(), RecordingRow::as_stored).await?;
        rows.sort_by_key(|row| row.id);
        rows.dedup_by_key(|row| row.id);
        Ok(rows)
    }

    /// Stops looking for the recordings of maps that all have. An indexer that missed a map has long committed by then.
    pub async fn settle_maps(&self) -> Result<()> {
        let before = self.catalog.clock.now().before(FILE_GRACE);
        let done =
            format!("is_due = 1 AND uploaded_at < $1 AND NOT EXISTS (SELECT 1 FROM wanted_maps w WHERE {LACKS_IT})");
        if sql!("SELECT count(*) AS n FROM release_files WHERE {done}", before).count(self.catalog.db.reader()).await?
            > 0
        {
            sql!("UPDATE release_files SET is_due = 0 WHERE {done}", before).execute(self.catalog.db.writer()).await?;
        }
        Ok(())
    }

    /// For a recording that cannot be read. Rebuilding it asks for its maps again.
    pub async fn give_up_mapping(&self, recording: RecordingId) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        forget(&mut tx, recording).await?;
        tx.commit().await
    }
}

impl PipelineCatalog {
    /// Whether a source map went into the recording's rows.
    pub async fn has_mapped_stacks(&self, recording: RecordingId) -> Result<bool> {
        let query =
            sql!("SELECT count(*) AS n FROM wanted_maps WHERE recording_id = $1 AND used_hash <> ''", recording);
        Ok(query.count(self.catalog.db.reader()).await? > 0)
    }
}

pub(crate) async fn forget(connection: &mut Connection, recording: RecordingId) -> Result<()> {
    sql!("DELETE FROM wanted_maps WHERE recording_id = $1", recording).execute(connection).await.map(drop)
}

pub(crate) async fn store(connection: &mut Connection, recording: RecordingId, wanted: &WantedMaps) -> Result<()> {
    for (lookup, used) in wanted {
        sql!("INSERT INTO wanted_maps VALUES ($1, $2, coalesce($3, ''))", recording, lookup, used)
            .execute(&mut *connection)
            .await?;
    }
    Ok(())
}
