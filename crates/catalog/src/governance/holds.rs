//! Legal holds. What one covers is neither erased nor expired, and stays readable past its period.

use playhead_keys::KeyedHash;
use playhead_model::{
    Action, Actor, AssetId, Extent, HoldId, Json, ProjectId, Projects, RecordingId, Text, ThreadId, Timestamp,
};
use playhead_redact::Clean;
use serde::{Deserialize, Serialize};

use crate::{
    Act, GovernanceCatalog, Refusal, Result,
    db::{Connection, Row, in_projects, sql},
    erasure::{Kind, project_of_erased},
    governance::decisions::Decision,
};

/// What a hold or an erasure is about, within its project.
#[derive(Clone, Debug)]
pub enum Target {
    Project,
    Thread(ThreadId),
    Recording(RecordingId),
    Subject(KeyedHash),
    /// Only for an erasure.
    Asset(AssetId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Hold {
    pub id: HoldId,
    pub project_id: ProjectId,
    pub scope: Extent,
    /// An id, or a subject's keyed hash.
    pub target: String,
    pub reason: Text,
    pub author: Option<Actor>,
    pub created_at: Timestamp,
}

/// How much a hold covers now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Covered {
    pub threads: usize,
    pub recordings: usize,
    pub assets: usize,
    pub archives: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placing {
    DryRun,
    UnlessEmpty,
    EvenIfEmpty,
}

impl Target {
    pub(crate) fn stored(&self, project: ProjectId) -> (Extent, String) {
        match self {
            Self::Project => (Extent::Project, project.to_string()),
            Self::Thread(id) => (Extent::Thread, id.to_string()),
            Self::Recording(id) => (Extent::Recording, id.to_string()),
            Self::Asset(id) => (Extent::Asset, id.to_string()),
            Self::Subject(hash) => (Extent::Subject, hash.to_string()),
        }
    }
}

impl Hold {
    pub(crate) fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            project_id: row.get("project_id")?,
            scope: row.get("scope")?,
            target: row.get("target")?,
            reason: row.json("reason")?,
            author: row.json("author")?,
            created_at: row.get("created_at")?,
        })
    }
}

impl GovernanceCatalog {
    /// The same target and reason again give the first hold.
    pub async fn place_hold(
        &self,
        (project, target): (ProjectId, &Target),
        reason: &Clean<Text>,
        placing: Placing,
        act: &Act,
    ) -> Result<(Hold, Covered)> {
        let (scope, id) = target.stored(project);
        let mut tx = self.catalog.db.write().await?;
        self.catalog.lock_project(&mut tx, project).await?;
        // A recording that is past its period, and not yet swept, can still be saved.
        if matches!(scope, Extent::Thread | Extent::Recording)
            && sql!("SELECT count(*) AS n FROM {scope}s WHERE id = $1 AND project_id = $2", id, project)
                .count(&mut *tx)
                .await?
                == 0
        {
            return Err(Refusal::NotFound(scope.as_str()).into());
        }
        let earlier = sql!(
            "SELECT * FROM holds WHERE project_id = $1 AND scope = $2 AND target = $3 AND reason = $4",
            project,
            scope,
            id,
            Json::of(&**reason)
        );
        if let Some(hold) = earlier.optional(&mut *tx, Hold::read).await? {
            return covered_by(&mut tx, &hold).await.map(|covered| (hold, covered));
        }
        let hold = Hold {
            id: HoldId::generate(),
            project_id: project,
            scope,
            target: id.clone(),
            reason: Text::clone(reason),
            author: act.actor.clone(),
            created_at: self.catalog.clock.now(),
        };
        self.catalog.decide_and_enact(&mut tx, Some(project), Decision::Held { hold: hold.clone() }).await?;
        let covered = covered_by(&mut tx, &hold).await?;
        match placing {
            Placing::DryRun => return Ok((hold, covered)),
            Placing::UnlessEmpty if covered == Covered::default() => return Err(Refusal::CoversNothing.into()),
            Placing::UnlessEmpty | Placing::EvenIfEmpty => {}
        }
        self.catalog.audit_in(&mut tx, act, Action::Held, project, (scope.audited(), id)).await?;
        tx.commit().await?;
        Ok((hold, covered))
    }

