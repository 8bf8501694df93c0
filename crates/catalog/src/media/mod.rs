//! Images, videos and diagnostic archives, and the sealed files that hold them.

pub(crate) mod archives;
pub(crate) mod assets;
pub(crate) mod blobs;
pub(crate) mod pixels;
pub(crate) mod verdicts;

use crate::Catalog;

pub use archives::{ArchiveRow, NewArchive, NewChunk};
pub use assets::{AssetDetails, AssetListing, AssetRow, NewAsset};
pub use blobs::{Blob, BlobOwner};
pub use pixels::{Check, Checked};

#[derive(Clone)]
pub struct MediaCatalog {
    pub(crate) catalog: Catalog,
}
