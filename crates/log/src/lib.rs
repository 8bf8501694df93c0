//! The ordered, durable log between the stages, and the sealed frames that it carries.
//!
//! Content reaches a back end only sealed: neither way to append takes anything else, and a change holds none.

mod codec;
mod embedded;
mod frame;
mod kafka;
mod payload;
mod sealing;
mod segments;

use std::{collections::BTreeMap, ops::Range};

use async_trait::async_trait;
use bytes::Bytes;
pub use embedded::EmbeddedLog;
pub use frame::{Frame, MAX_FRAME_BYTES};
pub use kafka::{KafkaLog, KafkaSettings, TopicHealth};
pub use payload::Payload;
use playhead_model::Topic;
pub use sealing::{Sealed, Unreadable};
pub use segments::{Heading, SegmentFrame, SegmentFrames, compress_segment};

pub type Partition = i32;
pub type Offset = i64;
pub type Records = futures::stream::BoxStream<'static, Result<(Offset, Bytes)>>;

/// The same call may succeed later, unless the log is corrupt.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the embedded log is unavailable: {0}")]
    Embedded(playhead_sqlite::Error),
    #[error("the embedded log is corrupt, and must be restored from a backup: {0}")]
    Corrupt(playhead_sqlite::Error),
    #[error("the embedded log has format version {0}, which needs a newer version of Playhead")]
    TooNew(i64),
    #[error("the log holds frames of a newer version of Playhead, which only that version can read")]
    NewerFrames,
    #[error("Kafka is unavailable: {0}")]
    Kafka(#[from] rdkafka::error::KafkaError),
    #[error("Kafka could not create the topic {topic}: {cause}")]
    Topic { topic: String, cause: rdkafka::types::RDKafkaErrorCode },
    #[error("Kafka cannot give the topic {topic} {replicas} replicas; start every broker, or set --kafka-replicas")]
    TooFewBrokers { topic: String, replicas: i32 },
    #[error("Kafka is unavailable: {0}")]
    Unreachable(String),
    #[error("the Kafka setting {name} {fault}")]
    Setting { name: String, fault: &'static str },
    #[error("the log's client has stopped")]
    Stopped,
}

impl From<playhead_sqlite::Error> for Error {
    fn from(error: playhead_sqlite::Error) -> Self {
        if error.is_corruption() { Self::Corrupt(error) } else { Self::Embedded(error) }
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[async_trait]
pub trait Log: Send + Sync {
    /// Returns once every frame is durable. They go to one partition, in order, perhaps with others' between
    /// them. After an error, any of them may be in the log.
    async fn append(&self, sealed: &Sealed) -> Result<()>;

    /// The same for the segments topic, where all of a session goes to one partition.
    async fn append_segment(&self, frames: SegmentFrames) -> Result<()>;

    /// Joins the topic's consumer group, which starts at its committed offsets, or at the earliest.
    async fn subscribe(&self, topic: Topic) -> Result<Box<dyn Subscription>>;

    /// How far the topic's consumer group has come in each partition.
    async fn progress(&self, topic: Topic) -> Result<BTreeMap<Partition, Progress>>;

    /// What the partition still holds of these offsets, in order. It joins no group, and commits nothing.
    fn replay(&self, topic: Topic, partition: Partition, offsets: Range<Offset>) -> Records;

    /// Deletes the records below these offsets, but none that the consumer group has yet to pass.
    async fn trim(&self, topic: Topic, below: &BTreeMap<Partition, Offset>) -> Result<()>;

    /// Succeeds if the back end answers.
    async fn check(&self) -> Result<()>;
}

#[async_trait]
pub trait Subscription: Send {
    /// Waits for what comes next. It is safe to cancel, and need not be called for any length of time.
    /// After an error, subscribe again.
    async fn next(&mut self) -> Result<Delivery>;

    /// Its share of the topic. `None` while it is no member of the group.
    fn partitions(&self) -> Option<Vec<Partition>>;

    /// Says that everything below these offsets has had its effect.
    async fn commit(&mut self, offsets: &BTreeMap<Partition, Offset>) -> Result<()>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Delivery {
    Record {
        partition: Partition,
        offset: Offset,
        bytes: Bytes,
    },
    /// The partitions were dealt anew. Forget what was read: delivery goes on from the committed offsets.
    Restart,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// What lay below this is gone.
    pub start: Offset,
    /// Nothing below this will be delivered again.
    pub committed: Offset,
    /// Every record is below this.
    pub end: Offset,
}

#[cfg(test)]
mod tests;
