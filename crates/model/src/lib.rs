//! The values that every part of Playhead shares: recordings, ids, limits, and the JSON they are made of.
//!
//! This package does no I/O, and none of its errors or `Debug` forms shows recorded content.

// So that `named_enum!` has one path to strum, here and in other crates.
extern crate self as playhead_model;

mod access;
mod change;
pub mod diagnostics;
mod governance;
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
pub mod session;
mod thread;
mod time;
pub mod webhook;

pub use access::{Actor, CaptureMode, Grant, Person, Projects, Role};
pub use change::{Change, ChangeKind, Cursor};
pub use governance::{Action, Audited, Extent};
pub use ids::{
    AssetId, AttemptId, BlobId, DecisionId, ErasureId, EvidenceId, ExportId, FileId, HoldId, KeyId, NoticeId,
    ProjectId, RecordingId, ReleaseId, RemarkId, SeriesId, SessionKeyId, ShareId, TabKey, ThreadId, WebhookId,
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
#[doc(hidden)]
pub use strum;
pub use thread::{Discussion, PlacedPoint, ThreadContent};
pub use time::{Clock, Timestamp};

/// Declares an enum whose variants have fixed names in JSON, in SQL and in stored data.
#[macro_export]
macro_rules! named_enum {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[derive($crate::strum::Display, $crate::strum::EnumString, $crate::strum::IntoStaticStr, $crate::strum::VariantArray)]
        #[strum(crate = "playhead_model::strum", const_into_str)]
        #[strum(parse_err_ty = $crate::Invalid, parse_err_fn = $name::unknown)]
        $vis enum $name {
            $($(#[$doc])* #[serde(rename = $text)] #[strum(serialize = $text)] $variant,)+
        }

        #[allow(dead_code, reason = "a private enum may need neither")]
        impl $name {
            $vis const ALL: &[Self] = <Self as $crate::strum::VariantArray>::VARIANTS;

            $vis const fn as_str(self) -> &'static str {
                self.into_str()
            }

            fn unknown(_: &str) -> $crate::Invalid {
                $crate::Invalid::value(format!("must be one of {}", [$($text),+].join(", ")))
            }
        }

        $crate::inline_schema!($name, {"type": "string", "enum": [$($text),+]});
    };
}

/// At most so many bytes of it, up to a whole character.
pub fn start_of(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
