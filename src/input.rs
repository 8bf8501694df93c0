//! The files that commands are given. `-` is standard input.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, bail};
use bytes::Bytes;
use playhead_formats::{compression, text};
use playhead_model::{Invalid, Timestamp, limits::IMPORT_FILE_BYTES};

pub(crate) fn bytes(path: &Path) -> Result<Bytes> {
    let mut content = Vec::new();
    let most = IMPORT_FILE_BYTES as u64 + 1;
    if path == "-" {
        std::io::stdin().take(most).read_to_end(&mut content)?;
    } else {
        let file = File::open(path)?;
        content.reserve(file.metadata()?.len().min(most) as usize + 1);
        file.take(most).read_to_end(&mut content)?;
    }
    if content.len() > IMPORT_FILE_BYTES {
        bail!(Invalid::too_large("the file", IMPORT_FILE_BYTES));
    }
    Ok(content.into())
}

/// For a file that a person wrote. The error names it.
pub(crate) fn text(path: &Path) -> Result<String> {
    let read = || {
        Ok::<_, anyhow::Error>(text::decode_to_string(compression::unpacked(bytes(path)?, IMPORT_FILE_BYTES)?, None)?)
    };
    read().with_context(|| path.display().to_string())
}

/// An argument itself, or standard input for `-`.
pub(crate) fn argument(value: String) -> Result<String> {
    if value == "-" { text(Path::new("-")) } else { Ok(value) }
}

/// An ISO date-time, or a date, which stands for its start in UTC.
pub(crate) fn time(text: &str) -> Option<Timestamp> {
    text.parse().or_else(|_| format!("{text}T00:00:00Z").parse()).ok()
}

/// The same, for a flag.
pub(crate) fn time_flag(text: &str) -> Result<Timestamp, &'static str> {
    time(text).ok_or("must be like 2030-01-31 or 2030-01-31T12:00:00Z")
}
