//! Erased means gone: from every file, row and frame, wherever it was and wherever the process stops.

use std::fs;

use futures::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use crate::{archives, harness::*, samples};

const NOWHERE: [String; 0] = [];

/// A recording with its marker in the events, the URL, the environment and the tags.
struct Planted {
    marker: String,
    recording: Value,
    upload: Value,
}

async fn plant(server: &Server) -> Planted {
    let marker = samples::marker();
    let fields = json!({"url": format!("{}/{marker}", samples::URL), "environment": {"locale": marker}, "tags": {"plant": marker}});
    let recording = samples::with(samples::saying(&marker), fields);
    let upload = server.upload_of(&recording).await;
    server.call("recordings.upload", &upload).await;
    Planted { marker, recording, upload }
}

/// The first shares a Parquet file with another.
async fn plant_indexed(server: &mut Server) -> Vec<Planted> {
    loop {
        server.restart(&[("PLAYHEAD_ROLE", "ingest,sanitizer")]).await;
        let all = join_all((0..4).map(|_| plant(server))).await;
        server.restart(&[]).await;
        join_all(all.iter().map(|it| server.settled(&it.recording))).await;
        let is_shared = |file| all[1..].iter().any(|other| server.files_holding(&other.marker).contains(file));
        if server
            .parquet_files()
            .iter()
            .any(|file| server.files_holding(&all[0].marker).contains(file) && is_shared(file))
        {
            return all;
        }
    }
}

fn naming(planted: &Planted) -> Value {
    json!({"recordingId": planted.recording["id"]})
}

async fn assert_hidden(server: &Server, doomed: &Planted) {
    for operation in ["get", "events", "export", "status", "digest"] {
        assert_starts(server.refusal(&format!("recordings.{operation}"), &naming(doomed)).await, "404");
    }
    for table in ["events", "recordings", "redactions"] {
        let query = format!("SELECT 1 FROM {table} WHERE recording_id = '{}'", id(&doomed.recording));
        assert_eq!(server.sql(&query).await, json!([]));
    }
    let new_try = samples::with(doomed.upload.clone(), json!({"idempotencyKey": unique(), "revision": null}));
    for upload in [&doomed.upload, &new_try] {
        assert_starts(server.refusal("recordings.upload", upload).await, "404");
    }
}

/// At the receipt, and again after the log has been replayed.
async fn assert_gone(server: &mut Server, all: &[Planted], stage: &str) {
    let (doomed, neighbours) = all.split_first().unwrap();
    server.restart(&[]).await;
    assert_hidden(server, doomed).await;
    let receipt = server.rows(&["delete", id(&doomed.recording), "--wait"]).remove(0);
    assert_eq!(receipt["recordings"], json!([doomed.recording["id"]]));
    assert_eq!(server.places_holding(&doomed.marker).await, NOWHERE, "{stage}");

    server.replay_log().await;
    assert_hidden(server, doomed).await;
    assert_eq!(server.places_holding(&doomed.marker).await, NOWHERE, "{stage}, replayed");
    for kept in neighbours {
        assert_eq!(server.read(&kept.recording).await, kept.recording, "{stage}");
        assert_eq!(
            server
                .sql(&format!("SELECT seq FROM events WHERE data LIKE '%{}%'", kept.marker))
                .await
                .as_array()
                .unwrap()
                .len(),
            2
        );
    }
}

async fn erase_until_stopped(server: &mut Server, doomed: &Planted) {
    let _ = server.request(ADMIN_KEY, "recordings.delete").body(naming(doomed).to_string()).send().await;
    assert_eq!(server.exit().await.code(), Some(STOPPED));
}

