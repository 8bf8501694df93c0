//! What is said of an image or a video, and its rules.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Invalid, Outline, RecordingId, Text, limits, named_enum};

/// How far a frame's video time may be from where the recording's mapping puts it.
const FRAME_TOLERANCE_MS: f64 = 250.0;

named_enum! {
    pub enum Rendition {
        Screenshot = "screenshot",
        Annotated = "annotated",
        Thumbnail = "thumbnail",
        TabVideo = "tabVideo",
    }
}

named_enum! {
    pub enum ContentType {
        Png = "image/png",
        Jpeg = "image/jpeg",
        Webp = "image/webp",
        Webm = "video/webm",
    }
}

impl ContentType {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpg",
            Self::Webp => "webp",
            Self::Webm => "webm",
        }
    }
}

named_enum! {
    /// What is known of a file's pixels.
    pub enum Redaction {
        /// The server has cleared them.
        Sanitized = "sanitized",
        /// A person looked.
        Reviewed = "reviewed",
        /// The file is raw content, which nobody can fetch, until the sanitizer has filled its boxes.
        Sanitizing = "sanitizing",
        Pending = "pending",
        Rejected = "rejected",
    }
}

impl Redaction {
    /// Whether anyone but a reviewer may have the file.
    pub fn is_cleared(self) -> bool {
        matches!(self, Self::Sanitized | Self::Reviewed)
    }
}

named_enum! {
    pub enum Tool {
        Pencil = "pencil",
        Ellipse = "ellipse",
    }
}

/// The moment of a recording that an image shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RecordingFrame {
    pub recording_id: RecordingId,
    #[serde(serialize_with = "crate::recording::as_a_browser_writes_it")]
    pub at_ms: f64,
    /// Required in video mode, and not allowed in session mode.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub video_time_ms: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub annotation_id: Option<crate::RemarkId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mark {
    pub tool: Tool,
    pub points: Vec<Place>,
}

/// As fractions of the image's width and height.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Place {
    pub x: f64,
    pub y: f64,
}

/// A comment on a place in an image.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Point {
    pub id: crate::RemarkId,
    pub body: Text,
    pub x: f64,
    pub y: f64,
}

/// Where a screenshot shows one text, field or picture of its recording's page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NodeBox {
    /// As in the replay. A box without it, or without `digest`, is always filled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node_id: Option<i64>,
    /// 32-bit FNV-1a over the UTF-16 units of the node's text, value, placeholder or `src`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<u32>,
    pub rects: Vec<Rect>,
}

/// Left, top, width and height, as fractions of the image's width and height.
pub type Rect = [f64; 4];

impl NodeBox {
    pub fn digest_of(text: &str) -> u32 {
        text.encode_utf16().fold(0x811c_9dc5, |hash, unit| (hash ^ u32::from(unit)).wrapping_mul(0x0100_0193))
    }

    pub fn validate_all(boxes: &[Self]) -> Result<(), Invalid> {
        let rects = boxes.iter().map(|it| it.rects.len().max(1)).sum();
        Invalid::check_count("boxes", rects, limits::RECTS_PER_IMAGE)?;
        // In pixels, a box would lie outside the image and leave its text there.
        let is_fraction = |[left, top, width, height]: &Rect| {
            *left <= 1.0 && *top <= 1.0 && *width >= 0.0 && *height >= 0.0 && left + width >= 0.0 && top + height >= 0.0
        };
        match boxes.iter().position(|it| !it.rects.iter().all(is_fraction)) {
            Some(index) => Err(Invalid::value("must touch the image, in fractions of its size")
                .within(&format!("boxes[{index}].rects"))),
            None => Ok(()),
        }
    }
}

impl RecordingFrame {
    /// `video_ms` is the length of the recording's video, if the thread has it.
    pub fn check_against(&self, outline: &Outline, video_ms: Option<u32>) -> Result<(), Invalid> {
        Invalid::check_range("atMs", self.at_ms, 0.0..=f64::from(outline.duration_ms))?;
        let (video, stated) = match (&outline.video, self.video_time_ms) {
            (None, None) => return Ok(()),
            (None, Some(_)) => return Err(Invalid::value("is not allowed in session mode").within("videoTimeMs")),
            (Some(_), None) => return Err(Invalid::value("is required in video mode").within("videoTimeMs")),
            (Some(video), Some(stated)) => (video, stated),
        };
        let mapped =
            video.time_of(self.at_ms).ok_or_else(|| Invalid::value("falls in a gap of the video").within("atMs"))?;
        Invalid::unless((stated - mapped).abs() <= FRAME_TOLERANCE_MS, "videoTimeMs", || {
            format!("must be within {FRAME_TOLERANCE_MS} of {mapped}, where the video shows atMs")
        })?;
        Invalid::check_range("videoTimeMs", stated, 0.0..=f64::from(video_ms.unwrap_or(u32::MAX)))
    }
}

impl Mark {
    pub fn validate_all(marks: &[Self]) -> Result<(), Invalid> {
        Invalid::check_count("markup", marks.len(), limits::MARKS)?;
        for (index, mark) in marks.iter().enumerate() {
            let field = format!("markup[{index}].points");
            Invalid::unless((2..=limits::POINTS_PER_MARK).contains(&mark.points.len()), &field, || {
                format!("must have 2 to {} entries", limits::POINTS_PER_MARK)
            })?;
            for (place, point) in mark.points.iter().enumerate() {
                point.validate().map_err(|invalid| invalid.at_index(place).within(&field))?;
            }
        }
        Ok(())
    }
}

impl Place {
    fn validate(self) -> Result<(), Invalid> {
        Invalid::check_range("x", self.x, 0.0..=1.0)?;
        Invalid::check_range("y", self.y, 0.0..=1.0)
    }
}

impl Point {
    pub fn validate(&self) -> Result<(), Invalid> {
        Invalid::check_length("body", &self.body.to_str(), 1..=limits::POINT_BODY_LENGTH)?;
        Place { x: self.x, y: self.y }.validate()
    }
}
