//! Takes each recording from the raw topic, through the redaction engine, to the clean topic. It does the same
//! for diagnostic archives and screenshots, on the object store.
//!
//! It never passes a recording through: if the engine fails, the recording is rejected.

mod archives;
mod pixels;
mod reredaction;

use std::{collections::BTreeSet, sync::Arc};

pub use archives::ArchiveSanitizer;
use async_trait::async_trait;
pub use pixels::PixelSanitizer;
use playhead_catalog::{Catalog, People, ThreadText};
use playhead_consumer::{Failure, Stage};
use playhead_log::{Log, Payload, Sealed};
use playhead_model::{Attempt, DataKey, ProjectId, RecordingId, RedactionCount, Rejection, Report, Topic};
use playhead_redact::{Engine, Surroundings};
use playhead_runtime::{compute, fail_point};
pub use reredaction::Reredactor;

const FAILED: Failure = Failure::Recording(Rejection::SanitizerFailed);
const UNREADABLE: Failure = Failure::Recording(Rejection::Unreadable);

pub struct Sanitizer {
    pub catalog: Catalog,
    pub log: Arc<dyn Log>,
}

#[async_trait]
impl Stage for Sanitizer {
    async fn process(&self, sealed: Sealed, key: DataKey) -> Result<(), Failure> {
        let raw = sealed.attempt;
        let engine = engine_of(&self.catalog, raw.project, None).await?;
        let thread = self.catalog.text_around(raw.recording).await?;
        let (mut content, catalog) = (thread.clone(), self.catalog.clone());
        let sanitized =
            compute(move || sanitize(&engine, &catalog, sealed, &key, &mut content).map(|it| (it, content))).await;
        let ((payload, report, people), content) = sanitized.map_err(|_| FAILED)??;
        store_thread(&self.catalog, &thread, &content).await?;
        // The commit destroys the raw key.
        let commit = |clean| async move {
            let committed = self.catalog.commit_sanitized(&raw, &clean, &people).await?;
            for RedactionCount { rule, count, .. } in report.counts.into_iter().filter(|_| committed) {
                metrics::counter!("playhead_redactions_total", "rule" => rule).increment(count.into());
            }
            Ok(committed)
        };
        write_clean("sanitizer", &self.catalog, &*self.log, raw.project, raw.recording, &payload, commit).await
    }
}

/// Appends a new clean attempt and commits it. Its key is destroyed unless `commit` gives true. `writer` starts the
/// names of the fail points.
async fn write_clean<F: Future<Output = playhead_catalog::Result<bool>>>(
    writer: &str,
    catalog: &Catalog,
    log: &dyn Log,
    project: ProjectId,
    recording: RecordingId,
    payload: &Payload,
    commit: impl FnOnce(Attempt) -> F,
) -> Result<(), Failure> {
    let (attempt, key) = catalog.begin_attempt(Topic::Clean, project, recording).await?;
    fail_point(&format!("{writer}.attempt-begun"));
    let append_and_commit = async {
        log.append(&payload.seal(attempt, key)).await.map_err(Failure::outage)?;
        fail_point(&format!("{writer}.frames-appended"));
        let committed = commit(attempt).await?;
        fail_point(&format!("{writer}.committed"));
        Ok(committed)
    };
    let committed: Result<bool, Failure> = append_and_commit.await;
    if !matches!(committed, Ok(true)) {
        catalog.abandon_attempt(&attempt).await?;
    }
    committed.map(drop)
}

/// A policy that this version cannot read is an outage: no recording may pass under a weaker one.
async fn engine_of(catalog: &Catalog, project: ProjectId, version: Option<u32>) -> Result<Engine, Failure> {
    Engine::of(&catalog.policy(project, version).await?.policy).map_err(Failure::outage)
}

fn of_vault(error: playhead_media::Error) -> Failure {
    match error {
        playhead_media::Error::Damaged(_) => UNREADABLE,
        playhead_media::Error::Catalog(error) => error.into(),
        error => Failure::outage(error),
    }
}

fn of_lake(error: playhead_lake::Error) -> Failure {
    if error.is_outage() { Failure::outage(error) } else { UNREADABLE }
}

/// A thread often has its recording's URL, with a secret in it that only the events reveal. This comes before the
/// recording's commit, after which the secret is known no more.
async fn store_thread(catalog: &Catalog, thread: &ThreadText, content: &ThreadText) -> Result<(), Failure> {
    let is_stored = content == thread || catalog.replace_thread_text(thread, content, None).await?;
    if is_stored { Ok(()) } else { Err(Failure::outage("the thread changed meanwhile")) }
}

fn sanitize(
    engine: &Engine,
    catalog: &Catalog,
    sealed: Sealed,
    key: &DataKey,
    text: &mut ThreadText,
) -> Result<(Payload, Report, People), Failure> {
    let (id, recording) = (sealed.attempt.recording, sealed.open_raw(key)?);
    drop(sealed);
    fail_point("sanitizer.opened");
    let mut names = BTreeSet::new();
    let sanitized = engine
        .sanitize_beside(
            recording,
            Surroundings { earlier: None, thread: Some(&mut text.thread.content), people: Some(&mut names) },
            &mut text.remarks,
            |_| {},
        )
        .map_err(|cause| {
            tracing::warn!(recording = %id, %cause, "cannot sanitize");
            FAILED
        })?;
    Ok((Payload::clean(&sanitized), sanitized.report().clone(), catalog.people(text.thread.id, &names)))
}
