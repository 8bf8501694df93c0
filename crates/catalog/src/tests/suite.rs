use std::{fmt::Debug, time::Duration};

use futures::future::join_all;
use playhead_keys::MasterKeys;
use playhead_model::{
    Attempt, CaptureMode, Grant, Origin, Projects, RecordingId, Rejection, Role, State, Topic, limits,
};

use super::fixture::{Fixture, origin, written};
use crate::{db::sql, *};

const ALL: &Projects = &Projects::All;

fn refusal<T: Debug>(result: Result<T>) -> Refusal {
    match result {
        Err(Error::Refused(refusal)) => refusal,
        other => panic!("not a refusal: {other:?}"),
    }
}

async fn states(fixture: &Fixture, recording: RecordingId) -> Vec<State> {
    fixture.catalog.recordings().history(recording).await.unwrap().iter().map(|entry| entry.state).collect()
}

async fn has_key(fixture: &Fixture, attempt: &Attempt) -> bool {
    let query = sql!("SELECT 1 FROM attempts WHERE id = $1", attempt.id);
    query.optional(fixture.catalog.db.reader(), |_| Ok(())).await.unwrap().is_some()
}

pub(super) async fn reopening_keeps_everything_and_needs_the_same_master_keys(fixture: Fixture) {
    let (raw, thread) = (fixture.pending().await, fixture.thread().await);
    let again = fixture.reopen(&fixture.key_file).await.unwrap();
    assert_eq!(
        again.pipeline().attempt_status(&raw).await.unwrap(),
        fixture.catalog.pipeline().attempt_status(&raw).await.unwrap()
    );
    assert_eq!(again.threads().get(thread.id, ALL).await.unwrap(), thread);
    assert_eq!(again.hashes().hasher("a").digest(), fixture.catalog.hashes().hasher("a").digest());
    assert!(matches!(fixture.reopen(&MasterKeys::generate_file()).await, Err(Error::UnknownMasterKeys)));
}

pub(super) async fn a_newer_catalog_is_refused(fixture: Fixture) {
    let insert = sql!(
        "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
         SELECT 999, description, success, checksum, 0 FROM _sqlx_migrations WHERE version = 1"
    );
    insert.execute(fixture.catalog.db.writer()).await.unwrap();
    assert!(matches!(fixture.reopen(&fixture.key_file).await, Err(Error::TooNew(999))));
}

pub(super) async fn project_names_are_unique_and_projects_are_private(fixture: Fixture) {
    let catalog = &fixture.catalog;
    assert_eq!(refusal(catalog.projects().create("shop", &[], CaptureMode::Any).await), Refusal::NameTaken);
    let other = catalog.projects().create("it's other", &[], CaptureMode::Any).await.unwrap();
    let only_other = &Projects::Only(vec![other.id]);
    assert_eq!(catalog.projects().list(ALL).await.unwrap(), [fixture.project.clone(), other.clone()]);
    assert_eq!(catalog.projects().list(only_other).await.unwrap(), [other]);
    assert_eq!(catalog.projects().list(&Projects::Only(vec![])).await.unwrap(), []);
    let (thread, raw) = (fixture.thread().await, fixture.pending().await);
    assert_eq!(refusal(catalog.projects().get(fixture.project.id, only_other).await), Refusal::NotFound("project"));
    assert_eq!(refusal(catalog.threads().get(thread.id, only_other).await), Refusal::NotFound("thread"));
    assert_eq!(refusal(catalog.recordings().get(raw.recording, only_other).await), Refusal::NotFound("recording"));
}

pub(super) async fn keys_expire_and_stay_revoked(fixture: Fixture) {
    let (catalog, hour) = (&fixture.catalog, Duration::from_secs(3600));
    let key =
        |expires_at| NewKey { name: "k".into(), grant: Grant::Role(Role::Admin), projects: Projects::All, expires_at };
    let act = &Act::of_operator("test");
    let brief = catalog.access().add_key("brief", key(Some(catalog.clock().now().after(hour))), act).await.unwrap();
    let lasting = catalog.access().add_key("lasting", key(None), act).await.unwrap().unwrap();
    assert_eq!(catalog.access().authenticate(b"brief").await.unwrap(), brief);
    assert_eq!(catalog.access().authenticate(b"unknown").await.unwrap(), None);
    catalog.clock().advance(hour);
    assert_eq!(catalog.access().authenticate(b"brief").await.unwrap(), None);
    assert!(catalog.access().authenticate(b"lasting").await.unwrap().is_some());
    // The other administrator has expired.
    assert_eq!(refusal(catalog.access().revoke_key(lasting.id, false, act).await), Refusal::LastAdministrator);
    catalog.access().revoke_key(lasting.id, true, act).await.unwrap();
    assert_eq!(catalog.access().add_key("lasting", key(None), act).await.unwrap(), None);
    assert_eq!(catalog.access().authenticate(b"lasting").await.unwrap(), None);
    assert_eq!(catalog.access().keys(ALL).await.unwrap().len(), 2);
    assert_eq!(catalog.access().keys(&Projects::Only(vec![fixture.project.id])).await.unwrap(), []);
}

