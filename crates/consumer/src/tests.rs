//! A consumer on the embedded back ends, with a stage that only commits.

use std::{
    sync::atomic::{AtomicBool, AtomicUsize, Ordering},
    time::Duration,
};

use playhead_catalog::{ATTEMPT_DEADLINE, Catalog, Location, ThreadRow, Upload};
use playhead_keys::MasterKeys;
use playhead_log::{EmbeddedLog, Payload};
use playhead_model::{
    Actor, CaptureMode, Clock, Json, KeyId, Origin, Projects, Recording, RecordingId, State, json,
    limits::RecordingLimits,
};
use playhead_redact::Engine;
use rand::{Rng, SeedableRng, distr::Alphanumeric, rngs::StdRng};
use tempfile::TempDir;

use super::*;

struct Rig {
    consumer: Consumer,
    catalog: Catalog,
    thread: ThreadRow,
    outages_left: AtomicUsize,
    is_corrupt: AtomicBool,
    is_newer: AtomicBool,
    processed: AtomicUsize,
    folder: TempDir,
}

#[async_trait]
impl Stage for Rig {
    async fn process(&self, sealed: Sealed, key: DataKey) -> Result<(), Failure> {
        if self.outages_left.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |left| left.checked_sub(1)).is_ok() {
            return Err(Failure::outage("a back end is down"));
        }
        if self.is_corrupt.swap(false, Ordering::SeqCst) {
            return Err(playhead_catalog::Error::Corrupt("a page is damaged".into()).into());
        }
        if self.is_newer.swap(false, Ordering::SeqCst) {
            return Err(Unreadable::Newer.into());
        }
        sealed.open_raw(&key)?;
        let catalog = &self.catalog;
        let (clean, _) =
            catalog.pipeline().begin_attempt(Topic::Clean, sealed.attempt.project, sealed.attempt.recording).await?;
        self.processed.fetch_add(1, Ordering::SeqCst);
        Ok(catalog.pipeline().commit_sanitized(&sealed.attempt, &clean, &Default::default(), None).await.map(drop)?)
    }
}

