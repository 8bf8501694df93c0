use serde_json::{Value, json};

use super::*;
use crate::{Fault, Invalid, limits::RecordingLimits};

fn valid() -> Value {
    json!({
        "schemaVersion": 1, "id": "0b0e7a52-6c1d-4a55-9d47-3d1f0f6a8e11", "startedAt": "2026-12-01T10:00:00+01:00",
        "durationMs": 100, "mode": "session", "url": "https://shop.test/cart",
        "privacy": {"maskText": false, "maskInputs": false, "networkBodies": true},
        "coverage": [{"channel": "console", "status": "complete"}], "environment": {},
        "events": [
            {"seq": 0, "atMs": 10, "type": "console", "data": {"args": ["a"]}},
            {"seq": 1, "atMs": 12.25, "type": "replay", "data": null},
        ],
    })
}

fn parse(text: impl ToString) -> Result<Recording, Invalid> {
    Recording::parse(&text.to_string().into(), RecordingLimits::UPLOAD)
}

fn with(pointer: &str, value: Value) -> Value {
    let mut recording = valid();
    *recording.pointer_mut(pointer).unwrap() = value;
    recording
}

#[test]
fn a_recording_is_written_as_it_was_read_less_unknown_fields() {
    let mut sent = valid();
    sent["extra"] = json!([1]);
    sent["events"][0]["extra"] = json!({});
    let recording = parse(format!("{sent:#}")).unwrap();
    let written = serde_json::to_string(&recording).unwrap();
    assert_eq!(written, valid().to_string());
    assert_eq!(serde_json::from_str::<Recording>(&written).unwrap(), recording);
}

#[test]
fn each_broken_rule_names_its_field_without_quoting_it() {
    const CANARY: &str = "hunter2";
    for (pointer, value, field) in [
        ("/schemaVersion", json!(2), "schemaVersion"),
        ("/id", json!(CANARY), "id"),
        ("/startedAt", json!("2026-12-01T10:00:00"), "startedAt"),
        ("/durationMs", json!(300_001), "durationMs"),
        ("/durationMs", json!(10.5), "durationMs"),
        ("/mode", json!("video"), "video"),
        ("/mode", json!(CANARY), "mode"),
        ("/url", json!("file:///hunter2"), "url"),
        ("/url", json!("https://me:hunter2@shop.test/"), "url"),
        ("/privacy/maskText", json!(CANARY), "privacy.maskText"),
        ("/coverage/0/status", json!(""), "coverage[0].status"),
        ("/coverage/0/status", json!([CANARY]), "coverage[0].status"),
        ("/events", json!(CANARY), "events"),
        ("/events/1/seq", json!(5), "events[1].seq"),
        ("/events/1/seq", json!(CANARY), "events[1].seq"),
        ("/events/0/atMs", json!(-1), "events[0].atMs"),
        ("/events/1/atMs", json!(9), "events[1].atMs"),
        ("/events/1/atMs", json!(100.5), "events[1].atMs"),
        ("/events/1/type", json!(CANARY), "events[1].type"),
        ("/events/1", json!({"seq": 1, "atMs": 20, "type": "console"}), "events[1].data"),
        ("/events/1/data", json!({CANARY.repeat(29): 1}), "events[1].data"),
        ("/environment", json!(vec![0; 100_000]), "environment"),
    ] {
        let invalid = parse(with(pointer, value)).unwrap_err();
        assert_eq!((invalid.fault, invalid.field.as_str()), (Fault::Value, field), "{invalid}");
        assert!(!invalid.to_string().contains(CANARY), "{invalid}");
    }
}

#[test]
fn only_a_full_snapshot_has_the_higher_node_limit() {
    let replay = |kind: u8, nodes: usize| with("/events/1/data", json!({"data": vec![0; nodes - 3], "type": kind}));
    assert!(parse(replay(3, 100_000)).is_ok());
    assert!(parse(replay(3, 100_001)).unwrap_err().problem.contains("100000 nodes"));
    assert!(parse(replay(2, 500_000)).is_ok());
    assert!(parse(replay(2, 500_001)).unwrap_err().problem.contains("500000 nodes"));
}

#[test]
fn the_size_limit_is_exact_and_ignores_how_the_text_was_spelled() {
    let empty = with("/events/1/data", json!("")).to_string().len();
    let sized = |bytes: usize| with("/events/1/data", json!(format!("é{}", "a".repeat(bytes - empty - 2))));
    let limit = RecordingLimits::UPLOAD.bytes;
    assert!(parse(format!("{:#}", sized(limit)).replace('é', "\\u00e9")).is_ok());
    assert_eq!(parse(sized(limit + 1)).unwrap_err().fault, Fault::Size);
}

#[test]
fn one_event_too_many_is_refused() {
    let event = |seq| json!({"seq": seq, "atMs": 0, "type": "console", "data": 0});
    assert!(parse(with("/events", (0..50_000).map(event).collect())).is_ok());
    assert_eq!(parse(with("/events", (0..50_001).map(event).collect())).unwrap_err().field, "events[50000]");
}

#[test]
fn every_cut_of_a_recording_is_reported_as_cut_off() {
    let text = with("/events/1/data", json!(["é\n", true, -1.5e30])).to_string().into_bytes();
    for length in 0..text.len() {
        let invalid = Recording::parse(&text[..length].to_vec().into(), RecordingLimits::UPLOAD).unwrap_err();
        assert!(invalid.fault == Fault::Syntax && invalid.problem.contains("cut off"), "{length}: {invalid}");
    }
}

#[test]
fn half_an_emoji_in_coverage_is_kept() {
    let text = with("/coverage/0/status", json!("@")).to_string().replace('@', "cut \\ud83d");
    assert_eq!(serde_json::to_string(&parse(&text).unwrap()).unwrap(), text);
}
