//! Each condition of a search finds its recordings and no others.

use serde_json::{Value, json};

use crate::{harness::*, samples};

on_both_back_ends!(each_condition_finds_its_recordings);

async fn each_condition_finds_its_recordings(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let click = ("activity", json!({"action": "click", "tag": "A", "label": "100% off"}));
    let slow = ("performance", json!({"name": "LCP", "value": 9000}));
    let recordings = [
        samples::visit("Order 17 is DÉCLINÉ", 503),
        samples::with(samples::visit("Order 2045 is DÉCLINÉ", 404), json!({"startedAt": "2026-12-02T00:30:00+01:00"})),
        samples::recording([vec![samples::page("It's \"sold\"\n out")], vec![click; 30]].concat()),
        samples::with(
            samples::recording([slow, ("network", json!({"phase": "failed"}))]),
            json!({"url": "https://shop.test/help/7"}),
        ),
    ];
    for (index, recording) in recordings.iter().enumerate() {
        let about =
            json!({"subjectId": format!("user-{}", index % 2), "tags": {"release": format!("4.{}", index / 2)}});
        server.call("recordings.upload", &samples::with(server.upload_of(recording).await, about)).await;
        server.settled(recording).await;
    }
    let group = server.sql("SELECT DISTINCT error_group FROM console").await[0]["error_group"].take();
    for (search, wanted) in [
        (json!({}), &[3, 2, 1, 0][..]),
        (json!({"from": "2026-12-01T23:30:00Z"}), &[1]),
        (json!({"to": "2026-12-01T23:30:00Z"}), &[3, 2, 0]),
        (json!({"url": "/orders/{id}"}), &[1, 0]),
        (json!({"url": "shop.test/help"}), &[3]),
        (json!({"text": "17 is décliné"}), &[0]),
        (json!({"text": "it's \"sold\" out"}), &[2]),
        (json!({"text": "%"}), &[2]),
        (json!({"text": "textContent"}), &[]),
        (json!({"text": "') OR ('1' = '1"}), &[]),
        (json!({"subjectId": "user-1"}), &[3, 1]),
        (json!({"tags": {"release": "4.1"}}), &[3, 2]),
        (json!({"errorGroup": group}), &[1, 0]),
        (json!({"status": 404}), &[1]),
        (json!({"status": "5xx"}), &[0]),
        (json!({"signals": ["rage_click", "dead_click"]}), &[2]),
        (json!({"signals": ["error_click", "error"], "subjectId": "user-0"}), &[0]),
        (json!({"signals": ["failed_request", "poor_vital"]}), &[3]),
        (json!({"signals": ["failed_request"]}), &[3]),
        (json!({"signals": ["request_error"]}), &[3, 1, 0]),
        (json!({"state": "rejected"}), &[]),
    ] {
        let wanted: Vec<_> = wanted.iter().map(|index| recordings[*index]["id"].clone()).collect();
        assert_eq!(pages(&server, samples::with(search.clone(), json!({"limit": 1}))).await, wanted, "{search}");
    }
    let flags =
        ["search", "décliné", "--status", "4xx", "--signal", "error", "--tag", "release=4.0", "--from", "2026-12-01"];
    assert_eq!(server.rows(&flags).iter().map(id).collect::<Vec<_>>(), [id(&recordings[1])]);

    server.succeed(&["project", "create", "other"]);
    let foreign = server.key(&["--role", "viewer", "--project", "other"]);
    assert_eq!(
        server.post(&foreign, "recordings.search", &json!({"text": "order"})).await.1["data"]["items"],
        json!([])
    );
    for wrong in [json!({"status": "5x"}), json!({"signals": ["anger"]}), json!({"txt": "a"}), json!({"text": " "})] {
        assert_starts(server.refusal("recordings.search", &wrong).await, "400 VALIDATION");
    }
}

