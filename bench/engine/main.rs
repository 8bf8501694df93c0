//! The redaction engine on one core, beside a round trip of the same bytes through `serde_json::Value`.
//!
//!     cargo bench -p playhead-redact --bench engine -- [FOLDER]
//!
//! With a folder of recordings, given by its full path, it compares the two. Without, it shows how the time grows on
//! hostile input.

mod hostile;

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

const ROUNDS: usize = 15;

fn main() -> Result<(), Box<dyn Error>> {
    match std::env::args().skip(1).find(|argument| !argument.starts_with("--")) {
        Some(folder) => compare(&folder),
        None => hostile::show_growth(),
    }
}

fn compare(folder: &str) -> Result<(), Box<dyn Error>> {
    let mut paths = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    println!("| file | MB | engine, MB/s | serde_json, MB/s | ratio |\n|---|--:|--:|--:|--:|");
    let (mut all_bytes, mut all_ours, mut all_theirs) = (0, Duration::ZERO, Duration::ZERO);
    for path in paths {
        let recording = playhead_formats::import::read(std::fs::read(&path)?.into())?.recording;
        let text = Bytes::from(serde_json::to_vec(&recording)?);
        // Turn about, so that a slow spell of the machine meets both.
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            ours.push(timed(|| redact(&text))?);
            theirs.push(timed(|| Ok(serde_json::to_vec(&serde_json::from_slice::<serde_json::Value>(&text)?)?))?);
        }
        let (ours, theirs) = (median(ours), median(theirs));
        print_row(&path.file_name().unwrap_or_default().to_string_lossy(), text.len(), ours, theirs);
        (all_bytes, all_ours, all_theirs) = (all_bytes + text.len(), all_ours + ours, all_theirs + theirs);
    }
    print_row("all", all_bytes, all_ours, all_theirs);
    Ok(())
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

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn print_row(name: &str, bytes: usize, ours: Duration, theirs: Duration) {
    let megabytes = bytes as f64 / 1e6;
    let (ours, theirs) = (megabytes / ours.as_secs_f64(), megabytes / theirs.as_secs_f64());
    println!("| {name} | {megabytes:.2} | {ours:.0} | {theirs:.0} | {:.2} |", ours / theirs);
}
