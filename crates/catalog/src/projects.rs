use playhead_model::{Json, Origin, ProjectId, Projects, Timestamp, named_enum};

use crate::{
    Catalog, Digest, Refusal, Result,
    statement::{Row, in_projects, sql},
};

named_enum! {
    pub enum CaptureMode {
        Origins = "origins",
        Any = "any",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    pub id: ProjectId,
    pub name: String,
    pub origins: Vec<Origin>,
    pub capture_mode: CaptureMode,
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
            revision: row.get("revision")?,
            created_at: row.get("created_at")?,
        })
    }
}

impl Catalog {
    pub async fn create_project(&self, name: &str, origins: &[Origin], capture_mode: CaptureMode) -> Result<Project> {
        let insert = sql!(
            "INSERT INTO projects (id, name, origins, capture_mode, revision, created_at) VALUES ($1, $2, $3, $4, 1, $5)
             ON CONFLICT DO NOTHING RETURNING *",
            ProjectId::generate(),
            name,
            Json::of(&origins),
            capture_mode,
            self.clock.now()
        );
        Ok(insert.optional(self.db.writer(), Project::read).await?.ok_or(Refusal::NameTaken)?)
    }

    pub async fn project(&self, id: ProjectId, among: &Projects) -> Result<Project> {
        let project = sql!("SELECT * FROM projects WHERE id = $1 AND erased = 0", id)
            .optional(self.db.reader(), Project::read)
            .await?;
        Ok(project.filter(|_| among.contains(id)).ok_or(Refusal::NotFound("project"))?)
    }

    /// The one project if it is named and among them, or else all of them.
    pub async fn narrow(&self, among: &Projects, to: Option<ProjectId>) -> Result<Projects> {
        match to {
            Some(id) => Ok(Projects::Only(vec![self.project(id, among).await?.id])),
            None => Ok(among.clone()),
        }
    }

    /// The same, for what outlasts a project: its audit trail and its erasures.
    pub async fn narrow_with_erased(&self, among: &Projects, to: Option<ProjectId>) -> Result<Projects> {
        let Some(id) = to else { return Ok(among.clone()) };
        let exists = sql!("SELECT count(*) AS n FROM projects WHERE id = $1", id).count(self.db.reader()).await? == 1;
        if exists && among.contains(id) {
            Ok(Projects::Only(vec![id]))
        } else {
            Err(Refusal::NotFound("project").into())
        }
    }

    /// A person's hash in each of the projects, if one is named.
    pub async fn subject_in(&self, projects: &Projects, subject: Option<&str>) -> Result<Option<Vec<Digest>>> {
        let Some(subject) = subject else { return Ok(None) };
        Ok(Some(self.projects(projects).await?.iter().map(|project| self.subject(project.id, subject)).collect()))
    }

    /// Oldest first.
    pub async fn projects(&self, among: &Projects) -> Result<Vec<Project>> {
        let permitted = in_projects("id", among);
        sql!("SELECT * FROM projects WHERE {permitted} AND erased = 0 ORDER BY created_at, id")
            .all(self.db.reader(), Project::read)
            .await
    }
}
