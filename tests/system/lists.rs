//! What the viewer's lists ask: threads by their text, and each recording's count of problems.

use serde_json::{Value, json};

use crate::{harness::*, samples};

on_both_back_ends!(threads_are_found_by_text_however_it_was_spelt, problems_are_counted_and_unknown_is_not_zero);

async fn threads_are_found_by_text_however_it_was_spelt(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let escaped = samples::thread(&server.project().await, "CAFÉ is \"100%\" shut").to_string().replace('É', r"\u00c9");
    assert_eq!(answer(server.request(ADMIN_KEY, "threads.create").body(escaped)).await.0, 200);
    for body in ["The café is slow", "1000 items"] {
        server.thread(body).await;
    }
    let found = async |input: Value| {
        let page = server.call("threads.list", &input).await;
        let bodies: Vec<_> = page["items"].as_array().unwrap().iter().map(|it| it["body"].clone()).collect();
        json!([bodies, page["total"], page["nextOffset"]])
    };
    let shut = "CAFÉ is \"100%\" shut";
    assert_eq!(found(json!({"text": " Café ", "limit": 1})).await, json!([["The café is slow"], 2, 1]));
    assert_eq!(found(json!({"text": "café", "offset": 1})).await, json!([[shut], 2, null]));
    assert_eq!(found(json!({"text": "100%\""})).await, json!([[shut], 1, null]));
    assert_eq!(found(json!({"text": "shop.test/CART"})).await[1], 3);
    assert_eq!(found(json!({"text": "café", "draft": true})).await[1], 0);
    assert_eq!(found(json!({"text": "viewport"})).await[1], 0);
}

async fn problems_are_counted_and_unknown_is_not_zero(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let error = |source, args| ("console", json!({"level": "error", "source": source, "args": args}));
    let request = |id, phase, status: Option<u16>| {
        ("network", json!({"phase": phase, "requestId": id, "url": samples::URL, "status": status}))
    };
    let broken = samples::recording([
        error("exception", json!(["Uncaught", "TypeError: no total"])),
        error("page-error", json!(["Uncaught TypeError: no total"])),
        error("debugger", json!(["no stock"])),
        request("a", "response", Some(500)),
        request("a", "finished", Some(500)),
        request("b", "failed", None),
        request("c", "finished", Some(304)),
        request("d", "request", None),
    ]);
    let (quiet, deaf) = (samples::saying("fine"), samples::recording([samples::page("No console")]));
    for recording in [&broken, &quiet, &deaf] {
        server.upload(recording).await;
    }
    let input = json!({
        "recordingIds": [broken["id"], quiet["id"], unique()], "threadIds": [server.settled(&deaf).await["threadId"]],
    });
    let items = server.call("recordings.problems", &input).await["items"].take();
    let counts =
        items.as_array().unwrap().iter().map(|it| json!([it["recordingId"], it["errors"], it["failedRequests"]]));
    assert_eq!(Value::from_iter(counts), json!([[deaf["id"], null, 0], [quiet["id"], 0, 0], [broken["id"], 2, 2]]));

    server.succeed(&["project", "create", "other"]);
    let foreign = server.key(&["--role", "viewer", "--project", "other"]);
    assert_eq!(server.post(&foreign, "recordings.problems", &input).await.1["data"]["items"], json!([]));
}
