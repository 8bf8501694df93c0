//! Runs one stage of the pipeline over its topic, exactly once in effect.
//!
//! The log delivers at least once. A stage changes a recording's state by compare-and-set, so a repeat changes
//! nothing; and an offset is committed only once the catalog says that every attempt below it is settled, so a
//! crash skips nothing. This package never looks at content.

mod assembly;
mod cuts;
mod health;
mod losses;
mod newer;
mod offsets;
mod reader;
mod settle;

use std::{path::PathBuf, sync::Arc};

use async_trait::async_trait;
pub use cuts::{CutSanitizer, NewCut};
pub use health::{Health, Stall, Trouble};
use playhead_catalog::{PipelineCatalog, RecordingCatalog};
use playhead_log::{Log, Sealed, Unreadable};
use playhead_model::{DataKey, Rejection, Topic};
use playhead_runtime::{Backoff, Budget};
pub use reader::ATTEMPTS_AT_ONCE;
pub use settle::{WORKING_COPIES, memory_of};
use tokio_util::sync::CancellationToken;

/// Whose fault it was decides what happens next.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The recording is rejected, and the partition moves on.
    #[error("{}", .0.explanation())]
    Recording(Rejection),
    /// The attempt is tried again, and the offset stays put.
    #[error("{0}")]
    Outage(String),
    /// The catalog or the log is corrupt. The attempt is left alone, and the offset stays put, until a restart.
    #[error("{0}")]
    Corruption(String),
    /// The attempt is left alone, and the offset stays put, for a process of that version.
    #[error("a newer version of Playhead wrote it")]
    NewerVersion,
}

impl Failure {
    pub fn outage(error: impl std::fmt::Display) -> Self {
        Self::Outage(error.to_string())
    }
}

impl From<Unreadable> for Failure {
    fn from(cause: Unreadable) -> Self {
        if matches!(cause, Unreadable::Newer) {
            return Self::NewerVersion;
        }
        tracing::warn!(%cause, "an attempt cannot be opened");
        Self::Recording(Rejection::Unreadable)
    }
}

impl From<playhead_catalog::Error> for Failure {
    fn from(error: playhead_catalog::Error) -> Self {
        match error {
            playhead_catalog::Error::Corrupt(_) => Self::Corruption(error.to_string()),
            // Any other row may be shared by many recordings, or be readable by a later version.
            cause @ playhead_catalog::Error::Keys(playhead_keys::Error::Damaged) => {
                tracing::warn!(%cause, "a recording's key in the catalog is damaged");
                Self::Recording(Rejection::Unreadable)
            }
            error => Self::outage(error),
        }
    }
}

#[async_trait]
pub trait Stage: Send + Sync + 'static {
    /// Moves the recording to its next state. It is called again for as long as the attempt still waits.
    async fn process(&self, sealed: Sealed, key: DataKey) -> Result<(), Failure>;
}

#[derive(Clone)]
pub struct Consumer {
    pub topic: Topic,
    pub log: Arc<dyn Log>,
    pub pipeline: PipelineCatalog,
    pub recordings: RecordingCatalog,
    /// For recordings that are being worked on.
    pub working_memory: Budget,
    /// For frames that wait. Past it they go to `spill_folder`, still sealed.
    pub waiting_memory: Budget,
    pub spill_folder: PathBuf,
    pub health: Health,
}

impl Consumer {
    /// Runs through any outage, until `stop` or until the log is found corrupt. Work that is cut short is delivered again.
    pub async fn run(self, stage: Arc<dyn Stage>, stop: CancellationToken) {
        let consumer = Arc::new(self);
        let read = async {
            let mut backoff = Backoff::default();
            let mut unread = None;
            while let Err(error) = reader::read(&consumer, &stage, &stop, &mut unread).await {
                unread.get_or_insert_with(|| consumer.health.begin(Stall::Unread));
                if matches!(error, reader::Error::Log(playhead_log::Error::Corrupt(_))) {
                    return tracing::error!(topic = %consumer.topic, %error, "cannot read the log");
                }
                tracing::warn!(topic = %consumer.topic, %error, "cannot read the log; trying again");
                if stop.run_until_cancelled(backoff.wait()).await.is_none() {
                    return;
                }
            }
        };
        tokio::select! {
            () = read => {}
            () = losses::watch(&consumer) => {}
        }
    }
}

#[cfg(test)]
mod tests;
