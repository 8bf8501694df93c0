//! Inputs. Every secret in them is made up.

use base64::{Engine, prelude::BASE64_STANDARD};
use ring::digest::{SHA256, digest};
use serde_json::{Value, json};

use crate::harness::unique;

pub(crate) const URL: &str = "https://shop.test/cart";

pub(crate) fn thread(project: &Value, body: &str) -> Value {
    let context = json!({"url": URL, "viewport": {"width": 1280, "height": 720}});
    json!({"projectId": project, "body": body, "context": context, "idempotencyKey": unique()})
}

/// An event every 10 ms.
pub(crate) fn recording(events: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    let event = |(seq, (kind, data))| json!({"seq": seq, "atMs": 10 * seq, "type": kind, "data": data});
    json!({
        "schemaVersion": 1, "id": unique(), "startedAt": "2026-12-01T10:00:00.000Z", "durationMs": 300_000,
        "mode": "session",
        "url": URL, "privacy": {"maskText": false, "maskInputs": false, "networkBodies": true},
        "coverage": [{"channel": "network", "status": "partial"}],
        "environment": {"userAgent": "Chrome/150 Safari/537"},
        "events": (0_usize..).zip(events).map(event).collect::<Vec<_>>(),
    })
}

pub(crate) fn console(text: &str) -> (&'static str, Value) {
    ("console", json!({"level": "log", "source": "debugger", "args": [text]}))
}

pub(crate) fn page(text: &str) -> (&'static str, Value) {
    let node = json!({"type": 0, "id": 1, "childNodes": [{"type": 3, "id": 2, "textContent": text}]});
    ("replay", json!({"type": 2, "data": {"node": node}, "timestamp": 1_796_119_200_000_u64}))
}

/// Has rows in a file of replay and in one of diagnostics.
pub(crate) fn saying(text: &str) -> Value {
    recording([page(text), console(text)])
}

/// Words that do not compress, so that they fill several frames.
pub(crate) fn noise(bytes: usize) -> String {
    use rand::{SeedableRng, rngs::StdRng};
    let mut random = StdRng::seed_from_u64(1);
    (0..bytes).map(|index| if index % 6 == 5 { ' ' } else { consonant(&mut random) }).collect()
}

/// Letters only, so that no rule takes it for a secret.
pub(crate) fn marker() -> String {
    (0..14).map(|_| consonant(&mut rand::rng())).collect()
}

/// With vowels, chance would spell a name or an illness now and then.
fn consonant(random: &mut impl rand::Rng) -> char {
    let letters = b"ghjklmnpqrstvwxz";
    letters[random.random_range(0..letters.len())].into()
}

pub(crate) fn with(mut base: Value, fields: Value) -> Value {
    base.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    base
}

/// The input of an operation that adds to a thread.
pub(crate) fn to(thread: &Value, fields: Value) -> Value {
    with(json!({"threadId": thread["id"], "idempotencyKey": unique()}), fields)
}

pub(crate) fn base64(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex::encode(digest(&SHA256, bytes))
}

pub(crate) fn png(width: u32, height: u32) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let pixels = image::GrayImage::from_fn(width, height, |x, y| image::Luma([(x + y) as u8]));
    pixels.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

/// One that a person has looked at, as is the next video.
pub(crate) fn screenshot() -> Value {
    json!({"imageBase64": base64(&png(40, 30)), "redaction": "reviewed"})
}

/// Of 320 by 200 pixels, with one frame of these bytes.
pub(crate) fn webm(frame: &[u8]) -> Vec<u8> {
    let element = |id: &[u8], content: &[u8]| [id, &(1 << 56 | content.len() as u64).to_be_bytes(), content].concat();
    let size = [element(&[0xb0], &[1, 64]), element(&[0xba], &[200])].concat();
    let tracks = element(&[0x16, 0x54, 0xae, 0x6b], &element(&[0xae], &element(&[0xe0], &size)));
    let cluster = element(&[0x1f, 0x43, 0xb6, 0x75], &element(&[0xa3], frame));
    let header = element(&[0x1a, 0x45, 0xdf, 0xa3], &element(&[0x42, 0x82], b"webm"));
    [header, element(&[0x18, 0x53, 0x80, 0x67], &[tracks, cluster].concat())].concat()
}

pub(crate) fn video(frame: &[u8]) -> Value {
    json!({"videoBase64": base64(&webm(frame)), "durationMs": 10_000, "redaction": "reviewed"})
}

pub(crate) fn filmed(recording: Value, asset: &Value) -> Value {
    with(recording, json!({"mode": "video", "video": {"assetId": asset["id"], "offsetMs": 0}}))
}

/// Has a row in each table of events. Its request for `/orders/<number>` gets this status, and a click has an error.
pub(crate) fn visit(text: &str, status: u16) -> Value {
    let url = format!("https://api.shop.test/orders/{}", rand::random_range(1..900));
    let phase = |fields| ("network", with(json!({"requestId": "1.1", "url": url}), fields));
    recording([
        page(text),
        ("performance", json!({"entryType": "paint", "name": "first-contentful-paint", "startTime": 212})),
        ("activity", json!({"action": "click", "tag": "BUTTON", "testId": "pay", "label": "Pay"})),
        phase(json!({"phase": "request", "method": "POST"})),
        phase(json!({"phase": "finished", "status": status, "durationMs": 40.5})),
        ("console", json!({"level": "error", "source": "page-error", "args": [text]})),
    ])
}
