//! Running a later policy, or newer detectors, over what is stored. All progress is in the rows themselves, so any process can resume it.
//!
//! A recording stays `indexed` throughout, and readable unless its session has shown a new secret. Its new clean attempt waits in `next_attempt_id` until the
//! indexer swaps it in.

use playhead_model::{Attempt, DETECTOR_VERSION, Json, Rejection, Report, Topic};

use crate::{
    People, PipelineCatalog, RecordingRow, Result, ThreadRow,
    db::{Row, Transaction, sql},
    media::pixels,
    pipeline::attempts,
    threads::people,
};

const IS_AT_REST: &str = "r.state = 'indexed' AND r.next_attempt_id IS NULL AND r.apply_failed = 0";

/// For the rows of `table` that have not passed what was applied in `a`. Each half names the project, so that each
/// can use its index.
pub(crate) fn is_behind(table: &str) -> String {
    format!(
        "({table}.project_id = a.project_id AND {table}.policy_version < a.version
          OR {table}.project_id = a.project_id AND {table}.detector_version < a.detector_version)"
    )
}

/// A row that only lacks the newer detectors may have passed a later policy than the applied one.
fn version_for(row: &Row) -> Result<u32> {
    Ok(row.get::<u32>("version")?.max(row.get("policy_version")?))
}

/// What is still stored under a version before the applied one, each with that applied version.
#[derive(Debug, Default)]
pub struct Backlog {
    pub recordings: Vec<(RecordingRow, u32)>,
    pub threads: Vec<(ThreadRow, u32)>,
    /// These wait for what their sessions have shown since.
    pub withheld: Vec<RecordingRow>,
}

impl PipelineCatalog {
    /// At most `limit` of each kind. Recordings that wait for the indexer count towards it.
    pub async fn backlog(&self, limit: usize) -> Result<Backlog> {
        let mut tx = self.catalog.db.read().await?;
        let waiting = sql!("SELECT count(*) AS n FROM recordings WHERE next_attempt_id IS NOT NULL");
        let waiting: usize = waiting.one(&mut *tx, |row| row.get("n")).await?;
        let recording_is_behind = is_behind("r");
        let thread_is_behind = is_behind("t");
        // CROSS JOIN keeps SQLite from scanning the large table first.
        let recordings = sql!(
            "SELECT r.*, a.version FROM applied_policies a CROSS JOIN recordings r
             WHERE {recording_is_behind} AND a.detector_version <= {DETECTOR_VERSION}
               AND {IS_AT_REST} AND r.knowledge_due = 0 LIMIT $1",
            limit.saturating_sub(waiting)
        );
        let withheld = sql!(
            "SELECT * FROM recordings r WHERE knowledge_due > 0 AND {IS_AT_REST} ORDER BY created_at LIMIT $1",
            limit.saturating_sub(waiting)
        );
        let threads = sql!(
            "SELECT t.*, a.version FROM applied_policies a CROSS JOIN threads t
             WHERE {thread_is_behind} AND a.detector_version <= {DETECTOR_VERSION} LIMIT $1",
            limit
        );
        Ok(Backlog {
            withheld: withheld.all(&mut *tx, RecordingRow::as_stored).await?,
            recordings: recordings.all(&mut *tx, |row| Ok((RecordingRow::as_stored(row)?, version_for(row)?))).await?,
            threads: threads.all(&mut *tx, |row| Ok((ThreadRow::read(row)?, version_for(row)?))).await?,
        })
    }

    /// Makes `next` wait for the indexer. Call it once the log holds its frames. False if another came first.
    /// `knowledge` is the version of its session's that it has passed.
    pub async fn commit_replacement(
        &self,
        of: &RecordingRow,
        next: &Attempt,
        people: &People,
        shows_less: bool,
        knowledge: u64,
    ) -> Result<bool> {
        let mut tx = self.catalog.db.write().await?;
        let update = sql!(
            "UPDATE recordings SET next_attempt_id = $3, next_knowledge = $4
             WHERE id = $1 AND attempt_id = $2 AND state = 'indexed' AND next_attempt_id IS NULL",
            of.id,
            of.attempt_id,
            next.id,
            knowledge
        );
        if update.execute(&mut *tx).await? == 0 || !attempts::keep(&mut tx, next).await? {
            return Ok(false);
        }
        people::store(&mut tx, of.id, people).await?;
        if shows_less {
            pixels::withhold_unboxed(&mut tx, of.thread_id, of.id).await?;
        }
        tx.commit().await?;
        self.catalog.announce(of.id);
        Ok(true)
    }

