//! Projects and their settings: origins, policies, quotas and periods.

pub(crate) mod applying;
pub(crate) mod policies;
pub(crate) mod quotas;
pub(crate) mod recorders;
mod resolved_errors;

pub use applying::Progress;
pub use policies::StoredPolicy;
pub use quotas::Quotas;
pub use recorders::{Recorded, Refusals};

use playhead_keys::KeyedHash;
use playhead_model::{Action, Audited, CaptureMode, Grant, Json, Origin, ProjectId, Projects, Role, Timestamp};

use crate::{
    Act, Catalog, Refusal, Result, Retention,
    db::{Connection, Row, in_projects, sql},
    governance::retention::load,
};

#[derive(Clone)]
pub struct ProjectCatalog {
    pub(crate) catalog: Catalog,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    pub id: ProjectId,
    pub name: String,
    pub origins: Vec<Origin>,
    pub capture_mode: CaptureMode,
    /// Where a request is found in the team's tracing tool.
    pub trace_link: Option<String>,
    pub revision: u32,
    pub created_at: Timestamp,
}

impl Project {
    pub fn records(&self, origin: &Origin) -> bool {
        self.capture_mode == CaptureMode::Any || self.origins.contains(origin)
    }

    fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            name: row.get("name")?,
            origins: row.json("origins")?,
            capture_mode: row.get("capture_mode")?,
            trace_link: row.optional("trace_link")?,
            revision: row.get("revision")?,
            created_at: row.get("created_at")?,
        })
    }
}

impl ProjectCatalog {
    pub async fn create(&self, name: &str, origins: &[Origin], capture_mode: CaptureMode) -> Result<Project> {
        let insert = sql!(
            "INSERT INTO projects (id, name, origins, capture_mode, revision, created_at) VALUES ($1, $2, $3, $4, 1, $5)
             ON CONFLICT DO NOTHING RETURNING *",
            ProjectId::generate(),
            name,
            Json::of(&origins),
            capture_mode,
            self.catalog.clock.now()
        );
        Ok(insert.optional(self.catalog.db.writer(), Project::read).await?.ok_or(Refusal::NameTaken)?)
    }

    /// Changes what is given. Without origins it records any site, and an empty link is none.
    pub async fn update(
        &self,
        id: ProjectId,
        origins: Option<&[Origin]>,
        trace_link: Option<&str>,
        act: &Act,
    ) -> Result<Project> {
        let mut tx = self.catalog.db.write().await?;
        let update = sql!(
            "UPDATE projects SET origins = coalesce($2, origins), capture_mode = coalesce($3, capture_mode),
                trace_link = nullif(coalesce($4, trace_link), ''), revision = revision + 1
             WHERE id = $1 AND erased = 0 RETURNING *",
            id,
            origins.map(|origins| Json::of(&origins)),
            origins.map(|origins| if origins.is_empty() { CaptureMode::Any } else { CaptureMode::Origins }),
            trace_link
        );
        let project = update.optional(&mut *tx, Project::read).await?.ok_or(Refusal::NotFound("project"))?;
        self.catalog.audit_in(&mut tx, act, Action::Configured, id, (Audited::Project, id.to_string())).await?;
        tx.commit().await.map(|()| project)
    }

    pub async fn get(&self, id: ProjectId, among: &Projects) -> Result<Project> {
        let project = sql!("SELECT * FROM projects WHERE id = $1 AND erased = 0", id)
            .optional(self.catalog.db.reader(), Project::read)
            .await?;
        Ok(project.filter(|_| among.contains(id)).ok_or(Refusal::NotFound("project"))?)
    }

    /// The one project if it is named and among them, or else all of them.
    pub async fn narrow(&self, among: &Projects, to: Option<ProjectId>) -> Result<Projects> {
        match to {
            Some(id) => Ok(Projects::Only(vec![self.get(id, among).await?.id])),
            None => Ok(among.clone()),
        }
    }

    /// The same, for what outlasts a project: its audit trail and its erasures.
    pub async fn narrow_with_erased(&self, among: &Projects, to: Option<ProjectId>) -> Result<Projects> {
        let Some(id) = to else { return Ok(among.clone()) };
        let exists =
            sql!("SELECT count(*) AS n FROM projects WHERE id = $1", id).count(self.catalog.db.reader()).await? == 1;
        if exists && among.contains(id) {
            Ok(Projects::Only(vec![id]))
        } else {
            Err(Refusal::NotFound("project").into())
        }
    }

    /// A person's hash in each of the projects, if one is named.
    pub async fn subject_in(&self, projects: &Projects, subject: Option<&str>) -> Result<Option<Vec<KeyedHash>>> {
        let Some(subject) = subject else { return Ok(None) };
        Ok(Some(
            self.list(projects).await?.iter().map(|project| self.catalog.hashes.subject(project.id, subject)).collect(),
        ))
    }

    /// Whether a key of this role works, and reaches this project alone.
    pub async fn has_own_key(&self, project: ProjectId, role: Role) -> Result<bool> {
        let keys = self.catalog.access().keys(&Projects::Only(vec![project])).await?;
        Ok(keys.iter().any(|key| key.grant == Grant::Role(role) && key.works_at(self.catalog.clock.now())))
    }

    /// Oldest first.
    pub async fn list(&self, among: &Projects) -> Result<Vec<Project>> {
        let permitted = in_projects("id", among);
        sql!("SELECT * FROM projects WHERE {permitted} AND erased = 0 ORDER BY created_at, id")
            .all(self.catalog.db.reader(), Project::read)
            .await
    }

    pub async fn retention(&self, project: ProjectId) -> Result<Retention> {
        load(&mut self.catalog.db.reader().acquire().await?, project).await
    }
}

impl Catalog {
    /// A project's holds, periods and erasures are decided one at a time.
    pub(crate) async fn lock_project(&self, connection: &mut Connection, id: ProjectId) -> Result<()> {
        let lock = self.db.lock("NO KEY UPDATE");
        let found = sql!("SELECT id FROM projects WHERE id = $1 AND erased = 0 {lock}", id)
            .optional(connection, |_| Ok(()))
            .await?;
        Ok(found.ok_or(Refusal::NotFound("project"))?)
    }
}
