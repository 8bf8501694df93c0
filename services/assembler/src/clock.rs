//! Corrects the clock of a visitor's device.
//!
//! A segment's arrival, less its `sentAt`, is the clock's error plus the time on the way. That time differs for each
//! segment, so one correction is kept until it is plainly wrong.

use playhead_catalog::TabProgress;

/// A slow upload takes as long.
const TOLERANCE_MS: i64 = 30_000;

/// For a tab's first segments. The least of their lags has the least delay in it.
pub(crate) fn first_correction(lags: impl Iterator<Item = i64>) -> i64 {
    lags.min().filter(|lag| lag.abs() > TOLERANCE_MS).unwrap_or(0)
}

/// `last_event` is by the client's clock.
pub(crate) fn next_correction(progress: &TabProgress, lag: i64, last_event: i64) -> i64 {
    let correction = progress.clock_correction;
    let was_set_forward = lag < correction - TOLERANCE_MS;
    // A longer lag alone may be a segment that was held up.
    let was_set_back = lag > correction + TOLERANCE_MS && last_event + correction < progress.reached_at - TOLERANCE_MS;
    if was_set_forward || was_set_back { first_correction([lag].into_iter()) } else { correction }
}
