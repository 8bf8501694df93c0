//! Text inside text.

use std::io::Write;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::build::*;
use crate::NESTING_DEPTH;

#[test]
fn json_in_a_string_stays_json() {
    let body = |password: &str, card: Value| {
        json!({"inner": json!({"password": password, "card": card, "note": "é\n"}).to_string()}).to_string()
    };
    assert_eq!(logged(&body("plain \"word", json!(4242424242424242_u64))), body("[password#1]", json!("[card#1]")));
}

#[test]
fn a_body_that_does_not_parse_is_read_as_text() {
    assert_eq!(
        logged(r#"{"user":"ines","password":"plainword","next":"/car"#),
        r#"{"user":"ines","password":"[password#1]","next":"/car"#
    );
    assert_eq!(logged(r#"{"user":"ines","password":"plainwo"#), r#"{"user":"ines","password":"[password#1]"#);
}

#[test]
fn forms_and_multipart_bodies_are_opened() {
    assert_eq!(logged("user=ines%40post.example&password=a+b%26c&n=2"), "user=[email%231]&password=[password#1]&n=2");
    let part = |name, value| format!("--x\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n");
    let body = |password| part("password", password) + &part("size", "large") + "--x--";
    assert_eq!(logged(&body("plain word")), body("[password#1]"));
}

#[test]
fn a_url_in_a_url_is_opened_at_each_layer() {
    let sent = "https://a.test/?next=%2Fgo%3Fto%3D%252Fin%253Ftoken%253Dkq81Zr0vYh3m%2526lang%253Dpt";
    let got = logged(sent);
    assert!(!got.contains("kq81") && got.ends_with("%2526lang%253Dpt") && !got.contains('#'), "{got}");
}

#[test]
fn base64_is_written_anew_with_the_rest_intact() {
    let state =
        |mail: &str| format!("state {}", BASE64_STANDARD.encode(json!({"view": "cart", "to": mail}).to_string()));
    assert_eq!(logged(&state("ines@post.example")), state("[email#1]"));
    assert_eq!(logged(&state("nobody")), state("nobody"));
}

#[test]
fn what_lies_past_the_depth_is_dropped_and_counted() {
    let wrapped = |layers| (0..layers).fold("harmless words".to_owned(), |text, _| BASE64_STANDARD.encode(text));
    assert_eq!(logged(&wrapped(NESTING_DEPTH)), wrapped(NESTING_DEPTH));
    let sanitized = sanitize(recording(&[log(wrapped(NESTING_DEPTH + 1))]));
    assert_parts(&sanitized, &[&wrapped(NESTING_DEPTH + 1)], &[]);
    assert_eq!(sanitized.report().counts[0].rule, "too-deep");
}

#[test]
fn a_packed_event_is_unpacked() {
    let page = |content: &str| snapshot(&[text(3, content)]).1;
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(page("Größe: ab@post.example").to_string().as_bytes()).unwrap();
    let packed: String = packer.finish().unwrap().into_iter().map(char::from).collect();
    assert_eq!(redacted(&[("replay", packed.into())]), [page("Größe: ***************")]);
}
