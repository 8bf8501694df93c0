//! Importing and redacting files, and how commands print and fail.

use serde_json::{Value, json};

use crate::{harness::*, samples};

fn har(token: &str) -> Value {
    let request =
        json!({"method": "GET", "url": "https://shop.test/", "headers": [{"name": "X-Api-Key", "value": token}]});
    let response = json!({"status": 200, "content": {"mimeType": "text/plain", "text": format!("echo {token}")}});
    json!({"log": {"version": "1.2", "entries": [{"startedDateTime": "2026-12-01T10:00:00Z", "request": request, "response": response}]}})
}

#[tokio::test]
async fn one_bad_file_stops_no_other_and_a_second_import_adds_nothing() {
    let server = Server::start().await;
    let recording = samples::saying("hello");
    server.write("a", recording.to_string());
    server.write("b", &har("kq81Zr0vYh3m").to_string()[..80]);
    server.write("c", har("kq81Zr0vYh3m").to_string());
    server.write("d", json!([samples::page("hello").1]).to_string());
    let import = || {
        let mut command = server.command(&["import", "a", "b", "c", "d", "e", "--json", "--tag", "release=4=2"]);
        json_lines(&fails(&mut command, 1, &["b: log.entries[0]: invalid JSON at byte 80", "e: No such file"]).stdout)
    };
    let lines = import();
    assert_eq!(
        json!(
            lines
                .iter()
                .map(|line| json!([line["file"], line["events"], line["error"].is_string()]))
                .collect::<Vec<_>>()
        ),
        json!([["a", 2, false], ["b", null, true], ["c", 3, false], ["d", 1, false], ["e", null, true]])
    );
    assert_eq!(lines[0]["recordingId"], recording["id"]);
    for (first, mut second) in lines.iter().zip(import()) {
        assert_eq!(second["isAlreadyHere"] == true, first["error"].is_null());
        second.get_mut("isAlreadyHere").into_iter().for_each(|flag| *flag = false.into());
        assert_eq!(second, *first);
    }
    assert_eq!(
        server.sql("SELECT count(*) AS n, min(tags->>'release') AS tag FROM recordings").await,
        json!([{"n": 3, "tag": "4=2"}])
    );

    server.succeed(&["import", "c", "--subject", "first"]);
    fails(&mut server.command(&["import", "c", "--subject", "second"]), 1, &["another subject"]);
    fails(&mut server.command(&["import", "c", "--tag", "new=1"]), 0, &["imported before"]);
    server.succeed(&["project", "create", "other"]);
    assert_ne!(server.rows(&["import", "c", "--project", "other"])[0]["recordingId"], lines[2]["recordingId"]);
    server.write("a", recording.to_string().replace("hello", "howdy"));
    fails(&mut server.command(&["import", "a"]), 1, &["this id exists"]);
}

#[tokio::test]
async fn an_import_joins_a_thread_and_keeps_to_the_projects_origins() {
    let server = Server::start().await;
    server.write("a", samples::saying("hello").to_string());
    server.succeed(&["project", "create", "bank", "--origin", "https://bank.test"]);
    fails(&mut server.command(&["import", "a", "--project", "bank"]), 1, &["origins"]);
    let thread = server.upload_of(&Value::Null).await["threadId"].take();
    let uploader = server.rows(&["key", "create", "--scope", "recordings.upload"]).remove(0);
    assert_eq!(
        server.rows(&["import", "a", "--thread", thread.as_str().unwrap(), "--key", uploader["key"].as_str().unwrap()])
            [0]["threadId"],
        thread
    );
}

#[tokio::test]
async fn an_import_may_pass_the_limits_of_an_upload() {
    let server = Server::start().await;
    let scroll = |index: u64| json!({"type": 3, "timestamp": 1_796_119_200_000 + 1400 * index, "data": {"source": 3, "y": index}});
    let mut events: Vec<_> = (0..60_000).map(scroll).collect();
    events[0] = samples::page(&"many words ".repeat(2 << 20)).1;
    server.write("day.json", json!(events).to_string());
    let id = server.rows(&["import", "day.json"]).remove(0)["recordingId"].take();
    let page = server.call("recordings.events", &json!({"recordingId": id, "offset": 59_999})).await;
    assert_eq!((&page["total"], &page["items"][0]["data"]), (&json!(60_000), &events[59_999]));
    assert!(server.rows(&["events", id.as_str().unwrap(), "--to-ms", "0"])[0]["data"] == events[0]);
}

#[tokio::test]
async fn redact_needs_no_server_and_can_keep_the_format() {
    let server = Server::stopped(BackEnds::Embedded).await;
    server.write("a", har("kq81Zr0vYh3m").to_string());
    server.write("b", json!({"user": "ab@post.example", "events": [samples::page("ab@post.example").1]}).to_string());
    let rrweb = json!({"user": "[email#1]", "events": [samples::page("***************").1]});
    assert_eq!(server.rows(&["redact", "--keep-format", "a", "b"]), [har("[token#1]"), rrweb]);
    let output = fails(&mut server.command(&["redact", "a", "missing", "b"]), 1, &["missing"]);
    assert_eq!(json_lines(&output.stdout).iter().map(|it| it["schemaVersion"].clone()).collect::<Vec<_>>(), [1, 1]);
    assert!(!text(&output.stdout).contains("kq81"));
}

#[tokio::test]
async fn recorded_text_cannot_drive_the_terminal() {
    let server = Server::start().await;
    let recording = server.upload(&samples::saying("a\u{1b}[2Jb\u{9b}c\u{202e}d\ne")).await;
    let outputs = [
        server.succeed(&["sql", "SELECT data->'args'->>0 AS line FROM events WHERE seq = 1"]),
        server.succeed(&["events", recording["id"].as_str().unwrap(), "--type", "console"]),
    ];
    for output in outputs.map(|bytes| text(&bytes)) {
        assert!(
            output.contains(r"[2Jb\u{9b}c\u{202e}d\ne") && !output.contains('\u{1b}') && output.lines().count() == 2,
            "{output}"
        );
    }
}

#[tokio::test]
async fn wrong_usage_exits_2_and_a_failure_1() {
    let mut server = Server::start().await;
    fails(&mut server.command(&["events", "nonsense"]), 2, &["UUID"]);
    fails(&mut server.command(&["key", "create"]), 2, &["--scope"]);
    fails(&mut server.command(&["import", "a", "--tag", "bare"]), 2, &["release=4.2"]);
    fails(&mut server.command(&["events", &unique()]), 1, &["no such recording"]);
    fails(&mut server.command(&["list", "--project", "nonsense"]), 1, &["nonsense", "default"]);
    fails(&mut server.command(&["call", "../healthz"]), 1, &["no such operation"]);
    fails(&mut server.command(&["call", "threads.get", "{}"]), 1, &["threadId: is required"]);
    fails(&mut server.command(&["sql", "SELECT nonsense FROM events"]), 1, &["nonsense"]);
    server.kill();
    fails(&mut server.command(&["list"]), 1, &["no server runs", "playhead serve"]);
}
