use playhead_model::{HoldId, Invalid, ProjectId, RecordingId, Text, ThreadId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fields, check_subject};

/// On a recording, a thread, a subject of a project, or else the whole project.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Create {
    pub project_id: Option<ProjectId>,
    pub thread_id: Option<ThreadId>,
    pub recording_id: Option<RecordingId>,
    pub subject_id: Option<String>,
    /// Such as a case number.
    pub reason: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct List {
    pub project_id: Option<ProjectId>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Release {
    pub hold_id: HoldId,
}

impl Fields for Create {
    fn check(&self) -> Result<(), Invalid> {
        let named = [self.thread_id.is_some(), self.recording_id.is_some(), self.subject_id.is_some()];
        Invalid::unless(named.into_iter().filter(|it| *it).count() <= 1, "", || {
            "give only one of threadId, recordingId and subjectId".into()
        })?;
        check_subject(self.subject_id.as_deref())?;
        Invalid::check_length("reason", self.reason.to_str().trim(), 1..=500)
    }
}

impl Fields for List {}

impl Fields for Release {}
