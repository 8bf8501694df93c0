//! Reads the segments topic, starts a task for each session that is due, and commits behind them.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use playhead_consumer::{Failure, Stall, Trouble};
use playhead_log::{Delivery, Offset, Partition, Progress, SegmentFrame, Subscription, Unreadable};
use playhead_model::{ThreadId, Timestamp, Topic};
use playhead_runtime::{Spool, fail_point, has_planted_bug};
use tokio::{
    task::JoinSet,
    time::{Instant, MissedTickBehavior, timeout},
};
use tokio_util::sync::CancellationToken;

use crate::{
    Assembler,
    open::{Job, Lane, turn_among},
};

/// Each tick looks at every open tab.
const TICK: Duration = Duration::from_secs(1);
/// A cut spends most of its time waiting for the disk and the catalog.
const JOBS_AT_ONCE: usize = 16;
/// Somebody waits for a flush, so it does not queue behind the cuts that are merely due.
const JOBS_WITH_FLUSHES: usize = 24;
const SPOOLS: usize = 16;
const PROBE_INTERVAL: Duration = Duration::from_secs(3);
const PROBE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Log(#[from] playhead_log::Error),
    #[error("cannot keep segments on disk: {0}")]
    Spool(#[from] std::io::Error),
    #[error("a task panicked")]
    Task,
}

/// Where the partitions ended at a time.
type Probe = (Timestamp, Option<BTreeMap<Partition, Progress>>);

/// What was read since the partitions were last dealt. Dropping it cancels its tasks.
struct Reading {
    assembler: Arc<Assembler>,
    /// Of the frames of open tabs, still sealed. Tabs whose turns come at about the same time share one.
    spools: [Spool; SPOOLS],
    lanes: BTreeMap<Partition, Lane>,
    committed: BTreeMap<Partition, Offset>,
    /// Each with whether somebody waits for it. Those come first.
    queue: VecDeque<(Partition, ThreadId, bool)>,
    tasks: JoinSet<(Partition, Job, Result<(), Failure>)>,
    failing: Option<Trouble>,
    awaiting_newer: Option<Trouble>,
}

/// `unread` is kept for as long as the log has records that do not arrive.
pub(crate) async fn read(
    assembler: &Arc<Assembler>,
    stop: &CancellationToken,
    unread: &mut Option<Trouble>,
) -> Result<(), Error> {
    let mut subscription = assembler.producer.log.subscribe(Topic::Segments).await?;
    let mut reading = Reading::new(assembler);
    let mut tick = tokio::time::interval(TICK);
    tick.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let (mut probes, mut read_at) = (JoinSet::new(), Instant::now());
    loop {
        if probes.is_empty() {
            probes.spawn(probe(assembler.clone()));
        }
        tokio::select! {
            delivery = subscription.next(), if !reading.is_full() => match delivery? {
                Delivery::Record { partition, offset, bytes } => {
                    (read_at, *unread) = (Instant::now(), None);
                    reading.take(partition, offset, &bytes)?;
                }
                Delivery::Restart => reading = Reading::new(assembler),
            },
            Some(ended) = reading.tasks.join_next() => reading.finish(ended.map_err(|_| Error::Task)?),
            Some(probe) = probes.join_next() => {
                let lacks_records = reading.catch_up_with(probe.map_err(|_| Error::Task)?, subscription.partitions());
                match lacks_records && read_at.elapsed() > PROBE_INTERVAL && !reading.is_full() {
                    true => _ = unread.get_or_insert_with(|| assembler.health.begin(Stall::Unread)),
                    false => *unread = None,
                }
            }
            _ = tick.tick() => {
                reading.plan();
                reading.commit(&mut *subscription).await;
            }
            () = stop.cancelled() => {
                reading.commit(&mut *subscription).await;
                return Ok(());
            }
        }
        reading.start_jobs();
    }
}

async fn probe(assembler: Arc<Assembler>) -> Probe {
    tokio::time::sleep(PROBE_INTERVAL).await;
    let now = assembler.clock.now();
    (now, timeout(PROBE_TIMEOUT, assembler.producer.log.progress(Topic::Segments)).await.ok().and_then(Result::ok))
}

impl Reading {
    fn new(assembler: &Arc<Assembler>) -> Self {
        let (lanes, committed, queue, tasks, failing, awaiting_newer) = Default::default();
        let spools = std::array::from_fn(|_| Spool::new(assembler.spool_folder.clone()));
        Self { assembler: assembler.clone(), spools, lanes, committed, queue, tasks, failing, awaiting_newer }
    }

    fn bytes(&self) -> usize {
        self.lanes.values().map(Lane::bytes).sum()
    }

    fn is_full(&self) -> bool {
        self.bytes() >= self.assembler.waiting_bytes
    }

    fn hurries(&self) -> bool {
        self.bytes() >= self.assembler.waiting_bytes / 8 * 7
    }

    fn take(&mut self, partition: Partition, offset: Offset, bytes: &[u8]) -> Result<(), Error> {
        let lane = self.lanes.entry(partition).or_default();
        match SegmentFrame::decode(bytes) {
            Ok(SegmentFrame::Part { heading, part, parts, .. }) => {
                let spooled = self.spools[turn_among(SPOOLS, heading.tab)].put(bytes)?;
                if lane.add(&heading, (part, parts), offset, spooled) {
                    self.queue.push_back((partition, heading.session, false));
                }
            }
            Ok(SegmentFrame::Flush { session, number }) => {
                lane.ask_flush(session, number, offset);
                self.queue.push_front((partition, session, true));
            }
            Err(Unreadable::Newer) => {
                lane.newer.get_or_insert(offset);
                self.awaiting_newer.get_or_insert_with(|| {
                    tracing::warn!(partition, offset, "leaving a segment for a newer version of Playhead");
                    self.assembler.health.begin(Stall::NewerVersion)
                });
            }
            Err(cause) => {
                metrics::counter!("playhead_lost_segments_total").increment(1);
                tracing::warn!(partition, offset, %cause, "skipped a record of the segments topic");
            }
        }
        lane.next = offset + 1;
        Ok(())
    }

    /// A partition that has been read to its end is as late as the clock. True if one of its own has not.
    fn catch_up_with(&mut self, (time, progress): Probe, own: Option<Vec<Partition>>) -> bool {
        let Some(own) = own else { return true };
        let mut lacks_records = false;
        for (partition, Progress { committed, end, .. }) in progress.into_iter().flatten() {
            match self.lanes.get_mut(&partition).filter(|lane| lane.next >= end) {
                Some(lane) => lane.time = lane.time.max(time),
                None => lacks_records |= committed < end && own.contains(&partition),
            }
        }
        lacks_records
    }

    fn plan(&mut self) {
        let (now, hurries) = (self.assembler.clock.now(), self.hurries());
        let due = self.lanes.iter().flat_map(|(partition, lane)| lane.due(now, hurries).map(|due| (*partition, due)));
        let mut due: Vec<_> = due.collect();
        due.sort_unstable_by_key(|(_, (_, is_awaited, oldest))| (!is_awaited, *oldest));
        self.queue =
            due.into_iter().map(|(partition, (session, is_awaited, _))| (partition, session, is_awaited)).collect();

        if !self.lanes.values().any(Lane::has_failures) {
            self.failing = None;
        }
        let open = || self.lanes.values().flat_map(Lane::open_since);
        metrics::gauge!("playhead_open_tabs").set(open().count() as f64);
        let truly_due = || self.lanes.values().map(|lane| lane.due(now, false).count()).sum();
        let due = if hurries { truly_due() } else { self.queue.len() };
        metrics::gauge!("playhead_due_sessions").set(due as f64);
        metrics::gauge!("playhead_oldest_uncut_seconds").set(open().min().map(|at| now.since(at)).unwrap_or_default());
    }

    fn start_jobs(&mut self) {
        let room = |is_awaited: bool| if is_awaited { JOBS_WITH_FLUSHES } else { JOBS_AT_ONCE };
        while let Some((partition, session, _)) = self.queue.pop_front_if(|it| self.tasks.len() < room(it.2)) {
            let (now, hurries) = (self.assembler.clock.now(), self.hurries());
            let Some(mut job) = self.lanes.get_mut(&partition).and_then(|lane| lane.start(session, now, hurries))
            else {
                continue;
            };
            let assembler = self.assembler.clone();
            self.tasks.spawn(async move {
                let outcome = assembler.cut(&mut job).await;
                (partition, job, outcome)
            });
        }
    }

    fn finish(&mut self, (partition, job, outcome): (Partition, Job, Result<(), Failure>)) {
        match &outcome {
            Ok(()) => self.assembler.health.note_success(),
            Err(cause) => {
                self.failing.get_or_insert_with(|| self.assembler.health.begin(Stall::Failing));
                metrics::counter!("playhead_stage_retries_total", "stage" => Topic::Segments.consumer()).increment(1);
                tracing::warn!(session = %job.session, %cause, "cannot cut a session; trying again");
            }
        }
        self.lanes.entry(partition).or_default().finish(job, outcome.err().map(|_| self.assembler.clock.now()));
    }

    async fn commit(&mut self, subscription: &mut dyn Subscription) {
        let below = |lane: &mut Lane| if has_planted_bug("offset-before-cut") { lane.next } else { lane.committable() };
        let offsets = self.lanes.iter_mut().map(|(partition, lane)| (*partition, below(lane)));
        let moved: BTreeMap<_, _> =
            offsets.filter(|(partition, at)| self.committed.get(partition) != Some(at)).collect();
        if moved.is_empty() {
            return;
        }
        match subscription.commit(&moved).await {
            Ok(()) => self.committed.extend(moved),
            Err(error) => return tracing::warn!(%error, "cannot commit the offsets of segments; trying again"),
        }
        fail_point("assembler.offset-committed");
    }
}
