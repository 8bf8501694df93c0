//! The transaction that makes recordings `indexed`, and their files live.

use std::collections::BTreeMap;

use playhead_model::{Attempt, Json, Outline, RecordingId, Topic, run::Findings};

use crate::{
    Details, FileCatalog, Result, WantedMaps, Written,
    db::{Connection, Transaction, sql},
    files,
    media::pixels,
    pipeline::attempts,
    recordings::runs,
    releases::wanted,
};

/// What the catalog keeps of a sanitized recording.
pub struct IndexedRecording {
    pub attempt: Attempt,
    pub outline: Outline,
    pub user_agent: Option<String>,
    pub event_count: usize,
    pub payload_bytes: usize,
    pub details: Details,
    pub run: Option<Findings>,
    /// With the millisecond at which each first occurs.
    pub error_groups: BTreeMap<String, u64>,
    pub wanted_maps: WantedMaps,
}

impl FileCatalog {
    /// Makes the files live and their recordings `indexed`, all or none. Call it once the files are durable.
    /// Where a recording was indexed before, its earlier rows stop counting and their key is destroyed.
    pub async fn commit_indexed(&self, files: &[Written], recordings: &[&IndexedRecording]) -> Result<bool> {
        self.catalog.db.write_briefly(|tx| self.commit_indexed_in(tx, files, recordings)).await
    }

    async fn commit_indexed_in(
        &self,
        mut tx: Transaction,
        files: &[Written],
        recordings: &[&IndexedRecording],
    ) -> Result<bool> {
        for file in files {
            if !files::make_live(&mut tx, file).await? {
                return Ok(false);
            }
        }
        // Rows are locked in one order, so that two indexers with overlapping batches cannot deadlock.
        let mut recordings = recordings.to_vec();
        recordings.sort_by_key(|recording| recording.attempt.recording);
        let mut are_first = Vec::new();
        for IndexedRecording {
            attempt,
            outline,
            user_agent,
            event_count,
            payload_bytes,
            details,
            run,
            wanted_maps,
            ..
        } in &recordings
        {
            let update = sql!(
                "UPDATE recordings SET state = 'indexed', outline = $3, user_agent = $4, event_count = $5, payload_bytes = $6,
                     policy_version = $7, attempt_id = $2, next_attempt_id = NULL, started_at = $8, indexed_at = $9,
                     detector_version = $10,
                     knowledge_due = CASE WHEN knowledge_due > next_knowledge THEN knowledge_due ELSE 0 END
                 WHERE id = $1 AND (attempt_id = $2 AND state = 'sanitized' OR next_attempt_id = $2)",
                attempt.recording,
                attempt.id,
                Json::of(outline),
                // PostgreSQL's text cannot hold this character.
                user_agent.as_ref().map(|text| text.replace('\0', "\u{fffd}")),
                event_count,
                payload_bytes,
                details.report.policy_version,
                outline.start().ok(),
                self.catalog.clock.now(),
                details.report.detector_version
            );
            if update.execute(&mut *tx).await? == 0 {
                return Ok(false);
            }
            // Before the details, whose presence tells a replacement.
            self.catalog.journal(&mut tx, attempt.recording, Topic::Clean.consumer()).await?;
            let is_first = store_details(&mut tx, attempt.recording, details).await?;
            if let Some(findings) = run {
                runs::store_findings(&mut tx, attempt.recording, findings).await?;
            }
            if outline.video.is_some() {
                pixels::check_video(&mut tx, attempt.recording).await?;
            }
            if !is_first {
                pixels::check_images(&mut tx, attempt.recording).await?;
                self.retire_other_attempts(&mut tx, attempt).await?;
                wanted::forget(&mut tx, attempt.recording).await?;
            }
            wanted::store(&mut tx, attempt.recording, wanted_maps).await?;
            are_first.push(is_first);
        }
        let has_replaced = are_first.contains(&false);
        self.catalog.note_error_groups(&mut tx, recordings.iter().copied().zip(are_first)).await?;
        tx.commit().await?;
        if has_replaced {
            self.catalog.db.note_deleted_keys();
        }
        recordings.iter().for_each(|recording| self.catalog.announce(recording.attempt.recording));
        Ok(true)
    }

    /// Destroys the keys of the recording's other attempts, makes their rows stale, and ends their uses of shared files.
    pub(super) async fn retire_other_attempts(&self, connection: &mut Connection, attempt: &Attempt) -> Result<()> {
        attempts::commit(connection, attempt).await?;
        let update = sql!(
            "UPDATE file_rows SET stale = 1 WHERE recording_id = $1 AND attempt_id <> $2",
            attempt.recording,
            attempt.id
        );
        update.execute(&mut *connection).await?;
        let uses = sql!(
            "DELETE FROM shared_file_uses WHERE user_id = $1 AND part_id <> $2 RETURNING hash",
            attempt.recording,
            attempt.id
        );
        self.catalog.end_uses(connection, uses, None).await
    }
}

/// False if the recording had details before.
async fn store_details(connection: &mut Connection, recording: RecordingId, details: &Details) -> Result<bool> {
    let report = Json::of(&details.report);
    let insert = sql!(
        "INSERT INTO recording_details (recording_id, environment, report) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        recording,
        details.environment,
        report
    );
    if insert.execute(&mut *connection).await? == 1 {
        return Ok(true);
    }
    let update = sql!(
        "UPDATE recording_details SET environment = $2, report = $3 WHERE recording_id = $1",
        recording,
        details.environment,
        report
    );
    update.execute(connection).await.map(|_| false)
}
