//! Each period, and legal holds, on a clock that is moved.

use serde_json::{Value, json};

use crate::{archives, bundles, harness::*, samples};

const DAY: u64 = 86_400;
/// Nothing sweeps.
const WITHOUT_EXPORTER: (&str, &str) = ("PLAYHEAD_ROLE", "ingest,sanitizer,indexer");

async fn restart_after(server: &mut Server, days: u64, env: &[(&str, &str)]) {
    server.restart(&[&[("PLAYHEAD_CLOCK_AHEAD_SECONDS", (days * DAY).to_string().as_str())], env].concat()).await;
}

async fn status_of(server: &Server, recording: &Value) -> u16 {
    server.post(ADMIN_KEY, "recordings.get", &json!({"recordingId": recording["id"]})).await.0
}

async fn swept(server: &Server, erasures: usize) {
    let is_done = |all: Vec<Value>| all.len() == erasures && all.iter().all(|it| it["state"] == "erased");
    eventually("the sweeper", async || is_done(server.rows(&["erasure", "list"])).then_some(())).await;
}

async fn each_period_ends_by_itself(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    server.succeed(&["retention", "set", "--raw", "1d", "--media", "10d", "--events", "30d"]);
    let [secret, words, later_words] = [(); 3].map(|()| samples::marker());
    let input = samples::with(
        samples::thread(&server.project().await, "Old"),
        json!({"diagnostics": archives::packet(&words)}),
    );
    let thread = server.call("threads.create", &input).await;
    let video = server.put_video(&thread, b"frame").await;
    // The client's own clock counts for nothing.
    let recording = samples::with(
        samples::saying(&format!("{words} {secret}@post.example")),
        json!({"startedAt": "2001-01-01T00:00:00Z"}),
    );
    let recording = samples::filmed(recording, &video);
    server.add("recordings.upload", &thread, json!({"recording": recording})).await;
    archives::upload(&server, &thread, &[("body", words.as_bytes())]).await;
    server.read(&recording).await;
    assert_eq!(server.places_holding(&secret).await, ["the raw topic"]);
    assert_eq!(server.sealed_files().len(), 4, "the video, the archive, and its raw chunk and manifest");

    restart_after(&mut server, 2, &[]).await;
    eventually("the raw period", async || (server.sealed_files().len() == 2).then_some(())).await;
    assert!(server.places_holding(&secret).await.is_empty());
    assert_eq!(bundles::manifest(&server, &thread).await["complete"], true);

    restart_after(&mut server, 11, &[WITHOUT_EXPORTER]).await;
    assert_eq!(
        (server.download(ADMIN_KEY, video["url"].as_str().unwrap()).await.0, status_of(&server, &recording).await),
        (404, 200)
    );
    let files = bundles::files(&server, &thread).await;
    assert!(
        !files.keys().any(|path| path.starts_with("assets/"))
            && text(&files["manifest.json"]).contains("past their period, and not here: 1")
    );
    assert_eq!(server.rows(&["export", id(&recording), "--out", "evidence"])[0]["complete"], false);
    assert_eq!(server.rows(&["retention", "sweep", "--dry-run"])[0]["due"]["assets"], 1);
    assert_eq!((server.sealed_files().len(), server.rows(&["erasure", "list"]).len()), (2, 0));
    restart_after(&mut server, 11, &[]).await;
    swept(&server, 1).await;
    assert_eq!(server.sealed_files().len(), 1);
    let later = server.upload(&samples::saying(&later_words)).await;

    restart_after(&mut server, 31, &[WITHOUT_EXPORTER]).await;
    assert_eq!(status_of(&server, &recording).await, 404);
    assert_eq!(server.sql("SELECT DISTINCT recording_id AS id FROM events").await, json!([{"id": later["id"]}]));
    let files = bundles::files(&server, &thread).await;
    assert!(files.iter().all(|(path, content)| !path.contains('/') && !text(content).contains(&words)));
    assert!(!server.places_holding(&words).await.is_empty());
    restart_after(&mut server, 31, &[]).await;
    swept(&server, 2).await;
    assert!(server.places_holding(&words).await.is_empty() && server.sealed_files().is_empty());
    assert_eq!(server.read(&later).await, later);
    assert!(bundles::manifest(&server, &thread).await["warnings"][1].as_str().unwrap().ends_with("not here: 3."));
    assert_eq!(server.rows(&["audit", "--action", "expired", "--target", id(&recording)])[0]["actorName"], "sweeper");
}

