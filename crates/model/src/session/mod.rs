//! A visitor's session, and the segments that its tabs send.

mod attributes;
mod indexes;
mod segment;
mod settings;
mod unnumbered;

use std::time::Duration;

pub use attributes::Attributes;
pub use indexes::Indexes;
pub use segment::{Segment, TimedEvent};
pub use settings::{Cause, PageSettings, RecorderSettings};
pub use unnumbered::Unnumbered;

use crate::{Invalid, limits::MIB};

/// Of a segment's JSON.
pub const SEGMENT_BYTES: usize = 16 * MIB;
pub const LAST_INDEX: u32 = 999_999;
pub const LONGEST_SESSION: Duration = Duration::from_hours(24);
/// A session that has sent nothing for this long has ended.
pub const IDLE_TIME: Duration = Duration::from_mins(30);
pub const RECORDINGS_PER_SESSION: usize = 5000;
pub const SUBJECTS_PER_SESSION: usize = 20;

/// Of a session or a tab, as a client names it.
pub fn check_id(field: &str, id: &str) -> Result<(), Invalid> {
    Invalid::check_length(field, id, 1..=200)?;
    Invalid::unless(!id.contains(char::is_control), field, || "must not hold control characters".into())
}
