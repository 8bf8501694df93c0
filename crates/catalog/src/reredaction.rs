//! Running a later policy, or newer detectors, over what is stored. All progress is in the rows themselves, so any process can resume it.
//!
//! A recording stays `indexed` and readable throughout. Its new clean attempt waits in `next_attempt_id` until the
//! indexer swaps it in.

use playhead_model::{Attempt, DETECTOR_VERSION, Json, ProjectId, RecordingId, Rejection, Report, Topic};

use crate::{
    Act, Action, Audited, Catalog, People, RecordingRow, Result, ThreadRow, attempts,
    connection::Connection,
    decisions::Decision,
    files::UNWANTED,
    people, pixels,
    statement::{Row, sql},
};

const FAILURES_NAMED: usize = 100;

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
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The version that was applied last.
    pub version: u32,
    pub recordings: u64,
    pub recordings_left: u64,
    pub threads_left: u64,
    /// Those that still hold replaced rows.
    pub files_left: u64,
    pub failed: Vec<RecordingId>,
}

impl Catalog {
    /// Has the current policy run over the project, and over the recordings on which it failed before. `seen` is the
    /// version that the caller means.
    pub async fn apply_policy(&self, project: ProjectId, seen: Option<u32>, act: &Act) -> Result<()> {
        let mut tx = self.db.write().await?;
        let current = self.lock_policy(&mut tx, project).await?;
        let applied = sql!(
            "SELECT count(*) AS n FROM applied_policies WHERE project_id = $1 AND version = $2",
            project,
            current.policy.version
        );
        // Applying a version again only resumes it, or runs newer detectors.
        if seen.is_some() || applied.count(&mut *tx).await? == 0 {
            current.check_seen(seen, act)?;
        }
        let version = current.policy.version;
        self.decide_and_enact(&mut tx, Some(project), Decision::Applied { version, detectors: DETECTOR_VERSION })
            .await?;
        self.audit_in(&mut tx, act, Action::Applied, project, (Audited::Policy, version.to_string())).await?;
        tx.commit().await
    }

    pub(crate) async fn note_applied(
        &self,
        connection: &mut Connection,
        project: ProjectId,
        version: u32,
        detectors: u32,
    ) -> Result<()> {
        let same = sql!(
            "SELECT count(*) AS n FROM applied_policies WHERE project_id = $1 AND version = $2 AND detector_version = $3",
            project,
            version,
            detectors
        );
        if same.count(&mut *connection).await? == 0 {
            pixels::withhold_orphans(connection, project).await?;
        }
        let upsert = sql!(
            "INSERT INTO applied_policies (project_id, version, applied_at, detector_version) VALUES ($1, $2, $3, $4)
             ON CONFLICT (project_id) DO UPDATE SET version = $2, applied_at = $3, detector_version = $4",
            project,
            version,
            self.clock.now(),
            detectors
        );
        upsert.execute(&mut *connection).await?;
        sql!("UPDATE recordings SET apply_failed = 0 WHERE project_id = $1 AND apply_failed = 1", project)
            .execute(&mut *connection)
            .await?;
        if detectors > 1 { pixels::withhold_unseen(connection, project).await } else { Ok(()) }
    }

    /// At most `limit` of each kind. Recordings that wait for the indexer count towards it.
    pub async fn backlog(&self, limit: usize) -> Result<Backlog> {
        let mut tx = self.db.snapshot().await?;
        let waiting = sql!("SELECT count(*) AS n FROM recordings WHERE next_attempt_id IS NOT NULL");
        let waiting: usize = waiting.one(&mut *tx, |row| row.get("n")).await?;
        let (recording_is_behind, thread_is_behind) = (is_behind("r"), is_behind("t"));
        // CROSS JOIN keeps SQLite from scanning the large table first.
        let recordings = sql!(
            "SELECT r.*, a.version FROM applied_policies a CROSS JOIN recordings r
             WHERE {recording_is_behind} AND a.detector_version <= {DETECTOR_VERSION}
               AND r.state = 'indexed' AND r.next_attempt_id IS NULL AND r.apply_failed = 0 LIMIT $1",
            limit.saturating_sub(waiting)
        );
        let threads = sql!(
            "SELECT t.*, a.version FROM applied_policies a CROSS JOIN threads t
             WHERE {thread_is_behind} AND a.detector_version <= {DETECTOR_VERSION} LIMIT $1",
            limit
        );
        Ok(Backlog {
            recordings: recordings.all(&mut *tx, |row| Ok((RecordingRow::read(row)?, version_for(row)?))).await?,
            threads: threads.all(&mut *tx, |row| Ok((ThreadRow::read(row)?, version_for(row)?))).await?,
        })
    }

