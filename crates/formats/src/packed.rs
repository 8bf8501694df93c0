//! Events as `@rrweb/packer` writes them: zlib data, one byte to a character.

use std::io::Read;

use playhead_model::{
    EventType, Invalid, Json, Recording,
    json::{self, Tape},
    limits::RecordingLimits,
};

/// Bounds what all the events of one recording unpack to.
pub(crate) struct Unpacker {
    limit: usize,
    bytes_left: usize,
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

impl Unpacker {
    fn within(limits: RecordingLimits) -> Self {
        Self { limit: limits.bytes, bytes_left: limits.bytes }
    }

    /// Gives `None` for anything but a packed event.
    pub(crate) fn unpack(&mut self, event: &Json) -> Result<Option<Json>, Invalid> {
        // zlib's first byte.
        if !event.as_bytes().starts_with(b"\"x") {
            return Ok(None);
        }
        let quoted = event.as_str();
        let bytes: Option<Vec<u8>> =
            json::decode(&quoted[1..quoted.len() - 1]).chars().map(|it| u8::try_from(it).ok()).collect();
        let Some(bytes) =
            bytes.filter(|bytes| bytes.first_chunk().is_some_and(|header| u16::from_be_bytes(*header) % 31 == 0))
        else {
            return Ok(None);
        };
        let mut text = Vec::new();
        let outcome =
            flate2::read::ZlibDecoder::new(&bytes[..]).take(self.bytes_left as u64 + 1).read_to_end(&mut text);
        outcome.map_err(|_| Invalid::value("is a packed event that is damaged or cut off"))?;
        let too_large = || Invalid::too_large("what the events unpack to", self.limit);
        self.bytes_left = self.bytes_left.checked_sub(text.len()).ok_or_else(too_large)?;
        Ok(Some(without_packer_mark(Json::parse(text)?)))
    }
}

/// The packer adds `"v":"v1"` at the end.
fn without_packer_mark(event: Json) -> Json {
    let has_mark = event.read(&mut Tape::default()).get_str("v").is_some();
    match event.as_str().strip_suffix(r#","v":"v1"}"#).filter(|_| has_mark) {
        Some(rest) => Json::from_stored(format!("{rest}}}").into()),
        None => event,
    }
}
