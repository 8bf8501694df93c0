//! rrweb's events, plain or packed, in the layouts in which people save them, PostHog's and Sentry's too.

pub mod assets;
pub mod channels;
mod envelopes;
pub mod lead_in;
pub mod mirror;
pub mod words;

use bytes::Bytes;
use envelopes::Part;
use playhead_model::{
    Coverage, EventType, Invalid, Json, Recording,
    json::{Reader, Tape, Value},
    rrweb::{FULL_SNAPSHOT, INCREMENTAL, META, PLUGIN},
};
use serde_json::json;

use crate::{
    object::Object,
    packed::{Unpacker, part},
    room::Room,
    timeline::{Timeline, coverage},
};
pub(crate) use envelopes::{is_of_an_envelope, without_segment_header};

/// The years 2001 to 2286 in seconds. As milliseconds they are the spring of 1970.
const SECONDS_SINCE_1970: std::ops::Range<f64> = 1e9..1e10;
/// Of the environment.
const SOURCE: &str = "rrweb";
/// The sources of sessions that these SDKs record.
pub(crate) const POSTHOG: &str = "posthog-js";
pub(crate) const SENTRY: &str = "sentry";
/// The member of the environment that keeps what a file has beside its `events`.
const FILE_FIELDS: &str = "file";
/// What is kept of a page, beside its address.
const PAGE_BYTES: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Array,
    /// `{"events": [...]}`
    Object,
    /// An event a line.
    Lines,
}

#[derive(Default)]
struct Reading {
    timeline: Timeline,
    unpacker: Unpacker,
    tape: Tape,
    file_fields: Option<Json>,
    /// The time, address and viewport of each page.
    pages: Vec<(f64, String, serde_json::Value)>,
    first_snapshot_at: Option<f64>,
    first_change_at: Option<f64>,
    has_plugins: bool,
}

/// Takes any run of events and of their envelopes, as a file of appended batches has them.
pub(crate) fn read(text: &Bytes, room: Room) -> Result<Recording, Invalid> {
    let mut reader = Reader::new(text)?;
    let mut reading =
        Reading { timeline: Timeline::within(room), unpacker: Unpacker::within(room.limits()), ..Reading::default() };
    while reader.peek().is_some() {
        let start = reader.position();
        let outcome = envelopes::open(&mut reader, &mut |part| match part {
            Part::Event(event, tab) => reading.event(event, tab),
            Part::Fields(fields) => {
                reading.file_fields.get_or_insert(fields);
                Ok(())
            }
        });
        outcome.map_err(|invalid| on_line(invalid, &text[..start]))?;
    }
    reading.finish()
}

/// The events of a recording that [`read`] made, unpacked, since every player takes them so.
pub fn write(recording: &Recording, layout: Layout) -> String {
    let events: Vec<_> = recording
        .events
        .iter()
        .filter(|event| event.kind == EventType::Replay)
        .map(|event| event.data.as_str())
        .collect();
    let array = || format!("[{}]", events.join(","));
    match layout {
        Layout::Lines => events.join("\n"),
        Layout::Array => array(),
        Layout::Object => {
            let (mut object, mut tape) = (Object::default(), Tape::default());
            let fields = recording.environment.read(&mut tape).get(FILE_FIELDS);
            fields.into_iter().flat_map(Value::entries).for_each(|(key, it)| object.push(key.source(), it.source()));
            object.push("\"events\"", &array());
            object.finish().as_str().into()
        }
    }
}