pub(super) async fn a_thread_is_made_once_for_each_idempotency_key(fixture: Fixture) {
    let (origin, same) = (origin(), fixture.idempotency("key", "input"));
    let foreign = Origin::of("https://other.test").unwrap();
    assert_eq!(
        refusal(fixture.thread_with(&foreign, &fixture.idempotency("key", "refused")).await),
        Refusal::OriginNotAllowed
    );
    let threads = join_all((0..8).map(|_| fixture.thread_with(&origin, &same))).await;
    assert!(threads.iter().all(|thread| thread.as_ref().unwrap() == threads[0].as_ref().unwrap()));
    assert_eq!(
        refusal(fixture.thread_with(&origin, &fixture.idempotency("key", "other")).await),
        Refusal::IdempotencyConflict
    );
}

pub(super) async fn an_upload_is_invisible_until_it_commits(fixture: Fixture) {
    let catalog = &fixture.catalog;
    let upload = fixture.upload(&fixture.thread().await);
    assert!(matches!(catalog.pipeline().admit_upload(&upload).await.unwrap(), Admission::New));
    let (attempt, key) =
        catalog.pipeline().begin_attempt(Topic::Raw, fixture.project.id, upload.recording).await.unwrap();
    assert_eq!(catalog.pipeline().attempt_status(&attempt).await.unwrap(), AttemptStatus::Writing);
    assert_eq!(refusal(catalog.recordings().get(upload.recording, ALL).await), Refusal::NotFound("recording"));
    let accepted = catalog.pipeline().commit_upload(&upload, &attempt).await.unwrap();
    assert_eq!((accepted.recording.state, accepted.thread.revision), (State::Pending, 2));
    catalog.pipeline().abandon_attempt(&attempt).await.unwrap();
    assert_eq!(catalog.pipeline().attempt_status(&attempt).await.unwrap(), AttemptStatus::Ready(key));
    assert_eq!(catalog.pipeline().awaited_attempts(Topic::Raw, 10).await.unwrap(), [attempt]);
    assert!(matches!(catalog.pipeline().admit_upload(&upload).await.unwrap(), Admission::Retry(_)));
}

pub(super) async fn racing_retries_of_an_upload_count_once(fixture: Fixture) {
    let upload = Upload { revision: Some(1), ..fixture.upload(&fixture.thread().await) };
    let replies = join_all((0..8).map(|_| fixture.commit(&upload))).await;
    assert!(replies.iter().all(|reply| reply.as_ref().unwrap().thread.revision == 2));
    assert_eq!(states(&fixture, upload.recording).await, [State::Pending]);
}

pub(super) async fn racing_uploads_cannot_share_a_revision_or_an_id(fixture: Fixture) {
    let thread = fixture.thread().await;
    let same_revision: Vec<_> = (0..8).map(|_| Upload { revision: Some(1), ..fixture.upload(&thread) }).collect();
    let (recording, mut same_id) = (RecordingId::generate(), Vec::new());
    for _ in 0..8 {
        same_id.push(Upload { recording, ..fixture.upload(&fixture.thread().await) });
    }
    for uploads in [same_revision, same_id] {
        let replies = join_all(uploads.iter().map(|upload| fixture.commit(upload))).await;
        let refusals: Vec<_> = replies.into_iter().filter(Result::is_err).map(refusal).collect();
        assert_eq!(refusals.len(), 7);
        assert!(
            refusals
                .iter()
                .all(|it| matches!(it, Refusal::StaleRevision { current: 2 } | Refusal::RecordingExists { .. }))
        );
    }
    assert_eq!(fixture.catalog.threads().get(thread.id, ALL).await.unwrap().revision, 2);
}

