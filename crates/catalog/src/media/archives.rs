//! Diagnostic archives. Their chunks are sealed under the raw master key until the sanitizer has read them all.

use std::collections::HashMap;

use playhead_keys::{Idempotency, KeyedHash};
use playhead_model::{
    BlobId, DETECTOR_VERSION, EvidenceId, FileId, Invalid, Json, Origin, ProjectId, Projects, ThreadId, Timestamp,
    diagnostics::{ArchiveStatus, Manifest},
    limits,
};

use crate::{
    Blob, BlobOwner, MediaCatalog, REJECTED_KEY_LIFE, Refusal, Result, ThreadWrite,
    db::{Connection, Row, sql},
    erasure::Kind,
    idempotency,
    media::blobs::{self, DEAD},
    pipeline::reredaction,
};

#[derive(Clone, Debug, PartialEq)]
pub struct ArchiveRow {
    pub id: EvidenceId,
    pub project_id: ProjectId,
    pub thread_id: ThreadId,
    pub status: ArchiveStatus,
    pub source_origin: String,
    pub started_at: Timestamp,
    /// The uploader's manifest while it is sanitizing, and the sanitized files once it is complete.
    pub blob_id: Option<BlobId>,
    /// Of the sanitized files.
    pub manifest: Option<Manifest>,
    pub created_at: Timestamp,
}

pub struct NewArchive {
    pub id: EvidenceId,
    pub source_origin: Origin,
    pub started_at: Timestamp,
}

pub struct NewChunk {
    pub file: FileId,
    pub sequence: u32,
    pub content: KeyedHash,
}

impl ArchiveRow {
    pub fn owner(&self) -> BlobOwner {
        BlobOwner { project: self.project_id, thread: self.thread_id, id: self.id.to_string() }
    }

    fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            project_id: row.get("project_id")?,
            thread_id: row.get("thread_id")?,
            status: row.get("status")?,
            source_origin: row.get("source_origin")?,
            started_at: row.get("started_at")?,
            blob_id: row.optional("blob_id")?,
            manifest: row.optional::<String>("manifest")?.map(|_| row.json("manifest")).transpose()?,
            created_at: row.get("created_at")?,
        })
    }
}

