use playhead_model::{Actor, Extent, HoldId, Invalid, Json, ProjectId, RecordingId, Text, ThreadId, Timestamp, json};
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
    /// Only say how much it would cover.
    #[serde(default)]
    pub dry_run: bool,
    /// Place it even if it covers nothing yet.
    #[serde(default)]
    pub confirm_empty: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Placed {
    #[serde(flatten)]
    pub hold: Hold,
    pub covers: Covered,
}

/// A flattened struct is read from a copy, which cannot keep the spelling of a [`Text`].
impl<'de> Deserialize<'de> for Placed {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Rest {
            covers: Covered,
        }
        let whole = Json::deserialize(deserializer)?;
        let read =
            || Ok(Self { hold: json::parse(whole.as_bytes())?, covers: json::parse::<Rest>(whole.as_bytes())?.covers });
        read().map_err(|invalid: Invalid| serde::de::Error::custom(invalid))
    }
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Hold {
    pub id: HoldId,
    pub project_id: ProjectId,
    pub scope: Extent,
    /// An id, or a subject's keyed hash.
    pub target: String,
    pub reason: Text,
    pub author: Option<Actor>,
    pub created_at: Timestamp,
}

/// How much a hold covers now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Covered {
    pub threads: usize,
    pub recordings: usize,
    pub assets: usize,
    pub archives: usize,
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
