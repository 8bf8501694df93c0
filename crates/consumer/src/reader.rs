//! Reads the topic, starts a task for each whole attempt, and commits behind them.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use playhead_catalog::AttemptStatus;
use playhead_log::{Delivery, Frame, Offset, Partition, Subscription, Unreadable};
use playhead_model::AttemptId;
use playhead_runtime::{fail_point, has_planted_bug};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    task::JoinSet,
    time::{MissedTickBehavior, timeout},
};
use tokio_util::sync::CancellationToken;

use crate::{
    Consumer, Stage,
    assembly::Assembly,
    health::{Stall, Trouble},
    newer::AwaitingNewer,
    offsets::{Offsets, Position},
    settle::{End, settle},
};

pub const ATTEMPTS_AT_ONCE: usize = 128;
const COMMIT_INTERVAL: Duration = Duration::from_millis(500);
/// An attempt whose frames have stopped for this long is looked up.
const SILENCE: Duration = Duration::from_secs(2);
/// A reader that has got nothing for this long asks the log whether there is anything.
const IDLENESS: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Log(#[from] playhead_log::Error),
    #[error("cannot spill frames to disk: {0}")]
    Spill(#[from] std::io::Error),
    #[error("a task panicked")]
    Task,
}

/// What was read since the partitions were last dealt. Dropping it cancels its tasks.
#[derive(Default)]
struct Reading {
    offsets: Offsets,
    partial: HashMap<AttemptId, Partial>,
    tasks: JoinSet<(Position, End)>,
    newer: AwaitingNewer,
}

struct Partial {
    assembly: Assembly,
    /// Where the partition ended once the attempt was known to be committed. All its frames lie below.
    ends_by: Option<Offset>,
}

/// `unread` is kept for as long as the log has records that do not arrive.
pub(crate) async fn read(
    consumer: &Arc<Consumer>,
    stage: &Arc<dyn Stage>,
    stop: &CancellationToken,
    unread: &mut Option<Trouble>,
) -> Result<(), Error> {
    let mut subscription = consumer.log.subscribe(consumer.topic).await?;
    let slots = Arc::new(Semaphore::new(ATTEMPTS_AT_ONCE));
    let mut reading = Reading::default();
    let mut tick = tokio::time::interval(COMMIT_INTERVAL);
    tick.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut idle_since = Instant::now();
    loop {
        let next = async { (slots.clone().acquire_owned().await, subscription.next().await) };
        tokio::select! {
            (Ok(slot), delivery) = next => match delivery? {
                Delivery::Record { partition, offset, bytes } => {
                    (idle_since, *unread) = (Instant::now(), None);
                    if let Some(assembly) = reading.take(consumer, Position { partition, offset }, &bytes).await? {
                        reading.start(consumer.clone(), stage.clone(), assembly, slot);
                    }
                }
                Delivery::Restart => reading = Reading::default(),
            },
            _ = tick.tick() => {
                reading.drop_unfinishable(consumer).await;
                reading.newer.release_if_settled(&mut reading.offsets, consumer).await;
                reading.commit(consumer, &mut *subscription).await?;
                if idle_since.elapsed() > IDLENESS && slots.available_permits() > 0 {
                    match reading.misses_records(consumer, subscription.partitions()).await {
                        true => _ = unread.get_or_insert_with(|| consumer.health.begin(Stall::Unread)),
                        false => *unread = None,
                    }
                    idle_since = Instant::now();
                }
            }
            () = stop.cancelled() => return reading.commit(consumer, &mut *subscription).await,
        }
    }
}

impl Reading {
    /// Gives the attempt that this record makes whole.
    async fn take(&mut self, consumer: &Consumer, position: Position, bytes: &[u8]) -> Result<Option<Assembly>, Error> {
        self.offsets.saw(position);
        let frame = match Frame::decode(consumer.topic, bytes) {
            Ok(frame) => frame,
            Err(Unreadable::Newer) => {
                self.newer.hold(position, &mut self.offsets, consumer);
                return Ok(None);
            }
            Err(cause) => {
                tracing::warn!(topic = %consumer.topic, position.partition, position.offset, %cause, "skipped a record");
                return Ok(None);
            }
        };
        let id = frame.attempt.id;
        if frame.index == 0 && !self.partial.contains_key(&id) {
            self.offsets.hold(position);
            self.partial.insert(id, Partial { assembly: Assembly::new(&frame, position), ends_by: None });
        }
        // An attempt that began below the committed offset is settled.
        let Some(partial) = self.partial.get_mut(&id) else { return Ok(None) };
        partial.assembly.add(frame, consumer).await?;
        Ok(if partial.assembly.is_whole() { self.partial.remove(&id).map(|partial| partial.assembly) } else { None })
    }

    fn start(
        &mut self,
        consumer: Arc<Consumer>,
        stage: Arc<dyn Stage>,
        assembly: Assembly,
        slot: OwnedSemaphorePermit,
    ) {
        if has_planted_bug("offset-before-effect") {
            self.offsets.release(assembly.start);
        }
        self.tasks.spawn(async move { (assembly.start, settle(&consumer, &*stage, assembly, slot).await) });
    }

    /// A log that does not answer at all is the readiness probe's to report.
    async fn misses_records(&self, consumer: &Consumer, own: Option<Vec<Partition>>) -> bool {
        let Some(own) = own else { return true };
        let Ok(Ok(progress)) = timeout(SILENCE, consumer.log.progress(consumer.topic)).await else { return false };
        let mut of_own = progress.iter().filter(|(partition, _)| own.contains(partition));
        of_own.any(|(partition, it)| it.committed < it.end && !self.offsets.has_read_to(*partition, it.end))
    }

    /// Lets go of attempts whose other frames will never come. If one of them counts, the loss is found
    /// once the offset has passed it.
    async fn drop_unfinishable(&mut self, consumer: &Consumer) {
        let mut unfinishable = Vec::new();
        for (id, partial) in &mut self.partial {
            let Assembly { attempt, start, last_frame_at, .. } = &mut partial.assembly;
            if last_frame_at.elapsed() < SILENCE {
                continue;
            }
            *last_frame_at = Instant::now();
            let Ok(status) = consumer.pipeline.attempt_status(attempt).await else { break };
            if matches!(status, AttemptStatus::Ready(_)) && partial.ends_by.is_none() {
                let Ok(progress) = consumer.log.progress(consumer.topic).await else { break };
                partial.ends_by = progress.get(&start.partition).map(|progress| progress.end);
            }
            let was_passed = partial.ends_by.is_some_and(|end| self.offsets.has_read_to(start.partition, end));
            if status == AttemptStatus::Settled || was_passed {
                unfinishable.push((*id, *start));
            }
        }
        for (id, start) in unfinishable {
            self.partial.remove(&id);
            self.offsets.release(start);
        }
    }

    async fn commit(&mut self, consumer: &Consumer, subscription: &mut dyn Subscription) -> Result<(), Error> {
        let any_settled = self.release_settled(consumer)?;
        let offsets = self.offsets.to_commit();
        if offsets.is_empty() {
            return Ok(());
        }
        match subscription.commit(&offsets).await {
            Ok(()) => self.offsets.were_committed(&offsets),
            Err(error) => tracing::warn!(topic = %consumer.topic, %error, "cannot commit offsets; trying again"),
        }
        if any_settled {
            fail_point(&format!("{}.offset-committed", consumer.topic.consumer()));
        }
        Ok(())
    }

    /// Says whether any task had ended.
    fn release_settled(&mut self, consumer: &Consumer) -> Result<bool, Error> {
        let running = self.tasks.len();
        while let Some(ended) = self.tasks.try_join_next() {
            match ended.map_err(|_| Error::Task)? {
                (start, End::Settled) => self.offsets.release(start),
                (start, End::LeftForNewer) => self.newer.hold(start, &mut self.offsets, consumer),
            }
        }
        Ok(self.tasks.len() < running)
    }
}
