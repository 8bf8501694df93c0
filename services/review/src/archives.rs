//! Reading diagnostic archives. Only sanitized files are ever opened here.

use async_trait::async_trait;
use playhead_catalog::{ArchiveRow, Refusal};
use playhead_contract::{
    Code,
    operations::{
        Base64, DiagnosticsDescribe, DiagnosticsList, DiagnosticsRead, Items,
        diagnostics::{self, Archive, Excerpt, LONGEST_READ, Position},
        threads,
    },
};
use playhead_gateway::{ApiError, Caller, Handler, Present, Result};
use playhead_model::{
    Audited, BlobId, Invalid,
    diagnostics::{ArchiveStatus, Manifest},
};

use crate::FileReview;

#[async_trait]
impl Handler<DiagnosticsList> for FileReview {
    async fn handle(&self, caller: &Caller, input: threads::Get) -> Result<Items<Archive>> {
        let thread = self.threads.get(input.thread_id, caller.projects()).await?;
        Ok(Items { items: self.media.archives(thread.id).await?.iter().map(Present::present).collect() })
    }
}

#[async_trait]
impl Handler<DiagnosticsDescribe> for FileReview {
    async fn handle(&self, caller: &Caller, input: diagnostics::Get) -> Result<Archive> {
        let row = self.media.archive(input.evidence_id, caller.projects()).await?;
        caller.note_read::<DiagnosticsDescribe>(row.project_id, Audited::Archive, row.id).await?;
        let archive = (&row).present();
        Ok(Archive { manifest: row.manifest, ..archive })
    }
}

#[async_trait]
impl Handler<DiagnosticsRead> for FileReview {
    async fn handle(&self, caller: &Caller, input: diagnostics::Read) -> Result<Excerpt> {
        let row = self.media.archive(input.evidence_id, caller.projects()).await?;
        let (manifest, blob) = sanitized(&row)?;
        if let Some(omitted) = manifest.omitted.iter().find(|file| file.file_id == input.file_id) {
            return Err(ApiError::new(
                Code::NotFound,
                format!("that file was left out of the archive: {}", omitted.reason),
            ));
        }
        let (file, place) =
            manifest.places().find(|(file, _)| file.file_id == input.file_id).ok_or(Refusal::NotFound("file"))?;
        let sequence = input.sequence as usize;
        let last = file.chunks.len() - 1;
        Invalid::check_range("sequence", sequence, 0..=last)?;
        let length = file.chunks[sequence].byte_length;
        Invalid::check_range("byteOffset", input.byte_offset, 0..=length)?;

        let chunk_start = place.start + file.chunks[..sequence].iter().map(|chunk| chunk.byte_length).sum::<usize>();
        let end = length.min(input.byte_offset + input.limit_bytes.unwrap_or(LONGEST_READ));
        let content = self.vault.get(blob, chunk_start + input.byte_offset..chunk_start + end).await?;
        let content = whole_characters(&content);
        let next = match input.byte_offset + content.len() {
            byte_offset if byte_offset < length => Some(Position { sequence: input.sequence, byte_offset }),
            _ => (sequence < last).then_some(Position { sequence: input.sequence + 1, byte_offset: 0 }),
        };
        caller.note_read::<DiagnosticsRead>(row.project_id, Audited::Archive, row.id).await?;
        Ok(Excerpt {
            byte_length: content.len(),
            content_base64: Base64::of(content),
            text: String::from_utf8_lossy(content).into(),
            next,
        })
    }
}

fn sanitized(row: &ArchiveRow) -> Result<(&Manifest, BlobId)> {
    match (row.status, row.manifest.as_ref().zip(row.blob_id)) {
        (ArchiveStatus::Complete, Some(files)) => Ok(files),
        (ArchiveStatus::Pending | ArchiveStatus::Sanitizing, _) => {
            Err(ApiError::new(Code::UploadPending, format!("the archive is still {}", row.status)))
        }
        (status, _) => {
            Err(ApiError::new(Code::RecordingRejected, format!("the archive was {status}, and has no files")))
        }
    }
}

/// Unless that would leave nothing, so that a reader always gets on.
fn whole_characters(content: &[u8]) -> &[u8] {
    match str::from_utf8(content) {
        Err(cut) if cut.error_len().is_none() && cut.valid_up_to() > 0 => &content[..cut.valid_up_to()],
        _ => content,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_of_a_file_ends_with_a_whole_character_but_is_never_empty() {
        let text = "a€".as_bytes();
        assert_eq!(whole_characters(text), text);
        assert_eq!(whole_characters(&text[..3]), b"a");
        assert_eq!(whole_characters(&text[1..3]), &text[1..3]);
    }
}
