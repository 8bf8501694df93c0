//! Legal holds. What one covers is neither erased nor expired, and stays readable past its period.

use playhead_model::{HoldId, Json, ProjectId, Projects, RecordingId, Text, ThreadId, Timestamp, named_enum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Act, Action, Actor, Audited, Catalog, Digest, Refusal, Result,
    connection::Connection,
    decisions::Decision,
    items::Item,
    statement::{Row, in_projects, sql},
};

named_enum! {
    pub enum Scope {
        Project = "project",
        Thread = "thread",
        Recording = "recording",
        Subject = "subject",
        /// Of an erasure that the sweeper began.
        Expiry = "expiry",
    }
}

/// What a hold or an erasure is about, within its project.
#[derive(Clone, Debug)]
pub enum Target {
    Project,
    Thread(ThreadId),
    Recording(RecordingId),
    Subject(Digest),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Hold {
    pub id: HoldId,
    pub project_id: ProjectId,
    pub scope: Scope,
    /// An id, or a subject's keyed hash.
    pub target: String,
    pub reason: Text,
    pub author: Option<Actor>,
    pub created_at: Timestamp,
}

/// How much a hold covers now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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

impl Scope {
    pub(crate) fn audited(self) -> Audited {
        match self {
            Self::Project | Self::Expiry => Audited::Project,
            Self::Thread => Audited::Thread,
            Self::Recording => Audited::Recording,
            Self::Subject => Audited::Subject,
        }
    }
}

impl Target {
    pub(crate) fn stored(&self, project: ProjectId) -> (Scope, String) {
        match self {
            Self::Project => (Scope::Project, project.to_string()),
            Self::Thread(id) => (Scope::Thread, id.to_string()),
            Self::Recording(id) => (Scope::Recording, id.to_string()),
            Self::Subject(hash) => (Scope::Subject, hash.0.clone()),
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

impl Catalog {
    /// `reason` must have passed the redaction engine. The same target and reason again give the first hold.
    pub async fn place_hold(
        &self,
        (project, target): (ProjectId, &Target),
        reason: &Text,
        placing: Placing,
        act: &Act,
    ) -> Result<(Hold, Covered)> {
        let (scope, id) = target.stored(project);
        let mut tx = self.db.write().await?;
        self.lock_project(&mut tx, project).await?;
        // A recording that is past its period, and not yet swept, can still be saved.
        if matches!(scope, Scope::Thread | Scope::Recording)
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
            Json::of(reason)
        );
        if let Some(hold) = earlier.optional(&mut *tx, Hold::read).await? {
            return covered_by(&mut tx, &hold).await.map(|covered| (hold, covered));
        }
        let hold = Hold {
            id: HoldId::generate(),
            project_id: project,
            scope,
            target: id.clone(),
            reason: reason.clone(),
            author: act.actor.clone(),
            created_at: self.clock.now(),
        };
        self.decide_and_enact(&mut tx, Some(project), Decision::Held { hold: hold.clone() }).await?;
        let covered = covered_by(&mut tx, &hold).await?;
        match placing {
            Placing::DryRun => return Ok((hold, covered)),
            Placing::UnlessEmpty if covered == Covered::default() => return Err(Refusal::CoversNothing.into()),
            Placing::UnlessEmpty | Placing::EvenIfEmpty => {}
        }
        self.audit_in(&mut tx, act, Action::Held, project, (scope.audited(), id)).await?;
        tx.commit().await?;
        Ok((hold, covered))
    }

    pub async fn release_hold(&self, id: HoldId, among: &Projects, act: &Act) -> Result<Hold> {
        let permitted = in_projects("project_id", among);
        let mut tx = self.db.write().await?;
        let hold = sql!("DELETE FROM holds WHERE id = $1 AND {permitted} RETURNING *", id)
            .optional(&mut *tx, Hold::read)
            .await?;
        let hold = hold.ok_or(Refusal::NotFound("hold"))?;
        self.decide(&mut tx, Some(hold.project_id), Decision::Released { id }).await?;
        self.audit_in(&mut tx, act, Action::Released, hold.project_id, (hold.scope.audited(), hold.target.clone()))
            .await?;
        tx.commit().await?;
        Ok(hold)
    }

    /// Oldest first.
    pub async fn holds(&self, projects: &Projects) -> Result<Vec<(Hold, Covered)>> {
        let (mut tx, permitted, mut all) = (self.db.snapshot().await?, in_projects("project_id", projects), Vec::new());
        for hold in
            sql!("SELECT * FROM holds WHERE {permitted} ORDER BY created_at, id").all(&mut *tx, Hold::read).await?
        {
            all.push(covered_by(&mut tx, &hold).await.map(|covered| (hold, covered))?);
        }
        Ok(all)
    }

    pub async fn is_thread_held(&self, id: ThreadId) -> Result<bool> {
        let held = Item::Thread.is_held();
        Ok(sql!("SELECT count(*) AS n FROM threads WHERE id = $1 AND {held}", id).count(self.db.reader()).await? == 1)
    }

    /// A project's holds, periods and erasures are decided one at a time.
    pub(crate) async fn lock_project(&self, connection: &mut Connection, id: ProjectId) -> Result<()> {
        let lock = self.db.lock("NO KEY UPDATE");
        let found = sql!("SELECT id FROM projects WHERE id = $1 AND erased = 0 {lock}", id)
            .optional(connection, |_| Ok(()))
            .await?;
        Ok(found.ok_or(Refusal::NotFound("project"))?)
    }
}

async fn covered_by(connection: &mut Connection, hold: &Hold) -> Result<Covered> {
    let count = |item: Item| {
        let (table, thread) = (item.table(), item.thread_column());
        // Only so that an index finds the rows. The hold's own condition decides.
        let near = match hold.scope {
            Scope::Project | Scope::Expiry => format!("{table}.project_id = $2"),
            Scope::Thread => format!("{thread} = $2"),
            Scope::Recording => format!("{thread} IN (SELECT n.thread_id FROM recordings n WHERE n.id = $2)"),
            Scope::Subject => {
                format!("{thread} IN (SELECT n.thread_id FROM thread_subjects n WHERE n.subject_hash = $2)")
            }
        };
        format!(
            "(SELECT count(*) FROM holds h, {table} WHERE h.id = $1 AND {near} AND {}) AS {table}",
            item.is_covered()
        )
    };
    let counts = [Item::Thread, Item::Recording, Item::Asset, Item::Archive].map(count).join(", ");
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
