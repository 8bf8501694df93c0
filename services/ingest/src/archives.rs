//! Diagnostic archives come in chunks. Those, and the uploader's manifest, are raw content.

use std::time::Duration;

use async_trait::async_trait;
use playhead_catalog::{ArchiveRow, NewArchive, NewChunk, Refusal};
use playhead_contract::{
    Operation,
    operations::{
        DiagnosticsBegin, DiagnosticsFinalize, DiagnosticsPutChunk,
        diagnostics::{Begin, Finalize, PutChunk, Stored, Uploaded},
    },
};
use playhead_gateway::{Caller, Handler, Present, Result};
use playhead_keys::Purpose;
use playhead_model::{
    EvidenceId, Invalid, Json,
    diagnostics::{ArchiveStatus, Manifest},
    limits::CHUNK_BYTES,
};
use ring::digest::{Context, Digest, SHA256, digest};
use tokio::time::Instant;

use crate::{FileIngest, assets::not_stored};

/// How long `finalize` waits for the sanitizer.
const PATIENCE: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[async_trait]
impl Handler<DiagnosticsBegin> for FileIngest {
    async fn handle(&self, caller: &Caller, input: Begin) -> Result<Uploaded> {
        let thread = self.threads.get(input.thread_id, caller.projects()).await?;
        if !self.projects.get(thread.project_id, caller.projects()).await?.records(&input.source_url) {
            return Err(Refusal::OriginNotAllowed.into());
        }
        let digest = self.hashes.hasher("archive").add(Json::of(&input).as_bytes()).digest();
        let write = caller.adding::<DiagnosticsBegin>(input.addition(), &thread, digest);
        let new = NewArchive { id: input.evidence_id, source_origin: input.source_url, started_at: input.started_at };
        self.media.begin_archive(&write, &new).await?;
        self.archive_once_sanitized(caller, new.id).await
    }
}

#[async_trait]
impl Handler<DiagnosticsPutChunk> for FileIngest {
    async fn handle(&self, caller: &Caller, mut input: PutChunk) -> Result<Stored> {
        let archive = self.media.archive(input.evidence_id, caller.projects()).await?;
        let content =
            input.content_base64.take().ok_or_else(|| Invalid::value("must be base64").within("contentBase64"))?;
        if content.len() > CHUNK_BYTES {
            return Err(Invalid::too_large("the chunk", CHUNK_BYTES).into());
        }
        let sum = digest(&SHA256, &content);
        check_sum("sha256", &input.sha256, sum)?;
        let chunk = NewChunk {
            file: input.file_id,
            sequence: input.sequence,
            content: self.hashes.hasher("chunk").add(sum).digest(),
        };
        self.throttle.admit(archive.project_id, content.len()).await?;
        let writer = self.vault.put(&archive.owner(), Purpose::Raw, &content).await.map_err(not_stored)?;
        self.media.commit_chunk(archive.id, &chunk, writer.blob()).await?;
        Ok(Stored {
            evidence_id: archive.id,
            file_id: chunk.file,
            sequence: chunk.sequence,
            byte_length: content.len(),
        })
    }
}

#[async_trait]
impl Handler<DiagnosticsFinalize> for FileIngest {
    async fn handle(&self, caller: &Caller, input: Finalize) -> Result<Uploaded> {
        let archive = self.media.archive(input.evidence_id, caller.projects()).await?;
        let manifest = Json::of(&Manifest { omitted: Vec::new(), ..input.manifest.clone() });
        let digest = self.hashes.hasher("manifest").add(manifest.as_bytes()).digest();
        let idempotency =
            self.hashes.idempotency(caller.key.id, DiagnosticsFinalize::SPEC.name, &input.idempotency_key, digest);
        if !self.media.was_finalized(&archive, &idempotency).await? {
            caller.reserve(3 * (CHUNK_BYTES + manifest.as_bytes().len())).await?;
            self.check_chunks(&archive, &input.manifest).await?;
            let writer =
                self.vault.put(&archive.owner(), Purpose::Raw, manifest.as_bytes()).await.map_err(not_stored)?;
            self.media.finalize_archive(archive.id, &idempotency, writer.blob()).await?;
        }
        self.archive_once_sanitized(caller, archive.id).await
    }
}

impl FileIngest {
    async fn check_chunks(&self, archive: &ArchiveRow, manifest: &Manifest) -> Result<()> {
        Invalid::unless(manifest.source_origin.as_str() == archive.source_origin, "manifest.sourceOrigin", || {
            "must be the origin of the sourceUrl".into()
        })?;
        let stored = self.media.chunks(archive.id).await?;
        for (index, file) in manifest.files.iter().enumerate() {
            let mut whole = Context::new(&SHA256);
            for chunk in &file.chunks {
                let field = format!("manifest.files[{index}].chunks[{}]", chunk.sequence);
                let blob = stored
                    .get(&(file.file_id, chunk.sequence))
                    .ok_or_else(|| Invalid::value("was not sent").within(&field))?;
                let content = self.vault.get(*blob, 0..CHUNK_BYTES).await?;
                Invalid::unless(content.len() == chunk.byte_length, &format!("{field}.byteLength"), || {
                    format!("must be {}, as it was sent", content.len())
                })?;
                check_sum(&format!("{field}.sha256"), &chunk.sha256, digest(&SHA256, &content))?;
                whole.update(&content);
            }
            check_sum(&format!("manifest.files[{index}].sha256"), &file.sha256, whole.finish())?;
        }
        Ok(())
    }

    /// Or as it is at the deadline.
    async fn archive_once_sanitized(&self, caller: &Caller, id: EvidenceId) -> Result<Uploaded> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let archive = self.media.archive(id, caller.projects()).await?;
            if archive.status != ArchiveStatus::Sanitizing || Instant::now() >= deadline {
                let thread = self.threads.view(archive.thread_id, caller.projects()).await?;
                return Ok(Uploaded {
                    evidence: (&archive).present(),
                    has_subject: thread.has_subject,
                    thread: thread.present(),
                });
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }
}

fn check_sum(field: &str, stated: &str, actual: Digest) -> Result<(), Invalid> {
    Invalid::unless(stated.eq_ignore_ascii_case(&hex::encode(actual)), field, || {
        "is not the SHA-256 of what was sent".into()
    })
}
