//! Calls every method of the catalog, in states that reach each of its statements.

use std::time::Duration;

use playhead_keys::{MasterKeys, Purpose};
use playhead_model::{
    AssetId, Clock, Cursor, Grant, Json, Person, Projects, RecordingId, Rejection, RemarkId, Report, Role, SeriesId,
    State, Timestamp, Topic, Video,
    media::{Redaction, Rendition},
};
use playhead_redact::Engine;

use super::{
    fixture::{Fixture, outline, written},
    full_project::{ALL, DAY, FullThread, clean_text, new_image, remark},
};
use crate::*;

pub(super) async fn tour(fixture: &Fixture) -> Result<()> {
    let full = fixture.full_thread("first").await?;
    fixture.configure().await?;
    reads(fixture, &full).await?;
    query_view(fixture, &full).await?;
    access(fixture, &full).await?;
    log(fixture).await?;
    reredaction(fixture, &full).await?;
    files(fixture).await?;
    media(fixture).await?;
    holds_and_restores(fixture, &full).await?;
    deployment(fixture).await?;
    erasures(fixture, &full).await
}

async fn reads(Fixture { catalog, project, .. }: &Fixture, full: &FullThread) -> Result<()> {
    let (thread, recording) = (full.thread.id, full.recording.attempt.recording);
    let projects = catalog.projects();
    projects.get(project.id, ALL).await?;
    projects.list(ALL).await?;
    projects.narrow_with_erased(ALL, Some(project.id)).await?;
    projects.has_own_key(project.id, Role::Admin).await?;
    projects.retention(project.id).await?;
    projects.current_policy(project.id).await?;
    projects.policy(project.id, Some(1)).await?;
    projects.apply_progress(project.id).await?;
    projects.count_outdated(None).await?;
    projects.take_rate(project.id, &projects.quotas(project.id).await?, 10).await?;
    projects.take_rate(project.id, &projects.quotas(project.id).await?, 5000).await?;
    projects.take_rate(project.id, &projects.quotas(project.id).await?, 5000).await?;
    projects.stored_bytes(project.id).await?;
    projects.in_flight_by_project().await?;
    for is_resolved in [true, false] {
        projects.resolve_error(project.id, "a group", is_resolved, &Act { actor: None, operation: "test" }).await?;
        assert_eq!(projects.errors_resolved_at(project.id, &["a group"]).await?[0].is_some(), is_resolved);
    }
    let subject = projects.subject_in(ALL, Some("first")).await?;

    let threads = catalog.threads();
    let filter = ThreadFilter { projects: Projects::All, draft: Some(false), subject: subject.clone(), ids: None };
    assert_eq!(threads.list(&filter, 0..10).await?, (vec![thread], 1));
    threads.each_content(&filter, "a", |_, _| ()).await?;
    threads.each_reply(&ThreadFilter { ids: Some(vec![thread]), ..filter }, "a", |_, _| ()).await?;
    threads.get(thread, ALL).await?;
    threads.view(thread, ALL).await?;
    threads.is_held(thread).await?;
    threads.expired_on(thread).await?;
    threads.notes(thread).await?;
    assert_eq!(threads.among_recorded(thread, vec!["a name", "another"], |name| name).await?, ["a name"]);

    let recordings = catalog.recordings();
    let listing = Listing { projects: Projects::All, thread: Some(thread), after: None, limit: 10 };
    let criteria =
        Criteria { subject, state: Some(State::Indexed), started_from: Some(Timestamp(0)), ..Criteria::default() };
    assert_eq!(recordings.list(&listing, &criteria).await?.len(), 1);
    recordings.indexed_among(ALL, vec![recording], vec![thread]).await?;
    recordings.details(recording).await?;
    recordings.history(recording).await?;
    recordings.count_in_flight(catalog.clock().now()).await?;
    recordings.started_run(recording).await?;
    recordings.finish_run(recording, 5).await?;
    recordings.run(recording, ALL).await?;
    recordings.runs(&Listing { after: Some(recording), ..listing }, None).await?;
    recordings.count_unfinished_runs(SeriesId::generate(), ALL).await?;
    recordings.number_changes().await?;
    let latest = recordings.latest_cursor().await?;
    recordings.changes_after(latest, ALL, 10).await?;
    recordings.changes_after(Cursor::START, ALL, 10).await?;
    recordings.changes_to_publish().await?;
    recordings.note_published(latest).await?;
    recordings.trim_journal(Duration::ZERO, true).await?;

    catalog.media().asset(full.image.id, ALL).await?;
    catalog.media().blob(full.image.blob_id).await?;
    catalog
        .media()
        .assets(&AssetListing { projects: Projects::All, thread: Some(thread), redaction: None, offset: 0, limit: 10 })
        .await?;
    catalog.media().archives(thread).await?;
    catalog.media().chunks(full.archive.id).await?;
    let filter = AuditFilter { subject: Some(full.subject.clone()), ..Default::default() };
    catalog.audit().entries((ALL, ALL), &filter, 10).await.map(drop)
}

