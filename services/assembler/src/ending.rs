//! Ends the sessions that have gone idle, which destroys their keys.
//!
//! A segment that was acknowledged must be cut first. So this notes where the log ends at a time, waits until the
//! assemblers have passed that, and then ends the sessions that were idle at that time.

use std::{collections::BTreeMap, sync::Arc};

use playhead_catalog::SessionCatalog;
use playhead_log::{Log, Partition, Progress};
use playhead_model::{Clock, Timestamp, Topic};
use playhead_producer::Error;
use tokio::sync::Mutex;

pub struct Ending {
    sessions: SessionCatalog,
    log: Arc<dyn Log>,
    clock: Clock,
    noted: Mutex<Option<(Timestamp, BTreeMap<Partition, Progress>)>>,
}

impl Ending {
    pub fn new(sessions: SessionCatalog, log: Arc<dyn Log>, clock: Clock) -> Self {
        Self { sessions, log, clock, noted: Mutex::default() }
    }

    pub async fn round(&self) -> Result<(), Error> {
        let (mut noted, time) = (self.noted.lock().await, self.clock.now());
        let now = self.log.progress(Topic::Segments).await?;
        let (time, then) = noted.get_or_insert_with(|| (time, now.clone()));
        let is_passed = |(partition, then): (&Partition, &Progress)| {
            now.get(partition).is_some_and(|now| now.committed >= then.end.min(now.end))
        };
        if then.iter().all(is_passed) {
            let ended = self.sessions.end_those_idle_at(*time).await?;
            metrics::counter!("playhead_ended_sessions_total").increment(ended as u64);
            *noted = None;
        }
        Ok(())
    }
}
