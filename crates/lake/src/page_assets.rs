//! Takes stylesheets, fonts and images out of replay events as they are stored, and puts them back as they are read.
//!
//! Each becomes a shared file, and leaves a reference in its place.

use std::{collections::BTreeSet, time::Duration};

use bytes::Bytes;
use moka::sync::Cache;
use playhead_formats::rrweb::assets::{self, Content};
use playhead_keys::KeyedHash;
use playhead_media::{SharedFile, SharedFiles};
use playhead_model::{Event, EventType, Json, ProjectId, limits::KIB};

use crate::{Error, Lake, Result};

/// Starts a reference, as JSON. The file's hash follows.
const REFERENCE: &str = "\"playhead-shared:";
/// A smaller one costs less in the pages of a Parquet file.
const SMALLEST_BYTES: usize = 4 * KIB;
/// Of one recording. Each costs a file and some rows, and any visitor can make them up.
const MOST_FILES: usize = 256;
const STYLES_REMEMBERED: u64 = 20_000;
const STYLE_MEMORY: Duration = Duration::from_hours(24);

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
            let hash = self.take(event.data.clone().into_bytes().slice(content.range.clone()), &content)?;
            Some((content.range, format!("{REFERENCE}{hash}\"")))
        };
        let changes: Vec<_> = assets::contents(&event.data).into_iter().filter_map(change).collect();
        let data = if changes.is_empty() { event.data.clone() } else { assets::with_values(&event.data, &changes) };
        Event { data, ..*event }
    }

    fn take(&mut self, text: Bytes, content: &Content) -> Option<KeyedHash> {
        // So every reference that is stored is the lake's own.
        let is_like_a_reference = reference_in(&text).is_some();
        if text.len() < SMALLEST_BYTES && !is_like_a_reference {
            return None;
        }
        if let Some(known) = self.files.iter().find(|file| file.content == text) {
            return Some(known.hash.clone());
        }
        if self.files.len() >= MOST_FILES && !is_like_a_reference {
            return None;
        }
        let file = self.shared.named(self.project, text);
        // A script may write another text on every page, so one is taken only once it repeats.
        if content.is_of_style_element
            && !is_like_a_reference
            && self.seen_styles.entry(file.hash.clone()).or_default().is_fresh()
        {
            return None;
        }
        self.files.push(file);
        self.files.last().map(|file| file.hash.clone())
    }
}

impl Lake {
    /// For the events of files that may have references.
    pub(crate) async fn put_assets_back(&self, events: &mut [Event]) -> Result<()> {
        let references = |data: &Json| {
            let named =
                |content: Content| Some((reference_in(&data.as_bytes()[content.range.clone()])?, content.range));
            assets::contents(data).into_iter().filter_map(named).collect::<Vec<_>>()
        };
        let replay = events.iter_mut().filter(|event| event.kind == EventType::Replay);
        let found = replay.map(|event| (references(&event.data), event));
        let found: Vec<_> = found.filter(|(references, _)| !references.is_empty()).collect();
        let hashes: BTreeSet<_> = found.iter().flat_map(|(references, _)| references).map(|it| it.0.clone()).collect();
        let hashes = Vec::from_iter(hashes);
        let texts: Vec<_> =
            self.shared.get_all(&hashes).await?.into_iter().collect::<Option<_>>().ok_or(Error::RowsMissing)?;
        for (references, event) in found {
            let text_of = |hash| &texts[hashes.partition_point(|it| *it < hash)];
            let changes: Vec<_> = references.into_iter().map(|(hash, range)| (range, text_of(hash))).collect();
            event.data = assets::with_values(&event.data, &changes);
        }
        Ok(())
    }
}

fn reference_in(value: &[u8]) -> Option<KeyedHash> {
    str::from_utf8(value.strip_prefix(REFERENCE.as_bytes())?.strip_suffix(b"\"")?).ok()?.parse().ok()
}