async fn in_the_log(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    for (roles, state, place) in
        [("ingest", "pending", "the raw topic"), ("ingest,sanitizer", "sanitized", "the clean topic")]
    {
        server.restart(&[("PLAYHEAD_ROLE", roles), ("PLAYHEAD_FAIL_POINT", "erasure.committed")]).await;
        let all = join_all((0..3).map(|_| plant(&server))).await;
        eventually(state, async || {
            (server.call("recordings.status", &naming(&all[0])).await["state"] == state).then_some(())
        })
        .await;
        assert!(server.places_holding(&all[0].marker).await.contains(&place.into()));
        let keys = server.data_keys().await;

        erase_until_stopped(&mut server, &all[0]).await;
        assert_gone(&mut server, &all, place).await;
        let left = server.data_keys().await;
        let destroyed: Vec<_> = keys.iter().filter(|key| !left.contains(key)).collect();
        assert!(!destroyed.is_empty());
        if state == "sanitized" {
            assert!(
                destroyed
                    .iter()
                    .filter(|(topic, _)| topic == "clean")
                    .all(|(_, key)| server.files_holding(key).is_empty())
            );
        }
    }

    // The indexer has written its files, and never registered them.
    server.restart(&[("PLAYHEAD_ROLE", "ingest")]).await;
    let all = [plant(&server).await];
    server.restart(&[("PLAYHEAD_FAIL_POINT", "indexer.files-written")]).await;
    assert_eq!(server.exit().await.code(), Some(STOPPED));
    assert!(server.files_holding(&all[0].marker).iter().any(|file| server.parquet_files().contains(file)));
    server.restart(&[("PLAYHEAD_ROLE", "review"), ("PLAYHEAD_FAIL_POINT", "erasure.committed")]).await;
    erase_until_stopped(&mut server, &all[0]).await;
    assert_gone(&mut server, &all, "an unregistered file").await;
}

async fn indexed(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    for point in ["erasure.committed", "sweep.file-written", "sweep.swapped", "erasure.swept", "erasure.purged"] {
        let all = plant_indexed(&mut server).await;
        server.restart(&[("PLAYHEAD_FAIL_POINT", point)]).await;
        erase_until_stopped(&mut server, &all[0]).await;
        assert_gone(&mut server, &all, point).await;
    }
}

async fn during_an_export(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    for is_killed in [false, true] {
        let all = plant_indexed(&mut server).await;
        let thread = json!({"id": all[0].upload["threadId"]});
        // More than the sockets between the two hold.
        server.put_video(&thread, &vec![7; 39 << 20]).await;
        server.restart(&[("PLAYHEAD_FAIL_POINT", if is_killed { "erasure.committed" } else { "" })]).await;
        let request = server.to(Method::GET, &format!("/api/threads/{}/archive", id(&thread))).bearer_auth(ADMIN_KEY);
        let stalled = request.send().await.unwrap();
        assert_eq!(stalled.status(), 200);

        if is_killed {
            erase_until_stopped(&mut server, &all[0]).await;
        } else {
            server.succeed(&["delete", id(&all[0].recording), "--wait"]);
            let open = fs::read_dir(format!("/proc/{}/fd", server.pid()))
                .unwrap()
                .filter_map(|it| fs::read_link(it.ok()?.path()).ok());
            assert_eq!(open.filter(|file| file.starts_with(server.data()) && !file.exists()).count(), 0);
        }
        assert!(stalled.bytes().await.is_err());
        assert_gone(&mut server, &all, "an export").await;
    }
}

/// A thread with a marker in each kind of thing that it can hold. Gives the thread, the recording and the assets.
async fn full_thread(server: &Server, marker: &str, subject: Option<&str>) -> (Value, Value, [Value; 3]) {
    let fields = json!({"subjectId": subject, "diagnostics": archives::packet(marker)});
    let thread =
        server.call("threads.create", &samples::with(samples::thread(&server.project().await, marker), fields)).await;
    let video = server.add("assets.uploadVideo", &thread, samples::video(marker.as_bytes())).await["asset"].take();
    let recording = samples::filmed(samples::saying(marker), &video);
    server.add("recordings.upload", &thread, json!({"recording": recording})).await;
    let moment = json!({"filename": format!("{marker}.png"), "recordingFrame": {"recordingId": recording["id"], "atMs": 5, "videoTimeMs": 5}});
    let frame =
        server.add("assets.upload", &thread, samples::with(samples::screenshot(), moment)).await["asset"].take();
    let point = json!({"replacesAssetId": frame["id"], "point": {"id": unique(), "body": marker, "x": 0, "y": 1}});
    let revision =
        server.add("assets.upload", &thread, samples::with(samples::screenshot(), point)).await["asset"].take();
    server.add("threads.reply", &thread, json!({"body": marker})).await;
    server.add("notes.create", &thread, json!({"body": marker})).await;
    archives::upload(server, &thread, &[("body", marker.as_bytes())]).await;
    server.settled(&recording).await;
    (thread, recording, [video, frame, revision])
}

