//! What a page may send, and what an administrator sees of the rest.

use std::{collections::BTreeMap, io::Write};

use super::*;

async fn refusals(server: &Server, visit: &Visit, wanted: &[(&str, u64)]) {
    eventually("the counts of refusals", async || {
        let recorder = server.call("recorder.get", &json!({"projectId": visit.project})).await;
        let all = recorder["refusals"].as_array().unwrap().iter();
        let counts: BTreeMap<_, _> =
            all.map(|it| (it["cause"].as_str().unwrap(), it["count"].as_u64().unwrap())).collect();
        (counts == wanted.iter().copied().collect()).then_some(())
    })
    .await;
}

#[tokio::test]
async fn only_a_recorder_key_sends_and_it_does_nothing_else() {
    let server = Server::start().await;
    let visit = Visit::on(&server).await;
    for operation in ["auth.me", "projects.list", "sessions.list"] {
        assert_eq!(server.post(&visit.key, operation, &json!({})).await.0, 403, "{operation}");
    }
    let sign_in = server
        .to(Method::POST, "/api/session")
        .header("origin", &server.url)
        .header("content-type", "application/json");
    let (status, reply) = answer(sign_in.body(json!({"key": visit.key}).to_string())).await;
    assert!(status == 403 && reply.to_string().contains("public"), "{reply}");
    let everywhere = server.refusal("keys.create", &json!({"role": "recorder", "allProjects": true})).await;
    assert_starts(everywhere, "400 VALIDATION: projectIds");

    for (key, status) in [(server.key(&["--role", "uploader"]), 403), ("unknown".into(), 401)] {
        assert_eq!(Visit { key, ..visit.clone() }.post(&server, &visit.saying(0, "a")).await.0, status);
    }
    refusals(&server, &visit, &[("key", 1)]).await;
    visit.send(&server, &visit.saying(0, "a")).await;
    let keys = server.rows(&["key", "list"]);
    server.succeed(&["key", "revoke", id(keys.iter().find(|key| key["role"] == "recorder").unwrap())]);
    eventually("the revocation", async || (visit.post(&server, &visit.saying(0, "a")).await.0 == 401).then_some(()))
        .await;
}

#[tokio::test]
async fn a_bad_segment_gets_its_cause_which_the_page_and_an_administrator_can_read() {
    let server = Server::start().await;
    server.succeed(&["project", "origins", "https://shop.test"]);
    let visit = Visit::on(&server).await;
    let good = visit.saying(0, "hunter2-is-private");
    let in_seconds = json!([{"timestamp": now() / 1000, "type": "console", "data": {}}]);
    for (change, status, words) in [
        (json!({"url": "https://other.test/"}), 403, "origins"),
        (json!({"index": -1}), 400, "index"),
        (json!({"sessionId": ""}), 400, "sessionId"),
        (json!({"tabId": "a\u{0}"}), 400, "tabId"),
        (json!({"events": in_seconds}), 400, "milliseconds"),
        (json!({"events": [{"timestamp": now(), "type": "run", "data": {}}]}), 400, "events[0].type"),
        (json!({"environment": "x".repeat(17 << 20)}), 413, "16 MiB"),
    ] {
        let (got, reply) = visit.post(&server, &with(good.clone(), change)).await;
        assert!(
            got == status && reply.to_string().contains(words) && !reply.to_string().contains("hunter2"),
            "{reply}"
        );
    }
    let foreign =
        visit.request(&server).header("origin", "https://other.test").body(good.to_string()).send().await.unwrap();
    assert_eq!(
        (foreign.status().as_u16(), &foreign.headers()["access-control-allow-origin"]),
        (403, &"https://other.test".parse().unwrap())
    );
    let mut bomb = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    bomb.write_all(&vec![b' '; 40 << 20]).unwrap();
    assert_eq!(answer(visit.request(&server).body(bomb.finish().unwrap())).await.0, 413);
    refusals(&server, &visit, &[("origin", 2), ("invalid", 5), ("too-large", 2)]).await;
    assert_eq!(server.call("sessions.list", &json!({})).await["items"], json!([]));
    assert!(text(&server.succeed(&["recorder", "show"])).contains("too-large"));
}

#[tokio::test]
async fn pages_follow_the_projects_settings_and_rates() {
    let server = Server::start().await;
    let visit = Visit::on(&server).await;
    let config = async || answer(server.to(Method::GET, &format!("/ingest/v1/config?key={}", visit.key))).await.1;
    let usual = config().await;
    assert_eq!(
        (&usual["maskInputs"], &usual["networkBodies"], usual.get("segmentsPerSecond")),
        (&json!(true), &json!(false), None)
    );
    assert_starts(server.refusal("recorder.set", &json!({"projectId": visit.project, "sampleRate": 2})).await, "400");

    server.succeed(&[
        "recorder",
        "set",
        "--sample-rate",
        "0.25",
        "--mask-selectors",
        ".a",
        "--segments-per-second",
        "1",
    ]);
    eventually("the new settings", async || (config().await["maskSelectors"] == json!([".a"])).then_some(())).await;
    let refused = eventually("the rate's end", async || {
        let reply = visit.request(&server).body(visit.saying(0, "a").to_string()).send().await.unwrap();
        (reply.status() != 200).then_some(reply)
    });
    let refused = refused.await;
    assert!(refused.status() == 429 && refused.headers().contains_key("retry-after"));
    let own_administrator = server.key(&["--role", "admin"]);
    let raise = json!({"projectId": visit.project, "segmentsPerSecond": 9});
    assert_eq!(server.post(&own_administrator, "recorder.set", &raise).await.0, 403);

    server.succeed(&["recorder", "set", "--enabled", "false"]);
    eventually("the switch", async || (visit.post(&server, &visit.saying(1, "a")).await.0 == 403).then_some(())).await;
    assert_eq!((config().await["enabled"].clone(), config().await["sampleRate"].clone()), (json!(false), json!(0.25)));
}

#[tokio::test]
async fn segments_count_against_the_projects_bytes_a_minute() {
    let server = Server::start().await;
    server.succeed(&["quota", "set", "--bytes-per-minute", "2kB"]);
    let visit = Visit::on(&server).await;
    let refusal = eventually("the quota's end", async || {
        Some(visit.post(&server, &visit.saying(0, "a")).await).filter(|it| it.0 != 200)
    });
    let (status, reply) = refusal.await;
    assert_eq!((status, &reply["error"]["details"]["reason"]), (429, &json!("quota")));
}

#[tokio::test]
async fn a_segment_writes_nothing_to_the_catalog() {
    let server = Server::start().await;
    let visit = Visit::on(&server).await;
    let segment = |index| with(visit.saying(index, "a"), json!({"subjectId": "customer-7"}));
    visit.send(&server, &segment(0)).await;
    let catalog = server.sqlite();
    catalog.execute_batch("BEGIN IMMEDIATE").unwrap();
    for index in 1..20 {
        visit.send(&server, &segment(index)).await;
    }
    catalog.execute_batch("ROLLBACK").unwrap();
    assert_eq!(visit.flush(&server).await["session"]["eventCount"], 20);
}
