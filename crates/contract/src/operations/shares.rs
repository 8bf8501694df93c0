use playhead_model::{Actor, Invalid, ProjectId, ShareId, ThreadId, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AssetsGet, Fields, RecordingsEvents, RecordingsGet, RecordingsList, RunsGet, ThreadsGet};
use crate::{Operation, Spec};

/// What a link's holder may call, on its thread alone. Its maker must hold the same.
pub const READS: [Spec; 6] = [
    ThreadsGet::SPEC,
    RecordingsList::SPEC,
    RecordingsGet::SPEC,
    RecordingsEvents::SPEC,
    AssetsGet::SPEC,
    RunsGet::SPEC,
];

const DAY_SECONDS: u32 = 24 * 60 * 60;
pub const USUAL_SECONDS: u32 = 7 * DAY_SECONDS;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Create {
    pub thread_id: ThreadId,
    /// Up to 90 days. Without it, 7. A link never outlasts the key that made it.
    pub expires_in_seconds: Option<u32>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Revoke {
    pub share_id: ShareId,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Created {
    #[serde(flatten)]
    pub about: Share,
    /// Shown this once. It is sent as a key is.
    pub token: String,
    /// The link, as a path on this server.
    pub url: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Share {
    /// What is read through it stands on the audit trail under this actor's id.
    pub id: ShareId,
    pub project_id: ProjectId,
    pub thread_id: ThreadId,
    pub author: Actor,
    pub created_at: Timestamp,
    pub expires_at: Timestamp,
}

impl Fields for Create {
    fn check(&self) -> Result<(), Invalid> {
        Invalid::check_range("expiresInSeconds", self.expires_in_seconds.unwrap_or(USUAL_SECONDS), 1..=90 * DAY_SECONDS)
    }
}

impl Fields for Revoke {}
