use playhead_catalog::{ArchiveRow, AssetDetails, AssetRow, Remark, ThreadView};
use playhead_contract::operations::{
    assets::Asset,
    diagnostics::{Archive, Contents},
    threads::{Comment, Pins, Progress, Thread},
};
use playhead_model::diagnostics::Manifest;

use super::{Present, as_it_is};

as_it_is!(threads::Awaited { recordings, diagnostics, media });

impl Present for ThreadView {
    type Wire = Thread;

    fn present(self) -> Thread {
        let ThreadView { row, replies, packet, assets, recordings, awaited, .. } = self;
        let is_answered = replies.iter().any(|reply| reply.author.id != row.author.id);
        Thread {
            id: row.id,
            project_id: row.project_id,
            revision: row.revision,
            body: row.content.body,
            context: row.content.context,
            author: row.author,
            last_actor: row.last_actor,
            replies: replies.present(),
            assets: assets.into_iter().filter(|it| it.superseded_by.is_none()).map(Present::present).collect(),
            diagnostics: packet.map(|it| it.body),
            draft: row.draft,
            recording_count: recordings,
            session_id: row.session_id,
            pending_evidence: awaited.present(),
            response: Progress { state: if is_answered { "responded" } else { "unanswered" }.into() },
            work: Progress { state: "open".into() },
            external_issues: Vec::new(),
            fix_evidence: Vec::new(),
            pins: Pins { default_visible: true },
            created_at: row.created_at,
            updated_at: row.updated_at,
        }
    }
}

impl Present for Remark {
    type Wire = Comment;

    fn present(self) -> Comment {
        let Remark { id, body, author, created_at, .. } = self;
        Comment { id, body, author, created_at }
    }
}

impl Present for AssetRow {
    type Wire = Asset;

    fn present(self) -> Asset {
        let AssetDetails {
            rendition,
            content_type,
            bytes,
            width,
            height,
            duration_ms,
            recording_frame,
            markup,
            author,
            sha256: _,
        } = self.details;
        Asset {
            id: self.id,
            capture_id: self.base_id.unwrap_or(self.id),
            project_id: self.project_id,
            thread_id: self.thread_id,
            rendition,
            content_type,
            bytes,
            width,
            height,
            redaction: self.redaction,
            url: format!("/api/assets/{}", self.id),
            duration_ms,
            filename: self.filename,
            recording_frame,
            markup,
            base_asset_id: self.base_id,
            superseded_by: self.superseded_by,
            author,
            created_at: self.created_at,
            image: None,
            image_omitted: None,
        }
    }
}

/// Without the manifest.
impl Present for &ArchiveRow {
    type Wire = Archive;

    fn present(self) -> Archive {
        let summary = |it: &Manifest| Contents {
            file_count: it.files.len(),
            total_bytes: it.total_bytes,
            omitted: it.omitted.clone(),
        };
        Archive {
            id: self.id,
            thread_id: self.thread_id,
            status: self.status,
            source_origin: self.source_origin.clone(),
            started_at: self.started_at,
            created_at: self.created_at,
            summary: self.manifest.as_ref().map(summary),
            manifest: None,
        }
    }
}
