//! What leaves Playhead, and what ends in it: exports, bundles and their checks; runs and their reports;
//! retention and erasure.
//!
//! No name in a folder or a bundle comes from recorded content, and a check opens no path that either names.
//! No receipt is issued for a store that was not read again.

mod bundle;
mod checksums;
mod erasure;
mod folder;
mod retention;
mod runs;
mod verify;

use std::sync::Arc;

use async_trait::async_trait;
use playhead_catalog::{AuditCatalog, MediaCatalog, RecordingCatalog, ThreadCatalog};
use playhead_contract::operations::{RecordingsExport, recordings, threads::ExportedThread};
use playhead_gateway::{Caller, Handler, PATIENCE, Present, Registry, Result, media_checked, readable};
use playhead_lake::Lake;
use playhead_model::{Action, Audited, media::Rendition};

pub use bundle::Bundler;
pub use erasure::{Eraser, tombstones::FOLDER as TOMBSTONES};
pub use folder::{Folder, FolderError, Wanted, Written};
pub use runs::Runs;
pub use verify::{Finding, Problem, Signature, Verdict, bundle_warnings, verify};

pub struct Exporter {
    pub threads: ThreadCatalog,
    pub recordings: RecordingCatalog,
    pub media: MediaCatalog,
    pub audit: AuditCatalog,
    pub lake: Lake,
}

impl Exporter {
    pub fn register(self, registry: &mut Registry) {
        registry.add::<RecordingsExport>(&Arc::new(self));
    }
}

#[async_trait]
impl Handler<RecordingsExport> for Exporter {
    async fn handle(&self, caller: &Caller, input: recordings::Get) -> Result<recordings::Export> {
        let row = readable(&self.recordings, caller, input.recording_id).await?;
        // Once as read, and once as a reply.
        caller.reserve(2 * row.payload_bytes).await?;
        let (recording, redactions) = self.lake.recording(&row).await?;
        media_checked(&self.media, row.thread_id, tokio::time::Instant::now() + PATIENCE).await?;
        let thread = self.threads.view(row.thread_id, caller.projects()).await?.present();
        let video_id = recording.outline.video.as_ref().map(|video| video.asset_id);
        let video =
            thread.assets.iter().find(|it| Some(it.id) == video_id && it.rendition == Rendition::TabVideo).cloned();
        let (expired_media, _) = self.threads.expired_on(row.thread_id).await?;
        let (act, target) = (caller.act::<RecordingsExport>(), (Audited::Recording, row.id.to_string()));
        self.audit.record(&act, Action::Exported, row.project_id, target).await?;
        Ok(recordings::Export {
            recording,
            thread: ExportedThread::of(thread, row.id),
            redactions,
            video,
            expired_media,
        })
    }
}
