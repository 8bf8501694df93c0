//! Every version of each project's redaction policy. A version never changes.

use playhead_model::{Json, Policy, ProjectId, Timestamp};

use crate::{
    Actor, Catalog, Refusal, Result,
    statement::{Row, sql},
};

#[derive(Clone, Debug, PartialEq)]
pub struct StoredPolicy {
    pub policy: Policy,
    /// `None` for the built-in policy.
    pub origin: Option<(Actor, Timestamp)>,
}

impl StoredPolicy {
    fn read(row: &Row) -> Result<Self> {
        let policy =
            Policy { project: row.get("project_id")?, version: row.get("version")?, source: row.get("source")? };
        Ok(Self { policy, origin: Some((row.json("author")?, row.get("created_at")?)) })
    }
}

impl Catalog {
    pub async fn current_policy(&self, project: ProjectId) -> Result<Policy> {
        Ok(self.policy(project, None).await?.policy)
    }

    /// Without a version, the current one.
    pub async fn policy(&self, project: ProjectId, version: Option<u32>) -> Result<StoredPolicy> {
        let query = sql!(
            "SELECT * FROM policies WHERE project_id = $1 AND version <= $2 ORDER BY version DESC LIMIT 1",
            project,
            version.unwrap_or(u32::MAX)
        );
        let built_in = StoredPolicy { policy: Policy { project, version: 0, source: String::new() }, origin: None };
        let found = query.optional(self.db.reader(), StoredPolicy::read).await?.unwrap_or(built_in);
        if version.is_some_and(|version| version != found.policy.version) {
            return Err(Refusal::NotFound("version of the policy").into());
        }
        Ok(found)
    }

    /// `source` must compile. The current text again makes no new version, so a retry is harmless.
    pub async fn set_policy(&self, project: ProjectId, source: &str, author: &Actor) -> Result<StoredPolicy> {
        loop {
            let current = self.policy(project, None).await?;
            if current.origin.is_some() && current.policy.source == source {
                return Ok(current);
            }
            let insert = sql!(
                "INSERT INTO policies (project_id, version, source, author, created_at) VALUES ($1, $2, $3, $4, $5)
                 ON CONFLICT DO NOTHING RETURNING *",
                project,
                current.policy.version + 1,
                source,
                Json::of(author),
                self.clock.now()
            );
            if let Some(stored) = insert.optional(self.db.writer(), StoredPolicy::read).await? {
                return Ok(stored);
            }
        }
    }
}
