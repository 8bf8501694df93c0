//! How a project's sites are recorded, and the segments that were refused.

use playhead_model::{
    Action, Audited, Invalid, Json, ProjectId, Timestamp,
    session::{Cause, RecorderSettings},
};

use crate::{
    Act, ProjectCatalog, Result,
    db::{Connection, Row, sql},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refusals {
    pub cause: Cause,
    pub count: u64,
    pub last_at: Timestamp,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Recorded {
    pub sessions: usize,
    /// Of the oldest session that is left.
    pub first_at: Option<Timestamp>,
    pub refusals: Vec<Refusals>,
}

impl ProjectCatalog {
    pub async fn recorder(&self, project: ProjectId) -> Result<RecorderSettings> {
        load(&mut self.catalog.db.reader().acquire().await?, project).await
    }

    pub async fn set_recorder(
        &self,
        project: ProjectId,
        change: impl FnOnce(RecorderSettings) -> Result<RecorderSettings, Invalid>,
        act: &Act,
    ) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        self.catalog.lock_project(&mut tx, project).await?;
        let settings = change(load(&mut tx, project).await?)?;
        let upsert = sql!(
            "INSERT INTO recorders (project_id, settings) VALUES ($1, $2)
             ON CONFLICT (project_id) DO UPDATE SET settings = $2",
            project,
            Json::of(&settings)
        );
        upsert.execute(&mut *tx).await?;
        self.catalog
            .audit_in(&mut tx, act, Action::Configured, project, (Audited::Project, project.to_string()))
            .await?;
        tx.commit().await
    }

    /// Give them sorted by cause, so that two processes cannot wait for each other.
    pub async fn count_refusals(&self, project: ProjectId, all: &[Refusals]) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        for Refusals { cause, count, last_at } in all {
            let upsert = sql!(
                "INSERT INTO refusals (project_id, cause, total, last_at) SELECT id, $2, $3, $4 FROM projects
                    WHERE id = $1 AND erased = 0
                 ON CONFLICT (project_id, cause) DO UPDATE SET total = refusals.total + $3, last_at = $4",
                project,
                cause,
                count,
                last_at
            );
            upsert.execute(&mut *tx).await?;
        }
        tx.commit().await
    }

    pub async fn recorded(&self, project: ProjectId) -> Result<Recorded> {
        let mut tx = self.catalog.db.read().await?;
        let read = |row: &Row| {
            Ok(Refusals { cause: row.get("cause")?, count: row.get("total")?, last_at: row.get("last_at")? })
        };
        let refusals = sql!("SELECT * FROM refusals WHERE project_id = $1 ORDER BY last_at DESC", project);
        let refusals = refusals.all(&mut *tx, read).await?;
        let query = sql!(
            "SELECT count(*) AS n, min(created_at) AS first_at FROM recorded_sessions WHERE project_id = $1",
            project
        );
        let (sessions, first_at) = query.one(&mut *tx, |row| Ok((row.get("n")?, row.optional("first_at")?))).await?;
        Ok(Recorded { sessions, first_at, refusals })
    }
}

async fn load(connection: &mut Connection, project: ProjectId) -> Result<RecorderSettings> {
    let query = sql!("SELECT settings FROM recorders WHERE project_id = $1", project);
    Ok(query.optional(connection, |row| row.json("settings")).await?.unwrap_or_default())
}
