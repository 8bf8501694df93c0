//! Each statement in the source is prepared and run by a real SQLite and a real PostgreSQL.

use std::{collections::BTreeSet, fs, path::Path};

use super::{fixture::Fixture, releases, sessions, tour::tour, webhooks};
use crate::db::sites::{self, Site};

#[tokio::test]
async fn every_statement_runs_on_sqlite_and_on_postgres() {
    run_all(Fixture::sqlite).await;
    let on_sqlite = sites::take();
    run_all(Fixture::postgres).await;
    let on_postgres = sites::take();

    let statements = statements_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    assert!(statements.len() > 100, "the source was not found");
    let was_run = |(site, is_native): &&(Site, bool)| match is_native {
        true => on_sqlite.contains(site) || on_postgres.contains(site),
        false => on_sqlite.contains(site) && on_postgres.contains(site),
    };
    let missed: Vec<_> =
        statements.iter().filter(|it| !was_run(it)).map(|((file, line, _), _)| format!("{file}:{line}")).collect();
    assert!(missed.is_empty(), "the tour must reach these on both databases:\n{}", missed.join("\n"));
}

async fn run_all(fixture: impl AsyncFn() -> Fixture) {
    tour(&fixture().await).await.unwrap();
    sessions::of_two_cuts_of_one_session_the_first_counts(fixture().await).await;
    sessions::a_cut_that_is_sanitized_at_once_withholds_only_the_earlier_recordings(fixture().await).await;
    sessions::a_recording_is_withheld_until_it_has_passed_the_latest_knowledge(fixture().await).await;
    sessions::a_session_keeps_its_key_while_it_runs_or_a_recording_needs_it(fixture().await).await;
    sessions::refusals_add_up_by_cause(fixture().await).await;
    webhooks::a_notice_waits_for_each_webhook_that_wants_it(fixture().await).await;
    webhooks::a_round_is_claimed_once_and_a_notice_is_given_up_in_the_end(fixture().await).await;
    webhooks::an_error_group_is_new_again_only_after_it_was_forgotten(fixture().await).await;
    releases::a_shared_file_goes_with_its_last_use_and_the_erasure_waits_for_it(fixture().await).await;
    releases::a_release_gives_its_own_file_first_and_takes_only_its_own_along(fixture().await).await;
    releases::a_recording_is_mapped_again_until_it_has_the_latest_map(fixture().await).await;
}

/// Where `sql!` and `native_sql!` are called, and whether it is the latter.
fn statements_in(folder: &Path) -> BTreeSet<(Site, bool)> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let mut found = BTreeSet::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("tests"))
    {
        if path.is_dir() {
            found.extend(statements_in(&path));
            continue;
        }
        let file = path.strip_prefix(workspace).unwrap().to_str().unwrap();
        let source = fs::read_to_string(&path).unwrap();
        for (line, number) in source.lines().zip(1..).filter(|(line, _)| !line.trim_start().starts_with("//")) {
            for (at, _) in line.match_indices("sql!(") {
                let before_path = line[..at].trim_end_matches(|c: char| c.is_alphanumeric() || matches!(c, '_' | ':'));
                let column = before_path.chars().count() as u32 + 1;
                found.insert(((file.into(), number, column), line[..at].ends_with("native_")));
            }
        }
    }
    found
}
