//! Wakes those who wait for a recording.

use std::time::Duration;

use playhead_model::RecordingId;
use playhead_runtime::Backoff;
use tokio::sync::broadcast;

use crate::{Catalog, RecordingCatalog};

/// Changes made by other processes are not announced, so a waiter also wakes by itself, less and less often.
const FIRST_POLL: Duration = Duration::from_millis(10);
const SLOWEST_POLL: Duration = Duration::from_millis(250);

pub(crate) fn channel() -> broadcast::Sender<RecordingId> {
    broadcast::channel(1024).0
}

pub struct Changes {
    recording: RecordingId,
    announcements: broadcast::Receiver<RecordingId>,
    poll: Duration,
    later_polls: Backoff,
}

impl Changes {
    /// Returns when the recording may have changed.
    pub async fn next(&mut self) {
        let announced = async { while self.announcements.recv().await.is_ok_and(|id| id != self.recording) {} };
        if tokio::time::timeout(self.poll, announced).await.is_err() {
            self.poll = self.later_polls.next_pause();
        }
    }
}

impl RecordingCatalog {
    /// Call this before reading the state, so that no change falls between the two.
    pub fn watch(&self, recording: RecordingId) -> Changes {
        let later_polls = Backoff::between(FIRST_POLL * 2, SLOWEST_POLL);
        Changes { recording, announcements: self.catalog.changes.subscribe(), poll: FIRST_POLL, later_polls }
    }
}

impl Catalog {
    pub(crate) fn announce(&self, recording: RecordingId) {
        // An error only says that nobody waits.
        let _ = self.changes.send(recording);
    }
}
