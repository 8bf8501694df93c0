use base64::{Engine, prelude::BASE64_STANDARD};
use playhead_model::{Json, Recording, limits::RecordingLimits};
use serde_json::{Value, json};

use super::*;
use crate::import::Room;

fn entry(changes: Value) -> Value {
    let mut entry = json!({
        "startedDateTime": "2026-12-01T10:00:00.000Z", "time": 36.0,
        "request": {
            "method": "POST", "url": "https://shop.test/cart?q=a%20b", "headers": [{"name": "Content-Type", "value": "text/plain"}],
            "postData": {"mimeType": "text/plain", "text": "two cans"},
        },
        "response": {
            "status": 201, "statusText": "Created", "httpVersion": "HTTP/1.1", "content": {"size": 2, "mimeType": "text/plain", "text": "ok"},
            "headers": [{"name": "Set-Cookie", "value": "a=1"}, {"name": "Set-Cookie", "value": "b=2"}],
        },
        "timings": {"blocked": 1.0, "dns": 2.0, "connect": 8.0, "ssl": 3.0, "send": 4.0, "wait": 15.0, "receive": 6.0},
    });
    for (pointer, value) in changes.as_object().unwrap() {
        let (parent, name) = pointer.rsplit_once('/').unwrap();
        entry.pointer_mut(parent).unwrap()[name] = value.clone();
    }
    entry
}

fn har(entries: &[Value]) -> String {
    json!({"log": {"version": "1.2", "entries": entries}}).to_string()
}

/// The data of the events of one entry.
fn phases(changes: Value) -> Vec<Value> {
    read(&har(&[entry(changes)]).into(), Room::LARGEST)
        .unwrap()
        .events
        .iter()
        .map(|event| serde_json::to_value(&event.data).unwrap())
        .collect()
}

fn base64_content(media_type: &str, bytes: &[u8]) -> Value {
    json!({"/response/content": {"mimeType": media_type, "encoding": "base64", "text": BASE64_STANDARD.encode(bytes)}})
}

#[test]
fn an_entry_survives_the_way_in_and_out() {
    let sent = entry(json!({}));
    let written = to_har(&read(&har(std::slice::from_ref(&sent)).into(), Room::LARGEST).unwrap()).unwrap();
    let got = &written["log"]["entries"][0];
    for part in [
        "/startedDateTime",
        "/time",
        "/timings",
        "/request/url",
        "/request/headers",
        "/request/postData",
        "/response/status",
        "/response/headers",
        "/response/content",
    ] {
        assert_eq!(got.pointer(part), sent.pointer(part), "{part}");
    }
    assert_eq!(got["request"]["queryString"], json!([{"name": "q", "value": "a b"}]));
}

#[test]
fn phases_of_overlapping_requests_are_in_the_order_of_time() {
    let later = entry(json!({"/startedDateTime": "2026-12-01T11:00:00.0105+0100"}));
    let recording = read(&har(&[later, entry(json!({}))]).into(), Room::LARGEST).unwrap();
    assert_eq!(
        recording.events.iter().map(|event| event.at_ms).collect::<Vec<_>>(),
        [0.0, 10.5, 30.0, 36.0, 40.5, 46.5]
    );
}

#[test]
fn each_tool_has_its_own_way_to_say_that_a_request_failed() {
    let chrome = json!({"/response/status": 0, "/response/_error": "net::ERR_FAILED"});
    let playwright = json!({"/response/status": -1, "/response/_failureText": "net::ERR_FAILED", "/time": -1, "/timings": {"send": -1}});
    for (changes, error) in [
        (chrome, json!("net::ERR_FAILED")),
        (playwright, json!("net::ERR_FAILED")),
        (json!({"/response": null}), Value::Null),
    ] {
        let [_, last] = &phases(changes)[..] else { panic!("a response was made up") };
        assert_eq!((&last["phase"], &last["status"], &last["error"]), (&json!("failed"), &Value::Null, &error));
    }
}

#[test]
fn what_has_no_date_stands_beside_what_has_one() {
    let dated = |date: &str| entry(json!({"/startedDateTime": date}));
    let entries = [dated(""), entry(json!({})), dated("1970-01-01T00:00:07.250Z")];
    let page = json!({"id": "p", "startedDateTime": "1970-01-01T00:00:00Z", "pageTimings": {"onLoad": 20}});
    let recording =
        read(&json!({"log": {"pages": [page], "entries": entries}}).to_string().into(), Room::LARGEST).unwrap();
    assert_eq!((json!(recording.outline.started_at), recording.events.len()), (json!("2026-12-01T10:00:00.000Z"), 9));
    assert_eq!(recording.outline.duration_ms, 36);
    let network = json!(recording.outline.coverage.iter().find(|it| it.channel.to_str() == "network"));
    assert_eq!(network["status"], "partial");
    assert!(network["detail"].as_str().unwrap().contains("without a date stand at the time of a neighbour: 2"));
}

