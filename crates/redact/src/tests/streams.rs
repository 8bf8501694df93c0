//! Event streams and WebSockets.

use base64::{Engine, prelude::BASE64_STANDARD};
use playhead_model::Json;
use serde_json::{Value, json};

use super::build::*;

const PIECES: [&str; 6] = ["Write to", " ines", ".walnut", "@post", ".example", " today"];

fn socket(messages: &[Value]) -> Event {
    ("network", json!({"phase": "finished", "webSocketPayloads": messages}))
}

#[test]
fn a_value_that_arrives_in_pieces_goes_from_each() {
    let delta = |piece: &str| json!({"id": "c1", "choices": [{"delta": {"content": piece}}]}).to_string();
    let events = [
        response(&PIECES.map(|piece| format!("data: {}\n\n", delta(piece))).concat()),
        response(&PIECES.map(|piece| format!("event: text\r\ndata: {piece}\r\n\r\n")).concat()),
        response(&PIECES.map(|piece| delta(piece) + "\n").concat()),
        socket(&PIECES.map(|piece| json!({"opcode": 1, "data": delta(piece)}))),
        socket(&PIECES.map(|piece| json!({"opcode": 1, "data": format!("42{}", json!(["text", piece]))}))),
    ];
    for event in events {
        assert_parts(&sanitize(recording(&[event])), &["ines", "walnut", "post"], &["Write to", " today"]);
    }
}

#[test]
fn messages_that_are_events_are_joined_within_their_connection() {
    let message =
        |id: &str, body: &str| ("network", json!({"phase": "message", "requestId": id, "responseBody": body}));
    let in_json = |piece: &str| json!({"delta": piece}).to_string();
    for spell in [|piece: &str| piece.to_owned(), in_json] {
        let events = PIECES.map(|piece| [message("1", &spell(piece)), message("2", &spell("tick"))]).concat();
        assert_parts(&sanitize(recording(&events)), &["ines", "walnut", "post"], &["Write to", " today", "tick"]);
    }
    let binary = json!({"phase": "message", "requestBodyEncoding": "base64", "requestBody": BASE64_STANDARD.encode(b"\x96ines")});
    assert_eq!(redacted(&[("network", binary)])[0]["requestBody"], "[omitted]");
}

#[test]
fn a_binary_message_is_read_if_it_is_text_and_left_out_otherwise() {
    let binary = |bytes: &[u8]| json!({"opcode": 2, "data": BASE64_STANDARD.encode(bytes)});
    let sent =
        [binary(b"\x08\x96\x01ines@post.example"), binary(b"mail ines@post.example"), binary(b"nothing to remove")];
    let wanted = json!([{"opcode": 2, "data": "[omitted]"}, binary(b"mail [email#1]"), sent[2]]);
    let sanitized = sanitize(recording(&[socket(&sent)]));
    assert_eq!(data_of(&sanitized)[0]["webSocketPayloads"], wanted);
    assert!(sanitized.report().counts.iter().any(|it| it.rule == "unreadable" && it.count == 1));

    let har = Json::of(&json!({"log": {"entries": [{"_webSocketMessages": sent}]}}));
    let kept_format: Value =
        serde_json::from_str(crate::Engine::default().sanitize_har(&har).unwrap().0.as_str()).unwrap();
    assert_eq!(kept_format["log"]["entries"][0]["_webSocketMessages"], wanted);
}

#[test]
fn a_har_that_keeps_its_format_is_read_in_the_charset_that_it_declares() {
    let content = |media_type: &str| json!({"mimeType": media_type, "encoding": "base64", "text": BASE64_STANDARD.encode(b"Ren\xe9e M\xfcller wrote")});
    let entries =
        ["text/plain; charset=windows-1252", "text/plain"].map(|it| json!({"response": {"content": content(it)}}));
    let (har, emptied) =
        crate::Engine::default().sanitize_har(&Json::of(&json!({"log": {"entries": entries}}))).unwrap();
    let har: Value = serde_json::from_str(har.as_str()).unwrap();
    let texts = [0, 1].map(|index| har["log"]["entries"][index]["response"]["content"]["text"].as_str().unwrap());
    assert_eq!((texts, emptied), (["[name#1] wrote", ""], 1));
}
