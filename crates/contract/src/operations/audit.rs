use playhead_model::{Action, Audited, Invalid, KeyId, ProjectId, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{DEFAULT_PAGE, Fields, check_subject, recordings::LARGEST_LIST_PAGE};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    pub items: Vec<AuditEntry>,
    pub next_after: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AuditEntry {
    pub id: i64,
    pub at: Timestamp,
    /// Null for what concerns every project.
    pub project_id: Option<ProjectId>,
    pub action: Action,
    pub operation: String,
    /// Null for the sweeper.
    pub actor_id: Option<KeyId>,
    pub actor_name: String,
    pub target_kind: Audited,
    /// For a subject, its keyed hash; for a policy, its version.
    pub target_id: String,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AuditFilter {
    pub project_id: Option<ProjectId>,
    pub action: Option<Action>,
    pub actor_id: Option<KeyId>,
    pub target_id: Option<String>,
    /// What was done to this person and to their evidence. It needs `projectId`.
    pub subject_id: Option<String>,
    pub from: Option<Timestamp>,
    pub to: Option<Timestamp>,
    /// The `nextAfter` of the page before.
    pub after: Option<i64>,
    pub limit: Option<usize>,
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
