//! One UUID type for each kind of thing, so that ids cannot be mixed up.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{Invalid, Timestamp};

macro_rules! id_types {
    ($($name:ident),+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(Uuid);

        impl $name {
            /// A new id. Ids sort by the time of their making, which keeps catalog indexes compact.
            pub fn generate() -> Self {
                Self(Uuid::now_v7())
            }

            /// An id that depends on a hash alone.
            pub fn derived_from(hash: [u8; 16]) -> Self {
                Self(uuid::Builder::from_random_bytes(hash).into_uuid())
            }

            pub fn from_bytes(bytes: [u8; 16]) -> Self {
                Self(Uuid::from_bytes(bytes))
            }

            pub fn as_bytes(&self) -> &[u8; 16] {
                self.0.as_bytes()
            }
        }

        crate::inline_schema!($name, {"type": "string", "format": "uuid"});

        impl FromStr for $name {
            type Err = Invalid;

            fn from_str(text: &str) -> Result<Self, Invalid> {
                parse_hyphenated(text).map(Self)
            }
        }

        impl TryFrom<String> for $name {
            type Error = Invalid;

            fn try_from(text: String) -> Result<Self, Invalid> {
                text.parse()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )+};
}

id_types!(
    AssetId,
    AttemptId,
    BlobId,
    DecisionId,
    ErasureId,
    EvidenceId,
    ExportId,
    FileId,
    HoldId,
    KeyId,
    NoticeId,
    ProjectId,
    RecordingId,
    ReleaseId,
    RemarkId,
    SeriesId,
    SessionKeyId,
    ShareId,
    TabKey,
    ThreadId,
    WebhookId
);

impl AttemptId {
    pub fn begun_at(time: Timestamp, random: [u8; 10]) -> Self {
        Self(uuid::Builder::from_unix_timestamp_millis(time.0.unsigned_abs(), &random).into_uuid())
    }

    /// By the clock of the process that began the attempt.
    pub fn made_at(self) -> Timestamp {
        Timestamp(self.as_bytes()[..6].iter().fold(0, |ms, byte| ms << 8 | i64::from(*byte)))
    }
}

fn parse_hyphenated(text: &str) -> Result<Uuid, Invalid> {
    let hyphenated = text.len() == uuid::fmt::Hyphenated::LENGTH;
    Uuid::try_parse(text).ok().filter(|_| hyphenated).ok_or_else(|| Invalid::value("must be a UUID"))
}
