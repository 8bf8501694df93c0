//! The `type` of an rrweb event, which is the data of a replay event.

use crate::{EventType, Json, json::Tape};

pub const FULL_SNAPSHOT: i64 = 2;
pub const INCREMENTAL: i64 = 3;
pub const META: i64 = 4;
pub const PLUGIN: i64 = 6;

/// The `source` of an incremental event.
pub const MUTATION: i64 = 0;
pub const INPUT: i64 = 5;

pub fn is_full_snapshot(kind: EventType, data: &Json) -> bool {
    let rrweb_type = || data.read(&mut Tape::default()).get("type")?.as_i64();
    kind == EventType::Replay && rrweb_type() == Some(FULL_SNAPSHOT)
}
