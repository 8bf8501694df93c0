//! Writes a recording to a topic, exactly once in effect.
//!
//! Each try is an attempt, under a key of its own: begin it in the catalog, append its frames, commit it. An attempt
//! that does not count never keeps its key. It also asks for the cut of a session.

mod flusher;
mod rejected;

use std::sync::Arc;

pub use flusher::Flusher;
use playhead_catalog::{PipelineCatalog, Refusal};
use playhead_log::{Log, Payload};
use playhead_model::{Attempt, ProjectId, RecordingId, Topic};
use playhead_runtime::fail_point;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Catalog(#[from] playhead_catalog::Error),
    #[error(transparent)]
    Log(#[from] playhead_log::Error),
}

impl Error {
    pub fn is_of_something_erased(&self) -> bool {
        matches!(self, Self::Catalog(playhead_catalog::Error::Refused(Refusal::Erased(_))))
    }
}

#[derive(Clone)]
pub struct Producer {
    pub pipeline: PipelineCatalog,
    pub log: Arc<dyn Log>,
}

pub struct Write<'a> {
    /// Starts the names of the fail points.
    pub writer: &'static str,
    pub topic: Topic,
    pub project: ProjectId,
    pub recording: RecordingId,
    pub payload: &'a Payload,
}

/// What a commit came to.
pub struct Committed<T = ()> {
    /// False if another attempt came first.
    pub counts: bool,
    pub answer: T,
}

impl From<bool> for Committed {
    fn from(counts: bool) -> Self {
        Self { counts, answer: () }
    }
}

impl Producer {
    /// Calls `commit` once the log holds every frame.
    pub async fn write<T, F>(&self, write: Write<'_>, commit: impl FnOnce(Attempt) -> F) -> Result<Committed<T>, Error>
    where
        F: Future<Output = playhead_catalog::Result<Committed<T>>>,
    {
        let Write { writer, topic, project, recording, payload } = write;
        let (attempt, key) = self.pipeline.begin_attempt(topic, project, recording).await?;
        fail_point(&format!("{writer}.attempt-begun"));
        let append_and_commit = async {
            self.log.append(&payload.seal(attempt, key)).await?;
            fail_point(&format!("{writer}.frames-appended"));
            let committed = commit(attempt).await?;
            fail_point(&format!("{writer}.committed"));
            Ok(committed)
        };
        let outcome: Result<Committed<T>, Error> = append_and_commit.await;
        // This spares a consumer the wait for the attempt's deadline. A committed attempt is not touched.
        if !outcome.as_ref().is_ok_and(|committed| committed.counts)
            && let Err(error) = self.pipeline.abandon_attempt(&attempt).await
        {
            tracing::warn!(%error, "cannot abandon an attempt; it will lapse");
        }
        outcome
    }
}