async fn query_view(Fixture { catalog, .. }: &Fixture, full: &FullThread) -> Result<()> {
    catalog.recordings().untouched_files([full.file]).await?;
    let mut view = catalog.recordings().query_view().await?;
    view.count_files(ALL).await?;
    for recordings in [None, Some([full.recording.attempt.recording].into())] {
        let to = Narrowing { recordings, ..Narrowing::to(Projects::All) };
        assert_eq!(view.files(&to, &[LakeTable::Replay]).await?.len(), 1);
        view.recordings(&to, |_| true).await?;
        view.overviews(&to, |_| true).await?;
        view.runs(&to, |_| true).await?;
        view.reports(&to, |_| true).await?;
    }
    Ok(())
}

async fn access(fixture: &Fixture, full: &FullThread) -> Result<()> {
    let (access, act) = (fixture.catalog.access(), fixture.act());
    let admin =
        || NewKey { name: "admin".into(), grant: Grant::Role(Role::Admin), projects: Projects::All, expires_at: None };
    access.set_key("first", admin(), &act).await?;
    access.set_key("second", admin(), &act).await?;
    let key = access.add_key("third", admin(), &act).await?.unwrap();
    access.authenticate(b"third").await?;
    access.keys(ALL).await?;
    access.key(key.id, ALL).await?;
    let session = access.open_session(key.id, fixture.catalog.clock().now().after(DAY)).await?;
    assert!(access.key_of_session(&session).await?.is_some());
    access.close_session(&session).await?;
    let person = Person { identity: "desk@example.com".into(), groups: vec!["support".into()] };
    let session = access.open_session_of(&person, "issuer", fixture.catalog.clock().now().after(DAY)).await?;
    assert_eq!(access.person_of_session(&session, "issuer").await?, Some(person));
    assert_eq!(access.person_of_session(&session, "another issuer").await?, None);
    access.close_session(&session).await?;
    assert_eq!(access.person_of_session(&session, "issuer").await?, None);
    access.revoke_key(key.id, false, &act).await?;
    assert!(access.share_with(full.share.to_string().as_bytes()).await?.is_some());
    access.shares(full.thread.id).await?;
    access.revoke_share(full.share, ALL, &act).await.map(drop)
}

