//! Every version of each project's redaction policy. A version never changes.

use playhead_model::{Action, Actor, Audited, Policy, ProjectId, Timestamp};

use crate::{
    Act, ProjectCatalog, Refusal, Result,
    db::{Connection, Row, sql},
    governance::decisions::Decision,
};

#[derive(Clone, Debug, PartialEq)]
pub struct StoredPolicy {
    pub policy: Policy,
    /// `None` for the built-in policy.
    pub origin: Option<(Actor, Timestamp)>,
}

impl StoredPolicy {
    fn built_in(project: ProjectId) -> Self {
        Self { policy: Policy { project, version: 0, source: String::new() }, origin: None }
    }

    /// A caller that names no version is taken to know only its own.
    pub(crate) fn check_seen(&self, seen: Option<u32>, act: &Act) -> Result<(), Refusal> {
        let current = self.policy.version;
        let is_own = || self.origin.as_ref().is_none_or(|(author, _)| Some(author.id) == act.actor_columns().0);
        if seen.map_or_else(is_own, |seen| seen == current) { Ok(()) } else { Err(Refusal::StalePolicy { current }) }
    }

    pub(crate) fn read(row: &Row) -> Result<Self> {
        let policy =
            Policy { project: row.get("project_id")?, version: row.get("version")?, source: row.get("source")? };
        Ok(Self { policy, origin: Some((row.json("author")?, row.get("created_at")?)) })
    }
}

impl ProjectCatalog {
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
        let found = query
            .optional(self.catalog.db.reader(), StoredPolicy::read)
            .await?
            .unwrap_or(StoredPolicy::built_in(project));
        if version.is_some_and(|version| version != found.policy.version) {
            return Err(Refusal::NotFound("version of the policy").into());
        }
        Ok(found)
    }

    /// `source` must compile, and was edited from the version `seen`. The current text again makes no new version, so a
    /// retry is harmless.
    pub async fn set_policy(
        &self,
        project: ProjectId,
        source: &str,
        seen: Option<u32>,
        act: &Act,
    ) -> Result<StoredPolicy> {
        let mut tx = self.catalog.db.write().await?;
        let current = self.lock_policy(&mut tx, project).await?;
        if current.origin.is_some() && current.policy.source == source {
            return Ok(current);
        }
        current.check_seen(seen, act)?;
        let version = current.policy.version + 1;
        let author = act.author();
        let created_at = self.catalog.clock.now();
        let saved = Decision::Policy { version, source: source.into(), author: author.clone(), created_at };
        self.catalog.decide_and_enact(&mut tx, Some(project), saved).await?;
        self.catalog
            .audit_in(&mut tx, act, Action::Configured, project, (Audited::Policy, version.to_string()))
            .await?;
        tx.commit().await?;
        Ok(StoredPolicy {
            policy: Policy { project, version, source: source.into() },
            origin: Some((author, created_at)),
        })
    }

    /// The current one, which stays so until the transaction ends.
    pub(super) async fn lock_policy(&self, connection: &mut Connection, project: ProjectId) -> Result<StoredPolicy> {
        self.catalog.lock_project(connection, project).await?;
        let query = sql!("SELECT * FROM policies WHERE project_id = $1 ORDER BY version DESC LIMIT 1", project);
        Ok(query.optional(connection, StoredPolicy::read).await?.unwrap_or(StoredPolicy::built_in(project)))
    }
}
