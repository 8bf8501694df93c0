//! Finds the source maps for a recording's stacks, and maps again what was stored before they came.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use moka::sync::Cache;
use playhead_catalog::{Lookup, ReleaseFile, WantedMaps};
use playhead_insights::stacks::{RELEASE_TAG, Script, SourceMaps, Symbols};
use playhead_keys::KeyedHash;
use playhead_model::{Outline, ProjectId, limits::MIB};
use playhead_runtime::Budget;

use crate::{Lake, Result, decode::decode_apart_if};

const CACHED_BYTES: u64 = 32 * MIB as u64;
const CACHED_LIFE: Duration = Duration::from_mins(10);
const RECORDINGS_PER_ROUND: usize = 500;

pub(crate) type CachedSymbols = Cache<KeyedHash, Arc<Symbols>>;

pub(crate) fn cached_symbols() -> CachedSymbols {
    let weight = |_: &KeyedHash, symbols: &Arc<Symbols>| symbols.memory_bytes().try_into().unwrap_or(u32::MAX);
    Cache::builder().max_capacity(CACHED_BYTES).weigher(weight).time_to_idle(CACHED_LIFE).build()
}

#[derive(Default)]
pub struct FoundMaps {
    pub maps: SourceMaps,
    /// The shared file with each map's source files.
    pub sources: BTreeMap<Script, KeyedHash>,
    pub(crate) wanted: WantedMaps,
}

impl Lake {
    /// A script's debug id decides, and else its address within the recording's release.
    pub async fn source_maps(&self, project: ProjectId, of: &Outline, scripts: BTreeSet<Script>) -> Result<FoundMaps> {
        let release = of.tags.0.get(RELEASE_TAG);
        let lookups_of = |Script { url, debug_id }: &Script| -> Vec<_> {
            let by_address = release.map(|release| Lookup::Script { release, url });
            debug_id
                .as_deref()
                .map(Lookup::DebugId)
                .into_iter()
                .chain(by_address)
                .map(|it| self.releases.lookup(project, it))
                .collect()
        };
        let lookups: Vec<_> = scripts.iter().map(lookups_of).collect();
        let mut found = FoundMaps::default();
        if lookups.iter().all(Vec::is_empty) {
            return Ok(found);
        }
        let files = self.releases.find(project, None, lookups.concat()).await?;
        for (script, lookups) in scripts.into_iter().zip(lookups) {
            found.wanted.extend(lookups.iter().map(|it| (it.clone(), files.get(it).map(|file| file.hash.clone()))));
            let Some(ReleaseFile { hash, sources_hash, .. }) = lookups.iter().find_map(|it| files.get(it)) else {
                continue;
            };
            if let Some(symbols) = self.symbols(hash).await? {
                found.sources.extend(sources_hash.clone().map(|hash| (script.clone(), hash)));
                found.maps.insert(script, symbols);
            }
        }
        Ok(found)
    }

    /// Derives some recordings' rows again, with the source maps that have come since.
    pub async fn apply_new_maps(&self, memory: &Budget) -> Result<()> {
        let rows = self.releases.recordings_to_map(RECORDINGS_PER_ROUND).await?;
        for (recording, error) in self.rebuild_from_lake(rows, memory).await? {
            tracing::warn!(%recording, %error, "cannot map a recording's stacks; see `playhead reindex`");
            self.releases.give_up_mapping(recording).await?;
        }
        Ok(self.releases.settle_maps().await?)
    }

    /// `None` if its file is gone or damaged, or of a later version. The stack then stays as the browser gave it.
    async fn symbols(&self, hash: &KeyedHash) -> Result<Option<Arc<Symbols>>> {
        if let Some(symbols) = self.symbols.get(hash) {
            return Ok(Some(symbols));
        }
        let stored = self.shared.get(hash).await?;
        let symbols =
            decode_apart_if(true, move || Ok(stored.and_then(|it| serde_json::from_slice::<Symbols>(&it).ok())))
                .await?;
        let symbols = symbols.filter(|symbols| symbols.version == Symbols::VERSION).map(Arc::new);
        match &symbols {
            Some(symbols) => self.symbols.insert(hash.clone(), symbols.clone()),
            None => tracing::warn!("cannot read a source map; upload its release again"),
        }
        Ok(symbols)
    }
}
