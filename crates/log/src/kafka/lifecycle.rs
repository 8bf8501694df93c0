//! The lifecycle topic: a copy of the catalog's changes, for other people's consumers. Playhead never reads it.

use std::sync::LazyLock;

use apache_avro::{AvroSchema, Schema, SpecificSingleObjectWriter};
use playhead_model::{Change, Topic};
use serde::Serialize;

use super::{KafkaLog, topics};
use crate::Result;

#[derive(Serialize)]
#[serde(rename = "Change")]
struct Record {
    position: i64,
    cursor: String,
    kind: &'static str,
    project_id: String,
    recording_id: String,
    rejection: Option<&'static str>,
    event_count: i64,
    policy_version: i64,
    at_ms: i64,
}

impl AvroSchema for Record {
    fn get_schema() -> Schema {
        Schema::parse_str(include_str!("../../../../proto/avro/change.v1.avsc")).expect("the published schema is valid")
    }
}

static WRITER: LazyLock<SpecificSingleObjectWriter<Record>> =
    LazyLock::new(|| SpecificSingleObjectWriter::new().expect("the published schema is valid"));

impl KafkaLog {
    /// Returns once all are durable. The topic is made here and not at the start, so that a server that may not make
    /// it still serves.
    pub async fn publish(&self, changes: &[Change]) -> Result<()> {
        let name = format!("{}.lifecycle", self.settings.prefix);
        let create = || topics::create_if_missing(&self.settings, &self.observers[&Topic::Raw], name.clone());
        self.has_lifecycle_topic.get_or_try_init(create).await?;
        let messages: Vec<_> = changes.iter().map(|change| (change.recording_id.to_string(), encode(change))).collect();
        self.send(&name, messages.into_iter()).await
    }
}

fn encode(change: &Change) -> Vec<u8> {
    let record = Record {
        position: change.cursor.position as i64,
        cursor: change.cursor.to_string(),
        kind: change.kind.as_str(),
        project_id: change.project_id.to_string(),
        recording_id: change.recording_id.to_string(),
        rejection: change.rejection.map(|reason| reason.as_str()),
        event_count: change.event_count.into(),
        policy_version: change.policy_version.into(),
        at_ms: change.at.0,
    };
    let mut bytes = Vec::new();
    WRITER.write_ref(&record, &mut bytes).expect("the record has the schema's fields");
    bytes
}
