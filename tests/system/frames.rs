//! Reads a server's log from its start, opens what can be opened, and has it all delivered again.

use std::{collections::BTreeMap, fs, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use playhead_log::{EmbeddedLog, Frame, KafkaLog, KafkaSettings, Log, Sealed};
use playhead_model::{DataKey, Topic};
use rdkafka::{
    ClientConfig, Message, Offset, TopicPartitionList,
    consumer::{BaseConsumer, Consumer},
};
use ring::aead::{AES_256_GCM, Aad, LessSafeKey, Nonce, UnboundKey};
use serde_json::Value;

use crate::harness::{Server, eventually};

const KAFKA_WAIT: Duration = Duration::from_secs(60);

impl Server {
    /// Each recording that the catalog's keys and the master keys open.
    pub(crate) async fn readable_frames(&self) -> Vec<(Topic, String)> {
        let masters: Value = serde_json::from_slice(&fs::read(self.data().join("master-keys.json")).unwrap()).unwrap();
        let keys = self.catalog_rows("SELECT id, wrapped_key FROM attempts").await;
        let keys: BTreeMap<_, _> = keys.iter().map(|row| (&row[0], &row[1])).collect();
        let open = |sealed: Sealed| {
            let (attempt, mut wrapped) =
                (sealed.attempt, hex::decode(keys.get(&sealed.attempt.id.to_string())?).unwrap());
            let master = BASE64_STANDARD.decode(masters[attempt.topic.as_str()][0].as_str().unwrap()).unwrap();
            let (nonce, key) = wrapped.split_first_chunk_mut().unwrap();
            let cipher = LessSafeKey::new(UnboundKey::new(&AES_256_GCM, &master).unwrap());
            let key = cipher.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::from(attempt.id.as_bytes()), key);
            let key = DataKey(key.unwrap().try_into().unwrap());
            let recording = match attempt.topic {
                Topic::Raw | Topic::Segments => sealed.open_raw(&key).unwrap(),
                Topic::Clean => sealed.open_clean(&key).unwrap().recording().clone(),
            };
            Some((attempt.topic, recording.to_json().as_str().to_owned()))
        };
        self.attempts().await.into_iter().filter_map(open).collect()
    }

    /// Kills the server, appends every frame once more, and waits until a new server has consumed them all.
    pub(crate) async fn replay_log(&mut self) {
        self.kill();
        let log = self.open_log().await;
        for sealed in self.attempts().await {
            log.append(&sealed).await.unwrap();
        }
        self.restart(&[]).await;
        self.consumed().await;
    }

    pub(crate) async fn open_log(&self) -> Box<dyn Log> {
        match self.kafka() {
            Some(settings) => Box::new(KafkaLog::open(settings).await.unwrap()),
            None => Box::new(EmbeddedLog::open(&self.data().join("log.sqlite")).await.unwrap()),
        }
    }

    /// Waits until each group has committed its topic's end.
    pub(crate) async fn consumed(&self) {
        let log = self.open_log().await;
        for topic in &Topic::OF_ATTEMPTS {
            let is_consumed =
                async || log.progress(*topic).await.unwrap().values().all(|it| it.committed >= it.end).then_some(());
            eventually("the log's end", is_consumed).await;
        }
    }

    pub(crate) async fn attempts(&self) -> Vec<Sealed> {
        let mut attempts = BTreeMap::<_, BTreeMap<_, _>>::new();
        for topic in &Topic::OF_ATTEMPTS {
            for message in self.messages(*topic).await {
                let frame = Frame::decode(*topic, &message).unwrap();
                attempts.entry(frame.attempt.id).or_default().insert(frame.index, frame);
            }
        }
        attempts
            .into_values()
            .map(|frames| Sealed { attempt: frames[&0].attempt, frames: frames.into_values().collect() })
            .collect()
    }

    async fn messages(&self, topic: Topic) -> Vec<Vec<u8>> {
        let Some(kafka) = self.kafka() else {
            let log = rusqlite::Connection::open(self.data().join("log.sqlite")).unwrap();
            let mut query = log.prepare("SELECT bytes FROM frames WHERE topic = ?1").unwrap();
            return query.query_map([topic.as_str()], |row| row.get(0)).unwrap().map(Result::unwrap).collect();
        };
        let mut config = ClientConfig::new();
        let consumer: BaseConsumer = config
            .set("bootstrap.servers", &kafka.brokers)
            .set("group.id", "inspection")
            .set("enable.auto.commit", "false")
            .create()
            .unwrap();
        let (name, mut partitions, mut count) = (kafka.topic_name(topic), TopicPartitionList::new(), 0);
        for partition in 0..kafka.partitions {
            partitions.add_partition_offset(&name, partition, Offset::Beginning).unwrap();
            let (start, end) = consumer.fetch_watermarks(&name, partition, KAFKA_WAIT).unwrap();
            count += end - start;
        }
        consumer.assign(&partitions).unwrap();
        (0..count).map(|_| consumer.poll(KAFKA_WAIT).unwrap().unwrap().payload().unwrap().into()).collect()
    }

    fn kafka(&self) -> Option<KafkaSettings> {
        Some(KafkaSettings {
            replicas: None,
            brokers: self.setting("PLAYHEAD_KAFKA_BROKERS")?.into(),
            prefix: self.setting("PLAYHEAD_KAFKA_TOPIC_PREFIX")?.into(),
            partitions: self.setting("PLAYHEAD_KAFKA_PARTITIONS")?.parse().unwrap(),
            member: "inspection".into(),
            options: Vec::new(),
        })
    }
}
