//! One suite, run on SQLite and on PostgreSQL.

mod fixture;
mod full_project;
mod releases;
mod sessions;
mod statements;
mod suite;
mod tables;
mod tour;
mod webhooks;

use fixture::Fixture;

macro_rules! on_both_back_ends {
    ($($file:ident::$test:ident),+ $(,)?) => {
        mod sqlite {
            $(#[tokio::test] async fn $test() { super::$file::$test(super::Fixture::sqlite().await).await })+
        }
        mod postgres {
            $(#[tokio::test] async fn $test() { super::$file::$test(super::Fixture::postgres().await).await })+
        }
    };
}

on_both_back_ends!(
    suite::reopening_keeps_everything_and_needs_the_same_master_keys,
    suite::a_newer_catalog_is_refused,
    suite::project_names_are_unique_and_projects_are_private,
    suite::keys_expire_and_stay_revoked,
    suite::a_thread_is_made_once_for_each_idempotency_key,
    suite::an_upload_is_invisible_until_it_commits,
    suite::racing_retries_of_an_upload_count_once,
    suite::a_retry_is_answered_only_once_its_first_try_can_be_read,
    suite::racing_uploads_cannot_share_a_revision_or_an_id,
    suite::uploads_follow_the_rules_of_their_thread,
    suite::an_overdue_attempt_is_abandoned_and_cannot_commit,
    suite::sanitizing_destroys_the_raw_key_and_counts_once,
    suite::a_missing_master_key_is_an_outage,
    suite::files_go_live_with_all_their_recordings_or_none,
    suite::a_condemned_file_cannot_go_live,
    suite::a_merge_brings_no_rebuilt_rows_back_and_two_rebuilds_count_once,
    suite::a_retired_file_stays_for_its_readers_but_not_past_an_erasure,
    suite::a_rejected_upload_keeps_its_key_for_a_time,
    suite::a_long_read_gives_each_row_and_can_be_left_early,
    suite::listings_page_without_gaps,
    suite::the_log_cannot_change_under_recordings_in_flight,
    sessions::of_two_cuts_of_one_session_the_first_counts,
    sessions::a_cut_that_is_sanitized_at_once_withholds_only_the_earlier_recordings,
    sessions::a_recording_is_withheld_until_it_has_passed_the_latest_knowledge,
    sessions::a_session_keeps_its_key_while_it_runs_or_a_recording_needs_it,
    sessions::refusals_add_up_by_cause,
    webhooks::a_notice_waits_for_each_webhook_that_wants_it,
    webhooks::a_round_is_claimed_once_and_a_notice_is_given_up_in_the_end,
    webhooks::an_error_group_is_new_again_only_after_it_was_forgotten,
    releases::a_shared_file_goes_with_its_last_use_and_the_erasure_waits_for_it,
    releases::a_release_gives_its_own_file_first_and_takes_only_its_own_along,
    releases::a_recording_is_mapped_again_until_it_has_the_latest_map,
    tables::every_table_is_classified_for_erasure,
    tables::an_erased_project_leaves_rows_only_in_the_tables_that_are_kept,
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
    for (setting, wanted) in [("synchronous", 2), ("wal_autocheckpoint", 16384), ("foreign_keys", 1)] {
        let query = crate::db::sql!("PRAGMA {setting}");
        assert_eq!(query.one(fixture.catalog.db.writer(), |row| row.get::<i64>(setting)).await.unwrap(), wanted);
    }
}

#[tokio::test]
async fn a_damaged_sqlite_file_is_corrupt_and_no_outage() {
    let fixture = Fixture::sqlite().await;
    fixture.catalog.close().await;
    let crate::Location::Sqlite(path) = &fixture.location else { unreachable!() };
    let whole = std::fs::read(path).unwrap();
    for intact_bytes in [0, 4096] {
        let mut damaged = whole.clone();
        damaged[intact_bytes..].fill(0xa5);
        std::fs::write(path, damaged).unwrap();
        let error = fixture.reopen(&fixture.key_file).await.err().unwrap();
        assert!(matches!(error, crate::Error::Corrupt(_)) && !error.is_outage(), "{error}");
    }
}
