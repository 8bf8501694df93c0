//! The checks and the transaction that make an upload count.

use playhead_model::{Attempt, Json, Origin, Outline, RecordingId, ThreadId, limits};
use sqlx::AnyConnection;

use crate::{
    Actor, Catalog, Digest, Error, Idempotency, RecordingRow, Refusal, Result, ThreadRow, attempts, statement::sql,
};

pub struct Upload {
    pub thread: ThreadId,
    pub revision: Option<u32>,
    pub idempotency: Idempotency,
    pub actor: Actor,
    pub recording: RecordingId,
    pub origin: Origin,
    /// Must have passed the redaction engine.
    pub outline: Outline,
    pub event_count: usize,
    pub payload_bytes: usize,
    pub content: Digest,
    pub subject: Option<Digest>,
    /// A file comes without its video. The asset that its outline names may then be absent, or another project's.
    pub is_import: bool,
}

#[derive(Debug)]
pub struct Accepted {
    pub recording: RecordingRow,
    pub thread: ThreadRow,
}

#[derive(Debug)]
pub enum Admission {
    /// Nothing stands against it so far.
    New,
    /// An identical upload was accepted before.
    Retry(Box<Accepted>),
}

impl Catalog {
    /// Answers a retry, or refuses an upload, before its frames are written. The commit checks again.
    pub async fn admit_upload(&self, upload: &Upload) -> Result<Admission> {
        let mut tx = self.db.snapshot().await?;
        if let Some(earlier) = upload.idempotency.earlier(&mut tx).await? {
            return Ok(Admission::Retry(Box::new(accepted_before(&mut tx, earlier).await?)));
        }
        let thread = ThreadRow::load(&mut tx, upload.thread).await?;
        check_rules(&mut tx, upload, &thread).await?;
        Ok(Admission::New)
    }

    /// For a second import that names whose recording it is.
    pub async fn add_subject(&self, id: RecordingId, subject: &Digest) -> Result<()> {
        let update = sql!(
            "UPDATE recordings SET subject_hash = $2 WHERE id = $1 AND coalesce(subject_hash, $2) = $2",
            id,
            subject.0
        );
        if update.execute(self.db.writer()).await? == 1 { Ok(()) } else { Err(Refusal::OtherSubject.into()) }
    }

    /// Makes the recording `pending`. Call it once the log holds every frame of `attempt`.
    pub async fn commit_upload(&self, upload: &Upload, attempt: &Attempt) -> Result<Accepted> {
        let now = self.clock.now();
        let mut tx = self.db.write().await?;
        if let Some(earlier) = upload.idempotency.claim(&mut tx, upload.recording, now).await? {
            return accepted_before(&mut tx, earlier).await;
        }
        // The update also locks the thread, so the rules are checked for one upload at a time.
        let update = sql!(
            "UPDATE threads SET revision = revision + 1, last_actor = $2, updated_at = $3 WHERE id = $1 RETURNING *",
            upload.thread,
            Json::of(&upload.actor),
            now
        );
        let thread = update.optional(&mut *tx, ThreadRow::read).await?.ok_or(Refusal::NotFound("thread"))?;
        check_rules(&mut tx, upload, &ThreadRow { revision: thread.revision - 1, ..thread.clone() }).await?;
        let insert = sql!(
            "INSERT INTO recordings (id, project_id, thread_id, state, attempt_id, outline, event_count, payload_bytes,
                                     content_hash, subject_hash, created_at)
             VALUES ($1, $2, $3, 'pending', $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING RETURNING *",
            upload.recording,
            thread.project_id,
            thread.id,
            attempt.id,
            Json::of(&upload.outline),
            upload.event_count,
            upload.payload_bytes,
            upload.content.0,
            upload.subject.as_ref().map(|subject| &subject.0),
            now
        );
        let recording = insert.optional(&mut *tx, RecordingRow::read).await?;
        let recording = recording.ok_or(Refusal::RecordingExists { twin_thread: None })?;
        if !attempts::commit(&mut tx, attempt).await? {
            return Err(Refusal::AttemptAbandoned.into());
        }
        self.journal(&mut tx, recording.id, &upload.actor.id.to_string()).await?;
        tx.commit().await?;
        self.announce(recording.id);
        Ok(Accepted { recording, thread })
    }
}

async fn accepted_before(connection: &mut AnyConnection, id: RecordingId) -> Result<Accepted> {
    let recording = RecordingRow::load(connection, id).await?;
    Ok(Accepted { thread: ThreadRow::load(connection, recording.thread_id).await?, recording })
}

async fn check_rules(connection: &mut AnyConnection, upload: &Upload, thread: &ThreadRow) -> Result<()> {
    let refuse = |refusal| Err(Error::Refused(refusal));
    if upload.revision.is_some_and(|revision| revision != thread.revision) {
        return refuse(Refusal::StaleRevision { current: thread.revision });
    }
    if upload.origin.as_str() != thread.origin {
        return refuse(Refusal::OriginDiffers);
    }
    if upload.outline.video.is_some() && !upload.is_import {
        // Threads hold no media.
        return refuse(Refusal::VideoMissing);
    }
    let namesake = sql!(
        "SELECT CASE WHEN project_id = $2 AND content_hash = $3 THEN thread_id END AS twin FROM recordings WHERE id = $1",
        upload.recording,
        thread.project_id,
        upload.content.0
    );
    if let Some(twin_thread) = namesake.optional(&mut *connection, |row| row.optional("twin")).await? {
        return refuse(Refusal::RecordingExists { twin_thread });
    }
    let count = sql!("SELECT count(*) AS n FROM recordings WHERE thread_id = $1", thread.id);
    if count.one(connection, |row| row.get::<usize>("n")).await? >= limits::RECORDINGS_PER_THREAD {
        return refuse(Refusal::ThreadFull);
    }
    Ok(())
}
