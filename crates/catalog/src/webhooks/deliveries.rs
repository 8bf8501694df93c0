//! Each webhook's queue. A notice leaves it once the target has taken it, so it may arrive twice.

use std::time::Duration;

use playhead_model::{
    Json, NoticeId, ProjectId, Timestamp, WebhookId,
    webhook::{DeliveryFailure, Notice, WebhookFormat},
};

use super::Endpoint;
use crate::{
    Catalog, Result, WebhookCatalog,
    db::{Connection, Row, sql},
};

/// What one process may send to one webhook, until its claim lapses.
pub struct Round {
    pub webhook: WebhookId,
    pub format: WebhookFormat,
    pub endpoint: Endpoint,
    /// Of the rounds just before.
    pub failures: u32,
    pub deliveries: Vec<Delivery>,
}

#[derive(Debug)]
pub struct Delivery {
    pub id: NoticeId,
    pub project_id: ProjectId,
    pub project_name: String,
    pub notice: Notice,
    pub created_at: Timestamp,
    pub tries: u32,
}

impl Catalog {
    /// Queues it for each webhook that wants it. Call it in the transaction of what it tells.
    pub(crate) async fn notify(&self, tx: &mut Connection, project: ProjectId, notice: &Notice) -> Result<()> {
        let (thread, recording) = match notice {
            Notice::SessionEnded { thread_id, .. } => (Some(*thread_id), None),
            Notice::NewErrorGroup { recording_id, .. } => (None, Some(*recording_id)),
            Notice::ErasureFinished { .. } => (None, None),
        };
        let lock = self.db.lock("KEY SHARE");
        let insert = sql!(
            "INSERT INTO deliveries (webhook_id, id, project_id, thread_id, recording_id, notice, created_at, due_at)
             SELECT id, $1, $2, $3, $4, $5, $6, $6 FROM webhooks
             WHERE coalesce(project_id, $2) = $2 AND events LIKE $7 {lock}",
            NoticeId::generate(),
            project,
            thread,
            recording,
            Json::of(notice),
            self.clock.now(),
            format!("%\"{}\"%", notice.event())
        );
        insert.execute(tx).await.map(drop)
    }
}

impl WebhookCatalog {
    /// Those that have a notice due, and are not paused. The one that has waited longest comes first.
    pub async fn due(&self, limit: usize) -> Result<Vec<WebhookId>> {
        let query = sql!(
            "SELECT id FROM webhooks w WHERE paused_until <= $1
             AND EXISTS (SELECT 1 FROM deliveries d WHERE d.webhook_id = w.id AND d.due_at <= $1)
             ORDER BY paused_until LIMIT $2",
            self.catalog.clock.now(),
            limit
        );
        query.all(self.catalog.db.reader(), |row| row.get("id")).await
    }

    /// Keeps other processes away for `time`. `None` if one of them came first.
    pub async fn claim(&self, webhook: WebhookId, time: Duration, limit: usize) -> Result<Option<Round>> {
        let now = self.catalog.clock.now();
        let claim = sql!(
            "UPDATE webhooks SET paused_until = $3 WHERE id = $1 AND paused_until <= $2 RETURNING *",
            webhook,
            now,
            now.after(time)
        );
        let read = |row: &Row| Ok((row.get("format")?, self.endpoint(row)?, row.get("failures")?));
        let Some((format, endpoint, failures)) = claim.optional(self.catalog.db.writer(), read).await? else {
            return Ok(None);
        };
        let query = sql!(
            "SELECT d.*, p.name FROM deliveries d JOIN projects p ON p.id = d.project_id
             WHERE d.webhook_id = $1 AND d.due_at <= $2 ORDER BY d.due_at, d.id LIMIT $3",
            webhook,
            now,
            limit
        );
        let read = |row: &Row| {
            Ok(Delivery {
                id: row.get("id")?,
                project_id: row.get("project_id")?,
                project_name: row.get("name")?,
                notice: row.json("notice")?,
                created_at: row.get("created_at")?,
                tries: row.get("tries")?,
            })
        };
        let deliveries = query.all(self.catalog.db.reader(), read).await?;
        Ok(Some(Round { webhook, format, endpoint, failures, deliveries }))
    }

    pub async fn note_delivered(&self, webhook: WebhookId, notice: NoticeId) -> Result<()> {
        let delete = sql!("DELETE FROM deliveries WHERE webhook_id = $1 AND id = $2", webhook, notice);
        self.catalog.db.write_unsynced(delete).await.map(drop)
    }

    pub async fn postpone(&self, webhook: WebhookId, notice: NoticeId, by: Duration) -> Result<()> {
        let update = sql!(
            "UPDATE deliveries SET tries = tries + 1, due_at = $3 WHERE webhook_id = $1 AND id = $2",
            webhook,
            notice,
            self.catalog.clock.now().after(by)
        );
        self.catalog.db.write_unsynced(update).await.map(drop)
    }

    /// Ends the claim. The next round begins after `pause`.
    pub async fn end_round(
        &self,
        webhook: WebhookId,
        has_delivered: bool,
        failure: Option<&DeliveryFailure>,
        pause: Duration,
    ) -> Result<()> {
        let now = self.catalog.clock.now();
        let update = sql!(
            "UPDATE webhooks SET paused_until = $2, delivered_at = coalesce($3, delivered_at),
                last_failure = coalesce($4, last_failure),
                failures = CASE WHEN $3 IS NULL AND $4 IS NOT NULL THEN failures + 1 ELSE 0 END
             WHERE id = $1",
            webhook,
            now.after(pause),
            has_delivered.then_some(now),
            failure.map(Json::of)
        );
        self.catalog.db.write_unsynced(update).await.map(drop)
    }

    /// Drops the notices that have waited for longer than `life`, and gives their number.
    pub async fn give_up(&self, life: Duration) -> Result<u64> {
        let (before, mut total) = (self.catalog.clock.now().before(life), 0);
        let behind = sql!("SELECT DISTINCT webhook_id FROM deliveries WHERE created_at < $1", before).long();
        let lock = self.catalog.db.lock("NO KEY UPDATE");
        for webhook in behind.all(self.catalog.db.reader(), |row| row.get::<WebhookId>("webhook_id")).await? {
            let mut tx = self.catalog.db.write().await?;
            // In the order in which its removal locks them.
            sql!("SELECT id FROM webhooks WHERE id = $1 {lock}", webhook).execute(&mut *tx).await?;
            let delete = sql!("DELETE FROM deliveries WHERE webhook_id = $1 AND created_at < $2", webhook, before);
            let count = delete.execute(&mut *tx).await?;
            sql!("UPDATE webhooks SET given_up = given_up + $2 WHERE id = $1", webhook, count)
                .execute(&mut *tx)
                .await?;
            tx.commit().await?;
            total += count;
        }
        Ok(total)
    }
}
