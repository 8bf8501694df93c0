//! What a folder needs beyond object_store, which syncs nothing and never lists a write that was cut short.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, Result, Write},
    ops::Range,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use bytes::Bytes;
use object_store::{ObjectStore, local::LocalFileSystem};
use playhead_runtime::has_planted_bug;

/// So little is copied in about the time that handing it to another thread takes.
const INLINE_BYTES: u64 = 512 << 10;
const MOST_KNOWN_FOLDERS: usize = 4096;

#[derive(Clone)]
pub(crate) struct Folder {
    root: Arc<Path>,
    /// The folders whose whole path this process has synced. There is one for each project and day.
    durable: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl Folder {
    pub(crate) fn make(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let root = folder.canonicalize()?;
        root.parent().into_iter().try_for_each(sync)?;
        Ok(Self { root: root.into(), durable: Arc::default() })
    }

    pub(crate) fn objects(&self) -> object_store::Result<Arc<dyn ObjectStore>> {
        Ok(Arc::new(LocalFileSystem::new_with_prefix(&self.root)?))
    }

    /// Reads on this thread what is small and in the kernel's cache. Gives `None` for all else, errors too.
    pub(crate) fn read_if_cached(&self, path: &str, ranges: &[Range<u64>]) -> Option<Vec<Bytes>> {
        let size = |range: &Range<u64>| range.end.saturating_sub(range.start);
        if ranges.iter().map(size).fold(0, u64::saturating_add) > INLINE_BYTES {
            return None;
        }
        let file = File::open(self.root.join(path)).ok()?;
        let read = |range: &Range<u64>| {
            let mut bytes = vec![0; size(range) as usize];
            (read_without_waiting(&file, &mut bytes, range.start)? == bytes.len()).then(|| bytes.into())
        };
        ranges.iter().map(read).collect()
    }

    pub(crate) async fn has_staged(&self, path: &str) -> Result<bool> {
        tokio::fs::try_exists(self.staged(path)).await
    }

    pub(crate) async fn delete(&self, path: &str) -> Result<()> {
        let (file, staged) = (self.root.join(path), self.staged(path));
        blocking(move || {
            unless_missing(fs::remove_file(&staged))?;
            unless_missing(fs::remove_file(&file))?;
            unless_missing(file.parent().into_iter().try_for_each(sync))
        })
        .await
    }

    /// The content is durable before it has its name, so a power cut leaves no torn file under it.
    pub(crate) async fn put(&self, path: &str, bytes: Bytes) -> Result<()> {
        let (this, file) = (self.clone(), self.root.join(path));
        blocking(move || {
            file.parent().into_iter().try_for_each(fs::create_dir_all)?;
            let (staged, mut written) = stage(&file)?;
            let synced = |written: &File| if has_planted_bug("unsynced-file") { Ok(()) } else { written.sync_all() };
            let placed =
                written.write_all(&bytes).and_then(|()| synced(&written)).and_then(|()| fs::rename(&staged, &file));
            placed.inspect_err(|_| _ = fs::remove_file(&staged))?;
            this.sync_name_of(&file)
        })
        .await
    }

    pub(crate) async fn make_durable(&self, path: &str) -> Result<()> {
        let (this, file) = (self.clone(), self.root.join(path));
        blocking(move || sync(&file).and_then(|()| this.sync_name_of(&file))).await
    }

    /// Syncs the file's folder, and the first time each folder on the way to it, any of which may be new.
    fn sync_name_of(&self, file: &Path) -> Result<()> {
        let durable = || self.durable.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = file.parent().unwrap_or(&self.root);
        if durable().contains(folder) {
            return sync(folder);
        }
        folder.ancestors().take_while(|path| path.starts_with(&self.root)).try_for_each(sync)?;
        let mut durable = durable();
        if durable.len() >= MOST_KNOWN_FOLDERS {
            durable.clear();
        }
        durable.insert(folder.into());
        Ok(())
    }

    /// What a write that was cut short leaves behind.
    fn staged(&self, path: &str) -> PathBuf {
        self.root.join(format!("{path}#1"))
    }
}

#[cfg(target_os = "linux")]
fn read_without_waiting(file: &File, bytes: &mut [u8], offset: u64) -> Option<usize> {
    rustix::io::preadv2(file, &mut [io::IoSliceMut::new(bytes)], offset, rustix::io::ReadWriteFlags::NOWAIT).ok()
}

#[cfg(not(target_os = "linux"))]
fn read_without_waiting(_: &File, _: &mut [u8], _: u64) -> Option<usize> {
    None
}

/// As object_store names it, so that no listing shows it.
fn stage(file: &Path) -> Result<(PathBuf, File)> {
    let mut number = 0;
    loop {
        number += 1;
        let mut staged = file.as_os_str().to_owned();
        staged.push(format!("#{number}"));
        match File::create_new(&staged) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            made => return made.map(|made| (staged.into(), made)),
        }
    }
}

fn sync(path: &Path) -> Result<()> {
    File::open(path)?.sync_all()
}

fn unless_missing(outcome: Result<()>) -> Result<()> {
    outcome.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

async fn blocking(work: impl FnOnce() -> Result<()> + Send + 'static) -> Result<()> {
    tokio::task::spawn_blocking(work).await.map_err(io::Error::other)?
}
