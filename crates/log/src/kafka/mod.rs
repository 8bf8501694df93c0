//! The log on Apache Kafka.

mod health;
mod lifecycle;
mod replay;
mod settings;
mod subscription;
mod topics;

use std::{
    collections::BTreeMap,
    ops::Range,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use async_trait::async_trait;
pub use health::TopicHealth;
use playhead_model::Topic;
use rdkafka::{
    TopicPartitionList,
    admin::AdminOptions,
    consumer::{BaseConsumer, Consumer},
    error::{KafkaError, KafkaResult},
    producer::{DeliveryFuture, FutureProducer, FutureRecord, Producer},
    types::RDKafkaErrorCode,
};
pub use settings::KafkaSettings;

use crate::{Error, Log, Offset, Partition, Progress, Records, Result, Sealed, SegmentFrames, Subscription};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);
const APPEND_TIMEOUT: Duration = Duration::from_secs(15);

pub struct KafkaLog {
    settings: KafkaSettings,
    producer: Mutex<FutureProducer>,
    /// They read each group's offsets, and never join it.
    observers: BTreeMap<Topic, Arc<BaseConsumer>>,
    has_lifecycle_topic: tokio::sync::OnceCell<()>,
}

impl KafkaLog {
    /// Creates the topics that are missing.
    pub async fn open(settings: KafkaSettings) -> Result<Self> {
        settings.reach().await?;
        let mut observers = BTreeMap::new();
        for topic in Topic::ALL {
            observers.insert(*topic, Arc::new(settings.consumer(*topic, &[]).create()?));
        }
        for topic in Topic::ALL {
            topics::create_if_missing(&settings, &observers[&Topic::Raw], settings.topic_name(*topic)).await?;
        }
        let log = Self {
            producer: Mutex::new(settings.producer()?),
            settings,
            observers,
            has_lifecycle_topic: Default::default(),
        };
        // Learn where the partitions are now, rather than during the first upload.
        for topic in Topic::ALL {
            let (producer, name) = (log.producer()?, log.settings.topic_name(*topic));
            blocking(move || producer.client().fetch_metadata(Some(&name), REQUEST_TIMEOUT).map(drop)).await?;
        }
        Ok(log)
    }

    /// Takes keys and payloads, and returns once all are durable.
    async fn send(&self, topic: &str, messages: impl Iterator<Item = (String, Vec<u8>)>) -> Result<()> {
        let (producer, mut deliveries) = (self.producer()?, Vec::new());
        // One at a time, so that a full queue cannot change their order.
        for (key, payload) in messages {
            deliveries.push(enqueue(&producer, FutureRecord::to(topic).key(&key).payload(&payload)).await?);
        }
        for delivery in deliveries {
            delivery.await.map_err(|_| Error::Stopped)?.map_err(|(error, _)| error)?;
        }
        Ok(())
    }

    /// An idempotent producer that has lost track of its sequence never recovers, so it is replaced.
    fn producer(&self) -> Result<FutureProducer> {
        let mut producer = self.producer.lock().unwrap_or_else(PoisonError::into_inner);
        if producer.client().fatal_error().is_some() {
            *producer = self.settings.producer()?;
        }
        Ok(producer.clone())
    }
}

#[async_trait]
impl Log for KafkaLog {
    async fn append(&self, sealed: &Sealed) -> Result<()> {
        let frames = sealed.frames.iter().map(|frame| (sealed.attempt.recording.to_string(), frame.encode()));
        self.send(&self.settings.topic_name(sealed.attempt.topic), frames).await
    }

    async fn append_segment(&self, SegmentFrames { session, encoded }: SegmentFrames) -> Result<()> {
        let frames = encoded.into_iter().map(|frame| (session.to_string(), frame));
        self.send(&self.settings.topic_name(Topic::Segments), frames).await
    }

    async fn subscribe(&self, topic: Topic) -> Result<Box<dyn Subscription>> {
        Ok(Box::new(subscription::KafkaSubscription::start(&self.settings, topic)?))
    }

    async fn progress(&self, topic: Topic) -> Result<BTreeMap<Partition, Progress>> {
        let (observer, name) = (self.observers[&topic].clone(), self.settings.topic_name(topic));
        blocking(move || {
            let mut partitions = TopicPartitionList::new();
            for partition in topics::partitions(&observer, &name)? {
                partitions.add_partition(&name, partition);
            }
            let mut progress = BTreeMap::new();
            for entry in observer.committed_offsets(partitions, REQUEST_TIMEOUT)?.elements() {
                entry.error()?;
                let (start, end) = observer.fetch_watermarks(&name, entry.partition(), REQUEST_TIMEOUT)?;
                // A consumer whose offset is out of range starts at the earliest record.
                let committed =
                    entry.offset().to_raw().filter(|offset| (start..=end).contains(offset)).unwrap_or(start);
                progress.insert(entry.partition(), Progress { start, committed, end });
            }
            Ok(progress)
        })
        .await
    }

    fn replay(&self, topic: Topic, partition: Partition, offsets: Range<Offset>) -> Records {
        replay::start(self.settings.clone(), topic, partition, offsets)
    }

    async fn trim(&self, topic: Topic, below: &BTreeMap<Partition, Offset>) -> Result<()> {
        let (name, mut ends) = (self.settings.topic_name(topic), TopicPartitionList::new());
        for (partition, Progress { start, committed, .. }) in self.progress(topic).await? {
            if let Some(offset) = below.get(&partition).map(|it| committed.min(*it)).filter(|it| *it > start) {
                ends.add_partition_offset(&name, partition, rdkafka::Offset::Offset(offset))?;
            }
        }
        if ends.count() == 0 {
            return Ok(());
        }
        let (admin, patience) = (self.settings.admin()?, Some(APPEND_TIMEOUT));
        let options = AdminOptions::new().request_timeout(patience).operation_timeout(patience);
        let deletion = admin.delete_records(&ends, &options);
        Ok(deletion.await?.elements().iter().try_for_each(|partition| partition.error())?)
    }

    async fn check(&self) -> Result<()> {
        let (observer, name) = (self.observers[&Topic::Raw].clone(), self.settings.topic_name(Topic::Raw));
        blocking(move || topics::partitions(&observer, &name).map(drop)).await
    }
}

async fn enqueue(
    producer: &FutureProducer,
    mut record: FutureRecord<'_, String, Vec<u8>>,
) -> KafkaResult<DeliveryFuture> {
    let deadline = tokio::time::Instant::now() + APPEND_TIMEOUT;
    loop {
        match producer.send_result(record) {
            Ok(delivery) => return Ok(delivery),
            Err((KafkaError::MessageProduction(RDKafkaErrorCode::QueueFull), unsent))
                if tokio::time::Instant::now() < deadline =>
            {
                record = unsent;
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
            Err((error, _)) => return Err(error),
        }
    }
}

async fn blocking<T: Send + 'static>(call: impl FnOnce() -> KafkaResult<T> + Send + 'static) -> Result<T> {
    Ok(tokio::task::spawn_blocking(call).await.map_err(|_| Error::Stopped)??)
}
