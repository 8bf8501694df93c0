//! Swapping live files for one that has their rows, less the stale ones.

use playhead_model::{Attempt, FileId, RecordingId, Timestamp, Topic};

use crate::{
    FILE_GRACE, FileCatalog, FileIntent, FileRows, LakeTable, Result, StoredFile, Written,
    db::{Connection, Row, in_ids, sql},
    files::{self, FILE_COLUMNS},
};

/// A live file that compaction may merge.
#[derive(Clone, Debug)]
pub struct SmallFile {
    pub file: StoredFile,
    pub plain_bytes: u64,
    pub recordings: usize,
    pub created_at: Timestamp,
}

/// Where a recording's replay events are.
pub struct PageRows {
    pub recording: RecordingId,
    /// Of all its events.
    pub payload_bytes: usize,
    pub parts: Vec<FileRows>,
}

impl FileCatalog {
    /// Live files that hold stale rows.
    pub async fn files_to_rewrite(&self, limit: usize) -> Result<Vec<FileIntent>> {
        let stale = format!("id IN (SELECT file_id FROM file_rows WHERE stale = 1) LIMIT {limit}");
        with_rows(&mut *self.catalog.db.read().await?, &stale).await
    }

    /// Those of these files that are still live.
    pub async fn live_files(&self, ids: impl Iterator<Item = FileId>) -> Result<Vec<FileIntent>> {
        let chosen = in_ids("id", ids);
        with_rows(&mut *self.catalog.db.read().await?, &chosen).await
    }

    /// For each recording whose rows count in this file.
    pub async fn page_rows_in(&self, file: FileId) -> Result<Vec<PageRows>> {
        let query = sql!(
            "SELECT {FILE_COLUMNS}, r.recording_id, r.first_row, r.row_count, c.payload_bytes
             FROM file_rows own CROSS JOIN recordings c CROSS JOIN file_rows r CROSS JOIN files f
             WHERE own.file_id = $1 AND own.stale = 0 AND c.id = own.recording_id
                AND r.recording_id = own.recording_id AND r.attempt_id = own.attempt_id AND r.stale = 0
                AND f.id = r.file_id AND f.state = 'live' AND f.lake_table <> $2
             ORDER BY own.first_row",
            file,
            LakeTable::Diagnostics
        );
        let mut found = Vec::<PageRows>::new();
        let add = |row: &Row| {
            let (recording, part) = (row.get("recording_id")?, FileRows::read(row)?);
            match found.last_mut() {
                Some(last) if last.recording == recording => last.parts.push(part),
                _ => found.push(PageRows { recording, payload_bytes: row.get("payload_bytes")?, parts: vec![part] }),
            }
            Ok(true)
        };
        query.each(self.catalog.db.reader(), add).await.map(|()| found)
    }

    /// Of this schema version, and below each size that applies.
    pub async fn small_files(
        &self,
        version: u32,
        bytes: u64,
        recordings: usize,
        plain_bytes_of_snapshots: u64,
    ) -> Result<Vec<SmallFile>> {
        let query = sql!(
            "SELECT * FROM files WHERE state = 'live' AND schema_version = $1 AND bytes < $2 AND recording_count < $3
                AND (lake_table <> $4 OR plain_bytes < $5)",
            version,
            bytes,
            recordings,
            LakeTable::Snapshots,
            plain_bytes_of_snapshots
        );
        let read = |row: &Row| {
            let recordings = row.get("recording_count")?;
            let created_at = row.get("created_at")?;
            Ok(SmallFile { file: StoredFile::read(row)?, plain_bytes: row.get("plain_bytes")?, recordings, created_at })
        };
        query.all(self.catalog.db.reader(), read).await
    }

    /// Makes `new` live and retires `old` at once. Without `new`, no row of `old` counted. False if another writer came
    /// first. A recording that was replaced or erased meanwhile is stale in `new` too, so a stream of erasures undoes no work.
    pub async fn swap_files(&self, old: &[FileIntent], new: Option<&Written>) -> Result<bool> {
        let [in_old, is_old] = ["file_id", "id"].map(|column| in_ids(column, old.iter().map(|it| it.file.id)));
        let mut tx = self.catalog.db.write().await?;
        if let Some(new) = new {
            if !files::make_live(&mut tx, new).await? {
                return Ok(false);
            }
            // Whoever makes rows stale holds their recording. This is the order in which the indexer locks them.
            let lock = self.catalog.db.lock("NO KEY UPDATE");
            let copied = "SELECT recording_id FROM file_rows WHERE file_id = $1";
            sql!("SELECT id FROM recordings WHERE id IN ({copied}) ORDER BY id {lock}", new.id)
                .execute(&mut *tx)
                .await?;
            let carry = sql!(
                "UPDATE file_rows SET stale = 1 WHERE file_id = $1
                 AND recording_id NOT IN (SELECT recording_id FROM file_rows WHERE {in_old} AND stale = 0)",
                new.id
            );
            carry.uncached().execute(&mut *tx).await?;
        }
        let retire = sql!(
            "UPDATE files SET state = 'retired', expires_at = $1 WHERE {is_old} AND state = 'live'",
            self.catalog.clock.now().after(FILE_GRACE)
        );
        if retire.uncached().execute(&mut *tx).await? != old.len() as u64 {
            return Ok(false);
        }
        tx.commit().await?;
        Ok(true)
    }
}

/// Each file with its rows that still count, in order.
async fn with_rows(connection: &mut Connection, condition: &str) -> Result<Vec<FileIntent>> {
    let query = sql!("SELECT * FROM files WHERE state = 'live' AND {condition}").uncached();
    let files = query.all(&mut *connection, |row| Ok((row.get("project_id")?, StoredFile::read(row)?))).await?;
    let mut all = Vec::new();
    for (project, file) in files {
        let read = |row: &Row| {
            let id = row.get("attempt_id")?;
            let recording = row.get("recording_id")?;
            Ok((Attempt { id, topic: Topic::Clean, project, recording }, files::range(row)?))
        };
        let rows = sql!("SELECT * FROM file_rows WHERE file_id = $1 AND stale = 0 ORDER BY first_row", file.id);
        all.push(FileIntent { project, file, rows: rows.all(&mut *connection, read).await? });
    }
    Ok(all)
}
