use playhead_insights::facts::Tracing;
use playhead_model::{CaptureMode, Invalid, Origin, ProjectId, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fields, check_name};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Create {
    pub name: String,
    #[serde(default)]
    pub origins: Vec<Origin>,
    pub capture_mode: Option<CaptureMode>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Update {
    pub project_id: ProjectId,
    pub origins: Option<Vec<Origin>>,
    /// An http or https URL with `{traceId}` or `{requestId}` in it. An empty one removes the link.
    pub trace_link: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Get {
    pub project_id: ProjectId,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    pub id: ProjectId,
    pub name: String,
    pub origins: Vec<Origin>,
    pub capture_mode: CaptureMode,
    /// The contract's clients read it. Playhead links no repositories.
    pub repository_url: Option<String>,
    /// Where a request is found in the team's tracing tool.
    pub trace_link: Option<String>,
    pub revision: u32,
    pub permissions: Permissions,
    pub created_at: Timestamp,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Permissions {
    pub role: String,
    pub can_write: bool,
    pub can_maintain: bool,
    pub can_resolve: bool,
}

impl Fields for Create {
    fn check(&self) -> Result<(), Invalid> {
        check_name(&self.name)?;
        Invalid::check_count("origins", self.origins.len(), 100)
    }
}

impl Fields for Update {
    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless(self.origins.is_some() || self.trace_link.is_some(), "origins", || {
            "give this or traceLink".into()
        })?;
        Invalid::check_count("origins", self.origins.as_ref().map_or(0, Vec::len), 100)?;
        self.trace_link
            .iter()
            .filter(|it| !it.is_empty())
            .try_for_each(|it| check_trace_link(it).map_err(|it| it.within("traceLink")))
    }
}

/// A recorded id must not choose the host.
fn check_trace_link(link: &str) -> Result<(), Invalid> {
    let with = |id| link.replace(Tracing::TRACE_ID, id).replace(Tracing::REQUEST_ID, id);
    let (one, other) = (with("a"), with("b"));
    let has_one_host = Origin::of(&one)? == Origin::of(&other)?;
    Invalid::unless(one != other && has_one_host && !link.contains(char::is_control), "", || {
        "must have {traceId} or {requestId} after its host".into()
    })
}

impl Fields for Get {}
