//! Holds, revocations, periods, policies and rejections, as records that outlast a restore of the catalog.
//!
//! Each is recorded in the transaction that makes it, and then copied to the object store. A catalog that finds one
//! there which it does not know has gone back in time, and enacts it again.

mod enact;
mod file;
mod first;

use std::collections::HashSet;

use file::Record;
use playhead_model::{ProjectId, Timestamp};

use crate::{
    Catalog, GovernanceCatalog, Result,
    db::{Connection, Row, sql},
};

pub(crate) use enact::Decision;
pub use file::{DECISIONS, DecisionFile};

fn file_of(row: &Row) -> Result<DecisionFile> {
    Ok(DecisionFile { path: row.get("path")?, content: row.get("sealed")? })
}

impl GovernanceCatalog {
    pub async fn decisions_to_copy(&self) -> Result<Vec<DecisionFile>> {
        sql!("SELECT path, sealed FROM decisions WHERE is_copied = 0 AND outranked = 0 ORDER BY decided_at")
            .all(self.catalog.db.reader(), file_of)
            .await
    }

    /// The paths of those that a later decision has replaced. One may hold a released hold's reason.
    pub async fn outranked_decisions(&self) -> Result<Vec<String>> {
        sql!("SELECT path FROM decisions WHERE outranked = 1")
            .all(self.catalog.db.reader(), |row| row.get("path"))
            .await
    }

    pub async fn forget_decision(&self, path: &str) -> Result<()> {
        sql!("DELETE FROM decisions WHERE path = $1", path).execute(self.catalog.db.writer()).await.map(drop)
    }

    pub async fn note_decision_copied(&self, path: &str, is_copied: bool) -> Result<()> {
        let update = sql!("UPDATE decisions SET is_copied = $2 WHERE path = $1", path, u32::from(is_copied));
        update.execute(self.catalog.db.writer()).await.map(drop)
    }

    pub async fn decision_paths(&self) -> Result<HashSet<String>> {
        let paths =
            sql!("SELECT path FROM decisions").long().all(self.catalog.db.reader(), |row| row.get("path")).await?;
        Ok(paths.into_iter().collect())
    }

    /// Call it in the order of the paths. False if the file is of an erased project, and is to be deleted.
    pub async fn decide_again(&self, file: &DecisionFile) -> Result<bool> {
        let record = self.open_decision(file)?;
        let mut tx = self.catalog.db.write().await?;
        let lock = self.catalog.db.lock("NO KEY UPDATE");
        let project = sql!("SELECT erased FROM projects WHERE id = $1 {lock}", record.project);
        let erased = project.optional(&mut *tx, |row| row.get::<u32>("erased")).await?;
        if erased == Some(1) {
            return Ok(false);
        }
        let later = sql!(
            "SELECT count(*) AS n FROM decisions WHERE matter = $1 AND decided_at >= $2",
            record.matter(),
            record.at
        );
        // A project that was made after the backup is gone with all that it had.
        if later.count(&mut *tx).await? == 0 && record.project.is_some() == erased.is_some() {
            self.catalog.enact(&mut tx, record.project, &record.decision).await?;
        }
        insert(&mut tx, &record, file, true).await?;
        tx.commit().await.map(|()| true)
    }
}

impl Catalog {
    /// For a change that the caller has made in the same transaction.
    pub(crate) async fn decide(
        &self,
        tx: &mut Connection,
        project: Option<ProjectId>,
        decision: Decision,
    ) -> Result<()> {
        // Clocks differ between machines, and the order must be that of the catalog.
        let latest = sql!("SELECT coalesce(max(decided_at), 0) AS n FROM decisions").count(&mut *tx).await?;
        let at = self.clock.now().max(Timestamp(latest as i64 + 1));
        self.add_record(tx, &Record { project, at, decision }).await
    }

    pub(crate) async fn decide_and_enact(
        &self,
        tx: &mut Connection,
        project: Option<ProjectId>,
        decision: Decision,
    ) -> Result<()> {
        self.enact(tx, project, &decision).await?;
        self.decide(tx, project, decision).await
    }

    async fn add_record(&self, tx: &mut Connection, record: &Record) -> Result<()> {
        insert(tx, record, &self.seal_decision(record), false).await
    }
}

async fn insert(tx: &mut Connection, record: &Record, file: &DecisionFile, is_copied: bool) -> Result<()> {
    let insert = sql!(
        "INSERT INTO decisions (path, project_id, matter, sealed, is_copied, decided_at)
         VALUES ($1, coalesce($2, ''), $3, $4, $5, $6) ON CONFLICT DO NOTHING",
        file.path,
        record.project,
        record.matter(),
        file.content,
        u32::from(is_copied),
        record.at
    );
    insert.execute(&mut *tx).await?;
    let outrank = sql!(
        "UPDATE decisions SET outranked = 1
         WHERE matter = $1 AND decided_at < (SELECT max(decided_at) FROM decisions WHERE matter = $1)",
        record.matter()
    );
    outrank.execute(tx).await.map(drop)
}
