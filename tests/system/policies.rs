//! Policies, and running one over what is stored.

use serde_json::{Value, json};

use crate::{harness::*, samples};

const POLICY: &str = "[[custom]]\nname = 'badge'\npattern = 'B-[0-9]{6}'\n";
const BADGE: &str = "B-771204";

#[tokio::test]
async fn a_policy_has_versions_and_holds_for_its_own_project() {
    let server = Server::start().await;
    server.write("built-in.toml", server.succeed(&["policy", "show"]));
    server.write("policy.toml", POLICY);
    let versions = ["built-in.toml", "policy.toml", "policy.toml"]
        .map(|file| server.rows(&["policy", "set", file])[0]["version"].clone());
    assert_eq!(versions, [1, 2, 2]);
    server.write("wrong.toml", "[rules]\n\nemial = false");
    fails(&mut server.command(&["policy", "set", "wrong.toml"]), 1, &["wrong.toml: line 3", "emial"]);
    assert_eq!(text(&server.succeed(&["policy", "show"])), POLICY);
    assert_eq!(
        server.succeed(&["policy", "show", "--version", "1"]),
        std::fs::read(server.path("built-in.toml")).unwrap()
    );

    server.write("file", json!([samples::page(BADGE).1]).to_string());
    let finding = json!({"file": "file", "rule": "badge", "channel": "replay", "seq": 0, "count": 1, "text": BADGE});
    assert_eq!(server.rows(&["policy", "test", "file"]), [finding]);
    assert!(server.rows(&["policy", "test", "file", "--policy", "built-in.toml"]).is_empty());
    assert_eq!(
        server.call("threads.create", &samples::thread(&server.project().await, BADGE)).await["body"],
        "[badge#1]"
    );
    server.succeed(&["import", "file"]);
    assert!(server.files_holding(BADGE).is_empty());
    assert_eq!(
        server.sql("SELECT rule, policy_version FROM redactions").await,
        json!([{"rule": "badge", "policy_version": 2}])
    );
    server.succeed(&["project", "create", "other"]);
    server.succeed(&["import", "file", "--project", "other"]);
    assert!(!server.files_holding(BADGE).is_empty());
}

/// Three recordings that share their files. Two of them, and a thread, hold the badge.
async fn stored_under_the_built_in_policy(back_ends: BackEnds) -> (Server, [Value; 3], Value) {
    // On a busy machine they can miss each other's batch.
    eventually("one batch", async || {
        Some(store(back_ends).await).filter(|(server, ..)| server.parquet_files().len() == 2)
    })
    .await
}

async fn store(back_ends: BackEnds) -> (Server, [Value; 3], Value) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[("PLAYHEAD_ROLE", "ingest,sanitizer")]).await;
    let mut recordings = [BADGE, "harmless", BADGE].map(|text| samples::saying(&format!("{text} ab@post.example")));
    (recordings[0]["url"], recordings[0]["environment"]["user"]) =
        (format!("{}/{BADGE}", samples::URL).into(), BADGE.into());
    for recording in &recordings {
        server.call("recordings.upload", &server.upload_of(recording).await).await;
        let status = json!({"recordingId": recording["id"]});
        eventually("the sanitizer", async || {
            (server.call("recordings.status", &status).await["state"] == "sanitized").then_some(())
        })
        .await;
    }
    let thread = server.call("threads.create", &samples::thread(&server.project().await, BADGE)).await;
    server.restart(&[]).await;
    for recording in &mut recordings {
        *recording = server.read(recording).await;
    }
    server.write("policy.toml", POLICY);
    server.succeed(&["policy", "set", "policy.toml"]);
    (server, recordings, thread)
}

