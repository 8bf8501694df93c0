use playhead_model::{Json, KeyId, Origin, ProjectId, Projects, ThreadContent, ThreadId, Timestamp};
use serde::{Deserialize, Serialize};
use sqlx::AnyConnection;

use crate::{
    Catalog, Idempotency, Project, Refusal, Result,
    statement::{Row, sql},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Actor {
    pub id: KeyId,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ThreadRow {
    pub id: ThreadId,
    pub project_id: ProjectId,
    pub revision: u32,
    pub origin: String,
    pub content: ThreadContent,
    pub author: Actor,
    pub last_actor: Actor,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

impl ThreadRow {
    pub(crate) fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            project_id: row.get("project_id")?,
            revision: row.get("revision")?,
            origin: row.get("origin")?,
            content: row.json("content")?,
            author: row.json("author")?,
            last_actor: row.json("last_actor")?,
            created_at: row.get("created_at")?,
            updated_at: row.get("updated_at")?,
        })
    }

    pub(crate) async fn load(connection: &mut AnyConnection, id: ThreadId) -> Result<Self> {
        let thread = sql!("SELECT * FROM threads WHERE id = $1", id).optional(connection, Self::read).await?;
        Ok(thread.ok_or(Refusal::NotFound("thread"))?)
    }
}

impl Catalog {
    /// `content` must have passed the redaction engine, under that version of the policy. A retry gives the first thread, as it is now.
    pub async fn create_thread(
        &self,
        project: &Project,
        origin: &Origin,
        (content, policy_version): (&ThreadContent, u32),
        author: &Actor,
        idempotency: &Idempotency,
    ) -> Result<ThreadRow> {
        let (id, now) = (ThreadId::generate(), self.clock.now());
        let mut tx = self.db.write().await?;
        if let Some(earlier) = idempotency.claim(&mut tx, id, now).await? {
            return ThreadRow::load(&mut tx, earlier).await;
        }
        if !project.records(origin) {
            return Err(Refusal::OriginNotAllowed.into());
        }
        let insert = sql!(
            "INSERT INTO threads (id, project_id, revision, origin, content, author, last_actor, created_at, updated_at,
                                  policy_version)
             VALUES ($1, $2, 1, $3, $4, $5, $5, $6, $6, $7) RETURNING *",
            id,
            project.id,
            origin,
            Json::of(content),
            Json::of(author),
            now,
            policy_version
        );
        let thread = insert.one(&mut *tx, ThreadRow::read).await?;
        tx.commit().await?;
        Ok(thread)
    }

    pub async fn thread(&self, id: ThreadId, among: &Projects) -> Result<ThreadRow> {
        let thread = ThreadRow::load(&mut *self.db.reader().acquire().await?, id).await?;
        if among.contains(thread.project_id) { Ok(thread) } else { Err(Refusal::NotFound("thread").into()) }
    }
}
