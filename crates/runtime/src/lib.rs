//! How Playhead's tasks share a process: memory budgets, the compute pool, back-off and fail points.
//!
//! It knows nothing of recordings.

mod backoff;
mod budget;
mod compute;
mod fail_point;

pub use backoff::Backoff;
pub use budget::{Budget, Reservation};
pub use compute::{Panicked, compute};
pub use fail_point::fail_point;
