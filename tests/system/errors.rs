//! Error groups with the people whom they reach, and the way from a request to its trace.

use playhead_model::{Clock, Timestamp};
use serde_json::{Value, json};

use crate::{harness::*, samples};

const HOUR_MS: i64 = 3_600_000;
const TRACE_ID: &str = "4bf92f3577b34da6a3ce929d0e0e4736";
const REQUEST_ID: &str = "f058ebd6-02f7-4d3f-942e-904344e8cde5";

async fn report(server: &Server, message: &str, (subject, release): (&str, &str), hours_ago: i64) -> Value {
    let error = ("console", json!({"level": "error", "source": "page-error", "args": [message]}));
    let started_at = Timestamp(Clock::default().now().0 - hours_ago * HOUR_MS);
    let recording =
        samples::with(samples::recording([samples::console("fine"), error]), json!({"startedAt": started_at}));
    let about = json!({"subjectId": subject, "tags": {"release": release}});
    server.call("recordings.upload", &samples::with(server.upload_of(&recording).await, about)).await;
    server.settled(&recording).await;
    recording
}

#[tokio::test]
async fn groups_are_ranked_by_people_and_a_resolved_one_can_come_back() {
    let server = Server::start().await;
    let project = json!({"projectId": server.project().await});
    let list = async |filter| server.call("errors.list", &samples::with(project.clone(), filter)).await["items"].take();
    assert_eq!(list(json!({})).await, json!([]));
    for hours_ago in [5, 4, 3] {
        report(&server, "The map is blank", ("ada", "2"), hours_ago).await;
    }
    let latest = report(&server, "Payment failed", ("ben", "2"), 2).await;
    report(&server, "Payment failed", ("ada", "1"), 50).await;

    let groups = list(json!({})).await;
    let facts = |it: &Value| {
        json!([it["latest"]["message"], it["people"], it["occurrences"], it["firstRelease"], it["lastRelease"]])
    };
    assert_eq!(facts(&groups[0]), json!(["Payment failed", 2, 2, "1", "2"]));
    assert_eq!(facts(&groups[1]), json!(["The map is blank", 1, 3, "2", "2"]));
    let moment = &groups[0]["latest"];
    assert_eq!(json!([moment["recordingId"], moment["seq"], moment["atMs"]]), json!([latest["id"], 1, 10.0]));
    let today = list(json!({"days": 1})).await;
    assert_eq!(facts(&today[1]), json!(["Payment failed", 1, 1, "1", "2"]));
    assert_eq!(today[0]["trend"].as_array().unwrap().iter().filter(|count| **count == 1).count(), 3);

    let resolve = async |is_resolved: bool| {
        let input = json!({"errorGroup": groups[0]["errorGroup"], "isResolved": is_resolved});
        server.call("errors.resolve", &samples::with(project.clone(), input)).await;
    };
    let status = async || list(json!({})).await[0]["status"].take();
    resolve(true).await;
    report(&server, "Payment failed", ("cy", "2"), 1).await;
    assert_eq!(status().await, "resolved");
    assert_eq!(list(json!({"statuses": ["open", "returned"]})).await.as_array().unwrap().len(), 1);
    report(&server, "Payment failed", ("cy", "3"), 0).await;
    assert_eq!(status().await, "returned");

    // From clocks that are a year ahead, and in the year 60.
    for hours_ago in [-9000, 17_240_000] {
        report(&server, "Payment failed", ("cy", "3"), hours_ago).await;
    }
    resolve(true).await;
    assert_eq!(status().await, "resolved");
    resolve(false).await;
    assert_eq!(status().await, "open");
}

#[tokio::test]
async fn a_requests_ids_pass_redaction_and_lead_to_the_tracing_tool() {
    let server = Server::start().await;
    let phase = |fields| ("network", samples::with(json!({"requestId": "1", "url": samples::URL}), fields));
    let recording = samples::recording([
        phase(
            json!({"phase": "request", "requestHeaders": {"traceparent": format!("00-{TRACE_ID}-00f067aa0ba902b7-01")}}),
        ),
        phase(json!({"phase": "response", "status": 200, "responseHeaders": {"X-Request-Id": REQUEST_ID}})),
    ]);
    let thread = server.call("recordings.upload", &server.upload_of(&recording).await).await["thread"].take();
    server.settled(&recording).await;
    let row = json!({"trace_id": TRACE_ID, "server_request_id": REQUEST_ID});
    assert_eq!(server.sql("SELECT trace_id, server_request_id FROM network").await, json!([row]));

    let of_event = json!({"recordingId": recording["id"], "seq": 0});
    assert_eq!(server.call("recordings.tracing", &of_event).await["link"], Value::Null);
    for wrong in ["javascript:{traceId}", "https://{traceId}.traces.test/", "https://traces.test/"] {
        let input = json!({"projectId": server.project().await, "traceLink": wrong});
        assert_starts(server.refusal("projects.update", &input).await, "400 VALIDATION: traceLink");
    }
    server.succeed(&["project", "trace-link", "https://traces.test/trace/{traceId}"]);
    let link = server.call("recordings.tracing", &of_event).await["link"].take();
    assert_eq!(link, format!("https://traces.test/trace/{TRACE_ID}"));
    let share = server.call("shares.create", &json!({"threadId": thread["id"]})).await;
    let (_, shared) = server.post(share["token"].as_str().unwrap(), "recordings.tracing", &of_event).await;
    assert_eq!(shared["data"], json!({"traceId": TRACE_ID, "serverRequestId": REQUEST_ID, "link": null}));
}
