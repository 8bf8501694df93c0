use playhead_catalog::{AuditEntry, AuditFilter};
use playhead_model::Invalid;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{DEFAULT_PAGE, Fields, check_subject, recordings::LARGEST_LIST_PAGE};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    pub items: Vec<AuditEntry>,
    pub next_after: Option<i64>,
}

impl Fields for AuditFilter {
    fn check(&self) -> Result<(), Invalid> {
        let is_id = |id: &String| id.len() <= 64 && id.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        Invalid::unless(self.target_id.iter().all(is_id), "targetId", || {
            "must be a UUID, a policy's version, or a subject's keyed hash".into()
        })?;
        check_subject(self.subject_id.as_deref())?;
        Invalid::unless(self.subject_id.is_none() || self.project_id.is_some(), "subjectId", || {
            "needs projectId".into()
        })?;
        Invalid::check_range("limit", self.limit.unwrap_or(DEFAULT_PAGE), 1..=LARGEST_LIST_PAGE)
    }
}
