//! What each version of the formats stored still opens. Never write a `formats-v*` folder again: add one beside it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use playhead_model::DETECTOR_VERSION;
use serde_json::{Value, json};

use crate::{archives, bundles, harness::*, people, pixels};

const INDEXED: &str = "5d3f0c1e-8a47-4b6a-9c52-7e1d2f6a90b4";
const PENDING: &str = "6e4a1d2f-8a47-4b6a-9c52-7e1d2f6a90b4";

fn stored_at(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/system").join(folder)
}

async fn restored(backup: &str) -> Server {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    server.succeed(&["restore", stored_at(backup).to_str().unwrap()]);
    server.restart(&[]).await;
    server
}

/// It holds a policy and two copies of a recording: one indexed, one still in the raw topic.
#[tokio::test]
async fn version_1_opens_whole() {
    let fixture = stored_at("formats-v1");
    let mut server = Server::stopped(BackEnds::Embedded).await;
    copy_folder(&fixture.join("data"), &server.data());
    server.restart(&[]).await;
    let exported = json_lines(&fs::read(fixture.join("evidence/timeline.jsonl")).unwrap());
    assert_eq!(server.read(&json!({"id": INDEXED})).await["events"], Value::from(exported));
    assert!(server.read(&json!({"id": PENDING})).await.to_string().contains("no tax rate for sku [sku#1]"));
    assert_eq!(
        server.sql("SELECT count(data) AS n FROM events GROUP BY recording_id").await,
        json!([{"n": 15}, {"n": 15}])
    );
    server.succeed(&["verify", fixture.join("evidence").to_str().unwrap()]);

    server.succeed(&["delete", INDEXED, "--wait"]);
    assert_eq!(server.sql("SELECT DISTINCT recording_id AS id FROM events").await, json!([{"id": PENDING}]));
}

#[tokio::test]
async fn parquet_files_of_version_1_get_their_typed_columns() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    copy_folder(&stored_at("formats-v1/data"), &server.data());
    // So that the lake is the only copy.
    fs::remove_file(server.data().join("log.sqlite")).unwrap();
    server.restart(&[("PLAYHEAD_ROLE", "review")]).await;
    let (events, errors) = ("SELECT * FROM events ORDER BY seq", "SELECT count(error_group) AS n FROM console");
    let before = server.sql(events).await;
    assert_starts(server.refusal("sql.query", &json!({"query": errors})).await, "409 UPLOAD_PENDING");

    server.restart(&[]).await;
    let logged =
        server.sql("SELECT count(*) AS n FROM events WHERE type = 'console' AND (data->>'level') = 'error'").await;
    assert!(logged != json!([{"n": 0}]) && Value::from(server.rows(&["sql", errors])) == logged);
    assert_eq!(server.sql(events).await, before);
}

/// It holds periods, an erasure, and a held thread with one of everything. A second archive there is not yet sanitized.
#[tokio::test]
async fn version_2_opens_whole() {
    let fixture = stored_at("formats-v2");
    let mut server = Server::stopped(BackEnds::Embedded).await;
    copy_folder(&fixture.join("data"), &server.data());
    server.restart(&[]).await;
    server.write("key.pem", server.succeed(&["public-key"]));
    for signed in ["thread.tar.gz", "receipt.json"] {
        server.succeed(&["verify", fixture.join(signed).to_str().unwrap(), "--public-key", "key.pem"]);
    }

    let thread = server.rows(&["thread", "list"]).remove(0);
    let of_thread = json!({"threadId": thread["id"]});
    let unsanitized = json!({"evidenceId": server.call("diagnostics.list", &of_thread).await["items"][1]["id"]});
    assert_eq!(
        archives::read(&server, &archives::complete(&server, &unsanitized).await, 0).await,
        "Write to [email#1]"
    );
    let (now, mut then) =
        (bundles::files(&server, &thread).await, bundles::unpack(&fs::read(fixture.join("thread.tar.gz")).unwrap()));
    then.retain(|(path, _)| path.starts_with("assets/") || path.ends_with(".jsonl"));
    assert!(then.len() == 9 && then.iter().all(|(path, content)| now[path] == *content));
    let notes = server.call("notes.list", &of_thread).await;
    assert_eq!([&thread["replies"][0]["body"], &notes["items"][0]["body"]], ["Seen too", "Ours to fix"]);
    assert_eq!(server.rows(&["retention", "show"])[0]["media"], "36500d");
    fails(&mut server.command(&["delete", "--thread", id(&thread)]), 1, &["legal hold"]);

    // A new catalog knows only the tombstone's file.
    let erased = server.rows(&["erasure", "list"]).remove(0);
    let mut other = Server::stopped(BackEnds::Embedded).await;
    copy_folder(&fixture.join("data/lake/_tombstones"), &other.data().join("lake/_tombstones"));
    other.restart(&[]).await;
    assert_eq!(other.rows(&["erasure", "list"])[0]["recordings"], erased["recordings"]);
}

