//! The changes of state that the consumers make. Each gives false, and changes nothing, if another came first.

use std::time::Duration;

use playhead_model::{Attempt, Rejection, Topic};

use crate::{
    Lesson, People, PipelineCatalog, Result,
    db::{Transaction, sql},
    pipeline::attempts,
    sessions::lessons,
    threads::people,
};

/// How long a rejected upload can still be opened for another try.
pub const REJECTED_KEY_LIFE: Duration = Duration::from_secs(72 * 3600);

impl PipelineCatalog {
    /// Makes the recording `sanitized` and destroys its raw key, unless the project retains raw content. Call it once
    /// the log holds every frame of `clean`.
    pub async fn commit_sanitized(
        &self,
        raw: &Attempt,
        clean: &Attempt,
        people: &People,
        lesson: Option<&Lesson>,
    ) -> Result<bool> {
        let reaches_many = lesson.is_some_and(Lesson::reaches_back);
        let commit = |tx| self.commit_sanitized_in(tx, raw, clean, people, lesson);
        self.catalog.db.write_briefly_unless(reaches_many, commit).await
    }

    async fn commit_sanitized_in(
        &self,
        mut tx: Transaction,
        raw: &Attempt,
        clean: &Attempt,
        people: &People,
        lesson: Option<&Lesson>,
    ) -> Result<bool> {
        if let Some(lesson) = lesson
            && !lessons::store(&self.catalog, &mut tx, lesson).await?
        {
            return Ok(false);
        }
        let update = sql!(
            "UPDATE recordings SET state = 'sanitized', attempt_id = $3 WHERE id = $1 AND attempt_id = $2
             AND state = 'pending'",
            raw.recording,
            raw.id,
            clean.id
        );
        let retain = sql!(
            "UPDATE attempts SET expires_at = (SELECT r.created_at + p.raw_ms FROM recordings r
                JOIN retention p ON p.project_id = r.project_id WHERE r.id = $2 AND p.raw_ms > 0) WHERE id = $1",
            raw.id,
            raw.recording
        );
        if update.execute(&mut *tx).await? == 0 {
            return Ok(false);
        }
        retain.execute(&mut *tx).await?;
        people::store(&mut tx, raw.recording, people).await?;
        if !attempts::commit(&mut tx, clean).await? {
            return Ok(false);
        }
        self.catalog.journal(&mut tx, raw.recording, Topic::Raw.consumer()).await?;
        tx.commit().await?;
        self.keys_were_destroyed(raw.recording);
        Ok(true)
    }

    /// A raw key is kept for [`REJECTED_KEY_LIFE`]. A clean key is kept, since it opens the only copy.
    pub async fn reject(&self, attempt: &Attempt, reason: Rejection) -> Result<bool> {
        let mut tx = self.catalog.db.write().await?;
        let update = sql!(
            "UPDATE recordings SET state = 'rejected', rejection = $4 WHERE id = $1 AND attempt_id = $2 AND state = $3",
            attempt.recording,
            attempt.id,
            attempt.topic.waiting_state(),
            reason
        );
        if update.execute(&mut *tx).await? == 0 {
            drop(tx);
            return self.reject_replacement(attempt, reason).await;
        }
        if attempt.topic == Topic::Raw {
            let expiry = self.catalog.clock.now().after(REJECTED_KEY_LIFE);
            sql!("UPDATE attempts SET expires_at = $2 WHERE id = $1", attempt.id, expiry).execute(&mut *tx).await?;
        }
        self.catalog.journal(&mut tx, attempt.recording, attempt.topic.consumer()).await?;
        tx.commit().await?;
        metrics::counter!("playhead_rejections_total", "reason" => reason.as_str()).increment(1);
        tracing::warn!(recording = %attempt.recording, %reason, "rejected a recording");
        self.catalog.announce(attempt.recording);
        Ok(true)
    }
}
