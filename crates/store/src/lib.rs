//! The object store, with writes and deletions that are durable when they return.
//!
//! It knows nothing of what the objects hold. Its callers make every path themselves, from ids.

use std::{
    fs::{self, File},
    io,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use bytes::Bytes;
use futures::TryStreamExt;
use object_store::{ObjectStore, ObjectStoreExt, buffered::BufWriter, local::LocalFileSystem};
use tokio::io::AsyncWriteExt;

/// The least that S3 takes as a part.
pub const PART_BYTES: usize = 5 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the object store is unavailable: {0}")]
    Objects(#[from] object_store::Error),
    #[error("the object store's folder is unavailable: {0}")]
    Folder(#[from] io::Error),
}

impl Error {
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Objects(object_store::Error::NotFound { .. }))
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone)]
pub struct Store {
    pub objects: Arc<dyn ObjectStore>,
    root: Arc<PathBuf>,
}

/// An object that is written part by part, and appears only once it is finished.
pub struct Upload {
    store: Store,
    path: String,
    writer: BufWriter,
}

impl Store {
    pub fn in_folder(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let root = folder.canonicalize()?;
        root.parent().into_iter().try_for_each(sync)?;
        Ok(Self { objects: Arc::new(LocalFileSystem::new_with_prefix(&root)?), root: Arc::new(root) })
    }

    pub async fn put(&self, path: &str, bytes: Bytes) -> Result<()> {
        self.objects.put(&path.into(), bytes.into()).await?;
        self.make_durable(path).await
    }

    pub fn upload(&self, path: &str) -> Upload {
        let writer = BufWriter::with_capacity(self.objects.clone(), path.into(), PART_BYTES).with_max_concurrency(1);
        Upload { store: self.clone(), path: path.into(), writer }
    }

    pub async fn get(&self, path: &str) -> Result<Bytes> {
        Ok(self.objects.get(&path.into()).await?.bytes().await?)
    }

    pub async fn get_range(&self, path: &str, range: Range<u64>) -> Result<Bytes> {
        Ok(self.objects.get_range(&path.into(), range).await?)
    }

    /// `None` if there is no such object.
    pub async fn size(&self, path: &str) -> Result<Option<u64>> {
        match self.objects.head(&path.into()).await {
            Err(object_store::Error::NotFound { .. }) => Ok(None),
            found => Ok(Some(found?.size)),
        }
    }

    /// The paths and sizes of the objects under a folder.
    pub async fn list(&self, folder: &str) -> Result<Vec<(String, u64)>> {
        let objects = self.objects.list(Some(&folder.into()));
        Ok(objects.map_ok(|object| (object.location.into(), object.size)).try_collect().await?)
    }

    /// Whether anything is left of the object, or of a write of it.
    pub async fn has_trace_of(&self, path: &str) -> Result<bool> {
        Ok(self.size(path).await?.is_some() || tokio::fs::try_exists(self.staged(path)).await?)
    }

    pub async fn delete(&self, path: &str) -> Result<()> {
        let (file, staged) = (self.root.join(path), self.staged(path));
        blocking(move || {
            unless_missing(fs::remove_file(&staged))?;
            unless_missing(fs::remove_file(&file))?;
            unless_missing(file.parent().into_iter().try_for_each(sync))
        })
        .await
    }

    /// What a write that was cut short leaves behind. object_store never lists it.
    fn staged(&self, path: &str) -> PathBuf {
        self.root.join(format!("{path}#1"))
    }

    /// object_store does not sync a local file. So this does, and each folder on the way to it, any of
    /// which may be new.
    async fn make_durable(&self, path: &str) -> Result<()> {
        let (root, file) = (self.root.clone(), self.root.join(path));
        blocking(move || file.ancestors().take_while(|path| path.starts_with(&*root)).try_for_each(sync)).await
    }
}

impl Upload {
    pub async fn write(&mut self, bytes: Bytes) -> Result<()> {
        Ok(self.writer.put(bytes).await?)
    }

    pub async fn finish(mut self) -> Result<()> {
        self.writer.shutdown().await?;
        self.store.make_durable(&self.path).await
    }
}

fn sync(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_all()
}

fn unless_missing(outcome: io::Result<()>) -> io::Result<()> {
    outcome.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

async fn blocking(work: impl FnOnce() -> io::Result<()> + Send + 'static) -> Result<()> {
    Ok(tokio::task::spawn_blocking(work).await.map_err(io::Error::other)??)
}
