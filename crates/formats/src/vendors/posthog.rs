//! The requests of posthog-js, and the settings that it asks for.

use base64::{Engine, prelude::BASE64_STANDARD};
use bytes::Bytes;
use playhead_model::{
    EventType, Invalid, Json, Tags, Timestamp,
    json::{self, Reader, Tape, Value},
    rrweb::{FULL_SNAPSHOT, META},
    session::PageSettings,
};
use serde::Deserialize;
use serde_json::json;

use super::{Draft, Placing, Sender, Timed, Translation, check_event_count, coverage_of, errors, id_of, read, time_of};
use crate::rrweb::POSTHOG;

/// Of an event beside the replay, which is kept only while the session is recorded.
const RECORDING: [&str; 2] = ["active", "sampled"];

#[derive(Deserialize)]
struct Event {
    event: Option<Json>,
    /// These are of a request for flags, or of a whole batch.
    token: Option<String>,
    api_key: Option<String>,
    batch: Option<Json>,
    #[serde(default)]
    properties: Properties,
    timestamp: Option<Timestamp>,
    /// How long before the request it happened, in milliseconds.
    offset: Option<u32>,
    sent_at: Option<Timestamp>,
}

#[derive(Default, Deserialize)]
struct Properties {
    token: Option<String>,
    distinct_id: Option<Json>,
    #[serde(rename = "$is_identified")]
    is_identified: Option<bool>,
    #[serde(rename = "$session_id")]
    session_id: Option<String>,
    #[serde(rename = "$window_id")]
    window_id: Option<String>,
    #[serde(rename = "$lib_version")]
    version: Option<String>,
    #[serde(rename = "$recording_status")]
    recording_status: Option<String>,
    #[serde(rename = "$snapshot_data")]
    replay: Option<Json>,
    #[serde(rename = "$exception_list")]
    exceptions: Option<Json>,
}

/// The SDK then puts the key into the address of each request, where it can be checked before the body is read.
pub fn config(settings: &PageSettings, key: &str) -> Json {
    let key: String = url::form_urlencoded::byte_serialize(key.as_bytes()).collect();
    let joined = |selectors: &[String]| (!selectors.is_empty()).then(|| selectors.join(","));
    // A page that has consent starts the recording whatever the rate.
    let rate = if settings.require_consent { 0.0 } else { settings.sample_rate };
    let recording = json!({
        "endpoint": format!("/s/?key={key}"),
        "sampleRate": (rate < 1.0).then(|| rate.to_string()),
        "consoleLogRecordingEnabled": true,
        "networkPayloadCapture": {"recordHeaders": settings.network_bodies, "recordBody": settings.network_bodies},
        "masking": {
            "maskAllInputs": settings.mask_inputs,
            "maskTextSelector": if settings.mask_text { Some("*".into()) } else { joined(&settings.mask_selectors) },
            "blockSelector": joined(&settings.block_selectors),
        },
    });
    Json::of(&json!({
        "sessionRecording": if settings.enabled { recording } else { false.into() },
        "capturePerformance": {"network_timing": true, "web_vitals": false},
        "analytics": {"endpoint": format!("/e/?key={key}")},
        "supportedCompression": ["gzip-js"],
        "autocapture_opt_out": true,
        "hasFeatureFlags": false,
        "flags": {},
    }))
}

/// The project's token, as the body names it.
pub fn token_in(body: &Bytes) -> Result<Option<String>, Invalid> {
    let mut token = None;
    each_event(&as_json(body)?, &mut |event| {
        token = token.take().or(event.token).or(event.api_key).or(event.properties.token);
        Ok(())
    })?;
    Ok(token)
}

pub fn translate(body: &Bytes, sender: &Sender) -> Result<Translation, Invalid> {
    let mut translation = Translation::default();
    let mut take = |event: Event, sent_at| match event.into_draft(sender, sent_at)? {
        Some((draft, placing)) => translation.add(&draft, placing),
        None => {
            translation.not_kept += 1;
            Ok(())
        }
    };
    each_event(&as_json(body)?, &mut |mut event| match event.batch.take() {
        Some(batch) => each_event(&batch.into_bytes(), &mut |one| take(one, event.sent_at.unwrap_or(sender.sent_at))),
        None => take(event, sender.sent_at),
    })?;
    Ok(translation)
}

/// Until it has its settings, and in a beacon, the SDK sends base64, by itself or as the form field `data`.
fn as_json(body: &Bytes) -> Result<Bytes, Invalid> {
    if matches!(body.trim_ascii_start().first(), Some(b'{' | b'[')) {
        return Ok(body.clone());
    }
    let field = body.starts_with(b"data=").then(|| url::form_urlencoded::parse(body).next()).flatten();
    let decoded = BASE64_STANDARD.decode(field.as_ref().map_or(&body[..], |(_, data)| data.as_bytes()));
    decoded.map(Bytes::from).map_err(|_| Invalid::value("the body is neither JSON nor base64"))
}

