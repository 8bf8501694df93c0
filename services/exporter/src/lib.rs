//! Exports: the operation, the evidence folder that a client writes from it, and the check of such a folder.
//!
//! No name in a folder comes from recorded content, and the check opens no path that a folder names.

mod checksums;
mod folder;
mod verify;

use std::sync::Arc;

use async_trait::async_trait;
pub use folder::{FolderError, Written, write_folder};
use playhead_api::{
    ApiError, Caller, Code, Handler, Registry, Result,
    operations::{RecordingsExport, recordings},
    readable,
};
use playhead_catalog::Catalog;
use playhead_lake::Lake;
pub use verify::{Finding, Problem, verify_folder};

pub struct Exporter {
    pub catalog: Catalog,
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
        let row = readable(&self.catalog, caller, input.recording_id).await?;
        let thread = self.catalog.thread(row.thread_id, caller.projects()).await?;
        // Once as read, and once as a reply.
        caller.reserve(2 * row.payload_bytes).await?;
        let read = self.lake.recording(&row).await;
        let (recording, redactions) =
            read.map_err(|cause| ApiError::outage(Code::EvidenceUnavailable, "the lake", cause))?;
        Ok(recordings::Export { recording, thread: thread.into(), redactions })
    }
}
