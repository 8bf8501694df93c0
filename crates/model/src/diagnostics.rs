//! Browser diagnostics that belong to a thread and not to a recording: the legacy packet, and archives.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{EvidenceId, FileId, Invalid, Json, Origin, Text, Timestamp, limits, named_enum};

named_enum! {
    pub enum PacketLevel {
        Error = "error",
        Warn = "warn",
        Exception = "exception",
        Rejection = "rejection",
    }
}

/// A few console lines and requests, sent with a new thread.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Packet {
    /// Must be true.
    pub approved: bool,
    /// Must be `browser_opt_in`.
    pub source: String,
    pub started_at: Timestamp,
    pub ended_at: Timestamp,
    pub console: Vec<PacketLine>,
    pub network: Vec<PacketRequest>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PacketLine {
    pub level: PacketLevel,
    pub message: Text,
    pub at_ms: serde_json::Number,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PacketRequest {
    /// Only its origin is kept.
    pub url: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub duration_ms: Option<serde_json::Number>,
    pub at_ms: serde_json::Number,
    pub status: Option<u16>,
}

impl Packet {
    /// Checks it, and gives it as it is kept.
    pub fn with_origins_only(&self) -> Result<Json, Invalid> {
        Invalid::unless(self.approved, "approved", || "must be true".into())?;
        Invalid::unless(self.source == "browser_opt_in", "source", || "must be browser_opt_in".into())?;
        Invalid::check_count("console", self.console.len(), 25)?;
        Invalid::check_count("network", self.network.len(), 50)?;
        for (index, line) in self.console.iter().enumerate() {
            Invalid::check_length(&format!("console[{index}].message"), &line.message.to_str(), 0..=2000)?;
        }
        let mut kept = self.clone();
        for (index, request) in kept.network.iter_mut().enumerate() {
            Invalid::check_length(&format!("network[{index}].type"), &request.kind, 0..=80)?;
            let url = url::Url::parse(&request.url).ok().filter(|_| request.url.len() <= 4 * limits::URL_LENGTH);
            let url = url.ok_or_else(|| Invalid::value("must be a URL").within(&format!("network[{index}].url")))?;
            request.url = url.origin().ascii_serialization();
        }
        Ok(Json::of(&kept))
    }
}

named_enum! {
    pub enum FileKind {
        Dom = "dom",
        Console = "console",
        Network = "network",
        Performance = "performance",
        Storage = "storage",
        Environment = "environment",
        Coverage = "coverage",
        Body = "body",
    }
}

impl FileKind {
    /// The suffix and media type of a sanitized file. A body is kept only if it is text.
    pub fn stored_as(self) -> (&'static str, &'static str) {
        match self {
            Self::Dom => ("html", "text/html"),
            Self::Console | Self::Network | Self::Performance => ("jsonl", "application/x-ndjson"),
            Self::Storage | Self::Environment | Self::Coverage => ("json", "application/json"),
            Self::Body => ("txt", "text/plain"),
        }
    }
}

named_enum! {
    pub enum ArchiveStatus {
        /// Its chunks are still coming.
        Pending = "pending",
        Sanitizing = "sanitizing",
        Complete = "complete",
        /// It could not be sanitized.
        Rejected = "rejected",
        /// It was never finalized, and its chunks are gone.
        Abandoned = "abandoned",
    }
}

named_enum! {
    /// Why a file is not in a sanitized archive.
    pub enum Omission {
        NotText = "not_utf8_text",
        NotJson = "not_valid_json",
        ByPolicy = "hidden_by_policy",
        TooLarge = "too_large_to_redact",
    }
}

/// An archive's table of contents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub schema_version: u32,
    pub id: EvidenceId,
    pub source_origin: Origin,
    pub started_at: Timestamp,
    pub ended_at: Timestamp,
    /// By kind: `{status, observedCount, capturedBytes, reasons}`.
    pub coverage: Json,
    pub files: Vec<File>,
    pub total_bytes: usize,
    /// Set by the server.
    #[serde(default)]
    pub omitted: Vec<OmittedFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct File {
    pub file_id: FileId,
    pub kind: FileKind,
    pub mime_type: String,
    pub byte_length: usize,
    pub sha256: String,
    pub chunks: Vec<Chunk>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Chunk {
    pub sequence: u32,
    pub byte_length: usize,
    pub sha256: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OmittedFile {
    pub file_id: FileId,
    pub kind: FileKind,
    pub reason: Omission,
}

impl Manifest {
    pub fn validate(&self) -> Result<(), Invalid> {
        Invalid::unless(self.schema_version == 1, "schemaVersion", || {
            "must be 1, the version that this build reads".into()
        })?;
        Invalid::unless(self.started_at <= self.ended_at, "endedAt", || "must not be before startedAt".into())?;
        let is_small_object =
            self.coverage.as_bytes().starts_with(b"{") && self.coverage.as_bytes().len() <= 64 * limits::KIB;
        Invalid::unless(is_small_object, "coverage", || "must be an object of up to 64 KiB".into())?;
        Invalid::check_count("files", self.files.len(), limits::ARCHIVE_FILES)?;
        if self.total_bytes > limits::ARCHIVE_BYTES {
            return Err(Invalid::too_large("the archive", limits::ARCHIVE_BYTES).within("totalBytes"));
        }
        let mut ids = HashSet::new();
        for (index, file) in self.files.iter().enumerate() {
            let field = |name| format!("files[{index}].{name}");
            Invalid::unless(ids.insert(file.file_id), &field("fileId"), || "must not be that of another file".into())?;
            let is_in_order = file.chunks.iter().zip(0..).all(|(chunk, place)| chunk.sequence == place);
            Invalid::unless(is_in_order, &field("chunks"), || "must be numbered from 0, in order".into())?;
            check_sum(&field("byteLength"), file.byte_length, file.chunks.iter().map(|chunk| chunk.byte_length))?;
        }
        check_sum("totalBytes", self.total_bytes, self.files.iter().map(|file| file.byte_length))
    }

    /// Each file with its place in the archive's content, which is all of them one after another.
    pub fn places(&self) -> impl Iterator<Item = (&File, std::ops::Range<usize>)> {
        self.files.iter().scan(0, |end, file| {
            *end += file.byte_length;
            Some((file, *end - file.byte_length..*end))
        })
    }
}

fn check_sum(field: &str, stated: usize, parts: impl Iterator<Item = usize>) -> Result<(), Invalid> {
    let sum = parts.fold(0, usize::saturating_add);
    Invalid::unless(stated == sum, field, || format!("must be {sum}, the sum of its parts"))
}
