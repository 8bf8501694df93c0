//! What redaction did to one recording.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// 0 is the built-in policy.
    pub policy_version: u32,
    pub counts: Vec<RedactionCount>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RedactionCount {
    pub rule: String,
    /// An event type, or `metadata` for the fields outside the events.
    pub channel: String,
    pub count: u32,
}
