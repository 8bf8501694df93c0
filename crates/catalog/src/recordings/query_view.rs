//! What one SQL query may see: the live files and the indexed recordings of one moment.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::{Range, RangeInclusive},
};

use playhead_model::{FileId, ProjectId, Projects, RecordingId, Report, Timestamp};

use crate::{
    LakeTable, Overview, RecordingCatalog, RecordingRow, Result, RunRow, SessionRow, StoredFile,
    db::{Row, Statement, Transaction, in_ids, in_projects, sql},
    erasure::Kind,
    files::{self, FILE_COLUMNS},
    recordings::runs::RUN_SOURCE,
    sessions::summaries,
};

/// Holds a connection, so drop it once the query is planned.
pub struct QueryView {
    tx: Transaction,
    now: Timestamp,
    hidden: Option<Vec<(FileId, RecordingId)>>,
}

/// What a scan needs at most.
#[derive(Clone, Debug, PartialEq)]
pub struct Narrowing {
    pub projects: Projects,
    pub recordings: Option<BTreeSet<RecordingId>>,
    /// Of events, or of the starts of recordings.
    pub time: RangeInclusive<Timestamp>,
}

#[derive(Clone, Debug)]
pub struct ScannedFile {
    pub file: StoredFile,
    pub row_count: usize,
    /// Where the scan names recordings, their rows, in order.
    pub wanted: Option<Vec<Range<usize>>>,
    /// The recordings whose rows in it no longer count.
    pub hidden: Vec<RecordingId>,
    recording_count: usize,
}

impl Narrowing {
    pub fn to(projects: Projects) -> Self {
        Self { projects, recordings: None, time: Timestamp(i64::MIN)..=Timestamp(i64::MAX) }
    }
}

impl RecordingCatalog {
    pub async fn query_view(&self) -> Result<QueryView> {
        Ok(QueryView { tx: self.catalog.db.read().await?, now: self.catalog.clock.now(), hidden: None })
    }

    /// Those among these that are live, and whose rows all count.
    pub async fn untouched_files(&self, ids: impl IntoIterator<Item = FileId>) -> Result<BTreeSet<FileId>> {
        let named = in_ids("id", ids);
        let query = sql!(
            "SELECT id FROM files WHERE {named} AND state = 'live'
             AND id NOT IN (SELECT file_id FROM file_rows WHERE stale = 1)"
        );
        Ok(query.uncached().all(self.catalog.db.reader(), |row| row.get("id")).await?.into_iter().collect())
    }
}

impl QueryView {
    /// With recordings named, the work does not grow with the number of files.
    pub async fn files(&mut self, to: &Narrowing, tables: &[LakeTable]) -> Result<Vec<ScannedFile>> {
        let tables: String = tables.iter().map(|table| format!("'{table}', ")).collect();
        let permitted = in_projects("f.project_id", &to.projects);
        let columns = format!("{FILE_COLUMNS}, f.row_count AS file_rows, f.recording_count");
        // CROSS JOIN keeps SQLite from going through the project's files.
        let source = match &to.recordings {
            Some(ids) => format!(
                "{columns}, r.first_row, r.row_count FROM file_rows r CROSS JOIN files f
                 WHERE f.id = r.file_id AND r.stale = 0 AND {} AND",
                in_ids("r.recording_id", ids.iter().copied())
            ),
            None => format!("{columns} FROM files f WHERE"),
        };
        let query = sql!(
            "SELECT {source} {permitted} AND f.state = 'live' AND f.lake_table IN ({tables}'')
             AND (f.first_at IS NULL OR f.last_at >= $1 AND f.first_at <= $2)",
            to.time.start(),
            to.time.end()
        );
        let mut found = BTreeMap::new();
        let add = |row: &Row| {
            let file = StoredFile::read(row)?;
            let row_count = row.get("file_rows")?;
            let recording_count = row.get("recording_count")?;
            let scanned = found.entry(file.id).or_insert(ScannedFile {
                file,
                row_count,
                wanted: None,
                hidden: Vec::new(),
                recording_count,
            });
            if to.recordings.is_some() {
                scanned.wanted.get_or_insert_default().push(files::range(row)?);
            }
            Ok(true)
        };
        let query = if to.recordings.is_some() { query.uncached() } else { query };
        query.each(&mut *self.tx, add).await?;
        if self.hidden.is_none() {
            self.hidden = Some(self.read_hidden().await?);
        }
        for &(file, recording) in self.hidden.iter().flatten() {
            found.entry(file).and_modify(|scanned| scanned.hidden.push(recording));
        }
        found.values_mut().flat_map(|it| &mut it.wanted).for_each(|rows| rows.sort_by_key(|range| range.start));
        Ok(found.into_values().filter(|it| it.hidden.len() < it.recording_count).collect())
    }

