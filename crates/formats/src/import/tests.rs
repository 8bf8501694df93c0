use std::io::Write;

use playhead_model::{EventType, Json, Recording};
use serde_json::{Value, json};

use super::*;
use crate::rrweb::Layout;

fn events() -> Vec<Value> {
    vec![
        json!({"type": 4, "timestamp": 1_796_119_200_000_u64, "data": {"href": "https://shop.test/é", "width": 800, "height": 600}}),
        json!({"type": 2, "timestamp": 1_796_119_200_010_u64, "data": {"node": {"type": 0, "id": 1, "childNodes": []}}}),
        json!({"type": 5, "timestamp": 1_796_119_200_010_u64, "data": {"tag": "Größe 🙂"}}),
    ]
}

fn imported(file: impl Into<Bytes>) -> Recording {
    read(file.into()).unwrap().recording
}

fn refusal(file: impl Into<Bytes>) -> String {
    read(file.into()).unwrap_err().to_string()
}

fn lines(values: impl IntoIterator<Item = Value>, end: &str) -> String {
    values.into_iter().map(|value| value.to_string() + end).collect()
}

fn packed(event: Value) -> Value {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(format!(r#"{},"v":"v1"}}"#, event.to_string().strip_suffix('}').unwrap()).as_bytes()).unwrap();
    packer.finish().unwrap().into_iter().map(char::from).collect::<String>().into()
}

#[test]
fn rrweb_events_become_a_recording_that_says_what_it_lacks() {
    let recording = imported(json!(events()).to_string());
    let outline = &recording.outline;
    assert_eq!(
        (&*outline.url, &*outline.started_at, outline.duration_ms),
        ("https://shop.test/é", "2026-12-01T10:00:00.000Z", 10)
    );
    let got: Vec<_> = recording.events.iter().map(|event| (event.at_ms, event.kind, event.data.clone())).collect();
    let wanted: Vec<_> =
        [0.0, 10.0, 10.0].into_iter().zip(events()).map(|(ms, it)| (ms, EventType::Replay, Json::of(&it))).collect();
    assert_eq!(got, wanted);
    let lacking = outline
        .coverage
        .iter()
        .filter(|entry| entry.status.to_str() == "unavailable")
        .map(|entry| entry.channel.to_str());
    assert_eq!(lacking.collect::<Vec<_>>(), ["activity", "console", "network", "performance"]);
}

#[test]
fn every_layout_gives_the_same_recording() {
    let (all, wanted) = (events(), imported(json!(events()).to_string()));
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(all[1]["data"].to_string().as_bytes()).unwrap();
    let mut by_member = events();
    by_member[1]["data"] = gzip.finish().unwrap().into_iter().map(char::from).collect::<String>().into();
    let layouts = [
        json!(by_member).to_string(),
        json!({"events": all}).to_string(),
        lines(events(), "\r\n\r\n"),
        lines([json!(all[..1]), json!({"events": all[1..]})], "\n"),
        json!(events().into_iter().map(packed).collect::<Vec<_>>()).to_string(),
        lines(events().into_iter().map(packed), "\n"),
        json!(all.iter().map(Value::to_string).collect::<Vec<_>>()).to_string(),
        // Out of order, with two equal times that keep theirs.
        json!([all[1], all[2], all[0]]).to_string(),
    ];
    for file in layouts {
        assert_eq!(imported(file.clone()), wanted, "{file}");
    }

    let respelled = by_member[1]["data"].as_str().unwrap().chars().enumerate();
    by_member[1]["data"] = respelled.map(|(at, it)| if at == 20 { '’' } else { it }).collect::<String>().into();
    assert!(refusal(json!(by_member).to_string()).contains("damaged"));
}

#[test]
fn encodings_and_indentation_change_nothing_in_any_format() {
    let as_recording = serde_json::to_value(imported(json!(events()).to_string())).unwrap();
    let har = json!({"log": {"entries": [{"startedDateTime": "2026-12-01T10:00:00Z", "request": {"url": "https://shop.test/é🙂"}}]}});
    for value in [json!(events()), as_recording, har] {
        let (wanted, text) = (imported(value.to_string()), format!("\r\n{value:#}\n\n").replace('\n', "\r\n"));
        let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
            format!("{mark}{text}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
        };
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(&utf16("\u{feff}", u16::to_le_bytes)).unwrap();
        let files = [
            format!("\u{feff}{text}").into_bytes(),
            utf16("\u{feff}", u16::to_be_bytes),
            gzip.finish().unwrap(),
            zstd::encode_all(text.as_bytes(), 1).unwrap(),
        ];
        files.into_iter().for_each(|file| assert_eq!(imported(file), wanted));
        for unmarked in [utf16("", u16::to_le_bytes), utf16("", u16::to_be_bytes)] {
            assert!(refusal(unmarked).contains("UTF-16 with a byte order mark"));
        }
    }
}

#[test]
fn text_that_its_encoding_cannot_hold_is_refused() {
    let half_a_pair = "\u{feff}[\"".encode_utf16().chain([0xd83d]).chain("\"]".encode_utf16());
    assert!(refusal(half_a_pair.flat_map(u16::to_le_bytes).collect::<Vec<_>>()).contains("is not UTF-16LE"));
    assert!(refusal(&b"\x89PNG\r\n"[..]).contains("a HAR file or a Playwright trace"));
    assert!(refusal(&b"[\"caf\xe9\"]"[..]).contains("is not UTF-8 at byte 5"));
}

#[test]
fn rrweb_is_written_back_in_its_own_layout() {
    let files = [
        (Layout::Array, json!(events()).to_string()),
        (Layout::Object, json!({"schemaVersion": 7, "events": events()}).to_string()),
        (Layout::Lines, lines(events(), "\n").trim().into()),
    ];
    for (layout, file) in files {
        let Imported { format, recording, .. } = read(file.clone().into()).unwrap();
        assert_eq!((format, rrweb::write(&recording, layout)), (Format::Rrweb(layout), file));
    }
}

#[test]
fn a_page_that_a_recording_cannot_name_is_reduced() {
    for (href, url) in
        [("file:///a.html", "https://unknown.invalid/"), ("https://a:b@shop.test/x", "https://shop.test/")]
    {
        assert_eq!(imported(json!([{"type": 4, "timestamp": 1, "data": {"href": href}}]).to_string()).outline.url, url);
    }
}

#[test]
fn a_refusal_names_the_cause_and_the_place_and_never_the_content() {
    let event = r#"{"type":5,"timestamp":1,"data":"walnut"}"#;
    let cases = [
        (" \n".to_owned(), "the file is empty"),
        ("[]".into(), "holds no events"),
        ("walnut,hazel".into(), "unknown format: no JSON starts at byte 0"),
        (r#" {"walnut":1}"#.into(), "unknown format: the object at byte 1"),
        ("PK\u{3}\u{4}walnut".into(), "zip archive"),
        (format!("[{event},{}", &event[..36]), "[1]: invalid JSON at byte 78: unexpected end"),
        (
            format!("{event}\n\n{{\"type\":3,\"timestamp\":\"walnut\"}}"),
            "timestamp: must be a number (in the value from line 3)",
        ),
        (format!(r#"{{"events":[{event},"walnut"]}}"#), "events[1]: unknown format"),
        (format!(r#"[{event},{{"type":5,"timestamp":86400002}}]"#), "past the limit of 24 hours"),
        (r#"[{"type":5,"timestamp":-1}]"#.into(), "[0]: has a time outside"),
        (r#"{"log":{"entries":[{"request":{"url":"walnut"}}]}}"#.into(), "log.entries[0].startedDateTime: must be"),
        (r#"{"log":{"entries":[{"request":{"url":"walnut"#.into(), "log.entries[0]: invalid JSON at byte 44"),
        (r#"[{"type":5,"timestamp":1796119200.5}]"#.into(), "[0].timestamp: is in seconds"),
        (r#"{"log":{"entries":[]}}"#.into(), "holds no requests"),
        (r#"{"schemaVersion":2,"events":[]}"#.into(), "schemaVersion: must be 1"),
    ];
    for (file, cause) in cases {
        let message = refusal(file);
        assert!(message.contains(cause) && !message.contains("walnut"), "{message}");
    }
}
