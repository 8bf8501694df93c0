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
    pub origins: Vec<Origin>,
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
        Invalid::check_count("origins", self.origins.len(), 100)
    }
}

impl Fields for Get {}
