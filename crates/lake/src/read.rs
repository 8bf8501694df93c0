//! Reads a recording's events straight from their row ranges.
//!
//! The small columns give a timeline, which is cached. A window is chosen on that, and only its payloads are read.

use std::{ops::Range, sync::Arc};

use arrow::{
    array::{AsArray, RecordBatch},
    datatypes::{Float64Type, Int64Type},
};
use futures::future::try_join_all;
use playhead_catalog::{FileRows, LakeTable, RecordingRow};
use playhead_insights::{
    digest::{self, Digest},
    stacks,
};
use playhead_model::{AttemptId, Event, EventType, Projects, Recording, Report, Window, limits::MIB};
use playhead_runtime::compute;

use crate::{Error, Lake, Result, schema};

pub(crate) const SWAPS_FOLLOWED: usize = 4;

pub struct Page {
    pub events: Vec<Event>,
    /// In the whole window.
    pub total: usize,
}

/// An event less its payload, and where that is.
#[derive(Clone, Copy)]
struct Entry {
    seq: u32,
    at_ms: f64,
    kind: EventType,
    part: u8,
    row: u32,
}

pub(crate) struct Timeline {
    parts: Vec<FileRows>,
    entries: Vec<Entry>,
}

/// An attempt's events never change, so an entry is right for as long as its files can be read.
pub(crate) type Timelines = moka::sync::Cache<AttemptId, Arc<Timeline>>;

pub(crate) fn timelines() -> Timelines {
    Timelines::builder()
        .max_capacity(64 * MIB as u64)
        .weigher(|_, timeline| 1024 + size_of_val(&*timeline.entries) as u32)
        .build()
}

impl Lake {
    /// The events at places `page` of the window, for an indexed recording.
    pub async fn events(&self, row: &RecordingRow, window: Window, page: Range<usize>) -> Result<Page> {
        if let Some(known) = self.timelines.get(&row.attempt_id) {
            match self.page(&known, window, page.clone()).await {
                // The catalog may know of better files.
                Err(error) if !error.is_outage() => {}
                outcome => return outcome,
            }
        }
        self.following_swaps(row, |row| {
            let page = page.clone();
            async move {
                let timeline = self.timeline(&row).await?;
                self.timelines.insert(row.attempt_id, timeline.clone());
                self.page(&timeline, window, page).await
            }
        })
        .await
    }

    /// It keeps no timeline, which is little beside all the payloads. Redacting sessions again would fill the cache.
    pub async fn recording(&self, row: &RecordingRow) -> Result<(Recording, Report)> {
        // The details come first: if the rows are still there afterwards, both are of one attempt.
        self.following_swaps(row, |row| async move {
            let details = self.recordings.details(row.id).await?;
            let events = self.page(&*self.timeline(&row).await?, Window::default(), 0..usize::MAX).await?.events;
            Ok((
                Recording { id: row.id, outline: row.outline, environment: details.environment, events },
                details.report,
            ))
        })
        .await
    }

    pub async fn digest(&self, row: RecordingRow) -> Result<Digest> {
        let mut events = Vec::new();
        for kind in digest::CHANNELS {
            events.extend(
                self.events(&row, Window { kind: Some(kind), ..Window::default() }, 0..usize::MAX).await?.events,
            );
        }
        let (scripts, events) = compute(move || (stacks::scripts_of_errors(&events), events)).await?;
        let maps = self.source_maps(row.project_id, &row.outline, scripts).await?.maps;
        Ok(compute(move || digest::digest(row.id, &row.outline, &events, &maps)).await?)
    }

    /// A replaced file is deleted without a grace period, so a read that meets a gap asks the catalog again.
    async fn following_swaps<T, F: Future<Output = Result<T>>>(
        &self,
        row: &RecordingRow,
        read: impl Fn(RecordingRow) -> F,
    ) -> Result<T> {
        let mut outcome = read(row.clone()).await;
        for _ in 0..SWAPS_FOLLOWED {
            if outcome.as_ref().is_err_and(Error::is_gone) {
                outcome = read(self.recordings.get(row.id, &Projects::All).await?).await;
            }
        }
        outcome
    }