    /// For a recording in which the policy of `report` finds nothing more.
    pub async fn commit_unchanged(&self, recording: &RecordingRow, report: &Report, knowledge: u64) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        let update = sql!(
            "UPDATE recordings SET policy_version = $3, detector_version = $4,
                knowledge_due = CASE WHEN knowledge_due > $5 THEN knowledge_due ELSE 0 END
             WHERE id = $1 AND attempt_id = $2 AND next_attempt_id IS NULL
               AND policy_version <= $3 AND (policy_version < $3 OR detector_version < $4 OR knowledge_due > 0)",
            recording.id,
            recording.attempt_id,
            report.policy_version,
            report.detector_version,
            knowledge
        );
        if update.execute(&mut *tx).await? == 1 {
            let update = sql!(
                "UPDATE recording_details SET report = $2 WHERE recording_id = $1",
                recording.id,
                Json::of(report)
            );
            update.execute(&mut *tx).await?;
            pixels::check_images(&mut tx, recording.id).await?;
        }
        tx.commit().await.inspect(|()| self.catalog.announce(recording.id))
    }

    /// For withheld recordings in which this version of their sessions' knowledge is known to find nothing more.
    pub async fn release(&self, recordings: &mut [(RecordingRow, u64)]) -> Result<()> {
        // In the order in which the indexer locks them.
        recordings.sort_by_key(|(recording, _)| recording.id);
        self.catalog.db.write_briefly(|tx| self.release_in(tx, recordings)).await
    }

    async fn release_in(&self, mut tx: Transaction, recordings: &[(RecordingRow, u64)]) -> Result<()> {
        for (recording, knowledge) in recordings {
            let update = sql!(
                "UPDATE recordings SET knowledge_due = 0
                 WHERE id = $1 AND attempt_id = $2 AND next_attempt_id IS NULL AND knowledge_due <= $3",
                recording.id,
                recording.attempt_id,
                knowledge
            );
            update.execute(&mut *tx).await?;
        }
        tx.commit().await?;
        recordings.iter().for_each(|(recording, _)| self.catalog.announce(recording.id));
        Ok(())
    }

    /// The recording stays as it is, and is named in the progress until the policy is applied again.
    pub async fn note_apply_failed(&self, recording: &RecordingRow) -> Result<()> {
        let update = sql!(
            "UPDATE recordings SET apply_failed = 1 WHERE id = $1 AND attempt_id = $2",
            recording.id,
            recording.attempt_id
        );
        update.execute(self.catalog.db.writer()).await.map(drop)
    }

    /// The indexed copy stays. A replacement that the log lost is simply made again.
    pub(super) async fn reject_replacement(&self, attempt: &Attempt, reason: Rejection) -> Result<bool> {
        let mut tx = self.catalog.db.write().await?;
        let update = sql!(
            "UPDATE recordings SET next_attempt_id = NULL, apply_failed = $3 WHERE id = $1 AND next_attempt_id = $2",
            attempt.recording,
            attempt.id,
            u32::from(reason != Rejection::LogLost)
        );
        if attempt.topic != Topic::Clean || update.execute(&mut *tx).await? == 0 {
            return Ok(false);
        }
        sql!("DELETE FROM attempts WHERE id = $1", attempt.id).execute(&mut *tx).await?;
        tx.commit().await?;
        tracing::warn!(recording = %attempt.recording, %reason, "cannot replace a recording's rows");
        self.keys_were_destroyed(attempt.recording);
        Ok(true)
    }
}
