use playhead_model::{
    Invalid, ProjectId, RecordingId, State, Tags, ThreadId, Timestamp, inline_schema, named_enum, session::check_id,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fields, check_subject, recordings::LARGEST_LIST_PAGE};
use crate::About;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct List {
    /// Without it, all the caller's projects.
    pub project_id: Option<ProjectId>,
    pub subject_id: Option<String>,
    /// The `nextAfter` of the page before.
    pub after: Option<Place>,
    pub limit: Option<usize>,
}

/// In the list. It holds also once its session is erased.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Place(pub Timestamp, pub ThreadId);

inline_schema!(Place, {"type": "string"});

/// Give `projectId` and `sessionId`, or else `threadId`.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Get {
    pub project_id: Option<ProjectId>,
    pub session_id: Option<String>,
    pub thread_id: Option<ThreadId>,
    /// Unless false, what a running session has sent is cut, and awaited for up to 5 seconds.
    pub flush: Option<bool>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Named {
    pub project_id: ProjectId,
    pub session_id: String,
}

named_enum! {
    pub enum SessionState {
        Running = "running",
        Ended = "ended",
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    pub project_id: ProjectId,
    pub session_id: String,
    /// Comments, shares, holds and bundles go by it.
    pub thread_id: ThreadId,
    pub state: SessionState,
    /// Of its first event. Null until its first recording is cut, as is the next.
    pub started_at: Option<Timestamp>,
    /// Of its last event so far.
    pub ended_at: Option<Timestamp>,
    pub duration_ms: u64,
    /// Its first page.
    pub url: Option<String>,
    pub tags: Tags,
    pub user_agent: Option<String>,
    pub tab_count: usize,
    pub recording_count: usize,
    pub event_count: u64,
    pub has_subject: bool,
    /// Whether somebody has commented on it or shared it, so that its thread is listed.
    pub has_thread: bool,
    /// When its first segment came.
    pub created_at: Timestamp,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SessionPage {
    pub items: Vec<Session>,
    pub next_after: Option<Place>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct WholeSession {
    pub session: Session,
    pub tabs: Vec<SessionTab>,
    /// By their starts.
    pub recordings: Vec<SessionRecording>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SessionTab {
    pub tab_id: String,
    /// The segments that have not come.
    pub gaps: Vec<SegmentGap>,
}

/// Both ends are inclusive.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SegmentGap {
    pub from_index: u32,
    pub to_index: u32,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SessionRecording {
    pub id: RecordingId,
    pub tab_id: String,
    pub state: State,
    pub is_readable: bool,
    pub started_at: String,
    pub duration_ms: u32,
    pub url: String,
    pub event_count: u32,
    pub first_index: u32,
    pub last_index: u32,
    /// Whether it holds a snapshot, and so plays by itself.
    pub has_page: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Flushed {
    /// These will not become readable by themselves.
    pub rejected_recordings: usize,
}

impl TryFrom<String> for Place {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        let parse = |(at, id): (&str, &str)| Some(Self(Timestamp(at.parse().ok()?), id.parse().ok()?));
        text.split_once('.').and_then(parse).ok_or_else(|| Invalid::value("must be a nextAfter that the server gave"))
    }
}

impl From<Place> for String {
    fn from(Place(at, id): Place) -> Self {
        format!("{}.{id}", at.0)
    }
}

impl Fields for List {
    fn check(&self) -> Result<(), Invalid> {
        check_subject(self.subject_id.as_deref())?;
        Invalid::check_range("limit", self.limit.unwrap_or(1), 1..=LARGEST_LIST_PAGE)
    }
}

impl Fields for Get {
    fn check(&self) -> Result<(), Invalid> {
        match (self.thread_id, self.project_id, &self.session_id) {
            (None, Some(_), Some(id)) => check_id("sessionId", id),
            (Some(_), None, None) => Ok(()),
            _ => Err(Invalid::value("give projectId and sessionId, or else threadId")),
        }
    }

    fn reads(&self) -> Option<About> {
        self.thread_id.map(About::Thread)
    }
}

impl Fields for Named {
    fn check(&self) -> Result<(), Invalid> {
        check_id("sessionId", &self.session_id)
    }
}
