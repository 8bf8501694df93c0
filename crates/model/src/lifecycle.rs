//! A recording's way through the pipeline.

use std::fmt;

use crate::{AttemptId, ProjectId, RecordingId, named_enum};

named_enum! {
    /// An upload that is still being received has an attempt but no state, so no reader can see it.
    pub enum State {
        Pending = "pending",
        Sanitized = "sanitized",
        Indexed = "indexed",
        Rejected = "rejected",
        /// This and the next stand in the journal only: the recording's own row is gone.
        Erasing = "erasing",
        Erased = "erased",
    }
}

named_enum! {
    pub enum Rejection {
        LogLost = "LOG_LOST",
        Unreadable = "UNREADABLE",
        SanitizerFailed = "SANITIZER_FAILED",
        IndexerFailed = "INDEXER_FAILED",
        TooManySecrets = "TOO_MANY_SECRETS",
    }
}

impl Rejection {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::LogLost => "the log no longer holds its frames",
            Self::Unreadable => "its frames in the log are damaged",
            Self::SanitizerFailed => "it could not be sanitized",
            Self::IndexerFailed => "it could not be indexed",
            Self::TooManySecrets => "it holds too many secrets for one recording; split it",
        }
    }
}

named_enum! {
    pub enum Topic {
        Raw = "raw",
        Clean = "clean",
        Segments = "segments",
    }
}

impl Topic {
    /// Those that carry recordings.
    pub const OF_ATTEMPTS: [Self; 2] = [Self::Raw, Self::Clean];

    /// The state of a recording that waits for this topic's consumer.
    pub fn waiting_state(self) -> State {
        match self {
            Self::Raw | Self::Segments => State::Pending,
            Self::Clean => State::Sanitized,
        }
    }

    pub fn consumer(self) -> &'static str {
        match self {
            Self::Raw => "sanitizer",
            Self::Clean => "indexer",
            Self::Segments => "assembler",
        }
    }
}

/// One try at writing a recording to a topic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attempt {
    pub id: AttemptId,
    pub topic: Topic,
    pub project: ProjectId,
    pub recording: RecordingId,
}

/// An AES-256 key. That of an attempt seals nothing else, which lets a frame's index be its nonce.
#[derive(Clone, PartialEq, Eq)]
pub struct DataKey(pub [u8; 32]);

impl fmt::Debug for DataKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("DataKey(..)")
    }
}
