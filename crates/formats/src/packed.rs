//! Compressed rrweb events, one byte to a character: whole under zlib, as `@rrweb/packer` writes them, or member by
//! member under gzip, as PostHog's recorder does.

use std::{io::Read, sync::LazyLock};

use bytes::Bytes;
use flate2::read::{GzDecoder, ZlibDecoder};
use memchr::memmem::Finder;
use playhead_model::{
    EventType, Invalid, Json, Recording,
    json::{self, Tape, Unchecked},
    limits::RecordingLimits,
    session::Segment,
};

/// A value that starts with gzip's first byte.
static GZIP_MEMBER: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(br#":"\u001"#));

/// Bounds what all the events of one recording unpack to.
pub(crate) struct Unpacker {
    limit: usize,
    bytes_left: usize,
    nodes_left: usize,
}

impl Default for Unpacker {
    fn default() -> Self {
        Self::within(RecordingLimits::IMPORT)
    }
}

pub fn unpack_events(recording: &mut Recording, limits: RecordingLimits) -> Result<(), Invalid> {
    let mut unpacker = Unpacker::within(limits);
    for event in recording.events.iter_mut().filter(|event| event.kind == EventType::Replay) {
        let at_event = |invalid: Invalid| invalid.within("data").at_index(event.seq as usize).within("events");
        if let Some(unpacked) = unpacker.unpack(&event.data).map_err(at_event)? {
            event.data = unpacked;
        }
    }
    Ok(())
}

/// False if [`unpack_segment`] has nothing to do.
pub fn may_be_packed(segment: &Segment) -> bool {
    let mut replay = segment.events.iter().filter(|it| it.kind == EventType::Replay).map(|it| it.data.as_bytes());
    replay.any(|text| text.starts_with(b"\"") || GZIP_MEMBER.find(text).is_some())
}

pub fn unpack_segment(mut segment: Segment) -> Result<Segment, Invalid> {
    let mut unpacker = Unpacker::within(RecordingLimits::UPLOAD);
    for (index, event) in segment.events.iter_mut().enumerate().filter(|(_, it)| it.kind == EventType::Replay) {
        let at_event = |invalid: Invalid| invalid.within("data").at_index(index).within("events");
        if let Some(unpacked) = unpacker.unpack(&event.data).map_err(at_event)? {
            event.data = unpacked;
        }
    }
    Ok(segment)
}

impl Unpacker {
    pub(crate) fn within(limits: RecordingLimits) -> Self {
        Self { limit: limits.bytes, bytes_left: limits.bytes, nodes_left: limits.nodes }
    }

    /// Gives `None` for anything but a packed event.
    pub(crate) fn unpack(&mut self, event: &Json) -> Result<Option<Json>, Invalid> {
        let is_zlib = |bytes: &Vec<u8>| bytes.first_chunk().is_some_and(|header| u16::from_be_bytes(*header) % 31 == 0);
        match event.as_bytes() {
            // zlib's first byte.
            [b'"', b'x', ..] => {
                let Some(bytes) = Some(bytes_of(event.as_str())).filter(is_zlib) else { return Ok(None) };
                Ok(Some(without_packer_mark(self.inflate(ZlibDecoder::new(&bytes[..]))?)))
            }
            text if GZIP_MEMBER.find(text).is_some() => self.unpack_members(event),
            _ => Ok(None),
        }
    }

    fn unpack_members(&mut self, event: &Json) -> Result<Option<Json>, Invalid> {
        let mut tape = Tape::default();
        let data = event.read(&mut tape).get("data");
        let members =
            data.into_iter().flat_map(|data| [data].into_iter().chain(data.entries().map(|(_, value)| value)));
        let (source, mut text, mut copied) = (event.as_str(), String::new(), 0);
        for member in members.filter(|member| member.literal().is_some_and(|it| it.starts_with("\\u001"))) {
            let bytes = bytes_of(member.source());
            if bytes.starts_with(b"\x1f\x8b") {
                text.extend([
                    &source[copied..member.range().start],
                    self.inflate(GzDecoder::new(&bytes[..]))?.as_str(),
                ]);
                copied = member.range().end;
            }
        }
        (copied > 0).then(|| part(text + &source[copied..])).transpose()
    }

    fn inflate(&mut self, decoder: impl Read) -> Result<Json, Invalid> {
        let text = read_at_most(decoder, self.bytes_left, self.limit)?;
        self.bytes_left -= text.len();
        let unpacked = Unchecked::parse(&text.into())?;
        let too_many = || Invalid::value("takes what the events unpack to past the limit on nodes (values)");
        self.nodes_left = self.nodes_left.checked_sub(unpacked.nodes()).ok_or_else(too_many)?;
        unpacked.into_part()
    }
}

/// For a value that is about to be read whole.
pub(crate) fn part(text: impl Into<Bytes>) -> Result<Json, Invalid> {
    Unchecked::parse(&text.into())?.into_part()
}

/// `limit` is what a refusal names.
pub(crate) fn read_at_most(decoder: impl Read, most: usize, limit: usize) -> Result<Vec<u8>, Invalid> {
    let mut text = Vec::new();
    let outcome = decoder.take(most as u64 + 1).read_to_end(&mut text);
    outcome.map_err(|_| Invalid::value("is a packed event that is damaged or cut off"))?;
    if text.len() > most { Err(Invalid::too_large("what the events unpack to", limit)) } else { Ok(text) }
}

/// Up to the first character that is no byte, so what an editor has respelled counts as cut off.
fn bytes_of(quoted: &str) -> Vec<u8> {
    json::decode(&quoted[1..quoted.len() - 1]).chars().map_while(|character| u8::try_from(character).ok()).collect()
}

/// The packer adds `"v":"v1"` at the end.
fn without_packer_mark(event: Json) -> Json {
    let has_mark = event.read(&mut Tape::default()).get_str("v").is_some();
    match event.as_str().strip_suffix(r#","v":"v1"}"#).filter(|_| has_mark) {
        Some(rest) => Json::from_stored(format!("{rest}}}").into()),
        None => event,
    }
}
