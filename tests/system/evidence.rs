//! The evidence folder, and its check.

use std::{fs, os::unix::fs::PermissionsExt, process::Command};

use serde_json::{Value, json};

use crate::{harness::*, samples};

async fn exported() -> (Server, Value) {
    let server = Server::start().await;
    let request = (
        "network",
        json!({"phase": "request", "requestId": "1", "url": "https://shop.test/?token=kq81Zr0vYh3m", "method": "GET"}),
    );
    let recording =
        server.upload(&samples::recording([samples::page("hello"), samples::console("hello"), request])).await;
    assert_eq!(server.rows(&["export", recording["id"].as_str().unwrap(), "--out", "evidence"])[0]["complete"], true);
    (server, recording)
}

#[tokio::test]
async fn the_folder_holds_every_channel_and_only_its_owner_reads_it() {
    let (server, recording) = exported().await;
    let (events, read) =
        (recording["events"].as_array().unwrap(), |name: &str| fs::read(server.path("evidence").join(name)).unwrap());
    let json = |name: &str| serde_json::from_slice::<Value>(&read(name)).unwrap();
    for (name, wanted) in
        [("timeline", &events[..]), ("console", &events[1..2]), ("network-details", &events[2..]), ("activity", &[])]
    {
        assert_eq!(json_lines(&read(&format!("{name}.jsonl"))), wanted);
    }
    assert_eq!(json("replay/events.json"), json!([events[0]["data"]]));
    assert_eq!(
        json("network.har")["log"]["entries"][0]["request"]["queryString"],
        json!([{"name": "token", "value": "[token#1]"}])
    );
    assert_eq!(json("redactions.json")["counts"], json!([{"rule": "token", "channel": "network", "count": 1}]));
    assert_eq!(json("manifest.json")["coverageGaps"], recording["coverage"]);
    assert!(
        files_under(&server.path("evidence"))
            .iter()
            .all(|file| file.metadata().unwrap().permissions().mode() & 0o777 == 0o600)
    );
    let sums = Command::new("sha256sum")
        .args(["-c", "checksums.sha256"])
        .current_dir(server.path("evidence"))
        .output()
        .unwrap();
    assert!(sums.status.success());
    fails(
        &mut server.command(&["export", recording["id"].as_str().unwrap(), "--out", "evidence"]),
        1,
        &["evidence", "not an empty folder"],
    );
}

#[tokio::test]
async fn verify_names_each_changed_missing_and_extra_file() {
    let (mut server, _) = exported().await;
    server.kill();
    assert_eq!(server.rows(&["verify", "evidence"])[0]["ok"], true);
    server.write("evidence/coverage.json", "[]");
    server.write("evidence/replay/.extra", "");
    // One goes together with its checksum, and one gives way to a link to the same content.
    fs::remove_file(server.path("evidence/console.jsonl")).unwrap();
    let sums = fs::read_to_string(server.path("evidence/checksums.sha256")).unwrap();
    server.write(
        "evidence/checksums.sha256",
        sums.lines().filter(|line| !line.contains("console")).collect::<Vec<_>>().join("\r\n"),
    );
    fs::rename(server.path("evidence/thread.json"), server.path("thread.json")).unwrap();
    std::os::unix::fs::symlink(server.path("thread.json"), server.path("evidence/thread.json")).unwrap();

    let report =
        json_lines(&fails(&mut server.command(&["verify", "evidence", "--json"]), 1, &["4 problems"]).stdout).remove(0);
    let wanted = [
        ("console.jsonl", "missing"),
        ("coverage.json", "changed"),
        ("replay/.extra", "extra"),
        ("thread.json", "changed"),
    ];
    assert_eq!(report["problems"], json!(wanted.map(|(path, problem)| json!({"path": path, "problem": problem}))));
    fails(&mut server.command(&["verify", "nowhere"]), 1, &["nowhere"]);
}

#[tokio::test]
async fn a_thread_loses_a_secret_that_only_its_recording_reveals() {
    let server = Server::start().await;
    let secret = "Qx7fLm29ZpTt41";
    let thread =
        server.call("threads.create", &samples::thread(&server.project().await, &format!("See /s/{secret}"))).await;
    assert!(thread.to_string().contains(secret));
    let recording = samples::recording([("network", json!({"sessionToken": secret}))]);
    server
        .call(
            "recordings.upload",
            &json!({"threadId": thread["id"], "idempotencyKey": unique(), "recording": recording}),
        )
        .await;
    let export = server.call("recordings.export", &json!({"recordingId": recording["id"]})).await;
    assert_eq!(export["thread"]["body"], "See /s/[token%231]");
    eventually("the catalog's purge", async || server.files_holding(secret).is_empty().then_some(())).await;
}

#[tokio::test]
async fn an_imported_video_recording_is_clipped_and_its_export_says_what_is_missing() {
    let server = Server::start().await;
    let mut recording =
        samples::recording([samples::page("walnut"), samples::console("walnut"), samples::console("shown")]);
    let segment = json!({"sourceStartMs": 15, "sourceEndMs": 90, "outputStartMs": 0});
    (recording["mode"], recording["video"]) =
        ("video".into(), json!({"assetId": unique(), "offsetMs": 100, "segments": [segment]}));
    assert_eq!(server.post(ADMIN_KEY, "recordings.upload", &server.upload_of(&recording).await).await.0, 400);
    server.write("file", recording.to_string());
    assert_eq!(server.rows(&["import", "file"])[0]["events"], 1);
    assert!(server.files_holding("walnut").is_empty());
    let export = server.rows(&["export", recording["id"].as_str().unwrap(), "--out", "evidence"]).remove(0);
    assert_eq!(
        (&export["complete"], &export["warnings"]),
        (
            &json!(false),
            &json!([
                "The video is not in this folder: the thread does not have it, since it was never uploaded, or has expired or been erased."
            ])
        )
    );
}
