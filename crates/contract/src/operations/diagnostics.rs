use playhead_model::{
    EvidenceId, FileId, Invalid, Origin, ThreadId, Timestamp,
    diagnostics::{ArchiveStatus, Manifest, OmittedFile},
    limits::{self, KIB},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Addition, Base64, Fields, check_idempotency_key, threads::Thread};

pub const LONGEST_READ: usize = 32 * KIB;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Begin {
    pub thread_id: ThreadId,
    pub revision: Option<u32>,
    pub idempotency_key: String,
    pub subject_id: Option<String>,
    pub evidence_id: EvidenceId,
    /// Only its origin is kept.
    pub source_url: Origin,
    pub started_at: Timestamp,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PutChunk {
    pub evidence_id: EvidenceId,
    pub file_id: FileId,
    /// From 0.
    pub sequence: u32,
    pub sha256: String,
    pub content_base64: Base64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Finalize {
    pub evidence_id: EvidenceId,
    pub manifest: Manifest,
    pub idempotency_key: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Get {
    pub evidence_id: EvidenceId,
}

/// Its chunks are those of the manifest that `diagnostics.describe` gives.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Read {
    pub evidence_id: EvidenceId,
    pub file_id: FileId,
    #[serde(default)]
    pub sequence: u32,
    #[serde(default)]
    pub byte_offset: usize,
    pub limit_bytes: Option<usize>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Archive {
    pub id: EvidenceId,
    pub thread_id: ThreadId,
    pub status: ArchiveStatus,
    pub source_origin: String,
    pub started_at: Timestamp,
    pub created_at: Timestamp,
    /// Null unless it is complete.
    pub summary: Option<Contents>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub manifest: Option<Manifest>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Contents {
    pub file_count: usize,
    pub total_bytes: usize,
    /// The files that could not be scanned, or that the policy hides.
    pub omitted: Vec<OmittedFile>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Uploaded {
    pub evidence: Archive,
    pub thread: Thread,
    /// Whether the upload or its thread names a subject. If not, no erasure of a person finds it.
    pub has_subject: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stored {
    pub evidence_id: EvidenceId,
    pub file_id: FileId,
    pub sequence: u32,
    pub byte_length: usize,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Excerpt {
    pub byte_length: usize,
    pub content_base64: Base64,
    /// The same bytes. An excerpt ends with a whole character.
    pub text: String,
    /// Null at the file's end.
    pub next: Option<Position>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Position {
    pub sequence: u32,
    pub byte_offset: usize,
}

impl Begin {
    pub fn addition(&self) -> Addition<'_> {
        Addition {
            revision: self.revision,
            idempotency_key: &self.idempotency_key,
            subject_id: self.subject_id.as_deref(),
        }
    }
}

impl Fields for Begin {
    fn check(&self) -> Result<(), Invalid> {
        self.addition().check()
    }
}

impl Fields for PutChunk {
    fn check(&self) -> Result<(), Invalid> {
        Invalid::check_range("sequence", self.sequence as usize, 0..=limits::ARCHIVE_CHUNKS - 1)
    }
}

impl Fields for Finalize {
    fn check(&self) -> Result<(), Invalid> {
        check_idempotency_key(&self.idempotency_key)?;
        Invalid::unless(self.manifest.id == self.evidence_id, "manifest.id", || "must be the evidenceId".into())?;
        self.manifest.validate().map_err(|invalid| invalid.within("manifest"))
    }
}

impl Fields for Get {}

impl Fields for Read {
    fn check(&self) -> Result<(), Invalid> {
        Invalid::check_range("limitBytes", self.limit_bytes.unwrap_or(LONGEST_READ), 1..=LONGEST_READ)
    }
}
