//! A project's redaction policy, and what it did to one recording.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ProjectId;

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
    pub counts: Vec<RedactionCount>,
    /// The built-in rules that no pass over the recording has applied.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules_off: Vec<String>,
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