    pub async fn count_files(&mut self, projects: &Projects) -> Result<usize> {
        let permitted = in_projects("project_id", projects);
        sql!("SELECT count(*) AS n FROM files WHERE {permitted} AND state = 'live'").count(&mut *self.tx).await
    }

    /// Stops if `take` gives false, as do the next four.
    pub async fn recordings(
        &mut self,
        to: &Narrowing,
        mut take: impl FnMut(RecordingRow) -> bool + Send,
    ) -> Result<()> {
        let query = self.select("* FROM recordings", to);
        query.each(&mut *self.tx, |row| Ok(take(RecordingRow::read(row)?))).await
    }

    pub async fn overviews(&mut self, to: &Narrowing, mut take: impl FnMut(Overview) -> bool + Send) -> Result<()> {
        let query = self.select(Overview::SOURCE, to);
        query.each(&mut *self.tx, |row| Ok(take(Overview::read(row)?))).await
    }

    pub async fn runs(&mut self, to: &Narrowing, mut take: impl FnMut(RunRow) -> bool + Send) -> Result<()> {
        let query = self.select(RUN_SOURCE, to);
        query.each(&mut *self.tx, |row| Ok(take(RunRow::read(row)?))).await
    }

    pub async fn reports(
        &mut self,
        to: &Narrowing,
        mut take: impl FnMut((ProjectId, RecordingId, Report)) -> bool + Send,
    ) -> Result<()> {
        let query =
            self.select("project_id, id, report FROM recordings JOIN recording_details ON recording_id = id", to);
        query.each(&mut *self.tx, |row| Ok(take((row.get("project_id")?, row.get("id")?, row.json("report")?)))).await
    }

    pub async fn sessions(&mut self, of: &Projects, take: impl FnMut(SessionRow) -> bool + Send) -> Result<()> {
        let chosen = format!("{} AND {}", in_projects("s.project_id", of), summaries::is_shown());
        summaries::each(summaries::select(&chosen, self.now).long(), &mut self.tx, self.now, take).await
    }

    fn select(&self, source: &str, to: &Narrowing) -> Statement {
        let permitted = in_projects("project_id", &to.projects);
        let current = Kind::Recording.is_current("$1");
        let named = to.recordings.as_ref().map_or_else(|| "1 = 1".into(), |ids| in_ids("id", ids.iter().copied()));
        let query = sql!(
            "SELECT {source} WHERE {named} AND {permitted} AND state = 'indexed' AND knowledge_due = 0 AND {current}
             AND (started_at IS NULL OR started_at BETWEEN $2 AND $3)",
            self.now,
            to.time.start(),
            to.time.end()
        );
        if to.recordings.is_some() { query.uncached() } else { query.long() }
    }

    /// Stale rows, those past their period, and those that wait for what their session has shown. All are soon dealt with.
    async fn read_hidden(&mut self) -> Result<Vec<(FileId, RecordingId)>> {
        let due = Kind::Recording.all_due("$1");
        let query = sql!(
            "SELECT file_id, recording_id FROM (SELECT file_id, recording_id FROM file_rows WHERE stale = 1
                UNION ALL SELECT file_id, recording_id FROM file_rows
                    WHERE recording_id IN (SELECT id FROM {due}) AND stale = 0
                UNION SELECT file_id, recording_id FROM file_rows
                    WHERE recording_id IN (SELECT id FROM recordings WHERE knowledge_due > 0) AND stale = 0) AS hidden
             CROSS JOIN files WHERE id = file_id AND state = 'live'",
            self.now
        );
        query.all(&mut *self.tx, |row| Ok((row.get("file_id")?, row.get("recording_id")?))).await
    }
}
