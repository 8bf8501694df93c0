use std::io::Write;

use base64::{Engine, prelude::BASE64_STANDARD};
use playhead_model::{Fault, Timestamp, session::Segment};
use serde_json::{Value, json};

use super::{Sender, Translation, posthog, sentry};

const NOW: i64 = 1_798_761_600_000;
const DEVICE: &str = "01a2d635-49be-7c99-bd99-5a20c1e1753f";

fn sender() -> Sender {
    Sender { origin: Some("https://shop.test".into()), user_agent: None, sent_at: Timestamp(NOW) }
}

/// Each is a segment that ingest takes.
fn segments(translation: &Translation) -> Vec<Value> {
    let texts = translation.segments.iter().map(|it| it.json.clone().into_bytes());
    texts
        .inspect(|text| drop(Segment::parse(text, None).unwrap()))
        .map(|it| serde_json::from_slice(&it).unwrap())
        .collect()
}

fn of_posthog(name: &str, mut properties: Value) -> Value {
    for (name, value) in [("$session_id", "s"), ("$window_id", "w"), ("token", "KEY")] {
        properties[name] = value.into();
    }
    json!({"event": name, "properties": properties, "offset": 500})
}

fn thrown(handled: bool) -> Value {
    let frame = |function, line| json!({"filename": "https://shop.test/app.js", "function": function, "lineno": line, "colno": 2});
    json!({"type": "TypeError", "value": "no total", "mechanism": {"handled": handled},
        "stacktrace": {"frames": [frame("?", 9), frame("pay", 5)]}})
}

const PRINTED: &str =
    "TypeError: no total\n    at pay (https://shop.test/app.js:5:2)\n    at https://shop.test/app.js:9:2";

#[test]
fn posthogs_body_gives_the_same_in_each_of_its_forms() {
    let meta = json!({"type": 4, "timestamp": NOW - 9, "data": {"href": "https://shop.test/cart?a=b"}});
    let event = of_posthog("$snapshot", json!({"$snapshot_data": [meta], "distinct_id": DEVICE}));
    let encoded = BASE64_STANDARD.encode(event.to_string());
    let field: String = url::form_urlencoded::byte_serialize(encoded.as_bytes()).collect();
    let batch = json!({"api_key": "KEY", "batch": [event]}).to_string();
    for body in [event.to_string(), json!([event]).to_string(), batch, encoded, format!("data={field}")] {
        assert_eq!(posthog::token_in(&body.clone().into()).unwrap().as_deref(), Some("KEY"));
        let translation = posthog::translate(&body.into(), &sender()).unwrap();
        let (segment, placing) = (&segments(&translation)[0], translation.segments[0].placing);
        assert_eq!(
            [&segment["url"], &segment["tabId"], &segment["subjectId"]],
            ["https://shop.test/cart?a=b", "w", DEVICE]
        );
        assert_eq!((&segment["events"][0]["data"], placing.order.0, placing.is_anonymous), (&meta, NOW - 9, true));
    }
    assert!(posthog::translate(&"<html>".into(), &sender()).err().unwrap().to_string().contains("neither JSON"));
}

#[test]
fn posthogs_other_events_are_kept_only_if_they_name_the_visitor_or_an_error_of_a_recorded_session() {
    let about = |status| json!({"$recording_status": status, "distinct_id": 7, "$is_identified": true, "$exception_list": [thrown(false)]});
    let events =
        [("$exception", "active"), ("$identify", "sampled"), ("$exception", "disabled"), ("$pageview", "active")];
    let body = json!(events.map(|(name, status)| of_posthog(name, about(status))));
    let translation = posthog::translate(&body.to_string().into(), &sender()).unwrap();
    let [error, sign_in] = &segments(&translation)[..] else { panic!() };
    let logged = json!({"level": "error", "source": "page-error", "args": [PRINTED]});
    assert_eq!(error["events"], json!([{"timestamp": (NOW - 500) as f64, "type": "console", "data": logged}]));
    assert_eq!((&sign_in["subjectId"], translation.segments[1].placing.is_anonymous), (&json!("7"), false));
    assert_eq!(translation.not_kept, 2);
}

fn envelope(events: &Value) -> Vec<u8> {
    let about = json!({"replay_id": "r", "segment_id": 3, "timestamp": NOW / 1000, "replay_start_timestamp": 12.5,
        "trace_ids": ["ab12"], "release": "r1", "user": {"email": "a@shop.test"}, "tags": {"plan": "pro", "long": "x".repeat(501)}});
    let mut recording = flate2::write::ZlibEncoder::new(b"{\"segment_id\":3}\n".to_vec(), flate2::Compression::fast());
    recording.write_all(events.to_string().as_bytes()).unwrap();
    let recording = recording.finish().unwrap();
    let (dsn, header) = (
        json!({"dsn": "https://KEY@ph.test/sentry/1"}),
        json!({"type": "replay_recording", "length": recording.len()}),
    );
    let start = format!("{dsn}\n{{\"type\":\"replay_event\"}}\n{about}\n{header}\n");
    [start.as_bytes(), &recording, b"\n{\"type\":\"session\"}\n{}\n"].concat()
}

#[test]
fn sentrys_spans_are_brought_into_their_segments_time() {
    let payload = json!({"op": "web-vital", "description": "largest-contentful-paint", "data": {"value": 900}});
    let span = |time| json!({"type": 5, "timestamp": time, "data": {"tag": "performanceSpan", "payload": payload}});
    let click = json!({"type": 3, "timestamp": NOW - 2000, "data": {"source": 2}});
    let body = envelope(&json!([click, span(NOW / 1000 - 3600)])).into();
    assert_eq!(sentry::key_in(&body).unwrap().as_deref(), Some("KEY"));
    let translation = sentry::translate(&body, &sender(), 1000).unwrap();
    let segment = &segments(&translation)[0];
    let data: Vec<_> = segment["events"].as_array().unwrap().iter().map(|it| it["data"].clone()).collect();
    let vital = json!({"entryType": "web-vital", "name": "LCP", "value": 900.0});
    assert_eq!(data, [click, span(NOW - 2000), vital, json!({"entryType": "trace", "name": "ab12"})]);
    assert_eq!(segment["tags"], json!({"release": "r1", "plan": "pro"}));
    assert_eq!(json!([segment["index"], segment["pageLoad"], segment["subjectId"]]), json!([3, 12_500, "a@shop.test"]));
    assert_eq!(translation.not_kept, 1);

    assert_eq!(sentry::translate(&body, &sender(), 100).err().unwrap().fault, Fault::Size);
    let cut = sentry::translate(&body.slice(..body.len() - 40), &sender(), 1000);
    assert!(cut.err().unwrap().to_string().contains("cut off"));
}

#[test]
fn sentrys_error_joins_the_replay_that_it_names() {
    let cause = json!({"type": "Error", "value": "offline"});
    let event = |tags| json!({"exception": {"values": [cause, thrown(true)]}, "tags": tags, "contexts": {"trace": {"trace_id": "ab12"}}});
    let [of_replay, alone] = [json!({"replayId": "r"}), json!({})].map(event);
    let body = format!("{{}}\n{{\"type\":\"event\"}}\n{of_replay}\n{{\"type\":\"event\"}}\n{alone}");
    let translation = sentry::translate(&body.into(), &sender(), 1000).unwrap();
    let logged =
        json!({"level": "error", "source": "captured", "args": [PRINTED, "Error: offline"], "traceId": "ab12"});
    assert_eq!((&segments(&translation)[0]["events"][0]["data"], translation.not_kept), (&logged, 1));
}