/// A backup after a rotation, with quotas and three copies of a recording: indexed, pending and erased.
#[tokio::test]
async fn version_5_is_restored_whole() {
    let server = restored("formats-v5").await;
    let (indexed, pending) = (server.read(&json!({"id": INDEXED})).await, server.read(&json!({"id": PENDING})).await);
    assert!(indexed["events"].as_array().unwrap().len() == 15 && indexed["events"] == pending["events"]);
    let typed = "SELECT recording_id AS id, error_group, url_template, status
                 FROM console JOIN network USING (recording_id) ORDER BY id";
    let row = |id| json!({"id": id, "error_group": "3c91a5e33147d745", "url_template": "/api/orders", "status": 500});
    assert_eq!(server.sql(typed).await, json!([row(INDEXED), row(PENDING)]));
    let quotas = server.rows(&["quota", "show"]).remove(0);
    assert_eq!([&quotas["uploadsPerMinute"], &quotas["storageBytes"]], [600, 5_000_000_000_u64]);
    assert_eq!(server.rows(&["erasure", "list"]).len(), 1);
    succeeds(&mut server.operator(&["doctor"]));
}

/// A backup with a sign-in and a share link, made with the clock a century ahead so that both still work.
#[tokio::test]
async fn version_6_keeps_sign_ins_and_share_links() {
    let fixture = stored_at("formats-v6");
    let held: Value = serde_json::from_slice(&fs::read(fixture.join("held.json")).unwrap()).unwrap();
    let server = restored("formats-v6/backup").await;
    let session = server.to(reqwest::Method::GET, "/api/session").header("cookie", held["cookie"].as_str().unwrap());
    assert_eq!(answer(session).await.1["data"]["key"]["name"], "support desk");
    let of_thread = json!({"threadId": held["threadId"]});
    let (_, thread) = server.post(held["token"].as_str().unwrap(), "threads.get", &of_thread).await;
    assert_eq!(thread["data"]["body"], "The cart is wrong");
    assert_eq!(server.call("shares.list", &of_thread).await["items"][0]["author"]["name"], "support desk");
    assert_eq!(server.call("audit.list", &json!({"action": "shared"})).await["items"][0]["targetId"], held["threadId"]);
}

#[tokio::test]
async fn a_link_that_was_revoked_before_decisions_were_kept_stays_so() {
    let fixture = stored_at("formats-v6");
    let held: Value = serde_json::from_slice(&fs::read(fixture.join("held.json")).unwrap()).unwrap();
    let (backup, mut server) = (fixture.join("backup"), Server::stopped(BackEnds::Embedded).await);
    server.succeed(&["restore", backup.to_str().unwrap()]);
    // As an earlier release revoked it, and with a folder that was never lost.
    server.catalog_rows("DELETE FROM shares").await;
    fs::remove_file(server.data().join("unconfirmed")).unwrap();
    server.restart(&[]).await;
    server.terminate().await;
    server.succeed(&["restore", backup.to_str().unwrap(), "--replace"]);
    server.restart(&[]).await;
    let of_thread = json!({"threadId": held["threadId"]});
    assert_eq!(server.post(held["token"].as_str().unwrap(), "threads.get", &of_thread).await.0, 401);
}

/// A backup with one run, made with the clock a century ahead so that it does not expire.
#[tokio::test]
async fn version_7_keeps_a_run_and_the_hashes_of_its_artifacts() {
    let server = restored("formats-v7").await;
    let row = server.sql("SELECT recording_id, outcome, run_ms FROM runs").await[0].take();
    assert_eq!([&row["outcome"], &row["run_ms"]], [&json!("failed"), &json!(700.0)]);
    let detail = server.call("runs.get", &json!({"runId": row["recording_id"]})).await;
    assert_eq!(detail["assertions"][0]["title"], "The order exists");
    for place in [0, 1] {
        let url = detail["manifest"]["artifacts"][place]["url"].as_str().unwrap();
        assert_eq!(server.download(ADMIN_KEY, url).await.0, 200, "{url}");
    }
}

/// A backup with two recordings whose snapshots share a merged file, made with the clock a century ahead.
#[tokio::test]
async fn version_8_keeps_snapshots_in_a_file_of_their_own() {
    let server = restored("formats-v8").await;
    let large = "SELECT recording_id AS id FROM events WHERE length(data) > 32768 ORDER BY id";
    assert_eq!(server.sql(large).await, json!([{"id": INDEXED}, {"id": PENDING}]));
    let before = server.read(&json!({"id": PENDING})).await;
    assert_eq!(before["events"].to_string().matches("A line of the catalogue").count(), 2000);

    server.succeed(&["delete", INDEXED, "--wait"]);
    assert_eq!(server.read(&json!({"id": PENDING})).await, before);
}

