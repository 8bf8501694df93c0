//! What the erasure of a recording, a subject, a thread and a project covers.

use super::*;
use crate::archives;

/// A thread with a marker in each kind of thing that it can hold. Gives the thread, the recording and the assets.
async fn full_thread(server: &Server, marker: &str, subject: Option<&str>) -> (Value, Value, [Value; 3]) {
    let fields = json!({"subjectId": subject, "diagnostics": archives::packet(marker)});
    let thread =
        server.call("threads.create", &samples::with(samples::thread(&server.project().await, marker), fields)).await;
    let video = server.add("assets.uploadVideo", &thread, samples::video(marker.as_bytes())).await["asset"].take();
    let recording = samples::filmed(samples::saying(marker), &video);
    server.add("recordings.upload", &thread, json!({"recording": recording})).await;
    let moment = json!({
        "filename": format!("{marker}.png"),
        "recordingFrame": {"recordingId": recording["id"], "atMs": 5, "videoTimeMs": 5},
    });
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

    server.succeed(&["project", "create", "other"]);
    fails(&mut server.command(&["delete", id(&recording), "--project", "other"]), 1, &["nothing was erased"]);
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
    server.write("receipt.json", receipt.to_string().replacen('{', r#"{"recordings":[],"#, 1));
    fails(&mut server.command(&verify), 1, &["repeats a key"]);
    receipt["recordings"][0] = unique().into();
    server.write("receipt.json", receipt.to_string());
    fails(&mut server.command(&verify), 1, &["1 problem"]);

    server.write("again.json", recording.to_string());
    fails(&mut server.command(&["import", "again.json"]), 1, &["was erased"]);
    assert_eq!(server.rows(&["thread", "list"]).len(), 1);
}

on_both_back_ends!(of_a_subject_a_thread_and_a_project);
