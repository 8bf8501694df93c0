//! Turns what PostHog's and Sentry's SDKs send into segments.
//!
//! Their replay events stay as they are. Clicks, console and network are derived from them after redaction.

mod errors;
pub mod posthog;
pub mod sentry;

use playhead_model::{
    Coverage, EventType, Invalid, Json, Origin, Tags, Timestamp,
    json::{Kind, Tape, Value, has_more_nodes},
    limits::RecordingLimits,
    start_of,
};
use serde::Serialize;

use crate::{object::Object, timeline::coverage};

/// As many as a snapshot may have.
const MOST_NODES: usize = 500_000;
const MOST_SEGMENTS: usize = 200;
const LONGEST_NAME: usize = 500;

/// What one request comes to.
#[derive(Default)]
pub struct Translation {
    pub segments: Vec<Translated>,
    /// How many of its items are of kinds that are not stored.
    pub not_kept: u64,
}

pub struct Translated {
    /// As Playhead's own SDK would send it.
    pub json: Json,
    pub placing: Placing,
}

/// These SDKs do not number a tab's segments, so the server goes by their times.
#[derive(Clone, Copy)]
pub struct Placing {
    /// By the client's clock. It is the same in each retry.
    pub order: Timestamp,
    /// Whether its subject is a device, whose visitor has not signed in.
    pub is_anonymous: bool,
}

/// What the request says beside its body.
pub struct Sender {
    pub origin: Option<String>,
    pub user_agent: Option<String>,
    /// From the address, or else the server's time.
    pub sent_at: Timestamp,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Draft {
    session_id: String,
    tab_id: String,
    index: u32,
    page_load: Option<i64>,
    url: String,
    sent_at: i64,
    subject_id: Option<String>,
    tags: Tags,
    environment: Json,
    coverage: Vec<Coverage>,
    events: Vec<Timed>,
}

#[derive(Serialize)]
struct Timed {
    timestamp: f64,
    #[serde(rename = "type")]
    kind: EventType,
    data: Json,
}

impl Translation {
    fn add(&mut self, draft: &Draft, placing: Placing) -> Result<(), Invalid> {
        Invalid::check_count("the replays and errors of one request", self.segments.len() + 1, MOST_SEGMENTS)?;
        self.segments.push(Translated { json: Json::of(draft), placing });
        Ok(())
    }
}

impl Sender {
    /// The first of `pages` that is an address, or else the site.
    fn url(&self, pages: impl IntoIterator<Item = String>) -> Result<String, Invalid> {
        let site = self.origin.iter().map(|origin| format!("{origin}/"));
        let url = pages.into_iter().chain(site).find(|url| Origin::of(url).is_ok());
        url.ok_or_else(|| Invalid::value("names no page, and the request has no Origin header"))
    }

    fn environment(&self, source: &str, version: Option<String>) -> Json {
        let user_agent = self.user_agent.as_deref().map(|it| start_of(it, LONGEST_NAME));
        let version = version.as_deref().map(|it| start_of(it, LONGEST_NAME));
        Object::default().with("source", source).with("sdkVersion", version).with("userAgent", user_agent).finish()
    }
}

/// `detail` gives each channel's status and why.
fn coverage_of(detail: impl Fn(EventType) -> (&'static str, &'static str)) -> Vec<Coverage> {
    EventType::CAPTURED.iter().map(|channel| coverage(*channel, detail(*channel).0, detail(*channel).1)).collect()
}

/// Refuses what would take many times its size on the tape.
fn read<'a>(json: &'a Json, tape: &'a mut Tape) -> Result<Value<'a>, Invalid> {
    Invalid::unless(!has_more_nodes(json.as_bytes(), MOST_NODES), "", || format!("has over {MOST_NODES} values"))?;
    Ok(json.read(tape))
}

fn check_event_count(earlier: usize) -> Result<(), Invalid> {
    Invalid::check_count("", earlier + 1, RecordingLimits::UPLOAD.events)
}

/// Apps give ids as numbers too.
fn id_of(value: Value<'_>) -> Option<String> {
    let id = if value.kind() == Kind::Number { value.source().into() } else { value.as_str()? };
    (!id.is_empty()).then(|| id.into())
}

fn time_of(event: Value<'_>) -> Result<f64, Invalid> {
    let time = event.get("timestamp").and_then(Value::as_f64);
    time.ok_or_else(|| Invalid::value("an rrweb event is an object with a numeric `timestamp`"))
}

#[cfg(test)]
mod tests;