pub(super) async fn uploads_follow_the_rules_of_their_thread(fixture: Fixture) {
    let thread = fixture.thread().await;
    let first = fixture.commit(&fixture.upload(&thread)).await.unwrap().recording.id;
    let other_content = fixture.catalog.hashes().hasher("other").digest();
    for (upload, wanted) in [
        (Upload { origin: Origin::of("http://shop.test").unwrap(), ..fixture.upload(&thread) }, Refusal::OriginDiffers),
        (
            Upload { recording: first, ..fixture.upload(&thread) },
            Refusal::RecordingExists { twin_thread: Some(thread.id) },
        ),
        (
            Upload { recording: first, content: other_content, ..fixture.upload(&thread) },
            Refusal::RecordingExists { twin_thread: None },
        ),
    ] {
        assert_eq!(refusal(fixture.catalog.pipeline().admit_upload(&upload).await), wanted);
        assert_eq!(refusal(fixture.commit(&upload).await), wanted);
    }
    for _ in 1..limits::RECORDINGS_PER_THREAD {
        fixture.commit(&fixture.upload(&thread)).await.unwrap();
    }
    assert_eq!(refusal(fixture.commit(&fixture.upload(&thread)).await), Refusal::ThreadFull);
}

pub(super) async fn an_overdue_attempt_is_abandoned_and_cannot_commit(fixture: Fixture) {
    let (catalog, upload) = (&fixture.catalog, fixture.upload(&fixture.thread().await));
    let (seen, unseen) =
        (fixture.begin(Topic::Raw, upload.recording).await, fixture.begin(Topic::Raw, upload.recording).await);
    catalog.clock().advance(ATTEMPT_DEADLINE);
    assert_eq!(catalog.pipeline().attempt_status(&seen).await.unwrap(), AttemptStatus::Settled);
    assert_eq!(refusal(catalog.pipeline().commit_upload(&upload, &seen).await), Refusal::AttemptAbandoned);
    catalog.governance().sweep_keys().await.unwrap();
    assert!(!has_key(&fixture, &unseen).await);
    assert_eq!(fixture.commit(&upload).await.unwrap().thread.revision, 2);
}

pub(super) async fn sanitizing_destroys_the_raw_key_and_counts_once(fixture: Fixture) {
    let (catalog, raw) = (&fixture.catalog, fixture.pending().await);
    let abandoned = fixture.begin(Topic::Clean, raw.recording).await;
    catalog.pipeline().abandon_attempt(&abandoned).await.unwrap();
    assert!(!catalog.pipeline().commit_sanitized(&raw, &abandoned, &People::default(), None).await.unwrap());
    assert!(has_key(&fixture, &raw).await);

    let rivals = join_all((0..4).map(|_| fixture.begin(Topic::Clean, raw.recording))).await;
    let nobody = People::default();
    let pipeline = catalog.pipeline();
    let won = join_all(rivals.iter().map(|clean| pipeline.commit_sanitized(&raw, clean, &nobody, None))).await;
    assert_eq!(won.iter().filter(|won| *won.as_ref().unwrap()).count(), 1);
    for (clean, won) in rivals.iter().zip(won) {
        assert_eq!(
            matches!(catalog.pipeline().attempt_status(clean).await.unwrap(), AttemptStatus::Ready(_)),
            won.unwrap()
        );
    }
    assert!(!has_key(&fixture, &raw).await);
    assert_eq!(states(&fixture, raw.recording).await, [State::Pending, State::Sanitized]);
}

pub(super) async fn a_missing_master_key_is_an_outage(fixture: Fixture) {
    let raw = fixture.pending().await;
    let without_raw = fixture.reopen(&fixture.key_file.replace("\"raw\"", "\"unused\"")).await.unwrap();
    assert!(matches!(
        without_raw.pipeline().attempt_status(&raw).await,
        Err(Error::Keys(playhead_keys::Error::Missing("raw")))
    ));
}

