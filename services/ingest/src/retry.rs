//! Sends a rejected recording through its stage again. Its frames are found in the log, and sealed as a new attempt.

use async_trait::async_trait;
use futures::TryStreamExt;
use playhead_catalog::{ATTEMPT_DEADLINE, CLOCK_SKEW};
use playhead_contract::{
    Code,
    operations::{RecordingsRetry, recordings},
};
use playhead_gateway::{ApiError, Caller, Handler, Present, Result};
use playhead_log::{Frame, Payload, Sealed};
use playhead_model::{Attempt, State};
use playhead_producer::Write;
use playhead_runtime::compute;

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
        let sealed =
            self.frames_of(rejected).await?.ok_or_else(|| beyond_retry("the log no longer holds its frames"))?;
        let payload = compute(move || sealed.payload(&key)).await?;
        self.send_again(caller, &rejected, &payload.map_err(|_| beyond_retry("its frames are damaged"))?).await?;
        Ok(current().await?.present())
    }
}

impl Ingest {
    async fn frames_of(&self, attempt: Attempt) -> Result<Option<Sealed>> {
        let begun_at = attempt.id.made_at();
        let starts = self.producer.pipeline.offsets_before(attempt.topic, begun_at.before(CLOCK_SKEW)).await?;
        let is_far_past = |other: &Frame| other.attempt.id.made_at() > begun_at.after(ATTEMPT_DEADLINE + CLOCK_SKEW);
        for (partition, held) in self.producer.log.progress(attempt.topic).await.map_err(log_outage)? {
            let start = held.start.max(*starts.get(&partition).unwrap_or(&0));
            let mut records = self.producer.log.replay(attempt.topic, partition, start..held.end);
            let mut frames = Vec::new();
            while let Some((_, bytes)) = records.try_next().await.map_err(log_outage)? {
                match Frame::decode(attempt.topic, &bytes) {
                    Ok(frame) if frame.attempt == attempt && frame.index as usize == frames.len() => frames.push(frame),
                    Ok(frame) if is_far_past(&frame) => break,
                    _ => continue,
                }
                if frames.len() == frames[0].count as usize {
                    return Ok(Some(Sealed { attempt, frames }));
                }
            }
        }
        Ok(None)
    }

    async fn send_again(&self, caller: &Caller, rejected: &Attempt, payload: &Payload) -> Result<()> {
        let Attempt { topic, project, recording, .. } = *rejected;
        let commit =
            |new| async move { Ok(self.producer.pipeline.commit_retry(rejected, &new, &caller.actor()).await?.into()) };
        match self.producer.write::<(), _>(Write { writer: "retry", topic, project, recording, payload }, commit).await
        {
            Ok(_) => Ok(()),
            Err(playhead_producer::Error::Catalog(error)) => Err(error.into()),
            Err(playhead_producer::Error::Log(error)) => Err(log_outage(error)),
        }
    }
}

fn beyond_retry(why: &str) -> ApiError {
    ApiError::new(Code::Conflict, format!("the recording cannot be tried again: {why}; upload it with a new id"))
}

fn log_outage(error: playhead_log::Error) -> ApiError {
    ApiError::outage(Code::Unavailable, "the log", error)
}
