//! A group member that stays in its group however long its reader is busy.
//!
//! Kafka evicts a member that stops polling. So a thread polls all the time, and hands records to the reader
//! through a short queue. When that stays full, the thread pauses its partitions and polls on.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use async_trait::async_trait;
use bytes::Bytes;
use playhead_model::Topic;
use rdkafka::{
    ClientContext, Message, TopicPartitionList,
    consumer::{BaseConsumer, CommitMode, Consumer, ConsumerContext, Rebalance},
    error::{KafkaError, KafkaResult},
};
use tokio::{runtime::Handle, sync::mpsc};

use super::{KafkaSettings, blocking};
use crate::{Delivery, Error, Offset, Partition, Result, Subscription};

const QUEUE_LENGTH: usize = 8;
const POLL_WAIT: Duration = Duration::from_millis(100);
/// Pausing throws away what was fetched ahead, so a reader that is only a little slow is waited for.
const PATIENCE: Duration = Duration::from_secs(1);
/// An outage gives an error for every try to connect.
const WARNING_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Default)]
struct Membership {
    was_revoked: AtomicBool,
    partitions: Mutex<Option<Vec<Partition>>>,
}

impl Membership {
    fn partitions(&self) -> MutexGuard<'_, Option<Vec<Partition>>> {
        self.partitions.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ClientContext for Membership {}

impl ConsumerContext for Membership {
    fn post_rebalance(&self, consumer: &BaseConsumer<Self>, rebalance: &Rebalance<'_>) {
        *self.partitions() = match rebalance {
            Rebalance::Assign(partitions) => {
                // A partition stays paused across a rebalance.
                warn_of(consumer.resume(partitions));
                Some(partitions.elements().iter().map(|it| it.partition()).collect())
            }
            Rebalance::Revoke(_) | Rebalance::Error(_) => {
                self.was_revoked.store(true, Ordering::Relaxed);
                None
            }
        };
    }
}

pub(super) struct KafkaSubscription {
    consumer: Arc<BaseConsumer<Membership>>,
    topic_name: String,
    deliveries: mpsc::Receiver<Result<Delivery>>,
}

impl KafkaSubscription {
    pub(super) fn start(settings: &KafkaSettings, topic: Topic) -> Result<Self> {
        let membership = [
            ("group.instance.id", &*settings.member),
            ("partition.assignment.strategy", "range"),
            ("session.timeout.ms", "10000"),
            ("heartbeat.interval.ms", "1000"),
            ("max.poll.interval.ms", &settings.longest_join_ms()),
            ("enable.auto.offset.store", "false"),
            ("fetch.wait.max.ms", "100"),
        ];
        let consumer: BaseConsumer<_> =
            settings.consumer(topic, &membership).create_with_context(Membership::default())?;
        let topic_name = settings.topic_name(topic);
        consumer.subscribe(&[&topic_name])?;
        let consumer = Arc::new(consumer);
        let (sender, deliveries) = mpsc::channel(QUEUE_LENGTH);
        let poller = Poller {
            consumer: consumer.clone(),
            sender,
            unsent: VecDeque::new(),
            runtime: Handle::current(),
            warned_at: None,
        };
        std::thread::spawn(move || poller.run());
        Ok(Self { consumer, topic_name, deliveries })
    }
}

#[async_trait]
impl Subscription for KafkaSubscription {
    async fn next(&mut self) -> Result<Delivery> {
        self.deliveries.recv().await.unwrap_or(Err(Error::Stopped))
    }

    fn partitions(&self) -> Option<Vec<Partition>> {
        self.consumer.context().partitions().clone()
    }

    async fn commit(&mut self, offsets: &BTreeMap<Partition, Offset>) -> Result<()> {
        let mut list = TopicPartitionList::new();
        for (partition, offset) in offsets {
            list.add_partition_offset(&self.topic_name, *partition, rdkafka::Offset::Offset(*offset))?;
        }
        let consumer = self.consumer.clone();
        blocking(move || consumer.commit(&list, CommitMode::Sync)).await
    }
}

struct Poller {
    consumer: Arc<BaseConsumer<Membership>>,
    sender: mpsc::Sender<Result<Delivery>>,
    unsent: VecDeque<Result<Delivery>>,
    runtime: Handle,
    warned_at: Option<Instant>,
}

impl Poller {
    fn run(mut self) {
        let mut paused = false;
        while !self.sender.is_closed() {
            let reader_is_stuck = !self.hand_over();
            if reader_is_stuck || paused {
                let partitions = self.consumer.assignment();
                let change = if reader_is_stuck { BaseConsumer::pause } else { BaseConsumer::resume };
                warn_of(partitions.and_then(|partitions| change(&self.consumer, &partitions)));
                paused = reader_is_stuck;
            }
            self.poll(if paused { Duration::ZERO } else { POLL_WAIT });
        }
    }

    /// False if the reader made no room in time.
    fn hand_over(&mut self) -> bool {
        while let Some(delivery) = self.unsent.pop_front() {
            let room = self.runtime.block_on(async { tokio::time::timeout(PATIENCE, self.sender.reserve()).await });
            let Ok(Ok(room)) = room else {
                self.unsent.push_front(delivery);
                return false;
            };
            room.send(delivery);
        }
        true
    }

    fn poll(&mut self, wait: Duration) {
        let polled = self.consumer.poll(wait);
        if self.consumer.context().was_revoked.swap(false, Ordering::Relaxed) {
            self.unsent.clear();
            self.unsent.push_back(Ok(Delivery::Restart));
        }
        match polled {
            Some(Ok(message)) => self.unsent.push_back(Ok(Delivery::Record {
                partition: message.partition(),
                offset: message.offset(),
                bytes: Bytes::copy_from_slice(message.payload().unwrap_or_default()),
            })),
            Some(Err(error @ KafkaError::MessageConsumptionFatal(_))) => self.unsent.push_back(Err(error.into())),
            // The client recovers from any other error by itself.
            Some(Err(error)) if self.warned_at.is_none_or(|then| then.elapsed() > WARNING_INTERVAL) => {
                self.warned_at = Some(Instant::now());
                warn_of(Err(error));
            }
            Some(Err(_)) | None => {}
        }
    }
}

fn warn_of(outcome: KafkaResult<()>) {
    if let Err(error) = outcome {
        tracing::warn!(%error, "the Kafka consumer met an error, and goes on");
    }
}
