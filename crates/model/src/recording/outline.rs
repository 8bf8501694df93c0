//! The small fields that describe a recording, and their rules.

use std::{collections::BTreeMap, fmt};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Invalid, Json, Origin, Text, Timestamp, json,
    limits::{self, RecordingLimits},
    named_enum,
};

named_enum! {
    pub enum Mode {
        Session = "session",
        Video = "video",
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    /// As the client wrote it, with its offset.
    pub started_at: String,
    pub duration_ms: u32,
    pub mode: Mode,
    pub url: String,
    pub privacy: Privacy,
    pub coverage: Vec<Coverage>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub video: Option<Video>,
    #[serde(default, skip_serializing_if = "Tags::is_empty")]
    pub tags: Tags,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Privacy {
    pub mask_text: bool,
    pub mask_inputs: bool,
    pub network_bodies: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    pub channel: Text,
    pub status: Text,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Text>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Video {
    pub asset_id: crate::AssetId,
    pub offset_ms: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub segments: Option<Vec<Segment>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Segment {
    pub source_start_ms: f64,
    pub source_end_ms: f64,
    pub output_start_ms: f64,
}

/// Labels such as a release or an environment.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Json")]
pub struct Tags(pub BTreeMap<String, String>);

impl Tags {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn validate(&self) -> Result<(), Invalid> {
        Invalid::check_count("tags", self.0.len(), limits::TAGS)?;
        self.0.iter().try_for_each(|(name, value)| {
            Invalid::check_length("tags (a name)", name, 1..=limits::JSON_KEY_LENGTH)?;
            Invalid::check_length("tags (a value)", value, 0..=500)
        })
    }
}

/// Read through [`Json`], so that an error's path cannot hold a tag's name.
impl TryFrom<Json> for Tags {
    type Error = Invalid;

    fn try_from(json: Json) -> Result<Self, Invalid> {
        json::parse(json.as_bytes()).map(Self).map_err(|_| Invalid::value("must be an object of strings"))
    }
}

impl Outline {
    pub fn start(&self) -> Result<Timestamp, Invalid> {
        self.started_at.parse().map_err(|invalid: Invalid| invalid.within("startedAt"))
    }

    pub fn origin(&self) -> Result<Origin, Invalid> {
        Origin::of(&self.url).map_err(|invalid| invalid.within("url"))
    }

    pub fn coverage_gaps(&self) -> impl Iterator<Item = &Coverage> {
        self.coverage.iter().filter(|entry| entry.status.to_str() != "complete")
    }

    /// For what is to be stored. What is stored already is read without this rule.
    pub fn check_video(&self) -> Result<(), Invalid> {
        self.video.iter().try_for_each(Video::check_segments)
    }

    pub(super) fn validate(&self, limits: RecordingLimits) -> Result<(), Invalid> {
        Invalid::check_length("startedAt", &self.started_at, 1..=64)?;
        self.start()?;
        self.origin()?;
        Invalid::check_range("durationMs", self.duration_ms, 0..=limits.duration_ms)?;
        Coverage::validate_all(&self.coverage, limits::COVERAGE_ENTRIES)?;
        self.tags.validate()?;
        match (self.mode, &self.video) {
            (Mode::Session, None) => Ok(()),
            (Mode::Session, Some(_)) => Err(Invalid::value("is not allowed in session mode").within("video")),
            (Mode::Video, None) => Err(Invalid::value("is required in video mode").within("video")),
            (Mode::Video, Some(video)) => video.validate(limits).map_err(|invalid| invalid.within("video")),
        }
    }
}

impl Privacy {
    pub fn stricter(self, other: Self) -> Self {
        Self {
            mask_text: self.mask_text || other.mask_text,
            mask_inputs: self.mask_inputs || other.mask_inputs,
            network_bodies: self.network_bodies && other.network_bodies,
        }
    }
}

impl Coverage {
    pub(crate) fn validate_all(entries: &[Self], limit: usize) -> Result<(), Invalid> {
        Invalid::check_count("coverage", entries.len(), limit)?;
        let validate = |(index, entry): (usize, &Self)| entry.validate().map_err(|invalid| invalid.at_index(index));
        entries.iter().enumerate().try_for_each(validate).map_err(|invalid| invalid.within("coverage"))
    }

    fn validate(&self) -> Result<(), Invalid> {
        Invalid::check_length("channel", &self.channel.to_str(), 1..=80)?;
        Invalid::check_length("status", &self.status.to_str(), 1..=80)?;
        self.detail.iter().try_for_each(|detail| Invalid::check_length("detail", &detail.to_str(), 0..=500))
    }
}

impl Video {
    fn validate(&self, limits: RecordingLimits) -> Result<(), Invalid> {
        let longest = f64::from(limits.duration_ms);
        Invalid::check_range("offsetMs", self.offset_ms, -longest..=longest)?;
        let segments = self.segments.as_deref().unwrap_or_default();
        Invalid::check_count("segments", segments.len(), limits::VIDEO_SEGMENTS)?;
        for (index, segment) in segments.iter().enumerate() {
            for (name, time) in [
                ("sourceStartMs", segment.source_start_ms),
                ("sourceEndMs", segment.source_end_ms),
                ("outputStartMs", segment.output_start_ms),
            ] {
                Invalid::check_range(&format!("segments[{index}].{name}"), time, 0.0..=longest)?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outline")
            .field("duration_ms", &self.duration_ms)
            .field("mode", &self.mode)
            .finish_non_exhaustive()
    }
}
