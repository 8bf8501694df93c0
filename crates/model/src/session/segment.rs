//! Reads a segment from JSON in one pass. Unknown fields outside `data` and `environment` are dropped.

use std::time::Duration;

use bytes::Bytes;

use super::{Attributes, LAST_INDEX, LONGEST_SESSION, check_id};
use crate::{
    EventType, Invalid, Json, Origin, Timestamp,
    json::Reader,
    limits::RecordingLimits,
    recording::parse::{read_whole_number, required},
    rrweb::is_full_snapshot,
};

/// A tab may sleep for days with a segment unsent.
const OLDEST_EVENT: Duration = Duration::from_hours(30 * 24);
const LIMITS: RecordingLimits = RecordingLimits::UPLOAD;

/// A few seconds of one tab.
pub struct Segment {
    pub session_id: String,
    pub tab_id: String,
    pub index: u32,
    /// Tells one page load from another, for a recorder whose copied tabs repeat each other's indexes.
    pub page_load: Option<i64>,
    pub url: String,
    pub origin: Origin,
    /// By the client's clock, as are the events' times.
    pub sent_at: Timestamp,
    pub events: Vec<TimedEvent>,
    pub subject_id: Option<String>,
    pub attributes: Attributes,
    pub is_final: bool,
}

#[derive(Clone)]
pub struct TimedEvent {
    /// In milliseconds since 1970.
    pub timestamp: f64,
    pub kind: EventType,
    pub data: Json,
}

impl Segment {
    /// `resent_at` stands for the text's `sentAt`, so that a client can try again without writing the text again.
    pub fn parse(text: &Bytes, resent_at: Option<Timestamp>) -> Result<Self, Invalid> {
        let (mut session_id, mut tab_id, mut index, mut url) = (None, None, None, None);
        let (mut sent_at, mut events, mut subject_id, mut is_final) = (None, None, None, None);
        let (mut attributes, mut page_load) = (Attributes::default(), None);
        let mut reader = Reader::new(text)?;
        reader.object(|reader, name| {
            match name {
                "sessionId" => session_id = Some(reader.string()?.into_owned()),
                "tabId" => tab_id = Some(reader.string()?.into_owned()),
                "index" => index = Some(read_whole_number(reader)?),
                "pageLoad" => page_load = reader.parse()?,
                "url" => url = Some(reader.string()?.into_owned()),
                "sentAt" => sent_at = Some(Timestamp(read_time(reader)? as i64)),
                "events" => events = Some(read_events(reader)?),
                "subjectId" => subject_id = reader.parse()?,
                "final" => is_final = reader.parse()?,
                "tags" => attributes.tags = reader.parse::<Option<_>>()?.unwrap_or_default(),
                "coverage" => attributes.coverage = reader.parse::<Option<_>>()?.unwrap_or_default(),
                "privacy" => attributes.privacy = reader.parse()?,
                "environment" => {
                    let environment = reader.unchecked()?.check(LIMITS, |_| false)?;
                    attributes.environment = Some(environment).filter(|it| it.as_bytes() != b"null");
                }
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        reader.finish()?;
        let url: String = required(url, "url")?;
        let segment = Self {
            session_id: required(session_id, "sessionId")?,
            tab_id: required(tab_id, "tabId")?,
            index: required(index, "index")?,
            page_load,
            origin: Origin::of(&url).map_err(|invalid| invalid.within("url"))?,
            url,
            sent_at: required(resent_at.or(sent_at), "sentAt")?,
            events: required(events, "events")?,
            subject_id,
            attributes,
            is_final: is_final.unwrap_or_default(),
        };
        segment.validate().map(|()| segment)
    }

    /// The times of its earliest and its latest event.
    pub fn span(&self) -> Option<(f64, f64)> {
        let times = self.events.iter().map(|event| (event.timestamp, event.timestamp));
        times.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)))
    }

    fn validate(&self) -> Result<(), Invalid> {
        check_id("sessionId", &self.session_id)?;
        check_id("tabId", &self.tab_id)?;
        Invalid::check_range("index", self.index, 0..=LAST_INDEX)?;
        self.subject_id.iter().try_for_each(|id| Invalid::check_length("subjectId", id, 1..=500))?;
        if let Some((first, last)) = self.span().map(|(first, last)| (Timestamp(first as i64), Timestamp(last as i64)))
        {
            let is_near = self.sent_at.since(first) <= OLDEST_EVENT && last.since(self.sent_at) <= LONGEST_SESSION;
            Invalid::unless(is_near, "events", || {
                "each timestamp must be in milliseconds since 1970, from 30 days before sentAt to a day after".into()
            })?;
            Invalid::unless(last.since(first) < LONGEST_SESSION, "events", || "must lie within 24 hours".into())?;
        }
        self.attributes.validate()
    }
}

fn read_time(reader: &mut Reader<'_>) -> Result<f64, Invalid> {
    let time = reader.number()?;
    Invalid::unless((0.0..1e14).contains(&time), "", || "must be milliseconds since 1970".into()).map(|()| time)
}

fn read_events(reader: &mut Reader<'_>) -> Result<Vec<TimedEvent>, Invalid> {
    let mut events = Vec::new();
    reader.array(|reader| {
        Invalid::unless(events.len() < LIMITS.events, "", || format!("is past the limit of {} events", LIMITS.events))?;
        let (mut timestamp, mut kind, mut data) = (None, None, None);
        reader.object(|reader, name| {
            match name {
                "timestamp" => timestamp = Some(read_time(reader)?),
                "type" => kind = Some(reader.string()?.parse()?),
                "data" => data = Some(reader.unchecked()?),
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        let kind = required(kind, "type")?;
        Invalid::unless(kind != EventType::Run, "type", || "may be run only in a run or an import".into())?;
        let data = required(data, "data")?.check(LIMITS, |data| is_full_snapshot(kind, data));
        let data = data.map_err(|invalid| invalid.within("data"))?;
        events.push(TimedEvent { timestamp: required(timestamp, "timestamp")?, kind, data });
        Ok(())
    })?;
    Ok(events)
}
