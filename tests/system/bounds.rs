//! No request takes more memory or more connections than it may.

use std::{
    io::{Read, Write},
    net::TcpStream,
    process::Command,
};

use serde_json::json;

use crate::{harness::*, samples};

const MIB: usize = 1 << 20;

impl Server {
    /// The most that the server's own process has held.
    pub(crate) fn peak_mib(&self) -> usize {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.pid())).unwrap();
        status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse::<usize>().unwrap() >> 10
    }

    async fn import(&self, key: &str, file: Vec<u8>) -> String {
        let operation = format!("recordings.import?projectId={}", self.project().await.as_str().unwrap());
        let (status, reply) = answer(self.request(key, &operation).body(file)).await;
        format!("{status} {}", reply["error"]["message"])
    }
}

fn packed(head: &str, repeated: &str, times: usize, tail: &str) -> Vec<u8> {
    zstd::encode_all([head, &repeated.repeat(times), tail].concat().as_bytes(), 1).unwrap()
}

#[tokio::test]
async fn nothing_is_unpacked_for_a_key_that_may_not_send_it() {
    let server = Server::start().await;
    let reader = server.key(&["--role", "viewer"]);
    let before = server.peak_mib();
    assert_starts(server.import(&reader, packed("", " ", 200 * MIB, "")).await, "403");
    assert!(server.peak_mib() < before + 20);

    let mut unsent = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    let head = format!(
        "POST /api/threads.create HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {reader}\r\nContent-Length: 9\r\n\r\n"
    );
    unsent.write_all(head.as_bytes()).unwrap();
    let mut status = [0; 12];
    unsent.read_exact(&mut status).unwrap();
    assert_eq!(text(&status), "HTTP/1.1 403");

    let dense = packed(r#"{"query":"SELECT 1","parameters":["#, "0,", 6 * MIB, "0]}");
    let (status, reply) = answer(server.request(ADMIN_KEY, "sql.query").body(dense)).await;
    assert!(status == 400 && reply["error"]["message"].as_str().unwrap().contains("nodes"), "{reply}");
}

#[tokio::test]
async fn a_dense_file_is_refused_at_a_stated_limit_and_in_little_memory() {
    let server = Server::start().await;
    let before = server.peak_mib();
    let start = r#"{"schemaVersion":1,"#;
    for (head, tail, limit) in [
        (r#"{"log":{"entries":[{"a":["#, "0]}]}}", "4000000 nodes"),
        (r#"{"events":[{"type":3,"timestamp":1,"data":["#, "0]}]}", "4000000 nodes"),
        (r#"{"data":{"snapshots":[{"type":3,"timestamp":1,"data":["#, "0]}]}}", "4000000 nodes"),
        (&format!(r#"{start}"coverage":["#), "0]}", "100000 nodes"),
    ] {
        let refusal = server.import(ADMIN_KEY, packed(head, "0,", 40 * MIB, tail)).await;
        assert!(refusal.starts_with("400") && refusal.contains(limit), "{refusal}");
    }
    // Reading one such value whole would take 640 MiB.
    assert!(server.peak_mib() < before + 500, "{before} MiB, then {}", server.peak_mib());
}

#[tokio::test]
async fn a_body_too_dense_to_read_is_left_out_and_its_recording_is_kept() {
    let server = Server::start().await;
    let body = format!(r#"{{"password":"quillwort-7","rest":[{}0]}}"#, "0,".repeat(3_000_000));
    let request = json!({"phase": "request", "requestId": "1", "url": samples::URL, "requestBody": body});
    let stored = server.upload(&samples::recording([("network", request)])).await;
    assert_eq!(stored["events"][0]["data"]["requestBody"], "[omitted]");
}

#[tokio::test]
async fn a_recording_with_too_many_secrets_is_rejected_for_that_reason() {
    let server = Server::start().await;
    let line = |first| (first..first + 1000).map(|number| format!("a{number}@post.example ")).collect::<String>();
    let recording =
        samples::recording((0..251).map(|it| ("console", json!({"level": "log", "args": [line(1000 * it)]}))));
    server.call("recordings.upload", &server.upload_of(&recording).await).await;
    assert_eq!(server.settled(&recording).await["rejection"], "TOO_MANY_SECRETS");
}

#[tokio::test]
async fn a_crowd_of_silent_connections_leaves_descriptors_for_uploads_and_indexing() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    let mut command = clean(Command::new("sh"));
    command.args(["-c", r#"ulimit -n 200 && exec "$0" serve"#, BINARY]);
    server.launch(command).await;
    let connect = |_| TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    let cursor = server.call("recordings.list", &json!({})).await["cursor"].take();
    let news =
        server.request(ADMIN_KEY, "recordings.changes").body(json!({"cursor": cursor, "waitMs": 30_000}).to_string());
    let waiting = tokio::spawn(answer(news));
    tokio::task::yield_now().await;
    server.project().await;
    let _crowd: Vec<_> = (0..300).map(connect).collect();
    // A new connection queues behind the whole crowd.
    let newcomer = reqwest::Client::builder().no_proxy().build().unwrap();
    assert_eq!(newcomer.get(format!("{}/healthz", server.url)).send().await.unwrap().status(), 200);
    let recording = samples::saying("meanwhile");
    assert_eq!(server.upload(&recording).await, recording);
    assert_eq!(waiting.await.unwrap().0, 200, "a request with a key keeps its place");
    assert!(server.metric("playhead_connections_evicted_total").await >= 200.0);
    assert!(!server.log().contains("Too many open files"));
}
