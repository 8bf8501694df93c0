//! Windows, lists and SQL give exactly what was stored.

use serde_json::{Value, json};

use crate::{harness::*, samples};

#[tokio::test]
async fn windows_are_exact_in_files_that_recordings_share() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    server.restart(&[("PLAYHEAD_ROLE", "ingest,sanitizer")]).await;
    let filler = samples::noise(1000);
    let event = |index: usize| (["replay", "console", "network"][index % 3], json!({"index": index, "text": filler}));
    let recordings: Vec<_> = [900, 0, 1, 1200].map(|count| samples::recording((0..count).map(event))).into();
    for recording in &recordings {
        server.call("recordings.upload", &server.upload_of(recording).await).await;
    }
    server.restart(&[]).await;
    for recording in &recordings {
        assert!(server.read(recording).await == *recording);
        for (kind, from, to) in
            [(None, 2000, 8990), (Some("replay"), 30, 30), (Some("network"), 15, 300_000), (Some("activity"), 0, 90)]
        {
            let is_in = |it: &&Value| {
                (from..=to).contains(&it["atMs"].as_u64().unwrap()) && kind.is_none_or(|kind| it["type"] == kind)
            };
            let wanted: Vec<_> = recording["events"].as_array().unwrap().iter().filter(is_in).cloned().collect();
            let mut query = json!({"recordingId": recording["id"], "type": kind, "fromMs": from, "toMs": to, "limit": 350, "offset": 0});
            let mut got = Vec::new();
            while !query["offset"].is_null() {
                let page = server.call("recordings.events", &query).await;
                assert_eq!(page["total"], wanted.len());
                got.extend(page["items"].as_array().unwrap().clone());
                query["offset"] = page["nextOffset"].clone();
            }
            assert!(got == wanted, "{kind:?} from {from} to {to}");
        }
    }
    let newest_first: Vec<_> = recordings.iter().rev().map(|it| it["id"].clone()).collect();
    assert_eq!(server.rows(&["list"]).iter().map(|it| it["id"].clone()).collect::<Vec<_>>(), newest_first);
}

#[tokio::test]
async fn the_tables_have_their_columns() {
    let server = Server::start().await;
    let mut recording = samples::recording([samples::page("hello"), samples::console("to ab@post.example")]);
    (recording["startedAt"], recording["events"][1]["atMs"]) = ("2026-12-01T11:00:00+01:00".into(), 12.25.into());
    let mut upload = server.upload_of(&recording).await;
    upload["tags"] = json!({"release": "4.2"});
    server.call("recordings.upload", &upload).await;
    server.settled(&recording).await;
    let (project, id) = (server.project().await, &recording["id"]);
    let data = samples::console("to [email#1]").1.to_string();
    assert_eq!(
        server.sql("SELECT * FROM events WHERE (data->>'level') = 'log'").await,
        json!([{"project_id": project, "recording_id": id, "seq": 1, "at_ms": 12.25, "ts": "2026-12-01T10:00:00.012250Z", "type": "console", "data": data}])
    );
    assert_eq!(
        server.sql("SELECT * EXCEPT (created_at) FROM recordings").await,
        json!([{
            "project_id": project, "recording_id": id, "thread_id": upload["threadId"], "started_at": "2026-12-01T10:00:00Z",
            "duration_ms": 300_000, "url": samples::URL, "mode": "session", "event_count": 2,
            "user_agent": "Chrome/150 Safari/537", "browser": "Chrome", "tags": r#"{"release":"4.2"}"#,
            "session_id": null, "tab_id": null, "subject_hash": null,
        }])
    );
    assert_eq!(
        server.sql("SELECT * FROM redactions").await,
        json!([{"project_id": project, "recording_id": id, "rule": "email", "channel": "console", "count": 1, "policy_version": 0}])
    );
    assert_eq!(
        server.rows(&["sql", "SELECT NULL AS a, data->'args'->0 AS b, [data->'level'] AS c FROM events WHERE seq = 1"]),
        [json!({"a": null, "b": "to [email#1]", "c": ["log"]})]
    );
}

#[tokio::test]
async fn a_file_that_is_gone_is_an_error_and_never_an_empty_answer() {
    let mut server = Server::start().await;
    let recording = server.upload(&samples::saying("hello")).await;
    std::fs::remove_file(&server.parquet_files()[0]).unwrap();
    server.restart(&[]).await;
    for (operation, input) in [
        ("recordings.events", json!({"recordingId": recording["id"]})),
        ("sql.query", json!({"query": "SELECT data FROM events"})),
    ] {
        assert_eq!(server.post(ADMIN_KEY, operation, &input).await.1["error"]["code"], "EVIDENCE_UNAVAILABLE");
    }
}

/// Through plain HTTP/2, since a gRPC client would end the call itself.
#[tokio::test]
async fn the_server_ends_a_grpc_call_at_its_deadline() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    server.restart(&[("PLAYHEAD_ROLE", "review")]).await;
    let never_finished = server.rows(&["delete", "--subject", "nobody"]).remove(0);
    // Field 1 is the id, and field 2 a wait of 16,383 ms.
    let message = [&[0, 0, 0, 0, 41, 0x0a, 36], id(&never_finished).as_bytes(), &[0x10, 0xff, 0x7f]].concat();
    let client =
        reqwest::Client::builder().no_proxy().tls_built_in_root_certs(false).http2_prior_knowledge().build().unwrap();
    let call =
        client.post(format!("{}/playhead.v1.Erasures/GetErasure", server.url)).bearer_auth(ADMIN_KEY).body(message);
    let response = call.header("content-type", "application/grpc").header("grpc-timeout", "300m").send().await.unwrap();
    assert_eq!([&response.headers()["grpc-status"], &response.headers()["playhead-code"]], ["4", "TIMEOUT"]);
}
