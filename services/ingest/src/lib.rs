//! Takes evidence in: checks it and seals it. Recordings and segments go to the log, and files to the object store.
//!
//! It answers only once every byte is durable and the catalog has committed, and it stores raw content only sealed.

mod archives;
mod assets;
mod files;
mod import;
mod releases;
mod retry;
mod runs;
mod screenshots;
mod segments;
mod throttle;
mod upload;

use std::sync::Arc;

use playhead_catalog::{MediaCatalog, ProjectCatalog, RecordingCatalog, ThreadCatalog};
use playhead_contract::operations::{
    AssetsUpload, AssetsUploadVideo, DiagnosticsBegin, DiagnosticsFinalize, DiagnosticsPutChunk, RecordingsImport,
    RecordingsRetry, RecordingsUpload, RunsStart, RunsUpload,
};
use playhead_gateway::{ApiError, Registry, Result};
use playhead_keys::Hashes;
use playhead_media::Vault;
use playhead_model::{AttemptId, ProjectId, Recording};
use playhead_producer::Producer;
use playhead_redact::Engine;
use playhead_runtime::Handover;

pub use releases::ReleaseIngest;
pub use segments::SegmentIngest;
pub use throttle::Throttle;

pub struct Ingest {
    pub projects: ProjectCatalog,
    pub threads: ThreadCatalog,
    pub recordings: RecordingCatalog,
    pub hashes: Hashes,
    pub producer: Producer,
    pub to_sanitizer: Handover<AttemptId, Recording>,
    /// For the screenshots of a trace.
    pub file_ingest: FileIngest,
    pub throttle: Throttle,
}

impl Ingest {
    pub fn register(self, registry: &mut Registry) {
        let ingest = Arc::new(self);
        registry.add::<RecordingsUpload>(&ingest);
        registry.add::<RecordingsImport>(&ingest);
        registry.add::<RecordingsRetry>(&ingest);
        registry.add::<RunsStart>(&ingest);
        registry.add::<RunsUpload>(&ingest);
    }
}

#[derive(Clone)]
pub struct FileIngest {
    pub projects: ProjectCatalog,
    pub threads: ThreadCatalog,
    pub media: MediaCatalog,
    pub hashes: Hashes,
    pub vault: Vault,
    pub throttle: Throttle,
}

impl FileIngest {
    pub fn register(self, registry: &mut Registry) {
        let ingest = Arc::new(self);
        registry.add::<AssetsUpload>(&ingest);
        registry.add::<AssetsUploadVideo>(&ingest);
        registry.add::<DiagnosticsBegin>(&ingest);
        registry.add::<DiagnosticsFinalize>(&ingest);
        registry.add::<DiagnosticsPutChunk>(&ingest);
        registry.add_videos(ingest);
    }
}

async fn current_engine(projects: &ProjectCatalog, project: ProjectId) -> Result<Engine> {
    Engine::of(&projects.current_policy(project).await?).map_err(ApiError::internal)
}
