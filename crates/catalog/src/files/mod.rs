//! Which Parquet file holds which rows.
//!
//! A file is `writing` from before its first byte, so that none exists unknown; then `live`; then `retired`, for the
//! queries that still read it; and last `dead`, which is due for deletion. Rows that were replaced or erased are
//! stale: readers skip them until the file is rewritten.

pub(crate) mod indexing;
pub(crate) mod rebuilds;
pub(crate) mod rewrites;

pub use indexing::IndexedRecording;
pub use rebuilds::RebuiltFrom;
pub use rewrites::{PageRows, SmallFile};

use std::{
    collections::{BTreeMap, HashSet},
    ops::Range,
    time::Duration,
};

use playhead_keys::random_bytes;
use playhead_model::{Attempt, FileId, ProjectId, Projects, RecordingId, Timestamp, named_enum};

use crate::{
    Catalog, ProjectCatalog, RecordingRow, ReleaseCatalog, Result, SharedCatalog, Tombstone,
    db::{Connection, MOST_BRIEF_ROWS, Row, Transaction, in_ids, in_projects, sql},
};

#[derive(Clone)]
pub struct FileCatalog {
    pub(crate) catalog: Catalog,
}

/// How long a writer has to register a file before it is taken for an orphan, and how long a retired one stays.
pub const FILE_GRACE: Duration = Duration::from_secs(10 * 60);

/// Of a file that is not live: whether it holds rows whose key is gone, or is otherwise known never to be read again.
pub(crate) const UNWANTED: &str = "(state = 'dead' OR (state = 'writing'
        OR state = 'retired' AND id IN (SELECT file_id FROM file_rows WHERE stale = 1))
    AND EXISTS (SELECT 1 FROM file_rows WHERE file_id = files.id
        AND NOT EXISTS (SELECT 1 FROM attempts WHERE attempts.id = attempt_id)))";

/// What [`StoredFile::read`] needs, of `files f`.
pub(crate) const FILE_COLUMNS: &str = "f.id, f.lake_table, f.path, f.schema_version, f.bytes";

named_enum! {
    /// Replay payloads sit apart, so that a query on the small events never reads a snapshot.
    pub enum LakeTable {
        Diagnostics = "diagnostics",
        Replay = "replay",
        /// The large full snapshots. Those of one site are nearly alike, which only large pages can make use of.
        Snapshots = "replay-snapshots",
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

/// A file that is durable, and may go live.
#[derive(Clone, Copy, Debug)]
pub struct Written {
    pub id: FileId,
    pub bytes: u64,
    /// What its pages decompress to.
    pub plain_bytes: u64,
    /// Its events lie between these times.
    pub span: (Timestamp, Timestamp),
}

/// One recording's part of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRows {
    pub file: StoredFile,
    pub rows: Range<usize>,
}

impl StoredFile {
    pub(crate) fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            table: row.get("lake_table")?,
            path: row.get("path")?,
            schema_version: row.get("schema_version")?,
            bytes: row.get("bytes")?,
        })
    }
}

impl FileRows {
    fn read(row: &Row) -> Result<Self> {
        Ok(Self { file: StoredFile::read(row)?, rows: range(row)? })
    }
}

impl FileCatalog {
    /// The lake's rows refer to shared files, and are derived with the source maps of releases, under a policy.
    pub fn beside(&self) -> (SharedCatalog, ReleaseCatalog, ProjectCatalog) {
        (self.catalog.shared(), self.catalog.releases(), self.catalog.projects())
    }

    /// False if one of the recordings has been erased. Its rows must then not be written.
    pub async fn begin_files(&self, intents: &[FileIntent]) -> Result<bool> {
        let is_long = intents.iter().any(|intent| intent.rows.len() > MOST_BRIEF_ROWS);
        self.catalog.db.write_briefly_unless(is_long, |tx| self.begin_files_in(tx, intents)).await
    }

