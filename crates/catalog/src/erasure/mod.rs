//! Deletion, expiry and subject erasure, which are one mechanism.
//!
//! One transaction names each thing in a tombstone, deletes its rows and destroys its keys, so that every read
//! misses it from then on. What is left in files is the exporter's to remove, and to vouch for in a receipt.

mod conditions;
pub(crate) mod exports;
mod kinds;
mod leftovers;
pub(crate) mod other_tables;
mod remove;
mod select;

pub use exports::{EXPORT_LEASE, Exported};
pub use kinds::Erased;
pub(crate) use kinds::Kind;
pub use leftovers::Leftovers;
use playhead_model::{Action, Actor, ErasureId, Extent, Json, ProjectId, Projects, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{
    Act, Catalog, Hold, Refusal, Result, Target,
    db::{Connection, Row, Transaction, in_projects, sql},
    governance::restores,
};

#[derive(Clone)]
pub struct ErasureCatalog {
    pub(crate) catalog: Catalog,
}

/// All that is needed to do an erasure again. It is stored as JSON, and signed in the receipt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tombstone {
    pub id: ErasureId,
    pub project_id: ProjectId,
    pub scope: Extent,
    /// An id, or a subject's keyed hash.
    pub target: String,
    /// Null for the sweeper.
    pub requested_by: Option<Actor>,
    pub requested_at: Timestamp,
    #[serde(flatten)]
    pub erased: Erased,
}

#[derive(Clone, Debug)]
pub struct Erasure {
    pub tombstone: Tombstone,
    pub waiting_for: Option<String>,
    pub receipt: Option<Json>,
}

/// What an erasure would cover, and the holds that stand in its way.
#[derive(Debug)]
pub struct Selection {
    pub tombstone: Tombstone,
    pub holds: Vec<Hold>,
}

impl ErasureCatalog {
    /// Changes nothing, and is not on the audit trail.
    pub async fn plan(&self, project: ProjectId, target: &Target, act: &Act) -> Result<Selection> {
        Ok(self.select(project, Some(target), act).await?.1)
    }

