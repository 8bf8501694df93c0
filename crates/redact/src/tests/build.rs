//! Small recordings, and what the engine makes of them.

use playhead_model::{Recording, limits::RecordingLimits};
use serde_json::{Value, json};

use crate::{Engine, Sanitized};

pub(super) type Event = (&'static str, Value);

pub(super) fn recording(events: &[Event]) -> Recording {
    let events = events
        .iter()
        .enumerate()
        .map(|(seq, (kind, data))| json!({"seq": seq, "atMs": seq, "type": kind, "data": data}));
    let recording = json!({
        "schemaVersion": 1, "id": "0b0e7a52-6c1d-4a55-9d47-3d1f0f6a8e11", "startedAt": "2026-12-01T10:00:00Z",
        "durationMs": 3_600_000, "mode": "session", "url": "https://shop.test/", "environment": {}, "coverage": [],
        "privacy": {"maskText": false, "maskInputs": false, "networkBodies": true}, "events": events.collect::<Vec<_>>(),
    });
    Recording::parse(&recording.to_string().into(), RecordingLimits::IMPORT).unwrap()
}

pub(super) fn sanitize(recording: Recording) -> Sanitized {
    Engine::default().sanitize(recording).unwrap()
}

pub(super) fn under(policy: &str, events: &[Event]) -> Sanitized {
    Engine::compile(policy, 3).unwrap().sanitize(recording(events)).unwrap()
}

pub(super) fn data_of(sanitized: &Sanitized) -> Vec<Value> {
    sanitized.recording().events.iter().map(|event| serde_json::from_str(event.data.as_str()).unwrap()).collect()
}

pub(super) fn redacted(events: &[Event]) -> Vec<Value> {
    data_of(&sanitize(recording(events)))
}

pub(super) fn text_of(sanitized: &Sanitized) -> String {
    sanitized.recording().to_json().as_str().into()
}

/// A line of the console, once redacted.
pub(super) fn logged(text: &str) -> String {
    redacted(&[log(text)])[0]["args"][0].as_str().unwrap().into()
}

#[track_caller]
pub(super) fn assert_parts(sanitized: &Sanitized, gone: &[&str], kept: &[&str]) {
    let text = text_of(sanitized);
    let leaked: Vec<_> = gone.iter().filter(|part| text.contains(**part)).collect();
    let lost: Vec<_> = kept.iter().filter(|part| !text.contains(**part)).collect();
    assert!(leaked.is_empty() && lost.is_empty(), "leaked {leaked:?}, lost {lost:?} in {text}");
}

pub(super) fn log(argument: impl Into<Value>) -> Event {
    ("console", json!({"level": "log", "source": "debugger", "args": [argument.into()]}))
}

pub(super) fn request(url: &str, headers: Value, body: impl Into<Value>) -> Event {
    (
        "network",
        json!({"phase": "request", "requestId": "1", "url": url, "requestHeaders": headers, "requestBody": body.into()}),
    )
}

pub(super) fn element(id: u32, tag: &str, attributes: Value, children: &[Value]) -> Value {
    json!({"type": 2, "id": id, "tagName": tag, "attributes": attributes, "childNodes": children})
}

pub(super) fn text(id: u32, content: &str) -> Value {
    json!({"type": 3, "id": id, "textContent": content})
}

/// The body has id 2.
pub(super) fn snapshot(children: &[Value]) -> Event {
    replay(2, json!({"node": {"type": 0, "id": 1, "childNodes": [element(2, "body", json!({}), children)]}}))
}

pub(super) fn replay(kind: u8, data: Value) -> Event {
    ("replay", json!({"type": kind, "data": data, "timestamp": 1_796_119_200_000_u64}))
}

pub(super) fn asset(payload: Value) -> Event {
    replay(5, json!({"tag": "playhead/asset", "payload": payload}))
}

pub(super) fn typed(id: u32, text: &str) -> Event {
    replay(3, json!({"source": 5, "id": id, "text": text, "isChecked": false}))
}

pub(super) fn mutation(member: &str, changes: Value) -> Event {
    let mut data = json!({"source": 0, "texts": [], "attributes": [], "removes": [], "adds": []});
    data[member] = changes;
    replay(3, data)
}

pub(super) fn input_activity(name: &str, value: &str) -> Event {
    ("activity", json!({"action": "input", "tag": "INPUT", "name": name, "valueMasked": false, "value": value}))
}

pub(super) fn click(label: &str) -> Event {
    ("activity", json!({"action": "click", "tag": "BUTTON", "label": label}))
}

/// Each text, as a line of the console, becomes the one beside it.
#[track_caller]
pub(super) fn assert_logged(cases: &[(&str, &str)]) {
    let wrong: Vec<_> =
        cases.iter().map(|(sent, wanted)| (logged(sent), wanted)).filter(|(got, wanted)| got != *wanted).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[track_caller]
pub(super) fn assert_kept(texts: &[&str]) {
    assert_logged(&texts.iter().map(|text| (*text, *text)).collect::<Vec<_>>());
}

pub(super) fn response(body: &str) -> Event {
    ("network", json!({"phase": "finished", "requestId": "1", "responseBody": body}))
}

/// One paragraph for each text.
pub(super) fn paragraphs(texts: &[&str]) -> Event {
    let paragraph = |(content, id): (&&str, u32)| element(2 * id, "p", json!({}), &[text(2 * id + 1, content)]);
    snapshot(&texts.iter().zip(2..).map(paragraph).collect::<Vec<_>>())
}