async fn of_a_subject_a_thread_and_a_project(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let [person, theirs, on_shared, others, of_thread, of_project] = [(); 6].map(|()| samples::marker());
    let (thread, recording, assets) = full_thread(&server, &theirs, Some(&person)).await;
    let shared = server.thread(&on_shared).await;
    let [their_part, other_part] = [&on_shared, &others].map(|marker| samples::saying(marker));
    server.add("recordings.upload", &shared, json!({"recording": their_part, "subjectId": person})).await;
    server.add("recordings.upload", &shared, json!({"recording": other_part, "subjectId": "somebody else"})).await;
    server.read(&their_part).await;
    assert_eq!(server.places_holding(&person).await, NOWHERE);

    let plan = server.rows(&["delete", "--subject", &person, "--dry-run"]).remove(0);
    assert_eq!(
        (&plan["state"], &plan["threads"], &plan["clearedThreads"]),
        (&json!("planned"), &json!([thread["id"]]), &json!([shared["id"]]))
    );
    assert_eq!(plan["recordings"], json!([recording["id"], their_part["id"]]));
    assert_eq!(server.download(ADMIN_KEY, assets[0]["url"].as_str().unwrap()).await.0, 200);
    let receipt = server.rows(&["delete", "--subject", &person, "--wait"]).remove(0);
    assert!(["recordings", "threads", "assets", "archives"].iter().all(|kind| receipt[kind] == plan[kind]));
    assert_eq!(receipt["assets"].as_array().unwrap().len(), 3);
    for marker in [&person, &theirs, &on_shared] {
        assert_eq!(server.places_holding(marker).await, NOWHERE);
    }
    assert!(server.sealed_files().is_empty());
    assert_eq!(server.read(&other_part).await, other_part);

    let (thread, ..) = full_thread(&server, &of_thread, None).await;
    server.succeed(&["delete", "--thread", id(&thread), "--wait"]);
    assert_eq!(server.places_holding(&of_thread).await, NOWHERE);
    assert_starts(server.refusal("threads.get", &json!({"threadId": thread["id"]})).await, "404");

    full_thread(&server, &of_project, None).await;
    let project = server.project().await;
    fails(&mut server.command(&["delete", "--whole-project"]), 1, &["--project"]);
    server.succeed(&["delete", "--whole-project", "--project", "default", "--wait"]);
    assert_eq!([server.places_holding(&of_project).await, server.places_holding(&others).await], [NOWHERE; 2]);
    assert!(
        server.sealed_files().is_empty() && server.parquet_files().is_empty() && server.data_keys().await.is_empty()
    );
    assert_eq!(server.rows(&["erasure", "list", "--project", project.as_str().unwrap()]).len(), 3);
}

