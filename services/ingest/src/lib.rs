//! Takes evidence in: checks it and seals it. Recordings go to the raw topic, and files to the object store.
//!
//! It answers only once every byte is durable and the catalog has committed, and it stores raw content only sealed.

mod archives;
mod assets;
mod import;
mod retry;
mod runs;
mod screenshots;
mod throttle;
mod upload;

use std::sync::Arc;

use playhead_api::{
    ApiError, Registry, Result,
    operations::{
        AssetsUpload, AssetsUploadVideo, DiagnosticsBegin, DiagnosticsFinalize, DiagnosticsPutChunk, RecordingsImport,
        RecordingsRetry, RecordingsUpload, RunsStart, RunsUpload,
    },
};
use playhead_catalog::Catalog;
use playhead_log::Log;
use playhead_media::Vault;
use playhead_model::ProjectId;
use playhead_redact::Engine;
pub use throttle::Throttle;

pub struct Ingest {
    pub catalog: Catalog,
    pub log: Arc<dyn Log>,
    /// For the screenshots of a trace.
    pub files: FileIngest,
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
    pub catalog: Catalog,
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

async fn current_engine(catalog: &Catalog, project: ProjectId) -> Result<Engine> {
    Engine::of(&catalog.current_policy(project).await?).map_err(ApiError::internal)
}