/// One, or an array of them.
fn each_event(text: &Bytes, take: &mut dyn FnMut(Event) -> Result<(), Invalid>) -> Result<(), Invalid> {
    let mut reader = Reader::new(text)?;
    let mut one = |reader: &mut Reader<'_>| take(json::parse(&reader.source()?)?);
    if reader.peek() == Some(b'[') {
        reader.array(one)?
    } else {
        one(&mut reader)?
    }
    reader.finish()
}

impl Event {
    /// `None` if it is of no recorded session, or of a kind that is not kept.
    fn into_draft(self, sender: &Sender, sent_at: Timestamp) -> Result<Option<(Draft, Placing)>, Invalid> {
        let (mut tape, about, sent_at) = (Tape::default(), self.properties, self.sent_at.unwrap_or(sent_at));
        let at = self.timestamp.unwrap_or(Timestamp(sent_at.0 - i64::from(self.offset.unwrap_or_default())));
        let is_recorded = about.recording_status.is_some_and(|status| RECORDING.contains(&&*status));
        let mut replay = Replay::default();
        match (self.event.as_ref().map(Json::as_str), &about.exceptions) {
            (Some(r#""$snapshot""#), _) => {
                let events = about.replay.ok_or_else(|| Invalid::missing("$snapshot_data"))?;
                replay.read(events).map_err(|invalid| invalid.within("$snapshot_data"))?;
                about.session_id.as_ref().ok_or_else(|| Invalid::missing("$session_id"))?;
            }
            // Its console plug-in reports an uncaught error too, and this one then counts as the duplicate.
            (Some(r#""$exception""#), Some(exceptions)) if is_recorded => {
                let data = errors::console_event(read(exceptions, &mut tape)?.items(), "page-error").finish();
                replay.events.push(Timed { timestamp: at.0 as f64, kind: EventType::Console, data });
            }
            (Some(r#""$identify""#), _) if is_recorded => {}
            _ => return Ok(None),
        }
        let Some(session_id) = about.session_id else { return Ok(None) };
        let subject_id = about.distinct_id.map(|id| read(&id, &mut tape).map(id_of)).transpose()?.flatten();
        let is_anonymous = !about.is_identified.unwrap_or_else(|| !subject_id.as_deref().is_some_and(is_of_a_device));
        let order = replay.events.iter().map(|event| Timestamp(event.timestamp as i64)).max().unwrap_or(at);
        let draft = Draft {
            tab_id: about.window_id.unwrap_or_else(|| session_id.clone()),
            session_id,
            // A session begins with a snapshot.
            index: u32::from(!replay.has_snapshot),
            page_load: None,
            url: sender.url(replay.pages)?,
            sent_at: sent_at.0,
            subject_id,
            tags: Tags::default(),
            environment: sender.environment(POSTHOG, about.version),
            coverage: coverage_of(coverage),
            events: replay.events,
        };
        Ok(Some((draft, Placing { order, is_anonymous })))
    }
}

#[derive(Default)]
struct Replay {
    events: Vec<Timed>,
    pages: Vec<String>,
    has_snapshot: bool,
}

impl Replay {
    fn read(&mut self, events: Json) -> Result<(), Invalid> {
        let mut tape = Tape::default();
        Reader::new(&events.into_bytes())?.array(|reader| {
            check_event_count(self.events.len())?;
            let data = reader.json()?;
            let event = read(&data, &mut tape)?;
            match event.get_i64("type") {
                Some(META) => self.pages.extend(href_of(event)),
                kind => self.has_snapshot |= kind == Some(FULL_SNAPSHOT),
            }
            self.events.push(Timed { timestamp: time_of(event)?, kind: EventType::Replay, data });
            Ok(())
        })
    }
}

fn href_of(meta: Value<'_>) -> Option<String> {
    meta.get("data")?.get_str("href").map(String::from)
}

/// A replay does not say whether its visitor has signed in. The SDK names a device by a UUID of version 7.
fn is_of_a_device(id: &str) -> bool {
    id.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && id.as_bytes()[14] == b'7'
}

fn coverage(channel: EventType) -> (&'static str, &'static str) {
    match channel {
        EventType::Replay => ("partial", "posthog-js does not number its batches, so a lost one cannot be told."),
        EventType::Activity => ("partial", "Clicks, inputs and pages, as the replay shows them."),
        EventType::Console | EventType::Network => ("partial", "What posthog-js was set to report."),
        _ => ("unavailable", "posthog-js has no such channel in its replays."),
    }
}
