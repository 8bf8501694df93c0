//! Removes the points that were placed on a thread's images.

use playhead_model::{Action, AssetId, Audited, PlacedPoint, RemarkId, ThreadId};

use crate::{
    Act, Refusal, Result, ThreadCatalog, ThreadRow,
    db::{Connection, sql},
    erasure::Kind,
    governance::decisions::Decision,
    threads::remarks::note_new_text,
};

impl ThreadCatalog {
    pub async fn remove_point(&self, thread: &ThreadRow, point: RemarkId, act: &Act) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        self.catalog.lock_project(&mut tx, thread.project_id).await?;
        let covers = Kind::Thread.is_covered();
        let holds =
            sql!("SELECT h.id FROM holds h, threads WHERE threads.id = $1 AND {covers} ORDER BY h.id", thread.id);
        let holds = holds.all(&mut *tx, |row| row.get("id")).await?;
        if !holds.is_empty() {
            return Err(Refusal::Held(holds).into());
        }
        let decision = Decision::PointRemoved { thread: thread.id, point };
        self.catalog.decide_and_enact(&mut tx, Some(thread.project_id), decision).await?;
        self.catalog
            .audit_in(&mut tx, act, Action::Edited, thread.project_id, (Audited::Thread, thread.id.to_string()))
            .await?;
        tx.commit().await?;
        self.catalog.db.note_deleted_keys();
        Ok(())
    }
}

/// Call it while the assets' rows are still there.
pub(crate) async fn remove_those_on(connection: &mut Connection, assets: &[AssetId]) -> Result<()> {
    let query = sql!("SELECT thread_id FROM assets WHERE id = $1", assets.first());
    let Some(thread) = query.optional(&mut *connection, |row| row.get("thread_id")).await? else { return Ok(()) };
    remove(connection, thread, |point| point.asset_id.is_some_and(|id| assets.contains(&id))).await
}

pub(crate) async fn remove(
    connection: &mut Connection,
    thread: ThreadId,
    is_unwanted: impl Fn(&PlacedPoint) -> bool + Send,
) -> Result<()> {
    // This locks the thread.
    let update = sql!("UPDATE threads SET revision = revision + 1 WHERE id = $1 RETURNING *", thread);
    let Some(ThreadRow { mut content, .. }) = update.optional(&mut *connection, ThreadRow::read).await? else {
        return Ok(());
    };
    content.remove_points(is_unwanted);
    note_new_text(connection, thread, Some(&content), u32::MAX).await
}
