//! Bad input is refused with its cause and never quoted. Awkward input that is valid is kept.

use std::io::Write;

use serde_json::{Value, json};

use crate::{harness::*, samples};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[tokio::test]
async fn a_bad_upload_names_its_cause_and_stores_nothing() {
    let server = Server::start().await;
    let good = server.upload_of(&samples::saying("walnut")).await;
    let with = |pointer: &str, json: &str| {
        let mut upload = good.clone();
        *upload.pointer_mut(pointer).unwrap() = "@".into();
        upload.to_string().replace("\"@\"", json).into_bytes()
    };
    let data = |json: String| with("/recording/events/1/data", &json);
    let many = json!(samples::recording(vec![("console", Value::Null); 50_001])["events"]).to_string();
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(&vec![b' '; 17 << 20]).unwrap();
    let packed = json!(packer.finish().unwrap().into_iter().map(char::from).collect::<String>()).to_string();
    let cases = [
        (with("/recording/events/0/data", &packed), 413, "events[0].data: what the events unpack to"),
        (
            good.to_string().as_bytes()[..good.to_string().len() - 9].to_vec(),
            400,
            "events[1].data: invalid JSON at byte",
        ),
        (with("/recording/events/1/seq", "5"), 400, "events[1].seq: must be 1"),
        (with("/recording/events/1/atMs", "300001"), 400, "events[1].atMs: must not be past durationMs"),
        (with("/recording/events/0/atMs", "11"), 400, "events[1].atMs: must not be before"),
        (with("/recording/events/1/type", "\"walnut\""), 400, "events[1].type: must be one of"),
        (with("/recording/privacy/maskText", "\"walnut\""), 400, "privacy.maskText: must be a boolean"),
        (with("/recording/url", "\"https://walnut.test/\""), 400, "must have the origin"),
        (with("/idempotencyKey", "\"walnut\""), 400, "idempotencyKey: must have 8 to 200"),
        (with("/revision", "7"), 409, "at revision 1"),
        (with("/recording/events", &many), 400, "limit of 50000 events"),
        (data("[".repeat(257) + &"]".repeat(257)), 400, "events[1].data: is nested past the depth limit of 256"),
        (data(json!(vec![0; 100_000]).to_string()), 400, "limit of 100000 nodes"),
        (data(json!({"walnut".repeat(40): 1}).to_string()), 400, "length limit of 200"),
        (data(format!("\"{}\"", "a".repeat(16 << 20))), 413, "size limit of 16 MiB"),
        (zstd::encode_all(&*data(format!("\"{}\"", "a".repeat(100 << 20))), 1).unwrap(), 413, "once decompressed"),
        (gzip(&data("1".into()))[..60].to_vec(), 400, "gzip data is damaged or cut off"),
    ];
    for (body, wanted, cause) in cases {
        let (status, reply) = answer(server.request(ADMIN_KEY, "recordings.upload").body(body)).await;
        let message = reply["error"]["message"].as_str().unwrap_or_default();
        assert!(
            status == wanted && message.contains(cause) && !reply.to_string().contains("walnut"),
            "{cause}: {status} {reply}"
        );
    }
    assert!(server.data_keys().await.is_empty() && server.files_holding("walnut").is_empty());
    assert_eq!(server.call("recordings.upload", &good).await["thread"]["revision"], 2);
}

#[tokio::test]
async fn compressed_bodies_are_taken_and_a_retry_counts_once() {
    let server = Server::start().await;
    let upload = server.upload_of(&samples::saying("hello")).await;
    let body = upload.to_string().into_bytes();
    let send = |encoding, body| {
        answer(server.request(ADMIN_KEY, "recordings.upload").header("content-encoding", encoding).body(body))
    };
    for (encoding, body) in
        [("gzip", gzip(&body)), ("zstd", zstd::encode_all(&*body, 1).unwrap()), ("identity", body.clone())]
    {
        let (status, reply) = send(encoding, body).await;
        assert_eq!((status, &reply["data"]["thread"]["revision"]), (200, &json!(2)), "{encoding}");
    }
    assert_eq!(send("br", body).await.0, 415);
    let other = upload.to_string().replace("hello", "howdy").into_bytes();
    assert_eq!(send("identity", other).await.1["error"]["code"], "IDEMPOTENCY_CONFLICT");
}

#[tokio::test]
async fn json_that_parsers_choke_on_comes_back_as_it_was_spelled() {
    let mut server = Server::stopped(BackEnds::Cluster).await;
    server.restart(&[]).await;
    let awkward = format!(
        r#"{}"\ud83d \u0000 \u00e9\/",1.10000000000000000000001e400,-0.0,{{"a":1,"a":2}}{}"#,
        "[".repeat(255),
        "]".repeat(255)
    );
    let mut recording = samples::recording([("console", json!("@")), ("replay", json!("@"))]);
    recording["environment"] = "@".into();
    let body = server.upload_of(&recording).await.to_string().replace("\"@\"", &awkward);
    assert_eq!(server.request(ADMIN_KEY, "recordings.upload").body(body).send().await.unwrap().status(), 200);
    let id = recording["id"].as_str().unwrap();
    let count = |output: Vec<u8>| text(&output).matches(&awkward).count();
    assert_eq!(count(server.succeed(&["call", "recordings.get", &json!({"recordingId": id}).to_string()])), 3);
    assert_eq!(count(server.succeed(&["events", id, "--json"])), 2);
    assert_eq!(server.sql("SELECT DISTINCT data FROM events").await, json!([{"data": awkward}]));
    server.succeed(&["export", id, "--out", "evidence"]);
    assert_eq!(count(std::fs::read(server.path("evidence/timeline.jsonl")).unwrap()), 2);
    server.succeed(&["verify", "evidence"]);
}

#[tokio::test]
async fn a_query_that_is_too_much_is_stopped_and_the_server_goes_on() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    server.restart(&[("PLAYHEAD_SQL_SECONDS", "2")]).await;
    fails(&mut server.command(&["sql", "SELECT sum(value % 7) FROM range(1000000000000)"]), 1, &["--sql-seconds"]);
    assert_eq!(server.sql("SELECT 1 AS n").await, json!([{"n": 1}]));

    // With the usual time, so that a busy machine does not reach that limit first.
    server.restart(&[("PLAYHEAD_MEMORY_MB", "64")]).await;
    let cases = [
        ("SELECT repeat('a', 4000) || value AS text FROM range(1000000) ORDER BY text".into(), "--memory-mb"),
        (format!("SELECT {}1{}", "(".repeat(5000), ")".repeat(5000)), "nested too deeply"),
        (format!("EXPLAIN SELECT {}", ["1"; 45_000].join("+")), "256 operators deep"),
    ];
    for (query, cause) in cases {
        fails(&mut server.command(&["sql", &query]), 1, &[cause]);
    }
    assert_eq!(server.sql("SELECT 1 AS n").await, json!([{"n": 1}]));
}

#[tokio::test]
async fn a_slow_import_holds_up_no_upload() {
    let server = Server::start().await;
    let mut slow = std::net::TcpStream::connect(server.url.strip_prefix("http://").unwrap()).unwrap();
    let head = format!(
        "POST /api/recordings.import HTTP/1.1\r\nhost: a\r\nauthorization: Bearer {ADMIN_KEY}\r\ncontent-length: 400000000"
    );
    // More than the sockets hold, so the server is reading it when this returns.
    slow.write_all((head + "\r\n\r\n" + &" ".repeat(30 << 20)).as_bytes()).unwrap();
    let recording = samples::saying(&samples::noise(1 << 20));
    assert!(server.upload(&recording).await == recording);
}
