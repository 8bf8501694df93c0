//! Sanitized recordings as Arrow.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use arrow::array::{
    ArrayRef, Float64Array, Int64Array, RecordBatch, StringViewArray, StringViewBuilder, TimestampMicrosecondArray,
};
use playhead_catalog::{Details, IndexedRecording, LakeTable};
use playhead_insights::{
    facts, run,
    stacks::{self, Script},
};
use playhead_media::SharedFile;
use playhead_model::{Attempt, Event, EventType, Invalid, Recording, Report, Timestamp, json::Tape, limits::KIB};
use playhead_redact::Sanitized;
use playhead_runtime::compute;

use crate::{Error, FoundMaps, Lake, Result, derived, page_assets::Extraction, schema};

const USER_AGENT_LENGTH: usize = 1000;
/// A smaller one is not worth the large page that each read of it would decompress.
const LARGE_SNAPSHOT_BYTES: usize = 32 * KIB;
const SNAPSHOT_MARK: &[u8] = br#""data":{"node":"#;
const SNAPSHOT_HEAD_BYTES: usize = 128;
/// Of one recording. Each costs the catalog a row, and any visitor can make them up.
const MOST_ERROR_GROUPS: usize = 50;

/// A recording that is ready to go into a batch.
pub struct Prepared {
    pub(crate) indexed: IndexedRecording,
    pub(crate) assets: Vec<SharedFile>,
    diagnostics: RecordBatch,
    replay: RecordBatch,
    snapshots: RecordBatch,
}

impl Lake {
    /// `open` runs on the compute pool. The inner error is its own.
    pub async fn prepare<E: Send + 'static>(
        &self,
        attempt: Attempt,
        open: impl FnOnce() -> Result<Sanitized, E> + Send + 'static,
    ) -> Result<Result<Prepared, E>> {
        let opened = compute(move || open().map(|it| (stacks::scripts_of_errors(&it.recording().events), it))).await?;
        match opened {
            Ok((scripts, it)) => {
                self.prepare_with(attempt, it, |it| (it.recording(), it.report()), scripts).await.map(Ok)
            }
            Err(error) => Ok(Err(error)),
        }
    }

    /// For what the lake itself has read.
    pub(crate) async fn prepare_stored(&self, attempt: Attempt, stored: (Recording, Report)) -> Result<Prepared> {
        let (scripts, stored) = compute(move || (stacks::scripts_of_errors(&stored.0.events), stored)).await?;
        self.prepare_with(attempt, stored, |(recording, report)| (recording, report), scripts).await
    }

    async fn prepare_with<T: Send + 'static>(
        &self,
        attempt: Attempt,
        source: T,
        parts: fn(&T) -> (&Recording, &Report),
        scripts: BTreeSet<Script>,
    ) -> Result<Prepared> {
        let outline = parts(&source).0.outline.clone();
        let maps = self.source_maps(attempt.project, &outline, scripts).await?;
        let (shared, seen_styles) = (self.shared.clone(), self.seen_styles.clone());
        let prepare = move || {
            let assets =
                Extraction { project: attempt.project, shared: &shared, seen_styles: &seen_styles, files: Vec::new() };
            Prepared::of(attempt, parts(&source), maps, assets)
        };
        compute(prepare).await?.map_err(|_| Error::Unfit)
    }
}

