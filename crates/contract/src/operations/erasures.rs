//! An input that erases takes no unknown field, so that a misspelt `dryRun` erases nothing.

use playhead_model::{
    Actor, AssetId, ErasureId, EvidenceId, Extent, Invalid, Json, ProjectId, RecordingId, RemarkId, ThreadId,
    Timestamp, named_enum,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fields, check_page, check_subject, holds::Hold, recordings::LONGEST_WAIT_MS};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct OfRecording {
    pub recording_id: RecordingId,
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct OfAsset {
    pub asset_id: AssetId,
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct OfThread {
    pub thread_id: ThreadId,
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct OfSession {
    pub project_id: ProjectId,
    pub session_id: String,
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct OfSubject {
    pub project_id: ProjectId,
    /// As it was given at upload.
    pub subject_id: String,
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct OfProject {
    pub project_id: ProjectId,
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Get {
    pub erasure_id: ErasureId,
    /// How long to wait for the receipt.
    pub wait_ms: Option<u64>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct List {
    pub project_id: Option<ProjectId>,
    pub offset: Option<usize>,
    pub limit: Option<usize>,
}

named_enum! {
    pub enum Stage {
        /// A dry run, of which nothing is kept.
        Planned = "planned",
        /// Hidden from every read, and its keys destroyed.
        Erasing = "erasing",
        Erased = "erased",
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Erasure {
    #[serde(flatten)]
    pub tombstone: Tombstone,
    pub state: Stage,
    /// Of a dry run: those that would block it.
    pub holds: Vec<Hold>,
    pub waiting_for: Option<String>,
    pub receipt: Option<Json>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    /// Without their receipts.
    pub items: Vec<Erasure>,
    pub next_offset: Option<usize>,
}

/// The ids of all that an erasure covers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Erased {
    pub recordings: Vec<RecordingId>,
    pub threads: Vec<ThreadId>,
    /// These stay, without their text, because they hold another subject's evidence too.
    pub cleared_threads: Vec<ThreadId>,
    pub assets: Vec<AssetId>,
    pub archives: Vec<EvidenceId>,
    pub packets: Vec<RemarkId>,
}

/// All that is needed to do an erasure again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tombstone {
    pub id: ErasureId,
    pub project_id: ProjectId,
    pub scope: Extent,
    /// An id, or a subject's keyed hash.
    pub target: String,
    /// Null for the sweeper.
    pub requested_by: Option<Actor>,
    pub requested_at: Timestamp,
    #[serde(flatten)]
    pub erased: Erased,
}

impl Erased {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Fields for OfRecording {}

impl Fields for OfSession {}

impl Fields for OfAsset {}

impl Fields for OfThread {}

impl Fields for OfProject {}

impl Fields for OfSubject {
    fn check(&self) -> Result<(), Invalid> {
        check_subject(Some(&self.subject_id))
    }
}

impl Fields for Get {
    fn check(&self) -> Result<(), Invalid> {
        Invalid::check_range("waitMs", self.wait_ms.unwrap_or_default(), 0..=LONGEST_WAIT_MS)
    }
}

impl Fields for List {
    fn check(&self) -> Result<(), Invalid> {
        check_page(self.offset, self.limit)
    }
}
