use playhead_model::{
    Actor, AssetId, Invalid, ProjectId, Text, ThreadId, Timestamp,
    limits::RecordingLimits,
    media::{ContentType, Mark, NodeBox, Point, RecordingFrame, Redaction, Rendition},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Addition, Base64, Fields, check_page, threads::Thread};
use crate::About;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Upload {
    pub thread_id: ThreadId,
    pub revision: Option<u32>,
    pub idempotency_key: String,
    pub subject_id: Option<String>,
    /// PNG, JPEG or WebP.
    pub image_base64: Base64,
    pub rendition: Option<Rendition>,
    pub filename: Option<String>,
    pub recording_frame: Option<RecordingFrame>,
    pub markup: Option<Vec<Mark>>,
    /// The latest version of an image, whose `recordingFrame` is inherited.
    pub replaces_asset_id: Option<AssetId>,
    pub point: Option<Point>,
    /// `reviewed` if a person has looked at it, or `pending` to leave it to a reviewer.
    pub redaction: Option<Redaction>,
    /// Where it shows its recording's text. The server fills the boxes whose text the recording has lost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub boxes: Option<Vec<NodeBox>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UploadVideo {
    pub thread_id: ThreadId,
    pub revision: Option<u32>,
    pub idempotency_key: String,
    pub subject_id: Option<String>,
    pub video_base64: Base64,
    pub duration_ms: u32,
    /// `reviewed` if a person has watched it, or `pending` to leave it to a reviewer.
    pub redaction: Option<Redaction>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Get {
    pub asset_id: AssetId,
    /// Adds a WebP of up to 1,280 pixels a side.
    pub include_image: Option<bool>,
}

/// With neither id, the assets of all the caller's projects.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct List {
    pub thread_id: Option<ThreadId>,
    pub project_id: Option<ProjectId>,
    pub redaction: Option<Redaction>,
    pub offset: Option<usize>,
    pub limit: Option<usize>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    pub asset_id: AssetId,
    /// `reviewed` or `rejected`.
    pub redaction: Redaction,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ApproveAll {
    pub thread_id: ThreadId,
    /// The thread's, as the reviewer saw it. If anything came since, nothing is approved.
    pub revision: Option<u32>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Asset {
    pub id: AssetId,
    /// The same for every version of an image.
    pub capture_id: AssetId,
    pub project_id: ProjectId,
    pub thread_id: ThreadId,
    pub rendition: Rendition,
    pub content_type: ContentType,
    pub bytes: usize,
    pub width: u32,
    pub height: u32,
    pub redaction: Redaction,
    /// A path on this server.
    pub url: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub filename: Option<Text>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recording_frame: Option<RecordingFrame>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub markup: Option<Vec<Mark>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_asset_id: Option<AssetId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub superseded_by: Option<AssetId>,
    /// Who uploaded this version, if that was recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub author: Option<Actor>,
    pub created_at: Timestamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image: Option<Preview>,
    /// Why there is no `image`, though one was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image_omitted: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    pub mime_type: ContentType,
    pub width: u32,
    pub height: u32,
    /// Base64.
    pub data: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Uploaded {
    pub asset: Asset,
    pub thread: Thread,
    /// Whether the upload or its thread names a subject. If not, no erasure of a person finds it.
    pub has_subject: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    /// Without their `markup`.
    pub items: Vec<Asset>,
    pub next_offset: Option<usize>,
}

impl Upload {
    pub fn addition(&self) -> Addition<'_> {
        Addition {
            revision: self.revision,
            idempotency_key: &self.idempotency_key,
            subject_id: self.subject_id.as_deref(),
        }
    }
}

impl UploadVideo {
    pub fn addition(&self) -> Addition<'_> {
        Addition {
            revision: self.revision,
            idempotency_key: &self.idempotency_key,
            subject_id: self.subject_id.as_deref(),
        }
    }
}

impl Fields for Upload {
    fn check(&self) -> Result<(), Invalid> {
        self.addition().check()?;
        check_claim(self.redaction)?;
        Invalid::unless(self.rendition != Some(Rendition::TabVideo), "rendition", || {
            "must be screenshot, annotated or thumbnail".into()
        })?;
        let is_plain = |name: &String| {
            (1..=120).contains(&name.len())
                && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'_' | b'-'))
        };
        Invalid::unless(self.filename.iter().all(is_plain), "filename", || {
            "must have 1 to 120 of a-z, 0-9, dots, hyphens and underscores".into()
        })?;
        NodeBox::validate_all(self.boxes.as_deref().unwrap_or_default())?;
        Mark::validate_all(self.markup.as_deref().unwrap_or_default())?;
        self.point.iter().try_for_each(Point::validate).map_err(|invalid| invalid.within("point"))?;
        match self.replaces_asset_id {
            Some(_) => Invalid::unless(self.recording_frame.is_none(), "recordingFrame", || {
                "is inherited from replacesAssetId, and must be left out".into()
            }),
            None => Invalid::unless(self.point.is_none(), "point", || "needs replacesAssetId".into()),
        }
    }
}

impl Fields for UploadVideo {
    fn check(&self) -> Result<(), Invalid> {
        self.addition().check()?;
        check_claim(self.redaction)?;
        Invalid::check_range("durationMs", self.duration_ms, 1..=RecordingLimits::UPLOAD.duration_ms)
    }
}

impl Fields for Get {
    fn reads(&self) -> Option<About> {
        Some(About::Asset(self.asset_id))
    }
}

impl Fields for List {
    fn check(&self) -> Result<(), Invalid> {
        check_page(self.offset, self.limit)
    }
}

impl Fields for ApproveAll {}

impl Fields for Verdict {
    fn check(&self) -> Result<(), Invalid> {
        let is_verdict = matches!(self.redaction, Redaction::Reviewed | Redaction::Rejected);
        Invalid::unless(is_verdict, "redaction", || "must be reviewed or rejected".into())
    }
}

fn check_claim(claim: Option<Redaction>) -> Result<(), Invalid> {
    let is_claim = !matches!(claim, Some(Redaction::Rejected | Redaction::Sanitizing));
    Invalid::unless(is_claim, "redaction", || "must be reviewed or pending".into())
}