impl Rig {
    /// Starts the consumer, with no memory for frames that wait: each is spilled.
    async fn start() -> Arc<Self> {
        let folder = tempfile::tempdir().unwrap();
        let keys = MasterKeys::parse(&MasterKeys::generate_file()).unwrap();
        let catalog =
            Catalog::open(&Location::Sqlite(folder.path().join("catalog")), keys, Clock::default()).await.unwrap();
        let project = catalog.projects().create("shop", &[], CaptureMode::Any).await.unwrap();
        let (content, actor) =
            (json::parse(br#"{"body":"a","context":{}}"#).unwrap(), Actor { id: KeyId::generate(), name: "a".into() });
        let idempotency = catalog.hashes().idempotency(actor.id, "thread", "", catalog.hashes().hasher("").digest());
        let content = Engine::default().sanitize_thread(&content).unwrap();
        let origin = Origin::of("https://shop.test").unwrap();
        let thread = catalog
            .threads()
            .create(&project, &origin, &content, &actor, &idempotency, &Default::default())
            .await
            .unwrap();
        let log = Arc::new(EmbeddedLog::open(&folder.path().join("log")).await.unwrap());
        let (working_memory, waiting_memory, spill_folder) = (Budget::new(1), Budget::new(1), folder.path().into());
        let (pipeline, recordings) = (catalog.pipeline(), catalog.recordings());
        let consumer = Consumer {
            topic: Topic::Raw,
            log,
            pipeline,
            recordings,
            working_memory,
            waiting_memory,
            spill_folder,
            health: Health::default(),
        };
        let rig = Arc::new(Self {
            consumer,
            catalog,
            thread,
            outages_left: 0.into(),
            is_corrupt: false.into(),
            processed: 0.into(),
            is_newer: false.into(),
            folder,
        });
        tokio::spawn(rig.consumer.clone().run(rig.clone(), CancellationToken::new()));
        rig
    }

    /// An attempt of three frames, and what commits it.
    async fn begin(&self) -> (Sealed, Upload) {
        let text = r#"{"schemaVersion":1,"id":"0b0e7a52-6c1d-4a55-9d47-3d1f0f6a8e11","startedAt":"2026-12-01T10:00:00Z",
            "durationMs":0,"mode":"session","url":"https://shop.test/","environment":0,"coverage":[],"events":[],
            "privacy":{"maskText":false,"maskInputs":false,"networkBodies":true}}"#;
        let noise: String =
            StdRng::seed_from_u64(1).sample_iter(Alphanumeric).take(1_600_000).map(char::from).collect();
        let recording = Recording {
            environment: Json::of(&noise),
            ..Recording::parse(&text.into(), RecordingLimits::UPLOAD).unwrap()
        };
        let (catalog, id, actor) = (&self.catalog, RecordingId::generate(), self.thread.author.clone());
        let (attempt, key) = catalog.pipeline().begin_attempt(Topic::Raw, self.thread.project_id, id).await.unwrap();
        let upload = Upload {
            thread: self.thread.id,
            revision: None,
            idempotency: catalog.hashes().idempotency(
                actor.id,
                "upload",
                &id.to_string(),
                catalog.hashes().hasher("").digest(),
            ),
            actor,
            recording: id,
            origin: recording.outline.origin().unwrap(),
            outline: Engine::default().sanitize_outline(&recording.outline).unwrap(),
            event_count: 0,
            payload_bytes: 0,
            content: catalog.hashes().hasher("").digest(),
            subject: None,
            is_import: false,
        };
        (Payload::raw(&recording).seal(attempt, key), upload)
    }

    async fn append(&self, sealed: &Sealed, frames: &[usize]) {
        let frames = frames.iter().map(|index| sealed.frames[*index].clone()).collect();
        self.consumer.log.append(&Sealed { attempt: sealed.attempt, frames }).await.unwrap();
    }

    /// Commits the attempt, and gives the state in which the consumer leaves it.
    async fn outcome(&self, (sealed, upload): &(Sealed, Upload)) -> (State, Option<Rejection>) {
        self.catalog.pipeline().commit_upload(upload, &sealed.attempt).await.unwrap();
        let row = async || self.catalog.recordings().get(upload.recording, &Projects::All).await.unwrap();
        until(async || row().await.state != State::Pending).await;
        (row().await.state, row().await.rejection)
    }

    async fn has_committed_all(&self) -> bool {
        self.consumer.log.progress(Topic::Raw).await.unwrap().values().all(|lane| lane.committed == lane.end)
    }
}

async fn until(holds: impl AsyncFn() -> bool) {
    let wait = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(50), wait).await.expect("it never came about");
}

const DONE: (State, Option<Rejection>) = (State::Sanitized, None);

#[tokio::test]
async fn interleaved_and_repeated_frames_are_processed_once() {
    let rig = Rig::start().await;
    let (first, second) = (rig.begin().await, rig.begin().await);
    for frames in [&[0][..], &[0, 1], &[1, 2]] {
        rig.append(&first.0, frames).await;
        rig.append(&second.0, frames).await;
    }
    assert_eq!((rig.outcome(&first).await, rig.outcome(&second).await), (DONE, DONE));
    rig.append(&first.0, &[0, 1, 2]).await;
    until(async || rig.has_committed_all().await).await;
    assert_eq!(rig.processed.load(Ordering::SeqCst), 2);
}

#[tokio::test]
async fn a_writer_that_died_holds_the_offset_until_its_deadline_and_blocks_nothing() {
    let rig = Rig::start().await;
    let (cut_short, uncommitted, next) = (rig.begin().await, rig.begin().await, rig.begin().await);
    rig.append(&cut_short.0, &[0]).await;
    rig.append(&uncommitted.0, &[0, 1, 2]).await;
    rig.append(&next.0, &[0, 1, 2]).await;
    assert_eq!(rig.outcome(&next).await, DONE);
    let committed = async || rig.consumer.log.progress(Topic::Raw).await.unwrap()[&0].committed;
    until(async || committed().await > 0).await;
    assert_eq!(committed().await, 1, "the first frame is at 1");
    rig.catalog.clock().advance(ATTEMPT_DEADLINE);
    until(async || rig.has_committed_all().await).await;
    assert!(rig.catalog.pipeline().commit_upload(&uncommitted.1, &uncommitted.0.attempt).await.is_err());
}