    async fn begin_files_in(&self, mut tx: Transaction, intents: &[FileIntent]) -> Result<bool> {
        let now = self.catalog.clock.now();
        let lock = self.catalog.db.lock("KEY SHARE OF r");
        for FileIntent { project, file, rows } in intents {
            let insert = sql!(
                "INSERT INTO files (id, project_id, lake_table, path, schema_version, state, bytes, expires_at, writer,
                    created_at, row_count, recording_count)
                 VALUES ($1, $2, $3, $4, $5, 'writing', 0, $6, $7, $8, $9, $10)",
                file.id,
                project,
                file.table,
                file.path,
                file.schema_version,
                now.after(FILE_GRACE),
                &*self.catalog.node,
                now,
                rows.iter().map(|(_, range)| range.len()).sum::<usize>(),
                rows.len()
            );
            insert.execute(&mut *tx).await?;
            // In one statement, since a merged file has thousands, and SQLite's other writers wait meanwhile.
            let value = |(attempt, range): &(Attempt, Range<usize>)| {
                format!("('{}', '{}', {}, {})", attempt.recording, attempt.id, range.start, range.len())
            };
            let values = rows.iter().map(value).collect::<Vec<_>>().join(", ");
            let insert = sql!(
                "INSERT INTO file_rows (file_id, recording_id, attempt_id, first_row, row_count)
                 SELECT $1, r.id, v.column2, v.column3, v.column4 FROM (VALUES {values}) AS v
                 CROSS JOIN recordings r WHERE r.id = v.column1 ORDER BY r.id {lock}",
                file.id
            );
            if insert.uncached().execute(&mut *tx).await? != rows.len() as u64 {
                return Ok(false);
            }
        }
        tx.commit().await?;
        Ok(true)
    }

    /// For its writer, once that writes no more, so that nothing waits out the grace period. A live file is not
    /// touched.
    pub async fn end_write(&self, id: FileId) -> Result<()> {
        sql!("UPDATE files SET expires_at = 0 WHERE id = $1 AND state <> 'live'", id)
            .execute(self.catalog.db.writer())
            .await
            .map(drop)
    }

    /// Bars a file from becoming live. False if it is live already, and so must not be deleted.
    pub async fn condemn_file(&self, id: FileId) -> Result<bool> {
        let mut tx = self.catalog.db.write().await?;
        let condemn = sql!(
            "UPDATE files SET state = 'dead', expires_at = CASE state WHEN 'retired' THEN 0 ELSE expires_at END
             WHERE id = $1 AND state <> 'live'",
            id
        );
        condemn.execute(&mut *tx).await?;
        let live =
            sql!("SELECT id FROM files WHERE id = $1 AND state = 'live'", id).optional(&mut *tx, |_| Ok(())).await?;
        tx.commit().await?;
        Ok(live.is_none())
    }

    /// The files that can never go live: condemned, past their grace period, or written for a key that is gone.
    pub async fn files_to_delete(&self) -> Result<Vec<StoredFile>> {
        let query = sql!(
            "SELECT * FROM files WHERE expires_at IS NOT NULL AND (expires_at <= $1 OR {UNWANTED}) LIMIT 1000",
            self.catalog.clock.now()
        );
        query.all(self.catalog.db.reader(), StoredFile::read).await
    }

    /// Call it once a condemned file is deleted. Its writer may yet write it, so it is deleted once more when its
    /// grace period is over.
    pub async fn note_file_deleted(&self, id: FileId) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        sql!("UPDATE files SET state = 'deleted' WHERE id = $1 AND state = 'dead'", id).execute(&mut *tx).await?;
        let forget = sql!(
            "DELETE FROM files WHERE id = $1 AND state = 'deleted' AND expires_at <= $2",
            id,
            self.catalog.clock.now()
        );
        forget.execute(&mut *tx).await?;
        tx.commit().await
    }

    /// Gives no rows once another attempt has replaced the recording's.
    pub async fn rows_of(&self, recording: &RecordingRow) -> Result<Vec<FileRows>> {
        let query = sql!(
            "SELECT {FILE_COLUMNS}, r.first_row, r.row_count FROM file_rows r JOIN files f ON f.id = r.file_id
             WHERE r.recording_id = $1 AND r.attempt_id = $2 AND r.stale = 0 AND f.state = 'live' ORDER BY f.id",
            recording.id,
            recording.attempt_id
        );
        query.all(self.catalog.db.reader(), FileRows::read).await
    }

    /// The live files that have rows of each recording.
    pub async fn files_of(&self, recordings: &[RecordingId]) -> Result<BTreeMap<RecordingId, Vec<StoredFile>>> {
        let named = in_ids("r.recording_id", recordings.iter().copied());
        let query = sql!(
            "SELECT {FILE_COLUMNS}, r.recording_id FROM file_rows r CROSS JOIN files f
             WHERE f.id = r.file_id AND {named} AND r.stale = 0 AND f.state = 'live' ORDER BY f.id"
        );
        let mut found = BTreeMap::<_, Vec<_>>::new();
        let add = |row: &Row| {
            found.entry(row.get("recording_id")?).or_default().push(StoredFile::read(row)?);
            Ok(true)
        };
        query.uncached().each(self.catalog.db.reader(), add).await.map(|()| found)
    }

    /// Each with the number of its recordings.
    pub async fn some_live_files(&self, projects: &Projects, most: usize) -> Result<Vec<(StoredFile, usize)>> {
        let permitted = in_projects("project_id", projects);
        let query = sql!(
            "SELECT {FILE_COLUMNS}, recording_count FROM files f WHERE {permitted} AND state = 'live' LIMIT $1",
            most
        );
        query.all(self.catalog.db.reader(), |row| Ok((StoredFile::read(row)?, row.get("recording_count")?))).await
    }

    /// The project's files that were begun before the erasure. The catalog has a list of the recordings in each.
    pub async fn files_begun_before(&self, erasure: &Tombstone) -> Result<HashSet<String>> {
        let query = sql!(
            "SELECT path FROM files WHERE project_id = $1 AND created_at < $2",
            erasure.project_id,
            erasure.requested_at
        );
        Ok(query.all(self.catalog.db.reader(), |row| row.get("path")).await?.into_iter().collect())
    }

    /// A random name that stays with this catalog, and whether it knows of any file.
    pub async fn identity(&self) -> Result<(String, bool)> {
        let insert = sql!(
            "INSERT INTO settings (name, value) VALUES ('id', $1) ON CONFLICT DO NOTHING",
            hex::encode(random_bytes::<8>())
        );
        insert.execute(self.catalog.db.writer()).await?;
        let query = sql!(
            "SELECT value, coalesce((SELECT id FROM files LIMIT 1), (SELECT id FROM blobs LIMIT 1)) AS file
             FROM settings WHERE name = 'id'"
        );
        query
            .one(self.catalog.db.reader(), |row| Ok((row.get("value")?, row.optional::<String>("file")?.is_some())))
            .await
    }
}

/// Of a row of `file_rows`.
pub(crate) fn range(row: &Row) -> Result<Range<usize>> {
    let (first, count): (usize, usize) = (row.get("first_row")?, row.get("row_count")?);
    Ok(first..first + count)
}

/// False if the file was condemned.
pub(crate) async fn make_live(connection: &mut Connection, file: &Written) -> Result<bool> {
    let update = sql!(
        "UPDATE files SET state = 'live', bytes = $2, first_at = $3, last_at = $4, plain_bytes = $5,
            expires_at = NULL
         WHERE id = $1 AND state = 'writing'",
        file.id,
        file.bytes,
        file.span.0,
        file.span.1,
        file.plain_bytes
    );
    Ok(update.execute(connection).await? == 1)
}
