//! Numbers and verdicts as the report says them.

use playhead_insights::run::comparison::{Standing, Verdict};
use playhead_model::run::{Measure, Rect, Shift, Trigger};

const UNSUPPORTED: &str = "unsupported";

pub(super) fn seconds(Measure(ms): Measure) -> String {
    ms.map_or_else(|| UNSUPPORTED.into(), |ms| format!("{:.2} s", ms / 1000.0))
}

pub(super) fn number(Measure(value): Measure, decimals: usize) -> String {
    value.map_or_else(|| UNSUPPORTED.into(), |value| format!("{value:.decimals$}"))
}

pub(super) fn place(rect: Option<Rect>) -> String {
    rect.map_or_else(|| "unknown".into(), |it| format!("{:.0}×{:.0} at {:.0}, {:.0}", it.width, it.height, it.x, it.y))
}

pub(super) fn trigger(shift: &Shift) -> String {
    match shift.trigger {
        Trigger::Input => "an input just before".into(),
        Trigger::Response => format!("the response from {}", shift.trigger_url.as_deref().unwrap_or("a request")),
        Trigger::Load => "the page's loading".into(),
        Trigger::Unknown => "unknown".into(),
    }
}

pub(super) fn verdict(standing: &Standing) -> String {
    match standing.verdict {
        Verdict::Passed => "Passed every time".into(),
        Verdict::Reproducible => "Reproducible failure".into(),
        Verdict::OneOff => "One-off failure".into(),
        Verdict::Unverified => "Unverified".into(),
        Verdict::Incomplete => format!("Too few runs: {} are needed", standing.required_runs),
    }
}