#[test]
fn a_request_that_was_still_open_has_not_failed() {
    let [only] = &phases(json!({"/response/status": -1, "/time": -1}))[..] else { panic!("an end was made up") };
    assert_eq!(only["phase"], "request");
}

#[test]
fn a_sites_picture_is_kept_but_not_sound_or_a_picture_that_was_sent() {
    assert_eq!(phases(base64_content("image", b"\x89PNG\0"))[2]["responseBodyEncoding"], "base64");
    assert!(phases(base64_content("audio/mpeg", b"ID3\x04\0\xff"))[2]["responseBody"].is_null());
    let sent = base64_content("image/png", b"\x89PNG\0")["/response/content"].take();
    assert!(phases(json!({"/request/postData": sent}))[0]["requestBody"].is_null());
}

#[test]
fn bodies_become_text_where_they_can() {
    assert_eq!(phases(base64_content("application/json", "\"é\"".as_bytes()))[2]["responseBody"], "\"é\"");
    assert_eq!(phases(base64_content("text/html; charset=ISO-8859-1", b"caf\xe9"))[2]["responseBody"], "café");
    assert_eq!(phases(base64_content("text/plain;charset=\"shift_jis\"", b"\x96\xbc"))[2]["responseBody"], "名");
    assert_eq!(phases(base64_content("text/csv", b"\xff\xfea\0\xe9\0"))[2]["responseBody"], "aé");
    assert!(phases(base64_content("text/html", b"caf\xe9"))[2]["bodyOmitted"].is_string());
    assert_eq!(phases(base64_content("image/png", b"\x89PNG\0"))[2]["responseBodyEncoding"], "base64");
    assert!(phases(base64_content("image/svg+xml", b"<\0s\0"))[2]["responseBody"].is_null());
    let archive = &phases(base64_content("application/pdf", b"\x1f\x8b\0"))[2];
    assert!(archive["responseBody"].is_null() && archive["bodyOmitted"].is_string());
    let fields_only = json!({"/request/postData": {"text": "", "params": [{"name": "a b", "value": "c&d"}]}});
    assert_eq!(phases(fields_only)[0]["requestBody"], "a+b=c%26d");
}

#[test]
fn a_file_that_keeps_its_format_loses_the_bodies_that_cannot_be_read() {
    let file = Json::parse(har(&[entry(base64_content("application/zip", b"PK\x03\x04")), entry(json!({}))])).unwrap();
    let (readable, emptied) = without_unreadable_bodies(&file, true);
    assert_eq!((emptied, readable.as_str()), (1, &*file.as_str().replace("UEsDBA==", "")));
    let (bare, emptied) = without_unreadable_bodies(&file, false);
    assert!(emptied == 4 && !bare.as_str().contains("two cans"));
}

#[test]
fn a_redirect_is_an_entry_of_its_own_and_a_missing_body_is_none() {
    let events = [
        json!({"phase": "request", "requestId": "1", "url": "https://a.test/old", "method": "GET", "requestBody": null}),
        json!({"phase": "request", "requestId": "1", "url": "https://a.test/new", "method": "GET", "redirectResponse": {"status": 302}}),
        json!({"phase": "finished", "requestId": "1", "status": 200, "responseBody": null}),
    ];
    let mut recording: Recording = read(&har(&[entry(json!({}))]).into(), Room::LARGEST).unwrap();
    recording.events.iter_mut().zip(events).for_each(|(event, data)| event.data = Json::of(&data));
    let recording = Recording::parse(&Json::of(&recording).into_bytes(), RecordingLimits::UPLOAD).unwrap();
    let written = to_har(&recording).unwrap();
    let [hop, last] = &written["log"]["entries"].as_array().unwrap()[..] else { panic!("{written}") };
    assert_eq!(
        (&hop["response"]["status"], &hop["response"]["redirectURL"], &hop["time"]),
        (&json!(302), &json!("https://a.test/new"), &json!(30.0))
    );
    assert_eq!((hop["request"].get("postData"), last["response"]["content"].get("text")), (None, None));
}

#[test]
fn numbers_may_be_in_quotes() {
    assert_eq!(phases(json!({"/time": "36", "/response/status": "201", "/timings/wait": "15"})), phases(json!({})));
}
