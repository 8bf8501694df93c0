//! A file without a name, sealed under a key that only this process has. Whatever ends the process leaves nothing to
//! read.

use std::{
    fs::File,
    io::{self, Write},
    os::unix::fs::FileExt,
    path::Path,
};

use bytes::Bytes;
use playhead_contract::Code;
use playhead_gateway::{ApiError, Result};
use playhead_media::sealing::{self, PART_BYTES, Sealer};
use playhead_model::{BlobId, DataKey};
use ring::rand::{SystemRandom, generate};

pub(super) const CHUNK_BYTES: usize = 8 * PART_BYTES;

pub(super) struct Scratch {
    file: File,
    id: BlobId,
    key: DataKey,
    sealer: Sealer,
    length: usize,
}

impl Scratch {
    pub(super) fn new(folder: &Path) -> Result<Self> {
        let id = BlobId::generate();
        let key = DataKey(generate(&SystemRandom::new()).map_err(ApiError::internal)?.expose());
        Ok(Self {
            file: tempfile::tempfile_in(folder).map_err(failed)?,
            sealer: Sealer::new(&key, id),
            id,
            key,
            length: 0,
        })
    }

    pub(super) fn length(&self) -> usize {
        self.length
    }

    pub(super) fn write(&mut self, content: &[u8]) -> Result<()> {
        self.length += content.len();
        self.file.write_all(&self.sealer.push(content)).map_err(failed)
    }

    pub(super) fn finished(mut self) -> Result<Self> {
        self.file.write_all(&self.sealer.finish()).map_err(failed).map(|()| self)
    }

    pub(super) fn chunks(&self) -> impl Iterator<Item = Result<Bytes>> {
        (0..self.length).step_by(CHUNK_BYTES).map(|start| {
            let range = start..self.length.min(start + CHUNK_BYTES);
            let place = sealing::sealed_range(range.clone(), self.length);
            let mut sealed = vec![0; place.len()];
            self.file.read_exact_at(&mut sealed, place.start as u64).map_err(failed)?;
            sealing::open(&self.key, self.id, &sealed, range, self.length)
                .ok_or_else(|| failed(io::ErrorKind::InvalidData.into()))
        })
    }
}

fn failed(cause: io::Error) -> ApiError {
    ApiError::outage(Code::Unavailable, "the disk on which bundles are prepared", cause)
}
