//! Leases on bundles that are on their way. An erasure cancels them, and its receipt waits until they have ended.

use std::time::Duration;

use playhead_keys::KeyedHash;
use playhead_model::{ExportId, ThreadId};

use crate::{
    ErasureCatalog, Refusal, Result,
    db::{Statement, sql},
};

/// An export that cannot renew its lease within this time must stop.
pub const EXPORT_LEASE: Duration = Duration::from_secs(30);

/// What a bundle is of.
#[derive(Clone, Debug)]
pub enum Exported {
    Thread(ThreadId),
    Subject(KeyedHash),
}

/// Stops the bundles that may hold anything of `threads`, which is a list or a subquery in brackets.
pub(crate) fn cancel(threads: &str) -> Statement {
    sql!(
        "UPDATE exports SET cancelled = 1 WHERE thread_id IN {threads}
            OR subject_hash IN (SELECT s.subject_hash FROM thread_subjects s WHERE s.thread_id IN {threads})"
    )
}

impl ErasureCatalog {
    /// Call it before reading anything that goes into the bundle.
    pub async fn begin_export(&self, of: &Exported) -> Result<ExportId> {
        const INTO: &str = "INSERT INTO exports (id, writer, cancelled, expires_at, thread_id, subject_hash)";
        let id = ExportId::generate();
        let now = self.catalog.clock.now();
        let lock = self.catalog.db.lock("KEY SHARE");
        sql!("DELETE FROM exports WHERE expires_at <= $1", now).execute(self.catalog.db.writer()).await?;
        let (insert, key) = match of {
            Exported::Thread(thread) => {
                (sql!("{INTO} SELECT $1, $2, 0, $3, id, NULL FROM threads WHERE id = $4 {lock}"), thread.to_string())
            }
            Exported::Subject(subject) => (sql!("{INTO} VALUES ($1, $2, 0, $3, '', $4)"), subject.to_string()),
        };
        let insert = insert.bind(&id).bind(&*self.catalog.node).bind(&now.after(EXPORT_LEASE)).bind(&key);
        if insert.execute(self.catalog.db.writer()).await? == 1 {
            Ok(id)
        } else {
            Err(Refusal::NotFound("thread").into())
        }
    }

    /// False if it was cancelled. It writes only once a third of the lease has passed.
    pub async fn renew_export(&self, id: ExportId) -> Result<bool> {
        const STANDS: &str = "id = $1 AND cancelled = 0 AND expires_at > $2";
        let now = self.catalog.clock.now();
        if sql!("SELECT count(*) AS n FROM exports WHERE {STANDS}", id, now.after(EXPORT_LEASE * 2 / 3))
            .count(self.catalog.db.reader())
            .await?
            == 1
        {
            return Ok(true);
        }
        Ok(sql!("UPDATE exports SET expires_at = $3 WHERE {STANDS}", id, now, now.after(EXPORT_LEASE))
            .execute(self.catalog.db.writer())
            .await?
            == 1)
    }

    pub async fn end_export(&self, id: ExportId) -> Result<()> {
        sql!("DELETE FROM exports WHERE id = $1", id).execute(self.catalog.db.writer()).await.map(drop)
    }
}
