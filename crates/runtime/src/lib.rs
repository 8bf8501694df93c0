//! How Playhead's tasks share a process: memory budgets, fair queues, the compute pool, back-off and fail points.
//!
//! It knows nothing of recordings.

mod backoff;
mod budget;
mod compute;
mod exit;
mod fail_point;
mod spares;
mod turnstiles;

pub use backoff::{Backoff, keep_trying};
pub use budget::{Budget, Reservation};
pub use compute::{Panicked, STACK_BYTES, compute, give_way};
pub use exit::exit_now;
pub use fail_point::{fail_point, has_planted_bug};
pub use spares::Spares;
pub use turnstiles::{Party, Turnstiles};
