use playhead_model::{Actor, ProjectId, RecordingId, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Fields;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Get {
    pub project_id: ProjectId,
    /// Without it, the current one.
    pub version: Option<u32>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Set {
    pub project_id: ProjectId,
    /// TOML.
    pub source: String,
    /// The version that it was edited from, which must be the current one. Without it, the caller must have saved that.
    pub base_version: Option<u32>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Apply {
    pub project_id: ProjectId,
    /// It must be the current one. Without it, the caller must have saved that, or it must have been applied before.
    pub version: Option<u32>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Policy {
    pub project_id: ProjectId,
    /// 0 is the built-in policy, which has no author or time.
    pub version: u32,
    pub source: String,
    pub author: Option<Actor>,
    pub created_at: Option<Timestamp>,
}

/// How far the version that was applied last has come.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub version: u32,
    /// Nothing is left to do. Unless `failed` names some, the text that the policy removes is then gone.
    pub done: bool,
    pub recordings: u64,
    pub recordings_left: u64,
    pub threads_left: u64,
    pub files_left: u64,
    /// Up to 100 recordings that could not be redacted again, and are as they were.
    pub failed: Vec<RecordingId>,
    /// The recordings that only older detectors have read. Applying the policy runs the current ones.
    #[serde(default)]
    pub recordings_outdated: u64,
}

impl Fields for Get {}
impl Fields for Set {}
impl Fields for Apply {}
