//! The index of a run's artifacts, and of what it lacks.

use playhead_catalog::{AssetRow, RecordingRow, RunRow};
use playhead_contract::operations::runs::{Artifact, ArtifactKind, Manifest, Missing, RetentionRule};
use playhead_gateway::{Caller, Result};
use playhead_insights::run::streams::screenshot_id;
use playhead_model::{
    Period, Timestamp,
    media::Redaction,
    run::{Findings, Stream},
};

use super::Runs;

const SCHEMA_VERSION: u32 = 1;
const VIDEO: &str = "video";

pub(super) enum Content {
    Stream(Stream),
    Media(Box<AssetRow>),
}

pub(super) struct Index {
    pub(super) entries: Vec<(Artifact, Content)>,
    pub(super) missing: Vec<Missing>,
}

impl Runs {
    pub(super) async fn index(&self, caller: &Caller, run: &RunRow, findings: &Findings) -> Result<Index> {
        let row = &run.recording;
        let periods = self.projects.retention(row.project_id).await?;
        let start = row.outline.start()?;
        let mut assets = self.threads.view(row.thread_id, caller.projects()).await?.assets;
        let timestamp = |at_ms: f64| Timestamp(start.0 + at_ms.round() as i64);
        let url = |id: &str| format!("/api/runs/{}/artifacts/{id}", row.id);

        let mut index = Index { entries: Vec::new(), missing: Vec::new() };
        for it in &findings.fingerprints {
            let (kind, source) = described(it.stream);
            let artifact = Artifact {
                id: it.stream.to_string(),
                kind,
                timestamp: timestamp(it.first_at_ms),
                at_ms: it.first_at_ms,
                source: source.into(),
                content_type: content_type(it.stream).into(),
                bytes: it.bytes,
                sha256: it.sha256.clone(),
                redaction: Redaction::Sanitized,
                retention: rule("events", periods.events, row.created_at),
                url: url(it.stream.as_str()),
            };
            index.entries.push((artifact, Content::Stream(it.stream)));
        }
        let screenshots = findings
            .summary
            .screenshots_at_ms
            .iter()
            .map(|at_ms| (ArtifactKind::Screenshot, screenshot_id(*at_ms), *at_ms));
        let video =
            row.outline.video.iter().map(|it| (ArtifactKind::Video, VIDEO.to_owned(), (-it.offset_ms).max(0.0)));
        for (kind, id, at_ms) in video.chain(screenshots) {
            let found = assets
                .iter()
                .position(|asset| id_of(asset, row).as_ref() == Some(&id))
                .map(|place| assets.remove(place));
            let Some((sha256, asset)) = found.and_then(|asset| Some((asset.details.sha256.clone()?, asset))) else {
                index.missing.push(Missing {
                    kind,
                    id: Some(id),
                    reason: "It was not uploaded, or has expired.".into(),
                });
                continue;
            };
            let artifact = Artifact {
                url: url(&id),
                id,
                kind,
                timestamp: timestamp(at_ms),
                at_ms,
                source: "browser".into(),
                content_type: asset.details.content_type.to_string(),
                bytes: asset.details.bytes,
                sha256,
                redaction: asset.redaction,
                retention: rule("media", periods.media, asset.created_at),
            };
            index.entries.push((artifact, Content::Media(asset.into())));
        }
        let known: Vec<_> =
            index.entries.iter().map(|it| it.0.kind).chain(index.missing.iter().map(|it| it.kind)).collect();
        let absent = ArtifactKind::ALL.iter().filter(|kind| !known.contains(kind));
        index.missing.extend(absent.map(|kind| Missing {
            kind: *kind,
            id: None,
            reason: "The run recorded none.".into(),
        }));
        Ok(index)
    }
}

impl From<Index> for Manifest {
    fn from(Index { entries, missing }: Index) -> Self {
        Self { schema_version: SCHEMA_VERSION, artifacts: entries.into_iter().map(|entry| entry.0).collect(), missing }
    }
}

pub(super) fn content_type(stream: Stream) -> &'static str {
    if stream.as_str().ends_with(".jsonl") { "application/jsonl" } else { "application/json" }
}

/// A reviewer's marked version of a frame is no artifact.
fn id_of(asset: &AssetRow, row: &RecordingRow) -> Option<String> {
    if row.outline.video.as_ref().is_some_and(|video| video.asset_id == asset.id) {
        return Some(VIDEO.into());
    }
    let frame =
        asset.details.recording_frame.as_ref().filter(|it| it.recording_id == row.id && asset.base_id.is_none());
    frame.map(|frame| screenshot_id(frame.at_ms))
}

fn described(stream: Stream) -> (ArtifactKind, &'static str) {
    match stream {
        Stream::Events => (ArtifactKind::Events, "executor"),
        Stream::Steps => (ArtifactKind::Steps, "executor"),
        Stream::Dom => (ArtifactKind::Dom, "browser"),
        Stream::Accessibility => (ArtifactKind::Accessibility, "browser"),
        Stream::Console => (ArtifactKind::Console, "browser"),
        Stream::Network => (ArtifactKind::Network, "browser"),
        Stream::PerformanceTrace => (ArtifactKind::PerformanceTrace, "browser"),
        Stream::Shifts => (ArtifactKind::Shifts, "server"),
        Stream::Assertions => (ArtifactKind::Assertions, "server"),
    }
}

fn rule(name: &str, period: Period, accepted: Timestamp) -> RetentionRule {
    RetentionRule { rule: name.into(), period, expires_at: period.0.map(|length| accepted.after(length)) }
}
