//! The guarantees of [`Log`], tested once and run on both back ends.

use std::{collections::BTreeMap, time::Duration};

use futures::TryStreamExt;
use playhead_model::{AttemptId, Topic};
use tempfile::TempDir;

use super::{KEY, attempt, recording, seal};
use crate::*;

enum BackEnd {
    Embedded(TempDir),
    Kafka(KafkaSettings),
}

impl BackEnd {
    fn embedded() -> Self {
        Self::Embedded(tempfile::tempdir().unwrap())
    }

    fn kafka() -> Self {
        let brokers = std::env::var("PLAYHEAD_KAFKA_BROKERS").expect("Kafka is needed: run the tests with ./test");
        let prefix = format!("test-{}", AttemptId::generate());
        Self::Kafka(KafkaSettings {
            replicas: None,
            brokers,
            prefix,
            partitions: 3,
            member: "first".into(),
            options: Vec::new(),
        })
    }

    async fn open(&self) -> Box<dyn Log> {
        match self {
            Self::Embedded(folder) => Box::new(EmbeddedLog::open(&folder.path().join("log.sqlite")).await.unwrap()),
            Self::Kafka(settings) => Box::new(KafkaLog::open(settings.clone()).await.unwrap()),
        }
    }
}

async fn next_delivery(subscription: &mut dyn Subscription) -> Delivery {
    tokio::time::timeout(Duration::from_secs(60), subscription.next()).await.expect("nothing came").unwrap()
}

async fn next_frame(subscription: &mut dyn Subscription) -> (Partition, Offset, Frame) {
    loop {
        if let Delivery::Record { partition, offset, bytes } = next_delivery(subscription).await {
            return (partition, offset, Frame::decode(Topic::Raw, &bytes).unwrap());
        }
    }
}

async fn concurrent_appends_arrive_whole_and_in_order(back_end: BackEnd) {
    let log = back_end.open().await;
    let recordings: Vec<_> = [10, 6 << 20, 2 << 20, 10, 3 << 20].map(recording).into();
    let sent: Vec<_> = recordings.iter().map(seal).collect();
    futures::future::try_join_all(sent.iter().map(|sealed| log.append(sealed))).await.unwrap();

    let mut subscription = log.subscribe(Topic::Raw).await.unwrap();
    let mut received = BTreeMap::<_, Vec<_>>::new();
    for _ in sent.iter().flat_map(|sealed| &sealed.frames) {
        let (partition, _, frame) = next_frame(&mut *subscription).await;
        received.entry((frame.attempt.id, partition)).or_default().push(frame);
    }
    assert_eq!(received.len(), sent.len());
    for frames in received.into_values() {
        let opened = Sealed { attempt: frames[0].attempt, frames }.open_raw(&KEY).unwrap();
        assert!(recordings.contains(&opened));
    }
}

async fn delivery_resumes_at_the_committed_offset(back_end: BackEnd) {
    let (log, recording) = (back_end.open().await, recording(10));
    let sent: Vec<_> = (0..3).map(|_| seal(&recording)).collect();
    let mut subscription = log.subscribe(Topic::Raw).await.unwrap();
    let mut positions = Vec::new();
    for sealed in &sent {
        log.append(sealed).await.unwrap();
        positions.push(next_frame(&mut *subscription).await);
    }
    let (partition, second, _) = positions[1];
    subscription.commit(&BTreeMap::from([(partition, second)])).await.unwrap();
    drop((subscription, log));

    let log = back_end.open().await;
    assert_eq!(
        log.progress(Topic::Raw).await.unwrap()[&partition],
        Progress { start: positions[0].1, committed: second, end: positions[2].1 + 1 }
    );
    let mut subscription = log.subscribe(Topic::Raw).await.unwrap();
    for sealed in &sent[1..] {
        assert_eq!(next_frame(&mut *subscription).await.2.attempt, sealed.attempt);
    }
}

async fn a_replay_gives_its_offsets_and_commits_nothing(back_end: BackEnd) {
    let (log, recording) = (back_end.open().await, recording(10));
    let sent: Vec<_> = (0..40).map(|_| seal(&recording)).collect();
    for sealed in &sent {
        log.append(sealed).await.unwrap();
    }
    let before = log.progress(Topic::Raw).await.unwrap();
    let (partition, Progress { end, .. }) = before.iter().max_by_key(|(_, progress)| progress.end).unwrap();
    for (offsets, wanted) in [(0..*end, &sent[..]), (end - 3..end - 1, &sent[37..39]), (end - 1..end + 9, &sent[39..])]
    {
        let records: Vec<_> = log.replay(Topic::Raw, *partition, offsets).try_collect().await.unwrap();
        let attempts = records.iter().map(|(_, bytes)| Frame::decode(Topic::Raw, bytes).unwrap().attempt);
        assert!(attempts.eq(wanted.iter().map(|sealed| sealed.attempt)));
    }
    assert_eq!(log.progress(Topic::Raw).await.unwrap(), before);
}

