//! Leases on bundles that are on their way. An erasure cancels them, and its receipt waits until they have ended.

use std::time::Duration;

use playhead_model::{ExportId, ThreadId};

use crate::{Catalog, Refusal, Result, statement::sql};

/// An export that cannot renew its lease within this time must stop.
pub const EXPORT_LEASE: Duration = Duration::from_secs(30);

impl Catalog {
    /// Call it before reading anything of the thread.
    pub async fn begin_export(&self, thread: ThreadId) -> Result<ExportId> {
        let (id, now, lock) = (ExportId::generate(), self.clock.now(), self.db.lock("KEY SHARE"));
        sql!("DELETE FROM exports WHERE expires_at <= $1", now).execute(self.db.writer()).await?;
        let insert = sql!(
            "INSERT INTO exports (id, thread_id, writer, cancelled, expires_at) SELECT $1, id, $3, 0, $4
             FROM threads WHERE id = $2 {lock}",
            id,
            thread,
            &*self.node,
            now.after(EXPORT_LEASE)
        );
        if insert.execute(self.db.writer()).await? == 1 { Ok(id) } else { Err(Refusal::NotFound("thread").into()) }
    }

    /// False if it was cancelled. It writes only once a third of the lease has passed.
    pub async fn renew_export(&self, id: ExportId) -> Result<bool> {
        const STANDS: &str = "id = $1 AND cancelled = 0 AND expires_at > $2";
        let now = self.clock.now();
        if sql!("SELECT count(*) AS n FROM exports WHERE {STANDS}", id, now.after(EXPORT_LEASE * 2 / 3))
            .count(self.db.reader())
            .await?
            == 1
        {
            return Ok(true);
        }
        Ok(sql!("UPDATE exports SET expires_at = $3 WHERE {STANDS}", id, now, now.after(EXPORT_LEASE))
            .execute(self.db.writer())
            .await?
            == 1)
    }

    pub async fn end_export(&self, id: ExportId) -> Result<()> {
        sql!("DELETE FROM exports WHERE id = $1", id).execute(self.db.writer()).await.map(drop)
    }
}
