//! What an engine counts. A worker sends it to its server, which has the metrics.

use std::sync::{Mutex, PoisonError};

use metrics::{counter, gauge};
use serde::{Deserialize, Serialize};

#[derive(Default)]
pub(super) struct Tally(Mutex<Counts>);

/// Since they were last taken.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Counts {
    pub(super) cache_hits: u64,
    pub(super) cache_growth_bytes: i64,
    pub(super) plans_reused: u64,
    pub(super) run_locally: u64,
    pub(super) run_on_cluster: u64,
    pub(super) run_as_fallback: u64,
    pub(super) spilled: u64,
}

impl Tally {
    pub(super) fn add(&self, change: impl FnOnce(&mut Counts)) {
        change(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner));
    }

    pub(super) fn take(&self) -> Option<Counts> {
        let counts = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        (counts != Counts::default()).then_some(counts)
    }
}

impl Counts {
    pub(super) fn record(&self) {
        gauge!("playhead_sql_cache_bytes").increment(self.cache_growth_bytes as f64);
        counter!("playhead_sql_cache_hits_total").increment(self.cache_hits);
        counter!("playhead_sql_plans_reused_total").increment(self.plans_reused);
        counter!("playhead_sql_spilled_total").increment(self.spilled);
        let places =
            [("local", self.run_locally), ("cluster", self.run_on_cluster), ("fallback", self.run_as_fallback)];
        for (place, count) in places.into_iter().filter(|(_, count)| *count > 0) {
            counter!("playhead_sql_queries_total", "place" => place).increment(count);
        }
    }
}