#[tokio::test]
async fn a_recording_whose_frames_are_gone_or_damaged_is_rejected() {
    let rig = Rig::start().await;
    let (absent, partial, mut damaged) = (rig.begin().await, rig.begin().await, rig.begin().await);
    damaged.0.frames[1].sealed = damaged.0.frames[0].sealed.clone();
    rig.append(&partial.0, &[0, 2]).await;
    rig.append(&damaged.0, &[0, 1, 2]).await;
    let rejected = |reason| (State::Rejected, Some(reason));
    assert_eq!(
        tokio::join!(rig.outcome(&absent), rig.outcome(&partial), rig.outcome(&damaged)),
        (rejected(Rejection::LogLost), rejected(Rejection::LogLost), rejected(Rejection::Unreadable))
    );
    assert!(rig.has_committed_all().await);
}

#[tokio::test]
async fn an_outage_or_a_record_that_is_no_frame_rejects_nothing() {
    let rig = Rig::start().await;
    rig.outages_left.store(3, Ordering::SeqCst);
    let upload = rig.begin().await;
    let mut nonsense = upload.0.clone();
    nonsense.frames[0].count = 0;
    rig.append(&nonsense, &[0]).await;
    rig.append(&upload.0, &[0, 1, 2]).await;
    assert_eq!((rig.outcome(&upload).await, rig.outages_left.load(Ordering::SeqCst)), (DONE, 0));
}

#[tokio::test]
async fn corruption_is_not_retried_and_rejects_and_skips_nothing() {
    let rig = Rig::start().await;
    rig.is_corrupt.store(true, Ordering::SeqCst);
    let (met_it, upload) = rig.begin().await;
    rig.append(&met_it, &[0, 1, 2]).await;
    rig.catalog.pipeline().commit_upload(&upload, &met_it.attempt).await.unwrap();
    until(async || !rig.is_corrupt.load(Ordering::SeqCst)).await;

    // A retry would have succeeded long before this one has been through three outages.
    rig.outages_left.store(3, Ordering::SeqCst);
    let next = rig.begin().await;
    rig.append(&next.0, &[0, 1, 2]).await;
    assert_eq!(rig.outcome(&next).await, DONE);
    assert_eq!(rig.catalog.recordings().get(upload.recording, &Projects::All).await.unwrap().state, State::Pending);
    assert!(!rig.has_committed_all().await);
}

#[tokio::test]
async fn what_a_newer_version_wrote_holds_the_offset_is_not_rejected_and_blocks_nothing() {
    let rig = Rig::start().await;
    let (of_newer_frames, of_newer_payload, next) = (rig.begin().await, rig.begin().await, rig.begin().await);
    let unknown_schema = "INSERT INTO frames (topic, bytes) VALUES ('raw', x'c3010102030405060708090a')";
    playhead_sqlite::rusqlite::Connection::open(rig.folder.path().join("log"))
        .unwrap()
        .execute(unknown_schema, [])
        .unwrap();
    rig.is_newer.store(true, Ordering::SeqCst);
    rig.append(&of_newer_payload.0, &[0, 1, 2]).await;
    let pipeline = rig.catalog.pipeline();
    for (sealed, upload) in [&of_newer_frames, &of_newer_payload] {
        pipeline.commit_upload(upload, &sealed.attempt).await.unwrap();
    }
    until(async || !rig.is_newer.load(Ordering::SeqCst)).await;
    rig.append(&next.0, &[0, 1, 2]).await;
    assert_eq!(rig.outcome(&next).await, DONE);

    // Long enough for a loss to be found.
    tokio::time::sleep(Duration::from_secs(5)).await;
    assert_eq!(pipeline.awaited_attempts(Topic::Raw, 10).await.unwrap().len(), 2);
    assert_eq!(rig.consumer.log.progress(Topic::Raw).await.unwrap()[&0].committed, 1);
    // Once nobody can own them, they are passed as any foreign record is.
    for (sealed, _) in [&of_newer_frames, &of_newer_payload] {
        pipeline.reject(&sealed.attempt, Rejection::SanitizerFailed).await.unwrap();
    }
    until(async || rig.has_committed_all().await).await;
}
