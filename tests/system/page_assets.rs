//! A stylesheet or an image is stored once for each project, and lasts as long as a recording uses it.

use std::fs;

use serde_json::{Value, json};

use crate::{harness::*, samples};

on_both_back_ends!(a_file_is_stored_once_and_erased_with_its_last_recording, a_stop_after_a_files_write_loses_nothing);

/// Large enough to be stored apart.
fn stylesheet(word: &str) -> String {
    format!("{} p::after {{ content: '{word}' }}", "a { color: red } ".repeat(400))
}

fn page_with(sheet: impl Into<Value>) -> (&'static str, Value) {
    let link =
        json!({"type": 2, "id": 2, "tagName": "link", "attributes": {"_cssText": sheet.into()}, "childNodes": []});
    ("replay", json!({"type": 2, "data": {"node": {"type": 0, "id": 1, "childNodes": [link]}}, "timestamp": 1}))
}

fn visit(sheet: &str) -> Value {
    samples::recording([page_with(sheet), page_with(sheet)])
}

async fn a_file_is_stored_once_and_erased_with_its_last_recording(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let marker = samples::marker();
    let visits = [visit(&stylesheet(&marker)), visit(&stylesheet(&marker))];
    for visit in &visits {
        assert_eq!(server.upload(visit).await, *visit);
    }
    assert_eq!(server.sealed_files().len(), 1);
    assert!(server.files_holding(&marker).is_empty());
    server.succeed(&["export", id(&visits[0]), "--out", "evidence"]);
    assert_eq!(text(&fs::read(server.path("evidence/timeline.jsonl")).unwrap()).matches(&marker).count(), 2);

    server.succeed(&["delete", id(&visits[0]), "--wait"]);
    server.succeed(&["reindex"]);
    assert_eq!(server.read(&visits[1]).await, visits[1]);
    server.succeed(&["delete", id(&visits[1]), "--wait"]);
    assert_eq!(server.sealed_files().len(), 0);
    server.replay_log().await;
    assert_eq!((server.sealed_files().len(), server.places_holding(&marker).await), (0, Vec::new()));
}

async fn a_stop_after_a_files_write_loses_nothing(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[("PLAYHEAD_ROLE", "ingest")]).await;
    let visit = visit(&stylesheet("kept"));
    server.call("recordings.upload", &server.upload_of(&visit).await).await;
    server.terminate().await;
    let stopped = server.operator(&["serve"]).env("PLAYHEAD_FAIL_POINT", "shared.file-written").output().unwrap();
    assert_eq!(stopped.status.code(), Some(STOPPED));
    server.restart(&[]).await;
    assert_eq!(server.read(&visit).await, visit);

    // The file that the stop left behind goes too.
    server.restart(&[("PLAYHEAD_CLOCK_AHEAD_SECONDS", "7200")]).await;
    server.succeed(&["delete", id(&visit), "--wait"]);
    assert_eq!(server.sealed_files().len(), 0);
}

#[tokio::test]
async fn projects_share_nothing_and_a_reference_cannot_be_forged() {
    let server = Server::start().await;
    let sheet = stylesheet("ours");
    server.upload(&visit(&sheet)).await;
    let stored = server.sql("SELECT data FROM events LIMIT 1").await[0]["data"].take();
    let stored: Value = stored.as_str().unwrap().parse().unwrap();
    let reference = stored["data"]["node"]["childNodes"][0]["attributes"]["_cssText"].as_str().unwrap();
    assert_starts(reference.into(), "playhead-shared:");

    server.succeed(&["project", "create", "other"]);
    let import = async |recording: &Value| {
        server.write("file.json", recording.to_string());
        let imported = server.rows(&["import", "file.json", "--project", "other"]).remove(0);
        server.read(&json!({"id": imported["recordingId"]})).await["events"].take()
    };
    let same = visit(&sheet);
    assert_eq!((import(&same).await, server.sealed_files().len()), (same["events"].clone(), 2));
    assert!(!import(&visit(reference)).await.to_string().contains("ours"));
    for text in [format!("playhead-shared:{}", "0".repeat(64)), "playhead-shared::a".into()] {
        let alike = visit(&text);
        assert_eq!((import(&alike).await, server.sealed_files().len()), (alike["events"].clone(), 2));
    }
}

#[tokio::test]
async fn a_new_policy_replaces_the_file() {
    let server = Server::start().await;
    let visit = visit(&stylesheet("B-771204"));
    server.upload(&visit).await;
    let before = server.sealed_files();
    server.write("policy.toml", "[[custom]]\nname = 'badge'\npattern = 'B-[0-9]{6}'\n");
    server.succeed(&["policy", "set", "policy.toml"]);
    server.succeed(&["policy", "apply"]);
    let now = server.read(&visit).await.to_string();
    assert!(now.contains("color: red") && !now.contains("771204"));
    eventually("the old file to go", async || (!server.sealed_files().contains(&before[0])).then_some(())).await;
}

#[tokio::test]
async fn a_lost_file_is_said_and_a_rebuild_brings_it_back() {
    let mut server = Server::start().await;
    let visit = visit(&stylesheet("kept"));
    server.upload(&visit).await;
    fs::remove_file(&server.sealed_files()[0]).unwrap();
    // This one still has the file in memory.
    server.restart(&[]).await;
    assert_starts(server.refusal("recordings.get", &json!({"recordingId": visit["id"]})).await, "50");
    server.succeed(&["reindex"]);
    assert_eq!(server.read(&visit).await, visit);
}

#[tokio::test]
async fn a_stylesheet_that_is_sent_once_is_read_whole() {
    let server = Server::start().await;
    let sheet = stylesheet("once");
    let packed = samples::recording([page_with(&*sheet), page_with(json!({"repeats": 0}))]);
    assert_eq!(server.upload(&packed).await["events"], visit(&sheet)["events"]);
    let early = server.upload_of(&samples::recording([page_with(json!({"repeats": 0}))])).await;
    assert_starts(server.refusal("recordings.upload", &early).await, "400 VALIDATION: recording.events[0]");
}