#[tokio::test]
async fn a_recording_takes_its_video_and_frames_along_and_its_receipt_is_signed() {
    let server = Server::start().await;
    let (thread, recording, assets) = full_thread(&server, "kept", None).await;
    let screenshot = server.add("assets.upload", &thread, samples::screenshot()).await["asset"].take();
    let misspelt = json!({"recordingId": recording["id"], "dry_run": true});
    assert_starts(server.refusal("recordings.delete", &misspelt).await, "400 VALIDATION");

    let mut receipt = server.rows(&["delete", id(&recording), "--wait"]).remove(0);
    for asset in &assets {
        assert_eq!(server.download(ADMIN_KEY, asset["url"].as_str().unwrap()).await.0, 404);
    }
    assert_eq!(server.call("threads.get", &json!({"threadId": thread["id"]})).await["assets"], json!([screenshot]));
    let stores: Vec<_> = receipt["stores"].as_array().unwrap().iter().map(|it| it["store"].as_str().unwrap()).collect();
    assert_eq!(stores, ["catalog", "log", "lake", "media", "exports"]);

    server.write("key.pem", server.succeed(&["public-key"]));
    let verify = ["verify", "receipt.json", "--public-key", "key.pem"];
    receipt.sort_all_objects();
    server.write(
        "receipt.json",
        format!("\u{feff}{receipt:#}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert_eq!(server.rows(&verify)[0]["signature"], "valid");
    receipt["recordings"][0] = unique().into();
    server.write("receipt.json", receipt.to_string());
    fails(&mut server.command(&verify), 1, &["1 problem"]);

    server.write("again.json", recording.to_string());
    fails(&mut server.command(&["import", "again.json"]), 1, &["was erased"]);
    assert_eq!(server.rows(&["thread", "list"]).len(), 1);
}

#[tokio::test]
async fn no_receipt_comes_while_a_stray_file_holds_the_rows() {
    let server = Server::start().await;
    let doomed = plant(&server).await;
    server.settled(&doomed.recording).await;
    let file = server.parquet_files().remove(0);
    let stray = file.with_file_name("copy.parquet");
    fs::copy(file, &stray).unwrap();

    let erasure = json!({"erasureId": server.call("recordings.delete", &naming(&doomed)).await["id"]});
    let waits = async || {
        server.call("erasures.get", &erasure).await["waitingFor"].as_str()?.contains("copy.parquet").then_some(())
    };
    eventually("the stray file to be named", waits).await;
    assert_eq!(server.call("erasures.get", &erasure).await["receipt"], Value::Null);
    fs::remove_file(stray).unwrap();
    assert_eq!(server.rows(&["delete", id(&doomed.recording), "--wait"])[0]["id"], erasure["erasureId"]);
}

async fn a_restored_backup_is_erased_again_before_it_is_served(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    let all = plant_indexed(&mut server).await;
    server.kill();
    copy_folder(&server.data(), &server.path("backup"));
    let catalog_backup = match server.setting("PLAYHEAD_CATALOG_URL") {
        Some(url) => Some(copy_postgres_catalog(url).await),
        None => None,
    };
    server.restart(&[]).await;
    server.succeed(&["delete", id(&all[0].recording), "--wait"]);
    server.kill();

    copy_folder(&server.data().join("lake/_tombstones"), &server.path("backup/lake/_tombstones"));
    fs::remove_dir_all(server.data()).unwrap();
    fs::rename(server.path("backup"), server.data()).unwrap();
    if let Some(url) = catalog_backup {
        server.env.retain(|(name, _)| *name != "PLAYHEAD_CATALOG_URL");
        server.env.push(("PLAYHEAD_CATALOG_URL", url));
    }
    assert!(!server.files_holding(&all[0].marker).is_empty());
    assert_gone(&mut server, &all, "a restore").await;
}

#[tokio::test]
async fn sqlite_keeps_no_page_with_an_erased_row() {
    let mut server = Server::start().await;
    let (marker, thread) = (samples::marker(), server.thread("Plain").await);
    server.kill();
    // Free pages that still hold text stand for the copies that SQLite leaves when it moves rows.
    let remnant = format!(
        "PRAGMA secure_delete = OFF; CREATE TABLE moved AS SELECT replace(hex(zeroblob(50000)), '0', '{marker}'); DROP TABLE moved"
    );
    sqlx::raw_sql(sqlx::AssertSqlSafe(remnant)).execute(&mut server.database().await).await.unwrap();
    server.restart(&[]).await;
    assert!(!server.files_holding(&marker).is_empty());

    server.succeed(&["delete", "--thread", id(&thread), "--wait"]);
    assert_eq!(server.places_holding(&marker).await, NOWHERE);
}

async fn beside_uploads_and_other_erasures(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let race = async |turn: u64| {
        let planted = plant(&server).await;
        let thread = json!({"id": planted.upload["threadId"]});
        let additions = [
            ("recordings.upload", json!({"recording": samples::saying(&planted.marker)})),
            ("assets.uploadVideo", samples::video(b"frame")),
            ("threads.reply", json!({"body": planted.marker})),
        ];
        if turn.is_multiple_of(4) {
            return (planted, None);
        }
        let additions = additions.map(|(operation, fields)| (operation, samples::to(&thread, fields)));
        let erase = async {
            tokio::time::sleep(std::time::Duration::from_millis(turn * 8)).await;
            server.call("threads.delete", &json!({"threadId": thread["id"]})).await
        };
        let (replies, erasure) = tokio::join!(
            join_all(additions.iter().map(|(operation, input)| server.post(ADMIN_KEY, operation, input))),
            erase
        );
        assert!(replies.iter().all(|(status, _)| [200, 404].contains(status)), "{replies:?}\n{}", server.log());
        (planted, Some(erasure))
    };
    for (planted, erasure) in join_all((0..32).map(race)).await {
        match erasure {
            Some(erasure) => {
                server.succeed(&["erasure", "show", id(&erasure), "--wait"]);
                assert_eq!(server.places_holding(&planted.marker).await, NOWHERE);
            }
            None => assert_eq!(server.read(&planted.recording).await, planted.recording),
        }
    }
    eventually("the videos to go", async || server.sealed_files().is_empty().then_some(())).await;
}

on_both_back_ends!(
    beside_uploads_and_other_erasures,
    in_the_log,
    indexed,
    during_an_export,
    of_a_subject_a_thread_and_a_project,
    a_restored_backup_is_erased_again_before_it_is_served
);
