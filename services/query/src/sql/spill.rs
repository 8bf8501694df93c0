//! Where a large sort, join or aggregate keeps its rows. No erasure could find them there, so a file has no name, and its
//! key exists only in this process's memory, for as long as the file does.

use std::{
    fs::File,
    io::{self, Write},
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    pin::Pin,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use bytes::Bytes;
use datafusion::{
    error::Result,
    execution::spill_file::{SpillFile, SpillWriter, TempFileFactory},
};
use futures::{Stream, stream};
use playhead_model::limits::{KIB, MIB};
use ring::{
    aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey},
    rand::SystemRandom,
};

use super::QueryError;

const CHUNK_BYTES: usize = 64 * KIB;
/// Uploads need the same disk.
const LEAST_FREE_BYTES: u64 = 64 * MIB as u64;

pub(super) struct Spills {
    folder: PathBuf,
    /// Of all files that are open.
    bytes: Arc<AtomicU64>,
}

#[derive(Clone)]
struct Spill(Arc<Sealed>);

struct Sealed {
    file: File,
    key: LessSafeKey,
    /// Where each chunk ends. A chunk's number is its nonce.
    ends: Mutex<Vec<u64>>,
    all_bytes: Arc<AtomicU64>,
}

struct Writer {
    to: Arc<Sealed>,
    waiting: Vec<u8>,
}

impl Spills {
    pub(super) fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), bytes: Arc::default() }
    }

    fn create(&self) -> io::Result<Spill> {
        let secret: [u8; 32] = ring::rand::generate(&SystemRandom::new()).map_err(of_cipher)?.expose();
        let key = LessSafeKey::new(UnboundKey::new(&AES_256_GCM, &secret).map_err(of_cipher)?);
        let file = tempfile::tempfile_in(&self.folder).map_err(of_disk)?;
        Ok(Spill(Arc::new(Sealed { file, key, ends: Mutex::default(), all_bytes: self.bytes.clone() })))
    }
}

impl TempFileFactory for Spills {
    fn create_temp_file(&self, _: &str) -> Result<Arc<dyn SpillFile>> {
        Ok(Arc::new(self.create()?))
    }
}

impl Sealed {
    /// A query takes at most half of the room that it found.
    fn append(&self, chunk: &mut Vec<u8>) -> io::Result<()> {
        let disk = rustix::fs::fstatvfs(&self.file)?;
        if disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES.max(self.all_bytes.load(Ordering::Relaxed)) {
            return Err(io::Error::other(QueryError::OutOfDisk));
        }
        let mut ends = self.ends();
        self.key.seal_in_place_append_tag(nonce(ends.len()), Aad::empty(), chunk).map_err(of_cipher)?;
        let start = ends.last().copied().unwrap_or_default();
        // Before the write, so that no nonce is used again after a failure.
        ends.push(start + chunk.len() as u64);
        self.all_bytes.fetch_add(chunk.len() as u64, Ordering::Relaxed);
        self.file.write_all_at(chunk, start).map_err(of_disk)
    }

    /// `None` past what has been written so far.
    fn chunk(&self, number: usize) -> Option<io::Result<Bytes>> {
        let ends = self.ends();
        let (start, end) = (number.checked_sub(1).map_or(0, |before| ends[before]), *ends.get(number)?);
        let mut chunk = vec![0; (end - start) as usize];
        let mut read = || {
            self.file.read_exact_at(&mut chunk, start)?;
            Ok(self.key.open_in_place(nonce(number), Aad::empty(), &mut chunk).map_err(of_cipher)?.len())
        };
        Some(read().map(|length| Bytes::from(chunk).slice(..length)))
    }

    fn bytes(&self) -> u64 {
        self.ends().last().copied().unwrap_or_default()
    }

    fn ends(&self) -> MutexGuard<'_, Vec<u64>> {
        self.ends.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Sealed {
    fn drop(&mut self) {
        self.all_bytes.fetch_sub(self.bytes(), Ordering::Relaxed);
    }
}

impl SpillFile for Spill {
    fn size(&self) -> Option<u64> {
        Some(self.0.bytes())
    }

    fn read_stream(&self) -> Result<Pin<Box<dyn Stream<Item = Result<Bytes>> + Send>>> {
        let sealed = self.0.clone();
        Ok(Box::pin(stream::iter((0..).map_while(move |number| Some(sealed.chunk(number)?.map_err(Into::into))))))
    }

    fn open_writer(&self) -> Result<Box<dyn SpillWriter>> {
        Ok(Box::new(Writer { to: self.0.clone(), waiting: Vec::new() }))
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.waiting.len() == CHUNK_BYTES {
            self.flush()?;
        }
        let taken = bytes.len().min(CHUNK_BYTES - self.waiting.len());
        self.waiting.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        let outcome = if self.waiting.is_empty() { Ok(()) } else { self.to.append(&mut self.waiting) };
        self.waiting.clear();
        outcome
    }
}

impl SpillWriter for Writer {
    fn finish(&mut self) -> Result<()> {
        Ok(self.flush()?)
    }
}

fn nonce(number: usize) -> Nonce {
    let mut nonce = [0; NONCE_LEN];
    nonce[..8].copy_from_slice(&(number as u64).to_le_bytes());
    Nonce::assume_unique_for_key(nonce)
}

fn of_cipher(_: ring::error::Unspecified) -> io::Error {
    io::Error::other(QueryError::Internal("a spilled file cannot be sealed or opened".into()))
}

fn of_disk(cause: io::Error) -> io::Error {
    tracing::warn!(%cause, "a query cannot spill to the data folder");
    io::Error::other(QueryError::OutOfDisk)
}

#[cfg(test)]
#[tokio::test]
async fn what_is_spilled_comes_back_and_is_neither_named_nor_readable_on_the_disk() {
    use futures::TryStreamExt;
    let folder = tempfile::tempdir().unwrap();
    let spills = Spills::new(folder.path());
    let (spill, rows) = (spills.create().unwrap(), b"quillwort ".repeat(20_000));
    let mut writer = spill.open_writer().unwrap();
    writer.write_all(&rows).and_then(|()| writer.flush()).unwrap();
    assert_eq!(spill.read_stream().unwrap().try_collect::<Vec<_>>().await.unwrap().concat(), rows);

    let mut stored = vec![0; rows.len()];
    spill.0.file.read_exact_at(&mut stored, 0).unwrap();
    assert!(!stored.windows(9).any(|it| it == b"quillwort"));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
    drop((writer, spill));
    assert_eq!(spills.bytes.load(Ordering::Relaxed), 0);
}
