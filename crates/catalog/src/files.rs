//! Which Parquet file holds which rows.
//!
//! A file is `writing` from before its first byte, so that none exists unknown; then `live`, or `dead` and due
//! for deletion. A live file holds only rows that count.

use std::{ops::Range, time::Duration};

use playhead_model::{Attempt, FileId, ProjectId, Projects, named_enum};

use crate::{
    Catalog, RecordingRow, Result,
    statement::{Row, in_projects, sql},
};

/// How long a writer has to register a file before it is taken for an orphan.
pub const FILE_GRACE: Duration = Duration::from_secs(10 * 60);

named_enum! {
    /// Replay payloads sit apart, so that a query on the small events never reads a snapshot.
    pub enum LakeTable {
        Diagnostics = "diagnostics",
        Replay = "replay",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredFile {
    pub id: FileId,
    pub table: LakeTable,
    pub path: String,
    pub schema_version: u32,
    /// 0 until the file is live.
    pub bytes: u64,
}

pub struct FileIntent {
    pub project: ProjectId,
    pub file: StoredFile,
    pub rows: Vec<(Attempt, Range<usize>)>,
}

/// One recording's part of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRows {
    pub file: StoredFile,
    pub rows: Range<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct SnapshotParts {
    pub files: bool,
    pub recordings: bool,
}

/// The live files and indexed recordings of one moment.
#[derive(Debug, Default)]
pub struct Snapshot {
    pub files: Vec<StoredFile>,
    pub recordings: Vec<RecordingRow>,
}

impl StoredFile {
    fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            table: row.get("lake_table")?,
            path: row.get("path")?,
            schema_version: row.get("schema_version")?,
            bytes: row.get("bytes")?,
        })
    }
}

impl Catalog {
    pub async fn begin_files(&self, intents: &[FileIntent]) -> Result<()> {
        let mut tx = self.db.write().await?;
        for FileIntent { project, file, rows } in intents {
            let insert = sql!(
                "INSERT INTO files (id, project_id, lake_table, path, schema_version, state, bytes, expires_at)
                 VALUES ($1, $2, $3, $4, $5, 'writing', 0, $6)",
                file.id,
                project,
                file.table,
                file.path,
                file.schema_version,
                self.clock.now().after(FILE_GRACE)
            );
            insert.execute(&mut *tx).await?;
            for (attempt, range) in rows {
                let insert = sql!(
                    "INSERT INTO file_rows (file_id, recording_id, attempt_id, first_row, row_count) VALUES ($1, $2, $3, $4, $5)",
                    file.id,
                    attempt.recording,
                    attempt.id,
                    range.start,
                    range.len()
                );
                insert.execute(&mut *tx).await?;
            }
        }
        Ok(tx.commit().await?)
    }

    /// Bars a file from becoming live. False if it is live already, and so must not be deleted.
    pub async fn condemn_file(&self, id: FileId) -> Result<bool> {
        Ok(sql!("UPDATE files SET state = 'dead' WHERE id = $1 AND state <> 'live'", id)
            .execute(self.db.writer())
            .await?
            == 1)
    }

    /// The files that are not live, and whose grace period is over.
    pub async fn overdue_files(&self) -> Result<Vec<StoredFile>> {
        sql!("SELECT * FROM files WHERE expires_at <= $1 LIMIT 1000", self.clock.now())
            .all(self.db.reader(), StoredFile::read)
            .await
    }

    /// Call it once a condemned file is deleted.
    pub async fn forget_file(&self, id: FileId) -> Result<()> {
        sql!("DELETE FROM files WHERE id = $1 AND state = 'dead'", id).execute(self.db.writer()).await.map(drop)
    }

    pub async fn rows_of(&self, recording: &RecordingRow) -> Result<Vec<FileRows>> {
        let query = sql!(
            "SELECT f.*, r.first_row, r.row_count FROM file_rows r JOIN files f ON f.id = r.file_id
             WHERE r.recording_id = $1 AND r.attempt_id = $2 AND f.state = 'live'",
            recording.id,
            recording.attempt_id
        );
        let read = |row: &Row| {
            let (first, count): (usize, usize) = (row.get("first_row")?, row.get("row_count")?);
            Ok(FileRows { file: StoredFile::read(row)?, rows: first..first + count })
        };
        query.all(self.db.reader(), read).await
    }

    pub async fn snapshot(&self, projects: &Projects, parts: SnapshotParts) -> Result<Snapshot> {
        let permitted = in_projects("project_id", projects);
        let mut tx = self.db.snapshot().await?;
        let mut snapshot = Snapshot::default();
        if parts.files {
            let query = sql!("SELECT * FROM files WHERE {permitted} AND state = 'live' ORDER BY id");
            snapshot.files = query.all(&mut *tx, StoredFile::read).await?;
        }
        if parts.recordings {
            let query = sql!("SELECT * FROM recordings WHERE {permitted} AND state = 'indexed'");
            snapshot.recordings = query.all(&mut *tx, RecordingRow::read).await?;
        }
        Ok(snapshot)
    }
}
