//! Runs an applied policy over the threads and recordings that have passed only an earlier one, or older detectors.

use std::{collections::BTreeSet, sync::Arc};

use futures::{StreamExt, stream};
use playhead_catalog::{Catalog, People, RecordingRow, ThreadRow, ThreadText};
use playhead_consumer::{Failure, WORKING_COPIES};
use playhead_lake::Lake;
use playhead_log::{Log, Payload};
use playhead_model::{Recording, Report};
use playhead_redact::{Engine, Screen, Surroundings};
use playhead_runtime::{Budget, compute};

use crate::{FAILED, engine_of, of_lake, store_thread, write_clean};

/// Also bounds how far this runs ahead of the indexer.
const ROUND: usize = 64;
/// Few, so that new uploads keep most of the processor.
const AT_ONCE: usize = 2;

pub struct Reredactor {
    pub catalog: Catalog,
    pub log: Arc<dyn Log>,
    pub lake: Lake,
    pub memory: Budget,
}

enum Outcome {
    Unchanged(Report),
    Changed { payload: Payload, people: People, shows_less: bool },
}

impl Reredactor {
    /// Returns once nothing waits. It is safe to cancel.
    pub async fn catch_up(&self) -> Result<(), Failure> {
        while self.round().await? {}
        Ok(())
    }

    /// Says whether there was work.
    async fn round(&self) -> Result<bool, Failure> {
        let backlog = self.catalog.backlog(ROUND).await?;
        let has_work = !backlog.threads.is_empty() || !backlog.recordings.is_empty();
        let mut outcome = Ok(has_work);
        for (thread, version) in backlog.threads {
            outcome = self.thread(thread, version).await.and(outcome);
        }
        let mut recordings = stream::iter(backlog.recordings)
            .map(|(row, version)| self.recording_or_note(row, version))
            .buffer_unordered(AT_ONCE);
        while let Some(one) = recordings.next().await {
            outcome = one.and(outcome);
        }
        outcome
    }

    /// A thread that has changed meanwhile comes again in the next round.
    async fn thread(&self, thread: ThreadRow, version: u32) -> Result<(), Failure> {
        let engine = engine_of(&self.catalog, thread.project_id, Some(version)).await?;
        let old = self.catalog.text_of(thread).await?;
        let mut new = old.clone();
        let sanitize = move || engine.sanitize_discussion(&mut new.thread.content, &mut new.remarks, &[]).map(|()| new);
        let new = compute(sanitize).await.map_err(|_| FAILED)?.map_err(|_| FAILED)?;
        Ok(self.catalog.replace_thread_text(&old, &new, Some(version)).await.map(drop)?)
    }

    async fn recording_or_note(&self, row: RecordingRow, version: u32) -> Result<(), Failure> {
        match self.recording(&row, version).await {
            Err(Failure::Recording(reason)) => {
                tracing::warn!(recording = %row.id, %reason, "cannot redact a recording again");
                Ok(self.catalog.note_apply_failed(&row).await?)
            }
            outcome => outcome,
        }
    }

    async fn recording(&self, row: &RecordingRow, version: u32) -> Result<(), Failure> {
        let _memory = self.memory.reserve(row.payload_bytes * WORKING_COPIES).await;
        let engine = engine_of(&self.catalog, row.project_id, Some(version)).await?;
        let (recording, earlier) = self.lake.recording(row).await.map_err(of_lake)?;
        let thread = self.catalog.text_around(row.id).await?;
        let (mut content, catalog) = (thread.clone(), self.catalog.clone());
        let redacted =
            compute(move || redact(&engine, &catalog, &recording, &earlier, &mut content).map(|it| (it, content)))
                .await;
        let (outcome, content) = redacted.map_err(|_| FAILED)??;
        store_thread(&self.catalog, &thread, &content).await?;
        match outcome {
            Outcome::Unchanged(report) => Ok(self.catalog.commit_unchanged(row, &report).await?),
            Outcome::Changed { payload, people, shows_less } => {
                let people = &people;
                let commit =
                    |next| async move { self.catalog.commit_replacement(row, &next, people, shows_less).await };
                write_clean("reredaction", &self.catalog, &*self.log, row.project_id, row.id, &payload, commit).await
            }
        }
    }
}

fn redact(
    engine: &Engine,
    catalog: &Catalog,
    recording: &Recording,
    earlier: &Report,
    text: &mut ThreadText,
) -> Result<Outcome, Failure> {
    let mut names = BTreeSet::new();
    let sanitized = engine
        .sanitize_beside(
            recording.clone(),
            Surroundings { earlier: Some(earlier), thread: Some(&mut text.thread.content), people: Some(&mut names) },
            &mut text.remarks,
            |_| {},
        )
        .map_err(|_| FAILED)?;
    Ok(match sanitized.recording() == recording {
        true => Outcome::Unchanged(sanitized.report().clone()),
        false => Outcome::Changed {
            payload: Payload::clean(&sanitized),
            people: catalog.people(text.thread.id, &names),
            shows_less: Screen::of(sanitized.recording(), sanitized.report())
                .shows_less_than(&Screen::of(recording, earlier)),
        },
    })
}