/// A backup with a recording that showed a person, made with the clock a century ahead.
#[tokio::test]
async fn version_9_knows_the_people_of_a_recording() {
    let server = restored("formats-v9").await;
    let thread = server.rows(&["thread", "list"]).remove(0);
    assert_eq!(people::reply(&server, &thread["id"], "Thandiwe Mokoena called").await, "[name#2] called");
    let got = server.call("recordings.get", &json!({"recordingId": INDEXED})).await;
    assert_eq!(got["redactions"]["detectorVersion"], 2);
}

/// A backup with a screenshot whose second line is filled, and the decisions that came after it: a hold and a policy.
#[tokio::test]
async fn version_10_keeps_its_decisions_and_a_screenshots_boxes() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    server.succeed(&["restore", stored_at("formats-v10/backup").to_str().unwrap()]);
    copy_folder(&stored_at("formats-v10/decisions"), &server.data().join("lake/_decisions"));
    server.restart(&[]).await;
    assert_eq!(server.rows(&["hold", "list"])[0]["reason"], "Case 17");
    let url = format!("/api/assets/{}", id(&server.rows(&["media", "list"])[0]));
    assert_eq!(pixels::filled(&server.download(ADMIN_KEY, &url).await.1, 3), [false, true, false]);

    server.succeed(&["policy", "apply", "--version", "1"]);
    assert_eq!(pixels::filled(&server.download(ADMIN_KEY, &url).await.1, 3), [false, true, true]);
}

/// A backup with two recordings that share a stylesheet and a merged file, made with the clock a century ahead.
/// The file's list of words is of version 1, which a search passes over.
#[tokio::test]
async fn version_15_keeps_a_shared_file_and_is_searched() {
    let server = restored("formats-v15").await;
    let stored = server.sql("SELECT count(*) AS n FROM events WHERE data LIKE '%playhead-shared:%'").await;
    assert_eq!(stored, json!([{"n": 2}]));
    let search = async |text: &str| server.call("recordings.search", &json!({"text": text})).await["items"].take();
    assert_eq!(search("hazelnut").await, json!([]));
    assert_eq!(search("walnut").await[0]["id"], INDEXED);

    server.succeed(&["delete", INDEXED, "--wait"]);
    let events = server.read(&json!({"id": PENDING})).await["events"].to_string();
    assert_eq!(events.matches("color:teal").count(), 400);
}

#[tokio::test]
async fn media_that_was_cleared_unseen_waits_once_a_policy_is_applied() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    copy_folder(&stored_at("formats-v2/data"), &server.data());
    server.restart(&[]).await;
    let states = || Value::from_iter(server.rows(&["media", "list"]).iter().map(|it| it["redaction"].clone()));
    assert_eq!(states(), json!(["reviewed", "reviewed", "reviewed"]));
    server.succeed(&["policy", "apply"]);
    assert_eq!(states(), json!(["pending", "pending", "pending"]));
}

/// A backup in which the first detectors left a name, an address and, in a reply, an illness.
#[tokio::test]
async fn applying_the_same_policy_runs_the_newer_detectors() {
    let server = restored("detectors-v1").await;
    let of_project = json!({"projectId": server.project().await});
    let state = async || {
        let got = server.call("recordings.get", &json!({"recordingId": INDEXED})).await;
        let outdated = server.call("policies.progress", &of_project).await["recordingsOutdated"].take();
        json!([got["recording"]["events"][0]["data"]["args"][0], got["redactions"]["detectorVersion"], outdated])
    };
    let doctor = || text(&succeeds(&mut server.operator(&["doctor"])));
    assert_eq!(state().await, json!(["Thandiwe Mokoena of 92 Wexford Avenue could not pay", 1, 1]));
    assert!(server.log().contains("only older detectors") && doctor().contains("has not read 1 recording"));
    let old_keys = server.data_keys().await;

    let progress = server.rows(&["policy", "apply"]).remove(0);
    assert_eq!([&progress["version"], &progress["done"]], [&json!(0), &json!(true)]);
    assert_eq!(state().await, json!(["[name#1] of [address#1] could not pay", DETECTOR_VERSION, 0]));
    let thread = server.rows(&["thread", "list"]).remove(0);
    assert_eq!(thread["replies"][0]["body"], "[name#1] has [medical#1]; ask Priya Natarajan");
    for gone in ["Mokoena", "Wexford", "asthma"] {
        assert_eq!(server.places_holding(gone).await, Vec::<String>::new(), "{gone}");
    }
    assert!(server.data_keys().await.iter().all(|key| !old_keys.contains(key)));
    assert!(doctor().contains("has read every recording"));
}
