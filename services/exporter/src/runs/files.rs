//! A run's artifacts, each checked against the hash that was taken when it was stored, and the trace of a recording.

use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use playhead_catalog::{RecordingRow, Refusal};
use playhead_contract::{
    About, Code, Operation,
    operations::{AssetsGet, RecordingsExport, RunsGet, runs::Artifact},
};
use playhead_formats::trace;
use playhead_gateway::{ApiError, Caller, Download, Result, RunFiles, readable};
use playhead_insights::{run::streams, trace::story_of};
use playhead_model::{Action, Audited, Recording, RecordingId, limits::MIB, run::Findings};
use playhead_runtime::compute;
use ring::digest::{SHA256, digest};

use super::{
    Runs,
    manifest::{Content, content_type},
};

/// The events, the file that is made of them, and the work between.
const COPIES: usize = 3;
/// Of one trace. Later frames are left out.
const TRACE_FRAME_BYTES: usize = 64 * MIB;

/// Reads one run's artifacts. Its events are read once, if they are needed.
pub(super) struct Reader<'a> {
    pub(super) runs: &'a Runs,
    pub(super) row: &'a RecordingRow,
    pub(super) findings: Arc<Findings>,
    pub(super) recording: Option<Arc<Recording>>,
}

impl Reader<'_> {
    pub(super) fn memory_needed(row: &RecordingRow, artifacts: &[(Artifact, Content)]) -> usize {
        COPIES * artifacts.iter().map(|(artifact, _)| artifact.bytes).fold(row.payload_bytes, usize::max)
    }

    /// Even a reviewer gets only what is cleared this way.
    pub(super) async fn checked(&mut self, (artifact, content): &(Artifact, Content)) -> Result<Bytes> {
        if !artifact.redaction.is_cleared() {
            return Err(ApiError::withheld(artifact.redaction));
        }
        let bytes = match content {
            Content::Media(asset) => self.runs.vault.get(asset.blob_id, 0..asset.details.bytes).await?,
            Content::Stream(stream) => {
                let recording = match self.recording.clone() {
                    Some(recording) => recording,
                    None => self.recording.insert(self.runs.lake.recording(self.row).await?.0.into()).clone(),
                };
                let stream = *stream;
                let findings = self.findings.clone();
                compute(move || streams::content(stream, &recording, &findings)).await?.into()
            }
        };
        let (sum, bytes) = compute(move || (hex::encode(digest(&SHA256, &bytes)), bytes)).await?;
        if sum != artifact.sha256 {
            return Err(ApiError::new(Code::EvidenceUnavailable, format!("{} does not match its hash", artifact.id)));
        }
        Ok(bytes)
    }
}

#[async_trait]
impl RunFiles for Runs {
    async fn artifact(&self, caller: &Caller, id: RecordingId, name: &str, sha256: Option<&str>) -> Result<Download> {
        let (run, findings) = self.run(caller, id).await?;
        let entries = self.index(caller, &run, &findings).await?.entries;
        let entry =
            entries.into_iter().find(|(artifact, _)| artifact.id == name).ok_or(Refusal::NotFound("artifact"))?;
        if sha256.is_some_and(|expected| !expected.eq_ignore_ascii_case(&entry.0.sha256)) {
            return Err(ApiError::new(
                Code::Conflict,
                "the artifact has another hash now; it may have been redacted again",
            ));
        }
        let (media_type, file_name) = match &entry.1 {
            Content::Stream(stream) => (content_type(*stream), entry.0.id.clone()),
            Content::Media(asset) => {
                caller.authorize(&AssetsGet::SPEC)?;
                caller.check_reaches(Some(About::Asset(asset.id))).await?;
                let kind = asset.details.content_type;
                (kind.as_str(), format!("{}.{}", entry.0.id, kind.extension()))
            }
        };
        let row = &run.recording;
        caller.reserve(Reader::memory_needed(row, std::slice::from_ref(&entry))).await?;
        let content = Reader { runs: self, row, findings: findings.into(), recording: None }.checked(&entry).await?;
        caller.note_read::<RunsGet>(row.project_id, Audited::Recording, id).await?;
        Ok(Download::whole(media_type, file_name, content))
    }

    async fn trace(&self, caller: &Caller, id: RecordingId) -> Result<Download> {
        let row = readable(&self.recordings, caller, id).await?;
        let assets = self.threads.view(row.thread_id, caller.projects()).await?.assets;
        let mut shown = Vec::new();
        let mut bytes = 0;
        for asset in assets.iter().filter(|it| it.redaction.is_cleared() && it.superseded_by.is_none()) {
            let frame = asset.details.recording_frame.as_ref().filter(|frame| frame.recording_id == id);
            if let Some(frame) = frame.filter(|_| bytes < TRACE_FRAME_BYTES) {
                bytes += asset.details.bytes;
                shown.push((frame.at_ms, asset));
            }
        }
        shown.sort_by(|left, right| left.0.total_cmp(&right.0));
        caller.reserve(COPIES * (row.payload_bytes + bytes)).await?;
        let mut frames = Vec::new();
        for (at_ms, asset) in shown {
            let details = &asset.details;
            let image = self.vault.get(asset.blob_id, 0..asset.details.bytes).await?;
            let size = (details.width, details.height);
            let extension = details.content_type.extension();
            frames.push(trace::Frame { at_ms, size, extension, image });
        }
        let (recording, _) = self.lake.recording(&row).await?;
        let zip = compute(move || trace::write(&recording, &story_of(&recording), frames)).await??;
        let target = (Audited::Recording, id.to_string());
        self.audit.record(&caller.act::<RecordingsExport>(), Action::Exported, row.project_id, target).await?;
        Ok(Download::whole("application/zip", format!("trace-{id}.zip"), zip.into()))
    }
}