async fn applying_survives_a_stop_at_each_step(back_ends: BackEnds) {
    let (mut server, recordings, thread) = stored_under_the_built_in_policy(back_ends).await;
    let old_keys = server.data_keys().await;
    assert!(server.files_holding(BADGE).iter().any(|file| server.parquet_files().contains(file)));
    server.restart(&[("PLAYHEAD_ROLE", "review")]).await;
    assert_eq!(server.rows(&["policy", "apply", "--no-wait"])[0]["recordingsLeft"], 3);
    let points = [
        "reredaction.frames-appended",
        "reredaction.committed",
        "indexer.files-written",
        "indexer.committed",
        "sweep.file-written",
        "sweep.swapped",
    ];
    for point in points {
        let role = if point.starts_with("reredaction") { "sanitizer" } else { "sanitizer,indexer" };
        server.restart(&[("PLAYHEAD_FAIL_POINT", point), ("PLAYHEAD_ROLE", role)]).await;
        assert_eq!(server.exit().await.code(), Some(STOPPED), "{point}");
        // Whichever copy counts at this moment, there is exactly one.
        server.restart(&[("PLAYHEAD_ROLE", "review")]).await;
        let counts = server.sql("SELECT count(data) AS n FROM events GROUP BY recording_id").await;
        assert_eq!(counts, json!([{"n": 2}, {"n": 2}, {"n": 2}]), "{point}");
        assert_eq!(
            server.call("policies.progress", &json!({"projectId": thread["projectId"]})).await["done"],
            false,
            "{point}"
        );
    }
    server.restart(&[]).await;
    assert_eq!(server.rows(&["policy", "apply"])[0]["done"], true);

    assert_eq!(server.files_holding(BADGE), Vec::<std::path::PathBuf>::new());
    let keys = server.data_keys().await;
    let destroyed: Vec<_> = old_keys.iter().filter(|key| !keys.contains(key)).collect();
    assert_eq!((keys.len(), destroyed.len()), (3, 2));
    assert!(destroyed.iter().all(|(_, key)| server.files_holding(key).is_empty()));
    assert_eq!(server.read(&recordings[1]).await, recordings[1]);
    let changed = server.read(&recordings[0]).await;
    assert_eq!(changed["events"][1]["data"]["args"][0], "[badge#3] [email#1]");
    assert!(!changed.to_string().contains(BADGE));
    assert_eq!(server.call("threads.get", &json!({"threadId": thread["id"]})).await["body"], "[badge#1]");
    let report = server
        .sql("SELECT rule, sum(count) AS n, min(policy_version) AS version FROM redactions GROUP BY rule ORDER BY rule")
        .await;
    assert_eq!(report, json!([{"rule": "badge", "n": 6, "version": 1}, {"rule": "email", "n": 6, "version": 1}]));
}

#[tokio::test]
async fn applying_on_the_embedded_back_ends() {
    applying_survives_a_stop_at_each_step(BackEnds::Embedded).await;
}

#[tokio::test]
async fn applying_on_cluster() {
    applying_survives_a_stop_at_each_step(BackEnds::Cluster).await;
}

#[tokio::test]
async fn reads_go_on_while_a_policy_is_applied() {
    let (server, recordings, thread) = stored_under_the_built_in_policy(BackEnds::Embedded).await;
    let project = json!({"projectId": thread["projectId"]});
    let mut progress = server.call("policies.apply", &project).await;
    while progress["done"] == false {
        for recording in &recordings {
            assert_eq!(server.read(recording).await["events"].as_array().unwrap().len(), 2);
        }
        assert_eq!(server.sql("SELECT count(DISTINCT data) > 0 AS any, count(*) AS n FROM events").await[0]["n"], 6);
        progress = server.call("policies.progress", &project).await;
    }
}

#[tokio::test]
async fn a_recording_that_cannot_be_replaced_is_named_and_tried_again() {
    let (mut server, ..) = stored_under_the_built_in_policy(BackEnds::Embedded).await;
    server.restart(&[("PLAYHEAD_FAIL_POINT", "panic:indexer.opened")]).await;
    fails(&mut server.command(&["policy", "apply"]), 1, &["could not be redacted again"]);
    assert_eq!(server.sql("SELECT count(*) AS n FROM events").await[0]["n"], 6);
    server.succeed(&["policy", "apply"]);
    assert!(server.files_holding(BADGE).is_empty());
}

#[tokio::test]
async fn the_applied_version_is_run_although_a_looser_one_follows() {
    let (mut server, _, thread) = stored_under_the_built_in_policy(BackEnds::Embedded).await;
    let project = json!({"projectId": thread["projectId"]});
    server.restart(&[("PLAYHEAD_ROLE", "review")]).await;
    server.call("policies.apply", &project).await;
    server.call("policies.set", &json!({"projectId": thread["projectId"], "source": ""})).await;
    server.restart(&[]).await;
    eventually("the policy", async || (server.call("policies.progress", &project).await["done"] == true).then_some(()))
        .await;
    assert!(server.files_holding(BADGE).is_empty());
}
