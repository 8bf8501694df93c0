//! Recording v1: an outline, an environment and ordered events.

mod builder;
mod event;
mod outline;
pub(crate) mod parse;
mod video_time;

pub use builder::RecordingBuilder;
pub(crate) use event::as_a_browser_writes_it;
pub use event::{Event, EventType, Window};
pub use outline::{Coverage, Mode, Outline, Privacy, Segment, Tags, Video};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::value::RawValue;
pub use video_time::Gap;

use crate::{Json, RecordingId, json};

#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    pub id: RecordingId,
    pub outline: Outline,
    pub environment: Json,
    pub events: Vec<Event>,
}

impl Recording {
    pub const SCHEMA_VERSION: u32 = 1;

    /// The bytes of JSON that the events and the environment hold.
    pub fn payload_bytes(&self) -> usize {
        self.payloads().map(|json| json.as_bytes().len()).sum()
    }

    /// The same text as serde gives, in a buffer of the right size.
    pub fn to_json(&self) -> Json {
        let head = Json::of(&self.without_events());
        let mut text = Vec::with_capacity(head.as_bytes().len() + self.payload_bytes() + 64 * self.events.len());
        text.extend_from_slice(head.as_bytes().strip_suffix(b"}").unwrap_or_default());
        text.extend_from_slice(br#","events":["#);
        for (index, event) in self.events.iter().enumerate() {
            text.extend((index > 0).then_some(b','));
            event.write(&mut text);
        }
        text.extend_from_slice(b"]}");
        Json::from_stored(text.into())
    }

    /// The length of [`to_json`](Self::to_json), without making it.
    pub(crate) fn json_bytes(&self) -> usize {
        let mut text = Vec::new();
        let events = self.events.iter().map(|event| {
            text.clear();
            event.write(&mut text);
            text.len()
        });
        let around = Json::of(&self.wire_form(Some(&[]))).as_bytes().len();
        around + events.sum::<usize>() + self.events.len().saturating_sub(1)
    }

    /// The recording as it is sent, less its events.
    pub fn without_events(&self) -> impl Serialize + '_ {
        self.wire_form(None)
    }

    fn payloads(&self) -> impl Iterator<Item = &Json> {
        self.events.iter().map(|event| &event.data).chain([&self.environment])
    }

    fn wire_form<'a>(&'a self, events: Option<&'a [Event]>) -> WireForm<'a> {
        let Self { id, outline, environment, .. } = self;
        WireForm { schema_version: Self::SCHEMA_VERSION, id, outline, environment, events }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct WireForm<'a> {
    schema_version: u32,
    id: &'a RecordingId,
    #[serde(flatten)]
    outline: &'a Outline,
    environment: &'a Json,
    #[serde(skip_serializing_if = "Option::is_none")]
    events: Option<&'a [Event]>,
}

impl JsonSchema for Recording {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Recording".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        WireForm::json_schema(generator)
    }
}

impl Serialize for Recording {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.wire_form(Some(&self.events)).serialize(serializer)
    }
}

/// For replies from a server, so it applies no limits: redaction markers can make a recording outgrow them.
/// Uploads go through [`Recording::read`].
impl<'de> Deserialize<'de> for Recording {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Rest {
            id: RecordingId,
            environment: Json,
            events: Vec<Event>,
        }
        // Read twice, because serde's `flatten` cannot carry verbatim JSON.
        let raw = Box::<RawValue>::deserialize(deserializer)?;
        let text = raw.get().as_bytes();
        let Rest { id, environment, events } = json::parse(text).map_err(de::Error::custom)?;
        Ok(Self { id, outline: json::parse(text).map_err(de::Error::custom)?, environment, events })
    }
}

#[cfg(test)]
mod tests;
