//! The sum of each file in a folder or a bundle. Nothing is unpacked, and no link is followed.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, BufRead, Read},
    path::Path,
};

use flate2::bufread::MultiGzDecoder;
use playhead_formats::compression::Compression;
use playhead_model::limits::{BUNDLE_BYTES, MIB};

use super::{Finding, Problem};
use crate::checksums::{self, MANIFEST, SIGNATURE, Summing};

const INDEXES: [&str; 3] = [checksums::FILE, MANIFEST, SIGNATURE];
/// A folder's manifest holds the recording's environment.
const LARGEST_INDEX: usize = BUNDLE_BYTES;
/// Packing a bundle again can add headers.
const LARGEST_TAR: usize = BUNDLE_BYTES + 16 * MIB;

#[derive(Default)]
pub(super) struct Contents {
    /// A link or a device has no sum.
    pub(super) sums: BTreeMap<String, Option<String>>,
    /// Of the [`INDEXES`].
    pub(super) texts: BTreeMap<String, Vec<u8>>,
    pub(super) problems: Vec<Problem>,
}

impl Contents {
    pub(super) fn of_folder(root: &Path) -> io::Result<Self> {
        let mut contents = Self::default();
        let mut folders = vec![(root.to_owned(), String::new())];
        while let Some((folder, prefix)) = folders.pop() {
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
                let kind = entry.file_type()?;
                if kind.is_dir() {
                    folders.push((entry.path(), name + "/"));
                } else {
                    contents.add(name, kind.is_file().then(|| File::open(entry.path())).transpose()?)?;
                }
            }
        }
        Ok(contents)
    }

    /// Some browsers undo the gzip, so a plain tar is read too.
    pub(super) fn of_bundle(mut file: impl BufRead) -> Self {
        let mut contents = Self::default();
        let read = match file.fill_buf().map(|start| matches!(Compression::of(start), Some(Compression::Gzip))) {
            Ok(true) => contents.read_tar(MultiGzDecoder::new(file)),
            plain => plain.and_then(|_| contents.read_tar(file)),
        };
        if read.is_err() {
            let path = "the archive is cut off, damaged, or no tar.gz".into();
            contents.problems.push(Problem { path, problem: Finding::Malformed });
        }
        contents
    }

    fn read_tar(&mut self, tar: impl Read) -> io::Result<()> {
        let mut archive = tar::Archive::new(tar.take(LARGEST_TAR as u64));
        for entry in archive.entries()? {
            let mut entry = entry?;
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let kind = entry.header().entry_type();
            if !kind.is_dir() {
                self.add(name.strip_prefix("./").unwrap_or(&name).into(), kind.is_file().then_some(&mut entry))?;
            }
        }
        // Reading on checks gzip's own sum, and that no entry hides behind the end.
        let mut rest = io::BufReader::new(archive.into_inner());
        let is_padding = rest.by_ref().bytes().try_fold(true, |so_far, byte| byte.map(|byte| so_far && byte == 0))?;
        if is_padding && rest.get_ref().limit() > 0 { Ok(()) } else { Err(io::ErrorKind::InvalidData.into()) }
    }

    fn add(&mut self, name: String, content: Option<impl Read>) -> io::Result<()> {
        let sum = content.map(|content| self.sum(&name, content)).transpose()?;
        if self.sums.insert(name.clone(), sum).is_some() {
            self.problems.push(Problem { path: name, problem: Finding::Extra });
        }
        Ok(())
    }

    fn sum(&mut self, name: &str, mut content: impl Read) -> io::Result<String> {
        let mut start = Vec::new();
        if INDEXES.contains(&name) {
            content.by_ref().take(LARGEST_INDEX as u64).read_to_end(&mut start)?;
            self.texts.insert(name.into(), start.clone());
        }
        let mut summing = Summing::new(io::sink());
        io::copy(&mut start.chain(content), &mut summing)?;
        Ok(summing.finish().0)
    }
}