    async fn page(&self, Timeline { parts, entries }: &Timeline, window: Window, page: Range<usize>) -> Result<Page> {
        let start = entries.partition_point(|entry| window.from_ms.is_some_and(|from| entry.at_ms < from));
        let end = entries.partition_point(|entry| window.to_ms.is_none_or(|to| entry.at_ms <= to));
        let in_time = &entries[start..end.max(start)];
        let (chosen, total): (Vec<_>, _) = match window.kind {
            None => (in_time.iter().skip(page.start).take(page.len()).collect(), in_time.len()),
            Some(kind) => {
                let of_kind = in_time.iter().filter(|entry| entry.kind == kind);
                (of_kind.clone().skip(page.start).take(page.len()).collect(), of_kind.count())
            }
        };

        let reads = parts.iter().zip(0..).map(|(FileRows { file, .. }, part)| {
            self.payloads(
                file,
                chosen.iter().filter(|entry| entry.part == part).map(|entry| entry.row as usize).collect(),
            )
        });
        let mut payloads: Vec<_> = try_join_all(reads).await?.into_iter().map(Vec::into_iter).collect();
        let events = chosen.iter().map(|&&Entry { seq, at_ms, kind, part, .. }| {
            Ok(Event { seq, at_ms, kind, data: payloads[usize::from(part)].next().ok_or(Error::RowsMissing)? })
        });
        let mut events: Vec<_> = events.collect::<Result<_>>()?;
        if parts.iter().any(|part| part.file.schema_version >= schema::SHARING_VERSION) {
            self.put_assets_back(&mut events).await?;
        }
        Ok(Page { events, total })
    }

    async fn timeline(&self, recording: &RecordingRow) -> Result<Arc<Timeline>> {
        let mut parts = self.files.rows_of(recording).await?;
        // Diagnostics are read on the calling thread, so the others must have begun by then.
        parts.sort_by_key(|part| part.file.table == LakeTable::Diagnostics);
        if let Some(timeline) = self.timelines.get(&recording.attempt_id).filter(|it| it.parts == parts) {
            return Ok(timeline);
        }
        let reads = parts.iter().map(|FileRows { file, rows }| {
            let columns: &[_] = match file.table {
                LakeTable::Diagnostics => &[schema::SEQ, schema::AT_MS, schema::TYPE],
                LakeTable::Replay | LakeTable::Snapshots => &[schema::SEQ, schema::AT_MS],
            };
            self.decode(file, columns, vec![rows.clone()])
        });
        let mut entries = Vec::with_capacity(recording.event_count as usize);
        for ((FileRows { rows, .. }, batches), part) in parts.iter().zip(try_join_all(reads).await?).zip(0..) {
            let mut next_row = rows.start as u32;
            for batch in batches {
                add_entries(&mut entries, &batch, part, next_row)?;
                next_row += batch.num_rows() as u32;
            }
        }
        entries.sort_by_key(|entry| entry.seq);
        if !entries.iter().map(|entry| entry.seq).eq(0..recording.event_count) {
            return Err(Error::RowsMissing);
        }
        Ok(Arc::new(Timeline { parts, entries }))
    }
}

fn add_entries(entries: &mut Vec<Entry>, batch: &RecordBatch, part: u8, first_row: u32) -> Result<()> {
    let seqs = batch.column(0).as_primitive::<Int64Type>().values();
    let times = batch.column(1).as_primitive::<Float64Type>().values();
    let kinds = batch.column_by_name(schema::TYPE).map(|kinds| kinds.as_string_view());
    for (index, (seq, at_ms)) in seqs.iter().zip(times).enumerate() {
        let kind =
            kinds.map_or(Ok(EventType::Replay), |kinds| kinds.value(index).parse()).map_err(|_| Error::RowsMissing)?;
        entries.push(Entry { seq: *seq as u32, at_ms: *at_ms, kind, part, row: first_row + index as u32 });
    }
    Ok(())
}
