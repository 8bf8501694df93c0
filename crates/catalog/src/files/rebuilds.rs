//! Making an indexed recording's rows again, from the clean topic or from the lake. Its state does not change.

use std::iter::repeat;

use playhead_model::{Attempt, DataKey, FileId, Projects, RecordingId, Timestamp};

use crate::{
    FileCatalog, IndexedRecording, RecordingRow, Result, Written,
    db::{Row, in_ids, in_projects, sql},
    deployment::rotation::wrapped_key,
    erasure::Kind,
    files,
    releases::wanted,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RebuiltFrom {
    Log,
    Lake,
}

impl FileCatalog {
    /// The attempt's key, if it is the one that counts for a recording that was last indexed before `since`.
    pub async fn key_to_rebuild(&self, attempt: &Attempt, since: Timestamp) -> Result<Option<DataKey>> {
        let query = sql!(
            "SELECT master_key_id, wrapped_key FROM recordings r JOIN attempts a ON a.id = r.attempt_id
             WHERE r.id = $1 AND r.attempt_id = $2 AND r.project_id = $3 AND state = 'indexed' AND indexed_at < $4",
            attempt.recording,
            attempt.id,
            attempt.project,
            since
        );
        let read = |row: &Row| {
            let wrapped = wrapped_key(row)?;
            Ok(self.catalog.master_keys.unwrap(attempt.topic, attempt.id.as_bytes(), &wrapped)?)
        };
        query.optional(self.catalog.db.reader(), read).await
    }

    /// Those that were last indexed before `since`, in the order of their ids.
    pub async fn not_rebuilt(
        &self,
        projects: &Projects,
        since: Timestamp,
        after: Option<RecordingId>,
        limit: usize,
    ) -> Result<Vec<RecordingRow>> {
        let permitted = in_projects("project_id", projects);
        let current = Kind::Recording.is_current("$4");
        let query = sql!(
            "SELECT * FROM recordings WHERE {permitted} AND state = 'indexed' AND indexed_at < $1 AND id > $2
             AND {current} ORDER BY id LIMIT $3",
            since,
            after.map(|id| id.to_string()).unwrap_or_default(),
            limit,
            self.catalog.clock.now()
        );
        query.all(self.catalog.db.reader(), RecordingRow::as_stored).await
    }

    /// Live files of a schema version before this one, oldest first.
    pub async fn outdated_files(&self, version: u32) -> Result<Vec<FileId>> {
        let query = sql!("SELECT id FROM files WHERE state = 'live' AND schema_version < $1", version);
        let mut ids = query.all(self.catalog.db.reader(), |row| row.get("id")).await?;
        ids.sort();
        Ok(ids)
    }

    /// Those whose rows in these files count.
    pub async fn recordings_in(&self, files: &[FileId]) -> Result<Vec<RecordingRow>> {
        let in_files = in_ids("file_id", files.iter().copied());
        let current = Kind::Recording.is_current("$1");
        let query = sql!(
            "SELECT * FROM recordings WHERE id IN (SELECT recording_id FROM file_rows WHERE {in_files} AND stale = 0)
             AND {current}",
            self.catalog.clock.now()
        );
        query.uncached().all(self.catalog.db.reader(), RecordingRow::as_stored).await
    }

    /// Makes the files live, and the recordings' rows in all others stale. False if one was replaced or erased.
    pub async fn commit_rebuilt(
        &self,
        files: &[Written],
        recordings: &[&IndexedRecording],
        source: RebuiltFrom,
    ) -> Result<bool> {
        let mut tx = self.catalog.db.write().await?;
        let mut recordings = recordings.to_vec();
        recordings.sort_by_key(|recording| recording.attempt.recording);
        for IndexedRecording { attempt, outline, wanted_maps, .. } in &recordings {
            let update = sql!(
                "UPDATE recordings SET started_at = $3, indexed_at = coalesce($4, indexed_at)
                 WHERE id = $1 AND attempt_id = $2 AND state = 'indexed'",
                attempt.recording,
                attempt.id,
                outline.start().ok(),
                (source == RebuiltFrom::Log).then(|| self.catalog.clock.now())
            );
            if update.execute(&mut *tx).await? == 0 {
                return Ok(false);
            }
            // A file that is still being written is checked when it goes live.
            let supersede = sql!(
                "UPDATE file_rows SET stale = 1 WHERE recording_id = $1
                 AND EXISTS (SELECT 1 FROM files WHERE id = file_id AND state = 'live')",
                attempt.recording
            );
            supersede.execute(&mut *tx).await?;
            wanted::forget(&mut tx, attempt.recording).await?;
            wanted::store(&mut tx, attempt.recording, wanted_maps).await?;
        }
        for file in files {
            if !files::make_live(&mut tx, file).await? {
                return Ok(false);
            }
        }
        // So what an earlier version stored is known too, once its files are upgraded.
        self.catalog.note_error_groups(&mut tx, recordings.into_iter().zip(repeat(false))).await?;
        tx.commit().await?;
        Ok(true)
    }
}
