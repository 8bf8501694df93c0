//! One suite, run on SQLite and on PostgreSQL.

mod fixture;
mod suite;

use fixture::Fixture;

macro_rules! on_both_back_ends {
    ($($test:ident),+ $(,)?) => {
        mod sqlite {
            $(#[tokio::test] async fn $test() { super::suite::$test(super::Fixture::sqlite().await).await })+
        }
        mod postgres {
            $(#[tokio::test] async fn $test() { super::suite::$test(super::Fixture::postgres().await).await })+
        }
    };
}

on_both_back_ends!(
    reopening_keeps_everything_and_needs_the_same_master_keys,
    a_newer_catalog_is_refused,
    project_names_are_unique_and_projects_are_private,
    keys_expire_and_stay_revoked,
    a_thread_is_made_once_for_each_idempotency_key,
    an_upload_is_invisible_until_it_commits,
    racing_retries_of_an_upload_count_once,
    racing_uploads_cannot_share_a_revision_or_an_id,
    uploads_follow_the_rules_of_their_thread,
    an_overdue_attempt_is_abandoned_and_cannot_commit,
    sanitizing_destroys_the_raw_key_and_counts_once,
    a_missing_master_key_is_an_outage,
    files_go_live_with_all_their_recordings_or_none,
    a_condemned_file_cannot_go_live,
    a_merge_loses_to_a_rebuild_and_two_rebuilds_count_once,
    a_retired_file_stays_for_its_readers_but_not_past_an_erasure,
    a_rejected_upload_keeps_its_key_for_a_time,
    a_long_read_gives_each_row_and_can_be_left_early,
    listings_page_without_gaps,
    the_log_cannot_change_under_recordings_in_flight,
);

#[tokio::test]
async fn sqlite_files_keep_no_trace_of_a_destroyed_key() {
    let fixture = Fixture::sqlite().await;
    let raw = fixture.pending().await;
    let query = crate::db::sql!("SELECT wrapped_key FROM attempts WHERE id = $1", raw.id);
    let wrapped: String = query.one(fixture.catalog.db.reader(), |row| row.get("wrapped_key")).await.unwrap();
    assert!(fixture.sqlite_files_hold(&wrapped));
    fixture.sanitize(&raw).await;
    fixture.catalog.governance().sweep_keys().await.unwrap();
    assert!(!fixture.sqlite_files_hold(&wrapped));
}

#[tokio::test]
async fn sqlite_syncs_its_commits_also_after_a_write_that_needs_no_sync() {
    let fixture = Fixture::sqlite().await;
    fixture.begin(playhead_model::Topic::Raw, playhead_model::RecordingId::generate()).await;
    for (setting, wanted) in [("synchronous", 2), ("wal_autocheckpoint", 1000), ("foreign_keys", 1)] {
        let query = crate::db::sql!("PRAGMA {setting}");
        assert_eq!(query.one(fixture.catalog.db.writer(), |row| row.get::<i64>(setting)).await.unwrap(), wanted);
    }
}
