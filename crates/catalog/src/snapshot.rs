//! What one SQL query may see.

use std::collections::BTreeMap;

use playhead_model::{FileId, ProjectId, Projects, RecordingId, Report};

use crate::{
    Catalog, RecordingRow, Result, StoredFile,
    items::Item,
    statement::{Row, in_projects, sql},
};

#[derive(Clone, Copy, Debug, Default)]
pub struct SnapshotParts {
    pub files: bool,
    pub recordings: bool,
    pub reports: bool,
}

/// The live files and indexed recordings of one moment.
#[derive(Debug, Default)]
pub struct Snapshot {
    pub files: Vec<StoredFile>,
    /// The recordings whose rows in a file no longer count.
    pub stale: BTreeMap<FileId, Vec<RecordingId>>,
    pub recordings: Vec<RecordingRow>,
    pub reports: Vec<(ProjectId, RecordingId, Report)>,
}

impl Catalog {
    pub async fn snapshot(&self, projects: &Projects, parts: SnapshotParts) -> Result<Snapshot> {
        let (permitted, now) = (in_projects("project_id", projects), self.clock.now());
        let current = Item::Recording.is_current("$1");
        let mut tx = self.db.snapshot().await?;
        let mut snapshot = Snapshot::default();
        if parts.files {
            let query = sql!("SELECT * FROM files WHERE {permitted} AND state = 'live' ORDER BY id");
            snapshot.files = query.all(&mut *tx, StoredFile::read).await?;
            let due = Item::Recording.all_due("$1");
            let query = sql!(
                "SELECT file_id, recording_id, (SELECT count(*) FROM file_rows WHERE file_id = files.id) AS of_all
                 FROM (SELECT file_id, recording_id FROM file_rows WHERE stale = 1
                    UNION SELECT file_id, recording_id FROM file_rows
                        WHERE recording_id IN (SELECT id FROM {due})) AS hidden
                 JOIN files ON id = file_id WHERE {permitted}",
                now
            );
            let read = |row: &Row| Ok((row.get("file_id")?, row.get("recording_id")?, row.get::<usize>("of_all")?));
            let mut sizes = BTreeMap::<FileId, _>::new();
            for (file, recording, of_all) in query.all(&mut *tx, read).await? {
                snapshot.stale.entry(file).or_default().push(recording);
                sizes.insert(file, of_all);
            }
            snapshot.files.retain(|file| sizes.get(&file.id).is_none_or(|size| snapshot.stale[&file.id].len() < *size));
        }
        if parts.reports {
            let query = sql!(
                "SELECT project_id, id, report FROM recordings JOIN recording_details ON recording_id = id
                 WHERE {permitted} AND state = 'indexed' AND {current}",
                now
            );
            let read = |row: &Row| Ok((row.get("project_id")?, row.get("id")?, row.json("report")?));
            snapshot.reports = query.all(&mut *tx, read).await?;
        }
        if parts.recordings {
            let query = sql!("SELECT * FROM recordings WHERE {permitted} AND state = 'indexed' AND {current}", now);
            snapshot.recordings = query.all(&mut *tx, RecordingRow::read).await?;
        }
        Ok(snapshot)
    }
}
