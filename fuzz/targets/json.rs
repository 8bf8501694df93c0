//! The tokenizer takes exactly what serde_json takes, and reads strings as it does.
#![no_main]

use playhead_model::{Json, json::Tape};
use serde_json::{Value, value::RawValue};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let theirs = std::str::from_utf8(bytes).ok().and_then(|text| serde_json::from_str::<&RawValue>(text).ok());
    let ours = match Json::parse(bytes.to_vec()) {
        Ok(ours) => ours,
        Err(invalid) => return assert!(theirs.is_none() || invalid.problem.contains("depth limit")),
    };
    assert!(theirs.is_some());
    if let Ok(value) = serde_json::from_slice::<Value>(bytes) {
        assert_eq!(serde_json::from_str::<Value>(ours.as_str()).unwrap(), value);
        assert_eq!(ours.read(&mut Tape::default()).as_str().as_deref(), value.as_str());
    }
});