pub(super) async fn files_go_live_with_all_their_recordings_or_none(fixture: Fixture) {
    let catalog = &fixture.catalog;
    let first = fixture.sanitize(&fixture.pending().await).await;
    let second = fixture.sanitize(&fixture.pending().await).await;
    let (winner, loser) = (fixture.begin_file(&[&second]).await, fixture.begin_file(&[&first, &second]).await);
    assert!(catalog.files().commit_indexed(&[written(winner)], &[&second]).await.unwrap());
    assert!(!catalog.files().commit_indexed(&[written(loser)], &[&first, &second]).await.unwrap());

    let (files, recording) =
        (fixture.scanned().await, &catalog.recordings().get(second.attempt.recording, ALL).await.unwrap());
    let [ScannedFile { file, .. }] = &files[..] else { panic!("{files:?}") };
    assert_eq!((file.id, file.bytes, recording.id), (winner, 10, second.attempt.recording));
    assert_eq!(catalog.files().rows_of(recording).await.unwrap(), [FileRows { file: file.clone(), rows: 0..3 }]);
    assert_eq!(catalog.recordings().details(recording.id).await.unwrap(), second.details);
    assert_eq!(catalog.pipeline().attempt_status(&second.attempt).await.unwrap(), AttemptStatus::Settled);
    assert_eq!(states(&fixture, recording.id).await, [State::Pending, State::Sanitized, State::Indexed]);
    assert_eq!(states(&fixture, first.attempt.recording).await, [State::Pending, State::Sanitized]);
    assert!(!catalog.files().condemn_file(winner).await.unwrap());
}

pub(super) async fn a_condemned_file_cannot_go_live(fixture: Fixture) {
    let (catalog, recording) = (&fixture.catalog, fixture.sanitize(&fixture.pending().await).await);
    let file = fixture.begin_file(&[&recording]).await;
    assert_eq!(catalog.files().files_to_delete().await.unwrap(), []);
    catalog.clock().advance(FILE_GRACE);
    assert_eq!(catalog.files().files_to_delete().await.unwrap()[0].id, file);
    assert!(catalog.files().condemn_file(file).await.unwrap());
    assert!(!catalog.files().commit_indexed(&[written(file)], &[&recording]).await.unwrap());
    catalog.files().note_file_deleted(file).await.unwrap();
    assert_eq!(catalog.files().files_to_delete().await.unwrap(), []);
}

pub(super) async fn a_merge_brings_no_rebuilt_rows_back_and_two_rebuilds_count_once(fixture: Fixture) {
    let (catalog, recording) = (&fixture.catalog, fixture.sanitize(&fixture.pending().await).await);
    let begin = async || written(fixture.begin_file(&[&recording]).await);
    let first = begin().await;
    assert!(catalog.files().commit_indexed(&[first], &[&recording]).await.unwrap());
    let inputs = catalog.files().live_files([first.id].into_iter()).await.unwrap();

    let (merged, rebuilt, rebuilt_again) = (begin().await, begin().await, begin().await);
    for file in [rebuilt, rebuilt_again] {
        assert!(catalog.files().commit_rebuilt(&[file], &[&recording], RebuiltFrom::Log).await.unwrap());
    }
    assert!(catalog.files().swap_files(&inputs, Some(&merged)).await.unwrap());
    let due = catalog.files().files_to_rewrite(9).await.unwrap();
    assert!(due.iter().any(|it| it.file.id == merged.id && it.rows.is_empty()));
    assert_eq!(fixture.scanned().await.iter().map(|it| it.file.id).collect::<Vec<_>>(), [rebuilt_again.id]);
}

pub(super) async fn a_retired_file_stays_for_its_readers_but_not_past_an_erasure(fixture: Fixture) {
    let catalog = &fixture.catalog;
    let retire = async || {
        let recording = fixture.sanitize(&fixture.pending().await).await;
        let begin = async || written(fixture.begin_file(&[&recording]).await);
        let (old, new, late) = (begin().await, begin().await, begin().await);
        assert!(catalog.files().commit_indexed(&[old], &[&recording]).await.unwrap());
        let inputs = catalog.files().live_files([old.id].into_iter()).await.unwrap();
        assert!(catalog.files().swap_files(&inputs, Some(&new)).await.unwrap());
        assert!(!catalog.files().swap_files(&inputs, Some(&late)).await.unwrap());
        catalog.files().end_write(late.id).await.unwrap();
        assert!(catalog.files().condemn_file(late.id).await.unwrap());
        catalog.files().note_file_deleted(late.id).await.unwrap();
        (old.id, recording.attempt.recording)
    };
    let due = async || catalog.files().files_to_delete().await.unwrap().into_iter().map(|it| it.id).collect::<Vec<_>>();
    let ((kept, _), (erased, recording)) = (retire().await, retire().await);
    assert_eq!(due().await, []);
    let act = Act { actor: None, operation: "recordings.delete" };
    catalog.erasures().erase(fixture.project.id, &Target::Recording(recording), &act).await.unwrap();
    assert_eq!(due().await, [erased]);
    assert!(catalog.files().condemn_file(erased).await.unwrap());
    catalog.files().note_file_deleted(erased).await.unwrap();
    catalog.clock().advance(FILE_GRACE);
    assert_eq!(due().await, [kept]);
}