    pub async fn release_hold(&self, id: HoldId, among: &Projects, act: &Act) -> Result<Hold> {
        let permitted = in_projects("project_id", among);
        let mut tx = self.catalog.db.write().await?;
        let hold = sql!("DELETE FROM holds WHERE id = $1 AND {permitted} RETURNING *", id)
            .optional(&mut *tx, Hold::read)
            .await?;
        let hold = hold.ok_or(Refusal::NotFound("hold"))?;
        self.catalog.decide(&mut tx, Some(hold.project_id), Decision::Released { id }).await?;
        self.catalog
            .audit_in(&mut tx, act, Action::Released, hold.project_id, (hold.scope.audited(), hold.target.clone()))
            .await?;
        tx.commit().await?;
        Ok(hold)
    }

    /// Oldest first.
    pub async fn holds(&self, projects: &Projects) -> Result<Vec<(Hold, Covered)>> {
        let mut tx = self.catalog.db.read().await?;
        let permitted = in_projects("project_id", projects);
        let mut all = Vec::new();
        for hold in
            sql!("SELECT * FROM holds WHERE {permitted} ORDER BY created_at, id").all(&mut *tx, Hold::read).await?
        {
            all.push(covered_by(&mut tx, &hold).await.map(|covered| (hold, covered))?);
        }
        Ok(all)
    }

    /// The project of a thread or a recording, also if it is past its period or erased.
    pub async fn project_of(&self, target: &Target, among: &Projects) -> Result<ProjectId> {
        let (kind, id) = match target {
            Target::Thread(id) => (Kind::Thread, id.to_string()),
            Target::Recording(id) => (Kind::Recording, id.to_string()),
            Target::Asset(id) => (Kind::Asset, id.to_string()),
            Target::Project | Target::Subject(_) => return Err(Refusal::NotFound("project").into()),
        };
        let mut tx = self.catalog.db.read().await?;
        let table = kind.table();
        let stored = sql!("SELECT project_id FROM {table} WHERE id = $1", id)
            .optional(&mut *tx, |row| row.get("project_id"))
            .await?;
        let project = stored.or(project_of_erased(&mut tx, kind, &id).await?);
        Ok(project.filter(|project| among.contains(*project)).ok_or(Refusal::NotFound(kind.as_str()))?)
    }
}

async fn covered_by(connection: &mut Connection, hold: &Hold) -> Result<Covered> {
    let count = |kind: Kind| {
        let table = kind.table();
        let thread = kind.thread_column();
        // Only so that an index finds the rows. The hold's own condition decides.
        let near = match hold.scope {
            Extent::Project | Extent::Asset | Extent::Expiry => format!("{table}.project_id = $2"),
            Extent::Thread => format!("{thread} = $2"),
            Extent::Recording => format!("{thread} IN (SELECT n.thread_id FROM recordings n WHERE n.id = $2)"),
            Extent::Subject => {
                format!("{thread} IN (SELECT n.thread_id FROM thread_subjects n WHERE n.subject_hash = $2)")
            }
        };
        format!(
            "(SELECT count(*) FROM holds h, {table} WHERE h.id = $1 AND {near} AND {}) AS {table}",
            kind.is_covered()
        )
    };
    let counts = [Kind::Thread, Kind::Recording, Kind::Asset, Kind::Archive].map(count).join(", ");
    let read = |row: &Row| {
        Ok(Covered {
            threads: row.get("threads")?,
            recordings: row.get("recordings")?,
            assets: row.get("assets")?,
            archives: row.get("archives")?,
        })
    };
    sql!("SELECT {counts}", hold.id, hold.target).long().one(connection, read).await
}
