//! Keeps small records on disk for as long as the process refers to them. Callers seal what is secret.
//!
//! Its files have no names, so a crash leaves nothing behind. Each goes with the last of its records.

use std::{
    fs::File,
    io,
    os::unix::fs::FileExt,
    path::PathBuf,
    sync::{Arc, Weak},
};

const FILE_BYTES: u32 = 16 << 20;

pub struct Spool {
    folder: PathBuf,
    file: Weak<File>,
    written: u32,
}

#[derive(Clone)]
pub struct Spooled {
    file: Arc<File>,
    start: u32,
    length: u32,
}

impl Spool {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, file: Weak::new(), written: 0 }
    }

    /// It waits for no disk, since nothing is synced.
    pub fn put(&mut self, record: &[u8]) -> io::Result<Spooled> {
        let file = match self.file.upgrade().filter(|_| self.written < FILE_BYTES) {
            Some(file) => file,
            None => {
                let file = Arc::new(tempfile::tempfile_in(&self.folder)?);
                (self.file, self.written) = (Arc::downgrade(&file), 0);
                file
            }
        };
        file.write_all_at(record, self.written.into())?;
        let spooled = Spooled { file, start: self.written, length: record.len() as u32 };
        self.written += spooled.length;
        Ok(spooled)
    }
}

impl Spooled {
    pub fn read(&self) -> io::Result<Vec<u8>> {
        let mut record = vec![0; self.length as usize];
        self.file.read_exact_at(&mut record, self.start.into()).map(|()| record)
    }

    /// For a record whose neighbours will soon be read too. The disk then gives them all at once.
    pub fn read_among_neighbours(&self) -> io::Result<Vec<u8>> {
        #[cfg(target_os = "linux")]
        {
            const BLOCK_BYTES: u64 = 128 << 10;
            let start = u64::from(self.start) / BLOCK_BYTES * BLOCK_BYTES;
            // Only advice, which a file system may refuse.
            let _ = rustix::fs::fadvise(&self.file, start, BLOCK_BYTES.try_into().ok(), rustix::fs::Advice::WillNeed);
        }
        self.read()
    }
}
