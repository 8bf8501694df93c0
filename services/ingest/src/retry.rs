//! Sends a rejected recording through its stage again. Its frames are found in the log, and sealed as a new attempt.

use async_trait::async_trait;
use playhead_contract::{
    Code,
    operations::{RecordingsRetry, recordings},
};
use playhead_gateway::{ApiError, Caller, Handler, Present, Result};
use playhead_model::{Attempt, Rejection, State};
use playhead_producer::Write;

use crate::Ingest;

/// As found, as opened, and as sealed again.
const COPIES: usize = 3;

#[async_trait]
impl Handler<RecordingsRetry> for Ingest {
    async fn handle(&self, caller: &Caller, input: recordings::Get) -> Result<recordings::Summary> {
        let current = || self.recordings.get(input.recording_id, caller.projects());
        let row = current().await?;
        let Some((rejected, key)) = self.producer.pipeline.rejected_attempt(row.id).await? else {
            let row = current().await?;
            return if row.state == State::Rejected {
                Err(beyond_retry("its key has expired"))
            } else {
                Ok(row.present())
            };
        };
        caller.reserve(COPIES * row.payload_bytes).await?;
        let payload = self.producer.payload_of(rejected, key).await.map_err(of_producer)?.map_err(|why| match why {
            Rejection::LogLost => beyond_retry("the log no longer holds its frames"),
            _ => beyond_retry("its frames are damaged"),
        })?;
        let Attempt { topic, project, recording, .. } = rejected;
        let write = Write { writer: "retry", topic, project, recording, payload: &payload };
        let commit = |new| async move {
            Ok(self.producer.pipeline.commit_retry(&rejected, &new, &caller.actor()).await?.into())
        };
        self.producer.write::<(), _>(write, commit).await.map_err(of_producer)?;
        Ok(current().await?.present())
    }
}

fn beyond_retry(why: &str) -> ApiError {
    ApiError::new(Code::Conflict, format!("the recording cannot be tried again: {why}; upload it with a new id"))
}

fn of_producer(error: playhead_producer::Error) -> ApiError {
    match error {
        playhead_producer::Error::Catalog(error) => error.into(),
        playhead_producer::Error::Log(error) => ApiError::outage(Code::Unavailable, "the log", error),
    }
}