impl MediaCatalog {
    pub async fn begin_archive(&self, write: &ThreadWrite, new: &NewArchive) -> Result<()> {
        let now = self.catalog.clock.now();
        let mut tx = self.catalog.db.write().await?;
        if idempotency::claim(&write.idempotency, &mut tx, new.id, now).await?.is_some() {
            return Ok(());
        }
        let thread = self.catalog.advance_thread(&mut tx, write).await?;
        if sql!("SELECT count(*) AS n FROM archives WHERE thread_id = $1", thread.id).count(&mut *tx).await?
            >= limits::ARCHIVES_PER_THREAD
        {
            return Err(Refusal::Full("diagnostic archives", limits::ARCHIVES_PER_THREAD).into());
        }
        let insert = sql!(
            "INSERT INTO archives (id, project_id, thread_id, status, source_origin, started_at, policy_version, subject_hash,
                raw_expires_at, created_at)
             VALUES ($1, $2, $3, 'pending', $4, $5, 0, $6, $7, $8) ON CONFLICT DO NOTHING",
            new.id, thread.project_id, thread.id, new.source_origin, new.started_at, write.subject,
            now.after(REJECTED_KEY_LIFE), now,
        );
        let is_new = insert.execute(&mut *tx).await? == 1;
        match crate::erasure::project_of_erased(&mut tx, Kind::Archive, &new.id.to_string()).await? {
            Some(project) if project == thread.project_id => Err(Refusal::Erased("archive").into()),
            None if is_new => tx.commit().await,
            _ => Err(Refusal::Conflict("an archive with this id exists").into()),
        }
    }

    /// Makes `blob` live, unless the archive has that very chunk already.
    pub async fn commit_chunk(&self, archive: EvidenceId, chunk: &NewChunk, blob: &Blob) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        let status = self.lock_archive(&mut tx, archive).await?;
        let earlier = sql!(
            "SELECT digest FROM chunks WHERE archive_id = $1 AND file_id = $2 AND sequence = $3",
            archive,
            chunk.file,
            chunk.sequence
        );
        match earlier.optional(&mut *tx, |row| row.get::<String>("digest")).await? {
            Some(digest) if digest == chunk.content.as_str() => return Ok(()),
            Some(_) => return Err(Refusal::Conflict("that chunk was sent before, with other content").into()),
            None => check_open(status)?,
        }
        let insert = sql!(
            "INSERT INTO chunks (archive_id, file_id, sequence, blob_id, bytes, digest)
             VALUES ($1, $2, $3, $4, $5, $6)",
            archive,
            chunk.file,
            chunk.sequence,
            blob.id,
            blob.bytes,
            chunk.content
        );
        insert.execute(&mut *tx).await?;
        let totals = sql!(
            "SELECT count(*) AS n, CAST(sum(bytes) AS BIGINT) AS bytes FROM chunks WHERE archive_id = $1",
            archive
        );
        let (count, bytes) = totals.one(&mut *tx, |row| Ok((row.get("n")?, row.get::<usize>("bytes")?))).await?;
        Invalid::check_count("the archive's chunks", count, limits::ARCHIVE_CHUNKS)?;
        if bytes > limits::ARCHIVE_BYTES {
            return Err(Invalid::too_large("the archive", limits::ARCHIVE_BYTES).into());
        }
        blobs::make_live(&mut tx, blob).await?;
        tx.commit().await
    }

    /// By file and sequence.
    pub async fn chunks(&self, archive: EvidenceId) -> Result<HashMap<(FileId, u32), BlobId>> {
        let read = |row: &Row| Ok(((row.get("file_id")?, row.get("sequence")?), row.get("blob_id")?));
        Ok(sql!("SELECT * FROM chunks WHERE archive_id = $1", archive)
            .all(self.catalog.db.reader(), read)
            .await?
            .into_iter()
            .collect())
    }

    /// Whether an identical request has finalized it. An archive that is closed otherwise is refused.
    pub async fn was_finalized(&self, archive: &ArchiveRow, idempotency: &Idempotency) -> Result<bool> {
        let earlier =
            idempotency::earlier::<EvidenceId>(idempotency, &mut self.catalog.db.reader().acquire().await?).await?;
        if earlier.is_some() { Ok(true) } else { check_open(archive.status).map(|()| false) }
    }

    /// Hands the archive to the sanitizer. `manifest` holds the uploader's, sealed.
    pub async fn finalize_archive(
        &self,
        archive: EvidenceId,
        idempotency: &Idempotency,
        manifest: &Blob,
    ) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        if idempotency::claim(idempotency, &mut tx, archive, self.catalog.clock.now()).await?.is_some() {
            return Ok(());
        }
        check_open(self.lock_archive(&mut tx, archive).await?)?;
        sql!(
            "UPDATE archives SET status = 'sanitizing', blob_id = $2, raw_expires_at = NULL WHERE id = $1",
            archive,
            manifest.id
        )
        .execute(&mut *tx)
        .await?;
        blobs::make_live(&mut tx, manifest).await?;
        tx.commit().await
    }

    pub async fn archive(&self, id: EvidenceId, among: &Projects) -> Result<ArchiveRow> {
        let current = Kind::Archive.is_current("$2");
        let query = sql!("SELECT * FROM archives WHERE id = $1 AND {current}", id, self.catalog.clock.now());
        let archive = query.optional(self.catalog.db.reader(), ArchiveRow::read).await?;
        Ok(archive.filter(|archive| among.contains(archive.project_id)).ok_or(Refusal::NotFound("archive"))?)
    }

    /// Oldest first.
    pub async fn archives(&self, thread: ThreadId) -> Result<Vec<ArchiveRow>> {
        let current = Kind::Archive.is_current("$2");
        sql!(
            "SELECT * FROM archives WHERE thread_id = $1 AND {current} ORDER BY created_at, id",
            thread,
            self.catalog.clock.now()
        )
        .all(self.catalog.db.reader(), ArchiveRow::read)
        .await
    }

    /// New ones, and those under a policy before the applied one, each of which comes with that version.
    pub async fn archives_to_sanitize(&self, limit: usize) -> Result<Vec<(ArchiveRow, Option<u32>)>> {
        let is_behind = reredaction::is_behind("archives");
        let query = sql!(
            "SELECT archives.*, -1 AS version FROM archives WHERE status = 'sanitizing'
             UNION ALL SELECT archives.*, a.version FROM applied_policies a CROSS JOIN archives
                WHERE {is_behind} AND a.detector_version <= {DETECTOR_VERSION} AND status = 'complete'
             LIMIT $1",
            limit
        );
        query
            .all(self.catalog.db.reader(), |row| {
                Ok((ArchiveRow::read(row)?, row.get::<i64>("version")?.try_into().ok()))
            })
            .await
    }

    /// Swaps in the sanitized files, unless another process came first. The chunks then have their retention period.
    pub async fn commit_archive(
        &self,
        was: &ArchiveRow,
        (manifest, policy_version): (&Manifest, u32),
        files: &Blob,
    ) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        let update = sql!(
            "UPDATE archives SET status = 'complete', blob_id = $3, manifest = $4, policy_version = $5,
                detector_version = {DETECTOR_VERSION},
                raw_expires_at = CASE WHEN status = 'complete' THEN raw_expires_at
                    ELSE created_at + coalesce((SELECT raw_ms FROM retention
                        WHERE project_id = archives.project_id), 0) END
             WHERE id = $1 AND blob_id = $2",
            was.id,
            was.blob_id,
            files.id,
            Json::of(manifest),
            policy_version
        );
        if update.execute(&mut *tx).await? == 0 {
            return Ok(());
        }
        sql!("UPDATE blobs SET {DEAD} WHERE owner_id = $1 AND purpose = 'clean' AND state = 'live'", was.id)
            .execute(&mut *tx)
            .await?;
        blobs::make_live(&mut tx, files).await?;
        let unkept = sql!("SELECT count(*) AS n FROM archives WHERE id = $1 AND raw_expires_at = created_at", was.id);
        if unkept.count(&mut *tx).await? == 1 {
            destroy_chunks(&mut tx, was.id).await?;
        }
        tx.commit().await?;
        self.catalog.db.note_deleted_keys();
        Ok(())
    }

    /// Nothing of it can be read from then on. Its chunks stay as long as a rejected recording's frames.
    pub async fn reject_archive(&self, was: &ArchiveRow) -> Result<()> {
        let expiry = self.catalog.clock.now().after(REJECTED_KEY_LIFE);
        let update = sql!(
            "UPDATE archives SET status = 'rejected', manifest = NULL, raw_expires_at = $3 WHERE id = $1
             AND blob_id = $2",
            was.id,
            was.blob_id,
            expiry
        );
        update.execute(self.catalog.db.writer()).await.map(drop)
    }

    async fn lock_archive(&self, connection: &mut Connection, id: EvidenceId) -> Result<ArchiveStatus> {
        let lock = self.catalog.db.lock("UPDATE");
        let status = sql!("SELECT status FROM archives WHERE id = $1 {lock}", id)
            .optional(connection, |row| row.get("status"))
            .await?;
        Ok(status.ok_or(Refusal::NotFound("archive"))?)
    }
}

