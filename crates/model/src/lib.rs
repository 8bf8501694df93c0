//! The values that every part of Playhead shares: recordings, ids, limits, and the JSON they are made of.
//!
//! This package does no I/O, and none of its errors or `Debug` forms shows recorded content.

mod access;
mod change;
pub mod diagnostics;
mod ids;
mod invalid;
pub mod json;
mod lifecycle;
pub mod limits;
pub mod media;
mod page_url;
mod period;
mod recording;
mod redaction;
pub mod rrweb;
pub mod run;
mod schemas;
mod thread;
mod time;

pub use access::{Grant, Projects, Role};
pub use change::{Change, ChangeKind, Cursor};
pub use ids::{
    AssetId, AttemptId, BlobId, DecisionId, ErasureId, EvidenceId, ExportId, FileId, HoldId, KeyId, ProjectId,
    RecordingId, RemarkId, SeriesId, ShareId, ThreadId,
};
pub use invalid::{Fault, Invalid};
pub use json::{Json, Text};
pub use lifecycle::{Attempt, DataKey, Rejection, State, Topic};
pub use page_url::Origin;
pub use period::Period;
pub use recording::{
    Coverage, Event, EventType, Gap, Mode, Outline, Privacy, Recording, RecordingBuilder, Segment, Tags, Video, Window,
};
pub use redaction::{DETECTOR_VERSION, Policy, RedactionCount, Report};
#[doc(hidden)]
pub use schemars;
pub use thread::ThreadContent;
pub use time::{Clock, Timestamp};

/// Declares an enum whose variants have fixed names in JSON, in SQL and in stored data.
#[macro_export]
macro_rules! named_enum {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        $vis enum $name {
            $($(#[$doc])* #[serde(rename = $text)] $variant,)+
        }

        impl $name {
            $vis const ALL: &[Self] = &[$(Self::$variant),+];

            $vis const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Invalid;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                match text {
                    $($text => Ok(Self::$variant),)+
                    _ => {
                        let names: Vec<_> = Self::ALL.iter().map(|variant| variant.as_str()).collect();
                        Err($crate::Invalid::value(format!("must be one of {}", names.join(", "))))
                    }
                }
            }
        }

        $crate::inline_schema!($name, {"type": "string", "enum": [$($text),+]});

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.as_str())
            }
        }
    };
}
