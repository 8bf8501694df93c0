//! What one segment gives away goes from all of its session.

use super::*;

const SECRET: &str = "plumtree-lantern-sofa";

fn revealing(visit: &Visit, index: u32) -> Value {
    visit.segment(index, [("console", json!({"level": "log", "args": [{"password": SECRET}]}))])
}

on_both_back_ends!(a_secret_goes_from_earlier_and_later_recordings_of_every_tab);

async fn a_secret_goes_from_earlier_and_later_recordings_of_every_tab(back_ends: BackEnds) {
    let mut server = started(back_ends).await;
    let visit = Visit::on(&server).await;
    let shown = with(visit.segment(0, page_load(&format!("Code {SECRET}"))), json!({"tags": {"note": SECRET}}));
    visit.send(&server, &shown).await;
    visit.flush(&server).await;
    assert!(server.sql("SELECT tags FROM sessions").await.to_string().contains(SECRET));

    visit.send(&server, &with(revealing(&visit, 0), json!({"tabId": "b"}))).await;
    visit.flush(&server).await;
    server.restart(&[]).await;
    visit.send(&server, &visit.segment(1, [typed("a"), samples::console(&format!("again {SECRET}"))])).await;
    let whole = visit.flush(&server).await;
    assert_eq!(visit.said(&server).await[1], "again [password#1]");
    for recording in whole["recordings"].as_array().unwrap().iter().filter(|it| it["tabId"] == "a") {
        assert!(server.read(recording).await.to_string().contains("Code ***"));
    }
    server.catalog().await.governance().purge().await.unwrap();
    eventually("the old rows' end", async || server.places_holding(SECRET).await.is_empty().then_some(())).await;
}

#[tokio::test]
async fn an_earlier_recording_is_hidden_from_every_read_until_it_has_lost_the_secret() {
    let mut server = Server::start().await;
    let visit = Visit::on(&server).await;
    let url = format!("https://shop.test/{SECRET}");
    visit.send(&server, &with(visit.saying(0, SECRET), json!({"url": url}))).await;
    let first = json!({"recordingId": visit.flush(&server).await["recordings"][0]["id"]});
    // Without an indexer, what replaces it cannot take its place.
    server.restart(&[("PLAYHEAD_ROLE", "ingest,sanitizer")]).await;
    visit.send(&server, &with(revealing(&visit, 1), json!({"final": true}))).await;
    eventually("the secret", async || {
        (server.call("recordings.status", &first).await["state"] == "sanitized").then_some(())
    })
    .await;

    let unflushed = with(visit.named(), json!({"flush": false}));
    let every_table = ["events", "console", "recordings", "sessions"]
        .map(|table| ("sql.query", json!({"query": format!("SELECT * FROM {table}")})));
    let lists = [
        ("sessions.get", unflushed),
        ("sessions.list", json!({})),
        ("recordings.list", json!({})),
        ("recordings.search", json!({"text": "plumtree"})),
    ];
    for (operation, input) in every_table.into_iter().chain(lists) {
        assert!(!server.call(operation, &input).await.to_string().contains(SECRET), "{operation} {input}");
    }
    assert_starts(server.refusal("recordings.events", &first).await, "409 UPLOAD_PENDING");
    server.restart(&[]).await;
    assert_eq!(visit.flush(&server).await["session"]["url"], "https://shop.test/[password%231]");
}

#[tokio::test]
async fn a_new_secret_has_only_the_recordings_read_again_that_may_hold_it() {
    let server = Server::start().await;
    let visit = Visit::on(&server).await;
    for segment in [visit.saying(0, "a plumtree"), visit.saying(1, SECRET), revealing(&visit, 2)] {
        visit.send(&server, &segment).await;
        visit.flush(&server).await;
    }
    assert_eq!(visit.said(&server).await[..2], ["a plumtree", "[password#1]"]);
    for by in ["imprint", "reading"] {
        assert_eq!(server.metric(&format!("playhead_rechecks_total{{by=\"{by}\"}}")).await, 1.0, "{by}");
    }
}

#[tokio::test]
async fn privacy_that_a_later_segment_states_holds_for_the_earlier_ones() {
    let server = Server::start().await;
    let visit = Visit::on(&server).await;
    visit.send(&server, &visit.segment(0, page_load("Walnut").into_iter().chain([typed("hazel")]))).await;
    let first = visit.flush(&server).await["recordings"][0].take();
    let read = server.read(&first).await.to_string();
    assert!(read.contains("Walnut") && !read.contains("hazel"), "inputs are masked unless a segment says otherwise");
    let privacy = json!({"privacy": {"maskText": true, "maskInputs": true, "networkBodies": false}});
    visit.send(&server, &with(visit.segment(1, []), privacy)).await;
    visit.flush(&server).await;
    assert!(!server.read(&first).await.to_string().contains("Walnut"));
}

#[tokio::test]
async fn an_id_that_is_personal_data_is_not_stored() {
    let server = Server::start().await;
    let visit = Visit { id: "ada.okafor@shop.test".into(), ..Visit::on(&server).await };
    visit.send(&server, &with(visit.saying(0, "a"), json!({"tabId": visit.id, "subjectId": "customer-walnut"}))).await;
    let session = visit.flush(&server).await["session"].take();
    assert_eq!(session["sessionId"], session["threadId"]);
    server.call("sessions.get", &json!({"projectId": visit.project, "sessionId": session["sessionId"]})).await;
    assert_eq!([server.places_holding("okafor").await, server.places_holding("walnut").await].concat(), [""; 0]);
}
