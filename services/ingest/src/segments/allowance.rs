//! A rate within this process.

use std::{
    sync::{Mutex, PoisonError},
    time::Duration,
};

use playhead_gateway::{ApiError, Result};
use tokio::time::Instant;

/// So much may come at once, as after an outage.
const BURST: Duration = Duration::from_secs(10);

/// Holds when all that was taken has been earned back.
#[derive(Default)]
pub(super) struct Allowance(Mutex<Option<Instant>>);

impl Allowance {
    pub(super) fn take(&self, per_second: u32, refusal: &'static str) -> Result<()> {
        let (mut earned_at, now) = (self.0.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
        let next = earned_at.map_or(now, |at| at.max(now)) + Duration::from_secs(1) / per_second.max(1);
        if next > now + BURST {
            return Err(ApiError::throttled("rate", refusal, next - (now + BURST)));
        }
        *earned_at = Some(next);
        Ok(())
    }
}
