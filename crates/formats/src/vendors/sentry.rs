//! The envelopes of Sentry's browser SDK: a line of JSON, and then items, each a line of JSON and a payload.

use bytes::Bytes;
use flate2::read::ZlibDecoder;
use playhead_model::{
    EventType, Invalid, Json, Tags, Timestamp,
    json::{self, Reader, Tape, Value},
    limits,
};
use serde::Deserialize;
use serde_json::json;

use super::{Draft, Placing, Sender, Timed, Translation, check_event_count, coverage_of, errors, id_of, read, time_of};
use crate::{
    packed::read_at_most,
    rrweb::{SENTRY, with_time},
};

/// A replay is of one tab, and Sentry does not name that.
const TAB: &str = "1";
const MOST_TRACES: usize = 100;
const VITALS: [(&str, &str); 3] =
    [("largest-contentful-paint", "LCP"), ("cumulative-layout-shift", "CLS"), ("interaction-to-next-paint", "INP")];

#[derive(Deserialize)]
struct Header {
    sent_at: Option<Timestamp>,
    /// With the SDK's option `tunnel`.
    dsn: Option<String>,
}

#[derive(Deserialize)]
struct ItemHeader {
    #[serde(rename = "type")]
    kind: String,
    length: Option<usize>,
}

/// The key of the DSN that the envelope's first line names. `start` need hold no more than that line.
pub fn key_in(start: &Bytes) -> Result<Option<String>, Invalid> {
    let header: Header = json::parse(&line(&mut start.clone()))?;
    Ok(header.dsn.and_then(|dsn| url::Url::parse(&dsn).ok()).map(|dsn| dsn.username().into()))
}

/// A replay may unpack to `limit` bytes.
pub fn translate(envelope: &Bytes, sender: &Sender, limit: usize) -> Result<Translation, Invalid> {
    let (mut rest, mut translation, mut tape) = (envelope.clone(), Translation::default(), Tape::default());
    let header: Header = json::parse(&line(&mut rest)).map_err(|invalid| invalid.within("the envelope's header"))?;
    let (sent_at, mut about_replay, mut bytes_left) = (header.sent_at.unwrap_or(sender.sent_at), None, limit);
    while !rest.trim_ascii().is_empty() {
        let (kind, payload) = item(&mut rest)?;
        match &*kind {
            "replay_event" => about_replay = Some(Json::parse(payload)?),
            "replay_recording" => {
                let about = about_replay.take().ok_or_else(|| Invalid::missing("replay_event"))?;
                let events = events_in(payload, bytes_left, limit)?;
                bytes_left = bytes_left.saturating_sub(events.len());
                let (draft, placing) = replay(read(&about, &mut tape)?, &events, sender, sent_at)?;
                translation.add(&draft, placing)?;
            }
            "event" => match error(read(&Json::parse(payload)?, &mut tape)?, sender, sent_at)? {
                Some((draft, placing)) => translation.add(&draft, placing)?,
                None => translation.not_kept += 1,
            },
            _ => translation.not_kept += 1,
        }
    }
    translation.not_kept += u64::from(about_replay.is_some());
    Ok(translation)
}

fn line(rest: &mut Bytes) -> Bytes {
    let line = rest.split_to(memchr::memchr(b'\n', rest).unwrap_or(rest.len()));
    *rest = rest.slice(rest.len().min(1)..);
    line
}

fn item(rest: &mut Bytes) -> Result<(String, Bytes), Invalid> {
    let header: ItemHeader = json::parse(&line(rest)).map_err(|invalid| invalid.within("an item's header"))?;
    let Some(length) = header.length else { return Ok((header.kind, line(rest))) };
    Invalid::unless(length <= rest.len(), "", || "the envelope is cut off".into())?;
    let payload = rest.split_to(length);
    *rest = rest.slice(usize::from(rest.starts_with(b"\n"))..);
    Ok((header.kind, payload))
}

/// After a line with the segment's number, they are plain or under zlib.
fn events_in(mut recording: Bytes, most: usize, limit: usize) -> Result<Bytes, Invalid> {
    line(&mut recording);
    if recording.starts_with(b"[") {
        return Ok(recording);
    }
    read_at_most(ZlibDecoder::new(&recording[..]), most, limit).map(Bytes::from)
}

fn replay(about: Value<'_>, events: &Bytes, sender: &Sender, sent_at: Timestamp) -> Result<(Draft, Placing), Invalid> {
    let id = about.get_str("replay_id").ok_or_else(|| Invalid::missing("replay_id"))?;
    let index = about.get_i64("segment_id").and_then(|it| it.try_into().ok());
    let (mut draft, placing) = drafted(id.into(), about, sender, sent_at)?;
    draft.index = index.ok_or_else(|| Invalid::missing("segment_id"))?;
    draft.page_load = Some(milliseconds(about, "replay_start_timestamp").unwrap_or_default() as i64);
    let flushed_at = placing.order.0 as f64;
    draft.events = timed(events, flushed_at).map_err(|invalid| invalid.within("replay_recording"))?;
    let traces = about.get("trace_ids").into_iter().flat_map(Value::items).filter_map(Value::as_str);
    draft.events.extend(traces.take(MOST_TRACES).map(|id| trace(&id, flushed_at)));
    Ok((draft, placing))
}

