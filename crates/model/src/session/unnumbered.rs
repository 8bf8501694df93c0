//! What is known of a tab whose recorder does not number its segments. It holds no content.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Timestamp;

/// A client that sends a stored segment again does so within this. Appends take less, so the log is in order beyond it.
const MEMORY: Duration = Duration::from_mins(15);
const MOST_REMEMBERED: usize = 4096;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Unnumbered {
    /// The order of the latest segment that showed the page.
    pub reached: Option<Timestamp>,
    /// The page load and the count of the latest segment that had them.
    pub last_counted: Option<(i64, u32)>,
    /// For each recent cut: when its last segment came, and its segments' fingerprints, sorted.
    cuts: Vec<(Timestamp, Vec<u64>)>,
    /// Every segment that had come by then has been taken.
    forgotten_until: Option<Timestamp>,
}

impl Unnumbered {
    pub fn has_taken(&self, fingerprint: u64, received_at: Timestamp) -> bool {
        Some(received_at) <= self.forgotten_until
            || self.cuts.iter().any(|(_, it)| it.binary_search(&fingerprint).is_ok())
    }

    /// `oldest_waiting` is when the oldest segment came that was waiting before this cut.
    pub fn note_cut(&mut self, taken: impl Iterator<Item = (u64, Timestamp)>, oldest_waiting: Timestamp) {
        let (mut fingerprints, times): (Vec<_>, Vec<_>) = taken.unzip();
        fingerprints.sort_unstable();
        self.cuts.extend(times.into_iter().max().map(|last| (last, fingerprints)));
        let mut remembered: usize = self.cuts.iter().map(|(_, it)| it.len()).sum();
        self.cuts.retain(|(last, fingerprints)| {
            let is_old = *last < oldest_waiting.before(MEMORY);
            let forgets = is_old || remembered > MOST_REMEMBERED && *last < oldest_waiting;
            if forgets {
                remembered -= fingerprints.len();
                self.forgotten_until = self.forgotten_until.max(Some(*last));
            }
            !forgets
        });
    }
}

#[cfg(test)]
#[test]
fn a_segment_counts_once_also_after_its_fingerprint_is_forgotten() {
    let (mut tab, minute) = (Unnumbered::default(), |count: i64| Timestamp(count * 60_000));
    tab.note_cut([(7, minute(1)), (3, minute(2))].into_iter(), minute(1));
    // A cut out of a backlog passes over a segment that came at minute 3.
    tab.note_cut([(9, minute(40))].into_iter(), minute(3));
    assert!(tab.has_taken(7, minute(10)) && !tab.has_taken(5, minute(3)));
    tab.note_cut([(5, minute(3))].into_iter(), minute(3));
    tab.note_cut([(8, minute(41))].into_iter(), minute(41));
    assert_eq!(tab.cuts.len(), 2);
    assert!(tab.has_taken(7, minute(1)) && tab.has_taken(9, minute(42)) && !tab.has_taken(6, minute(42)));
}
