//! A project's redaction policy, and what it did to one recording.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ProjectId;

/// Raise it when the engine finds more than before, so that `policy apply` runs it over what is stored.
pub const DETECTOR_VERSION: u32 = 2;

/// One version of a project's policy, in TOML. Version 0 is the built-in one, and has no text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Policy {
    pub project: ProjectId,
    pub version: u32,
    pub source: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// 0 is the built-in policy.
    pub policy_version: u32,
    /// That of the detectors which read the recording last.
    #[serde(default = "first_detectors")]
    pub detector_version: u32,
    pub counts: Vec<RedactionCount>,
    /// The built-in rules that no pass over the recording has applied.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules_off: Vec<String>,
}

/// Their reports name no version.
fn first_detectors() -> u32 {
    1
}

impl Report {
    pub fn masks_credentials(&self) -> bool {
        !self.rules_off.iter().any(|rule| ["password", "token", "cookie", "private-key"].contains(&rule.as_str()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RedactionCount {
    pub rule: String,
    /// An event type, or `metadata` for the fields outside the events.
    pub channel: String,
    pub count: u32,
}
