//! Every read and write of Parquet on the object store.
//!
//! It stores only [`Sanitized`](playhead_redact::Sanitized) recordings, finds files through the catalog,
//! and makes a file durable before the catalog names it.

mod compaction;
mod decode;
mod derived;
mod encode;
mod joins;
mod mark;
mod merge;
mod open;
mod packing;
mod page_assets;
mod payloads;
mod prepared;
mod read;
mod rebuild;
mod recent;
pub mod schema;
mod search;
mod sifting;
mod source_maps;
mod sweep;
mod words;
mod write;

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use object_store::ObjectStore;
use playhead_catalog::{FileCatalog, ProjectCatalog, RecordingCatalog, ReleaseCatalog};
use playhead_insights::words::WordList;
use playhead_keys::KeyedHash;
use playhead_media::SharedFiles;
use playhead_model::{Clock, FileId};
use playhead_store::Store;
use recent::{Recent, recent};
use tokio::sync::Semaphore;

pub use mark::Mark;
pub use open::{OpenFile, selection};
pub use prepared::Prepared;
pub use read::Page;
pub use rebuild::Rebuild;
pub use search::Search;
pub use sifting::Likely;
pub use source_maps::FoundMaps;

const SNAPSHOT_READS: usize = 4;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Catalog(#[from] playhead_catalog::Error),
    #[error(transparent)]
    Store(#[from] playhead_store::Error),
    #[error("a Parquet file cannot be read or written: {0}")]
    Parquet(#[from] parquet::errors::ParquetError),
    #[error("a Parquet file has schema version {0}, which needs a newer version of Playhead")]
    TooNew(u32),
    #[error("it is not the folder or bucket with this catalog's files; if that is lost, put an empty file {0} in it")]
    OtherStore(String),
    #[error("the lake does not hold the rows that the catalog names")]
    RowsMissing,
    #[error("the project's policy cannot be read: {0}")]
    Policy(String),
    #[error("the recording cannot be made into rows")]
    Unfit,
    #[error(transparent)]
    Panicked(#[from] playhead_runtime::Panicked),
}

impl Error {
    /// Whether the same call may succeed later, as opposed to a file being gone or damaged.
    pub fn is_outage(&self) -> bool {
        !self.is_gone() && !matches!(self, Self::Parquet(_) | Self::Unfit | Self::Panicked(_))
    }

    fn is_gone(&self) -> bool {
        matches!(self, Self::RowsMissing) || matches!(self, Self::Store(error) if error.is_not_found())
    }
}

impl From<object_store::Error> for Error {
    fn from(error: object_store::Error) -> Self {
        Self::Store(error.into())
    }
}

impl From<playhead_media::Error> for Error {
    fn from(error: playhead_media::Error) -> Self {
        match error {
            playhead_media::Error::Catalog(error) => error.into(),
            playhead_media::Error::Store(error) => error.into(),
            playhead_media::Error::Panicked(error) => error.into(),
            playhead_media::Error::Damaged(_) => Self::RowsMissing,
            playhead_media::Error::TooNew(version) => Self::TooNew(version),
        }
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Clones share their caches.
#[derive(Clone)]
pub struct Lake {
    store: Store,
    mark: Option<Arc<Mark>>,
    recordings: RecordingCatalog,
    files: FileCatalog,
    releases: ReleaseCatalog,
    projects: ProjectCatalog,
    shared: SharedFiles,
    clock: Clock,
    seen_styles: page_assets::SeenStyles,
    /// The shared files that reads put back. Every page of a site has the same few.
    recent_files: Recent<KeyedHash, Bytes>,
    word_lists: Recent<FileId, Arc<WordList>>,
    symbols: source_maps::CachedSymbols,
    footers: open::Footers,
    timelines: read::Timelines,
    /// Files that compaction leaves out for a time.
    unreadable: moka::sync::Cache<FileId, ()>,
    /// Bounds the memory that pages of snapshots take, which no request's size tells of.
    reading_snapshots: Arc<Semaphore>,
    /// Two sweeps at once would do the same rewrites.
    sweeping: Arc<tokio::sync::Mutex<()>>,
}

impl Lake {
    /// A mark on the store ties it to its catalog. On any other store, deleting a file would seem to succeed.
    pub async fn open(store: Store, files: FileCatalog, recordings: RecordingCatalog, clock: Clock) -> Result<Self> {
        let (id, has_files) = files.identity().await?;
        let mark = Mark::of(&id, store.clone());
        if has_files {
            mark.check().await?;
        } else {
            store.put(&mark.path, Default::default()).await?;
        }
        Ok(Self { mark: Some(mark.into()), ..Self::unchecked(store, files, recordings, clock) })
    }

    /// For a reader that works for a process which has opened the lake.
    pub fn unchecked(store: Store, files: FileCatalog, recordings: RecordingCatalog, clock: Clock) -> Self {
        let (shared, releases, projects) = files.beside();
        Self {
            shared: SharedFiles::new(shared, store.clone()),
            releases,
            projects,
            seen_styles: page_assets::seen_styles(),
            recent_files: recent(Bytes::len),
            word_lists: recent(|list: &Arc<WordList>| list.bytes()),
            symbols: source_maps::cached_symbols(),
            store,
            mark: None,
            files,
            recordings,
            clock,
            footers: open::footers(),
            timelines: read::timelines(),
            unreadable: moka::sync::Cache::builder().time_to_live(Duration::from_secs(3600)).build(),
            reading_snapshots: Semaphore::new(SNAPSHOT_READS).into(),
            sweeping: Arc::default(),
        }
    }

    /// Succeeds if the store answers, and is still the catalog's.
    pub async fn check(&self) -> Result<()> {
        match &self.mark {
            Some(mark) => mark.check().await,
            None => Ok(()),
        }
    }

    pub fn shared_files(&self) -> &SharedFiles {
        &self.shared
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// For scans of the files that a catalog snapshot names.
    pub fn object_store(&self) -> Arc<dyn ObjectStore> {
        self.store.objects.clone()
    }
}
