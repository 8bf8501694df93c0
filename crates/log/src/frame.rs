//! One message of a topic.

use std::sync::LazyLock;

use apache_avro::{AvroSchema, Schema};
use bytes::Bytes;
use playhead_model::{Attempt, Topic, limits::KIB};
use serde::{Deserialize, Serialize};

use crate::{Unreadable, codec::Codec};

/// Half of what a broker takes by default.
pub const MAX_FRAME_BYTES: usize = 512 * KIB;

#[derive(Clone, Debug)]
pub struct Frame {
    pub attempt: Attempt,
    pub index: u32,
    pub count: u32,
    /// The size of the whole attempt once it is opened and decompressed.
    pub plain_bytes: usize,
    pub sealed: Bytes,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Frame")]
struct Record {
    project_id: String,
    recording_id: String,
    attempt_id: String,
    index: i32,
    count: i32,
    plain_bytes: i64,
    #[serde(with = "serde_bytes")]
    sealed: Vec<u8>,
}

impl AvroSchema for Record {
    fn get_schema() -> Schema {
        Schema::parse_str(include_str!("../../../proto/avro/frame.v1.avsc")).expect("the published schema is valid")
    }
}

static CODEC: LazyLock<Codec<Record>> = LazyLock::new(|| Codec::new("frame"));

impl Frame {
    pub fn decode(topic: Topic, bytes: &[u8]) -> Result<Self, Unreadable> {
        let record = CODEC.read(bytes)?;
        let frame = || {
            let (id, project) = (record.attempt_id.parse().ok()?, record.project_id.parse().ok()?);
            Some(Self {
                attempt: Attempt { id, topic, project, recording: record.recording_id.parse().ok()? },
                index: record.index.try_into().ok()?,
                count: record.count.try_into().ok()?,
                plain_bytes: record.plain_bytes.try_into().ok()?,
                sealed: record.sealed.into(),
            })
        };
        frame().filter(|frame| frame.index < frame.count).ok_or(Unreadable::Damaged("a frame's header is out of range"))
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let record = Record {
            project_id: self.attempt.project.to_string(),
            recording_id: self.attempt.recording.to_string(),
            attempt_id: self.attempt.id.to_string(),
            index: self.index as i32,
            count: self.count as i32,
            plain_bytes: self.plain_bytes as i64,
            sealed: self.sealed.to_vec(),
        };
        CODEC.write(&record, self.sealed.len() + KIB)
    }
}
