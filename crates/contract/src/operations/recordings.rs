use playhead_model::{
    Change, Coverage, Cursor, Event, EventType, Gap, Invalid, Mode, Privacy, ProjectId, Recording, RecordingId,
    Rejection, Report, State, Tags, ThreadId, Timestamp, Video, limits::RecordingLimits,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fields, assets::Asset, search::Hit, threads::ExportedThread};
use crate::About;

pub const DEFAULT_PAGE: usize = 100;
pub const LARGEST_EVENT_PAGE: usize = 500;
pub const LARGEST_LIST_PAGE: usize = 1000;
pub const LONGEST_WAIT_MS: u64 = 30_000;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Get {
    pub recording_id: RecordingId,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub recording_id: RecordingId,
    /// How long to wait for it to be indexed or rejected.
    pub wait_ms: Option<u64>,
}

/// With neither id, the recordings of all the caller's projects.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct List {
    pub thread_id: Option<ThreadId>,
    pub project_id: Option<ProjectId>,
    /// Only those in this state, such as `rejected`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<State>,
    /// The `nextAfter` of the page before.
    pub after: Option<RecordingId>,
    pub limit: Option<usize>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Events {
    pub recording_id: RecordingId,
    #[serde(rename = "type")]
    pub kind: Option<EventType>,
    pub from_ms: Option<f64>,
    pub to_ms: Option<f64>,
    pub offset: Option<usize>,
    pub limit: Option<usize>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub id: RecordingId,
    pub project_id: ProjectId,
    pub thread_id: ThreadId,
    /// Set if it is of a visitor's session.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    pub state: State,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rejection: Option<Rejection>,
    pub started_at: String,
    pub duration_ms: u32,
    pub mode: Mode,
    pub url: String,
    pub privacy: Privacy,
    pub coverage: Vec<Coverage>,
    pub event_count: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub video: Option<Video>,
    pub tags: Tags,
    pub created_at: Timestamp,
    /// Only in the answer of a search for something that happens in a recording.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hit: Option<Hit>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    pub items: Vec<Summary>,
    pub next_after: Option<RecordingId>,
    /// Following the changes from the first page's misses nothing that the list lacks.
    pub cursor: Option<Cursor>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Since {
    /// Without it, from now on.
    pub cursor: Option<Cursor>,
    /// Without it, all the caller's projects.
    pub project_id: Option<ProjectId>,
    pub limit: Option<usize>,
    /// How long to wait if there is no change.
    pub wait_ms: Option<u64>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Changes {
    pub items: Vec<Change>,
    /// To go on from. Keep it also when there are no items, so that it does not grow old.
    pub cursor: Cursor,
}

impl Fields for Since {
    fn check(&self) -> Result<(), Invalid> {
        Invalid::check_range("waitMs", self.wait_ms.unwrap_or_default(), 0..=LONGEST_WAIT_MS)?;
        Invalid::check_range("limit", self.limit.unwrap_or(DEFAULT_PAGE), 1..=LARGEST_LIST_PAGE)
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Whole {
    pub recording: Recording,
    #[serde(default)]
    pub redactions: Report,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EventPage {
    pub items: Vec<Event>,
    pub next_offset: Option<usize>,
    pub total: usize,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Export {
    pub recording: Recording,
    pub thread: ExportedThread,
    pub redactions: Report,
    /// Null in session mode, and where the thread does not have the video.
    pub video: Option<Asset>,
    /// How many of the thread's images and videos are past their period. Saved frames may have been among them.
    #[serde(default, rename = "expiredMedia")]
    pub expired_media: usize,
}

/// With one of the two times, or with neither for the gaps alone.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Locate {
    pub recording_id: RecordingId,
    pub at_ms: Option<f64>,
    pub video_time_ms: Option<f64>,
}

/// The other time is null where the one that was given has no counterpart.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Located {
    pub at_ms: Option<f64>,
    pub video_time_ms: Option<f64>,
    pub gaps: Vec<Gap>,
}

impl Fields for Locate {
    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless(self.at_ms.is_none() || self.video_time_ms.is_none(), "videoTimeMs", || {
            "give this or atMs, not both".into()
        })
    }
}

impl Fields for Get {
    fn reads(&self) -> Option<About> {
        Some(About::Recording(self.recording_id))
    }
}

impl Fields for Status {
    fn reads(&self) -> Option<About> {
        Some(About::Recording(self.recording_id))
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::check_range("waitMs", self.wait_ms.unwrap_or_default(), 0..=LONGEST_WAIT_MS)
    }
}

impl Fields for List {
    fn reads(&self) -> Option<About> {
        self.thread_id.map(About::Thread)
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::check_range("limit", self.limit.unwrap_or(DEFAULT_PAGE), 1..=LARGEST_LIST_PAGE)
    }
}

impl Fields for Events {
    fn reads(&self) -> Option<About> {
        Some(About::Recording(self.recording_id))
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::check_range("offset", self.offset.unwrap_or_default(), 0..=RecordingLimits::IMPORT.events)?;
        Invalid::check_range("limit", self.limit.unwrap_or(DEFAULT_PAGE), 1..=LARGEST_EVENT_PAGE)?;
        for (field, time) in [("fromMs", self.from_ms), ("toMs", self.to_ms)] {
            Invalid::unless(time.is_none_or(|time| time >= 0.0), field, || "must be a number from 0 on".into())?;
        }
        let is_ordered = self.from_ms.zip(self.to_ms).is_none_or(|(from, to)| from <= to);
        Invalid::unless(is_ordered, "toMs", || "must not be before fromMs".into())
    }
}
