//! Gives indexed recordings new rows. Their old ones count until the new ones are live.

use std::collections::BTreeMap;

use playhead_catalog::{RebuiltFrom, RecordingRow, Refusal};
use playhead_model::{Attempt, ProjectId, RecordingId, Topic, limits::MIB};
use playhead_runtime::Budget;

use crate::{Error, Lake, Prepared, Result, schema};

const BATCH_BYTES: usize = 16 * MIB;
const BATCH_RECORDINGS: usize = 500;
const FILES_PER_UPGRADE: usize = 32;
/// Reading, deriving and encoding hold about this many copies of a batch.
const COPIES: usize = 4;

/// Gathers recordings, and writes them a batch at a time.
pub struct Rebuild {
    lake: Lake,
    source: RebuiltFrom,
    waiting: BTreeMap<ProjectId, BTreeMap<RecordingId, Prepared>>,
    bytes: usize,
    done: usize,
}

impl Rebuild {
    /// What it needs once a recording of this size is added.
    pub fn memory_with(&self, payload_bytes: usize) -> usize {
        COPIES * (self.bytes + payload_bytes)
    }

    pub async fn add(&mut self, prepared: Prepared) -> Result<()> {
        self.bytes += prepared.payload_bytes();
        let batch = self.waiting.entry(prepared.attempt().project).or_default();
        batch.insert(prepared.attempt().recording, prepared);
        if batch.len() >= BATCH_RECORDINGS || self.bytes >= BATCH_BYTES { self.flush().await } else { Ok(()) }
    }

    /// Gives how many were rebuilt. One that was erased or replaced meanwhile is not.
    pub async fn finish(mut self) -> Result<usize> {
        self.flush().await.map(|()| self.done)
    }

    async fn flush(&mut self) -> Result<()> {
        self.bytes = 0;
        while let Some((project, batch)) = self.waiting.pop_first() {
            let batch: Vec<_> = batch.into_values().collect();
            if self.lake.store_batch(project, &batch, Some(self.source)).await? {
                self.done += batch.len();
                continue;
            }
            for one in batch.chunks(1) {
                self.done += usize::from(self.lake.store_batch(project, one, Some(self.source)).await?);
            }
        }
        Ok(())
    }
}

impl Lake {
    pub fn rebuild(&self, source: RebuiltFrom) -> Rebuild {
        if source == RebuiltFrom::Log {
            self.shared.check_again();
        }
        Rebuild { lake: self.clone(), source, waiting: BTreeMap::new(), bytes: 0, done: 0 }
    }

    pub async fn has_outdated_files(&self) -> Result<bool> {
        Ok(!self.files.outdated_files(schema::VERSION).await?.is_empty())
    }

    /// Brings what an earlier version stored to the current schema. A recording that cannot be read holds up no other.
    pub async fn upgrade(&self, memory: &Budget) -> Result<()> {
        let mut outcome = Ok(());
        for files in self.files.outdated_files(schema::VERSION).await?.chunks(FILES_PER_UPGRADE) {
            let unreadable = self.rebuild_from_lake(self.files.recordings_in(files).await?, memory).await?;
            outcome = unreadable.into_iter().next_back().map_or(outcome, |(_, error)| Err(error));
        }
        outcome
    }

    /// Gives those that cannot be read.
    pub(crate) async fn rebuild_from_lake(
        &self,
        rows: Vec<RecordingRow>,
        memory: &Budget,
    ) -> Result<Vec<(RecordingId, Error)>> {
        let (mut rebuild, mut held, mut unreadable) = (self.rebuild(RebuiltFrom::Lake), None, Vec::new());
        for row in rows {
            drop(held.take());
            held = Some(memory.reserve(rebuild.memory_with(row.payload_bytes)).await);
            match self.prepare_again(&row).await {
                Ok(prepared) => rebuild.add(prepared).await?,
                Err(Error::Catalog(playhead_catalog::Error::Refused(Refusal::NotFound(_)))) => {}
                Err(error) if error.is_outage() => return Err(error),
                Err(error) => unreadable.push((row.id, error)),
            }
        }
        rebuild.finish().await.map(|_| unreadable)
    }

    /// Whether every event of the recording can be read.
    pub async fn holds(&self, row: &RecordingRow) -> Result<bool> {
        match self.recording(row).await {
            Err(error) if !error.is_outage() => Ok(false),
            outcome => outcome.map(|_| true),
        }
    }

    /// If the read met a later attempt, the commit is refused.
    async fn prepare_again(&self, row: &RecordingRow) -> Result<Prepared> {
        let attempt = Attempt { id: row.attempt_id, topic: Topic::Clean, project: row.project_id, recording: row.id };
        self.prepare_stored(attempt, self.recording(row).await?).await
    }
}