async fn trimming_takes_only_what_was_consumed_and_keeps_the_offsets(back_end: BackEnd) {
    let (log, recording) = (back_end.open().await, recording(10));
    let sent: Vec<_> = (0..5).map(|_| seal(&recording)).collect();
    for sealed in &sent {
        log.append(sealed).await.unwrap();
    }
    let progress = async || log.progress(Topic::Raw).await.unwrap().into_iter().max_by_key(|(_, it)| it.end).unwrap();
    let (partition, Progress { end, .. }) = progress().await;
    let mut subscription = log.subscribe(Topic::Raw).await.unwrap();
    next_frame(&mut *subscription).await;
    for (committed, below, kept) in [(end - 4, end, 4), (end, end - 2, 2), (end, end - 4, 2), (end, end, 0)] {
        subscription.commit(&BTreeMap::from([(partition, committed)])).await.unwrap();
        log.trim(Topic::Raw, &BTreeMap::from([(partition, below)])).await.unwrap();
        let (_, held) = progress().await;
        let records: Vec<_> = log.replay(Topic::Raw, partition, held.start..end).try_collect().await.unwrap();
        let attempts = records.iter().map(|(_, bytes)| Frame::decode(Topic::Raw, bytes).unwrap().attempt);
        assert!(attempts.eq(sent[5 - kept..].iter().map(|sealed| sealed.attempt)) && held.end == end, "{held:?}");
    }
    drop(subscription);
    log.append(&sent[0]).await.unwrap();
    assert_eq!(next_frame(&mut *log.subscribe(Topic::Raw).await.unwrap()).await.1, end);
}

async fn topics_are_apart(back_end: BackEnd) {
    let (log, recording) = (back_end.open().await, recording(10));
    log.check().await.unwrap();
    log.append(&seal(&recording)).await.unwrap();
    assert!(log.progress(Topic::Clean).await.unwrap().values().all(|progress| progress.committed == progress.end));
    let clean = attempt(Topic::Clean, &recording);
    let sanitized = playhead_redact::Engine::default().sanitize(recording).unwrap();
    log.append(&Payload::clean(&sanitized).seal(clean, KEY)).await.unwrap();
    assert_eq!(next_frame(&mut *log.subscribe(Topic::Clean).await.unwrap()).await.2.attempt.id, clean.id);
}

async fn a_slow_or_impatient_reader_misses_nothing(back_end: BackEnd) {
    let (log, recording) = (back_end.open().await, recording(10));
    let sent: Vec<_> = (0..60).map(|_| seal(&recording)).collect();
    for sealed in &sent {
        log.append(sealed).await.unwrap();
    }
    let mut subscription = log.subscribe(Topic::Raw).await.unwrap();
    for (index, sealed) in sent.iter().enumerate() {
        if index == 1 {
            // Long enough for the Kafka subscription to pause its partitions.
            tokio::time::sleep(Duration::from_millis(2500)).await;
        }
        let at_once = futures::FutureExt::now_or_never(next_frame(&mut *subscription));
        let (_, _, frame) = match at_once {
            Some(delivered) => delivered,
            None => next_frame(&mut *subscription).await,
        };
        assert_eq!(frame.attempt, sealed.attempt, "record {index}");
    }
}

macro_rules! on_both_back_ends {
    ($($test:ident),+ $(,)?) => {
        mod embedded {
            $(#[tokio::test(flavor = "multi_thread")] async fn $test() { super::$test(super::BackEnd::embedded()).await })+
        }
        mod kafka {
            $(#[tokio::test(flavor = "multi_thread")] async fn $test() { super::$test(super::BackEnd::kafka()).await })+
        }
    };
}

on_both_back_ends!(
    concurrent_appends_arrive_whole_and_in_order,
    delivery_resumes_at_the_committed_offset,
    a_replay_gives_its_offsets_and_commits_nothing,
    trimming_takes_only_what_was_consumed_and_keeps_the_offsets,
    topics_are_apart,
    a_slow_or_impatient_reader_misses_nothing,
);

#[tokio::test(flavor = "multi_thread")]
async fn a_kafka_member_restarts_when_another_joins() {
    let BackEnd::Kafka(settings) = BackEnd::kafka() else { unreachable!() };
    let log = KafkaLog::open(settings.clone()).await.unwrap();
    log.append(&seal(&recording(10))).await.unwrap();
    let mut first = log.subscribe(Topic::Raw).await.unwrap();
    let (_, _, uncommitted) = next_frame(&mut *first).await;

    let other = KafkaLog::open(KafkaSettings { member: "second".into(), ..settings }).await.unwrap();
    let mut second = other.subscribe(Topic::Raw).await.unwrap();
    assert_eq!(next_delivery(&mut *first).await, Delivery::Restart);
    let (_, _, again) = tokio::select! {
        delivered = next_frame(&mut *first) => delivered,
        delivered = next_frame(&mut *second) => delivered,
    };
    assert_eq!(again.attempt, uncommitted.attempt);
}

#[tokio::test]
async fn a_newer_embedded_log_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log.sqlite");
    playhead_sqlite::rusqlite::Connection::open(&path).unwrap().execute_batch("PRAGMA user_version = 2").unwrap();
    assert!(matches!(EmbeddedLog::open(&path).await, Err(Error::TooNew(2))));
}