async fn log(fixture: &Fixture) -> Result<()> {
    let pipeline = fixture.catalog.pipeline();
    pipeline.bind_log("first").await?;
    pipeline.bind_log("second").await?;
    pipeline.bound_log().await?;
    pipeline.mark_log(Topic::Clean, &[(0, 5)].into(), DAY).await?;
    pipeline.mark_log(Topic::Raw, &[(0, 6)].into(), Duration::ZERO).await?;
    pipeline.offsets_before(Topic::Raw, fixture.catalog.clock().now()).await?;

    let overdue = fixture.begin(Topic::Raw, RecordingId::generate()).await;
    fixture.begin(Topic::Raw, RecordingId::generate()).await;
    fixture.catalog.clock().advance(ATTEMPT_DEADLINE * 2);
    pipeline.attempt_status(&overdue).await?;
    pipeline.abandon_attempt(&overdue).await?;
    fixture.catalog.clock().advance(DAY / 2);
    fixture.catalog.governance().sweep_keys().await?;

    let upload = fixture.upload(&fixture.thread().await);
    let raw = fixture.begin(Topic::Raw, upload.recording).await;
    pipeline.commit_upload(&upload, &raw).await?;
    assert!(matches!(pipeline.admit_upload(&upload).await?, Admission::Retry(_)));
    let twin = Upload { recording: upload.recording, ..fixture.upload(&fixture.thread().await) };
    assert!(pipeline.admit_upload(&twin).await.is_err());
    pipeline.add_subject(raw.recording, &fixture.catalog.hashes().subject(fixture.project.id, "late")).await?;
    pipeline.check_not_erased(raw.recording, fixture.project.id).await?;
    pipeline.awaited_attempts(Topic::Raw, 10).await?;
    pipeline.reject(&raw, Rejection::SanitizerFailed).await?;
    let (rejected, _) = pipeline.rejected_attempt(raw.recording).await?.unwrap();
    let again = fixture.begin(Topic::Raw, raw.recording).await;
    assert!(pipeline.commit_retry(&rejected, &again, &fixture.actor).await?);
    assert_eq!(pipeline.unsettled_attempts(Topic::Raw).await?, Some(again.id..=again.id));
    let stuck = fixture.catalog.deployment().stuck_in(Topic::Raw, std::time::Duration::ZERO).await?;
    assert_eq!(stuck.map(|it| it.recording), Some(again.recording));
    let failed = fixture.sanitize(&again).await.attempt;
    pipeline.reject(&failed, Rejection::IndexerFailed).await?;
    pipeline.failed_in_indexer(std::time::Duration::ZERO, 10).await?;
    let copy = fixture.begin(Topic::Clean, raw.recording).await;
    assert!(pipeline.commit_copy(&failed, &copy).await?);
    pipeline.change_rejection(&copy, Rejection::LogLost).await
}

async fn reredaction(fixture: &Fixture, full: &FullThread) -> Result<()> {
    let catalog = &fixture.catalog;
    let id = full.recording.attempt.recording;
    catalog.pipeline().backlog(10).await?;
    catalog.media().archives_to_sanitize(10).await?;
    let text = catalog.threads().text_around(id).await?;
    let mut changed = text.discussion.clone();
    changed.remarks.fill(Json::of(&"Other words"));
    let changed = Engine::default().sanitize_discussion(changed, &[]).unwrap();
    assert!(catalog.threads().replace_thread_text(&text, &changed, Some(1)).await?);

    let row = catalog.recordings().get(id, ALL).await?;
    catalog.pipeline().note_apply_failed(&row).await?;
    catalog.pipeline().commit_unchanged(&row, &Report { policy_version: 1, ..Default::default() }, 0).await?;
    let replace = async || {
        let next = fixture.begin(Topic::Clean, id).await;
        assert!(catalog.pipeline().commit_replacement(&row, &next, &People::default(), true, 0).await?);
        Ok::<_, Error>(next)
    };
    catalog.pipeline().reject(&replace().await?, Rejection::IndexerFailed).await?;
    let mut next = fixture.indexed_as(replace().await?);
    next.outline.video = Some(video_of(full.image.id));
    let file = fixture.begin_file(&[&next]).await;
    assert!(catalog.files().commit_indexed(&[written(file)], &[&next]).await?);
    Ok(())
}

async fn files(fixture: &Fixture) -> Result<()> {
    let files = fixture.catalog.files();
    let FullThread { recording, file, .. } = fixture.full_thread("second").await?;
    let now = fixture.catalog.clock().now().after(DAY);
    files.identity().await?;
    files.outdated_files(2).await?;
    files.small_files(1, 100, 100, 100).await?;
    files.files_to_rewrite(10).await?;
    assert_eq!(files.files_of(&[recording.attempt.recording]).await?.len(), 1);
    let pages = files.page_rows_in(file).await?;
    let places = pages.iter().map(|it| (it.recording, it.payload_bytes, it.parts[0].rows.clone()));
    assert_eq!(Vec::from_iter(places), [(recording.attempt.recording, 30, 0..3)]);
    assert_eq!(files.some_live_files(ALL, 1).await?.len(), 1);
    files.not_rebuilt(ALL, now, None, 10).await?;
    files.key_to_rebuild(&recording.attempt, now).await?;
    files.rows_of(&files.recordings_in(&[file]).await?[0]).await?;
    let merged = written(fixture.begin_file(&[&recording]).await);
    assert!(files.swap_files(&files.live_files([file].into_iter()).await?, Some(&merged)).await?);
    for source in [RebuiltFrom::Log, RebuiltFrom::Lake] {
        assert!(
            files.commit_rebuilt(&[written(fixture.begin_file(&[&recording]).await)], &[&recording], source).await?
        );
    }
    let unfinished = fixture.begin_file(&[&recording]).await;
    files.end_write(unfinished).await?;
    sweep(fixture).await
}

