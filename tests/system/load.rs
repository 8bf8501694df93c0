//! Quotas and the backlog refuse uploads with a time to wait, and spare other projects.

use serde_json::{Value, json};

use crate::{harness::*, samples};

/// So that no quota is earned back, however slow the machine is.
const STOPPED_CLOCK: (&str, &str) = ("PLAYHEAD_CLOCK_STOPPED_AT", "1800000000");

on_both_back_ends!(a_busy_project_is_pushed_back_and_a_quiet_one_is_not, a_full_project_takes_more_once_it_erases);

async fn upload_to(server: &Server, project: &Value, recording: &Value) -> Value {
    let thread = server.call("threads.create", &samples::thread(project, "Slow")).await;
    samples::to(&thread, json!({"recording": recording}))
}

/// The status, the reason of a refusal, and the seconds of `Retry-After`.
async fn send(server: &Server, upload: &Value) -> (u16, Value, Option<u64>) {
    let response = server.request(ADMIN_KEY, "recordings.upload").body(upload.to_string()).send().await.unwrap();
    let wait = response.headers().get("retry-after").map(|it| it.to_str().unwrap().parse().unwrap());
    let status = response.status().as_u16();
    let mut reply: Value = serde_json::from_slice(&response.bytes().await.unwrap()).unwrap();
    (status, reply["error"]["details"]["reason"].take(), wait)
}

async fn send_new(server: &Server, project: &Value) -> (u16, Value, Option<u64>) {
    send(server, &upload_to(server, project, &samples::saying("hello")).await).await
}

async fn a_busy_project_is_pushed_back_and_a_quiet_one_is_not(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.env.push(("PLAYHEAD_MAX_PENDING", "12".into()));
    server.restart(&[("PLAYHEAD_ROLE", "ingest")]).await;
    let (busy, quiet) = (server.project().await, server.rows(&["project", "create", "quiet"])[0]["id"].clone());
    for _ in 0..6 {
        assert_eq!(send_new(&server, &busy).await.0, 200);
    }
    let refused = upload_to(&server, &busy, &samples::saying("late")).await;
    assert_eq!(send(&server, &refused).await, (429, json!("lag"), Some(1)));
    for _ in 0..3 {
        assert_eq!(send_new(&server, &quiet).await.0, 200);
    }
    assert_eq!(server.metric("playhead_pending_recordings").await, 9.0);
    assert_eq!(server.metric("playhead_throttled_total{reason=\"lag\"}").await, 1.0);

    server.restart(&[]).await;
    eventually("room", async || (send(&server, &refused).await.0 == 200).then_some(())).await;
    assert_eq!(server.read(&refused["recording"]).await, refused["recording"]);
}

#[tokio::test]
async fn a_rate_holds_for_all_processes_together() {
    let mut first = Server::stopped(BackEnds::Cluster).await;
    first.restart(&[STOPPED_CLOCK]).await;
    let mut second = first.peer().await;
    second.restart(&[STOPPED_CLOCK]).await;
    let (project, other) = (first.project().await, first.rows(&["project", "create", "other"])[0]["id"].clone());
    first.succeed(&["quota", "set", "--uploads-per-minute", "1"]);

    let accepted = upload_to(&first, &project, &samples::saying("hello")).await;
    assert_eq!(send(&first, &accepted).await.0, 200);
    let (status, reason, wait) = send_new(&second, &project).await;
    assert!(status == 429 && reason == "rate" && wait == Some(60), "{status} {reason} {wait:?}");
    let thread = first.thread("With a picture").await;
    assert_starts(second.refusal("assets.upload", &samples::to(&thread, samples::screenshot())).await, "429");
    assert_eq!(send(&second, &accepted).await.0, 200, "a repeat costs nothing");
    assert_eq!(send_new(&second, &other).await.0, 200);

    second.restart(&[STOPPED_CLOCK, ("PLAYHEAD_CLOCK_AHEAD_SECONDS", "60")]).await;
    assert_eq!(send_new(&second, &project).await.0, 200);
    second.kill();
    first.succeed(&["quota", "set", "--uploads-per-minute", "none"]);
    assert_eq!(send_new(&first, &project).await.0, 200);
}

#[tokio::test]
async fn the_command_line_waits_for_its_turn() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    server.restart(&[STOPPED_CLOCK]).await;
    let recordings = [(); 2].map(|()| samples::recording([samples::console(&samples::noise(30_000))]));
    recordings.iter().zip(["a.json", "b.json"]).for_each(|(it, name)| server.write(name, it.to_string()));
    // There is room for one of them.
    server.succeed(&["quota", "set", "--bytes-per-minute", "57KB"]);
    server.write("b.json", samples::with(recordings[1].clone(), json!({"durationMs": 5000})).to_string());
    let mut import = server.command(&["import", "a.json", "b.json", "--json"]);
    let import = tokio::task::spawn_blocking(move || json_lines(&succeeds(&mut import)));
    let was_refused = async || (server.metric("playhead_throttled_total{reason=\"rate\"}").await >= 1.0).then_some(());
    eventually("a refusal", was_refused).await;
    server.succeed(&["quota", "set", "--bytes-per-minute", "none"]);
    assert_eq!(import.await.unwrap().len(), 2);
    assert_eq!(server.sql("SELECT count(*) AS n FROM events").await, json!([{"n": 2}]));
}

async fn a_full_project_takes_more_once_it_erases(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let (project, stored) = (server.project().await, server.upload(&samples::saying("hello")).await);
    let bytes: u64 = server.parquet_files().iter().map(|file| file.metadata().unwrap().len()).sum();
    let standing = server.rows(&["quota", "set", "--storage", "1KiB"]).remove(0);
    assert_eq!((&standing["storageBytes"], &standing["storedBytes"]), (&json!(1024), &json!(bytes)));
    assert_eq!(send_new(&server, &project).await, (409, json!("storage"), None));
    assert_eq!(server.read(&stored).await, stored);

    server.succeed(&["delete", id(&stored), "--wait"]);
    eventually("room", async || (send_new(&server, &project).await.0 == 200).then_some(())).await;
}

#[tokio::test]
async fn a_quota_that_is_wrong_changes_nothing() {
    let server = Server::start().await;
    let project = server.project().await;
    for (field, value) in [("storageBytes", json!(0)), ("bytesPerMinute", json!(-1)), ("storagebytes", json!(5))] {
        assert_starts(server.refusal("quotas.set", &json!({"projectId": project, field: value})).await, "400");
    }
    fails(&mut server.command(&["quota", "set", "--storage", "much"]), 2, &["500MB"]);
    assert!(server.rows(&["quota", "show"])[0]["storageBytes"].is_null());
}
