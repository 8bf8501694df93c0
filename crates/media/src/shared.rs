//! Stores what many recordings or releases have in common once: compressed, sealed, and named by a keyed hash.

use std::{collections::BTreeMap, time::Duration};

use bytes::Bytes;
use futures::{StreamExt, stream};
use moka::sync::Cache;
use playhead_catalog::{Refusal, SharedCatalog, User};
use playhead_keys::KeyedHash;
use playhead_model::{BlobId, ProjectId};
use playhead_runtime::{compute, compute_for_reader, fail_point};
use playhead_store::Store;

use crate::vault::{Error, FORMAT_VERSION, Result, Vault};

const ZSTD_LEVEL: i32 = 6;
const AT_ONCE: usize = 8;
/// A restored catalog may name a file that is gone, so one is read again before more comes to depend on it.
const CHECK_LIFE: Duration = Duration::from_mins(1);
const MOST_CHECKED: u64 = 10_000;

#[derive(Clone)]
pub struct SharedFile {
    pub hash: KeyedHash,
    pub content: Bytes,
}

/// Clones share what they have checked.
#[derive(Clone)]
pub struct SharedFiles {
    catalog: SharedCatalog,
    vault: Vault,
    checked: Cache<BlobId, ()>,
}

impl SharedFiles {
    pub fn new(catalog: SharedCatalog, store: Store) -> Self {
        let checked = Cache::builder().max_capacity(MOST_CHECKED).time_to_live(CHECK_LIFE).build();
        Self { vault: Vault { media: catalog.media(), store }, catalog, checked }
    }

    pub fn named(&self, project: ProjectId, content: Bytes) -> SharedFile {
        SharedFile { hash: self.catalog.hash(project, &content), content }
    }

    /// For whoever has cause to think that files are lost.
    pub fn check_again(&self) {
        self.checked.invalidate_all();
    }

    /// Each file is durable when this returns, and stays for as long as its user does. False if a user is gone.
    pub async fn keep(&self, uses: &[(User, &[SharedFile])]) -> Result<bool> {
        let hashes = |files: &[SharedFile]| files.iter().map(|file| file.hash.clone()).collect();
        let claims: Vec<_> =
            uses.iter().filter(|it| !it.1.is_empty()).map(|(user, files)| (*user, hashes(files))).collect();
        if claims.is_empty() {
            return Ok(true);
        }
        let Some(stored) = self.catalog.claim(&claims).await? else { return Ok(false) };
        let mut distinct = BTreeMap::new();
        for (user, files) in uses {
            distinct.extend(files.iter().map(|file| (&file.hash, (*user, file))));
        }
        let writes: Vec<_> = distinct
            .into_iter()
            .map(|(hash, (user, file))| self.keep_one(user, file, stored.get(hash).copied()))
            .collect();
        // Each write runs to its end, so that none is still under way when its blob is abandoned.
        let outcomes: Vec<_> = stream::iter(writes).buffer_unordered(AT_ONCE).collect().await;
        outcomes.into_iter().try_fold(true, |all, one| Ok(all & one?))
    }

    /// `None` if it is gone or damaged.
    pub async fn get(&self, hash: &KeyedHash) -> Result<Option<Bytes>> {
        let Some(blob) = self.catalog.blob_of(hash).await? else { return Ok(None) };
        let Some(compressed) = self.read(blob).await? else { return Ok(None) };
        Ok(compute_for_reader(move || zstd::decode_all(&*compressed)).await?.ok().map(Bytes::from))
    }

    async fn keep_one(&self, user: User, file: &SharedFile, stored: Option<BlobId>) -> Result<bool> {
        if let Some(blob) = stored {
            if self.checked.contains_key(&blob) {
                return Ok(true);
            }
            if self.read(blob).await?.is_some() {
                self.checked.insert(blob, ());
                return Ok(true);
            }
        }
        let content = file.content.clone();
        let compressed = compute(move || zstd::bulk::compress(&content, ZSTD_LEVEL).expect("it is in memory")).await?;
        let Some(blob) = self.catalog.begin_blob(user, FORMAT_VERSION).await? else { return Ok(false) };
        let mut writer = self.vault.writer_of(blob);
        writer.write(&compressed).await?;
        writer.finish().await?;
        fail_point("shared.file-written");
        if !self.catalog.commit(user, &file.hash, writer.blob(), stored).await? {
            return Ok(self.catalog.blob_of(&file.hash).await?.is_some_and(|now| Some(now) != stored));
        }
        writer.keep();
        Ok(true)
    }

    async fn read(&self, blob: BlobId) -> Result<Option<Bytes>> {
        match self.vault.get(blob, 0..usize::MAX).await {
            Err(Error::Damaged(_) | Error::Catalog(playhead_catalog::Error::Refused(Refusal::NotFound(_)))) => Ok(None),
            Err(Error::Store(error)) if error.is_not_found() => Ok(None),
            read => read.map(Some),
        }
    }
}
