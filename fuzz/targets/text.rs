//! The readers of text: URLs, forms, cookies, markup, CSS, escapes, numbers and tokens.
#![no_main]

use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (first, second) = text.split_once('\0').unwrap_or((text, ""));
    let texts = [first, second].map(|text| json!({"type": 3, "textContent": text}));
    let node =
        json!({"type": 2, "tagName": "iframe", "attributes": {"style": first, "srcdoc": first}, "childNodes": texts});
    let events = vec![
        ("network", json!({"note": first, "cookie": second, "password": second})),
        ("replay", json!({"type": 2, "data": {"node": node}})),
    ];
    playhead_fuzz::sanitize(&playhead_fuzz::recording(events, text.len().is_multiple_of(4)));
});
