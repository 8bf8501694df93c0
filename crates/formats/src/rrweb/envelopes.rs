//! What rrweb's events come wrapped in: arrays, batches, PostHog's exports and answers, and Sentry's segments.
//!
//! Of a vendor's envelope only the events and their tabs are taken. The rest, such as `person`, is about the visitor.

use bytes::Bytes;
use flate2::read::ZlibDecoder;
use playhead_model::{
    Invalid, Json,
    json::{Reader, Tape},
    limits::RecordingLimits,
};

use crate::{object::Object, packed::read_at_most};

/// The members that hold events, or further envelopes.
const WRAPPERS: [&str; 3] = ["data", "result", "snapshots"];
/// These hold the events of each tab under its id.
const BY_TAB: [&str; 2] = ["snapshotsByWindowId", "snapshot_data_by_window_id"];
const DEEPEST: usize = 6;

pub(super) enum Part<'a> {
    /// With its tab's id as JSON, if the envelope gives one.
    Event(Json, Option<&'a str>),
    /// What an object has beside its `events`.
    Fields(Json),
}

type Take<'a> = &'a mut dyn FnMut(Part<'_>) -> Result<(), Invalid>;

/// Whether an object with this member may be a vendor's envelope.
pub(crate) fn is_of_an_envelope(name: &str) -> bool {
    name == "segment_id" || WRAPPERS.contains(&name) || BY_TAB.contains(&name)
}

/// Reads one value.
pub(super) fn open(reader: &mut Reader<'_>, take: Take<'_>) -> Result<(), Invalid> {
    Opening { take, tape: Tape::default() }.value(reader, None, 0)
}

/// A segment as Sentry's SDK sends it is a line with its number, and then its events, often under zlib.
pub(crate) fn without_segment_header(file: Bytes) -> Result<Bytes, Invalid> {
    let header = file.starts_with(br#"{"segment_id":"#).then(|| memchr::memchr(b'\n', &file)).flatten();
    match header.map(|end| file.slice(end + 1..)) {
        Some(rest) if rest.starts_with(b"x") => {
            Ok(read_at_most(ZlibDecoder::new(&rest[..]), RecordingLimits::IMPORT.bytes, RecordingLimits::IMPORT.bytes)?
                .into())
        }
        _ => Ok(file),
    }
}

struct Opening<'a> {
    take: Take<'a>,
    tape: Tape,
}

impl Opening<'_> {
    fn value(&mut self, reader: &mut Reader<'_>, tab: Option<&str>, depth: usize) -> Result<(), Invalid> {
        match reader.peek() {
            Some(b'[') if depth < DEEPEST => self.array(reader, tab, depth),
            Some(b'{') if depth < DEEPEST => self.object(reader.json()?, tab, depth),
            _ => (self.take)(Part::Event(reader.json()?, tab)),
        }
    }

    /// PostHog's API gives each event as `["<tab>", event]`.
    fn array(&mut self, reader: &mut Reader<'_>, tab: Option<&str>, depth: usize) -> Result<(), Invalid> {
        let (mut named, mut is_first) = (None::<Json>, true);
        reader.array(|reader| {
            if !std::mem::take(&mut is_first) || reader.peek() != Some(b'"') {
                return self.value(reader, named.as_ref().map(Json::as_str).or(tab), depth + 1);
            }
            // A packed event is a string too, and has other characters than an id.
            let text = reader.json()?;
            if text.as_bytes().iter().all(|byte| byte.is_ascii_hexdigit() || b"\"-".contains(byte)) {
                named = Some(text);
                return Ok(());
            }
            (self.take)(Part::Event(text, tab))
        })
    }

    fn object(&mut self, object: Json, tab: Option<&str>, depth: usize) -> Result<(), Invalid> {
        let root = object.read(&mut self.tape);
        let is_list = |name: &str| root.get(name).is_some_and(|it| it.source().starts_with(['[', '{']));
        let is_batch = root.get("events").is_some_and(|it| it.source().starts_with('['));
        if !is_batch && root.get("type").is_none() && root.get("segment_id").is_some() {
            return Ok(());
        }
        if !is_batch && (root.get("type").is_some() || !WRAPPERS.iter().chain(&BY_TAB).any(|name| is_list(name))) {
            return (self.take)(Part::Event(object, tab));
        }
        let own_tab =
            root.get("window_id").or(root.get("windowId")).filter(|_| !is_batch).map(|it| it.source().to_owned());
        let mut fields = Object::default();
        root.entries()
            .filter(|(key, _)| is_batch && !key.is_text("events"))
            .for_each(|(key, it)| fields.push(key.source(), it.source()));
        if !fields.is_empty() {
            (self.take)(Part::Fields(fields.finish()))?;
        }
        let tab = own_tab.as_deref().or(tab);
        Reader::new(&object.into_bytes())?.object(|reader, name| {
            match (name, reader.peek()) {
                ("events", _) if is_batch => self.value(reader, tab, depth)?,
                (_, Some(b'[' | b'{')) if !is_batch && WRAPPERS.contains(&name) => {
                    self.value(reader, tab, depth + 1)?
                }
                (_, Some(b'{')) if !is_batch && BY_TAB.contains(&name) => self.tabs(reader.json()?, depth + 1)?,
                _ => return Ok(false),
            }
            Ok(true)
        })
    }

    /// A tab's id is content, so no error names it.
    fn tabs(&mut self, all: Json, depth: usize) -> Result<(), Invalid> {
        let places: Vec<_> =
            all.read(&mut self.tape).entries().map(|(id, events)| (id.range(), events.range())).collect();
        let text = all.clone().into_bytes();
        places.into_iter().try_for_each(|(id, events)| {
            self.value(&mut Reader::new(&text.slice(events))?, Some(&all.as_str()[id]), depth)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use serde_json::{Value, json};

    use crate::import;

    fn events_of(file: impl Into<Vec<u8>>) -> Vec<Value> {
        let recording = import::read(file.into().into()).unwrap().recording;
        assert!(!recording.to_json().as_str().contains("quillwort"));
        recording.events.iter().map(|event| serde_json::from_str(event.data.as_str()).unwrap()).collect()
    }

    #[test]
    fn every_envelope_gives_the_same_events_and_nothing_of_the_person() {
        let plain = [1, 2].map(|ms| json!({"type": 3, "timestamp": 1_796_119_200_000_u64 + ms, "data": {"source": 3}}));
        let ([one, two], person) = (&plain, json!({"name": "quillwort"}));
        let mut tabbed = plain.clone();
        (tabbed[0]["windowId"], tabbed[1]["windowId"]) = ("a1".into(), "b2".into());
        for file in [
            json!({"version": "2023-04-28", "data": {"person": person, "snapshots": tabbed}}).to_string(),
            json!({"version": "2022-12-02", "data": {"snapshotsByWindowId": {"b2": [two], "a1": [one]}, "person": person}}).to_string(),
            json!({"result": {"next": null, "snapshot_data_by_window_id": {"a1": [one], "b2": [two]}}}).to_string(),
            format!("{}\n{}\n", json!(["a1", one]), json!(["b2", two])),
            format!("{}\n{}", json!({"window_id": "a1", "data": [one]}), json!({"windowId": "b2", "data": [two]})),
        ] {
            assert_eq!(events_of(&*file), tabbed, "{file}");
        }
        let mut packed = flate2::write::ZlibEncoder::new(b"{\"segment_id\":0}\n".to_vec(), Default::default());
        packed.write_all(json!(plain).to_string().as_bytes()).unwrap();
        for file in [
            json!({"result": plain}).to_string().into_bytes(),
            json!([[one], [], [two]]).to_string().into(),
            format!("{{\"segment_id\":0}}\n[{one}]\n{{\"segment_id\":1}}\n[{two}]").into(),
            packed.finish().unwrap(),
        ] {
            assert_eq!(events_of(file), plain);
        }
    }

    #[test]
    fn an_envelope_without_events_is_refused_and_no_error_names_a_tab() {
        for file in [
            json!({"data": {"person": {}}}),
            json!({"result": []}),
            json!({"data": {"snapshotsByWindowId": {"quillwort": [7]}}}),
        ] {
            assert!(!import::read(file.to_string().into()).unwrap_err().to_string().contains("quillwort"));
        }
    }
}
