//! The `type` of an rrweb event, which is the data of a replay event.

use crate::{EventType, Json, json::Tape};

pub const FULL_SNAPSHOT: i64 = 2;
pub const INCREMENTAL: i64 = 3;
pub const META: i64 = 4;
pub const CUSTOM: i64 = 5;
pub const PLUGIN: i64 = 6;

/// The `source` of an incremental event.
pub const MUTATION: i64 = 0;
pub const INPUT: i64 = 5;

/// Reads no further than the start of an event that is spelled as rrweb spells it.
pub fn type_of(event: &Json) -> Option<i64> {
    match event.as_bytes().strip_prefix(br#"{"type":"#) {
        Some([digit @ b'0'..=b'9', b',', ..]) => Some(i64::from(digit - b'0')),
        _ => event.read(&mut Tape::default()).get_i64("type"),
    }
}

/// Ends each event that the server has made to bring a page over from an earlier recording.
pub const CARRIED: &str = r#","carried":true}"#;

pub fn is_carried(event: &Json) -> bool {
    event.as_bytes().ends_with(CARRIED.as_bytes())
}

pub fn is_full_snapshot(kind: EventType, data: &Json) -> bool {
    let rrweb_type = || data.read(&mut Tape::default()).get("type")?.as_i64();
    kind == EventType::Replay && rrweb_type() == Some(FULL_SNAPSHOT)
}
