//! Attempts and their data keys.
//!
//! A writer begins an attempt, appends its frames, and commits it with the recording's change of state. Several
//! may be under way for one recording; the first to commit counts, and the others' keys are destroyed.

use std::{ops::RangeInclusive, time::Duration};

use playhead_keys::random_bytes;
use playhead_model::{Attempt, AttemptId, DataKey, ProjectId, RecordingId, Timestamp, Topic};

use crate::{
    PipelineCatalog, Refusal, Result,
    db::{Connection, Row, sql},
    deployment::rotation::{self, wrapped_key},
};

/// How long a writer has to commit. It is longer than the log takes to give up on an append.
pub const ATTEMPT_DEADLINE: Duration = Duration::from_secs(60);

/// What a consumer is to do with an attempt's frames.
#[derive(Debug, PartialEq, Eq)]
pub enum AttemptStatus {
    /// Its writer may yet commit it: hold the offset, and ask again.
    Writing,
    /// It counts, and waits for this consumer.
    Ready(DataKey),
    /// It is done with, or will never count.
    Settled,
}

impl PipelineCatalog {
    pub async fn begin_attempt(
        &self,
        topic: Topic,
        project: ProjectId,
        recording: RecordingId,
    ) -> Result<(Attempt, DataKey)> {
        let attempt =
            Attempt { id: AttemptId::begun_at(self.catalog.clock.now(), random_bytes()), topic, project, recording };
        let key = DataKey(random_bytes());
        let wrapped = self.catalog.master_keys.wrap(topic, attempt.id.as_bytes(), &key)?;
        let in_use = rotation::in_use("$6");
        let insert = sql!(
            "INSERT INTO attempts (id, topic, project_id, recording_id, committed, expires_at, master_key_id, wrapped_key)
             SELECT $1, $2, $3, $4, 0, $5, $6, $7
                 WHERE {in_use} AND NOT EXISTS (SELECT 1 FROM tombstones WHERE id = $4 AND kind = 'recording')",
            attempt.id,
            topic,
            project,
            recording,
            self.catalog.clock.now().after(ATTEMPT_DEADLINE),
            wrapped.master_key_id,
            wrapped.hex
        );
        // A stage that still has an erased recording in memory must not seal it under a new key.
        // Frames whose key a power cut took are skipped, and the attempt's commit syncs this row too.
        if self.catalog.db.write_unsynced(insert).await? == 0 {
            self.catalog.deployment().check_wrapping_keys().await?;
            return Err(Refusal::Erased("recording").into());
        }
        Ok((attempt, key))
    }

    /// Destroys the attempt's key, unless the attempt was committed.
    pub async fn abandon_attempt(&self, attempt: &Attempt) -> Result<()> {
        sql!("DELETE FROM attempts WHERE id = $1 AND committed = 0", attempt.id)
            .execute(self.catalog.db.writer())
            .await?;
        self.keys_were_destroyed(attempt.recording);
        Ok(())
    }

    /// An attempt that is past its deadline is abandoned here, so that its writer can no longer commit it.
    pub async fn attempt_status(&self, attempt: &Attempt) -> Result<AttemptStatus> {
        loop {
            let query = sql!(
                "SELECT a.committed, a.expires_at, a.master_key_id, a.wrapped_key, r.id AS awaited
                 FROM attempts a LEFT JOIN recordings r ON r.id = a.recording_id
                   AND (r.attempt_id = a.id AND r.state = $2 OR r.next_attempt_id = a.id)
                 WHERE a.id = $1 AND a.recording_id = $3 AND a.project_id = $4",
                attempt.id,
                attempt.topic.waiting_state(),
                attempt.recording,
                attempt.project
            );
            match query.optional(self.catalog.db.reader(), |row| self.read_status(attempt, row)).await? {
                Some(Some(status)) => return Ok(status),
                Some(None) => self.abandon_attempt(attempt).await?,
                None => return Ok(AttemptStatus::Settled),
            }
        }
    }

    /// The committed attempts that the topic's consumer has yet to finish, oldest first.
    pub async fn awaited_attempts(&self, topic: Topic, limit: usize) -> Result<Vec<Attempt>> {
        let query = sql!(
            "SELECT id, project_id, attempt_id, created_at FROM recordings
             WHERE state IN ('pending', 'sanitized') AND state = $1
             UNION ALL SELECT id, project_id, next_attempt_id, created_at FROM recordings
             WHERE next_attempt_id IS NOT NULL AND $1 = 'sanitized'
             ORDER BY created_at LIMIT $2",
            topic.waiting_state(),
            limit
        );
        let read = |row: &Row| {
            Ok(Attempt {
                id: row.get("attempt_id")?,
                topic,
                project: row.get("project_id")?,
                recording: row.get("id")?,
            })
        };
        query.all(self.catalog.db.reader(), read).await
    }

    /// The least and the greatest id of the attempts that are being written to the topic, or that its consumer awaits.
    pub async fn unsettled_attempts(&self, topic: Topic) -> Result<Option<RangeInclusive<AttemptId>>> {
        let query = sql!(
            "SELECT min(id) AS least, max(id) AS greatest FROM (
                SELECT id FROM attempts WHERE expires_at IS NOT NULL AND committed = 0 AND topic = $2
                UNION ALL SELECT attempt_id FROM recordings WHERE state IN ('pending', 'sanitized') AND state = $1
                UNION ALL SELECT next_attempt_id FROM recordings WHERE next_attempt_id IS NOT NULL AND $1 = 'sanitized'
            ) AS unsettled",
            topic.waiting_state(),
            topic
        );
        let read = |row: &Row| Ok(row.optional("least")?.zip(row.optional("greatest")?));
        Ok(query.one(self.catalog.db.reader(), read).await?.map(|(least, greatest)| least..=greatest))
    }

    pub(super) fn keys_were_destroyed(&self, recording: RecordingId) {
        self.catalog.db.note_deleted_keys();
        self.catalog.announce(recording);
    }

    /// Gives `None` for an attempt that is overdue.
    fn read_status(&self, attempt: &Attempt, row: &Row) -> Result<Option<AttemptStatus>> {
        if row.get::<i64>("committed")? == 0 {
            return Ok(
                (self.catalog.clock.now() < row.get::<Timestamp>("expires_at")?).then_some(AttemptStatus::Writing)
            );
        }
        if row.optional::<RecordingId>("awaited")?.is_none() {
            return Ok(Some(AttemptStatus::Settled));
        }
        let wrapped = wrapped_key(row)?;
        Ok(Some(AttemptStatus::Ready(self.catalog.master_keys.unwrap(
            attempt.topic,
            attempt.id.as_bytes(),
            &wrapped,
        )?)))
    }
}

/// Destroys the keys of the recording's other attempts, but for a raw one that is retained. False if it was abandoned.
///
/// The caller holds the recording's row, so two writers cannot each wait for the other's attempt.
pub(crate) async fn commit(connection: &mut Connection, attempt: &Attempt) -> Result<bool> {
    if !keep(connection, attempt).await? {
        return Ok(false);
    }
    sql!(
        "DELETE FROM attempts WHERE recording_id = $1 AND id <> $2 AND (committed = 0 OR expires_at IS NULL)",
        attempt.recording,
        attempt.id
    )
    .execute(connection)
    .await?;
    Ok(true)
}

/// Lifts the attempt's deadline. False if it was abandoned.
pub(crate) async fn keep(connection: &mut Connection, attempt: &Attempt) -> Result<bool> {
    let update = sql!("UPDATE attempts SET committed = 1, expires_at = NULL WHERE id = $1", attempt.id);
    Ok(update.execute(connection).await? == 1)
}
