//! The redaction engine, and [`Sanitized`], the proof that a recording has been through it.
//!
//! It does no I/O, and its errors never hold content. It finds spans over the whole recording first and writes
//! afterwards, because a keystroke or an echo can come before the event that shows it to be secret.

mod archive;
mod chance;
mod clean;
mod echo;
mod engine;
mod free_text;
mod groups;
mod hit;
mod html;
mod imprint;
mod knowledge;
mod names;
mod page;
mod page_assets;
mod patterns;
mod people;
mod pictures;
mod policy;
mod prose;
mod provisional;
mod repeats;
mod rule;
mod scan;
mod screen;
mod secrets;
mod shapes;
mod slot;
mod steps;
mod video;
mod walk;
mod write;

pub use archive::SanitizedArchive;
pub use clean::Clean;
pub use engine::{Engine, Removal, Surroundings};
pub use imprint::{Imprint, NewSecrets};
pub use knowledge::{Knowledge, News, Stage};
pub use people::{Mention, mentions_in};
use playhead_model::{Invalid, Recording, Report};
pub use policy::{BUILT_IN_POLICY, PolicyError};
pub use provisional::{WITHHELD, withhold};
pub use scan::NESTING_DEPTH;
pub use screen::{Screen, ToFill};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("it holds more than the limit of {} distinct secrets", steps::MOST_SECRETS)]
    TooManySecrets,
    #[error("it needs more than the limit of {} changes", steps::MOST_CHANGES)]
    TooManyChanges,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sanitized {
    recording: Recording,
    report: Report,
}

impl Sanitized {
    /// For the log alone, which seals clean frames only from a `Sanitized`. Clippy refuses any other caller.
    #[doc(hidden)]
    pub fn from_clean_frames(recording: Recording, report: Report) -> Self {
        Self { recording, report }
    }

    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    pub fn report(&self) -> &Report {
        &self.report
    }
}

#[cfg(test)]
mod tests;
