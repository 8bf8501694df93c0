//! Gathers recordings into batches, so that many share one file.

use std::{collections::BTreeMap, time::Duration};

use async_trait::async_trait;
use playhead_consumer::{Failure, Stage};
use playhead_lake::{Error, Lake, Prepared};
use playhead_log::Sealed;
use playhead_model::{DataKey, ProjectId, RecordingId, Rejection, limits::MIB};
use playhead_runtime::{compute, fail_point};
use tokio::{
    sync::{mpsc, oneshot},
    task::JoinSet,
    time::{Instant, timeout_at},
};

/// A batch is written once it is this old or this large.
const BATCH_DELAY: Duration = Duration::from_millis(100);
const BATCH_BYTES: usize = 16 * MIB;
const WRITES_AT_ONCE: usize = 4;

const FAILED: Failure = Failure::Recording(Rejection::IndexerFailed);

/// Its sender waits for the outcome, and holds the recording's memory until then.
struct Waiting {
    prepared: Prepared,
    outcome: oneshot::Sender<Result<(), Failure>>,
}

pub struct Indexer(mpsc::Sender<Waiting>);

impl Indexer {
    /// Its task ends once it is dropped.
    pub fn start(lake: Lake) -> Self {
        let (sender, receiver) = mpsc::channel(256);
        tokio::spawn(write_batches(lake, receiver));
        Self(sender)
    }
}

#[async_trait]
impl Stage for Indexer {
    async fn process(&self, sealed: Sealed, key: DataKey) -> Result<(), Failure> {
        let prepare = move || {
            let sanitized = sealed.open_clean(&key)?;
            fail_point("indexer.opened");
            Prepared::new(sealed.attempt, &sanitized).map_err(|_| FAILED)
        };
        let prepared = compute(prepare).await.map_err(|_| FAILED)??;
        let (outcome, written) = oneshot::channel();
        self.0.send(Waiting { prepared, outcome }).await.map_err(Failure::outage)?;
        written.await.map_err(Failure::outage)?
    }
}

async fn write_batches(lake: Lake, mut receiver: mpsc::Receiver<Waiting>) {
    let mut writes = JoinSet::new();
    while let Some(first) = receiver.recv().await {
        for (project, batch) in gather(first, &mut receiver).await {
            while writes.len() >= WRITES_AT_ONCE {
                writes.join_next().await;
            }
            writes.spawn(write(lake.clone(), project, batch.into_values().collect()));
        }
    }
    writes.join_all().await;
}

/// A recording that is delivered twice stands once. The other sender is told to try again, and finds it indexed.
async fn gather(
    first: Waiting,
    receiver: &mut mpsc::Receiver<Waiting>,
) -> BTreeMap<ProjectId, BTreeMap<RecordingId, Waiting>> {
    let deadline = Instant::now() + BATCH_DELAY;
    let (mut batches, mut bytes, mut next) = (BTreeMap::<_, BTreeMap<_, _>>::new(), 0, Some(first));
    while let Some(waiting) = next {
        let attempt = *waiting.prepared.attempt();
        bytes += waiting.prepared.payload_bytes();
        batches.entry(attempt.project).or_default().insert(attempt.recording, waiting);
        next = if bytes < BATCH_BYTES { timeout_at(deadline, receiver.recv()).await.ok().flatten() } else { None };
    }
    batches
}

async fn write(lake: Lake, project: ProjectId, batch: Vec<Waiting>) {
    let (prepared, senders): (Vec<_>, Vec<_>) = batch.into_iter().map(|it| (it.prepared, it.outcome)).unzip();
    let together = lake.write(project, &prepared).await;
    fail_point("indexer.committed");
    for (one, sender) in prepared.chunks(1).zip(senders) {
        let outcome = match &together {
            Ok(_) => Ok(()),
            // One bad recording must not take its batch along.
            Err(error) if is_of_content(error) => {
                lake.write(project, one).await.map(drop).map_err(|error| failure_of(&error))
            }
            Err(error) => Err(failure_of(error)),
        };
        // Nobody listens if the partition has moved to another process.
        let _ = sender.send(outcome);
    }
}

fn is_of_content(error: &Error) -> bool {
    matches!(error, Error::Parquet(_) | Error::Panicked(_))
}

fn failure_of(error: &Error) -> Failure {
    match error {
        Error::Catalog(corrupt @ playhead_catalog::Error::Corrupt(_)) => Failure::Corruption(corrupt.to_string()),
        error if is_of_content(error) => FAILED,
        error => Failure::outage(error),
    }
}

#[cfg(test)]
mod tests {
    use playhead_model::{Attempt, AttemptId, Recording, Topic, limits::RecordingLimits};
    use playhead_redact::Engine;
    use serde_json::json;

    use super::*;

    fn waiting(project: ProjectId, recording: RecordingId) -> Waiting {
        let upload = json!({"schemaVersion": 1, "id": recording, "startedAt": "2026-12-01T10:00:00Z", "durationMs": 0,
        "mode": "session", "url": "https://shop.test/", "environment": {}, "coverage": [], "events": [],
        "privacy": {"maskText": false, "maskInputs": true, "networkBodies": false}});
        let upload = Recording::parse(&upload.to_string().into(), RecordingLimits::IMPORT).unwrap();
        let attempt = Attempt { id: AttemptId::generate(), topic: Topic::Clean, project, recording };
        let prepared = Prepared::new(attempt, &Engine::default().sanitize(upload).unwrap()).unwrap();
        Waiting { prepared, outcome: oneshot::channel().0 }
    }

    #[tokio::test]
    async fn a_batch_holds_one_project_and_each_recording_once() {
        let [shop, blog] = [ProjectId::generate(), ProjectId::generate()];
        let [twice, second, third] = [(); 3].map(|()| RecordingId::generate());
        let (sender, mut receiver) = mpsc::channel(3);
        for (project, recording) in [(shop, twice), (shop, second), (blog, third)] {
            assert!(sender.send(waiting(project, recording)).await.is_ok());
        }
        drop(sender);
        let batches = gather(waiting(shop, twice), &mut receiver).await;
        assert_eq!((batches[&shop].len(), batches[&blog].len()), (2, 1));
    }

    #[test]
    fn a_corrupt_catalog_is_no_outage_and_rejects_nothing() {
        assert!(matches!(
            failure_of(&playhead_catalog::Error::Corrupt("a page".into()).into()),
            Failure::Corruption(_)
        ));
        assert!(matches!(failure_of(&playhead_catalog::Error::UnknownMasterKeys.into()), Failure::Outage(_)));
    }
}
