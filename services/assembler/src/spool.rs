//! Keeps the frames of open tabs on disk, still sealed.
//!
//! Its files have no names, so a crash leaves nothing behind. Each goes once its last frame has been cut.
//!
//! Tabs whose turns come at about the same time share a file, so that the disk is read in large blocks.

use std::{
    fs::File,
    io,
    os::unix::fs::FileExt,
    path::PathBuf,
    sync::{Arc, Weak},
};

use playhead_model::{TabKey, limits::MIB};

use crate::open::turn_among;

const FILE_BYTES: u32 = 16 * MIB as u32;
const OPEN_FILES: usize = 16;

pub(crate) struct Spool {
    folder: PathBuf,
    /// Each with its length.
    files: [(Weak<File>, u32); OPEN_FILES],
}

#[derive(Clone)]
pub(crate) struct Spooled {
    file: Arc<File>,
    start: u32,
    length: u32,
}

impl Spool {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self { folder, files: Default::default() }
    }

    /// It waits for no disk, since nothing is synced.
    pub(crate) fn put(&mut self, tab: TabKey, frame: &[u8]) -> io::Result<Spooled> {
        let (open, written) = &mut self.files[turn_among(OPEN_FILES, tab)];
        let file = match open.upgrade().filter(|_| *written < FILE_BYTES) {
            Some(file) => file,
            None => {
                let file = Arc::new(tempfile::tempfile_in(&self.folder)?);
                (*open, *written) = (Arc::downgrade(&file), 0);
                file
            }
        };
        file.write_all_at(frame, (*written).into())?;
        let spooled = Spooled { file, start: *written, length: frame.len() as u32 };
        *written += spooled.length;
        Ok(spooled)
    }
}

impl Spooled {
    pub(crate) fn read(&self) -> io::Result<Vec<u8>> {
        #[cfg(target_os = "linux")]
        self.read_block_ahead();
        let mut frame = vec![0; self.length as usize];
        self.file.read_exact_at(&mut frame, self.start.into()).map(|()| frame)
    }

    #[cfg(target_os = "linux")]
    fn read_block_ahead(&self) {
        const BLOCK_BYTES: u64 = MIB as u64 / 8;
        let start = u64::from(self.start) / BLOCK_BYTES * BLOCK_BYTES;
        // Only advice, which a file system may refuse.
        let _ = rustix::fs::fadvise(&self.file, start, BLOCK_BYTES.try_into().ok(), rustix::fs::Advice::WillNeed);
    }
}
