//! Swapping a live file for a copy without its stale rows.

use playhead_model::{Attempt, FileId, Topic};

use crate::{
    Catalog, FileIntent, Result, StoredFile, files,
    statement::{Row, sql},
};

impl Catalog {
    /// Live files that hold stale rows, each with its rows that still count, in order.
    pub async fn files_to_rewrite(&self, limit: usize) -> Result<Vec<FileIntent>> {
        let mut tx = self.db.snapshot().await?;
        let query = sql!(
            "SELECT * FROM files WHERE id IN (SELECT file_id FROM file_rows WHERE stale = 1) AND state = 'live' LIMIT $1",
            limit
        );
        let mut all = Vec::new();
        for (project, file) in query.all(&mut *tx, |row| Ok((row.get("project_id")?, StoredFile::read(row)?))).await? {
            let read = |row: &Row| {
                let (id, recording) = (row.get("attempt_id")?, row.get("recording_id")?);
                let (first, count): (usize, usize) = (row.get("first_row")?, row.get("row_count")?);
                Ok((Attempt { id, topic: Topic::Clean, project, recording }, first..first + count))
            };
            let rows = sql!("SELECT * FROM file_rows WHERE file_id = $1 AND stale = 0 ORDER BY first_row", file.id);
            all.push(FileIntent { project, file, rows: rows.all(&mut *tx, read).await? });
        }
        Ok(all)
    }

    /// Makes `new` live and `old` dead at once. Without `new`, no row of `old` counted. False if another writer came
    /// first, or if one of the copied recordings was replaced meanwhile.
    pub async fn swap_file(&self, old: &FileIntent, new: Option<(FileId, u64)>) -> Result<bool> {
        let mut tx = self.db.write().await?;
        if let Some((id, bytes)) = new
            && !files::make_live(&mut tx, id, bytes).await?
        {
            return Ok(false);
        }
        // This also locks each recording, in the order in which the indexer does, against a replacement.
        let mut attempts: Vec<_> = old.rows.iter().map(|(attempt, _)| attempt).collect();
        attempts.sort_by_key(|attempt| attempt.recording);
        for attempt in attempts {
            let lock = sql!(
                "UPDATE recordings SET attempt_id = $2 WHERE id = $1 AND attempt_id = $2",
                attempt.recording,
                attempt.id
            );
            if lock.execute(&mut *tx).await? == 0 {
                return Ok(false);
            }
        }
        let retire = sql!(
            "UPDATE files SET state = 'dead', expires_at = $2 WHERE id = $1 AND state = 'live'",
            old.file.id,
            self.clock.now()
        );
        if retire.execute(&mut *tx).await? == 0 {
            return Ok(false);
        }
        tx.commit().await?;
        Ok(true)
    }
}
