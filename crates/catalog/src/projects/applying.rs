//! Applying a policy to what a project has stored, and how far that has come.

use playhead_model::{Action, Audited, DETECTOR_VERSION, ProjectId, RecordingId};

use crate::{
    Act, Catalog, ProjectCatalog, Result,
    db::{Connection, sql},
    files::UNWANTED,
    governance::decisions::Decision,
    media::pixels,
    pipeline::reredaction::is_behind,
};

const FAILURES_NAMED: usize = 100;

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

impl ProjectCatalog {
    /// Has the current policy run over the project, and over the recordings on which it failed before. `seen` is the
    /// version that the caller means.
    pub async fn apply_policy(&self, project: ProjectId, seen: Option<u32>, act: &Act) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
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
        self.catalog
            .decide_and_enact(&mut tx, Some(project), Decision::Applied { version, detectors: DETECTOR_VERSION })
            .await?;
        self.catalog.audit_in(&mut tx, act, Action::Applied, project, (Audited::Policy, version.to_string())).await?;
        tx.commit().await
    }

    pub async fn apply_progress(&self, project: ProjectId) -> Result<Progress> {
        let mut tx = self.catalog.db.read().await?;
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
        query.one(self.catalog.db.reader(), |row| row.get("n")).await
    }
}

impl Catalog {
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
}
