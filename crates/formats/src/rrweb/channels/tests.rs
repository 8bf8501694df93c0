use playhead_model::{EventType, Recording};
use serde_json::{Value, json};

use super::derive;
use crate::import;

const START: f64 = 1_796_119_200_000.0;

fn event(kind: u8, after_ms: f64, data: Value) -> Value {
    json!({"type": kind, "timestamp": START + after_ms, "data": data})
}

fn opening(tab: &str, label: &str) -> [Value; 2] {
    let inner =
        json!({"type": 2, "id": 3, "tagName": "span", "childNodes": [{"type": 3, "id": 4, "textContent": label}]});
    let button =
        json!({"type": 2, "id": 2, "tagName": "button", "attributes": {"data-testid": "go"}, "childNodes": [inner]});
    let field = json!({"type": 2, "id": 5, "tagName": "input", "attributes": {"name": "coupon"}});
    let snapshot = json!({"node": {"type": 0, "id": 1, "childNodes": [button, field]}});
    [event(4, 0.0, json!({"href": "https://shop.test/cart?step=1"})), event(2, 1.0, snapshot)].map(|it| in_tab(tab, it))
}

fn in_tab(tab: &str, mut event: Value) -> Value {
    event["windowId"] = tab.into();
    event
}

fn derived(events: impl IntoIterator<Item = Value>) -> Recording {
    let mut recording = import::read(Value::from_iter(events).to_string().into()).unwrap().recording;
    derive(&mut recording);
    let once = recording.clone();
    derive(&mut recording);
    assert_eq!(recording, once);
    recording
}

fn channel(recording: &Recording, kind: EventType) -> Vec<Value> {
    let events = recording.events.iter().filter(|event| event.kind == kind);
    events.map(|event| serde_json::from_str(event.data.as_str()).unwrap()).collect()
}

/// The address, the status and whether it failed.
fn requests(recording: &Recording) -> Vec<Value> {
    let all = playhead_insights::facts::of(recording).into_iter().filter_map(|row| row.request);
    all.map(|it| json!([it.address.unwrap().url, it.status, it.failed])).collect()
}

#[test]
fn a_click_names_the_control_of_its_own_tab() {
    let click = event(3, 5.0, json!({"source": 2, "type": 2, "id": 3, "x": 7, "y": 8}));
    let typed =
        ["SPRING", "******"].map(|text| in_tab("a", event(3, 6.0, json!({"source": 5, "id": 5, "text": text}))));
    let moved = in_tab("a", event(5, 7.0, json!({"tag": "$pageview", "payload": {"href": "https://shop.test/pay"}})));
    let events = [opening("a", "Pay"), opening("b", "Help"), [in_tab("a", click.clone()), in_tab("b", click)], typed];
    let recording = derived(events.into_iter().flatten().chain([moved]));
    let clicked = |label| json!({"action": "click", "tag": "BUTTON", "testId": "go", "label": label, "x": 7, "y": 8});
    let wanted = [
        clicked("Pay"),
        clicked("Help"),
        json!({"action": "input", "tag": "INPUT", "name": "coupon", "valueMasked": false, "value": "SPRING"}),
        json!({"action": "input", "tag": "INPUT", "name": "coupon", "valueMasked": true}),
        json!({"action": "navigation", "url": "https://shop.test/pay"}),
    ];
    assert_eq!(channel(&recording, EventType::Activity), wanted);
    assert_eq!(channel(&recording, EventType::Replay).len(), 9);
    let statuses: Vec<_> = recording.outline.coverage.iter().map(|it| it.status.to_str()).collect();
    assert_eq!(statuses, ["partial", "unavailable", "unavailable", "unavailable", "partial"]);
}

#[test]
fn the_plug_ins_give_errors_with_their_places_and_each_request_once() {
    let thrown = json!({"level": "error", "payload": ["\"Uncaught TypeError: no total\""], "trace": ["pay (https://shop.test/app.js:5:9)"]});
    let page = json!({"name": "https://shop.test/", "entryType": "navigation", "startTime": 0, "responseStatus": 200});
    let timed = |requests| event(6, 90.0, json!({"plugin": "rrweb/network@1", "payload": {"requests": requests}}));
    let events = [
        event(6, 50.0, json!({"plugin": "rrweb/console@1", "payload": thrown})),
        timed(json!([page, {"name": "db", "entryType": "serverTiming"}])),
        timed(
            json!([page, {"name": "https://shop.test/drop", "method": "GET"}, {"name": "https://cdn.test/a.png", "status": 0}]),
        ),
        event(
            6,
            95.0,
            json!({"plugin": "posthog/network@1", "payload": {"0": "resource", "2": "https://shop.test/old", "21": 404}}),
        ),
    ];
    let recording = derived(
        opening("a", "Pay")
            .map(|mut it| json!({"type": it["type"].take(), "timestamp": START, "data": it["data"].take()}))
            .into_iter()
            .chain(events),
    );
    let logged = playhead_insights::facts::of(&recording).into_iter().find_map(|row| row.logged).unwrap();
    assert_eq!([logged.source.unwrap(), logged.location.unwrap()], ["exception", "pay https://shop.test/app.js:5"]);
    let wanted = [
        json!(["https://shop.test/", 200, false]),
        json!(["https://shop.test/drop", null, true]),
        json!(["https://cdn.test/a.png", null, false]),
        json!(["https://shop.test/old", 404, false]),
    ];
    assert_eq!(requests(&recording), wanted);
}

#[test]
fn sentrys_spans_are_in_seconds_and_its_coverage_names_what_it_lacks() {
    let span = |op, description, data| {
        let (start, end) = (START / 1000.0 + 0.25, START / 1000.0 + 0.4);
        let payload =
            json!({"op": op, "description": description, "startTimestamp": start, "endTimestamp": end, "data": data});
        json!({"type": 5, "timestamp": start, "data": {"tag": "performanceSpan", "payload": payload}})
    };
    let crumb = |payload| event(5, 900.0, json!({"tag": "breadcrumb", "payload": payload}));
    let recording = derived(opening("a", "Pay").into_iter().chain([
        span("resource.fetch", "../api/pay", json!({"method": "POST", "statusCode": 503, "response": {"body": {"error": "down"}}})),
        span("resource.xhr", "https://api.test/a", json!({"method": "GET", "statusCode": 0})),
        span("memory", "memory", json!({})),
        crumb(json!({"category": "console", "level": "warning", "message": "a b", "data": {"arguments": ["a", {"n": 1}]}})),
        crumb(json!({"category": "ui.click", "message": "body > button"})),
    ]));
    assert_eq!(recording.outline.duration_ms, 900);
    assert_eq!(
        requests(&recording),
        [json!(["https://shop.test/api/pay", 503, false]), json!(["https://api.test/a", null, true])]
    );
    let times: Vec<_> =
        recording.events.iter().filter(|it| it.kind == EventType::Network).map(|it| it.at_ms.round()).collect();
    assert_eq!(times, [250.0, 250.0, 400.0, 400.0, 400.0]);
    assert_eq!(
        channel(&recording, EventType::Console),
        [json!({"level": "warning", "source": "sentry", "args": ["a", "{\"n\":1}"]})]
    );
    assert!(recording.outline.coverage[1].detail.as_ref().unwrap().to_str().contains("uncaught errors"));
}
