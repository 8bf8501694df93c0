//! What services that follow Playhead are told of a recording, and their place in that stream.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Invalid, ProjectId, RecordingId, Rejection, Timestamp, inline_schema, named_enum};

named_enum! {
    pub enum ChangeKind {
        Indexed = "indexed",
        Rejected = "rejected",
        /// A later policy has removed more from it.
        Reredacted = "reredacted",
        /// No read finds it any more.
        Erasing = "erasing",
        /// Its receipt is issued.
        Erased = "erased",
    }
}

/// Holds no content.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    /// Going on from it gives the changes after this one.
    pub cursor: Cursor,
    pub kind: ChangeKind,
    pub project_id: ProjectId,
    pub recording_id: RecordingId,
    /// Of a session's recording, until that is erased.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    pub rejection: Option<Rejection>,
    pub event_count: u32,
    pub policy_version: u32,
    pub at: Timestamp,
}

/// The number of a change, and its time. A restored catalog uses numbers again, and the time shows that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Cursor {
    pub position: u64,
    pub at: Timestamp,
}

inline_schema!(Cursor, {"type": "string"});

impl Cursor {
    /// Before the first change.
    pub const START: Self = Self { position: 0, at: Timestamp(0) };
}

impl FromStr for Cursor {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let parse = |(position, at): (&str, &str)| {
            Some(Self { position: position.parse().ok()?, at: Timestamp(at.parse().ok()?) })
        };
        text.split_once('.').and_then(parse).ok_or_else(|| Invalid::value("must be a cursor that the server gave"))
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.position, self.at.0)
    }
}

impl TryFrom<String> for Cursor {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        text.parse()
    }
}

impl From<Cursor> for String {
    fn from(cursor: Cursor) -> Self {
        cursor.to_string()
    }
}