async fn media(fixture: &Fixture) -> Result<()> {
    let (media, act) = (fixture.catalog.media(), fixture.act());
    let FullThread { thread, recording, image, .. } = fixture.full_thread("third").await?;
    assert!(media.has_media_to_check(thread.id).await?);
    let check_of = async |id| {
        Ok::<_, Error>(media.media_to_check(100).await?.into_iter().find(|check| check.asset.id == id).unwrap())
    };
    let painted = fixture.blob(thread.id, image.id, Purpose::Media).await?;
    let checked = Checked { file: Some((&painted, image.details.clone())), is_clean: true, has_fills: true };
    media.commit_image(&check_of(image.id).await?, checked).await?;
    let broken = fixture.add_image(thread.id, new_image(Some(recording.attempt.recording))).await?;
    let check = check_of(broken.id).await?;
    media.reject_image(&check).await?;
    media.commit_video(&check, false).await?;
    let marked = fixture.add_image(thread.id, NewAsset { replaces: Some(image.id), ..new_image(None) }).await?;
    media.approve_all(thread.id, None, &act).await?;
    for verdict in [Redaction::Reviewed, Redaction::Rejected] {
        media.review_asset(&marked, verdict, &act).await?;
    }
    let mut video = new_image(None);
    video.details.rendition = Rendition::TabVideo;
    let mut filmed = outline();
    filmed.video = Some(video_of(fixture.add_image(thread.id, video).await?.id));
    let filmed = Engine::default().sanitize_outline(&filmed).unwrap();
    fixture.commit(&Upload { outline: filmed, ..fixture.upload(&thread) }).await?;
    assert_eq!(media.authors_of_versions(marked.id).await?.len(), 2);
    fixture.catalog.threads().remove_point(&thread, RemarkId::generate(), &act).await?;
    fixture.catalog.erasures().erase(fixture.project.id, &Target::Asset(marked.id), &act).await?;
    media.reject_archive(&fixture.finalized_archive(thread.id).await?).await?;
    media.abandon_blob(fixture.blob(thread.id, "unused", Purpose::Media).await?.id).await
}

async fn holds_and_restores(fixture: &Fixture, full: &FullThread) -> Result<()> {
    let (governance, act) = (fixture.catalog.governance(), fixture.act());
    let project = fixture.project.id;
    for target in targets(full) {
        let (hold, _) =
            governance.place_hold((project, &target), &clean_text("A case"), Placing::UnlessEmpty, &act).await?;
        governance.holds(ALL).await?;
        assert!(fixture.catalog.erasures().erase(project, &target, &act).await.is_err());
        governance.release_hold(hold.id, ALL, &act).await?;
    }
    governance.project_of(&Target::Thread(full.thread.id), ALL).await?;
    governance.note_home().await?;
    assert!(!governance.has_moved().await?);
    governance.await_confirmation().await?;
    governance.confirm_restore(&act).await?;
    governance.begin_decisions().await?;

    // As after a restore, the catalog meets decisions that it does not know, and a share that none of them names.
    let decisions = governance.decisions_to_copy().await?;
    for path in governance.outranked_decisions().await?.into_iter().chain(governance.decision_paths().await?) {
        governance.note_decision_copied(&path, true).await?;
        governance.forget_decision(&path).await?;
    }
    fixture.full_thread("fourth").await?;
    for decision in &decisions {
        assert!(governance.decide_again(decision).await?);
    }
    Ok(())
}

