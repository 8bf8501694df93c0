//! Holds, retention periods, and the decisions that outlast a restore.

pub(crate) mod decisions;
pub(crate) mod holds;
pub(crate) mod purging;
pub(crate) mod restores;
pub(crate) mod retention;
mod trimming;

use crate::Catalog;

pub use decisions::{DECISIONS, DecisionFile};
pub use holds::{Covered, Hold, Placing, Target};
pub use retention::{Due, Retention};

#[derive(Clone)]
pub struct GovernanceCatalog {
    pub(crate) catalog: Catalog,
}
