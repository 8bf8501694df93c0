//! Between the model's types and the messages.

use playhead_contract::operations::{
    recordings::Summary,
    threads::{ExportedThread, Thread},
};
use playhead_model::{Change, Coverage, Invalid, Outline, Privacy, RecordingId, Segment, Tags, Video};

use super::{parse, v1};
use crate::ApiError;

pub(super) fn outline(id: RecordingId, outline: Outline, event_count: u32) -> v1::Outline {
    let Privacy { mask_text, mask_inputs, network_bodies } = outline.privacy;
    let coverage = outline.coverage.iter().map(|entry| v1::Coverage {
        channel: entry.channel.to_str().into(),
        status: entry.status.to_str().into(),
        detail: entry.detail.as_ref().map(|detail| detail.to_str().into()),
    });
    let segment = |Segment { source_start_ms, source_end_ms, output_start_ms }| v1::Segment {
        source_start_ms,
        source_end_ms,
        output_start_ms,
    };
    v1::Outline {
        id: id.to_string(),
        started_at: outline.started_at,
        duration_ms: outline.duration_ms,
        mode: outline.mode.as_str().into(),
        url: outline.url,
        privacy: Some(v1::Privacy { mask_text, mask_inputs, network_bodies }),
        coverage: coverage.collect(),
        video: outline.video.map(|video| v1::Video {
            asset_id: video.asset_id.to_string(),
            offset_ms: video.offset_ms,
            segments: video.segments.unwrap_or_default().into_iter().map(segment).collect(),
        }),
        tags: outline.tags.0,
        event_count,
    }
}

pub(super) fn to_outline(message: v1::Outline) -> Result<Outline, ApiError> {
    let v1::Privacy { mask_text, mask_inputs, network_bodies } =
        message.privacy.ok_or_else(|| Invalid::missing("header.outline.privacy"))?;
    let coverage = message.coverage.iter().map(|entry| Coverage {
        channel: entry.channel.as_str().into(),
        status: entry.status.as_str().into(),
        detail: entry.detail.as_deref().map(Into::into),
    });
    let segment = |v1::Segment { source_start_ms, source_end_ms, output_start_ms }| Segment {
        source_start_ms,
        source_end_ms,
        output_start_ms,
    };
    let video = |video: v1::Video| {
        let segments = (!video.segments.is_empty()).then(|| video.segments.into_iter().map(segment).collect());
        Ok::<_, ApiError>(Video {
            asset_id: parse("header.outline.video.asset_id", &video.asset_id)?,
            offset_ms: video.offset_ms,
            segments,
        })
    };
    Ok(Outline {
        started_at: message.started_at,
        duration_ms: message.duration_ms,
        mode: parse("header.outline.mode", &message.mode)?,
        url: message.url,
        privacy: Privacy { mask_text, mask_inputs, network_bodies },
        coverage: coverage.collect(),
        video: message.video.map(video).transpose()?,
        tags: Tags(message.tags),
    })
}

impl From<Summary> for v1::Summary {
    fn from(summary: Summary) -> Self {
        let Summary { started_at, duration_ms, mode, url, privacy, coverage, video, tags, .. } = summary;
        let fields = Outline { started_at, duration_ms, mode, url, privacy, coverage, video, tags };
        Self {
            outline: Some(outline(summary.id, fields, summary.event_count)),
            project_id: summary.project_id.to_string(),
            thread_id: summary.thread_id.to_string(),
            session_id: summary.session_id,
            state: summary.state.as_str().into(),
            rejection: summary.rejection.map(|reason| reason.as_str().into()),
            created_at: summary.created_at.to_string(),
        }
    }
}

impl From<Change> for v1::Change {
    fn from(change: Change) -> Self {
        Self {
            cursor: change.cursor.into(),
            kind: change.kind.to_string(),
            project_id: change.project_id.to_string(),
            recording_id: change.recording_id.to_string(),
            session_id: change.session_id,
            rejection: change.rejection.map(|reason| reason.to_string()),
            event_count: change.event_count,
            policy_version: change.policy_version,
            at: change.at.into(),
        }
    }
}

macro_rules! thread_from {
    ($($source:ty),+) => {$(
        impl From<$source> for v1::Thread {
            fn from(thread: $source) -> Self {
                Self {
                    id: thread.id.to_string(),
                    project_id: thread.project_id.to_string(),
                    revision: thread.revision,
                    body: thread.body.to_str().into(),
                    context_json: thread.context.as_str().into(),
                    created_at: thread.created_at.to_string(),
                    updated_at: thread.updated_at.to_string(),
                }
            }
        }
    )+};
}

thread_from!(Thread, ExportedThread);
