//! The activity, console and network events that a replay has inside it, if it was imported or another vendor's SDK
//! sent it.
//!
//! They are derived after redaction, so a click's label is the page's sanitized text. The replay itself stays whole.

mod actions;
mod plugins;
mod sentry;

use std::{borrow::Cow, collections::HashMap};

use playhead_model::{
    Event, EventType, Json, Recording,
    json::{Tape, Value},
    limits::RecordingLimits,
    rrweb::{INCREMENTAL, META, PLUGIN, is_carried},
    start_of,
};
use serde_json::json;
use url::{ParseError, Url};

use super::{POSTHOG, SENTRY, SOURCE, mirror::Tabs};
use crate::{object::Object, timeline::coverage};

const CUSTOM: i64 = 5;
/// The member of the environment that says that this has been done.
const IS_DERIVED: &str = "hasDerivedChannels";
/// Of a page's address, which each later event copies.
const LONGEST_PAGE: usize = 4096;

#[derive(Default)]
struct Derived {
    /// With their times since the recording's start.
    events: Vec<(f64, EventType, Json)>,
    /// In milliseconds since 1970.
    start: f64,
    /// Of the replay event that is being read, as are the next two.
    at_ms: f64,
    tab: String,
    page: String,
    pages: HashMap<String, String>,
    requests: Vec<Request>,
    /// A plug-in may report a request twice, by its address and start.
    places: HashMap<String, usize>,
    /// How many pages have begun.
    loads: usize,
    is_of_sentry: bool,
    lacks_targets: bool,
}

/// The values are JSON.
#[derive(Default)]
struct Request {
    start_ms: f64,
    duration_ms: Option<f64>,
    url: String,
    method: Option<Json>,
    resource_type: Option<String>,
    status: Option<i64>,
    has_failed: bool,
    bytes: Option<i64>,
    /// The request's, and then the response's.
    headers: [Option<Json>; 2],
    bodies: [Option<String>; 2],
}

/// Does nothing to any other recording, or a second time.
pub fn derive(recording: &mut Recording) {
    let mut tape = Tape::default();
    let is_replay = |event: &&Event| event.kind == EventType::Replay;
    let environment = recording.environment.read(&mut tape);
    let (is_imported, is_due) = match environment.get_str("source").as_deref() {
        Some(SOURCE) => (true, recording.events.iter().all(|event| is_replay(&event))),
        // Its errors come beside the replay, so its other events do not tell.
        Some(POSTHOG | SENTRY) if environment.get(IS_DERIVED).is_none() => {
            let mut marked = Object::default();
            environment.entries().for_each(|(key, value)| marked.push(key.source(), value.source()));
            recording.environment = marked.with(IS_DERIVED, true).finish();
            (false, true)
        }
        _ => return,
    };
    let Some(start) = recording.outline.start().ok().filter(|_| is_due) else { return };
    let (mut derived, mut tabs) = (Derived { start: start.0 as f64, ..Derived::default() }, Tabs::default());
    for event in recording.events.iter().filter(is_replay) {
        let replay = event.data.read(&mut tape);
        let (mirror, Some(data)) = (tabs.apply(replay), replay.get("data")) else { continue };
        (derived.at_ms, derived.tab) = (event.at_ms, replay.get("windowId").map_or("", Value::source).into());
        derived.page = derived.pages.get(&derived.tab).unwrap_or(&recording.outline.url).clone();
        match (replay.get_i64("type"), data.get("payload")) {
            _ if is_carried(&event.data) => {}
            (Some(META), _) => {
                derived.loads += 1;
                derived.navigation(data.get_str("href").as_deref());
            }
            (Some(INCREMENTAL), _) => derived.action(data, mirror),
            (Some(PLUGIN), Some(payload)) => derived.plugin(&data.get_str("plugin").unwrap_or_default(), payload),
            (Some(CUSTOM), Some(payload)) => match &*data.get_str("tag").unwrap_or_default() {
                "$pageview" | "$url_changed" => derived.navigation(page_named_by(replay).as_deref()),
                "breadcrumb" => derived.breadcrumb(payload),
                "performanceSpan" => derived.span(payload),
                _ => {}
            },
            _ => {}
        }
    }
    derived.add_to(recording, is_imported);
}

