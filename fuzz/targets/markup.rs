//! The readers of HTML, SVG and streams, on text that starts as each of them does.
#![no_main]

use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let squares: String = (0..50).map(|n| format!("M{} {}h1v1h-1z", n % 21, n * 5 % 21)).collect();
    let bodies = [
        format!("<table><tr><th>Diagnosis<tr><td>{text}"),
        format!("see <svg><path d='{squares}{text}"),
        format!("data: {}", text.replace('\n', "\ndata: ")),
    ];
    let frames: Vec<_> =
        text.lines().zip(1..).map(|(data, n)| json!({"opcode": 1 + n % 3 / 2, "data": data})).collect();
    let events = vec![("network", json!({"bodies": bodies, "webSocketPayloads": frames}))];
    playhead_fuzz::sanitize(&playhead_fuzz::recording(events, false));
});
