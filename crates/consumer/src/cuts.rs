//! What the assembler asks of the sanitizer, which runs in the same process.

use async_trait::async_trait;
use playhead_catalog::{Cut, CutRecording, OpenTab};
use playhead_model::Recording;
use playhead_runtime::Handed;

use crate::Failure;

/// A cut that the catalog does not know yet.
#[derive(Clone, Copy)]
pub struct NewCut<'a> {
    pub tab: &'a OpenTab,
    pub cut: &'a Cut,
    pub made: &'a CutRecording,
}

/// The segments stay in the log until their cut is committed, so a cut needs no copy on the raw topic.
#[async_trait]
pub trait CutSanitizer: Send + Sync {
    /// Writes the recording to the clean topic, and commits the cut with it. False if another writer came first.
    ///
    /// After [`Failure::Recording`] nothing is committed, and the recording must go to the raw topic to be rejected.
    async fn sanitize_cut(&self, new: NewCut<'_>, recording: Handed<Recording>) -> Result<bool, Failure>;
}
