//! The redaction engine on one core.
//!
//!     cargo bench -p playhead-redact --bench engine -- [FOLDER]
//!
//! With a folder of recordings, given by its full path, it runs beside PostHog's anonymizer on their replay events.
//! Without, it shows how the time grows on hostile input.

mod hostile;
mod peer;

use std::{
    error::Error,
    hint::black_box,
    time::{Duration, Instant},
};

use bytes::Bytes;
use playhead_model::{Json, Recording, limits::RecordingLimits};
use playhead_redact::Engine;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    match std::env::args().skip(1).find(|argument| !argument.starts_with("--")) {
        Some(folder) => peer::compare(&folder),
        None => hostile::show_growth(),
    }
}

/// From bytes to bytes, like its peer: validating and writing the recording count too.
fn redact(text: &Bytes) -> Result<Json, Box<dyn Error>> {
    let sanitized = Engine::default().sanitize(Recording::parse(text, RecordingLimits::IMPORT)?)?;
    Ok(sanitized.recording().to_json())
}

fn timed<T>(work: impl FnOnce() -> Result<T, Box<dyn Error>>) -> Result<Duration, Box<dyn Error>> {
    let started = Instant::now();
    black_box(work()?);
    Ok(started.elapsed())
}