/// The address to which this rrweb event says that its tab has come.
pub fn page_named_by(event: Value<'_>) -> Option<Cow<'_, str>> {
    let data = event.get("data")?;
    match (event.get_i64("type")?, data.get_str("tag").as_deref(), data.get("payload")) {
        (META, ..) => data.get_str("href"),
        (CUSTOM, Some("$pageview" | "$url_changed"), Some(payload)) => payload.get_str("href"),
        (CUSTOM, Some("performanceSpan"), Some(span)) if span.get("op")?.is_text("navigation.push") => {
            span.get_str("description")
        }
        _ => None,
    }
}

impl Derived {
    fn push(&mut self, kind: EventType, data: Json) {
        self.events.push((self.at_ms, kind, data));
    }

    /// A recorder names its page again with each snapshot, and the first page is the recording's own.
    fn navigation(&mut self, url: Option<&str>) {
        let Some(url) = url.filter(|url| url.contains("://")).map(|url| start_of(url, LONGEST_PAGE)) else { return };
        self.pages.insert(self.tab.clone(), url.into());
        if url != self.page {
            self.push(EventType::Activity, Json::of(&json!({"action": "navigation", "url": url})));
        }
    }

    fn request(&mut self, mut request: Request, identity: String) {
        if Url::parse(&request.url) == Err(ParseError::RelativeUrlWithoutBase)
            && let Ok(whole) = Url::parse(&self.page).and_then(|page| page.join(&request.url))
        {
            request.url = whole.into();
        }
        match *self.places.entry(format!("{} {identity} {}", self.tab, request.url)).or_insert(self.requests.len()) {
            place if place == self.requests.len() => self.requests.push(request),
            place => self.requests[place] = request,
        }
    }

    /// A session has stated its coverage already.
    fn add_to(mut self, recording: &mut Recording, is_imported: bool) {
        for (index, request) in std::mem::take(&mut self.requests).into_iter().enumerate() {
            self.events.extend(request.phases(index + 1).map(|(at_ms, data)| (at_ms, EventType::Network, data)));
        }
        let (limits, all) = (RecordingLimits::IMPORT, self.events.len());
        let mut bytes = recording.payload_bytes();
        self.events.truncate(limits.events.saturating_sub(recording.events.len()));
        self.events.retain(|(_, _, data)| {
            bytes += data.as_bytes().len();
            bytes <= limits.bytes
        });
        for entry in &mut recording.outline.coverage {
            let channel = entry.channel.to_str().parse().ok();
            let Some(channel) = channel.filter(|it| self.events.iter().any(|(_, kind, _)| kind == it)) else {
                continue;
            };
            let detail = match channel {
                _ if self.events.len() < all => "The replay has more than a recording may hold.",
                _ if !is_imported => continue,
                EventType::Activity if self.lacks_targets => "A page was too large to name what was clicked in it.",
                EventType::Activity => "Clicks, inputs and pages, as the replay shows them.",
                EventType::Console if self.is_of_sentry => "Sentry keeps uncaught errors apart from its replays.",
                _ => "What the recorder was set to report.",
            };
            *entry = coverage(channel, "partial", detail);
        }
        let end = f64::from(recording.outline.duration_ms);
        let as_event = |(at_ms, kind, data): (f64, _, _)| Event {
            seq: 0,
            at_ms: ((at_ms * 1000.0).round() / 1000.0).clamp(0.0, end),
            kind,
            data,
        };
        recording.events.extend(self.events.into_iter().map(as_event));
        recording.events.sort_by(|left, right| left.at_ms.total_cmp(&right.at_ms));
        recording.events.iter_mut().zip(0..).for_each(|(event, seq)| event.seq = seq);
    }
}

impl Request {
    /// As the extension would have recorded them.
    fn phases(self, id: usize) -> impl Iterator<Item = (f64, Json)> {
        let phase =
            |name| Object::default().with("phase", name).with("requestId", id.to_string()).with("url", &self.url);
        let end = self.start_ms + self.duration_ms.unwrap_or_default().max(0.0);
        let request = phase("request").with("method", &self.method).with("resourceType", &self.resource_type);
        let request = request.with("requestHeaders", &self.headers[0]).with("requestBody", &self.bodies[0]);
        let response =
            self.status.map(|it| phase("response").with("status", it).with("responseHeaders", &self.headers[1]));
        let last = phase(if self.has_failed { "failed" } else { "finished" }).with("status", self.status);
        let last = last.with("durationMs", self.duration_ms).with("encodedDataLength", self.bytes);
        let last = last.with("responseBody", &self.bodies[1]);
        let phases = [Some((self.start_ms, request)), response.map(|it| (end, it)), Some((end, last))];
        phases.into_iter().flatten().map(|(at_ms, object)| (at_ms, object.finish()))
    }
}

fn copied(value: Option<Value<'_>>) -> Option<Json> {
    value.map(|value| Json::from_stored(value.source().to_owned().into()))
}

/// Sentry has parsed a body that was JSON.
fn body(value: Option<Value<'_>>) -> Option<String> {
    let value = value.filter(|it| !matches!(it.source(), "null" | "\"\""))?;
    Some(value.as_str().unwrap_or(value.source().into()).into())
}

/// As Chrome names them.
fn resource_type(initiator: &str) -> Option<String> {
    let name = match initiator {
        "fetch" => "Fetch",
        "xhr" | "xmlhttprequest" => "XHR",
        "navigation" | "iframe" => "Document",
        "script" => "Script",
        "img" | "image" => "Image",
        _ => return None,
    };
    Some(name.into())
}

#[cfg(test)]
mod tests;
