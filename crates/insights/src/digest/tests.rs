use playhead_model::json;
use serde_json::{Value, json};

use super::*;

fn digest_of(coverage: Value, events: Vec<(EventType, Value)>) -> Value {
    let outline = json!({
        "startedAt": "2026-12-01T10:00:00Z", "durationMs": 9000, "mode": "session", "url": "https://shop.test/",
        "privacy": {"maskText": false, "maskInputs": false, "networkBodies": true}, "coverage": coverage,
    });
    let event = |(seq, (kind, data))| Event { seq, at_ms: f64::from(seq), kind, data: Json::of(&data) };
    let events: Vec<_> = (0..).zip(events).map(event).collect();
    json!(digest(
        RecordingId::generate(),
        &json::parse(outline.to_string().as_bytes()).unwrap(),
        &events,
        &SourceMaps::new()
    ))
}

fn error(source: &str, args: Value) -> (EventType, Value) {
    (
        EventType::Console,
        json!({"level": "error", "source": source, "args": args, "url": "https://shop.test/pay?try=1"}),
    )
}

fn request(id: u32, phase: &str, more: Value) -> (EventType, Value) {
    let mut data =
        json!({"phase": phase, "requestId": id.to_string(), "url": format!("https://shop.test/pay?try={id}")});
    data.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    (EventType::Network, data)
}

#[test]
fn each_problem_stands_once_with_the_actions_before_it() {
    let typed = (EventType::Activity, json!({"action": "input", "tag": "INPUT", "name": "coupon", "value": "SPRING"}));
    let events = vec![
        typed.clone(),
        typed,
        (EventType::Activity, json!({"action": "click", "tag": "BUTTON", "testId": "pay", "label": "Pay now"})),
        request(1, "request", json!({"method": "POST"})),
        (EventType::Activity, json!({"action": "click", "tag": "A"})),
        request(1, "finished", json!({"status": 502, "responseBody": "upstream\ntimed out"})),
        error("network", json!(["Failed to load resource"])),
        error("page-error", json!(["Uncaught TypeError: total is undefined"])),
        error("exception", json!(["Uncaught", "TypeError: total is undefined\n    at pay (app.js:7:3)\n    at run"])),
        request(2, "request", json!({"method": "POST"})),
        request(2, "finished", json!({"status": 502})),
        request(3, "finished", json!({"status": 200})),
    ];
    let digest = digest_of(
        json!([{"channel": "console", "status": "complete"}, {"channel": "replay", "status": "partial"}]),
        events,
    );

    let before = json!([
        {"seq": 0, "atMs": 0, "text": "input input[name=coupon]"},
        {"seq": 2, "atMs": 2, "text": "click button[testId=pay] 'Pay now'"},
    ]);
    let failed = json!({
        "kind": "failed_request", "seq": 3, "atMs": 3, "count": 2, "text": "POST https://shop.test/pay: 502",
        "detail": "upstream timed out", "actionsBefore": before,
    });
    assert_eq!(digest["problems"][0], failed);
    assert_eq!(
        ["kind", "count", "detail"].map(|it| &digest["problems"][1][it]),
        [&json!("exception"), &json!(1), &json!("pay (app.js:7:3)")]
    );
    assert_eq!(digest["totals"], json!({"errors": 1, "warnings": 0, "requests": 3, "failedRequests": 2, "actions": 3}));
    assert_eq!(digest["coverageGaps"], json!(["replay is partial"]));
}

#[test]
fn a_flood_stays_small_and_hides_no_other_kind() {
    let long = "\"\u{1}語".repeat(200);
    let mut events: Vec<_> = (0..2000).map(|number| error("exception", json!([format!("{number} {long}")]))).collect();
    events.push(request(1, "finished", json!({"status": 404})));
    let digest = digest_of(vec![json!({"channel": long, "status": "partial"}); 100].into(), events);

    let shown = digest["problems"].as_array().unwrap();
    assert!(digest.to_string().len() <= LARGEST);
    assert_eq!(shown.last().unwrap()["kind"], "refused_request");
    assert_eq!(digest["problemsOmitted"], 2001 - shown.len());
    assert_eq!((&digest["coverageGapsOmitted"], &digest["emptyChannels"]), (&json!(92), &json!(["activity"])));
}

#[test]
fn an_object_shows_its_fields_and_twins_their_fuller_text() {
    let object = json!({"type": "object", "description": "Object", "preview": {"properties": {"code": "declined"}}});
    let events = vec![
        error("debugger", json!(["payment failed", object])),
        error("page-error", json!(["no total"])),
        error("exception", json!(["Uncaught", "TypeError: no total"])),
    ];
    let problems = digest_of(json!([]), events)["problems"].take();
    assert_eq!(
        [&problems[0]["text"], &problems[1]["text"]],
        [r#"payment failed {"code":"declined"}"#, "Uncaught TypeError: no total"]
    );
}

#[test]
fn an_abort_after_a_good_answer_is_no_problem() {
    let aborted = |id| request(id, "failed", json!({"error": "net::ERR_ABORTED"}));
    let digest = digest_of(json!([]), vec![request(1, "response", json!({"status": 204})), aborted(1), aborted(2)]);
    let problems = digest["problems"].as_array().unwrap();
    assert_eq!(
        problems.iter().map(|it| json!([it["kind"], it["seq"], it["count"]])).collect::<Value>(),
        json!([["aborted_request", 2, 1]])
    );
}
