use playhead_model::{Invalid, ProjectId, RecordingId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Fields;

pub const LARGEST_STEP: usize = 5000;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rebuild {
    /// Without it, all the caller's projects.
    pub project_id: Option<ProjectId>,
    /// From the call before.
    pub cursor: Option<String>,
    /// The most recordings that this call rebuilds, or names. It also ends after a few seconds.
    pub limit: Option<usize>,
}

/// What this call did.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rebuilt {
    pub rebuilt: usize,
    /// Their rows stay as they are.
    pub not_in_log: Vec<NotInLog>,
    /// Null once all is done.
    pub cursor: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NotInLog {
    pub recording_id: RecordingId,
    /// Whether the lake has all its events. If not, only a backup has.
    pub in_lake: bool,
}

impl Fields for Rebuild {
    fn check(&self) -> Result<(), Invalid> {
        Invalid::check_range("limit", self.limit.unwrap_or(LARGEST_STEP), 1..=LARGEST_STEP)
    }
}