/// Leaves the sanitized files of a complete archive, and nothing of any other.
pub(crate) async fn destroy_chunks(connection: &mut Connection, archive: EvidenceId) -> Result<()> {
    let update = sql!(
        "UPDATE archives SET raw_expires_at = NULL, status = CASE WHEN status = 'pending' THEN 'abandoned' ELSE status END
         WHERE id = $1 AND raw_expires_at IS NOT NULL RETURNING status",
        archive
    );
    let Some(status) = update.optional(&mut *connection, |row| row.get::<ArchiveStatus>("status")).await? else {
        return Ok(());
    };
    let destroy = sql!(
        "UPDATE blobs SET {DEAD} WHERE owner_id = $1 AND (purpose = 'raw' OR purpose = 'clean' AND $2 <> 'complete')",
        archive,
        status
    );
    destroy.execute(&mut *connection).await?;
    sql!("DELETE FROM chunks WHERE archive_id = $1", archive).execute(connection).await.map(drop)
}

fn check_open(status: ArchiveStatus) -> Result<()> {
    match status {
        ArchiveStatus::Pending => Ok(()),
        ArchiveStatus::Abandoned => {
            Err(Refusal::Conflict("the archive was not finalized in time; begin another").into())
        }
        _ => Err(Refusal::Conflict("the archive is finalized already").into()),
    }
}
