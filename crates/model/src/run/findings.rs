//! What is computed from a run's sanitized events. The catalog stores it, so a new field needs a default.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Agent, Claim, ComparisonKey, Criticality, Ending, Rect, Status, Viewport};
use crate::{Json, Text, inline_schema, named_enum};

named_enum! {
    pub enum Outcome {
        Passed = "passed",
        Failed = "failed",
        Unverified = "unverified",
    }
}

named_enum! {
    /// The capability ladder. Each level has the evidence of those before it.
    pub enum Level {
        Outcome = "outcome",
        Steps = "steps",
        Network = "network",
        Replay = "replay",
        Perception = "perception",
    }
}

named_enum! {
    pub enum Trigger {
        Input = "input",
        Response = "response",
        Load = "load",
        Unknown = "unknown",
    }
}

named_enum! {
    /// The artifacts that are made from a run's events, by their ids.
    pub enum Stream {
        Events = "events.jsonl",
        Steps = "steps.jsonl",
        Dom = "dom.jsonl",
        Accessibility = "accessibility.jsonl",
        Console = "console.jsonl",
        Network = "network.jsonl",
        PerformanceTrace = "performance-trace.json",
        Shifts = "shifts.json",
        Assertions = "assertions.json",
    }
}

/// A number, or `unsupported` where the executor or the browser cannot measure it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Measure(pub Option<f64>);

inline_schema!(Measure, {"anyOf": [{"type": "number"}, {"const": "unsupported"}]});

#[derive(Clone, Debug, PartialEq)]
pub struct Findings {
    pub summary: RunSummary,
    /// Arrays of [`AssertionResult`] and of [`Shift`], as text, since they are artifacts with a hash.
    pub assertions: Json,
    pub shifts: Json,
    pub fingerprints: Vec<Fingerprint>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunSummary {
    pub schema_version: u32,
    pub scenario: String,
    pub goal: Text,
    pub fixture: String,
    pub release: String,
    pub locale: String,
    pub viewport: Viewport,
    pub network: String,
    pub capture: Vec<String>,
    pub criticality: Criticality,
    pub agent: Agent,
    pub level: Level,
    /// From the assertions alone.
    pub outcome: Outcome,
    pub assertion_count: usize,
    /// Their indexes.
    pub failed_assertions: Vec<usize>,
    pub claim: Option<Claim>,
    pub claim_text: Option<Text>,
    pub ending: Option<Ending>,
    pub ending_text: Option<Text>,
    pub step_count: usize,
    /// The moments of which the executor said that it had a screenshot.
    pub screenshots_at_ms: Vec<f64>,
    pub goal_to_verification_ms: Measure,
    pub time: TimeSplit,
    /// The standard measure, of the worst page.
    pub cls: Measure,
    /// The sum of all shifts between seeing a target and half a second after acting on it, also those after an input.
    pub action_window_shift: Measure,
    /// The furthest that a target moved between being seen and being acted on.
    pub target_displacement_px: Measure,
    pub displaced_targets: Measure,
    pub misclicks: Measure,
}

/// In milliseconds, from the run's start to its verification. No moment counts twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TimeSplit {
    pub startup: Measure,
    pub navigation: Measure,
    pub network: Measure,
    pub settling: Measure,
    pub tool_wait: Measure,
    pub approval: Measure,
    pub retry: Measure,
    pub intervention: Measure,
    /// The rest of the agent's time: deciding, acting, and whatever is unsupported above.
    pub agent: Measure,
    pub verification: Measure,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AssertionResult {
    pub index: usize,
    pub title: String,
    /// Null if it was not run after the agent's end.
    pub status: Option<Status>,
    pub observed: Option<Text>,
    pub at_ms: Option<f64>,
    pub seq: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Shift {
    pub seq: u32,
    pub at_ms: f64,
    pub value: f64,
    pub counts_for_cls: bool,
    pub is_in_action_window: bool,
    /// The index of the nearest step.
    pub step: Option<usize>,
    /// Of the elements that moved, the largest.
    pub element: Option<String>,
    pub before: Option<Rect>,
    pub after: Option<Rect>,
    /// The ids of artifacts.
    pub screenshot_before: Option<String>,
    pub screenshot_after: Option<String>,
    /// A guess, from what came just before.
    pub trigger: Trigger,
    pub trigger_url: Option<String>,
}

/// Taken when the run is indexed. A later read must give the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Fingerprint {
    pub stream: Stream,
    pub first_at_ms: f64,
    pub bytes: usize,
    pub sha256: String,
}

impl RunSummary {
    pub const SCHEMA_VERSION: u32 = 1;

    /// For people. Runs are compared by hashes, since redaction may make two values look alike.
    pub fn shown(&self, key: ComparisonKey) -> String {
        match key {
            ComparisonKey::Scenario => self.scenario.clone(),
            ComparisonKey::Fixture => self.fixture.clone(),
            ComparisonKey::Release => self.release.clone(),
            ComparisonKey::Locale => self.locale.clone(),
            ComparisonKey::Viewport => self.viewport.to_string(),
            ComparisonKey::Network => self.network.clone(),
            ComparisonKey::Capture => self.capture.join(", "),
        }
    }
}

impl TimeSplit {
    /// Each part with its name in the `runs` table.
    pub fn parts(&self) -> [(&'static str, Measure); 10] {
        [
            ("startup", self.startup),
            ("navigation", self.navigation),
            ("network", self.network),
            ("settling", self.settling),
            ("tool_wait", self.tool_wait),
            ("approval", self.approval),
            ("retry", self.retry),
            ("intervention", self.intervention),
            ("agent", self.agent),
            ("verification", self.verification),
        ]
    }
}

impl Serialize for Measure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Some(number) => serializer.serialize_f64(number),
            None => Status::Unsupported.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Measure {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(serde_json::Value::deserialize(deserializer)?.as_f64()))
    }
}
