//! What the scans of one query share: the caller's projects, and one view of the catalog.

use std::sync::{Arc, PoisonError};

use arrow::array::ArrayRef;
use datafusion::{
    catalog::Session,
    common::internal_datafusion_err,
    error::Result,
    execution::{
        SessionState,
        memory_pool::{MemoryConsumer, MemoryReservation},
    },
};
use playhead_catalog::{LakeTable, Narrowing, QueryView, RecordingCatalog, ScannedFile};
use tokio::sync::{MappedMutexGuard, Mutex, MutexGuard};

use super::{
    column_cache::{ColumnCache, Missing},
    error::carried,
    lake_tables::Rows,
};

type Sought = (Narrowing, Vec<LakeTable>);

pub(super) struct QueryContext {
    recordings: RecordingCatalog,
    cache: Arc<ColumnCache>,
    /// What the cache lacked, or `None` if the query does without it.
    missing: std::sync::Mutex<Option<Vec<Missing>>>,
    pub(super) narrowing: Narrowing,
    /// Taken when the first scan needs it.
    view: Mutex<Option<QueryView>>,
    /// What the catalog has answered so far.
    files: Mutex<Vec<(Sought, Vec<ScannedFile>)>>,
    /// How many files each scan of the lake reads, and their bytes.
    scans: Mutex<Vec<(usize, u64)>>,
    /// For the rows that were read from the catalog.
    pub(super) memory: MemoryReservation,
}

impl QueryContext {
    pub(super) fn new(
        recordings: RecordingCatalog,
        cache: Arc<ColumnCache>,
        narrowing: Narrowing,
        state: &SessionState,
    ) -> Arc<Self> {
        let memory = MemoryConsumer::new("catalog").register(&state.runtime_env().memory_pool);
        let missing = Some(Vec::new()).into();
        Arc::new(Self {
            recordings,
            cache,
            missing,
            narrowing,
            view: Mutex::default(),
            files: Mutex::default(),
            scans: Mutex::default(),
            memory,
        })
    }

    /// The tables are shared by all callers, so a scan finds its context in the query's settings.
    pub(super) fn of(state: &dyn Session) -> Result<Arc<Self>> {
        state.config().get_extension().ok_or_else(|| internal_datafusion_err!("a scan has no context"))
    }

    pub(super) async fn view(&self) -> Result<MappedMutexGuard<'_, QueryView>> {
        let mut place = self.view.lock().await;
        let view = match place.take() {
            Some(view) => view,
            None => self.recordings.query_view().await.map_err(carried)?,
        };
        Ok(MutexGuard::map(place, |place| place.insert(view)))
    }

    pub(super) async fn files(&self, to: Narrowing, tables: Vec<LakeTable>) -> Result<Vec<ScannedFile>> {
        let (sought, mut known) = ((to, tables), self.files.lock().await);
        if let Some((_, files)) = known.iter().find(|(earlier, _)| *earlier == sought) {
            return Ok(files.clone());
        }
        let files = self.view().await?.files(&sought.0, &sought.1).await.map_err(carried)?;
        known.push((sought, files.clone()));
        Ok(files)
    }

    /// For a plan that is shown or sent, which must name its files.
    pub(super) fn bypass_cache(&self) {
        *self.missing() = None;
    }

    /// The parts of each of these stored columns.
    pub(super) fn cached(&self, scanned: &ScannedFile, rows: Rows, columns: &[usize]) -> Option<Vec<Vec<ArrayRef>>> {
        let mut missing = self.missing();
        let missing = missing.as_mut().filter(|_| scanned.hidden.is_empty() && scanned.wanted.is_none())?;
        let found = self.cache.get(scanned.file.id, rows, columns);
        if found.is_none() {
            let file = scanned.file.clone();
            let row_count = scanned.row_count;
            missing.push(Missing { file, row_count, rows, columns: columns.into() });
        }
        found
    }

    fn missing(&self) -> std::sync::MutexGuard<'_, Option<Vec<Missing>>> {
        self.missing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) async fn note_scan(&self, files: usize, bytes: u64) {
        self.scans.lock().await.push((files, bytes));
    }

    pub(super) async fn scanned_bytes(&self) -> u64 {
        self.scans.lock().await.iter().map(|(_, bytes)| bytes).sum()
    }

    /// Lets go of the catalog. For `EXPLAIN`, it says what the catalog pruned of the caller's files.
    pub(super) async fn end_planning(&self, is_explained: bool) -> playhead_catalog::Result<Option<String>> {
        self.files.lock().await.clear();
        let view = self.view.lock().await.take();
        let scans = self.scans.lock().await;
        let Some(mut view) = view.filter(|_| is_explained && !scans.is_empty()) else { return Ok(None) };
        let all = view.count_files(&self.narrowing.projects).await?;
        let lines =
            scans.iter().map(|(files, bytes)| format!("A scan opens {files} of {all} files, of {bytes} bytes."));
        Ok(Some(lines.collect::<Vec<_>>().join("\n")))
    }
}

impl Drop for QueryContext {
    fn drop(&mut self) {
        self.cache.fill_later(self.missing().take().unwrap_or_default());
    }
}
