//! Gathers each tab's segments into recordings, which go to the sanitizer. It also serves the reads of sessions.
//!
//! Each recording starts with its page, so the later stages, and players, need no other. An offset is committed only
//! below the oldest segment that has not been cut. Segments and pages reach the disk only sealed.

mod clock;
mod cut;
mod ending;
mod gather;
mod numbering;
mod open;
mod page;
mod reader;
mod reads;

use std::{path::PathBuf, sync::Arc};

pub use ending::Ending;
use playhead_catalog::{ProjectCatalog, SessionCatalog};
use playhead_consumer::{CutSanitizer, Health, Stall};
use playhead_keys::Hashes;
use playhead_media::Vault;
use playhead_model::Clock;
use playhead_producer::Producer;
use playhead_runtime::{Backoff, Budget};
pub use reads::SessionReads;
use tokio_util::sync::CancellationToken;

pub struct Assembler {
    pub projects: ProjectCatalog,
    pub sessions: SessionCatalog,
    pub producer: Producer,
    pub sanitizer: Arc<dyn CutSanitizer>,
    pub vault: Vault,
    pub hashes: Hashes,
    pub clock: Clock,
    /// For recordings that are being made.
    pub working_memory: Budget,
    /// For knowing where the waiting segments lie. Past it, the oldest tabs are cut early.
    pub waiting_bytes: usize,
    pub spool_folder: PathBuf,
    pub health: Health,
}

impl Assembler {
    /// Runs through any outage, until `stop` or until the log is found corrupt. What is not cut is delivered again.
    pub async fn run(self, stop: CancellationToken) {
        let assembler = Arc::new(self);
        // So that an alert sees the first loss as a rise.
        metrics::counter!("playhead_lost_segments_total").increment(0);
        let (mut backoff, mut unread) = (Backoff::default(), None);
        while let Err(error) = reader::read(&assembler, &stop, &mut unread).await {
            unread.get_or_insert_with(|| assembler.health.begin(Stall::Unread));
            if matches!(error, reader::Error::Log(playhead_log::Error::Corrupt(_))) {
                return tracing::error!(%error, "cannot read the segments");
            }
            tracing::warn!(%error, "cannot read the segments; trying again");
            if stop.run_until_cancelled(backoff.wait()).await.is_none() {
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests;
