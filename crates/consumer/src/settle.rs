//! Takes one whole attempt to its end: processed, rejected, or found not to count.

use std::{sync::Arc, time::Instant};

use playhead_catalog::AttemptStatus;
use playhead_model::{DataKey, Recording};
use playhead_runtime::Backoff;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tracing::Instrument;

use crate::{Consumer, Failure, Stage, Stall, assembly::Assembly};

/// Opening, changing and encoding a recording holds about this many copies of it at once.
pub const WORKING_COPIES: usize = 4;

pub fn memory_of(recording: &Recording) -> usize {
    recording.payload_bytes() + size_of_val(&*recording.events)
}

pub(crate) enum End {
    /// As the catalog says.
    Settled,
    LeftForNewer,
}

/// `slot` keeps the reader from running ahead.
pub(crate) async fn settle(
    consumer: &Consumer,
    stage: &dyn Stage,
    mut assembly: Assembly,
    slot: OwnedSemaphorePermit,
) -> End {
    let attempt = assembly.attempt;
    let slots: Arc<Semaphore> = slot.semaphore().clone();
    let mut slot = Some(slot);
    let mut changes = consumer.recordings.watch(attempt.recording);
    let mut backoff = Backoff::default();
    let mut was_processed = false;
    let mut failing = None;
    loop {
        let outcome = match consumer.pipeline.attempt_status(&attempt).await {
            Ok(AttemptStatus::Settled) => return End::Settled,
            Ok(AttemptStatus::Writing) => {
                // Its writer may have died, and that must not hold up the attempts behind it.
                (slot, failing) = (None, None);
                changes.next().await;
                continue;
            }
            Ok(AttemptStatus::Ready(_)) if was_processed => Err(Failure::outage("another writer came between")),
            Ok(AttemptStatus::Ready(key)) => {
                if slot.is_none() {
                    slot = slots.clone().acquire_owned().await.ok();
                }
                process(consumer, stage, &mut assembly, key).await
            }
            Err(error) => Err(error.into()),
        };
        let outcome = match outcome {
            Err(Failure::Recording(reason)) => {
                consumer.pipeline.reject(&attempt, reason).await.map(drop).map_err(Failure::from)
            }
            outcome => outcome,
        };
        was_processed = outcome.is_ok();
        let stage = attempt.topic.consumer();
        match outcome {
            Ok(()) => consumer.health.note_success(),
            Err(Failure::NewerVersion) => return End::LeftForNewer,
            Err(Failure::Corruption(cause)) => {
                tracing::error!(stage, recording = %attempt.recording, %cause, "leaving a recording as it is");
                let _lasts = consumer.health.begin(Stall::Corrupt);
                // It keeps its slot, so the reader stops before such attempts fill the memory.
                return std::future::pending().await;
            }
            Err(cause) => {
                failing.get_or_insert_with(|| consumer.health.begin(Stall::Failing));
                metrics::counter!("playhead_stage_retries_total", "stage" => stage).increment(1);
                tracing::warn!(stage, recording = %attempt.recording, %cause, "trying again");
                backoff.wait().await;
            }
        }
    }
}

async fn process(consumer: &Consumer, stage: &dyn Stage, assembly: &mut Assembly, key: DataKey) -> Result<(), Failure> {
    let _memory = consumer.working_memory.reserve(assembly.plain_bytes.saturating_mul(WORKING_COPIES)).await;
    let sealed = assembly.load().await.map_err(Failure::outage)?;
    let started = Instant::now();
    let name = sealed.attempt.topic.consumer();
    let recording = sealed.attempt.recording;
    let span = tracing::debug_span!(parent: None, "stage", otel.name = name, %recording);
    stage.process(sealed, key).instrument(span).await?;
    metrics::histogram!("playhead_stage_seconds", "stage" => name).record(started.elapsed());
    Ok(())
}
