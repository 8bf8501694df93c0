//! The zip file. Its names are only ever looked up, and all that is read from it counts against one limit.

use std::io::{BufRead, BufReader, Cursor, Read};

use bytes::Bytes;
use playhead_model::{
    Fault, Invalid,
    json::{Tape, Value},
    limits::PART_BYTES,
};
use zip::{ZipArchive, result::ZipError};

use crate::{packed::part, room::Kept};

/// Starts each entry of a zip file's table of contents.
const ENTRY_MARK: &[u8] = b"PK\x01\x02";
/// What that table takes in memory for each, with a name of the usual length.
const ENTRY_BYTES: usize = 512;

pub(super) struct Archive {
    zip: ZipArchive<Cursor<Bytes>>,
    limit: usize,
    bytes_left: usize,
}

impl Archive {
    pub(super) fn open(file: Bytes, kept: &mut Kept) -> Result<Self, Invalid> {
        kept.add(memchr::memmem::find_iter(&file, ENTRY_MARK).count() * ENTRY_BYTES)?;
        let limit = kept.room.file_bytes();
        Ok(Self { zip: ZipArchive::new(Cursor::new(file)).map_err(|_| damaged())?, limit, bytes_left: limit })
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
        self.count(content.len())?;
        Ok((content.len() <= most).then(|| content.into()))
    }

    fn count(&mut self, bytes: usize) -> Result<(), Invalid> {
        let too_large = || Invalid::too_large("the trace, once unpacked,", self.limit);
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or_else(too_large)?;
        Ok(())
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
        let mut zip = self.zip.clone();
        let mut lines = match zip.by_name(name) {
            Err(ZipError::FileNotFound) => return Ok(true),
            entry => BufReader::new(entry.map_err(|_| damaged())?),
        };
        let kind = if name.ends_with(".network") { "network" } else { "action" };
        let mut tape = Tape::default();
        for number in 1_usize.. {
            let mut line = Vec::new();
            let most = self.bytes_left.min(PART_BYTES) as u64 + 1;
            lines.by_ref().take(most).read_until(b'\n', &mut line).map_err(|_| damaged())?;
            self.count(line.len())?;
            let is_last = line.pop_if(|end| *end == b'\n').is_none();
            let outcome = match line.len() {
                _ if line.trim_ascii().is_empty() && line.len() <= PART_BYTES => Ok(()),
                ..=PART_BYTES => match part(line) {
                    Err(invalid) if invalid.fault == Fault::Syntax && number > 1 && is_last => return Ok(false),
                    parsed => parsed.and_then(|json| take(self, json.read(&mut tape))),
                },
                _ => Err(Invalid::too_large("a line", PART_BYTES)),
            };
            outcome.map_err(|it| Invalid {
                problem: format!("{} (in line {number} of the trace's {kind} log)", it.problem),
                ..it
            })?;
            if is_last {
                break;
            }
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