#[tokio::test]
async fn a_rare_match_is_found_behind_many_others() {
    let server = Server::start().await;
    let recordings: Vec<_> =
        (0..230).map(|index| samples::saying(if index % 109 == 0 { "rare" } else { "usual" })).collect();
    for recording in &recordings {
        server.call("recordings.upload", &server.upload_of(recording).await).await;
    }
    futures::future::join_all(recordings.iter().map(|it| server.settled(it))).await;
    let rare = [218, 109, 0].map(|index| recordings[index]["id"].clone());
    assert_eq!(pages(&server, json!({"text": "rare", "limit": 2})).await, rare);
    assert_eq!(pages(&server, json!({"text": "usual"})).await.len(), 227);
}

#[tokio::test]
async fn a_hit_has_its_words_and_its_moment() {
    let server = Server::start().await;
    let body =
        json!({"phase": "finished", "requestId": "1", "url": samples::URL, "responseBody": r#"{"cause":"Sold Out"}"#});
    let long = format!("{} the walnut fell {}", "far ".repeat(200), "far ".repeat(200));
    let recording = samples::recording([samples::console(&long), samples::page("Pay by cheque"), ("network", body)]);
    let thread = server.call("recordings.upload", &server.upload_of(&recording).await).await["thread"].take();
    server.settled(&recording).await;
    server.add("threads.reply", &thread, json!({"body": "It is the voucher again"})).await;
    let frame = json!({"recordingFrame": {"recordingId": recording["id"], "atMs": 15}});
    let image = server.add("assets.upload", &thread, samples::with(samples::screenshot(), frame)).await["asset"].take();
    let point = json!({"id": unique(), "body": "A crooked button", "x": 0.5, "y": 0.5});
    let marked = json!({"replacesAssetId": image["id"], "point": point});
    server.add("assets.upload", &thread, samples::with(samples::screenshot(), marked)).await;

    for (text, place, words, at_ms) in [
        ("WALNUT", "console", "far the walnut fell far", json!(0.0)),
        ("cheque", "page", "Pay by cheque", json!(10.0)),
        ("sold out", "response_body", r#"{"cause":"Sold Out"}"#, json!(20.0)),
        ("crooked", "comment", "A crooked button", json!(15.0)),
        ("voucher", "reply", "It is the voucher again", Value::Null),
    ] {
        let hit = server.call("recordings.search", &json!({"text": text})).await["items"][0]["hit"].take();
        let snippet = hit["snippet"].as_str().unwrap_or_default();
        assert!(
            hit["place"] == place && hit["atMs"] == at_ms && snippet.contains(words) && snippet.len() < 300,
            "{text}: {hit}"
        );
    }
    let without_threads = server.key(&["--scope", "recordings.search"]);
    let (_, found) = server.post(&without_threads, "recordings.search", &json!({"text": "voucher"})).await;
    assert_eq!(found["data"]["items"], json!([]));
}

async fn pages(server: &Server, mut search: Value) -> Vec<Value> {
    let mut ids = Vec::new();
    loop {
        let page = server.call("recordings.search", &search).await;
        ids.extend(page["items"].as_array().unwrap().iter().map(|it| it["id"].clone()));
        search["after"] = page["nextAfter"].clone();
        if search["after"].is_null() {
            return ids;
        }
    }
}

#[tokio::test]
async fn merged_files_give_the_same_hits_and_are_not_scanned_for_a_word_that_they_lack() {
    let mut server = Server::start().await;
    let node = json!({"type": 3, "id": 3, "textContent": "nut"});
    let change = json!({"source": 0, "adds": [{"parentId": 1, "nextId": null, "node": node}]});
    let body = json!({"phase": "finished", "requestId": "1", "responseBody": "Sold\nout"});
    let recordings = [
        samples::recording([samples::page("Pay by cheque"), samples::console("Rejected")]),
        samples::recording([samples::page("1 wal"), ("replay", json!({"type": 3, "data": change})), ("network", body)]),
        samples::recording([
            samples::console(&format!("{} quince", "far ".repeat(3000))),
            ("activity", json!({"action": "click", "tag": "A", "label": "Basket"})),
        ]),
    ];
    for recording in &recordings {
        server.upload(recording).await;
    }
    // These snapshots are large enough for a file of their own.
    let large = |end: &str| samples::page(&format!("{} {end}", "far ".repeat(9000)));
    server.upload(&samples::recording([large("2 chest"), ("replay", json!({"type": 3, "data": change}))])).await;
    server.upload(&samples::recording([large("medlar")])).await;
    for reply in ["It is the VOUCHER again", "100 \u{212a}elvin"] {
        let recording = samples::saying("Hello");
        let thread = server.call("recordings.upload", &server.upload_of(&recording).await).await["thread"].take();
        server.settled(&recording).await;
        server.add("threads.reply", &thread, json!({"body": reply})).await;
    }
    let in_events = ["by CHEQUE", "rejected", "sold", "quince", "basket", "1 walnut", "2 chestnut", "medlar"];
    let texts = [&in_events[..], &["the voucher", "kelvin", "hazelnut"]].concat();
    let hits = async |server: &Server| {
        let mut hits = Vec::new();
        for text in &texts {
            hits.push(server.call("recordings.search", &json!({"text": text})).await["items"].take());
        }
        hits
    };
    let before = hits(&server).await;
    assert_eq!(
        before.iter().map(|it| it.as_array().unwrap().len()).collect::<Vec<_>>(),
        [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0]
    );

    server.restart(&[("PLAYHEAD_CLOCK_AHEAD_SECONDS", "1000")]).await;
    let is_merged = async || (server.files_scanned("SELECT data FROM events").await.1 == 3).then_some(());
    eventually("the merges", is_merged).await;
    let scans = async || server.metric("playhead_sql_queries_total").await;
    let scans_before = scans().await;
    server.call("recordings.search", &json!({"text": "hazelnut"})).await;
    assert_eq!(scans().await, scans_before);
    assert_eq!(hits(&server).await, before);
    assert!(scans().await > scans_before);

    server.upload(&samples::saying("A hazelnut")).await;
    assert_eq!(pages(&server, json!({"text": "hazelnut"})).await.len(), 1);
}

on_both_back_ends!(a_joined_word_outlives_merges_and_erasures_of_others_but_not_its_own);

async fn a_joined_word_outlives_merges_and_erasures_of_others_but_not_its_own(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    let later = [("PLAYHEAD_CLOCK_AHEAD_SECONDS", "1000"), ("PLAYHEAD_CLOCK_AHEAD_SECONDS", "2000")];
    let joining = |start: &str, end: &str| {
        let node = json!({"type": 3, "id": 3, "textContent": end});
        let change = json!({"source": 0, "adds": [{"parentId": 1, "nextId": null, "node": node}]});
        let page = samples::page(&format!("{}{start}", "far ".repeat(9000)));
        samples::recording([page, ("replay", json!({"type": 3, "data": change}))])
    };
    let recordings = [joining("a wal", "nut fell"), joining("a chest", "nut"), joining("a horse", "radish")];
    let found = async |server: &Server, text: &str| pages(server, json!({"text": text})).await;
    server.restart(&[]).await;
    server.upload(&recordings[0]).await;
    for (recording, setting) in recordings[1..].iter().zip(later) {
        server.upload(recording).await;
        server.restart(&[setting]).await;
        let is_merged = async || (server.files_scanned("SELECT data FROM events").await.1 == 2).then_some(());
        eventually("the merges", is_merged).await;
    }

    server.succeed(&["delete", id(&recordings[1]), "--wait"]);
    assert_eq!(found(&server, "alnu").await, [recordings[0]["id"].clone()]);
    assert_eq!(found(&server, "horseradish").await, [recordings[2]["id"].clone()]);
    // The pages have the pieces of both words.
    let scans = server.metric("playhead_sql_queries_total").await;
    for absent in ["chestnut", "horsenut"] {
        assert!(found(&server, absent).await.is_empty());
    }
    assert_eq!(server.metric("playhead_sql_queries_total").await, scans);
}
