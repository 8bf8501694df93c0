//! Segments become recordings exactly once, however they come and wherever the process stops.

use super::*;

on_both_back_ends!(
    tabs_repeats_gaps_and_late_segments_make_one_session,
    a_stop_between_any_two_steps_loses_and_doubles_nothing
);

async fn tabs_repeats_gaps_and_late_segments_make_one_session(back_ends: BackEnds) {
    let server = started(back_ends).await;
    let visit = Visit::on(&server).await;
    let cursor = server.call("recordings.list", &json!({})).await["cursor"].take();
    let about = json!({"tags": {"release": "7"}, "environment": {"userAgent": "Firefox/140"}, "privacy": {"maskText": false, "maskInputs": false, "networkBodies": false}});
    // It takes several frames.
    let large = samples::noise(2 << 20);
    for segment in [
        visit.segment(1, [typed("shoes"), samples::console("one")]),
        with(visit.segment(0, page_load(&large)), about),
        visit.segment(1, [typed("shoes"), samples::console("one")]),
        with(visit.saying(0, "other tab"), json!({"tabId": "b", "subjectId": "customer-7", "tags": {"plan": "pro"}})),
    ] {
        visit.send(&server, &segment).await;
    }
    visit.flush(&server).await;
    visit.send(&server, &visit.segment(4, [typed("after the gap"), samples::console("four")])).await;
    let whole = visit.flush(&server).await;
    assert_eq!(
        whole["tabs"],
        json!([{"tabId": "a", "gaps": [{"fromIndex": 2, "toIndex": 3}]}, {"tabId": "b", "gaps": []}])
    );
    let last = server.read(&whole["recordings"][2]).await.to_string();
    assert!(
        [&large[..100], "had not come: 2 to 3", "Firefox/140"].iter().all(|it| last.contains(it))
            && !last.contains("after the gap")
    );
    let first = whole["recordings"].as_array().unwrap().iter().find(|it| it["lastIndex"] == 1).unwrap();
    assert!(server.read(first).await.to_string().contains("shoes"));

    for index in [2, 1, 4] {
        visit.send(&server, &visit.saying(index, "two")).await;
    }
    let whole = visit.flush(&server).await;
    assert_eq!(whole["tabs"][0]["gaps"], json!([{"fromIndex": 3, "toIndex": 3}]));
    assert_eq!(visit.said(&server).await, ["other tab", "one", "two", "four"]);
    let session = server.sql("SELECT * FROM sessions").await[0].take();
    let wanted = json!({"session_id": visit.id, "is_running": true, "duration_ms": 20_000, "tab_count": 2, "recording_count": 4,
        "browser": "Firefox", "url": samples::URL, "tags": r#"{"plan":"pro","release":"7"}"#});
    assert_eq!(with(session.clone(), wanted), session);
    let people = server.sql("SELECT DISTINCT subject_hash FROM recordings").await;
    assert!(
        people == json!([{"subject_hash": session["subject_hash"]}]) && session["subject_hash"].is_string(),
        "{people}"
    );
    let changes = server.call("recordings.changes", &json!({"cursor": cursor, "waitMs": 10_000})).await;
    assert_eq!(changes["items"][0]["sessionId"], visit.id);
    assert!(text(&server.succeed(&["session", "show", &visit.id])).contains("3-3"));
}

async fn a_stop_between_any_two_steps_loses_and_doubles_nothing(back_ends: BackEnds) {
    let mut server = started(back_ends).await;
    let visit = Visit::on(&server).await;
    visit.send(&server, &visit.segment(0, page_load("The page"))).await;
    visit.flush(&server).await;
    let steps_of = |writer| ["attempt-begun", "frames-appended", "committed"].map(|step| format!("{writer}.{step}"));
    let first_steps = ["ingest.segment-appended", "assembler.page-written"].map(String::from);
    let points = [&first_steps[..], &steps_of("sanitizer"), &steps_of("assembler")].concat();
    for (point, index) in points.iter().zip(1..) {
        // Only then does the assembler write to the raw topic.
        if point == "assembler.attempt-begun" {
            server.succeed(&["retention", "set", "--raw", "1d"]);
        }
        assert!(server.terminate().await.success());
        server.restart(&[("PLAYHEAD_FAIL_POINT", point)]).await;
        let segment = with(visit.segment(index, [typed("a"), samples::console(point)]), json!({"final": true}));
        let first = visit.request(&server).body(segment.to_string()).send().await;
        assert_eq!(server.exit().await.code(), Some(STOPPED), "{point}");
        server.restart(&[]).await;
        if !first.is_ok_and(|reply| reply.status().is_success()) {
            visit.send(&server, &segment).await;
        }
        let whole = visit.flush(&server).await;
        assert_eq!(column(&whole["recordings"], "hasPage"), vec![&json!(true); index as usize + 1], "{point}");
    }
    assert_eq!(visit.said(&server).await, points);
}

#[tokio::test]
async fn a_flush_reaches_the_assembler_of_another_process_in_a_cluster() {
    let mut front = Server::stopped(BackEnds::Cluster).await;
    front.restart(&[("PLAYHEAD_ROLE", "ingest")]).await;
    let visit = Visit::on(&front).await;
    visit.send(&front, &visit.saying(0, "kept in the log")).await;
    let mut back = front.peer().await;
    back.restart(&[("PLAYHEAD_ROLE", "sanitizer,indexer")]).await;
    visit.flush(&front).await;
    assert_eq!(visit.said(&front).await, ["kept in the log"]);
}

#[tokio::test]
async fn silence_cuts_a_tab_and_a_wrong_clock_is_corrected() {
    let mut server = Server::start().await;
    let visit = Visit::on(&server).await;
    let (a_year, before) = (365 * 86_400_000, now());
    let behind = Visit { start: before - a_year, ..visit.clone() };
    let path = format!("/ingest/v1/segments?key={}&sentAt={}", visit.key, behind.start);
    assert_eq!(answer(server.to(Method::POST, &path).body(behind.saying(0, "a").to_string())).await.0, 200);
    let after = now();
    server.restart(&[("PLAYHEAD_CLOCK_AHEAD_SECONDS", "61")]).await;
    let rows = eventually("the cut", async || {
        Some(server.sql("SELECT CAST(ts AS BIGINT) / 1000 AS ms FROM console").await).filter(|rows| *rows != json!([]))
    });
    let ms = rows.await[0]["ms"].as_i64().unwrap();
    assert!((before..=after).contains(&ms), "{ms}");
}

#[tokio::test]
async fn the_list_goes_on_past_an_erased_session_and_keeps_to_the_callers_projects() {
    let server = Server::start().await;
    let first = Visit::on(&server).await;
    let visits = [first.clone(), first.another(), first.another()];
    for (visit, subject) in visits.iter().zip(["a", "b", "a"]) {
        visit.send(&server, &with(visit.saying(0, "a"), json!({"subjectId": subject}))).await;
    }
    let page = server.call("sessions.list", &json!({"limit": 1})).await;
    assert_eq!((&page["items"][0]["sessionId"], &page["items"][0]["startedAt"]), (&json!(visits[2].id), &Value::Null));
    server.call("sessions.delete", &visits[2].named()).await;
    let rest = server.call("sessions.list", &json!({"after": page["nextAfter"]})).await;
    assert_eq!(column(&rest["items"], "sessionId"), [&json!(visits[1].id), &json!(visits[0].id)]);
    assert_eq!(server.rows(&["session", "list", "--subject", "a"]).len(), 1);

    server.succeed(&["project", "create", "other"]);
    let stranger = server.key(&["--role", "analyst", "--project", "other"]);
    let by_thread = json!({"threadId": rest["items"][0]["threadId"]});
    for (operation, input) in
        [("sessions.get", first.named()), ("sessions.get", by_thread), ("sessions.flush", first.named())]
    {
        assert_eq!(server.post(&stranger, operation, &input).await.0, 404, "{operation}");
    }
    assert_eq!(server.post(&stranger, "sessions.list", &json!({})).await.1["data"]["items"], json!([]));
    assert_eq!(
        server.post(&stranger, "sql.query", &json!({"query": "SELECT * FROM sessions"})).await.1["data"]["rows"],
        json!([])
    );
}

#[tokio::test]
async fn the_manuals_queries_count_people_and_follow_a_funnel_across_tabs() {
    let server = Server::start().await;
    let first = Visit::on(&server).await;
    for (subject, pages) in [("a", ["cart", "checkout"]), ("a", ["checkout", "cart"]), ("b", ["home", "checkout"])] {
        let visit = first.another();
        for (page, place) in pages.into_iter().zip(0..) {
            let moved = ("activity", json!({"action": "navigation", "url": format!("https://shop.test/{page}")}));
            let segment =
                visit.segment(place, [moved, ("console", json!({"level": "error", "args": ["Out of stock"]}))]);
            visit.send(&server, &with(segment, json!({"tabId": page, "index": 0, "subjectId": subject}))).await;
        }
        visit.flush(&server).await;
    }
    let mut answers = Vec::new();
    for block in include_str!("../../../docs/sessions.md").split("```sql").skip(1) {
        answers.push(server.sql(block.split_once("```").unwrap().0).await);
    }
    let people = json!([{"example": "Out of stock", "sessions": 3, "people": 2}]);
    assert_eq!(answers, [people, json!([{"cart": 2, "checkout": 1}])]);
}
