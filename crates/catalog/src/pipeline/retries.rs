//! Sending a rejected recording through its stage once more, as a new attempt, and keeping it ready for that.

use std::time::Duration;

use playhead_model::{Actor, Attempt, AttemptId, DataKey, RecordingId, Rejection};

use crate::{
    PipelineCatalog, Result,
    db::{Row, sql},
    deployment::rotation::wrapped_key,
    pipeline::attempts,
};

impl PipelineCatalog {
    /// The attempt at which the recording was rejected, for as long as its key lives.
    pub async fn rejected_attempt(&self, recording: RecordingId) -> Result<Option<(Attempt, DataKey)>> {
        let query = sql!(
            "SELECT a.* FROM recordings r JOIN attempts a ON a.id = r.attempt_id WHERE r.id = $1 AND state = 'rejected'",
            recording
        );
        let read = |row: &Row| {
            let attempt =
                Attempt { id: row.get("id")?, topic: row.get("topic")?, project: row.get("project_id")?, recording };
            Ok((attempt, self.catalog.master_keys.unwrap(attempt.topic, attempt.id.as_bytes(), &wrapped_key(row)?)?))
        };
        query.optional(self.catalog.db.reader(), read).await
    }

    /// Recordings that the indexer has failed on, and whose frames are older than `age`. The oldest come first.
    pub async fn failed_in_indexer(&self, age: Duration, limit: usize) -> Result<Vec<RecordingId>> {
        let query = sql!(
            "SELECT id FROM recordings WHERE state = 'rejected' AND rejection = 'INDEXER_FAILED' AND attempt_id < $1
             ORDER BY attempt_id LIMIT $2",
            AttemptId::begun_at(self.catalog.clock.now().before(age), [0; 10]),
            limit
        );
        query.all(self.catalog.db.reader(), |row| row.get("id")).await
    }

    /// The recording stays rejected, and `new` holds it from now on. Call it once the log holds every frame of `new`.
    pub async fn commit_copy(&self, rejected: &Attempt, new: &Attempt) -> Result<bool> {
        let mut tx = self.catalog.db.write().await?;
        let update = sql!(
            "UPDATE recordings SET attempt_id = $3 WHERE id = $1 AND attempt_id = $2 AND state = 'rejected'",
            rejected.recording,
            rejected.id,
            new.id
        );
        if update.execute(&mut *tx).await? == 0 || !attempts::commit(&mut tx, new).await? {
            return Ok(false);
        }
        tx.commit().await?;
        self.keys_were_destroyed(new.recording);
        Ok(true)
    }

    /// For a rejected recording that no retry can help any more.
    pub async fn change_rejection(&self, rejected: &Attempt, reason: Rejection) -> Result<()> {
        let update = sql!(
            "UPDATE recordings SET rejection = $3 WHERE id = $1 AND attempt_id = $2 AND state = 'rejected'",
            rejected.recording,
            rejected.id,
            reason
        );
        update.execute(self.catalog.db.writer()).await.map(drop)
    }

    /// Has the recording wait for its stage again. Call it once the log holds every frame of `new`.
    pub async fn commit_retry(&self, rejected: &Attempt, new: &Attempt, actor: &Actor) -> Result<bool> {
        let mut tx = self.catalog.db.write().await?;
        let update = sql!(
            "UPDATE recordings SET state = $3, rejection = NULL, attempt_id = $4
             WHERE id = $1 AND attempt_id = $2 AND state = 'rejected'",
            rejected.recording,
            rejected.id,
            new.topic.waiting_state(),
            new.id
        );
        if update.execute(&mut *tx).await? == 0 || !attempts::commit(&mut tx, new).await? {
            return Ok(false);
        }
        sql!("DELETE FROM attempts WHERE id = $1", rejected.id).execute(&mut *tx).await?;
        self.catalog.journal(&mut tx, new.recording, &actor.id.to_string()).await?;
        tx.commit().await?;
        self.keys_were_destroyed(new.recording);
        Ok(true)
    }
}
