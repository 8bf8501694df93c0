//! Sending a rejected recording through its stage once more, as a new attempt.

use playhead_model::{Actor, Attempt, DataKey, RecordingId};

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
