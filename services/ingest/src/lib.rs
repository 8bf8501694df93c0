//! Takes recordings in: checks them, seals them, and appends them to the raw topic.
//!
//! It answers only once the log holds every frame and the catalog has committed, and it stores raw content nowhere
//! but in sealed frames.

mod import;
mod upload;

use std::sync::Arc;

use playhead_api::{
    Registry,
    operations::{RecordingsImport, RecordingsUpload},
};
use playhead_catalog::Catalog;
use playhead_log::Log;

pub struct Ingest {
    pub catalog: Catalog,
    pub log: Arc<dyn Log>,
}

impl Ingest {
    pub fn register(self, registry: &mut Registry) {
        let ingest = Arc::new(self);
        registry.add::<RecordingsUpload>(&ingest);
        registry.add::<RecordingsImport>(&ingest);
    }
}
