//! A HAR file as a recording.

use std::collections::HashMap;

use bytes::Bytes;
use chrono::DateTime;
use playhead_model::{
    Coverage, EventType, Invalid, Json, Recording,
    json::{Reader, Tape, Value},
    limits::RecordingLimits,
};

use super::entry::{Entry, number};
use crate::{
    object::Object,
    room::Room,
    timeline::{Timeline, coverage},
};

/// Tools write a time in 1970 where they have none, and Safari adds the seconds for which it has watched.
const START_OF_1971_MS: f64 = 31_536_000_000.0;
/// What is kept of a request, a page or a tool, beside its text.
const NOTE_BYTES: usize = 128;

#[derive(Default)]
struct Reading {
    timeline: Timeline,
    tape: Tape,
    entries: usize,
    /// The events of entries without a date, each with its time after the entry's start. They wait for one that has it.
    undated: Vec<(f64, Json)>,
    undated_entries: usize,
    last_start: Option<f64>,
    /// The start of each page, if it has one, its id, when it loaded after that, and the event that says so.
    pages: Vec<(Option<f64>, Option<String>, f64, Json)>,
    /// The start of each page's first request, by the page's id.
    page_starts: HashMap<Option<String>, f64>,
    /// The start and address of each request, and whether it loaded a page.
    requests: Vec<(bool, f64, String)>,
    user_agent: Option<String>,
    tools: Vec<(&'static str, Json)>,
    has_page_timings: bool,
    has_undated_pages: bool,
    lacks_bodies: bool,
}

pub(crate) fn read(text: &Bytes, room: Room) -> Result<Recording, Invalid> {
    let (mut reader, mut reading) =
        (Reader::new(text)?, Reading { timeline: Timeline::within(room), ..Reading::default() });
    reader.object(|reader, name| match name {
        "log" => reader.object(|reader, name| reading.member(reader, name)).map(|()| true),
        _ => Ok(false),
    })?;
    reader.finish()?;
    reading.finish()
}

impl Reading {
    fn member(&mut self, reader: &mut Reader<'_>, name: &str) -> Result<bool, Invalid> {
        match (name, reader.peek()) {
            ("entries", _) => reader.array(|reader| self.entry(&reader.json()?))?,
            ("pages", Some(b'[')) => reader.array(|reader| self.page(&reader.json()?))?,
            ("creator", _) => self.tool("creator", reader.json()?)?,
            ("browser", _) => self.tool("browser", reader.json()?)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn tool(&mut self, name: &'static str, json: Json) -> Result<(), Invalid> {
        self.timeline.kept.add(NOTE_BYTES + json.as_bytes().len())?;
        self.tools.push((name, json));
        Ok(())
    }

    fn entry(&mut self, json: &Json) -> Result<(), Invalid> {
        let entry = json.read(&mut self.tape);
        let request = entry.get("request").ok_or_else(|| Invalid::missing("request"))?;
        let url = request.get_str("url").ok_or_else(|| Invalid::missing("request.url"))?;
        let is_blank = entry.get("startedDateTime").is_some_and(|date| date.is_text(""));
        let start = start_of(entry).or(is_blank.then_some(0.0));
        let start = start.ok_or_else(|| Invalid::value("must be an ISO date-time").within("startedDateTime"))?;
        self.timeline.kept.add(NOTE_BYTES + url.len() + entry.get("pageref").map_or(0, |it| it.source().len()))?;
        let is_undated = start < START_OF_1971_MS;
        if !is_undated {
            let first = self.page_starts.entry(entry.get_str("pageref").map(String::from)).or_insert(start);
            *first = first.min(start);
        }
        (self.entries, self.undated_entries) = (self.entries + 1, self.undated_entries + usize::from(is_undated));
        let entry = Entry { entry, request, id: self.entries.to_string(), lack: "not in the HAR file", is_undated };
        if self.user_agent.is_none() {
            self.user_agent = entry.header("user-agent").and_then(Value::as_str).map(String::from);
        }
        let media_type = entry.response("content").and_then(|content| content.get_str("mimeType"));
        self.requests.push((
            media_type.is_some_and(|it| it.starts_with("text/html")),
            if is_undated { self.last_start.unwrap_or_default() } else { start },
            url.into(),
        ));
        let phases = entry.phases();
        self.lacks_bodies |= phases.lacks_a_body;
        if is_undated {
            self.timeline.kept.add(phases.events.iter().map(|(_, data)| NOTE_BYTES + data.as_bytes().len()).sum())?;
        }
        self.undated.extend(phases.events);
        if is_undated { Ok(()) } else { self.date_waiting(start) }
    }

    fn date_waiting(&mut self, start: f64) -> Result<(), Invalid> {
        self.last_start = Some(start);
        self.undated.drain(..).try_for_each(|(after, data)| self.timeline.push(start + after, EventType::Network, data))
    }

    /// A page without a time says nothing that its entries do not.
    fn page(&mut self, json: &Json) -> Result<(), Invalid> {
        let page = json.read(&mut self.tape);
        let mark = |name: &str| number(page.get("pageTimings")?.get(name)?).filter(|ms| *ms >= 0.0);
        let (parsed, loaded) = (mark("onContentLoad"), mark("onLoad"));
        let Some(start) = start_of(page).filter(|_| parsed.or(loaded).is_some()) else { return Ok(()) };
        let timing = Object::default()
            .with("phase", "timing")
            .with("entryType", "navigation")
            .copy("name", page.get("title"))
            .with("durationMs", loaded)
            .with("domContentLoadedMs", parsed)
            .with("loadEventMs", loaded);
        let (start, id) = (Some(start).filter(|it| *it >= START_OF_1971_MS), page.get_str("id").map(String::from));
        self.timeline.kept.add(2 * NOTE_BYTES + json.as_bytes().len())?;
        self.pages.push((start, id, loaded.or(parsed).unwrap_or_default(), timing.finish()));
        Ok(())
    }

    fn finish(mut self) -> Result<Recording, Invalid> {
        Invalid::unless(self.entries > 0, "log.entries", || "holds no requests".into())?;
        self.date_waiting(self.last_start.unwrap_or_default())?;
        for (start, id, loaded, timing) in std::mem::take(&mut self.pages) {
            self.has_undated_pages |= start.is_none();
            let start = start.or_else(|| self.page_starts.get(&id).copied());
            // A tool without a date may count the load from 1970 too.
            if let Some(start) = start.filter(|_| loaded < f64::from(RecordingLimits::IMPORT.duration_ms)) {
                self.has_page_timings = true;
                self.timeline.push(start + loaded, EventType::Performance, timing)?;
            }
        }
        self.requests.sort_by(|left, right| right.0.cmp(&left.0).then(left.1.total_cmp(&right.1)));
        self.tools.sort_by_key(|(name, _)| *name);
        let environment = Object::default().with("source", "har").with("userAgent", &self.user_agent);
        let environment = self.tools.iter().fold(environment, |object, (name, tool)| object.with(name, tool));
        let coverage = EventType::CAPTURED.iter().map(|channel| self.coverage(*channel)).collect();
        self.timeline.finish(self.requests.iter().map(|request| request.2.as_str()), coverage, environment.finish())
    }

    fn coverage(&self, channel: EventType) -> Coverage {
        let undated = format!("Requests without a date stand at the time of a neighbour: {}.", self.undated_entries);
        let (status, detail) = match channel {
            EventType::Network if self.undated_entries > 0 => ("partial", &*undated),
            EventType::Performance if self.has_undated_pages && self.has_page_timings => (
                "partial",
                "A HAR file has only the pages' load times. A page without a date starts with its first request.",
            ),
            EventType::Network if self.lacks_bodies => {
                ("partial", "Binary bodies that redaction cannot read are left out.")
            }
            EventType::Network => ("partial", "A HAR file does not say which requests were filtered out."),
            EventType::Performance if self.has_page_timings => {
                ("partial", "A HAR file has only the pages' load times.")
            }
            _ => ("unavailable", "A HAR file has no such channel."),
        };
        coverage(channel, status, detail)
    }
}

/// Also takes the offsets `+0100` and `+01`, which some proxies write.
pub(crate) fn start_of(value: Value<'_>) -> Option<f64> {
    let text = value.get_str("startedDateTime")?;
    let time =
        DateTime::parse_from_rfc3339(&text).or_else(|_| DateTime::parse_from_str(&text, "%Y-%m-%dT%H:%M:%S%.f%#z"));
    Some(time.ok()?.timestamp_micros() as f64 / 1000.0)
}
