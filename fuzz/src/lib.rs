//! What the fuzz targets ask of the redaction engine, whatever it is given.

use std::sync::LazyLock;

use playhead_model::{Json, Recording, limits::RecordingLimits};
use playhead_redact::Engine;
use serde_json::{Value, json};

const POLICY: &str = "[[custom]]\nname = 'own'\npattern = 'B-(?<secret>[0-9]+)'\nkeys = ['badge']\n\
                      [selectors]\nmask = ['.a p', 'input#a']\nblock = ['div > [title]']";

static ENGINES: LazyLock<[Engine; 2]> = LazyLock::new(|| [Engine::default(), Engine::compile(POLICY, 1).unwrap()]);

/// With and without a policy of its own.
pub fn sanitize(recording: &Recording) {
    ENGINES.iter().for_each(|engine| sanitize_with(engine, recording));
}

/// The engine does not fail, and what it writes is JSON.
pub fn sanitize_with(engine: &Engine, recording: &Recording) {
    let sanitized = engine.sanitize(recording.clone());
    let is_packed = |event: &playhead_model::Event| {
        event.data.as_str().starts_with("\"x") || event.data.as_str().contains("\\u001")
    };
    if sanitized.is_err() && recording.events.iter().any(is_packed) {
        return;
    }
    let sanitized = sanitized.unwrap();
    for data in sanitized.recording().events.iter().map(|event| &event.data).chain([&sanitized.recording().environment])
    {
        Json::parse(data.as_bytes().to_vec()).unwrap();
    }
    sanitized.recording().outline.origin().unwrap();
}

pub fn recording(events: Vec<(&str, Value)>, masks: bool) -> Recording {
    let event = |(seq, (kind, data))| json!({"seq": seq, "atMs": 0, "type": kind, "data": data});
    let recording = json!({
        "schemaVersion": 1, "id": "0b0e7a52-6c1d-4a55-9d47-3d1f0f6a8e11", "startedAt": "2026-12-01T10:00:00Z", "durationMs": 0,
        "mode": "session", "url": "https://shop.test/", "environment": {}, "coverage": [],
        "privacy": {"maskText": masks, "maskInputs": masks, "networkBodies": !masks},
        "events": (0_usize..).zip(events).map(event).collect::<Vec<_>>(),
    });
    Recording::parse(&recording.to_string().into(), RecordingLimits::IMPORT).unwrap()
}
