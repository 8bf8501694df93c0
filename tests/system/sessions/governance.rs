//! The end of a session: its erasure, its holds, its period, and the destruction of its key.

use std::io::Read;

use super::*;

const KEYS: &str = "SELECT count(*) FROM session_keys";

on_both_back_ends!(
    a_subjects_erasure_takes_the_whole_session_for_good,
    an_idle_session_loses_its_key_and_can_begin_again
);

async fn a_subjects_erasure_takes_the_whole_session_for_good(back_ends: BackEnds) {
    let mut server = started(back_ends).await;
    let (visit, marker) = (Visit::on(&server).await, samples::marker());
    let other = visit.another();
    visit.send(&server, &visit.segment(0, page_load(&marker))).await;
    other.send(&server, &other.saying(0, "somebody else")).await;
    let recording = visit.flush(&server).await["recordings"][0].take();
    assert_starts(server.refusal("recordings.delete", &json!({"recordingId": recording["id"]})).await, "409 CONFLICT");
    for (index, subject) in [(1, "first"), (2, "second")] {
        visit.send(&server, &with(visit.saying(index, &marker), json!({"subjectId": subject}))).await;
    }

    let hold = server.rows(&["hold", "place", "--subject", "first", "--reason", "A case"]);
    assert_starts(server.refusal("sessions.delete", &visit.named()).await, "409 LEGAL_HOLD");
    server.succeed(&["hold", "release", id(&hold[0])]);
    let erasure = server.rows(&["delete", "--subject", "second", "--wait"]).remove(0);
    assert_eq!((&erasure["state"], &erasure["recordings"]), (&json!("erased"), &json!([recording["id"]])));
    assert_eq!((server.catalog_number(KEYS).await, server.sealed_files().len()), (1, 0));

    // This process still has the key.
    visit.send(&server, &with(visit.saying(3, &marker), json!({"final": true}))).await;
    server.restart(&[]).await;
    assert_eq!(visit.post(&server, &visit.saying(4, &marker)).await, (200, json!({"isStored": false})));
    other.flush(&server).await;
    assert_eq!(column(&server.sql("SELECT message FROM console").await, "message"), ["somebody else"]);
    assert_eq!(server.places_holding(&marker).await, [""; 0]);
    assert_starts(server.refusal("sessions.get", &visit.named()).await, "404");
    assert_eq!(server.rows(&["delete", "--session", &visit.id])[0]["id"], erasure["id"]);
}

async fn an_idle_session_loses_its_key_and_can_begin_again(back_ends: BackEnds) {
    let mut server = started(back_ends).await;
    let visit = Visit::on(&server).await;
    visit.send(&server, &visit.segment(0, page_load("The page"))).await;
    visit.flush(&server).await;
    // This one is still in the log when its session's time is up.
    visit.send(&server, &visit.saying(1, "last")).await;
    assert!(server.terminate().await.success());
    server.restart(&[("PLAYHEAD_CLOCK_AHEAD_SECONDS", "2200"), ("PLAYHEAD_SWEEP_SECONDS", "1")]).await;
    eventually("the key's end", async || (server.catalog_number(KEYS).await == 0).then_some(())).await;
    eventually("the page's end", async || server.sealed_files().is_empty().then_some(())).await;
    let whole = visit.flush(&server).await;
    assert_eq!((&whole["session"]["state"], visit.said(&server).await), (&json!("ended"), vec!["last".into()]));
    server.succeed(&["delete", id(&whole["recordings"][1])]);

    for index in [1, 2] {
        visit.send(&server, &visit.saying(index, "woken")).await;
    }
    assert_eq!(visit.flush(&server).await["session"]["state"], "running");
    assert_eq!(visit.said(&server).await, ["woken"]);

    server.restart(&[("PLAYHEAD_CLOCK_AHEAD_SECONDS", "100000")]).await;
    let (status, reply) = visit.post(&server, &Visit { start: now(), ..visit.clone() }.saying(3, "a day later")).await;
    assert_eq!((status, &reply["error"]["details"]["reason"]), (409, &json!("session-over")));
}

#[tokio::test]
async fn a_session_goes_with_its_recordings_unless_somebody_has_written_on_it() {
    let mut server = Server::start().await;
    let silent = Visit::on(&server).await;
    let (discussed, shared) = (silent.another(), silent.another());
    let mut threads = Vec::new();
    for visit in [&silent, &discussed, &shared] {
        visit.send(&server, &visit.saying(0, "a")).await;
        threads.push(json!({"id": visit.flush(&server).await["session"]["threadId"]}));
    }
    assert_eq!(server.call("threads.list", &json!({})).await["total"], 0);
    server.add("threads.reply", &threads[1], json!({"body": "The total is wrong"})).await;
    let link = server.call("shares.create", &json!({"threadId": threads[2]["id"]})).await;
    let listed = server.call("threads.list", &json!({})).await;
    assert_eq!(column(&listed["items"], "sessionId"), [&json!(shared.id), &json!(discussed.id)]);
    let by_link = async |input: Value| server.post(link["token"].as_str().unwrap(), "sessions.get", &input).await.0;
    assert_eq!(by_link(json!({"threadId": threads[2]["id"]})).await, 200);
    assert_eq!([by_link(json!({"threadId": threads[1]["id"]})).await, by_link(discussed.named()).await], [404, 403]);

    server.succeed(&["retention", "set", "--events", "1d"]);
    assert!(server.terminate().await.success());
    server.restart(&[("PLAYHEAD_CLOCK_AHEAD_SECONDS", "90000"), ("PLAYHEAD_SWEEP_SECONDS", "1")]).await;
    assert_eq!(server.sql("SELECT * FROM console").await, json!([]));
    let left = "SELECT (SELECT count(*) FROM recorded_sessions) + 10 * (SELECT count(*) FROM recordings)";
    eventually("the sweep", async || (server.catalog_number(left).await == 2).then_some(())).await;
    assert_eq!(server.call("sessions.list", &json!({})).await["items"], json!([]));
    assert_eq!(server.call("threads.list", &json!({})).await["total"], 2);
}

#[tokio::test]
async fn an_access_request_has_what_was_not_yet_cut_and_any_number_of_recordings() {
    let server = Server::start().await;
    let visit = Visit::on(&server).await;
    for tab in 0..110 {
        let segment = with(
            visit.saying(0, &format!("in tab {tab}.")),
            json!({"tabId": tab.to_string(), "subjectId": "customer-7"}),
        );
        visit.send(&server, &segment).await;
    }
    let bundle = eventually("a whole bundle", async || {
        let input = json!({"projectId": visit.project, "subjectId": "customer-7"}).to_string();
        let request = server.to(Method::POST, "/api/subjects/archive").bearer_auth(ADMIN_KEY).body(input);
        let mut files = Vec::new();
        flate2::read::GzDecoder::new(&*request.send().await.unwrap().bytes().await.unwrap())
            .read_to_end(&mut files)
            .unwrap();
        Some(text(&files)).filter(|files| files.contains(r#""complete": true"#))
    });
    let bundle = bundle.await;
    assert!((0..110).all(|tab| bundle.contains(&format!("in tab {tab}."))));
}
