//! Takes stylesheets, fonts and images out of replay events as they are stored, and puts them back as they are read.
//!
//! Each becomes a shared file, and leaves a reference in its place.

use std::{collections::BTreeSet, ops::Range, time::Duration};

use bytes::Bytes;
use futures::{StreamExt, TryStreamExt, stream};
use moka::sync::Cache;
use playhead_formats::rrweb::assets::{self, Content};
use playhead_keys::KeyedHash;
use playhead_media::{SharedFile, SharedFiles};
use playhead_model::{Event, EventType, Json, ProjectId, limits::KIB};

use crate::{Error, Lake, Result};

/// Starts a reference, as JSON. The file's hash follows.
const REFERENCE: &str = "\"playhead-shared:";
/// Starts a text that came with the start of a reference. So every reference that is stored is the lake's own.
const ESCAPED: &str = "\"playhead-shared::";
/// A smaller one costs less in the pages of a Parquet file.
const SMALLEST_BYTES: usize = 4 * KIB;
/// Of one recording. Each costs a file and some rows, and any visitor can make them up.
const MOST_FILES: usize = 256;
const STYLES_REMEMBERED: u64 = 20_000;
const STYLE_MEMORY: Duration = Duration::from_hours(24);
const READS_AT_ONCE: usize = 8;

/// The texts of `<style>` elements that this process has met.
pub(crate) type SeenStyles = Cache<KeyedHash, ()>;

pub(crate) fn seen_styles() -> SeenStyles {
    Cache::builder().max_capacity(STYLES_REMEMBERED).time_to_idle(STYLE_MEMORY).build()
}

/// Those of one recording.
pub(crate) struct Extraction<'a> {
    pub(crate) project: ProjectId,
    pub(crate) shared: &'a SharedFiles,
    pub(crate) seen_styles: &'a SeenStyles,
    pub(crate) files: Vec<SharedFile>,
}

impl Extraction<'_> {
    /// The event as it is to be stored.
    pub(crate) fn take_from(&mut self, event: &Event) -> Event {
        let change = |content: Content| {
            let (text, start) = (event.data.clone().into_bytes().slice(content.range.clone()), content.range.start);
            if text.starts_with(REFERENCE.as_bytes()) {
                return Some((start..start + REFERENCE.len(), ESCAPED.into()));
            }
            self.take(text, &content).map(|hash| (content.range, format!("{REFERENCE}{hash}\"")))
        };
        let changes: Vec<_> = assets::contents(&event.data).into_iter().filter_map(change).collect();
        let data = if changes.is_empty() { event.data.clone() } else { assets::with_values(&event.data, &changes) };
        Event { data, ..*event }
    }

    fn take(&mut self, text: Bytes, content: &Content) -> Option<KeyedHash> {
        if text.len() < SMALLEST_BYTES {
            return None;
        }
        if let Some(known) = self.files.iter().find(|file| file.content == text) {
            return Some(known.hash.clone());
        }
        if self.files.len() >= MOST_FILES {
            return None;
        }
        let file = self.shared.named(self.project, text);
        // A script may write another text on every page, so one is taken only once it repeats.
        if content.is_of_style_element && self.seen_styles.entry(file.hash.clone()).or_default().is_fresh() {
            return None;
        }
        self.files.push(file);
        self.files.last().map(|file| file.hash.clone())
    }
}

impl Lake {
    /// For the events of files that may have references.
    pub(crate) async fn put_assets_back(&self, events: &mut [Event]) -> Result<()> {
        let replay = events.iter_mut().filter(|event| event.kind == EventType::Replay);
        let found = replay.map(|event| (changes_in(&event.data), event));
        let found: Vec<_> = found.filter(|(changes, _)| !changes.is_empty()).collect();
        let hashes = found.iter().flat_map(|(changes, _)| changes).filter_map(|(_, hash)| hash.clone());
        let hashes = Vec::from_iter(hashes.collect::<BTreeSet<_>>());
        let reads: Vec<_> = hashes.iter().map(|hash| self.recent_file(hash)).collect();
        let texts: Vec<_> = stream::iter(reads).buffered(READS_AT_ONCE).try_collect().await?;
        let text_of = |hash: Option<KeyedHash>| {
            hash.map_or(REFERENCE.as_bytes(), |hash| &texts[hashes.partition_point(|it| *it < hash)][..])
        };
        for (changes, event) in found {
            let changes: Vec<_> = changes.into_iter().map(|(range, hash)| (range, text_of(hash))).collect();
            event.data = assets::with_values(&event.data, &changes);
        }
        Ok(())
    }

    async fn recent_file(&self, hash: &KeyedHash) -> Result<Bytes> {
        if let Some(content) = self.recent_files.get(hash) {
            return Ok(content);
        }
        let content = self.shared.get(hash).await?.ok_or(Error::RowsMissing)?;
        self.recent_files.insert(hash.clone(), content.clone());
        Ok(content)
    }
}

/// What storing has changed in an event: each reference with its hash, and each escape without one.
fn changes_in(data: &Json) -> Vec<(Range<usize>, Option<KeyedHash>)> {
    let change = |Content { range, .. }| {
        let value = &data.as_bytes()[range.clone()];
        if value.starts_with(ESCAPED.as_bytes()) {
            return Some((range.start..range.start + ESCAPED.len(), None));
        }
        let hash = str::from_utf8(value.strip_prefix(REFERENCE.as_bytes())?.strip_suffix(b"\"")?).ok()?;
        Some((range, Some(hash.parse().ok()?)))
    };
    assets::contents(data).into_iter().filter_map(change).collect()
}
