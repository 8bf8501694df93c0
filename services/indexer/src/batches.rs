//! Gathers recordings into batches, so that many share one file.

use std::{collections::BTreeMap, time::Duration};

use async_trait::async_trait;
use playhead_catalog::SessionCatalog;
use playhead_consumer::{ATTEMPTS_AT_ONCE, Failure, Stage, WORKING_COPIES};
use playhead_lake::{Error, Lake, Prepared};
use playhead_log::Sealed;
use playhead_model::{Attempt, AttemptId, DataKey, ProjectId, RecordingId, Rejection, limits::MIB};
use playhead_redact::Sanitized;
use playhead_runtime::{Handover, fail_point, is_idle};
use tokio::{
    sync::{mpsc, oneshot},
    task::JoinSet,
    time::{Instant, sleep_until},
};

/// A batch is written once it is this old or this large.
const BATCH_DELAY: Duration = Duration::from_millis(100);
const BATCH_BYTES: usize = 16 * MIB;
/// While nobody waits for any of its recordings. Larger files cost less to write, and far less to merge.
const UNAWAITED_DELAY: Duration = Duration::from_secs(1);
/// So much does not wait for more while no other recording is being worked on.
const WORTH_A_FILE_BYTES: usize = MIB;
const LOOK_INTERVAL: Duration = Duration::from_millis(10);
const WRITES_AT_ONCE: usize = 4;

const FAILED: Failure = Failure::Recording(Rejection::IndexerFailed);

/// Its sender waits for the outcome, and holds the recording's memory until then.
struct Waiting<T = Prepared> {
    prepared: T,
    attempt: Attempt,
    bytes: usize,
    is_unawaited: bool,
    outcome: oneshot::Sender<Result<(), Failure>>,
}

/// What has been gathered.
#[derive(Default)]
struct Load {
    recordings: usize,
    bytes: usize,
    is_awaited: bool,
}

pub struct Indexer {
    lake: Lake,
    sessions: SessionCatalog,
    from_sanitizer: Handover<AttemptId, Sanitized>,
    batches: mpsc::Sender<Waiting>,
}

impl Indexer {
    /// Its task ends once it is dropped.
    pub fn start(
        lake: Lake,
        sessions: SessionCatalog,
        from_sanitizer: Handover<AttemptId, Sanitized>,
        working_bytes: usize,
    ) -> Self {
        let (batches, receiver) = mpsc::channel(256);
        tokio::spawn(write_batches(lake.clone(), receiver, working_bytes / WORKING_COPIES));
        Self { lake, sessions, from_sanitizer, batches }
    }
}

#[async_trait]
impl Stage for Indexer {
    async fn process(&self, sealed: Sealed, key: DataKey) -> Result<(), Failure> {
        let is_unawaited = self.sessions.is_unawaited(sealed.attempt.recording).await?;
        let handed = self.from_sanitizer.take(sealed.attempt.id);
        let attempt = sealed.attempt;
        let open = move || {
            let sanitized = handed.map_or_else(|| sealed.open_clean(&key), |handed| Ok(handed.item));
            sanitized.inspect(|_| fail_point("indexer.opened"))
        };
        let prepared = self.lake.prepare(attempt, open).await.map_err(|error| failure_of(&error))??;
        let (outcome, written) = oneshot::channel();
        self.batches
            .send(Waiting { bytes: prepared.payload_bytes(), prepared, attempt, is_unawaited, outcome })
            .await
            .map_err(Failure::outage)?;
        written.await.map_err(Failure::outage)?
    }
}

/// The stage has memory for `room_bytes` of recordings.
async fn write_batches(lake: Lake, mut receiver: mpsc::Receiver<Waiting>, room_bytes: usize) {
    let mut writes = JoinSet::new();
    while let Some(first) = receiver.recv().await {
        for (project, batch) in gather(first, &mut receiver, room_bytes).await {
            while writes.len() >= WRITES_AT_ONCE {
                writes.join_next().await;
            }
            writes.spawn(write(lake.clone(), project, batch.into_values().collect()));
        }
    }
    writes.join_all().await;
}

/// A recording that is delivered twice stands once. The other sender is told to try again, and finds it indexed.
async fn gather<T>(
    first: Waiting<T>,
    receiver: &mut mpsc::Receiver<Waiting<T>>,
    room_bytes: usize,
) -> BTreeMap<ProjectId, BTreeMap<RecordingId, Waiting<T>>> {
    let (started, mut load) = (Instant::now(), Load::default());
    let (mut batches, mut next) = (BTreeMap::<_, BTreeMap<_, _>>::new(), Some(first));
    while let Some(waiting) = next {
        let attempt = waiting.attempt;
        load.add(&waiting);
        batches.entry(attempt.project).or_default().insert(attempt.recording, waiting);
        next = tokio::select! {
            biased;
            more = receiver.recv(), if load.bytes < BATCH_BYTES => more,
            () = load.until_due(started, room_bytes) => None,
        };
    }
    batches
}

impl Load {
    fn add<T>(&mut self, waiting: &Waiting<T>) {
        self.recordings += 1;
        self.bytes += waiting.bytes;
        self.is_awaited |= !waiting.is_unawaited;
    }

    async fn until_due(&self, started: Instant, room_bytes: usize) {
        let due = started + self.delay(room_bytes);
        let ends_when_idle = self.is_awaited && self.bytes >= WORTH_A_FILE_BYTES;
        while self.bytes < BATCH_BYTES && Instant::now() < due && !(ends_when_idle && is_idle()) {
            sleep_until(if ends_when_idle { due.min(Instant::now() + LOOK_INTERVAL) } else { due }).await;
        }
    }

    /// A batch that held much of the stage's memory, or of its places, would hold up the next one.
    fn delay(&self, room_bytes: usize) -> Duration {
        let leaves_room = self.bytes < room_bytes / 3 && self.recordings < ATTEMPTS_AT_ONCE / 3;
        if leaves_room && !self.is_awaited { UNAWAITED_DELAY } else { BATCH_DELAY }
    }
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
    matches!(error, Error::Parquet(_) | Error::Unfit | Error::Panicked(_))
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
    use playhead_model::Topic;

    use super::*;

    fn waiting(project: ProjectId, recording: RecordingId) -> Waiting<()> {
        let attempt = Attempt { id: AttemptId::generate(), topic: Topic::Clean, project, recording };
        Waiting { prepared: (), attempt, bytes: 2, is_unawaited: false, outcome: oneshot::channel().0 }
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
        let batches = gather(waiting(shop, twice), &mut receiver, MIB).await;
        assert_eq!((batches[&shop].len(), batches[&blog].len()), (2, 1));
    }

    #[test]
    fn a_batch_lingers_only_while_nobody_waits_for_it_and_it_leaves_room() {
        let delay_of = |unawaited: &[bool], room_bytes| {
            let (mut load, one) = (Load::default(), || waiting(ProjectId::generate(), RecordingId::generate()));
            unawaited.iter().for_each(|it| load.add(&Waiting { is_unawaited: *it, ..one() }));
            load.delay(room_bytes)
        };
        assert_eq!(delay_of(&[true, true], MIB), UNAWAITED_DELAY);
        assert_eq!(delay_of(&[true, false, true], MIB), BATCH_DELAY);
        assert_eq!(delay_of(&[true], 0), BATCH_DELAY);
        assert_eq!(delay_of(&[true; ATTEMPTS_AT_ONCE / 2], MIB), BATCH_DELAY);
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
