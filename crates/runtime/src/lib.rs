//! How Playhead's tasks share a process: memory budgets, fair queues, the compute pool, back-off and fail points.
//!
//! It knows nothing of recordings.

mod backoff;
mod budget;
mod compute;
mod exit;
mod fail_point;
mod groups;
mod handover;
mod progress;
mod resident;
mod spares;
mod spool;
mod turnstiles;

pub use backoff::{Backoff, keep_trying};
pub use budget::{Budget, Overdraft, Reservation};
pub use compute::{
    Panicked, STACK_BYTES, compute, compute_for_reader, compute_on_callers_runtime, give_way, is_busy, is_idle,
};
pub use exit::exit_now;
pub use fail_point::{fail_point, has_planted_bug, plays_next_version};
pub use groups::Groups;
pub use handover::{Handed, Handover};
pub use progress::{Progress, note_progress};
pub use resident::resident_bytes;
pub use spares::Spares;
pub use spool::{Spool, Spooled};
pub use turnstiles::{Party, Turnstiles};
