//! The zip file. Its names are only ever looked up, and all that is read from it counts against one limit.

use std::io::{Cursor, Read};

use bytes::Bytes;
use playhead_model::{
    Fault, Invalid, Json,
    json::{Tape, Value},
    limits::IMPORT_FILE_BYTES,
};
use zip::{ZipArchive, result::ZipError};

pub(super) struct Archive {
    zip: ZipArchive<Cursor<Bytes>>,
    bytes_left: usize,
}

impl Archive {
    pub(super) fn open(file: Bytes) -> Result<Self, Invalid> {
        Ok(Self { zip: ZipArchive::new(Cursor::new(file)).map_err(|_| damaged())?, bytes_left: IMPORT_FILE_BYTES })
    }

    /// Those of the top folder, or of the one folder that holds all, as after zipping an unpacked trace again.
    pub(super) fn names_ending(&self, suffix: &str) -> Vec<String> {
        let names = self.zip.file_names().map(String::from);
        let is_wanted =
            |name: &String| name.ends_with(suffix) && !name.contains("resources/") && !name.starts_with("__MACOSX");
        let mut names: Vec<_> = names.filter(is_wanted).collect();
        names.sort();
        names
    }

    /// `None` if it is absent, or has more than `most` bytes.
    pub(super) fn read(&mut self, name: &str, most: usize) -> Result<Option<Bytes>, Invalid> {
        let entry = match self.zip.by_name(name) {
            Err(ZipError::FileNotFound) => return Ok(None),
            entry => entry.map_err(|_| damaged())?,
        };
        let mut content = Vec::new();
        entry.take(most.min(self.bytes_left) as u64 + 1).read_to_end(&mut content).map_err(|_| damaged())?;
        let left = self.bytes_left.checked_sub(content.len());
        self.bytes_left = left.ok_or_else(|| Invalid::too_large("the trace, once unpacked,", IMPORT_FILE_BYTES))?;
        Ok((content.len() <= most).then(|| content.into()))
    }

    /// The file that a line names: by its path from version 9 on, and by its hash before.
    pub(super) fn resource(&mut self, folder: &str, name: &str, most: usize) -> Result<Option<Bytes>, Invalid> {
        self.read(&format!("{folder}{}{name}", if name.contains('/') { "" } else { "resources/" }), most)
    }

    /// Gives false if the last line is cut off, as it is when a test is killed.
    pub(super) fn each_line(
        &mut self,
        name: &str,
        mut take: impl FnMut(&mut Self, Value<'_>) -> Result<(), Invalid>,
    ) -> Result<bool, Invalid> {
        let (text, mut tape) = (self.read(name, usize::MAX)?.unwrap_or_default(), Tape::default());
        let kind = if name.ends_with(".network") { "network" } else { "action" };
        let mut lines = text.split(|byte| *byte == b'\n').zip(1..).peekable();
        while let Some((line, number)) = lines.next() {
            let outcome = match Json::parse(text.slice_ref(line)) {
                _ if line.trim_ascii().is_empty() => Ok(()),
                Err(invalid) if invalid.fault == Fault::Syntax && number > 1 && lines.peek().is_none() => {
                    return Ok(false);
                }
                parsed => parsed.and_then(|json| take(self, json.read(&mut tape))),
            };
            outcome.map_err(|it| Invalid {
                problem: format!("{} (in line {number} of the trace's {kind} log)", it.problem),
                ..it
            })?;
        }
        Ok(true)
    }
}

/// The name of the file that an object refers to.
pub(super) fn file_of(object: Value<'_>) -> Option<String> {
    ["file", "_file", "sha1", "_sha1"].into_iter().find_map(|name| object.get_str(name)).map(String::from)
}

fn damaged() -> Invalid {
    Invalid { fault: Fault::Syntax, ..Invalid::value("the zip archive is damaged, cut off or encrypted") }
}
