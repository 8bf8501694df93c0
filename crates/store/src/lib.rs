//! The object store, with writes and deletions that are durable when they return.
//!
//! It knows nothing of what the objects hold. Its callers make every path themselves, from ids.

mod bucket;
mod folder;
mod versions;

use std::{io, ops::Range, path::PathBuf, sync::Arc};

use bucket::Bucket;
pub use bucket::BucketSettings;
use bytes::Bytes;
use folder::Folder;
use futures::TryStreamExt;
use object_store::{ObjectStore, ObjectStoreExt, buffered::BufWriter};
use serde::{Deserialize, Serialize};
use tokio::io::AsyncWriteExt;

/// The least that S3 takes as a part.
pub const PART_BYTES: usize = 5 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the object store is unavailable: {0}")]
    Objects(#[from] object_store::Error),
    #[error("the object store is unavailable: {0}")]
    Io(#[from] io::Error),
    #[error("the bucket keeps old versions, which cannot be deleted: {0}")]
    Versions(String),
}

impl Error {
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Objects(object_store::Error::NotFound { .. }))
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Serialize, Deserialize)]
pub enum Place {
    Folder(PathBuf),
    Bucket(BucketSettings),
}

#[derive(Clone)]
pub struct Store {
    pub objects: Arc<dyn ObjectStore>,
    back_end: BackEnd,
}

#[derive(Clone)]
enum BackEnd {
    Folder(Folder),
    Bucket(Arc<Bucket>),
}

/// An object that is written part by part, and appears only once it is finished.
pub struct Upload {
    store: Store,
    path: String,
    writer: Option<BufWriter>,
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Folder(root) => root.display().fmt(f),
            Self::Bucket(BucketSettings { name, prefix, .. }) => write!(f, "s3://{name}/{prefix}"),
        }
    }
}

impl Store {
    /// Makes a folder that is missing. A bucket must exist, and is first reached by the first call.
    pub fn open(place: &Place) -> Result<Self> {
        Ok(match place {
            Place::Folder(root) => {
                let folder = Folder::make(root)?;
                Self { objects: folder.objects()?, back_end: BackEnd::Folder(folder) }
            }
            Place::Bucket(settings) => {
                let bucket = Bucket::new(settings)?;
                Self { objects: bucket.objects(), back_end: BackEnd::Bucket(bucket.into()) }
            }
        })
    }

    pub async fn put(&self, path: &str, bytes: Bytes) -> Result<()> {
        match &self.back_end {
            BackEnd::Folder(folder) => Ok(folder.put(path, bytes).await?),
            BackEnd::Bucket(_) => Ok(self.objects.put(&path.into(), bytes.into()).await.map(drop)?),
        }
    }

    pub fn upload(&self, path: &str) -> Upload {
        let writer = BufWriter::with_capacity(self.objects.clone(), path.into(), PART_BYTES).with_max_concurrency(1);
        Upload { store: self.clone(), path: path.into(), writer: Some(writer) }
    }

    pub async fn get(&self, path: &str) -> Result<Bytes> {
        Ok(self.objects.get(&path.into()).await?.bytes().await?)
    }

    pub async fn get_range(&self, path: &str, range: Range<u64>) -> Result<Bytes> {
        Ok(self.objects.get_range(&path.into(), range).await?)
    }

    pub async fn get_ranges(&self, path: &str, ranges: &[Range<u64>]) -> Result<Vec<Bytes>> {
        if let BackEnd::Folder(folder) = &self.back_end
            && let Some(parts) = folder.read_if_cached(path, ranges)
        {
            return Ok(parts);
        }
        Ok(self.objects.get_ranges(&path.into(), ranges).await?)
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
        match (self.size(path).await?, &self.back_end) {
            (None, BackEnd::Folder(folder)) => Ok(folder.has_staged(path).await?),
            (size, _) => Ok(size.is_some()),
        }
    }

    /// An object that is missing counts as deleted. A versioned bucket loses every version of it.
    pub async fn delete(&self, path: &str) -> Result<()> {
        match &self.back_end {
            BackEnd::Folder(folder) => Ok(folder.delete(path).await?),
            BackEnd::Bucket(bucket) => bucket.delete(path).await,
        }
    }

    /// Deletes the old versions under a folder, but for those of `wanted` paths. Gives the number that there were.
    pub async fn delete_old_versions(&self, under: &str, wanted: impl Fn(&str) -> bool) -> Result<usize> {
        match &self.back_end {
            BackEnd::Folder(_) => Ok(0),
            BackEnd::Bucket(bucket) => bucket.delete_hidden(under, wanted).await,
        }
    }

    /// Fails if the last deletion left a version that could not be deleted.
    pub fn check_deletes(&self) -> Result<()> {
        match &self.back_end {
            BackEnd::Folder(_) => Ok(()),
            BackEnd::Bucket(bucket) => bucket.refusal().clone().map_or(Ok(()), |why| Err(Error::Versions(why))),
        }
    }

    pub async fn keeps_versions(&self) -> Result<bool> {
        match &self.back_end {
            BackEnd::Folder(_) => Ok(false),
            BackEnd::Bucket(bucket) => bucket.is_versioned().await,
        }
    }

    async fn make_durable(&self, path: &str) -> Result<()> {
        match &self.back_end {
            BackEnd::Folder(folder) => Ok(folder.make_durable(path).await?),
            BackEnd::Bucket(_) => Ok(()),
        }
    }
}

impl Upload {
    pub async fn write(&mut self, bytes: Bytes) -> Result<()> {
        Ok(self.writer.as_mut().expect("only finishing takes the writer").put(bytes).await?)
    }

    pub async fn finish(mut self) -> Result<()> {
        self.writer.take().expect("only finishing takes the writer").shutdown().await?;
        self.store.make_durable(&self.path).await
    }
}

impl Drop for Upload {
    /// A bucket keeps the parts of an unfinished upload, unlisted, until it is told to drop them.
    fn drop(&mut self) {
        if let Some(mut writer) = self.writer.take() {
            tokio::spawn(async move { writer.abort().await });
        }
    }
}

#[cfg(test)]
mod tests;
