use playhead_model::{Invalid, RecordingId, Tags, ThreadId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fields, LARGEST_PAGE};

/// Up to 100 of each.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Of {
    #[serde(default)]
    pub recording_ids: Vec<RecordingId>,
    #[serde(default)]
    pub thread_ids: Vec<ThreadId>,
}

/// A count is null where nothing was found, and the recording does not say that it captured the channel.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Problems {
    pub recording_id: RecordingId,
    pub thread_id: ThreadId,
    pub tags: Tags,
    /// In the console, less those that were reported twice.
    pub errors: Option<u64>,
    /// Without a response, or with a status from 400 on.
    pub failed_requests: Option<u64>,
}

impl Fields for Of {
    fn check(&self) -> Result<(), Invalid> {
        Invalid::check_count("recordingIds", self.recording_ids.len(), LARGEST_PAGE)?;
        Invalid::check_count("threadIds", self.thread_ids.len(), LARGEST_PAGE)
    }
}
