//! A tab's page between two cuts. It is raw content, and so is stored only as a sealed file.

use playhead_consumer::Failure;
use playhead_formats::{
    compression::Compression,
    rrweb::{channels::page_named_by, lead_in::LeadIn},
};
use playhead_log::compress_segment;
use playhead_model::{
    Event, EventType, Json, Origin, json,
    json::Tape,
    rrweb::{self, META},
};
use serde::{Deserialize, Serialize};

const FORMAT_VERSION: u32 = 1;
const MOST_BYTES: usize = 2 * playhead_formats::rrweb::lead_in::MOST_BYTES;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Page {
    /// Where the latest navigation has led since the latest snapshot.
    pub(crate) url: Option<String>,
    pub(crate) lead_in: Option<LeadIn>,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    page: T,
}

impl Page {
    /// `events` start with this page's lead-in, if they need it. `None` if they change nothing.
    ///
    /// Another vendor's SDK names its pages only within the replay.
    pub(crate) fn after(&self, events: &[Event], is_of_a_vendor: bool) -> Option<Self> {
        let (mut url, mut tape) = (self.url.clone(), Tape::default());
        for event in events.iter().filter(|event| !rrweb::is_carried(&event.data)) {
            match event.kind {
                EventType::Replay if is_of_a_vendor && rrweb::type_of(&event.data) >= Some(META) => {
                    let named = page_named_by(event.data.read(&mut tape)).filter(|it| Origin::of(it).is_ok());
                    url = named.map(String::from).or(url);
                }
                EventType::Replay if rrweb::type_of(&event.data) == Some(META) => url = None,
                EventType::Activity => {
                    let activity = event.data.read(&mut tape);
                    let moves =
                        activity.get_str("action").is_some_and(|it| it == "navigation" || it == "document-start");
                    url =
                        activity.get_str("url").filter(|it| moves && Origin::of(it).is_ok()).map(String::from).or(url);
                }
                _ => {}
            }
        }
        let replay = || events.iter().filter(|event| event.kind == EventType::Replay).map(|event| &event.data);
        if replay().all(rrweb::is_carried) {
            return (url != self.url).then(|| Self { url, lead_in: self.lead_in.clone() });
        }
        Some(Self { url, lead_in: LeadIn::after(replay()) })
    }

    /// `None` for a page of which nothing is known.
    pub(crate) fn encode(&self) -> Option<Vec<u8>> {
        let stored = || Json::of(&Stored { version: FORMAT_VERSION, page: self });
        (self.url.is_some() || self.lead_in.is_some()).then(|| compress_segment(stored().as_bytes()))
    }

    pub(crate) fn decoded_bytes(stored: &[u8]) -> usize {
        Compression::Zstd.stated_size(stored).unwrap_or_default()
    }

    /// Call it on what has passed its authentication: only another version can have written what is unknown here.
    pub(crate) fn decode(stored: &[u8]) -> Result<Self, Failure> {
        let text = Compression::Zstd.decompress(stored, MOST_BYTES).map_err(|_| Failure::NewerVersion)?;
        let stored = json::parse::<Stored<Self>>(&text).ok().filter(|stored| stored.version == FORMAT_VERSION);
        stored.map(|stored| stored.page).ok_or(Failure::NewerVersion)
    }
}
