//! The frames of a rejected recording, which are its only copy.

use std::time::Duration;

use futures::TryStreamExt;
use playhead_catalog::{ATTEMPT_DEADLINE, CLOCK_SKEW};
use playhead_log::{Frame, Payload, Sealed, Unreadable};
use playhead_model::{Attempt, DataKey, Rejection};
use playhead_runtime::compute;

use crate::{Error, Producer, Write};

const COPIED_AT_ONCE: usize = 100;

impl Producer {
    /// What the attempt holds, to be sealed again. The inner error says why that is gone.
    pub async fn payload_of(&self, attempt: Attempt, key: DataKey) -> Result<Result<Payload, Rejection>, Error> {
        let Some(sealed) = self.frames_of(attempt).await? else { return Ok(Err(Rejection::LogLost)) };
        Ok(compute(move || sealed.payload(&key).ok()).await.ok().flatten().ok_or(Rejection::Unreadable))
    }

    /// A log is trimmed only from its start. So what the indexer has failed on moves to the end once it is this old.
    pub async fn carry_failed_forward(&self, age: Duration) -> Result<(), Error> {
        for recording in self.pipeline.failed_in_indexer(age, COPIED_AT_ONCE).await? {
            let Some((old, key)) = self.pipeline.rejected_attempt(recording).await? else { continue };
            match self.payload_of(old, key).await? {
                Ok(payload) => {
                    let write = Write {
                        writer: "carrier",
                        topic: old.topic,
                        project: old.project,
                        recording,
                        payload: &payload,
                    };
                    let commit = |new| async move { Ok(self.pipeline.commit_copy(&old, &new).await?.into()) };
                    self.write::<(), _>(write, commit).await?;
                }
                Err(reason) => self.pipeline.change_rejection(&old, reason).await?,
            }
        }
        Ok(())
    }

    async fn frames_of(&self, attempt: Attempt) -> Result<Option<Sealed>, Error> {
        let begun_at = attempt.id.made_at();
        let starts = self.pipeline.offsets_before(attempt.topic, begun_at.before(CLOCK_SKEW)).await?;
        let is_far_past = |other: &Frame| other.attempt.id.made_at() > begun_at.after(ATTEMPT_DEADLINE + CLOCK_SKEW);
        let mut has_newer = false;
        for (partition, held) in self.log.progress(attempt.topic).await? {
            let start = held.start.max(*starts.get(&partition).unwrap_or(&0));
            let mut records = self.log.replay(attempt.topic, partition, start..held.end);
            let mut frames = Vec::new();
            while let Some((_, bytes)) = records.try_next().await? {
                match Frame::decode(attempt.topic, &bytes) {
                    Ok(frame) if frame.attempt == attempt && frame.index as usize == frames.len() => frames.push(frame),
                    Ok(frame) if is_far_past(&frame) => break,
                    Err(Unreadable::Newer) => has_newer = true,
                    _ => {}
                }
                if frames.first().is_some_and(|first| frames.len() == first.count as usize) {
                    return Ok(Some(Sealed { attempt, frames }));
                }
            }
        }
        if has_newer { Err(playhead_log::Error::NewerFrames.into()) } else { Ok(None) }
    }
}
