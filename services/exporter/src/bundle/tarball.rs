//! Writes a tar.gz piece by piece, and keeps the size and the sum of each file.

use std::{
    io::{self, Write},
    path::Path,
};

use flate2::{Compress, Compression, FlushCompress, Status};
use playhead_contract::Code;
use playhead_gateway::{ApiError, Result};
use playhead_model::{
    Timestamp,
    limits::{BUNDLE_BYTES, KIB, MIB},
};
use serde::Serialize;

use super::scratch::Scratch;
use crate::checksums::Summing;

const BLOCK: usize = 512;
const TEXT_LEVEL: Compression = Compression::new(3);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Text,
    /// Deflating it again would take most of a bundle's time, and gain nothing.
    Compressed,
}

#[derive(Serialize)]
pub(super) struct Entry {
    pub(super) path: String,
    size: usize,
    pub(super) sha256: String,
}

pub(super) struct Tarball {
    pub(super) entries: Vec<Entry>,
    /// Starts the path of each file that is begun.
    pub(super) folder: String,
    out: Scratch,
    gzip: Compress,
    deflated: Vec<u8>,
    content: Content,
    time: Timestamp,
    sum: Summing<io::Sink>,
}

impl Tarball {
    pub(super) fn new(scratch_folder: &Path, time: Timestamp) -> Result<Self> {
        let out = Scratch::new(scratch_folder)?;
        let gzip = Compress::new_gzip(TEXT_LEVEL, 15);
        Ok(Self {
            entries: Vec::new(),
            folder: String::new(),
            out,
            gzip,
            deflated: Vec::with_capacity(64 * KIB),
            content: Content::Text,
            time,
            sum: Summing::new(io::sink()),
        })
    }

    pub(super) fn file(&mut self, path: &str, text: &[u8]) -> Result<()> {
        self.begin(path, text.len(), Content::Text)?;
        self.write(text)?;
        self.end()
    }

    pub(super) fn json(&mut self, path: &str, value: &impl Serialize) -> Result<()> {
        self.file(path, &pretty(value)?)
    }

    pub(super) fn begin(&mut self, path: &str, size: usize, content: Content) -> Result<()> {
        check_size(self.gzip.total_in() as usize + size.next_multiple_of(BLOCK) + 3 * BLOCK)?;
        if std::mem::replace(&mut self.content, content) != content {
            self.deflate(&[], FlushCompress::Sync)?;
            self.gzip
                .set_level(if content == Content::Text { TEXT_LEVEL } else { Compression::none() })
                .map_err(ApiError::internal)?;
        }
        let mut header = tar::Header::new_ustar();
        let path = format!("{}{path}", self.folder);
        header.set_path(&path).map_err(ApiError::internal)?;
        header.set_size(size as u64);
        header.set_mode(0o600);
        header.set_uid(0);
        header.set_gid(0);
        header.set_mtime(self.time.0 as u64 / 1000);
        header.set_cksum();
        self.entries.push(Entry { path, size, sha256: String::new() });
        self.deflate(header.as_bytes(), FlushCompress::None)
    }

    pub(super) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.sum.write_all(bytes).map_err(ApiError::internal)?;
        self.deflate(bytes, FlushCompress::None)
    }

    pub(super) fn end(&mut self) -> Result<()> {
        let (sha256, size) = std::mem::replace(&mut self.sum, Summing::new(io::sink())).finish();
        let changed =
            || ApiError::new(Code::EvidenceUnavailable, "the evidence was redacted again meanwhile; ask again");
        let entry = self.entries.last_mut().filter(|entry| entry.size as u64 == size).ok_or_else(changed)?;
        entry.sha256 = sha256;
        let padding = entry.size.next_multiple_of(BLOCK) - entry.size;
        self.deflate(&[0; BLOCK][..padding], FlushCompress::None)
    }

    pub(super) fn finish(mut self) -> Result<Scratch> {
        self.deflate(&[0; 2 * BLOCK], FlushCompress::Finish)?;
        self.out.finished()
    }

    fn deflate(&mut self, mut bytes: &[u8], flush: FlushCompress) -> Result<()> {
        let out = &mut self.deflated;
        loop {
            out.clear();
            let before = self.gzip.total_in();
            let status = self.gzip.compress_vec(bytes, out, flush).map_err(ApiError::internal)?;
            bytes = &bytes[(self.gzip.total_in() - before) as usize..];
            self.out.write(out)?;
            let is_flushed = bytes.is_empty() && out.len() < out.capacity() && flush != FlushCompress::Finish;
            if is_flushed || status == Status::StreamEnd {
                return Ok(());
            }
        }
    }
}

pub(super) fn pretty(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut text = serde_json::to_vec_pretty(value).map_err(ApiError::internal)?;
    text.push(b'\n');
    Ok(text)
}

pub(super) fn check_size(bytes: usize) -> Result<()> {
    if bytes <= BUNDLE_BYTES {
        return Ok(());
    }
    let message = format!(
        "the bundle would be over the size limit of {} MiB; export its threads or recordings one by one",
        BUNDLE_BYTES / MIB
    );
    Err(ApiError::new(Code::LimitReached, message).of_size())
}
