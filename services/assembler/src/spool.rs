//! Keeps the frames of open tabs on disk, still sealed.
//!
//! Its files have no names, so a crash leaves nothing behind. Each goes once its last frame has been cut.

use std::{
    fs::File,
    io,
    os::unix::fs::FileExt,
    path::PathBuf,
    sync::{Arc, Weak},
};

use playhead_model::limits::MIB;

const FILE_BYTES: u32 = 32 * MIB as u32;

pub(crate) struct Spool {
    folder: PathBuf,
    file: Weak<File>,
    written: u32,
}

#[derive(Clone)]
pub(crate) struct Spooled {
    file: Arc<File>,
    start: u32,
    length: u32,
}

impl Spool {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self { folder, file: Weak::new(), written: 0 }
    }

    /// It waits for no disk, since nothing is synced.
    pub(crate) fn put(&mut self, frame: &[u8]) -> io::Result<Spooled> {
        let file = match self.file.upgrade().filter(|_| self.written < FILE_BYTES) {
            Some(file) => file,
            None => {
                let file = Arc::new(tempfile::tempfile_in(&self.folder)?);
                (self.file, self.written) = (Arc::downgrade(&file), 0);
                file
            }
        };
        file.write_all_at(frame, self.written.into())?;
        let spooled = Spooled { file, start: self.written, length: frame.len() as u32 };
        self.written += spooled.length;
        Ok(spooled)
    }
}

impl Spooled {
    pub(crate) fn read(&self) -> io::Result<Vec<u8>> {
        let mut frame = vec![0; self.length as usize];
        self.file.read_exact_at(&mut frame, self.start.into()).map(|()| frame)
    }
}
