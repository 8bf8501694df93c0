//! How each Kafka client is set up.

use std::{
    sync::{Mutex, PoisonError},
    time::Duration,
};

use playhead_model::Topic;
use rdkafka::{
    ClientConfig, ClientContext,
    admin::AdminClient,
    client::DefaultClientContext,
    consumer::{BaseConsumer, Consumer, ConsumerContext},
    error::{KafkaError, KafkaResult},
    producer::FutureProducer,
    types::RDKafkaErrorCode,
};

use super::{APPEND_TIMEOUT, REQUEST_TIMEOUT, blocking};
use crate::{Error, Result};

const EVERY_CLIENT: [(&str, &str); 6] = [
    ("client.id", "playhead"),
    ("socket.nagle.disable", "true"),
    ("socket.keepalive.enable", "true"),
    ("reconnect.backoff.max.ms", "2000"),
    // A connection that has gone silent is replaced after these.
    ("socket.timeout.ms", "10000"),
    ("socket.connection.setup.timeout.ms", "10000"),
];

/// Another value would lose frames, or reorder them. Some have two names, and a topic's may start with `topic.`.
const FIXED: [&str; 13] = [
    "acks",
    "request.required.acks",
    "enable.idempotence",
    "transactional.id",
    "partitioner",
    "group.id",
    "group.instance.id",
    "group.protocol",
    "partition.assignment.strategy",
    "enable.auto.commit",
    "auto.commit.enable",
    "auto.offset.reset",
    "enable.partition.eof",
];

/// Not `Debug`, since its options may hold a password.
#[derive(Clone)]
pub struct KafkaSettings {
    pub brokers: String,
    /// Starts the name of every topic and consumer group.
    pub prefix: String,
    /// For topics that do not exist yet.
    pub partitions: i32,
    /// Likewise. Without it, as many as the cluster is set up for, up to three.
    pub replicas: Option<i32>,
    /// Names this process in its groups. It stays the same across restarts, so that a restarted process takes its
    /// partitions back at once, without waiting for the old one's session to time out.
    pub member: String,
    /// librdkafka's settings, which override Playhead's own.
    pub options: Vec<(String, String)>,
}

/// A failed request says only that no broker is up. Why each went down comes as an event.
#[derive(Default)]
struct LastFailure(Mutex<Option<String>>);

impl ConsumerContext for LastFailure {}

impl ClientContext for LastFailure {
    fn error(&self, error: KafkaError, reason: &str) {
        if error.rdkafka_error_code() != Some(RDKafkaErrorCode::AllBrokersDown) {
            *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(reason.into());
        }
    }
}

impl KafkaSettings {
    pub fn topic_name(&self, topic: Topic) -> String {
        format!("{}.{topic}", self.prefix)
    }

    /// Checks the options, connects once, and says why that failed.
    pub(super) async fn reach(&self) -> Result<()> {
        self.options.iter().try_for_each(|(name, value)| check_option(name, value))?;
        let client: BaseConsumer<_> = self.client(&[]).create_with_context(LastFailure::default())?;
        let topic = self.topic_name(Topic::Raw);
        let failure = blocking(move || {
            let Err(error) = client.fetch_metadata(Some(&topic), REQUEST_TIMEOUT) else { return Ok(None) };
            while client.poll(Duration::from_millis(10)).is_some() {}
            let reason = client.context().0.lock().unwrap_or_else(PoisonError::into_inner).take();
            Ok(Some(reason.unwrap_or_else(|| error.to_string())))
        });
        failure.await?.map_or(Ok(()), |reason| Err(Error::Unreachable(reason)))
    }

    pub(super) fn consumer(&self, topic: Topic, own: &[(&str, &str)]) -> ClientConfig {
        let group = format!("{}.{}", self.prefix, topic.consumer());
        let shared = [
            ("group.id", &*group),
            ("enable.auto.commit", "false"),
            ("auto.offset.reset", "earliest"),
            ("queued.max.messages.kbytes", "16384"),
            ("fetch.max.bytes", "8388608"),
            ("fetch.queue.backoff.ms", "10"),
        ];
        self.client(&[&shared, own].concat())
    }

    /// A request to join waits this long for its answer, also on a silent connection. It cannot be less than a session.
    pub(super) fn longest_join_ms(&self) -> String {
        const USUAL: u32 = 20_000;
        let sessions = self.options.iter().filter(|(name, _)| name == "session.timeout.ms");
        sessions.filter_map(|(_, ms)| ms.parse().ok()).fold(USUAL, u32::max).to_string()
    }

    pub(super) fn producer(&self) -> KafkaResult<FutureProducer> {
        self.client(&[
            ("enable.idempotence", "true"),
            ("acks", "all"),
            ("linger.ms", "1"),
            ("message.timeout.ms", &APPEND_TIMEOUT.as_millis().to_string()),
            ("queue.buffering.max.kbytes", "65536"),
        ])
        .create()
    }

    pub(super) fn admin(&self) -> KafkaResult<AdminClient<DefaultClientContext>> {
        self.client(&[]).create()
    }

    fn client(&self, own: &[(&str, &str)]) -> ClientConfig {
        let (mut config, given) = (ClientConfig::new(), self.options.iter().map(|(name, value)| (&**name, &**value)));
        config.set("bootstrap.servers", &self.brokers);
        for (name, value) in EVERY_CLIENT.into_iter().chain(own.iter().copied()).chain(given) {
            config.set(name, value);
        }
        config
    }
}

/// librdkafka's own message quotes the value.
fn check_option(name: &str, value: &str) -> Result<()> {
    let refuse = |fault| Err(Error::Setting { name: name.into(), fault });
    if FIXED.contains(&name.trim_start_matches("topic.")) {
        return refuse("cannot be changed, since no recording may be lost");
    }
    match ClientConfig::new().set(name, value).create_native_config() {
        Ok(_) => Ok(()),
        Err(_) => refuse("is unknown to this build of librdkafka, or cannot have that value"),
    }
}
