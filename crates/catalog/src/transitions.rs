//! The changes of state that the consumers make. Each gives false, and changes nothing, if another came first.

use std::time::Duration;

use playhead_model::{Attempt, Json, Outline, RecordingId, Rejection, Topic, run::Findings};

use crate::{
    Catalog, Details, People, Result, Written, attempts, connection::Connection, files, people, pixels, runs,
    statement::sql,
};

/// How long a rejected upload can still be opened for another try.
pub const REJECTED_KEY_LIFE: Duration = Duration::from_secs(72 * 3600);

/// What the catalog keeps of a sanitized recording.
pub struct IndexedRecording {
    pub attempt: Attempt,
    pub outline: Outline,
    pub user_agent: Option<String>,
    pub event_count: usize,
    pub payload_bytes: usize,
    pub details: Details,
    pub run: Option<Findings>,
}

impl Catalog {
    /// Makes the recording `sanitized` and destroys its raw key, unless the project retains raw content. Call it once
    /// the log holds every frame of `clean`.
    pub async fn commit_sanitized(&self, raw: &Attempt, clean: &Attempt, people: &People) -> Result<bool> {
        let mut tx = self.db.write_briefly().await?;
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
        self.journal(&mut tx, raw.recording, Topic::Raw.consumer()).await?;
        tx.commit().await?;
        self.keys_were_destroyed(raw.recording);
        Ok(true)
    }

    /// Makes the files live and their recordings `indexed`, all or none. Call it once the files are durable.
    /// Where a recording was indexed before, its earlier rows stop counting and their key is destroyed.
    pub async fn commit_indexed(&self, files: &[Written], recordings: &[&IndexedRecording]) -> Result<bool> {
        let mut tx = self.db.write_briefly().await?;
        for file in files {
            if !files::make_live(&mut tx, file).await? {
                return Ok(false);
            }
        }
        // Rows are locked in one order, so that two indexers with overlapping batches cannot deadlock.
        let mut recordings = recordings.to_vec();
        recordings.sort_by_key(|recording| recording.attempt.recording);
        let mut has_replaced = false;
        for IndexedRecording { attempt, outline, user_agent, event_count, payload_bytes, details, run } in &recordings {
            let update = sql!(
                "UPDATE recordings SET state = 'indexed', outline = $3, user_agent = $4, event_count = $5, payload_bytes = $6,
                     policy_version = $7, attempt_id = $2, next_attempt_id = NULL, started_at = $8, indexed_at = $9,
                     detector_version = $10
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
                self.clock.now(),
                details.report.detector_version
            );
            if update.execute(&mut *tx).await? == 0 {
                return Ok(false);
            }
            // Before the details, whose presence tells a replacement.
            self.journal(&mut tx, attempt.recording, Topic::Clean.consumer()).await?;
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
                has_replaced = true;
            }
        }
        tx.commit().await?;
        if has_replaced {
            self.db.note_deleted_keys();
        }
        recordings.iter().for_each(|recording| self.announce(recording.attempt.recording));
        Ok(true)
    }

    /// A raw key is kept for [`REJECTED_KEY_LIFE`]. A clean key is kept, since it opens the only copy.
    pub async fn reject(&self, attempt: &Attempt, reason: Rejection) -> Result<bool> {
        let mut tx = self.db.write_briefly().await?;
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
            let expiry = self.clock.now().after(REJECTED_KEY_LIFE);
            sql!("UPDATE attempts SET expires_at = $2 WHERE id = $1", attempt.id, expiry).execute(&mut *tx).await?;
        }
        self.journal(&mut tx, attempt.recording, attempt.topic.consumer()).await?;
        tx.commit().await?;
        metrics::counter!("playhead_rejections_total", "reason" => reason.as_str()).increment(1);
        tracing::warn!(recording = %attempt.recording, %reason, "rejected a recording");
        self.announce(attempt.recording);
        Ok(true)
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
