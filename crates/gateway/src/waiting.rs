//! Reads of a recording or a screenshot that is still on its way through the pipeline.

use std::time::Duration;

use playhead_catalog::{MediaCatalog, RecordingCatalog, RecordingRow};
use playhead_contract::Code;
use playhead_model::{RecordingId, State, ThreadId};
use serde_json::json;
use tokio::time::Instant;

use crate::{ApiError, Caller, Result};

pub const PATIENCE: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The recording once it is indexed or rejected, or as it is at the deadline.
pub async fn settled(
    recordings: &RecordingCatalog,
    caller: &Caller,
    id: RecordingId,
    deadline: Instant,
) -> Result<RecordingRow> {
    let mut changes = recordings.watch(id);
    loop {
        let row = recordings.get(id, caller.projects()).await?;
        if matches!(row.state, State::Indexed | State::Rejected) || Instant::now() >= deadline {
            return Ok(row);
        }
        // At the deadline the state is read once more.
        let _ = tokio::time::timeout_at(deadline, changes.next()).await;
    }
}

/// An indexed recording of the caller's projects.
pub async fn readable(recordings: &RecordingCatalog, caller: &Caller, id: RecordingId) -> Result<RecordingRow> {
    let row = settled(recordings, caller, id, Instant::now() + PATIENCE).await?;
    match (row.state, row.rejection) {
        (State::Indexed, _) => Ok(row),
        (_, Some(reason)) => {
            let message = format!("the recording was rejected: {}", reason.explanation());
            Err(ApiError::new(Code::RecordingRejected, message).with_details(json!({"reason": reason})))
        }
        (_, None) => Err(ApiError::new(Code::UploadPending, "the recording is stored, and not yet indexed; try again")),
    }
}

/// Returns once the sanitizer has looked at the thread's screenshots and videos, or at the deadline.
pub async fn media_checked(media: &MediaCatalog, thread: ThreadId, deadline: Instant) -> Result<()> {
    while Instant::now() < deadline && media.has_media_to_check(thread).await? {
        tokio::time::sleep(POLL_INTERVAL).await;
    }
    Ok(())
}