impl Prepared {
    fn of(
        attempt: Attempt,
        (recording, report): (&Recording, &Report),
        maps: FoundMaps,
        mut assets: Extraction<'_>,
    ) -> Result<Self, Invalid> {
        let start = recording.outline.start()?;
        let (replay, others): (Vec<_>, Vec<_>) = recording.events.iter().partition(|it| it.kind == EventType::Replay);
        let replay: Vec<_> = replay.into_iter().map(|event| assets.take_from(event)).collect();
        let (snapshots, replay): (Vec<_>, Vec<_>) = replay.iter().partition(|it| is_large_snapshot(it));
        let mut diagnostics = columns(&attempt, start, &others);
        let facts = facts::with_maps(recording, &maps.maps);
        diagnostics.extend(derived::arrays(&facts));
        let batch = |table, columns| {
            RecordBatch::try_new(schema::of(table, schema::VERSION), columns).expect("the columns are the schema's")
        };
        let user_agent = recording.environment.read(&mut Tape::default()).get_str("userAgent").map(String::from);
        let indexed = IndexedRecording {
            attempt,
            outline: recording.outline.clone(),
            user_agent: user_agent.map(|text| text.chars().take(USER_AGENT_LENGTH).collect()),
            event_count: recording.events.len(),
            payload_bytes: recording.payload_bytes(),
            details: Details { environment: recording.environment.clone(), report: report.clone() },
            run: run::findings(recording),
            error_groups: error_groups(&facts),
            wanted_maps: maps.wanted,
        };
        Ok(Self {
            indexed,
            assets: assets.files,
            diagnostics: batch(LakeTable::Diagnostics, diagnostics),
            replay: batch(LakeTable::Replay, columns(&attempt, start, &replay)),
            snapshots: batch(LakeTable::Snapshots, columns(&attempt, start, &snapshots)),
        })
    }

    pub fn attempt(&self) -> &Attempt {
        &self.indexed.attempt
    }

    pub fn payload_bytes(&self) -> usize {
        self.indexed.payload_bytes
    }

    pub(crate) fn rows(&self, table: LakeTable) -> &RecordBatch {
        match table {
            LakeTable::Diagnostics => &self.diagnostics,
            LakeTable::Replay => &self.replay,
            LakeTable::Snapshots => &self.snapshots,
        }
    }
}

fn error_groups(rows: &[facts::Row<'_>]) -> BTreeMap<String, u64> {
    let mut groups = BTreeMap::new();
    for (row, group) in rows.iter().filter_map(|row| Some((row, row.logged.as_ref()?.error_group.as_ref()?))) {
        if groups.len() < MOST_ERROR_GROUPS {
            groups.entry(group.clone()).or_insert(row.event.at_ms as u64);
        }
    }
    groups
}

/// It goes by how recorders spell the start, which saves reading it. One that is missed only compresses less.
fn is_large_snapshot(event: &Event) -> bool {
    let text = event.data.as_bytes();
    text.len() >= LARGE_SNAPSHOT_BYTES
        && text[..SNAPSHOT_HEAD_BYTES].windows(SNAPSHOT_MARK.len()).any(|it| it == SNAPSHOT_MARK)
}

fn columns(attempt: &Attempt, start: Timestamp, events: &[&Event]) -> Vec<ArrayRef> {
    let repeated = |text: String| {
        let mut column = StringViewBuilder::with_capacity(events.len());
        column.try_append_value_n(text, events.len()).expect("an id is short");
        Arc::new(column.finish())
    };
    let micros = events.iter().map(|event| start.0 * 1000 + (event.at_ms * 1000.0).round() as i64);
    let bytes: usize = events.iter().map(|event| event.data.as_bytes().len()).sum();
    let mut payloads = StringViewBuilder::with_capacity(events.len()).with_fixed_block_size(bytes.max(1) as u32);
    events.iter().for_each(|event| payloads.append_value(event.data.as_str()));
    vec![
        repeated(attempt.project.to_string()),
        repeated(attempt.recording.to_string()),
        Arc::new(Int64Array::from_iter_values(events.iter().map(|event| i64::from(event.seq)))),
        Arc::new(Float64Array::from_iter_values(events.iter().map(|event| event.at_ms))),
        Arc::new(TimestampMicrosecondArray::from_iter_values(micros).with_timezone(schema::UTC)),
        Arc::new(StringViewArray::from_iter_values(events.iter().map(|event| event.kind.as_str()))),
        Arc::new(payloads.finish()),
    ]
}
