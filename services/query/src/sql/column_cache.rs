//! Decoded columns that queries have read, less the rows of other tables. It never holds a payload.
//!
//! A query reads what is missing from Parquet, and the cache is filled after it. So no query waits for the cache, and
//! none fails by it. The catalog still says which files a query sees, and one with hidden rows is never taken from here.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::{Duration, Instant},
};

use arrow::{
    array::{Array, ArrayRef, AsArray, RecordBatch, StringViewBuilder},
    compute::BatchCoalescer,
};
use datafusion::{
    common::DFSchema, error::Result, execution::context::ExecutionProps, physical_expr::create_physical_expr,
    physical_plan::filter::batch_filter,
};
use playhead_catalog::{RecordingCatalog, StoredFile};
use playhead_lake::{Lake, schema};
use playhead_model::FileId;
use playhead_runtime::compute;
use tokio::{sync::mpsc, time::timeout};

use super::{lake_scan::BATCH_ROWS, lake_tables::Rows, tally::Tally};

/// Nothing is pushed out for something new, so that scans which are too large cannot keep replacing each other.
const IDLE_LIFE: Duration = Duration::from_secs(300);
const CHECK_INTERVAL: Duration = Duration::from_secs(1);
const WAITING_FILLS: usize = 8;
/// Of a text's view. A number has half as many.
const BYTES_PER_VALUE: usize = 16;

pub(super) struct ColumnCache {
    capacity: usize,
    held: Mutex<Held>,
    fills: mpsc::Sender<Vec<Missing>>,
    tally: Arc<Tally>,
}

#[derive(Default)]
struct Held {
    entries: HashMap<Key, Entry>,
    bytes: usize,
    tallied_bytes: usize,
}

/// The column is its place among the stored ones.
type Key = (FileId, Rows, usize);

struct Entry {
    /// All columns of a file are cut at the same rows.
    parts: Vec<ArrayRef>,
    bytes: usize,
    used_at: Instant,
}

pub(super) struct Missing {
    pub(super) file: StoredFile,
    pub(super) row_count: usize,
    pub(super) rows: Rows,
    pub(super) columns: Vec<usize>,
}

impl ColumnCache {
    /// Its tasks end once it is dropped.
    pub(super) fn start(recordings: RecordingCatalog, lake: Lake, capacity: usize, tally: Arc<Tally>) -> Arc<Self> {
        let (fills, waiting) = mpsc::channel(WAITING_FILLS);
        let cache = Arc::new(Self { capacity, held: Mutex::default(), fills, tally });
        tokio::spawn(keep_filling(Arc::downgrade(&cache), lake, waiting));
        tokio::spawn(keep_checking(Arc::downgrade(&cache), recordings));
        cache
    }

    /// The parts of each column, if all are here.
    pub(super) fn get(&self, file: FileId, rows: Rows, columns: &[usize]) -> Option<Vec<Vec<ArrayRef>>> {
        let mut held = self.held();
        let now = Instant::now();
        let parts = |column: &usize| {
            let entry = held.entries.get_mut(&(file, rows, *column))?;
            entry.used_at = now;
            Some(entry.parts.clone())
        };
        let found: Option<_> = columns.iter().map(parts).collect();
        found.inspect(|_| self.tally.add(|counts| counts.cache_hits += 1))
    }

    pub(super) fn fill_later(&self, missing: Vec<Missing>) {
        if !missing.is_empty() {
            // If too many wait, a later query asks again.
            let _ = self.fills.try_send(missing);
        }
    }

    async fn fill(&self, lake: &Lake, Missing { file, row_count, rows, mut columns }: Missing) {
        let stored = schema::of(file.table, file.schema_version).fields().len();
        columns.retain(|column| *column < stored && !self.held().entries.contains_key(&(file.id, rows, *column)));
        if columns.is_empty() || self.held().bytes + row_count * columns.len() * BYTES_PER_VALUE > self.capacity {
            return;
        }
        let name = |column: &usize| schema::DIAGNOSTICS.field(*column).name().as_str();
        let (read, all_rows) = (columns.iter().map(name).chain(rows.marker()).collect::<Vec<_>>(), 0..row_count);
        let Ok(decoded) = lake.decode(&file, &read, vec![all_rows]).await else { return };
        let Ok(Ok(batches)) = compute(move || own_rows(rows, decoded)).await else { return };
        for column in &columns {
            let parts: Vec<_> = batches.iter().map(|batch| batch[name(column)].clone()).collect();
            let bytes = size_of::<(Key, Entry)>() + parts.iter().map(|it| it.get_array_memory_size()).sum::<usize>();
            let mut held = self.held();
            if held.bytes + bytes <= self.capacity {
                held.bytes += bytes;
                held.entries.insert((file.id, rows, *column), Entry { parts, bytes, used_at: Instant::now() });
            }
        }
    }

