//! The Web Vitals of each page load, from its performance entries.

use std::collections::HashSet;

use playhead_model::named_enum;

use super::{Row, measures::Sample};

/// A session window of layout shifts ends at such a gap, or at such a length.
const SHIFT_GAP_MS: f64 = 1000.0;
const SHIFT_WINDOW_MS: f64 = 5000.0;
/// INP ignores the slowest interaction of each so many.
const INTERACTIONS_PER_OUTLIER: usize = 50;

named_enum! {
    pub enum Metric {
        Cls = "CLS",
        Fcp = "FCP",
        Inp = "INP",
        Lcp = "LCP",
        Ttfb = "TTFB",
    }
}

#[derive(Clone, Copy)]
pub struct Vital {
    pub metric: Metric,
    pub value: f64,
}

/// A sample, with the place of its row.
type Offer = (usize, Sample);

impl Vital {
    /// By the thresholds that Google publishes.
    pub fn rating(self) -> &'static str {
        let (good, fair) = match self.metric {
            Metric::Cls => (0.1, 0.25),
            Metric::Fcp => (1800.0, 3000.0),
            Metric::Inp => (200.0, 500.0),
            Metric::Lcp => (2500.0, 4000.0),
            Metric::Ttfb => (800.0, 1800.0),
        };
        match self.value {
            value if value <= good => "good",
            value if value <= fair => "needs-improvement",
            _ => "poor",
        }
    }
}

pub(super) fn find(rows: &mut [Row<'_>]) {
    for load in rows.chunk_by_mut(|_, next| !next.action.as_ref().is_some_and(|it| it.is("document-start"))) {
        let offer = |(place, row): (usize, &Row<'_>)| {
            let sample = row.measure.as_ref()?.sample?;
            Some((place, Sample { start_ms: sample.start_ms.or(Some(row.event.at_ms)), ..sample }))
        };
        let mut offers: Vec<Offer> = load.iter().enumerate().filter_map(offer).collect();
        offers.sort_by_key(|(_, sample)| sample.vital.metric);
        for of_metric in offers.chunk_by_mut(|one, next| one.1.vital.metric == next.1.vital.metric) {
            if let Some((place, Sample { vital, .. })) = settle(of_metric)
                && let Some(measure) = &mut load[place].measure
            {
                measure.vital = Some(vital);
            }
        }
    }
}

fn settle(offers: &mut [Offer]) -> Option<Offer> {
    let reported = offers.iter().rfind(|(_, sample)| sample.is_final).copied();
    reported.or_else(|| match offers.first()?.1.vital.metric {
        Metric::Fcp | Metric::Ttfb => offers.first().copied(),
        Metric::Lcp => offers.last().copied(),
        Metric::Cls => worst_window(offers),
        Metric::Inp => slowest_interaction(offers),
    })
}

fn worst_window(shifts: &[Offer]) -> Option<Offer> {
    let mut began = f64::MIN;
    let mut last = f64::MIN;
    let mut sum = 0.0;
    let running = shifts.iter().map(|(place, shift)| {
        let at = shift.start_ms.unwrap_or_default();
        if at - last >= SHIFT_GAP_MS || at - began >= SHIFT_WINDOW_MS {
            (began, sum) = (at, 0.0);
        }
        (last, sum) = (at, sum + shift.vital.value);
        (*place, Sample { vital: Vital { value: sum, ..shift.vital }, ..*shift })
    });
    running.max_by(|one, other| one.1.vital.value.total_cmp(&other.1.vital.value))
}

fn slowest_interaction(entries: &mut [Offer]) -> Option<Offer> {
    entries.sort_by(|one, other| other.1.vital.value.total_cmp(&one.1.vital.value));
    let mut seen = HashSet::new();
    let interactions: Vec<_> = entries.iter().filter(|(_, entry)| seen.insert(entry.interaction)).collect();
    interactions.get(interactions.len() / INTERACTIONS_PER_OUTLIER).map(|offer| **offer)
}
