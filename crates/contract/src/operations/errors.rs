use playhead_insights::stacks::Frame;
use playhead_model::{Invalid, ProjectId, RecordingId, ThreadId, Timestamp, named_enum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fields, check_page};
use crate::About;

named_enum! {
    pub enum ErrorStatus {
        Open = "open",
        Resolved = "resolved",
        /// It has happened since it was resolved.
        Returned = "returned",
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct List {
    pub project_id: ProjectId,
    /// Only what happened in so many days up to now counts. Without it, all that is stored does.
    pub days: Option<u32>,
    /// Without it, all.
    pub statuses: Option<Vec<ErrorStatus>>,
    pub offset: Option<usize>,
    pub limit: Option<usize>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    pub items: Vec<ErrorGroup>,
    pub next_offset: Option<usize>,
    /// Where each trend begins, and how long each of its steps is.
    pub trend_from: Timestamp,
    pub trend_step_ms: i64,
    /// Whether only the 10,000 groups with the most people were looked at.
    pub is_cut: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ErrorGroup {
    /// As in the console table.
    pub error_group: String,
    pub status: ErrorStatus,
    pub resolved_at: Option<Timestamp>,
    /// A session without a subject counts as one person, and so does a recording without either.
    pub people: u64,
    pub occurrences: u64,
    /// The occurrences in each step.
    pub trend: Vec<u64>,
    /// These three and the latest occurrence are of all that is stored, whatever the `days`.
    pub first_seen_at: Timestamp,
    pub first_release: Option<String>,
    pub last_release: Option<String>,
    pub latest: Occurrence,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Occurrence {
    pub at: Timestamp,
    pub message: String,
    pub location: Option<String>,
    pub thread_id: ThreadId,
    pub session_id: Option<String>,
    pub recording_id: RecordingId,
    pub seq: u32,
    pub at_ms: f64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Resolve {
    pub project_id: ProjectId,
    pub error_group: String,
    /// False opens it again.
    pub is_resolved: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OfEvent {
    pub recording_id: RecordingId,
    pub seq: u32,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stack {
    /// The innermost first.
    pub frames: Vec<StackFrame>,
    /// The place of the frame that tells where to look: the first that is not known to be a library's.
    pub culprit: Option<usize>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StackFrame {
    #[serde(flatten)]
    pub frame: Frame,
    /// Null for a share link, and where no source map has the file's text.
    pub source: Option<SourceLines>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SourceLines {
    /// From 1.
    pub first_line: u32,
    pub lines: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Traced {
    pub trace_id: Option<String>,
    pub server_request_id: Option<String>,
    /// Null for a share link, without the project's `traceLink`, or without an id that it needs.
    pub link: Option<String>,
}

impl Fields for List {
    fn check(&self) -> Result<(), Invalid> {
        self.days.iter().try_for_each(|days| Invalid::check_range("days", *days, 1..=3650))?;
        check_page(self.offset, self.limit)
    }
}

impl Fields for Resolve {
    fn check(&self) -> Result<(), Invalid> {
        let is_group =
            self.error_group.len() == 16 && self.error_group.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'));
        Invalid::unless(is_group, "errorGroup", || "must be 16 hexadecimal digits, as in the console table".into())
    }
}

impl Fields for OfEvent {
    fn reads(&self) -> Option<About> {
        Some(About::Recording(self.recording_id))
    }
}
