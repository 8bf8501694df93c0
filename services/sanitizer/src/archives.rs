//! Sanitizes each finalized archive, and each one again under a policy that is applied.

use bytes::Bytes;
use playhead_catalog::{ArchiveRow, MediaCatalog, ProjectCatalog};
use playhead_consumer::{Failure, WORKING_COPIES};
use playhead_keys::Purpose;
use playhead_media::Vault;
use playhead_model::{
    FileId,
    diagnostics::{Chunk, File, FileKind, Manifest, OmittedFile},
    json,
    limits::CHUNK_BYTES,
};
use playhead_redact::Engine;
use playhead_runtime::{Budget, compute, fail_point};
use ring::digest::{SHA256, digest};

use crate::{FAILED, UNREADABLE, engine_of, of_vault};

const ROUND: usize = 16;

pub struct ArchiveSanitizer {
    pub projects: ProjectCatalog,
    pub media: MediaCatalog,
    pub vault: Vault,
    pub memory: Budget,
}

impl ArchiveSanitizer {
    /// Does a part of what waits. It is safe to cancel.
    pub async fn round(&self) -> Result<(), Failure> {
        let mut outcome = Ok(());
        for (archive, version) in self.media.archives_to_sanitize(ROUND).await? {
            match self.sanitize(&archive, version).await {
                Err(Failure::Recording(reason)) => {
                    tracing::warn!(archive = %archive.id, %reason, "rejected an archive");
                    self.media.reject_archive(&archive).await?;
                }
                one => outcome = outcome.and(one),
            }
        }
        outcome
    }

    async fn sanitize(&self, archive: &ArchiveRow, version: Option<u32>) -> Result<(), Failure> {
        let engine = engine_of(&self.projects, archive.project_id, version).await?;
        let blob = archive.blob_id.ok_or(UNREADABLE)?;
        let version = engine.policy_version();
        let manifest = match &archive.manifest {
            Some(manifest) => manifest.clone(),
            None => {
                json::parse(&self.vault.get(blob, 0..usize::MAX).await.map_err(of_vault)?).map_err(|_| UNREADABLE)?
            }
        };
        let _memory = self.memory.reserve(manifest.total_bytes * WORKING_COPIES).await;
        let files = match archive.manifest {
            Some(_) => {
                let all = self.vault.get(blob, 0..manifest.total_bytes).await.map_err(of_vault)?;
                manifest.places().map(|(file, place)| (file.kind, all.slice(place))).collect()
            }
            None => self.uploaded_files(archive, &manifest).await?,
        };
        let (manifest, contents) = compute(move || sanitize(&engine, manifest, files)).await.map_err(|_| FAILED)??;

        let mut writer = self.vault.create(&archive.owner(), Purpose::Clean).await.map_err(of_vault)?;
        for content in contents {
            writer.write(&content).await.map_err(of_vault)?;
        }
        writer.finish().await.map_err(of_vault)?;
        fail_point("sanitizer.archive-written");
        Ok(self.media.commit_archive(archive, (&manifest, version), writer.blob()).await?)
    }

    async fn uploaded_files(
        &self,
        archive: &ArchiveRow,
        manifest: &Manifest,
    ) -> Result<Vec<(FileKind, Bytes)>, Failure> {
        let chunks = self.media.chunks(archive.id).await?;
        let mut files = Vec::new();
        for file in &manifest.files {
            let mut content = Vec::with_capacity(file.byte_length);
            for chunk in &file.chunks {
                let blob = chunks.get(&(file.file_id, chunk.sequence)).ok_or(UNREADABLE)?;
                content.extend(self.vault.get(*blob, 0..CHUNK_BYTES).await.map_err(of_vault)?);
            }
            files.push((file.kind, content.into()));
        }
        Ok(files)
    }
}

/// None of the uploader's sums is kept, since a guess at a secret could be tested against it.
fn sanitize(
    engine: &Engine,
    mut manifest: Manifest,
    files: Vec<(FileKind, Bytes)>,
) -> Result<(Manifest, Vec<Bytes>), Failure> {
    let sanitized = engine.sanitize_archive(&manifest.coverage, files).map_err(|_| FAILED)?;
    let mut contents = Vec::new();
    for (File { file_id, kind, .. }, outcome) in std::mem::take(&mut manifest.files).into_iter().zip(sanitized.files) {
        match outcome {
            Ok(content) => {
                manifest.files.push(describe(file_id, kind, str::from_utf8(&content).map_err(|_| FAILED)?));
                contents.push(content);
            }
            Err(reason) => manifest.omitted.push(OmittedFile { file_id, kind, reason }),
        }
    }
    let total_bytes = contents.iter().map(Bytes::len).sum();
    Ok((Manifest { coverage: sanitized.coverage, total_bytes, ..manifest }, contents))
}

/// Each chunk ends with a whole character, and an empty file has one too.
fn describe(file_id: FileId, kind: FileKind, content: &str) -> File {
    let sum = |text: &str| hex::encode(digest(&SHA256, text.as_bytes()));
    let mut chunks = Vec::new();
    let mut rest = content;
    while chunks.is_empty() || !rest.is_empty() {
        let (chunk, after) = rest.split_at(rest.floor_char_boundary(CHUNK_BYTES));
        chunks.push(Chunk { sequence: chunks.len() as u32, byte_length: chunk.len(), sha256: sum(chunk) });
        rest = after;
    }
    File {
        file_id,
        kind,
        mime_type: kind.stored_as().1.into(),
        byte_length: content.len(),
        sha256: sum(content),
        chunks,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chunk_lengths(content: &str) -> Vec<usize> {
        describe(FileId::generate(), FileKind::Console, content).chunks.iter().map(|chunk| chunk.byte_length).collect()
    }

    #[test]
    fn a_chunk_ends_with_a_whole_character() {
        assert_eq!(chunk_lengths(&format!("{}é!", "a".repeat(CHUNK_BYTES - 1))), [CHUNK_BYTES - 1, 3]);
        assert_eq!(chunk_lengths(&"a".repeat(CHUNK_BYTES)), [CHUNK_BYTES]);
    }

    #[test]
    fn an_empty_file_has_one_chunk() {
        assert_eq!(chunk_lengths(""), [0]);
    }

    #[test]
    fn the_sums_are_of_the_sanitized_content() {
        let file = describe(FileId::generate(), FileKind::Console, "abc");
        assert_eq!(file.sha256, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
        assert_eq!(file.chunks[0].sha256, file.sha256);
    }
}
