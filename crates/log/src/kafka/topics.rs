//! Makes the topics on first start.

use std::{sync::Arc, time::Duration};

use rdkafka::{
    admin::{AdminOptions, NewTopic, ResourceSpecifier, TopicReplication},
    consumer::{BaseConsumer, Consumer},
    error::{KafkaError, KafkaResult},
    types::RDKafkaErrorCode,
};

use super::{KafkaSettings, REQUEST_TIMEOUT, blocking};
use crate::{Error, Partition, Result};

const CREATION_TIMEOUT: Duration = Duration::from_secs(30);
const MOST_REPLICAS: usize = 3;

/// A topic that exists is left as it is, so an operator can make them beforehand and withhold the right to.
pub(super) async fn create_if_missing(
    settings: &KafkaSettings,
    observer: &Arc<BaseConsumer>,
    name: String,
) -> Result<()> {
    let (client, wanted) = (observer.clone(), name.clone());
    let (brokers, exists) = blocking(move || {
        let metadata = client.fetch_metadata(Some(&wanted), REQUEST_TIMEOUT)?;
        let brokers: Vec<_> = metadata.brokers().iter().map(|broker| broker.id()).collect();
        Ok((brokers, metadata.topics().iter().any(|topic| !topic.partitions().is_empty())))
    })
    .await?;
    if !exists {
        let replicas = match settings.replicas {
            Some(replicas) => replicas,
            None => brokers_meant(settings, &brokers).await?.clamp(1, MOST_REPLICAS) as i32,
        };
        create(settings, &name, replicas).await?;
        wait_until_led(observer.clone(), name).await?;
    }
    Ok(())
}

/// Metadata lists only the brokers that are up. The replicas of Kafka's own topic tell how many there should be, where
/// this client may see that setting.
async fn brokers_meant(settings: &KafkaSettings, up: &[i32]) -> Result<usize> {
    let Some(broker) = up.first() else { return Ok(0) };
    let admin = settings.admin()?;
    let options = AdminOptions::new().request_timeout(Some(REQUEST_TIMEOUT));
    let described = admin.describe_configs([&ResourceSpecifier::Broker(*broker)], &options).await?;
    let stated = described.iter().flatten().find_map(|it| it.get("offsets.topic.replication.factor")?.value.as_ref());
    Ok(stated.and_then(|factor| factor.parse().ok()).unwrap_or(0).max(up.len()))
}

async fn create(settings: &KafkaSettings, name: &str, replicas: i32) -> Result<()> {
    let topic = NewTopic::new(name, settings.partitions, TopicReplication::Fixed(replicas))
        // Kafka must not expire what is unread.
        .set("retention.ms", "-1")
        .set("retention.bytes", "-1")
        .set("cleanup.policy", "delete")
        .set("min.insync.replicas", if replicas > 1 { "2" } else { "1" });
    let admin = settings.admin()?;
    let options = AdminOptions::new().request_timeout(Some(CREATION_TIMEOUT)).operation_timeout(Some(CREATION_TIMEOUT));
    for outcome in admin.create_topics([&topic], &options).await? {
        match outcome {
            Ok(_) | Err((_, RDKafkaErrorCode::TopicAlreadyExists)) => {}
            Err((topic, RDKafkaErrorCode::InvalidReplicationFactor)) => {
                return Err(Error::TooFewBrokers { topic, replicas });
            }
            Err((topic, cause)) => return Err(Error::Topic { topic, cause }),
        }
    }
    Ok(())
}

/// Brokers learn of a new topic a moment after the controller has made it.
async fn wait_until_led(observer: Arc<BaseConsumer>, name: String) -> Result<()> {
    blocking(move || {
        let deadline = std::time::Instant::now() + CREATION_TIMEOUT;
        loop {
            let answer = |partition| observer.fetch_watermarks(&name, partition, REQUEST_TIMEOUT).map(drop);
            match partitions(&observer, &name).and_then(|all| all.into_iter().try_for_each(answer)) {
                Err(_) if std::time::Instant::now() < deadline => std::thread::sleep(Duration::from_millis(50)),
                outcome => return outcome,
            }
        }
    })
    .await
}

pub(super) fn partitions(observer: &BaseConsumer, name: &str) -> KafkaResult<Vec<Partition>> {
    // The client's events must be taken, or they pile up.
    while observer.poll(Duration::ZERO).is_some() {}
    let metadata = observer.fetch_metadata(Some(name), REQUEST_TIMEOUT)?;
    let partitions: Vec<_> = metadata.topics().iter().flat_map(|topic| topic.partitions()).map(|it| it.id()).collect();
    if partitions.is_empty() {
        return Err(KafkaError::MetadataFetch(RDKafkaErrorCode::UnknownTopicOrPartition));
    }
    Ok(partitions)
}
