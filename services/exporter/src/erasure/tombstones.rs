//! Each erasure also stands on the object store, where a restore of the catalog does not reach.

use std::collections::HashSet;

use playhead_catalog::Tombstone;
use playhead_model::{Json, Projects, json};
use playhead_store::Store;
use serde::{Deserialize, Serialize};

use super::Eraser;

/// Of the object store.
pub const FOLDER: &str = "_tombstones";
const FORMAT_VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Catalog(#[from] playhead_catalog::Error),
    #[error(transparent)]
    Store(#[from] playhead_store::Error),
    #[error("{0} on the object store is damaged, or from a newer version of Playhead")]
    Unreadable(String),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    schema_version: u32,
    #[serde(flatten)]
    tombstone: Tombstone,
}

fn path_of(id: impl std::fmt::Display) -> String {
    format!("{FOLDER}/{id}.json")
}

pub(super) async fn keep(store: &Store, tombstone: &Tombstone) -> playhead_store::Result<()> {
    if store.size(&path_of(tombstone.id)).await?.is_some() {
        return Ok(());
    }
    let stored = Stored { schema_version: FORMAT_VERSION, tombstone: tombstone.clone() };
    store.put(&path_of(tombstone.id), Json::of(&stored).into_bytes()).await
}

impl Eraser {
    /// Repeats each erasure that the catalog does not know, and gives their number. Call it before serving.
    pub async fn apply_tombstones(&self) -> Result<usize, Error> {
        let known: HashSet<_> =
            self.erasures.ids(&Projects::All, 0, usize::MAX).await?.into_iter().map(path_of).collect();
        let listed = self.vault.store.list(FOLDER).await?.into_iter().map(|(path, _)| path);
        let mut unknown: Vec<_> = listed.filter(|path| path.ends_with(".json") && !known.contains(path)).collect();
        // Ids sort by time.
        unknown.sort();
        for path in &unknown {
            let stored = json::parse::<Stored>(&self.vault.store.get(path).await?).ok();
            let stored = stored
                .filter(|it| it.schema_version <= FORMAT_VERSION)
                .ok_or_else(|| Error::Unreadable(path.clone()))?;
            self.erasures.erase_again(&stored.tombstone).await?;
        }
        Ok(unknown.len())
    }
}
