//! What rrweb's events come wrapped in: arrays, batches, PostHog's exports and answers, and Sentry's segments.
//!
//! Of a vendor's envelope only the events and their tabs are taken. The rest, such as `person`, is about the visitor.

use bytes::Bytes;
use flate2::read::ZlibDecoder;
use playhead_model::{Invalid, Json, json::Reader};

use crate::{
    object::Object,
    packed::{part, read_at_most},
    room::Room,
};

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
    Opening { take }.value(reader, None, 0)
}

/// A segment as Sentry's SDK sends it is a line with its number, and then its events, often under zlib.
pub(crate) fn without_segment_header(file: Bytes, room: Room) -> Result<Bytes, Invalid> {
    let header = file.starts_with(br#"{"segment_id":"#).then(|| memchr::memchr(b'\n', &file)).flatten();
    match header.map(|end| file.slice(end + 1..)) {
        Some(rest) if rest.starts_with(b"x") => {
            Ok(read_at_most(ZlibDecoder::new(&rest[..]), room.limits().bytes, room.limits().bytes)?.into())
        }
        _ => Ok(file),
    }
}

struct Opening<'a> {
    take: Take<'a>,
}

/// What an object's own members say of it. It may be a whole file, so it is not read as one value.
#[derive(Default)]
struct Members {
    has_type: bool,
    has_segment_id: bool,
    is_batch: bool,
    has_wrapper: bool,
    tab: Option<Json>,
}

impl Members {
    fn of(object: &Bytes) -> Result<Self, Invalid> {
        let mut members = Self::default();
        Reader::new(object)?.object(|reader, name| {
            match (name, reader.peek()) {
                (_, Some(b'n')) => {}
                ("type", _) => members.has_type = true,
                ("segment_id", _) => members.has_segment_id = true,
                ("events", first) => members.is_batch = first == Some(b'['),
                ("window_id" | "windowId", _) => return reader.json().map(|id| members.tab = Some(id)).map(|()| true),
                (_, Some(b'[' | b'{')) => members.has_wrapper |= WRAPPERS.contains(&name) || BY_TAB.contains(&name),
                _ => {}
            }
            Ok(false)
        })?;
        Ok(members)
    }
}

/// What a batch has beside its `events`.
fn fields_of(batch: &Bytes) -> Result<Option<Json>, Invalid> {
    let mut fields = Object::default();
    Reader::new(batch)?.entries(|reader, key| match key {
        r#""events""# => reader.source().map(drop),
        _ => reader.json().map(|value| fields.push(key, value.as_str())),
    })?;
    Ok((!fields.is_empty()).then(|| fields.finish()))
}

impl Opening<'_> {
    fn value(&mut self, reader: &mut Reader<'_>, tab: Option<&str>, depth: usize) -> Result<(), Invalid> {
        match reader.peek() {
            Some(b'[') if depth < DEEPEST => self.array(reader, tab, depth),
            Some(b'{') if depth < DEEPEST => self.object(reader.source()?, tab, depth),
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

    fn object(&mut self, object: Bytes, tab: Option<&str>, depth: usize) -> Result<(), Invalid> {
        let Members { has_type, has_segment_id, is_batch, has_wrapper, tab: own_tab } = Members::of(&object)?;
        if is_batch {
            fields_of(&object)?.into_iter().try_for_each(|fields| (self.take)(Part::Fields(fields)))?;
        } else if has_segment_id && !has_type {
            return Ok(());
        } else if has_type || !has_wrapper {
            return (self.take)(Part::Event(part(object)?, tab));
        }
        let tab = own_tab.as_ref().filter(|_| !is_batch).map(Json::as_str).or(tab);
        Reader::new(&object)?.object(|reader, name| {
            match (name, reader.peek()) {
                ("events", _) if is_batch => self.value(reader, tab, depth)?,
                (_, Some(b'[' | b'{')) if !is_batch && WRAPPERS.contains(&name) => {
                    self.value(reader, tab, depth + 1)?
                }
                (_, Some(b'{')) if !is_batch && BY_TAB.contains(&name) => {
                    reader.entries(|events, id| self.value(events, Some(id), depth + 1))?
                }
                _ => return Ok(false),
            }
            Ok(true)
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
