//! Makes a recording of events that carry the time of day, in any order.

use playhead_model::{
    Coverage, EventType, Invalid, Json, Mode, Origin, Outline, Privacy, Recording, RecordingBuilder, RecordingId,
    Timestamp, limits::RecordingLimits,
};
use url::Url;

use crate::room::{Kept, Room};

const LIMITS: RecordingLimits = RecordingLimits::IMPORT;
/// For a file that names no http(s) page. The domain is reserved, and never resolves.
const UNKNOWN_PAGE: &str = "https://unknown.invalid/";
/// The end of the year 9999.
const LATEST_MS: f64 = 253_402_300_799_999.0;
/// What an event takes beside its text.
const EVENT_BYTES: usize = 128;

pub(crate) struct Timeline {
    events: Vec<(f64, EventType, Json)>,
    /// The events, and whatever else their reader keeps.
    pub(crate) kept: Kept,
}

impl Default for Timeline {
    fn default() -> Self {
        Self::within(Room::LARGEST)
    }
}

impl Timeline {
    pub(crate) fn within(room: Room) -> Self {
        Self { events: Vec::new(), kept: Kept::within(room) }
    }

    pub(crate) fn push(&mut self, epoch_ms: f64, kind: EventType, data: Json) -> Result<(), Invalid> {
        Invalid::unless(self.events.len() < LIMITS.events, "", || {
            format!("is past the limit of {} events", LIMITS.events)
        })?;
        Invalid::unless((0.0..=LATEST_MS).contains(&epoch_ms), "", || "has a time outside 1970 to 9999".into())?;
        self.kept.add(EVENT_BYTES + data.as_bytes().len())?;
        self.events.push((epoch_ms, kind, data));
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    /// The times of the first event and of the last.
    pub(crate) fn span(&self) -> Option<(f64, f64)> {
        let times = || self.events.iter().map(|event| event.0);
        times().reduce(f64::min).zip(times().reduce(f64::max))
    }

    /// The first of `pages` that is an http(s) URL becomes the recording's.
    pub(crate) fn finish<'a>(
        mut self,
        pages: impl IntoIterator<Item = &'a str>,
        coverage: Vec<Coverage>,
        environment: Json,
    ) -> Result<Recording, Invalid> {
        self.events.sort_by(|left, right| left.0.total_cmp(&right.0));
        let start = self.events.first().map_or(0.0, |first| first.0.floor());
        let duration_ms = self.events.last().map_or(0.0, |last| (last.0 - start).ceil());
        Invalid::unless(duration_ms <= f64::from(LIMITS.duration_ms), "", || {
            let (first, last) = (Timestamp(start as i64), Timestamp((start + duration_ms) as i64));
            format!("its events run from {first} to {last}, past the limit of {} hours", LIMITS.duration_ms / 3_600_000)
        })?;
        let mut builder = RecordingBuilder::new(self.kept.room.limits());
        for (seq, (epoch_ms, kind, data)) in self.events.into_iter().enumerate() {
            // To the microsecond: a difference of two large numbers has noise in its last digits.
            builder
                .push(seq as f64, ((epoch_ms - start) * 1000.0).round() / 1000.0, kind, data.into())
                .map_err(of_an_event)?;
        }
        let outline = Outline {
            started_at: Timestamp(start as i64).to_string(),
            duration_ms: duration_ms as u32,
            mode: Mode::Session,
            url: pages.into_iter().find_map(page_url).unwrap_or_else(|| UNKNOWN_PAGE.into()),
            privacy: Privacy { mask_text: false, mask_inputs: false, network_bodies: true },
            coverage,
            video: None,
            tags: Default::default(),
        };
        builder.finish(RecordingId::derived_from([0; 16]), outline, environment.into())
    }
}

/// Its place among the sorted events would not help to find it in the file.
fn of_an_event(invalid: Invalid) -> Invalid {
    Invalid { fault: invalid.fault, ..Invalid::value(format!("an event: {}", invalid.problem)) }
}

/// Of a URL that a recording may not have, because of its length or its password, the origin is kept.
fn page_url(url: &str) -> Option<String> {
    if Origin::of(url).is_ok() {
        return Some(url.into());
    }
    let parsed = Url::parse(url).ok().filter(|parsed| matches!(parsed.scheme(), "http" | "https"))?;
    Origin::of(&parsed.origin().ascii_serialization()).ok().map(|origin| format!("{origin}/"))
}

pub(crate) fn coverage(channel: EventType, status: &str, detail: &str) -> Coverage {
    let detail = (!detail.is_empty()).then(|| detail.into());
    Coverage { channel: channel.as_str().into(), status: status.into(), detail }
}
