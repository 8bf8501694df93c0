//! A performance entry as a name and one number.

use playhead_model::json::Value;

use super::{Metric, Vital, number, text};

/// Their own names are URLs, frames or empty.
const NAMED_BY_TYPE: [&str; 5] = ["navigation", "longtask", "resource", "layout-shift", "largest-contentful-paint"];
/// They have a moment and no length.
const MOMENTS: [&str; 3] = ["paint", "largest-contentful-paint", "mark"];

pub struct Measure {
    pub name: Option<String>,
    /// Milliseconds, or a score.
    pub value: Option<f64>,
    pub entry_type: Option<String>,
    /// Set on the entry that settles a metric of its page.
    pub vital: Option<Vital>,
    /// What the entry offers towards a metric.
    pub(super) sample: Option<Sample>,
}

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) vital: Vital,
    /// The page worked the metric out itself.
    pub(super) is_final: bool,
    pub(super) start_ms: Option<f64>,
    pub(super) interaction: Option<i64>,
}

impl Measure {
    pub(super) fn of(data: Value<'_>) -> Self {
        let entry_type = text(data, "entryType");
        let kind = entry_type.as_deref().unwrap_or_default();
        let name = text(data, "name").filter(|name| !name.is_empty() && !NAMED_BY_TYPE.contains(&kind));
        let start_ms = number(data, "startTime");
        let duration = number(data, "durationMs");
        let value = number(data, "value").or(match kind {
            _ if MOMENTS.contains(&kind) => start_ms,
            // A page that is still loading reports 0.
            "navigation" => duration.filter(|duration| *duration > 0.0),
            _ => duration,
        });
        let interaction = data.get("interactionId").and_then(Value::as_i64).filter(|id| *id > 0);
        let reported = name.as_deref().and_then(|name| name.parse().ok()).zip(number(data, "value"));
        let follows_input = data.get("hadRecentInput").and_then(Value::as_bool) == Some(true);
        let offered = reported.or(match kind {
            "paint" if name.as_deref() == Some("first-contentful-paint") => Some(Metric::Fcp).zip(value),
            "largest-contentful-paint" => Some(Metric::Lcp).zip(value),
            "layout-shift" if !follows_input => Some(Metric::Cls).zip(number(data, "value")),
            "first-input" => Some(Metric::Inp).zip(value),
            "event" if interaction.is_some() => Some(Metric::Inp).zip(value),
            "navigation" => Some(Metric::Ttfb).zip(number(data, "responseStartMs").filter(|time| *time > 0.0)),
            _ => None,
        });
        let sample = offered.map(|(metric, value)| Sample {
            vital: Vital { metric, value },
            is_final: reported.is_some(),
            start_ms,
            interaction,
        });
        Self { name: name.or_else(|| entry_type.clone()), value, entry_type, vital: None, sample }
    }
}
