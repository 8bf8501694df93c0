//! Inputs. Every secret in them is made up.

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
        "schemaVersion": 1, "id": unique(), "startedAt": "2026-12-01T10:00:00.000Z", "durationMs": 300_000, "mode": "session",
        "url": URL, "privacy": {"maskText": false, "maskInputs": false, "networkBodies": true},
        "coverage": [{"channel": "network", "status": "partial"}], "environment": {"userAgent": "Chrome/150 Safari/537"},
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

/// Has rows in both of the lake's tables.
pub(crate) fn saying(text: &str) -> Value {
    recording([page(text), console(text)])
}

/// Words that do not compress, so that they fill several frames.
pub(crate) fn noise(bytes: usize) -> String {
    use rand::{Rng, SeedableRng, rngs::StdRng};
    let mut random = StdRng::seed_from_u64(1);
    (0..bytes).map(|index| if index % 6 == 5 { ' ' } else { random.random_range('g'..='z') }).collect()
}