async fn a_hold_blocks_erasure_and_expiry_until_it_is_released(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    server.succeed(&["retention", "set", "--events", "7d"]);
    let (threads, recordings) = (
        [
            server.thread("a").await,
            server.thread("Sent by Wolfeschlegel99").await,
            server.thread("c").await,
            server.thread("d").await,
        ],
        [(); 4].map(|()| samples::saying("hello")),
    );
    for (index, recording) in recordings.iter().enumerate() {
        server
            .add(
                "recordings.upload",
                &threads[index],
                json!({"recording": recording, "subjectId": format!("person-{index}")}),
            )
            .await;
        server.read(recording).await;
    }
    let place = |target: &[&str]| server.rows(&[&["hold", "place", "--reason", "Case 17"], target].concat()).remove(0);
    let holds = [
        place(&["--recording", id(&recordings[0])]),
        place(&["--thread", id(&threads[1])]),
        place(&["--subject", "person-2"]),
    ];
    for (index, hold) in holds.iter().enumerate() {
        let person = format!("person-{index}");
        for target in [&[id(&recordings[index])][..], &["--thread", id(&threads[index])], &["--subject", &person]] {
            fails(&mut server.command(&[&["delete"], target].concat()), 1, &["legal hold", id(hold)]);
            fails(&mut server.command(&[&["delete", "--dry-run"], target].concat()), 1, &[id(hold)]);
        }
    }
    let (status, reply) =
        server.post(ADMIN_KEY, "projects.delete", &json!({"projectId": server.project().await})).await;
    assert_eq!((status, &reply["error"]["details"]["holdIds"]), (409, &json!(holds.each_ref().map(id))));

    let replied = server.add("threads.reply", &threads[1], json!({"body": "password=Wolfeschlegel99"})).await;
    assert_eq!(
        [&replied["body"], &replied["replies"][0]["body"]],
        ["Sent by Wolfeschlegel99", "password=[password#1]"]
    );

    restart_after(&mut server, 8, &[]).await;
    swept(&server, 1).await;
    assert_eq!(
        futures::future::join_all(recordings.iter().map(|it| status_of(&server, it))).await,
        [200, 200, 200, 404]
    );
    assert_eq!(server.rows(&["retention", "show"])[0]["due"]["held"], 3);

    server.succeed(&["hold", "release", id(&holds[2])]);
    assert_eq!(status_of(&server, &recordings[2]).await, 404);
    let receipt = server.rows(&["delete", "--subject", "person-2", "--wait"]).remove(0);
    assert_eq!(
        (&receipt["recordings"], &receipt["threads"]),
        (&json!([recordings[2]["id"]]), &json!([threads[2]["id"]]))
    );
    let actions = ["held", "released", "blocked"].map(|action| server.rows(&["audit", "--action", action]).len());
    assert_eq!(actions, [3, 1, 19]);
}

async fn a_shorter_period_can_be_tried_first(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let recording = server.upload(&samples::saying("hello")).await;
    restart_after(&mut server, 3, &[]).await;
    assert_eq!(server.rows(&["retention", "set", "--events", "2d", "--dry-run"])[0]["due"]["recordings"], 1);
    assert_eq!(
        (&server.rows(&["retention", "show"])[0]["events"], status_of(&server, &recording).await),
        (&json!("forever"), 200)
    );
    fails(&mut server.command(&["retention", "set", "--events", "0"]), 1, &["events", "forever"]);
    fails(&mut server.command(&["retention", "set", "--raw", "forever"]), 1, &["raw"]);
    fails(&mut server.command(&["retention", "set", "--media", "30"]), 2, &["30d"]);

    server.succeed(&["retention", "set", "--events", "2d"]);
    server.succeed(&["retention", "sweep"]);
    swept(&server, 1).await;
    assert!(server.parquet_files().is_empty());
}

on_both_back_ends!(
    each_period_ends_by_itself,
    a_hold_blocks_erasure_and_expiry_until_it_is_released,
    a_shorter_period_can_be_tried_first
);
