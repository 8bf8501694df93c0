//! Has the assembler cut a session now, whichever process that runs in.

use std::{sync::Arc, time::Duration};

use playhead_catalog::SessionCatalog;
use playhead_log::{Log, SegmentFrames};
use playhead_model::{ThreadId, Timestamp};
use playhead_runtime::Backoff;
use tokio::time::{Instant, sleep_until};

use crate::Error;

const FIRST_POLL: Duration = Duration::from_millis(20);
const SLOWEST_POLL: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub struct Flusher {
    pub sessions: SessionCatalog,
    pub log: Arc<dyn Log>,
}

impl Flusher {
    /// Returns once all that was acknowledged before is readable, with the number of recordings that never will be.
    /// `None` at the deadline.
    pub async fn flush(&self, session: ThreadId, deadline: Instant) -> Result<Option<usize>, Error> {
        let number = self.sessions.ask_flush(session).await?;
        if let Some(number) = number {
            self.log.append_segment(SegmentFrames::flush(session, number)).await?;
        }
        let mut polls = Backoff::between(FIRST_POLL, SLOWEST_POLL);
        // Recordings that are cut afterwards are not waited for. Their times are by the assembler's clock.
        let mut until = None;
        loop {
            let state = self.sessions.flushed(session, until.unwrap_or(Timestamp(i64::MAX))).await?;
            if number.is_none_or(|number| state.number >= number) {
                if state.on_their_way == 0 {
                    return Ok(Some(state.failed));
                }
                until = until.or(state.last_cut_at);
            }
            if Instant::now() >= deadline {
                return Ok(None);
            }
            sleep_until(deadline.min(Instant::now() + polls.next_pause())).await;
        }
    }
}