    /// What is erased already gives the erasure that did it, so a retry is harmless.
    pub async fn erase(&self, project: ProjectId, target: &Target, act: &Act) -> Result<ErasureId> {
        let (scope, id) = target.stored(project);
        let earlier = sql!(
            "SELECT id FROM erasures WHERE project_id = $1 AND $2 <> 'subject' AND (scope = $2 AND target = $3
                OR id IN (SELECT erasure_id FROM tombstones WHERE id = $3 AND kind = $2)) ORDER BY requested_at, id",
            project,
            scope,
            id
        );
        let selected = self.select(project, Some(target), act).await;
        let has_work = selected.as_ref().is_ok_and(|(_, selection)| !selection.tombstone.erased.is_empty());
        if !has_work && let Some(earlier) = earlier.optional(self.catalog.db.reader(), |row| row.get("id")).await? {
            return Ok(earlier);
        }
        let (tx, Selection { tombstone, holds }) = selected?;
        if !holds.is_empty() {
            tx.rollback().await?;
            self.note_blocked(&tombstone, act).await?;
            return Err(Refusal::Held(holds.iter().map(|hold| hold.id).collect()).into());
        }
        self.remove(tx, &tombstone, act).await.map(|()| tombstone.id)
    }

    pub async fn note_blocked(&self, erasure: &Tombstone, act: &Act) -> Result<()> {
        self.catalog
            .audit()
            .record(act, Action::Blocked, erasure.project_id, (erasure.scope.audited(), erasure.target.clone()))
            .await
    }

    /// Erases a batch of what is past its period and not held. `None` if there is nothing.
    pub async fn expire(&self, project: ProjectId, act: &Act) -> Result<Option<ErasureId>> {
        let (mut tx, Selection { tombstone, .. }) = self.select(project, None, act).await?;
        restores::check_confirmed(&mut tx).await?;
        if tombstone.erased.is_empty() {
            Ok(None)
        } else {
            self.remove(tx, &tombstone, act).await.map(|()| Some(tombstone.id))
        }
    }

    /// For a catalog that was restored from before the erasure. No hold stops it: it was lawful when it was made.
    pub async fn erase_again(&self, tombstone: &Tombstone) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        if insert(&mut tx, tombstone).await? {
            self.select_again(&mut tx, tombstone).await?;
            self.remove(tx, tombstone, &Act { actor: tombstone.requested_by.clone(), operation: "restore" }).await?;
        }
        Ok(())
    }

    pub async fn get(&self, id: ErasureId, among: &Projects) -> Result<Erasure> {
        let read = |row: &Row| {
            let tombstone = Tombstone {
                id,
                project_id: row.get("project_id")?,
                scope: row.get("scope")?,
                target: row.get("target")?,
                requested_by: row.json("actor")?,
                requested_at: row.get("requested_at")?,
                erased: Erased::default(),
            };
            Ok(Erasure { tombstone, waiting_for: row.optional("waiting_for")?, receipt: row.optional("receipt")? })
        };
        let mut tx = self.catalog.db.read().await?;
        let permitted = in_projects("project_id", among);
        let erasure = sql!("SELECT * FROM erasures WHERE id = $1 AND {permitted}", id).optional(&mut *tx, read).await?;
        let mut erasure = erasure.ok_or(Refusal::NotFound("erasure"))?;
        erasure.tombstone.erased = Erased::load(&mut tx, id).await?;
        Ok(erasure)
    }

    /// Newest first.
    pub async fn ids(&self, projects: &Projects, offset: usize, limit: usize) -> Result<Vec<ErasureId>> {
        let permitted = in_projects("project_id", projects);
        let query = sql!(
            "SELECT id FROM erasures WHERE {permitted} ORDER BY requested_at DESC, id DESC LIMIT $1 OFFSET $2",
            limit,
            offset
        );
        query.all(self.catalog.db.reader(), |row| row.get("id")).await
    }

    /// Those without a receipt, oldest first.
    pub async fn under_way(&self) -> Result<Vec<(ProjectId, ErasureId)>> {
        let query = sql!("SELECT project_id, id FROM erasures WHERE receipt IS NULL ORDER BY requested_at, id");
        query.all(self.catalog.db.reader(), |row| Ok((row.get("project_id")?, row.get("id")?))).await
    }

    /// Without a target, what is past its period. Nothing lasts unless the transaction is committed.
    async fn select(&self, project: ProjectId, target: Option<&Target>, act: &Act) -> Result<(Transaction, Selection)> {
        let (scope, id) = target.map_or((Extent::Expiry, project.to_string()), |target| target.stored(project));
        let mut tx = self.catalog.db.write().await?;
        self.catalog.lock_project(&mut tx, project).await?;
        let mut tombstone = Tombstone {
            id: ErasureId::generate(),
            project_id: project,
            scope,
            target: id,
            requested_by: act.actor.clone(),
            requested_at: self.catalog.clock.now(),
            erased: Erased::default(),
        };
        insert(&mut tx, &tombstone).await?;
        self.select_items(&mut tx, &tombstone).await?;
        tombstone.erased = Erased::load(&mut tx, tombstone.id).await?;
        let holds = select::holds_in_the_way(&mut tx, &tombstone).await?;
        Ok((tx, Selection { tombstone, holds }))
    }
}

/// False if it is there already.
async fn insert(connection: &mut Connection, it: &Tombstone) -> Result<bool> {
    let insert = sql!(
        "INSERT INTO erasures (id, project_id, scope, target, actor, requested_at) VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT DO NOTHING",
        it.id,
        it.project_id,
        it.scope,
        it.target,
        Json::of(&it.requested_by),
        it.requested_at
    );
    Ok(insert.execute(connection).await? == 1)
}

pub(crate) async fn project_of_erased(connection: &mut Connection, kind: Kind, id: &str) -> Result<Option<ProjectId>> {
    let query = sql!(
        "SELECT project_id FROM tombstones t JOIN erasures e ON e.id = t.erasure_id WHERE t.id = $1 AND kind = $2",
        id,
        kind
    );
    query.optional(connection, |row| row.get("project_id")).await
}

/// A subquery of the threads that the erasure `$1` touches.
const THREADS_TOUCHED: &str = "(SELECT t.thread_id FROM tombstones t WHERE t.erasure_id = $1)";
