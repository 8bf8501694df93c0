//! Sealed files on the object store, each under a data key of its own that the catalog holds.

use std::ops::Range;

use bytes::Bytes;
use futures::{
    StreamExt, TryStreamExt,
    stream::{self, BoxStream},
};
use playhead_catalog::{Blob, BlobOwner, FILE_GRACE, MediaCatalog};
use playhead_keys::Purpose;
use playhead_model::BlobId;
use playhead_runtime::keep_trying;
use playhead_store::{Store, Upload};

use crate::sealing::{self, PART_BYTES, Sealer};

pub(crate) const FORMAT_VERSION: u32 = 1;
const DELETIONS_AT_ONCE: usize = 8;
const PARTS_PER_READ: usize = 16;
/// The most that one read of the store gives.
pub const READ_BYTES: usize = PARTS_PER_READ * PART_BYTES;
/// The memory that one [`Writer`] may hold.
pub const WRITER_BYTES: usize = 2 * playhead_store::PART_BYTES;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Catalog(#[from] playhead_catalog::Error),
    #[error(transparent)]
    Store(#[from] playhead_store::Error),
    #[error("the sealed file {0} is missing or damaged")]
    Damaged(String),
    #[error("a sealed file has format version {0}, which needs a newer version of Playhead")]
    TooNew(u32),
    #[error(transparent)]
    Panicked(#[from] playhead_runtime::Panicked),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone)]
pub struct Vault {
    pub media: MediaCatalog,
    pub store: Store,
}

/// Its file goes once the writer is dropped, unless the catalog has made it live by then.
pub struct Writer {
    media: MediaCatalog,
    blob: Blob,
    sealer: Sealer,
    upload: Option<Upload>,
    is_live: bool,
}

impl Vault {
    pub async fn create(&self, owner: &BlobOwner, purpose: Purpose) -> Result<Writer> {
        Ok(self.writer_of(self.media.begin_blob(owner, purpose, FORMAT_VERSION).await?))
    }

    pub(crate) fn writer_of(&self, blob: Blob) -> Writer {
        let (sealer, upload) = (Sealer::new(&blob.key, blob.id), Some(self.store.upload(&blob.path)));
        Writer { media: self.media.clone(), blob, sealer, upload, is_live: false }
    }

    /// A whole file at once. It is durable when this returns.
    pub async fn put(&self, owner: &BlobOwner, purpose: Purpose, content: &[u8]) -> Result<Writer> {
        let mut writer = self.create(owner, purpose).await?;
        writer.write(content).await?;
        writer.finish().await?;
        Ok(writer)
    }

    /// Fails before the first byte if the file is not on the store at its full length. `range` is cut to the file.
    pub async fn read(&self, id: BlobId, range: Range<usize>) -> Result<BoxStream<'static, Result<Bytes>>> {
        let blob = self.media.blob(id).await?;
        if blob.format_version > FORMAT_VERSION {
            return Err(Error::TooNew(blob.format_version));
        }
        if self.store.size(&blob.path).await? != Some(sealing::sealed_length(blob.bytes) as u64) {
            return Err(Error::Damaged(blob.path));
        }
        let (store, end) = (self.store.clone(), range.end.min(blob.bytes));
        let reads = stream::try_unfold((store, blob, range.start), move |(store, blob, start)| async move {
            if start >= end {
                return Ok(None);
            }
            let stop = end.min((start / PART_BYTES + PARTS_PER_READ) * PART_BYTES);
            let sealed = sealing::sealed_range(start..stop, blob.bytes);
            let sealed = store.get_range(&blob.path, sealed.start as u64..sealed.end as u64).await?;
            let plain = sealing::open(&blob.key, blob.id, &sealed, start..stop, blob.bytes);
            Ok(Some((plain.ok_or_else(|| Error::Damaged(blob.path.clone()))?, (store, blob, stop))))
        });
        Ok(reads.boxed())
    }

    pub async fn get(&self, id: BlobId, range: Range<usize>) -> Result<Bytes> {
        Ok(self.read(id, range).await?.try_collect::<Vec<_>>().await?.concat().into())
    }

    /// Deletes the files whose keys are gone.
    pub async fn sweep(&self) -> Result<()> {
        let delete = |(id, path): (BlobId, String)| async move { self.store.delete(&path).await.map(|()| id) };
        let mut deletions =
            stream::iter(self.media.blobs_to_delete().await?).map(delete).buffer_unordered(DELETIONS_AT_ONCE);
        let (mut deleted, mut outcome) = (Vec::new(), Ok(()));
        while let Some(deletion) = deletions.next().await {
            outcome = outcome.and(deletion.map(|id| deleted.push(id)));
        }
        if !deleted.is_empty() {
            self.media.note_blobs_deleted(&deleted).await?;
        }
        Ok(outcome?)
    }
}

impl Writer {
    pub fn blob(&self) -> &Blob {
        &self.blob
    }

    /// For one that the catalog has made live. It spares the catalog a write.
    pub fn keep(mut self) {
        self.is_live = true;
    }

    pub async fn write(&mut self, content: &[u8]) -> Result<()> {
        let upload = self.upload.as_mut().expect("a finished file takes no more");
        self.blob.bytes += content.len();
        for piece in content.chunks(READ_BYTES) {
            upload.write(self.sealer.push(piece).into()).await?;
        }
        Ok(())
    }

    /// The file is durable when this returns.
    pub async fn finish(&mut self) -> Result<()> {
        let mut upload = self.upload.take().expect("a file is finished once");
        upload.write(self.sealer.finish().into()).await?;
        Ok(upload.finish().await?)
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if self.is_live {
            return;
        }
        let (media, id) = (self.media.clone(), self.blob.id);
        tokio::spawn(async move {
            if let Err(error) =
                keep_trying(FILE_GRACE, playhead_catalog::Error::is_outage, || media.abandon_blob(id)).await
            {
                tracing::warn!(%error, "cannot end a write; it will lapse");
            }
        });
    }
}