pub(super) async fn a_rejected_upload_keeps_its_key_for_a_time(fixture: Fixture) {
    let (catalog, raw) = (&fixture.catalog, fixture.pending().await);
    let clean = fixture.sanitize(&fixture.pending().await).await.attempt;
    assert!(catalog.pipeline().reject(&raw, Rejection::SanitizerFailed).await.unwrap());
    assert!(!catalog.pipeline().reject(&raw, Rejection::LogLost).await.unwrap());
    assert!(catalog.pipeline().reject(&clean, Rejection::IndexerFailed).await.unwrap());
    assert_eq!(catalog.recordings().get(raw.recording, ALL).await.unwrap().rejection, Some(Rejection::SanitizerFailed));
    assert_eq!(catalog.pipeline().attempt_status(&raw).await.unwrap(), AttemptStatus::Settled);
    for kept in [true, false] {
        catalog.clock().advance(REJECTED_KEY_LIFE * 2 / 3);
        catalog.governance().sweep_keys().await.unwrap();
        assert_eq!((has_key(&fixture, &raw).await, has_key(&fixture, &clean).await), (kept, true));
    }
}

pub(super) async fn listings_page_without_gaps(fixture: Fixture) {
    let thread = fixture.thread().await;
    let mut newest_first = Vec::new();
    for _ in 0..7 {
        newest_first.insert(0, fixture.commit(&fixture.upload(&thread)).await.unwrap().recording.id);
    }
    let elsewhere = fixture.pending().await.recording;
    for (thread, wanted) in [(Some(thread.id), newest_first.clone()), (None, [vec![elsewhere], newest_first].concat())]
    {
        let mut listed = Vec::new();
        for _ in 0..4 {
            let listing = Listing { projects: Projects::All, thread, after: listed.last().copied(), limit: 3 };
            listed.extend(
                fixture
                    .catalog
                    .recordings()
                    .list(&listing, &Criteria::default())
                    .await
                    .unwrap()
                    .iter()
                    .map(|row| row.id),
            );
        }
        assert_eq!(listed, wanted);
    }
}

pub(super) async fn the_log_cannot_change_under_recordings_in_flight(fixture: Fixture) {
    let catalog = &fixture.catalog;
    assert_eq!(catalog.pipeline().bind_log("first").await.unwrap(), None);
    let raw = fixture.pending().await;
    assert_eq!(catalog.pipeline().bind_log("first").await.unwrap(), None);
    assert_eq!(catalog.pipeline().bind_log("second").await.unwrap().as_deref(), Some("first"));
    catalog.pipeline().reject(&raw, Rejection::LogLost).await.unwrap();
    assert_eq!(catalog.pipeline().bind_log("second").await.unwrap(), None);
}

pub(super) async fn a_long_read_gives_each_row_and_can_be_left_early(fixture: Fixture) {
    const ROWS: i64 = 50_001;
    let up = "WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < $2)";
    let query = || sql!("SELECT n + $1 AS n FROM ({up} SELECT n FROM up) AS numbers ORDER BY n", 10_i64, ROWS);
    let (mut tx, mut seen) = (fixture.catalog.db.read().await.unwrap(), 0);
    let take_some = |_: &crate::db::Row| {
        seen += 1;
        Ok(seen < 300)
    };
    query().each(&mut *tx, take_some).await.unwrap();
    assert_eq!(seen, 300);
    assert!(query().all(&mut *tx, |row| row.get::<i64>("n")).await.unwrap().into_iter().eq(11..=ROWS + 10));
}

pub(super) async fn a_retry_is_answered_only_once_its_first_try_can_be_read(fixture: Fixture) {
    let idempotency = fixture.idempotency("once", "");
    let create_and_read = async || {
        let thread = fixture.thread_with(&origin(), &idempotency).await.unwrap();
        fixture.catalog.threads().get(thread.id, &Projects::All).await.unwrap().id
    };
    // They come to wait behind this, and so share a commit.
    let held = fixture.catalog.db.write().await.unwrap();
    let (first, retry, ()) = tokio::join!(biased; create_and_read(), create_and_read(), async { drop(held) });
    assert_eq!(first, retry);
}
