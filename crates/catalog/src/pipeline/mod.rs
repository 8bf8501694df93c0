//! A recording's way from upload to the clean topic. Each change of state is a compare-and-set.

pub(crate) mod attempts;
pub(crate) mod log_marks;
pub(crate) mod reredaction;
pub(crate) mod retries;
pub(crate) mod transitions;
pub(crate) mod uploads;

use crate::Catalog;

pub use attempts::{ATTEMPT_DEADLINE, AttemptStatus};
pub use log_marks::{CLOCK_SKEW, Offsets};
pub use reredaction::Backlog;
pub use transitions::REJECTED_KEY_LIFE;
pub use uploads::{Accepted, Admission, Upload};

#[derive(Clone)]
pub struct PipelineCatalog {
    pub(crate) catalog: Catalog,
}