    /// What an erasure has touched goes, and everything does if the catalog cannot tell.
    async fn check(&self, recordings: &RecordingCatalog) {
        let asked: BTreeSet<_> = self.held().entries.keys().map(|(file, ..)| *file).collect();
        if !asked.is_empty() {
            let answer = timeout(CHECK_INTERVAL, recordings.untouched_files(asked.iter().copied())).await;
            let untouched = answer.ok().and_then(Result::ok).unwrap_or_default();
            let mut held = self.held();
            held.entries.retain(|(file, ..), entry| {
                (untouched.contains(file) || !asked.contains(file)) && entry.used_at.elapsed() < IDLE_LIFE
            });
            held.bytes = held.entries.values().map(|entry| entry.bytes).sum();
        }
        let mut held = self.held();
        self.tally.add(|counts| counts.cache_growth_bytes += held.bytes as i64 - held.tallied_bytes as i64);
        held.tallied_bytes = held.bytes;
    }

    fn held(&self) -> MutexGuard<'_, Held> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// In batches of a scan's size. A sort or a join would count a slice of a larger one as all of it.
fn own_rows(rows: Rows, decoded: Vec<RecordBatch>) -> Result<Vec<RecordBatch>> {
    let Some(first) = decoded.first() else { return Ok(Vec::new()) };
    let columns = DFSchema::try_from(first.schema())?;
    let compiled = |condition| create_physical_expr(&condition, &columns, &ExecutionProps::new(), &Default::default());
    let condition = rows.condition().map(compiled).transpose()?;
    let mut own = BatchCoalescer::new(first.schema(), BATCH_ROWS);
    for batch in decoded {
        own.push_batch(match &condition {
            Some(condition) => batch_filter(&batch, condition)?,
            None => batch,
        })?;
    }
    own.finish_buffered_batch()?;
    let batches = std::iter::from_fn(|| own.next_completed_batch());
    batches.map(|it| Ok(RecordBatch::try_new(it.schema(), it.columns().iter().map(compacted).collect())?)).collect()
}

/// With each distinct text once, and none of other rows.
fn compacted(part: &ArrayRef) -> ArrayRef {
    let Some(texts) = part.as_string_view_opt().filter(|it| !it.data_buffers().is_empty()) else { return part.clone() };
    let mut distinct = StringViewBuilder::with_capacity(texts.len()).with_deduplicate_strings();
    distinct.extend(texts);
    Arc::new(distinct.finish())
}

async fn keep_filling(cache: Weak<ColumnCache>, lake: Lake, mut waiting: mpsc::Receiver<Vec<Missing>>) {
    while let Some((missing, cache)) = waiting.recv().await.zip(cache.upgrade()) {
        // The newest files are asked for most.
        for one in missing.into_iter().rev() {
            cache.fill(&lake, one).await;
        }
    }
}

async fn keep_checking(cache: Weak<ColumnCache>, recordings: RecordingCatalog) {
    while let Some(cache) = cache.upgrade() {
        cache.check(&recordings).await;
        drop(cache);
        tokio::time::sleep(CHECK_INTERVAL).await;
    }
}

#[cfg(test)]
mod tests {
    use arrow::array::StringViewArray;

    use super::*;

    #[test]
    fn a_repeated_text_is_not_copied_for_each_row() {
        let kinds = StringViewArray::from_iter_values((0..50_000).map(|row| ["console", "network"][row % 2]));
        let text = |row: usize| {
            if row.is_multiple_of(2) { format!("one of a few texts: {}", row % 10) } else { "x".repeat(99) }
        };
        let texts = StringViewArray::from_iter_values((0..50_000).map(text));
        let all = RecordBatch::try_from_iter([("type", Arc::new(kinds) as _), ("text", Arc::new(texts) as _)]).unwrap();
        let own = own_rows(Rows::OfType("console"), vec![all]).unwrap();
        let kept = own.iter().flat_map(|batch| batch["text"].as_string_view().iter().flatten());
        assert!(kept.eq((0..50_000).step_by(2).map(text)));
        assert!(own.iter().all(|batch| batch.num_rows() <= BATCH_ROWS));
        let bytes: usize = own.iter().map(|batch| batch["text"].get_array_memory_size()).sum();
        // A copy of each row's text would have 21 bytes.
        assert!(bytes < 25_000 * 2 * BYTES_PER_VALUE, "{bytes}");
    }
}