/// With the `windowId` that its envelope gave it, and with a time of Sentry's in milliseconds. `None` if it is right.
fn mended(event: Value<'_>, tab: Option<&str>) -> Option<Json> {
    let is_sentrys =
        || event.get("data")?.get_str("tag").filter(|tag| ["performanceSpan", "breadcrumb"].contains(&&**tag));
    let seconds =
        event.get("timestamp")?.as_f64().filter(|time| SECONDS_SINCE_1970.contains(time) && is_sentrys().is_some());
    let tab = tab.filter(|_| event.get("windowId").is_none());
    if tab.is_none() && seconds.is_none() {
        return None;
    }
    let mut object = with_time(event, seconds.map(|seconds| (seconds * 1000.0).round()));
    tab.into_iter().for_each(|tab| object.push(r#""windowId""#, tab));
    Some(object.finish())
}

/// Without `milliseconds` it keeps its own.
pub(crate) fn with_time(event: Value<'_>, milliseconds: Option<f64>) -> Object {
    let mut object = Object::default();
    for (key, value) in event.entries() {
        match milliseconds.filter(|_| key.is_text("timestamp")) {
            Some(time) => object.push(key.source(), &time.to_string()),
            None => object.push(key.source(), value.source()),
        }
    }
    object
}

fn on_line(invalid: Invalid, before: &[u8]) -> Invalid {
    match before.iter().filter(|byte| **byte == b'\n').count() {
        0 => invalid,
        earlier => {
            Invalid { problem: format!("{} (in the value from line {})", invalid.problem, earlier + 1), ..invalid }
        }
    }
}

impl Reading {
    fn event(&mut self, event: Json, tab: Option<&str>) -> Result<(), Invalid> {
        let mut event = self.unpacker.unpack(&event)?.unwrap_or(event);
        // Some stores keep each event as a string of JSON, which rrweb's own `unpack` takes too.
        if event.as_bytes().starts_with(b"\"{") {
            let text = event.read(&mut self.tape).as_str().unwrap_or_default().into_owned();
            event = part(text)?;
        }
        if let Some(mended) = mended(event.read(&mut self.tape), tab) {
            event = mended;
        }
        let root = event.read(&mut self.tape);
        let kind = root.get("type").and_then(Value::as_i64);
        let kind =
            kind.ok_or_else(|| Invalid::value("unknown format: an rrweb event is an object with a numeric `type`"))?;
        let time = root.get("timestamp").and_then(Value::as_f64);
        let time = time.ok_or_else(|| Invalid::value("must be a number").within("timestamp"))?;
        Invalid::unless(!SECONDS_SINCE_1970.contains(&time), "timestamp", || {
            "is in seconds; rrweb counts milliseconds".into()
        })?;
        let earliest = |known: Option<f64>| Some(known.map_or(time, |known| known.min(time)));
        match (kind, root.get("data")) {
            (META, Some(page)) => {
                let side = |name| page.get(name).and_then(Value::as_i64);
                let viewport =
                    side("width").zip(side("height")).map(|(width, height)| json!({"width": width, "height": height}));
                let address = page.get_str("href").unwrap_or_default();
                self.timeline.kept.add(PAGE_BYTES + address.len())?;
                self.pages.push((time, address.into(), viewport.into()));
            }
            (FULL_SNAPSHOT, _) => self.first_snapshot_at = earliest(self.first_snapshot_at),
            (INCREMENTAL, _) => self.first_change_at = earliest(self.first_change_at),
            (PLUGIN, _) => self.has_plugins = true,
            _ => {}
        }
        self.timeline.push(time, EventType::Replay, event)
    }

    fn finish(mut self) -> Result<Recording, Invalid> {
        Invalid::unless(!self.timeline.is_empty(), "", || "the file holds no events".into())?;
        self.pages.sort_by(|left, right| left.0.total_cmp(&right.0));
        let mut environment =
            Object::default().with("source", SOURCE).with("viewport", self.pages.first().map(|page| &page.2));
        if let Some(fields) = &self.file_fields {
            environment = environment.with(FILE_FIELDS, fields);
        }
        let coverage = self.coverage();
        self.timeline.finish(self.pages.iter().map(|page| page.1.as_str()), coverage, environment.finish())
    }

    fn coverage(&self) -> Vec<Coverage> {
        let (status, detail) = match (self.first_snapshot_at, self.first_change_at) {
            (None, _) => ("unavailable", "The file has no full snapshot, so it cannot be played."),
            (Some(snapshot), Some(change)) if change < snapshot => {
                ("partial", "Changes come before the first snapshot.")
            }
            _ => ("partial", "An rrweb file does not say what its recorder left out."),
        };
        let lack = match self.has_plugins {
            true => "An rrweb file has no such channel. What its plug-ins recorded is among the replay events.",
            false => "An rrweb file has no such channel.",
        };
        let of_channel = |channel: &EventType| match channel {
            EventType::Replay => coverage(*channel, status, detail),
            _ => coverage(*channel, "unavailable", lack),
        };
        EventType::CAPTURED.iter().map(of_channel).collect()
    }
}
