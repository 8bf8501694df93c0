//! The checks and the transaction that make an upload count.

use playhead_keys::{Idempotency, KeyedHash};
use playhead_model::{Actor, Attempt, Json, Origin, Outline, ProjectId, RecordingId, ThreadId, limits};
use playhead_redact::Clean;

use crate::{
    Error, PipelineCatalog, RecordingRow, Refusal, Result, ThreadRow, ThreadWrite,
    db::{Connection, Transaction, sql},
    erasure::{Kind, project_of_erased},
    idempotency,
    pipeline::attempts,
    threads::{check_revision, link_subject},
};

pub struct Upload {
    pub thread: ThreadId,
    pub revision: Option<u32>,
    pub idempotency: Idempotency,
    pub actor: Actor,
    pub recording: RecordingId,
    pub origin: Origin,
    pub outline: Clean<Outline>,
    pub event_count: usize,
    pub payload_bytes: usize,
    pub content: KeyedHash,
    pub subject: Option<KeyedHash>,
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

impl PipelineCatalog {
    /// Answers a retry, or refuses an upload, before its frames are written. The commit checks again.
    pub async fn admit_upload(&self, upload: &Upload) -> Result<Admission> {
        let mut tx = self.catalog.db.read().await?;
        if let Some(earlier) = idempotency::earlier(&upload.idempotency, &mut tx).await? {
            return Ok(Admission::Retry(Box::new(accepted_before(&mut tx, earlier).await?)));
        }
        let thread = ThreadRow::load(&mut tx, upload.thread).await?;
        check_revision(upload.revision, thread.revision)?;
        self.check_rules(&mut tx, upload, &thread).await?;
        Ok(Admission::New)
    }

    /// For a second import that names whose recording it is.
    pub async fn add_subject(&self, id: RecordingId, subject: &KeyedHash) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        let thread = RecordingRow::load(&mut tx, id).await?.thread_id;
        let lock = self.catalog.db.lock("UPDATE");
        sql!("SELECT id FROM threads WHERE id = $1 {lock}", thread).execute(&mut *tx).await?;
        let update = sql!(
            "UPDATE recordings SET subject_hash = $2 WHERE id = $1 AND coalesce(subject_hash, $2) = $2",
            id,
            subject
        );
        if update.execute(&mut *tx).await? == 0 {
            return Err(Refusal::OtherSubject.into());
        }
        sql!("UPDATE assets SET subject_hash = coalesce(subject_hash, $2) WHERE recording_id = $1", id, subject)
            .execute(&mut *tx)
            .await?;
        link_subject(&mut tx, thread, Some(subject)).await?;
        tx.commit().await
    }

    /// Refuses the id of an erased recording. To another project it is one that is taken.
    pub async fn check_not_erased(&self, id: RecordingId, project: ProjectId) -> Result<()> {
        check_not_erased(&mut self.catalog.db.reader().acquire().await?, id, project).await
    }

    /// Makes the recording `pending`. Call it once the log holds every frame of `attempt`.
    pub async fn commit_upload(&self, upload: &Upload, attempt: &Attempt) -> Result<Accepted> {
        self.catalog.db.write_briefly(|tx| self.commit_upload_in(tx, upload, attempt)).await
    }

    async fn commit_upload_in(&self, mut tx: Transaction, upload: &Upload, attempt: &Attempt) -> Result<Accepted> {
        let now = self.catalog.clock.now();
        if let Some(earlier) = idempotency::claim(&upload.idempotency, &mut tx, upload.recording, now).await? {
            return accepted_before(&mut tx, earlier).await;
        }
        let Upload { thread, revision, idempotency, actor, subject, .. } = upload;
        let write = ThreadWrite {
            thread: *thread,
            revision: *revision,
            idempotency: idempotency.clone(),
            actor: actor.clone(),
            subject: subject.clone(),
        };
        let thread = self.catalog.advance_thread(&mut tx, &write).await?;
        self.check_rules(&mut tx, upload, &thread).await?;
        let video = upload.outline.video.as_ref().map(|video| video.asset_id);
        if video.is_some() {
            let claim =
                sql!(
                "UPDATE assets SET recording_id = coalesce(recording_id, $3), subject_hash = coalesce(subject_hash, $4)
                 WHERE id = $1 AND thread_id = $2",
                video, thread.id, upload.recording, subject
            );
            claim.execute(&mut *tx).await?;
        }
        let insert = sql!(
            "INSERT INTO recordings (id, project_id, thread_id, state, attempt_id, outline, event_count, payload_bytes,
                                     content_hash, subject_hash, created_at, video_id)
             VALUES ($1, $2, $3, 'pending', $4, $5, $6, $7, $8, $9, $10, $11) ON CONFLICT DO NOTHING RETURNING *",
            upload.recording,
            thread.project_id,
            thread.id,
            attempt.id,
            Json::of(&*upload.outline),
            upload.event_count,
            upload.payload_bytes,
            upload.content,
            subject,
            now,
            video
        );
        let recording = insert.optional(&mut *tx, RecordingRow::read).await?;
        let recording = recording.ok_or(Refusal::RecordingExists { twin_thread: None })?;
        if !attempts::commit(&mut tx, attempt).await? {
            return Err(Refusal::AttemptAbandoned.into());
        }
        self.catalog.journal(&mut tx, recording.id, &upload.actor.id.to_string()).await?;
        tx.commit().await?;
        self.catalog.announce(recording.id);
        Ok(Accepted { recording, thread })
    }

    async fn check_rules(&self, connection: &mut Connection, upload: &Upload, thread: &ThreadRow) -> Result<()> {
        let refuse = |refusal| Err(Error::Refused(refusal));
        if upload.origin.as_str() != thread.origin {
            return refuse(Refusal::OriginDiffers);
        }
        if let Some(video) = upload.outline.video.as_ref().filter(|_| !upload.is_import)
            && self.catalog.video_on(connection, thread.id, video.asset_id).await?.is_none()
        {
            return refuse(Refusal::VideoMissing);
        }
        let namesake = sql!(
            "SELECT CASE WHEN project_id = $2 AND content_hash = $3 THEN thread_id END AS twin FROM recordings
             WHERE id = $1",
            upload.recording,
            thread.project_id,
            upload.content
        );
        if let Some(twin_thread) = namesake.optional(&mut *connection, |row| row.optional("twin")).await? {
            return refuse(Refusal::RecordingExists { twin_thread });
        }
        check_not_erased(connection, upload.recording, thread.project_id).await?;
        let count = sql!("SELECT count(*) AS n FROM recordings WHERE thread_id = $1 AND tab_id IS NULL", thread.id);
        if count.count(connection).await? >= limits::RECORDINGS_PER_THREAD {
            return refuse(Refusal::ThreadFull);
        }
        Ok(())
    }
}

async fn accepted_before(connection: &mut Connection, id: RecordingId) -> Result<Accepted> {
    let recording = RecordingRow::load(connection, id).await?;
    Ok(Accepted { thread: ThreadRow::load(connection, recording.thread_id).await?, recording })
}

async fn check_not_erased(connection: &mut Connection, id: RecordingId, project: ProjectId) -> Result<()> {
    match project_of_erased(connection, Kind::Recording, &id.to_string()).await? {
        None => Ok(()),
        Some(its) if its == project => Err(Refusal::Erased("recording").into()),
        Some(_) => Err(Refusal::RecordingExists { twin_thread: None }.into()),
    }
}