async fn deployment(fixture: &Fixture) -> Result<()> {
    let catalog = fixture.catalog.clone().as_node("a").await?;
    assert!(catalog.leases().with_lease("job", async { Err::<(), _>(crate::Error::UnknownMasterKeys) }).await.is_err());
    catalog.governance().trim_audit(std::time::Duration::MAX).await?;
    catalog.clock().advance(std::time::Duration::from_millis(1));
    catalog.governance().trim_idempotency(std::time::Duration::ZERO).await?;
    catalog.leases().give_up_leases().await?;
    let deployment = catalog.deployment();
    deployment.check().await?;
    deployment.survey().await?;
    deployment.known_objects().await?;
    deployment.signing_key().await?;
    deployment.note_distributed_sql().await?;
    assert!(catalog.erasures().had_distributed_sql().await?);

    let keys = MasterKeys::parse(&fixture.key_file)?.with_new_keys();
    deployment.admit_master_keys(&keys).await?;
    assert!(!deployment.purposes_with_missing_keys().await?.is_empty());
    let rotated = Catalog::open_as_it_is(&fixture.location, keys, Clock::default()).await?;
    assert!(rotated.deployment().retire_other_master_keys().await? > 0);
    Ok(())
}

async fn erasures(fixture: &Fixture, full: &FullThread) -> Result<()> {
    let (erasures, act) = (fixture.catalog.erasures(), fixture.act());
    let project = fixture.project.id;
    for of in [Exported::Thread(full.thread.id), Exported::Subject(full.subject.clone())] {
        let export = erasures.begin_export(&of).await?;
        fixture.catalog.clock().advance(EXPORT_LEASE / 2);
        assert!(erasures.renew_export(export).await?);
        erasures.end_export(export).await?;
    }
    // With a second subject, the thread is cleared and stays.
    let write = ThreadWrite {
        subject: Some(fixture.catalog.hashes().subject(project, "other")),
        ..fixture.write_to(full.thread.id)
    };
    fixture.catalog.threads().add_comment(&write, RemarkKind::Reply, &remark()).await?;
    for target in targets(full) {
        if matches!(target, Target::Project) {
            fixture.catalog.clock().advance(DAY * 31);
            fixture
                .catalog
                .recordings()
                .query_view()
                .await?
                .files(&Narrowing::to(Projects::All), &[LakeTable::Replay])
                .await?;
            fixture.catalog.governance().due(project).await?;
            fixture.catalog.governance().sweep_keys().await?;
            assert_eq!(fixture.catalog.governance().projects_that_expire().await?, [project]);
            assert!(erasures.expire(project, &act).await?.is_some());
        }
        let planned = erasures.plan(project, &target, &act).await?.tombstone;
        erasures.erase(project, &target, &act).await?;
        erasures.erase_again(&planned).await?;
        erasures.erase(project, &target, &act).await?;
    }
    sweep(fixture).await?;
    for (_, id) in erasures.under_way().await? {
        fixture.catalog.files().files_begun_before(&erasures.get(id, ALL).await?.tombstone).await?;
        erasures.note_erasure_waits(id, "the store").await?;
        assert_eq!(erasures.leftovers(id).await?.rows, 0);
        erasures.close_erasure(id, &Json::parse("{}").unwrap()).await?;
    }
    fixture.catalog.governance().purge().await?;
    erasures.ids(ALL, 0, 10).await.map(drop)
}

fn video_of(asset_id: AssetId) -> Video {
    Video { asset_id, offset_ms: 0.0, segments: None }
}

/// From the narrowest to the widest.
fn targets(full: &FullThread) -> [Target; 4] {
    [
        Target::Recording(full.recording.attempt.recording),
        Target::Subject(full.subject.clone()),
        Target::Thread(full.thread.id),
        Target::Project,
    ]
}

/// The catalog's part of what the sweepers do with files that are no longer wanted.
pub(super) async fn sweep(Fixture { catalog, .. }: &Fixture) -> Result<()> {
    for intent in catalog.files().files_to_rewrite(100).await? {
        if intent.rows.is_empty() {
            catalog.files().swap_files(&[intent], None).await?;
        }
    }
    for file in catalog.files().files_to_delete().await? {
        catalog.files().condemn_file(file.id).await?;
        catalog.files().note_file_deleted(file.id).await?;
    }
    for (blob, _) in catalog.media().blobs_to_delete().await? {
        catalog.media().note_blobs_deleted(&[blob]).await?;
    }
    Ok(())
}
