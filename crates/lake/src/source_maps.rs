//! Finds the source maps for a recording's stacks, and maps again what was stored before they came.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::{Arc, Weak},
    time::Duration,
};

use moka::sync::Cache;
use playhead_catalog::{Among, Lookup, ReleaseFile, WantedMaps};
use playhead_insights::stacks::{RELEASE_TAG, Script, SourceMaps, Symbols};
use playhead_keys::KeyedHash;
use playhead_model::{Outline, Policy, ProjectId, limits::MIB};
use playhead_redact::Engine;
use playhead_runtime::{Budget, compute};
use tokio::sync::Mutex;

use crate::{Error, Lake, Result};

const CACHED_BYTES: u64 = 32 * MIB as u64;
const CACHED_LIFE: Duration = Duration::from_mins(10);
const RECORDINGS_PER_ROUND: usize = 500;

/// A map's file, and the version of the policy that its names have passed.
type Key = (KeyedHash, u32);

#[derive(Clone)]
pub(crate) struct CachedSymbols {
    recent: Cache<Key, Arc<Symbols>>,
    /// Also has those that are too large for the cache. Its lock lets one be loaded at a time.
    in_use: Arc<Mutex<HashMap<Key, Weak<Symbols>>>>,
}

pub(crate) fn cached_symbols() -> CachedSymbols {
    let weight = |_: &Key, symbols: &Arc<Symbols>| symbols.memory_bytes().try_into().unwrap_or(u32::MAX);
    let recent = Cache::builder().max_capacity(CACHED_BYTES).weigher(weight).time_to_idle(CACHED_LIFE).build();
    CachedSymbols { recent, in_use: Arc::default() }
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
        let files = self.releases.find(project, Among::All { preferred: None }, lookups.concat()).await?;
        let policy = self.projects.current_policy(project).await?;
        for (script, lookups) in scripts.into_iter().zip(lookups) {
            found.wanted.extend(lookups.iter().map(|it| (it.clone(), files.get(it).map(|file| file.hash.clone()))));
            let Some(ReleaseFile { hash, sources_hash, .. }) = lookups.iter().find_map(|it| files.get(it)) else {
                continue;
            };
            if let Some(symbols) = self.symbols(hash, &policy).await? {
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
    async fn symbols(&self, hash: &KeyedHash, policy: &Policy) -> Result<Option<Arc<Symbols>>> {
        let key = (hash.clone(), policy.version);
        if let Some(symbols) = self.symbols.recent.get(&key) {
            return Ok(Some(symbols));
        }
        let mut in_use = self.symbols.in_use.lock().await;
        if let Some(symbols) = in_use.get(&key).and_then(Weak::upgrade) {
            return Ok(Some(symbols));
        }
        let engine = Engine::of(policy).map_err(|cause| Error::Policy(cause.to_string()))?;
        let stored = self.shared.get(hash).await?;
        let Some(symbols) = compute(move || stored.and_then(|it| read(&it, &engine))).await?.map(Arc::new) else {
            tracing::warn!("cannot read a source map; upload its release again");
            return Ok(None);
        };
        in_use.retain(|_, symbols| symbols.strong_count() > 0);
        in_use.insert(key.clone(), Arc::downgrade(&symbols));
        self.symbols.recent.insert(key, symbols.clone());
        Ok(Some(symbols))
    }
}

/// The policy may be stricter than when the map came.
fn read(stored: &[u8], engine: &Engine) -> Option<Symbols> {
    let mut symbols = serde_json::from_slice::<Symbols>(stored).ok().filter(|it| it.version == Symbols::VERSION)?;
    engine.sanitize_names(symbols.names_mut()).ok().map(|()| symbols)
}
