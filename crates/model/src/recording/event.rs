use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use crate::{Json, named_enum};

named_enum! {
    pub enum EventType {
        Activity = "activity",
        Console = "console",
        Network = "network",
        Performance = "performance",
        Replay = "replay",
        /// What an agent or its harness did. The data is a [`crate::run::RunEvent`].
        Run = "run",
    }
}

impl EventType {
    /// The channels of a page, of which every recording says how much it has.
    pub const CAPTURED: &[Self] = &[Self::Activity, Self::Console, Self::Network, Self::Performance, Self::Replay];
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    pub seq: u32,
    #[serde(serialize_with = "as_a_browser_writes_it")]
    pub at_ms: f64,
    #[serde(rename = "type")]
    pub kind: EventType,
    pub data: Json,
}

impl Event {
    pub fn write(&self, text: &mut Vec<u8>) {
        serde_json::to_writer(text, self).expect("memory takes any text");
    }
}

/// `10`, not `10.0`.
pub(crate) fn as_a_browser_writes_it<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 { serializer.serialize_i64(*number as i64) } else { serializer.serialize_f64(*number) }
}

/// A choice of events by type and time. Both ends are inclusive.
#[derive(Clone, Copy, Debug, Default)]
pub struct Window {
    pub kind: Option<EventType>,
    pub from_ms: Option<f64>,
    pub to_ms: Option<f64>,
}