    pub async fn apply_progress(&self, project: ProjectId) -> Result<Progress> {
        let mut tx = self.db.snapshot().await?;
        let [recording_is_behind, thread_is_behind, archive_is_behind] =
            ["recordings", "threads", "archives"].map(is_behind);
        let is_due = pixels::IS_DUE;
        let query = sql!(
            "SELECT version,
               (SELECT count(*) FROM recordings WHERE project_id = $1 AND state <> 'rejected') AS recordings,
               (SELECT count(*) FROM recordings WHERE {recording_is_behind} AND apply_failed = 0
                  AND (state = 'indexed' OR state <> 'rejected' AND created_at <= applied_at)) AS recordings_left,
               (SELECT count(*) FROM threads WHERE project_id = $1 AND ({thread_is_behind} OR id IN
                    (SELECT thread_id FROM archives WHERE {archive_is_behind}
                        AND (status = 'complete' OR status = 'sanitizing'
                            AND archives.created_at <= applied_at)))) AS threads_left,
               (SELECT count(*) FROM files WHERE project_id = $1 AND ({UNWANTED} OR
                  state = 'live' AND id IN (SELECT file_id FROM file_rows WHERE stale = 1)))
                    + (SELECT count(*) FROM blobs WHERE project_id = $1 AND expires_at IS NOT NULL
                        AND state = 'dead')
                    + (SELECT count(*) FROM assets WHERE project_id = $1 AND {is_due}) AS files_left
             FROM applied_policies a WHERE project_id = $1",
            project
        );
        let failed = sql!(
            "SELECT id FROM recordings WHERE project_id = $1 AND apply_failed = 1 LIMIT $2",
            project,
            FAILURES_NAMED
        );
        let failed = failed.all(&mut *tx, |row| row.get("id")).await?;
        let progress = query.optional(&mut *tx, |row| {
            Ok(Progress {
                version: row.get("version")?,
                recordings: row.get("recordings")?,
                recordings_left: row.get("recordings_left")?,
                threads_left: row.get("threads_left")?,
                files_left: row.get("files_left")?,
                failed: failed.clone(),
            })
        });
        Ok(progress.await?.unwrap_or_default())
    }

    /// How many recordings were last read by older detectors than this build's, in one project or in all.
    pub async fn count_outdated(&self, project: Option<ProjectId>) -> Result<u64> {
        let of_project = if project.is_some() { "p.id = $1" } else { "$1 IS NULL" };
        let query = sql!(
            "SELECT count(*) AS n FROM projects p CROSS JOIN recordings r
             WHERE {of_project} AND r.project_id = p.id AND r.detector_version < $2 AND r.state = 'indexed'",
            project,
            DETECTOR_VERSION
        );
        query.one(self.db.reader(), |row| row.get("n")).await
    }

    /// Makes `next` wait for the indexer. Call it once the log holds its frames. False if another came first.
    pub async fn commit_replacement(
        &self,
        of: &RecordingRow,
        next: &Attempt,
        people: &People,
        shows_less: bool,
    ) -> Result<bool> {
        let mut tx = self.db.write().await?;
        let update = sql!(
            "UPDATE recordings SET next_attempt_id = $3
             WHERE id = $1 AND attempt_id = $2 AND state = 'indexed' AND next_attempt_id IS NULL",
            of.id,
            of.attempt_id,
            next.id
        );
        if update.execute(&mut *tx).await? == 0 || !attempts::keep(&mut tx, next).await? {
            return Ok(false);
        }
        people::store(&mut tx, of.id, people).await?;
        if shows_less {
            pixels::withhold_unboxed(&mut tx, of.thread_id, of.id).await?;
        }
        tx.commit().await?;
        self.announce(of.id);
        Ok(true)
    }

    /// For a recording in which the policy of `report` finds nothing more.
    pub async fn commit_unchanged(&self, recording: &RecordingRow, report: &Report) -> Result<()> {
        let mut tx = self.db.write().await?;
        let update = sql!(
            "UPDATE recordings SET policy_version = $3, detector_version = $4
             WHERE id = $1 AND attempt_id = $2 AND next_attempt_id IS NULL
               AND policy_version <= $3 AND (policy_version < $3 OR detector_version < $4)",
            recording.id,
            recording.attempt_id,
            report.policy_version,
            report.detector_version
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
        tx.commit().await
    }

    /// The recording stays as it is, and is named in the progress until the policy is applied again.
    pub async fn note_apply_failed(&self, recording: &RecordingRow) -> Result<()> {
        let update = sql!(
            "UPDATE recordings SET apply_failed = 1 WHERE id = $1 AND attempt_id = $2",
            recording.id,
            recording.attempt_id
        );
        update.execute(self.db.writer()).await.map(drop)
    }

    /// Destroys the keys of the recording's other attempts, and makes their rows stale.
    pub(crate) async fn retire_other_attempts(&self, connection: &mut Connection, attempt: &Attempt) -> Result<()> {
        attempts::commit(connection, attempt).await?;
        let update = sql!(
            "UPDATE file_rows SET stale = 1 WHERE recording_id = $1 AND attempt_id <> $2",
            attempt.recording,
            attempt.id
        );
        update.execute(connection).await.map(drop)
    }

    /// The indexed copy stays. A replacement that the log lost is simply made again.
    pub(crate) async fn reject_replacement(&self, attempt: &Attempt, reason: Rejection) -> Result<bool> {
        let mut tx = self.db.write().await?;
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
