use playhead_model::{Invalid, ProjectId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fields, check_subject, erasures::Erased, holds::Hold};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Get {
    pub project_id: ProjectId,
    /// As it was given at upload.
    pub subject_id: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Holdings {
    pub project_id: ProjectId,
    #[serde(flatten)]
    pub ids: Erased,
    /// Those that would block the person's erasure.
    pub holds: Vec<Hold>,
}

impl Fields for Get {
    fn check(&self) -> Result<(), Invalid> {
        check_subject(Some(&self.subject_id))
    }
}