/// A span has the time of its start, in seconds, which may be long before the rest of its segment.
fn timed(events: &Bytes, flushed_at: f64) -> Result<Vec<Timed>, Invalid> {
    let (mut all, mut spans, mut tape) = (Vec::new(), Vec::new(), Tape::default());
    let mut reader = Reader::new(events)?;
    reader.array(|reader| {
        check_event_count(all.len() + spans.len())?;
        let data = reader.json()?;
        let event = read(&data, &mut tape)?;
        if event.get("data").and_then(|it| it.get("tag")).is_some_and(|tag| tag.is_text("performanceSpan")) {
            spans.push(data);
        } else {
            all.push(Timed { timestamp: time_of(event)?, kind: EventType::Replay, data });
        }
        Ok(())
    })?;
    reader.finish()?;
    let first = all.iter().map(|event| event.timestamp).fold(flushed_at, f64::min);
    for span in spans {
        let span = span.read(&mut tape);
        let timestamp = (time_of(span)? * 1000.0).round().clamp(first, flushed_at);
        all.push(Timed { timestamp, kind: EventType::Replay, data: with_time(span, Some(timestamp)).finish() });
        all.extend(vital(span).map(|data| Timed { timestamp, kind: EventType::Performance, data }));
    }
    all.sort_by(|left, right| left.timestamp.total_cmp(&right.timestamp));
    Ok(all)
}

fn vital(span: Value<'_>) -> Option<Json> {
    let payload = span.get("data")?.get("payload")?;
    let (_, name) = VITALS.iter().find(|(it, _)| payload.get("description").is_some_and(|text| text.is_text(it)))?;
    let value = payload.get("data")?.get("value")?.as_f64()?;
    Some(Json::of(&json!({"entryType": "web-vital", "name": name, "value": value})))
}

/// `None` for one that happened while no replay was recorded.
fn error(event: Value<'_>, sender: &Sender, sent_at: Timestamp) -> Result<Option<(Draft, Placing)>, Invalid> {
    let Some(replay_id) = event.get("tags").and_then(|tags| tags.get_str("replayId")) else { return Ok(None) };
    let (mut draft, placing) = drafted(replay_id.into(), event, sender, sent_at)?;
    let exceptions = event.get("exception").and_then(|it| it.get("values"));
    // The one that was thrown comes last.
    let exceptions: Vec<_> = exceptions.into_iter().flat_map(Value::items).collect();
    let trace_id = event.get("contexts").and_then(|it| it.get("trace")?.get("trace_id"));
    let logged = if exceptions.is_empty() {
        let level = event.get_str("level").filter(|level| level != "fatal").unwrap_or("error".into());
        let event = json!({"level": level, "source": "captured", "args": [event.get_str("message")]});
        Json::of(&event)
    } else {
        errors::console_event(exceptions.into_iter().rev(), "exception").copy_if_present("traceId", trace_id).finish()
    };
    let timestamp = placing.order.0 as f64;
    draft.events.push(Timed { timestamp, kind: EventType::Console, data: logged });
    // A replay names a trace only once that has ended.
    draft.events.extend(trace_id.and_then(Value::as_str).map(|id| trace(&id, timestamp)));
    // An error's own tags are not the session's.
    draft.tags = Tags::default();
    Ok(Some((draft, placing)))
}

fn trace(id: &str, timestamp: f64) -> Timed {
    Timed { timestamp, kind: EventType::Performance, data: Json::of(&json!({"entryType": "trace", "name": id})) }
}

/// With what every event of Sentry's says, and no events.
fn drafted(
    replay_id: String,
    event: Value<'_>,
    sender: &Sender,
    sent_at: Timestamp,
) -> Result<(Draft, Placing), Invalid> {
    let page = event.get("request").and_then(|request| request.get_str("url"));
    let user = |name| event.get("user")?.get(name).and_then(id_of);
    let version = event.get("sdk").and_then(|sdk| sdk.get_str("version"));
    let draft = Draft {
        session_id: replay_id,
        tab_id: TAB.into(),
        index: 1,
        page_load: None,
        url: sender.url(page.map(String::from))?,
        sent_at: sent_at.0,
        subject_id: ["id", "email", "username"].into_iter().find_map(user),
        tags: tags_of(event),
        environment: sender.environment(SENTRY, version.map(String::from)),
        coverage: coverage_of(coverage),
        events: Vec::new(),
    };
    let order = milliseconds(event, "timestamp").map_or(sent_at, |time| Timestamp(time as i64));
    Ok((draft, Placing { order, is_anonymous: false }))
}

/// A tag past the limits is left out, since a refusal would end the replay.
fn tags_of(event: Value<'_>) -> Tags {
    let usual =
        ["release", "environment"].into_iter().filter_map(|name| Some((name.into(), event.get_str(name)?.into())));
    let own = event.get("tags").into_iter().flat_map(Value::entries);
    let own = own.filter_map(|(name, value)| Some((name.as_str()?.into(), id_of(value)?)));
    let fitting = usual.chain(own).filter(|tag| Tags([tag.clone()].into()).validate().is_ok());
    Tags(fitting.take(limits::TAGS).collect())
}

fn milliseconds(event: Value<'_>, name: &str) -> Option<f64> {
    Some((event.get(name)?.as_f64()? * 1000.0).round())
}

fn coverage(channel: EventType) -> (&'static str, &'static str) {
    let detail = match channel {
        EventType::Replay => "What Sentry's SDK was set to record. It masks all text by default.",
        EventType::Activity => "Clicks, inputs and pages, as the replay shows them.",
        EventType::Performance => "LCP, CLS, INP and the ids of traces.",
        _ => "What Sentry's SDK was set to report.",
    };
    ("partial", detail)
}
