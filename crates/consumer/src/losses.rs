//! Finds recordings whose frames are gone from the log.
//!
//! An attempt is committed after its frames are appended, so they lie below wherever the log ends next. If the
//! consumer group passes that end and the attempt still waits, its frames will never come.

use std::time::Duration;

use playhead_model::Rejection;

use crate::{Consumer, Failure};

const INTERVAL: Duration = Duration::from_secs(2);
const ATTEMPTS_PER_ROUND: usize = 1000;

pub(crate) async fn watch(consumer: &Consumer) {
    loop {
        if let Err(failure) = reject_lost(consumer).await {
            tracing::debug!(topic = %consumer.topic, ?failure, "cannot look for lost recordings");
        }
        tokio::time::sleep(INTERVAL).await;
    }
}

async fn reject_lost(Consumer { topic, log, pipeline, .. }: &Consumer) -> Result<(), Failure> {
    let suspects = pipeline.awaited_attempts(*topic, ATTEMPTS_PER_ROUND).await?;
    if suspects.is_empty() {
        return Ok(());
    }
    let then = log.progress(*topic).await.map_err(Failure::outage)?;
    loop {
        tokio::time::sleep(INTERVAL).await;
        let mut waiting = pipeline.awaited_attempts(*topic, ATTEMPTS_PER_ROUND).await?;
        waiting.retain(|attempt| suspects.contains(attempt));
        if waiting.is_empty() {
            return Ok(());
        }
        let now = log.progress(*topic).await.map_err(Failure::outage)?;
        if then.iter().all(|(partition, then)| now.get(partition).is_some_and(|now| now.committed >= then.end)) {
            for attempt in &waiting {
                pipeline.reject(attempt, Rejection::LogLost).await?;
            }
            return Ok(());
        }
    }
}
